"""DESCRIBE."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from snowemu.engine.base import errors
from snowemu.engine.base.names import display
from snowemu.engine.base.registry import by_type
from snowemu.engine.catalog.catalog import Catalog
from snowemu.engine.catalog.objects import CatalogObject, Database, Schema
from snowemu.engine.catalog.policies import masks_of
from snowemu.engine.catalog.relations import Relation, Table, View
from snowemu.engine.catalog.sequences import Sequence
from snowemu.engine.compiler.binder.relations import read
from snowemu.engine.compiler.binder.sources import bind_source
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.metadata.records import Record, default_text, heading, shown, y_or_n
from snowemu.engine.metadata.show_objects import schemas_of, sequence_listing
from snowemu.engine.parser import syntax
from snowemu.engine.parser.statements.objects import Describe, DescribeResult
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.dispatch import handles
from snowemu.engine.runtime.lookup import require_object
from snowemu.engine.runtime.results import Result
from snowemu.engine.values.types import DataType

_COLUMNS = heading(
    """name, type, kind, null?, default, primary key, unique key, check, expression, comment, policy name,
    privacy domain"""
)
_CONTENTS = heading("created_on:time, name, kind")


@handles(Describe)
def describe(context: Context, statement: Describe) -> Result:
    target = statement.target
    if target.kind in ("TABLE", "VIEW"):
        name = context.name(target.name)
        if rows := context.extensions.system_relation(name, context.scope()):
            return _columns_of(rows)
        found = context.resolver.search(Relation, name)
        if found is None:
            raise errors.does_not_exist(target.kind.capitalize(), display(*name))
        return described_columns(found, context)
    return description(require_object(context, target), context)


@handles(DescribeResult)
def describe_result(context: Context, statement: DescribeResult) -> Result:
    scan = syntax.TableFunction(syntax.call("RESULT_SCAN", statement.query_id, span=statement.span))
    return _columns_of(bind_source(scan, context.scope()).plan)


def _columns_of(rows: Plan) -> Result:
    return Result.of(_COLUMNS, (_column(column.name, column.type, None) for column in rows.columns))


@by_type()
def description(item: CatalogObject, context: Context) -> Result:
    raise errors.not_supported(f"DESCRIBE {item.kind}")


def type_text(data_type: DataType) -> str:
    return f"{data_type} COLLATE '{data_type.collation}'" if data_type.collation else str(data_type)


@description.register(Table)
@description.register(View)
def described_columns(item: Relation, context: Context) -> Result:
    """A view is expanded, so its types are those of the tables below it today."""
    if isinstance(item, Table):
        return _with_masks(context.catalog, item, _table_columns(context.catalog, item))
    rows = read(item, syntax.TableName(syntax.ObjectName(context.catalog.path(item))), context.scope())
    if not isinstance(item, View):
        return _columns_of(rows)
    pairs = zip(item.columns, rows.columns, strict=True)
    records = (_column(declared.name, column.type, declared.comment) for declared, column in pairs)
    return _with_masks(context.catalog, item, records)


def _with_masks(catalog: Catalog, item: Table | View, columns: Iterable[Record]) -> Result:
    names = {
        mask.columns[0]: catalog.qualified_name(mask.policy)
        for mask in masks_of(catalog, item)
        if mask.policy
    }
    return Result.of(_COLUMNS, (column | {"policy name": names.get(column["name"])} for column in columns))


def _column(name: str, data_type: DataType, comment: str | None) -> Record:
    return {
        "name": name,
        "type": type_text(data_type),
        "kind": "COLUMN",
        "null?": "Y",
        "primary key": "N",
        "unique key": "N",
        "comment": comment,
    }


def _table_columns(catalog: Catalog, table: Table) -> Iterator[Record]:
    primary, unique = (
        {slot for key in table.keys(kind) for slot in key.slots} for kind in ("PRIMARY KEY", "UNIQUE")
    )
    for column in table.columns:
        yield _column(column.name, column.type, column.comment) | {
            "kind": "VIRTUAL" if column.expression else "COLUMN",
            "expression": column.expression,
            "null?": y_or_n(column.nullable),
            "default": f"IDENTITY {column.identity}" if column.identity else default_text(catalog, column),
            "primary key": y_or_n(column.slot in primary),
            "unique key": y_or_n(column.slot in unique),
        }


@description.register
def _database(item: Database, context: Context) -> Result:
    return Result.of(
        _CONTENTS, (shown(context, each) | {"kind": each.kind} for each in schemas_of(context, item))
    )


@description.register
def _schema(item: Schema, context: Context) -> Result:
    found = context.resolver.children(item.id, Relation)
    return Result.of(
        _CONTENTS, (shown(context, each) | {"kind": each.kind.replace(" ", "_")} for each in found)
    )


@description.register
def _sequence(item: Sequence, context: Context) -> Result:
    return sequence_listing(context, [item])
