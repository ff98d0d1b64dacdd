"""The text of SCHEDULE, and the ticks that it stands for."""

from __future__ import annotations

import functools
import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.parameters import time_zone_named
from snowemu.engine.features.tasks.cron import Cron
from snowemu.exceptions import Error

SHORTEST_INTERVAL_SECONDS = 10
_LONGEST_INTERVAL_MINUTES = 11_520
_INTERVAL = re.compile(r"\+?(\d{1,18})\s(SECONDS?|MINUTES?|HOURS?|S|M|H)\s*", re.ASCII | re.IGNORECASE)
_UNIT_SECONDS = {"S": 1, "M": 60, "H": 3600}


@frozen
class Interval:
    length: timedelta

    def tick_after(self, instant: datetime, started_on: datetime) -> datetime:
        return started_on + ((instant - started_on) // self.length + 1) * self.length


Schedule = Interval | Cron


@functools.lru_cache(maxsize=1024)
def parse_schedule(text: str) -> Schedule:
    words = text.split()
    if [word.upper() for word in words[:2]] == ["USING", "CRON"] and len(words) > 2:
        return _cron(words[2:-1], words[-1])
    seconds = interval_seconds(text)
    if not seconds:
        raise _invalid()
    if seconds < SHORTEST_INTERVAL_SECONDS:
        raise _refused(f"Cannot set schedule less than {SHORTEST_INTERVAL_SECONDS} seconds.")
    if seconds > _LONGEST_INTERVAL_MINUTES * 60:
        raise _refused(f"Cannot set schedule greater than {_LONGEST_INTERVAL_MINUTES:,} minutes.")
    return Interval(timedelta(seconds=seconds))


def interval_seconds(text: str) -> int | None:
    found = _INTERVAL.fullmatch(text)
    return int(found[1]) * _UNIT_SECONDS[found[2][0].upper()] if found else None


def latest_tick(schedule: Schedule, started_on: datetime, known: datetime, until: datetime) -> datetime:
    """The last tick up to an instant, given one that is not after it, without walking through them all."""
    reach = timedelta(minutes=1)
    while until - reach > known:
        tick = schedule.tick_after(until - reach, started_on)
        known = tick if tick and tick <= until else known
        reach *= 2
    while (tick := schedule.tick_after(known, started_on)) and tick <= until:
        known = tick
    return known


def _cron(fields: list[str], zone_name: str) -> Cron:
    zone = time_zone_named(zone_name)
    if zone is None:
        raise _invalid(
            f'"{zone_name}" is not a recognized time zone. '
            "Please specify time zones accepted by the TIMEZONE parameter."
        )
    try:
        return Cron.parse(fields, ZoneInfo(zone))
    except ValueError:
        raise _invalid() from None


def _invalid(advice: str = "Please refer to the docs on what constitutes a valid schedule.") -> Error:
    return _refused(f"Invalid schedule was specified. {advice}")


def _refused(message: str) -> Error:
    return errors.sql_error(None, "42601", message)
