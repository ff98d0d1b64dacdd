"""Append-only records of what happened, such as task runs, kept in memory and stored with the next commit."""

from __future__ import annotations

import itertools
import threading
from collections import deque
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, ClassVar, Generic, Protocol, TypeVar

import msgspec

from snowemu.engine.base.frozen import frozen
from snowemu.engine.storage.journal import Records


class HistoryEntry(Protocol):
    history_name: ClassVar[str]
    history_limit: ClassVar[int]
    """About this many of the newest entries are kept. One with a `weight` method counts that many times."""


T = TypeVar("T", bound=HistoryEntry)

_CHARACTERS_PER_WEIGHT = 500


def weight_of_text(*texts: str) -> int:
    return 1 + sum(map(len, texts)) // _CHARACTERS_PER_WEIGHT


@frozen
class QueryRecord:
    """Where a statement stood among the commits, for AT and BEFORE (STATEMENT => ..)."""

    history_name: ClassVar[str] = "queries"
    history_limit: ClassVar[int] = 20_000

    query_id: str
    version_before: int
    version_after: int
    started_on: datetime


class LoggedQuery(msgspec.Struct, array_like=True, gc=False):
    """A statement as QUERY_HISTORY shows it. The fields with defaults are set when it ends."""

    history_name: ClassVar[str] = "query_history"
    history_limit: ClassVar[int] = 10_000

    id: str
    text: str
    started_on: datetime
    session_id: int
    user: str
    role: str
    tag: str
    database: str | None
    database_id: int | None
    schema: str | None
    schema_id: int | None
    warehouse: str | None
    transaction_id: int
    ended_on: datetime | None = None
    type: str = "UNKNOWN"
    warehouse_id: int | None = None
    warehouse_size: str | None = None
    """Set only if the statement needed the warehouse."""
    error_code: int | None = None
    error_message: str | None = None
    rows_returned: int = 0
    rows_inserted: int = 0
    rows_updated: int = 0
    rows_deleted: int = 0
    rows_unloaded: int = 0

    def weight(self) -> int:
        return weight_of_text(self.text, self.tag, self.error_message or "")


class _Newest(Generic[T]):
    """The newest entries that fit within their type's limit."""

    def __init__(self, entry_type: type[T]) -> None:
        self._limit = entry_type.history_limit
        self._weigh: Callable[[T], int] | None = getattr(entry_type, "weight", None)
        self.entries: deque[T] = deque(maxlen=None if self._weigh else self._limit)
        self._weight = 0

    def extend(self, entries: Sequence[T]) -> int:
        """Return their weight."""
        self.entries.extend(entries)
        if self._weigh is None:
            return len(entries)
        added = sum(map(self._weigh, entries))
        self._weight += added
        while self._weight > self._limit and len(self.entries) > 1:
            self._weight -= self._weigh(self.entries.popleft())
        return added

    def take(self) -> tuple[list[T], int]:
        """Remove all, and return them with their weight."""
        taken, weight = list(self.entries), self._weight or len(self.entries)
        self.entries.clear()
        self._weight = 0
        return taken, weight


class History(Generic[T]):
    def __init__(self, entry_type: type[T], saved: dict[str, str], *, durable: bool) -> None:
        self._prefix = f"history/{entry_type.history_name}/"
        self._limit = entry_type.history_limit
        self._durable = durable
        self._kept = _Newest(entry_type)
        self._unsaved = _Newest(entry_type)
        self._batches: deque[tuple[str, int]] = deque()
        self._mutex = threading.Lock()
        batch_type: Any = list[entry_type]  # type: ignore[valid-type]
        for key in [key for key in saved if key.startswith(self._prefix)]:
            batch = msgspec.json.decode(saved.pop(key), type=batch_type)
            self._batches.append((key, self._kept.extend(batch)))
        self._stored = sum(size for _, size in self._batches)
        last = int(self._batches[-1][0].removeprefix(self._prefix)) if self._batches else 0
        self._numbers = itertools.count(last + 1)

    def append(self, entry: T) -> None:
        with self._mutex:
            self._kept.extend((entry,))
            if self._durable:
                self._unsaved.extend((entry,))

    def entries(self) -> list[T]:
        """Oldest first."""
        with self._mutex:
            return list(self._kept.entries)

    def take_records(self) -> Records:
        """The entries not yet stored as one batch, and the deletion of batches that have aged out."""
        with self._mutex:
            batch, weight = self._unsaved.take()
        if not batch:
            return {}
        key = f"{self._prefix}{next(self._numbers)}"
        records: Records = {key: batch}
        self._batches.append((key, weight))
        self._stored += weight
        while self._stored - self._batches[0][1] >= self._limit:
            oldest, size = self._batches.popleft()
            records[oldest] = None
            self._stored -= size
        return records
