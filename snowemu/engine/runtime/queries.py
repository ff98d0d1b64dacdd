"""A statement from before its start until after its end, and the account's log of recent ones."""

from __future__ import annotations

import copy
import enum
import threading
import time
import uuid
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from snowemu.engine.base import errors, secrets
from snowemu.engine.base.frozen import frozen
from snowemu.engine.parser.grammar import Statement
from snowemu.engine.runtime import chunks
from snowemu.engine.runtime.history import LoggedQuery
from snowemu.engine.runtime.results import Result
from snowemu.engine.storage.spool import Spool
from snowemu.exceptions import Error, OperationalError

QUERIES_KEPT = 10_000
BYTES_ON_DISK = 8 * 2**30
_CHARACTERS_LOGGED = 100_000
_CHARACTERS_KEPT = 10_000


class QueryState(enum.Enum):
    """The names are those that Snowflake's clients know."""

    QUEUED = enum.auto()
    RUNNING = enum.auto()
    SUCCESS = enum.auto()
    FAILED_WITH_ERROR = enum.auto()


@frozen
class QueryStatistics:
    started_on: datetime
    """On the account's clock."""
    seconds: float
    """Of real time, waits for locks included."""
    rows_produced: int
    rows_written: int


class Query:
    """One run of one statement. Any thread may read it, wait for it or cancel it.

    `result` or `error` is set before the state says that it has ended. So is `statistics`, if it ran.
    """

    def __init__(self, log: QueryLog, session_id: int, text: str) -> None:
        self.id = str(uuid.uuid4())
        self.session_id = session_id
        self.user = self.role = ""
        """Those of its session when it was submitted."""
        self.text = secrets.masked(text[:_CHARACTERS_LOGGED])
        self.entry: LoggedQuery | None = None
        """While it runs, what QUERY_HISTORY knows of it."""
        self.state = QueryState.QUEUED
        self.result: Result | None = None
        self.error: Error | None = None
        self.statistics: QueryStatistics | None = None
        self.statement_class: type[Statement] | None = None
        """Once it has been parsed. For a chain, that of the last step."""
        self.child_ids: list[str] = []
        """If the text is several statements, the queries that run them."""
        self._log = log
        self._stop: Callable[[], None] | None = None
        self._started = 0.0

    @property
    def has_ended(self) -> bool:
        return self.state in (QueryState.SUCCESS, QueryState.FAILED_WITH_ERROR)

    def wait(self, seconds: float | None = None) -> bool:
        """Wait for the end, and return whether it came in time."""
        with self._log.changed:
            return self._log.changed.wait_for(lambda: self.has_ended, seconds)

    def cancel(self) -> None:
        """Stop the query, or keep it from starting. Once it has ended, this does nothing.

        A statement inside a procedure, block or task stops together with the client's statement that ran it.
        """
        with self._log.changed:
            if self._stop:
                self._stop()
            elif self.state is QueryState.QUEUED:
                self._end(errors.canceled())

    def fail(self, error: Error) -> None:
        """End a query that could not even start. Once it has started, this does nothing."""
        with self._log.changed:
            if self.state is QueryState.QUEUED:
                self._end(error)

    def is_stopped_by(self, stop: Callable[[], None]) -> bool:
        return self._stop == stop

    def start(self, stop: Callable[[], None]) -> None:
        """For the session that runs it. `stop` is only ever called before `finish` returns."""
        with self._log.changed:
            if self.error:
                raise copy.copy(self.error)
            assert self.state is QueryState.QUEUED, "a query runs once"
            self.state, self._stop, self._started = QueryState.RUNNING, stop, time.monotonic()

    def finish(self, outcome: Result | Error, started_on: datetime, rows_written: int) -> None:
        rows_produced = len(outcome.rows) if isinstance(outcome, Result) else 0
        seconds = time.monotonic() - self._started
        self.statistics = QueryStatistics(started_on, seconds, rows_produced, rows_written)
        with self._log.changed:
            self._end(outcome)
        self._log.free_memory()

    def _end(self, outcome: Result | Error) -> None:
        self._stop = self.entry = None
        self.text = self.text[:_CHARACTERS_KEPT]
        if isinstance(outcome, Result):
            self.result, self.state = outcome, QueryState.SUCCESS
        else:
            outcome.sfqid = self.id
            # A copy has no traceback, which would keep the statement's plans alive.
            self.error, self.state = copy.copy(outcome), QueryState.FAILED_WITH_ERROR
        self._log.add_ended(self)


