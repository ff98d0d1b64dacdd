"""How VARIANT, OBJECT and ARRAY values compare.

Numbers compare by value whatever their type, and so do instants. Arrays and objects compare element by
element. Values of different types are never equal, and sort in the order of `_RANKS`.
"""

from __future__ import annotations

from snowemu.engine.compiler import variant_sql as stored
from snowemu.engine.compiler.expr import Expr, sql
from snowemu.engine.values import types, variants
from snowemu.engine.values.variants import MARK, Tag

# Within a string a quote follows a backslash, so these match only where a value starts.
_TAG = rf'(^|[\[,:])"{MARK}'
_NUMBER = rf'{_TAG}[{Tag.DOUBLE.value}{Tag.DECIMAL.value}](?:-(0)\.0|(-?[0-9]+)\.0|(-?[0-9.]+))"'
_ZONED = rf'{_TAG}{Tag.TIMESTAMP_TZ.value}([^ "]+ [^ "]+) [^"]+"'
_TOKEN = rf'{variants.STRING}|[\[\]{{}}]|[^\[\]{{}},:"]+'

_IS_NUMBER = f"({stored.is_bare_number('token')} OR {stored.has_tag('token', Tag.DOUBLE)})"
_RANKS = (
    "token IN (']', '}}')",  # the end of the shorter of two compounds
    "token IN ('false', 'true')",
    _IS_NUMBER,
    stored.is_string("token"),
    stored.has_tag("token", Tag.BINARY),
    stored.has_tag("token", Tag.DATE),
    stored.has_tag("token", Tag.TIME),
    stored.has_tag("token", Tag.TIMESTAMP_NTZ),
    stored.has_tag("token", Tag.TIMESTAMP_LTZ),
    stored.is_object("token"),
    stored.is_array("token"),
    "token = 'null'",
    "true",
)


def equality_sql(value: str) -> str:
    """Text in which each number is bare and each instant has no offset."""
    text = f"CAST({value} AS VARCHAR)"
    bare = rf"regexp_replace({text}, '{_NUMBER}', '\1\2\3\4', 'g')"
    instant = rf'\1"{MARK}{Tag.TIMESTAMP_LTZ.value}\2"'
    plain = f"regexp_replace({bare}, '{_ZONED}', '{instant}', 'g')"
    return f"CASE WHEN {stored.may_hold_tags(value)} THEN {plain} ELSE {text} END"


def ordering_sql(value: str) -> str:
    """A list with a struct for each scalar, key and bracket."""
    is_compound = f"{stored.is_array('whole')} OR {stored.is_object('whole')}"
    split = f"regexp_extract_all(whole, {stored.constant(_TOKEN)})"
    tokens = f"CASE WHEN {is_compound} THEN {split} WHEN whole IS NOT NULL THEN [whole] END"
    rank = " ".join(f"WHEN {condition} THEN {number}" for number, condition in enumerate(_RANKS))
    text = f"""CASE WHEN starts_with(token, '"') THEN {stored.scalar_text("token")} ELSE token END"""
    # Digits settle the order of numbers that are too long for a double to tell apart.
    padded = "repeat('0', 40 - length(split_part(token, '.', 1))) || ltrim(token, '-')"
    reversed_digits = f"translate({padded}, '0123456789', '9876543210') || '~'"
    exact = (
        f"CASE WHEN NOT {stored.is_bare_number('token')} THEN {text} "
        f"WHEN starts_with(token, '-') THEN {reversed_digits} ELSE {padded} END"
    )
    size = f"coalesce(CASE WHEN {_IS_NUMBER} THEN TRY_CAST({text} AS DOUBLE) END, 0)"
    key = f"struct_pack(rank := CASE {rank} END, size := {size}, exact := {exact})"
    of_any = f"list_transform({stored.let(tokens, whole=equality_sql(value))}, lambda token: {key})"
    text_rank, text = _RANKS.index(stored.is_string("token")), f"json_extract_string({value}, '$')"
    of_text = f"[struct_pack(rank := {text_rank}, size := CAST(0 AS DOUBLE), exact := {text})]"
    return f"CASE WHEN {stored.is_untagged_string(value)} THEN {of_text} ELSE {of_any} END"


def equality_key(value: Expr) -> Expr:
    return stored.once(value, lambda each: sql(equality_sql("{0}"), each, returns=types.TEXT))


def ordering_key(value: Expr) -> Expr:
    return stored.once(value, lambda each: sql(ordering_sql("{0}"), each, returns=types.OPAQUE))
