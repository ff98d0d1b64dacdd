"""The one DuckDB transaction in which a statement reads and writes rows."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from snowemu import stack
from snowemu.engine.base import errors, limits
from snowemu.engine.catalog.edit import Edit
from snowemu.engine.catalog.relations import Table, TableColumn
from snowemu.engine.compiler import expr, plan, values
from snowemu.engine.compiler.expr import Column
from snowemu.engine.compiler.lower_expr import name_of
from snowemu.engine.compiler.lower_plan import lower
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.compiler.row_estimates import bare_rows, estimated_rows
from snowemu.engine.runtime import fetching
from snowemu.engine.runtime.chunks import ChunkedRows
from snowemu.engine.runtime.last_runs import LastRun
from snowemu.engine.storage import fine_sql, layout, sequences
from snowemu.engine.storage.database import Connection
from snowemu.engine.storage.spool import Spool
from snowemu.engine.storage.store import Store, fine_key, note_feature, wide_key
from snowemu.engine.storage.tables import JUST_REMOVED, StoredTable, new_row_id_sql
from snowemu.engine.storage.versions import Write

T = TypeVar("T")

_stage_numbers = itertools.count()
_LONGEST_SHORT_SQL = 16_000
_ROWS_STREAMED_AT_ONCE = 1_000
MOST_ROWS_MOVED_THROUGH_MEMORY = 100_000


class Reading(NamedTuple):
    """A table as it was at `version` or, with `unless_at`, only the rows that were not there then too."""

    table_id: int
    version: int
    unless_at: int | None


class Exchange(NamedTuple):
    """The plans of `Executor.exchange_at_once`. All the others read `held`, which stands for `changes`.

    `totals` has one row of numbers, which starts with how many rows are removed and how many inserted.
    """

    changes: Plan
    held: plan.Staged
    locations: Plan
    rows: Plan
    row_id: Column
    totals: Plan


class Executor:
    """Runs plans and writes rows. It sees `version`, its own writes and those of its Snowflake transaction.

    With `wide`, large integers are computed as DECIMAL(38,0); with `wide_tables`, new tables store them so.
    `fine` and `fine_tables` do the same for times, which are then counts of nanoseconds.
    `lock_layout` is given the id of each table before it is written, and of each sequence before it is used.
    """

    def __init__(
        self,
        store: Store,
        connection: Connection,
        own_stamps: Collection[int],
        *,
        wide: bool,
        wide_tables: bool,
        fine: bool = False,
        fine_tables: bool = False,
        lock_layout: Callable[[int], None] = lambda object_id: None,
    ) -> None:
        self.connection = connection
        self.version = store.version
        self.earlier_versions: dict[int, int] = {}
        """By table, the version to read in place of `version`."""
        self.stamp = store.next_stamp()
        self.writes: dict[int, Write] = {}
        self.edits: list[Callable[[Edit], object]] = []
        """Catalog changes that commit with the rows."""
        self.inserted_into: dict[int, Table] = {}
        self.last_written: Table | None = None
        """The table of the latest insert, even if that failed."""
        self.readings: set[Reading] = set()
        self.plans: list[Plan] = []
        self.rows_written = 0
        self.rows_removed = 0
        self.fine = fine
        self._store = store
        self._own_stamps = {*own_stamps, self.stamp}
        self._lock_layout = lock_layout
        self._wide = wide
        self._wide_tables = wide_tables
        self._fine_tables = fine_tables
        self._times_read_from: set[StoredTable] = set()
        self._created: list[int] = []
        self._stages: list[str] = []
        self._views: list[str] = []
        self._inserts = 0

    def sql(self, query: Plan, last_run: LastRun | None = None) -> str:
        lowered = last_run.sql if last_run else lower
        sql = lowered(query, self._scan_sql, self._view_of, wide=self._wide, fine=self.fine)
        self.plans.append(query)
        self._check_form()
        for sequence_id in sequences.drawn_from(sql):
            self._lock_layout(sequence_id)
        return sql

    def fetch(self, query: Plan) -> list[tuple[Any, ...]]:
        width = max(len(query.columns), 1)
        rows = self._execute(self.sql(query)).fetchmany(limits.RESULT_SIZE.most // width + 1)
        limits.RESULT_SIZE.check(len(rows) * width)
        return values.fetched_rows(rows, [column.type for column in query.columns])

    def fetch_result(self, query: Plan, spool: Spool, last_run: LastRun) -> Sequence[tuple[Any, ...]]:
        """As `fetch`, for rows that may be too many to hold as tuples."""
        sql = self.sql(query, last_run)
        data_types = tuple(column.type for column in query.columns)
        rows = self.estimate(query)
        if rows * len(data_types) > limits.RESULT_SIZE.most:
            self._check_size_ahead(query)
        if last_run.rows is not None:
            rows = last_run.rows
        may_repeat = functools.partial(_may_repeat, query, sql)
        result = self._run(
            sql, lambda: fetching.fetch_result(self.connection, sql, data_types, rows, spool, may_repeat)
        )
        last_run.rows = len(result)
        return result

    def estimate(self, query: Plan) -> int:
        """A rough guess at the number of rows."""
        return estimated_rows(query, lambda table_id: self._stored(table_id).estimated_rows)

    def _check_size_ahead(self, query: Plan) -> None:
        """Refuse too many rows before they are computed or sorted, if they are quick to count."""
        if bare := bare_rows(query):
            width = len(query.columns)
            enough = plan.Limit(bare, limits.RESULT_SIZE.most // width + 1)
            [(count,)] = self._execute(f"SELECT count(*) FROM ({self.sql(enough)})").fetchall()
            limits.RESULT_SIZE.check(count * width)

    def stream(self, query: Plan) -> Iterator[tuple[Any, ...]]:
        """As `fetch`, for any number of rows. Nothing else can be run until they have all been read."""
        data_types = [column.type for column in query.columns]
        found = self._execute(self.sql(query))
        while rows := found.fetchmany(_ROWS_STREAMED_AT_ONCE):
            yield from values.fetched_rows(rows, data_types)

    def stage(self, query: Plan) -> tuple[plan.Staged, int]:
        """Compute the rows once. Return a plan with the same columns that reads them, and their number."""
        name = f"stage_{next(_stage_numbers)}"
        count = self._counted(f"CREATE TEMP TABLE {name} AS {self.sql(query)}")
        self._stages.append(name)
        return plan.Staged(query.columns, name, count), count

    def create_table(self, table: Table) -> None:
        """The table's storage. The caller adds the edit that puts it in the catalog."""
        fine = self._fine_tables and any(column.type.has_clock for column in table.stored_columns)
        stored = self._store.tables[table.id] = StoredTable(table.id, self._wide_tables, fine)
        self._created.append(table.id)
        physical = {column.stored_as: stored.physical_type(column.type) for column in table.stored_columns}
        self.connection.execute(stored.create_sql(physical))
        if stored.wide:
            self.edits.append(lambda edit: edit.records.update({wide_key(table.id): True}))
        if stored.fine:
            note_feature(self.connection, layout.FINE_TIMES_FEATURE)
            self.edits.append(lambda edit: edit.records.update({fine_key(table.id): True}))

    def insert(
        self, table: Table, rows: Plan, row_id: Column | None = None, *, all_have_ids: bool = False
    ) -> int:
        """Append rows whose columns, apart from `row_id`, are the table's stored ones in order.

        A row whose `row_id` is not NULL is the new image of a row that `remove` took away. Saying that
        `all_have_ids` spares numbering them, which takes one thread.
        """
        statement = self._insert_sql(table, rows, row_id, all_have_ids)
        return self._note_inserted(table, self._counted(statement))

    def exchange(
        self, table: Table, locations: Plan, count: int, rows: Plan, row_id: Column, *, all_have_ids: bool
    ) -> int:
        """`remove` the `count` rows at the locations, and `insert`. For a few, one statement does both."""
        stored = self._writing(table)
        if count <= MOST_ROWS_MOVED_THROUGH_MEMORY:
            removed = stored.moving_sql(self.stamp, self._is_at(locations))
            self._note_removed(stored, count, emptied=False)
        else:
            self.remove(table, locations)
            removed = stored.moved_sql(self.stamp)
        statement = f"WITH {removed} {self._insert_sql(table, rows, row_id, all_have_ids)}"
        return self._note_inserted(table, self._counted(statement))

    def exchange_at_once(self, table: Table, exchange: Exchange) -> Sequence[int] | None:
        """`stage`, `exchange` and `fetch` in one statement, for a few rows. Return the totals.

        Only they tell whether it was right to write, so the caller may have to fail and start again. Hence
        nothing is done, and None returned, if computing the changes has effects.
        """
        stored = self._writing(table)
        changes = self.sql(exchange.changes)
        if not _may_repeat(exchange.changes, changes):
            return None
        steps = (
            f"{exchange.held.table} AS MATERIALIZED ({changes})",
            stored.moving_sql(self.stamp, self._is_at(exchange.locations)),
            f"added AS ({self._insert_sql(table, exchange.rows, exchange.row_id, all_have_ids=False)})",
        )
        [totals] = self._execute(f"WITH {', '.join(steps)} FROM ({self.sql(exchange.totals)})").fetchall()
        numbers = [int(number) for number in totals]
        self._note_removed(stored, numbers[0], emptied=False)
        self._note_inserted(table, numbers[1])
        return numbers

    def _insert_sql(self, table: Table, rows: Plan, row_id: Column | None, all_have_ids: bool) -> str:
        stored = self._writing(table)
        self.inserted_into[table.id] = table
        if stored.fine and not self.fine:
            raise fine_sql.FineFormNeeded
        given = [self._stored_form(column, stored) for column in rows.columns if column is not row_id]
        slots = dict(zip((column.stored_as for column in table.stored_columns), given, strict=True))
        ids = [name_of(row_id)] if row_id else []
        if not all_have_ids:
            ids.append(new_row_id_sql(self.stamp, self._inserts))
        # DuckDB numbers rows on all threads only straight from a table.
        source = rows.table if isinstance(rows, plan.Staged) else f"({self.sql(rows)})"
        self.last_written = table
        return stored.insert_sql(self.stamp, ids, slots, source)

    def _note_inserted(self, table: Table, count: int) -> int:
        self._inserts += count
        self._stored(table.id).estimated_rows += count
        self.rows_written += count
        if count:
            self.writes[table.id] = replace(self.writes[table.id], emptied=False)
        return count

    def _stored_form(self, column: Column, stored: StoredTable) -> str:
        if self.fine and not stored.fine and column.type.has_clock:
            return fine_sql.to_coarse_or(fine_sql.SIGNAL, name_of(column), column.type.kind)
        return name_of(column)

    def overwrite(self, table: Table, columns: Sequence[TableColumn], rows: Plan) -> int:
        """Set hidden numeric columns in place, making no version. Each row is a location, then values."""
        self._lock_layout(table.id)
        self.inserted_into[table.id] = table
        location, *given = map(name_of, rows.columns)
        slots = dict(zip((column.stored_as for column in columns), given, strict=True))
        return self._counted(self._stored(table.id).overwrite_sql(location, slots, self.sql(rows)))

    def remove(self, table: Table, locations: Plan) -> int:
        """Take away the rows at the given values of `layout.LOCATION`. The table must be locked."""
        source = locations
        while isinstance(source, (plan.Project, plan.Filter)):
            source = source.input
        are_few = isinstance(source, plan.Staged) and source.count <= MOST_ROWS_MOVED_THROUGH_MEMORY
        return self._remove(table, self._is_at(locations), emptied=False, are_few=are_few)

    def _is_at(self, locations: Plan) -> str:
        return f"{layout.LOCATION} IN ({self.sql(locations)})"

    def remove_all(self, table: Table) -> int:
        """Rows that another transaction has inserted and not committed stay."""
        visibility = self._stored(table.id).log.visibility(self.version, self._own_stamps)
        return self._remove(table, visibility.sees(layout.WRITTEN_BY), emptied=True)

    def touch(self, table: Table) -> None:
        """Give the table a new version even if no row changes, as a MERGE does."""
        self._writing(table)

    def _remove(self, table: Table, condition: str, *, emptied: bool, are_few: bool = False) -> int:
        self._lock_layout(table.id)
        stored = self._stored(table.id)
        if are_few:
            count = self._counted(stored.move_sql(self.stamp, condition))
        else:
            save, delete = stored.remove_sql(self.stamp, condition)
            if count := self._counted(save):
                self._execute(delete)
        self._note_removed(stored, count, emptied=emptied)
        return count

    def _note_removed(self, stored: StoredTable, count: int, *, emptied: bool) -> None:
        if count:
            self.writes[stored.id] = Write(
                stored.id, self.stamp, removed_rows=True, emptied=emptied, cleared=emptied
            )
            self.rows_written += count
            self.rows_removed += count
            stored.estimated_rows = max(stored.estimated_rows - count, 0)

    def _writing(self, table: Table) -> StoredTable:
        self._lock_layout(table.id)
        self.writes.setdefault(table.id, Write(table.id, self.stamp))
        return self._stored(table.id)

    def _counted(self, statement: str) -> int:
        [(count,)] = self._execute(statement).fetchall()
        return int(count)

    def _execute(self, statement: str) -> Connection:
        return self._run(statement, lambda: self.connection.execute(statement))

    def _run(self, sql: str, run: Callable[[], T]) -> T:
        """Long SQL may be deep, and then DuckDB needs more stack than a usual thread has."""
        try:
            return run() if len(sql) <= _LONGEST_SHORT_SQL else stack.on_new_thread(run)
        finally:
            self._check_form()  # another session may have changed a table's form before DuckDB read it

    def _check_form(self) -> None:
        if not self.fine and any(stored.fine for stored in self._times_read_from):
            raise fine_sql.FineFormNeeded

    def _view_of(self, node: plan.Rows) -> plan.Native | None:
        if not isinstance(node.rows, ChunkedRows) or node.rows.arrow_schema is None:
            return None
        name = f"result_{next(_stage_numbers)}"
        self.connection.register(name, node.rows)
        self._views.append(name)
        return plan.Native(node.output, name, fine=node.rows.is_fine)

    def _stored(self, table_id: int) -> StoredTable:
        stored = self._store.tables.get(table_id)
        if stored is None:  # dropped for good since the statement was compiled
            raise errors.cannot_be_performed()
        return stored

    def _scan_sql(self, scan: plan.Scan, select_list: str) -> str:
        stored = self._stored(scan.table_id)
        if any(column.type.has_clock for column in scan.output):
            self._times_read_from.add(stored)
        if scan.just_removed:
            return f"SELECT {select_list} FROM {JUST_REMOVED}"
        present = self.earlier_versions.get(scan.table_id, self.version)
        version = present if scan.version is None else scan.version
        self.readings.add(Reading(scan.table_id, version, scan.unless_at))
        at = stored.log.visibility(version, self._own_stamps if scan.version is None else ())
        unless = None if scan.unless_at is None else stored.log.visibility(scan.unless_at)
        # Checked last, as a purge in another session moves the horizon before it trims the log.
        if any(each is not None and each < stored.horizon for each in (version, scan.unless_at)):
            raise errors.sql_error(707, "02000", "Time travel data is not available for the requested time.")
        if scan.first_images and unless:
            return stored.first_images_sql(select_list, at, unless)
        return stored.scan_sql(select_list, at, unless)

    def prepare_to_commit(self) -> None:
        if self._stages:
            self.connection.execute(";".join(f"DROP TABLE {name}" for name in self._stages))
        for write in self.writes.values():
            self._stored(write.table_id).log.begin(write)

    def abandon(self) -> None:
        """Forget what was noted in memory, once DuckDB has rolled back."""
        for stored in self._existing(self.writes):
            stored.log.forget(self.stamp)
        for table_id in self._created:
            self._store.tables.pop(table_id, None)

    def close(self) -> None:
        """Let go of the earlier results that were read, once the DuckDB transaction has ended."""
        for name in self._views:
            self.connection.unregister(name)

    def _existing(self, table_ids: Iterable[int]) -> list[StoredTable]:
        return [stored for table_id in table_ids if (stored := self._store.tables.get(table_id))]


def _may_repeat(query: Plan, sql: str) -> bool:
    """Whether running the query has no effect: it draws from no sequence, and calls no user's code."""
    parts = (part for node in plan.walk(query) for part in expr.walk(*node.expressions))
    return not (sequences.drawn_from(sql) or any(isinstance(part, expr.HandlerCall) for part in parts))
