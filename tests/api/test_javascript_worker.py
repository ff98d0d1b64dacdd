"""Users' JavaScript cannot hang or break the account, and its errors show the user's own lines."""

import importlib.util
import threading

import pytest

import snowemu

FUNCTION = "CREATE FUNCTION js(code STRING) RETURNS STRING LANGUAGE JAVASCRIPT AS 'return Function(CODE)()'"
PROCEDURE = "WITH p AS PROCEDURE () RETURNS STRING LANGUAGE JAVASCRIPT AS $${}$$ CALL p()"


@pytest.fixture
def cursor():
    with snowemu.connect() as connection:
        cursor = connection.cursor()
        cursor.execute(FUNCTION)
        cursor.execute("CREATE TABLE t AS SELECT 'first' AS s")
        yield cursor


def insert(cursor, code):
    cursor.execute("INSERT INTO t SELECT js(column1) FROM VALUES ('return 1'), (%s)", [code])


def assert_whole(cursor):
    assert cursor.execute("SELECT s, js('return 2') FROM t").fetchall() == [("first", "2")]


def test_a_timeout_ends_an_endless_loop_that_catches_errors(cursor):
    cursor.execute("ALTER SESSION SET STATEMENT_TIMEOUT_IN_SECONDS = 1")
    body = """
        snowflake.execute({sqlText: 'BEGIN'});
        for (;;) try { snowflake.execute({sqlText: 'DELETE FROM t'}); } catch (error) {}"""
    with pytest.raises(snowemu.ProgrammingError, match="timeout"):
        cursor.execute(PROCEDURE.format(body))
    cursor.execute("ALTER SESSION UNSET STATEMENT_TIMEOUT_IN_SECONDS")
    assert_whole(cursor)


def test_a_cancel_ends_an_endless_loop(cursor):
    ended = threading.Event()

    def cancel():
        while not ended.wait(0.3):
            cursor.connection.cancel()

    canceler = threading.Thread(target=cancel)
    canceler.start()
    try:
        with pytest.raises(snowemu.ProgrammingError, match="canceled"):
            insert(cursor, "for (;;);")
    finally:
        ended.set()
        canceler.join()
    assert_whole(cursor)


@pytest.mark.parametrize(
    "code",
    [
        "const all = []; for (;;) all.push('x'.repeat(1e6).split(''));",
        "let chain; for (;;) chain = [chain, 1, 2, 3, 4, 5, 6, 7];",
        "try { new Uint8Array(1e9).fill(1); } catch (error) { return 'caught'; }",
    ],
)
def test_exhausted_memory_fails_the_statement(cursor, monkeypatch, code):
    monkeypatch.setenv("SNOWEMU_ROUTINE_MEMORY_MB", "150")
    with pytest.raises(snowemu.ProgrammingError, match=r"(?s)out of memory error.*more than 150 MB"):
        insert(cursor, code)
    assert_whole(cursor)


def test_one_query_leaves_no_global_for_the_next(cursor):
    cursor.execute("SELECT js('left = 1')")
    assert cursor.execute("SELECT js('return typeof left')").fetchone() == ("undefined",)


def test_a_stack_has_only_the_users_lines(cursor):
    body = "function fail() {\n  throw new Error('no');\n}\n[1].forEach(function each() {\n  fail();\n});"
    with pytest.raises(snowemu.ProgrammingError) as raised:
        cursor.execute(PROCEDURE.format(body))
    assert raised.value.msg.splitlines() == [
        "JavaScript execution error: Uncaught Error: no in P at '  throw new Error('no');' position 2",
        "stackstrace: ",
        "fail line: 2",
        "each line: 5",
        "P line: 4",
    ]


def test_a_call_without_the_extra_says_how_to_install_it(cursor, monkeypatch):
    find_spec = importlib.util.find_spec
    monkeypatch.setattr(
        importlib.util, "find_spec", lambda name: None if name == "quickjs" else find_spec(name)
    )
    cursor.execute(FUNCTION.replace("CREATE", "CREATE OR REPLACE"))
    with pytest.raises(snowemu.NotSupportedError, match=r'pip install "dbt-snowemu\[javascript\]"'):
        cursor.execute("SELECT js('return 1')")
