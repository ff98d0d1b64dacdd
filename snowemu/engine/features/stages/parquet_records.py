"""Reads Parquet files, each row as an OBJECT."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import duckdb
from duckdb.sqltypes import DuckDBPyType

from snowemu.engine.base import errors
from snowemu.engine.compiler import expr, plan
from snowemu.engine.compiler import variant_sql as stored
from snowemu.engine.compiler.conversions.semi_structured import to_variant
from snowemu.engine.compiler.expr import Column, Expr, sql
from snowemu.engine.compiler.failing import fail
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.compiler.temporal import resolution
from snowemu.engine.features.stages.json_records import tidied
from snowemu.engine.features.stages.parquet_columns import parquet_columns
from snowemu.engine.features.stages.records import COUNT, FileSet, Place, Records
from snowemu.engine.runtime.context import Context
from snowemu.engine.storage.sql_text import string_sql
from snowemu.engine.values import types, variants
from snowemu.engine.values.types import DataType
from snowemu.exceptions import Error

_SIGNED = ("tinyint", "smallint", "integer", "bigint")
_SCALARS = {
    **dict.fromkeys((*_SIGNED, *(f"u{each}" for each in _SIGNED)), types.INTEGER),
    **dict.fromkeys(("float", "double"), types.FLOAT),
    **dict.fromkeys(("varchar", "uuid", "enum", "null"), types.TEXT),
    **dict.fromkeys(("timestamp", "timestamp_ms", "timestamp_s"), types.TIMESTAMP_NTZ),
    **dict.fromkeys(("time", "time with time zone"), types.TIME),
    "boolean": types.BOOLEAN,
    "date": types.DATE,
}
_NO_ROWS = "(SELECT 0, 0, false, NULL WHERE false)"
_NOT_TEXT = fail(100144, "22000", "Invalid UTF8 detected in a binary column. Set BINARY_AS_TEXT = FALSE.")


class ParquetRecords(Records):
    """`schemas` has, by file, the name and the Snowflake type of each column."""

    def __init__(self, context: Context, source: FileSet) -> None:
        super().__init__(context, source)
        self._is_vectorized = self.format["USE_VECTORIZED_SCANNER"]
        self.headers = {}
        self.schemas: dict[int, list[tuple[str, DataType]]] = {}
        self._payload = Column("$1", types.OPAQUE if source.by_name else types.VARIANT)
        output = (self.file, self.row, self.is_broken, self._payload)
        branches = tuple(rows for _, rows in self.readable_files(self._rows))
        self.plan = plan.UnionAll(output, branches) if branches else plan.Native(output, _NO_ROWS)
        self.values = [self._payload]

    def _rows(self, file: int) -> Plan:
        path = self.scratch.save(self.content(file))
        try:
            described = parquet_columns(self.scratch.connection, string_sql(path.value))
        except duckdb.InterruptException:
            raise
        except duckdb.Error:
            message = "Error parsing the parquet file: it is corrupted, or it is not a parquet file."
            raise errors.sql_error(100152, "22000", message) from None
        if len(dict(described)) < len(described):
            raise errors.not_supported("a Parquet file with two columns of one name")
        columns, row = [Column(name, types.OPAQUE) for name, _ in described], Column("", COUNT)
        reader = "(SELECT *, row_number() OVER () FROM read_parquet({0}, hive_partitioning = false))"
        typed = [self._typed(column, each) for column, (_, each) in zip(columns, described, strict=True)]
        names = self.headers[file] = [column.name for column in columns]
        self.schemas[file] = [(name, value.type) for name, value in zip(names, typed, strict=True)]
        members = list(map(to_variant, typed))
        if self.source.by_name:
            payload: Expr = sql(f"[{expr.placeholders(len(members))}]", *members, returns=types.OPAQUE)
        else:
            payload = self._object(names, members)
        values = (expr.Literal(file, COUNT), row, expr.FALSE, payload)
        rows = plan.Native((*columns, row), reader, (path,))
        return self.scratch.keep(plan.project(rows, [("", each) for each in values]))

    def _typed(self, value: Expr, physical: DuckDBPyType) -> Expr:
        kind: str = physical.id
        is_logical = self._is_vectorized or self.format["USE_LOGICAL_TYPE"]
        if kind in _SCALARS:
            return expr.Cast(value, _SCALARS[kind])
        if kind == "timestamp with time zone":
            return expr.Cast(value, types.TIMESTAMP_LTZ if is_logical else types.TIMESTAMP_NTZ)
        if kind == "time_ns":
            return resolution.from_duckdb_nanoseconds(value, types.TIME)
        if kind == "timestamptz_ns":
            return resolution.from_duckdb_nanoseconds(
                value, types.TIMESTAMP_LTZ if is_logical else types.TIMESTAMP_NTZ
            )
        if kind == "timestamp_ns":
            if is_logical:
                return resolution.from_duckdb_nanoseconds(value, types.TIMESTAMP_NTZ)
            return sql("epoch_ns({0})", value, returns=types.INTEGER)
        if kind == "blob":
            return self._bytes(value)
        if kind not in ("decimal", "struct", "list", "map"):
            raise errors.not_supported(f"Parquet columns of type {physical}")
        parts: dict[str, Any] = dict(physical.children)
        if kind == "decimal":
            return expr.Cast(value, types.number(parts["precision"], parts["scale"]))
        return self._nested(value, kind, parts)

    def _bytes(self, value: Expr) -> Expr:
        if self._is_vectorized or not self.format["BINARY_AS_TEXT"]:
            return expr.Cast(value, types.BINARY)
        if self.format["REPLACE_INVALID_CHARACTERS"]:
            return sql("decode({0}, 'replace')", value, returns=types.TEXT)
        template = f"CASE WHEN {{0}} IS NOT NULL THEN coalesce(TRY(decode({{0}})), {_NOT_TEXT}) END"
        return sql(template, value, returns=types.TEXT)

    def _nested(self, value: Expr, kind: str, parts: dict[str, DuckDBPyType]) -> Expr:
        def members(of: Expr) -> list[Expr]:
            extracted = (
                sql("struct_extract({0}, {1})", of, expr.string(n), returns=types.OPAQUE) for n in parts
            )
            return [to_variant(self._typed(*each)) for each in zip(extracted, parts.values(), strict=True)]

        each = Column("", types.OPAQUE)
        if kind == "struct":
            whole = self._object(list(parts), members(value))
            return sql("CASE WHEN {0} IS NOT NULL THEN {1} END", value, whole, returns=types.VARIANT)
        if kind == "list":
            return _array(value, each, to_variant(self._typed(each, parts["child"])))
        entries = sql("map_entries({0})", value, returns=types.OPAQUE)
        if not self._is_vectorized:
            pairs = _array(entries, each, self._object(list(parts), members(each)))
            return sql("""'{{"key_value":' || {0} || '}}'""", pairs, returns=types.VARIANT)
        member = f"struct_pack(k := {stored.scalar_text('{0}')}, v := coalesce({{1}}, {stored.JSON_NULL}))"
        pair = expr.Lambda((each,), sql(member, *members(each), returns=types.OPAQUE))
        return sql(stored.object_of("list_transform({0}, {1})"), entries, pair, returns=types.VARIANT)

    def _object(self, names: Sequence[str], members: Sequence[Expr]) -> Expr:
        """Only the vectorized scanner shows the members that are NULL."""
        member = "{0} || coalesce(CAST({1} AS VARCHAR), 'null')" if self._is_vectorized else "{0} || {1}"
        written = [
            sql(member, expr.string(f"{variants.quoted(name)}:"), value, returns=types.TEXT)
            for name, value in sorted(zip(names, members, strict=True), key=lambda pair: pair[0])
        ]
        template = f"'{{{{' || concat_ws(',', {expr.placeholders(len(written))}) || '}}}}'"
        return sql(template, *written, returns=types.VARIANT)

    def named(self, name: str, *, ignore_case: bool) -> Expr:
        position = self.header_position(name, ignore_case=ignore_case)
        return tidied(sql("{0}[{1}]", self._payload, position, returns=types.VARIANT), self.format)

    def places(self, file: int) -> Iterator[Place]:
        return iter(())

    def flaw(self, place: Place) -> tuple[Error, int | None]:
        raise AssertionError("a Parquet file is read whole or not at all")


def _array(items: Expr, each: Column, element: Expr) -> Expr:
    written = sql("coalesce(CAST({0} AS VARCHAR), 'null')", element, returns=types.TEXT)
    template = stored.array_text("list_transform({0}, {1})")
    return sql(template, items, expr.Lambda((each,), written), returns=types.VARIANT)
