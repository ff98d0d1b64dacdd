"""The value that some joined slots share in one row, as the conditions that it must meet."""

from __future__ import annotations

import enum
import itertools
import operator
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from snowemu.engine import DataType, Kind, types
from snowemu.sources.inference.constants import Constant, Moment, converted, shifted
from snowemu.sources.inference.patterns import is_like, text_like
from snowemu.sources.inference.slots import Slot


class Special(enum.Enum):
    GENERATED = enum.auto()
    """Whatever the generator gives the row, so that no example is needed."""
    IMPOSSIBLE = enum.auto()


Choice = Constant | Special
Condition = tuple[str, Any]
"""A comparison and its constant, `null`, `not null`, a `part`, or `apart` and a slot to differ from.

The limits `in`, `at least`, `at most` and `fits` let NULL pass.
"""

NEGATED = {"=": "!=", "<": ">=", ">": "<=", "like": "not like"}
NEGATED |= {opposite: comparison for comparison, opposite in NEGATED.items()}
MIRRORED = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_COMPARE = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_TYPES: tuple[tuple[type, DataType], ...] = (
    (bool, types.BOOLEAN),
    (Decimal, types.FLOAT),
    (datetime, types.DATE),
)
_MOST_TRIED_OF_A_LIST = 50


def holds(comparison: str, left: Constant, right: Constant) -> bool:
    if left is None or right is None:
        return False
    if comparison.endswith("like"):
        return is_like(str(left), str(right)) == (comparison == "like")
    for python_type, data_type in _TYPES:
        if isinstance(left, python_type) or isinstance(right, python_type):
            left, right = converted(left, data_type), converted(right, data_type)
            break
    if left is None or right is None:
        return comparison == "!="
    return bool(_COMPARE[comparison](left, right))


@dataclass(frozen=True)
class Part:
    """A condition on one part of a text that is split."""

    delimiter: str
    position: int
    comparison: str
    value: Constant


def _assembled(parts: list[Part]) -> str:
    pieces = ["1"] * max(part.position for part in parts)
    for part in parts:
        if part.comparison in ("=", "like", "<=", ">="):
            pieces[part.position - 1] = (
                text_like(str(part.value)) if part.comparison == "like" else str(part.value)
            )
    return parts[0].delimiter.join(pieces)


@dataclass(frozen=True)
class Usual:
    """What the generator gives a slot in a row. Slots with equal ones match with no example."""

    value: Constant
    """None if it is not known."""
    origin: object
    may_be: tuple[Constant, ...] = ()
    """The constants of the project's SQL that it might equal."""


@dataclass(frozen=True)
class Cell:
    slots: tuple[Slot, ...]
    content: DataType
    usual: frozenset[Usual]
    limits: tuple[Condition, ...]
    """What the generator already keeps to."""
    conditions: tuple[Condition, ...] = ()

    def merged(self, other: Cell) -> Cell:
        content = other.content if self.content.kind is Kind.TEXT else self.content
        limits, conditions = self.limits + other.limits, self.conditions + other.conditions
        return Cell(self.slots + other.slots, content, self.usual | other.usual, limits, conditions)

    def choice(self, row: int, now: Moment) -> Choice:
        """The plainest value that meets every condition."""
        if any(kind == "apart" and other in self.slots for kind, other in self.conditions):
            return Special.IMPOSSIBLE
        if self._usual_will_do():
            return Special.GENERATED
        return next(filter(self.allows, self._candidates(row, now)), Special.IMPOSSIBLE)

    def allows(self, value: Constant) -> bool:
        return all(_meets(value, condition) for condition in self.conditions + self.limits)

    def _usual_will_do(self) -> bool:
        if len(self.usual) != 1:
            return False
        (usual,) = self.usual
        for condition in self.conditions:
            kind, operand = condition
            if kind == "apart":
                return False
            if usual.value is not None:
                if not _meets(usual.value, condition):
                    return False
            elif kind in ("!=", "not like"):
                if not all(holds(kind, value, operand) for value in usual.may_be):
                    return False
            elif kind != "not null":
                return False
        return True

    def _candidates(self, row: int, now: Moment) -> Iterator[Constant]:
        for kind, operand in self.conditions:
            if kind in ("=", "null"):
                yield operand
                return
        is_apart = any(kind == "apart" for kind, _ in self.conditions)
        if not is_apart:
            yield from sorted((each.value for each in self.usual if each.value is not None), key=str)
        if parts := [operand for kind, operand in self.conditions if kind == "part"]:
            yield _assembled(parts)
        patterns = [text_like(operand) for kind, operand in self.conditions if kind == "like"]
        yield from (*patterns, " ".join(patterns)) if patterns else ()
        yield from self._fillers(9000 + row if is_apart else row, now)
        for kind, operand in self.conditions + self.limits:
            if kind in _COMPARE or kind in ("at least", "at most"):
                yield from _around(operand, -1 if kind in ("<", "<=", "at most") else 1)
            elif kind == "in":
                start, count = row % max(len(operand), 1), min(len(operand), _MOST_TRIED_OF_A_LIST)
                yield from itertools.islice(itertools.cycle(operand), start, start + count)

    def _fillers(self, number: int, now: Moment) -> tuple[Constant, ...]:
        if self.content.kind is Kind.BOOLEAN:
            return True, False
        if self.content.is_temporal:
            return now - timedelta(days=number - 1), now
        return (Decimal(number),) if self.content.is_numeric else (str(number),)


def _around(bound: Constant, direction: int) -> tuple[Constant, ...]:
    if isinstance(bound, datetime):
        return shifted(bound, timedelta(days=direction)), bound
    if isinstance(bound, Decimal):
        return bound + direction, bound, bound + Decimal("0.5") * direction
    return (bound,)


def _meets(value: Constant, condition: Condition) -> bool:
    kind, operand = condition
    if kind in ("null", "not null"):
        return (value is None) == (kind == "null")
    if kind == "apart":
        return True
    if kind == "part":
        pieces = [*str(value).split(operand.delimiter), *[""] * operand.position]
        return value is not None and holds(operand.comparison, pieces[operand.position - 1], operand.value)
    if kind == "fits":
        return value is None or bool(operand(value))
    if kind == "in":
        return value is None or _is_among(value, operand)
    if kind in ("at least", "at most"):
        return value is None or holds(">=" if kind == "at least" else "<=", value, operand)
    return holds(kind, value, operand)


def _is_among(value: Constant, values: dict[Constant, None]) -> bool:
    if value in values:
        return True
    if isinstance(value, datetime):
        return value.replace(hour=0, minute=0, second=0) in values
    other = converted(value, types.TEXT if isinstance(value, Decimal) else types.FLOAT)
    return other is not None and other in values
