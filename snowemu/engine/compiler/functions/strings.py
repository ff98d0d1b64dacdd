"""Functions that measure, cut, join and change text and binary values.

https://docs.snowflake.com/en/sql-reference/functions-string
"""

from __future__ import annotations

import re
import string
from dataclasses import replace

from snowemu.engine.base import errors
from snowemu.engine.compiler import expr
from snowemu.engine.compiler.binder import grouping
from snowemu.engine.compiler.conversions import casts, collation, letter_case
from snowemu.engine.compiler.expr import Expr, sql
from snowemu.engine.compiler.failing import fail
from snowemu.engine.compiler.functions import arguments, sizes
from snowemu.engine.compiler.functions.arguments import (
    INT64,
    POSITION,
    is_binary,
    resized,
    strings,
    text,
    whole,
)
from snowemu.engine.compiler.invocation import Invocation
from snowemu.engine.compiler.registry import ANY_NUMBER, function, simple
from snowemu.engine.compiler.variant_sql import joined, let
from snowemu.engine.values import types

_WORD_DELIMITERS = ' \t\n\r\f\v!?@"^#$&~_,.:;+-*%/|\\[](){}<>'

simple("ASCII", [types.TEXT], types.number(4), "CAST('0x0' || left(hex({0}), 2) AS INTEGER)")
simple("UNICODE", [types.TEXT], POSITION, "CASE WHEN {0} = '' THEN 0 ELSE unicode({0}) END")
simple("RTRIMMED_LENGTH", [types.TEXT], INT64, "length(rtrim({0}, ' '))")


@function("CHR", "CHAR", args=1)
def character(call: Invocation) -> Expr:
    invalid = fail(None, "22000", "Invalid character code %s in the CHR input", "{0}")
    is_invalid = "{0} NOT BETWEEN 0 AND 1114111 OR {0} BETWEEN 55296 AND 57343"
    template = f"CASE WHEN {is_invalid} THEN {invalid} ELSE chr(CAST({{0}} AS INTEGER)) END"
    return sql(template, whole(call, 0), returns=types.text(1))


@function("LENGTH", "LEN", "CHAR_LENGTH", "CHARACTER_LENGTH", args=1)
def length(call: Invocation) -> Expr:
    return _length(*strings(call, 0))


def _length(value: Expr) -> Expr:
    return sql("octet_length({0})" if is_binary(value) else "length({0})", value, returns=INT64)


@function("OCTET_LENGTH", "BIT_LENGTH", args=1)
def size(call: Invocation) -> Expr:
    [value] = strings(call, 0)
    octets = "octet_length({0})" if is_binary(value) else "strlen({0})"
    return sql(f"8 * {octets}" if call.name == "BIT_LENGTH" else octets, value, returns=INT64)


@function("||", "CONCAT", args=(1, ANY_NUMBER))
def concat(call: Invocation) -> Expr:
    return _joined(arguments.as_strings(call, call.args))


@function("CONCAT_WS", args=(2, ANY_NUMBER))
def concat_ws(call: Invocation) -> Expr:
    separator, *values = arguments.as_strings(call, call.args)
    joined = _joined([part for value in values for part in (separator, value)][1:])
    return expr.case([(expr.is_null(separator), expr.null(joined.type))], joined)


def _joined(parts: list[Expr]) -> Expr:
    returns = resized(parts[0], sum(each.type.length for each in parts))
    returns = replace(returns, collation=collation.common(parts))
    joining = expr.BoundedConcat if sizes.may_be_too_long(returns) else expr.Concat
    return joining(tuple(parts), returns) if len(parts) > 1 else expr.Cast(parts[0], returns)


@grouping.continues("||")
def _continued(chain: expr.Operation, key: expr.Operation) -> Expr | None:
    rest = grouping.terms_after(chain, key, expr.Concat)
    return _joined([key, *rest]) if rest else None


@function("UPPER", args=1)
def upper(call: Invocation) -> Expr:
    value = text(call, 0)
    return letter_case.upper(value, resized(value, 3 * value.type.length))


@function("LOWER", args=1)
def lower(call: Invocation) -> Expr:
    value = text(call, 0)
    return letter_case.lower(value, value.type)


