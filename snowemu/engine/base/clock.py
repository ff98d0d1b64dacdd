"""The account's clock, which everything that needs the time reads."""

from __future__ import annotations

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta, timezone

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen

STATEMENT_TICK = timedelta(milliseconds=1)

_UNITS = {
    "weeks": ("w", "week"),
    "days": ("d", "day"),
    "hours": ("h", "hr", "hour"),
    "minutes": ("m", "min", "minute"),
    "seconds": ("s", "sec", "second"),
    "milliseconds": ("ms", "millisecond"),
}
_UNIT_NAMED = {spelling: unit for unit, spellings in _UNITS.items() for spelling in spellings}
_DURATION_PART = re.compile(r"\s*(\d{1,15}(?:\.\d+)?)\s*([a-z]+)\s*,?")
_LONGEST_DURATION = timedelta(days=36_500)


@frozen
class ClockState:
    """What a reopened account needs to resume its clock."""

    manual: bool
    latest: datetime
    offset: timedelta = timedelta()


class Clock:
    """Wall time plus an offset, or a manual clock that moves only when told. It never runs backwards."""

    def __init__(self, state: ClockState) -> None:
        self.manual = state.manual
        self._latest = state.latest
        self._offset = state.offset
        self._holds = 0
        self._mutex = threading.Lock()

    @classmethod
    def starting(cls, instant: datetime | None) -> Clock:
        return cls(ClockState(manual=instant is not None, latest=instant or _wall_time()))

    @property
    def state(self) -> ClockState:
        return ClockState(self.manual, self.now(), self._offset)

    def now(self) -> datetime:
        with self._mutex:
            return self._read()

    def tick(self) -> datetime:
        """The instant of a new statement, which is later than that of every earlier one."""
        with self._mutex:
            earliest = self._latest + STATEMENT_TICK
            self._latest = max(self._read(), earliest)
            return self._latest

    def move_to(self, instant: datetime) -> None:
        with self._mutex:
            self._latest = max(self._read(), instant)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Detach from wall time while time is advanced, so that each event runs at its own instant."""
        with self._mutex:
            self._read()
            self._holds += 1
        try:
            yield
        finally:
            with self._mutex:
                self._holds -= 1
                if not self.manual:
                    self._offset = max(self._offset, self._latest - _wall_time())

    def _read(self) -> datetime:
        if not self.manual and not self._holds:
            self._latest = max(self._latest, _wall_time() + self._offset)
        return self._latest


def _wall_time() -> datetime:
    now = datetime.now(timezone.utc)
    return now.replace(microsecond=now.microsecond // 1000 * 1000)


def parse_duration(text: str) -> timedelta:
    """Read '90 minutes', '1h 30m' and the like."""
    invalid = errors.sql_error(
        None, "22023", f"Invalid duration '{text}'. Write a number and a unit, such as '15 minutes'."
    )
    lowered = text.lower()
    if not lowered.strip() or _DURATION_PART.sub("", lowered).strip():
        raise invalid
    total = timedelta()
    for amount, spelling in _DURATION_PART.findall(lowered):
        unit = _UNIT_NAMED.get(spelling) or _UNIT_NAMED.get(spelling.removesuffix("s"))
        if unit is None:
            raise invalid
        if float(amount) > (_LONGEST_DURATION - total) / timedelta(**{unit: 1}):
            raise errors.sql_error(None, "22023", f"Invalid duration '{text}'. The limit is 100 years.")
        total += timedelta(**{unit: float(amount)})
    return total
