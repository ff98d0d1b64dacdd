"""PARSE_URL and PARSE_IP."""

from __future__ import annotations

import ipaddress
from typing import Any

from snowemu.engine.base import errors
from snowemu.engine.compiler import expr, variant_sql
from snowemu.engine.compiler.expr import Expr, sql
from snowemu.engine.compiler.failing import fail
from snowemu.engine.compiler.functions.arguments import text, whole
from snowemu.engine.compiler.functions.semi_structured.paths import WithMembers
from snowemu.engine.compiler.invocation import Invocation
from snowemu.engine.compiler.registry import function
from snowemu.engine.values import types, variants

_HAS_SCHEME = "regexp_matches(url, '^[A-Za-z][A-Za-z0-9+.-]*:')"
_URL_PARTS = {
    "fragment": "(?s)#(.*)",
    "host": "^[^:]*://([^/?#]*)",  # with any port
    "path": "^[^:]*:(?://[^/?#]*/?)?([^?#]*)",
    "port": r"^[^:]*://[^/?#]*:(\d*)(?:[/?#]|$)",
    "query": r"^[^?#]*\?([^#]*)",
    "scheme": "^([^:]*)",
}
"""For each part of a URL that has a scheme, a pattern whose one group finds it."""
_PLAIN_CHARACTER = rf'[^&="\\\x00-\x1f{variants.MARK}]'
_PLAIN_PAIR = f"{_PLAIN_CHARACTER}+={_PLAIN_CHARACTER}*"
_NO_SCHEME = "scheme not specified"


@function("PARSE_URL", args=(1, 2))
def parse_url(call: Invocation) -> Expr:
    """Models mostly read one member of the object, or one parameter, which is then all that is computed."""
    given = (text(call, 0), whole(call, 1, 0))
    members = {name: _url_member(name) for name in sorted([*_URL_PARTS, "parameters"])}

    def member(name: str) -> Expr | None:
        if name == "parameters":
            return WithMembers(_of_url(members[name]), given, types.VARIANT, member=parameter)
        return sql(_of_url(members[name]), *given, returns=types.VARIANT) if name in members else None

    def parameter(name: str) -> Expr | None:
        if not set(name).isdisjoint("&="):
            return None
        return sql(_of_url(_parameter("{2}")), *given, expr.string(name), returns=types.VARIANT)

    pairs = ", ".join(f"'{name}', {value}" for name, value in members.items())
    excuse = variant_sql.constant(variants.encode({"error": _NO_SCHEME}))
    return WithMembers(_of_url(f"json_object({pairs})", excuse), given, types.OBJECT, member=member)


def _of_url(value: str, excuse: str = "NULL") -> str:
    """A template for a value over `url`, which is `{0}`. With no scheme it fails, unless `{1}` is set."""
    failure = fail(100139, "22000", f"Error parsing URL: {_NO_SCHEME}")
    checked = (
        f"CASE WHEN {_HAS_SCHEME} THEN {value} WHEN url IS NULL THEN NULL "
        f"WHEN {{1}} = 0 THEN {failure} ELSE CAST({excuse} AS JSON) END"
    )
    return variant_sql.let(checked, url="{0}")


def _url_part(name: str) -> str:
    """Empty text if the URL lacks it."""
    part = f"regexp_extract(url, '{_URL_PARTS[name]}', 1)"
    if name != "host":
        return part
    without_port = r"CASE WHEN contains(host, ':') THEN regexp_replace(host, ':\d*$', '') ELSE host END"
    return variant_sql.let(without_port, host=part)


def _url_member(name: str) -> str:
    if name == "parameters":
        template, part = f"CAST({_parameters('part')} AS JSON)", _url_part("query")
    else:
        template, part = variant_sql.string("part"), _url_part(name)
    if name != "path":
        template = f"CASE WHEN part = '' THEN {variant_sql.JSON_NULL} ELSE {template} END"
    return variant_sql.let(template, part=part)


