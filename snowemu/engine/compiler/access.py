"""Who a query acts as, and what it uses each object for."""

from __future__ import annotations

import enum

from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.objects import CatalogObject
from snowemu.engine.catalog.policies import Policy


class Purpose(enum.Enum):
    SELECT = enum.auto()
    INSERT = enum.auto()
    UPDATE = enum.auto()
    DELETE = enum.auto()
    TRUNCATE = enum.auto()
    CALL = enum.auto()
    """Of a procedure or a function."""
    NEXT_VALUE = enum.auto()
    """Of a sequence."""
    READ_FILES = enum.auto()
    """Of a named stage."""
    WRITE_FILES = enum.auto()


PRIVILEGES = {
    Purpose.SELECT: "SELECT",
    Purpose.INSERT: "INSERT",
    Purpose.UPDATE: "UPDATE",
    Purpose.DELETE: "DELETE",
    Purpose.TRUNCATE: "TRUNCATE",
    Purpose.CALL: "USAGE",
    Purpose.NEXT_VALUE: "USAGE",
    Purpose.READ_FILES: "READ",
    Purpose.WRITE_FILES: "WRITE",
}
"""What each use takes on its object."""


@frozen(eq=False)
class Principal:
    """The role whose rights count at one place in a statement, and the objects that lead there.

    It is the session's role in the statement's own text, and the owner's in a view or a function.
    """

    role: str
    through: tuple[CatalogObject, ...] = ()
    """Outermost first."""

    def inside(self, item: CatalogObject, role: str) -> Principal:
        return Principal(role, (*self.through, item))

    @property
    def is_in_policy(self) -> bool:
        return any(isinstance(item, Policy) for item in self.through)

    def is_inside(self, item: CatalogObject) -> bool:
        return any(each.id == item.id for each in self.through)


@frozen(eq=False)
class ObjectUse:
    """An object that a statement uses for one purpose, with the rights of `role`."""

    item: CatalogObject
    purpose: Purpose
    role: str
    through: CatalogObject | None
    """The view, function, stream or table whose definition names it. None if the statement itself does."""
