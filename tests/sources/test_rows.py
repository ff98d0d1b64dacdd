"""What the generated rows promise, checked through SQL."""

from datetime import date, datetime, timedelta
from decimal import Decimal

import pytest

import snowemu
from snowemu.sources import file
from snowemu.sources.generation import generate

ROW = "n: {type: number, unique: true, not_null: true}"


def table(*columns, name="t", **settings):
    more = "".join(f", {key}: {value}" for key, value in settings.items())
    return f"d.s.{name}: {{columns: {{{', '.join([ROW, *columns])}}}{more}}}"


def tables(*entries, seed=0):
    return f"{{seed: {seed}, tables: {{{', '.join(entries)}}}}}"


def test_every_type_has_values_and_later_rows_have_nulls(account):
    names = [
        *("number", "'number(3,3)'", "number(1)", "float", "varchar", "char", "binary(2)", "boolean", "date"),
        *("time", "timestamp_ntz", "timestamp_ltz", "timestamp_tz", "variant", "object", "array"),
        *("geography", "geometry", "'map(varchar,int)'", "'array(date)'", "'object(a int)'"),
    ]
    account.load(tables(table(*(f"c{index}: {name}" for index, name in enumerate(names)), rows=200)))
    counts = ", ".join(f"count_if(c{index} is not null)" for index in range(len(names)))
    assert set(account.rows(f"select {counts} from t where n <= 100")[0]) == {100}
    assert all(75 < count < 100 for count in account.rows(f"select {counts} from t where n > 100")[0])
    checks = "max(c1) < 1, max(c2) <= 9, max(length(c5)), max(length(c6)) <= 2, max(typeof(c13))"
    assert account.rows(f"select {checks} from t") == [(True, True, 1, True, "OBJECT")]
    assert account.rows("select min(array_size(c15)), max(array_size(c15)) from t") == [(1, 3)]


def test_a_tidy_table_has_no_null_repeat_or_miss(account):
    columns = ("owner: {type: number, joined: true}", "city: varchar", "email: varchar", "tags: array")
    account.load(tables(table(*columns, tidy="true", guess="why not")))
    assert account.rows("select owner, city, email, array_size(tags) from t order by n") == [
        (n, str(n), f"user{n}@example.com", 1) for n in range(1, 101)
    ]


def test_rows_depend_on_the_seed_and_on_nothing_around_them(account):
    def cities(*entries, seed=0):
        sources = file.parse(tables(*entries, seed=seed).encode(), "")
        generate(account.connection, sources, sources.tables.values())
        return account.column("select city from t order by n")

    alone = cities(table("city: varchar"))
    assert cities(table("a: date", "city: varchar"), table("city: varchar", name="u")) == alone
    assert account.column("select city from u order by n") != alone
    assert cities(table("city: varchar"), seed=1) != alone
    assert all(city.startswith("city ") for city in alone[:50])


def test_aligned_rows_join_on_any_columns_and_later_ones_repeat_or_miss(account):
    keys = ("a: {type: %s, joined: true}", "b: {type: date, joined: true}", "c: {type: text, joined: true}")
    account.load(
        tables(
            table(keys[0] % "number", *keys[1:], rows=400),
            table(keys[0] % "varchar", *keys[1:], name="u", rows=400),
        )
    )
    joined = "from t join u on (t.a, t.b, t.c) = (u.a::int, u.b, u.c) and u.n <= 200"
    assert account.value(f"select count(*) {joined} and t.n = u.n and t.a = t.n") == 200
    assert 80 < account.value(f"select count(*) {joined} and t.n > 200") < 200
    assert account.value("select count(*) from t where a > 400") > 5


