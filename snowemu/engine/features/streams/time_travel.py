"""AT and BEFORE: from a point in the past to the version that stood then."""

from __future__ import annotations

import re
from datetime import datetime, timedelta, timezone

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.objects import CatalogObject
from snowemu.engine.catalog.relations import Table
from snowemu.engine.catalog.retention import retention_days
from snowemu.engine.catalog.streams import Stream
from snowemu.engine.compiler import expr
from snowemu.engine.compiler.binder.expressions import bind, evaluate
from snowemu.engine.compiler.binder.scope import Scope
from snowemu.engine.compiler.changes.restrictions import TIME_FUNCTIONS
from snowemu.engine.compiler.conversions import casts
from snowemu.engine.compiler.expr import Expr
from snowemu.engine.features.streams import offsets
from snowemu.engine.parser import syntax
from snowemu.engine.parser.grammar import parse_name
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.history import QueryRecord
from snowemu.engine.values import types
from snowemu.engine.values.types import Kind
from snowemu.exceptions import Error

_MOVING_FUNCTIONS = TIME_FUNCTIONS | {"LAST_QUERY_ID", "RANDOM"}
_RESOLUTION = timedelta(milliseconds=1)
_LONG_AGO, _FAR_AHEAD = (datetime(year, 1, 1, tzinfo=timezone.utc) for year in (2, 9999))


@frozen
class Moment:
    """A stream's offset has no `time`: the stream keeps it readable whatever the retention."""

    version: int
    time: datetime | None


def version_at(context: Context, point: syntax.Point, item: CatalogObject, scope: Scope) -> int:
    """The version at which to read or clone the object, which must have existed then and still retain it."""
    if point.kind == "STREAM":
        raise errors.compilation_error(
            None, "42601", "AT(STREAM => ..) is only for CREATE STREAM and the CHANGES clause.", point.span
        )
    moment = resolve(context, point, scope)
    check_retained(context, item, moment)
    return moment.version


def resolve(context: Context, point: syntax.Point, scope: Scope, *, tracks_changes: bool = False) -> Moment:
    aside = scope.aside()
    value = bind(point.value, aside)
    for use in aside.usage.functions if tracks_changes else ():
        if use.name in _MOVING_FUNCTIONS:
            raise errors.compilation_error(
                91912,
                "0A000",
                f"Query contains time travel to a version containing function '{use.name}', but change "
                "tracking is not supported on queries with non-deterministic functions in versions.",
            )
    if expr.columns_in(value):
        raise _invalid(point)
    if point.kind == "STATEMENT":
        return _at_statement(context, point, _text(context, point, value))
    if point.kind == "STREAM":
        return _at_stream(context, _text(context, point, value), scope)
    time = _instant(context, point, value)
    return Moment(context.store.version_at(time - _RESOLUTION if point.before else time), time)


def check_retained(context: Context, item: CatalogObject, moment: Moment) -> None:
    too_old = isinstance(item, Table) and moment.version < item.created_at_version
    if moment.time is not None:
        if moment.time > context.now:
            raise errors.sql_error(707, "02000", f"Future data is not yet available for table {item.name}.")
        too_old |= moment.time < max(
            item.created_on, context.now - timedelta(retention_days(context.catalog, item))
        )
    stored = context.store.tables.get(item.id)
    if too_old or (stored and moment.version < stored.horizon):
        raise errors.sql_error(
            707,
            "02000",
            f"Time travel data is not available for {item.kind.lower()} {item.name}. The requested time is "
            "either beyond the allowed time travel period or before the object creation time.",
        )


def _invalid(point: syntax.Point) -> Error:
    text = point.value.span.text
    keyword = "BEFORE" if point.before else "AT"
    return errors.compilation_error(
        None, "22023", f"Invalid data type [{text}] in {keyword}({point.kind} => {text})"
    )


def _text(context: Context, point: syntax.Point, value: Expr) -> str:
    text = evaluate(context, value)
    if value.type.kind is not Kind.TEXT or text is None:
        raise _invalid(point)
    return str(text)


def _instant(context: Context, point: syntax.Point, value: Expr) -> datetime:
    if point.kind == "OFFSET":
        seconds = evaluate(context, value) if value.type.is_numeric else None
        if seconds is None or not seconds <= 0:
            raise _invalid(point)
        return context.now + timedelta(seconds=max(float(seconds), (_LONG_AGO - context.now).total_seconds()))
    if not (value.type.is_timestamp or value.type.kind in (Kind.TEXT, Kind.DATE)):
        raise _invalid(point)
    found: datetime | str | None = evaluate(
        context, value if value.type.is_timestamp else casts.cast(context, value, types.TIMESTAMP_NTZ)
    )
    if found is None:
        raise _invalid(point)
    if isinstance(found, str):  # a year that Python cannot hold
        return _FAR_AHEAD if re.match(r"\+?\d{5}", found) else _LONG_AGO
    return max(found if found.tzinfo else found.replace(tzinfo=timezone.utc), _LONG_AGO)


def _at_statement(context: Context, point: syntax.Point, query_id: str) -> Moment:
    for record in reversed(context.account.history(QueryRecord).entries()):
        if record.query_id == query_id.lower():
            return Moment(record.version_before if point.before else record.version_after, record.started_on)
    raise errors.sql_error(709, "02000", f"Statement {query_id} not found")


def _at_stream(context: Context, name: str, scope: Scope) -> Moment:
    stream = scope.resolver.search(Stream, parse_name(name))
    if stream is None:
        raise errors.compilation_error(None, "02000", f"Stream '{name}' not found.")
    offsets.readable_source(context.account, stream)
    return Moment(stream.offset, None)
