"""Snowflake's data types."""

from __future__ import annotations

import enum
import functools
import re
from collections.abc import Callable, Iterable

from snowemu.engine.base.frozen import frozen

MAX_PRECISION = 38
DEFAULT_TEXT_LENGTH = 16_777_216
MAX_TEXT_LENGTH = 134_217_728
DEFAULT_BINARY_LENGTH = 8_388_608
MAX_BINARY_LENGTH = 67_108_864


class Kind(enum.Enum):
    NULL = "NULL"
    NUMBER = "NUMBER"
    FLOAT = "FLOAT"
    TEXT = "VARCHAR"
    BINARY = "BINARY"
    BOOLEAN = "BOOLEAN"
    DATE = "DATE"
    TIME = "TIME"
    TIMESTAMP_NTZ = "TIMESTAMP_NTZ"
    TIMESTAMP_LTZ = "TIMESTAMP_LTZ"
    TIMESTAMP_TZ = "TIMESTAMP_TZ"
    VARIANT = "VARIANT"
    OBJECT = "OBJECT"
    ARRAY = "ARRAY"
    MAP = "MAP"
    STRUCTURED_OBJECT = "STRUCTURED_OBJECT"
    STRUCTURED_ARRAY = "STRUCTURED_ARRAY"
    GEOGRAPHY = "GEOGRAPHY"
    GEOMETRY = "GEOMETRY"
    OPAQUE = "OPAQUE"
    """A DuckDB value on its way between two steps of a lowering, such as a list. Users never see one."""

    __hash__ = object.__hash__  # Enum's own is a call into Python


NUMERIC_KINDS = frozenset({Kind.NUMBER, Kind.FLOAT})
TIMESTAMP_KINDS = frozenset({Kind.TIMESTAMP_NTZ, Kind.TIMESTAMP_LTZ, Kind.TIMESTAMP_TZ})
CLOCK_KINDS = TIMESTAMP_KINDS | {Kind.TIME}
TEMPORAL_KINDS = CLOCK_KINDS | {Kind.DATE}
SEMI_STRUCTURED_KINDS = frozenset({Kind.VARIANT, Kind.OBJECT, Kind.ARRAY})
STRUCTURED_KINDS = frozenset({Kind.MAP, Kind.STRUCTURED_OBJECT, Kind.STRUCTURED_ARRAY})
SPATIAL_KINDS = frozenset({Kind.GEOGRAPHY, Kind.GEOMETRY})

_BASIC_NAMES = {Kind.TEXT: "TEXT", Kind.STRUCTURED_OBJECT: "OBJECT", Kind.STRUCTURED_ARRAY: "ARRAY"}
_PLAIN_FIELD_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_$]*")


@frozen
class Member:
    """A part of a structured type: an OBJECT's field, an ARRAY's `element`, or a MAP's `key` or `value`."""

    name: str
    type: DataType
    nullable: bool = True


