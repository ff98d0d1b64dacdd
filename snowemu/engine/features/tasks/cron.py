"""Snowflake's dialect of cron.

Cron libraries follow Debian's cron, which runs a time that daylight saving skips once the gap is over, runs a
repeated time once, and needs both day fields to match when one is `*/2`. Snowflake does none of the three,
and refuses syntax that they accept (`#`, `W`, `?`, weekday 7, six fields), so little would be left to reuse.
"""

from __future__ import annotations

import bisect
import calendar
import functools
import re
from datetime import date, datetime, time, timedelta, timezone
from typing import NamedTuple
from zoneinfo import ZoneInfo

from snowemu.engine.base.frozen import frozen

_DAY = timedelta(days=1)
_LONGEST_WAIT_DAYS = 8 * 366  # 29 February, across a century year
_TERM = re.compile(r"(?:\*|(?P<first>\w+)(?:-(?P<last>\w+))?)(?:/(?P<step>\d{1,9}))?", re.ASCII)


class _Field(NamedTuple):
    lowest: int
    highest: int
    names: tuple[str, ...] = ()

    def value(self, text: str) -> int:
        if text in self.names:
            return self.lowest + self.names.index(text)
        if not re.fullmatch("[0-9]{1,9}", text) or not self.lowest <= int(text) <= self.highest:
            raise ValueError(text)
        return int(text)

    def values(self, terms: list[str]) -> frozenset[int]:
        return frozenset(value for term in terms for value in self._range(term))

    def _range(self, term: str) -> range:
        found = _TERM.fullmatch(term)
        if found is None:
            raise ValueError(term)
        first = self.value(found["first"]) if found["first"] else self.lowest
        if found["last"]:
            last = self.value(found["last"])
        else:
            last = first if found["first"] and not found["step"] else self.highest
        step = int(found["step"] or 1)
        if last < first or step == 0:
            raise ValueError(term)
        return range(first, last + 1, step)


_MINUTES = _Field(0, 59)
_HOURS = _Field(0, 23)
_DAYS = _Field(1, 31)
_MONTHS = _Field(1, 12, ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"))
_WEEKDAYS = _Field(0, 6, ("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"))


@frozen(eq=False)
class Cron:
    """With `either_day`, both day fields are restricted and a match in one of them is enough."""

    minutes: frozenset[int]
    hours: frozenset[int]
    days: frozenset[int]
    last_day: bool
    months: frozenset[int]
    weekdays: frozenset[int]
    last_weekdays: frozenset[int]
    either_day: bool
    zone: ZoneInfo

    @classmethod
    def parse(cls, fields: list[str], zone: ZoneInfo) -> Cron:
        """Raises ValueError unless these are five valid fields."""
        minutes, hours, days, months, weekdays = (field.upper().split(",") for field in fields)
        last_weekdays = [term for term in weekdays if term.endswith("L")]
        return cls(
            minutes=_MINUTES.values(minutes),
            hours=_HOURS.values(hours),
            days=_DAYS.values([term for term in days if term != "L"]),
            last_day="L" in days,
            months=_MONTHS.values(months),
            weekdays=_WEEKDAYS.values([term for term in weekdays if term not in last_weekdays]),
            last_weekdays=frozenset(_WEEKDAYS.value(term[:-1]) for term in last_weekdays),
            either_day=days != ["*"] and weekdays != ["*"],
            zone=zone,
        )

    def tick_after(self, instant: datetime, started_on: datetime) -> datetime | None:
        """None if the fields never match, as on 30 February."""
        # Clocks that go back across midnight interleave two dates, so the neighbouring days count too.
        day = instant.astimezone(self.zone).date() - _DAY
        earliest = None
        for _ in range(_LONGEST_WAIT_DAYS):
            ticks = _ticks_on(self, day) if day.month in self.months else ()
            later = ticks[(index := bisect.bisect(ticks, instant)) : index + 1]
            if earliest:
                return min(earliest, *later) if later else earliest
            earliest = later[0] if later else None
            day += _DAY
        return earliest

    def runs_on(self, day: date) -> bool:
        length = calendar.monthrange(day.year, day.month)[1]
        weekday = day.isoweekday() % 7
        by_date = day.day in self.days or (self.last_day and day.day == length)
        by_weekday = weekday in self.weekdays or (weekday in self.last_weekdays and day.day + 7 > length)
        return day.month in self.months and (any if self.either_day else all)((by_date, by_weekday))


@functools.lru_cache(maxsize=512)
def _ticks_on(cron: Cron, day: date) -> tuple[datetime, ...]:
    if not cron.runs_on(day):
        return ()
    times = (datetime.combine(day, time(hour, minute)) for hour in cron.hours for minute in cron.minutes)
    return tuple(sorted(instant for wall in times for instant in instants_of(wall, cron.zone)))


def instants_of(wall: datetime, zone: ZoneInfo) -> set[datetime]:
    """When a zone's clocks show a time: never if daylight saving skips it, and twice if it repeats it."""
    earlier, later = (wall.replace(tzinfo=zone, fold=fold).astimezone(timezone.utc) for fold in (0, 1))
    return set() if later < earlier else {earlier, later}
