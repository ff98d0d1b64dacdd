"""An open account: its storage, catalog and clock, and the commit that keeps them in step."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import duckdb
import duckdb.func
import msgspec

from snowemu import stack
from snowemu.engine.base.clock import Clock, ClockState
from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.catalog import Catalog
from snowemu.engine.catalog.edit import Edit
from snowemu.engine.catalog.objects import CatalogObject
from snowemu.engine.compiler.binder.bound_views import BoundViews
from snowemu.engine.runtime.history import History, HistoryEntry
from snowemu.engine.runtime.hooks import Hooks
from snowemu.engine.runtime.queries import QueryLog
from snowemu.engine.runtime.state_map import StateEntry, StateMap
from snowemu.engine.storage import sql_text
from snowemu.engine.storage.database import Connection, Database
from snowemu.engine.storage.journal import Journal, Records
from snowemu.engine.storage.store import Store, duckdb_transaction
from snowemu.engine.storage.transactions import Transaction
from snowemu.engine.storage.versions import Write
from snowemu.exceptions import Error

T = TypeVar("T")
Entry = TypeVar("Entry", bound=HistoryEntry)
State = TypeVar("State", bound=StateEntry)


@frozen
class Origin:
    """How an account was created. One that snowemu 0.1.0 created has no such record."""

    clock_start: datetime | None


@frozen
class _Position:
    """Where the account stood at its last commit."""

    version: int
    clock: ClockState
    origin: Origin | None = None
    next_session_id: int = 1
    """QUERY_HISTORY outlives the process, so no id is given out twice."""


class Account:
    def __init__(self, path: Path | None, clock_start: datetime | None, hooks: Hooks) -> None:
        """`clock_start` puts a new account on a manual clock; one that exists keeps the clock it has."""
        self.hooks = hooks
        self.database = Database(path)
        self.queries = QueryLog()
        self.bound_views = BoundViews()
        self.open_transactions: set[Transaction] = set()
        self._mutex = stack.RLock()
        self._histories: dict[str, History[Any]] = {}
        self._state_maps: dict[str, StateMap[Any]] = {}
        self._unstored: Records = {}
        """Histories and state maps that a failed commit leaves for the next."""
        self._services: dict[Callable[[Account], Any], Any] = {}
        self._python_functions: dict[Hashable, str] = {}
        try:
            self._load(clock_start)
        except BaseException:
            self.database.close()
            raise

    def _load(self, clock_start: datetime | None) -> None:
        self._connection = self.database.connect()
        journal = Journal(self._connection, durable=self.database.path is not None)
        saved = journal.load(self._connection)
        self.is_new = not saved["position"]
        if self.is_new:
            position = _Position(0, Clock.starting(clock_start).state, Origin(clock_start))
        else:
            position = msgspec.json.decode(saved["position"]["position/"], type=_Position)
        self.origin = position.origin
        self.session_ids = itertools.count(position.next_session_id)
        self.clock = Clock(position.clock)
        self.catalog = Catalog(saved)
        self.store = Store(self.database, journal)
        self._saved_history = saved["history"]
        self._saved_state_maps = saved["ledger"]
        if not self.is_new:
            kept = {item.id for item in self.catalog.all(CatalogObject, dropped=True)}
            self.store.recover(self._connection, saved, position.version, kept)

    def history(self, entry_type: type[Entry]) -> History[Entry]:
        name = entry_type.history_name
        if name not in self._histories:
            with self._mutex:
                if name not in self._histories:
                    durable = self.store.journal.durable
                    self._histories[name] = History(entry_type, self._saved_history, durable=durable)
        return self._histories[name]

    def state_map(self, entry_type: type[State]) -> StateMap[State]:
        name = entry_type.state_name
        if name not in self._state_maps:
            self._state_maps.setdefault(name, StateMap(entry_type, self._saved_state_maps))
        return self._state_maps[name]

    def service(self, factory: Callable[[Account], T]) -> T:
        """The one object of a class that a part of the engine keeps in memory for this account."""
        with self._mutex:
            if factory not in self._services:
                self._services[factory] = factory(self)
            found: T = self._services[factory]
            return found

    def commit(
        self,
        connection: Connection,
        writes: Sequence[Write] = (),
        edits: Iterable[Callable[[Edit], object]] = (),
        *,
        were_pending: bool = False,
    ) -> int:
        """End the connection's DuckDB transaction with the writes and edits as one new version."""
        with self.store.commit_mutex:
            edit = Edit(self.catalog, self.store.version + 1, self.clock.now())
            for change in edits:
                change(edit)
            edit.check()
            self._unstored |= self._progress(edit.version)
            records = {**self.catalog.records(edit.changes), **edit.records, **self._unstored}
            gone = [object_id for object_id, item in edit.changes.items() if item is None]
            self.store.commit(connection, writes, edit.time, records, gone, were_pending=were_pending)
            self._unstored = {}
            if removed := [item for object_id in gone if (item := self.catalog.get(object_id))]:
                for observe in self.hooks.before_removal:
                    observe(self, removed, edit.time)
            self.catalog.apply(edit.changes)
            for follow_up in edit.afterwards:
                follow_up()
            self.store.drop_gone_tables(connection)
            return edit.version

    def _progress(self, version: int) -> Records:
        position = _Position(version, self.clock.state, self.origin, next(self.session_ids))
        records: Records = {"position/": position}
        for history in list(self._histories.values()):
            records |= history.take_records()
        for state_map in list(self._state_maps.values()):
            records |= state_map.take_records()
        return records

    def python_function(self, function: Callable[..., Any], parameters: Sequence[str], returns: str) -> str:
        with self._mutex:
            if function not in self._python_functions:
                name = f"python_{len(self._python_functions)}"
                self._connection.create_function(
                    name,
                    _carrying_errors(function),
                    [duckdb.sqltype(each) for each in parameters],
                    duckdb.sqltype(returns),
                    null_handling=duckdb.func.SPECIAL,
                )
                self._python_functions[function] = name
            return self._python_functions[function]

    def batch_function(
        self, function: Callable[..., Any], returns: str, *, volatile: bool, name: str | None = None
    ) -> str:
        """As `python_function`, for one that takes any number of Arrow arrays and returns one.

        With a `name`, the first function that is given under it stays.
        """
        with self._mutex:
            key = name or (function, returns, volatile)
            if key not in self._python_functions:
                name = name or f"python_{len(self._python_functions)}"
                self._connection.create_function(
                    name,
                    _carrying_errors(function),
                    None,
                    duckdb.sqltype(returns),
                    type=duckdb.func.ARROW,
                    null_handling=duckdb.func.SPECIAL,
                    side_effects=volatile,
                )
                self._python_functions[key] = name
            return self._python_functions[key]

    def close(self) -> None:
        try:
            if self.store.journal.durable:
                with duckdb_transaction(self._connection):
                    self.store.journal.compact(self._connection)
                    self.commit(self._connection)
        finally:
            self.queries.clear()
            self._connection.close()
            self.database.close()


def _carrying_errors(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)  # DuckDB counts the parameters in the signature
    def call(*args: Any) -> Any:
        try:
            return function(*args)
        except Error as error:
            raise ValueError(sql_text.carry(error)) from None

    return call
