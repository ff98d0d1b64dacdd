"""The stored form of VARIANT, OBJECT and ARRAY values, which is part of the file format.

A value is one JSON text, and each value has just one text:

- There is no white space. The keys of an object are unique and in the order of their code points.
- A string escapes only `"`, the backslash and the characters below U+0020, as DuckDB does: with a letter
  where JSON has one, or else with four upper-case hex digits.
- An INTEGER is its digits, 38 at most. A DECIMAL has no trailing zeros, so 1.0 is the INTEGER 1. It is a bare
  number only if it matches BARE_FRACTION: DuckDB passes fractions through a double, which those survive.
- Every other scalar is a string of MARK, a letter from `Tag` and the value's text. Keys are never tagged.
- JSON null is `null`. SQL NULL is DuckDB's NULL, or UNDEFINED as an element of an array.
"""

from __future__ import annotations

import enum
import json
import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from typing import Any, NamedTuple

from snowemu import fine_times, stack
from snowemu.engine.base import errors

MARK = "\ufdd0"
"""A Unicode noncharacter, which the standard reserves for a program's internal use."""

BARE_FRACTION = "-?(?:{})".format(
    "|".join(
        [rf"0\.0{{{zeros}}}[1-9][0-9]{{0,{13 - zeros}}}" for zeros in range(6)]
        + [rf"[1-9][0-9]{{{more}}}\.[0-9]{{1,{14 - more}}}" for more in range(14)]
    )
)
"""A pattern for fractions of at most 15 digits that are no nearer to zero than 0.000001."""

STRING = r'"(?:[^"\\]|\\.)*"'
"""A pattern for a JSON string."""

TOKEN = re.compile(rf'{STRING}:?|[\[\]{{}}]|[^\[\]{{}},"]+')
"""A key with its colon, a bracket or a scalar."""

_ENCODER = json.JSONEncoder(ensure_ascii=False)
_DECODER = json.JSONDecoder(parse_float=Decimal)
_ESCAPE = re.compile(r"\\(?:u00(..)|.)")


class Tag(enum.Enum):
    DOUBLE = "F"  # the shortest digits that give the double back, as in 3.0, 1e+16, 1e-05, inf and nan
    DECIMAL = "N"  # plain digits with no trailing zeros
    BINARY = "B"  # upper-case hex
    DATE = "D"  # 2024-01-31
    TIME = "T"  # 23:59:00, and any fraction of a second with no trailing zeros
    TIMESTAMP_NTZ = "S"  # a date, a space and a time
    TIMESTAMP_LTZ = "L"  # the same, for the instant in UTC
    TIMESTAMP_TZ = "Z"  # the instant in UTC, a space, and the offset east of UTC in minutes
    UNDEFINED = "U"  # nothing follows
    TEXT = "V"  # a string that itself starts with MARK


class Tagged(NamedTuple):
    """A scalar that plain JSON cannot hold."""

    tag: Tag
    text: str

    def value(self) -> Any:
        """As Python holds a value of that SQL type. UNDEFINED is None."""
        try:
            return _READERS[self.tag](self.text)
        except (ValueError, OverflowError):
            raise errors.not_supported("a VARIANT that holds a year before 1 or after 9999") from None


UNDEFINED = Tagged(Tag.UNDEFINED, "")


def encode(value: Any) -> str:
    """The stored form of a Python value. None is JSON null, and an aware datetime a TIMESTAMP_LTZ."""
    if isinstance(value, dict):
        return _encode_object(value)
    if isinstance(value, Tagged):
        return quoted(MARK + value.tag.value + value.text)
    if isinstance(value, (list, tuple)):
        return _encode_array(value)
    if isinstance(value, str) and not value.startswith(MARK):
        return quoted(value)
    if value is None or isinstance(value, int):
        return json.dumps(value)
    if isinstance(value, Decimal):
        return _encode_decimal(value)
    return encode(_tagged(value))


def decode(stored: str) -> Any:
    """Nested dicts and lists of None, bool, int, Decimal, str and Tagged."""
    try:
        return _untag(_DECODER.decode(stored))
    except RecursionError:
        return _decode_in_a_loop(stored)


