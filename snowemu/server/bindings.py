"""Reads bound values, which clients send as text under the name of a type."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from typing import Any

from snowemu import fine_times
from snowemu.engine import Binds, LocalTimestamp, binds_of
from snowemu.exceptions import NotSupportedError, ProgrammingError
from snowemu.server.bodies import Binding, Scalar
from snowemu.server.columns import MINUTES_ADDED_TO_OFFSETS

_EPOCH = datetime(1970, 1, 1)
_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}


def _number(text: str) -> int | Decimal:
    try:
        return int(text)
    except ValueError:
        number = Decimal(text)
    if number.is_snan():  # a spelling of Python's own, which no float can hold
        raise ValueError(text)
    return number


def _date(milliseconds: str) -> date:
    return (_EPOCH + timedelta(milliseconds=int(milliseconds))).date()


def _timestamp_ntz(nanoseconds: str) -> datetime:
    return fine_times.after_epoch(int(nanoseconds))


def _time(nanoseconds: str) -> time:
    return _timestamp_ntz(nanoseconds).time()


def _timestamp_ltz(nanoseconds: str) -> datetime:
    return _timestamp_ntz(nanoseconds).replace(tzinfo=timezone.utc)


def _timestamp_tz(text: str) -> datetime:
    nanoseconds, minutes = text.split()
    offset = timedelta(minutes=int(minutes) - MINUTES_ADDED_TO_OFFSETS)
    return _timestamp_ltz(nanoseconds).astimezone(timezone(offset))


_READERS: dict[str, Callable[[str], Any]] = {
    "ANY": str,
    "TEXT": str,
    "VARIANT": str,  # which only PARSE_JSON makes a VARIANT
    "FIXED": _number,
    "REAL": float,
    "BOOLEAN": lambda text: _BOOLEANS[text.lower()],
    "BINARY": bytes.fromhex,
    "DATE": _date,
    "TIME": _time,
    "TIMESTAMP_NTZ": _timestamp_ntz,
    "TIMESTAMP_LTZ": lambda nanoseconds: LocalTimestamp(_timestamp_ltz(nanoseconds)),
    "TIMESTAMP_TZ": _timestamp_tz,
    "OBJECT": json.loads,
    "ARRAY": json.loads,
}


class Bindings:
    """A request's values: one row of them or, from `executemany`, a list for each variable."""

    def __init__(self, given: Mapping[str, Binding]) -> None:
        # In the order of their numbers, in which 10 comes after 9.
        self.names = sorted(given, key=lambda name: (len(name), name))
        self._types = [(given[name].type or "ANY").upper() for name in self.names]
        sent = [given[name].value for name in self.names]
        self.are_arrays = any(isinstance(value, list) for value in sent)
        lengths = {len(value) if isinstance(value, list) else None for value in sent}
        if len(lengths) > 1 or 0 in lengths:
            raise ProgrammingError("Bound arrays must have one length, which is not 0.", None, "22023")
        columns = [
            [_read(type_name, each) for each in (value if isinstance(value, list) else [value])]
            for type_name, value in zip(self._types, sent, strict=True)
        ]
        self.rows: list[tuple[Any, ...]] = list(zip(*columns, strict=True)) or [()]

    @property
    def can_go_in_bulk(self) -> bool:
        """Whether the values are numbered from 1, so that a row says which is which."""
        return self.names == [str(number) for number in range(1, len(self.names) + 1)]

    def binds(self, row: tuple[Any, ...]) -> Binds:
        return binds_of(dict(zip(self.names, row, strict=True)))


def _read(type_name: str, value: Scalar) -> Any:
    if value is None:
        return None
    if type_name not in _READERS:
        raise NotSupportedError(f"snowemu does not support binding the type {type_name}.", None, "0A000")
    try:
        return _READERS[type_name](str(value))
    except (ValueError, ArithmeticError, KeyError, RecursionError):
        message = f"SQL compilation error:\nInvalid bind value ({value}) for type ({type_name})."
        raise ProgrammingError(message, 2086, "22000") from None
