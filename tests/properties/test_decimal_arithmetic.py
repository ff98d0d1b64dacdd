"""NUMBER arithmetic on random columns, against Python's decimal and the documented rules for scale.

https://docs.snowflake.com/en/sql-reference/operators-arithmetic
"""

import decimal
import random
import statistics
from decimal import Decimal

import pytest

import snowemu

EXACT = decimal.Context(prec=200, rounding=decimal.ROUND_HALF_UP)
EDGE_TYPES = [(38, 0), (38, 2), (38, 6), (38, 18), (38, 37), (18, 0), (19, 0), (18, 9), (10, 2), (3, 3)]
OPERATORS = {
    "+": (EXACT.add, max),
    "-": (EXACT.subtract, max),
    "%": (EXACT.remainder, max),
    "*": (EXACT.multiply, lambda first, second: min(first + second, max(first, second, 12))),
    "/": (EXACT.divide, lambda first, second: max(first, min(first + 6, 12))),
}
ROUNDINGS = {
    "round(a, {})": decimal.ROUND_HALF_UP,
    "round(a, {}, 'half_to_even')": decimal.ROUND_HALF_EVEN,
    "trunc(a, {})": decimal.ROUND_DOWN,
    "ceil(a, {})": decimal.ROUND_CEILING,
    "floor(a, {})": decimal.ROUND_FLOOR,
}


@pytest.fixture(scope="module")
def cursor():
    with snowemu.connect() as connection:
        yield connection.cursor()


def random_type(draw):
    precision = draw.randint(1, 38)
    return draw.choice([draw.choice(EDGE_TYPES), (precision, draw.randint(0, min(precision, 37)))])


def random_number(draw, precision, scale):
    length = draw.randint(1, precision)
    digits = draw.choice([draw.randrange(1, 10**length), 10**length - 1, 5 * 10 ** (length - 1)])
    return Decimal(digits * draw.choice([1, -1])).scaleb(-scale, EXACT)


def at_scale(value, scale, rounding=decimal.ROUND_HALF_UP):
    return value.quantize(Decimal(1).scaleb(-scale), rounding, EXACT)


def fits(value, scale):
    return value.copy_abs() < 10 ** (38 - scale)


def select(cursor, items, columns, rows):
    listed = ", ".join(
        f"({index}, {', '.join(repr(f'{v:f}') for v in row)})" for index, row in enumerate(rows)
    )
    typed = ", ".join(f"${at}::number{size} as {name}" for at, (name, size) in enumerate(columns.items(), 2))
    return cursor.execute(f"select {items} from (select $1 as i, {typed} from values {listed}) order by i")


@pytest.mark.parametrize("operator", OPERATORS)
@pytest.mark.parametrize("seed", range(20))
def test_an_operator_is_exact_whenever_its_result_fits(cursor, operator, seed):
    draw = random.Random(f"{operator}{seed}")
    first, second = random_type(draw), random_type(draw)
    compute, scale_of = OPERATORS[operator]
    scale = scale_of(first[1], second[1])
    pairs = [(random_number(draw, *first), random_number(draw, *second)) for _ in range(80)]
    if scale_of is max:  # these bring both operands to the common scale first
        pairs = [pair for pair in pairs if all(fits(each, scale) for each in pair)]
    if operator == "/":  # a known difference: two operands of more than 26 digits may overflow
        pairs = [pair for pair in pairs if min(len(each.as_tuple().digits) for each in pair) <= 26]
    cases = {pair: at_scale(compute(*pair), scale) for pair in [*pairs, (Decimal(0), pairs[0][1])]}
    cases = {pair: result for pair, result in cases.items() if fits(result, scale)}

    result = select(cursor, f"a {operator} b", {"a": first, "b": second}, cases)

    assert result.description[0].scale == scale
    assert [value for (value,) in result.fetchall()] == list(cases.values())


