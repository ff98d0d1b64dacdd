"""DuckDB SQL that turns a number, date or time of `spellings.py` into the text that SQL's casts read."""

from __future__ import annotations

from collections.abc import Iterable

from snowemu.engine import bulk
from snowemu.files.spellings import SPACERS, Spelling

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_PADDED_DATE = r"\d\d\W\d\d\W\d{4}"
"""Its parts stand at known places, which spares the pattern that finds them."""
_DATE_IN_DIGITS = r"(?:19|2\d)\d{6}|-?\d{9,19}"
"""20260131, or time since 1970. A smaller number may be a spreadsheet's count of days, so it is refused."""


def matches(text: str, pattern: str) -> str:
    return f"regexp_full_match({text}, {bulk.string_sql(pattern)})"


def any_of(spellings: Iterable[Spelling]) -> str:
    """One pattern for them all. For none, it matches nothing."""
    return "|".join(spelling.pattern for spelling in spellings) or r"\b\B"


def let(name: str, value: str, body: str) -> str:
    """The body, with the value computed once under that name."""
    return f"invoke(lambda {name}: {body}, {value})"


def number(text: str, mark: str) -> str:
    thousands = "," if mark == "." else "."
    replaced = bulk.string_sql(f"{mark}\u2212({thousands}{SPACERS})")
    of_any = rf"regexp_replace(translate({text}, {replaced}, '.--'), '^(.+)-$', '-\1')"
    is_bare = matches(text, f"-?[0-9{mark}]+")  # as most are, and they need far less work
    return f"CASE WHEN {is_bare} THEN replace({text}, '{mark}', '.') ELSE {of_any} END"


def unrounded(plain: str, scale: int) -> str:
    """The number, or NULL if it has more decimals than that, not counting zeros at the end."""
    decimals = r"length(regexp_extract(plain, '\.(\d*[1-9])', 1))"
    exponent = "coalesce(TRY_CAST(regexp_extract(plain, '[eE](.+)', 1) AS INTEGER), 0)"
    return let("plain", plain, f"CASE WHEN {decimals} - {exponent} <= {scale} THEN plain END")


def date(text: str, order: str) -> str:
    """With any time and zone."""
    parts = rf"regexp_extract({text}, '^(\w+)\W+(\w+)\W+(\d+)T?[, ]*(.*)', {[*order, 'clock']})"
    # Snowflake's TWO_DIGIT_CENTURY_START is 1970.
    year = "CASE WHEN length(part.y) > 2 THEN '' WHEN part.y < '70' THEN '20' ELSE '19' END || part.y"
    month = f"coalesce(CAST(list_position({_MONTHS}, lower(part.m[:3])) AS VARCHAR), part.m)"
    time = f"CASE WHEN part.clock = '' THEN '' ELSE ' ' || {clock('part.clock')} END"
    of_any = let(
        "part", parts, f"{year} || '-' || lpad({month}, 2, '0') || '-' || lpad(part.d, 2, '0') || {time}"
    )
    if order == "ymd":
        return of_any
    two_digits = {order[0]: f"{text}[1:2]", order[1]: f"{text}[4:5]"}
    of_padded = f"concat({text}[7:], '-', {two_digits['m']}, '-', {two_digits['d']})"
    return f"CASE WHEN {matches(text, _PADDED_DATE)} THEN {of_padded} ELSE {of_any} END"


def date_in_digits(text: str) -> str:
    """NULL for any other text."""
    dashed = rf"regexp_replace({text}, '^(\d{{4}})(\d\d)(\d\d)$', '\1-\2-\3')"
    return f"CASE WHEN {matches(text, _DATE_IN_DIGITS)} THEN {dashed} END"


def clock(text: str) -> str:
    pattern = "(?i)^([0-9]+)(:[0-9]+)(:[0-9.,]+)?[ \u202f]?([ap]m)? ?(.*)"
    pieces = f"regexp_extract({text}, '{pattern}', ['h', 'm', 's', 'half', 'zone'])"
    hour = (
        "CASE WHEN piece.half = '' THEN CAST(piece.h AS INT) WHEN CAST(piece.h AS INT) <= 12 "
        "THEN CAST(piece.h AS INT) % 12 + CASE lower(piece.half) WHEN 'pm' THEN 12 ELSE 0 END END"
    )
    seconds = "CASE piece.s WHEN '' THEN ':00' ELSE replace(piece.s, ',', '.') END"
    offset = r"regexp_replace(rpad(replace(piece.zone, ':', ''), 5, '0'), '(..)$', ':\1')"
    zone = f"CASE WHEN piece.zone = '' THEN '' WHEN piece.zone >= 'A' THEN '+00:00' ELSE {offset} END"
    return let("piece", pieces, f"lpad(CAST({hour} AS VARCHAR), 2, '0') || piece.m || {seconds} || {zone}")
