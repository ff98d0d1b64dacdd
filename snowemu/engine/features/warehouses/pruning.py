"""How much of each table Snowflake could leave unread, judged from the shape of a statement's plans."""

from __future__ import annotations

import enum
from collections.abc import Collection, Iterable, Iterator

from snowemu import stack
from snowemu.engine.base.frozen import frozen
from snowemu.engine.compiler import expr, plan
from snowemu.engine.compiler.changes.conditions import as_equality, join_key, reads_clock, reads_only
from snowemu.engine.compiler.expr import Column, Expr
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.values.types import Kind

_FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "="}
_KEPT_IN_METADATA = ("min", "max", "count", "count_star")


class Access(enum.IntEnum):
    """The way in which a table is read, from the one that reads least."""

    METADATA = enum.auto()
    """Only for MIN, MAX or COUNT, which are kept for each micro-partition."""
    RECENT = enum.auto()
    """From some time or watermark on."""
    KEYED = enum.auto()
    """For the keys in a batch of changes. They are numbers or times, so they may lie together."""
    SCATTERED = enum.auto()
    """For keys that are text, such as hashes, which any micro-partition may hold."""
    WHOLE = enum.auto()


@frozen(eq=False)
class LowerBound:
    """The `condition` on `rows` that `value` is at or past `bound`. A watermark is read from a table."""

    rows: Plan
    condition: Expr
    value: Expr
    bound: Expr
    is_watermark: bool
    is_inclusive: bool

    def mark(self) -> Plan | None:
        """A query for the time that the watermark is worked out from, before any lookback is taken off."""
        for node in plan.walk(plan.Filter(self.rows, self.condition)):
            for _, call in node.aggregates if isinstance(node, plan.Group) and not node.keys else ():
                source, read = node.inputs[0], expr.columns_in(*call.args)
                while len(read) == 1 and isinstance(source, plan.Project):
                    read = expr.columns_in(dict(source.items).get(read[0], read[0]))
                    source = source.input
                if call.function == "max" and len(read) == 1 and read[0].type.is_temporal:
                    newest = expr.Aggregate("max", (read[0],), read[0].type)
                    return plan.Group(source, (), ((Column("", newest.type), newest),))
        return None


Limits = frozenset[tuple[Column, LowerBound | None]]
"""What the operators above ask of some columns: a lower bound or, with None, the keys of a batch."""


class Pruning:
    """`accesses` has the costliest way in which each table is read, and `bounds` what makes one RECENT.

    A batch is a set of rows that follows the changes and not the table's size, as `batch_tables` hold.
    """

    def __init__(self, roots: Iterable[Plan], batch_tables: Collection[int]) -> None:
        self.accesses: dict[int, Access] = {}
        self.bounds: dict[int, tuple[Plan, LowerBound]] = {}
        """Each with the plan that it is part of."""
        self._batch_tables = batch_tables
        self._batches: dict[Plan, bool] = {}
        self._visited: set[tuple[Plan, Limits]] = set()
        self._lower_bounds: dict[tuple[Plan, Expr], LowerBound | None] = {}
        for self._root in roots:
            self._scalars = _scalar_columns(self._root)
            self._visit(self._root, frozenset())

    @stack.recursive
    def _visit(self, node: Plan, limits: Limits) -> None:
        columns = set(node.columns)
        limits = frozenset(limit for limit in limits if limit[0] in columns)
        if (node, limits) in self._visited:
            return
        self._visited.add((node, limits))
        for each in expr.walk(*node.expressions):
            if isinstance(each, expr.Subquery):
                is_for_batch = any(map(self._is_batch, node.inputs))
                self._visit_subquery(each, is_for_batch)
        if isinstance(node, plan.Scan):
            self._note_scan(node, limits)
        elif scan := _scan_for_metadata(node):
            self._note(scan, Access.METADATA)
        else:
            for source, passed in self._passed_down(node, limits):
                self._visit(source, frozenset(passed))

    def _visit_subquery(self, subquery: expr.Subquery, is_for_batch: bool) -> None:
        """One that is correlated with a batch looks up the batch's keys."""
        node, outer = subquery.plan, [column for column, _ in subquery.outer]
        while is_for_batch and outer and isinstance(node, (plan.Project, plan.Limit, plan.Group)):
            node = node.input
        if not (is_for_batch and outer and isinstance(node, plan.Filter)):
            return self._visit(subquery.plan, frozenset())
        keys: list[Expr] = []
        for equality in filter(None, map(as_equality, expr.conjuncts(node.condition))):
            keys += [each.left for each in (equality, equality.flipped()) if reads_only(each.right, outer)]
        return self._visit(node, frozenset(_keyed(keys)))

    def _passed_down(
        self, node: Plan, limits: Limits
    ) -> Iterator[tuple[Plan, Iterable[tuple[Column, LowerBound | None]]]]:
        match node:
            case plan.Filter():
                yield node.input, [*limits, *self._limits_of(node.condition, node.input)]
            case plan.Project():
                yield node.input, _through(limits, dict(node.items))
            case plan.Windowed():
                windows = [value.window or expr.Window() for _, value in node.items]
                kept = [limit for limit in limits if all(limit[0] in each.partition_by for each in windows)]
                yield node.input, kept
            case plan.UnionAll():
                for branch in node.branches:
                    yield branch, _through(limits, dict(zip(node.columns, branch.columns, strict=True)))
            case plan.Join():
                for side in node.inputs:
                    yield side, [*limits, *self._limits_of_join(node, side)]
            case plan.Limit() | plan.Sample() | plan.Recursive():
                yield from ((source, ()) for source in node.inputs)
            case _:
                yield from ((source, limits) for source in node.inputs)

    def _limits_of(self, condition: Expr, rows: Plan) -> Iterator[tuple[Column, LowerBound | None]]:
        for term in expr.conjuncts(condition):
            if found := self._lower_bound(term, rows):
                yield expr.columns_in(found.value)[0], found
            elif isinstance(term, expr.Subquery) and self._is_batch(term.plan):
                yield from _keyed(term.children)

    def _limits_of_join(self, join: plan.Join, side: Plan) -> Iterator[tuple[Column, LowerBound | None]]:
        if side in _preserved(join):
            return
        yield from self._limits_of(join.condition, side)
        if self._is_batch(join.right if side is join.left else join.left):
            keys = filter(None, (join_key(term, join) for term in expr.walk(join.condition)))
            yield from _keyed(key.left if side is join.left else key.right for key in keys)

    def _lower_bound(self, term: Expr, rows: Plan) -> LowerBound | None:
        if (rows, term) not in self._lower_bounds:
            self._lower_bounds[rows, term] = _as_lower_bound(term, rows, self._scalars)
        return self._lower_bounds[rows, term]

    @stack.recursive
    def _is_batch(self, node: Plan) -> bool:
        if node not in self._batches:
            self._batches[node] = self._gives_batch(node)
        return self._batches[node]

    def _gives_batch(self, node: Plan) -> bool:
        match node:
            case plan.Scan():
                return node.unless_at is not None or node.just_removed or node.table_id in self._batch_tables
            case plan.Filter():
                return self._is_batch(node.input) or any(self._limits_of(node.condition, node.input))
            case plan.Join() if not _preserved(node):
                has_keys = any(join_key(term, node) for term in expr.walk(node.condition))
                return (any if has_keys else all)(map(self._is_batch, node.inputs))
            case plan.Join():
                return all(map(self._is_batch, _preserved(node)))
        return all(map(self._is_batch, node.inputs))

    def _note_scan(self, scan: plan.Scan, limits: Limits) -> None:
        access = Access.WHOLE
        bounds = []
        for column, bound in limits:
            is_text = column.type.kind in (Kind.TEXT, Kind.BINARY)
            if bound is None:
                access = min(access, Access.SCATTERED if is_text else Access.KEYED)
            elif not is_text:
                bounds.append(bound)
        if bounds:
            access = Access.RECENT
            self.bounds.setdefault(scan.table_id, (self._root, min(bounds, key=self._looseness)))
        self._note(scan, access)

    def _looseness(self, found: LowerBound) -> tuple[bool, bool, int]:
        """A watermark is likely to keep fewer rows than the clock, and the clock fewer than a constant."""
        position = list(self._lower_bounds.values()).index(found)
        return not found.is_watermark, not reads_clock(found.bound), position

    def _note(self, scan: plan.Scan, access: Access) -> None:
        if scan.unless_at is None and not scan.just_removed:
            self.accesses[scan.table_id] = max(access, self.accesses.get(scan.table_id, access))


