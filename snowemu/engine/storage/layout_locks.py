"""Locks that keep a change to a DuckDB table or sequence apart from the statements that write to it.

DuckDB fails a write to a table that was altered after the writer's snapshot, and a sequence that is replaced
while in use would repeat values. Reads are safe, and take no lock.

These locks last for one DuckDB transaction. A statement waits for them only while it holds none, and waits
for no other lock while it holds one. So they can be no part of a cycle between sessions.
"""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from snowemu.engine.base.frozen import frozen
from snowemu.engine.storage import lock_waits


@frozen(eq=False)
class Claimant:
    """A statement that may need layout locks, and what ends its waits. By default nothing does."""

    query_id: str = ""
    caller: int | None = None
    timeout_seconds: float = math.inf
    check_canceled: Callable[[], None] = lambda: None
    describe: Callable[[int], str] = str
    """Names the object with an id, for an error."""


@dataclass(eq=False)
class Claim:
    """The locks that one DuckDB transaction holds, or waits for."""

    claimant: Claimant
    object_ids: set[int] = field(default_factory=set)
    exclusive: bool = False
    changes_before: int = 0
    """How many changes of layout had ended when it was granted."""


class LayoutLocks:
    """Writers share an object's lock. ALTER and DROP take it alone, in order of arrival with the writers."""

    def __init__(self) -> None:
        self._granted: list[Claim] = []
        self._queue: list[Claim] = []
        self._changes = 0
        self._last_change: dict[int, int] = {}
        self._changed = threading.Condition()

    @contextmanager
    def shared(
        self, claimant: Claimant, object_ids: Collection[int], *, urgent: bool = False
    ) -> Iterator[Claim]:
        """Wait until all of the objects can be written. An `urgent` claim passes those that are waiting."""
        claim = Claim(claimant, set(object_ids))
        self._acquire(claim, urgent)
        try:
            yield claim
        finally:
            self._release(claim)

    @contextmanager
    def exclusive(self, claimant: Claimant, object_id: int) -> Iterator[None]:
        claim = Claim(claimant, {object_id}, exclusive=True)
        self._acquire(claim, urgent=False)
        try:
            yield
        finally:
            self._release(claim)

    @contextmanager
    def exclusive_if_free(self, object_ids: Collection[int]) -> Iterator[set[int]]:
        """Lock those of the objects that nobody holds or waits for, and give their ids."""
        with self._changed:
            busy = set().union(*(other.object_ids for other in self._granted + self._queue))
            claim = Claim(Claimant(), set(object_ids) - busy, exclusive=True)
            self._granted.append(claim)
        try:
            yield claim.object_ids
        finally:
            self._release(claim)

    def try_to_add(self, claim: Claim, object_id: int) -> bool:
        """Share one more object, unless it is about to change or has changed since the claim was granted."""
        if object_id in claim.object_ids:
            return True
        with self._changed:
            if self._last_change.get(object_id, 0) > claim.changes_before:
                return False
            if _conflicting(Claim(claim.claimant, {object_id}), self._granted + self._queue):
                return False
            claim.object_ids.add(object_id)
            return True

    def waiting(self) -> list[str]:
        """The ids of the queries that wait."""
        with self._changed:
            return [claim.claimant.query_id for claim in self._queue]

    def _acquire(self, claim: Claim, urgent: bool) -> None:
        deadline = time.monotonic() + claim.claimant.timeout_seconds
        with self._changed:
            self._queue.insert(0 if urgent else len(self._queue), claim)
            try:
                while other := _conflicting(claim, self._granted + self._queue[: self._queue.index(claim)]):
                    remaining = deadline - time.monotonic()
                    _refuse_hopeless_wait(claim, other, remaining)
                    self._changed.wait(min(remaining, lock_waits.CANCEL_POLL_SECONDS))
                    claim.claimant.check_canceled()
                claim.changes_before = self._changes
                self._granted.append(claim)
            finally:
                self._queue.remove(claim)
                self._changed.notify_all()

    def _release(self, claim: Claim) -> None:
        with self._changed:
            self._granted.remove(claim)
            if claim.exclusive:
                self._changes += 1
                self._last_change |= dict.fromkeys(claim.object_ids, self._changes)
            self._changed.notify_all()


def _conflicting(claim: Claim, others: list[Claim]) -> Claim | None:
    """The first of the others that cannot be held together with the claim."""
    for other in others:
        if (claim.exclusive or other.exclusive) and claim.object_ids & other.object_ids:
            return other
    return None


def _refuse_hopeless_wait(claim: Claim, other: Claim, seconds_left: float) -> None:
    claimant = claim.claimant
    waits_for_itself = claimant.caller is not None and claimant.caller == other.claimant.caller
    if seconds_left > 0 and not waits_for_itself:
        return
    holder = f"Statement '{other.claimant.query_id}'" if other.claimant.query_id else "Another statement"
    held = f"{holder} has locked {claimant.describe(min(claim.object_ids & other.object_ids))}"
    if waits_for_itself:
        raise lock_waits.deadlocked(held, claimant.query_id)
    raise lock_waits.timed_out(held, claimant.query_id, int(claimant.timeout_seconds))
