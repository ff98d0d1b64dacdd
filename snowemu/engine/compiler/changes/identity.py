"""Gives every row of every operator an identity, which is a tuple of columns that lasts through updates.

Identities also settle whatever SQL leaves open, such as ties in a window and the order in which floats are
added up, so that computing an operator again from the same input gives the very same rows.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import field, replace

from snowemu import stack
from snowemu.engine.base.frozen import frozen
from snowemu.engine.compiler import expr, plan
from snowemu.engine.compiler.changes.conditions import as_equality
from snowemu.engine.compiler.changes.normalize import normalize, partition_of
from snowemu.engine.compiler.expr import Aggregate, Column, Expr, SortKey, sql
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.compiler.temporal import resolution
from snowemu.engine.storage import fine_sql, layout
from snowemu.engine.values import types
from snowemu.engine.values.types import Kind

Identity = tuple[Column, ...]

ORDINAL = types.number(layout.NARROW_INTEGER_DIGITS)
_WIDEST_IDENTITY = 8
"""A wider one is replaced by its digest. Plain columns are faster, and let DuckDB skip blocks of rows."""

_BY_PEERS = frozenset({"rank", "dense_rank", "percent_rank", "cume_dist"})
_BY_POSITION = frozenset({"row_number", "ntile", "lag", "lead"})
_BY_PLACE_IN_FRAME = frozenset({"first_value", "last_value", "nth_value"})
_ORDER_FREE = frozenset(
    {"count", "count_if", "min", "max", "bool_and", "bool_or", "bit_and", "bit_or", "bit_xor"}
    | {"approx_count_distinct", "quantile_cont", "quantile_disc"}
)


@frozen
class Identified:
    """A normalized plan whose columns are the query's `values` followed by its `identity`."""

    root: Plan
    values: tuple[Column, ...]
    identities: Mapping[Plan, Identity]

    @property
    def identity(self) -> Identity:
        return self.identities[self.root]


def identify(query: Plan) -> Identified:
    """The query with an identity for each row. It must break no restriction."""
    identifier = _Identifier()
    rows = identifier.visit(plan.Project(normalize(query), tuple((each, each) for each in query.columns)))
    root = identifier.carrying(rows, [(each, each) for each in query.columns])
    return Identified(root.plan, query.columns, identifier.identities)


def digest(values: Sequence[Expr]) -> Expr:
    """Forty hex digits that are equal just when the values are."""
    texts = []
    for index, value in enumerate(values):
        part = f"{{{index}}}"
        if value.type.kind is Kind.FLOAT:  # adding zero turns -0.0, which groups with 0.0, into it
            part += " + 0"
        texts.append(f"CAST({part} AS VARCHAR)")
    template = f"sha1(CAST(to_json(list_value({', '.join(texts)})) AS VARCHAR))"
    return sql(template, *map(_alike_in_both_forms, values), returns=types.text(40))


def _alike_in_both_forms(value: Expr) -> Expr:
    """A time must keep its digest when its table comes to hold nanoseconds."""
    if not value.type.has_clock:
        return value
    kind = value.type.kind
    coarse = f"CAST({fine_sql.to_coarse('{0}', kind)} AS VARCHAR)"
    fine = f"{coarse} || coalesce('+' || nullif({fine_sql.rest('{0}', kind)}, 0), '')"
    return resolution.by_form("{0}", fine, value, returns=types.OPAQUE)


@frozen
class _Rows:
    """A plan and its identity, with the partition keys of each ROW_NUMBER that still numbers these rows."""

    plan: Plan
    identity: Identity
    row_numbers: Mapping[Column, Identity] = field(default_factory=dict)


