"""What a user can say about a file whose contents leave a doubt."""

from __future__ import annotations

import codecs
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from snowemu.exceptions import InterfaceError

DATE_ORDERS = ("dmy", "mdy", "ymd")
DECIMAL_MARKS = (".", ",")


@dataclass(frozen=True)
class ReadOptions:
    """None leaves the choice to the file's contents. `raw` names the column that takes whole JSON records.

    With `keep_empty`, `""` in CSV is the empty string, and a row of empty cells is a row of NULLs.
    """

    date_order: str | None = None
    decimal_mark: str | None = None
    delimiter: str | None = None
    encoding: str | None = None
    header_line: int | None = None
    raw: str | None = None
    keep_empty: bool = False

    def __post_init__(self) -> None:
        _require(self.date_order in (None, *DATE_ORDERS), "The date order must be dmy, mdy or ymd.")
        _require(self.decimal_mark in (None, *DECIMAL_MARKS), "The decimal mark must be '.' or ','.")
        _require(
            self.delimiter is None or (len(str(self.delimiter)) == 1 and str(self.delimiter) not in '"\r\n'),
            "The delimiter must be one character, and not a quote or a line end.",
        )
        _require(
            self.header_line is None or (isinstance(self.header_line, int) and self.header_line >= 0),
            "The header line must be a line's number, or 0 for none.",
        )
        _require(isinstance(self.keep_empty, bool), "`keep_empty` must be true or false.")
        _require(self.raw is None or isinstance(self.raw, str), "`raw` must be the name of a column.")
        _require(
            self.encoding is None or _is_text_encoding(str(self.encoding)),
            f"There is no encoding named {self.encoding}.",
        )

    @classmethod
    def from_settings(cls, settings: Any) -> ReadOptions:
        """From a mapping that a user wrote in YAML."""
        known = [field.name for field in fields(cls)]
        _require(isinstance(settings, Mapping), f"Expected a mapping with any of: {', '.join(known)}.")
        for key in settings:
            _require(key in known, f"There is no option `{key}`. The options are: {', '.join(known)}.")
        return cls(**settings)


def _require(holds: bool, message: str) -> None:
    if not holds:
        raise InterfaceError(message)


def _is_text_encoding(name: str) -> bool:
    try:
        "".encode(codecs.lookup(name).name)
    except (LookupError, ValueError):
        return False
    return True
