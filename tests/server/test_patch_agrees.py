"""The same calls give the same outcome through `snowemu.patch` and through the real connector and our server.

The connector is the reference: no expected value is written here.
"""

import enum
import functools
import io
import time as clock
import uuid
from contextlib import ExitStack
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from zoneinfo import ZoneInfo

import numpy
import pandas
import pytest
import snowflake.connector
from snowflake.connector import DictCursor, errors
from snowflake.connector.pandas_tools import write_pandas

import snowemu

ENDLESS = "select sum(hash(seq8()) % 2) from table(generator(rowcount => 1e15))"
NOON = datetime(2026, 3, 1, 12, 0, 1, 250000)
IN_TOKYO = NOON.replace(tzinfo=ZoneInfo("Asia/Tokyo"))
EVERY_TYPE = """
    select 1 as n, 12.34::number(9, 2) as price, 1e30::number(38, 0) as huge, 1e30::number(38, 2) as vast,
        0.5::float as f, 'é' as s, true as b, x'00ff' as bin, null as nothing, '2026-03-01'::date as d,
        '08:30:01.5'::time as t9, '08:30:01'::time(0) as t0, '08:30:01.5'::time(3) as t3,
        '2026-03-01 12:00:01.25'::timestamp_ntz as ntz9, '2026-03-01 12:00:01.25'::timestamp_ntz(3) as ntz3,
        '2026-03-01 12:00:01'::timestamp_ntz(0) as ntz0, '2026-03-01 12:00:01.25'::timestamp_ltz(6) as ltz,
        '2026-03-01 12:00:01 +0200'::timestamp_tz as tz, parse_json('{"a": [1]}') as v, [1] as a
"""


class Colour(str, enum.Enum):
    RED = "red"


VALUES = [
    None,
    True,
    -7,
    10**30,
    0.1,
    1e30,
    float("nan"),
    Decimal("1.50"),
    "it's a \\ 100%\r\n",
    "",
    b"\x00\xff",
    bytearray(b"a"),
    date(1969, 7, 20),
    time(8, 30, 0, 5),
    NOON,
    NOON.replace(microsecond=0, tzinfo=timezone(-timedelta(hours=3))),
    IN_TOKYO,
    timedelta(hours=2, seconds=3, microseconds=40),
    clock.gmtime(86_400),
    numpy.float32(1.5),
    numpy.float64(2.25),
    numpy.bool_(True),
    numpy.datetime64("2026-03-01T12:00"),
    pandas.Timestamp(NOON),
    Colour.RED,
    uuid.UUID(int=1),
    {"a": 1},
    (1, 2, 3),
]
TYPED = [
    *(
        (name, value)
        for name in ("TIMESTAMP_LTZ", "TIMESTAMP_TZ", "timestamp_ntz")
        for value in (NOON, IN_TOKYO)
    ),
    ("DATE", NOON),
    ("DATE", timedelta(1)),
    ("TEXT", 5),
    ("TEXT", True),
    ("FIXED", "1.5"),
    ("REAL", 2),
    ("BOOLEAN", None),
    ("TIME", time(1, 2)),
]


def comparable(value):
    """The value with its class and its offset, which `==` does not look at."""
    if isinstance(value, (list, tuple)):
        return list(map(comparable, value))
    if isinstance(value, dict):
        return {key: comparable(each) for key, each in value.items()}
    if isinstance(value, pandas.DataFrame):
        return list(map(str, value.dtypes)), value.to_csv()
    if hasattr(value, "column_names") and hasattr(value, "to_pylist"):
        return list(map(str, value.schema.types)), comparable(value.to_pydict())
    return f"{type(value).__name__} {value}"


def outcome(action):
    try:
        result = action()
    except errors.Error as error:
        theirs = next(each for each in type(error).__mro__ if each.__module__ == errors.__name__)
        return (
            theirs.__name__,
            error.errno,
            error.sqlstate,
            error.msg,
            error.raw_msg,
            str(error),
            bool(error.sfqid),
        )
    except (TypeError, ValueError, KeyError) as error:
        return type(error).__name__
    if hasattr(result, "fetchall"):
        return comparable(
            [result.fetchall(), result.description, result.rowcount, result.stats, result.rownumber]
        )
    return comparable(result)


def differences(wanted, got):
    if isinstance(wanted, dict) and isinstance(got, dict):
        wanted, got = list(wanted.items()), list(got.items())
    if isinstance(wanted, (list, tuple)) and type(got) is type(wanted) and len(wanted) == len(got):
        return [each for pair in zip(wanted, got, strict=True) for each in differences(*pair)]
    return [] if wanted == got else [f"the connector gives {wanted}, and patch {got}"]


