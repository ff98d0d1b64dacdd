"""The table that DML writes: finding it, reading it, and making rows fit it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.names import display
from snowemu.engine.base.registry import by_type
from snowemu.engine.catalog import relations
from snowemu.engine.catalog.policies import masks_of
from snowemu.engine.catalog.relations import Table, TableColumn
from snowemu.engine.compiler import expr
from snowemu.engine.compiler.access import Purpose
from snowemu.engine.compiler.binder.expressions import bind
from snowemu.engine.compiler.binder.relations import read_table
from snowemu.engine.compiler.binder.scope import BoundRelation, Field, Scope
from snowemu.engine.compiler.conversions import casts, coercion
from snowemu.engine.compiler.expr import Column, Expr, sql
from snowemu.engine.compiler.failing import fail
from snowemu.engine.parser import syntax
from snowemu.engine.parser.statements.dml import Target
from snowemu.engine.runtime.context import Context
from snowemu.engine.statements.dml.checks import enforce_checks
from snowemu.engine.statements.dml.defaults import Defaults
from snowemu.engine.storage import layout
from snowemu.engine.values import types
from snowemu.engine.values.types import Kind

_NULL_REFUSED = fail(errors.NULL_IN_NOT_NULL_COLUMN, "22000", "NULL result in a non-nullable column")


@by_type()
def writable(item: relations.Relation, verb: str) -> Table:
    """The table behind a DML target, or Snowflake's error for a kind that cannot be one."""
    if isinstance(item, Table):
        return item
    raise errors.compilation_error(1759, "42601", f"{verb} statement's target must be a table")


writable.keep_default(Table)


def find_table(context: Context, node: syntax.ObjectName, verb: str) -> Table:
    name = context.name(node)
    found = context.resolver.find(relations.Relation, name)
    if found is None:
        shown = context.resolver.qualify(name) if verb == "TRUNCATE" else name
        raise errors.does_not_exist("Table" if verb in ("INSERT", "TRUNCATE") else "Object", display(*shown))
    return writable(found, verb)


@frozen
class TargetRows:
    """The present rows of a target, with where each lies and its lasting id.

    The statement sees them as `relation`. `values` are unmasked, so an update keeps what it does not set.
    """

    table: Table
    alias: str | None
    relation: BoundRelation
    values: Mapping[str, Column]
    location: Column
    row_id: Column

    @classmethod
    def of(cls, context: Context, table: Table, target: Target, purposes: Iterable[Purpose]) -> TargetRows:
        location, row_id = Column("", types.OPAQUE), Column("", types.OPAQUE)
        qualifier = (target.alias,) if target.alias else context.catalog.path(table)
        masked = {mask.columns[0] for mask in masks_of(context.catalog, table)}
        unmasked = {each: Column("", each.type) for each in table.columns if each.name in masked}
        hidden = [(location, layout.LOCATION), (row_id, layout.ROW_ID)]
        hidden += [(value, column.stored_as) for column, value in unmasked.items()]
        rows = read_table(table, context.scope(), purposes, hidden)
        if target.alias:
            context.usage.table_aliases[rows] = target.alias
        values = {column.name: column for column in rows.columns[: len(table.columns)]}
        fields = tuple(Field(name, column, qualifier) for name, column in values.items())
        values |= {column.name: value for column, value in unmasked.items()}
        return cls(table, target.alias, BoundRelation(rows, fields), values, location, row_id)


def listed_columns(
    context: Context, table: Table, nodes: Sequence[syntax.ObjectName], alias: str | None = None
) -> list[TableColumn]:
    """The columns that a statement names, or all but the virtual ones if it names none.

    A qualifier must be the table's alias or, if it has none, its name.
    """
    path = (alias,) if alias else context.catalog.path(table)
    by_name = {column.name: column for column in table.columns}
    listed: dict[str, TableColumn] = {}
    for node in nodes:
        name = context.name(node)
        qualifier = name[:-1]
        if name[-1] not in by_name or (qualifier and path[-len(qualifier) :] != qualifier):
            raise errors.invalid_identifier(display(*name), node.span)
        if name[-1] in listed:
            raise errors.duplicate_column(display(name[-1]))
        if by_name[name[-1]].expression:
            message = f"Virtual column '{display(name[-1])}' is invalid target."
            raise errors.compilation_error(None, "42601", message, node.span)
        listed[name[-1]] = by_name[name[-1]]
    return list(listed.values()) or table.writable_columns


def check_value_count(columns: Sequence[TableColumn], count: int) -> None:
    if count != len(columns):
        raise errors.compilation_error(
            2020,
            "21S01",
            f"Insert value list does not match column list expecting {len(columns)} but got {count}",
        )


def bind_assigned(
    context: Context, table: Table, column: TableColumn, node: syntax.Expression, scope: Scope
) -> Expr:
    if isinstance(node, syntax.Default):
        return Defaults(context, table).of(column)
    value = bind(node, scope)
    return from_client(context, column, value) if is_placeholder(node) else value


def is_placeholder(node: syntax.Expression) -> bool:
    """Whether it is `?` or `:1`, rather than a variable of a block."""
    return isinstance(node, syntax.BindVariable) and node.name.isdigit()


def from_client(context: Context, column: TableColumn, value: Expr) -> Expr:
    """A value that a client has bound. As through the connector, an aware datetime fits any timestamp."""
    if value.type.kind is Kind.TIMESTAMP_TZ and column.type.is_timestamp:
        return casts.cast(context, value, column.type)
    return value


def stored_value(context: Context, table: Table, column: TableColumn, value: Expr) -> Expr:
    """The value converted to the column's type and held to its length and NOT NULL."""
    if column.expression:
        return expr.null(column.type)
    stored = coercion.assign(context, value, column.type, display(column.name))
    if not column.nullable:
        stored = sql(f"coalesce({{0}}, {_NULL_REFUSED})", stored, returns=column.type)
    if isinstance(stored, (Column, expr.Literal)):
        return stored
    prefix = (
        f"DML operation to table {display(table.name)} failed on column {display(column.name)} with error: "
    )
    return expr.WithErrorPrefix(stored, prefix, column.type)


def new_row(context: Context, table: Table, given: Mapping[str, Expr]) -> list[tuple[str, Expr]]:
    """Every column of a row to insert, with defaults for those not given."""
    enforce_checks(context, table)
    defaults = Defaults(context, table, given)
    return [
        (column.name, stored_value(context, table, column, given.get(column.name) or defaults.of(column)))
        for column in table.columns
    ]


def changed_row(context: Context, target: TargetRows, given: Mapping[str, Expr]) -> list[tuple[str, Expr]]:
    """Every column of an updated row."""
    enforce_checks(context, target.table)
    return [
        (
            column.name,
            stored_value(context, target.table, column, given.get(column.name, expr.null()))
            if column.name in given or column.expression
            else target.values[column.name],
        )
        for column in target.table.columns
    ]
