"""Format models for dates and times, such as `YYYY-MM-DD"T"HH24:MI`, and the text that each reads and writes.

https://docs.snowflake.com/en/sql-reference/date-time-input-output
"""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from datetime import datetime, timedelta, timezone
from typing import Any

from snowemu import fine_times
from snowemu.engine.base import errors, parameters
from snowemu.engine.base.frozen import frozen

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(_MONTHS, 1)}
_MONTH_NAME = f"(?P<month_name>{'|'.join([*_MONTHS, *_MONTH_NUMBERS])})"
_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DAY_NAME = f"(?:{'|'.join(_DAYS)})"
_OFFSET_HOURS = r"(?:[01]?\d|2[0-3])"
_OFFSET = rf"(?P<offset>Z|[+-]?{_OFFSET_HOURS}(?::?[0-5]\d)?)"
_SIGNED_OFFSET = _OFFSET.replace("[+-]?", "[+-]")
_FRACTION = r"(?P<fraction>\d{1,9})"

_NUMBERS = {
    **dict.fromkeys(("YYYY", "UUUU"), "year"),
    **dict.fromkeys(("YY", "Y"), "short_year"),
    **dict.fromkeys(("MM", "MO"), "month"),
    **dict.fromkeys(("DD", "D"), "day"),
    **dict.fromkeys(("HH24", "HH", "H24", "H", "HH12", "H12"), "hour"),
    **dict.fromkeys(("MI", "ME"), "minute"),
    **dict.fromkeys(("SS", "S"), "second"),
}
_UNPADDED = ("Y", "MO", "D", "H24", "H", "H12", "ME", "S")
_PATTERNS = {
    **{f"FF{digits}": _FRACTION for digits in ("", *range(10))},
    **dict.fromkeys(("MON", "MMMM"), _MONTH_NAME),
    **dict.fromkeys(("AM", "PM"), "(?P<meridiem>[AP])M"),
    **dict.fromkeys(("TZH:TZM", "TZHTZM"), _OFFSET),
    "TZH": f"(?P<offset>Z|[+-]?{_OFFSET_HOURS})",
    "P": "(?P<meridiem>[AP])",
    "DY": _DAY_NAME,
}
UNSUPPORTED = {each: f"the format element {each}" for each in ("TZD", "TZM")}
"""Snowflake has these, but does not document what they do by themselves."""
_ELEMENTS = sorted([*_NUMBERS, *_PATTERNS, *UNSUPPORTED], key=len, reverse=True)
TOKEN_PATTERN = f'(?is){"|".join(_ELEMENTS)}|"[^"]*"?|.'
"""Finds an element, a quoted run or any other character. Python and DuckDB read it alike."""
_GROUP_NAME = re.compile(r"\(\?P<(\w+)>")


@frozen
class Token:
    """An element, in upper case, or else text that stands for itself."""

    element: str = ""
    text: str = ""


@frozen
class Layout:
    """A regular expression, for Python and for DuckDB, whose groups hold the `fields`."""

    pattern: str
    fields: tuple[str, ...]

    @classmethod
    def of(cls, *alternatives: str) -> Layout:
        """The alternatives name their groups after fields, and may use a name more than once."""
        named = "|".join(alternatives)
        return cls(rf"(?i)^\s*(?:{_GROUP_NAME.sub('(', named)})\s*$", tuple(_GROUP_NAME.findall(named)))

    def in_microseconds(self, last_digit: str) -> str:
        """The pattern with six digits at most in a fraction's group, and up to three such digits after it."""
        return self.pattern.replace(r"(\d{1,9})", rf"(\d{{1,6}}){last_digit}{{0,3}}")

    def read(self, text: str, century_start: int) -> datetime | None:
        """It is aware if the text has an offset, and None if the text does not fit or names no real time."""
        found = re.fullmatch(self.pattern, text, re.ASCII)
        if found is None:
            return None
        given = {field: value for field, value in zip(self.fields, found.groups(), strict=True) if value}
        try:
            return _assembled(given, century_start)
        except ValueError:
            return None


def _assembled(given: dict[str, str], century_start: int) -> datetime:
    year, month, hour = int(given.get("year", 1970)), int(given.get("month", 1)), int(given.get("hour", 0))
    if "short_year" in given:
        year = century_start + (int(given["short_year"]) - century_start) % 100
    if "month_name" in given:
        month = _MONTH_NUMBERS[given["month_name"][:3].lower()]
    if "meridiem" in given and "hour" in given:
        hour = [12, *range(1, 12)].index(hour) + (12 if given["meridiem"].upper() == "P" else 0)
    minute, second = int(given.get("minute", 0)), int(given.get("second", 0))
    zone = _zone_at(given["offset"]) if "offset" in given else None
    whole = datetime(year, month, int(given.get("day", 1)), hour, minute, second, tzinfo=zone)
    return fine_times.with_fraction(whole, given["fraction"]) if "fraction" in given else whole


def _zone_at(offset: str) -> timezone:
    digits = offset.upper().replace("Z", "0").replace(":", "").lstrip("+-")
    hours, minutes = divmod(int(digits), 100) if len(digits) > 2 else (int(digits), 0)
    return timezone(timedelta(hours=hours, minutes=minutes) * (-1 if offset.startswith("-") else 1))


