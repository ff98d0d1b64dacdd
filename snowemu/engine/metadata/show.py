"""Dispatches SHOW on its subject, and applies the clauses that all subjects share."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from typing import TypeVar

from snowemu.engine.base import errors
from snowemu.engine.base.names import like_pattern
from snowemu.engine.base.registry import Registry
from snowemu.engine.catalog.objects import ACCOUNT_ID, INFORMATION_SCHEMA, CatalogObject, Database, Schema
from snowemu.engine.parser.statements.show import Show
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.dispatch import handles
from snowemu.engine.runtime.results import Result
from snowemu.exceptions import Error

T = TypeVar("T", bound=CatalogObject)
Lister = Callable[[Context, Show], Result]

FILTERS = ("LIKE", "STARTS WITH", "LIMIT")

_LISTERS: Registry[str, tuple[Lister, Collection[str]]] = Registry(
    "subject of SHOW", ("metadata", "features")
)


def shows(*subjects: str, clauses: Collection[str] = FILTERS) -> Callable[[Lister], Lister]:
    """`clauses` are those of FILTERS and HISTORY that the lister applies. The others are refused."""

    def register(lister: Lister) -> Lister:
        for subject in subjects:
            _LISTERS[subject] = (lister, clauses)
        return lister

    return register


@handles(Show)
def show(context: Context, statement: Show) -> Result:
    if statement.subject not in _LISTERS:
        raise errors.not_supported(f"SHOW {statement.subject}")
    lister, clauses = _LISTERS[statement.subject]
    written = {
        "HISTORY": statement.history or None,
        "LIKE": statement.like,
        "STARTS WITH": statement.starts_with,
        "LIMIT": statement.limit,
    }
    for clause, value in written.items():
        if value is not None and clause not in clauses:
            raise errors.not_supported(f"SHOW {statement.subject} with {clause}")
    return lister(context, statement)


def like_test(statement: Show) -> Callable[[str], object]:
    return like_pattern("%" if statement.like is None else statement.like).fullmatch


def selected(
    context: Context, statement: Show, kind: type[T], keep: Callable[[T], bool] = lambda item: True
) -> list[T]:
    """The objects that IN, LIKE, STARTS WITH and LIMIT leave, by database, schema and name."""
    found = (
        item
        for parent_id in parents(context, statement, kind.depth - 1)
        for item in context.resolver.children(parent_id, kind, dropped=statement.history)
    )
    return narrowed(statement, filter(keep, found))


def narrowed(statement: Show, items: Iterable[T]) -> list[T]:
    """Apply LIKE, STARTS WITH and LIMIT."""
    is_like = like_test(statement)
    found = [
        item
        for item in items
        if is_like(item.name)
        and item.name.startswith(statement.starts_with or "")
        and (statement.after is None or item.name > statement.after)
    ]
    return found[: statement.limit]


def parents(context: Context, statement: Show, depth: int) -> list[int]:
    """The ids of the databases (at depth 1) or schemas (at depth 2) that IN covers."""
    if depth == 0:
        return [ACCOUNT_ID]
    container = _container(context, statement, depth)
    found = [container] if container else context.resolver.children(ACCOUNT_ID, Database)
    if depth == Schema.depth and not isinstance(container, Schema):
        return [schema.id for database in found for schema in context.catalog.children(database.id, Schema)]
    return [item.id for item in found]


def _container(context: Context, statement: Show, depth: int) -> Database | Schema | None:
    """None stands for the account. With no IN, it is as narrow as the session's current schema."""
    session, level = context.session, statement.level
    name = context.name(statement.container) if statement.container else ()
    if level == "ACCOUNT" or (level is None and not name and session.database is None):
        return None
    in_schema = depth == Schema.depth and (level == "SCHEMA" or (level is None and (name or session.schema)))
    if in_schema and (name or (session.schema,))[-1] == INFORMATION_SCHEMA:
        raise errors.not_supported(f"SHOW {statement.subject} in INFORMATION_SCHEMA")
    try:
        if in_schema:
            return context.resolver.require(Schema, name or (session.schema or "",))
        if level in ("DATABASE", None):
            return context.resolver.require(Database, name or (session.database or "",))
    except Error:
        pass
    raise errors.cannot_be_performed()
