"""Reads a normalized plan at one point in history: all of its rows, or only those with certain keys."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from snowemu import stack
from snowemu.engine.base.frozen import frozen
from snowemu.engine.compiler import expr, plan
from snowemu.engine.compiler.changes.conditions import Equality, all_hold, join_keys
from snowemu.engine.compiler.changes.normalize import partition_of
from snowemu.engine.compiler.expr import Column, Expr
from snowemu.engine.compiler.plan import Plan

Hold = Callable[[Plan], "Plan | None"]
"""Makes a plan cheap to read many times. It may give None if there turn out to be no rows."""

_LARGEST_PUSHED_KEY = 200
"""In operations. Each projection that a key passes is written into it, which can double it every time."""


@frozen
class Keys:
    """Selects the rows for which some row of `source` makes every equality hold; `source` is on the right."""

    source: Plan
    equalities: Sequence[Equality]

    def restated(self, meanings: Mapping[Column, Expr]) -> Keys:
        return Keys(
            self.source,
            [each._replace(left=expr.substitute(each.left, meanings)) for each in self.equalities],
        )

    def on(self, columns: Iterable[Column]) -> Keys:
        """A wider selection, by those keys alone that are one of the columns."""
        available = set(columns)
        return Keys(self.source, [each for each in self.equalities if each.left in available])

    def select(self, rows: Plan, kind: str = "SEMI") -> Plan:
        if not self.equalities:
            return rows
        keys = plan.project(self.source, [("", each.right) for each in self.equalities])
        pairs = zip(self.equalities, keys.columns, strict=True)
        return plan.Join(kind, rows, keys, all_hold(each._replace(right=key) for each, key in pairs))


def with_inputs(node: Plan, inputs: Sequence[Plan]) -> Plan:
    if isinstance(node, plan.Unary):
        return replace(node, input=inputs[0])
    if isinstance(node, plan.Join):
        return replace(node, left=inputs[0], right=inputs[1])
    return replace(node, branches=tuple(inputs)) if isinstance(node, plan.UnionAll) else node


class Snapshot:
    """Each table at its version, and the clock at `instant`. Columns stay those of the plan."""

    def __init__(self, versions: Mapping[int, int], instant: datetime | None = None) -> None:
        self.versions = versions
        self._instant = instant
        self._rows: dict[Plan, Plan] = {}

    def scan(self, node: plan.Scan) -> Plan:
        return replace(node, version=self.versions[node.table_id])

    def scan_without(self, node: plan.Scan, other: Snapshot) -> Plan:
        """The images that only this snapshot sees."""
        return replace(node, version=self.versions[node.table_id], unless_at=other.versions[node.table_id])

    def condition(self, node: plan.Filter) -> Expr:
        def set_clock(value: Expr) -> Expr | None:
            if isinstance(value, expr.Now) and self._instant:
                return replace(value, instant=self._instant)
            return None

        return expr.rewriter(set_clock)(node.condition)

    def apply(self, node: Plan, *inputs: Plan) -> Plan:
        """The operator over other inputs."""
        if isinstance(node, plan.Filter):
            return replace(node, input=inputs[0], condition=self.condition(node))
        return with_inputs(node, inputs)

    @stack.recursive
    def rows(self, node: Plan) -> Plan:
        if node not in self._rows:
            inputs = map(self.rows, node.inputs)
            self._rows[node] = self.scan(node) if isinstance(node, plan.Scan) else self.apply(node, *inputs)
        return self._rows[node]

    @stack.recursive
    def rows_with(self, node: Plan, keys: Keys, hold: Hold) -> Plan:
        """Just the rows that the keys select, with the selection pushed as near to the tables as it goes.

        An expression is not pushed past an operator that drops rows, since it might fail on those.
        """
        if not keys.equalities:
            return self.rows(node)
        match node:
            case plan.Project():
                pushed = keys.restated(dict(node.items))
                if any(each.left.shape.operations > _LARGEST_PUSHED_KEY for each in pushed.equalities):
                    return keys.select(self.rows(node))
                return self.apply(node, self.rows_with(node.input, pushed, hold))
            case plan.UnionAll():
                meanings = [dict(zip(node.output, each.columns, strict=True)) for each in node.branches]
                pairs = zip(node.branches, meanings, strict=True)
                return self.apply(
                    node, *(self.rows_with(each, keys.restated(by), hold) for each, by in pairs)
                )
            case plan.Filter() | plan.Unnest() | plan.Group() | plan.Windowed():
                pushed = keys.on(_columns_that_select_input(node))
                rows = self.apply(node, self.rows_with(node.input, pushed, hold))
            case plan.Join() if node.kind != "FULL":
                rows, pushed = self._joined_rows_with(node, keys, hold)
            case _:
                return keys.select(self.rows(node))
        return rows if len(pushed.equalities) == len(keys.equalities) else keys.select(rows)

    def _joined_rows_with(self, node: plan.Join, keys: Keys, hold: Hold) -> tuple[Plan, Keys]:
        """A join's rows under those of the keys that fit one input, and the keys that were used.

        They reach the other input through the join's own keys, which pays if that has groups to form.
        """
        on_left = keys.on(node.left.columns)
        on_right = keys.on(node.right.columns if node.kind == "INNER" else ())
        left, right = self.rows_with(node.left, on_left, hold), self.rows_with(node.right, on_right, hold)
        equalities = join_keys(node)
        if on_left.equalities and not on_right.equalities and _forms_groups(node.right):
            left = hold(left) or plan.Filter(left, expr.FALSE)
            right = self.rows_with(node.right, Keys(left, [each.flipped() for each in equalities]), hold)
        elif on_right.equalities and not on_left.equalities and _forms_groups(node.left):
            right = hold(right) or plan.Filter(right, expr.FALSE)
            left = self.rows_with(node.left, Keys(right, equalities), hold)
        return self.apply(node, left, right), on_left if on_left.equalities else on_right


class AppendedSnapshot(Snapshot):
    """How an append-only stream sees tables: as they were `before`, plus every row inserted since."""

    def __init__(self, versions: Mapping[int, int], before: Snapshot) -> None:
        super().__init__(versions)
        self._before = before

    def scan(self, node: plan.Scan) -> Plan:
        return plan.UnionAll(node.output, (self._before.scan(node), self.scan_without(node, self._before)))

    def scan_without(self, node: plan.Scan, other: Snapshot) -> Plan:
        version, since = self.versions[node.table_id], other.versions[node.table_id]
        return replace(node, version=version, unless_at=since, first_images=True)


def _columns_that_select_input(node: plan.Unary) -> Sequence[Column]:
    """The columns by which rows may be selected before the operator as well as after it."""
    if isinstance(node, plan.Group):
        return node.keys
    return partition_of(node) if isinstance(node, plan.Windowed) else node.input.columns


def _forms_groups(root: Plan) -> bool:
    return any(isinstance(node, (plan.Group, plan.Windowed)) for node in plan.walk(root))