def quoted(text: str) -> str:
    """A JSON string, as a key is stored."""
    written = _ENCODER.encode(text)
    if "\\u00" not in written:
        return written
    return _ESCAPE.sub(lambda found: f"\\u00{found[1].upper()}" if found[1] else found[0], written)


def encode_keys(keys: Iterable[str]) -> str:
    """A JSON array of keys, written and ordered as in a stored object."""
    return "[" + ",".join(map(quoted, sorted(keys))) + "]"


@stack.recursive
def _encode_object(members: dict[str, Any]) -> str:
    return "{" + ",".join(f"{quoted(key)}:{encode(members[key])}" for key in sorted(members)) + "}"


@stack.recursive
def _encode_array(items: Sequence[Any]) -> str:
    return "[" + ",".join(map(encode, items)) + "]"


def _encode_decimal(value: Decimal) -> str:
    digits = format(value, "f") if value else "0"
    if "." in digits:
        digits = digits.rstrip("0").rstrip(".")
    is_bare = "." not in digits or re.fullmatch(BARE_FRACTION, digits)
    return digits if is_bare else encode(Tagged(Tag.DECIMAL, digits))


def _tagged(value: Any) -> Tagged:
    if isinstance(value, str):
        return Tagged(Tag.TEXT, value)
    if isinstance(value, float):
        return Tagged(Tag.DOUBLE, repr(value))
    if isinstance(value, (bytes, bytearray)):
        return Tagged(Tag.BINARY, value.hex().upper())
    if isinstance(value, datetime):
        if value.tzinfo is None:
            return Tagged(Tag.TIMESTAMP_NTZ, _clock_text(str(value)))
        utc = value.astimezone(timezone.utc).replace(tzinfo=None)
        return Tagged(Tag.TIMESTAMP_LTZ, _clock_text(str(utc)))
    if isinstance(value, date):
        return Tagged(Tag.DATE, value.isoformat())
    if isinstance(value, time):
        return Tagged(Tag.TIME, _clock_text(str(value)))
    raise TypeError(f"a VARIANT cannot hold a {type(value).__name__}")


def _clock_text(iso: str) -> str:
    return iso.rstrip("0") if "." in iso else iso


def _untag(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _untag(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_untag(item) for item in value]
    if isinstance(value, str) and value.startswith(MARK):
        tag = Tag(value[1])
        return value[2:] if tag is Tag.TEXT else Tagged(tag, value[2:])
    return value


def _decode_in_a_loop(stored: str) -> Any:
    """Slower than `json`, which cannot read a value that is nested many hundreds deep."""
    open_values: list[list[Any]] = [[]]
    for token in TOKEN.findall(stored):
        if token in ("[", "{"):
            open_values.append([])
            continue
        if token == "]":
            value: Any = open_values.pop()
        elif token == "}":
            members = open_values.pop()
            value = dict(zip(members[::2], members[1::2], strict=True))
        elif token.endswith(":"):
            value = json.loads(token[:-1])
        else:
            value = _untag(_DECODER.decode(token))
        open_values[-1].append(value)
    return open_values[0][0]


def _read_time(text: str) -> time:
    whole, _, fraction = text.partition(".")
    return fine_times.with_fraction(time.fromisoformat(whole), fraction)


def _read_timestamp(text: str) -> datetime:
    whole, _, fraction = text.partition(".")
    return fine_times.with_fraction(datetime.fromisoformat(whole), fraction)


def _read_timestamp_tz(text: str) -> datetime:
    utc, _, minutes = text.rpartition(" ")
    offset = timedelta(minutes=int(minutes))
    return (_read_timestamp(utc) + offset).replace(tzinfo=timezone(offset))


_READERS: dict[Tag, Callable[[str], Any]] = {
    Tag.DOUBLE: float,
    Tag.DECIMAL: Decimal,
    Tag.BINARY: bytes.fromhex,
    Tag.DATE: date.fromisoformat,
    Tag.TIME: _read_time,
    Tag.TIMESTAMP_NTZ: _read_timestamp,
    Tag.TIMESTAMP_LTZ: lambda text: _read_timestamp(text).replace(tzinfo=timezone.utc),
    Tag.TIMESTAMP_TZ: _read_timestamp_tz,
    Tag.UNDEFINED: lambda _: None,
    Tag.TEXT: str,
}
