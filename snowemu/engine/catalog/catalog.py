"""The objects of an account, held in memory and found by id, name or parent."""

from __future__ import annotations

import itertools
import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, TypeVar

import msgspec

from snowemu.engine.base import parameters
from snowemu.engine.base.names import Name, display
from snowemu.engine.catalog.objects import ACCOUNT_ID, KINDS, CatalogObject
from snowemu.engine.storage.journal import Records

T = TypeVar("T", bound=CatalogObject)
D = TypeVar("D")

_NameKey = tuple[int, str, str, int | None]


class Catalog:
    def __init__(self, saved: Mapping[str, dict[str, str]]) -> None:
        self._objects: dict[int, CatalogObject] = {}
        self._named: dict[_NameKey, CatalogObject] = {}
        self._children: dict[int, dict[int, CatalogObject]] = defaultdict(dict)
        self._by_kind: dict[type[CatalogObject], dict[int, CatalogObject]] = defaultdict(dict)
        self._temporary: dict[int, dict[int, CatalogObject]] = defaultdict(dict)
        self._dropped: dict[_NameKey, dict[int, CatalogObject]] = defaultdict(dict)
        self._mutex = threading.RLock()
        self.revision = 0
        """Rises with every change, so that what is derived from the catalog can be cached."""
        self._derived: dict[Hashable, Any] = {}
        self.account_parameters: dict[str, parameters.Value] = msgspec.json.decode(
            saved["parameters"].get("parameters/", "{}")
        )
        self._ids = itertools.count(int(saved["id"].get("id/", ACCOUNT_ID)) + 1)
        stored = (
            msgspec.json.decode(body, type=KINDS[key.split("/")[1]]) for key, body in saved["object"].items()
        )
        self.apply({item.id: item for item in stored})

    def next_id(self) -> int:
        return next(self._ids)

    def get(self, object_id: int) -> CatalogObject | None:
        """Dropped objects too, for as long as they can be restored."""
        return self._objects.get(object_id)

    def live(self, kind: type[T], object_id: int) -> T | None:
        """The object, unless it or one above it was dropped."""
        found = self.get(object_id)
        return found if isinstance(found, kind) and self.is_live(found) else None

    def is_live(self, item: CatalogObject) -> bool:
        lineage = self.lineage(item)
        return lineage[0].parent_id == ACCOUNT_ID and not any(each.dropped_on for each in lineage)

    def child(
        self, parent_id: int, namespace: str, key: str, session_id: int | None = None
    ) -> CatalogObject | None:
        """A session's temporary object hides a permanent one of the same name."""
        with self._mutex:
            temporary = self._named.get((parent_id, namespace, key, session_id))
            return temporary or self._named.get((parent_id, namespace, key, None))

    def children(
        self, parent_id: int, kind: type[T], session_id: int | None = None, *, dropped: bool = False
    ) -> list[T]:
        """Sorted by name. With `dropped`, those that can be restored are included."""
        with self._mutex:
            candidates = list(self._children.get(parent_id, {}).values())
        found = [
            item
            for item in candidates
            if isinstance(item, kind)
            and item.session_id in (None, session_id)
            and (dropped or item.dropped_on is None)
        ]
        return sorted(found, key=lambda item: (item.name, item.id))

    def all(
        self, kind: type[T], *, dropped: bool = False, where: Callable[[T], object] | None = None
    ) -> list[T]:
        """Every object of a kind in the account, every session's temporary ones included, oldest first."""
        with self._mutex:
            groups = [group for cls, group in self._by_kind.items() if issubclass(cls, kind)]
            found = [item for group in groups for item in group.values() if isinstance(item, kind)]
        kept = (item for item in filter(where, found) if dropped or self.is_live(item))
        return sorted(kept, key=lambda item: item.id)

    def has_held(self, kind: type[CatalogObject]) -> bool:
        """Whether there is an object of the kind, or has been one since the account was opened."""
        return any(issubclass(cls, kind) for cls in list(self._by_kind))

    def temporary_objects(self, session_id: int) -> list[CatalogObject]:
        with self._mutex:
            return list(self._temporary.get(session_id, {}).values())

    def dropped_namesakes(self, item: CatalogObject) -> list[CatalogObject]:
        """The dropped objects that had this one's name, the most recently dropped first."""
        with self._mutex:
            found = list(self._dropped.get(_name_key(item), {}).values())
        return sorted(found, key=lambda each: (each.dropped_on, each.id), reverse=True)

    def was_dropped(self, parent_id: int, namespace: str, key: str) -> bool:
        """Whether a dropped object of that name is still kept."""
        return bool(self._dropped.get((parent_id, namespace, key, None)))

    def descendants(self, parent_id: int) -> list[CatalogObject]:
        """Everything below an object, dropped or not, parents before their children."""
        with self._mutex:
            found = list(self._children.get(parent_id, {}).values())
            for item in found:
                found.extend(self._children.get(item.id, {}).values())
        return found

    def lineage(self, item: CatalogObject) -> list[CatalogObject]:
        """The database, the schema and the object, as far as they apply."""
        chain = [item]
        while parent := self.get(chain[0].parent_id):
            chain.insert(0, parent)
        return chain

    def path(self, item: CatalogObject) -> Name:
        return tuple(each.name for each in self.lineage(item))

    def qualified_name(self, item: CatalogObject) -> str:
        return display(*self.path(item))

    def parameter(self, item: CatalogObject, name: str) -> parameters.Value:
        """An object parameter, inherited from the schema, the database and the account."""
        for holder in reversed(self.lineage(item)):
            if name in holder.parameters:
                return holder.parameters[name]
        return self.account_parameters.get(name, parameters.DEFAULTS[name])

    def derived(self, compute: Callable[..., D], *arguments: Hashable) -> D:
        """`compute(catalog, *arguments)`, remembered until the catalog changes."""
        with self._mutex:
            key = (compute, *arguments)
            if key not in self._derived:
                self._derived[key] = compute(self, *arguments)
            value: D = self._derived[key]
            return value

    def records(self, changes: Mapping[int, CatalogObject | None]) -> Records:
        """What the journal needs to hold for the changes."""
        records: Records = {"id/": self.next_id()} if changes else {}
        for object_id, item in changes.items():
            known = item or self.get(object_id)
            if known and not known.temporary:
                records[f"object/{known.kind}/{object_id}"] = item
                if item:  # a field of the wrong type must fail this statement, not the next opening
                    msgspec.json.decode(msgspec.json.encode(item), type=KINDS[item.kind])
        return records

    def apply(self, changes: Mapping[int, CatalogObject | None]) -> None:
        """Put objects and remove those given as None, all at once."""
        if not changes:
            return
        with self._mutex:
            self._unindex(self._objects[each] for each in changes if each in self._objects)
            for object_id, item in changes.items():
                if item is None:
                    self._objects.pop(object_id, None)
                    continue
                self._objects[object_id] = item
                self._children[item.parent_id][object_id] = item
                self._by_kind[type(item)][object_id] = item
                if item.session_id is not None:
                    self._temporary[item.session_id][object_id] = item
                if item.dropped_on is None:
                    self._named[_name_key(item)] = item
                else:
                    self._dropped[_name_key(item)][object_id] = item
            self.revision += 1
            self._derived.clear()

    def _unindex(self, items: Iterable[CatalogObject]) -> None:
        for item in items:
            del self._children[item.parent_id][item.id]
            del self._by_kind[type(item)][item.id]
            if item.session_id is not None:
                del self._temporary[item.session_id][item.id]
            if item.dropped_on is None:
                del self._named[_name_key(item)]
            else:
                del self._dropped[_name_key(item)][item.id]


def _name_key(item: CatalogObject) -> _NameKey:
    return item.parent_id, item.namespace, item.key, item.session_id
