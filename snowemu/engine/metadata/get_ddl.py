"""GET_DDL: the statements that would create an object again."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from snowemu.engine.base import errors
from snowemu.engine.base.names import display, string_literal
from snowemu.engine.base.registry import by_type
from snowemu.engine.catalog.catalog import Catalog
from snowemu.engine.catalog.file_tables import named_object
from snowemu.engine.catalog.governance import Tag
from snowemu.engine.catalog.keys import referenced_key
from snowemu.engine.catalog.objects import KINDS, CatalogObject, Container, Schema
from snowemu.engine.catalog.policies import MaskingPolicy, Policy, RowAccessPolicy, policies_on
from snowemu.engine.catalog.relations import (
    Attachment,
    Constraint,
    MaterializedView,
    Table,
    TableColumn,
    View,
    ViewColumn,
)
from snowemu.engine.catalog.sequences import Sequence
from snowemu.engine.catalog.streams import Stream
from snowemu.engine.catalog.tasks import Task
from snowemu.engine.compiler.expr import Expr, Literal
from snowemu.engine.compiler.invocation import Invocation
from snowemu.engine.metadata.describe import type_text
from snowemu.engine.metadata.records import default_text, hides_definition
from snowemu.engine.parser.grammar import parse_name, parse_with
from snowemu.engine.parser.statements.objects import reference
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.extensions import account_function
from snowemu.engine.runtime.lookup import require_object
from snowemu.engine.values import types

_SCRIPT_ORDER = (
    "MASKING POLICY",
    "TAG",
    "ROW ACCESS POLICY",
    "SEQUENCE",
    "TABLE",
    "EXTERNAL TABLE",
    "DYNAMIC TABLE",
    "VIEW",
    "MATERIALIZED VIEW",
    "FILE FORMAT",
)
_NOT_SCRIPTED = (
    "DATABASE ROLE",
    "NETWORK RULE",
    "SECRET",
    "STAGE",
)


@account_function("GET_DDL", args=(2, 3))
def get_ddl(context: Context, call: Invocation) -> Expr:
    written_kind, name = call.constant(0, types.TEXT), call.constant(1, types.TEXT)
    if written_kind is None or name is None:
        return Literal(None, types.TEXT)
    kind = written_kind.upper().replace("_", " ")
    qualified = call.count > 2 and bool(call.constant(2, types.BOOLEAN))
    if kind == Policy.namespace:
        policy = context.resolver.occupant(Policy, parse_name(name))
        kind = policy.kind if policy else MaskingPolicy.kind
    if kind not in KINDS:
        raise errors.not_supported(f"GET_DDL for {kind}")
    target = parse_with(lambda reader: reference(reader, kind), name)
    item = require_object(context, target, any_relation=True)
    if hides_definition(context, item):
        raise errors.cannot_be_performed()
    return Literal("\n".join(_script(item, context, qualified)), types.TEXT)


def _is_scripted(context: Context, item: CatalogObject) -> bool:
    return not (item.kind in _NOT_SCRIPTED or item.temporary or hides_definition(context, item))


def _script(item: CatalogObject, context: Context, qualified: bool) -> list[str]:
    catalog = context.catalog
    name = catalog.qualified_name(item) if qualified else display(item.name)
    lines = [definition(item, name, catalog)]
    if isinstance(item, Container):
        inside = [
            each for each in context.resolver.children(item.id, CatalogObject) if _is_scripted(context, each)
        ]
        for child in sorted(inside, key=lambda each: (*_SCRIPT_ORDER, each.kind).index(each.kind)):
            lines += [""] * (isinstance(child, Schema) or len(lines) == 1) + _script(
                child, context, qualified
            )
    return lines


@by_type()
def definition(item: CatalogObject, name: str, catalog: Catalog) -> str:
    """The CREATE statement of one object, under the given name."""
    raise errors.not_supported(f"GET_DDL for {item.kind}")


def comment_clause(item: CatalogObject, before: str = " ", after: str = "") -> str:
    return f"{before}COMMENT={string_literal(item.comment)}{after}" if item.comment else ""


def _tag_values(tags: Mapping[str, str]) -> str:
    return ", ".join(f"{name}={string_literal(value)}" for name, value in sorted(tags.items()))


def tag_clause(tags: Mapping[str, str], after: str = "") -> str:
    return f" WITH TAG ({_tag_values(tags)}){after}" if tags else ""


def _policy_clause(kind: str, attachment: Attachment, keyword: str | None, catalog: Catalog) -> str:
    policy = catalog.get(attachment.policy_id)
    name = catalog.qualified_name(policy) if policy else "#UNKNOWN_POLICY"
    columns = f" {keyword} ({', '.join(map(display, attachment.columns))})" if keyword else ""
    return f" WITH {kind} {name}{columns}"


def row_access_clause(item: Table | View, catalog: Catalog, after: str = "") -> str:
    if item.row_access is None:
        return ""
    return _policy_clause(RowAccessPolicy.kind, item.row_access, "ON", catalog) + after


def _annotations(item: Table | View, column: TableColumn | ViewColumn, catalog: Catalog) -> str:
    text = ""
    for mask in item.masks:
        if mask.columns[0] == column.name:
            text = _policy_clause(MaskingPolicy.kind, mask, "USING" if mask.columns[1:] else None, catalog)
    comment = f" COMMENT {string_literal(column.comment)}" if column.comment else ""
    return text + tag_clause(column.tags) + comment


def column_list(item: Table | View, catalog: Catalog) -> str:
    """The names of the columns with their comments, as a view lists them."""
    lines = [f"\t{display(column.name)}{_annotations(item, column, catalog)}" for column in item.columns]
    return "(\n" + ",\n".join(lines) + "\n)"


def clustering_clause(key: str | None) -> str:
    return f"cluster by {key.removeprefix('LINEAR')}" if key else ""


@definition.register
def _container(item: Container, name: str, catalog: Catalog) -> str:
    kind = item.kind.lower()
    managed = " with managed access" * (isinstance(item, Schema) and item.managed_access)
    create = f"create or replace {'TRANSIENT ' * item.transient}{kind} {name}{managed}{comment_clause(item)};"
    return f"{create}\nalter {kind} {name} set tag {_tag_values(item.tags)};" if item.tags else create


@definition.register
def _table(item: Table, name: str, catalog: Catalog) -> str:
    if item.kind != Table.kind:
        raise errors.not_supported(f"GET_DDL for {item.kind}")
    durability = "TEMPORARY " if item.temporary else "TRANSIENT " * item.transient
    body = table_elements(item, item.columns, catalog)
    ending = (
        row_access_clause(item, catalog, "\n") + tag_clause(item.tags, "\n") + comment_clause(item, "", "\n")
    )
    clustering = clustering_clause(item.cluster_by)
    return f"create or replace {durability}TABLE {name} {clustering}(\n{body}\n){ending};"


def table_elements(table: Table, columns: Iterable[TableColumn], catalog: Catalog) -> str:
    """The definitions of the columns and of the table's constraints, one on each line."""
    elements = [
        *(_column(each, catalog) + _annotations(table, each, catalog) for each in columns),
        *(_constraint(table, key, catalog) for key in table.constraints),
    ]
    return ",\n".join(f"\t{element}" for element in elements if element)