def test_keys_start_at_min_and_wrap_within_their_bounds(account):
    account.load(
        tables(
            table(
                "a: {type: number, joined: true, min: 10, max: 12}",
                "b: {type: char, joined: true}",
                "c: {type: varchar, joined: true, pattern: 'C-{n}', includes: [none]}",
                "d: {type: varchar, joined: true, values: [x, y]}",
                "e: {type: 'number(3,2)', unique: true, not_null: true, min: 0, max: 1}",
            )
        )
    )
    assert account.rows("select a, b, c, d from t where n in (1, 2, 10) order by n") == [
        (10, "1", "C-1", "x"),
        (11, "2", "C-2", "y"),
        (10, "1", "C-10", "y"),
    ]
    assert account.value("select n from t where c = 'none'") > 50
    assert account.rows("select max(a), count(distinct e), max(e) <= 1 from t") == [(12, 100, True)]


@pytest.mark.parametrize(
    ("bounds", "low", "high"),
    [
        ("", 1, 100),
        (", min: 500", 500, 599),
        (", min: 0, max: 1", 0, 1),
        (", max: -5", -104, -5),
        (", min: 0.5, max: 0.52", Decimal("0.5"), Decimal("0.52")),
    ],
)
def test_other_numbers_vary_within_their_bounds(account, bounds, low, high):
    account.load(tables(table(f"a: {{type: number(10,2){bounds}}}")))
    values = set(account.column("select a from t where a is not null"))
    assert len(values) > 2
    assert low <= min(values) <= max(values) <= high


def test_each_given_value_occurs(account):
    account.load(
        tables(
            table(
                "a: {type: varchar, values: [no, 007, 2024-01-01, 'it''s {0}', null], }",
                "b: {type: number, includes: [-1, 1000]}",
                "c: boolean",
                "work_email: varchar",
                rows=5,
            )
        )
    )
    assert set(account.column("select a from t")) == {"no", "007", "2024-01-01", "it's {0}", None}
    assert {-1, 1000} < set(account.column("select b from t"))
    assert {True, False} <= set(account.column("select c from t"))
    assert account.value("select work_email from t where n = 1").endswith("@example.com")


def test_times_follow_the_clock_and_keep_their_offsets(account):
    account.load(
        tables(
            table(
                "day: date",
                "opened: timestamp_ntz",
                "closed: {type: timestamp_ntz, offset: 2 hours}",
                "seen: timestamp_ltz",
                "old: {type: date, min: 2020-01-01, max: 2020-01-03}",
                "recent: {type: timestamp_ntz, min: 2 days ago, max: now, unique: true, not_null: true}",
            )
        )
    )
    assert account.rows(
        "select day, opened, seen::timestamp_ntz, old from t where n in (1, 5) order by n"
    ) == [
        (date(2026, 6, 15), datetime(2026, 6, 15, 17, 30), datetime(2026, 6, 15, 10, 30), date(2020, 1, 3)),
        (date(2026, 6, 11), datetime(2026, 6, 11, 12), datetime(2026, 6, 11, 12), date(2020, 1, 2)),
    ]
    assert set(account.column("select datediff(second, opened, closed) from t")) == {7200, None}
    assert account.rows("select min(old), max(old) from t") == [(date(2020, 1, 1), date(2020, 1, 3))]
    [(earliest, latest)] = account.rows("select min(opened), max(opened) from t where n > 50")
    assert datetime(2024, 6, 15) <= earliest < latest - timedelta(days=365) < datetime(2025, 6, 16)
    within = "recent between '2026-06-13 17:30:00' and '2026-06-15 17:30:00'"
    assert account.value(f"select count(distinct recent) from t where {within}") == 100


def test_a_column_spells_what_it_holds(account):
    account.load(
        tables(
            table(
                "day: date",
                "a: {type: varchar, holds: date, format: DD/MM/YYYY, includes: [n/a, 2020-01-31]}",
                "b: {type: number, holds: date, format: YYYYMMDD}",
                "c: {type: number, holds: timestamp_ntz, format: epoch_milliseconds}",
                "d: {type: variant, holds: timestamp_tz}",
                "e: {type: varchar, holds: 'number(5,2)'}",
                "f: {type: varchar, fields: {at: {type: timestamp_ntz, format: epoch_seconds}}}",
            )
        )
    )
    days = (
        "to_date(a, 'DD/MM/YYYY'), to_date(b::text, 'YYYYMMDD'), to_timestamp(c, 3)::date, "
        "d::timestamp_tz::date, to_timestamp(parse_json(f):at::int)::date"
    )
    assert (
        account.value(f"select count(*) from t where n <= 50 and ({days}) = (day, day, day, day, day)") == 50
    )
    assert {"n/a", "31/01/2020"} < set(account.column("select a from t"))
    assert account.value("select count(e) = count(try_to_number(e, 5, 2)) from t")


