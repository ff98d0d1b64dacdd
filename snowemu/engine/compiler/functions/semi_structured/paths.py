"""GET and its relatives, which `v:a.b[0]` stands for."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from typing import TypeGuard

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.compiler import expr
from snowemu.engine.compiler import variant_sql as stored
from snowemu.engine.compiler.binder import grouping
from snowemu.engine.compiler.conversions import casts
from snowemu.engine.compiler.conversions.semi_structured import held_number_text, held_string
from snowemu.engine.compiler.environment import Environment
from snowemu.engine.compiler.expr import Expr, sql
from snowemu.engine.compiler.functions.semi_structured import arguments
from snowemu.engine.compiler.functions.semi_structured.parsing import parse_json
from snowemu.engine.compiler.invocation import Invocation
from snowemu.engine.compiler.registry import function
from snowemu.engine.values import types, variants
from snowemu.engine.values.types import Kind
from snowemu.exceptions import Error

_LARGEST_INDEX = 2**31 - 1
_MEMBER = "json_extract({0}, {1})"
_ELEMENT = stored.let(stored.as_value("found"), found=_MEMBER)
_PLAIN_PATH = r"\w+(?:\.\w+|\[[0-9]{1,9}\])*"
"""DuckDB's paths spell these alike."""
_STEP = re.compile(
    r"""(?:^|[.:])\s*(?:"(?P<quoted>(?:[^"]|"")*)"|(?P<bare>[^\s.:\[\]"']+))\s*"""
    r"""|\[\s*(?:(?P<index>[0-9]+)|'(?P<single>(?:[^']|'')*)'|"(?P<double>[^"]*)")\s*\]"""
)


@frozen(eq=False)
class WithMembers(expr.Call):
    """An object that can compute one member without the rest. `member` gives None where it cannot."""

    member: Callable[[str], Expr | None] = lambda key: None


@function("GET", args=2)
def _get(call: Invocation) -> Expr:
    source, key = arguments.document(call), call.arg(1)
    if key.type.kind is Kind.TEXT:
        return step_into(source, key.value) if _is_given(key) else _member(source, key)
    if key.type.kind is Kind.VARIANT:
        index = casts.cast(call.env, held_number_text(key), types.INTEGER)
        either = _member(source, held_string(key)), _element(source, index)
        return expr.coalesce(*either)
    index = call.arg_as(1, types.INTEGER)
    return step_into(source, int(index.value)) if _is_given(index) else _element(source, index)


def _is_given(key: Expr) -> TypeGuard[expr.Literal]:
    return isinstance(key, expr.Literal) and key.value is not None


def step_into(source: Expr, step: str | int) -> Expr:
    """One constant step. It joins the steps before it, so that the document is parsed once."""
    if step == "":  # DuckDB's paths cannot name the empty key
        return _member(source, expr.string(""))
    if isinstance(step, str):
        template, written = _MEMBER, '."' + step.replace("\\", "\\\\").replace('"', '\\"') + '"'
    elif 0 <= step <= _LARGEST_INDEX:
        template, written = _ELEMENT, f"[{step}]"
    else:
        raise _invalid_path(
            str(step), f"array index {step} is out of bounds; must be between 0 and {_LARGEST_INDEX:,}"
        )
    document, path = source, "$"
    match source:
        case expr.Path(args=(inner, expr.Literal(value=start))):
            document, path = inner, start
    args = (document, expr.string(path + written))
    return expr.Path(template, args, types.VARIANT, strict=True, shortcut=_shortcut(source, step))


def _shortcut(source: Expr, step: str | int) -> Expr | None:
    """The step, taken without building all of the source."""
    while isinstance(source, expr.Cast):
        source = source.operand
    if isinstance(source, WithMembers) and isinstance(step, str):
        return source.member(step)
    if isinstance(source, expr.Path) and source.shortcut:
        return step_into(source.shortcut, step)
    return None


