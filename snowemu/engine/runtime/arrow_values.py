"""Converts a result's values between Python and Arrow.

Importing pyarrow takes as long as a hundred small statements, so import this module only where it is used.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import duckdb
import pyarrow as pa

from snowemu import fine_times
from snowemu.engine.compiler import values
from snowemu.engine.storage import failures, fine_sql
from snowemu.engine.storage.layout import physical_type
from snowemu.engine.values import types
from snowemu.engine.values.types import DataType, Kind

_MOST_VALUES_READ_BY_PYARROW = 1_000
"""It is slower for each value, but spares the two milliseconds of a query."""
_PLAIN_KINDS = (Kind.NUMBER, Kind.FLOAT, Kind.TEXT, Kind.BOOLEAN)
_TIMESTAMP = pa.timestamp("us")
_ARROW_TYPES = {
    Kind.FLOAT: pa.float64(),
    Kind.BOOLEAN: pa.bool_(),
    Kind.BINARY: pa.binary(),
    Kind.DATE: pa.date32(),
    Kind.TIME: pa.time64("us"),
    Kind.TIMESTAMP_NTZ: _TIMESTAMP,
    Kind.TIMESTAMP_LTZ: _TIMESTAMP,
    Kind.TIMESTAMP_TZ: pa.struct([("utc", _TIMESTAMP), ("minutes", pa.int16())]),
}


def rows_of(batch: pa.RecordBatch, data_types: Sequence[DataType]) -> list[tuple[Any, ...]]:
    """DuckDB makes the tuples, as it does for a small result. pyarrow would refuse a year such as 12000."""
    is_small = batch.num_rows * batch.num_columns <= _MOST_VALUES_READ_BY_PYARROW
    if is_small and all(data_type.kind in _PLAIN_KINDS for data_type in data_types):
        columns = [column.to_pylist() for column in batch.columns]
        return values.fetched_rows(list(zip(*columns, strict=True)), data_types)
    with _empty_database().cursor() as connection:
        return values.fetched_rows(connection.from_arrow(batch).fetchall(), data_types)


def typed_batch(
    content: pa.RecordBatch | Sequence[tuple[Any, ...]], columns: Sequence[tuple[str, DataType]]
) -> pa.RecordBatch:
    """DuckDB's batch or a list of rows, with the Arrow types that `Result.arrow_chunks` promises."""
    names = [name for name, _ in columns]
    data_types = [data_type for _, data_type in columns]
    if isinstance(content, pa.RecordBatch):
        arrays = map(_cast, content.columns, data_types)
    else:
        by_column = list(zip(*content, strict=True)) or [()] * len(columns)
        arrays = map(_array, by_column, data_types)
    return pa.RecordBatch.from_arrays(list(arrays), names=names)


def is_fine(arrow_type: pa.DataType, data_type: DataType) -> bool:
    """Whether a column of DuckDB's has times in the fine form."""
    if data_type.kind is Kind.TIMESTAMP_TZ:
        arrow_type = arrow_type.field("utc").type
    return data_type.has_clock and pa.types.is_decimal(arrow_type)


def _arrow_type(data_type: DataType) -> pa.DataType:
    if data_type.kind is Kind.NUMBER:
        return pa.decimal128(types.MAX_PRECISION, data_type.scale)
    return _ARROW_TYPES.get(data_type.kind, pa.string())


def _cast(column: pa.Array, data_type: DataType) -> pa.Array:
    if is_fine(column.type, data_type):
        kind = data_type.kind
        coarse = _computed(f"CAST({fine_sql.to_coarse('value', kind)} AS {physical_type(data_type)})", column)
        return _with_nanoseconds(_cast(coarse, data_type), _computed(fine_sql.rest("value", kind), column))
    if data_type.is_integer:
        try:
            return column.cast(pa.int64())
        except pa.ArrowInvalid:
            pass  # it needs all 38 digits
    return column.cast(_arrow_type(data_type))


def _with_nanoseconds(coarse: pa.Array, nanoseconds: pa.Array) -> pa.Array:
    parts = [coarse, nanoseconds.cast(pa.int16()).fill_null(0)]
    return pa.StructArray.from_arrays(parts, fine_times.ARROW_FIELDS) if parts[1].to_numpy().any() else coarse


def _array(column: Sequence[Any], data_type: DataType) -> pa.Array:
    if data_type.has_clock and fine_times.any_in(column):
        coarse = _array(list(map(fine_times.coarse, column)), data_type)
        return _with_nanoseconds(coarse, pa.array(map(fine_times.nanosecond, column)))
    if data_type.is_integer:
        try:
            return pa.array(column, pa.int64())
        except (OverflowError, pa.ArrowInvalid):
            pass  # it needs all 38 digits
    if data_type.kind is Kind.TIMESTAMP_TZ:
        return _with_offsets(column)
    if data_type.kind in (Kind.DATE, Kind.TIME, Kind.TIMESTAMP_NTZ) and str in map(type, column):
        return _parsed(column, data_type)
    return pa.array(column, _arrow_type(data_type))


def _with_offsets(column: Sequence[Any]) -> pa.Array:
    minutes = [None if value is None else value.utcoffset() // timedelta(minutes=1) for value in column]
    instants = pa.array(column, _TIMESTAMP)
    fields = list(_ARROW_TYPES[Kind.TIMESTAMP_TZ])
    return pa.StructArray.from_arrays(
        [instants, pa.array(minutes, pa.int16())], fields=fields, mask=instants.is_null()
    )


def _parsed(column: Sequence[Any], data_type: DataType) -> pa.Array:
    """For a column in which DuckDB gave text for what Python cannot hold."""
    texts = pa.array([None if value is None else str(value) for value in column])
    return _computed(f"CAST(value AS {physical_type(data_type)})", texts)


def _computed(value_sql: str, column: pa.Array) -> pa.Array:
    """What DuckDB makes of each `value` of the column."""
    with _empty_database().cursor() as connection:
        computed = connection.from_arrow(pa.table({"value": column})).select(value_sql)
        try:
            return computed.to_arrow_table().column(0).combine_chunks()
        except duckdb.ConversionException as error:
            raise failures.translate(error) from None


@functools.cache
def _empty_database() -> duckdb.DuckDBPyConnection:
    """Apart from every account, as a cursor can be read after its connection has closed."""
    return duckdb.connect(config={"threads": 1, "autoload_known_extensions": False})
