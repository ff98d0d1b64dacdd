"""Values as Python holds them, and their way into and out of DuckDB.

NUMBER is an int or a Decimal. TIMESTAMP_NTZ is a naive datetime, and TIMESTAMP_LTZ and TIMESTAMP_TZ are aware
ones. A time with nanoseconds is of a subclass, from `fine_times.py`. VARIANT, OBJECT and ARRAY are the stored
text of `variants.py`. The rest are the obvious Python types.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from operator import itemgetter
from typing import Any

from snowemu import fine_times
from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.compiler.expr import Expr, Literal, sql
from snowemu.engine.compiler.temporal import resolution
from snowemu.engine.storage import fine_sql
from snowemu.engine.storage.layout import physical_type
from snowemu.engine.storage.sql_text import string_sql
from snowemu.engine.values import instants, types, variants
from snowemu.engine.values.types import DataType, Kind

Converter = Callable[[Any], Any]


@frozen
class LocalTimestamp:
    """An aware datetime that is to be bound as TIMESTAMP_LTZ. On its own it would be a TIMESTAMP_TZ."""

    instant: datetime


def literal(value: Any) -> Literal:
    """A Python value with the type that Snowflake gives it as a bound parameter."""
    if value is None:
        return Literal(None, types.NULL)
    if isinstance(value, str):
        return Literal(value, types.text(max(len(value), 1)))
    if isinstance(value, bool):
        return Literal(value, types.BOOLEAN)
    if isinstance(value, (int, Decimal)):
        return number_literal(Decimal(value))
    if isinstance(value, float):
        return Literal(value, types.FLOAT)
    if isinstance(value, (bytes, bytearray)):
        return Literal(bytes(value), types.binary(max(len(value), 1)))
    if isinstance(value, datetime):
        own = fine_times.with_nanosecond(value, fine_times.nanosecond(value))  # it may be pandas' Timestamp
        return Literal(own, types.TIMESTAMP_TZ if value.tzinfo else types.TIMESTAMP_NTZ)
    if isinstance(value, LocalTimestamp):
        return Literal(literal(value.instant).value, types.TIMESTAMP_LTZ)
    if isinstance(value, (date, time)):
        return Literal(value, types.DATE if isinstance(value, date) else types.TIME)
    if isinstance(value, (dict, list, tuple)):
        return Literal(variants.encode(value), types.OBJECT if isinstance(value, dict) else types.ARRAY)
    raise errors.sql_error(
        255001, "HY105", f"Binding data in type ({type(value).__name__}) is not supported."
    )


def number_literal(value: Decimal) -> Literal:
    """The narrowest NUMBER that holds the value, or a FLOAT where none does."""
    if not value.is_finite() or not -400 < value.adjusted() < 400:
        return Literal(float(value), types.FLOAT)
    whole, _, fraction = format(value.copy_abs(), "f").partition(".")
    fraction = fraction.rstrip("0")
    if len(whole.lstrip("0")) + len(fraction) > types.MAX_PRECISION or len(fraction) >= types.MAX_PRECISION:
        return Literal(float(value), types.FLOAT)
    return Literal(value if fraction else int(value), types.number(len(whole) + len(fraction), len(fraction)))


def literal_sql(value: Any, data_type: DataType, *, wide: bool, fine: bool = False) -> str:
    physical = physical_type(data_type, wide=wide, fine=fine)
    if value is None:
        return f"CAST(NULL AS {physical})"
    if data_type.kind is Kind.TEXT:
        return string_sql(value)
    if data_type.kind is Kind.BOOLEAN:
        return "true" if value else "false"
    text = _sent_text(value, data_type, fine)
    if physical == "BIGINT" or data_type.is_integer:
        return f"CAST({text} AS {physical})"
    return _from_text_sql(string_sql(text), data_type, wide, fine)


def rows_sql(
    rows: Sequence[Sequence[Any]], columns: Sequence[tuple[str, DataType]], *, wide: bool, fine: bool
) -> str:
    """A query for the rows. They travel as one JSON text, which DuckDB reads far faster than VALUES."""
    data_types = [data_type for _, data_type in columns]
    texts = [
        [
            None if value is None else _sent_text(value, each, fine)
            for value, each in zip(row, data_types, strict=True)
        ]
        for row in rows
    ]
    document = string_sql(json.dumps(texts, ensure_ascii=False, separators=(",", ":")))
    select_list = ", ".join(
        f"{_from_text_sql(f'r[{position}]', data_type, wide, fine)} AS {name}"
        for position, (name, data_type) in enumerate(columns, 1)
    )
    return f"""SELECT {select_list} FROM unnest(from_json({document}, '[["VARCHAR"]]')) AS _(r)"""


def _sent_text(value: Any, data_type: DataType, fine: bool) -> str:
    """The text that `_from_text_sql` reads."""
    if fine and data_type.has_clock:
        return _with_minutes(str(instants.to_nanoseconds(value)), value, data_type)
    if type(value) in fine_times.CLASSES:
        raise fine_sql.FineFormNeeded
    return as_text(value, data_type)


def as_text(value: Any, data_type: DataType) -> str:
    """A value that is not NULL, as the text that `from_text` reads."""
    kind = data_type.kind
    if kind is Kind.NUMBER:
        return format(Decimal(value), "f") if data_type.scale else str(int(value))
    if kind is Kind.BINARY:
        return bytes(value).hex()
    if kind is Kind.TIMESTAMP_LTZ or kind is Kind.TIMESTAMP_TZ:
        return _with_minutes(instants.stored_text(value), value, data_type)
    return str(value)


def _with_minutes(text: str, value: Any, data_type: DataType) -> str:
    if data_type.kind is not Kind.TIMESTAMP_TZ:
        return text
    return f"{text}|{value.utcoffset() // timedelta(minutes=1)}"


def from_text(text: Expr, data_type: DataType) -> Expr:
    """The value whose text a Python function gives while the statement runs."""
    if data_type.has_clock:
        return resolution.from_stored_text(sql("replace({0}, '|', ' ')", text, returns=types.TEXT), data_type)
    return sql(_from_text_sql("{0}", data_type, wide=True, fine=False), text, returns=data_type)


def _from_text_sql(text_sql: str, data_type: DataType, wide: bool, fine: bool) -> str:
    if data_type.kind is Kind.BINARY:
        return f"unhex({text_sql})"
    if data_type.kind is Kind.TIMESTAMP_TZ:
        parts = f"utc := split_part({text_sql}, '|', 1), minutes := split_part({text_sql}, '|', 2)"
        text_sql = f"CASE WHEN {text_sql} IS NOT NULL THEN struct_pack({parts}) END"
    return f"CAST({text_sql} AS {physical_type(data_type, wide=wide, fine=fine)})"


def fetched_rows(rows: list[tuple[Any, ...]], data_types: Sequence[DataType]) -> list[tuple[Any, ...]]:
    """DuckDB's rows as values of the given types."""
    converters = []
    for position, data_type in enumerate(data_types):
        may_need_one = data_type.has_clock or data_type.is_integer
        present = (row[position] for row in rows if row[position] is not None)
        first = next(present, None) if may_need_one else None
        converters.append(None if first is None else _fetch_converter(data_type, first))
    return converted(rows, converters)


