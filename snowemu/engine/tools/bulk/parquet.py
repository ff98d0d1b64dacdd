"""The columns of a staged Parquet file, as values of Snowflake's types."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from duckdb.sqltypes import DuckDBPyType

from snowemu.engine.compiler import expr
from snowemu.engine.compiler import variant_sql as stored
from snowemu.engine.compiler.conversions import casts, spatial, type_pairs
from snowemu.engine.compiler.conversions.semi_structured import to_variant
from snowemu.engine.compiler.environment import Environment
from snowemu.engine.compiler.expr import Column, Expr, sql
from snowemu.engine.compiler.functions.semi_structured.parsing import parse_json
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.compiler.temporal import resolution
from snowemu.engine.compiler.temporal.resolution import clock_sql
from snowemu.engine.runtime.context import Context
from snowemu.engine.tools.bulk.values import Reading, Wanted, as_document, checked
from snowemu.engine.values import types
from snowemu.engine.values.types import DataType, Kind

_INTEGERS = ("tinyint", "smallint", "integer", "bigint", "hugeint")
_SCALARS = {
    **dict.fromkeys((*_INTEGERS, *(f"u{name}" for name in _INTEGERS)), types.INTEGER),
    **dict.fromkeys(("float", "double"), types.FLOAT),
    **dict.fromkeys(("timestamp", "timestamp_s", "timestamp_ms"), types.TIMESTAMP_NTZ),
    **dict.fromkeys(("time", "time with time zone"), types.TIME),
    "timestamp with time zone": types.TIMESTAMP_LTZ,
    "boolean": types.BOOLEAN,
    "date": types.DATE,
    "blob": types.BINARY,
}
_IN_NANOSECONDS = {
    "timestamp_ns": types.TIMESTAMP_NTZ,
    "timestamptz_ns": types.TIMESTAMP_LTZ,
    "time_ns": types.TIME,
}


class ParquetValues:
    """`table` has the file's columns as c0, c1 and so on. With `raw`, they become that one VARIANT."""

    def __init__(
        self, context: Context, table: str, described: Sequence[tuple[str, DuckDBPyType]], raw: str | None
    ) -> None:
        self._context, self._table = context, table
        self._selected: dict[Column, str] = {}
        values = {}
        for position, (name, stored_type) in enumerate(described):
            column = Column("", types.OPAQUE)
            self._selected[column] = f"c{position}"
            values[name] = _value(context, column, stored_type)
        if raw:
            values = {raw: casts.retyped(_object(values), types.VARIANT)}
        self.names = list(values)
        self.types = [value.type for value in values.values()]
        self._values = list(values.values())

    def can_become(self, position: int, target: DataType) -> bool:
        if target.is_spatial:
            return self.types[position].kind in spatial.READABLE_KINDS
        is_open = target.kind is Kind.TEXT or target.is_document
        return is_open or type_pairs.is_coercible(self.types[position], target)

    def rows(self, wanted: Mapping[int, Wanted]) -> Plan:
        readings = [
            Reading(column, self._values[position], self._converted(self._values[position], column.type))
            for position, column in wanted.items()
        ]
        return checked(self._context, self._table, self._selected, readings)

    def _converted(self, value: Expr, target: DataType) -> Expr:
        context, source = self._context, value.type
        if source.kind is target.kind is Kind.TEXT:
            fits = f"strlen({{0}}) <= {target.length} OR length({{0}}) <= {target.length}"
            return sql(f"CASE WHEN {fits} THEN {{0}} END", value, returns=target)
        if source == target:
            return value
        if target.is_spatial:
            return spatial.parsed(context, value, target, safe=True)
        if target.is_document:
            is_text = source.kind is Kind.TEXT
            return as_document(
                context, parse_json(context, value, safe=True) if is_text else to_variant(value), target
            )
        if not (source.is_numeric and target.kind is Kind.NUMBER):
            return casts.cast(context, value, target, safe=True)
        number = casts.cast(context, expr.Cast(value, types.TEXT), target, safe=True)
        back = "CAST({0} AS DOUBLE)" if source.kind is Kind.FLOAT else "{0}"
        unrounded = f"CASE WHEN {back} = {{1}} THEN {{0}} END"
        return sql(unrounded, number, value, returns=target)


def _value(env: Environment, value: Expr, stored_type: DuckDBPyType) -> Expr:
    """A value of DuckDB's as one of Snowflake's. Structs and maps are objects, and lists are arrays."""
    kind = stored_type.id
    if kind == "struct":
        fields = {
            name: _value(
                env, sql("struct_extract({0}, {1})", value, expr.string(name), returns=types.OPAQUE), each
            )
            for name, each in _children(stored_type).items()
        }
        return sql("CASE WHEN {0} IS NOT NULL THEN {1} END", value, _object(fields), returns=types.OBJECT)
    if kind in ("list", "array"):
        item = Column("", types.OPAQUE)
        element = expr.Lambda((item,), _member(_value(env, item, _children(stored_type)["child"])))
        return sql(stored.array_text("list_transform({0}, {1})"), value, element, returns=types.ARRAY)
    if kind == "map":
        entry = Column("", types.OPAQUE)
        held = _value(
            env,
            sql("struct_extract({0}, 'value')", entry, returns=types.OPAQUE),
            _children(stored_type)["value"],
        )
        pair = "struct_pack(k := CAST(struct_extract({0}, 'key') AS VARCHAR), v := {1})"
        pairs = expr.Lambda((entry,), sql(pair, entry, _member(held), returns=types.OPAQUE))
        return sql(
            stored.object_of("list_transform(map_entries({0}), {1})"), value, pairs, returns=types.OBJECT
        )
    if kind == "variant" or str(stored_type) == "JSON":
        return parse_json(env, sql("CAST({0} AS JSON)", value, returns=types.TEXT))
    if kind == "decimal":
        size = dict(stored_type.children)
        return expr.Cast(value, types.number(int(str(size["precision"])), int(str(size["scale"]))))
    if kind in _IN_NANOSECONDS:
        return resolution.from_duckdb_nanoseconds(value, _IN_NANOSECONDS[kind])
    # By way of its text, a 32-bit 0.1 stays 0.1.
    template = "CAST({0} AS VARCHAR)" if kind == "float" else "{0}"
    return clock_sql(template, value, returns=_SCALARS.get(kind, types.TEXT))


def _children(stored_type: DuckDBPyType) -> dict[str, DuckDBPyType]:
    return {name: each for name, each in stored_type.children if isinstance(each, DuckDBPyType)}


def _member(value: Expr) -> Expr:
    return sql(f"coalesce({{0}}, {stored.JSON_NULL})", to_variant(value), returns=types.VARIANT)


def _object(fields: Mapping[str, Expr]) -> Expr:
    pairs = ", ".join(f"struct_pack(k := {{{2 * n}}}, v := {{{2 * n + 1}}})" for n in range(len(fields)))
    parts = [part for name, value in fields.items() for part in (expr.string(name), _member(value))]
    return sql(stored.object_of(f"[{pairs}]"), *parts, returns=types.OBJECT)
