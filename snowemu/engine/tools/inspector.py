"""A look at an account that runs no statement, and so leaves its clock and its histories alone."""

from __future__ import annotations

from datetime import datetime
from typing import Any, NamedTuple

from snowemu.engine.base.clock import Clock, ClockState
from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.names import Name
from snowemu.engine.catalog.objects import Database
from snowemu.engine.catalog.relations import Relation, Table
from snowemu.engine.catalog.streams import Stream
from snowemu.engine.features.dynamic_tables.records import NO_DATA, RefreshRecord
from snowemu.engine.features.streams import offsets
from snowemu.engine.features.tasks.records import ERROR_STATES
from snowemu.engine.features.tasks.run_log import RunLog
from snowemu.engine.runtime.account import Origin
from snowemu.engine.session import Session
from snowemu.engine.values.types import DataType
from snowemu.exceptions import Error


class ColumnInfo(NamedTuple):
    name: str
    type: DataType
    nullable: bool = True


@frozen
class RelationInfo:
    """A table, view, dynamic table or stream. `kind` is as DROP spells it, and only tables list columns."""

    id: int
    kind: str
    path: Name
    comment: str
    columns: tuple[ColumnInfo, ...] = ()
    primary_key: tuple[str, ...] = ()


@frozen
class ScheduledRun:
    """A run of a task, or a refresh of a dynamic table, that has ended. It saw its inputs `as_of` then."""

    path: Name
    as_of: datetime
    was_skipped: bool
    """Whether it found nothing to do."""
    error: str | None
    refresh_action: str | None = None


class Inspector:
    def __init__(self, session: Session) -> None:
        self._session = session.state
        self._account = session.state.account

    # The account and the session.

    @property
    def clock(self) -> Clock:
        """Moving it runs no scheduled work, as in an outage."""
        return self._account.clock

    @property
    def clock_state(self) -> ClockState:
        return self._account.clock.state

    def lower_default_memory(self, most: int) -> None:
        self._account.database.lower_default_memory(most)

    @property
    def origin(self) -> Origin | None:
        return self._account.origin

    @property
    def version(self) -> int:
        """A number that rises with each commit."""
        return self._account.store.version

    @property
    def in_transaction(self) -> bool:
        return self._session.transaction is not None

    def setting(self, name: str) -> Any:
        return self._session.settings[name]

    def take_implied_names(self) -> set[Name]:
        """The session's databases and schemas that have completed a name since the last call."""
        names = set(self._session.implied)
        self._session.implied.clear()
        return names

    # Objects.

    def has_database(self, name: str) -> bool:
        return self._session.resolver.find(Database, (name,)) is not None

    def relation(self, path: Name) -> RelationInfo | None:
        try:
            found = self._session.resolver.find(Relation, path)
        except Error:  # no such database or schema
            return None
        return self._described(found) if found else None

    def relation_by_id(self, relation_id: int) -> RelationInfo | None:
        found = self._account.catalog.live(Relation, relation_id)
        return self._described(found) if found else None

    def streams(self) -> list[RelationInfo]:
        return [self._described(stream) for stream in self._account.catalog.all(Stream)]

    def _described(self, item: Relation) -> RelationInfo:
        path, comment = self._account.catalog.path(item), item.comment or ""
        if not isinstance(item, Table):
            return RelationInfo(item.id, item.kind, path, comment)
        columns = tuple(ColumnInfo(column.name, column.type, column.nullable) for column in item.columns)
        key = tuple(name for each in item.keys("PRIMARY KEY") for name in item.names_of(each.slots))
        return RelationInfo(item.id, item.kind, path, comment, columns, key)

    # What has happened.

    def has_changed(self, table_id: int, since_version: int) -> bool:
        """Whether the table's rows have changed, or it is gone."""
        stored = self._account.store.tables.get(table_id)
        return stored is None or bool(stored.log.between(since_version, self.version))

    def last_changed(self, table_id: int) -> datetime | None:
        stored = self._account.store.tables.get(table_id)
        commit = stored.log.latest() if stored else None
        return commit.time if commit else None

    def is_stream_empty(self, stream_id: int) -> bool:
        """False also for a stream that is gone or cannot be read."""
        stream = self._account.catalog.live(Stream, stream_id)
        try:
            return stream is not None and not offsets.has_data(self._account, stream)
        except Error:
            return False

    def task_runs(self, ended_since: datetime) -> list[ScheduledRun]:
        log = self._account.service(RunLog)
        found = []
        for run in log.runs.entries():
            if run.completed and run.completed >= ended_since:
                task = log.definition(run.definition)
                path = (task.database, task.schema, task.name)
                error = run.error_message if run.state in ERROR_STATES else None
                found.append(ScheduledRun(path, run.started or run.completed, run.started is None, error))
        return found

    def refreshes(self, ended_since: datetime) -> list[ScheduledRun]:
        found = []
        for refresh in self._account.history(RefreshRecord).entries():
            if refresh.ended >= ended_since:
                action = refresh.outcome.action if refresh.outcome else None
                error = refresh.failure.message if refresh.failure else None
                found.append(
                    ScheduledRun(refresh.path, refresh.data_timestamp, action == NO_DATA, error, action)
                )
        return found
