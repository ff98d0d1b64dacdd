"""Evaluates Scripting expressions, in which a bare name is a variable."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.names import Name
from snowemu.engine.base.spans import Span
from snowemu.engine.compiler.binder import expressions
from snowemu.engine.compiler.binder.scope import Scope
from snowemu.engine.compiler.conversions import casts
from snowemu.engine.compiler.expr import Expr, Literal
from snowemu.engine.features.routines import shortcuts
from snowemu.engine.features.routines.faults import raising
from snowemu.engine.features.routines.frames import EXPRESSION_ERROR, Frame, Variable
from snowemu.engine.parser import syntax
from snowemu.engine.runtime import preparing
from snowemu.engine.runtime.context import Context
from snowemu.engine.values import types
from snowemu.engine.values.types import DataType, Kind


@frozen(kw_only=True)
class _ScriptScope(Scope):
    frame: Frame

    def find(self, name: Name, at: Span) -> Expr | None:
        variable = self.frame.variable(name)
        return super().find(name, at) or (variable.literal if variable else None)

    def border(self) -> Scope:
        """A subquery is SQL, where a bare name is a column."""
        return Scope(self.env, self.resolver, self.usage, self.principal).border()


def evaluate(node: syntax.Expression, frame: Frame, target: DataType | None = None) -> Literal:
    """The value under its own type, or cast to the target."""
    if target is not None:
        simple = shortcuts.value_of(node, frame)
        if simple is not None and shortcuts.fits(simple, target):
            return Literal(simple, target)

    def bind(context: Context) -> Expr:
        scope = _ScriptScope(**vars(context.scope()), frame=frame)
        return expressions.reject_aggregates(expressions.bind(node, scope), "SELECT")

    with raising(EXPRESSION_ERROR, node.span, frame):
        return _computed(bind, frame, target)


def holds(condition: syntax.Expression, frame: Frame) -> bool:
    """NULL counts as false."""
    return bool(evaluate(condition, frame, types.BOOLEAN).value)


def assign(variable: Variable, value: Literal, frame: Frame) -> None:
    if value.type == variable.type or value.value is None or shortcuts.holds_as_it_is(variable, value):
        variable.value = value.value
    else:
        variable.value = _computed(lambda context: value, frame, variable.type).value


def _computed(bind: Callable[[Context], Expr], frame: Frame, target: DataType | None) -> Literal:
    context = frame.activation.new_context(frame)
    value = preparing.start(context, lambda: bind(context))
    if target is not None:
        value = casts.cast(context, value, target)
    result: Any = context.value_of(value)
    if isinstance(result, (str, bytes, bytearray)) and len(result) > types.MAX_TEXT_LENGTH:
        # Concatenation has no check of its own, and a loop can double a value until the memory is gone.
        raise errors.sql_error(100082, "22000", f"Max LOB size ({types.MAX_TEXT_LENGTH}) exceeded")
    frame.activation.context.tables_read |= context.tables_read
    return Literal(result, value.type)


def inferred_type(found: DataType, initializer: object) -> DataType:
    """The type of a variable declared without one, which is wider than that of its first value."""
    if found.kind is Kind.NUMBER:
        if isinstance(initializer, syntax.Call) and initializer.name.parts == ("UNARY -",):
            initializer = initializer.arguments[0]
        is_decimal_literal = isinstance(initializer, syntax.Constant) and not initializer.text.isdecimal()
        return types.FLOAT if is_decimal_literal else types.number(scale=found.scale)
    return unbounded(types.TEXT if found.kind is Kind.NULL else found)


def unbounded(declared: DataType) -> DataType:
    if declared.kind is Kind.TEXT:
        return types.text(max(declared.length, types.DEFAULT_TEXT_LENGTH), declared.collation)
    return types.BINARY if declared.kind is Kind.BINARY else declared
