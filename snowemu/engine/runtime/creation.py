"""The rules that every CREATE shares: OR REPLACE, IF NOT EXISTS, and the status row."""

from __future__ import annotations

from dataclasses import replace
from typing import Generic, TypeVar

from snowemu.engine.base import errors
from snowemu.engine.base.names import display
from snowemu.engine.base.registry import by_type
from snowemu.engine.catalog.edit import Edit
from snowemu.engine.catalog.objects import CatalogObject, Container
from snowemu.engine.catalog.relations import Table, View
from snowemu.engine.parser.statements.clauses import CreateHead
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.results import Result, status

T = TypeVar("T", bound=CatalogObject)


@by_type()
def drop_object(item: CatalogObject, edit: Edit) -> None:
    """Take an object away, for DROP or OR REPLACE. A kind with more to check or undo registers its own."""
    if item.temporary:
        edit.remove(item)
    else:
        for each in edit.catalog.descendants(item.id):
            dropped_with_parent(each, edit)
        edit.drop(item)


drop_object.keep_default(Table, View)


@by_type()
def dropped_with_parent(item: CatalogObject, edit: Edit) -> None:
    """Change an object whose schema or database is being dropped, for the day that it is restored."""


@by_type()
def changed_owner(before: CatalogObject, edit: Edit) -> None:
    """Follow up on GRANT OWNERSHIP, once the edit holds the new owner of every object that it names."""


class Creation(Generic[T]):
    """Made first, since a CREATE that is refused for its name must not commit the open transaction.

    `key` is the name in the namespace where that is more than the plain name. OR ALTER is refused unless the
    caller says that it `alters`, and then finds the object in `existing`. `governs` says that the statement
    sets a tag or a policy, which OR ALTER cannot do even for a new object.
    """

    def __init__(
        self,
        context: Context,
        kind: type[T],
        head: CreateHead,
        *,
        key: str | None = None,
        alters: bool = False,
        governs: bool = False,
    ) -> None:
        if head.or_alter and not alters:
            raise errors.not_supported(f"CREATE OR ALTER {kind.kind}")
        if head.or_alter and governs:
            raise errors.compilation_error(
                1506, "0A000", "CREATE OR ALTER does not support setting policies or tags."
            )
        self._head = head
        self._kind = kind
        self.name = context.name(head.name)
        self.fields = context.new_object(kind, self.name)
        self.session_id = context.session.id if "TEMPORARY" in head.modifiers else None
        parent = context.catalog.get(self.fields["parent_id"])
        self.is_transient = "TRANSIENT" in head.modifiers or (
            isinstance(parent, Container) and parent.transient and self.session_id is None
        )
        holder = context.catalog.child(
            self.fields["parent_id"], kind.namespace, key or self.name[-1], self.session_id
        )
        if holder and holder.session_id != self.session_id:
            holder = None
        self.existing: T | None = self._admit(holder)

    def _admit(self, holder: CatalogObject | None) -> T | None:
        head = self._head
        if holder is None:
            return None
        if not isinstance(holder, self._kind) or (holder.kind != self._kind.kind and not head.if_not_exists):
            raise errors.compilation_error(
                1998,
                "42710",
                f"Object '{display(*self.name)}' already exists as {holder.kind.replace(' ', '_')}",
            )
        if not (head.or_replace or head.or_alter or head.if_not_exists):
            raise errors.already_exists(display(*self.name))
        return holder

    @property
    def skipped(self) -> Result | None:
        """The answer to IF NOT EXISTS when it does."""
        if self.existing and self._head.if_not_exists:
            return status(f"{self.name[-1]} already exists, statement succeeded.")
        return None

    def publish(self, edit: Edit, item: T, *, copy_grants: bool = False) -> None:
        """Put the new object in the place of whatever has its name by now."""
        item = replace(item if item.grants else _with_future_grants(edit, item), session_id=self.session_id)
        if holder := self._admit(edit.holder_of_name(item)):
            if self._head.if_not_exists:  # another session made it meanwhile
                edit.changes[item.id] = None
                return
            item = replace(item, grants=holder.grants) if copy_grants else item
            if edit.find(CatalogObject, holder.id):  # unless the caller has removed it in its own way
                drop_object(holder, edit)
        edit.put(item)

    def created(self, label: str | None = None) -> Result:
        return status(f"{label or self._kind.label()} {self.name[-1]} successfully created.")


def _with_future_grants(edit: Edit, item: T) -> T:
    """Those of the schema take the place of those of the database."""
    for holder in reversed(edit.catalog.lineage(item)[:-1]):
        if isinstance(holder, Container) and (future := holder.future_grants.get(item.kind)):
            owner = next((each.grantee for each in future if each.privilege == "OWNERSHIP"), item.owner)
            grants = (replace(each, created_on=edit.time) for each in future if each.privilege != "OWNERSHIP")
            return replace(item, owner=owner, grants=tuple(grants))
    return item
