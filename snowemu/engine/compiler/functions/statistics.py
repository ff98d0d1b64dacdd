"""Variance and higher moments, regression and percentiles."""

from __future__ import annotations

from decimal import Decimal

from snowemu.engine.base import errors
from snowemu.engine.compiler import expr
from snowemu.engine.compiler.binder.expressions import bind
from snowemu.engine.compiler.conversions import casts, decimals
from snowemu.engine.compiler.expr import Expr, sql
from snowemu.engine.compiler.functions import aggregate_forms as forms
from snowemu.engine.compiler.functions.aggregate_forms import COUNT_TYPE, over_frames, over_partitions
from snowemu.engine.compiler.invocation import Invocation
from snowemu.engine.compiler.registry import Form
from snowemu.engine.compiler.variant_sql import sql_once
from snowemu.engine.values import types
from snowemu.engine.values.types import FLOAT, OPAQUE, DataType, Kind

_OF_PAIRS = (
    *("CORR", "COVAR_POP", "COVAR_SAMP", "REGR_AVGX", "REGR_AVGY", "REGR_INTERCEPT"),
    *("REGR_R2", "REGR_SLOPE", "REGR_SXX", "REGR_SXY", "REGR_SYY"),
)
_ORDERED_SET = forms.WITHOUT_DISTINCT | Form.WITHIN_GROUP
_LARGEST_EXACT_SUM = 10**15
"""Its square, with six more digits, still fits in 128 bits."""


@over_frames("VARIANCE", "VARIANCE_SAMP", "VAR_SAMP", "VARIANCE_POP", "VAR_POP", args=1)
def variance(call: Invocation) -> Expr:
    """The variance of NUMBERs has the scale of a square divided by a count."""
    value, of_population = forms.measure(call, call.arg(0)), call.name.endswith("_POP")
    name = "var_pop" if of_population else "var_samp"
    estimate = call.aggregate(name, casts.cast(call.env, value, FLOAT), returns=FLOAT)
    if value.type.kind is Kind.FLOAT:
        return estimate
    result = types.number(scale=max(value.type.scale, min(2 * value.type.scale + 6, 12)))
    rounded = expr.Cast(estimate, result)
    if result.scale < 2 * value.type.scale or call.node.distinct:
        return rounded
    exact = _exact_variance(call, value, result, lost_degrees=0 if of_population else 1)
    return expr.coalesce(exact, rounded)


def _exact_variance(call: Invocation, value: Expr, result: DataType, lost_degrees: int) -> Expr:
    """The variance from the sums of the values and of their squares, or NULL if those would overflow."""
    limit = _LARGEST_EXACT_SUM
    digits = decimals.unscaled_up_to(value, limit)
    rows = call.aggregate("count", value, returns=COUNT_TYPE)
    total = call.aggregate("sum", digits, returns=OPAQUE)
    square = sql_once("CAST({0} AS HUGEINT) * {0}", digits, returns=OPAQUE)
    squares = call.aggregate("sum", square, returns=OPAQUE)
    largest = call.aggregate("max", sql("abs({0})", digits, returns=OPAQUE), returns=OPAQUE)
    dividend = f"({{0}} * {{2}} - {{1}} * {{1}}) * {10 ** (result.scale - 2 * value.type.scale)}"
    divisor = f"(CAST({{0}} AS HUGEINT) * ({{0}} - {lost_degrees}))"
    quotient = f"({dividend} + {divisor} // 2) // nullif({divisor}, 0)"
    template = f"CASE WHEN CAST({{0}} AS HUGEINT) * {{3}} < {limit} THEN {quotient} END"
    return decimals.scaled(sql(template, rows, total, squares, largest, returns=OPAQUE), result)


@over_frames("STDDEV", "STDDEV_SAMP", "STDDEV_POP", args=1)
def standard_deviation(call: Invocation) -> Expr:
    """The root of the variance, which Snowflake first rounds to its scale."""
    return sql("sqrt({0})", casts.cast(call.env, variance(call), FLOAT), returns=FLOAT)


