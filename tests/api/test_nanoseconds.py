"""Nanoseconds on their way in and out of the Python client, files and handlers."""

from datetime import datetime

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import snowemu
from snowemu.engine.runtime.executor import Executor
from snowemu.files.load import load

TEXT = "2024-03-01 10:00:00.123456789"
COUNT = 1_709_287_200_123_456_789


@pytest.fixture
def cursor():
    with snowemu.connect(":memory:", database="DB", schema="PUBLIC") as connection:
        yield connection.cursor()


def test_rows_have_plain_datetimes_as_from_the_connector(cursor):
    [(value,)] = cursor.execute(f"select '{TEXT}'::timestamp").fetchall()
    assert (type(value), value) == (datetime, datetime(2024, 3, 1, 10, 0, 0, 123456))


@pytest.mark.parametrize("mark", ["?", "%s"])
@pytest.mark.parametrize("value", [pd.Timestamp(TEXT), np.datetime64(TEXT)])
def test_bound_values(cursor, value, mark):
    cursor.execute("create table t (at timestamp)")
    cursor.execute(f"insert into t values ({mark})", [value])
    cursor.executemany(f"insert into t values ({mark})", [[value], [datetime(1970, 1, 1)]])
    cursor.execute("select date_part(epoch_nanosecond, at) from t order by 1")
    assert cursor.fetchall() == [(0,), (COUNT,), (COUNT,)]


@pytest.mark.parametrize("rows", [3, 130_000])
def test_arrow_and_result_scan(cursor, rows):
    """Only the last of the large result's chunks has nanoseconds in its first column."""
    cursor.execute(f"""
        select to_timestamp(iff(seq8() = {rows - 1}, {COUNT}, nullif(seq8(), 1) * 1000), 9),
            to_timestamp_tz({COUNT}, 9)
        from table(generator(rowcount => {rows})) order by 1""")
    table = cursor.fetch_arrow_all()
    assert table.column(0).type == pa.timestamp("ns")
    assert table.column(0)[-2:].cast(pa.int64()).to_pylist() == [COUNT, None]
    assert table.column(1)[0].value == COUNT
    cursor.execute("""
        select date_part(epoch_nanosecond, max($1)), date_part(epoch_nanosecond, max($2))
        from table(result_scan(last_query_id()))""")
    assert cursor.fetchall() == [(COUNT, COUNT)]


def test_a_frame_refuses_what_nanoseconds_cannot_reach(cursor):
    query = "select '9999-12-31 23:59:59.999999999'::timestamp as at"
    with pytest.raises(snowemu.NotSupportedError, match="force_microsecond_precision"):
        cursor.execute(query).fetch_pandas_all()
    frame = cursor.execute(query).fetch_pandas_all(force_microsecond_precision=True)
    assert frame["AT"][0] == datetime.max


def test_loading_files(cursor, tmp_path):
    (tmp_path / "a.csv").write_text(f"at,zoned,clock\n{TEXT},{TEXT}Z,{TEXT[11:]}\n")
    columns = {
        "at": pa.array([COUNT], pa.timestamp("ns")),
        "zoned": pa.array([COUNT], pa.timestamp("ns", "UTC")),
        "clock": pa.array([COUNT % (86_400 * 10**9)], pa.time64("ns")),
    }
    pq.write_table(pa.table(columns), tmp_path / "b.parquet")
    for name in ("a.csv", "b.parquet"):
        load(cursor.connection, "t", [tmp_path / name])
        cursor.execute(
            "select to_char(at, 'FF9'), date_part(epoch_nanosecond, zoned), to_char(clock, 'FF9') from t"
        )
        assert cursor.fetchall() == [("123456789", COUNT, "123456789")], name


def test_int96_is_read_only_in_whole_microseconds(cursor, tmp_path):
    def load_int96(count):
        table = pa.table({"id": [1], "at": pa.array([count], pa.timestamp("ns"))})
        pq.write_table(table, tmp_path / "a.parquet", use_deprecated_int96_timestamps=True)
        load(cursor.connection, "t", [tmp_path / "a.parquet"])

    load_int96(COUNT - 789)
    with pytest.raises(snowemu.Error, match="nanoseconds in Parquet's INT96"):
        load_int96(COUNT)
    assert cursor.execute("select to_char(at, 'FF9') from t").fetchall() == [("123456000",)]


def test_only_a_vectorized_python_handler_sees_nanoseconds(cursor):
    """https://docs.snowflake.com/en/developer-guide/udf/python/udf-python-batch#type-support"""
    bodies = {
        "plain": "def run(at): return at",
        "framed": "import pandas\ndef run(rows): return rows[0]\nrun._sf_vectorized_input = pandas.DataFrame",
    }
    for name, body in bodies.items():
        cursor.execute(
            f"create function {name}(at timestamp_ntz) returns timestamp_ntz language python "
            f"runtime_version = '3.11' packages = ('pandas') handler = 'run' as $$\n{body}\n$$"
        )
    cursor.execute(
        f"select to_char(plain($1), 'FF9'), to_char(framed($1), 'FF9') from values ('{TEXT}'::timestamp)"
    )
    assert cursor.fetchall() == [("123456000", "123456789")]


def test_a_javascript_procedure_binds_what_it_read(cursor):
    cursor.execute(f"""create procedure p() returns text language javascript as $$
        const first = (sqlText, binds) => {{
            const rows = snowflake.execute({{sqlText, binds}});
            rows.next();
            return rows.getColumnValue(1);
        }};
        const at = first("select '{TEXT} +01:00'::timestamp_tz", []);
        return at.getNanoSeconds() + " " + first("select to_char(?, 'FF9 TZH')", [at]);
    $$""")
    assert cursor.execute("call p()").fetchall() == [("123456789 123456789 +01",)]


def test_a_table_gains_nanoseconds_under_a_reader(tmp_path, monkeypatch):
    """The other session converts the table after the reader has written its SQL, and before that runs."""
    with snowemu.connect(tmp_path / "a.duckdb") as reader, snowemu.connect(tmp_path / "a.duckdb") as writer:
        reader.cursor().execute("create table t as select '2024-01-01'::timestamp as at")
        write_sql = Executor.sql

        def write_sql_then_insert(*arguments):
            sql = write_sql(*arguments)
            monkeypatch.undo()
            writer.cursor().execute(f"insert into t values ('{TEXT}')")
            return sql

        monkeypatch.setattr(Executor, "sql", write_sql_then_insert)
        assert reader.cursor().execute("select year(min(at)) from t").fetchall() == [(2024,)]
