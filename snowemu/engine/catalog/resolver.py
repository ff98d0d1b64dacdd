"""Snowflake's rules for finding an object from a partly qualified name."""

from __future__ import annotations

from dataclasses import field
from typing import TypeVar

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.names import Name, display
from snowemu.engine.catalog.catalog import Catalog
from snowemu.engine.catalog.objects import ACCOUNT_ID, INFORMATION_SCHEMA, CatalogObject, Database, Schema
from snowemu.engine.catalog.rights import Rights, rights_of
from snowemu.exceptions import Error

T = TypeVar("T", bound=CatalogObject)


@frozen
class Resolver:
    """`searches_public` is off in the body of a view or function, which sees only its own schema."""

    catalog: Catalog
    database: str | None
    schema: str | None
    session_id: int | None = None
    searches_public: bool = True
    implied: set[Name] = field(default_factory=set, compare=False)
    """Collects each current database, or database and schema, that a name has been completed with."""
    rights: Rights | None = None
    """What these may not see is not found. With none, anything is allowed."""

    def inside(self, item: CatalogObject) -> Resolver:
        """For the names in the definition of a schema's object, which has its owner's rights."""
        database, schema = self.catalog.path(item)[:2]
        rights = rights_of(self.catalog, item.owner)
        return Resolver(self.catalog, database, schema, self.session_id, searches_public=False, rights=rights)

    def sees(self, item: CatalogObject) -> bool:
        return self.rights is None or self.rights.sees(item)

    def may(self, privilege: str, item: CatalogObject) -> bool:
        return self.rights is None or self.rights.holds(privilege, item)

    def authorize(self, privilege: str, item: CatalogObject) -> None:
        """Raise Snowflake's error unless the rights include the privilege."""
        if not self.sees(item):
            raise errors.does_not_exist(item.label(), self.catalog.qualified_name(item))
        if self.rights:
            self.rights.require(privilege, item)

    def children(self, parent_id: int, kind: type[T], *, dropped: bool = False) -> list[T]:
        """Those that can be seen, sorted by name."""
        found = self.catalog.children(parent_id, kind, self.session_id, dropped=dropped)
        return found if self.rights is None else list(filter(self.rights.sees, found))

    def _child(self, parent_id: int, namespace: str, key: str) -> CatalogObject | None:
        found = self.catalog.child(parent_id, namespace, key, self.session_id)
        return found if found and self.sees(found) else None

    def qualify(self, name: Name, depth: int = 3) -> Name:
        """The name with the current database and schema filled in, up to `depth` parts."""
        if len(name) > depth:
            raise errors.compilation_error(2043, "02000", f"Invalid object name '{display(*name)}'.")
        context = (self.database, self.schema)[: depth - len(name)]
        if None in context:
            raise _no_current("database" if self.database is None else "schema")
        self.note_implied(len(context))
        return (*(part for part in context if part is not None), *name)

    def note_implied(self, depth: int) -> None:
        """Something has depended on the current database and, at a depth of 2, on the current schema."""
        self.implied.add(tuple(part for part in (self.database, self.schema)[:depth] if part is not None))

    def parent_id(self, kind: type[CatalogObject], name: Name) -> int:
        """Where an object of this kind and name lives, which must exist."""
        path = self.qualify(name, kind.depth)
        if len(path) == 1:
            return ACCOUNT_ID
        return (self.require(Database, path[:1]) if len(path) == 2 else self.require(Schema, path[:2])).id

    def occupant(self, kind: type[CatalogObject], name: Name) -> CatalogObject | None:
        """Whatever has the name in the kind's namespace."""
        parent_id = self.parent_id(kind, name)
        if kind is Schema and name[-1] == INFORMATION_SCHEMA:
            raise errors.not_supported(f"this use of {INFORMATION_SCHEMA}")
        return self._child(parent_id, kind.namespace, name[-1])

    def find(self, kind: type[T], name: Name) -> T | None:
        """The object, or None. A missing database or schema, or an object of another kind, is an error."""
        found = self.occupant(kind, name)
        if found is None or isinstance(found, kind):
            return found
        raise errors.wrong_object_type(found.kind, kind.kind)

    def require(self, kind: type[T], name: Name) -> T:
        found = self.find(kind, name)
        if found is None:
            raise errors.does_not_exist(kind.label(), display(*self.qualify(name, kind.depth)))
        return found

    def search_path(self, name: Name) -> list[int]:
        """The schemas in which a query looks for the name: an unqualified one falls back to PUBLIC."""
        if len(name) > 1:
            schema = self.qualify(name)[:2]
            return [] if schema[1] == INFORMATION_SCHEMA else [self.require(Schema, schema).id]
        if self.database is None:
            raise _no_current("database")
        database = self.require(Database, (self.database,))
        names = dict.fromkeys((self.schema, "PUBLIC") if self.searches_public else (self.schema,))
        schemas = (self._child(database.id, Schema.namespace, each) for each in names if each)
        return [schema.id for schema in schemas if schema]

    def search(self, kind: type[T], name: Name) -> T | None:
        for schema_id in self.search_path(name):
            found = self._child(schema_id, kind.namespace, name[-1])
            if isinstance(found, kind):
                if len(name) == 1:
                    self.note_implied(Schema.depth)
                return found
        return None


def _no_current(level: str) -> Error:
    return errors.sql_error(
        90105 if level == "database" else 90106,
        "22000",
        f"Cannot perform the operation. This session does not have a current {level}. "
        f"Call 'USE {level.upper()}', or use a qualified name.",
    )
