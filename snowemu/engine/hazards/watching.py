"""The hooks that pick out the statements in which a hazard may show. Few are, so the rules load late."""

from __future__ import annotations

from typing import TYPE_CHECKING

from snowemu.engine.base import loading
from snowemu.engine.catalog.dynamic_tables import DynamicTable
from snowemu.engine.parser.grammar import Statement
from snowemu.engine.parser.statements.dml import Merge
from snowemu.engine.parser.statements.dynamic_tables import CreateDynamicTable
from snowemu.engine.parser.statements.objects import SetProperties
from snowemu.engine.parser.statements.show import Show
from snowemu.engine.parser.statements.views import CreateView
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.results import Result
from snowemu.exceptions import Error

if TYPE_CHECKING:
    from snowemu.engine.hazards.watcher import Watcher

_ABOUT_TRACKING = (SetProperties, CreateDynamicTable, Show)


def watch_statement(context: Context, statement: Statement | None, result: Result | None) -> None:
    if statement is None:
        return
    is_change = context.is_writing or isinstance(statement, CreateView)
    consumes = context.is_writing and bool(context.usage.consumed)
    try:
        if consumes and isinstance(statement, Merge):
            _watcher(context).merge(statement)  # even a failed one, as both halves are a usual cause
        if consumes and result:
            _watcher(context).consume(statement, result)
        if context.committed_transaction:
            _watcher(context).commit_by_ddl(statement, context.committed_transaction, succeeded=bool(result))
        # A statement without the keyword is spared the walk of its tree.
        if result and context.usage.objects and "CHANGES" in statement.span.text.upper():
            _watcher(context).changes_clause(statement)
        if result and is_change and (context.session.task_work or context.session.current_job()):
            _watcher(context).write(statement)
        if result and isinstance(statement, _ABOUT_TRACKING) and context.session.current_job():
            _watcher(context).change_tracking(statement)
    except Error:
        # The statement has ended, and a timeout or a concurrent DROP here must not change its outcome.
        return


def watch_disrupted_refresh(context: Context, table_id: int) -> None:
    table = context.catalog.live(DynamicTable, table_id)
    if table:
        _watcher(context).disrupted_refresh(table)


def _watcher(context: Context) -> Watcher:
    with loading.importing():
        from snowemu.engine.hazards.watcher import Watcher
    return Watcher(context)
