"""Casts to and from VARIANT, OBJECT and ARRAY."""

from __future__ import annotations

from decimal import Decimal
from zoneinfo import ZoneInfo

from snowemu.engine.base import errors
from snowemu.engine.compiler import expr
from snowemu.engine.compiler import variant_sql as stored
from snowemu.engine.compiler.conversions import casts, variant_printing
from snowemu.engine.compiler.conversions.casts import converts
from snowemu.engine.compiler.conversions.text import shortest_text
from snowemu.engine.compiler.environment import Environment
from snowemu.engine.compiler.expr import Expr, sql
from snowemu.engine.compiler.failing import fail
from snowemu.engine.compiler.temporal import epochs, reading, resolution, zones
from snowemu.engine.compiler.temporal.resolution import clock_sql
from snowemu.engine.values import instants, types, variants
from snowemu.engine.values.types import SEMI_STRUCTURED_KINDS, TEMPORAL_KINDS, DataType, Kind
from snowemu.engine.values.variants import MARK, Tag

_SCALAR_KINDS = TEMPORAL_KINDS | {Kind.NUMBER, Kind.FLOAT, Kind.TEXT, Kind.BINARY, Kind.BOOLEAN}
_AS_TEXT = "CAST({0} AS VARCHAR)"
_UNQUOTED = "json_extract_string({0}, '$')"
_STORED = {
    Kind.BOOLEAN: "to_json({0})",
    Kind.TEXT: stored.string("{0}"),
    Kind.FLOAT: stored.double("{0}"),
    Kind.BINARY: stored.tagged(Tag.BINARY, "hex({0})"),
    Kind.DATE: stored.tagged(Tag.DATE, _AS_TEXT),
}
_TIMESTAMP_TAGS = (Tag.TIMESTAMP_NTZ, Tag.TIMESTAMP_LTZ, Tag.TIMESTAMP_TZ)
_NAMES_IN_ERRORS = {Kind.NUMBER: "FIXED", Kind.FLOAT: "REAL"}


def to_variant(value: Expr) -> Expr:
    """A value as a VARIANT, which a structured or spatial one becomes only by a cast. NULL stays NULL."""
    kind = value.type.kind
    if value.type.is_structured or value.type.is_spatial:
        raise errors.compilation_error(
            1038, "22023", f"Can not convert parameter of type [{value.type}] into expected type [VARIANT]"
        )
    if isinstance(value, expr.Literal) and kind not in TEMPORAL_KINDS:
        as_is = value.value is None or value.type.is_semi_structured
        held = float(value.value) if kind is Kind.FLOAT and not as_is else value.value
        return expr.Literal(held if as_is else variants.encode(held), types.VARIANT)
    if kind is Kind.NULL or value.type.is_semi_structured:
        return casts.retyped(value, types.VARIANT)
    if value.type.has_clock:
        template, value = stored.tagged(Tag[kind.name], "{0}"), resolution.stored_text(value)
    elif kind is not Kind.NUMBER:
        template = _STORED[kind]
    elif value.type.is_integer:
        template = _AS_TEXT
    else:
        number = stored.number("digits", may_be_tiny=value.type.scale > stored.MOST_PLACES_NEVER_TINY)
        template, value = stored.let(number, digits="{0}"), shortest_text(value)
    if kind in (Kind.TEXT, Kind.BOOLEAN):  # DuckDB's own JSON, which it need not check
        return sql(template, value, returns=types.VARIANT)
    return stored.from_text(template, value, returns=types.VARIANT)


def held_as(value: Expr, kind: Kind) -> Expr:
    """The BINARY, date or time of just that kind that a VARIANT holds, or else NULL."""
    text = f"CASE WHEN {stored.has_tag('{0}', Tag[kind.name])} THEN {_AS_TEXT}[4:-2] END"
    untagged = sql(text, value, returns=types.TEXT)
    target = getattr(types, kind.name)
    if kind is Kind.BINARY:
        return sql("unhex({0})", untagged, returns=target)
    return resolution.from_stored_text(untagged, target)


def held_string(value: Expr) -> Expr:
    """The string that a VARIANT holds, or else NULL."""
    return _text_if(stored.is_string("{0}"), value)


def held_number_text(value: Expr, *tags: Tag) -> Expr:
    """The digits of a bare number, or of one with any of these tags, or else NULL."""
    return _text_if(
        " OR ".join([stored.is_bare_number("{0}"), *(stored.has_tag("{0}", tag) for tag in tags)]), value
    )


def _text_if(condition: str, value: Expr) -> Expr:
    return sql(f"CASE WHEN {condition} THEN {stored.scalar_text('{0}')} END", value, returns=types.TEXT)


@converts(_SCALAR_KINDS | {Kind.OBJECT, Kind.ARRAY}, [Kind.VARIANT])
def _to_variant(env: Environment, value: Expr, target: DataType, safe: bool) -> Expr:
    return to_variant(value)


