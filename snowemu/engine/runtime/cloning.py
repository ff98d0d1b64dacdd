"""What each kind of object does when it is cloned, alone or with its schema or database."""

from __future__ import annotations

from collections.abc import Mapping

from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.registry import by_type
from snowemu.engine.catalog.edit import Edit
from snowemu.engine.catalog.objects import CatalogObject
from snowemu.engine.parser import syntax


@frozen
class Cloning:
    """`ids` maps the id of each object that is being cloned to that of its copy."""

    point: syntax.Point | None
    ids: Mapping[int, int]

    def counterpart(self, object_id: int) -> int:
        """What a reference becomes: the copy if its object is cloned too, or else the original."""
        return self.ids.get(object_id, object_id)


@by_type()
def cloned(copy: CatalogObject, source: CatalogObject, cloning: Cloning, edit: Edit) -> CatalogObject | None:
    """Finish a copy, or return None to leave the object out. It runs inside the commit, `edit.version`.

    The copy already has its id, parent, name and times, and that of a table has its rows.
    """
    return copy
