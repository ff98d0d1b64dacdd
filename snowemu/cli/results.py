"""A statement's result as a table, as CSV or as JSON."""

from __future__ import annotations

import itertools
import json
import math
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time
from decimal import Decimal
from typing import Any

from snowemu.output import long_table
from snowemu.output.printable import printable_json
from snowemu.output.terminal import console, plain, table

FORMATS = ("table", "csv", "json")
_MOST_CELLS_FITTED = 2_000
"""Fitting a table to the terminal takes about 0.1 ms for each cell."""
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


def print_result(format_: str, columns: Sequence[tuple[str, str]], rows: Iterable[Sequence[Any]]) -> None:
    """`columns` pairs each name with the connector's name for its type. The rows are read once."""
    names = [name for name, _ in columns]
    if format_ == "csv":
        sys.stdout.writelines(map(_csv_line, itertools.chain([names], rows)))
    elif format_ == "json":
        sys.stdout.write("[")
        for number, row in enumerate(rows):
            sys.stdout.write((",\n " if number else "") + _json_object(columns, row))
        sys.stdout.write("]\n")
    else:
        numbers = {position for position, (_, type_) in enumerate(columns) if type_ in ("FIXED", "REAL")}
        _print_table(names, iter(rows), numbers)
    sys.stdout.flush()


def _print_table(names: Sequence[str], rows: Iterator[Sequence[Any]], numbers: set[int]) -> None:
    first = list(itertools.islice(rows, _MOST_CELLS_FITTED // max(len(names), 1) + 1))
    if sys.stdout.isatty() and len(first) * len(names) <= _MOST_CELLS_FITTED:
        cells = ([plain("NULL", "dim") if value is None else _text(value) for value in row] for row in first)
        console().print(table(names, cells, numbers))
    else:
        texts = (
            ["NULL" if value is None else _text(value) for value in row]
            for row in itertools.chain(first, rows)
        )
        sys.stdout.writelines(long_table.lines(names, texts, numbers))


def _json_object(columns: Sequence[tuple[str, str]], row: Sequence[Any]) -> str:
    members = (
        f"{_json(name)}: {_json(value, type_)}" for (name, type_), value in zip(columns, row, strict=True)
    )
    return printable_json("{" + ", ".join(members) + "}")


def _csv_line(values: Sequence[Any]) -> str:
    """NULL is an empty cell, so '' has quotes. Python's `csv` cannot tell the two apart before 3.12."""
    # In a single column, a reader that looks for the delimiter must find no other.
    needs_quotes = r'[,"\r\n]|\A\s*\Z' if len(values) > 1 else r'[,;|\t"\r\n]|\A\s*\Z'
    cells = []
    for value in values:
        text = "" if value is None else _text(value)
        if value is not None and re.search(needs_quotes, text):
            text = '"' + text.replace('"', '""') + '"'
        cells.append(text)
    return ",".join(cells) + "\n"


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, bytearray):
        return value.hex().upper()
    return format(value, "f") if isinstance(value, Decimal) else str(value)


def _json(value: Any, type_name: str = "TEXT") -> str:
    """Decimals keep their digits, and a VARIANT is nested unless it holds what JSON cannot."""
    if isinstance(value, Decimal):
        return _text(value)
    if value is not None and type_name in ("VARIANT", "OBJECT", "ARRAY") and _is_json(value):
        return " ".join(line.strip() for line in value.split("\n"))
    is_text = isinstance(value, (date, time, bytearray)) or (
        isinstance(value, float) and not math.isfinite(value)
    )
    return json.dumps(_text(value) if is_text else value, ensure_ascii=False)


def _is_json(text: str) -> bool:
    """Whether a printed VARIANT is standard JSON. It may be nested too deeply for `json` to tell."""
    outside_strings = _JSON_STRING.sub("", text)
    return not any(word in outside_strings for word in ("NaN", "Infinity", "undefined"))
