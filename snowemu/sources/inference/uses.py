"""Notes on the slots behind a term how SQL uses it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from itertools import pairwise

from snowemu.engine import DataType, Kind, types
from snowemu.sources.inference.constants import Constant, converted, truncated, type_of
from snowemu.sources.inference.slots import Slot, Weight, add_once
from snowemu.sources.inference.terms import Either, Fingerprint, Literal, Term, Through, child_of

_MOST_LITERALS = 20
_MOST_APART = 50
_PARENT = re.compile("PARENT|MANAGER|REPORTS|SUPERVISOR|SUPERIOR|BOSS|MASTER", re.IGNORECASE)


def read_as(term: Term, data_type: DataType, weight: Weight = Weight.CERTAIN) -> None:
    for slot in term.untyped:
        slot.read_as(data_type, weight)


def taken_as(term: Term, data_type: DataType) -> None:
    """By a function that converts nothing."""
    read_as(term, data_type)
    for slot in term.raw:
        slot.needs_own_type = True


def as_number(term: Term) -> None:
    read_as(term, types.INTEGER)
    for slot in term.raw:
        slot.needs_number = True


def as_text(term: Term) -> None:
    for slot in term.raw:
        slot.needs_text = True


def as_document(term: Term) -> None:
    for slot in term.raw:
        slot.needs_variant = True


def as_object(term: Term) -> None:
    as_document(term)
    for slot in term.carried:
        slot.has_keys = True


def required(term: Term, *, unique: bool = False) -> None:
    for slot in key_slots(term):
        slot.is_required = True
        slot.is_unique |= unique


def member(document: Term, key: str | None) -> Term:
    as_document(document)
    return child_of(document, key)


def within(term: Term, low: int | None, high: int) -> None:
    for slot in term.carried:
        if low is not None and slot.low is None:
            slot.low = Decimal(low)
        if not isinstance(slot.high, Decimal) or slot.high > high:
            slot.high = Decimal(high)


def spelled(slots: Sequence[Slot], time_type: DataType, format_name: str) -> None:
    for slot in slots:
        slot.read_as(time_type, Weight.CERTAIN)
        slot.format = slot.format or format_name


def shaped(term: Term, pattern: str, *, is_required: bool = False) -> None:
    """A pattern `is_required` if other texts fail the statement. Otherwise the longest wins."""
    for slot in term.untyped:
        if is_required or not (slot.needs_pattern or len(slot.pattern or "") >= len(pattern)):
            slot.pattern, slot.needs_pattern = pattern, is_required


def cut_short(term: Term) -> None:
    for slot in term.untyped:
        slot.is_cut_short = True


def written_into_sql(term: Term) -> None:
    for slot in term.carried:
        slot.is_written_into_sql = True


def given(term: Term, value: Constant) -> None:
    """The value is cast to the term's own type, and must come through whole."""
    number = None if isinstance(value, bool) else converted(value, types.FLOAT)
    has_time = isinstance(time := converted(value, types.DATE), datetime) and time != truncated(time, "DAY")
    for slot in term.raw:
        if isinstance(number, Decimal) and number != number.to_integral_value():
            slot.read_as(types.number(18, 2) if number == round(number, 2) else types.FLOAT, Weight.CERTAIN)
        elif has_time:
            slot.read_as(types.TIMESTAMP_NTZ, Weight.CERTAIN)
        elif data_type := type_of(value):
            slot.read_as(data_type, Weight.LIKELY)
            slot.needs_text |= data_type is types.TEXT


def occurs(term: Term, value: Constant) -> None:
    for slot in term.carried:
        if value is not None and len(slot.literals) < _MOST_LITERALS:
            add_once(slot.literals, value)


def meet(terms: Sequence[Term]) -> None:
    """The values are compared or merged, so their types agree."""
    known = [term.type for term in terms if term.type and not term.type.is_semi_structured]
    # A type that text converts to decides, as it does on Snowflake.
    common = next((each for each in known if each.kind is not Kind.TEXT), None)
    has_words = any(isinstance(term, Literal) and term.type is types.TEXT for term in terms)
    may_be_flags = common is types.INTEGER and all(
        isinstance(term, Literal) and term.value in (0, 1) for term in terms if term.type
    )
    for term in terms:
        if has_words:
            read_as(term, types.TEXT, Weight.LIKELY if term.raw else Weight.FAINT)
            as_text(term)
        elif common:
            read_as(term, common, Weight.FAINT if may_be_flags else Weight.LIKELY)
        elif known:
            read_as(term, types.TEXT, Weight.FAINT)
            as_text(term)
    for first, second in pairwise(term.untyped[0] for term in terms if term.untyped):
        if first is not second:
            add_once(first.alike, second)
            add_once(second.alike, first)


def compared(operator: str, left: Term, right: Term) -> None:
    meet((left, right))
    for term, other in ((left, right), (right, left)):
        if isinstance(other, Literal):
            occurs(term, other.value)
            if str(other.value).lower() in ("true", "false"):
                read_as(term, types.BOOLEAN, Weight.FAINT)
            if other.value and other.type is types.TEXT:
                read_as(term, types.TEXT, Weight.LIKELY)
    if operator == "=":
        _joined(left, right)
    elif operator != "!=" and left.carried and right.carried:
        earlier, later = (left, right) if operator.startswith("<") else (right, left)
        for slot in earlier.carried:
            slot.precedes = True
        for slot in later.carried:
            slot.follows = True


def _joined(left: Term, right: Term) -> None:
    lefts, rights = key_slots(left), key_slots(right)
    if not (lefts and rights):
        return
    if lefts[0].table is rights[0].table and _names_parent(lefts) != _names_parent(rights):
        linked_in_a_tree(lefts, rights)
    if len(lefts) == len(rights):
        pairs = list(zip(lefts, rights, strict=True))
    else:
        pairs = [(slot, rights[0]) for slot in lefts] + [(lefts[0], slot) for slot in rights]
    for first, second in pairs:
        if first is not second:
            add_once(first.joins, second)
            add_once(second.joins, first)


def _names_parent(slots: Sequence[Slot]) -> bool:
    return any(_PARENT.search(slot.name) for slot in slots)


def linked_in_a_tree(first: Sequence[Slot], second: Sequence[Slot]) -> None:
    """One side is a row's key, and the other that of its parent."""
    sides = [slot for slot in first if slot not in second], [slot for slot in second if slot not in first]
    if all(sides):
        keys, parents = sorted(sides, key=lambda side: (_names_parent(side), len(side[0].name)))
        for slot in keys:
            slot.is_unique = True
        for slot in parents:
            slot.is_parent_key = True


def kept_apart(slots: Sequence[Slot]) -> None:
    generated = [slot for slot in dict.fromkeys(slots) if slot.is_generated][:_MOST_APART]
    for position, slot in enumerate(generated):
        for earlier in generated[:position]:
            if slot not in earlier.apart_from:
                add_once(slot.apart_from, earlier)


def key_slots(key: Term) -> list[Slot]:
    """The slots whose values a key is, or is made of."""
    found: dict[Slot, None] = {}
    pending, seen = [key], set()
    while pending:
        term = pending.pop()
        if term not in seen:
            seen.add(term)
            found.update(dict.fromkeys(term.carried))
            if not term.carried and isinstance(term, Fingerprint | Through | Either):
                pending += reversed(term.parts)
    return list(found)
