"""ARRAY_CONSTRUCT and OBJECT_CONSTRUCT, which `[...]` and `{...}` stand for."""

from __future__ import annotations

from snowemu.engine.base import errors
from snowemu.engine.compiler import expr
from snowemu.engine.compiler import variant_sql as stored
from snowemu.engine.compiler.binder import stars
from snowemu.engine.compiler.expr import Expr, sql
from snowemu.engine.compiler.functions.semi_structured import arguments
from snowemu.engine.compiler.invocation import Invocation
from snowemu.engine.compiler.registry import ANY_NUMBER, function
from snowemu.engine.parser import syntax
from snowemu.engine.values import types, variants
from snowemu.engine.values.types import Kind


@function("ARRAY_CONSTRUCT", args=(0, ANY_NUMBER))
def _array_construct(call: Invocation) -> Expr:
    values = [arguments.content(call, each) for each in call.args]
    constants = [
        each.value or variants.encode(variants.UNDEFINED) for each in values if isinstance(each, expr.Literal)
    ]
    if len(constants) == len(values):
        return expr.Literal(f"[{','.join(constants)}]", types.ARRAY)
    template = f"'[' || concat_ws(',', {expr.placeholders(len(values))}) || ']'"
    return sql(template, *map(arguments.element, values), returns=types.ARRAY, strict=True)


@function("ARRAY_CONSTRUCT_COMPACT", args=(0, ANY_NUMBER))
def _array_construct_compact(call: Invocation) -> Expr:
    values = [arguments.content(call, each) for each in call.args]
    template = (
        f"to_json(list_filter(CAST([{expr.placeholders(len(values))}] AS JSON[]), lambda e: e IS NOT NULL))"
    )
    return sql(template, *values, returns=types.ARRAY)


@function("OBJECT_CONSTRUCT", "OBJECT_CONSTRUCT_KEEP_NULL", args=(0, ANY_NUMBER))
def _object_construct(call: Invocation) -> Expr:
    given = keys_and_values(call)
    pairs = [(key, arguments.content(call, value)) for key, value in given]
    keeps_null = call.name == "OBJECT_CONSTRUCT_KEEP_NULL"
    if keeps_null:
        kept = f"coalesce({{0}}, {stored.JSON_NULL})"
        pairs = [(key, sql(kept, value, returns=types.VARIANT)) for key, value in pairs]
    by_name = {
        key.value: value for key, value in pairs if isinstance(key, expr.Literal) and key.value is not None
    }
    if len(by_name) == len(pairs):
        built = with_known_keys(by_name)
        if not isinstance(built, expr.Cast):
            return built
        members = {name: value for name, (_, value) in zip(by_name, given, strict=True)}
        return stored.Constructed(built.operand, built.type, members, keeps_null)
    structs = ", ".join(f"struct_pack(k := {{{2 * n}}}, v := {{{2 * n + 1}}})" for n in range(len(pairs)))
    return sql(
        stored.object_of(f"[{structs}]"), *(part for pair in pairs for part in pair), returns=types.OBJECT
    )


def with_known_keys(by_name: dict[str, Expr]) -> Expr:
    labelled = [(f"{variants.quoted(name)}:", by_name[name]) for name in sorted(by_name)]
    constants = [
        each.value and label + each.value for label, each in labelled if isinstance(each, expr.Literal)
    ]
    if len(constants) == len(labelled):
        return expr.Literal("{" + ",".join(filter(None, constants)) + "}", types.OBJECT)
    texts = {name: stored.as_text(value) for name, value in by_name.items()}
    return expr.Cast(stored.object_text(texts), types.OBJECT)


def keys_and_values(call: Invocation) -> list[tuple[Expr, Expr]]:
    written = call.node.arguments
    wildcards = [node for node in written if isinstance(node, syntax.Star)]
    if wildcards and len(written) > 1:
        raise errors.compilation_error(
            None, "42601", f"A wildcard must be the only argument of {call.name}.", call.node.span
        )
    if wildcards:
        return [(expr.string(name), value) for name, value in stars.expand(wildcards[0], call.scope)]
    if len(call.args) % 2:
        count = len(call.args)
        raise errors.compilation_error(
            938,
            "22023",
            f"not enough arguments for function [{call.node.span.text.upper()}], "
            f"expected {count + 1}, got {count}",
            call.node.span,
        )
    return [(_key(call, key), value) for key, value in zip(call.args[::2], call.args[1::2], strict=True)]


def _key(call: Invocation, key: Expr) -> Expr:
    if key.type.kind not in (Kind.TEXT, Kind.VARIANT, Kind.NULL):
        raise errors.compilation_error(
            2270, "22000", f"Function {call.name} does not support {key.type} argument type for keys"
        )
    return call.coerced(key, types.TEXT)
