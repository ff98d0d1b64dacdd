"""Reading snowemu_sources.yml, and adding to it."""

import os
import random
import re
from datetime import date, datetime, timedelta
from decimal import Decimal

import pytest
import yaml

import snowemu
from snowemu.engine import types
from snowemu.sources import file
from snowemu.sources.tables import Column, Sources, Table

ORDERS = ("RAW", "SHOP", "ORDERS")
WRITTEN = """\
seed: 7
rows: 10
tables:
  raw.shop.orders:
    rows: 12
    changes: [insert, late]
    late_by: 3 days
    production: {rows: 5000}
    columns:
      id: {type: number, unique: true, not_null: true}
      '"Order Date"': {type: date, min: 2024-01-01, max: 3 days ago, guess: type from the name}
      total: 'number(10,2)'
      country: {type: varchar(3), values: ['NO', '007', é, null]}
      shipped: {type: varchar, holds: timestamp_ntz, includes: ['now', now], offset: 1 day 2 hours}
      payload:
        type: variant
        fields:
          items:
            type: array
            elements: {type: varchar, pattern: 'sku-{n}', joined: true}
          note: variant
    unique: [[country, total]]
    examples:
      2: {total: 9.50, shipped: 2024-01-31 08:00:00, payload: {items: sku-0, note: '1'}}
""".replace("é", "'é'")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "snowemu_sources.yml"


def parse(text):
    return file.parse(text.encode(), "snowemu_sources.yml")


def with_more():
    sources = parse(WRITTEN)
    orders = sources.tables[ORDERS]
    orders.columns["CITY"] = Column(types.TEXT)
    orders.columns["PAYLOAD"].fields["note"].fields["by"] = Column(types.TEXT)
    orders.columns["PAYLOAD"].fields["at"] = Column(types.DATE)
    orders.examples[3] = {"CITY": "Oslo", "TOTAL": Decimal("1.5")}
    for name in ("ACCOUNTS", "USERS"):
        sources.tables["RAW", "SHOP", name] = Table(("RAW", "SHOP", name), {"A": Column(types.INTEGER)})
    return sources


def test_values_are_read_by_the_type_of_their_column():
    orders = parse(WRITTEN).tables[ORDERS]
    assert (orders.columns["Order Date"].min, orders.columns["Order Date"].max) == (
        date(2024, 1, 1),
        timedelta(days=-3),
    )
    assert orders.columns["SHIPPED"].includes == ["now", timedelta()]
    assert orders.behaviour == {
        "changes": ["insert", "late"],
        "late_by": "3 days",
        "production": {"rows": 5000},
    }
    assert orders.examples[2] == {
        "TOTAL": Decimal("9.5"),
        "SHIPPED": datetime(2024, 1, 31, 8),
        "PAYLOAD": {"items": "sku-0", "note": "1"},
    }


def test_a_new_file_says_what_was_read(path):
    assert file.write(path, parse(WRITTEN)).lines() == ["raw.shop.orders: new table"]
    assert re.sub(r"(?m)^#.*\n", "", path.read_text("utf-8")) == WRITTEN


@pytest.mark.parametrize(
    "content",
    [
        WRITTEN.replace("\n", "\r\n").encode("utf-8-sig"),
        WRITTEN.encode("utf-16"),
        WRITTEN.replace("'NO', '007'", "NO, 007").encode(),
        WRITTEN.replace("""'"Order Date"'""", '"Order Date"').replace("raw.shop", "RAW.Shop").encode(),
        WRITTEN.replace("'number(10,2)'", "{type: DECIMAL(10, 2)}").replace("true", "yes").encode(),
        WRITTEN.replace("[[country, total]]", "[country, total]").encode(),
        f"---\n{WRITTEN}---\n".encode(),
    ],
)
def test_a_file_as_people_type_it_means_the_same(content):
    assert file.parse(content, "") == parse(WRITTEN)


