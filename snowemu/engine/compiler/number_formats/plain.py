"""Writes and reads numbers in SQL under the everyday format models, such as `FM$999,990.00`.

`printing.py` and `parsing.py` give the same for any model, but call Python for each row.
"""

from __future__ import annotations

import re

from snowemu.engine.compiler import expr
from snowemu.engine.compiler.conversions.casts import retyped
from snowemu.engine.compiler.conversions.text import exact_text
from snowemu.engine.compiler.expr import Expr, sql
from snowemu.engine.compiler.number_formats import parsing
from snowemu.engine.compiler.number_formats.model import Model
from snowemu.engine.compiler.variant_sql import let
from snowemu.engine.values import types
from snowemu.engine.values.types import Kind
from snowemu.exceptions import Error

_EVERYDAY = re.compile(
    r"(?P<compact>FM)?(?P<sign>S)?(?P<dollar>\$?)(?P<whole>[09]{1,38}|[09]{1,3}(?:,[09]{3}){1,11})"
    r"(?:\.(?P<decimals>[09]{1,20}))?(?(sign)|(?P<last_sign>S|MI)?)",
    re.IGNORECASE,
)
_MINUS = "CASE WHEN {0} < 0 THEN '-' ELSE '%s' END"


def printed(value: Expr, written: str, in_python: Expr) -> Expr:
    """The number as text. `in_python` gives that for the other models, and for unusual FLOATs."""
    if written.upper() == "TM9" and value.type.kind is Kind.NUMBER:
        return retyped(exact_text(value), types.TEXT)
    model = _EVERYDAY.fullmatch(written)
    if model is None:
        return in_python
    places = len(model["decimals"] or "")
    if value.type.kind is Kind.NUMBER:
        scale = min(places, value.type.scale)
        may_carry = scale < value.type.scale
        rounded = types.number(value.type.integer_digits + may_carry + scale, scale)
        size = sql(f"round(abs({{0}}), {scale})", value, returns=rounded)
        return _printed(value, size, model)
    size = sql("printf('%.15g', abs({0}))", value, returns=types.number(places + 15, places))
    has_no_exponent = "abs({0}) BETWEEN 1e-4 AND 1e14 OR {0} = 0"
    template = f"CASE WHEN {has_no_exponent} THEN {{1}} WHEN {{0}} IS NOT NULL THEN {{2}} END"
    return sql(template, value, _printed(value, size, model), in_python, returns=types.TEXT)


def _printed(value: Expr, size: Expr, model: re.Match[str]) -> Expr:
    """`size` is the absolute value, rounded to no more decimal places than the model has."""
    number = model.string[model.start("whole") : max(model.end("whole"), model.end("decimals"))]
    places = model["whole"].replace(",", "")
    digits = f"concat({_whole(model)}{_fraction(model, size.type.scale)})"
    body = f"CASE WHEN strlen(whole) > {len(places)} THEN '{re.sub('[09]', '#', number)}' ELSE {digits} END"
    whole = f"left(size, -{size.type.scale + 1})" if size.type.scale else "size"
    pieces = [let(let(body, whole=whole), size="{1}")]
    if model["dollar"]:
        pieces.insert(0, "'$'")
    if not model["last_sign"]:
        pieces.insert(0, _MINUS % ("+" if model["sign"] else ""))
    elif model["last_sign"].upper() == "S":
        pieces.append(_MINUS % "+")
    else:
        pieces.append(_MINUS % ("" if model["compact"] else " "))
    text = f"concat({', '.join(pieces)})"
    if not model["compact"]:
        width = len(model["dollar"] + number) + 1
        text = f"right(concat('{' ' * width}', {', '.join(pieces)}), {width})"
    text = f"CASE WHEN {{0}} IS NOT NULL THEN {text} END"
    return sql(text, value, exact_text(size), returns=types.TEXT)


def _whole(model: re.Match[str]) -> str:
    fewest = len(model["whole"].replace(",", "").lstrip("9"))
    digits = f"right('{'0' * fewest}' || whole, greatest(strlen(whole), {fewest}))" if fewest > 1 else "whole"
    if "," not in model["whole"]:
        return digits
    grouped = (
        "CASE WHEN strlen(digits) <= 3 THEN digits "
        "WHEN strlen(digits) <= 6 THEN concat(left(digits, -3), ',', right(digits, 3)) "
        r"ELSE ltrim(reverse(regexp_replace(reverse(digits), '...', '\0,', 'g')), ',') END"
    )
    return let(grouped, digits=digits)


def _fraction(model: re.Match[str], scale: int) -> str:
    """The arguments of `concat` that follow the whole digits."""
    decimals = model["decimals"]
    if not decimals:
        return ""
    digits = f"right(size, {scale})"
    if scale < len(decimals):
        digits += f" || '{'0' * (len(decimals) - scale)}'"
    fewest = len(decimals.rstrip("9"))
    if fewest < len(decimals):
        digits = rf"regexp_replace({digits}, '^({'.' * fewest}(?:.*[1-9])?)0*$', '\1')"
        if not model["compact"]:
            digits = f"rpad({digits}, {len(decimals)}, ' ')"
    return f", '.', {digits}"


def parsed(text: Expr, written: str) -> Expr | None:
    """The number in plain digits, or NULL if the text does not fit. None for a model that needs Python."""
    try:
        models = parsing.models_of(written)
    except Error:  # a bad model is an error only if a row gets to it
        return None
    if not all(map(_shows_plain_digits, models)):
        return None
    return expr.coalesce(*(_parsed(text, model) for model in models), expr.null(types.TEXT))


def _shows_plain_digits(model: Model) -> bool:
    """Whether the digits, point and minus of a text that fits are those of its number, and all of them."""
    has_exponent = model.text("minimal") or model.text("exponent")
    is_confusing = re.search(r"[-0-9.]|[^ -~]", model.text("literal"))
    return not (model.exact or model.is_hex or has_exponent or is_confusing)


def _parsed(text: Expr, model: Model) -> Expr:
    fits = "(?i)" + parsing.pattern_of(model).pattern.replace(r"\s*", r"[\s\v]*")
    has_digits = f"ascii(digits) >= {ord('0')}"
    if parsing.allows_no_whole_digits(model):
        has_digits += " OR strlen(digits) > 1"
    number = "CASE WHEN contains({0}, '-') THEN '-' || digits ELSE digits END"
    if model.text("percent"):
        number += " || 'e-2'"
    usual = "replace(replace({0}, '$', ''), ',', '')"  # each match would cost the pattern far more
    checked = let(
        f"CASE WHEN {has_digits} THEN {number} END", digits=f"regexp_replace({usual}, '[^0-9.]+', '', 'g')"
    )
    return sql(
        f"CASE WHEN regexp_full_match({{0}}, {{1}}) THEN {checked} END",
        text,
        expr.string(fits),
        returns=types.TEXT,
    )