def _column(column: TableColumn, catalog: Catalog) -> str:
    parts = (
        f"{display(column.name)} {type_text(column.type)}",
        column.expression and f"AS ({column.expression})",
        "" if column.nullable else "NOT NULL",
        column.default and f"DEFAULT {default_text(catalog, column)}",
        column.identity and f"autoincrement {str(column.identity).lower()}",
    )
    return " ".join(part for part in parts if part)


def _constraint(table: Table, key: Constraint, catalog: Catalog) -> str | None:
    def listed(owner: Table, slots: tuple[int, ...]) -> str:
        return f"({', '.join(map(display, owner.names_of(slots)))})"

    label = f"constraint {display(key.name)} " * key.is_named
    if key.kind == "CHECK":
        return f"{label}check ({key.condition})"
    text = f"{label}{key.kind.lower()} {listed(table, key.slots)}"
    if key.referenced_table_id is not None:
        referenced = referenced_key(catalog, key)
        if referenced is None:
            return None
        parent, _ = referenced
        text += f" references {catalog.qualified_name(parent)}{listed(parent, key.referenced_slots)}"
    return text + " rely" * key.rely + (f" comment {string_literal(key.comment)}" if key.comment else "")


@definition.register
def _view(item: View, name: str, catalog: Catalog) -> str:
    modifiers = "secure " * item.secure + "temporary " * item.temporary
    clustering = clustering_clause(item.cluster_by) if isinstance(item, MaterializedView) else ""
    clauses = row_access_clause(item, catalog, "\n") + tag_clause(item.tags, "\n")
    clauses += comment_clause(item, " ", "\n") + f" {clustering}".rstrip()
    head = f"create or replace {modifiers}{item.kind.lower()} {name}"
    return f"{head}{column_list(item, catalog)}{clauses} as {item.query};"


