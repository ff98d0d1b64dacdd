"""What `snowemu_sources.yml` says: the source tables, their columns, and the values that those take.

Generated rows are numbered from 1. In the first half, the *aligned* rows, nothing is NULL and row n of a
`joined` or `unique` column holds the n-th value of its kind: the number n, the text 'n', the n-th of its
`values`, or n - 1 days ago. So row n of one table joins row n of every other, on any columns. The other
rows have repeated keys, keys that match nothing, and NULLs, wherever the column allows them.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any

from snowemu.engine import DataType, Name, types

FILE_NAME = "snowemu_sources.yml"
DEFAULT_ROWS = 100
STAND_INS = {"stage": "an empty internal stage", "procedure": "a procedure that does nothing"}
MOST_ROWS = 10_000_000

Value = str | int | Decimal | bool | date | datetime | timedelta | None
"""A timedelta is a time relative to the clock. In the file it reads `3 days ago` or `in 2 hours`."""

Example = dict[str, "Value | Example"]
"""Values for some columns of one row. A mapping sets members of an object, or of each object in an array."""


@dataclass
class Column:
    """A column, a member of an object, or the elements of an array."""

    type: DataType
    guess: str | None = None
    """What is doubtful about it, in a few words, such as `type from the name`."""

    holds: DataType | None = None
    """The type of the values that it spells, if a text, a number or a VARIANT is read as another."""
    format: str | None = None
    """How it spells a date or time: a format model, or `epoch_seconds`, `epoch_milliseconds` and so on."""
    pattern: str | None = None
    """The form of a text, with `{n}` where its number goes."""
    fields: dict[str, Column] = field(default_factory=dict)
    """The members of an object. A text with `fields` or `elements` holds JSON."""
    elements: Column | None = None

    unique: bool = False
    not_null: bool = False
    joined: bool = False
    parent: bool = False
    """It holds the key of an earlier row, so that the rows form a tree."""
    references: Name | None = None
    """A table's name and one of its columns, which has every value of this one."""

    values: list[Value] = field(default_factory=list)
    """It has no others."""
    includes: list[Value] = field(default_factory=list)
    """These occur, among others."""
    min: Value = None
    max: Value = None
    offset: timedelta | None = None
    """Added to each time, so that an end comes after the start in its row."""

    def member(self, name: str) -> Column:
        """One that is not listed can hold anything."""
        return self.fields.get(name) or Column(types.VARIANT)

    def with_descendants(self) -> Iterator[Column]:
        """It, and its members and elements at every depth."""
        yield self
        for part in (*self.fields.values(), *filter(None, [self.elements])):
            yield from part.with_descendants()


@dataclass
class Table:
    name: Name
    columns: dict[str, Column] = field(default_factory=dict)
    """In order, by exact name."""
    rows: int | None = None
    tidy: bool = False
    """Whether every row is aligned, and has the n-th value of each number and text as if that were a key."""
    guess: str | None = None
    unique: list[list[str]] = field(default_factory=list)
    """Sets of columns whose values never repeat together."""
    examples: dict[int, Example] = field(default_factory=dict)
    """By the number of the row. They are what gets a row through a model's filters."""
    behaviour: dict[str, Any] = field(default_factory=dict)
    """`changes`, `late_by` and `production` as written, for `snowemu compare`."""

    def references(self) -> list[Name]:
        """The columns that its columns, and their members, reference."""
        parts = (part for column in self.columns.values() for part in column.with_descendants())
        return [part.references for part in parts if part.references]


@dataclass
class Sources:
    seed: int = 0
    rows: int = DEFAULT_ROWS
    """For a table that does not say."""
    tables: dict[Name, Table] = field(default_factory=dict)
    stand_ins: dict[Name, str] = field(default_factory=dict)
    """The kind of each other object that the project uses and does not create."""

    def rows_of(self, table: Table) -> int:
        """Unless it is to be empty, a table reaches its last example."""
        stated = self.rows if table.rows is None else table.rows
        return stated and max(stated, max(table.examples, default=0))
