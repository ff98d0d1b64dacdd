"""The DuckDB SQL that reads and writes one versioned table."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from snowemu.engine.storage.layout import (
    LOCATION,
    REMOVED_BY,
    ROW_ID,
    ROW_ID_STAMP_SHIFT,
    WRITTEN_BY,
    physical_type,
    rows_table,
    undo_table,
)
from snowemu.engine.storage.versions import VersionLog, Visibility
from snowemu.engine.values.types import DataType

JUST_REMOVED = "removed"


@dataclass(eq=False)
class StoredTable:
    """`wide` says that the table's large integer columns are DECIMAL(38,0) rather than BIGINT.

    `fine` says that its times are counts of nanoseconds. Versions before `horizon` can no longer be read.
    """

    id: int
    wide: bool = False
    fine: bool = False
    horizon: int = 0
    estimated_rows: int = 0
    """Only a guide to how large a result may be. A rollback does not correct it."""
    log: VersionLog = field(default_factory=VersionLog)

    @property
    def rows(self) -> str:
        return rows_table(self.id)

    @property
    def undo(self) -> str:
        return undo_table(self.id)

    def physical_type(self, data_type: DataType) -> str:
        return physical_type(data_type, wide=self.wide, fine=self.fine)

    def create_sql(self, physical_types: Mapping[str, str]) -> str:
        columns = ", ".join(f"{slot} {physical}" for slot, physical in physical_types.items())
        columns = f"{ROW_ID} BIGINT, {WRITTEN_BY} BIGINT, {columns}"
        return (
            f"CREATE TABLE {self.rows} ({columns}); CREATE TABLE {self.undo} ({REMOVED_BY} BIGINT, {columns})"
        )

    def drop_sql(self) -> str:
        return f"DROP TABLE IF EXISTS {self.rows}; DROP TABLE IF EXISTS {self.undo}"

    def alter_sql(self, action: str) -> str:
        return f"ALTER TABLE {self.rows} {action}; ALTER TABLE {self.undo} {action}"

    def rewrite_sql(self, values: Mapping[str, str]) -> str:
        """Give columns new values and types. After a crash, DuckDB could not replay an ALTER with USING."""
        replaced = ", ".join(f"{value} AS {slot}" for slot, value in values.items())
        return ";".join(
            f"CREATE OR REPLACE TABLE {part} AS SELECT * REPLACE ({replaced}) FROM {part}"
            for part in (self.rows, self.undo)
        )

    def scan_sql(self, select_list: str, at: Visibility, unless: Visibility | None) -> str:
        """The images visible `at` one snapshot, less any that are visible at the other too."""
        newest = [at.sees(WRITTEN_BY)]
        older = [*newest, at.hides(REMOVED_BY)]
        if unless is not None:
            newest.append(unless.hides(WRITTEN_BY))
            older.append(f"({unless.hides(WRITTEN_BY)} OR {unless.sees(REMOVED_BY)})")
        sql = _select(select_list, self.rows, newest)
        return f"{sql} UNION ALL {_select(select_list, self.undo, older)}" if at.needs_undo else sql

    def first_images_sql(self, select_list: str, at: Visibility, unless: Visibility) -> str:
        """Rows as they were first inserted between two snapshots, whatever became of them."""
        conditions = [
            at.sees(WRITTEN_BY),
            unless.hides(WRITTEN_BY),
            f"{ROW_ID} >> {ROW_ID_STAMP_SHIFT} = {WRITTEN_BY}",
        ]
        return " UNION ALL ".join(_select(select_list, part, conditions) for part in (self.rows, self.undo))

    def insert_sql(self, stamp: int, ids: Sequence[str], values: Mapping[str, str], source: str) -> str:
        """Append images, each with the first of the `ids` that is not NULL."""
        row_id = f"coalesce({', '.join(ids)})" if len(ids) > 1 else ids[0]
        return (
            f"INSERT INTO {self.rows} ({', '.join([ROW_ID, WRITTEN_BY, *values])}) "
            f"SELECT {', '.join([row_id, str(stamp), *values.values()])} FROM {source}"
        )

    def overwrite_sql(self, location: str, values: Mapping[str, str], query: str) -> str:
        assignments = ", ".join(f"{slot} = {value}" for slot, value in values.items())
        return (
            f"UPDATE {self.rows} SET {assignments} FROM ({query}) WHERE {self.rows}.{LOCATION} = {location}"
        )

    def remove_sql(self, stamp: int, condition: str) -> Sequence[str]:
        """Move images to the undo table."""
        return (
            f"INSERT INTO {self.undo} SELECT {stamp}, * FROM {self.rows} WHERE {condition}",
            f"DELETE FROM {self.rows} WHERE {condition}",
        )

    def move_sql(self, stamp: int, condition: str) -> str:
        """The same in one statement and one scan, at the price of holding the images in memory."""
        return f"WITH {self._deleting(condition)} {self._saving(stamp)}"

    def moving_sql(self, stamp: int, condition: str) -> str:
        """The same for the WITH clause of another statement, which can read the images as JUST_REMOVED."""
        return f"{self._deleting(condition)}, saved AS ({self._saving(stamp)})"

    def moved_sql(self, stamp: int) -> str:
        """For a WITH clause: JUST_REMOVED, with the images that the stamp has already moved."""
        return f"{JUST_REMOVED} AS (FROM {self.undo} WHERE {REMOVED_BY} = {stamp})"

    def _deleting(self, condition: str) -> str:
        return f"{JUST_REMOVED} AS (DELETE FROM {self.rows} WHERE {condition} RETURNING *)"

    def _saving(self, stamp: int) -> str:
        return f"INSERT INTO {self.undo} SELECT {stamp}, * FROM {JUST_REMOVED}"

    def purge_sql(self, at_horizon: Visibility) -> str:
        return f"DELETE FROM {self.undo} WHERE {at_horizon.sees(REMOVED_BY)}"

    def compensate_sql(self, stamps: Collection[int]) -> str:
        """Take back what the stamps did: ROLLBACK, and recovery after a crash."""
        listed = f"({','.join(map(str, stamps))})"
        return (
            f"DELETE FROM {self.rows} WHERE {WRITTEN_BY} IN {listed};"
            f"INSERT INTO {self.rows} SELECT * EXCLUDE ({REMOVED_BY}) FROM {self.undo} "
            f"WHERE {REMOVED_BY} IN {listed} AND {WRITTEN_BY} NOT IN {listed};"
            f"DELETE FROM {self.undo} WHERE {REMOVED_BY} IN {listed}"
        )


def new_row_id_sql(stamp: int, ids_used: int) -> str:
    return f"{(stamp << ROW_ID_STAMP_SHIFT) + ids_used} + row_number() OVER ()"


def _select(select_list: str, table: str, conditions: Sequence[str]) -> str:
    where = " AND ".join(condition for condition in conditions if condition != "true")
    return f"SELECT {select_list} FROM {table}" + (f" WHERE {where}" if where else "")
