"""CAST and TRY_CAST."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable

from snowemu.engine.base import errors
from snowemu.engine.base.registry import Registry
from snowemu.engine.compiler import expr
from snowemu.engine.compiler.environment import Environment
from snowemu.engine.compiler.expr import Expr, sql
from snowemu.engine.compiler.failing import fail
from snowemu.engine.values import types
from snowemu.engine.values.types import DataType, Kind

_STRINGS = (Kind.TEXT, Kind.BINARY)
_TOO_LONG = "'%s' is too long and would be truncated"
_CONVERSION_FUNCTIONS = {Kind.FLOAT: "TO_DOUBLE", Kind.TEXT: "TO_CHAR"}

Rule = Callable[[Environment, Expr, DataType, bool], Expr]
"""A conversion, given the value, the target and whether bad input gives NULL. Its text may be too long."""

_RULES: Registry[tuple[Kind, Kind], Rule] = Registry("conversion", ("compiler.conversions",))


def converts(sources: Iterable[Kind], targets: Iterable[Kind]) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        for pair in itertools.product(sources, targets):
            _RULES[pair] = rule
        return rule

    return register


def storable(value: Expr) -> Expr:
    """The value as a column of a table or view, where a bare NULL is text."""
    return retyped(value, types.TEXT) if value.type.kind is Kind.NULL else value


def retyped(value: Expr, target: DataType) -> Expr:
    """The same value under a type that is known to hold it."""
    if value.type == target:
        return value
    if isinstance(value, expr.Literal) and (value.value is None or value.type.kind is target.kind):
        return expr.Literal(value.value, target)
    if value.type.kind is Kind.NULL:
        return sql("NULL", value, returns=target)
    return expr.Cast(value, target)


def cast(env: Environment, value: Expr, target: DataType, *, safe: bool = False) -> Expr:
    source = value.type
    if source == target or source.kind is Kind.NULL:
        return retyped(value, target)
    rule = _RULES.get((source.kind, target.kind))
    if rule is None and (source.kind is not target.kind or target.kind not in _STRINGS):
        function = _CONVERSION_FUNCTIONS.get(target.kind, f"TO_{target.basic_name}")
        raise errors.compilation_error(
            1007, "22023", f"invalid type [CAST({source} AS {target})] for parameter '{function}'"
        )
    converted = rule(env, value, target, safe) if rule else value
    return _within_length(converted, target, safe) if target.kind in _STRINGS else converted


def try_cast(env: Environment, value: Expr, target: DataType) -> Expr:
    check_try_cast(value.type, target)
    return cast(env, value, target, safe=True)


def check_try_cast(source: DataType, target: DataType) -> None:
    """Raises unless the source is text, which is all that TRY_CAST and the TRY_TO_ functions read."""
    from_text = source.kind is Kind.TEXT and not target.is_document
    if not (from_text or source.kind is Kind.NULL or source == target):
        raise errors.compilation_error(
            1065, "22023", f"Function TRY_CAST cannot be used with arguments of types {source} and {target}"
        )


def _within_length(value: Expr, target: DataType, safe: bool) -> Expr:
    is_text = target.kind is Kind.TEXT
    unlimited = types.DEFAULT_TEXT_LENGTH if is_text else types.DEFAULT_BINARY_LENGTH
    longest = len(value.value or "") if isinstance(value, expr.Literal) else min(value.type.length, unlimited)
    if longest <= target.length:
        return retyped(value, target)
    if is_text:
        length, message, shown = "length", f"String {_TOO_LONG}", "{0}"
    else:
        length, message, shown = "octet_length", f"Binary value {_TOO_LONG}", "hex({0})"
    failure = "NULL" if safe else fail(100078, "22000", message, shown)
    template = f"CASE WHEN {length}({{0}}) > {target.length} THEN {failure} ELSE {{0}} END"
    return sql(template, value, returns=target)