@converts(_SCALAR_KINDS | {Kind.OBJECT, Kind.VARIANT}, [Kind.ARRAY])
def _to_array(env: Environment, value: Expr, target: DataType, safe: bool) -> Expr:
    template = (
        f"CASE WHEN {stored.is_array('{0}')} THEN {{0}} WHEN {{0}} <> 'null' THEN json_array({{0}}) END"
    )
    return stored.once(to_variant(value), lambda each: sql(template, each, returns=target))


@converts(SEMI_STRUCTURED_KINDS, [Kind.TEXT])
def _to_text(env: Environment, value: Expr, target: DataType, safe: bool) -> Expr:
    return variant_printing.unquoted(env, value)


@converts([Kind.VARIANT], (_SCALAR_KINDS - {Kind.TEXT}) | {Kind.OBJECT})
def _from_variant(env: Environment, value: Expr, target: DataType, safe: bool) -> Expr:
    def converted(each: Expr) -> Expr:
        readings = _readings(env, each, target)
        attempts = expr.placeholders(len(readings), start=1)
        if not safe:
            name = _NAMES_IN_ERRORS.get(target.kind, target.kind.name)
            printed = variant_printing.compact_in_python(env, "{0}")
            attempts += ", " + fail(100071, "22000", f"Failed to cast variant value %s to {name}", printed)
        return sql(
            f"CASE WHEN {{0}} <> 'null' THEN coalesce({attempts}) END", each, *readings, returns=target
        )

    return stored.once(value, converted)


def _readings(env: Environment, value: Expr, target: DataType) -> list[Expr]:
    """The ways in which a VARIANT can give the target type. Each is NULL where it does not apply."""
    if target.kind is Kind.OBJECT:
        return [sql(f"CASE WHEN {stored.is_object('{0}')} THEN {{0}} END", value, returns=target)]
    truth = f"CASE {_AS_TEXT} WHEN 'true' THEN 1 WHEN 'false' THEN 0 END"
    # Any other tag stays on the text, which then spells nothing.
    if target.is_numeric:
        untagged = f"regexp_replace({_UNQUOTED}, '^{MARK}[{Tag.DECIMAL.value}{Tag.DOUBLE.value}]', '')"
        digits = f"CASE WHEN {stored.is_bare_number('{0}')} THEN {_AS_TEXT} ELSE {untagged} END"
        return [_parsed(env, digits, value, target), sql(truth, value, returns=target)]
    from_string = _parsed(env, f"""CASE WHEN starts_with({{0}}, '"') THEN {_UNQUOTED} END""", value, target)
    if target.kind is Kind.BOOLEAN:
        return [sql(truth, value, returns=target), from_string]
    readings = [casts.cast(env, held_as(value, target.kind), target), from_string]
    return readings + _other_timestamps(env, value, target) if target.is_timestamp else readings


def _other_timestamps(env: Environment, value: Expr, target: DataType) -> list[Expr]:
    """A timestamp from a number, or from a timestamp of another kind. DuckDB reads only the usual numbers."""
    is_recent = f"regexp_full_match({{0}}, {stored.constant(epochs.RECENT_PATTERN)})"
    recent = clock_sql(
        f"CASE WHEN {is_recent} THEN {epochs.RECENT_INSTANT} END", value, returns=types.TIMESTAMP_LTZ
    )
    name = env.python_function(_held_timestamp, [*["VARCHAR"] * 3, "BOOLEAN", "BOOLEAN"], "VARCHAR")
    other = resolution.from_python(
        f"{name}({{0}}, '{target.kind.name}', {{1}}, {{form}})",
        value,
        zones.session_zone(env),
        returns=zones.of_kind(target.kind),
    )
    return [casts.cast(env, recent, target), casts.cast(env, other, target)]


def _parsed(env: Environment, text_template: str, value: Expr, target: DataType) -> Expr:
    text = sql(text_template, value, returns=types.TEXT)
    return stored.once(text, lambda each: casts.cast(env, each, target, safe=True))


def _held_timestamp(value: str | None, kind_name: str, zone: str, may_signal: bool, fine: bool) -> str | None:
    """The timestamp that a VARIANT's content stands for.

    A number counts from the epoch as digits in a string do, but in the session's zone even for an NTZ.
    """
    held, kind, moment = variants.decode(value or "null"), Kind[kind_name], None
    tag = held.tag if isinstance(held, variants.Tagged) else None
    if tag in _TIMESTAMP_TAGS:
        moment = held.value()
    elif tag is Tag.DECIMAL or type(held) in (int, Decimal):
        moment = reading.epoch_instant(held.value() if tag else held)
    if moment is None:
        return None
    if tag not in (Tag.TIMESTAMP_NTZ, Tag.TIMESTAMP_TZ):
        moment = instants.in_zone(moment, ZoneInfo(zone))
    return reading.for_duckdb(reading.as_kind(moment, kind, zone), kind, may_signal, fine)