class QueryLog:
    """An account's queries by id: all that have not ended, and the newest that have.

    The newest results stay in memory. Older ones move to disk, and the oldest are forgotten.
    """

    def __init__(self) -> None:
        self.spool = Spool()
        self.changed = threading.Condition()
        """Guards the log and the state of its queries."""
        self._unended: dict[str, Query] = {}
        self._ended: OrderedDict[str, Query] = OrderedDict()
        self._in_memory = _Sizes()
        self._on_disk = _Sizes()

    def new_query(self, session_id: int, text: str) -> Query:
        query = Query(self, session_id, text)
        with self.changed:
            self._unended[query.id] = query
        return query

    def find(self, query_id: str) -> Query | None:
        with self.changed:
            return self._unended.get(query_id.lower()) or self._ended.get(query_id.lower())

    def unended(self, session_id: int) -> list[Query]:
        """A session's queries that are queued or running, oldest first."""
        with self.changed:
            return [query for query in self._unended.values() if query.session_id == session_id]

    def running_entries(self) -> list[LoggedQuery]:
        with self.changed:
            return [query.entry for query in self._unended.values() if query.entry]

    def add_ended(self, query: Query) -> None:
        """The caller holds `changed`."""
        self._ended[query.id] = self._unended.pop(query.id)
        self._measure(query)
        while len(self._ended) > QUERIES_KEPT:
            self._forget(next(iter(self._ended)))
        self.changed.notify_all()

    def free_memory(self) -> None:
        """Move the oldest results to disk until the rest fit. Other sessions do not wait for the disk."""
        while self._in_memory.total > chunks.BYTES_IN_MEMORY:
            with self.changed:
                if self._in_memory.total <= chunks.BYTES_IN_MEMORY:
                    return
                query = self._ended[self._in_memory.oldest()]
                self._in_memory.remove(query.id)
            self._move_to_disk(query)

    def clear(self) -> None:
        with self.changed:
            for query_id in list(self._ended):
                self._forget(query_id)

    def _move_to_disk(self, query: Query) -> None:
        assert query.result is not None
        try:
            query.result = replace(query.result, rows=query.result.chunked().moved_to(self.spool))
        except OperationalError:  # a full disk is no fault of the statement that has just ended
            with self.changed:
                self._forget(query.id)
        with self.changed:
            if query.id in self._ended:
                self._measure(query)

    def _measure(self, query: Query) -> None:
        self._on_disk.remove(query.id)
        if query.result is None:
            return
        for chunk in query.result.chunked().chunks:
            sizes = self._on_disk if chunk.is_on_disk else self._in_memory
            sizes.add(query.id, chunk.size)
        while self._on_disk.total > BYTES_ON_DISK and self._on_disk.oldest() != query.id:
            self._forget(self._on_disk.oldest())

    def _forget(self, query_id: str) -> None:
        self._ended.pop(query_id, None)
        self._in_memory.remove(query_id)
        self._on_disk.remove(query_id)


class _Sizes:
    """The bytes that each query's result takes in one place, oldest first."""

    def __init__(self) -> None:
        self.total = 0
        self._by_query: OrderedDict[str, int] = OrderedDict()

    def add(self, query_id: str, size: int) -> None:
        self._by_query[query_id] = self._by_query.get(query_id, 0) + size
        self.total += size

    def remove(self, query_id: str) -> None:
        self.total -= self._by_query.pop(query_id, 0)

    def oldest(self) -> str:
        return next(iter(self._by_query))