class _Identifier:
    def __init__(self) -> None:
        self.identities: dict[Plan, Identity] = {}
        self._shared: dict[Plan, _Rows] = {}

    @stack.recursive
    def visit(self, node: Plan) -> _Rows:
        match node:
            case plan.Scan():
                row_id = Column("", ORDINAL)
                return self._rows(node.including(row_id, layout.ROW_ID), (row_id,))
            case plan.Values() | plan.Rows():
                return self._constants(node)
            case plan.Project():
                return self._project(self.visit(node.input), node.items)
            case plan.RowAccess():
                rows = self.visit(node.input)
                return self._rows(replace(node, input=rows.plan), rows.identity, rows.row_numbers)
            case plan.Filter():
                return self._filter(self.visit(node.input), node.condition)
            case plan.Unnest():
                return self._unnest(node)
            case plan.Group():
                return self._group(node)
            case plan.Windowed():
                return self._windowed(node)
            case plan.Join():
                return self._join(node)
            case plan.UnionAll():
                return self._union(node)
            case plan.Shared():
                if node not in self._shared:
                    rows = self.visit(node.input)
                    self._shared[node] = self._rows(plan.Shared(rows.plan), rows.identity)
                return self._shared[node]
        raise TypeError(f"cannot identify the rows of a {type(node).__name__}")

    def carrying(self, rows: _Rows, items: Sequence[tuple[Column, Expr]]) -> _Rows:
        """The items, then the identity under new columns, since a CTE may stand on both sides of a join."""
        return self._identified_by(rows, items, rows.identity)

    def _rows(self, node: Plan, identity: Identity, row_numbers: Mapping[Column, Identity] = {}) -> _Rows:
        self.identities[node] = identity
        return _Rows(node, identity, row_numbers)

    def _identified_by(
        self, rows: _Rows, items: Sequence[tuple[Column, Expr]], parts: Sequence[Expr]
    ) -> _Rows:
        if len(parts) > _WIDEST_IDENTITY or any(part.type == types.OPAQUE for part in parts):
            parts = [digest(parts)]
        carried = [(Column("", part.type), part) for part in parts or [expr.Literal(0, ORDINAL)]]
        return self._rows(plan.Project(rows.plan, (*items, *carried)), tuple(column for column, _ in carried))

    def _extended(self, rows: _Rows, parts: Sequence[Expr]) -> _Rows:
        return self._identified_by(rows, [(each, each) for each in rows.plan.columns], parts)

    def _constants(self, node: plan.Values | plan.Rows) -> _Rows:
        number = Column("", ORDINAL)
        output = (*node.output, number)
        if isinstance(node, plan.Rows):
            return self._rows(plan.Rows(output, [(*row, n) for n, row in enumerate(node.rows)]), (number,))
        rows = tuple((*row, expr.Literal(n, ORDINAL)) for n, row in enumerate(node.rows))
        return self._rows(plan.Values(output, rows), (number,))

    def _project(self, rows: _Rows, items: plan.Items) -> _Rows:
        row_numbers, partition_keys = {}, []
        for column, value in items:
            if isinstance(value, Column) and value in rows.row_numbers:
                keys = [(key.renamed(), key) for key in rows.row_numbers[value]]
                row_numbers[column] = tuple(key for key, _ in keys)
                partition_keys += keys
        return replace(self.carrying(rows, [*items, *partition_keys]), row_numbers=row_numbers)

    def _filter(self, rows: _Rows, condition: Expr) -> _Rows:
        """The rows that pass. Under `ROW_NUMBER() = n`, a partition's new winner updates the old one."""
        filtered = self._rows(plan.Filter(rows.plan, condition), rows.identity, rows.row_numbers)
        for equality in filter(None, map(as_equality, expr.conjuncts(condition))):
            for side, other, _ in (equality, equality.flipped()):
                number = _uncast(side)
                if isinstance(number, Column) and number in rows.row_numbers and expr.is_constant(other):
                    return self._extended(filtered, rows.row_numbers[number])
        return filtered

    def _unnest(self, node: plan.Unnest) -> _Rows:
        rows = self.visit(node.input)
        numbering = "list_transform({0}, lambda item, place: struct_pack(item := item, place := place))"
        pair = Column("", types.OPAQUE)
        pairs = _Rows(plan.Unnest(rows.plan, sql(numbering, node.elements, returns=types.OPAQUE), pair), ())
        element = sql("struct_extract({0}, 'item')", pair, returns=node.element.type)
        place = sql("struct_extract({0}, 'place')", pair, returns=ORDINAL)
        items = [*((each, each) for each in rows.plan.columns), (node.element, element)]
        return self._identified_by(pairs, items, [*rows.identity, place])

    def _group(self, node: plan.Group) -> _Rows:
        rows = self.visit(node.input)
        aggregates = tuple((column, _in_order(value, rows.identity)) for column, value in node.aggregates)
        return self._extended(_Rows(plan.Group(rows.plan, node.keys, aggregates), ()), node.keys)

    def _windowed(self, node: plan.Windowed) -> _Rows:
        rows = self.visit(node.input)
        items = tuple((column, _without_ties(value, rows.identity)) for column, value in node.items)
        numbers = {column: partition_of(node) for column, value in items if value.function == "row_number"}
        return self._rows(plan.Windowed(rows.plan, items), rows.identity, {**rows.row_numbers, **numbers})

    def _join(self, node: plan.Join) -> _Rows:
        left, right = self.visit(node.left), self.visit(node.right)
        if node.kind == "FULL":  # a padded side must differ from one whose keys are all NULL
            left = self._extended(left, [*left.identity, expr.TRUE])
        joined = self._rows(replace(node, left=left.plan, right=right.plan), left.identity + right.identity)
        return self._extended(joined, joined.identity) if len(joined.identity) > _WIDEST_IDENTITY else joined

    def _union(self, node: plan.UnionAll) -> _Rows:
        """The branch's number, then its identity in slots that branches share where their types agree."""
        branches = [self.visit(branch) for branch in node.branches]
        slots: list[Column] = []
        placements: list[dict[Column, Column]] = []
        for rows in branches:
            placed: dict[Column, Column] = {}
            for part in rows.identity:
                free = (slot for slot in slots if slot.type == part.type and slot not in placed)
                slot = next(free, None)
                if slot is None:
                    slot = part.renamed()
                    slots.append(slot)
                placed[slot] = part
            placements.append(placed)
        padded = []
        for number, (branch, rows, placed) in enumerate(
            zip(node.branches, branches, placements, strict=True)
        ):
            parts = [
                *(placed.get(slot, expr.null(slot.type)) for slot in slots),
                expr.Literal(number, ORDINAL),
            ]
            padded.append(plan.project(rows.plan, [("", value) for value in (*branch.columns, *parts)]))
        identity = (*slots, Column("", ORDINAL))
        return self._rows(plan.UnionAll((*node.output, *identity), tuple(padded)), identity)