@function("INITCAP", args=(1, 2))
def initcap(call: Invocation) -> Expr:
    value = arguments.uncollated(call, 0)
    delimiter, other = "'[' || regexp_escape({1}) || ']'", "'[^' || regexp_escape({1}) || ']'"
    changed = "upper(left(run, 1)) || lower(substr(run, 2))"
    if call.count == 1:  # these delimiters have no case, so can stay with the word before them
        runs = f"{other} || '+' || {delimiter} || '*|' || {delimiter} || '+'"
    else:
        runs = f"CASE WHEN {{1}} = '' THEN '(?s).+' ELSE {delimiter} || '+|' || {other} || '+' END"
        changed = f"CASE WHEN contains({{1}}, left(run, 1)) THEN run ELSE {changed} END"
    template = joined(f"list_transform(regexp_extract_all({{0}}, {runs}), lambda run: {changed})")
    return sql(template, value, text(call, 1, _WORD_DELIMITERS), returns=value.type)


@function("TRIM", "LTRIM", "RTRIM", args=(1, 2))
def trim(call: Invocation) -> Expr:
    value, unwanted = text(call, 0), text(call, 1, " ")
    template = f"{call.name.lower()}({{0}}, {{1}})"
    if call.count == 2:
        arguments.require_exact_matching(call, value, unwanted)
    else:  # most values have no blanks around them, and DuckDB's trim is slow to find that out
        trimmed = template.format("text", "' '")
        has_blanks = "starts_with(text, ' ') OR ends_with(text, ' ')"
        template = let(f"CASE WHEN {has_blanks} THEN {trimmed} ELSE text END", text="{0}")
    return sql(template, value, unwanted, returns=value.type, strict=True)


@function("SUBSTR", "SUBSTRING", args=(2, 3))
def substr(call: Invocation) -> Expr:
    [value] = strings(call, 0)
    return _substring(value, whole(call, 1), whole(call, 2, types.MAX_TEXT_LENGTH))


def _substring(value: Expr, start: Expr, count: Expr) -> Expr:
    """A part of a text or binary value.

    Position 0 is 1, a negative one counts from the end, and one before the start gives nothing.
    """
    if not is_binary(value) and _is_within_text(start) and _is_within_text(count):
        return sql("substr({0}, {1}, {2})", value, start, count, returns=value.type, strict=True)
    first = sql(
        "CASE WHEN {0} = 0 THEN 1 WHEN {0} < -{1} THEN {1} + 1 WHEN {0} < 0 THEN {1} + {0} + 1 ELSE {0} END",
        start,
        _length(value),
        returns=INT64,
    )
    last = "CASE WHEN {2} <= 0 THEN 0 ELSE {1} + {2} - 1 END"
    return sql(f"array_slice({{0}}, {{1}}, {last})", value, first, count, returns=value.type)


def _is_within_text(position: Expr) -> bool:
    return isinstance(position, expr.Literal) and 0 < (position.value or 0) <= types.MAX_TEXT_LENGTH


@function("LEFT", args=2)
def left(call: Invocation) -> Expr:
    return _substring(strings(call, 0)[0], expr.integer(1), whole(call, 1))


@function("RIGHT", args=2)
def right(call: Invocation) -> Expr:
    [value] = strings(call, 0)
    template = "array_slice({0}, CASE WHEN {1} >= {2} THEN 1 ELSE {2} - {1} + 1 END, {2})"
    return sql(template, value, whole(call, 1), _length(value), returns=value.type)


@function("INSERT", args=4)
def insert(call: Invocation) -> Expr:
    value, inserted = strings(call, 0, 3)
    position = whole(call, 1)
    before = _substring(value, expr.integer(1), sql("{0} - 1", position, returns=INT64))
    resume = sql("{0} + {1}", position, whole(call, 2), returns=INT64)
    return _joined([before, inserted, _substring(value, resume, expr.integer(types.MAX_TEXT_LENGTH))])


@function("LPAD", "RPAD", args=(2, 3))
def pad(call: Invocation) -> Expr:
    value, filler = strings(call, 0, 2) if call.count == 3 else (text(call, 0), expr.string(" "))
    missing = "({1} - {3})"
    copies = f"{missing} // greatest({{4}}, 1)"
    size, most = (
        ("{4}", types.MAX_BINARY_LENGTH) if is_binary(value) else ("strlen({2})", types.MAX_TEXT_LENGTH)
    )
    padding = (
        f"array_slice(repeat({{2}}, {sizes.if_text_fits(copies, size, f'{copies} + 1', most)}), 1, {missing})"
    )
    padded = f"{padding} || {{0}}" if call.name == "LPAD" else f"{{0}} || {padding}"
    cut = "array_slice({0}, 1, greatest({1}, 0))"
    template = f"CASE WHEN {{1}} <= {{3}} AND {{2}} IS NOT NULL THEN {cut} ELSE {padded} END"
    return sql(
        template, value, whole(call, 1), filler, _length(value), _length(filler), returns=resized(value)
    )


