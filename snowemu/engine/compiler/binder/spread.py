"""The spread operator, which makes the elements of a constant array into arguments."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.compiler import expr, values
from snowemu.engine.compiler.binder.expressions import bind, evaluate
from snowemu.engine.compiler.binder.scope import Scope, inline_aliases
from snowemu.engine.compiler.expr import Expr
from snowemu.engine.parser import syntax
from snowemu.engine.values import types, variants
from snowemu.engine.values.types import Kind


@frozen
class _Element(syntax.Expression):
    value: expr.Literal


@bind.register
def _element(node: _Element, scope: Scope) -> Expr:
    return node.value


def expanded(call: syntax.Call, scope: Scope) -> syntax.Call:
    """The call with each `** array` written out."""
    if not any(isinstance(each, syntax.Spread) for each in call.arguments):
        return call
    arguments: list[syntax.Expression] = []
    for each in call.arguments:
        arguments += _elements(each, scope) if isinstance(each, syntax.Spread) else [each]
    return replace(call, arguments=tuple(arguments))


def _elements(node: syntax.Spread, scope: Scope) -> list[syntax.Expression]:
    array = inline_aliases(bind(node.array, scope))
    if array.type.is_structured:
        raise errors.not_supported("the spread operator on a structured value")
    stored = evaluate(scope.env, array) if array.type.kind is Kind.ARRAY and expr.is_constant(array) else None
    if stored is None:
        raise errors.compilation_error(
            None,
            "42601",
            f"The spread operator needs a constant array, found '{node.array.span.text}'.",
            node.span,
        )
    return [_Element(_literal(item), span=node.span) for item in variants.decode(stored)]


def _literal(item: Any) -> expr.Literal:
    if not isinstance(item, variants.Tagged):
        return values.literal(item)
    if item.tag is variants.Tag.TIMESTAMP_LTZ:
        return expr.Literal(item.value(), types.TIMESTAMP_LTZ)
    return values.literal(item.value())
