"""MERGE. Each joined pair gets the action of the first clause that it satisfies."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.compiler import expr, plan
from snowemu.engine.compiler.access import Purpose
from snowemu.engine.compiler.binder.expressions import bind_condition, reject_aggregates
from snowemu.engine.compiler.binder.scope import BoundRelation, Scope
from snowemu.engine.compiler.binder.sources import bind_source
from snowemu.engine.compiler.expr import Column, Expr
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.parser.statements.dml import Merge, MergeClause
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.dispatch import prepares
from snowemu.engine.runtime.preparing import Outline, Prepared, count_columns
from snowemu.engine.runtime.results import Result
from snowemu.engine.statements.dml import targets
from snowemu.engine.statements.dml.merged_rows import MergedRows
from snowemu.engine.statements.dml.targets import TargetRows
from snowemu.engine.values import types

_RESULT_COLUMNS = {
    "INSERT": "number of rows inserted",
    "UPDATE": "number of rows updated",
    "DELETE": "number of rows deleted",
}


@frozen
class _Clause:
    action: str
    applies: Expr
    row: Sequence[Expr]


@prepares(Merge)
def merge(context: Context, statement: Merge) -> Prepared:
    table = targets.find_table(context, statement.target.table, "MERGE")
    _check_reachable(statement.clauses)
    purposes = [Purpose[clause.action] for clause in statement.clauses]
    target = TargetRows.of(context, table, statement.target, purposes)
    source = bind_source(statement.source, context.scope())
    both = context.scope().nested(target.relation.fields + source.fields)
    on = reject_aggregates(bind_condition(statement.on, both), "ON")
    clauses = [_bind_clause(context, clause, target, source, both) for clause in statement.clauses]
    actions = {clause.action for clause in clauses}
    pairs = plan.Join("LEFT" if "INSERT" in actions else "INNER", source.plan, target.relation.plan, on)
    carried = _carried_over(clauses, target)
    changes = _changes(pairs, clauses, target, carried)
    merged = MergedRows(target, changes, actions, carried)
    headings = {action: name for action, name in _RESULT_COLUMNS.items() if action in actions}
    columns = count_columns(*headings.values())

    def run() -> Result:
        counts = merged.write(context, source.plan)
        return Result(columns, [tuple(counts[action] for action in headings)], counts.total())

    return Prepared(columns, run, Outline("Merge", changes, (table,)), lambda: context.start_dml(table))


def _check_reachable(clauses: Sequence[MergeClause]) -> None:
    settled = set()
    for clause in clauses:
        matched = clause.action != "INSERT"
        if matched in settled:
            raise errors.compilation_error(2045, "42601", "Unreachable merge case.")
        if clause.condition is None:
            settled.add(matched)


def _bind_clause(
    context: Context, clause: MergeClause, target: TargetRows, source: BoundRelation, both: Scope
) -> _Clause:
    inserts = clause.action == "INSERT"
    scope = replace(context.scope().nested(source.fields) if inserts else both, clause="WHEN")
    unmatched = expr.is_null(target.location)
    conditions = [unmatched if inserts else expr.negated(unmatched)]
    if clause.condition:
        conditions.append(reject_aggregates(bind_condition(clause.condition, scope), "WHEN"))
    if clause.action == "DELETE":
        return _Clause("DELETE", expr.all_of(conditions), ())
    given = _given_values(context, clause, target, source, scope)
    row = (
        targets.new_row(context, target.table, given)
        if inserts
        else targets.changed_row(context, target, given)
    )
    return _Clause(clause.action, expr.all_of(conditions), [value for _, value in row])


def _given_values(
    context: Context, clause: MergeClause, target: TargetRows, source: BoundRelation, scope: Scope
) -> dict[str, Expr]:
    if not clause.values:
        by_name = {each.name: each.value for each in source.visible}
        writable = {column.name for column in target.table.writable_columns}
        if by_name.keys() != writable or len(by_name) != len(source.visible):
            raise errors.compilation_error(
                None,
                "42601",
                f"{clause.action} ALL BY NAME needs the same columns in the source and the target.",
            )
        return by_name
    columns = targets.listed_columns(context, target.table, clause.columns, target.alias)
    targets.check_value_count(columns, len(clause.values))
    return {
        column.name: reject_aggregates(
            targets.bind_assigned(context, target.table, column, node, scope), "MERGE"
        )
        for column, node in zip(columns, clause.values, strict=True)
    }


def _carried_over(clauses: Sequence[_Clause], target: TargetRows) -> set[int]:
    """The positions of columns that no UPDATE sets, if it pays to fetch them for the updated rows alone.

    It does for strings: in the join, DuckDB would unpack them for every block of rows with a likely match.
    """
    updates = [clause.row for clause in clauses if clause.action == "UPDATE"]
    untouched = {
        position: column
        for position, column in enumerate(target.values.values())
        if updates and all(row[position] is column for row in updates)
    }
    has_strings = any(each.type.length or each.type.is_document for each in untouched.values())
    return set(untouched) if has_strings else set()


def _changes(pairs: Plan, clauses: Sequence[_Clause], target: TargetRows, carried: set[int]) -> Plan:
    """For each pair that fires: the action, the target row's location and id, and the new row.

    Values that are never read are left to chance: a deleted row's, and an updated row's `carried` ones.
    """
    number = Column("", types.number(9))
    first_match = expr.case(
        [(clause.applies, expr.Literal(index, number.type)) for index, clause in enumerate(clauses)],
        expr.null(number.type),
    )
    fired = plan.Filter(plan.extend(pairs, [(number, first_match)]), expr.negated(expr.is_null(number)))

    def by_clause(values: Sequence[Expr | None], data_type: types.DataType) -> Expr:
        clauses_by_value: dict[Expr, list[Expr]] = defaultdict(list)
        for index, value in enumerate(values):
            if value:
                clauses_by_value[value].append(expr.Comparison("=", number, expr.integer(index)))
        if len(clauses_by_value) == 1 and isinstance(only := next(iter(clauses_by_value)), Column):
            return expr.Cast(only, data_type)
        branches = [(expr.any_of(fires), value) for value, fires in clauses_by_value.items()]
        return expr.case(branches, expr.null(data_type))

    def written(clause: _Clause, position: int) -> Expr | None:
        is_read = clause.action == "INSERT" or (clause.action == "UPDATE" and position not in carried)
        return clause.row[position] if is_read else None

    action = by_clause([expr.string(clause.action) for clause in clauses], types.TEXT)
    row = [
        by_clause([written(clause, position) for clause in clauses], column.type)
        for position, column in enumerate(target.table.columns)
    ]
    return plan.project(fired, [("", value) for value in (action, target.location, target.row_id, *row)])