@pytest.mark.parametrize("operator", "*/")
@pytest.mark.parametrize("size", [(38, 6), (38, 9), (18, 9), (38, 12), (38, 18), (30, 14)])
def test_results_at_and_beside_a_tie_round_the_right_way(cursor, operator, size):
    draw = random.Random(f"{operator}{size}")
    compute, scale_of = OPERATORS[operator]
    scale = scale_of(size[1], size[1])
    inverse = EXACT.divide if operator == "*" else EXACT.multiply
    pairs = []
    for _ in range(300):
        tie = Decimal(10 * draw.randrange(10 ** draw.randint(1, scale + 14)) + 5).scaleb(-scale - 1, EXACT)
        b = draw.choice([random_number(draw, size[1] + 5, size[1]), Decimal(2) ** draw.randint(-6, 20)])
        a = at_scale(inverse(tie, b), size[1]) * draw.choice([1, -1])
        if a.copy_abs() < 10 ** min(size[0] - size[1], 26 - size[1]):
            pairs.append((a, b))

    result = select(cursor, f"a {operator} b", {"a": size, "b": size}, pairs)

    assert [value for (value,) in result.fetchall()] == [at_scale(compute(*pair), scale) for pair in pairs]


@pytest.mark.parametrize("scales", [(9, 9), (12, 12), (2, 12), (12, 1), (8, 6)])
def test_values_with_fewer_places_than_their_type_give_exact_results(cursor, scales):
    draw = random.Random(str(scales))
    places = [[draw.randint(0, scale) for scale in scales] for _ in range(200)]
    pairs = [[random_number(draw, each + draw.randint(1, 11), each) for each in pair] for pair in places]

    result = select(cursor, "a * b, a / b", {"a": (38, scales[0]), "b": (38, scales[1])}, pairs)

    for values, (compute, scale_of) in zip(zip(*result, strict=True), map(OPERATORS.get, "*/"), strict=True):
        assert list(values) == [at_scale(compute(*pair), scale_of(*scales)) for pair in pairs]


@pytest.mark.parametrize("digits", [4, 12, 14, 15])
def test_the_variance_of_a_few_numbers_is_exact(cursor, digits):
    draw = random.Random(digits)
    numbers = [Decimal(draw.randrange(-(10**digits), 10**digits) // 4).scaleb(-2) for _ in range(4)]
    listed = ", ".join(f"({each})" for each in numbers)

    result = cursor.execute(f"select variance($1::number(38, 2)) from values {listed}")

    with decimal.localcontext(EXACT):
        assert result.fetchall() == [(at_scale(statistics.variance(numbers), 10),)]


@pytest.mark.parametrize("seed", range(20))
def test_numbers_of_any_two_types_compare_by_value(cursor, seed):
    draw = random.Random(seed)
    first, second = random_type(draw), random_type(draw)
    pairs = [(random_number(draw, *first), random_number(draw, *second)) for _ in range(60)]
    pairs = [
        (a, b) for a, b in pairs if all(each.copy_abs().as_tuple().digits != (9,) * 38 for each in (a, b))
    ]

    result = select(cursor, "a < b, a = b", {"a": first, "b": second}, pairs)

    assert result.fetchall() == [(a < b, a == b) for a, b in pairs]


@pytest.mark.parametrize("seed", range(20))
def test_rounding_to_constant_and_varying_places(cursor, seed):
    draw = random.Random(seed)
    precision, scale = random_type(draw)
    places = draw.randint(-min(5, 37 - scale), scale)
    numbers = [random_number(draw, min(precision, 37), scale) for _ in range(40)]
    numbers = [each for each in numbers if fits(at_scale(each.copy_abs(), places, decimal.ROUND_UP), scale)]
    items = ", ".join(call.format(argument) for call in ROUNDINGS for argument in (places, "n"))

    result = select(
        cursor, items, {"a": (precision, scale), "n": (2, 0)}, [(a, Decimal(places)) for a in numbers]
    )

    modes = [mode for mode in ROUNDINGS.values() for _ in range(2)]
    assert result.fetchall() == [tuple(at_scale(a, places, mode) for mode in modes) for a in numbers]