def _as_lower_bound(term: Expr, rows: Plan, scalars: Collection[Column]) -> LowerBound | None:
    if not isinstance(term, expr.Comparison) or term.operator not in _FLIPPED:
        return None
    for operator, value, bound in (
        (term.operator, term.left, term.right),
        (_FLIPPED[term.operator], term.right, term.left),
    ):
        read = set(expr.columns_in(value))
        is_on_column = len(read) == 1 and read <= set(rows.columns) and read.isdisjoint(scalars)
        if operator in (">", ">=", "=") and is_on_column and reads_only(bound, scalars):
            is_watermark = bound.shape.has_subquery or bool(expr.columns_in(bound))
            if value.type.is_temporal or (is_watermark and operator != "="):
                return LowerBound(rows, term, value, bound, is_watermark, operator != ">")
    return None


def _scalar_columns(root: Plan) -> set[Column]:
    """Those of aggregates over a whole table, such as a watermark that is joined in."""
    operators = list(plan.walk(root))
    scalars: set[Column] = set()
    for node in operators:
        if isinstance(node, plan.Group) and not node.keys:
            scalars.update(node.columns)
    for node in reversed(operators):
        for column, value in node.items if isinstance(node, plan.Project) else ():
            if expr.columns_in(value) and reads_only(value, scalars):
                scalars.add(column)
    return scalars


def _scan_for_metadata(node: Plan) -> plan.Scan | None:
    """The table under an aggregate that needs none of its rows."""
    if not isinstance(node, plan.Group) or node.keys:
        return None
    for _, call in node.aggregates:
        if call.function.lower() not in _KEPT_IN_METADATA or call.distinct or call.filter:
            return None
    source = node.input
    while isinstance(source, (plan.Project, plan.Shared)):
        source = source.input
    return source if isinstance(source, plan.Scan) else None


def _preserved(join: plan.Join) -> tuple[Plan, ...]:
    """The sides whose rows come out with no match, so that the condition rules none of them out."""
    if join.kind in ("INNER", "SEMI"):
        return ()
    if join.kind == "FULL":
        return join.inputs
    return (join.right,) if join.kind == "RIGHT" else (join.left,)


def _keyed(values: Iterable[Expr]) -> Iterator[tuple[Column, None]]:
    for value in values:
        if len(read := set(expr.columns_in(value))) == 1:
            yield read.pop(), None


def _through(limits: Limits, definitions: dict[Column, Expr]) -> Iterator[tuple[Column, LowerBound | None]]:
    """The limits on the columns that these are computed from. A key that is hashed is limited no more."""
    for column, bound in limits:
        value = definitions.get(column, column)
        read = set(expr.columns_in(value))
        is_made_text = value.type.kind is Kind.TEXT and any(each.type.kind is not Kind.TEXT for each in read)
        if len(read) == 1 and not is_made_text:
            yield read.pop(), bound
