"""The places in source tables that SQL reads, and what has been learnt of each."""

from __future__ import annotations

import enum
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from snowemu.engine import DataType, Name
from snowemu.sources.inference.constants import Constant
from snowemu.sources.tables import Column, Table

_ANY_KEY = "any_key"


class Weight(enum.IntEnum):
    """How surely a use of a value shows its type."""

    FAINT = 1
    """Any type would do, as for the argument of UPPER."""
    LIKELY = 2
    """It is compared or merged with a value of the type."""
    CERTAIN = 3
    """The statement fails on other values."""


@dataclass(eq=False)
class Draft:
    """A source table whose columns are still being found."""

    name: Name
    columns: dict[str, Slot] = field(default_factory=dict)
    is_declared: bool = True
    """Whether the project has a `source()` for it."""
    entry: Table | None = None
    """What the file already says of it."""
    unique: list[list[Slot]] = field(default_factory=list)
    order: Sequence[str] = ()
    """That of the columns which it faces in a union."""

    def arrange(self, names: Sequence[str]) -> None:
        self.columns = {
            **{name: self.columns[name] for name in names if name in self.columns},
            **self.columns,
        }

    def column(self, name: str) -> Slot:
        if name not in self.columns:
            self.columns[name] = Slot(self, (name,))
        return self.columns[name]


@dataclass(eq=False)
class Existing:
    """One mention in a query of a table whose rows are not ours to choose, such as a seed."""

    rows: Callable[[], list[dict[str, Constant]]]
    values: Callable[[str], dict[Constant, None]]


@dataclass(eq=False)
class Slot:
    """A column, a member of an object in it, or the elements of an array. In `path` those are None."""

    table: Draft | Existing
    path: tuple[str | None, ...]
    fields: dict[str, Slot] = field(default_factory=dict)
    elements: Slot | None = None

    # Its name and type.
    spelling: str | None = None
    """As it was declared, until SQL reads it and so shows its exact name."""
    stated: DataType | None = None
    entry: Column | None = None
    """What the file already says of it, which is never changed."""
    doubt: str | None = None
    contents: dict[DataType, Weight] = field(default_factory=dict)
    """The types that its values are read as."""
    needs_text: bool = False
    needs_variant: bool = False
    needs_number: bool = False
    has_keys: bool = False
    is_list: bool = False
    """Whether its fields are the elements of an array, as the children of an XML element are."""
    needs_own_type: bool = False
    """Whether it is given to a function that would refuse its values as text."""
    alike: list[Slot] = field(default_factory=list)
    """Those that it is compared or merged with."""
    filled_from: Slot | None = None
    """The one whose values a snapshot or model writes into it, and whose type it must therefore have."""

    # Its values.
    format: str | None = None
    split_pattern: str | None = None
    """One with all the parts that are read, if it is split."""
    pattern: str | None = None
    needs_pattern: bool = False
    is_cut_short: bool = False
    """Whether only the start of its text is read, which must then differ from row to row."""
    longest: int | None = None
    literals: list[Constant] = field(default_factory=list)
    sought: list[Constant] = field(default_factory=list)
    """Those of the literals that a model's filter looks for, rather than leaves out."""
    accepted: list[Constant] | None = None
    low: Constant = None
    high: Constant = None
    limits: list[tuple[str, Constant]] = field(default_factory=list)
    """Comparisons with a constant that none of its values may fail."""
    orderings: list[tuple[Slot, Slot]] = field(default_factory=list)
    """Pairs that it is one of, whose first is the lesser in every row."""
    apart_from: list[Slot] = field(default_factory=list)
    """Earlier ones whose values it must not have: in its row, or at all if they are another table's."""
    is_written_into_sql: bool = False
    """Whether Jinja reads its values, most likely to make a column of each."""
    is_divisor: bool = False
    is_unique: bool = False
    is_required: bool = False
    is_always_null: bool = False
    joins: list[Slot] = field(default_factory=list)
    parent: Slot | None = None
    """The column that has each of its values."""
    is_parent_key: bool = False
    """Whether it leads to another row than the one of its own number, as a recursive query needs."""
    precedes: bool = False
    follows: bool = False

    @property
    def name(self) -> str:
        return next(part for part in reversed(self.path) if part is not None)

    @property
    def is_generated(self) -> bool:
        return isinstance(self.table, Draft)

    def child(self, key: str | None) -> Slot:
        if key is None and self.entry and _ANY_KEY in self.fields:
            key = _ANY_KEY
        if key is None:
            self.elements = self.elements or Slot(self.table, (*self.path, None))
            return self.elements
        if key not in self.fields:
            self.fields[key] = Slot(self.table, (*self.path, key))
        return self.fields[key]

    def with_children(self) -> list[Slot]:
        found = [self]
        for slot in found:
            found += slot.fields.values()
            if slot.elements:
                found.append(slot.elements)
        return found

    def settle_documents(self) -> None:
        """What is flattened out of an object is a member of it. A required member needs its document."""
        for slot in self.with_children():
            if slot.elements and (slot.fields or slot.has_keys) and _ANY_KEY not in slot.fields:
                depth = len(slot.path)
                for each in slot.elements.with_children():
                    each.path = (*slot.path, _ANY_KEY, *each.path[depth + 1 :])
                slot.fields[_ANY_KEY], slot.elements = slot.elements, None
        for slot in reversed(self.with_children()):
            children = filter(None, (*slot.fields.values(), slot.elements))
            slot.is_required |= any(child.is_required for child in children)

    def read_as(self, data_type: DataType, weight: Weight) -> None:
        if self.contents.get(data_type, 0) < weight:
            self.contents[data_type] = weight


def add_once(items: list[Any], item: Any) -> None:
    if item not in items:
        items.append(item)