@over_partitions("KURTOSIS", args=1)
def kurtosis(call: Invocation) -> Expr:
    value = forms.measure(call, call.arg(0))
    excess = call.aggregate("kurtosis", casts.cast(call.env, value, FLOAT), returns=FLOAT)
    return excess if value.type.kind is Kind.FLOAT else expr.Cast(excess, types.number(scale=12))


@over_partitions("SKEW", args=1)
def skew(call: Invocation) -> Expr:
    """SKEW, with its factor n / ((n - 1)(n - 2)) rounded to six digits, as Snowflake's results show."""
    value = casts.cast(call.env, forms.measure(call, call.arg(0)), FLOAT)
    factor = "({1} / nullif(({1} - 1) * CAST({1} - 2 AS DOUBLE), 0))"
    return sql(
        f"nullif({{0}}, 'nan') * coalesce(nullif(round({factor}, 6), 0) / {factor}, 1)",
        call.aggregate("skewness", value, returns=FLOAT),
        call.aggregate("count", value, returns=COUNT_TYPE),
        returns=FLOAT,
    )


@over_partitions(*_OF_PAIRS, "REGR_COUNT", args=2, form=forms.WITHOUT_DISTINCT)
def of_pairs(call: Invocation) -> Expr:
    pair = [casts.cast(call.env, forms.measure(call, each), FLOAT) for each in (call.arg(0), call.arg(1))]
    if call.name == "REGR_COUNT":
        return call.aggregate("regr_count", *pair, returns=COUNT_TYPE)
    # Where the variance is zero DuckDB gives NaN and Snowflake NULL.
    return sql("nullif({0}, 'nan')", call.aggregate(call.name.lower(), *pair, returns=FLOAT), returns=FLOAT)


@over_partitions("MEDIAN", args=1, form=forms.WITHOUT_DISTINCT)
def median(call: Invocation) -> Expr:
    return _interpolated(call, call.arg(0), Decimal("0.5"))


@over_partitions("PERCENTILE_CONT", args=1, form=_ORDERED_SET)
def percentile_cont(call: Invocation) -> Expr:
    value, share = _ordered_by(call), fraction(call, 0)
    return _interpolated(call, value, 1 - share if call.within_group[0].descending else share)


@over_partitions("PERCENTILE_DISC", args=1, form=_ORDERED_SET)
def percentile_disc(call: Invocation) -> Expr:
    value, share = forms.measure(call, _ordered_by(call)), fraction(call, 0)
    if not call.within_group[0].descending:
        return call.aggregate("quantile_disc", value, _decimal(share), returns=value.type)
    negated = sql("-{0}", value, returns=value.type)
    return sql(
        "-{0}",
        call.aggregate("quantile_disc", negated, _decimal(share), returns=value.type),
        returns=value.type,
    )


def _interpolated(call: Invocation, value: Expr, share: Decimal) -> Expr:
    value = forms.measure(call, value)
    if value.type.kind is Kind.FLOAT:
        return call.aggregate("quantile_cont", value, _decimal(share), returns=FLOAT)
    scale = min(value.type.scale + 3, types.MAX_PRECISION - 1)
    result = types.number(value.type.integer_digits + scale, scale)
    # DuckDB cuts the interpolated value short, so give it spare digits to round away.
    spare = 0 if share == round(share, 3) else 3
    roomy = casts.retyped(value, types.number(scale=min(scale + spare, types.MAX_PRECISION - 1)))
    return call.aggregate("quantile_cont", roomy, _decimal(share), returns=result)


def _ordered_by(call: Invocation) -> Expr:
    if len(call.node.within_group) != 1:
        raise errors.compilation_error(
            None, "42601", f"{call.name} needs WITHIN GROUP with one ORDER BY expression.", call.node.span
        )
    return bind(call.node.within_group[0].expression, call.scope)


def fraction(call: Invocation, index: int) -> Decimal:
    share = call.constant(index, FLOAT)
    if share is None or not 0 <= share <= 1:
        raise errors.compilation_error(
            None, "22023", f"the percentile of {call.name} must be between 0 and 1", call.node.span
        )
    return Decimal(str(share))


def _decimal(share: Decimal) -> Expr:
    """As a DECIMAL, with which DuckDB finds a percentile's row exactly."""
    return expr.Literal(decimals.rounded(share, 17), types.number(18, 17))
