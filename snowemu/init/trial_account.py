"""The scratch account of a trial build."""

from __future__ import annotations

import contextlib
import functools
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from snowemu.client.connection import Connection
from snowemu.engine import DataType, Inspector, Name, quote
from snowemu.exceptions import DataError, Error
from snowemu.sources.generation import generate
from snowemu.sources.inference.constants import Constant, Moment, from_client
from snowemu.sources.inference.pruning import plain, pruned
from snowemu.sources.inference.survey import ExistingTable
from snowemu.sources.loading import make_stand_in
from snowemu.sources.tables import Sources, Table

_MOST_ROWS_READ = 20_000
_MOST_SECONDS = 60
"""For one statement, so that a model which never ends on generated rows only fails."""
_MOST_MEMORY = 3 * 2**30
"""So that such a model does not fill the machine meanwhile."""


def quoted(name: Name) -> str:
    return ".".join(map(quote, name))


class TrialAccount:
    def __init__(self, connection: Connection, known: Sources) -> None:
        self._known = known
        self._connection = connection
        self._inspector = Inspector(connection.session)
        self._inspector.lower_default_memory(_MOST_MEMORY)
        connection.on_warning = lambda message: None
        self.home = (connection.database or "", connection.schema or "")
        local_time = self.rows("select current_timestamp::timestamp_ntz")[0][0]
        self.now = Moment.combine(local_time.date(), local_time.time().replace(microsecond=0))
        self.rows(f"alter account set statement_timeout_in_seconds = {_MOST_SECONDS}")
        self.generated = Sources()
        self._wanted: dict[Name, Table] = {}
        self._schemas: set[Name] = set()
        self._types: dict[str, DataType | None] = {}
        self._existing: dict[Name, ExistingTable] = {}
        self._view_columns: dict[Name, dict[str, DataType]] = {}
        self._versions: dict[Name, int] = {}
        for name, kind in known.stand_ins.items():
            self.add_stand_in(name, kind)

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        return self._connection.cursor().execute(sql).fetchall()

    def describe(self, query: str) -> dict[str, DataType]:
        return dict(self._connection.session.describe(query).columns or ())

    def compiles(self, query: str) -> bool:
        try:
            self.describe(query)
        except Error:
            return False
        return True

    def data_type(self, written: str) -> DataType | None:
        if written not in self._types:
            try:
                (self._types[written],) = self.describe(f"select null::{written}").values()
            except (Error, ValueError):
                self._types[written] = None
        return self._types[written]

    # Tables.

    def columns(self, name: Name) -> dict[str, DataType] | None:
        found = self._inspector.relation(name)
        if found and found.columns:
            return {column.name: column.type for column in found.columns}
        is_system_view = name[0] == "SNOWFLAKE" or name[1] == "INFORMATION_SCHEMA"
        if name not in self._view_columns and (found or is_system_view):
            with contextlib.suppress(Error):
                self._view_columns[name] = self.describe(f"select * from {quoted(name)}")
        return self._view_columns.get(name)

    def version(self, name: Name) -> int:
        """A number that stands for all that the table was made from."""
        return self._versions.get(name, 0)

    def note_change(self, name: Name, made_from: str) -> None:
        self._versions[name] = hash(made_from)
        self._existing.pop(name, None)
        self._view_columns.pop(name, None)

    def existing(self, name: Name) -> ExistingTable | None:
        is_known = name in self._existing or name in self.generated.tables
        if not is_known and (columns := self.columns(name)) is not None:
            read = functools.cache(functools.partial(self._sample, name, columns))
            self._existing[name] = ExistingTable(columns, read)
        return self._existing.get(name)

    def _sample(self, name: Name, columns: dict[str, DataType]) -> list[dict[str, Constant]]:
        try:
            rows = self.rows(f"select * from {quoted(name)} limit {_MOST_ROWS_READ}")
        except Error:
            return []
        return [dict(zip(columns, map(from_client, row), strict=False)) for row in rows]

    def generate(self, sources: Sources) -> bool:
        """Whether any table changed."""
        changed = []
        for name, table in sources.tables.items():
            if table == self._wanted.get(name):
                sources.tables[name] = self.generated.tables[name]
            else:
                self._wanted[name], sources.tables[name] = table, pruned(table, sources.rows)
                changed.append(sources.tables[name])
        sources.stand_ins = self.generated.stand_ins
        self.generated = sources
        self.regenerate(changed)
        return bool(changed)

    def regenerate(self, changed: Sequence[Table]) -> None:
        """With the tables that take values from them."""
        sources, due = self.generated, list(changed)
        sources.tables.update({table.name: table for table in changed})
        names = {table.name for table in changed}
        readers: dict[Name, list[Table]] = defaultdict(list)
        for table in sources.tables.values():
            for target in table.references():
                readers[target[:-1]].append(table)
        for table in due:
            for reader in readers[table.name]:
                if reader.name not in names:
                    names.add(reader.name)
                    due.append(reader)
        for table in due:
            try:
                generate(self._connection, sources, [table])
            except DataError:
                if table.name in self._known.tables:  # the user's own entry
                    raise
                sources.tables[table.name] = plain(table)
                generate(self._connection, sources, [plain(table)])
            parents = [sources.tables.get(target[:-1]) for target in table.references()]
            row_count = self.count_rows(table.name) if parents else None  # which theirs may limit
            self.note_change(table.name, repr((table, parents, row_count)))

    def add_stand_in(self, name: Name, kind: str) -> bool:
        """Whether it is new."""
        if name in self.generated.stand_ins:
            return False
        make_stand_in(self._connection, name, kind)
        self.generated.stand_ins[name] = kind
        return True

    def make_room(self, name: Name) -> None:
        """Its schema is there, and nothing has its name."""
        if name[:2] not in self._schemas:
            self._schemas.add(name[:2])
            if not self._inspector.has_database(name[0]):
                self.rows(f"create database {quote(name[0])}")
            self.rows(f"create schema if not exists {quoted(name[:2])}")
            self.rows(f"use schema {quoted(self.home)}")
        if found := self._inspector.relation(name):
            self.rows(f"drop {found.kind} {quoted(name)}")

    def create(self, name: Name, query: str) -> None:
        self.rows(f"create transient table {quoted(name)} data_retention_time_in_days = 0 as (\n{query}\n)")

    def create_empty(self, name: Name, columns: dict[str, DataType]) -> None:
        listed = ", ".join(f"{quote(column)} {_storable(data_type)}" for column, data_type in columns.items())
        self.rows(f"create transient table {quoted(name)} ({listed})")

    def count_rows(self, name: Name) -> int:
        return int(self.rows(f"select count(*) from {quoted(name)}")[0][0])


def _storable(data_type: DataType) -> str:
    return "VARCHAR" if data_type.kind.name == "NULL" else str(data_type)