@functools.lru_cache(maxsize=256)
def tokens(model: str) -> tuple[Token, ...]:
    found = tuple(
        Token(each.upper()) if each.isascii() and each.upper() in _ELEMENTS else Token(text=each.strip('"'))
        for each in re.findall(TOKEN_PATTERN, model)
    )
    for token in found:
        if token.element in UNSUPPORTED:
            raise errors.not_supported(UNSUPPORTED[token.element])
    return found


def field_of(element: str) -> str:
    """The field of a `Layout` that an element gives, if any."""
    return _NUMBERS.get(element) or "".join(_GROUP_NAME.findall(_PATTERNS.get(element, "")))


def output_model(setting: Callable[[str], Any], type_name: str) -> str:
    """The session's model for DATE, TIME or a kind of TIMESTAMP."""
    name = f"{type_name}_OUTPUT_FORMAT"
    model = str(parameters.DEFAULTS[name] if setting(name).upper() == "AUTO" else setting(name))
    return output_model(setting, "TIMESTAMP") if not model and type_name.startswith("TIMESTAMP_") else model


def written(moment: datetime, model: str) -> str:
    """What TO_CHAR gives, for a value that is already in Python."""
    return "".join(_written(moment, each.element) if each.element else each.text for each in tokens(model))


def _written(moment: datetime, element: str) -> str:
    if element in _NUMBERS:
        field = _NUMBERS[element]
        number = moment.year % 100 if field == "short_year" else getattr(moment, field)
        number = (number % 12 or 12) if element.endswith("12") else number
        return str(number).zfill(0 if element in _UNPADDED else 4 if field == "year" else 2)
    if element.startswith("FF"):
        return f"{fine_times.fraction(moment):09}"[: int(element[2:] or 9)]
    if element.startswith("TZH"):
        hours, minutes = f"{moment:%z}"[:3], f"{moment:%z}"[3:5]
        return element.replace("TZH", hours).replace("TZM", minutes) if moment.utcoffset() else "Z"
    month, meridiem = _MONTHS[moment.month - 1].title(), "AM" if moment.hour < 12 else "PM"
    names = {"MMMM": month, "MON": month[:3], "DY": _DAYS[moment.weekday()].title(), "P": meridiem[0]}
    return names.get(element, meridiem)


@functools.lru_cache(maxsize=256)
def layout_of(model: str) -> Layout:
    """Text may have blanks before any element, and must have them where the model does."""
    parts = tokens(model.strip())
    pattern = ""
    for before, token, after in zip([Token(), *parts], parts, [*parts[1:], Token()], strict=False):
        if token.element.startswith("FF") and before.text == ".":
            pattern = pattern.removesuffix(r"\.") + _DECIMALS
        elif token.element:
            pattern += ("" if before.text.isspace() else r"\s*") + _element_pattern(token, after)
        elif token.text.isspace():
            # A sign parts an offset from the digits before it as well as a blank does.
            pattern += "" if before.text.isspace() else r"\s*" if after.element.startswith("TZ") else r"\s+"
        else:
            pattern += re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", token.text)
    return Layout.of(pattern)


def _element_pattern(token: Token, after: Token) -> str:
    if token.element in _PATTERNS:
        return _PATTERNS[token.element]
    field = _NUMBERS[token.element]
    width = 4 if field == "year" else 2
    full = r"0\d|1[0-2]" if token.element.endswith("12") else rf"\d{{{width}}}"
    # Snowflake takes all the digits that an element can hold, and gives none back to the next.
    boundary = r"\b" if after.element in _NUMBERS else ""
    return rf"(?P<{field}>{full}|\d{{1,{width - 1}}}{boundary})"


_YEAR, _MONTH, _DAY = r"(?P<year>\d{1,4})", r"(?P<month>\d\d?)", r"(?P<day>\d\d?)"
_HOUR, _MINUTE, _SECOND = r"(?P<hour>\d\d?)", r":(?P<minute>\d\d?)", r":(?P<second>\d\d?)"
_CLOCK = _HOUR + _MINUTE + _SECOND
_DECIMALS = rf"(?:\.(?:{_FRACTION})?)?"
_MERIDIEM = r"(?:\s*(?P<meridiem>[AP])M)?"
_ZONE = rf"(?:\s*{_SIGNED_OFFSET})?"

AUTO_TIME = Layout.of(f"{_HOUR}{_MINUTE}(?:{_SECOND}{_DECIMALS})?{_MERIDIEM}{_ZONE}")
AUTO_TIMESTAMP = Layout.of(
    rf"{_YEAR}-{_MONTH}-{_DAY}(?:(?:T|\s+){_HOUR}(?:{_MINUTE}(?:{_SECOND}{_DECIMALS})?{_ZONE})?)?",
    rf"{_DAY}-{_MONTH_NAME}-{_YEAR}",
    rf"{_MONTH}/{_DAY}/{_YEAR}(?:\s+{_CLOCK})?",
    rf"{_DAY_NAME},\s+{_DAY}\s+{_MONTH_NAME}\s+{_YEAR}\s+{_CLOCK}{_DECIMALS}{_MERIDIEM}{_ZONE}",
    rf"{_DAY_NAME}\s+{_MONTH_NAME}\s+{_DAY}\s+{_CLOCK}\s+{_OFFSET}\s+{_YEAR}",
)
