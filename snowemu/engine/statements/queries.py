"""Queries, and chains of statements joined by `->>`."""

from __future__ import annotations

from snowemu.engine.base import errors
from snowemu.engine.compiler import plan
from snowemu.engine.compiler.binder.bound_views import bind_or_reuse
from snowemu.engine.compiler.binder.queries import bind_query
from snowemu.engine.compiler.binder.scope import BoundRelation, Scope
from snowemu.engine.parser import syntax
from snowemu.engine.parser.grammar import Chain
from snowemu.engine.parser.quoted_names import IGNORE_CASE
from snowemu.engine.parser.statements.queries import QueryStatement
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.dispatch import handles, prepares
from snowemu.engine.runtime.extensions import source_rows
from snowemu.engine.runtime.last_runs import LastRun
from snowemu.engine.runtime.preparing import Outline, Prepared, columns_of
from snowemu.engine.runtime.results import Result


@prepares(QueryStatement)
def query(context: Context, statement: QueryStatement) -> Prepared:
    if context.session.alert_work:  # there, a table's name may stand for its new rows
        rows = context.compile(statement.query)
    else:
        rows = bind_or_reuse(statement.query, context.scope(), bind_query)
    return Prepared(
        columns_of(rows), lambda: context.result_of(rows, LastRun.of(rows)), Outline("Result", rows)
    )


@handles(Chain)
def chain(context: Context, statement: Chain) -> Result:
    session = context.session
    results: list[Result] = []
    enclosing, session.chain_results = session.chain_results, results
    try:
        for step in statement.steps:
            results.append(context.runner.execute(step, context.binds))
    finally:
        session.chain_results = enclosing
    return results[-1]


@source_rows.register
def _earlier_result(node: syntax.EarlierResult, context: Context, scope: Scope) -> BoundRelation:
    results = context.session.chain_results
    if not 1 <= node.steps_back <= len(results):
        raise errors.compilation_error(
            None, "42601", f"Invalid pipe reference ${node.steps_back}.", node.span
        )
    rows: plan.Plan = results[-node.steps_back].as_plan()
    if context.setting(IGNORE_CASE):
        rows = plan.renamed(rows, [column.name.upper() for column in rows.columns])
    return BoundRelation.of(rows)
