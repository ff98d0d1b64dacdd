"""The property sets of containers, tables and views, and the tags and change tracking that go with them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from snowemu.engine.base import errors, parameters
from snowemu.engine.base.names import display
from snowemu.engine.base.registry import by_type
from snowemu.engine.catalog.edit import Edit
from snowemu.engine.catalog.governance import Tag
from snowemu.engine.catalog.objects import CatalogObject, Container, Database, Schema
from snowemu.engine.catalog.relations import Table, View
from snowemu.engine.catalog.retention import RETENTION
from snowemu.engine.compiler.binder.queries import bind_query
from snowemu.engine.compiler.binder.relations import parse_query
from snowemu.engine.parser import syntax
from snowemu.engine.parser.statements.options import Options
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.properties import Assignments, Property, PropertySet, boolean, text
from snowemu.exceptions import Error

T = TypeVar("T", bound=CatalogObject)
TagValues = Mapping[str, str | None]

TABLE_PARAMETERS = (RETENTION, "DEFAULT_DDL_COLLATION", "MAX_DATA_EXTENSION_TIME_IN_DAYS")
CONTAINER_PARAMETERS = (
    *(name for name, parameter in parameters.PARAMETERS.items() if not parameter.session),
    "LOG_LEVEL",
    "METRIC_LEVEL",
    "TRACE_LEVEL",
)
_NOT_EMULATED = frozenset(
    """BASE_LOCATION_PREFIX CATALOG CATALOG_SYNC CLASSIFICATION_PROFILE DATA_METRIC_SCHEDULE
    DEFAULT_NOTEBOOK_COMPUTE_POOL_CPU DEFAULT_NOTEBOOK_COMPUTE_POOL_GPU DEFAULT_STREAMLIT_NOTEBOOK_WAREHOUSE
    ENABLE_CONSOLE_OUTPUT ENABLE_DATA_COMPACTION ENABLE_ICEBERG_MERGE_ON_READ ERROR_LOGGING EVENT_TABLE
    EXTERNAL_VOLUME ICEBERG_DEFAULT_DDL_COLLATION ICEBERG_MERGE_ON_READ_BEHAVIOR ICEBERG_VERSION_DEFAULT
    LOG_EVENT_LEVEL MULTI_VALUE OAUTH_AUTHORIZATION_SERVER OAUTH_SCOPES_SUPPORTED
    OBJECT_VISIBILITY ON_CONFLICT PIPE_EXECUTION_PAUSED PROPAGATE QUOTED_IDENTIFIERS_IGNORE_CASE
    REPLACE_INVALID_CHARACTERS REPLICABLE_WITH_FAILOVER_GROUPS ROW_TIMESTAMP
    SERVERLESS_TASK_MAX_STATEMENT_SIZE SERVERLESS_TASK_MIN_STATEMENT_SIZE STAGE_UNDROP_RETENTION_TIME_IN_DAYS
    STORAGE_SERIALIZATION_POLICY USER_TASK_MANAGED_INITIAL_WAREHOUSE_SIZE""".split()  # noqa: SIM905
)
_LONGEST_TAG_VALUE = 256
_TRACKING = "CHANGE_TRACKING"


def _no_schema_evolution(value: object) -> None:
    if boolean(value):
        raise errors.not_supported("schema evolution")


COMMON_PROPERTIES = {"COMMENT": Property("comment", lambda value: text(value) or None)}
_OF_VIEW = COMMON_PROPERTIES | {_TRACKING: Property(None, boolean)}
_OF_TABLE = _OF_VIEW | {"ENABLE_SCHEMA_EVOLUTION": Property(None, _no_schema_evolution)}


@by_type()
def property_set(item: CatalogObject) -> PropertySet:
    """What the object accepts in the statements that all kinds share. A kind with more registers its own."""
    return PropertySet(type(item), COMMON_PROPERTIES, (), _NOT_EMULATED)


@property_set.register(Database)
@property_set.register(Schema)
def _of_container(item: Container) -> PropertySet:
    return PropertySet(type(item), COMMON_PROPERTIES, CONTAINER_PARAMETERS, _NOT_EMULATED)


@property_set.register
def _of_table(item: Table) -> PropertySet:
    return PropertySet(type(item), _OF_TABLE, TABLE_PARAMETERS, _NOT_EMULATED)


@property_set.register
def _of_view(item: View) -> PropertySet:
    return PropertySet(type(item), _OF_VIEW, (), _NOT_EMULATED)


def with_assignments(item: T, assignments: Assignments, tags: TagValues, version: int) -> T:
    """The object as the commit that makes `version` leaves it."""
    changed: CatalogObject = replace(assignments.applied_to(item), tags=with_tags(item.tags, tags))
    if _TRACKING in assignments.others and isinstance(changed, (Table, View)):
        since = version if changed.tracked_since_version is None else changed.tracked_since_version
        changed = replace(changed, tracked_since_version=since if starts_tracking(assignments) else None)
    assert isinstance(changed, type(item))
    return changed


def with_options(context: Context, item: T, options: Options) -> T:
    """A new object with the properties and tags of its CREATE statement."""
    assignments = property_set(item).assignments(context, options.properties)
    return with_assignments(item, assignments, tag_values(context, options.tags), context.store.version + 1)


def with_tags(tags: Mapping[str, str], changes: TagValues) -> dict[str, str]:
    return {name: value for name, value in {**tags, **changes}.items() if value is not None}


def _tag_value(context: Context, name: str, node: syntax.Expression) -> str:
    value = context.property_value(node)
    if value is None:
        raise errors.invalid_value("NULL", name)
    return str(value)


def tag_values(
    context: Context, written: Iterable[tuple[syntax.ObjectName, syntax.Expression | None]]
) -> TagValues:
    """By qualified name. A tag that was never created takes any value."""
    values: dict[str, str | None] = {}
    for name, node in written:
        path = context.resolver.qualify(context.name(name))
        value = values[display(*path)] = None if node is None else _tag_value(context, path[-1], node)
        try:
            tag = replace(context.resolver, rights=None).find(Tag, path)
        except Error:
            tag = None
        if tag:
            context.resolver.authorize("APPLY", tag)
        allowed = tag.allowed_values if tag else ()
        if value is not None and (len(value) > _LONGEST_TAG_VALUE or (allowed and value not in allowed)):
            raise errors.compilation_error(
                None, "22023", f"Value '{value}' is not allowed for tag '{display(*path)}'."
            )
    return values


def starts_tracking(assignments: Assignments) -> bool:
    return bool(assignments.others.get(_TRACKING))


def tracked_with(context: Context, item: CatalogObject) -> list[CatalogObject]:
    """The tables and views below a view, whose changes must be tracked if its own are."""
    if not isinstance(item, View):
        return []
    scope = context.scope().aside()
    bind_query(parse_query(item.query), scope.inside(item))
    below: list[CatalogObject] = [
        each for each in scope.usage.objects.values() if isinstance(each, (Table, View))
    ]
    check_may_track(context, below, "table")
    return below


def check_may_track(context: Context, sources: Iterable[CatalogObject], described_as: str) -> None:
    """Only its owner can turn on a table's or view's change tracking, even by creating what needs it."""
    rights = context.session.rights
    for item in sources:
        is_untracked = isinstance(item, (Table, View)) and item.tracked_since_version is None
        if rights and is_untracked and not rights.holds("MODIFY", item):
            raise rights.refusal("MODIFY", item, described_as)


def start_tracking(edit: Edit, items: Iterable[CatalogObject]) -> None:
    for item in items:
        edit.put(
            with_assignments(edit.current(item), Assignments(others={_TRACKING: True}), {}, edit.version)
        )
