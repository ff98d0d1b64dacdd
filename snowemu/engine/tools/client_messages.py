"""What a client asks of its session, and what it gets back. None of it refers to the account."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import Any, NamedTuple

from snowemu.engine.base.frozen import frozen
from snowemu.engine.parser.statements import blocks, copying, dml, policies, queries, routines, tables
from snowemu.engine.runtime.queries import Query
from snowemu.engine.runtime.results import Result

_LIKE_QUERIES = (
    queries.QueryStatement,
    policies.Simulate,
    routines.CallStatement,
    blocks.AnonymousBlock,
    blocks.ExecuteImmediate,
)
_COUNT_COLUMNS = {
    "number of rows inserted": "inserted",
    "number of rows deleted": "deleted",
    "number of rows updated": "updated",
    "number of multi-joined rows updated": "duplicates",
}


@frozen
class Request:
    sql: str
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """The values of `:name` by name, or those of `?` and `:1` by their numbers."""
    rows: Sequence[Sequence[Any]] | None = None
    """Instead, the values of `?` and `:1` for each of many runs of DML, which succeed or fail together."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Session parameters for this request alone, such as MULTI_STATEMENT_COUNT."""
    file_content: bytes | None = None
    """What a PUT uploads, in place of the local file that it names."""


class SessionInfo(NamedTuple):
    id: int
    user: str
    role: str
    warehouse: str | None
    database: str | None
    schema: str | None
    settings: Mapping[str, Any]


class RowChanges(NamedTuple):
    """`duplicates` are the rows that an UPDATE joined more than once."""

    inserted: int = 0
    deleted: int = 0
    updated: int = 0
    duplicates: int = 0


@frozen
class Answer:
    """The outcome of one statement that succeeded."""

    result: Result
    changes: RowChanges
    is_query: bool
    """Whether Snowflake sends such rows as Arrow. It does not for DML, DDL, SHOW and the like."""
    is_dml: bool
    """Whether the result is the counts of an INSERT, UPDATE, DELETE or MERGE."""

    @classmethod
    def of(cls, query: Query) -> Answer:
        result = query.result
        assert result is not None
        is_query = query.statement_class in _LIKE_QUERIES and result.affected is None
        is_dml = result.affected is not None and result.columns[0][0].startswith("number of rows")
        return cls(result, _counted(result) if is_dml else _written(query, result), is_query, is_dml)


def _written(query: Query, result: Result) -> RowChanges:
    written = query.statistics.rows_written if query.statistics else 0
    if query.statement_class is tables.CreateTable:
        return RowChanges(inserted=written)
    if query.statement_class is dml.Truncate:
        return RowChanges(deleted=written)
    if query.statement_class is copying.CopyIntoTable:
        return RowChanges(inserted=result.affected or 0)
    return RowChanges()


def _counted(result: Result) -> RowChanges:
    counts: Counter[str] = Counter()
    for position, (name, _) in enumerate(result.columns):
        # A multi-table INSERT has a column for each table, which it names after "into".
        if change := _COUNT_COLUMNS.get(name.partition(" into ")[0]):
            counts[change] += result.rows[0][position]
    return RowChanges(**counts)
