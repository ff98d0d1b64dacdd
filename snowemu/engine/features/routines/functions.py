"""Finds the user-defined function that a call means. A body in SQL is inlined where it is called."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from snowemu.engine.base import errors, limits
from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.routines import Function
from snowemu.engine.compiler import expr, plan
from snowemu.engine.compiler.access import Purpose
from snowemu.engine.compiler.binder.bodies import BodyScope, as_declared
from snowemu.engine.compiler.binder.correlation import varying
from snowemu.engine.compiler.binder.expressions import bind, reject_aggregates
from snowemu.engine.compiler.binder.queries import bind_query
from snowemu.engine.compiler.binder.scope import BoundRelation, Field, FunctionUse, Scope, inline_aliases
from snowemu.engine.compiler.expr import Column, Expr
from snowemu.engine.compiler.invocation import Invocation
from snowemu.engine.compiler.snowflake_functions import STAND_INS, is_snowflake_function
from snowemu.engine.features.routines import block_functions, checks, handler_calls
from snowemu.engine.features.routines.overloads import Arguments, overloads
from snowemu.engine.parser import calls, queries, scripts, syntax
from snowemu.engine.parser.grammar import parse_with
from snowemu.engine.parser.reader import Reader
from snowemu.engine.runtime.context import Context

_INLINED_CALLS = limits.Limit(10_000, "calls of SQL functions within one, with their bodies written out")


@frozen(kw_only=True)
class _BodyScope(BodyScope):
    inlined: Iterator[int]
    """Counts the bodies that are written out for the outermost call."""


def _expression_or_query(reader: Reader) -> syntax.Expression:
    node = calls.argument(reader)
    if isinstance(node, syntax.ScalarQuery):
        return syntax.ScalarQuery(queries.continued(reader, node.query), span=node.span)
    return node


@functools.lru_cache(maxsize=1024)
def _parse_value(body: str) -> syntax.Expression:
    """A query with nothing but one select item is that item, which needs no subquery."""
    node = parse_with(_expression_or_query, body)
    if isinstance(node, syntax.ScalarQuery) and isinstance(select := node.query.body, syntax.Select):
        item = select.items[0]
        if node.query == syntax.Query(syntax.Select((item,))):
            return item.expression
    return node


@functools.lru_cache(maxsize=1024)
def _is_block(body: str) -> bool:
    reader = Reader(body)
    return scripts.at_block(reader) and reader.tokens[-2].key in ("END", ";")


def _body_scope(function: Function, values: Sequence[Expr], caller: Scope) -> Scope:
    if caller.principal.is_inside(function):
        raise errors.compilation_error(None, "42601", f"Detected a cycle in SQL UDF: {function.name}")
    inlined = caller.inlined if isinstance(caller, _BodyScope) else itertools.count()
    _INLINED_CALLS.check(next(inlined))
    inside = caller.inside(function)
    names = [each.name for each in function.signature.arguments]
    fields = {name: [Field(name, value)] for name, value in zip(names, values, strict=True)}
    return _BodyScope(
        **(vars(inside) | {"by_name": fields, "clause": caller.clause}),
        arguments=frozenset(names),
        inlined=inlined,
    )


def _scalar(context: Context, function: Function, values: Sequence[Expr], caller: Scope) -> Expr:
    assert function.signature.returns is not None
    if _is_block(function.body):
        return block_functions.call(context, function, values, caller)
    # The body is bound over stand-ins, so that an aggregate among the arguments stays the caller's.
    stand_ins = [value if expr.is_constant(value) else Column("", value.type) for value in values]
    actual = {each: value for each, value in zip(stand_ins, values, strict=True) if isinstance(each, Column)}
    same_for_all_rows = [item for item in actual.items() if not varying(expr.columns_in(item[1]), caller)]
    constant_row = plan.Project(plan.SingleRow(), tuple(same_for_all_rows))
    scope = replace(_body_scope(function, stand_ins, caller), source=constant_row)
    body = reject_aggregates(bind(_parse_value(function.body), scope), "UDF")
    return expr.substitute(as_declared(body, function.signature.returns), actual)


def _table(function: Function, values: Sequence[Expr], caller: Scope) -> BoundRelation:
    declared = function.signature.columns
    scope = _body_scope(function, [inline_aliases(each) for each in values], caller)
    rows = bind_query(parse_with(queries.query, function.body), scope.border())
    if len(rows.columns) != len(declared):
        raise errors.sql_error(
            None,
            "42601",
            f"Mismatch between declared return signature column count ({len(declared)}) "
            f"and actual column count ({len(rows.columns)})",
        )
    pairs = zip(declared, rows.columns, strict=True)
    named = [(name, as_declared(column, wanted, name)) for (name, wanted), column in pairs]
    return BoundRelation.of(plan.project(rows, named))


def check_definition(context: Context, function: Function) -> None:
    """Compile the body over arguments of the declared types, as CREATE FUNCTION does."""
    if not _is_block(function.body):
        checks.refuse_binds(_parse_value(function.body))
    values = [Column(each.name, each.type) for each in function.signature.arguments]
    scope = context.scope().aside()
    if function.signature.returns is None:
        _table(function, values, scope)
    else:
        _scalar(context, function, values, scope)


def _resolve(call: Invocation, *, tabular: bool) -> tuple[Function, list[Expr]] | None:
    found = overloads(call.scope.resolver, Function, call.path)
    if not found and len(call.path) == 1 and is_snowflake_function(call.path):
        found = overloads(call.scope.resolver, Function, (*STAND_INS, call.name))
    groups = [
        wanted
        for group in found
        if (wanted := [each for each in group if (each.signature.returns is None) == tabular])
    ]
    if not groups:
        return None
    candidates = list(itertools.chain(*groups))
    node, scope = call.node, call.scope
    if tabular:
        node = replace(node, over=None)  # which says how to partition the rows
    if any(each.aggregate for each in candidates):
        _check_aggregate_form(call)
        scope = replace(scope, aliases_first=frozenset())
    arguments = Arguments(call.name, node, scope)
    function = arguments.choose(groups)
    call.scope.use(function, Purpose.CALL)
    call.scope.usage.functions.append(FunctionUse(function.key, call.scope.clause, call.node.span))
    return function, arguments.converted(function.signature, call.scope.inside(function))


def _check_aggregate_form(call: Invocation) -> None:
    if call.node.distinct:
        raise errors.not_supported("DISTINCT in the call of a user-defined aggregate function")
    if call.node.over or call.node.within_group:
        message = f"The user-defined aggregate function {call.name} takes neither OVER nor WITHIN GROUP."
        raise errors.compilation_error(None, "42601", message, call.node.span)


def inline_scalar_function(context: Context, call: Invocation) -> Expr | None:
    found = _resolve(call, tabular=False)
    if found and found[0].language != "SQL":
        return handler_calls.value(context, *found)
    return _scalar(context, *found, call.scope) if found else None


def inline_table_function(context: Context, call: Invocation) -> BoundRelation | None:
    found = _resolve(call, tabular=True)
    if found and found[0].language != "SQL":
        return handler_calls.table(context, *found, call)
    if found and (over := call.node.over):
        # A body in SQL keeps nothing from one row to the next, so partitions change no result.
        for key in (*over.partition_by, *(item.expression for item in over.order_by)):
            bind(key, call.scope)
    return _table(*found, call.scope) if found else None
