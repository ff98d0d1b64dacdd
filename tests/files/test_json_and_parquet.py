"""JSON, JSON Lines and Parquet files. Expected values are read off the files."""

import json
from datetime import date, datetime, timezone
from decimal import Decimal
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest
from pyarrow.parquet import write_table

import snowemu

RECORDS = [
    '{"id": 1, "zip": "90210", "amount": 12345678901234567.10, "day": "2026-03-04", "tags": ["é"], '
    '"a/b": {"y": 1, "x": 0.12345678901234567890}}',
    '{"amount": 2, "id": 2, "zip": "", "day": null, "tags": [], "paid": true}',
]
LINES = "\n".join(RECORDS) + "\n"
ARRAY = "[\n" + ",\n".join(RECORDS) + "\n]"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.jsonl", LINES),
        ("t.json", LINES),
        ("t.json", ARRAY),
        ("t.jsonl", "\n" + LINES.replace("\n", "\r\n \r\n")),
        ("t.json", LINES.replace(", ", ",\n  ")),
        ("t.json", ARRAY.encode("utf-8-sig")),
        ("t.json", ARRAY.encode("utf-16")),
        ("t.txt", ARRAY.replace("é", "\\u00e9")),
    ],
    ids=range(8),
)
def test_keys_become_columns(loaded, query, name, content):
    types, rows = loaded(content, name)
    assert types == {
        "ID": "NUMBER(38,0)",
        "ZIP": "VARCHAR",
        "AMOUNT": "NUMBER(38,2)",
        "DAY": "DATE",
        "TAGS": "ARRAY",
        "A_B": "OBJECT",
        "PAID": "BOOLEAN",
    }
    assert [row[:4] + row[5:] for row in rows][1] == (2, "", 2, None, None, True)
    assert rows[0][:4] == (1, "90210", Decimal("12345678901234567.10"), date(2026, 3, 4))
    assert query("select to_json(a_b), tags[0]::varchar from t where id = 1") == [
        ('{"x":0.1234567890123456789,"y":1}', "é")
    ]


@pytest.mark.parametrize(
    ("number", "type_name"),
    [
        ("1.5", "NUMBER(38,1)"),
        ("1.50", "NUMBER(38,2)"),
        ("0.00000001", "NUMBER(38,8)"),
        ("0.30000000000000001", "NUMBER(38,17)"),
        ("9007199254740993.0", "NUMBER(38,1)"),
        ("-" + "9" * 30, "NUMBER(38,0)"),
        ("1E3", "FLOAT"),
    ],
)
def test_a_number_keeps_its_digits(loaded, number, type_name):
    types, rows = loaded(f'{{"n": {number} , "s": "a\\": {number}}}"}}\n{{"n": 2}}', "t.jsonl")
    assert (types["N"], rows) == (type_name, [(Decimal(number), f'a": {number}}}'), (2, None)])


def test_a_number_in_an_array_keeps_its_digits(loaded, query):
    loaded('{"v": [1, 0.30000000000000001]}', "t.jsonl")
    assert query("select v[1]::number(38, 17) from t") == [(Decimal("0.30000000000000001"),)]


def test_keys_that_look_like_a_list_of_others_are_columns(loaded):
    types, rows = loaded('{"a": 1, "b": 2}\n{"a, b": 3}', "t.jsonl")
    assert (list(types), rows) == (["A", "B", "A_B"], [(1, 2, None), (None, None, 3)])


def test_keys_may_be_empty_or_differ_only_by_case(loaded, query):
    assert loaded('{"": 1.50, "b": null}', "t.jsonl")[1] == [(Decimal("1.50"), None)]
    query('create or replace table t ("a" int, "A" text)')
    assert loaded('{"a": 1, "A": "x"}\n{"A": null}', "t.jsonl")[1] == [(1, "x"), (None, None)]


def test_values_of_several_kinds_are_a_variant(loaded, query):
    types, _ = loaded('{"v": 1}\n{"v": "1"}\n{"v": [1e3]}\n{"v": null}', "t.jsonl")
    assert types == {"V": "VARIANT"}
    assert query("select typeof(v), typeof(v[0]) from t") == [
        ("INTEGER", None),
        ("VARCHAR", None),
        ("ARRAY", "DOUBLE"),
        (None, None),
    ]


def test_records_go_whole_into_a_lone_variant_column(loaded, query):
    query("create table t (id variant)")
    loaded(ARRAY, "t.json")
    assert query("select id:id::int, id:amount::number(38, 2) from t") == [
        (1, Decimal("12345678901234567.10")),
        (2, 2),
    ]


def test_other_columns_of_a_raw_table_take_their_defaults(loaded, query):
    query("create table t (payload variant, origin varchar default 'file')")
    loaded(LINES, "t.jsonl")
    assert query("select payload:id::int, origin from t") == [(1, "file"), (2, "file")]


def test_raw_records_need_not_be_objects(loaded):
    types, rows = loaded('[1, "a", [2]]', "t.json", raw="doc")
    assert (types, [json.loads(value) for (value,) in rows]) == ({"DOC": "VARIANT"}, [1, "a", [2]])


