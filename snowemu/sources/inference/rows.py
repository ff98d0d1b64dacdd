"""Row n of every source table, as far as conditions have been put on it."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from snowemu.engine import Kind, types
from snowemu.sources.inference.cells import MIRRORED, Cell, Choice, Condition, Special, Usual, holds
from snowemu.sources.inference.columns import content_of, file_value, is_within_limits
from snowemu.sources.inference.constants import Constant, Moment, converted, from_client, shifted, truncated
from snowemu.sources.inference.slots import Draft, Existing, Slot
from snowemu.sources.tables import Column, Example, Value

_ABSENT = object()
_ORDERINGS = "orderings"


class Row:
    """A row that `is_written` is in the file, and takes no new values."""

    def __init__(self, number: int, columns: dict[Slot, Column], now: Moment, *, is_written: bool) -> None:
        self.number = number
        self.is_written = is_written
        self._columns, self.now = columns, now
        self._facts: dict[Hashable, Any] = {}
        self.keeps_its_day = False
        """While it is set, no time may be moved to another recent day."""
        self._trail: list[tuple[Hashable, Any]] = []

    # Trying, and taking back.

    def attempt(self, action: Callable[[], bool]) -> bool:
        """The row is as it was, unless the action succeeds."""
        mark, succeeded = len(self._trail), False
        try:
            succeeded = action()
            return succeeded
        finally:
            while not succeeded and len(self._trail) > mark:
                key, before = self._trail.pop()
                if before is _ABSENT:
                    del self._facts[key]
                else:
                    self._facts[key] = before

    def note(self, key: Hashable, value: Any) -> None:
        self._trail.append((key, self._facts.get(key, _ABSENT)))
        self._facts[key] = value

    def noted(self, key: Hashable) -> Any:
        return self._facts.get(key)

    # Conditions on slots.

    def require(self, slot: Slot, kind: str, operand: Any = None) -> bool:
        cell = self._cell(slot)
        if kind in MIRRORED and not cell.content.is_semi_structured:
            as_held = converted(operand, cell.content)
            if as_held is None:  # a word is not among numbers or dates, and nothing is known of the rest
                return kind != "=" or not isinstance(operand, str) or cell.content.kind is Kind.TIME
            operand = operand if cell.content.kind is Kind.TEXT else as_held
        if (kind, operand) in cell.conditions:
            return True
        return self._put(replace(cell, conditions=(*cell.conditions, (kind, operand))))

    def relate(self, comparison: str, left: Slot, right: Slot) -> bool:
        if left.is_parent_key or right.is_parent_key:
            return True  # it leads to another row
        first, second = self._cell(left), self._cell(right)
        if right in first.slots:
            return comparison in ("=", "<=", ">=")
        if comparison == "=":
            return self._put(first.merged(second)) and self.require(left, "not null")
        if comparison == "!=":
            return self.require(left, "apart", right) or self.require(right, "apart", left)
        self._note_ordering(comparison, left, right)
        return self.require(left, "not null") and self.require(right, "not null")

    def _note_ordering(self, comparison: str, left: Slot, right: Slot) -> None:
        self.note(_ORDERINGS, (*(self.noted(_ORDERINGS) or ()), (comparison, left, right)))

    def _put(self, cell: Cell) -> bool:
        choice = cell.choice(self.number, self.now)
        if choice is Special.IMPOSSIBLE:
            return False
        if self.keeps_its_day and isinstance(choice, Moment) and self._row_of(choice) != self.number:
            return False
        if self.is_written and choice is not Special.GENERATED and cell.usual:
            return False
        for slot in cell.slots:
            self.note(slot, cell)
        return True

    def _cell(self, slot: Slot) -> Cell:
        if slot not in self._facts:
            self.note(slot, self._new_cell(slot))
            if slot.parent and slot.parent.is_generated and not self.is_written:
                self.relate("=", slot, slot.parent)  # so that an example's key has its parent
            for lesser, greater in slot.orderings:
                if lesser.table is greater.table and content_of(self._columns[slot]).is_temporal:
                    self._note_ordering("<", lesser, greater)
        cell: Cell = self._facts[slot]
        return cell

    def _new_cell(self, slot: Slot) -> Cell:
        if isinstance(slot.table, Existing):
            values = slot.table.values(slot.name)
            found: list[Condition] = [("in", values)] + ([] if None in values else [("not null", None)])
            return Cell((slot,), slot.stated or types.TEXT, frozenset(), (), tuple(found))
        column = self._columns[slot]
        content = content_of(column)
        limits: list[Condition] = [("fits", lambda value: file_value(value, content, self.now) is not None)]
        if slot.needs_pattern and column.pattern:
            form = re.compile("[0-9]+".join(map(re.escape, column.pattern.split("{n}"))))
            limits.append(("fits", lambda value: form.fullmatch(str(value))))
        if slot.limits and not slot.entry:
            limits.append(("fits", lambda value: is_within_limits(slot, value)))
        if column.values:
            limits.append(("in", dict.fromkeys(map(self._constant, column.values))))
        if column.not_null:
            limits.append(("not null", None))
        for kind, bound in (("at least", column.min), ("at most", column.max)):
            if bound is not None:
                limits.append((kind, self._constant(bound)))
        written = self._written(slot)
        if written is None:
            return Cell((slot,), content, frozenset(), (), (("null", None),))
        usual = self._usual(slot, column) if written is _ABSENT else Usual(self._constant(written), "written")
        return Cell((slot,), content, frozenset([usual]), tuple(limits))

    def _written(self, slot: Slot) -> Any:
        """What the file's example gives it."""
        entry = slot.table.entry if isinstance(slot.table, Draft) else None
        found: Any = entry.examples.get(self.number, {}) if entry else {}
        for key in filter(None, slot.path):
            found = found.get(key, _ABSENT) if isinstance(found, dict) else _ABSENT
        return _ABSENT if isinstance(found, dict) else found

    def _constant(self, value: object) -> Constant:
        return self.now + value if isinstance(value, timedelta) else from_client(value)

    def _usual(self, slot: Slot, column: Column) -> Usual:
        content = content_of(column)
        is_aligned = column.joined or column.unique
        settings = (tuple(column.values), column.min, column.max, column.pattern)
        is_plain = settings == ((), None, None, None)
        if is_plain and (content.is_timestamp or content.kind is Kind.DATE):
            noon = self.now.replace(hour=12, minute=0, second=0)
            return Usual(noon - timedelta(days=self.number - 1) + (column.offset or timedelta()), None)
        if is_plain and is_aligned and (content.is_numeric or content.kind is Kind.TEXT):
            return Usual(Decimal(self.number), None)
        if column.pattern and (is_aligned or slot.needs_pattern):
            return Usual(column.pattern.replace("{n}", str(self.number)), None if is_aligned else slot)
        may_be: tuple[Value, ...] = (*column.values, *column.includes)
        if content.kind is Kind.BOOLEAN:
            may_be = (True, False)
        if column.pattern:
            may_be = (*may_be, column.pattern.replace("{n}", str(self.number)))
        return Usual(None, settings if is_aligned else slot, tuple(map(self._constant, may_be)))

    # The values.

    def examples(self) -> dict[Slot, Constant]:
        """The values that the generator would not give by itself."""
        self._choose_existing_rows()
        for _ in range(2):  # moving one time may move the next
            for comparison, left, right in self.noted(_ORDERINGS) or ():
                self._put_in_order(comparison, left, right)
        found = {}
        for slot in [key for key in self._facts if isinstance(key, Slot) and key.is_generated]:
            choice = self._choice(slot)
            if not isinstance(choice, Special):
                found[slot] = choice
        return found

    def row_of_its_day(self) -> int:
        """The number of the row that the generator gives the times which this one needs, or else 0."""
        slots = [key for key in self._facts if isinstance(key, Slot) and key.is_generated]
        times = [self._choice(slot) for slot in slots if self._cell(slot).content.is_temporal]
        numbers = [self._row_of(time) for time in times if isinstance(time, Moment)]
        return max((number for number in numbers if number < self.number), default=0)

    def _row_of(self, time: datetime) -> int:
        return (self.now.date() - time.date()).days + 1

    def _choice(self, slot: Slot) -> Choice:
        return self._cell(slot).choice(self.number, self.now)

    def _value(self, slot: Slot) -> Constant:
        choice = self._choice(slot)
        if not isinstance(choice, Special):
            return choice
        return next((usual.value for usual in self._cell(slot).usual), None)

    def _put_in_order(self, comparison: str, left: Slot, right: Slot) -> None:
        first, second = self._value(left), self._value(right)
        if isinstance(first, datetime) and isinstance(second, datetime):
            # Either may be cut to its date, so they fall on different days.
            comparison = comparison.removesuffix("=")
            first, second = truncated(first, "DAY"), truncated(second, "DAY")
        if holds(comparison, first, second):
            return
        for fixed, moved, kind in ((left, right, MIRRORED[comparison]), (right, left, comparison)):
            value = self._value(fixed)
            if value is None and self._cell(fixed).content.is_numeric:
                value = Decimal(self.number)
            if value is not None and self._pin(fixed, value, moved, kind):
                return

    def _pin(self, fixed: Slot, value: Constant, moved: Slot, kind: str) -> bool:
        bound = value
        if isinstance(value, datetime) and kind in ("<", ">"):
            bound = shifted(truncated(value, "DAY"), timedelta(days=kind == ">"))
        return self.attempt(lambda: self.require(fixed, "=", value) and self.require(moved, kind, bound))

    def _choose_existing_rows(self) -> None:
        """The slots of a table that is already there take their values from one of its rows."""
        mentions: dict[Existing, list[Slot]] = {}
        for key in self._facts:
            if isinstance(key, Slot) and isinstance(key.table, Existing):
                mentions.setdefault(key.table, []).append(key)
        for table, slots in mentions.items():
            rows = table.rows()
            if len(slots) == 1 or not any(self._cell(slot).usual for slot in slots):
                continue
            for slot in slots:
                rows = _suiting(rows, slot.name, self._cell(slot))
            for slot in slots:
                if isinstance(wanted := self._value(slot), datetime):
                    rows = [_nearest(rows, slot.name, wanted)]
            chosen = rows[self.number % len(rows)] if rows else {}
            for slot in slots:
                if (value := chosen.get(slot.name)) is not None:
                    self.attempt(lambda: self.require(slot, "=", value))  # noqa: B023


def _suiting(rows: list[dict[str, Constant]], column: str, cell: Cell) -> list[dict[str, Constant]]:
    """The rows whose value the cell allows, or all if there is none."""
    if len(cell.slots) == 1 and all(kind in ("in", "not null") for kind, _ in cell.conditions):
        return [row for row in rows if row[column] is not None] or rows
    allowed = set(filter(cell.allows, {row[column] for row in rows}))
    return [row for row in rows if row[column] in allowed] or rows


def _nearest(rows: list[dict[str, Constant]], column: str, wanted: datetime) -> dict[str, Constant]:
    def distance(row: dict[str, Constant]) -> timedelta:
        value = row[column]
        return abs(value - wanted) if isinstance(value, datetime) else timedelta.max

    return min(rows, key=distance)


def put_example(example: Example, slot: Slot, value: Any) -> None:
    *outer, last = filter(None, slot.path)
    for key in outer:
        inner = example.setdefault(key, {})
        if not isinstance(inner, dict):
            return
        example = inner
    example.setdefault(last, value)
