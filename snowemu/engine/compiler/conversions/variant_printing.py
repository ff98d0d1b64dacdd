"""Prints VARIANT, OBJECT and ARRAY values in SQL. `values/variant_text.py` prints the unusual ones."""

from __future__ import annotations

import functools
import json
from collections.abc import Callable

from snowemu import stack
from snowemu.engine.compiler import expr
from snowemu.engine.compiler import variant_sql as stored
from snowemu.engine.compiler.conversions.text import float_text, shortest_text
from snowemu.engine.compiler.environment import Environment
from snowemu.engine.compiler.expr import Expr, sql
from snowemu.engine.compiler.functions import sizes
from snowemu.engine.compiler.temporal import resolution, zones
from snowemu.engine.compiler.temporal.printing import format_temporal
from snowemu.engine.values import format_models, types, variant_text
from snowemu.engine.values.types import Kind
from snowemu.engine.values.variants import MARK, Tag
from snowemu.exceptions import NotSupportedError

_TEMPORAL_TAGS = (Tag.TIMESTAMP_NTZ, Tag.DATE, Tag.TIMESTAMP_TZ, Tag.TIMESTAMP_LTZ, Tag.TIME)
_UNUSUAL_AFTER_A_MARK = (
    r'[^"]*(?:\\|":)',  # a key, which only looks tagged
    Tag.TEXT.value,
    f"{Tag.DOUBLE.value}-?[in]",  # infinity and NaN
    r'[DSLZ](?:\d{5}|[^"]*[(i])',  # years before 1 and after 9999
    "[LZ](?:0001|9999)",  # which an offset may take there
    "L(?:0|1[0-8]|19[0-6])",  # zone databases differ before 1970
    r'[TSLZ][^"]*\.\d{7}',  # nanoseconds, for which the whole statement would be run again
)
_UNUSUAL = rf'\\"{MARK}|"{MARK}(?:{"|".join(_UNUSUAL_AFTER_A_MARK)})'
_USUAL_MOMENT = r"\d{4}-[-0-9 :.]+"


def to_json_text(env: Environment, value: Expr) -> Expr:
    """What TO_JSON gives."""
    printed = stored.once(stored.as_text(value), lambda text: _compact(env, text))
    return _with_shortcut(env, value, printed)


def unquoted(env: Environment, value: Expr) -> Expr:
    """What a cast to VARCHAR gives."""
    in_python = _in_python(env, _unquoted_row, "{0}")
    if value.type.kind is not Kind.VARIANT:
        template = f"CASE WHEN {stored.may_be_xml('{0}')} THEN {in_python} ELSE {{1}} END"
        printed_whole = stored.once(
            stored.as_text(value), lambda text: sql(template, text, _compact(env, text), returns=types.TEXT)
        )
        return _with_shortcut(env, value, printed_whole)
    # Models have these casts by the hundred, so only the tagged values that take little SQL get any.
    is_plain = f"NOT ({stored.may_hold_tags('{0}')} OR {stored.may_be_xml('{0}')})"
    template = (
        f"CASE WHEN {is_plain} THEN json_extract_string({{0}}, '$') "
        f"WHEN {stored.has_tag('{0}', Tag.DECIMAL)} THEN {{1}} "
        f"WHEN {stored.has_tag('{0}', Tag.DOUBLE)} THEN {{2}}"
    )
    for tag, from_content in _in_stored_formats(env, "CAST({0} AS VARCHAR)[4:-2]").items():
        is_usual = stored.constant(rf'"{MARK}{tag.value}{_USUAL_MOMENT}"')
        template += f" WHEN regexp_full_match({{0}}, {is_usual}) THEN {from_content}"
    template += f" WHEN {{0}} IS NOT NULL THEN {in_python} END"

    def printed(each: Expr) -> Expr:
        digits = sql("substr(json_extract_string({0}, '$'), 3)", each, returns=types.TEXT)
        double = float_text(expr.Cast(digits, types.FLOAT))
        return sql(template, each, digits, double, returns=types.TEXT)

    return stored.once(value, printed)


def _in_stored_formats(env: Environment, content: str) -> dict[Tag, str]:
    """Templates that print a `_USUAL_MOMENT` from its stored text, for formats that are nearly that."""
    templates = {}
    if format_models.output_model(env.setting, "DATE") == "YYYY-MM-DD":
        templates[Tag.DATE] = content
    if format_models.output_model(env.setting, "TIMESTAMP_NTZ") == "YYYY-MM-DD HH24:MI:SS.FF3":
        zeros = f"CASE WHEN contains({content}, '.') THEN '00' ELSE '.000' END"
        templates[Tag.TIMESTAMP_NTZ] = f"left({content} || {zeros}, {len('0000-00-00 00:00:00.000')})"
    return templates


def _with_shortcut(env: Environment, document: Expr, printed: Expr) -> Expr:
    """An object that the statement makes of scalars is printed from them, rather than searched for tags."""
    try:
        shortcut = _from_members(env, document)
    except NotSupportedError:  # an output format that must be refused only if a value needs it
        return printed
    return expr.Call("{0}", (printed,), types.TEXT, shortcut=shortcut) if shortcut else printed


