"""Runs scheduled work, which happens only while time is being advanced."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple, Protocol

from snowemu.engine.base import errors, limits
from snowemu.engine.runtime.account import Account
from snowemu.engine.runtime.context import Context
from snowemu.exceptions import Error, InternalError, NotSupportedError


class Event(NamedTuple):
    """Something that was due. `kind` is such as "task"; `state` is SUCCEEDED, SKIPPED or FAILED."""

    kind: str
    name: str
    state: str
    message: str = ""


def is_emulation_gap(error: Error) -> bool:
    """Work that failed so might succeed on Snowflake, and the history alone is too quiet a place for that."""
    return isinstance(error, (NotSupportedError, InternalError)) or error.sqlstate == limits.SQLSTATE


class EventSource(Protocol):
    def next_due(self) -> datetime | None:
        """When this source next has work, which may be in the past. It is asked after every event."""

    def run_due(self, context: Context, due: datetime) -> Iterable[Event]:
        """Do what was due, in helper sessions of the context's runner. A failure is an Event, not an error.

        Afterwards `next_due` must be later; ticks that were missed collapse into this one.
        """


@dataclass
class Advance:
    """What happened while time was advanced."""

    started: datetime
    target: datetime
    counts: Counter[Event] = field(default_factory=Counter)


Progress = Callable[[Advance, datetime], None]


class Scheduler:
    def __init__(self, account: Account) -> None:
        self._clock = account.clock
        self._sources: list[EventSource] = [
            account.service(each.target) for each in account.hooks.event_sources
        ]

    def is_anything_due(self) -> bool:
        now = self._clock.now()
        return any(due <= now for source in self._sources if (due := source.next_due()))

    def advance(self, context: Context, duration: timedelta, progress: Progress | None = None) -> Advance:
        """Run every event that falls due, in time order and each at its own instant."""
        if context.session.caller_id != context.session.id:
            return self._pass_time(context, duration)
        turn = context.store.locks.turn(Scheduler, context.session.id, context.session.interruption.check)
        with turn, self._clock.held():
            return self._run(context, duration, progress)

    def _pass_time(self, context: Context, duration: timedelta) -> Advance:
        """A task that waits only passes time; whatever falls due meanwhile runs once it is done."""
        work = context.session.task_work
        limit = work.time_limit if work else None
        with self._clock.held():
            advance = self._starting(duration)
            if limit and advance.target > limit.deadline:
                self._clock.move_to(limit.deadline)
                raise errors.timed_out(limit.seconds)
            self._clock.move_to(advance.target)
        return advance

    def _starting(self, duration: timedelta) -> Advance:
        started = self._clock.now()
        if duration > datetime.max.replace(year=9000, tzinfo=started.tzinfo) - started:
            raise errors.sql_error(None, "22008", "The clock cannot be advanced past the year 9000.")
        return Advance(started, started + duration)

    def _run(self, context: Context, duration: timedelta, progress: Progress | None) -> Advance:
        advance = self._starting(duration)
        for count in itertools.count(1):
            context.session.interruption.check()
            pending = [
                (due, index) for index, source in enumerate(self._sources) if (due := source.next_due())
            ]
            if not pending or min(pending)[0] > advance.target:
                break
            limits.EVENTS_PER_ADVANCE.check(count)
            due, index = min(pending)
            self._clock.move_to(due)
            advance.counts.update(self._sources[index].run_due(context, due))
            if progress:
                progress(advance, due)
        self._clock.move_to(advance.target)
        return advance
