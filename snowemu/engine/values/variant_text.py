"""Prints stored VARIANT values as Snowflake does, with dates, times and bytes in the session's formats."""

from __future__ import annotations

import base64
import functools
import json
import math
import re
from collections.abc import Callable
from datetime import datetime, time
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import msgspec

from snowemu import fine_times
from snowemu.engine.base import limits
from snowemu.engine.values import format_models, variants, xml_text
from snowemu.engine.values.variants import MARK, Tag, Tagged

_TOKEN = re.compile(rf'{variants.STRING}:?|\[\]|{{}}|[\[\]{{}},]|[^\[\]{{}},"]+')
_TAGGED = re.compile(rf'(?<!\\)(?="{MARK}){variants.STRING}:?')
_SQUARED = bytes.maketrans(b"{}", b"[]")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_SHALLOW = 16
_SHORT = 400
"""A value of so few levels, or characters, has little indentation."""


class Style(NamedTuple):
    """The session parameters that printing depends on."""

    zone: str
    binary: str
    date: str
    time: str
    timestamp_ntz: str
    timestamp_ltz: str
    timestamp_tz: str

    @classmethod
    def of(cls, setting: Callable[[str], Any]) -> Style:
        models = (format_models.output_model(setting, name.upper()) for name in cls._fields[2:])
        return cls(setting("TIMEZONE"), setting("BINARY_OUTPUT_FORMAT"), *models)


def compact(stored: str, style: Style) -> str:
    """What TO_JSON gives."""
    if MARK not in stored:
        return stored
    return _TAGGED.sub(lambda found: _printed(found[0], style), stored)


def indented(stored: str, style: Style) -> str:
    """What a client receives."""
    if stored.startswith(xml_text.START) and (element := _element(stored)):
        return xml_text.element(element, functools.partial(_scalar_text, style), "\n")
    try:
        is_deep = len(stored) > _SHORT and _may_be_deep(stored)
        text = _indented_in_a_loop(stored) if is_deep else msgspec.json.format(stored, indent=2)
    except RecursionError:
        text = _indented_in_a_loop(stored)
    return compact(text, style) if MARK in text else text


def _may_be_deep(stored: str) -> bool:
    """A quick guess, which takes brackets in strings for real ones."""
    brackets = stored.encode().translate(_SQUARED, _NOT_BRACKETS)
    for _ in range(_SHALLOW):
        brackets = brackets.replace(b"[]", b"")
    return len(brackets) > _SHALLOW


def _indented_in_a_loop(stored: str) -> str:
    """Slower than msgspec, but for any depth. The indentation grows with its square, so it has a limit."""
    pieces: list[str] = []
    depth = spaces = 0
    margins = ["\n"]
    for token in _TOKEN.findall(stored):
        if token in ("[", "{", ","):
            depth += token != ","
            if depth == len(margins):
                margins.append(margins[-1] + "  ")
            pieces += [token, margins[depth]]
        elif token in ("]", "}"):
            depth -= 1
            pieces += [margins[depth], token]
        else:
            pieces.append(f"{token} " if token.endswith(":") else token)
            continue
        spaces += 2 * depth
        limits.INDENTATION.check(spaces)
    return "".join(pieces)


def unquoted(stored: str, style: Style) -> str:
    """What a cast to VARCHAR gives."""
    if _element(stored):
        return as_xml(stored, style)
    text = compact(stored, style)
    return str(json.loads(text)) if text.startswith('"') else text


def as_xml(stored: str, style: Style) -> str:
    """What TO_XML gives."""
    value, text_of = variants.decode(stored), functools.partial(_scalar_text, style)
    return xml_text.element(value, text_of) if xml_text.is_element(value) else xml_text.typed(value, text_of)


def _element(stored: str) -> dict[str, Any] | None:
    value = variants.decode(stored) if stored.startswith(xml_text.START) else None
    return value if xml_text.is_element(value) else None


def _scalar_text(style: Style, value: Any) -> str:
    return value if isinstance(value, str) else unquoted(variants.encode(value), style)


@functools.lru_cache(maxsize=4096)
def _printed(token: str, style: Style) -> str:
    if token.endswith(":"):  # a key, which only looks tagged
        return token
    scalar = Tagged(Tag(token[2]), token[3:-1])
    match scalar.tag:
        case Tag.TEXT:
            return f'"{scalar.text}"'
        case Tag.UNDEFINED:
            return "undefined"
        case Tag.DECIMAL:
            return scalar.text
        case Tag.DOUBLE:
            number = scalar.value()
            return f"{number:.15e}" if math.isfinite(number) else json.dumps(number)
        case Tag.BINARY:
            is_hex = style.binary.upper() == "HEX"
            return variants.quoted(scalar.text if is_hex else base64.b64encode(scalar.value()).decode())
    model = getattr(style, scalar.tag.name.lower())
    return variants.quoted(format_models.written(_moment(scalar, style.zone), model))


def _moment(scalar: Tagged, zone: str) -> datetime:
    if scalar.tag is Tag.DATE:
        return datetime.combine(scalar.value(), time())
    if scalar.tag is Tag.TIME:
        return fine_times.after_epoch(fine_times.since_epoch(scalar.value()))
    moment: datetime = scalar.value()
    if scalar.tag is not Tag.TIMESTAMP_LTZ:
        return moment
    try:
        return moment.astimezone(ZoneInfo(zone))
    except OverflowError:  # the local time is outside Python's years, so the instant stays in UTC
        return moment
