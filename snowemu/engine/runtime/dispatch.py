"""The handler of each type of statement."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from snowemu.engine.base.registry import Registry
from snowemu.engine.parser.grammar import Statement
from snowemu.engine.runtime import preparing
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.preparing import Description, Prepared
from snowemu.engine.runtime.results import Result

S = TypeVar("S", bound=Statement)

_PLACES = ("statements", "metadata", "features")
HANDLERS: Registry[type[Statement], Callable[[Context, Any], Result]] = Registry("handler of", _PLACES)
PREPARERS: Registry[type[Statement], Callable[[Context, Any], Prepared]] = Registry("preparer of", _PLACES)


def handles(
    statement_type: type[S],
) -> Callable[[Callable[[Context, S], Result]], Callable[[Context, S], Result]]:
    def register(handler: Callable[[Context, S], Result]) -> Callable[[Context, S], Result]:
        HANDLERS[statement_type] = handler
        return handler

    return register


def prepares(
    statement_type: type[S],
) -> Callable[[Callable[[Context, S], Prepared]], Callable[[Context, S], Prepared]]:
    """Register a handler in two parts, which lets the statement be described and explained.

    The function compiles the statement with no effect, perhaps more than once, and returns what runs it.
    """

    def register(preparer: Callable[[Context, S], Prepared]) -> Callable[[Context, S], Prepared]:
        def handler(context: Context, statement: S) -> Result:
            return preparing.run(context, lambda: preparer(context, statement))

        HANDLERS[statement_type] = handler
        PREPARERS[statement_type] = preparer
        return preparer

    return register


def describe(context: Context, statement: Statement) -> Description:
    preparer = PREPARERS.get(type(statement))
    if preparer is None:
        return Description(None, ())
    prepared = preparing.prepare(context, lambda: preparer(context, statement))
    return Description(prepared.columns, tuple(context.usage.uses.values()))
