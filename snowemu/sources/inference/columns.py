"""The file's entry for one slot: its values, bounds and form."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import islice

from snowemu.engine import DataType, Kind, types
from snowemu.sources.inference.cells import NEGATED, holds
from snowemu.sources.inference.column_types import Typing
from snowemu.sources.inference.constants import Constant, Moment, converted, from_client, shifted
from snowemu.sources.inference.slots import Existing, Slot
from snowemu.sources.tables import Column, Value

_MOST_VALUES = 12
_MARGIN = timedelta(days=2)
_HALF_A_PERIOD = timedelta(days=20)
"""So that a start and an end are a month apart, which models divide by."""
_ADULT_AGE = timedelta(days=11_000)
_USUAL_PAST = timedelta(days=760)
_STARTS = re.compile(r"START|BEGIN|_FROM$|ADMI", re.IGNORECASE)
_BIRTHS = re.compile(r"BIRTH|(^|_)DOB$", re.IGNORECASE)
_ENDS = re.compile(r"(^|_)END|_TO$|EXPIR|UNTIL", re.IGNORECASE)


def content_of(column: Column) -> DataType:
    return column.holds or column.type


def file_value(value: Constant, content: DataType, now: datetime) -> Value:
    """As the file holds it. None if the column cannot."""
    if content.is_semi_structured:
        return value if isinstance(value, str | bool) else _plain_number(value)
    held = converted(value, content)
    if isinstance(held, Moment):
        return held.date() - now.date()
    if isinstance(held, datetime):
        return held.date() if content.kind is Kind.DATE else held
    if isinstance(held, Decimal) and content.kind is Kind.NUMBER:
        fits = abs(held) < 10**content.integer_digits and held == round(held, min(content.scale, 9))
        return _plain_number(held) if fits else None
    if isinstance(held, str) and len(held) > content.length:
        return None
    return _plain_number(held) if isinstance(held, Decimal) else held


def _plain_number(value: Constant) -> Value:
    return int(value) if isinstance(value, Decimal) and value == value.to_integral_value() else value


def column_for(slot: Slot, typing: Typing, now: datetime) -> Column:
    stored, content = typing.stored, typing.content
    column = Column(stored, slot.doubt or ("type" if typing.is_guess else None), not_null=slot.is_required)
    if slot.is_always_null:
        return Column(stored, values=[None])
    if content.is_semi_structured:
        is_bare_text = stored.kind is Kind.TEXT and not (slot.fields or slot.elements)
        column.holds = types.OBJECT if is_bare_text else None
        return column
    if stored.kind is not content.kind and not (typing.is_guess and stored.is_semi_structured):
        column.holds = content
        column.format = slot.format if content.is_temporal else None
    if stored.kind is Kind.TEXT and not content.is_temporal:
        _give_pattern(column, slot)
    if slot.is_parent_key:
        column.parent = True
        return column
    if not slot.needs_pattern:
        _give_values(column, slot, now)
    content = content_of(column)
    column.unique = slot.is_unique and is_plentiful(column)
    column.joined = any(other.is_generated for other in slot.joins)
    column.joined |= typing.meets_numbers and content.kind is Kind.TEXT  # which makes it digits
    column.joined |= slot.is_unique and not column.unique
    if content.is_timestamp or content.kind is Kind.DATE:
        column.offset = _offset(slot, is_joined=column.joined)
        if any(operator[0] == "<" and isinstance(bound, Moment) for operator, bound in slot.limits):
            column.offset = min(column.offset or -_MARGIN, -_MARGIN)  # in the past, in any time zone
    return column


def is_plentiful(column: Column) -> bool:
    """Whether it has a different value for every row."""
    content = content_of(column)
    if content.kind is Kind.BOOLEAN or (content.kind is Kind.TEXT and content.length < 3):
        return False
    return not column.values and column.max is None and "{n}" in (column.pattern or "{n}")


def _give_pattern(column: Column, slot: Slot) -> None:
    pattern = slot.pattern or slot.split_pattern
    if pattern and len(pattern) < column.type.length:
        slot.needs_pattern |= content_of(column).is_numeric
        column.holds, column.pattern = None, pattern
    elif slot.is_cut_short and column.holds is None and not (slot.joins or slot.is_unique):
        column.pattern = "{n}"  # as keys have anyway. Other texts end in their number.


def _give_values(column: Column, slot: Slot, now: datetime) -> None:
    content = content_of(column)

    def listed(constants: Iterable[Constant]) -> list[Value]:
        allowed = [each for each in constants if is_within_limits(slot, each)]
        values = dict.fromkeys(file_value(constant, content, now) for constant in allowed)
        return [value for value in values if value is not None and not (slot.is_divisor and value == 0)]

    column.values = listed(slot.accepted or _implied_values(slot, content))
    low, high = _bounds(slot, content, now)
    if column.values:
        column.pattern = None
    elif low is not None or high is not None:
        is_ordered = low is None or high is None or low <= high  # type: ignore[operator]
        if is_ordered and (content.is_numeric or content.is_temporal):
            column.min, column.max = file_value(low, content, now), file_value(high, content, now)
    elif not (content.kind is Kind.BOOLEAN or content.is_temporal or slot.is_unique or slot.pattern):
        column.includes = listed(slot.literals)[:_MOST_VALUES]


def is_within_limits(slot: Slot, value: Constant) -> bool:
    """A limit of another type says nothing."""
    return not any(holds(NEGATED[operator], value, operand) for operator, operand in slot.limits)


def _bounds(slot: Slot, content: DataType, now: datetime) -> tuple[Constant, Constant]:
    """A limit becomes a bound only if the generator's usual values would break it."""
    low, high = converted(slot.low, content), converted(slot.high, content)
    least: Constant = Decimal(1) if content.is_numeric else now - _USUAL_PAST
    greatest: Constant = Decimal(100) if content.is_numeric else now - _MARGIN
    for operator, operand in slot.limits:
        bound = converted(operand, content)
        if not isinstance(bound, Decimal | datetime):
            continue
        if operator[0] == ">" and not holds(operator, least if low is None else low, bound):
            low = _nearest(operator, bound, content)
        elif operator[0] == "<" and not holds(operator, greatest if high is None else high, bound):
            high = _nearest(operator, bound, content)
    return low, high