@frozen
class DataType:
    """`scale` is also the digits of fractional seconds, for TIME and the TIMESTAMPs."""

    kind: Kind
    precision: int = 0
    scale: int = 0
    length: int = 0
    collation: str = ""
    members: tuple[Member, ...] = ()

    @property
    def is_numeric(self) -> bool:
        return self.kind in NUMERIC_KINDS

    @property
    def is_integer(self) -> bool:
        return self.kind is Kind.NUMBER and self.scale == 0

    @property
    def is_timestamp(self) -> bool:
        return self.kind in TIMESTAMP_KINDS

    @property
    def has_clock(self) -> bool:
        """Whether it is TIME or a TIMESTAMP."""
        return self.kind in CLOCK_KINDS

    @property
    def is_temporal(self) -> bool:
        return self.kind in TEMPORAL_KINDS

    @property
    def is_semi_structured(self) -> bool:
        return self.kind in SEMI_STRUCTURED_KINDS

    @property
    def is_structured(self) -> bool:
        return self.kind in STRUCTURED_KINDS

    @property
    def is_document(self) -> bool:
        """Whether it is stored as JSON text."""
        return self.kind in SEMI_STRUCTURED_KINDS or self.kind in STRUCTURED_KINDS

    @property
    def is_spatial(self) -> bool:
        return self.kind in SPATIAL_KINDS

    @property
    def content(self) -> Member:
        """The element of a structured ARRAY, or the value of a MAP."""
        return self.members[-1]

    @property
    def key_type(self) -> DataType:
        """Of a MAP."""
        return self.members[0].type

    @property
    def unstructured(self) -> DataType:
        """The ARRAY or OBJECT that clients are told a structured type is. Any other type is itself."""
        if not self.is_structured:
            return self
        return ARRAY if self.kind is Kind.STRUCTURED_ARRAY else OBJECT

    @property
    def basic_name(self) -> str:
        """As INFORMATION_SCHEMA names the type, with nothing in parentheses."""
        return _BASIC_NAMES.get(self.kind, self.kind.name)

    @property
    def signature_name(self) -> str:
        """As a routine's signature names the type: with its members, but no precision or length."""
        return (
            self.with_members(lambda member: member.signature_name) if self.is_structured else self.kind.value
        )

    def with_members(self, type_text: Callable[[DataType], str]) -> str:
        """A structured type in words, given those for the types of its members."""
        parts = []
        for member in self.members:
            text = type_text(member.type)
            if self.kind is Kind.STRUCTURED_OBJECT:
                text = f"{_field_name(member.name)} {text}"
            is_key = self.kind is Kind.MAP and member.name == "key"
            parts.append(text if member.nullable or is_key else f"{text} NOT NULL")
        return f"{self.basic_name}({', '.join(parts)})"

    @property
    def integer_digits(self) -> int:
        return self.precision - self.scale

    def __str__(self) -> str:
        if self.kind is Kind.NUMBER:
            return f"NUMBER({self.precision},{self.scale})"
        if self.kind in (Kind.TEXT, Kind.BINARY):
            return f"{self.kind.value}({self.length})"
        if self.is_timestamp or self.kind is Kind.TIME:
            return f"{self.kind.value}({self.scale})"
        return self.with_members(str) if self.is_structured else str(self.kind.value)


def _field_name(name: str) -> str:
    return name if _PLAIN_FIELD_NAME.fullmatch(name) else '"' + name.replace('"', '""') + '"'


def array_of(element: DataType, *, nullable: bool = True) -> DataType:
    return DataType(Kind.STRUCTURED_ARRAY, members=(Member("element", element, nullable),))


def map_of(key: DataType, value: DataType, *, nullable: bool = True) -> DataType:
    return DataType(Kind.MAP, members=(Member("key", key, nullable=False), Member("value", value, nullable)))


def object_of(fields: Iterable[Member]) -> DataType:
    return DataType(Kind.STRUCTURED_OBJECT, members=tuple(fields))


@functools.cache
def number(precision: int = MAX_PRECISION, scale: int = 0) -> DataType:
    """NUMBER(precision, scale), with the precision held to what Snowflake can represent."""
    return DataType(Kind.NUMBER, min(max(precision, scale, 1), MAX_PRECISION), scale)


@functools.lru_cache(maxsize=1024)
def text(length: int = DEFAULT_TEXT_LENGTH, collation: str = "") -> DataType:
    return DataType(Kind.TEXT, length=min(length, MAX_TEXT_LENGTH), collation=collation)


def binary(length: int = DEFAULT_BINARY_LENGTH) -> DataType:
    return DataType(Kind.BINARY, length=min(length, MAX_BINARY_LENGTH))


NULL = DataType(Kind.NULL)
INTEGER = number()
FLOAT = DataType(Kind.FLOAT)
TEXT = text()
BINARY = binary()
BOOLEAN = DataType(Kind.BOOLEAN)
DATE = DataType(Kind.DATE)
TIME = DataType(Kind.TIME, scale=9)
TIMESTAMP_NTZ = DataType(Kind.TIMESTAMP_NTZ, scale=9)
TIMESTAMP_LTZ = DataType(Kind.TIMESTAMP_LTZ, scale=9)
TIMESTAMP_TZ = DataType(Kind.TIMESTAMP_TZ, scale=9)
VARIANT = DataType(Kind.VARIANT)
OBJECT = DataType(Kind.OBJECT)
ARRAY = DataType(Kind.ARRAY)
GEOGRAPHY = DataType(Kind.GEOGRAPHY)
GEOMETRY = DataType(Kind.GEOMETRY)
OPAQUE = DataType(Kind.OPAQUE)
