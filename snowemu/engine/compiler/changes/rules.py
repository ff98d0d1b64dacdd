"""The derivative of a query, one rule per operator.

For an operator and either end of an interval, `changed` gives some of the rows that it has at that end. The
rules keep one promise: *the rows that are left out are the same at both ends*. So the changed rows at the old
end are to be removed, and those at the new end added. Each rule serves both ends, and never combines rows
from different ends, so it never sees a row that did not exist.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from snowemu import stack
from snowemu.engine.base.frozen import frozen
from snowemu.engine.compiler import expr, plan
from snowemu.engine.compiler.changes.conditions import Equality, is_not_true, join_keys, reads_clock, same
from snowemu.engine.compiler.changes.identity import Identified
from snowemu.engine.compiler.changes.normalize import partition_of
from snowemu.engine.compiler.changes.snapshots import Hold, Keys, Snapshot
from snowemu.engine.compiler.expr import Column, Expr
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.storage.store import Store

MOST_REREADINGS = 8
"""How many times over the rules may read a query's operators before running it whole is the better plan."""
MOST_GROUP_KEYS = 32
"""DuckDB is slow to plan a join on more. Fewer keys only select more groups than have changed."""


@frozen
class Interval:
    """Two points in history. `clock_moved` says whether a time expression has different values at them."""

    old: Snapshot
    new: Snapshot
    clock_moved: bool = False

    def opposite(self, end: Snapshot) -> Snapshot:
        return self.old if end is self.new else self.new


