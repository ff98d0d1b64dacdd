"""The memory and the threads that DuckDB may use for an account."""

from __future__ import annotations

import os
import re
import sys

from snowemu.engine.base.frozen import frozen
from snowemu.exceptions import InterfaceError

_SIZE = re.compile(r"\s*(\d+(?:\.\d+)?)\s*([kmgtp])(i?)b?\s*", re.IGNORECASE)
_LEAST_MEMORY = 100 * 10**6
_MOST_MEMORY = 10**18
_MOST_THREADS = 1_024
_KEPT_FOR_PYTHON = 512 * 2**20


@frozen
class Resources:
    """What a user has asked for. None leaves the setting as it is."""

    memory_limit: int | None = None
    """In bytes."""
    engine_threads: int | None = None

    @classmethod
    def of(cls, memory_limit: object, engine_threads: object) -> Resources:
        """From the values as they were written, such as `'4GB'` and `2`."""
        return cls(
            None if memory_limit is None else _checked_memory(memory_limit),
            None if engine_threads is None else _checked_threads(engine_threads),
        )

    def together_with(self, wanted: Resources) -> Resources:
        """These, which an open account has been given, and what they leave open from `wanted`."""
        if self.memory_limit and wanted.memory_limit not in (None, self.memory_limit):
            raise _conflict("memory_limit", _as_text(self.memory_limit), _as_text(wanted.memory_limit or 0))
        if self.engine_threads and wanted.engine_threads not in (None, self.engine_threads):
            raise _conflict("engine_threads", self.engine_threads, wanted.engine_threads)
        return Resources(
            self.memory_limit or wanted.memory_limit, self.engine_threads or wanted.engine_threads
        )


def defaults(duckdb_memory: str, duckdb_threads: int) -> Resources:
    """From DuckDB's own, which are 80% of the memory and all the CPUs of the machine or the container.

    DuckDB overlooks the Python around it, `ulimit` and a set of CPUs that the process is pinned to.
    """
    memory = _in_bytes(duckdb_memory) or _MOST_MEMORY
    if sys.platform != "win32":
        import resource

        for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA):
            cap, _ = resource.getrlimit(kind)
            if cap != resource.RLIM_INFINITY:
                memory = min(memory, cap * 4 // 5)
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else duckdb_threads
    return Resources(max(memory - _KEPT_FOR_PYTHON, memory // 2), min(duckdb_threads, usable))


def _in_bytes(text: str) -> int | None:
    found = _SIZE.fullmatch(text)
    if found is None:
        return None
    number, prefix, is_binary = found.groups()
    unit: int = (1024 if is_binary else 1000) ** ("kmgtp".index(prefix.lower()) + 1)
    return round(min(float(number) * unit, _MOST_MEMORY))


def _checked_memory(given: object) -> int:
    size = _in_bytes(given) if isinstance(given, str) else None
    if size is None:
        raise InterfaceError(
            f"memory_limit must be a size with a unit, such as '4GB' or '512MiB', not {given!r}."
        )
    if size < _LEAST_MEMORY:
        raise InterfaceError(f"memory_limit must be at least {_as_text(_LEAST_MEMORY)}, not {given!r}.")
    return size


def _checked_threads(given: object) -> int:
    """Text will do, since that is what `env_var` gives."""
    digits = str(given).strip()
    if not (re.fullmatch("[0-9]{1,4}", digits) and 1 <= int(digits) <= _MOST_THREADS):
        raise InterfaceError(
            f"engine_threads must be a whole number from 1 to {_MOST_THREADS:,}, not {given!r}."
        )
    return int(digits)


def _as_text(size: int) -> str:
    return f"{size // 2**20}MiB" if size % 2**20 == 0 else f"{size / 10**6:.10g}MB"


def _conflict(name: str, current: object, wanted: object) -> InterfaceError:
    return InterfaceError(
        f"The account is already open with {name} {current}, so it cannot have {wanted}. "
        "Give the same value or none, or first close what has it open."
    )
