"""Writes dates, times and timestamps as text."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence

from snowemu.engine.compiler import expr
from snowemu.engine.compiler.environment import Environment
from snowemu.engine.compiler.expr import Expr
from snowemu.engine.compiler.failing import refuse
from snowemu.engine.compiler.temporal import resolution, zones
from snowemu.engine.compiler.temporal.resolution import clock_sql
from snowemu.engine.compiler.variant_sql import joined
from snowemu.engine.storage import fine_sql
from snowemu.engine.values import format_models, types
from snowemu.engine.values.types import Kind

_SPECIFIERS = {
    "YYYY": "%Y",
    "UUUU": "%Y",
    "YY": "%y",
    "Y": "%-y",
    "MM": "%m",
    "MO": "%-m",
    "MON": "%b",
    "MMMM": "%B",
    "DD": "%d",
    "D": "%-d",
    "DY": "%a",
    "HH24": "%H",
    "HH": "%H",
    "H24": "%-H",
    "H": "%-H",
    "HH12": "%I",
    "H12": "%-I",
    "AM": "%p",
    "PM": "%p",
    "MI": "%M",
    "ME": "%-M",
    "SS": "%S",
    "S": "%-S",
    "FF3": "%g",
    "FF6": "%f",
    "FF9": "%n",
    "FF": "%n",
}
_OFFSET_HOURS = "CASE WHEN {1} < 0 THEN '-' ELSE '+' END || lpad(CAST(abs({1}) // 60 AS VARCHAR), 2, '0')"
_OFFSET_MINUTES = "lpad(CAST(abs({1}) % 60 AS VARCHAR), 2, '0')"
_TEMPLATES = {
    "P": "left(strftime({0}, '%p'), 1)",
    **{f"FF{digits}": f"left(strftime({{0}}, '%n'), {digits})" for digits in (0, 1, 2, 4, 5, 7, 8)},
    **{
        element: f"CASE WHEN {{1}} = 0 THEN 'Z' ELSE {offset} END"
        for element, offset in (
            ("TZH", _OFFSET_HOURS),
            ("TZHTZM", f"{_OFFSET_HOURS} || {_OFFSET_MINUTES}"),
            ("TZH:TZM", f"{_OFFSET_HOURS} || ':' || {_OFFSET_MINUTES}"),
        )
    },
}
"""Elements that strftime lacks, over the wall clock `{0}` and the offset in minutes `{1}`."""
_PAST_THE_MICROSECOND = {f"FF{digits}": f"left({{fraction}}, {digits or 9})" for digits in ("", 7, 8, 9)}
"""Elements that differ in the fine form, over the nine digits of the seconds' `{fraction}`."""


def format_temporal(env: Environment, value: Expr, model: Expr | None = None) -> Expr:
    """Without a model, the session's output format for the value's type applies."""
    model = model or expr.string(format_models.output_model(env.setting, value.type.kind.value))
    clock, minutes = zones.wall(env, value), zones.offset_minutes(env, value)
    if not isinstance(model, expr.Literal):
        return _by_column(clock, minutes, model)
    if model.value is None:
        return expr.null(types.TEXT)
    formats: list[Expr] = []
    tokens = format_models.tokens(model.value)
    coarse = _joined(tokens, _TEMPLATES, formats)
    if not any(token.element in _PAST_THE_MICROSECOND for token in tokens):
        return clock_sql(coarse, clock, minutes, *formats, returns=types.TEXT)
    fine = _in_fine_form(_joined(tokens, _TEMPLATES | _PAST_THE_MICROSECOND, formats))
    return resolution.by_form(coarse, fine, clock, minutes, *formats, returns=types.TEXT)


def _joined(tokens: Sequence[format_models.Token], templates: Mapping[str, str], formats: list[Expr]) -> str:
    """The template for a model. The formats that it gives to strftime are added to `formats`."""
    pieces: list[str] = []
    for has_template, run in itertools.groupby(tokens, lambda token: token.element in templates):
        if has_template:
            pieces += [templates[token.element] for token in run]
        elif text := "".join(
            _SPECIFIERS.get(token.element) or token.text.replace("%", "%%") for token in run
        ):
            pieces.append(f"strftime({{0}}, {{{len(formats) + 2}}})")
            formats.append(expr.string(text))
    return " || ".join(pieces) or "CASE WHEN {0} IS NOT NULL THEN '' END"


def _in_fine_form(template: str) -> str:
    fraction = f"printf('%09d', CAST({fine_sql.modulo('{0}', 10**9)} AS INTEGER))"
    return resolution.fine_template(template, (Kind.TIMESTAMP_NTZ,), Kind.TEXT).replace(
        "{fraction}", fraction
    )


def _by_column(clock: Expr, minutes: Expr, model: Expr) -> Expr:
    templates = {element: f"strftime({{0}}, '{each}')" for element, each in _SPECIFIERS.items()} | _TEMPLATES
    templates |= {element: refuse(feature) for element, feature in format_models.UNSUPPORTED.items()}
    coarse, fine = _by_token(templates), _in_fine_form(_by_token(templates | _PAST_THE_MICROSECOND))
    pattern = expr.string(format_models.TOKEN_PATTERN)
    return resolution.by_form(coarse, fine, clock, minutes, model, pattern, returns=types.TEXT)


def _by_token(templates: Mapping[str, str]) -> str:
    """The template for a model `{2}` that is split by the pattern `{3}` while the statement runs."""
    branches = " ".join(f"WHEN '{name.lower()}' THEN {template}" for name, template in templates.items())
    piece = f"""CASE lower(token) {branches} ELSE trim(token, '"') END"""
    pieces = f"list_transform(regexp_extract_all({{2}}, {{3}}), lambda token: {piece})"
    return f"CASE WHEN {{0}} IS NOT NULL THEN {joined(pieces)} END"
