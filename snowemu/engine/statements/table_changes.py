"""One rule for each action of ALTER TABLE: what Snowflake allows, and what must happen to the stored rows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from snowemu import fine_times
from snowemu.engine.base import errors
from snowemu.engine.base.names import display
from snowemu.engine.base.registry import by_type
from snowemu.engine.catalog.file_tables import ExternalTable
from snowemu.engine.catalog.keys import constraints_in_force
from snowemu.engine.catalog.relations import Table, TableColumn
from snowemu.engine.compiler import expr
from snowemu.engine.compiler.binder.expressions import bind, evaluate
from snowemu.engine.compiler.conversions import casts
from snowemu.engine.compiler.values import literal_sql
from snowemu.engine.parser import syntax
from snowemu.engine.parser.statements import alter_table as actions
from snowemu.engine.parser.statements.columns import ConstraintDefinition
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.widening import refine, widen
from snowemu.engine.statements import columns, constraints, virtual_columns
from snowemu.engine.statements.stored_expressions import (
    computed_default,
    names_in,
    names_read,
    with_column_renamed,
)
from snowemu.engine.storage.database import Connection
from snowemu.engine.storage.layout import NARROW_INTEGER_DIGITS
from snowemu.engine.storage.tables import StoredTable
from snowemu.engine.values import types
from snowemu.engine.values.types import DataType, Kind
from snowemu.exceptions import Error
from snowemu.stack import cached_property

Step = Callable[[Connection, StoredTable], object]


class Alteration:
    """A table as the actions so far leave it. `steps` check or change its rows while nobody writes to it.

    The columns are held apart, so that an action on each of thousands does not copy them all.
    """

    def __init__(self, context: Context, table: Table) -> None:
        self.context = context
        self.name = display(table.name)
        self.columns = {column.name: column for column in table.columns}
        self.constraints = constraints_in_force(context.catalog, table)
        self.added: list[TableColumn] = []
        self.steps: list[Step] = []
        self._table = table
        self._virtual_names = [column.name for column in table.columns if column.expression]

    @property
    def table(self) -> Table:
        return replace(self._table, columns=tuple(self.columns.values()), constraints=self.constraints)

    @property
    def cluster_by(self) -> str | None:
        return self._table.cluster_by

    @cached_property
    def default_readers(self) -> Mapping[str, list[str]]:
        """By column, the columns whose defaults read it when the statement began."""
        readers = defaultdict(list)
        for column in self._table.columns:
            for name in names_read(computed_default(column)):
                readers[name].append(column.name)
        return readers

    def virtual_columns(self) -> list[TableColumn]:
        """Those that the table had when the statement began, and still has."""
        return [self.columns[name] for name in self._virtual_names if name in self.columns]

    def column(self, name: str) -> TableColumn:
        if name not in self.columns:
            raise errors.invalid_identifier(display(name))
        return self.columns[name]

    def change(self, **fields: Any) -> None:
        self._table = replace(self._table, **fields)

    def put(self, column: TableColumn) -> None:
        self.columns[column.name] = column

    def add_constraints(self, definitions: Iterable[ConstraintDefinition]) -> None:
        self.constraints = constraints.with_constraints(self.context, self.table, definitions).constraints

    def refuse_if_any_row(self, condition: str, error: Error, *, in_history: bool = False) -> None:
        def check(connection: Connection, stored: StoredTable) -> None:
            rows = stored.undo if in_history else stored.rows
            if connection.execute(f"SELECT 1 FROM {rows} WHERE {condition} LIMIT 1").fetchall():
                raise error

        self.steps.append(check)


@by_type()
def apply(action: actions.Action, alteration: Alteration) -> None:
    """Comments, tags and policies have no rule here: they are set on the table as it is at the commit."""


@apply.register
def _add_column(action: actions.AddColumn, alteration: Alteration) -> None:
    context, table, definition = alteration.context, alteration.table, action.definition
    if definition.name in alteration.columns:
        if action.if_not_exists:
            return
        raise _already_exists(definition.name)
    column = columns.defined_column(context, table, definition, table.slots_used)
    virtual_columns.check_expression(context, table, column)
    column = columns.with_default(context, table, column, definition.default)
    value = None
    names = f"'{display(column.name)}'", f"non-empty table '{display(table.name)}'"
    if column.sequence_id is not None:
        message = "Cannot add column {} with non-constant default to {}.".format(*names)
        alteration.refuse_if_any_row("true", _refused(message))
    elif definition.default:
        value = _constant_default(context, column, definition.default)
        column = replace(column, backfilled=True)
        if isinstance(value, int) and abs(value) >= 10**NARROW_INTEGER_DIGITS:
            widen(context.session, context.claimant(), table)
        if fine_times.nanosecond(value):
            refine(context.session, context.claimant(), table)
    if not column.nullable and value is None and not column.expression:
        message = "Non-nullable column {} cannot be added to {} unless it has a non-null default value."
        alteration.refuse_if_any_row("true", _refused(message.format(*names)))

    def add(connection: Connection, stored: StoredTable) -> None:
        physical = stored.physical_type(column.type)
        # After a crash, DuckDB cannot replay a default that names the JSON type.
        written_as = types.TEXT if column.type.is_document else column.type
        default = (
            ""
            if value is None
            else f" DEFAULT {literal_sql(value, written_as, wide=stored.wide, fine=stored.fine)}"
        )
        connection.execute(stored.alter_sql(f"ADD COLUMN {column.stored_as} {physical}{default}"))

    if value is not None and any(each.kind == "CHECK" for each in definition.constraints):
        raise errors.not_supported("adding a column with both a default and a CHECK constraint")
    if not isinstance(table, ExternalTable):  # which stores only the list of its files
        alteration.steps.append(add)
    alteration.added.append(column)
    alteration.put(column)
    alteration.change(slots_used=table.slots_used + 1)
    alteration.add_constraints(definition.constraints)


def _constant_default(context: Context, column: TableColumn, node: syntax.Expression) -> object:
    """Rows that are already there take the default, so it must not depend on the row or the moment."""
    value = bind(node, context.scope().nested(()))
    if not expr.is_constant(value) or any(isinstance(each, expr.Now) for each in expr.walk(value)):
        raise columns.invalid_default(node)
    return evaluate(context, casts.cast(context, value, column.type))


@apply.register
def _drop_column(action: actions.DropColumn, alteration: Alteration) -> None:
    """The values stay in storage, as they do on Snowflake, where statements under way may still read them."""
    name = display(action.column)
    if action.column not in alteration.columns:
        if action.if_exists:
            return
        raise errors.compilation_error(1431, "42601", f"column '{name}' does not exist")
    column = alteration.columns.pop(action.column)
    if not alteration.columns:
        raise _refused(f"cannot drop the only column of table '{alteration.name}'")
    if column.name in names_read(alteration.cluster_by):
        raise _refused(f"Cannot drop column '{name}' which belongs to a clustering key")
    for reader in virtual_columns.readers_of(alteration.virtual_columns(), column.name):
        message = f"Cannot drop column '{name}' because virtual column {display(reader.name)} depends on it."
        raise errors.compilation_error(11208, "42601", message)
    readers = map(alteration.columns.get, alteration.default_readers.get(column.name, ()))
    if any(each and each.default for each in readers):
        raise _refused(f"Cannot drop column '{name}' which another column's default reads")
    for key in (each for each in alteration.constraints if column.slot in each.slots):
        if key.kind == "CHECK" and len(key.slots) > 1 and action.option != "CASCADE":
            raise _refused(f"Cannot drop column '{name}' which a CHECK reads along with another")
        if action.option == "RESTRICT":
            raise _refused(f"Cannot drop column '{name}' with RESTRICT, as it has a {key.kind} constraint")
    alteration.constraints = tuple(key for key in alteration.constraints if column.slot not in key.slots)


@apply.register
def _rename_column(action: actions.RenameColumn, alteration: Alteration) -> None:
    old, new = action.column, action.new_name
    if old not in alteration.columns:
        raise errors.does_not_exist("Object", display(old))
    if new in alteration.columns:
        raise errors.already_exists(display(new))
    if old in names_read(alteration.cluster_by):
        raise _refused(f"Cannot rename column '{display(old)}' which belongs to a clustering key")
    for column in map(alteration.column, alteration.default_readers.get(old, ())):
        alteration.put(replace(column, default=with_column_renamed(column.default or "", old, new)))
    for column in virtual_columns.readers_of(alteration.virtual_columns(), old):
        alteration.put(replace(column, expression=with_column_renamed(column.expression or "", old, new)))
    renamed = (replace(each, name=new) if each.name == old else each for each in alteration.columns.values())
    alteration.columns = {each.name: each for each in renamed}
    alteration.constraints = tuple(
        replace(key, condition=with_column_renamed(key.condition, old, new)) if key.condition else key
        for key in alteration.constraints
    )


@apply.register
def _set_type(action: actions.SetType, alteration: Alteration) -> None:
    column = alteration.column(action.column)
    old, new = column.type, columns.declared_type(alteration.context, action.type, action.collation)
    change = f"cannot change column {display(column.name)} from type {old} to {new}"
    if (reason := _reason_against(old, new)) is not None:
        raise errors.compilation_error(2108, "22000", change + reason)
    if new.precision < old.precision:
        too_large = f"abs({column.stored_as}) >= {10**new.integer_digits}::HUGEINT"
        reason = " because some existing values cannot be represented using the new precision."
        alteration.refuse_if_any_row(too_large, errors.compilation_error(2108, "22000", change + reason))
        refusal = errors.not_supported("lowering the precision of a column whose history holds larger values")
        alteration.refuse_if_any_row(too_large, refusal, in_history=True)

    def convert(connection: Connection, stored: StoredTable) -> None:
        physical = stored.physical_type(new)
        if physical != stored.physical_type(old):
            connection.execute(stored.alter_sql(f"ALTER {column.stored_as} TYPE {physical}"))

    if new.precision != old.precision:
        alteration.steps.append(convert)
    alteration.put(replace(column, type=new, type_alias=columns.type_alias(action.type)))
    if alteration.virtual_columns():
        virtual_columns.check_retyped(alteration.context, alteration.table, alteration.column(column.name))


def _reason_against(old: DataType, new: DataType) -> str | None:
    """Text may grow and a number may change its precision. Nothing else can change."""
    if old.kind is new.kind is Kind.TEXT:
        if old.collation != new.collation:
            return " because they have incompatible collations."
        return (
            " because reducing the byte-length of a varchar is not supported."
            if new.length < old.length
            else None
        )
    if old.kind is new.kind is Kind.NUMBER:
        return " because changing the scale of a number is not supported." if old.scale != new.scale else None
    return None if old == new else ""


@apply.register
def _set_nullable(action: actions.SetNullable, alteration: Alteration) -> None:
    column = alteration.column(action.column)
    if column.nullable and not action.nullable:
        name = display(column.name)
        if column.expression:
            raise virtual_columns.constraint_refused("NOT NULL", column.name)
        if column.type.is_document:
            message = f"Column '{name}' of type {column.type} can be made NOT NULL only in an empty table."
            alteration.refuse_if_any_row("true", _refused(message))
        message = f"Column '{name}' contains null values. Not null constraint cannot be added."
        alteration.refuse_if_any_row(f"{column.stored_as} IS NULL", errors.sql_error(None, "22000", message))
    alteration.put(replace(column, nullable=action.nullable))


@apply.register
def _set_default(action: actions.SetDefault, alteration: Alteration) -> None:
    """A default can be dropped, and one sequence can take the place of another."""
    column = alteration.column(action.column)
    if action.default is None and column.backfilled:
        raise _refused(
            f"Cannot drop the default of column '{display(column.name)}', which was added with it."
        )
    if action.default and (column.sequence_id is None or not columns.is_next_value(action.default)):
        raise errors.sql_error(2, "0A000", "Unsupported feature 'Alter Column Set Default'.")
    column = replace(column, default=None, sequence_id=None, identity=None)
    if action.default:
        column = columns.with_default(alteration.context, alteration.table, column, action.default)
    alteration.put(column)


@apply.register
def _add_constraint(action: actions.AddConstraint, alteration: Alteration) -> None:
    if action.definition.kind == "CHECK" and not action.definition.properties & {"NOVALIDATE", "DISABLE"}:
        raise _refused("ALTER TABLE ADD CHECK is not supported with ENABLE VALIDATE")
    alteration.add_constraints([action.definition])


@apply.register
def _drop_constraint(action: actions.DropConstraint, alteration: Alteration) -> None:
    table = alteration.table
    dropped = constraints.constraint_named(table, action)
    if action.restrict:
        constraints.check_key_not_referenced(alteration.context.catalog, table, dropped)
    alteration.constraints = tuple(each for each in table.constraints if each is not dropped)


@apply.register
def _change_constraint(action: actions.ChangeConstraint, alteration: Alteration) -> None:
    keys = alteration.constraints
    old = constraints.constraint_named(alteration.table, action)
    if any(each.name == action.new_name for each in keys):
        raise errors.already_exists(display(action.new_name or ""))
    if old.kind == "CHECK" and "VALIDATE" in action.properties:
        raise _refused("A CHECK constraint cannot be changed to ENABLE VALIDATE")
    if old.kind == "CHECK" and "DISABLE" in action.properties:
        raise errors.not_supported("disabling a CHECK constraint")
    rely = "RELY" in action.properties or (old.rely and "NORELY" not in action.properties)
    new = replace(old, name=action.new_name or old.name, rely=rely)
    alteration.constraints = tuple(new if each is old else each for each in keys)


@apply.register
def _set_clustering_key(action: actions.SetClusteringKey, alteration: Alteration) -> None:
    key = columns.clustering_key(alteration.context, alteration.table, action.key)
    alteration.change(cluster_by=key, reclustering_suspended=False)


@apply.register
def _set_reclustering(action: actions.SetReclustering, alteration: Alteration) -> None:
    if alteration.cluster_by is None:
        raise _refused(f"Table '{alteration.name}' is not clustered")
    alteration.change(reclustering_suspended=action.suspended)


@apply.register
def _set_search_optimization(action: actions.SetSearchOptimization, alteration: Alteration) -> None:
    for method in action.methods:
        for name in sorted(names_in(method)):
            alteration.column(name)
    alteration.change(search_optimization=action.enabled)


def _already_exists(column: str) -> Error:
    return errors.compilation_error(1430, "42601", f"column '{display(column)}' already exists")


def _refused(message: str) -> Error:
    return errors.compilation_error(None, "42601", message)