def _uncast(value: Expr) -> Expr:
    return value.operand if isinstance(value, expr.Cast) and value.type.is_integer else value


def _adds_floats(value: Aggregate) -> bool:
    return value.type.kind is Kind.FLOAT and value.function not in _BY_PLACE_IN_FRAME


def _in_order(value: Aggregate, identity: Identity, leading: tuple[SortKey, ...] = ()) -> Aggregate:
    is_exact_sum = value.function in ("sum", "avg") and value.args[0].type.kind is Kind.NUMBER
    if is_exact_sum or value.function in _ORDER_FREE:
        return value
    if value.distinct:  # DuckDB then orders by the arguments only
        return value if value.order_by else replace(value, order_by=(SortKey(value.args[0]),))
    return replace(value, order_by=(*(value.order_by or leading), *map(SortKey, identity)))


def _without_ties(value: Aggregate, identity: Identity) -> Aggregate:
    """The window function with ties broken by identity.

    A RANGE frame takes in all peers, so there the function's own order is refined, not the window's.
    """
    window = value.window
    assert window is not None
    if value.function in _BY_PEERS:
        return value
    if value.function in _BY_POSITION or (window.frame and window.frame.unit == "ROWS"):
        return replace(value, window=replace(window, order_by=(*window.order_by, *map(SortKey, identity))))
    if window.order_by and _adds_floats(value):  # ordering each frame would be quadratic
        return value
    return _in_order(value, identity, window.order_by)