def kind_of_failure(action):
    """The class and number of an error, for those whose other details may differ."""
    return outcome(action)[:2]


@pytest.fixture(scope="module")
def patched_connect():
    """The patch lasts only as long as it takes to get its function, so the real one stays in place."""
    with ExitStack() as cleanup:
        real = snowflake.connector.connect
        cleanup.enter_context(snowemu.patch())
        connect, snowflake.connector.connect = snowflake.connector.connect, real
        yield connect


@pytest.fixture
def agree(served, patched_connect):
    """Takes functions of a connection or its cursor, runs them in turn on both sides, and compares each."""

    def compare(*actions, **options):
        options = {"schema": f"s_{uuid.uuid4().hex}", "database": "db", "user": "tester", **options}
        with served.connect(**options) as real, patched_connect(**options) as patched:
            cursors = real.cursor(), patched.cursor()
            found = []
            for number, action in enumerate(actions):
                wanted, got = (outcome(functools.partial(action, cursor)) for cursor in cursors)
                found += [f"step {number}: {each}" for each in differences(wanted, got)]
        assert not found, "\n".join(found)

    return compare


def run(*arguments, **options):
    return lambda cursor: cursor.execute(*arguments, **options)


def run_many(*arguments, **options):
    return lambda cursor: cursor.executemany(*arguments, **options)


def test_values_written_into_the_text(agree):
    agree(
        *(run("select %s", (value,)) for value in VALUES),
        *(run("select %(v)s as v", {"v": value}) for value in (NOON, [1, "a"], Colour.RED)),
        run("select 2 in (%s)", ([1, [2, 3]],)),
        run("select %s", "alone"),
        run("select 1-%s", (-2,)),
        run("select '%%', %s", (1,)),
        run("select '%%'", ()),
        run("select %s, %s", (1,)),
        run("select %(a)s", {"b": 1}),
        run("select ?", (1,)),
        run("select :1", (1,)),
        run("select ?", (1,), _force_qmark_paramstyle=True),
    )


def test_values_bound_beside_the_text(agree):
    agree(
        *(run("select ? as v", [value]) for value in VALUES + TYPED),
        lambda cursor: kind_of_failure(lambda: cursor.execute("select ?", [("FIXED", "many")])),
        run("select :2, :1", ("a", "b")),
        run("select %s", (1,)),
        run("select :name", {"name": 1}),
        run("select ?", "alone"),
        run("select ?, ?", (1,)),
        run("select ?", [[1]]),
        run("select ?; select ?, ?", (1, 2, 3), num_statements=2),
        lambda cursor: cursor.nextset(),
        paramstyle="qmark",
    )


def test_the_style_of_the_module_is_the_default(agree, monkeypatch):
    monkeypatch.setattr(snowflake.connector, "paramstyle", "numeric")
    agree(run("select :1", [1]), lambda cursor: cursor.connection.is_pyformat)


@pytest.mark.parametrize(("style", "mark"), [("pyformat", "%s"), ("qmark", "?")])
def test_executemany(agree, style, mark):
    insert = f"insert into t values ({mark}, {mark}, {mark})"
    agree(
        run("create table t (n number(9, 2) not null, s text, at timestamp_ntz)"),
        run_many(insert, [(1, "a", NOON), (Decimal("2.5"), None, IN_TOKYO), (0.25, "", NOON)]),
        run_many(insert, [(3, 4, NOON), (4, "5", None)]),
        run_many(insert, [(5, "lost", NOON), (None, "", NOON)]),
        run_many(insert, [(6, "short", NOON), (7,)]),
        run_many(insert, [(6, Colour.RED, NOON)]),
        run_many(f"insert into t (n) values (10 + {mark})", [(1,), (2,)]),
        run_many(f"insert into t (n) select 20 + {mark}", [(1,), (2,)]),
        run_many(f"insert into t (n) select nullif({mark}, 31)", [(30,), (31,)]),
        run_many(f"update t set s = 'new' where n > {mark}", [(10,), (11,)]),
        run_many(f"select {mark} as v", [(1,), (2,)], num_statements=1),
        lambda cursor: cursor.nextset(),
        run("select * from t order by n"),
        paramstyle=style,
    )


