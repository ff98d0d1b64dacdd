"""Spares Python's garbage collector scanning, again and again, the million objects of dbt and the engine."""

from __future__ import annotations

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


@contextmanager
def rare_collections() -> Iterator[None]:
    """Afterwards the collector is set as it was."""
    thresholds = gc.get_threshold()
    if not 0 < thresholds[0] < _ALLOCATIONS_BETWEEN_COLLECTIONS:  # as when another thread is here too
        yield
        return
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        if not gc.get_freeze_count():
            # This moves every object to the oldest generation. The young ones would all be scanned at once.
            gc.freeze()
            gc.unfreeze()
        gc.set_threshold(*thresholds)


def skip_collections_at_exit() -> None:
    """For a process that is one command. Python would scan every object several times as it ends."""
    atexit.register(gc.freeze)


def collect_rarely_from_now_on() -> None:
    """For a process that is one command, and has loaded what it will keep to its end."""
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    skip_collections_at_exit()
