"""Statements that work alike on every kind of object."""

from __future__ import annotations

from dataclasses import replace

from snowemu.engine.base import errors
from snowemu.engine.base.names import Name, display
from snowemu.engine.base.registry import by_type
from snowemu.engine.catalog.edit import Edit
from snowemu.engine.catalog.objects import KINDS, CatalogObject, Database, Schema
from snowemu.engine.catalog.relations import Relation
from snowemu.engine.catalog.retention import is_retained
from snowemu.engine.catalog.tags import follow_moves
from snowemu.engine.parser.statements.objects import (
    Drop,
    DropAbsent,
    ObjectReference,
    Rename,
    SetProperties,
    Swap,
    Undrop,
)
from snowemu.engine.runtime import settings
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.creation import drop_object
from snowemu.engine.runtime.dispatch import handles
from snowemu.engine.runtime.lookup import find_object, require_object
from snowemu.engine.runtime.results import Result, status
from snowemu.engine.statements import constraints


@handles(Drop)
def drop(context: Context, statement: Drop) -> Result:
    item = find_object(context, ObjectReference(statement.kind, statement.name, statement.if_exists))
    context.start_ddl()
    if item is None:
        return _already_dropped(context.name(statement.name))
    if statement.restrict:
        constraints.check_not_referenced(context.catalog, item)
    path = context.catalog.path(item)
    context.edit(lambda edit: drop_object(edit.current(item), edit))
    if isinstance(item, (Database, Schema)):
        _leave(context, path)
    return status(f"{item.name} successfully dropped.")


@handles(DropAbsent)
def drop_absent(context: Context, statement: DropAbsent) -> Result:
    """A kind of table or view shares its names with the kinds that do exist."""
    name = context.name(statement.name)
    if statement.kind.endswith(("TABLE", "VIEW")) and (other := context.resolver.find(Relation, name)):
        raise errors.wrong_object_type(other.kind, statement.kind)
    context.start_ddl()
    return _already_dropped(name)


def _already_dropped(name: Name) -> Result:
    return status(f"Drop statement executed successfully ({name[-1]} already dropped).")


def _leave(context: Context, dropped: Name) -> None:
    """A session whose schema is dropped falls back on PUBLIC."""
    session = context.session
    if dropped == (session.database,):
        session.database = session.schema = None
    elif dropped == (session.database, session.schema):
        session.schema = "PUBLIC" if context.resolver.find(Schema, ("PUBLIC",)) else None


@handles(Undrop)
def undrop(context: Context, statement: Undrop) -> Result:
    kind, name = KINDS[statement.target.kind], context.name(statement.target.name)
    if not kind.restorable:
        raise errors.not_supported(f"UNDROP {kind.kind}")
    parent_id = context.resolver.parent_id(kind, name)
    if context.catalog.child(parent_id, kind.namespace, name[-1]):
        raise errors.already_exists(display(name[-1]))
    dropped = [
        (item.dropped_on, item.id, item)
        for item in context.resolver.children(parent_id, kind, dropped=True)
        if item.name == name[-1] and item.dropped_on and is_retained(context.catalog, item, context.now)
    ]
    if not dropped:
        raise errors.sql_error(90025, "02000", f"{kind.label()} {name[-1]} did not exist or was purged.")
    context.start_ddl()
    context.edit(lambda edit: edit.alter(max(dropped)[-1], dropped_on=None))
    return status(f"{kind.label()} {name[-1]} successfully restored.")


@by_type()
def move(item: CatalogObject, edit: Edit, parent_id: int, name: str) -> None:
    """Give an object another name or parent. A kind that others know by name registers its own."""
    edit.alter(item, parent_id=parent_id, name=name)


@handles(Rename)
def rename(context: Context, statement: Rename) -> Result:
    """Unlike other DDL, it leaves a transaction open. An unqualified name is in the current schema."""
    item = find_object(context, statement.target, any_relation=statement.target.kind == "TABLE")
    if item is None:
        return status()
    name = context.name(statement.new_name)
    parent_id = context.resolver.parent_id(type(item), name)
    holder = context.catalog.child(
        parent_id, item.namespace, replace(item, name=name[-1]).key, item.session_id
    )
    if holder and holder.session_id == item.session_id:
        raise errors.already_exists(display(*name))
    session = context.session
    old_path = context.catalog.path(item)

    def change(edit: Edit) -> None:
        move(item, edit, parent_id, name[-1])
        follow_moves(edit, item)

    context.edit(change)
    if isinstance(item, Database) and old_path == (session.database,):
        session.database = name[-1]
    elif isinstance(item, Schema) and old_path == (session.database, session.schema):
        session.database, session.schema = context.resolver.qualify(name, Schema.depth)
    return status()


@handles(Swap)
def swap(context: Context, statement: Swap) -> Result:
    first = find_object(context, statement.target)
    if first is None:
        return status()
    second = require_object(context, replace(statement.target, name=statement.other, if_exists=False))
    if first.temporary != second.temporary:
        raise errors.compilation_error(
            None, "42601", "Swapping of a temporary table with a non-temporary table is not allowed."
        )
    context.start_ddl()

    def exchange(edit: Edit) -> None:
        one, other = edit.current(first), edit.current(second)
        move(one, edit, other.parent_id, other.name)
        move(other, edit, one.parent_id, one.name)
        follow_moves(edit, one, other)

    context.edit(exchange)
    return status()


@by_type()
def check_changeable(item: CatalogObject, edit: Edit) -> None:
    """Fail if the object's properties are locked, as those of a started task graph are. Tags never are."""


@handles(SetProperties)
def set_properties(context: Context, statement: SetProperties) -> Result:
    item = find_object(context, statement.target)
    tags = settings.tag_values(context, statement.tags)
    if KINDS.get(statement.target.kind, CatalogObject).alter_commits:
        context.start_ddl()
    if item is None:
        return status()
    assignments = settings.property_set(item).assignments(context, statement.properties)
    tracked = settings.tracked_with(context, item) if settings.starts_tracking(assignments) else []

    def change(edit: Edit) -> None:
        if statement.properties:
            check_changeable(item, edit)
        edit.alter(edit.put(settings.with_assignments(edit.current(item), assignments, tags, edit.version)))
        settings.start_tracking(edit, tracked)

    context.edit(change)
    return status()