def test_an_empty_array_empties_a_table(loaded):
    loaded(LINES, "t.json")
    assert loaded("[]", "t.json")[1] == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"a": 1}\n{"a": }\n', "line 2: not valid JSON at position 7"),
        ('[{"a": 1},\n{"a": 2', "line 2: .*cut short"),
        ('[{"a": 1},\n{"a": 2},\n]', "line [23]: not valid JSON"),
        ('[{"a": 1}]\n[{"a": 2}]', "line 2: .*Extra data"),
        ('// orders\n{"a": 1}', "line 1: .* at '// orders'"),
        ('{"a": 1}\n\n7', "line 3, record 2: the record is not an object.* --raw"),
        ('{"a": 1}\n{"a": 1, "a": 2}', "line 2: the record has a key twice"),
        ('{"a": {"b": 1, "b": 2}}', "line 1: column A is OBJECT"),
        ('[\n{"a": "03/04/2026"}]', "line 2, record 1: '03/04/2026'"),
        ("[]", "no records"),
    ],
)
def test_a_fault_is_named(loaded, content, message):
    with pytest.raises(snowemu.DataError, match=rf"^t\.json.*{message}"):
        loaded(content, "t.json")


@pytest.fixture
def parquet(tmp_path):
    def content(select):
        with duckdb.connect() as writer:
            writer.sql(select).write_parquet(str(tmp_path / "written"))
        return Path(tmp_path / "written").read_bytes()

    return content


def test_parquet_keeps_its_types(loaded, parquet):
    types, rows = loaded(
        parquet(
            "select 18446744073709551615::ubigint as n, 1.50::decimal(5, 2) as d, 0.1::float as f, "
            "'007' as \"Zip code\", "
            "date '2026-03-04' as day, timestamptz '2026-03-04 09:00:00+02' as moment, 'ab'::blob as b"
        ),
        "t.parquet",
    )
    assert list(types.values())[:6] == [
        "NUMBER(38,0)",
        "NUMBER(5,2)",
        "FLOAT",
        "VARCHAR",
        "DATE",
        "TIMESTAMP_LTZ",
    ]
    instant = datetime(2026, 3, 4, 7, tzinfo=timezone.utc)
    assert rows == [(2**64 - 1, Decimal("1.50"), 0.1, "007", date(2026, 3, 4), instant, b"ab")]


def test_nested_parquet_values_equal_those_built_in_sql(loaded, query, parquet):
    types, _ = loaded(
        parquet(
            "select {z: [{day: date '2026-03-04'}, null], a: 1.50, n: null::int} as s, []::int[] as l, "
            "map {'k': [1], 'b': [2]} as m, "
            '\'{"b": 1, "a": 2}\'::json as j union all select null, null, null, null'
        ),
        "t.parquet",
    )
    assert types == {"S": "OBJECT", "L": "ARRAY", "M": "OBJECT", "J": "VARIANT"}
    assert query(
        "select s = {'a': 1.5, 'n': parse_json('null'), "
        "'z': [{'day': '2026-03-04'::date}, parse_json('null')]}, "
        "l = [], m = {'b': [2], 'k': [1]}, j = parse_json('{\"a\": 2, \"b\": 1}') from t"
    ) == [(True,) * 4, (None,) * 4]


def test_parquet_rows_can_be_loaded_whole(loaded, query, parquet):
    loaded(parquet("select 1 as id, 'x' as name"), "t.parquet", raw="v")
    assert query("select to_json(v) from t") == [('{"id":1,"name":"x"}',)]


def test_parquet_values_must_fit_their_columns(loaded, parquet):
    content = parquet("from (values (1.1::double), (2.125)) as _(price)")
    with pytest.raises(
        snowemu.DataError, match=r"row 2: column PRICE is NUMBER\(5,2\), which cannot hold '2.125'"
    ):
        loaded(content, "t.parquet", column_types={"price": "number(5, 2)"})
    with pytest.raises(snowemu.DataError, match="not a whole Parquet file"):
        loaded(content[:-9], "t.parquet")
    assert loaded(content, "t.parquet", column_types={"price": "number(5, 3)"})[1] == [
        (Decimal("1.1"),),
        (Decimal("2.125"),),
    ]


def arrow_file(columns, names):
    write_table(pa.table(columns, names=names), written := pa.BufferOutputStream())
    return written.getvalue().to_pybytes()


def test_parquet_names_may_differ_only_by_case(loaded, query):
    content = arrow_file([[1], [2]], ["x", "X"])
    with pytest.raises(snowemu.DataError, match="'x' and 'X' would both be column X"):
        loaded(content, "t.parquet")
    query('create table t ("X" int, "x" int)')
    assert loaded(content, "t.parquet")[1] == [(2, 1)]


@pytest.mark.parametrize(
    ("columns", "names", "message"),
    [
        ([[1], [2]], ["a", "a"], "two columns are named 'a'"),
        ([[{"x": 1, "X": 2}]], ["a"], "nested Parquet fields"),
        ([["x" * (2**24 + 1)]], ["a"], "row 1: column A .* cannot hold"),
    ],
)
def test_parquet_that_no_table_can_hold_is_named(loaded, columns, names, message):
    with pytest.raises(snowemu.DataError, match=message):
        loaded(arrow_file(columns, names), "t.parquet")


def test_thousands_of_keys_need_a_raw_column(loaded):
    content = "".join(f'{{"k{n}": 1}}\n' for n in range(4097))
    with pytest.raises(snowemu.DataError, match=r"over 4,096 keys.*--raw"):
        loaded(content, "t.jsonl")
    assert len(loaded(content, "t.jsonl", raw="v")[1]) == 4097