def test_writing_adds_what_is_new_and_keeps_every_edit(path):
    edited = WRITTEN.replace("  raw.shop.orders:", "  # Ours\n  raw.shop.orders:  # by hand")
    edited = edited.replace("rows: 12", "rows:   14").replace("type: date,", "type: timestamp_ntz,")
    path.write_text(edited, "utf-8")
    assert file.write(path, with_more()).lines() == [
        "raw.shop.accounts: new table",
        "raw.shop.orders: payload:note:by, payload:at, city, 1 example row",
        "raw.shop.users: new table",
    ]
    assert path.read_text("utf-8") == (
        edited.replace("  # Ours", "  raw.shop.accounts:\n    columns:\n      a: number\n  # Ours").replace(
            "note: variant\n",
            "note: {type: variant, fields: {by: varchar}}\n          at: date\n      city: varchar\n",
        )
        + "      3: {city: Oslo, total: 1.5}\n  raw.shop.users:\n    columns:\n      a: number\n"
    )
    before = path.stat()
    assert not file.write(path, with_more())
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# Nothing yet",
        "tables:  # none\nseed: 1",
        "tables: {}\n",
        "{tables: }",
        "{}",
        "\ufeff" + WRITTEN.replace("\n", "\r\n").rstrip(),
        WRITTEN.partition("    examples")[0],
        WRITTEN.partition("      2:")[0],
        *(
            yaml.safe_dump(yaml.safe_load(WRITTEN), default_flow_style=style, indent=4, allow_unicode=True)
            for style in (True, False, None)
        ),
    ],
)
def test_writing_adds_to_any_layout(path, text):
    path.write_bytes(text.encode())
    file.write(path, with_more())
    found, wanted = file.read(path).tables, with_more().tables
    assert found.keys() == wanted.keys()
    assert found[ORDERS].columns["PAYLOAD"] == wanted[ORDERS].columns["PAYLOAD"]
    assert found[ORDERS].examples[3] == wanted[ORDERS].examples[3]


def test_an_example_that_an_edit_rules_out_is_not_added(path):
    path.write_text(WRITTEN.replace("'number(10,2)'", "number").replace("9.50", "9"), "utf-8")
    assert not file.write(path, with_more()).examples


@pytest.mark.parametrize("text", ["tables: [", WRITTEN.replace("columns:", "columns: &shared")])
def test_a_file_that_cannot_be_added_to_is_left_as_it_is(path, text):
    path.write_text(text, "utf-8")
    with pytest.raises(snowemu.DataError, match=r"snowemu_sources.yml, line \d"):
        file.write(path, with_more())
    assert [each.read_text("utf-8") for each in path.parent.iterdir()] == [text]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("b: {type: number, uniqe: true}", "b has an unknown key, `uniqe`. Did you mean `unique`?"),
        ("b: numbr", "`numbr` is not a type"),
        ("b: {unique: true}", "b has no `type`"),
        ("a: date", "`columns` has `a` twice"),
        ("A: date", "has the column a twice"),
        ('"OrderDate": date', "YAML drops the quotes"),
        ("b: {type: number(2), values: [100]}", "`100`, a value of b, is too large for NUMBER(2,0)"),
        ("b: {type: number, values: [1.5]}", "has more decimals than"),
        ("b: {type: number, includes: [no]}", "`no`, a value of b, is not a number"),
        ("b: {type: char, values: [ab]}", "is too long for VARCHAR(1)"),
        ("b: {type: date, min: 2024-02-30}", "the `min` of b, 2024-02-30, is not a date"),
        ("b: {type: variant, values: [007]}", "007 could be text or not"),
        ("b: {type: variant, values: [no]}", "no could be text or not"),
        ("b: {type: number, min: 5, max: 4}", "b: its `min` is above its `max`"),
        ("b: {type: date, min: 2024-02-01, max: 2024-01-01}", "b: its `min` is above its `max`"),
        ("b: {type: number, min: 0.2, max: 0.8}", "no NUMBER(38,0) lies between"),
        ("b: {type: boolean, unique: true}", "b is unique, and has 2 of the 100 values"),
        ("b: {type: text, unique: true, values: [x, x]}", "has 1 of the 100 values"),
        ("b: {type: number, unique: maybe}", "must be true or false"),
        ("b: {type: number, references: d.s.t.aa}", "d.s.t has no column aa. Did you mean `a`?"),
        ("b: {type: number, references: t.a}", "has the form database.schema.table.column"),
        ("b: {type: number, fields: {x: date}}", "the `fields` of b cannot be used"),
        ("b: {type: number, format: epoch_days}", "the epochs are epoch_seconds"),
        ("b: {type: text, pattern: c-{n}}", "Put a pattern in quotes"),
        ("b: " + "[" * 100 + "]" * 100, "nested more than 64 deep"),
        ("b: " + "[" * 100_000, "nest"),
        ("b: &x {type: array, elements: *x}", "`*x` names no anchor above it"),
        (
            "b: [&a0 [x, x]" + "".join(f", &a{n + 1} [*a{n}, *a{n}]" for n in range(40)) + "]",
            "aliases repeat",
        ),
        ("b: \x00", "this is not YAML"),
        ("\b\blate_by: " + "1:" * 200 + "1.5", "must be a length of time"),
        ("\b\brows: 1e9", "must be a whole number from 0 to 10,000,000"),
        ("\b\brows: 10000001", "must be a whole number from 0 to 10,000,000"),
        ("\b\bunique: [[a, z]]", "d.s.t has no column z"),
        ("\b\bexamples: {0: {a: 1}}", "an example's row is 0"),
        ("\b\bexamples: {1: {a: x}}", "`x`, a value of a, is not a number"),
    ],
    ids=lambda text: text[:40].encode("unicode_escape").decode(),
)
def test_a_mistake_has_its_line_and_cause(line, cause):
    text = f"tables:\n  d.s.t:\n    columns:\n      a: number\n      {line}\n".replace("  \b\b", "")
    with pytest.raises(snowemu.DataError, match=rf"^snowemu_sources.yml, line 5: .*{re.escape(cause)}"):
        parse(text)


