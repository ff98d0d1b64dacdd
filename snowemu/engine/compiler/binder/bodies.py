"""What the bodies of SQL functions and of policies share."""

from __future__ import annotations

from snowemu import stack
from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.names import Name
from snowemu.engine.base.spans import Span
from snowemu.engine.compiler import expr
from snowemu.engine.compiler.binder.scope import Scope
from snowemu.engine.compiler.conversions import casts
from snowemu.engine.compiler.expr import Expr
from snowemu.engine.values.types import DataType, Kind


@frozen(kw_only=True)
class BodyScope(Scope):
    """In a body an argument hides a column of the same name, though not a lambda's parameter."""

    arguments: frozenset[str]

    @stack.recursive
    def find(self, name: Name, at: Span) -> Expr | None:
        if self.outer and self.captured is None and len(name) == 1 and name[0] in self.arguments:
            local = expr.columns_in(*(each.value for each in self.by_name.get(name[0], ())))
            is_lambda_parameter = bool(local) and not local[0].name
            if not is_lambda_parameter:
                return self.outer.find(name, at)
        return super().find(name, at)


def as_declared(value: Expr, declared: DataType, column: str | None = None) -> Expr:
    """Snowflake compares the kinds of the two types, and converts nothing."""
    if value.type.kind is Kind.NULL:
        return casts.retyped(value, declared)
    if value.type.kind is not declared.kind:
        where = f" for column '{column}'" if column else ""
        message = (
            f"Declared return type '{declared}'{where} is incompatible with actual return type '{value.type}'"
        )
        raise errors.sql_error(90207, "42601", message)
    return value
