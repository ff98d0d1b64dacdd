"""Running totals: groups of exact sums and counts, which take the difference that changed rows make.

Such a group need not be read again, provided that its totals are stored beside its row of the result. The
rules of `rules.py` leave out only rows that are the same at both ends, so the new totals are the old ones,
less those of the changed rows at the old end, plus those of the changed rows at the new end.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from snowemu.engine.base.frozen import frozen
from snowemu.engine.compiler import expr, plan
from snowemu.engine.compiler.changes.conditions import reads_clock
from snowemu.engine.compiler.changes.identity import Identified
from snowemu.engine.compiler.changes.rules import MOST_GROUP_KEYS
from snowemu.engine.compiler.expr import Aggregate, Column, Expr, sql
from snowemu.engine.compiler.functions.aggregate_forms import COUNT_TYPE
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.values.types import Kind

_ZERO = expr.integer(0)


@frozen
class RunningTotals:
    """A query that makes at most one row from each row of `group`, by the `steps`, which run upward.

    The group's aggregates are the totals. Among them are its `size` and, in `counts`, for each sum the
    number of values that it has added, since a sum of none is NULL.
    """

    group: plan.Group
    size: Column
    counts: Mapping[Column, Column]
    identity: Sequence[Expr]
    """That of a group's row of the result, from its keys."""
    steps: Sequence[plan.Project | plan.Filter]

    @property
    def columns(self) -> tuple[Column, ...]:
        return tuple(column for column, _ in self.group.aggregates)

    @property
    def drops_groups(self) -> bool:
        """Whether a group can have no row in the result, and so no stored totals, as under HAVING."""
        return any(isinstance(step, plan.Filter) for step in self.steps)

    def result(self, groups: Plan) -> Plan:
        """For rows with the group's columns: the query's values, its identity, and then the totals."""
        rows = groups
        renamed: dict[Column, Expr] = {}
        for step in self.steps:
            if isinstance(step, plan.Filter):
                rows = replace(step, input=rows, condition=expr.substitute(step.condition, renamed))
                continue
            items = {column: expr.substitute(value, renamed) for column, value in step.items}
            if all(isinstance(value, Column) for value in items.values()):
                renamed = items  # DuckDB takes longer to plan such a step than to run the others
            else:
                carried: dict[Column, Expr] = {each: each for each in self.columns}
                rows, renamed = plan.Project(rows, tuple((carried | items).items())), {}
        values = [(each.name, renamed.get(each, each)) for each in self.steps[-1].columns]
        return plan.project(rows, [*values, *(("", each) for each in self.columns)])

    def differences(self, changed: Plan, is_old: Column) -> Plan:
        """The keys of each group whose totals the changed rows of its input change, and by how much."""
        net = []
        for total, value in self.group.aggregates:
            share = _share(value)
            signed = expr.case([(is_old, sql("-{0}", share, returns=share.type))], share)
            net.append((total.renamed(), Aggregate("sum", (signed,), total.type)))
        has_changed = expr.any_of(expr.Comparison("<>", amount, _ZERO) for amount, _ in net)
        return plan.Filter(plan.Group(changed, self.group.keys, tuple(net)), has_changed)

    def advanced(self, rows: Plan, earlier: Sequence[Column], differences: Sequence[Column]) -> Plan:
        """The groups that remain, from rows with their keys, their earlier totals and the differences."""
        totals: dict[Column, Expr] = {}
        for column, before, amount in zip(self.columns, earlier, differences, strict=True):
            totals[column] = sql("coalesce({0}, 0) + coalesce({1}, 0)", before, amount, returns=column.type)
        for column, count in self.counts.items():
            has_values = expr.Comparison(">", totals[count], _ZERO)
            totals[column] = expr.case([(has_values, totals[column])], expr.null(column.type))
        groups = plan.Project(rows, (*((key, key) for key in self.group.keys), *totals.items()))
        if not self.group.keys:  # the one group of such a query is there even when it is empty
            return groups
        return plan.Filter(groups, expr.Comparison(">", self.size, _ZERO))


def running_totals(query: Identified) -> RunningTotals | None:
    """None unless the query ends in a grouping whose every aggregate can take a difference."""
    steps: list[plan.Project | plan.Filter] = []
    node = query.root
    while isinstance(node, (plan.Project, plan.Filter, plan.Shared)):
        if not isinstance(node, plan.Shared):
            steps.insert(0, node)
        node = node.input
    if not isinstance(node, plan.Group) or len(node.keys) > MOST_GROUP_KEYS:
        return None
    if not all(_is_exact_total(value) for _, value in node.aggregates) or _has_float_windows(node):
        return None
    if any(reads_clock(*step.expressions) for step in steps):  # time alone would move groups in and out
        return None
    aggregates = list(node.aggregates)

    def count_of(value: Expr, condition: Expr | None = None) -> Column:
        wanted = Aggregate("count", (value,), COUNT_TYPE, filter=condition)
        column = next((column for column, each in aggregates if each == wanted), None)
        if column is None:
            column = Column("", COUNT_TYPE)
            aggregates.append((column, wanted))
        return column

    size = count_of(expr.TRUE)
    sums = [(column, value) for column, value in node.aggregates if value.function == "sum"]
    counts = {column: count_of(value.args[0], value.filter) for column, value in sums}
    identifying = steps[0]
    assert isinstance(identifying, plan.Project)
    identity = [dict(identifying.items)[part] for part in query.identities[identifying]]
    return RunningTotals(replace(node, aggregates=tuple(aggregates)), size, counts, identity, steps)


def _share(total: Aggregate) -> Expr:
    """What one row adds to a sum or a count."""
    [share] = total.args
    if total.function == "count":
        share = sql("CAST({0} IS NOT NULL AS INTEGER)", share, returns=COUNT_TYPE)
    return expr.case([(total.filter, share)], expr.null(share.type)) if total.filter else share


def _is_exact_total(value: Aggregate) -> bool:
    """A sum of floats is not: it would drift, as each addition rounds."""
    is_exact_sum = value.function == "sum" and value.type.kind is value.args[0].type.kind is Kind.NUMBER
    return not value.distinct and (is_exact_sum or value.function == "count")


def _has_float_windows(root: Plan) -> bool:
    """Their last digits can vary between runs, and what is taken away must be just what was once added."""
    windows = [node for node in plan.walk(root) if isinstance(node, plan.Windowed)]
    return any(value.type.kind is Kind.FLOAT for node in windows for value in node.expressions)