def test_row_counts_and_stats(agree):
    agree(
        run("create table t as select column1 as id, 0 as v from values (1), (2), (3)"),
        run("create table u (id int not null, constraint positive check (id > 0))"),
        run("insert into u values (1), (1), (4)"),
        run("update t set v = 1 from u where t.id = u.id"),
        run("update t set v = 1 where false"),
        run(
            "merge into t using (select distinct id from u) s on t.id = s.id "
            "when matched then delete when not matched then insert values (s.id, 0)"
        ),
        run("insert all into u (id) values (id) into t select * from t"),
        run("execute immediate 'delete from u where id = 1'"),
        run("insert into u values (null)"),
        run("insert into u values (-1)"),
        run("copy into @%t from t"),
        lambda cursor: (cursor.execute("copy into t").rowcount, cursor.stats),
        run("truncate table t"),
    )


def test_results_and_their_descriptions(agree):
    agree(
        run(EVERY_TYPE),
        run(f"{EVERY_TYPE} where false"),
        lambda cursor: cursor.connection.cursor(DictCursor).execute('select 1 as a, 2 as "b"'),
        lambda cursor: cursor.execute("select seq4() from table(generator(rowcount => 5))").fetchone(),
        lambda cursor: (cursor.fetchmany(), cursor.fetchmany(2), cursor.rownumber, list(cursor)),
        lambda cursor: cursor.fetchmany(-1),
        lambda cursor: cursor.scroll(1),
        lambda cursor: (cursor.nextset(), cursor.rowcount, cursor.fetchone(), cursor.lastrowid),
        lambda cursor: cursor.connection.cursor().fetchall(),
        lambda cursor: cursor.execute("  "),
        lambda cursor: cursor.execute(" select %s\n", ["a'b"]).query,
        run("select 1", colour="red"),
        run("alter session set timezone = 'Asia/Tokyo'"),
        run("select '2026-01-01'::timestamp_ltz"),
        lambda cursor: (cursor.timezone, cursor.date_output_format, cursor.timestamp_tz_output_format),
        run("select to_char('2026-01-02'::date)", _statement_params={"DATE_OUTPUT_FORMAT": "DD.MM.YY"}),
        run("select to_char('2026-01-02'::date)"),
        run("create table t (n int)"),
        run("desc t"),
    )


@pytest.mark.parametrize("options", [{}, {"arrow_number_to_decimal": True}])
def test_arrow_and_pandas(agree, options):
    far = "select '9999-12-31'::timestamp_ntz as far, null::number(5, 1) as n"
    agree(
        lambda cursor: cursor.execute(EVERY_TYPE).fetch_arrow_all(),
        lambda cursor: cursor.fetch_arrow_all(force_microsecond_precision=True),
        lambda cursor: cursor.fetch_pandas_all(),
        lambda cursor: list(cursor.fetch_pandas_batches()),
        lambda cursor: [(part.rowcount, list(part), part.to_arrow()) for part in cursor.get_result_batches()],
        lambda cursor: cursor.execute(far).fetch_arrow_all(),
        lambda cursor: cursor.execute(f"{EVERY_TYPE} where false").fetch_arrow_all(),
        lambda cursor: list(cursor.fetch_pandas_all().columns),
        lambda cursor: kind_of_failure(cursor.execute("show tables").fetch_pandas_all),
        **options,
    )


def test_numpy_values(agree):
    agree(run(EVERY_TYPE), numpy=True)


def test_describe(agree):
    def describe(*arguments):
        return lambda cursor: (cursor.describe(*arguments), cursor.fetchall())

    agree(
        run("create table t (n number(5))"),
        describe(EVERY_TYPE),
        describe("select n, 1 / 0, ? as given, ? as missing from t", ["abc"]),
        describe("insert into t values (1)"),
        describe("drop table t"),
        describe("show tables"),
        describe("select nope from t"),
        run("select count(*) from t"),
        paramstyle="qmark",
    )


def time_out(cursor):
    """The connector says that it timed out only if its timer's thread ends before the answer comes."""
    with pytest.raises(Exception, match="SQL execution canceled") as caught:
        cursor.execute(ENDLESS, timeout=0.2)
    if type(cursor).__module__.startswith("snowemu"):
        assert "cancelled by the client due to a timeout" in caught.value.msg
    return type(caught.value).__name__, caught.value.errno, caught.value.sqlstate


def test_errors(agree):
    agree(
        run("select * from missing"),
        run("selec 1"),
        run("select 1 / 0"),
        run("select 1; select 2"),
        run("select 1; select 2", num_statements=3),
        run("select 1; select nope", num_statements=0),
        run("create stage s file_format = (type = csv) file_format = (type = csv)"),
        time_out,
        lambda cursor: cursor.connection.autocommit("yes"),
        lambda cursor: cursor.connection.get_query_status("no id"),
        lambda cursor: (cursor.close(), cursor.close(), cursor.is_closed()),
        run("select 1"),
    )


