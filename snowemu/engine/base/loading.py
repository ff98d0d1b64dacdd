"""Imports the engine's modules when they are needed, as a process uses few of them.

`engine/assembly.py` lists the modules that register rules. A lookup that finds no rule imports them, in that
order, until it finds one or none is left. So it gives what it would if all had been imported at the start.
"""

from __future__ import annotations

import importlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from snowemu import stack

Places = tuple[str, ...]
"""Packages or modules, by their names within the engine."""
ANYWHERE: Places = ("",)

_listed: list[str] = []
_loaded: set[str] = set()
_mutex = stack.RLock()
_imports_in_progress = 0


def put_off(modules: Iterable[str]) -> None:
    _listed.extend(modules)


def is_in_progress() -> bool:
    """If so, a rule may be registered whose module has yet to define its helpers."""
    return _imports_in_progress > 0


@contextmanager
def importing() -> Iterator[None]:
    """For any late import of a module that registers rules. Other threads' lookups wait until it is whole."""
    global _imports_in_progress
    with _mutex:
        _imports_in_progress += 1
        try:
            yield
        finally:
            _imports_in_progress -= 1


@stack.roomy
def load(module: str) -> Any:
    with importing():
        return importlib.import_module(f"snowemu.engine.{module}")


def load_until(is_found: Callable[[], bool], places: Places) -> bool:
    """Import the modules in those places until something is found. Return whether it was."""
    if _mutex.is_held_here or not _listed:
        raise RuntimeError("A module of the engine looks up a rule while it is being imported.")
    with _mutex:
        for module in _listed:
            if module not in _loaded and module.startswith(places) and not is_found():
                load(module)
                _loaded.add(module)
        return is_found()


def load_all(places: Places = ANYWHERE) -> None:
    load_until(lambda: False, places)