class Derivative:
    """The changed rows of each operator of a query, over one interval.

    None stands for no rows throughout, so that terms whose inputs did not change drop out.
    """

    def __init__(self, query: Identified, interval: Interval, store: Store, hold: Hold) -> None:
        self._identities = query.identities
        self._interval = interval
        self._store = store
        self._hold = hold
        self.changed: Callable[[Plan, Snapshot], Plan | None] = cache(self._changed)
        self._held: Callable[[Plan, Snapshot], Plan | None] = cache(self._held_changes)
        self._touched: Callable[..., Plan | None] = cache(self._touched_values)
        self._may_change: Callable[[Plan], bool] = cache(self._has_changed_input)

    def is_worthwhile(self, root: Plan) -> bool:
        """Whether the derivative is small enough to beat the whole query.

        A join or a grouping reads its inputs again, so a tall stack of them has a quadratic derivative.
        """
        operators = list(plan.walk(root))
        readings = 0
        for node in operators:
            for source in self._read_again(node):
                readings += len(list(plan.walk(source)))
                if readings > MOST_REREADINGS * len(operators):
                    return False
        return True

    def _read_again(self, node: Plan) -> Sequence[Plan]:
        """The inputs of which the operator's rule needs unchanged rows too."""
        if not self._may_change(node):
            return ()
        match node:
            case plan.Join() if node.kind != "FULL":
                sides = ((node.left, node.right), (node.right, node.left))
                return [side for side, other in sides if self._may_change(other)]
            case plan.Join() | plan.Group() | plan.Windowed():
                return node.inputs
        return node.inputs if self._moves_with_clock(node) else ()

    @stack.recursive
    def _changed(self, node: Plan, end: Snapshot) -> Plan | None:
        if not self._may_change(node):
            return None
        match node:
            case plan.Scan():
                return self._scan(node, end)
            case plan.Filter() if self._moves_with_clock(node):
                return self._timed_filter(node, end)
            case plan.Filter() | plan.Project() | plan.Unnest():
                rows = self.changed(node.input, end)
                return rows and end.apply(node, rows)
            case plan.Shared():
                return self._held(node.input, end)
            case plan.UnionAll():
                return _union(node, [self.changed(branch, end) for branch in node.branches])
            case plan.Group() | plan.Windowed():
                keys = self._touched_groups(node)
                return end.apply(node, end.rows_with(node.input, keys, self._hold)) if keys else None
            case plan.Join():
                rule = {"INNER": self._inner_join, "LEFT": self._left_join, "FULL": self._full_join}
                return rule[node.kind](node, end)
        raise TypeError(f"cannot differentiate a {type(node).__name__}")

    @stack.recursive
    def at_both_ends(self, node: Plan, is_old: Column) -> Plan | None:
        """The changed rows of both ends, with a column that tells them apart.

        They pass together through the operators that take rows one by one, so a join runs only once.
        """
        cause, end = self._only_cause(node), self._interval.new
        if cause is None or isinstance(node, plan.Shared):
            branches = []
            for each, mark in ((self._interval.old, expr.TRUE), (end, expr.FALSE)):
                if changed := self.changed(node, each):
                    branches.append(plan.extend(changed, [(is_old.renamed(), mark)]))
            return plan.UnionAll((*node.columns, is_old), tuple(branches)) if branches else None
        rows = self.at_both_ends(cause, is_old)
        if rows and isinstance(node, plan.Join):
            rows = self._hold(rows)
        if rows is None:
            return None
        match node:
            case plan.Project(keep=False):
                return replace(node, input=rows, items=(*node.items, (is_old, is_old)))
            case plan.Join() if cause is node.left:
                return self._with_partners(node, rows, end)
            case plan.Join():
                return end.apply(node, self._left_partners(node, rows, end), rows)
        return end.apply(node, rows)

    def _scan(self, node: plan.Scan, end: Snapshot) -> Plan | None:
        if end is self._interval.old and not any(self._removed_rows(node)):
            return None
        return end.scan_without(node, self._interval.opposite(end))

    def _timed_filter(self, node: plan.Filter, end: Snapshot) -> Plan | None:
        """The changed rows that pass, and the unchanged ones that pass at this end only."""
        changed = self._held(node.input, end)
        fails_at_other_end = is_not_true(self._interval.opposite(end).condition(node))
        crossing = self._without(plan.Filter(end.rows(node.input), fails_at_other_end), node.input, changed)
        return _union(node, [rows and end.apply(node, rows) for rows in (changed, crossing)])

    def _inner_join(self, node: plan.Join, end: Snapshot) -> Plan | None:
        """The pairs with a changed left row, and those with an unchanged left row and a changed right one."""
        left, right = self._held(node.left, end), self._held(node.right, end)
        terms = [left and self._with_partners(node, left, end)]
        if right:
            partners = self._left_partners(node, right, end)
            terms.append(end.apply(node, self._without(partners, node.left, left), right))
        return _union(node, terms)

    def _left_join(self, node: plan.Join, end: Snapshot) -> Plan | None:
        """All that comes of each left row that changed, or that a changed right row matches at either end."""
        left = self._held(node.left, end)
        equalities = join_keys(node)
        if touched := self._touched((node.right, tuple(each.right for each in equalities))):
            pairs = zip(equalities, touched.columns, strict=False)
            keys = Keys(touched, [each._replace(right=column) for each, column in pairs])
            matched = self._without(end.rows_with(node.left, keys, self._hold), node.left, left)
            both = _union(node.left, [left, matched])
            left = both and self._hold(both)
        return left and self._with_partners(node, left, end)

    def _full_join(self, node: plan.Join, end: Snapshot) -> Plan | None:
        """The join of both inputs over the keys that a changed row of either has, NULL included."""
        equalities = join_keys(node)
        sides = [
            (node.left, tuple(each.left for each in equalities)),
            (node.right, tuple(each.right for each in equalities)),
        ]
        touched = self._touched(*sides)
        return touched and end.apply(
            node, *(end.rows_with(side, _among(touched, values), self._hold) for side, values in sides)
        )

    def _with_partners(self, node: plan.Join, left: Plan, end: Snapshot) -> Plan:
        if _is_bare_table(node.right):  # the join itself then picks its rows as fast as the keys would
            return end.apply(node, left, end.rows(node.right))
        keys = Keys(left, [each.flipped() for each in join_keys(node)])
        return end.apply(node, left, end.rows_with(node.right, keys, self._hold))

    def _left_partners(self, node: plan.Join, right: Plan, end: Snapshot) -> Plan:
        return end.rows_with(node.left, Keys(right, join_keys(node)), self._hold)

    def _touched_groups(self, node: plan.Group | plan.Windowed) -> Keys | None:
        columns = _grouping_columns(node)
        touched = self._touched((node.input, columns))
        return _among(touched, columns) if touched else None

    def _touched_values(self, *sources: tuple[Plan, tuple[Expr, ...]]) -> Plan | None:
        """The distinct values that the expressions take on changed rows, at either end."""
        branches = []
        for node, values in sources:
            items = [("", value) for value in values or (expr.TRUE,)]  # a plan needs a column
            for end in (self._interval.old, self._interval.new):
                if rows := self.changed(node, end):
                    branches.append(plan.project(rows, items))
        if not branches:
            return None
        every_value = plan.union_all(branches)
        return self._hold(plan.Group(every_value, every_value.columns))

    def _held_changes(self, node: Plan, end: Snapshot) -> Plan | None:
        rows = self.changed(node, end)
        return rows and self._hold(rows)

    def _without(self, rows: Plan, node: Plan, changed: Plan | None) -> Plan:
        identity = self._identities[node]
        return Keys(changed, same(identity, identity)).select(rows, "ANTI") if changed else rows

    def _removed_rows(self, node: plan.Scan) -> list[bool]:
        """For each write to the table in the interval, whether it removed rows."""
        ends = (self._interval.old.versions[node.table_id], self._interval.new.versions[node.table_id])
        return [entry.write.removed_rows for entry in self._store.tables[node.table_id].log.between(*ends)]

    def _moves_with_clock(self, node: Plan) -> bool:
        return self._interval.clock_moved and isinstance(node, plan.Filter) and reads_clock(node.condition)

    @stack.recursive
    def _has_changed_input(self, node: Plan) -> bool:
        if isinstance(node, plan.Scan):
            return bool(self._removed_rows(node))
        return self._moves_with_clock(node) or any(map(self._may_change, node.inputs))

    def superseded(self, root: Plan, stored: Mapping[Column, Column]) -> Keys | None:
        """Which stored rows the changed rows at the new end replace, given where their identity is stored.

        This is asked as deep in the plan as the identity reaches. Where that is a scan or the keys of groups,
        nothing is computed again at the old end.
        """
        origin, columns = root, self._identities[root]
        found = stored
        node: Plan | None = root
        while node is not None:
            if (
                isinstance(node, (plan.Group, plan.Windowed))
                and set(_grouping_columns(node)) <= stored.keys()
            ):
                keys = self._touched_groups(node)
                return keys and keys.restated(stored)
            if node in self._identities and set(self._identities[node]) <= stored.keys():
                origin, columns, found = node, self._identities[node], stored
            if isinstance(node, plan.Project):
                stored = {
                    value: stored[each]
                    for each, value in node.items
                    if each in stored and isinstance(value, Column)
                }
            node = self._only_cause(node)
        rows = self.changed(origin, self._interval.old)
        rows = rows and self._hold(plan.select(rows, columns))
        return Keys(rows, same((found[each] for each in columns), columns)) if rows else None

    def _only_cause(self, node: Plan) -> Plan | None:
        """The input whose changed rows alone give, one by one, the changed rows of the operator."""
        if isinstance(node, plan.Join):
            changing = [side for side in node.inputs if self._may_change(side)]
            is_row_by_row = node.kind == "INNER" or (node.kind == "LEFT" and changing == [node.left])
            return changing[0] if len(changing) == 1 and is_row_by_row else None
        if self._moves_with_clock(node):
            return None
        return node.input if isinstance(node, (plan.Filter, plan.Project, plan.Unnest, plan.Shared)) else None


def _grouping_columns(node: plan.Group | plan.Windowed) -> tuple[Column, ...]:
    return (node.keys if isinstance(node, plan.Group) else partition_of(node))[:MOST_GROUP_KEYS]


def _is_bare_table(node: Plan) -> bool:
    while isinstance(node, plan.Project) and all(isinstance(each, Column) for each in node.expressions):
        node = node.input
    return isinstance(node, plan.Scan)


def _among(touched: Plan, values: Sequence[Expr]) -> Keys:
    """Selects the rows whose values are among the touched ones, or every row if there are no values."""
    return Keys(touched, [Equality(*pair) for pair in zip(values, touched.columns, strict=False)])


def _union(like: Plan, branches: Iterable[Plan | None]) -> Plan | None:
    present = tuple(branch for branch in branches if branch)
    return plan.UnionAll(like.columns, present) if present else None
