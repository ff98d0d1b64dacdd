"""Adjusts what dbt's own methods return, where dbt has no hook."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


def adjust_result(owner: type, name: str, adjust: Callable[[Any, Any], Any]) -> None:
    """`adjust` is given the instance and the method's result, and returns the result to use."""
    original = getattr(owner, name, None)
    if original is None:
        raise ImportError(
            f"dbt-snowemu does not work with this version of dbt, which has no {owner.__name__}.{name}."
        )

    @functools.wraps(original)
    def wrapped(instance: Any, *args: Any, **kwargs: Any) -> Any:
        return adjust(instance, original(instance, *args, **kwargs))

    setattr(owner, name, wrapped)


@contextmanager
def noting_calls(instance: object, name: str) -> Iterator[list[Any]]:
    """A list that gains the first argument of each call of the instance's method."""
    original, arguments = getattr(instance, name), []

    def noting(first: Any, *args: Any, **kwargs: Any) -> Any:
        arguments.append(first)
        return original(first, *args, **kwargs)

    setattr(instance, name, noting)
    try:
        yield arguments
    finally:
        setattr(instance, name, original)
