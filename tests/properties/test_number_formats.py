"""A constant everyday format model is applied in SQL, and one from a column in Python. They must agree."""

import random

import pytest

import snowemu


def random_model(draw):
    places = "".join(draw.choices("990", k=draw.randint(1, 8)))
    if draw.random() < 0.5:
        places = ",".join(places[start : start + 3] for start in range(0, len(places), 3))[::-1]
    decimals = "".join(draw.choices("90", k=draw.randint(0, 5)))
    signed = draw.choice(["{}", "{}", "S{}", "{}S", "{}MI"])
    return draw.choice(["", "FM"]) + signed.format(
        draw.choice(["", "$"]) + places + (decimals and f".{decimals}")
    )


@pytest.mark.parametrize("seed", range(4))
def test_both_ways_print_alike_and_parsing_undoes_them(seed):
    draw = random.Random(seed)
    numbers = [f"{draw.randint(-(10**size), 10**size)}e-{draw.randint(0, 3)}" for size in [*range(9)] * 5]
    rows = ", ".join(f"({number})" for number in [*numbers, "0", "null"])
    with snowemu.connect() as connection:
        cursor = connection.cursor()
        cursor.execute(f"create table t as select $1::number(12,3) as n from values {rows}")
        for model in (random_model(draw) for _ in range(10)):
            places = len(model.partition(".")[2].rstrip("SMI"))
            cursor.execute(
                f"select to_char(n, '{model}'), to_char(n, model) as text, round(n, {places}), "
                f"try_to_number(text, model, 20, 5) from t, (select '{model}' as model)"
            )
            for in_sql, in_python, rounded, parsed in cursor.fetchall():
                assert in_sql == in_python, model
                assert parsed == (None if "#" in (in_sql or "") else rounded), (model, in_sql)


def test_both_ways_print_the_minimal_model_alike():
    with snowemu.connect() as connection:
        cursor = connection.cursor().execute(
            "select to_char(n, 'TM9'), to_char(n, model) from (select 'TM9' as model), "
            "(select $1::number(3, 3) as n from values (0), (-0.5), (0.125), (null))"
        )
        in_sql, in_python = zip(*cursor.fetchall(), strict=True)
        assert in_sql == in_python


def test_both_ways_print_floats_alike():
    draw = random.Random(0)
    numbers = [repr(draw.uniform(-1, 1) * 10 ** draw.randint(-6, 9)) for _ in range(100)]
    numbers += [
        "0",
        "-0.0",
        "0.5",
        "-2.5",
        "1.005",
        "0.0001",
        "999.9995",
        "1e14",
        "1e300",
        "nan",
        "-inf",
        None,
    ]
    with snowemu.connect() as connection:
        cursor = connection.cursor()
        cursor.execute("create table t (x float)")
        cursor.executemany("insert into t values (%s)", [(each,) for each in numbers])
        for model in (random_model(draw) for _ in range(15)):
            cursor.execute(
                f"select to_char(x, '{model}'), to_char(x, model) from t, (select '{model}' as model)"
            )
            for in_sql, in_python in cursor.fetchall():
                assert in_sql == in_python, model


@pytest.mark.parametrize(
    "model",
    [
        *("$999,999.99", "999,990.00", "S9,999.9", "9999.99MI", "B99.99", ".999", "99.99%", "(999)", "999_$"),
        *('999.99" kg"', "9G999D99", "$9,999|99.99%|999MI", "00 00", '9"-"9', "99EE", "TM9", "XX"),
    ],
)
def test_both_ways_read_alike(model):
    draw = random.Random(model)
    shapes = [
        "$1,234.56",
        "-1,234.5",
        "+12.50",
        "12.5-",
        ".125",
        "12.34%",
        "(123)",
        "12 $",
        "1.5 kg",
        "12 34",
        "1-2",
    ]
    texts = [None, "", ".", ",", "0", "-0", "5.", "\t7\v", "1E2", *shapes]
    for _ in range(400):
        shape, at = draw.choice(shapes), draw.randrange(8)
        texts.append(shape[:at] + draw.choice(["", *"059,.-+$% "]) + shape[at + draw.randrange(3) :])
    with snowemu.connect() as connection:
        cursor = connection.cursor()
        cursor.execute("create table t (text varchar)")
        cursor.executemany("insert into t values (%s)", [(each,) for each in texts])
        reads = "try_to_number(text, {0}, 9, 3), try_to_number(text, {0}), try_to_double(text, {0})"
        both = f"{reads.format(repr(model))}, {reads.format('model')}"
        cursor.execute(f"select text, {both} from t, (select {model!r} as model)")
        rows = cursor.fetchall()
    assert [row for row in rows if row[1:4] != row[4:]] == []
    assert any(row[1] is not None for row in rows)
