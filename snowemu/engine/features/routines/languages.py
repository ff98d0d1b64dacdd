"""What the engine asks of a language other than SQL, in which a routine's handler may be written.

Values go both ways as `compiler/values.py` describes them, each of the type that the routine declares. The
language converts them, and raises Snowflake's error for a result that does not fit.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Protocol

from snowemu.engine.base import errors
from snowemu.engine.base.registry import Registry
from snowemu.engine.catalog.routines import Function, Procedure, Routine, Runtime
from snowemu.engine.compiler.expr import Literal
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.results import Result

Row = tuple[Any, ...]


class JoinedTexts(Sequence[str]):
    """A column of texts as one, which crosses to a worker far faster. Pickled, it comes back as a list."""

    SEPARATOR = "\0"

    def __init__(self, text: str, size: int) -> None:
        self.text = text
        self._size = size

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, index: Any) -> Any:
        """Slow, unlike iterating."""
        return list(self)[index]

    def __iter__(self) -> Iterator[str]:
        return iter(self.text.split(self.SEPARATOR))

    def __reduce__(self) -> tuple[Any, ...]:
        return str.split, (self.text, self.SEPARATOR)


class Batch(NamedTuple):
    """The arguments of several calls, by column. A column may be an `array.array` or `JoinedTexts`."""

    columns: Sequence[Sequence[Any]]
    size: int

    def rows(self) -> list[Row]:
        return list(zip(*self.columns, strict=True)) if self.columns else [()] * self.size


class Handler(Protocol):
    """A function's code, loaded for one query. It is called on any thread, but on one at a time.

    Only the method for its sort of function is called. A STRICT one never gets a row that has a NULL.
    """

    def scalar(self, batch: Batch) -> Sequence[Any]:
        """The result of each call."""

    def aggregate(self, groups: Sequence[Sequence[Row]]) -> Sequence[Any]:
        """The result for each group, which may be empty."""

    def table(self, partitions: Sequence[Sequence[Row]]) -> Sequence[Sequence[tuple[int | None, Row]]]:
        """For each partition its output, each row after the index of its input row, or None at the end."""

    def needs_partition_by(self) -> bool:
        """Whether a table function may be called only with PARTITION BY."""


class Language(Protocol):
    def check(self, context: Context, routine: Routine) -> None:
        """Raise the errors that CREATE raises."""

    def load(self, context: Context, function: Function) -> AbstractContextManager[Handler]:
        """It is entered at the first row, while DuckDB runs the query, so it can run no SQL."""

    def run_procedure(
        self, context: Context, procedure: Procedure, arguments: Sequence[Any]
    ) -> Literal | Result:
        """Call it, with its rights in place. `context.runner` runs SQL on the caller's session."""


LANGUAGES: Registry[str, Language] = Registry("language")


def of(routine: Routine) -> Language:
    if routine.language not in LANGUAGES:
        raise errors.not_supported(f"{routine.kind.lower()}s in LANGUAGE {routine.language}")
    return LANGUAGES[routine.language]


def check_clauses(routine: Routine) -> None:
    """Refuse the clauses that the routine's language does not have."""
    if routine.language != "PYTHON" and routine.runtime != Runtime():
        problem = "takes no HANDLER, RUNTIME_VERSION, PACKAGES, IMPORTS, SECRETS or integrations"
    elif routine.language != "PYTHON" and isinstance(routine, Function) and routine.aggregate:
        problem = "cannot be an aggregate"
    elif routine.language != "SQL" and isinstance(routine, Function) and routine.memoizable:
        problem = "cannot be memoizable"
    elif routine.language != "SQL" and any(each.output for each in routine.signature.arguments):
        problem = "cannot have output arguments"
    else:
        return
    message = f"A {routine.kind.lower()} in LANGUAGE {routine.language} {problem}."
    raise errors.compilation_error(None, "42601", message)
