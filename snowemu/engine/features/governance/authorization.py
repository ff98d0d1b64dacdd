"""The check that runs before each statement. `requirements/` says what each needs.

What a query or DML reads, writes and calls is checked as the binder notes each use: see `Scope.use`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from snowemu.engine.base.registry import Registry
from snowemu.engine.catalog.objects import CatalogObject
from snowemu.engine.catalog.rights import rights_of
from snowemu.engine.parser.grammar import Statement
from snowemu.engine.parser.statements.objects import ObjectReference
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.lookup import find_object


class Need(NamedTuple):
    """A privilege on an object or, with no object, on the account."""

    privilege: str
    item: CatalogObject | None = None
    of_primary_role: bool = False
    """Secondary roles do not count towards creating an object."""


Needs = Iterator[Need]
Rule = Callable[[Context, Any], Needs]
R = TypeVar("R", bound=Rule)

REQUIREMENTS: Registry[type[Statement], Rule] = Registry("privileges of", ("features.governance",))


def requires(*statement_types: type[Statement]) -> Callable[[R], R]:
    """Register what statements need. The rule runs only for a role that is held to its grants."""

    def register(rule: R) -> R:
        for statement_type in statement_types:
            REQUIREMENTS[statement_type] = rule
        return rule

    return register


def on_target(context: Context, privilege: str, target: ObjectReference) -> Needs:
    if item := find_object(context, target, any_relation=True):
        yield Need(privilege, item)


def authorize(context: Context, statement: Statement) -> None:
    primary = rights_of(context.catalog, context.session.role)
    if primary is None:
        return
    for need in REQUIREMENTS[type(statement)](context, statement):
        rights = primary if need.of_primary_role else context.session.rights
        if rights:
            rights.require(need.privilege, need.item)
