"""Which writes to a table a reader may see.

Every writing statement has a *stamp*, carried by the images it writes and removes. Every commit has a
*version*, the next in one account-wide series. A table's log maps stamps to versions, so a single number is a
snapshot of the whole account: a statement's view, a stream's offset, or a point in Time Travel.
"""

from __future__ import annotations

import bisect
import threading
from collections.abc import Collection, Iterable
from datetime import datetime

from snowemu.engine.base.frozen import frozen


@frozen
class Write:
    """What one statement did to one table.

    `cleared` marks one that deleted every row, and `emptied` one that then added none.
    """

    table_id: int
    stamp: int
    removed_rows: bool = False
    emptied: bool = False
    cleared: bool = False


@frozen
class Committed:
    write: Write
    version: int
    time: datetime
    rolled_back: bool = False


@frozen
class Visibility:
    """Stamps below `limit` are visible, and so are the `extra` ones. No limit means that all are."""

    limit: int | None = None
    extra: tuple[int, ...] = ()
    needs_undo: bool = False

    def sees(self, stamp_sql: str) -> str:
        if self.limit is None:
            return "true"
        extra = f" OR {stamp_sql} IN ({','.join(map(str, self.extra))})" if self.extra else ""
        return f"({stamp_sql} < {self.limit}{extra})"

    def hides(self, stamp_sql: str) -> str:
        """The opposite of `sees`, in a form that DuckDB can check against its zone maps."""
        if self.limit is None:
            return "false"
        extra = f" AND {stamp_sql} NOT IN ({','.join(map(str, self.extra))})" if self.extra else ""
        return f"({stamp_sql} >= {self.limit}{extra})"


class VersionLog:
    """The committed writes to one table in commit order, and those still pending."""

    def __init__(self) -> None:
        self._committed: list[Committed] = []
        self._highest_stamp_so_far: list[int] = []
        self._pending: dict[int, Write] = {}
        self._mutex = threading.Lock()

    def begin(self, write: Write) -> None:
        """Must precede the DuckDB commit that makes the write's rows physically present."""
        with self._mutex:
            self._pending[write.stamp] = write

    def forget(self, stamp: int) -> None:
        """For a write that never reached DuckDB."""
        with self._mutex:
            self._pending.pop(stamp, None)

    def close(self, entry: Committed) -> None:
        """A rollback is logged too: a reader that began earlier may still find its rows in DuckDB."""
        with self._mutex:
            self._pending.pop(entry.write.stamp, None)
            self._committed.append(entry)
            self._highest_stamp_so_far.append(max([entry.write.stamp, *self._highest_stamp_so_far[-1:]]))

    def visibility(self, version: int, own_stamps: Collection[int] = ()) -> Visibility:
        with self._mutex:
            count = self._count_through(version)
            later = [*(entry.write for entry in self._committed[count:]), *self._pending.values()]
            hidden = [write for write in later if write.stamp not in own_stamps]
            if not hidden:
                return Visibility()
            limit = min(write.stamp for write in hidden)
            overtaking = self._committed[bisect.bisect(self._highest_stamp_so_far, limit) : count]
        stamps = [*(entry.write.stamp for entry in overtaking), *own_stamps]
        extra = tuple(sorted(stamp for stamp in stamps if stamp > limit))
        return Visibility(limit, extra, any(write.removed_rows for write in hidden))

    def between(self, after: int, through: int) -> list[Committed]:
        """The writes committed after one version, up to and including another."""
        with self._mutex:
            entries = self._committed[self._count_through(after) : self._count_through(through)]
        return [entry for entry in entries if not entry.rolled_back]

    def latest(self) -> Committed | None:
        with self._mutex:
            return next((entry for entry in reversed(self._committed) if not entry.rolled_back), None)

    def settled(self, horizon: int) -> list[Committed]:
        """The oldest entries, which every version from the horizon on sees by their stamps alone.

        The newest one stays, as it says when the table last changed.
        """
        with self._mutex:
            count = min(self._count_through(horizon), len(self._committed) - 1)
            later = [*(entry.write.stamp for entry in self._committed[count:]), *self._pending]
            return self._committed[
                : min(count, bisect.bisect(self._highest_stamp_so_far, min(later, default=0)))
            ]

    def trim(self, count: int) -> None:
        """Forget the oldest entries, which must be `settled`."""
        with self._mutex:
            del self._committed[:count]
            del self._highest_stamp_so_far[:count]

    def _count_through(self, version: int) -> int:
        return bisect.bisect(self._committed, version, key=lambda entry: entry.version)


class Timeline:
    """When versions were committed. Those that wrote no rows are not known after a reopen."""

    def __init__(self, entries: Iterable[Committed] = ()) -> None:
        self._points = sorted({(entry.version, entry.time) for entry in entries})

    def add(self, version: int, time: datetime) -> None:
        self._points.append((version, time))

    def first_after(self, time: datetime) -> int | None:
        count = bisect.bisect(self._points, time, key=lambda point: point[1])
        return self._points[count][0] if count < len(self._points) else None
