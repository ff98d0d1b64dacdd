"""Casts and the TO_ functions, which show what a value holds."""

from __future__ import annotations

import re
from datetime import datetime
from decimal import Decimal

from sqlglot import exp
from sqlglot.dialects.snowflake import Snowflake
from sqlglot.time import format_time

from snowemu.engine import DataType, Kind, types
from snowemu.sources.inference import uses
from snowemu.sources.inference.constants import converted, truncated
from snowemu.sources.inference.expressions import operands, reads, term_of
from snowemu.sources.inference.functions.signatures import known_call
from snowemu.sources.inference.functions.text import concatenated
from snowemu.sources.inference.scopes import Scope
from snowemu.sources.inference.slots import Weight, add_once
from snowemu.sources.inference.terms import (
    Elapsed,
    Fingerprint,
    Literal,
    Piece,
    Quotient,
    Read,
    Term,
    Through,
    Year,
)

_CONVERSIONS: dict[type, DataType] = {
    exp.TsOrDsToDate: types.DATE,
    exp.Date: types.DATE,
    exp.TsOrDsToTime: types.TIME,
    exp.StrToTime: types.TIMESTAMP_NTZ,
    exp.ToNumber: types.INTEGER,
    exp.ToDouble: types.FLOAT,
    exp.ToBoolean: types.BOOLEAN,
    exp.ToVariant: types.VARIANT,
}
_EPOCHS = {0: "epoch_seconds", 3: "epoch_milliseconds", 6: "epoch_microseconds", 9: "epoch_nanoseconds"}


@reads(exp.Cast, exp.TryCast)
def _cast(node: exp.Cast, scope: Scope) -> Term:
    to = scope.survey.data_type(node.to.sql("snowflake"))
    value = term_of(node.this, scope)
    if to is None:
        return Term(parts=(value,))
    is_quoted = isinstance(node.this, exp.Column) and node.this.this.args.get("quoted")
    if is_quoted and scope.survey.is_echo(value, to):
        return value
    if to.is_temporal:
        _note_piece(node, value, scope)
    return _converted(node, value, to)


@reads(*_CONVERSIONS)
def _conversion(node: exp.Expr, scope: Scope) -> Term:
    to = _CONVERSIONS[type(node)]
    value, *_ = operands(node, scope)
    if to.is_temporal and (model := _format_of(node)):
        uses.spelled(value.untyped, to, model)
        uses.as_text(value)
    if to.is_temporal:
        _note_piece(node, value, scope)
    if isinstance(node, exp.ToNumber):
        to = _note_number(node, value)
    return _converted(node, value, to)


def _note_number(node: exp.ToNumber, value: Term) -> DataType:
    """The type that it gives, as far as whether that has decimals."""
    model, scale = node.args.get("format"), node.args.get("scale")
    if model and model.is_string:
        uses.as_text(value)
        if model.name.startswith("$"):
            uses.shaped(value, "${n}", is_required=True)
    return types.number(18, 2) if scale and scale.name != "0" else types.INTEGER


def _keep_small(result: Term) -> None:
    """So that arithmetic fits a narrow type: it gets small operands, and large divisors."""
    pending = [(result, False)]
    seen: set[Term] = set()
    for term, is_divisor in pending:
        if term in seen or isinstance(term, Elapsed | Year | Fingerprint):
            continue
        seen.add(term)
        if isinstance(term, Read):
            add_once(term.slot.limits, (">=", Decimal(90)) if is_divisor else ("<=", Decimal(9)))
        elif isinstance(term, Quotient):
            dividend, divisor = term.parts
            if is_divisor or not isinstance(divisor, Literal):  # a constant makes it small enough
                pending += [(dividend, is_divisor), (divisor, not is_divisor)]
        elif term.type is None or term.type.is_numeric:
            pending += [(part, is_divisor) for part in term.parts]


def _converted(node: exp.Expr, value: Term, to: DataType) -> Term:
    if isinstance(value, Literal):
        result = converted(value.value, to)
        if isinstance(result, datetime) and to.kind is Kind.DATE:
            result = truncated(result, "DAY")
        return Literal(value.value if result is None else result, to)
    if node.args.get("safe"):
        uses.as_text(value)
    if to.kind is Kind.TEXT:
        uses.read_as(value, types.TEXT, Weight.FAINT)
        for slot in value.carried if to.length < types.DEFAULT_TEXT_LENGTH else ():
            slot.longest = min(slot.longest or to.length, to.length)
    elif to.is_semi_structured:
        if to.kind is not Kind.VARIANT:
            uses.read_as(value, to)
    elif to.is_timestamp and (value.type is not None and value.type.is_numeric):
        _note_epoch(node, value, to)
    else:
        uses.read_as(value, to)
        _note_parts(node, concatenated(value), to)
        if to.kind is Kind.NUMBER and to.integer_digits < 3:
            uses.within(value, 0, 10**to.integer_digits - 1)
        if to.kind is Kind.NUMBER and to.integer_digits <= 3 and not value.carried:
            _keep_small(value)
    return Through(value, to)


