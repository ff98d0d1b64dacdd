"""The points at which lower layers call higher ones. `engine/assembly.py` fills them in."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from snowemu.engine.base import loading
from snowemu.engine.base.frozen import frozen
from snowemu.stack import cached_property

if TYPE_CHECKING:
    from datetime import datetime

    from snowemu.engine.base.names import Name
    from snowemu.engine.catalog.objects import CatalogObject
    from snowemu.engine.catalog.relations import Relation
    from snowemu.engine.compiler.binder.scope import BoundRelation, Scope
    from snowemu.engine.compiler.expr import Expr
    from snowemu.engine.compiler.invocation import Invocation
    from snowemu.engine.compiler.plan import Plan
    from snowemu.engine.parser.grammar import Statement
    from snowemu.engine.parser.syntax import TableName
    from snowemu.engine.runtime.account import Account
    from snowemu.engine.runtime.context import Context
    from snowemu.engine.runtime.results import Result


class Deferred:
    """A hook whose module is imported when it is first called. `path` is its name within the engine.

    One that is `only_with` a kind of object is skipped until the account holds such an object.
    """

    def __init__(self, path: str, only_with: type[CatalogObject] | None = None) -> None:
        self._module, _, self._name = path.rpartition(".")
        self._kind = only_with

    @cached_property
    def target(self) -> Any:
        return getattr(loading.load(self._module), self._name)

    def __call__(self, subject: Context | Account, *arguments: Any) -> Any:
        if self._kind and not subject.catalog.has_held(self._kind):
            return None
        return self.target(subject, *arguments)


@frozen
class NameLookups:
    """Rules for the names that features define. Of several, the first that has a result counts."""

    system_relations: tuple[Callable[[Context, Name, Scope], Plan | None], ...]
    user_functions: tuple[Callable[[Context, Invocation], Expr | None], ...]
    user_table_functions: tuple[Callable[[Context, Invocation], BoundRelation | None], ...]
    history: Callable[[Context, Relation, TableName, Scope], Plan]
    """For a name with AT, BEFORE or CHANGES."""


@frozen
class Hooks:
    """What an account calls at each point, in order."""

    before_statement: tuple[Callable[[Context, Statement], None], ...]
    """Each may refuse the statement, as an owner's rights procedure refuses USE."""
    after_statement: tuple[Callable[[Context, Statement | None, Result | None], None], ...]
    """The statement is None for the engine's own work or a syntax error, and the result after a failure."""
    after_disrupted_refresh: tuple[Callable[[Context, int], None], ...]
    """Each is given the id of a dynamic table whose refresh has failed, or has reinitialized it."""
    before_removal: tuple[Callable[[Account, list[CatalogObject], datetime], None], ...]
    """Each is given the objects that a commit has removed for good, while the catalog still has them."""
    event_sources: tuple[Deferred, ...]
    """Each names an `EventSource`, of which the account makes one.

    Of those that are due at one instant, the first runs first."""
    name_lookups: NameLookups
