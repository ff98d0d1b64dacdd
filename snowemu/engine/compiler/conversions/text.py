"""The text forms of numbers and booleans, and text to BOOLEAN."""

from __future__ import annotations

import math

from snowemu.engine.compiler import expr
from snowemu.engine.compiler.conversions.casts import converts, retyped
from snowemu.engine.compiler.environment import Environment
from snowemu.engine.compiler.expr import Expr, Literal, sql
from snowemu.engine.compiler.failing import fail
from snowemu.engine.compiler.variant_sql import let, once, sql_once
from snowemu.engine.values import types
from snowemu.engine.values.types import DataType, Kind

_LONGEST_TEXT = types.text(types.MAX_PRECISION + 3)
_TRUE_WORDS = ("true", "t", "yes", "y", "on", "1")
_FALSE_WORDS = ("false", "f", "no", "n", "off", "0")


@converts([Kind.NUMBER, Kind.BOOLEAN], [Kind.TEXT])
def _from_exact(env: Environment, value: Expr, target: DataType, safe: bool) -> Expr:
    return exact_text(value)


def exact_text(value: Expr) -> Expr:
    """A NUMBER with every digit of its scale, or a BOOLEAN."""
    if value.type.scale and not value.type.integer_digits:  # DuckDB would leave out the 0 before the point
        value = retyped(value, types.number(value.type.precision + 1, value.type.scale))
    return expr.Cast(value, _LONGEST_TEXT)


def shortest_text(value: Expr) -> Expr:
    """A NUMBER without the zeros that end its fraction."""
    if not value.type.scale:
        return exact_text(value)
    return sql(let(without_last_zeros("digits"), digits="{0}"), exact_text(value), returns=_LONGEST_TEXT)


def without_last_zeros(digits: str) -> str:
    """A template over the text of a number, which must have a point."""
    trimmed = rf"regexp_replace({digits}, '\.?0+$', '')"
    return f"CASE WHEN ends_with({digits}, '0') THEN {trimmed} ELSE {digits} END"


@converts([Kind.FLOAT], [Kind.TEXT])
def _from_float(env: Environment, value: Expr, target: DataType, safe: bool) -> Expr:
    """From 1 up to a million the text has nine decimal places, which DuckDB prints sooner as a DECIMAL."""
    is_usual_and_no_tie = "abs({0}) BETWEEN 1 AND 999999 AND abs({0} * 1e9 - round({0} * 1e9)) < 0.4"
    digits = let(without_last_zeros("digits"), digits="CAST(CAST({0} AS DECIMAL(18,9)) AS VARCHAR)")
    template = f"CASE WHEN {is_usual_and_no_tie} THEN {digits} ELSE {{1}} END"
    return once(value, lambda each: sql(template, each, float_text(each), returns=_LONGEST_TEXT))


def float_text(value: Expr) -> Expr:
    """A FLOAT as text: nine decimal places, but at least 10 significant digits and at most 15."""
    digits = "least(CAST(floor(log10(greatest(abs({0}), 1))) AS INTEGER) + 10, 15)"
    template = (
        "CASE WHEN isnan({0}) THEN 'NaN' WHEN isinf({0}) THEN CAST({0} AS VARCHAR) "
        f"ELSE printf('%.*g', {digits}, {{0}}) END"
    )
    return sql_once(template, value, returns=_LONGEST_TEXT)


def float_text_of(number: float) -> str:
    """As `float_text`, in Python."""
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else str(number)
    digits = min(math.floor(math.log10(max(abs(number), 1))) + 10, 15)
    return f"{number:.{digits}g}"


@converts([Kind.TEXT], [Kind.BOOLEAN])
def _to_boolean(env: Environment, value: Expr, target: DataType, safe: bool) -> Expr:
    if isinstance(value, Literal) and (value.value or "").lower() in _TRUE_WORDS + _FALSE_WORDS:
        return Literal(value.value.lower() in _TRUE_WORDS, target)
    word = sql("lower(trim({0}, ' '))", value, returns=types.TEXT)
    failure = "NULL" if safe else fail(100037, "22018", "Boolean value '%s' is not recognized", "{1}")
    # DuckDB would plan a join for each IN of this length.
    template = (
        f"CASE WHEN regexp_full_match({{0}}, '{'|'.join(_TRUE_WORDS)}') THEN true "
        f"WHEN regexp_full_match({{0}}, '{'|'.join(_FALSE_WORDS)}') THEN false "
        f"WHEN {{0}} IS NOT NULL THEN {failure} END"
    )
    return sql(template, word, value, returns=target)