def mutated(choose):
    pieces = re.findall(r"[\w.-]+|.", WRITTEN, re.DOTALL)
    words = [index for index, piece in enumerate(pieces) if piece[0].isalnum()]
    others = [
        "",
        "[]",
        "{}",
        "~",
        "-1",
        "1e400",
        "9999-12-31",
        "0001-01-01",
        "*a",
        "&a",
        "float",
        "time",
        "\t",
        *(
            "0",
            "9" * 38,
            "9" * 5000,
            "1:" * 200 + "1.5",
            "nan",
            "²",
            "''",
            "'\"'",
            '"\\0"',
            "[[a]]",
            "{a: {b: 1}}",
        ),
        *("boolean", "binary", "object", "geography", "timestamp_tz", "'map(varchar, int)'", "'array(int)'"),
        *("format", "references", "parent", "epoch_seconds", "raw.shop.orders.id", "36500", "'{n}{'"),
    ]
    for _ in range(choose.randint(1, 2)):
        index = choose.choice(words) if choose.random() < 0.8 else choose.randrange(len(pieces))
        pieces[index] = choose.choice([*others, *(pieces[each] for each in words)])
    return "".join(pieces)


def test_a_damaged_file_is_refused_with_a_line_or_else_survives_writing_and_loading(path, account):
    choose, accepted = random.Random(1), 0
    for _ in range(int(os.environ.get("SNOWEMU_TEST_DAMAGED", 400))):
        try:
            sources = parse(text := mutated(choose))
        except snowemu.DataError as error:
            assert re.match(r"snowemu_sources.yml, line \d+: ", str(error))
            continue
        accepted += 1
        path.unlink(missing_ok=True)
        file.write(path, sources)
        assert file.read(path) == sources, text
        account.rows("drop database if exists raw")
        account.load(text)
    assert accepted > 10


def test_what_could_not_be_read_back_is_not_written(path):
    table = Table(ORDERS, {"A": Column(types.BOOLEAN, unique=True)})
    with pytest.raises(snowemu.DataError, match=r"was not written.*a is unique"):
        file.write(path, Sources(tables={ORDERS: table}))
    assert not path.exists()