@stack.recursive
def _from_members(env: Environment, document: Expr) -> Expr | None:
    while type(document) is expr.Cast and document.type.is_semi_structured:
        document = document.operand
    if not isinstance(document, stored.Constructed) or not document.members or "$" in document.members:
        return None  # with that key, it may be XML
    texts = {}
    for name, value in document.members.items():
        text = _from_members(env, value) if value.type.is_document else _from_scalar(env, value)
        if text is None:
            return None
        texts[name] = expr.coalesce(text, expr.string("null")) if document.keeps_null else text
    whole = expr.Cast(stored.object_text(texts), types.OBJECT)
    return stored.as_text(sizes.checked("OBJECT_CONSTRUCT", whole))


def _from_scalar(env: Environment, value: Expr) -> Expr | None:
    kind = value.type.kind
    if kind in (Kind.TEXT, Kind.BOOLEAN):
        return sql("to_json({0})", value, returns=types.TEXT)
    if kind is Kind.NUMBER:
        return shortest_text(value)
    if kind is Kind.FLOAT:
        template = "CASE WHEN isfinite({0}) THEN printf('%.15e', {0}) ELSE to_json({0}) END"
        return stored.sql_once(template, value, returns=types.TEXT)
    if kind in types.TEMPORAL_KINDS:
        return stored.once(value, functools.partial(_from_moment, env))
    return None


def _from_moment(env: Environment, value: Expr) -> Expr:
    is_usual = "year({0}) BETWEEN 1970 AND 9998"
    printed = sql("to_json({0})", format_temporal(env, value), returns=types.TEXT)
    text = resolution.stored_text(value) if value.type.has_clock else expr.Cast(value, types.TEXT)
    in_python = compact_in_python(env, stored.tagged(Tag[value.type.kind.name], "{2}"))
    return sql(
        f"CASE WHEN {{0}} THEN {{1}} WHEN NOT {{0}} THEN {in_python} END",
        resolution.clock_sql(is_usual, zones.since_epoch(env, value), returns=types.BOOLEAN),
        printed,
        text,
        returns=types.TEXT,
    )


def _compact(env: Environment, text: Expr) -> Expr:
    has_tags, in_python = stored.may_hold_tags("{0}"), compact_in_python(env, "{0}")
    try:
        in_sql = _with_scalars_printed(env, text)
    except NotSupportedError:  # an output format that must be refused only if a value needs it
        return sql(f"CASE WHEN {has_tags} THEN {in_python} ELSE {{0}} END", text, returns=types.TEXT)
    is_unusual = f"regexp_matches({{0}}, {stored.constant(_UNUSUAL)})"
    printed = f"CASE WHEN {is_unusual} THEN {in_python} ELSE {{1}} END"
    return sql(f"CASE WHEN {has_tags} THEN {printed} ELSE {{0}} END", text, in_sql, returns=types.TEXT)


def _with_scalars_printed(env: Environment, text: Expr) -> Expr:
    """The text is cut before each tag, so that every piece but the first starts with a tagged scalar."""
    tag, content = expr.Column("", types.TEXT), expr.Column("", types.TEXT)
    scalar = expr.Lambda((tag, content), _scalar(env, tag, content))
    printed = "invoke({1}, left(piece, 1), substr(piece, 2, closing - 2)) || substr(piece, closing + 1)"
    replaced = stored.let(printed, closing="""strpos(piece, '"')""")
    each = f"lambda piece, place: CASE WHEN place = 1 THEN piece ELSE {replaced} END"
    template = stored.joined(f"""list_transform(string_split({{0}}, '"{MARK}'), {each})""")
    return sql(template, text, scalar, returns=types.TEXT)


def _scalar(env: Environment, tag: Expr, content: Expr) -> Expr:
    is_hex = env.setting("BINARY_OUTPUT_FORMAT").upper() == "HEX"
    templates = {
        Tag.DECIMAL: "{0}",
        Tag.DOUBLE: "printf('%.15e', CAST({0} AS DOUBLE))",
        Tag.BINARY: "to_json({0})" if is_hex else "to_json(to_base64(unhex({0})))",
    }
    printed = {each: sql(template, content, returns=types.TEXT) for each, template in templates.items()}
    for each in _TEMPORAL_TAGS:
        moment = resolution.from_stored_text(content, zones.of_kind(Kind[each.name]))
        written = stored.once(moment, functools.partial(format_temporal, env))
        printed[each] = sql("to_json({0})", written, returns=types.TEXT)
    for each, template in _in_stored_formats(env, "{0}").items():
        printed[each] = sql(f"""concat('"', {template}, '"')""", content, returns=types.TEXT)
    branches = [(expr.Comparison("=", tag, expr.string(each.value)), printed[each]) for each in printed]
    return expr.case(branches, expr.Literal("undefined", types.TEXT))


def compact_in_python(env: Environment, value: str) -> str:
    """A short template for what TO_JSON gives, to be computed for few rows."""
    return _in_python(env, _compact_row, value)


def _in_python(env: Environment, function: Callable[[str, str], str], value: str) -> str:
    name = env.python_function(function, ["VARCHAR", "VARCHAR"], "VARCHAR")
    return f"{name}({value}, {stored.constant(style_of(env).value)})"


def style_of(env: Environment) -> expr.Literal:
    """The session's formats, as an argument for a Python function that calls `read_style`."""
    return expr.string(json.dumps(variant_text.Style.of(env.setting)))


@functools.lru_cache(maxsize=16)
def read_style(text: str) -> variant_text.Style:
    return variant_text.Style(*json.loads(text))


def _compact_row(value: str, style: str) -> str:
    return variant_text.compact(value, read_style(style))


def _unquoted_row(value: str, style: str) -> str:
    return variant_text.unquoted(value, read_style(style))
