"""The locks that transactions hold on tables and streams, and the turns that callers take at shared work."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from datetime import datetime

from snowemu.engine.base.frozen import frozen
from snowemu.engine.storage import lock_waits
from snowemu.engine.storage.layout_locks import LayoutLocks
from snowemu.engine.storage.transactions import Transaction


@frozen
class Lock:
    """A lock that is held or asked for. `kind` is "table" or "stream"."""

    object_id: int
    kind: str
    name: str
    transaction: Transaction
    query_id: str
    asked_on: datetime


class LockManager:
    """Every wait of one session for another: for a transaction's lock, a turn, or a lock in `layouts`."""

    def __init__(self) -> None:
        self.layouts = LayoutLocks()
        self._held: dict[int, Lock] = {}
        self._wanted_by_caller: dict[int, Lock] = {}
        self._turns: dict[Hashable, int] = {}
        self._turn_wanted_by_caller: dict[int, Hashable] = {}
        self._changed = threading.Condition()

    def holder(self, object_id: int) -> Transaction | None:
        lock = self._held.get(object_id)
        return lock.transaction if lock else None

    def acquire(self, wanted: Lock, timeout_seconds: int, check_canceled: Callable[[], None]) -> None:
        deadline = time.monotonic() + timeout_seconds
        caller = wanted.transaction.caller
        with self._changed:
            try:
                while (held := self._held.setdefault(wanted.object_id, wanted)).transaction is not (
                    wanted.transaction
                ):
                    remaining = deadline - time.monotonic()
                    if remaining <= 0:
                        raise lock_waits.timed_out(_described(held), wanted.query_id, timeout_seconds)
                    if self._waits_for(held.transaction.caller, caller):
                        raise lock_waits.deadlocked(_described(held), wanted.query_id)
                    self._wanted_by_caller[caller] = wanted
                    self._changed.wait(min(remaining, lock_waits.CANCEL_POLL_SECONDS))
                    check_canceled()
            finally:
                self._wanted_by_caller.pop(caller, None)

    def release(self, transaction: Transaction, object_id: int | None = None) -> None:
        """Give up one lock, or all that the transaction holds."""
        with self._changed:
            for lock in list(self._held.values()):
                if lock.transaction is transaction and object_id in (None, lock.object_id):
                    del self._held[lock.object_id]
            self._changed.notify_all()

    @contextmanager
    def turn(
        self, work: Hashable, caller: int, check_canceled: Callable[[], None], *, waits: bool = True
    ) -> Iterator[bool]:
        """For work that one caller does at a time. Unless it `waits`, it gives False if the work is going on.

        The wait itself never fails, but a wait for a lock that closes a cycle with it does.
        """
        with self._changed:
            try:
                while waits and self._turns.get(work, caller) != caller:
                    self._turn_wanted_by_caller[caller] = work
                    self._changed.wait(lock_waits.CANCEL_POLL_SECONDS)
                    check_canceled()
            finally:
                self._turn_wanted_by_caller.pop(caller, None)
            taken = work not in self._turns
            self._turns.setdefault(work, caller)
        try:
            yield waits or taken
        finally:
            if taken:
                with self._changed:
                    del self._turns[work]
                    self._changed.notify_all()

    def all_locks(self) -> tuple[list[Lock], list[Lock]]:
        """Those held, and those waited for."""
        with self._changed:
            return list(self._held.values()), list(self._wanted_by_caller.values())

    def is_waited_for(self, caller: int) -> bool:
        """Whether another caller is waiting for one of this caller's locks."""
        with self._changed:
            return any(self._blocker(waiter) == caller for waiter in self._wanted_by_caller)

    def _waits_for(self, caller: int | None, other: int) -> bool:
        """Whether a caller cannot go on before another does, which is so of the other itself."""
        passed = set()
        while caller is not None and caller != other and caller not in passed:
            passed.add(caller)
            caller = self._blocker(caller)
        return caller == other

    def _blocker(self, caller: int) -> int | None:
        if wanted := self._wanted_by_caller.get(caller):
            holder = self.holder(wanted.object_id)
            return holder.caller if holder else None
        return self._turns.get(self._turn_wanted_by_caller.get(caller))


def _described(held: Lock) -> str:
    locked = f"{held.kind} '{held.name}'"
    return f"Statement '{held.query_id}' has locked {locked} in transaction {held.transaction.id}"
