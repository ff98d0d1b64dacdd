"""What commands print: styled on a terminal, and plain when piped. rich is imported only to draw."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import TYPE_CHECKING

import click

from snowemu.output.printable import printable, printable_message

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress
    from rich.table import Table
    from rich.text import Text

_UNLIMITED_WIDTH = 1_000_000
_UNITS = (("d", 86_400), ("h", 3_600), ("m", 60), ("s", 1))


def console() -> Console:
    """Nothing is read as markup, and piped lines are never wrapped."""
    from rich.console import Console

    width = None if sys.stdout.isatty() else _UNLIMITED_WIDTH
    return Console(markup=False, highlight=False, emoji=False, width=width)


def say(message: str) -> None:
    """Word of what the command is doing, which is no part of its output."""
    click.echo(printable_message(message), err=True)


def warn(message: str) -> None:
    click.secho(f"Warning: {printable_message(message)}", fg="yellow", err=True)


def progress_bar() -> Progress:
    """Shown on a terminal only, and gone when the work is done."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
    )


def plain(text: str, style: str = "") -> Text:
    """Users' text, with nothing in it that a terminal would obey."""
    from rich.text import Text

    return Text(printable(text), style)


def table(headings: Sequence[str], rows: Iterable[Sequence[str | Text]], right: Iterable[int] = ()) -> Table:
    from rich import box
    from rich.table import Table

    grid = Table(
        box=box.SIMPLE_HEAD if sys.stdout.isatty() else box.MARKDOWN, show_edge=False, pad_edge=False
    )
    right_aligned = set(right)
    for position, heading in enumerate(headings):
        grid.add_column(
            plain(heading), justify="right" if position in right_aligned else "left", overflow="fold"
        )
    for row in rows:
        grid.add_row(*(plain(cell) if isinstance(cell, str) else cell for cell in row))
    return grid


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def duration(length: timedelta) -> str:
    """In its two largest units, as in "13d 4h"."""
    left = max(int(length.total_seconds()), 0)
    parts: list[str] = []
    for suffix, seconds in _UNITS:
        count, left = divmod(left, seconds)
        if count or parts:
            parts.append(f"{count}{suffix}" if count else "")
    return " ".join(parts[:2]).strip() or "0s"
