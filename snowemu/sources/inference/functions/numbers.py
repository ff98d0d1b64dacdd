"""Arithmetic, and the aggregates and windows that count or pick values."""

from __future__ import annotations

from decimal import Decimal

from sqlglot import exp

from snowemu.engine import types
from snowemu.sources.inference import uses
from snowemu.sources.inference.constants import converted
from snowemu.sources.inference.expressions import operands, reads, term_of
from snowemu.sources.inference.functions.times import moved
from snowemu.sources.inference.scopes import Scope
from snowemu.sources.inference.slots import Weight
from snowemu.sources.inference.terms import (
    Count,
    Difference,
    Literal,
    Quotient,
    Term,
    Through,
)


@reads(exp.Add, exp.Sub)
def _sum(node: exp.Binary, scope: Scope) -> Term:
    left, sign = term_of(node.this, scope), 1 if isinstance(node, exp.Add) else -1
    if isinstance(node.expression, exp.Interval):
        count = converted(node.expression.name, types.INTEGER)
        return moved(left, Literal(count * sign if isinstance(count, Decimal) else None), node.expression)
    right = term_of(node.expression, scope)
    if left.type is not None and left.type.is_temporal and isinstance(right, Literal):
        return moved(left, Literal(right.value * sign if isinstance(right.value, Decimal) else None), node)
    if sign < 0 and any(term.type is not None and term.type.is_temporal for term in (left, right)):
        uses.read_as(right if left.type else left, types.DATE, Weight.LIKELY)
        return Difference(right, left)
    if sign < 0 and isinstance(left, Literal) and left.value == 1 and right.raw:  # a share, as a discount is
        uses.read_as(right, types.number(18, 2))
        uses.within(right, 0, 1)
    if isinstance(right, Literal) and left.type is None:
        uses.read_as(left, types.INTEGER, Weight.FAINT)  # or it is a date
        return Term(parts=(left,))
    for term in (left, right):
        may_be_date = left.type is None and sign < 0
        uses.read_as(term, types.INTEGER, Weight.FAINT if may_be_date else Weight.LIKELY)
    return Term(left.type, (left, right)) if sign > 0 else Difference(right, left, left.type)


@reads(
    *(exp.Mul, exp.Div, exp.Mod, exp.Pow, exp.Sqrt, exp.Ln, exp.Log, exp.Exp, exp.Sign),
    *(exp.BitwiseAnd, exp.BitwiseOr, exp.BitwiseXor),
    *(exp.Stddev, exp.StddevSamp, exp.StddevPop, exp.Variance, exp.Corr, exp.RegrSlope, exp.RegrIntercept),
)
def _arithmetic(node: exp.Expr, scope: Scope) -> Term:
    values = operands(node, scope)
    for value in values:
        uses.as_number(value)
    for slot in values[-1].carried if isinstance(node, exp.Div | exp.Mod) else ():
        slot.is_divisor = True
    return Quotient(*values) if isinstance(node, exp.Div) else Term(types.INTEGER, values)


_DOMAINS: dict[type, tuple[int, int]] = {exp.Acos: (0, 1), exp.Asin: (0, 1), exp.Factorial: (0, 20)}


@reads(*_DOMAINS)
def _with_a_domain(node: exp.Expr, scope: Scope) -> Term:
    value = term_of(node.this, scope)
    uses.as_number(value)
    uses.within(value, *_DOMAINS[type(node)])
    return Term(types.INTEGER, (value,))


@reads(exp.Sum, exp.Avg, exp.Median, exp.Round, exp.Abs, exp.Floor, exp.Ceil, exp.ApproxQuantile)
def _like_a_number(node: exp.Expr, scope: Scope) -> Term:
    value, *others = operands(node, scope)
    uses.as_number(value)
    if isinstance(node, exp.Round) and others:
        uses.read_as(others[0], types.INTEGER)
        uses.within(others[0], 0, 4)
    return Through(value, types.INTEGER)


@reads(exp.WithinGroup)
def _ordered_aggregate(node: exp.WithinGroup, scope: Scope) -> Term:
    aggregate, order = term_of(node.this, scope), term_of(node.expression, scope)
    if isinstance(node.this, exp.PercentileCont | exp.PercentileDisc):
        for value in order.parts:
            uses.read_as(value, types.INTEGER)
    return aggregate


@reads(exp.Count, exp.Length, exp.RowNumber, exp.Rank, exp.DenseRank, exp.StrPosition)
def _count(node: exp.Expr, scope: Scope) -> Term:
    operands(node, scope)
    return Count(types.INTEGER) if isinstance(node, exp.Count) else Term(types.INTEGER)


@reads(exp.StPoint)
def _point(node: exp.StPoint, scope: Scope) -> Term:
    values = operands(node, scope)
    for value in values:
        uses.read_as(value, types.FLOAT)
        uses.within(value, None, 89)
    return Term(parts=values)


# Aggregates and windows that give one of their values.


@reads(
    *(
        exp.Min,
        exp.Max,
        exp.AnyValue,
        exp.ArgMax,
        exp.ArgMin,
        exp.Mode,
        exp.Distinct,
        exp.Order,
    ),
    *(exp.Window, exp.FirstValue, exp.LastValue, exp.NthValue, exp.Lag, exp.Lead),
)
def _one_value(node: exp.Expr, scope: Scope) -> Term:
    values = {id(child): term_of(child, scope) for child in node.iter_expressions()}
    first = values.get(id(node.this)) or next(iter(values.values()), Term())
    if isinstance(node, exp.Lag | exp.Lead):
        if default := node.args.get("default"):
            uses.meet((first, values[id(default)]))
        neighbour = Term(first.type)  # of another row, so a condition on it says nothing of this one
        neighbour.untyped, neighbour.raw = first.untyped, first.raw
        return neighbour
    return first


@reads(exp.CountIf, exp.LogicalAnd, exp.LogicalOr)
def _over_conditions(node: exp.Expr, scope: Scope) -> Term:
    value = term_of(node.this, scope)
    uses.read_as(value, types.BOOLEAN)
    return Term(types.INTEGER) if isinstance(node, exp.CountIf) else Through(value, types.BOOLEAN)
