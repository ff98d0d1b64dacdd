"""Calls procedures, stored, nested or written for one call, and runs anonymous blocks."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.names import Name, display
from snowemu.engine.base.registry import Registry
from snowemu.engine.catalog.objects import ACCOUNT_ID
from snowemu.engine.catalog.routines import Procedure, Signature
from snowemu.engine.compiler import plan
from snowemu.engine.compiler.access import Purpose
from snowemu.engine.compiler.binder import common_tables, expressions
from snowemu.engine.compiler.binder.scope import BoundRelation, Scope
from snowemu.engine.compiler.conversions import casts
from snowemu.engine.compiler.effects import PendingRows
from snowemu.engine.compiler.expr import Column, Expr, Literal, columns_in
from snowemu.engine.compiler.invocation import Invocation
from snowemu.engine.features.routines import call_stack, checks, evaluation, interpreter, languages
from snowemu.engine.features.routines.faults import execution_error
from snowemu.engine.features.routines.frames import Activation, Frame, NestedProcedure, Variable
from snowemu.engine.features.routines.overloads import Arguments, overloads, signature_of
from snowemu.engine.parser import script_syntax as script
from snowemu.engine.parser import scripts, syntax
from snowemu.engine.parser.grammar import parse_with
from snowemu.engine.parser.statements.routines import CallStatement, Definition
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.preparing import Prepared
from snowemu.engine.runtime.results import Result
from snowemu.engine.values import types
from snowemu.engine.values.types import DataType, Kind
from snowemu.exceptions import Error, MissingObject


@frozen
class _Callee:
    name: str
    signature: Signature
    code: script.Block | Procedure
    """A block, or a procedure in another language."""
    strict: bool = False
    stored: Procedure | None = None
    enclosing: Frame | None = None


@frozen
class SystemProcedure:
    """`run` takes the context and the value of each argument."""

    signature: Signature
    run: Callable[..., object]
    takes_one_or_many: bool = False
    """Whether a single value may stand for an array of one, in every argument."""


SYSTEM_PROCEDURES: Registry[str, SystemProcedure] = Registry("system procedure")


@functools.lru_cache(maxsize=256)
def parse_body(text: str) -> script.Block:
    return parse_with(scripts.body, text)


@functools.lru_cache(maxsize=256)
def checked_body(text: str, signature: Signature) -> script.Block:
    block = parse_body(text)
    checks.check(block, (each.name for each in signature.arguments))
    return block


def _activation(context: Context, block: script.Block, signature: Signature | None) -> Activation:
    return Activation(context, block, signature, functools.partial(Context, context.runner))


def run_anonymous_block(context: Context, block: script.Block) -> Result:
    variables = {
        name: Variable(value.type, expressions.evaluate(context, value))
        for name, value in context.binds.items()
    }
    checks.check(block, variables)
    with call_stack.entering(context, is_procedure=False):
        outcome = interpreter.run(_activation(context, block, None), variables)
    return outcome if isinstance(outcome, Result) else _one_value("anonymous block", outcome, types.TEXT)


def prepare_call(context: Context, statement: CallStatement) -> Prepared:
    name = context.name(statement.call.name)
    scope, _ = common_tables.with_common_tables(statement.common_tables, context.scope())
    call, system = statement.call, SYSTEM_PROCEDURES.get(".".join(name))
    if system and system.takes_one_or_many:
        call = replace(call, arguments=tuple(syntax.call("TO_ARRAY", each) for each in call.arguments))
    arguments = Arguments(name[-1], call, scope, in_call_statement=True)
    if system:
        values = _checked(name[0], arguments.converted(system.signature, scope))
        columns = ((name[0], system.signature.returns or types.NULL),)
        return Prepared(
            columns, lambda: Result(columns, [(system.run(context, *map(context.value_of, values)),)])
        )
    callee = _local(context, statement, name)
    if callee is None:
        groups = overloads(context.resolver, Procedure, name)
        if not groups and len(name) > 1:
            error = errors.compilation_error(
                2141, "42601", f"Unknown user-defined function {display(*name)}."
            )
            error.missing = MissingObject("Procedure", display(*name))
            raise error
        if not groups:
            raise errors.compilation_error(2139, "02000", f"Unknown function {display(*name)}.")
        callee = _stored(arguments.choose(groups))
    return _prepared(context, callee, arguments, scope)


def _local(context: Context, statement: CallStatement, name: Name) -> _Callee | None:
    if statement.procedure and name == statement.procedure[:1]:
        return _anonymous(context, *statement.procedure)
    nested = context.binds.find(name[0]) if isinstance(context.binds, Frame) and len(name) == 1 else None
    if isinstance(nested, NestedProcedure):
        return _Callee(name[0], nested.signature, nested.body, enclosing=nested.frame)
    return None


def _anonymous(context: Context, name: str, definition: Definition) -> _Callee:
    procedure = Procedure(
        id=ACCOUNT_ID,  # it is never in the catalog
        parent_id=ACCOUNT_ID,
        name=name,
        owner=context.session.role,
        created_on=context.now,
        altered_on=context.now,
        signature=signature_of(context, definition.parameters, definition.returns),
        body=definition.body,
        language=definition.language,
        runtime=definition.runtime,
        execute_as="CALLER",
    )
    languages.check_clauses(procedure)
    return _Callee(name, procedure.signature, _code(procedure), definition.strict)


def _stored(procedure: Procedure) -> _Callee:
    return _Callee(procedure.name, procedure.signature, _code(procedure), procedure.strict, procedure)


def _code(procedure: Procedure) -> script.Block | Procedure:
    return checked_body(procedure.body, procedure.signature) if procedure.language == "SQL" else procedure


def _prepared(
    context: Context, callee: _Callee, arguments: Arguments, scope: Scope, *, in_from: bool = False
) -> Prepared:
    signature = callee.signature
    if callee.stored:
        scope.use(callee.stored, Purpose.CALL)
        scope = scope.inside(callee.stored)
    values = _checked(callee.name, arguments.converted(signature, scope))
    receivers = _output_variables(context, signature, arguments)

    def run() -> Result:
        variables = {
            each.name: Variable(value.type, context.value_of(value))
            for each, value in zip(signature.arguments, values, strict=True)
        }
        outcome = None
        if not (callee.strict and any(each.value is None for each in variables.values())):
            with call_stack.entering(context, is_procedure=True, stored=callee.stored, in_from=in_from):
                outcome = _run(context, callee, variables)
        for name, (receiver, frame) in receivers.items():
            evaluation.assign(receiver, variables[name].literal, frame)
        return _result(callee, outcome)

    if signature.returns is None:
        return Prepared(signature.columns or None, run)
    return Prepared(((callee.name, signature.returns),), run)


def _run(context: Context, callee: _Callee, variables: dict[str, Variable]) -> interpreter.Outcome:
    if isinstance(callee.code, Procedure):
        arguments = [each.value for each in variables.values()]
        return languages.of(callee.code).run_procedure(context, callee.code, arguments)
    return interpreter.run(_activation(context, callee.code, callee.signature), variables, callee.enclosing)


def _checked(procedure: str, arguments: list[Expr]) -> list[Expr]:
    for value in arguments:
        if columns_in(expressions.reject_aggregates(value, "CALL")):
            raise errors.compilation_error(
                None, "42601", f"The arguments of {procedure} cannot read a column."
            )
    return arguments


def _output_variables(
    context: Context, signature: Signature, arguments: Arguments
) -> dict[str, tuple[Variable, Frame]]:
    found: dict[str, tuple[Variable, Frame]] = {}
    frame, written = context.binds, arguments.written(signature)
    for name in (each.name for each in signature.arguments if each.output):
        node = written[name]
        if not (isinstance(frame, Frame) and isinstance(node, syntax.BindVariable)):
            raise errors.compilation_error(
                None, "42601", f"Output argument '{name}' must be a Snowflake Scripting variable.", node.span
            )
        variable = frame.require(Variable, script.Name(node.name, span=node.span))
        if any(variable is each for each, _ in found.values()):
            raise errors.compilation_error(
                None, "42601", f"Variable '{node.name}' is passed to two output arguments.", node.span
            )
        found[name] = variable, frame
    return found


def _one_value(column: str, value: Literal | None, null_type: DataType) -> Result:
    if value is None or value.type.kind is Kind.NULL:
        value = Literal(None, null_type)
    return Result(((column, value.type),), [(value.value,)])


def _result(callee: _Callee, outcome: interpreter.Outcome) -> Result:
    signature = callee.signature
    if signature.returns is None:
        return _as_declared(outcome, signature.columns)
    if isinstance(outcome, Result):
        raise execution_error(
            None, "P0000", f"{callee.name} returned a table but RETURNS {signature.returns}"
        )
    if signature.not_null and (outcome is None or outcome.value is None):
        raise errors.sql_error(
            errors.NULL_IN_NOT_NULL_COLUMN, "22000", "NULL result in a non-nullable column"
        )
    return _one_value(callee.name, outcome, signature.returns)


def _as_declared(table: interpreter.Outcome, declared: tuple[tuple[str, DataType], ...]) -> Result:
    if isinstance(table, Result) and not declared:
        return table
    if isinstance(table, Result) and len(table.columns) == len(declared):
        pairs = list(zip(declared, table.columns, strict=True))
        if all(found.kind in (wanted.kind, Kind.NULL) for (_, wanted), (_, found) in pairs):
            columns = [
                (name, wanted if found == types.NULL else found) for (name, wanted), (_, found) in pairs
            ]
            return Result(tuple(columns), table.rows)
    raise execution_error(
        None, "P0000", "data type of returned table does not match expected returned table type"
    )


def read_procedure_as_table(context: Context, invocation: Invocation) -> BoundRelation | None:
    """`FROM TABLE(p(..))`, which has the declared columns and calls the procedure once, as the query starts.

    https://docs.snowflake.com/en/developer-guide/stored-procedure/stored-procedures-selecting-from
    """
    scope = invocation.scope
    groups = overloads(scope.resolver, Procedure, invocation.path)
    if not groups:
        return None
    arguments = Arguments(invocation.name, invocation.node, scope)
    procedure = arguments.choose(groups)
    if scope.principal.through:
        raise _not_a_table(procedure, "in a view, a function or a dynamic table", invocation)
    if not procedure.signature.columns:
        raise _not_a_table(procedure, "unless it RETURNS TABLE with named and typed columns", invocation)
    prepared = _prepared(context, _stored(procedure), arguments, scope, in_from=True)
    output = tuple(Column(name, declared) for name, declared in procedure.signature.columns)

    def call() -> Sequence[Sequence[Any]]:
        returned = prepared.run().as_plan()
        pairs = zip(returned.columns, output, strict=True)
        converted = [(wanted.name, casts.cast(context, found, wanted.type)) for found, wanted in pairs]
        return context.result_of(plan.project(returned, converted)).rows

    return BoundRelation.of(PendingRows(output, scope.defer(f"the procedure {procedure.name}", call)))


def _not_a_table(procedure: Procedure, reason: str, invocation: Invocation) -> Error:
    message = f"Procedure {procedure.name} cannot be read as a table {reason}."
    return errors.compilation_error(None, "42601", message, invocation.node.span)