def _nearest(operator: str, bound: Decimal | datetime, content: DataType) -> Constant:
    """The value of the type that is nearest to the bound and meets it."""
    direction = 1 if operator[0] == ">" else -1
    if isinstance(bound, datetime):
        return shifted(bound, timedelta(days=direction))
    step = Decimal(1 if content.kind is Kind.NUMBER and content.scale < 2 else "0.01")
    value = (bound / step).to_integral_value() * step
    return value if holds(operator, value, bound) else value + direction * step


def put_in_order(lesser: Column, greater: Column) -> None:
    """Times get offsets that differ, and numbers ranges that do not meet."""
    contents = content_of(lesser), content_of(greater)
    if all(content.is_timestamp or content.kind is Kind.DATE for content in contents):
        earlier, later = lesser.offset or timedelta(), greater.offset or timedelta()
        if earlier >= later and not lesser.joined:
            lesser.offset = later - _MARGIN or None
        elif earlier >= later and not greater.joined:
            greater.offset = earlier + _MARGIN or None
    elif all(content.is_numeric for content in contents):
        if any(column.values or column.unique or column.joined for column in (lesser, greater)):
            return
        middle = lesser.max if isinstance(lesser.max, int | Decimal) else 10
        if holds("<", from_client(lesser.min or 0), Decimal(middle)) and greater.max is None:
            lesser.max, lesser.includes, greater.includes = middle, [], []
            if not holds(">", from_client(greater.min), Decimal(middle)):
                greater.min = int(middle) + 1


def _implied_values(slot: Slot, content: DataType) -> Sequence[Constant]:
    if content.is_numeric and types.BOOLEAN in slot.contents:
        return Decimal(0), Decimal(1)
    if slot.is_written_into_sql and content.kind is Kind.TEXT and not (slot.joins or slot.is_unique):
        word = re.sub(r"\W+", "_", slot.name.lower())
        return [*(value for value in slot.literals if value), f"{word}_a", f"{word}_b"]
    if content.is_temporal:
        return ()
    for other in filter(None, (slot.parent, *slot.joins)):
        if isinstance(other.table, Existing) and (other is slot.parent or not slot.is_unique):
            found = other.table.values(other.name)
            wanted = [value for value in slot.literals if value in found]
            return [*wanted, *islice(found, _MOST_VALUES)][:_MOST_VALUES]
    return ()


def _offset(slot: Slot, *, is_joined: bool) -> timedelta | None:
    """Joined times with different offsets still meet, in other rows."""
    if _BIRTHS.search(slot.name):
        return None if is_joined else -_ADULT_AGE
    if _STARTS.search(slot.name):
        return None if is_joined else -_HALF_A_PERIOD
    if _ENDS.search(slot.name):
        return _HALF_A_PERIOD
    if is_joined or slot.precedes == slot.follows:
        return None
    return -_MARGIN if slot.precedes else _MARGIN