def _parameter(name_sql: str) -> str:
    """The value in the last pair of that name."""
    pattern = f"'(?s)^(?:.*&)?=*(' || regexp_escape({name_sql}) || '(?:=[^&]*)?)(?:&|$)'"
    value = variant_sql.let(variant_sql.string("value"), value=f"substr(pair, length({name_sql}) + 2)")
    template = f"CASE WHEN pair = {name_sql} THEN {variant_sql.JSON_NULL} WHEN pair <> '' THEN {value} END"
    return variant_sql.let(template, pair=f"regexp_extract({_url_part('query')}, {pattern}, 1)")


def _parameters(query: str) -> str:
    """An object of the query's `name=value` pairs. Most queries need only other punctuation to be JSON."""
    is_plain = f"regexp_full_match({query}, '{_PLAIN_PAIR}(?:&{_PLAIN_PAIR})*')"
    as_json = f"""'{{{{"' || replace(replace({query}, '=', '":"'), '&', '","') || '"}}}}'"""
    repeats = variant_sql.let("list_filter(keys, lambda k, i: k = keys[i + 1])", keys="json_keys(sorted)")
    plain = variant_sql.let(
        f"CASE WHEN len({repeats}) = 0 THEN sorted END", sorted=f"json_normalize({as_json})"
    )
    return f"coalesce(CASE WHEN {is_plain} THEN {plain} END, {_any_parameters(query)})"


def _any_parameters(query_sql: str) -> str:
    """Of a name that is repeated, the last stands."""
    pairs = f"list_reverse(regexp_extract_all({query_sql}, '([^&=][^&=]*)(=[^&]*)?', ['name', 'value']))"
    is_last = "list_position(list_transform(pairs, lambda other: other.name), pair.name) = place"
    value = variant_sql.string("nullif(pair.value, '')[2:]")
    members = (
        f"list_transform(list_filter(pairs, lambda pair, place: {is_last}), "
        f"lambda pair: struct_pack(k := pair.name, v := coalesce({value}, 'null')))"
    )
    return variant_sql.let(
        f"CASE WHEN pairs IS NOT NULL THEN {variant_sql.object_of(members)} END", pairs=pairs
    )


@function("PARSE_IP", args=(2, 3))
def parse_ip(call: Invocation) -> Expr:
    kind = str(call.constant(1, types.TEXT))
    if kind.lower() not in ("inet", "cidr"):
        raise errors.invalid_value(kind, "type")
    name = call.env.python_function(_parse_ip, ["VARCHAR", "VARCHAR", "BIGINT"], "VARCHAR")
    template = f"{name}({{0}}, {{1}}, {{2}})"
    return sql(template, text(call, 0), expr.string(kind.lower()), whole(call, 2, 0), returns=types.OBJECT)


def _parse_ip(written: str | None, kind: str, permissive: int | None) -> str | None:
    if written is None:
        return None
    try:
        return variants.encode(_ip_members(written, kind))
    except ValueError as error:
        if permissive:
            return variants.encode({"error": str(error)})
        raise errors.sql_error(None, "22000", f"Error parsing IP: {error}") from None


def _ip_members(written: str, kind: str) -> dict[str, Any]:
    host, has_mask, _ = written.partition("/")
    network = ipaddress.ip_network(written, strict=kind == "cidr")
    address = int(ipaddress.ip_address(host))
    numbers = {"": address}
    if has_mask:
        numbers |= {
            "_range_start": int(network.network_address),
            "_range_end": int(network.broadcast_address),
        }
    members: dict[str, Any] = {
        "family": network.version,
        "host": host,
        "ip_type": kind,
        "netmask_prefix_length": network.prefixlen if has_mask else None,
        "snowflake$type": "ip_address",
    }
    if network.version == 4:
        members["ip_fields"] = [address, 0, 0, 0]
        return members | {f"ipv4{suffix}": number for suffix, number in numbers.items()}
    members["ip_fields"] = [address >> shift & 0xFFFFFFFF for shift in (96, 64, 32, 0)]
    return members | {f"hex_ipv6{suffix}": f"{number:032X}" for suffix, number in numbers.items()}
