"""Prepare, then run: a statement is compiled with no effect at all, and only then acts."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.objects import CatalogObject
from snowemu.engine.catalog.relations import Table
from snowemu.engine.catalog.streams import Stream
from snowemu.engine.compiler.access import ObjectUse
from snowemu.engine.compiler.binder.scope import Usage
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.results import Result
from snowemu.engine.runtime.warehouse_access import require_compute
from snowemu.engine.values import types
from snowemu.engine.values.types import DataType

T = TypeVar("T")

Columns = tuple[tuple[str, DataType], ...]


@frozen
class Description:
    """What is known of a statement without running it."""

    columns: Columns | None
    """The result's names and types, which for CALL are the declared ones. None if only running can tell."""
    uses: tuple[ObjectUse, ...]
    """In the order of first use. What a procedure's body uses is not among them."""


@frozen
class Outline:
    """What a statement does with the rows of a plan, as EXPLAIN shows it."""

    operation: str
    rows: Plan
    targets: tuple[CatalogObject, ...] = ()


@frozen
class Prepared:
    """A statement that has compiled, and has done nothing yet."""

    columns: Columns | None
    run: Callable[[], Result]
    outline: Outline | None = None
    begin: Callable[[], None] | None = None
    """Opens or commits the transaction, and locks the targets. Calling it twice does no harm."""


def columns_of(rows: Plan) -> Columns:
    return tuple((column.name, column.type) for column in rows.columns)


def count_columns(*names: str) -> Columns:
    """The columns of the one row in which DML reports how many rows it changed."""
    return tuple((name, types.number(19)) for name in names)


def prepare(context: Context, bind: Callable[[], T]) -> T:
    """Compile afresh. Afterwards `context.usage` has what was used, and the effects that are to come."""
    context.usage, context.row_checks = Usage(), {}
    context.is_preparing = True
    try:
        return bind()
    finally:
        context.is_preparing = False


def start(context: Context, bind: Callable[[], T], begin: Callable[[T], None] | None = None) -> T:
    """Prepare, and then do all that comes before reading rows: begin, take locks, perform effects.

    What was prepared is out of date if it depends on a transaction that has since begun or ended, or if
    whoever held the lock of a stream has consumed it. It is then prepared again.
    """
    session = context.session
    warnings_before = len(session.warnings)
    while True:
        transaction = session.transaction
        prepared = prepare(context, bind)
        if begin:
            begin(prepared)
        streams_are_current = _lock_streams(context)
        transaction_is_current = session.transaction is transaction or not context.usage.reads_transaction
        if streams_are_current and transaction_is_current:
            break
        session.interruption.check()
        del session.warnings[warnings_before:]
    for effect in context.usage.effects:
        effect.perform()
    return prepared


def run(context: Context, bind: Callable[[], Prepared]) -> Result:
    return start(context, bind, lambda prepared: _begin(context, prepared)).run()


def _begin(context: Context, prepared: Prepared) -> None:
    used = context.usage.objects.values()
    if prepared.outline and (prepared.outline.targets or any(isinstance(item, Table) for item in used)):
        require_compute(context.session)
    if prepared.begin:
        prepared.begin()


def _lock_streams(context: Context) -> bool:
    """Lock those that the statement or its transaction may consume. Return whether all are as they were."""
    if not context.usage.consumed or not (context.is_writing or context.session.transaction):
        return True
    streams = [context.usage.objects[stream_id] for stream_id in context.usage.consumed]
    for stream in streams:
        context.lock(stream)
    return all(context.catalog.live(Stream, stream.id) is stream for stream in streams)