@definition.register
def _sequence(item: Sequence, name: str, catalog: Catalog) -> str:
    numbering = (
        f"start with {item.start} increment by {item.increment} {'order' if item.ordered else 'noorder'}"
    )
    return f"create or replace sequence {name} {numbering}{comment_clause(item)};"


@definition.register
def _tag(item: Tag, name: str, catalog: Catalog) -> str:
    allowed = f" allowed_values {', '.join(map(string_literal, item.allowed_values))}" * bool(
        item.allowed_values
    )
    lines = [f"create or replace tag {name}{allowed}{comment_clause(item)};"]
    for policy in policies_on(catalog, item):
        lines.append(f"alter tag {name} set masking policy {catalog.qualified_name(policy)};")
    return "\n".join(lines)


@definition.register
def _stream(item: Stream, name: str, catalog: Catalog) -> str:
    source = catalog.get(item.source_id)
    source = source and named_object(catalog, source)
    source_name = item.source_name
    if source:
        source_name = (
            display(source.name) if source.parent_id == item.parent_id else catalog.qualified_name(source)
        )
    clauses = ("" if item.mode == "DEFAULT" else f" {item.mode.lower()} = true") + comment_clause(item)
    head = f"create or replace stream {name}{tag_clause(item.tags)}"
    return f"{head} on {item.source_kind.lower()} {source_name}{clauses};"


@definition.register
def _task(item: Task, name: str, catalog: Catalog) -> str:
    schema = catalog.path(item)[:2]
    texts = {
        "schedule": item.schedule,
        "config": item.config,
        "USER_TASK_MANAGED_INITIAL_WAREHOUSE_SIZE": item.initial_warehouse_size,
        "SERVERLESS_TASK_MIN_STATEMENT_SIZE": item.smallest_size,
        "SERVERLESS_TASK_MAX_STATEMENT_SIZE": item.largest_size,
        "TARGET_COMPLETION_INTERVAL": item.target_completion_interval,
        "COMMENT": item.comment,
        **item.parameters,
    }
    lines = (
        f"create or replace task {name}",
        tag_clause(item.tags).lstrip(),
        item.warehouse and f"warehouse={display(item.warehouse)}",
        *(
            f"{key}={string_literal(value) if isinstance(value, str) else str(value).lower()}"
            for key, value in texts.items()
            if value is not None
        ),
        item.overlap_policy and f"overlap_policy={item.overlap_policy}",
        item.error_integration and f"error_integration={display(item.error_integration)}",
        item.success_integration and f"success_integration={display(item.success_integration)}",
        item.finalizes and f"finalize={display(*schema, item.finalizes)}",
        "after " * bool(item.predecessors) + ", ".join(display(*schema, each) for each in item.predecessors),
        item.execute_as_user and f"execute as user {display(item.execute_as_user)}",
        item.condition and f"when {item.condition}",
        f"as {item.definition};",
    )
    return "\n\t".join(line for line in lines if line)
