"""Reads a numeric format model into its elements."""

from __future__ import annotations

import functools
import re
from collections import Counter
from typing import NamedTuple

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.exceptions import Error

_ELEMENTS = re.compile(
    r"""(?P<quoted>"(?:[^"]|"")*")|(?P<mode>FM|FX)|(?P<minimal>TM9(?:\((?:\d{1,3}|ALL)(?:,[1-9]\d?)?\))?|TME|TM)
    |(?P<sign>MI|S)|(?P<exponent>E{2,7})|(?P<digit>[09X])|(?P<point>[.D])|(?P<group>[,G])|(?P<dollar>\$)
    |(?P<percent>%)|(?P<blank>B)|(?P<space>_)|(?P<alternative>\|)|(?P<literal>[-;:=/()\ ])|(?P<unknown>.)""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_LONGEST_MODEL = 1000
_ONLY_ONCE = ("minimal", "sign", "exponent", "point", "dollar", "percent", "blank")


class Element(NamedTuple):
    """`role` is the name of a group in `_ELEMENTS`, or `decimal` for a digit after the point."""

    role: str
    text: str
    compact: bool


@frozen
class Model:
    elements: tuple[Element, ...]
    exact: bool

    def texts(self, role: str) -> list[str]:
        return [each.text for each in self.elements if each.role == role]

    def text(self, role: str) -> str:
        return "".join(self.texts(role))

    @property
    def is_hex(self) -> bool:
        return "X" in self.text("digit").upper()


@functools.lru_cache(maxsize=256)
def alternatives(written: str, direction: str) -> tuple[Model, ...]:
    """`direction` is `input` or `output`, for the message about a bad model."""
    if len(written) > _LONGEST_MODEL:
        raise errors.not_supported(f"a numeric format model of more than {_LONGEST_MODEL:,} characters")
    found = []
    elements: list[Element] = []
    modes = {"FM": False, "FX": False}
    for match in _ELEMENTS.finditer(written + "|"):
        role, text = match.lastgroup or "", match[0]
        if role == "unknown":
            raise bad_model(
                written, direction, f"invalid numeric format keyword: '{written[match.start() :]}'"
            )
        if role == "mode":
            modes[text.upper()] ^= True
        elif role == "alternative":
            found.append(_checked(Model(tuple(elements), modes["FX"]), written, direction))
            elements, modes = [], dict.fromkeys(modes, False)
        else:
            elements.append(Element(*_in_context(role, text, elements), modes["FM"]))
    return tuple(found)


def _in_context(role: str, text: str, before: list[Element]) -> tuple[str, str]:
    roles = [each.role for each in before]
    if role == "quoted":
        return "literal", text[1:-1].replace('""', '"')
    if role == "digit" and "point" in roles:
        return "decimal", text
    if (text == "," and roles[-1:] != ["digit"]) or (text == "." and {"point", "minimal"} & set(roles)):
        return "literal", text
    return role, text


def _checked(model: Model, written: str, direction: str) -> Model:
    counts = Counter(each.role for each in model.elements)
    has_digits = counts["digit"] + counts["decimal"] > 0
    for role in _ONLY_ONCE:
        if counts[role] > 1:
            raise bad_model(
                written, direction, f"format element occurs more than once: '{model.texts(role)[1]}'"
            )
    if has_digits == bool(counts["minimal"]):
        raise bad_model(written, direction, "it needs either digit positions or one TM element")
    if "X" in model.text("decimal").upper() or (model.is_hex and counts["point"] + counts["exponent"]):
        raise bad_model(written, direction, "hexadecimal digits cannot have a fraction or an exponent")
    return model


def bad_model(written: str, direction: str, reason: str) -> Error:
    return errors.sql_error(None, "22007", f"Bad {direction} format model '{written}' for FIXED: {reason}")
