"""PUT and GET for a client on another machine, which moves the files itself."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from snowemu.engine.base.frozen import frozen
from snowemu.engine.features.stages.files import StagedFile
from snowemu.engine.features.stages.locations import Location
from snowemu.engine.parser.grammar import Statement
from snowemu.engine.parser.statements.stages import Get, Put
from snowemu.engine.runtime.results import Result


@frozen
class PlanTransfer(Statement):
    """Checks a PUT or GET and gives a `Transfer`. No SQL parses to this, so it is never nested."""

    statement: Put | Get


@frozen(kw_only=True)
class Transfer(Result):
    """What a client is to move. `local` is a path on its own machine, and must never be opened here."""

    local: str
    location: Location
    options: Mapping[str, Any]
    downloads: Mapping[str, StagedFile] | None
    """By path. None for a PUT."""


def as_planned_transfer(statement: Statement) -> Statement:
    """A PUT or GET in the only form that a remote session runs. Any other statement is left as it is."""
    return PlanTransfer(statement, span=statement.span) if isinstance(statement, (Put, Get)) else statement
