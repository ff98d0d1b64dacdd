"""What it takes to run a client's request, beyond executing its statements."""

from __future__ import annotations

import enum
from collections.abc import Callable, Mapping

from snowemu.engine.base import loading, parameters
from snowemu.engine.parser.grammar import Chain, Statement
from snowemu.engine.parser.statements import (
    blocks,
    copying,
    dml,
    objects,
    routines,
    sessions,
    stages,
)
from snowemu.engine.parser.statements.policies import Simulate
from snowemu.engine.parser.statements.queries import QueryStatement
from snowemu.engine.parser.statements.show import Show
from snowemu.engine.runtime.queries import Query
from snowemu.engine.runtime.results import Result
from snowemu.engine.session import Session
from snowemu.exceptions import Error, InternalError


class StatementType(enum.IntEnum):
    """The numbers by which Snowflake tells a client what kind of statement it ran."""

    SELECT = 0x1000
    DML = 0x3000
    INSERT = 0x3100
    UPDATE = 0x3200
    DELETE = 0x3300
    MERGE = 0x3400
    MULTI_TABLE_INSERT = 0x3500
    COPY = 0x3600
    SESSION = 0x4000
    SHOW = 0x4400
    DESCRIBE = 0x4500
    LIST = 0x4701
    TRANSACTION = 0x5000
    DDL = 0x6000
    GET = 0x7101
    PUT = 0x7102
    REMOVE = 0x7103
    CALL = 0x9000
    MULTI_STATEMENT = 0xA000


_TYPES: dict[type[Statement], StatementType] = {
    QueryStatement: StatementType.SELECT,
    Simulate: StatementType.SELECT,
    dml.Insert: StatementType.INSERT,
    dml.Update: StatementType.UPDATE,
    dml.Delete: StatementType.DELETE,
    dml.Merge: StatementType.MERGE,
    dml.MultiInsert: StatementType.MULTI_TABLE_INSERT,
    copying.CopyIntoTable: StatementType.COPY,
    copying.CopyIntoStage: StatementType.COPY,
    sessions.Use: StatementType.SESSION,
    sessions.UseSecondaryRoles: StatementType.SESSION,
    sessions.SetVariables: StatementType.SESSION,
    sessions.UnsetVariables: StatementType.SESSION,
    sessions.AlterParameters: StatementType.SESSION,
    sessions.Begin: StatementType.TRANSACTION,
    sessions.Commit: StatementType.TRANSACTION,
    sessions.Rollback: StatementType.TRANSACTION,
    Show: StatementType.SHOW,
    objects.Describe: StatementType.DESCRIBE,
    stages.ListFiles: StatementType.LIST,
    stages.Get: StatementType.GET,
    stages.Put: StatementType.PUT,
    stages.RemoveFiles: StatementType.REMOVE,
    routines.CallStatement: StatementType.CALL,
    blocks.AnonymousBlock: StatementType.CALL,
    blocks.ExecuteImmediate: StatementType.CALL,
}


def statement_type(statement: Statement) -> StatementType:
    """Whatever has no number of its own counts as DDL. A chain has the type of its last step."""
    last = statement.steps[-1] if isinstance(statement, Chain) else statement
    return _TYPES.get(type(last), StatementType.DDL)


def session_parameters_among(given: Mapping[str, object]) -> dict[str, parameters.Value]:
    """The checked values of those names that are session parameters. The others are left out."""
    return {
        name: parameters.checked(name, value)
        for name, value in given.items()
        if name in parameters.PARAMETERS and parameters.PARAMETERS[name].session
    }


def refuse_python(session: Session, circumstances: str | None) -> None:
    """For the whole account, as a client's code could also run in a task or a view. None allows it again."""
    with loading.importing():
        from snowemu.engine.features.routines.python.language import PythonSwitch
    session.state.account.service(PythonSwitch).off_because = circumstances


def run_as(session: Session, query: Query, work: Callable[[], Result], stop: Callable[[], None]) -> None:
    """Give the query the outcome of work that is not one statement. Canceling the query calls `stop`."""
    started_on = session.state.account.clock.now()
    query.start(stop)
    outcome: Result | Error = InternalError("snowemu could not run this request.", 603, "XX000")
    try:
        outcome = work()
    except Error as error:
        outcome = error
    finally:
        query.finish(outcome, started_on, 0)
