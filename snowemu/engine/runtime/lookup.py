"""Finds the object that a statement names by kind and name."""

from __future__ import annotations

from collections.abc import Callable

from snowemu.engine.base import errors
from snowemu.engine.base.names import display
from snowemu.engine.base.registry import Registry
from snowemu.engine.catalog.objects import KINDS, CatalogObject
from snowemu.engine.catalog.relations import MaterializedView, Relation
from snowemu.engine.catalog.routines import routine_key
from snowemu.engine.compiler.binder.data_types import data_type
from snowemu.engine.parser.statements.objects import ObjectReference
from snowemu.engine.runtime.context import Context

FINDERS: Registry[str, Callable[[Context, ObjectReference], CatalogObject | None]] = Registry(
    "finder for", ("features.governance.roles", "features.stages.statements", "features.warehouses.implicit")
)
"""By kind, for objects that come into being when mentioned."""


def find_object(
    context: Context, target: ObjectReference, *, any_relation: bool = False
) -> CatalogObject | None:
    """None only under IF EXISTS. With `any_relation`, TABLE and VIEW stand for whatever has the name."""
    kind, name = KINDS[target.kind], context.name(target.name)
    found: CatalogObject | None
    if target.kind in FINDERS:
        found = FINDERS[target.kind](context, target)
    elif target.argument_types is not None:
        key = routine_key(name[-1], (data_type(context, each) for each in target.argument_types))
        found = context.resolver.find(kind, (*name[:-1], key))
    elif any_relation and target.kind in ("TABLE", "VIEW"):
        found = context.resolver.find(Relation, name)
    else:
        found = context.resolver.find(kind, name)
    if isinstance(found, MaterializedView) and target.kind == "VIEW" and not any_relation:
        raise errors.wrong_object_type(found.kind, target.kind)
    if found is None and not target.if_exists:
        raise errors.does_not_exist(kind.label(), display(*context.resolver.qualify(name, kind.depth)))
    return found


def require_object(context: Context, target: ObjectReference, *, any_relation: bool = False) -> CatalogObject:
    found = find_object(context, target, any_relation=any_relation)
    assert found is not None, "the statement has no IF EXISTS"
    return found
