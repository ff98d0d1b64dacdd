"""Between JSON text and VARIANT."""

from __future__ import annotations

import contextlib

from snowemu.engine.base import errors
from snowemu.engine.compiler import expr
from snowemu.engine.compiler import variant_sql as stored
from snowemu.engine.compiler.conversions.text import without_last_zeros
from snowemu.engine.compiler.conversions.variant_printing import to_json_text
from snowemu.engine.compiler.environment import Environment
from snowemu.engine.compiler.expr import Expr, sql
from snowemu.engine.compiler.functions.semi_structured import arguments
from snowemu.engine.compiler.invocation import Invocation
from snowemu.engine.compiler.registry import function
from snowemu.engine.values import json_reader, types, variants
from snowemu.exceptions import Error, ProgrammingError

_SPACE = r"[ \t\r\n]"
_PLAIN_STRING = rf'"(?:[^"\\{variants.MARK}]|\\[^u]|\\u[^fF]|\\u[fF][^dD])*"'
_PLAIN_NUMBER = r"[0-9]{1,15}(?:\.[0-9]{1,23})?(?:[eE][+-]?[01]?[0-9]{1,2})?"
_USUAL_FRACTION = r"[0-9]{1,9}\.[0-9]{0,5}[1-9]0*|[0-9]{1,3}\.0{0,2}[1-9][0-9]{0,9}"
"""These come through DuckDB in their stored form, as integers do. Other numbers are rewritten first."""
_RUN_OR_UNUSUAL_NUMBER = (
    rf"""(?:{variants.STRING}|[^"0-9-]|-?(?:[0-9]+|{_USUAL_FRACTION})[,\]}}\s])+|[-+.0-9eE]+"""
)
"""Cuts valid JSON into pieces, of which only the unusual numbers end in a digit."""
_MAY_BE_JSON = r"""(?i)^\W*(?:[\[{"'0-9]|true|false|null|nan|inf)"""
"""How all that `json_reader.py` takes for a value starts. It spares Python most other texts."""
_MOST_KEYS_COMPARED = 64
"""Up to so many keys, comparing each with the others is quicker than a hash table."""


@function("PARSE_JSON", "TRY_PARSE_JSON", args=(1, 2))
def _parse_json(call: Invocation) -> Expr:
    parameter = call.constant(1, types.TEXT) if call.count > 1 else "s"
    if not parameter or parameter.strip("ds"):
        raise errors.invalid_value(parameter, call.name)
    text = arguments.json_text(call)
    return parse_json(call.env, text, allow_duplicates=parameter[-1] == "d", safe=call.name != "PARSE_JSON")


def parse_json(env: Environment, text: Expr, *, allow_duplicates: bool = False, safe: bool = False) -> Expr:
    """DuckDB reads the plain documents. Python reads the rest, and words the errors."""
    if isinstance(text, expr.Literal):
        with contextlib.suppress(Error):  # bad text is an error only if a row gets to it
            return expr.Literal(_read(text.value, allow_duplicates, safe), types.VARIANT)
    reader = env.python_function(_read, ["VARCHAR", "BOOLEAN", "BOOLEAN"], "VARCHAR")
    is_asked = f"regexp_matches(text, {stored.constant(_MAY_BE_JSON)})" if safe else "text IS NOT NULL"
    in_python = f"CASE WHEN {is_asked} THEN {reader}(text, {allow_duplicates}, {safe}) END"
    plain = _plain_json("text")
    template = stored.let(f"coalesce(json_normalize({plain}), {in_python})", text="{0}")
    unsorted = stored.let(f"coalesce(CAST({plain} AS VARCHAR), {in_python})", text="{0}")
    return expr.Cast(stored.Parsed(template, (text,), types.TEXT, unsorted=unsorted), types.VARIANT)


def _plain_json(text: str) -> str:
    """JSON that DuckDB normalizes to the stored form, or NULL for a document that needs Python."""
    usable = (
        f"CASE WHEN {_is_plain(text, _USUAL_FRACTION)} THEN {text} WHEN NOT json_valid({text}) THEN NULL "
        f"WHEN {_is_plain(text, _PLAIN_NUMBER)} THEN {_with_stored_numbers(text)} END"
    )
    key_lists = "json_keys('[' || valid || ']', '$.**')"  # the path leaves out the root
    has_repeat = (
        f"CASE WHEN len(keys) > {_MOST_KEYS_COMPARED} THEN list_unique(keys) < len(keys) "
        "ELSE len(list_filter(keys, lambda key, place: list_position(keys, key) < place)) > 0 END"
    )
    repeats = f"list_filter({key_lists}, lambda keys: {has_repeat})"
    return stored.let(f"CASE WHEN len({repeats}) = 0 THEN valid END", valid=f"TRY_CAST({usable} AS JSON)")


def _is_plain(text: str, number: str) -> str:
    """Such JSON has no NaN, MARK or trailing comma, so DuckDB reads it as Snowflake does."""
    word = f"-?(?:[0-9]{{1,38}}|{number})|true|false|null"
    value = rf"(?:[\[{{]{_SPACE}*)*(?:{_PLAIN_STRING}|{word}|\[{_SPACE}*\]|{{{_SPACE}*}})[ \t\r\n\]}}]*"
    return f"regexp_full_match({text}, {stored.constant(f'{_SPACE}*{value}(?:[,:]{_SPACE}*{value})*')})"


def _with_stored_numbers(text: str) -> str:
    decimal = stored.let(stored.number("digits"), digits=without_last_zeros("piece"))
    rewritten = (
        f"CASE WHEN ascii(right(piece, 1)) NOT BETWEEN {ord('0')} AND {ord('9')} THEN piece "
        f"WHEN contains(piece, 'e') OR contains(piece, 'E') THEN {stored.double('CAST(piece AS DOUBLE)')} "
        f"ELSE {decimal} END"
    )
    pieces = f"regexp_extract_all({text}, {stored.constant(_RUN_OR_UNUSUAL_NUMBER)})"
    return stored.joined(f"list_transform({pieces}, lambda piece: {rewritten})")


def _read(text: str | None, allow_duplicates: bool, safe: bool) -> str | None:
    try:
        return json_reader.parse(text or "", allow_duplicates=allow_duplicates)
    except ProgrammingError:
        if safe:
            return None
        raise


@function("CHECK_JSON", args=1)
def _check_json(call: Invocation) -> Expr:
    checker = call.env.python_function(_problem, ["VARCHAR"], "VARCHAR")
    template = f"CASE WHEN {{0}} IS NOT NULL AND ({_plain_json('{0}')}) IS NULL THEN {checker}({{0}}) END"
    return sql(template, arguments.json_text(call), returns=types.TEXT)


def _problem(text: str) -> str | None:
    flaw = json_reader.find_flaw(text)
    return flaw.described(text) if flaw else None


@function("TO_JSON", args=1)
def _to_json(call: Invocation) -> Expr:
    return to_json_text(call.env, arguments.variant(call))
