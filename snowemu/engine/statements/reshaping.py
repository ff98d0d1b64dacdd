"""The change of a table's columns that a fixture needs, and that no SQL can ask for."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.relations import TableColumn
from snowemu.engine.parser.statements import alter_table as actions
from snowemu.engine.statements import table_changes
from snowemu.engine.storage.database import Connection
from snowemu.engine.storage.tables import StoredTable
from snowemu.engine.values import types
from snowemu.engine.values.types import DataType, Kind

_ALIKE_IN_DUCKDB = types.NUMERIC_KINDS | {Kind.TEXT, Kind.BOOLEAN, Kind.DATE, Kind.TIME, Kind.TIMESTAMP_NTZ}


@frozen
class Reshape(actions.Action):
    """Unlike ALTER TABLE, this gives columns any order and any type."""

    columns: Mapping[str, DataType]


@table_changes.apply.register
def _reshape(action: Reshape, alteration: table_changes.Alteration) -> None:
    for name, data_type in action.columns.items():
        old = alteration.columns.get(name)
        if old is None:
            new = TableColumn(name, data_type, alteration.table.slots_used)
            alteration.put(new)
            alteration.change(slots_used=new.slot + 1)
            alteration.steps.append(_adding(new))
        elif old.type != data_type:
            alteration.put(replace(old, type=data_type, type_alias=None))
            alteration.steps.append(_retyping(old, data_type))
    for column in alteration.table.columns:
        if column.name not in action.columns:
            table_changes.apply(actions.DropColumn(column.name, False), alteration)
    alteration.columns = {name: alteration.columns[name] for name in action.columns}


def _adding(column: TableColumn) -> table_changes.Step:
    def add(connection: Connection, stored: StoredTable) -> None:
        physical = stored.physical_type(column.type)
        connection.execute(stored.alter_sql(f"ADD COLUMN {column.stored_as} {physical}"))

    return add


def _retyping(column: TableColumn, new: DataType) -> table_changes.Step:
    """Values that carry over keep their rows out of the difference. The others become NULL until then."""
    old = column.type
    carries_over = (
        {old.kind, new.kind} <= _ALIKE_IN_DUCKDB
        or (old.kind is new.kind and old.members == new.members)
        or (old.is_semi_structured and new.kind is Kind.VARIANT)
    )

    def retype(connection: Connection, stored: StoredTable) -> None:
        physical = stored.physical_type(new)
        # A count of nanoseconds means nothing as a value of another kind.
        changes_meaning = stored.fine and old.kind is not new.kind and (old.has_clock or new.has_clock)
        value = (
            f"TRY_CAST({column.stored_as if carries_over and not changes_meaning else 'NULL'} AS {physical})"
        )
        connection.execute(stored.alter_sql(f"ALTER {column.stored_as} TYPE {physical} USING {value}"))

    return retype
