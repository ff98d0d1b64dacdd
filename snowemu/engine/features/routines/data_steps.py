"""The steps of a block that declare, assign, run SQL and read cursors."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from typing import Any

from snowemu.engine.base import errors
from snowemu.engine.base.registry import by_type
from snowemu.engine.compiler.binder.data_types import data_type
from snowemu.engine.compiler.expr import Expr, Literal
from snowemu.engine.compiler.values import literal
from snowemu.engine.features.routines import evaluation, shortcuts
from snowemu.engine.features.routines.evaluation import evaluate
from snowemu.engine.features.routines.faults import execution_error, raising
from snowemu.engine.features.routines.frames import (
    EXPRESSION_ERROR,
    STATEMENT_ERROR,
    Cursor,
    DeclaredException,
    Frame,
    NestedProcedure,
    Record,
    ResultSet,
    Variable,
)
from snowemu.engine.features.routines.overloads import signature_of
from snowemu.engine.parser import script_syntax as script
from snowemu.engine.parser import syntax
from snowemu.engine.parser.grammar import Statement
from snowemu.engine.parser.statements.blocks import ExecuteImmediate
from snowemu.engine.parser.statements.queries import QueryStatement
from snowemu.engine.runtime.context import Binds
from snowemu.engine.runtime.results import Result
from snowemu.engine.values import types
from snowemu.exceptions import Error


@by_type()
def perform(step: script.Step, frame: Frame) -> None:
    """`NULL;` does nothing. Control flow is the interpreter's."""


def numbered(values: Sequence[Expr]) -> dict[str, Expr]:
    """The values of USING, as binds for `?` and `:1`."""
    return {str(number): value for number, value in enumerate(values, 1)}


def _execute(statement: Statement, frame: Frame, binds: Binds | None = None) -> Result:
    activation = frame.activation
    runner = activation.context.runner
    if isinstance(statement, ExecuteImmediate):
        text = evaluate(statement.text, frame, types.TEXT).value
        result = runner.execute(text or "", numbered([evaluate(each, frame) for each in statement.using]))
    else:
        result = runner.execute(statement, binds or frame)
    count, status = result.affected, activation.status
    status["SQLROWCOUNT"].value = count
    status["SQLFOUND"].value = None if count is None else count > 0
    status["SQLNOTFOUND"].value = None if count is None else count == 0
    status["ACTIVITY_COUNT"].value = len(result.rows) if count is None else count
    status["SQLID"].value = result.query_id
    return result


def _assign_row(targets: Sequence[script.Name], result: Result, row: Sequence[Any], frame: Frame) -> None:
    for target, (_, column_type), value in zip(targets, result.columns, row, strict=False):
        evaluation.assign(frame.require(Variable, target), Literal(value, column_type), frame)


def _only_row(result: Result, width: int) -> Sequence[Any]:
    if len(result.columns) != width:
        raise errors.compilation_error(
            None, "42601", f"The INTO clause has {width} variable(s) for {len(result.columns)} column(s)."
        )
    if len(result.rows) > 1:
        raise errors.sql_error(
            92219,
            "22000",
            f"A SELECT INTO statement expects exactly 1 returned row, but got {len(result.rows)}.",
        )
    return result.rows[0] if result.rows else (None,) * width


@perform.register
def _sql(step: script.Sql, frame: Frame) -> None:
    with raising(STATEMENT_ERROR, step.span, frame):
        result = _execute(step.statement, frame)
        if step.into:
            _assign_row(step.into, result, _only_row(result, len(step.into)), frame)


@perform.register
def _log(step: script.Log, frame: Frame) -> None:
    """With no event table to write to, all that can be seen of it is an argument that fails."""
    for argument in step.arguments:
        evaluate(argument, frame)


def _store(variable: Variable, value: syntax.Expression | Statement, frame: Frame) -> None:
    if isinstance(value, syntax.Expression):
        variable.value = evaluate(value, frame, variable.type).value
        return
    outcome = _value_of(value, frame)
    with raising(EXPRESSION_ERROR, value.span, frame):
        evaluation.assign(variable, outcome, frame)


def _value_of(value: syntax.Expression | Statement, frame: Frame) -> Literal:
    if isinstance(value, syntax.Expression):
        return evaluate(value, frame)
    with raising(STATEMENT_ERROR, value.span, frame):
        result = _execute(value, frame)
        return Literal(_only_row(result, 1)[0], result.columns[0][1])