def _note_piece(node: exp.Expr, value: Term, scope: Scope) -> None:
    """A time that is a later part of a text, as in a file's name. Every row gets the same."""
    while isinstance(value, Through) and not isinstance(value, Piece) and value.untyped:
        value = value.operand
    if isinstance(value, Piece) and any(piece.position > 1 for piece in value.with_outer_pieces()):
        written = node.args.get("format")
        codes = written.name.replace("strict", "") if isinstance(written, exp.Literal) else "%Y-%m-%d"
        start_of_year = truncated(scope.survey.now, "YEAR")
        uses.shaped(value, value.text_with(start_of_year.strftime(codes)), is_required=True)


def _note_parts(node: exp.Expr, parts: list[Term], to: DataType) -> None:
    """As in `(month || '-01')::date`, where the column spells the start of the format."""
    if to.is_temporal and len(parts) == 2 and isinstance(parts[1], Literal):
        ending = str(parts[1].value)
        model = _format_of(node) or ("YYYY-MM-DD" if "-" in ending else "YYYYMMDD")
        if start := model[: max(len(model) - len(ending), 0)]:
            uses.spelled(parts[0].untyped, types.DATE, start)
    elif to.is_timestamp and len(parts) == 3 and isinstance(parts[1], Literal):  # a day, a gap and a time
        uses.read_as(parts[0], types.DATE)
        uses.read_as(parts[2], types.TIME)
    elif to.is_numeric:
        for part in parts:
            uses.read_as(part, types.INTEGER)


def _format_of(node: exp.Expr) -> str | None:
    written = node.args.get("format")
    if not isinstance(written, exp.Literal):
        return None
    return (format_time(written.name, Snowflake.INVERSE_TIME_MAPPING) or "").upper()


def _note_epoch(node: exp.Expr, value: Term, to: DataType, digits: int = 0) -> None:
    operand = (node.expressions[0] if isinstance(node, exp.Anonymous) else node.this).unnest()
    while isinstance(operand, exp.Cast | exp.Floor | exp.Round):
        operand = operand.this.unnest()
    if isinstance(operand, exp.Div) and operand.expression.is_int:
        digits = len(operand.expression.name) - 1
        while not value.carried and isinstance(value, Quotient | Through):
            value = value.parts[0]
    uses.spelled(value.carried, to, _EPOCHS.get(digits, _EPOCHS[0]))


@reads(exp.UnixToTime)
def _from_epoch(node: exp.UnixToTime, scope: Scope) -> Term:
    value, scale = term_of(node.this, scope), node.args.get("scale")
    uses.read_as(value, types.INTEGER)
    _note_epoch(node, value, types.TIMESTAMP_NTZ, int(scale.name) if scale and scale.is_int else 0)
    return Through(value, types.TIMESTAMP_NTZ)


@reads(exp.Anonymous)
def _other_function(node: exp.Anonymous, scope: Scope) -> Term:
    name = node.name.upper()
    values = [term_of(argument, scope) for argument in node.expressions]
    if name.removeprefix("TRY_").startswith("TO_TIMESTAMP") and values:
        if name.startswith("TRY_"):
            uses.as_text(values[0])
        to = scope.survey.data_type(name.partition("TO_")[2]) or types.TIMESTAMP_NTZ
        return _converted(node, values[0], to)
    if name == "PARSE_XML" and values:
        uses.shaped(values[0], "<item>{n}</item>", is_required=True)
        return Term(parts=values)
    if name == "HASH":
        return Fingerprint(types.INTEGER, values)
    if result := known_call(name, values):
        return result
    for value in values:
        uses.required(value)  # the project's own function, which may not expect NULL
    return Term(parts=values)


@reads(exp.ToChar, exp.TimeToStr)
def _to_text(node: exp.Expr, scope: Scope) -> Term:
    value, *formats = operands(node, scope)
    if not formats:
        return _converted(node, value, types.TEXT)
    if isinstance(formats[0], Literal):
        model = str(formats[0].value).upper()
        if re.search("[YH%]|MM|MON|DD", model):
            uses.taken_as(value, types.DATE)
        elif re.search("[09]", model):
            uses.taken_as(value, types.INTEGER)
    return Fingerprint(types.TEXT, (value,))
