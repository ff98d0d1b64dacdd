"""Rows that a client hands over in bulk, as `executemany` does for a plain INSERT."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from snowemu import fine_times
from snowemu.engine.base.frozen import frozen
from snowemu.engine.compiler import plan, values
from snowemu.engine.compiler.binder.scope import BoundRelation, Scope
from snowemu.engine.compiler.binder.sources import bind_source
from snowemu.engine.compiler.conversions import coercion
from snowemu.engine.compiler.expr import Column
from snowemu.engine.parser import syntax
from snowemu.engine.parser.grammar import Statement, parse_statement
from snowemu.engine.parser.statements.dml import Insert
from snowemu.engine.values import types
from snowemu.engine.values.types import DataType

_TYPE_OF = {
    str: types.text(types.MAX_TEXT_LENGTH),
    bool: types.BOOLEAN,
    float: types.FLOAT,
    date: types.DATE,
    time: types.TIME,
    bytes: types.BINARY,
}


@frozen(eq=False)
class ClientRows(syntax.FromItem):
    rows: Sequence[Sequence[Any]]


@bind_source.register
def _client_rows(node: ClientRows, scope: Scope) -> BoundRelation:
    columns = list(zip(*node.rows, strict=True))
    uniform = [found for column in columns if (found := _uniform_type(column))]
    if len(uniform) == len(columns):
        return BoundRelation.of(plan.Rows(tuple(Column("", each) for each in uniform), node.rows))
    unified = [coercion.unify(scope.env, [values.literal(value) for value in column]) for column in columns]
    output = tuple(Column("", column[0].type) for column in unified)
    return BoundRelation.of(plan.Values(output, tuple(zip(*unified, strict=True))))


def _uniform_type(column: Sequence[Any]) -> DataType | None:
    """The type of a column whose values need no converting one by one."""
    present = [value for value in column if value is not None]
    classes = set(map(type, present))
    if not classes:
        return types.NULL
    if classes <= {int, Decimal}:
        return _number_type(present)
    if classes <= {datetime, fine_times.FineDatetime}:
        zoned = {value.tzinfo is not None for value in present}
        return None if len(zoned) > 1 else types.TIMESTAMP_TZ if zoned.pop() else types.TIMESTAMP_NTZ
    return _TYPE_OF.get(classes.pop()) if len(classes) == 1 else None


def _number_type(numbers: Sequence[int | Decimal]) -> DataType | None:
    """The NUMBER that holds them all exactly, if there is one."""
    decimals = [number for number in numbers if isinstance(number, Decimal)]
    if not all(number.is_finite() for number in decimals):
        return None
    scale = max([0, *(-int(number.as_tuple().exponent) for number in decimals)])
    if scale >= types.MAX_PRECISION:
        return None
    bound = 10 ** (types.MAX_PRECISION - scale)
    return types.number(scale=scale) if -bound < min(numbers) and max(numbers) < bound else None


def insert_of_rows(sql: str, rows: Sequence[Sequence[Any]]) -> Statement | None:
    """One statement for all the rows, if the SQL is an INSERT whose VALUES are a `?` for each value."""
    statement = parse_statement(sql)
    if not (rows and isinstance(statement, Insert) and isinstance(statement.source, syntax.Values)):
        return None
    width = len(statement.source.rows[0])
    marks = tuple(syntax.BindVariable(str(number)) for number in range(1, width + 1))
    if statement.source.rows != (marks,) or any(len(row) != width for row in rows):
        return None
    return replace(statement, source=ClientRows(rows))