def _fetch_converter(data_type: DataType, first: Any) -> Converter | None:
    """A column has one DuckDB type, so its first value tells the form of all."""
    if data_type.has_clock and isinstance(first["utc"] if isinstance(first, dict) else first, (int, Decimal)):
        return _FROM_FINE_FORM[data_type.kind]
    if data_type.kind is Kind.TIMESTAMP_LTZ:
        return instants.from_stored
    if data_type.kind is Kind.TIMESTAMP_TZ:
        return _with_offset
    return int if data_type.is_integer and type(first) is not int else None


def _with_offset(stored: dict[str, Any]) -> datetime:
    return instants.from_stored(stored["utc"], timezone(timedelta(minutes=stored["minutes"])))


_FROM_FINE_FORM: dict[Kind, Converter] = {
    Kind.TIME: lambda count: fine_times.after_epoch(int(count)).time(),
    Kind.TIMESTAMP_NTZ: lambda count: instants.naive_from_nanoseconds(int(count)),
    Kind.TIMESTAMP_LTZ: lambda count: instants.from_nanoseconds(int(count)),
    Kind.TIMESTAMP_TZ: lambda stored: instants.from_nanoseconds(
        int(stored["utc"]), timezone(timedelta(minutes=stored["minutes"]))
    ),
}


def converted(rows: list[tuple[Any, ...]], converters: Sequence[Converter | None]) -> list[tuple[Any, ...]]:
    """Apply a converter to each column that has one, leaving NULLs alone."""
    if not rows or not any(converters):
        return rows
    # `zip(*rows)` would keep an iterator for each row, which sets off a full garbage collection.
    columns: list[Iterable[Any]] = []
    for position, convert in enumerate(converters):
        column = map(itemgetter(position), rows)
        columns.append([None if value is None else convert(value) for value in column] if convert else column)
    return list(zip(*columns, strict=True))
