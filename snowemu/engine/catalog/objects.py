"""What every named object has, and the objects that hold others."""

from __future__ import annotations

from dataclasses import field
from datetime import datetime
from typing import ClassVar

from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.parameters import Value
from snowemu.engine.base.registry import Registry

ACCOUNT_NAME = "SNOWEMU"
ACCOUNT_ID = 0
"""The parent of databases, warehouses and roles."""

INFORMATION_SCHEMA = "INFORMATION_SCHEMA"
"""A schema that every database has, though the catalog does not hold it."""

KINDS: Registry[str, type[CatalogObject]] = Registry("kind of object", ("catalog",))


@frozen
class Grant:
    privilege: str
    grantee: str
    granted_by: str
    created_on: datetime
    grantee_kind: str = "ROLE"
    grant_option: bool = False


@frozen(kw_only=True)
class CatalogObject:
    """Objects never change in place: an edit puts a copy with the same id.

    The fields are the stored form. A new field needs a default, and an old one keeps its name.
    """

    kind: ClassVar[str]
    """As SQL spells it, such as "DYNAMIC TABLE"."""
    namespace: ClassVar[str]
    """Objects of one namespace and parent cannot share a name."""
    depth: ClassVar[int] = 3
    """The parts in the qualified name."""
    restorable: ClassVar[bool] = False
    """Whether DROP keeps the object for UNDROP."""
    alter_commits: ClassVar[bool] = True
    """Whether ALTER and COMMENT commit the open transaction."""

    id: int
    parent_id: int
    name: str
    owner: str
    created_on: datetime
    altered_on: datetime
    dropped_on: datetime | None = None
    session_id: int | None = None
    """Set on a temporary object, which only that session sees and which is never stored."""
    comment: str | None = None
    parameters: dict[str, Value] = field(default_factory=dict)
    grants: tuple[Grant, ...] = ()
    tags: dict[str, str] = field(default_factory=dict)

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            KINDS[cls.kind] = cls

    @property
    def key(self) -> str:
        """What must be unique in the namespace; a routine adds its argument types."""
        return self.name

    @property
    def temporary(self) -> bool:
        return self.session_id is not None

    @classmethod
    def label(cls) -> str:
        """The kind as messages spell it, such as "Dynamic table"."""
        return cls.kind.capitalize()


@frozen(kw_only=True)
class Container(CatalogObject):
    """`future_grants` holds, by kind, what each object that is created inside is granted."""

    restorable = True

    transient: bool = False
    future_grants: dict[str, tuple[Grant, ...]] = field(default_factory=dict)


@frozen(kw_only=True)
class Database(Container):
    kind = namespace = "DATABASE"
    depth = 1


@frozen(kw_only=True)
class Schema(Container):
    kind = namespace = "SCHEMA"
    depth = 2

    managed_access: bool = False
    implicit: bool = False
    """Whether it is there only because a connection named it."""
