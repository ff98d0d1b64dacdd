"""Exact arithmetic on NUMBER values as the 128-bit integers that they are without their decimal point."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal

from snowemu.engine.base import errors
from snowemu.engine.compiler import expr
from snowemu.engine.compiler.environment import Environment
from snowemu.engine.compiler.expr import Expr, sql
from snowemu.engine.compiler.variant_sql import let
from snowemu.engine.storage.layout import NARROW_INTEGER_DIGITS
from snowemu.engine.values import types
from snowemu.engine.values.types import MAX_PRECISION, DataType

EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)
_LONGEST_SHIFT_IN_SQL = 12
_DIGITS_EXACT_IN_A_DOUBLE = 14
_MOST_PLACES_IN_64_BITS = 10
"""With more, a dividend of everyday size would not fit."""
_MOST_DERIVED_PLACES = 12
"""A result has more only if an operand does."""
_MOST_RELATIVE_ERROR = 4e-15
"""Of a quotient of two NUMBERs as doubles, with room to spare."""
_PLACES_OF_A_CORRECTION = 12
_SURELY_NEAREST = 0.498
"""A double is off by less than a thousandth in a number of twelve digits, so rounds rightly up to here."""


def rounded(value: Decimal, scale: int) -> Decimal:
    return EXACT.quantize(value, Decimal(1).scaleb(-scale))


def power_of_ten(exponent: int) -> str:
    return f"CAST('1{'0' * exponent}' AS HUGEINT)"


def unscaled(value: Expr) -> Expr:
    """The value times ten to its scale, as a HUGEINT."""
    template = _unscaled_sql("{0}", value.type)
    if value.type.scale:
        digits = _as_whole("{0}", value.type)
        is_short = f"abs({digits}) < 1e{_DIGITS_EXACT_IN_A_DOUBLE}"
        template = f"CASE WHEN {is_short} THEN CAST({digits} AS BIGINT) ELSE {template} END"
    return sql(template, value, returns=types.OPAQUE)


def unscaled_up_to(value: Expr, limit: int) -> Expr:
    """The same as a BIGINT, or the limit for a value that is further from zero."""
    digits, exact = _as_whole("{0}", value.type), _unscaled_sql("{0}", value.type)
    template = (
        f"CASE WHEN abs({digits}) < 1e{_DIGITS_EXACT_IN_A_DOUBLE} THEN CAST({digits} AS BIGINT) "
        f"WHEN abs({exact}) > {limit} THEN {limit} ELSE CAST({exact} AS BIGINT) END"
    )
    return sql(template, value, returns=types.OPAQUE)


def _unscaled_sql(value: str, data_type: DataType) -> str:
    precision, scale = data_type.precision, data_type.scale
    if scale == 0:
        return f"CAST({value} AS HUGEINT)"
    if precision + scale > MAX_PRECISION:
        return f"CAST(replace(CAST({value} AS VARCHAR), '.', '') AS HUGEINT)"
    roomy = f"CAST({value} AS DECIMAL({precision + scale},{scale}))"
    return f"CAST({roomy} * CAST({10**scale} AS DECIMAL({scale + 1},0)) AS HUGEINT)"


def scaled(digits: Expr, target: DataType) -> Expr:
    """The NUMBER whose digits these are."""
    if target.scale == 0:
        return expr.Cast(digits, target)
    return sql(_scaled_sql("{0}", target.scale), digits, returns=target)


def _scaled_sql(digits: str, scale: int) -> str:
    if scale == 0:
        return digits
    return f"CAST({digits} AS DECIMAL(38,0)) * {_unit(scale)}"


def _unit(scale: int) -> str:
    return f"CAST('.{'1'.zfill(scale)}' AS DECIMAL({scale},{scale}))"


def quotient(env: Environment, left: Expr, right: Expr, target: DataType) -> Expr:
    """The quotient, rounded half away from zero.

    DuckDB would divide doubles, and its 128-bit division is slow. So that serves only the values for which
    a quicker way is not sure to be exact.
    """
    shift = target.scale - left.type.scale + right.type.scale
    exact = _exact_quotient(env, left.type, right.type, shift, target.scale)
    quick: list[str | None]
    if target.scale + right.type.scale <= _MOST_PLACES_IN_64_BITS:
        quick = [_quotient_in_64_bits(left.type, right.type, shift, target.scale)]
    else:
        quick = [_small_quotient(target.scale), _corrected_quotient(left.type, right.type, target.scale)]
    return sql(_first_of(quick, exact), left, right, returns=target)


def _exact_quotient(env: Environment, left: DataType, right: DataType, shift: int, scale: int) -> str:
    may_overflow = left.precision + shift > MAX_PRECISION
    if may_overflow and shift > _LONGEST_SHIFT_IN_SQL:
        return _in_python(env, "divide", scale)
    dividend, divisor = _unscaled_sql("{0}", left), _unscaled_sql("{1}", right)
    factor = power_of_ten(shift)
    if may_overflow:  # long division in two steps leaves more room
        rest = _rounded_quotient(f"({dividend} % {divisor})", factor, divisor)
        return _scaled_sql(f"{dividend} // {divisor} * {factor} + {rest}", scale)
    return _scaled_sql(_rounded_quotient(dividend, factor, divisor), scale)


def _quotient_in_64_bits(left: DataType, right: DataType, shift: int, scale: int) -> str:
    dividend, divisor = _as_whole("{0}", left), _as_whole("{1}", right)
    longest = min(_DIGITS_EXACT_IN_A_DOUBLE, 18 - shift)
    are_short = f"abs({dividend}) < 1e{longest} AND abs({divisor}) < 1e{_DIGITS_EXACT_IN_A_DOUBLE}"
    digits = _rounded_quotient(f"CAST({dividend} AS BIGINT)", str(10**shift), f"CAST({divisor} AS BIGINT)")
    return f"CASE WHEN {are_short} THEN {_scaled_sql(digits, scale)} END"


def _small_quotient(scale: int) -> str | None:
    """A ratio has so few digits that one double gives them all. It is NULL where that could be near a tie."""
    if scale > _MOST_DERIVED_PLACES:
        return None
    is_sure = f"abs(digits - round(digits)) + abs(digits) * {_MOST_RELATIVE_ERROR} < 0.5"
    result = f"CAST(digits AS DECIMAL({NARROW_INTEGER_DIGITS},0)) * {_unit(scale)}"
    return let(f"CASE WHEN {is_sure} THEN {result} END", digits=f"{{0}} * 1e{scale} / {{1}}")


def _corrected_quotient(left: DataType, right: DataType, scale: int) -> str | None:
    places = _places_of_a_guess(scale)
    room = MAX_PRECISION - 1 - max(left.scale, right.scale + places)
    if room < 0:
        return None
    largest = f"least(abs(y) * 1e{_DIGITS_EXACT_IN_A_DOUBLE - places}, 1e{room})"
    corrected = _corrected("x / y", "CAST({0} - guess * {1} AS DOUBLE) / y", places, scale)
    template = f"CASE WHEN abs(x) < {largest} THEN {corrected} END"
    return let(template, x="CAST({0} AS DOUBLE)", y="CAST({1} AS DOUBLE)")


def rounded_product(env: Environment, left: Expr, right: Expr, target: DataType) -> Expr:
    """A product that has more decimal places than the target. `left` has a type with room for it."""
    exact_scale = left.type.scale + right.type.scale
    if exact_scale >= MAX_PRECISION:
        return sql(_first_of([], _in_python(env, "multiply", target.scale)), left, right, returns=target)
    # Only the product of the fractions has digits to round away, and it cannot overflow.
    terms = ("trunc({0}) * {1}", "({0} - trunc({0})) * trunc({1})", "({0} - trunc({0})) * ({1} - trunc({1}))")
    exact = " + ".join(f"CAST({term} AS DECIMAL(38,{target.scale}))" for term in terms)
    places = _places_of_a_guess(target.scale)
    if exact_scale <= NARROW_INTEGER_DIGITS:  # DuckDB is quicker to make a double of a shorter shortfall
        places = max(places, exact_scale - _DIGITS_EXACT_IN_A_DOUBLE - 1)
    room = min(_DIGITS_EXACT_IN_A_DOUBLE - places, MAX_PRECISION - 1 - exact_scale)
    corrected = _corrected("product", "CAST({0} * {1} - guess AS DOUBLE)", places, target.scale)
    template = f"CASE WHEN abs(product) < 1e{room} THEN {corrected} END"
    quick = [
        _unrounded_product(left.type, right.type, target.scale),
        let(template, product="CAST({0} AS DOUBLE) * CAST({1} AS DOUBLE)"),
    ]
    return sql(_first_of(quick, exact), left, right, returns=target, strict=True)


def _unrounded_product(left: DataType, right: DataType, scale: int) -> str | None:
    """Values mostly use fewer places than their type has, and their product then needs no rounding."""
    if scale > _MOST_DERIVED_PLACES:
        return None
    right_places = min(right.scale, max(scale // 2, scale - left.scale))
    left_places = scale - right_places
    product = f"CASE WHEN x = {{0}} AND y = {{1}} THEN CAST(x AS DECIMAL(38,{left_places})) * y END"
    return let(product, x=_cut_to("{0}", left, left_places), y=_cut_to("{1}", right, right_places))


def _cut_to(value: str, data_type: DataType, places: int) -> str:
    """The value rounded to so many places, or NULL if it needs 128 bits, in which rounding is slow."""
    largest = 10 ** (NARROW_INTEGER_DIGITS - 1 - data_type.scale)
    short = value
    for scale in (data_type.scale, places):
        short = f"CAST({short} AS DECIMAL({NARROW_INTEGER_DIGITS},{scale}))"
    return f"CASE WHEN abs({value}) < {largest} THEN {short} END"


def _places_of_a_guess(scale: int) -> int:
    return max(scale - _PLACES_OF_A_CORRECTION, 0)


def _corrected(estimate: str, shortfall: str, places: int, scale: int) -> str:
    """A result at the scale, from two doubles that each give part of its digits. It is NULL near a tie.

    The estimate is rounded to an exact `guess` of so many places, and `shortfall` is what that lacks.
    """
    guess = _scaled_sql(f"CAST(CAST({estimate} * 1e{places} AS BIGINT) AS DECIMAL(38,0))", places)
    total = f"CAST(guess AS DECIMAL(38,{scale})) + {_scaled_sql('CAST(rest AS BIGINT)', scale)}"
    checked = f"CASE WHEN abs(rest - round(rest)) < {_SURELY_NEAREST} THEN {total} END"
    return let(let(checked, rest=f"{shortfall} * 1e{scale}"), guess=guess)


def _first_of(quick: Sequence[str | None], exact: str) -> str:
    """Outside a CASE, DuckDB would compute the parts that `exact` repeats for every row."""
    guarded = f"CASE WHEN {{0}} IS NOT NULL AND {{1}} IS NOT NULL THEN {exact} END"
    return f"coalesce({', '.join(filter(None, quick))}, {guarded})" if any(quick) else guarded


def _as_whole(value: str, data_type: DataType) -> str:
    return f"{value} * 1e{data_type.scale}" if data_type.scale else value


def _rounded_quotient(dividend: str, factor: str, divisor: str) -> str:
    return f"({dividend} * {factor} + sign({{0}}) * (abs({divisor}) >> 1)) // {divisor}"


def _in_python(env: Environment, operation: str, scale: int) -> str:
    """The operation done in Python, for operands with so many decimal places that 128 bits are too few."""
    name = env.python_function(_computed, ["VARCHAR", "VARCHAR", "VARCHAR", "INTEGER"], "VARCHAR")
    result = f"{name}('{operation}', CAST({{0}} AS VARCHAR), CAST({{1}} AS VARCHAR), {scale})"
    return f"CAST({result} AS DECIMAL(38,{scale}))"


def _computed(operation: str, left: str, right: str, scale: int) -> str:
    if operation == "divide" and not Decimal(right):
        raise errors.sql_error(100051, "22012", "Division by zero")
    result = rounded(getattr(EXACT, operation)(Decimal(left), Decimal(right)), scale)
    if result.adjusted() + scale >= MAX_PRECISION:
        raise errors.sql_error(100046, "22003", "Number out of representable range")
    return format(result, "f")