def test_documents_have_their_members_and_examples_set_them(account):
    item = "{type: object, fields: {sku: {type: text, unique: true, not_null: true}, kind: text}}"
    fields = f"""id: {{type: int, joined: true}}, 'a "b"': date, items: {{type: array, elements: {item}}}"""
    examples = "{60: {v: {items: {kind: gift}}, w: {x: 1}}}"
    account.load(
        tables(table(f"v: {{type: variant, fields: {{{fields}}}}}", "w: variant", examples=examples))
    )
    assert account.value("""select count(v['a "b"']::date) from t where v:id = n""") >= 51
    assert account.value("select count_if(v:id is null) from t where v is not null") > 0
    assert account.value("select count(*) = count(distinct value:sku) from t, lateral flatten(v:items)")
    assert account.rows("select v:id::int, v:items[0]:kind::text, w:x::int from t where n = 60") == [
        (60, "gift", 1)
    ]


def test_examples_do_not_collide_with_generated_keys(account):
    examples = "{1: {a: 7, b: K-2}, 2: {a: 1}, 3: {a: 500, b: other}}"
    keys = "a: {type: int, unique: true, not_null: true, includes: [9]}"
    account.load(tables(table(keys, "b: {type: text, unique: true, pattern: 'K-{n}'}", examples=examples)))
    assert account.column("select a from t where n <= 4 order by n") == [7, 1, 500, 4]
    assert account.rows("select count(distinct a), count(b) - count(distinct b) from t") == [(100, 0)]


@pytest.mark.parametrize(
    "columns",
    [
        ("a: {type: int, joined: true}", "b: date", "c: boolean"),
        ("a: {type: text, values: [w, x, y, z]}", "b: {type: int, min: 1, max: 6}", "c: boolean"),
        ("a: {type: int, references: d.s.u.n}", "b: {type: int, references: d.s.u.n}", "c: boolean"),
    ],
)
def test_sets_are_unique(account, columns):
    account.load(tables(table(*columns, rows=48, unique="[[a, b, c]]"), table(name="u", rows=6)))
    assert account.value("select count(distinct a, b, c) from t") == 48


def test_references_stay_within_the_other_table(account):
    account.rows("create table given as select column1 as code from values ('FR'), ('NO'), (null)")
    account.load(
        tables(
            table(
                "few: {type: varchar, references: d.s.u.id, not_null: true}",
                "one_each: {type: varchar, references: d.s.u.id, unique: true}",
                "boss: {type: int, references: d.s.t.n}",
                "country: {type: varchar, references: d.s.given.code, not_null: true}",
            ),
            table(
                "id: {type: text, unique: true, pattern: 'U{n}'}", name="u", rows=30, examples="{2: {id: X}}"
            ),
        )
    )
    parents = set(account.column("select id from u where id is not null"))
    assert set(account.column("select few from t")) == parents
    assert sorted(account.column("select one_each from t where one_each is not null")) == sorted(parents)
    assert account.value("select count(*) from t where boss not in (select n from t)") == 0
    assert set(account.column("select country from t")) == {"FR", "NO"}


def test_references_may_form_a_cycle(account):
    account.load(
        tables(
            table("a: {type: int, references: d.s.u.a, not_null: true}"),
            table("a: {type: int, references: d.s.t.a, not_null: true}", name="u", rows=10),
        )
    )
    assert set(account.column("select a from t")) == set(account.column("select a from u"))


def test_a_table_that_cannot_be_made_is_named(account):
    with pytest.raises(snowemu.DataError, match=r"snowemu_sources.yml: cannot generate D.S.T: .*too long"):
        account.load(tables(table("a: {type: varchar(4), holds: date}")))
