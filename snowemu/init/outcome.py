"""What a trial build of a project found."""

from __future__ import annotations

from dataclasses import dataclass, field

from snowemu.exceptions import Error
from snowemu.sources.tables import Sources


@dataclass(frozen=True)
class Failure:
    """A node or hook that cannot be built. `error` is the engine's, if it was the engine that failed."""

    node_id: str
    message: str
    error: Error | None
    blocked: frozenset[str]
    """The node, and those that depend on it."""


@dataclass(frozen=True)
class EmptyModel:
    """A model with no rows, although what it reads has some."""

    node_id: str
    cause: str
    """The filter or join that lets no row through, such as `where status = 'paid'`."""
    emptied: frozenset[str]
    """The model, and those that are empty because of it."""


@dataclass(frozen=True)
class FailedTest:
    node_id: str
    result: str
    """Such as `got 12`."""
    skipped: frozenset[str]
    """The nodes that `dbt build` skips after it."""


@dataclass
class Outcome:
    sources: Sources
    models: int = 0
    built: int = 0
    on_generated: int = 0
    """How many of the built models depend on generated sources."""
    with_rows: int = 0
    """How many of those have rows."""
    tests: int = 0
    passed: int = 0
    warned: int = 0
    failed_tests: list[FailedTest] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    empty: list[EmptyModel] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)
