"""Settles the type of each slot, from how it is used or else from its name."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from snowemu.engine import DataType, Kind, types
from snowemu.sources.inference.slots import Slot, Weight

_DECIMAL = types.number(18, 2)
_BY_NAME = (
    (r"^(IS|HAS|WAS|CAN)_|_(DELETED|ENABLED)$", types.BOOLEAN),
    (r"_(AT|TS|TIME|DATETIME|SYNCED)$|TIMESTAMP$|^(DBT_)?VALID_(FROM|TO)$", types.TIMESTAMP_NTZ),
    (r"(^|_)(DATE|DT)$|^DATE_|_ON$", types.DATE),
    (r"(^|_)(ID|COUNT|QUANTITY|QTY|YEAR|AGE|RANK|SIZE)$|^(NUM|NUMBER_OF|COUNT)_", types.INTEGER),
    (r"(^|_)(AMOUNT|PRICE|COST|TOTAL|REVENUE|BALANCE|RATE|USD|LATITUDE|LONGITUDE)$", _DECIMAL),
)


@dataclass(frozen=True)
class Typing:
    stored: DataType
    content: DataType
    """What its values stand for. It differs if a text holds dates, for example."""
    is_guess: bool = False
    meets_numbers: bool = False


def settle_types(slots: Sequence[Slot]) -> dict[Slot, Typing]:
    contents: dict[Slot, DataType] = {}
    origins = {slot: slot.filled_from for slot in slots if slot.filled_from and not slot.stated}
    for slot, origin in origins.items():
        _share_uses(slot, origin)
    for slot in slots:
        if content := _shown_by_use(slot):
            contents[slot] = content
    _pass_on(contents, list(contents))
    shown = set(contents)
    for slot in slots:
        if slot not in contents and (content := _by_name(slot) or _faintly_shown(slot)):
            contents[slot] = content
            _pass_on(contents, [slot])
    typings = {}
    for slot in slots:
        content = contents.get(slot, types.TEXT)
        is_guess = not (slot in shown or slot.stated or slot.needs_variant or content in slot.contents)
        meets_numbers = any(contents.get(other, types.TEXT).is_numeric for other in slot.alike)
        typings[slot] = Typing(_stored(slot, content), content, is_guess, meets_numbers)
    return typings | {slot: typings[origin] for slot, origin in origins.items()}


def _pass_on(contents: dict[Slot, DataType], known: list[Slot]) -> None:
    """To the slots that they meet, and that show no type of their own."""
    for slot in known:
        for other in slot.alike:
            if other not in contents and other.is_generated:
                contents[other] = contents[slot]
                known.append(other)


def _shown_by_use(slot: Slot) -> DataType | None:
    if slot.entry:
        return slot.entry.holds or slot.entry.type
    if slot.stated and slot.stated.kind is not Kind.TEXT and not slot.stated.is_semi_structured:
        return types.TIMESTAMP_NTZ if slot.stated.is_numeric and slot.format else slot.stated
    if slot.pattern and not (slot.fields or slot.elements or slot.needs_own_type):
        return types.TEXT
    if (slot.fields or slot.elements or slot.has_keys) and not _is_cast_to_a_scalar(slot):
        return types.ARRAY if slot.elements else types.OBJECT
    shown = {data_type: weight for data_type, weight in slot.contents.items() if weight > Weight.FAINT}
    converted = [data_type for data_type in shown if data_type.kind is not Kind.TEXT]
    if not converted:
        return types.TEXT if shown else types.OBJECT if slot.needs_variant else None
    strongest = max(shown[data_type] for data_type in converted)
    candidates = [data_type for data_type in converted if shown[data_type] == strongest]
    common = _common(candidates, slot)
    if common.is_temporal and strongest is Weight.CERTAIN and any(each.is_numeric for each in candidates):
        slot.format = slot.format or "epoch_seconds"
        slot.needs_text |= types.DATE in candidates  # a number cannot be cast to a date
        return common if common.is_timestamp else types.TIMESTAMP_NTZ
    return common


def _share_uses(slot: Slot, origin: Slot) -> None:
    for data_type, weight in slot.contents.items():
        origin.read_as(data_type, weight)
    origin.format = slot.format = origin.format or slot.format
    origin.needs_text |= slot.needs_text
    origin.needs_variant |= slot.needs_variant
    origin.needs_number |= slot.needs_number
    origin.needs_own_type |= slot.needs_own_type


def _is_cast_to_a_scalar(slot: Slot) -> bool:
    """A path into a scalar gives NULL, whereas the cast of a document fails."""
    certain = [data_type for data_type, weight in slot.contents.items() if weight is Weight.CERTAIN]
    return any(each.is_numeric or each.is_temporal or each.kind is Kind.BOOLEAN for each in certain)


def _common(candidates: Sequence[DataType], slot: Slot) -> DataType:
    # A cast takes any kind of timestamp, and a union does not.
    is_met = slot.contents.get(types.TIMESTAMP_TZ) is Weight.LIKELY
    if is_met and any(each.is_temporal for each in candidates):
        return types.TIMESTAMP_TZ
    if timestamps := [each for each in candidates if each.is_timestamp]:
        return timestamps[0]
    if any(each.kind is Kind.DATE for each in candidates):
        # Whatever takes a date takes a timestamp.
        has_time = _by_name(slot) is types.TIMESTAMP_NTZ or any(each.is_timestamp for each in slot.contents)
        return types.TIMESTAMP_NTZ if has_time else types.DATE
    if numbers := [each for each in candidates if each.is_numeric]:
        if types.BOOLEAN in slot.contents and not slot.needs_number:
            return types.BOOLEAN  # which can be cast to a number, and compared with one
        if any(each.kind is Kind.FLOAT for each in numbers):
            return types.FLOAT
        has_decimals = any(each.scale for each in numbers) or _by_name(slot) is _DECIMAL
        return _DECIMAL if has_decimals else types.INTEGER
    return min(candidates, key=lambda each: each.is_semi_structured)


def _faintly_shown(slot: Slot) -> DataType | None:
    if types.BOOLEAN in slot.contents:
        return types.BOOLEAN
    return next((each for each in slot.contents if each.kind is not Kind.TEXT), None)


def _by_name(slot: Slot) -> DataType | None:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|\W+", "_", slot.name).upper().removesuffix("__C")
    return next((data_type for pattern, data_type in _BY_NAME if re.search(pattern, words)), None)


def _stored(slot: Slot, content: DataType) -> DataType:
    if slot.stated:
        return slot.stated
    if slot.needs_variant:
        return types.VARIANT
    is_member = len(slot.path) > 1
    if content.is_semi_structured:
        is_parsed = slot.needs_text or (not is_member and slot.contents.get(types.OBJECT))
        return types.TEXT if is_parsed else types.VARIANT
    if content.is_temporal and slot.format and slot.format.startswith("epoch"):
        return types.TEXT if slot.needs_text else types.INTEGER
    if slot.split_pattern and content.is_numeric and not slot.needs_own_type:
        return types.TEXT
    if content.kind is Kind.TEXT or ((slot.needs_text or slot.format) and not slot.needs_own_type):
        return types.text(slot.longest) if slot.longest and content.kind is Kind.TEXT else types.TEXT
    return content
