"""A table of any length, laid out as `terminal.table` is when piped, in little time and memory."""

from __future__ import annotations

import itertools
import pickle
import tempfile
from collections.abc import Container, Iterable, Iterator, Sequence

from snowemu.output.printable import printable

_ROWS_PER_BATCH = 1_000
_BYTES_IN_MEMORY = 16 * 2**20


def lines(headings: Sequence[str], rows: Iterable[Sequence[str]], right: Container[int]) -> Iterator[str]:
    """The rows wait in a temporary file until the widths of the columns are known."""
    heading = list(_text_lines(headings))
    widths = _widened([1] * len(headings), heading)
    remaining, batches = iter(rows), 0

    def laid_out(line: Sequence[str]) -> str:
        cells = []
        for position, (text, width) in enumerate(zip(line, widths, strict=True)):
            padding = " " * (width - _width(text))
            cells.append(padding + text if position in right else text + padding)
        return " | ".join(cells) + "\n"

    with tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY, prefix="snowemu-") as waiting:
        while batch := [
            line for row in itertools.islice(remaining, _ROWS_PER_BATCH) for line in _text_lines(row)
        ]:
            widths = _widened(widths, batch)
            pickle.dump(batch, waiting)
            batches += 1
        yield from map(laid_out, heading)
        yield "-|-".join("-" * width for width in widths) + "\n"
        waiting.seek(0)
        for _ in range(batches):
            yield from map(laid_out, pickle.load(waiting))


def _text_lines(row: Sequence[str]) -> Iterable[Sequence[str]]:
    """One for each line of the row's tallest cell."""
    if all(map(str.isprintable, row)):
        return [row]
    return itertools.zip_longest(*(printable(text).expandtabs().split("\n") for text in row), fillvalue="")


def _widened(widths: Sequence[int], batch: Sequence[Sequence[str]]) -> list[int]:
    columns = zip(*batch, strict=True)
    return [max(width, *map(_width, column)) for width, column in zip(widths, columns, strict=True)]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
