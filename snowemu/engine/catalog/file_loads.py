"""The edits to the record of which files a table or a pipe has loaded."""

from __future__ import annotations

from collections.abc import Sequence

from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.edit import Edit
from snowemu.engine.catalog.objects import CatalogObject
from snowemu.engine.catalog.stages import FileLoad


@frozen
class RecordLoads:
    """An edit. It and the next are classes so that a transaction can find its own among those that wait."""

    owner: CatalogObject
    loads: Sequence[FileLoad]

    def __call__(self, edit: Edit) -> None:
        if edit.find(CatalogObject, self.owner.id):
            for load in self.loads:
                edit.put(load)


@frozen
class ForgetLoads:
    """The edit that goes with TRUNCATE."""

    owner: CatalogObject

    def __call__(self, edit: Edit) -> None:
        stored = edit.catalog.children(self.owner.id, FileLoad, self.owner.session_id)
        added = [each for each in edit.changes.values() if isinstance(each, FileLoad)]
        edit.remove(*stored, *(each for each in added if each.parent_id == self.owner.id))
