"""Snowflake's limit on the size of a value.

Where a result can dwarf its arguments, the size is worked out first, so that the error comes before the
memory is gone. Such a check belongs inside the call that it guards, since DuckDB computes a constant branch
of a CASE even if it is not taken. Any other result that can grow is measured once it is made.
"""

from __future__ import annotations

from dataclasses import replace

from snowemu.engine.compiler import expr, planner_workarounds
from snowemu.engine.compiler.expr import Expr
from snowemu.engine.compiler.failing import fail, fail_rarely
from snowemu.engine.values import types
from snowemu.engine.values.types import DataType, Kind

TOO_LONG = fail(100078, "22000", "String '(result)' is too long and would be truncated")
_TOO_LARGE = fail(100082, "22000", f"Max LOB size ({types.MAX_TEXT_LENGTH}) exceeded")
_SMALLEST_ELEMENT = 8
_HARMLESS_LENGTH = 16

CHECKED_AFTERWARDS = {
    *("LISTAGG", "ARRAY_AGG", "ARRAYAGG", "ARRAY_UNIQUE_AGG", "ARRAY_UNION_AGG", "OBJECT_AGG", "OBJECTAGG"),
    *("ARRAY_CONSTRUCT", "ARRAY_CONSTRUCT_COMPACT", "ARRAY_APPEND", "ARRAY_PREPEND", "ARRAY_CAT"),
    *("OBJECT_CONSTRUCT", "OBJECT_CONSTRUCT_KEEP_NULL", "OBJECT_INSERT", "MAP_CAT", "MAP_INSERT"),
    *("ARRAYS_ZIP", "ARRAYS_TO_OBJECT", "TRANSFORM", "ARRAY_TO_STRING", "TO_JSON", "TO_XML"),
    *("SPLIT", "STRTOK_TO_ARRAY", "REGEXP_SUBSTR_ALL", "REGEXP_EXTRACT_ALL"),
    *("REPLACE", "REGEXP_REPLACE", "HEX_ENCODE", "BASE64_ENCODE"),
}


def may_be_too_long(data_type: DataType) -> bool:
    """The default length stands for any, as the result of a function has it however long that is."""
    if data_type.kind is Kind.BINARY:
        return data_type.length >= types.DEFAULT_BINARY_LENGTH
    return data_type.is_document or (
        data_type.kind is Kind.TEXT and data_type.length >= types.DEFAULT_TEXT_LENGTH
    )


def checked(function: str, result: Expr) -> Expr:
    """A function's text or document, or the error if it is too large."""
    if isinstance(result, expr.Literal) or not may_be_too_long(result.type):
        return result
    if result.type.kind is Kind.TEXT:
        message = f"String '({function} result)' is too long and would be truncated"
        failure = fail_rarely(100078, "22000", message)
    elif function in ("ARRAY_AGG", "ARRAYAGG"):
        failure = fail_rarely(100134, "22000", "Result array of ARRAY_AGG is too large")
    else:
        message = f"Max LOB size ({types.MAX_TEXT_LENGTH}) exceeded, actual size of parsed column is %s"
        failure = fail_rarely(100082, "22000", message, "strlen(made)")
    body = f"CASE WHEN strlen(made) > {types.MAX_TEXT_LENGTH} THEN {failure} ELSE made END"
    template = f"invoke(lambda made: {body}, {{0}})"
    if isinstance(result, expr.Cast) and result.operand.type.kind is Kind.TEXT:
        # The cast stays on top, where the lowering can leave it out.
        return replace(result, operand=expr.sql(template, result.operand, returns=result.operand.type))
    return expr.sql(template, result, returns=result.type)


def concatenation(count: int, kind: Kind) -> str:
    """A template that joins so many texts or binary values, if they fit."""
    terms = [f"{{{index}}}" for index in range(count)]
    if kind is Kind.BINARY:
        measure, most, preview = "octet_length", types.MAX_BINARY_LENGTH, "hex({0}[:16])"
    else:
        measure, most, preview = "strlen", types.MAX_TEXT_LENGTH, "left({0}, 32)"
    size = planner_workarounds.balanced("+", [f"{measure}({term})" for term in terms])
    failure = fail_rarely(
        100078, "22000", "String '%s...' is too long and would be truncated in 'CONCAT'", preview
    )
    # DuckDB's concat copies each text once, which pays for the check. It skips a NULL, whose size is NULL.
    joined = (
        planner_workarounds.balanced("||", terms) if kind is Kind.BINARY else f"concat({', '.join(terms)})"
    )
    return f"CASE WHEN {size} <= {most} THEN {joined} WHEN {size} > {most} THEN {failure} END"


def if_text_fits(count: str, size: str, value: str, most: int = types.MAX_TEXT_LENGTH) -> str:
    """SQL for `value`, or for the error if `count` pieces of `size` bytes are too long."""
    return f"CASE WHEN CAST({count} AS DOUBLE) * {size} > {most} THEN {TOO_LONG} ELSE {value} END"


def if_array_fits(count: str, size: str, value: str) -> str:
    """The same for an array of `count` elements."""
    total = f"CAST({count} AS DOUBLE) * greatest({size}, {_SMALLEST_ELEMENT})"
    return f"CASE WHEN {total} > {types.MAX_TEXT_LENGTH} THEN {_TOO_LARGE} ELSE {value} END"


def is_short(text: Expr) -> bool:
    """Whether copies of it are not worth a check, as with most replacements and separators."""
    return isinstance(text, expr.Literal) and len(text.value or "") <= _HARMLESS_LENGTH
