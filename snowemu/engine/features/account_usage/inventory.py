"""The objects that an account has or has had. The catalog forgets a dropped object, and this remembers it."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime
from typing import ClassVar, Generic, TypeVar

import msgspec

from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.names import Name
from snowemu.engine.catalog.catalog import Catalog
from snowemu.engine.catalog.governance import SHARED_DATABASE, Role, Tag
from snowemu.engine.catalog.objects import KINDS, CatalogObject, Container
from snowemu.engine.catalog.relations import Table, View
from snowemu.engine.catalog.routines import Routine
from snowemu.engine.catalog.sequences import Sequence
from snowemu.engine.catalog.stages import Pipe, Stage
from snowemu.engine.features.account_usage.views import KEPT
from snowemu.engine.runtime.account import Account
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.history import weight_of_text

T = TypeVar("T", bound=CatalogObject)

_REMEMBERED = (Container, Table, View, Routine, Sequence, Stage, Pipe, Role, Tag)


@frozen
class Listed(Generic[T]):
    """An object with the names and ids of its database, its schema and itself, as far as they apply."""

    item: T
    path: Name
    ids: tuple[int, ...]
    deleted_on: datetime | None
    """When it, or what held it, was dropped."""

    @classmethod
    def of(cls, catalog: Catalog, item: T) -> Listed[T]:
        lineage = catalog.lineage(item)
        drops = [each.dropped_on for each in lineage if each.dropped_on]
        path, ids = tuple(each.name for each in lineage), tuple(each.id for each in lineage)
        return cls(item, path, ids, min(drops, default=None))


class RemovedObject(msgspec.Struct, frozen=True, array_like=True):
    """`stored_form` is the object as JSON."""

    history_name: ClassVar[str] = "removed_objects"
    history_limit: ClassVar[int] = 4_000

    kind: str
    stored_form: str
    path: Name
    ids: tuple[int, ...]
    deleted_on: datetime

    def weight(self) -> int:
        return weight_of_text(self.stored_form)


def remember_removed(account: Account, items: Iterable[CatalogObject], now: datetime) -> None:
    for item in items:
        if _is_listed(item):
            last = Listed.of(account.catalog, item)
            stored_form = msgspec.json.encode(item).decode()
            removed = RemovedObject(item.kind, stored_form, last.path, last.ids, last.deleted_on or now)
            account.history(RemovedObject).append(removed)


def _is_listed(item: CatalogObject) -> bool:
    """A kind in lower case is one of the engine's own."""
    return isinstance(item, _REMEMBERED) and item.kind.isupper() and not item.temporary


def inventory(context: Context, kind: type[T]) -> list[Listed[T]]:
    """The objects of a kind, with those that were dropped in the last year, oldest first."""
    catalog = context.catalog
    with context.store.commit_mutex:
        found = [Listed.of(catalog, item) for item in catalog.all(kind, dropped=True, where=_is_listed)]
        removed = context.account.history(RemovedObject).entries()
    for each in removed:
        stored_kind = KINDS[each.kind]
        if issubclass(stored_kind, kind) and each.deleted_on >= context.now - KEPT:
            item = msgspec.json.decode(each.stored_form, type=stored_kind)
            found.append(Listed(item, each.path, each.ids, each.deleted_on))
    return sorted((each for each in found if each.path[0] != SHARED_DATABASE), key=lambda each: each.item.id)