@grouping.continues("paths")
def _continued(chain: expr.Operation, key: expr.Operation) -> Expr | None:
    if isinstance(chain, expr.Path) and isinstance(key, expr.Path) and chain.args[0] == key.args[0]:
        match chain.args[1], key.args[1]:
            case expr.Literal(value=path), expr.Literal(value=start) if path.startswith(start):
                return chain.with_children((key, expr.string("$" + path[len(start) :])))
    return None


def _member(source: Expr, key: Expr) -> Expr:
    pointer = "'/' || replace(replace({1}, '~', '~0'), '/', '~1')"
    template = f"CASE WHEN {stored.is_object('{0}')} THEN json_extract({{0}}, {pointer}) END"
    return sql(template, source, key, returns=types.VARIANT)


def _element(source: Expr, index: Expr) -> Expr:
    path = f"CASE WHEN {{1}} BETWEEN 0 AND {_LARGEST_INDEX} THEN '$[' || {{1}} || ']' END"
    template = stored.let(stored.as_value("found"), found=f"json_extract({{0}}, {path})")
    return sql(template, source, index, returns=types.VARIANT)


@function("GET_IGNORE_CASE", args=2)
def _get_ignore_case(call: Invocation) -> Expr:
    """An exact match wins, and then the first of the keys that differ only in case."""
    source, key = arguments.document(call), call.arg_as(1, types.TEXT)
    alike = f"list_filter({stored.members('{0}')}, lambda pair: lower(pair.k) = lower({{1}}))"
    return sql(f"coalesce({{2}}, {alike}[1].v)", source, key, _member(source, key), returns=types.VARIANT)


@function("GET_PATH", args=2)
def _get_path(call: Invocation) -> Expr:
    return _at_path(call.env, arguments.document(call), call.arg_as(1, types.TEXT))


@function("JSON_EXTRACT_PATH_TEXT", args=2)
def _json_extract_path_text(call: Invocation) -> Expr:
    source = parse_json(call.env, arguments.json_text(call))
    return casts.cast(call.env, _at_path(call.env, source, call.arg_as(1, types.TEXT)), types.TEXT)


def _at_path(env: Environment, source: Expr, path: Expr) -> Expr:
    if _is_given(path):
        return follow(source, path.value)
    follower = env.python_function(_follow_in_python, ["VARCHAR", "VARCHAR"], "JSON")
    in_sql = stored.let(stored.as_value("found"), found="json_extract({0}, '$.' || {1})")
    template = (
        f"CASE WHEN regexp_full_match({{1}}, {stored.constant(_PLAIN_PATH)}) THEN {in_sql} "
        f"ELSE {follower}({{0}}, {{1}}) END"
    )
    return sql(template, source, path, returns=types.VARIANT)


def follow(source: Expr, path: str) -> Expr:
    """The value at a path such as `a."b c"[0]`."""
    return functools.reduce(step_into, steps_of(path), source)


def _follow_in_python(source: str | None, path: str | None) -> str | None:
    if source is None or path is None:
        return None
    value = variants.decode(source)
    for step in steps_of(path):
        if isinstance(step, str):
            is_there = isinstance(value, dict) and step in value
        else:
            is_there = isinstance(value, list) and step < len(value)
        if not is_there:
            return None
        value = value[step]
    return None if value == variants.UNDEFINED else variants.encode(value)


@functools.lru_cache(maxsize=256)
def steps_of(path: str) -> tuple[str | int, ...]:
    steps: list[str | int] = []
    position = 0
    while position < len(path) or not steps:
        found = _STEP.match(path, position)
        if found is None:
            raise _invalid_path(path, f"invalid token at position {position}")
        kind = str(found.lastgroup)
        quote = {"quoted": '"', "single": "'"}.get(kind, "")
        steps.append(int(found[kind]) if kind == "index" else found[kind].replace(quote * 2, quote))
        position = found.end()
    return tuple(steps)


def _invalid_path(path: str, reason: str) -> Error:
    return errors.compilation_error(None, "22023", f"Invalid extraction path '{path}': {reason}.")