@perform.register
def _declare_variable(step: script.DeclareVariable, frame: Frame) -> None:
    variable = Variable(data_type(frame.activation.context, step.type) if step.type else types.TEXT)
    try:
        if step.value is not None and step.type:
            _store(variable, step.value, frame)
        elif step.value is not None:
            simple = shortcuts.value_of(step.value, frame)
            first = _value_of(step.value, frame) if simple is None else literal(simple)
            variable.type = evaluation.inferred_type(first.type, step.value)
            evaluation.assign(variable, first, frame)
    finally:  # after a CONTINUE handler the variable exists, and is NULL
        frame.names[step.name] = variable


@perform.register
def _declare_result_set(step: script.DeclareResultSet, frame: Frame) -> None:
    result_set = frame.names[step.name] = ResultSet()
    if step.source:
        with raising(STATEMENT_ERROR, step.span, frame):
            result_set.result = _execute(step.source, frame)


@perform.register
def _declare_cursor(step: script.DeclareCursor, frame: Frame) -> None:
    frame.names[step.name] = Cursor(step.source, frame)


@perform.register
def _declare_exception(step: script.DeclareException, frame: Frame) -> None:
    frame.names[step.name] = DeclaredException(step.name, step.code, step.message)


@perform.register
def _declare_procedure(step: script.DeclareProcedure, frame: Frame) -> None:
    signature = signature_of(frame.activation.context, step.parameters, step.returns)
    frame.names[step.name] = NestedProcedure(signature, step.body, frame)


@perform.register
def _assign(step: script.Assign, frame: Frame) -> None:
    target = frame.find(step.target.text)
    if not isinstance(target, ResultSet):
        _store(frame.require(Variable, step.target), step.value, frame)
        return
    source = step.value
    if isinstance(source, syntax.ScalarQuery):
        source = QueryStatement(source.query, span=source.query.span)
    assert isinstance(source, Statement)
    with raising(STATEMENT_ERROR, step.span, frame):
        target.result = _execute(source, frame)


def _filled(name: script.Name, frame: Frame) -> Result:
    result = frame.require(ResultSet, name).result
    if result is None:
        raise execution_error(92212, "P0000", f"RESULTSET '{name.text}' is empty.")
    return result


def _not_open(name: script.Name) -> Error:
    return errors.sql_error(92201, "P0000", f"CURSOR {name.text} is not open")


def _open_cursor(cursor: Cursor, using: Sequence[Literal], frame: Frame) -> Result:
    if isinstance(cursor.source, script.Name):
        result = _filled(cursor.source, cursor.frame)
    else:
        result = _execute(cursor.source, frame, {**cursor.frame, **numbered(using)})
    cursor.result, cursor.rows, cursor.closed_by_loop = result, iter(result.rows), False
    return result


@perform.register
def _open(step: script.Open, frame: Frame) -> None:
    cursor = frame.require(Cursor, step.cursor)
    with raising(STATEMENT_ERROR, step.span, frame):
        if cursor.result:
            raise execution_error(92215, "P0000", f"CURSOR '{step.cursor.text}' is already open.")
        _open_cursor(cursor, [evaluate(each, frame) for each in step.using], frame)


@perform.register
def _fetch(step: script.Fetch, frame: Frame) -> None:
    cursor = frame.require(Cursor, step.cursor)
    if cursor.result is None:
        raise _not_open(step.cursor)  # on Snowflake too, no handler catches this
    with raising(STATEMENT_ERROR, step.span, frame):
        _assign_row(step.into, cursor.result, next(cursor.rows, (None,) * len(step.into)), frame)


@perform.register
def _close(step: script.Close, frame: Frame) -> None:
    cursor = frame.require(Cursor, step.cursor)
    with raising(STATEMENT_ERROR, step.span, frame):
        if cursor.result is None and not cursor.closed_by_loop:
            raise _not_open(step.cursor)
    cursor.result, cursor.rows, cursor.closed_by_loop = None, iter(()), False


def records(step: script.RowLoop, frame: Frame) -> Generator[Record, None, None]:
    """The rows of a FOR loop. A cursor is opened unless it is open, and closed however the loop ends."""
    source = frame.find(step.source.text)
    cursor = source if isinstance(source, Cursor) else Cursor(step.source, frame)
    with raising(STATEMENT_ERROR, step.span, frame):
        columns = (cursor.result or _open_cursor(cursor, (), frame)).columns
    try:
        while (row := next(cursor.rows, None)) is not None:
            yield Record(
                {name: Variable(each, value) for (name, each), value in zip(columns, row, strict=True)}
            )
    finally:
        cursor.result, cursor.closed_by_loop = None, True


def returned_table(step: script.ReturnTable, frame: Frame) -> Result:
    with raising(STATEMENT_ERROR, step.span, frame):
        result = (
            frame.require(Cursor, step.source).result if step.from_cursor else _filled(step.source, frame)
        )
        if result is None:
            raise _not_open(step.source)
    return Result(result.columns, result.rows)
