"""Binds scalar expressions."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal, InvalidOperation
from typing import Any

from snowemu import stack
from snowemu.engine.base import errors
from snowemu.engine.base.names import Name, display
from snowemu.engine.base.registry import by_type
from snowemu.engine.compiler import expr, plan, values
from snowemu.engine.compiler.binder.data_types import data_type
from snowemu.engine.compiler.binder.repeated_arguments import computed_once
from snowemu.engine.compiler.binder.scope import Scope
from snowemu.engine.compiler.conversions import casts, coercion, comparisons, structured, type_pairs
from snowemu.engine.compiler.environment import Environment
from snowemu.engine.compiler.expr import Expr
from snowemu.engine.parser import syntax
from snowemu.engine.parser.grammar import parse_name
from snowemu.engine.parser.quoted_names import IGNORE_CASE
from snowemu.engine.values import types
from snowemu.engine.values.types import Kind


@by_type(("compiler.binder", "compiler.functions.date_operators"))
def bind(node: syntax.Expression, scope: Scope) -> Expr:
    """Calls and subqueries register their rules from their own modules."""
    raise errors.compilation_error(
        None, "42601", f"Unsupported use of the expression [{node.span.text}].", node.span
    )


def bind_condition(node: syntax.Expression, scope: Scope) -> Expr:
    value = bind(node, scope)
    if value.type.kind not in (Kind.BOOLEAN, Kind.NULL, Kind.VARIANT):
        raise errors.compilation_error(
            1038, "22023", f"Invalid data type [{value.type}] for predicate [{node.span.text.upper()}]"
        )
    return coercion.coerce(scope.env, value, types.BOOLEAN)


def evaluate(env: Environment, value: Expr) -> Any:
    """The value, now, of an expression that reads no row and has no effect."""
    if isinstance(value, expr.Literal):
        return value.value
    return env.peek(plan.project(plan.SingleRow(), [("", value)]))[0][0]


def object_name(node: syntax.ObjectName, scope: Scope) -> Name:
    if node.computed is None:
        return node.parts
    value = stack.recursive(bind)(node.computed, scope)
    if not isinstance(value, expr.Literal) or value.type.kind is not Kind.TEXT or value.value is None:
        raise errors.invalid_identifier(node.computed.span.text, node.span)
    ignores_case = scope.env.setting(IGNORE_CASE) and not scope.principal.through
    return parse_name(value.value.upper() if ignores_case else value.value)


def reject_aggregates(value: Expr, clause: str, *, allow_grouped: bool = False) -> Expr:
    for node in expr.walk(value):
        if isinstance(node, expr.Aggregate) and node.window:
            raise errors.compilation_error(
                2036, "42601", "Window function appears outside of SELECT, QUALIFY, and ORDER BY clauses."
            )
        if isinstance(node, expr.Aggregate) and not allow_grouped:
            raise errors.compilation_error(
                2079, "42601", f"Invalid aggregate function in {clause} clause [{node.function.upper()}]"
            )
    return value


@bind.register
def _constant(node: syntax.Constant, scope: Scope) -> Expr:
    if node.kind == "string":
        return expr.string(node.text)
    if node.kind == "number":
        return _number(node)
    if node.kind == "binary":
        try:
            return values.literal(bytes.fromhex(node.text))
        except ValueError:
            raise errors.syntax_error(node.span) from None
    return {"TRUE": expr.TRUE, "FALSE": expr.FALSE}.get(node.text, expr.null())


def _number(node: syntax.Constant) -> Expr:
    try:
        value = values.number_literal(Decimal(node.text))
    except InvalidOperation:
        raise errors.syntax_error(node.span) from None
    if node.text.isdigit() and value.type.kind is Kind.FLOAT:
        raise errors.compilation_error(
            None, "22003", f"Integer literal is out of representable range: {node.text}", node.span
        )
    return value


@bind.register
def _column(node: syntax.ColumnName, scope: Scope) -> Expr:
    name = object_name(node.name, scope)
    found = scope.find(name, node.span)
    if found is not None:
        return found
    if len(name) == 1 and name[0] in scope.unbound_aliases:
        return _alias_ahead(name[0], scope)
    if len(name) > 1 and name[-1] == "NEXTVAL":
        return bind(syntax.call("SEQUENCE NEXTVAL", node, span=node.span), scope)
    raise errors.invalid_identifier(display(*name), node.span)


@stack.recursive
def _alias_ahead(name: str, scope: Scope) -> Expr:
    """An alias that FROM uses. Those that it reads are bound once each, however often it reads them."""
    bound = {} if scope.aliases_ahead is None else scope.aliases_ahead
    if name not in bound:
        others = dict(scope.unbound_aliases)
        item = others.pop(name)
        value = bind(item, replace(scope, unbound_aliases=others, aliases_ahead=bound))
        bound[name] = reject_aggregates(value, scope.clause)
    return bound[name]


@bind.register
def _column_position(node: syntax.ColumnPosition, scope: Scope) -> Expr:
    name = (*node.qualifier, f"${node.position}")
    if named := scope.find(name, node.span):
        return named
    fields = [each for each in scope.fields if not each.hidden and each.is_under(node.qualifier)]
    if not 1 <= node.position <= len(fields):
        raise errors.invalid_identifier(".".join(name), node.span)
    return fields[node.position - 1].value


@bind.register
def _session_variable(node: syntax.SessionVariable, scope: Scope) -> Expr:
    return scope.env.session_variable(node.name, node.span)


@bind.register
def _bind_variable(node: syntax.BindVariable, scope: Scope) -> Expr:
    return scope.env.bind_variable(node.name, node.span)


@bind.register
@stack.recursive
def _cast(node: syntax.Cast, scope: Scope) -> Expr:
    value, target = bind(node.operand, scope), data_type(scope.env, node.type)
    if node.fields and not (value.type.is_structured and target.is_structured):
        raise errors.compilation_error(
            None,
            "42601",
            f"{node.fields} FIELDS needs a cast from one structured type to another.",
            node.span,
        )
    if node.fields:
        return structured.cast_fields(scope.env, value, target, node.fields)
    convert = casts.try_cast if node.safe else casts.cast
    return convert(scope.env, value, target)


def _case_condition(value: Expr) -> Expr:
    """Unlike an operand of AND or OR, it is never converted."""
    if value.type.kind not in (Kind.BOOLEAN, Kind.NULL):
        raise type_pairs.cannot_convert(value.type, types.BOOLEAN)
    return casts.retyped(value, types.BOOLEAN)


@bind.register
@stack.recursive
def _case(node: syntax.Case, scope: Scope) -> Expr:
    subject = bind(node.operand, scope) if node.operand else None
    whens = [bind(when, scope) for when, _ in node.branches]
    if subject is None:
        conditions = [_case_condition(when) for when in whens]
    else:
        conditions = [comparisons.compare(scope.env, "=", subject, when) for when in whens]
    results = [bind(result, scope) for _, result in node.branches]
    default = bind(node.default, scope) if node.default else expr.null()
    *results, default = coercion.unify_results(scope.env, [*results, default])
    chosen = expr.case(zip(conditions, results, strict=True), default)
    return computed_once(chosen, [subject, *whens, *results, default]) if subject else chosen