@function("REPEAT", args=2)
def repeat(call: Invocation) -> Expr:
    return _repeated(text(call, 0), whole(call, 1))


@function("SPACE", args=1)
def space(call: Invocation) -> Expr:
    return _repeated(expr.string(" "), whole(call, 0))


def _repeated(value: Expr, times: Expr) -> Expr:
    template = f"repeat({{0}}, {sizes.if_text_fits('{1}', 'strlen({0})', '{1}')})"
    return sql(template, value, times, returns=resized(value))


@function("REVERSE", args=1)
def reverse(call: Invocation) -> Expr:
    [value] = strings(call, 0)
    if is_binary(value):
        template = "unhex(" + joined("list_reverse(regexp_extract_all(hex({0}), '..'))") + ")"
    else:  # beyond ASCII, DuckDB's reverse keeps an accent with its letter
        by_code_point = joined("list_reverse(string_split({0}, ''))")
        template = f"CASE WHEN strlen({{0}}) = length({{0}}) THEN reverse({{0}}) ELSE {by_code_point} END"
    return sql(template, value, returns=value.type)


@function("REPLACE", args=(2, 3))
def replace_text(call: Invocation) -> Expr:
    value, pattern, replacement = text(call, 0), text(call, 1), text(call, 2, "")
    matches = "(strlen({0}) - strlen(replace({0}, {1}, ''))) / greatest(strlen({1}), 1)"
    new = "{2}" if sizes.is_short(replacement) else sizes.if_text_fits(matches, "strlen({2})", "{2}")
    template = f"replace({{0}}, {{1}}, {new})"
    if arguments.matches_any_case(call, value, pattern):
        replaced = rf"regexp_replace({{0}}, regexp_escape({{1}}), replace({new}, '\', '\\'), 'gi')"
        template = f"CASE WHEN {{1}} = '' THEN {template} ELSE {replaced} END"
    return sql(template, value, pattern, replacement, returns=resized(value), strict=True)


@function("TRANSLATE", args=3)
def translate(call: Invocation) -> Expr:
    value, source, target = (text(call, index) for index in range(3))
    arguments.require_exact_matching(call, value, source)
    too_long = fail(100078, "22000", "String '%s' is too long and would be truncated", "{2}")
    template = (
        f"CASE WHEN length({{2}}) > length({{1}}) THEN {too_long} ELSE translate({{0}}, {{1}}, {{2}}) END"
    )
    return sql(template, value, source, target, returns=value.type)


@function("FORMAT_STRING_TEMPLATE", args=(2, ANY_NUMBER))
def format_string_template(call: Invocation) -> Expr:
    written = call.constant(0, types.TEXT)
    if written is None:
        return expr.null(types.TEXT)
    try:
        pieces = list(string.Formatter().parse(written))
    except ValueError as error:
        raise errors.sql_error(None, "22000", f"Invalid format string '{written}': {error}") from None
    if [name for _, name, _, _ in pieces if name is not None] != [""] * (call.count - 1):
        raise errors.sql_error(None, "22000", f"Format string '{written}' needs one {{}} for each value")
    values = iter(call.args[1:])
    parts: list[Expr] = []
    for literal, name, specification, _ in pieces:
        parts.append(expr.string(literal))
        if name is not None:
            parts.append(_formatted(call, next(values), specification))
    return _joined(parts)


def _formatted(call: Invocation, value: Expr, specification: str | None) -> Expr:
    if not (specification and value.type.is_numeric):
        value = casts.cast(call.env, value, types.TEXT)
    if not specification:
        return value
    if any(float(width) > types.MAX_TEXT_LENGTH for width in re.findall("[0-9]+", specification)):
        return sql(sizes.TOO_LONG, returns=types.TEXT)
    return sql("format({0}, {1})", expr.string(f"{{:{specification}}}"), value, returns=types.TEXT)


@function("COLLATE", args=2)
def collate(call: Invocation) -> Expr:
    specification = call.constant(1, types.TEXT)
    if specification is None:
        raise call.invalid_types()
    return collation.collate(text(call, 0), specification)


@function("COLLATION", args=1)
def collation_of(call: Invocation) -> Expr:
    return expr.Literal(text(call, 0).type.collation or None, types.TEXT)
