"""Semantic views, which are recorded and cannot be queried."""

from __future__ import annotations

from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.relations import Relation


@frozen
class SemanticPart:
    """A logical table, relationship, fact, dimension or metric, as DESCRIBE shows it."""

    kind: str
    name: str | None
    table: str | None
    properties: tuple[tuple[str, str], ...]


@frozen(kw_only=True)
class SemanticView(Relation):
    """`definition` is the text of CREATE, from TABLES to the end of the metrics."""

    kind = "SEMANTIC VIEW"

    definition: str
    parts: tuple[SemanticPart, ...]
    instructions: str = ""
    """The text of its clauses for Cortex Analyst."""
