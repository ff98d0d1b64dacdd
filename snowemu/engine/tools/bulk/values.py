"""Converts the values in a staged DuckDB table for a table's columns, after checking that each fits."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from snowemu.engine.base.frozen import frozen
from snowemu.engine.compiler import expr, plan
from snowemu.engine.compiler.conversions import casts, spatial
from snowemu.engine.compiler.expr import Column, Expr
from snowemu.engine.compiler.functions.semi_structured.parsing import parse_json
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.runtime.context import Context
from snowemu.engine.values import types
from snowemu.engine.values.types import DataType, Kind

SHORT_DIGITS = 18
"""As many as always fit in 64 bits."""


@frozen
class Wanted:
    """The column of the table that a column of a file goes to."""

    name: str
    type: DataType
    nullable: bool = True


@dataclass
class Misfit(Exception):
    """A value that its column cannot hold, or None in a NOT NULL column. `row` is its `rowid`."""

    wanted: Wanted
    row: int
    written: str | None


class Cells(NamedTuple):
    """DuckDB SQL for a column's text as it is `written`, and in the `standard` spelling of SQL's casts.

    With `all_fit`, every value is known to be one of the wanted type, and a number to fit in 64 bits.
    """

    written: str
    standard: str
    all_fit: bool = False


@frozen
class Reading:
    """`value` is NULL where the file's value, `written`, cannot be a value of the wanted column."""

    wanted: Wanted
    written: Expr
    value: Expr


def from_text(context: Context, table: str, columns: Mapping[Wanted, Cells]) -> Plan:
    selected: dict[Column, str] = {}

    def select(text_sql: str, data_type: DataType = types.TEXT) -> Column:
        selected[column := Column("", data_type)] = text_sql
        return column

    readings = []
    for wanted, cells in columns.items():
        target = wanted.type
        if cells.all_fit:
            typed = cells.standard
            if target.kind is Kind.NUMBER and target.scale:  # DuckDB reads 38 digits many times more slowly
                typed = f"CAST({typed} AS DECIMAL({SHORT_DIGITS}, {target.scale}))"
            value = select(typed, target)
            readings.append(Reading(wanted, value, value))
        else:
            written = select(cells.written)
            standard = written if cells.standard == cells.written else select(cells.standard)
            readings.append(Reading(wanted, written, _from_text(context, standard, target)))
    return checked(context, table, selected, readings)


def _from_text(context: Context, text: Expr, target: DataType) -> Expr:
    if target.is_spatial:
        return spatial.parsed(context, text, target, safe=True)
    if target.is_document:
        return as_document(context, parse_json(context, text, safe=True), target)
    return casts.cast(context, text, target, safe=True)


def as_document(context: Context, value: Expr, target: DataType) -> Expr:
    """A VARIANT as the target type, or NULL if it holds something else."""
    if target.kind is Kind.VARIANT or target.is_structured:
        return casts.cast(context, value, target, safe=True)
    opening = expr.string("[" if target.kind is Kind.ARRAY else "{")
    return expr.sql("CASE WHEN starts_with({0}, {1}) THEN {0} END", value, opening, returns=target)


def checked(
    context: Context, table: str, selected: Mapping[Column, str], readings: Sequence[Reading]
) -> Plan:
    """The values and then the row's number, or a Misfit for the first that does not fit.

    `selected` has DuckDB SQL on the table for each column that the readings use.
    """
    row, culprit = Column("", types.number(18)), Column("", types.number(9))
    query = f"(SELECT rowid, {', '.join(selected.values())} FROM {table})"
    source = plan.Native((row, *selected), query.replace("{", "{{").replace("}", "}}"))
    faults = [(fault, expr.integer(index)) for index, each in enumerate(readings) if (fault := _fault(each))]
    if faults:
        marked = plan.extend(source, [(culprit, expr.case(faults, expr.null(culprit.type)))])
        faulty = plan.Filter(marked, expr.negated(expr.is_null(culprit)))
        first = plan.Limit(plan.Sort(plan.select(faulty, [row, culprit]), (expr.SortKey(row),)), 1)
        for number, index in context.fetch(first):
            raise _misfit(context, source, readings[index], number)
    return plan.project(source, [*((each.wanted.name, each.value) for each in readings), ("", row)])


def _fault(reading: Reading) -> Expr | None:
    if not reading.wanted.nullable:
        return expr.is_null(reading.value)
    if reading.value is reading.written:
        return None
    return expr.all_of([expr.negated(expr.is_null(reading.written)), expr.is_null(reading.value)])


def _misfit(context: Context, source: Plan, reading: Reading, number: int) -> Misfit:
    that_row = plan.Filter(source, expr.Comparison("=", source.columns[0], expr.integer(number)))
    as_text = expr.Cast(reading.written, types.TEXT)
    [(written,)] = context.fetch(plan.project(that_row, [("", as_text)]))
    return Misfit(reading.wanted, number, written)
