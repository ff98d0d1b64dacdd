"""The dbt command that is running, of which dbt tells an adapter nothing."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from dbt.flags import get_flags


class RunningCommand:
    """dbt keeps a command's state in a click context, which only the command's first thread can find."""

    def __init__(self, context: click.Context) -> None:
        self._context = context

    @classmethod
    def find(cls) -> RunningCommand | None:
        """None where a program uses the adapter without dbt's command line, as dbt's own tests do."""
        context = click.get_current_context(silent=True)
        return cls(context) if context else None

    def manifest(self) -> Any:
        """The parsed project. It is None before parsing, and in a command such as `dbt debug`."""
        return self._context.obj.get("manifest") if self._context.obj else None

    def call_at_end(self, callback: Callable[[], None]) -> None:
        self._context.call_on_close(callback)


def is_whole_process() -> bool:
    """Whether this process is the `dbt` command, and not a program that calls dbt."""
    return Path(sys.argv[0]).stem == "dbt" if sys.argv else False


def command_name() -> str | None:
    """Such as `run` or `clean`."""
    return getattr(get_flags(), "WHICH", None)


def project_folder() -> Path:
    return Path(getattr(get_flags(), "PROJECT_DIR", None) or ".")