def test_scripts(agree):
    script = "select 1; -- one\nselect ';';\n"
    agree(
        lambda cursor: [each.fetchall() for each in cursor.connection.execute_string(script)],
        lambda cursor: [
            each.query for each in cursor.connection.execute_string(script, remove_comments=True)
        ],
        lambda cursor: cursor.connection.execute_string("begin let x := 1; return x; end;"),
        lambda cursor: next(cursor.connection.execute_stream(io.StringIO("select 1; oops"))),
        run("create procedure twice(n int) returns int language sql as $$ begin return 2 * n; end $$"),
        lambda cursor: (cursor.callproc("twice", (4,)), cursor.fetchall()),
    )


def finished(cursor, sql, **options):
    """The id of an asynchronous query, once it has ended."""
    query_id = cursor.execute_async(sql, **options)["queryId"]
    assert query_id == cursor.sfqid
    while cursor.connection.is_still_running(cursor.connection.get_query_status(query_id)):
        clock.sleep(0.01)
    return query_id


def test_asynchronous_queries(agree):
    def results(sql, **options):
        def action(cursor):
            later = cursor.connection.cursor()
            later.get_results_from_sfqid(finished(cursor, sql, **options))
            return (
                later.description,
                later.fetchall(),
                later.description,
                later.rowcount,
                bool(later.nextset()),
            )

        return action

    def canceled(cancel):
        def action(cursor):
            query_id = cursor.execute_async(ENDLESS)["queryId"]
            answer = cancel(cursor, query_id)
            finished(cursor, "select 1")
            return answer, cursor.connection.get_query_status(query_id), cursor.abort_query(query_id)

        return action

    agree(
        run("create table t (n int)"),
        results("select 1 as a, 2 as a"),
        results("insert into t values (1), (2)"),
        results("select 1; select 2", num_statements=2),
        lambda cursor: kind_of_failure(lambda: results("select 1 / 0")(cursor)),
        lambda cursor: cursor.connection.cursor().query_result(finished(cursor, "delete from t")),
        lambda cursor: cursor.connection.get_query_status(str(uuid.uuid4())),
        canceled(lambda cursor, query_id: cursor.abort_query(query_id)),
        canceled(lambda cursor, query_id: cursor.execute(f"call system$cancel_query('{query_id}')").rowcount),
    )


def test_put_from_a_stream(agree):
    def put(sql):
        def action(cursor):
            [row] = cursor.execute(sql, file_stream=io.BytesIO(b"1,a\n2,b\n")).fetchall()
            return row[:3], row[4:7], cursor.rowcount, cursor.is_file_transfer

        return action

    agree(
        run("create stage files"),
        put("put file://nowhere/rows.csv @files/in"),
        put("put 'file://plain.csv' @files/in auto_compress = false"),
        run("select metadata$filename, $1, $2 from @files order by 1, 2"),
    )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"chunk_size": 1, "compression": "snappy", "bulk_upload_chunks": True},
        {"overwrite": True, "table_type": "temporary", "quote_identifiers": False},
    ],
)
def test_write_pandas(agree, options):
    frame = pandas.DataFrame({"id": [1, 2], "name": ["a", None], "price": [1.5, None], "at": [NOON, NOON]})

    def write(**more):
        return lambda cursor: write_pandas(
            cursor.connection, frame, "T", use_logical_type=True, **options, **more
        )[:3]

    agree(write(auto_create_table=True), write(), run("select * from t order by 1"), run("describe table t"))


def test_the_connection(agree):
    names = "account database schema role warehouse login_timeout application is_pyformat snowflake_version"
    agree(
        lambda cursor: [getattr(cursor.connection, name) for name in names.split()],
        lambda cursor: cursor.connection.ProgrammingError,
        lambda cursor: cursor.execute("show parameters like 'query_tag'").fetchone()[1],
        lambda cursor: (
            cursor.connection.is_valid(),
            cursor.connection.close(),
            cursor.connection.is_valid(),
        ),
        lambda cursor: (cursor.connection.database, cursor.connection.rest),
        lambda cursor: cursor.connection.cursor(),
        lambda cursor: cursor.connection.commit(),
        run("select 1"),
        account="acme",
        login_timeout=20,
        session_parameters={"query_tag": "nightly", "CLIENT_MEMORY_LIMIT": 100},
    )
