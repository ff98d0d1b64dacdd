"""An account file of each released format opens, whole. These files are never made again."""

import lzma
import subprocess
import sys
from collections import Counter
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from pathlib import Path

import duckdb
import pytest

import snowemu
from snowemu.engine.storage import migrations
from snowemu.engine.storage.account_file import AccountFile

KILLED_BEFORE_COMMIT = """
import os, sys
import snowemu
from snowemu.engine.storage import migrations

class Doomed:
    def __init__(self, connection):
        self.begin, self.execute = connection.begin, connection.execute

    def commit(self):
        os._exit(9)

migrate = migrations.migrate
migrations.migrate = lambda connection: migrate(Doomed(connection))
snowemu.connect(sys.argv[1])
"""


def unpacked(name, folder):
    packed = Path(__file__).parent / "accounts" / f"{name}.duckdb.xz"
    path = folder / "account.duckdb"
    path.write_bytes(lzma.decompress(packed.read_bytes()))
    return path


@pytest.fixture
def format_1(tmp_path):
    return unpacked("format_1", tmp_path)


def layout_of(path):
    """The version, and the tables that are the format's own."""
    with duckdb.connect(path, read_only=True) as raw:
        own = """select table_name, column_name, data_type from duckdb_columns()
            where table_name = 'journal' or table_name like 'snowemu%' order by all"""
        return raw.execute("select version from snowemu_format").fetchall(), raw.execute(own).fetchall()


def notes_in(path):
    with snowemu.connect(path) as connection:
        return connection.cursor().execute("select note from things").fetchall()


def test_a_migrated_file_is_laid_out_as_a_new_one(format_1, tmp_path):
    snowemu.connect(format_1).close()
    snowemu.connect(tmp_path / "new.duckdb").close()
    assert layout_of(format_1) == layout_of(tmp_path / "new.duckdb")
    assert notes_in(format_1) == [("second",)]


def test_a_failed_migration_changes_nothing(format_1, monkeypatch):
    before = format_1.read_bytes(), layout_of(format_1)
    with monkeypatch.context() as patch:
        patch.setitem(migrations.STEPS, 2, migrations.STEPS[2] + "; select error('the disk is full')")
        with pytest.raises(snowemu.OperationalError, match=r"Cannot upgrade .*the disk is full"):
            snowemu.connect(format_1)
    assert (format_1.read_bytes(), layout_of(format_1)) == before
    assert notes_in(format_1) == [("second",)]


def test_a_killed_migration_changes_nothing(format_1):
    before = format_1.read_bytes(), layout_of(format_1)
    assert subprocess.run([sys.executable, "-c", KILLED_BEFORE_COMMIT, format_1]).returncode == 9
    assert (format_1.read_bytes(), layout_of(format_1)) == before
    assert notes_in(format_1) == [("second",)]


def test_copying_a_read_only_file_migrates_only_the_copy(format_1, tmp_path):
    before = format_1.read_bytes()
    format_1.chmod(0o444)
    with AccountFile(format_1) as original:
        original.copy_to(tmp_path / "copy.duckdb")
    assert notes_in(tmp_path / "copy.duckdb") == [("second",)]
    assert format_1.read_bytes() == before


def test_a_feature_of_a_later_release_is_refused(tmp_path):
    path = tmp_path / "account.duckdb"
    snowemu.connect(path).close()
    with duckdb.connect(path) as raw:
        raw.execute("insert into snowemu_features values ('vectors')")
    with pytest.raises(snowemu.OperationalError, match="holds vectors, which this snowemu cannot read"):
        snowemu.connect(path)


@pytest.mark.parametrize(
    ("fraction", "features"), [("123456000", []), ("123456789", [("times with nanoseconds",)])]
)
def test_only_stored_nanoseconds_are_a_feature_of_the_file(tmp_path, fraction, features):
    path = tmp_path / "account.duckdb"
    with snowemu.connect(path) as connection:
        connection.execute_string(f"""
            create table t as select '2026-01-01 00:00:00.{fraction}'::timestamp as at;
            insert into t select dateadd(ns, -1, dateadd(ns, 1, at)) from t""")
    with duckdb.connect(path) as raw:
        assert raw.execute("select name from snowemu_features").fetchall() == features
    with snowemu.connect(path) as connection:
        assert connection.cursor().execute("select to_char(at, 'FF9') from t").fetchall() == [(fraction,)] * 2


def test_format_1(format_1):
    with snowemu.connect(format_1) as connection:

        def rows(sql):
            return connection.execute_string(sql)[-1].fetchall()

        moment = datetime(2026, 2, 3, 4, 5, 6)
        assert rows(
            "select * exclude doc, typeof(doc:day), typeof(doc:list[2]), doc:list[1]::float from things"
        ) == [
            (
                *(
                    1,
                    Decimal("2.50"),
                    0.5,
                    "second",
                    b"\x00\xff",
                    True,
                    date(2026, 2, 3),
                    time(4, 5, 6),
                    moment,
                ),
                moment.replace(tzinfo=timezone.utc),
                moment.replace(tzinfo=timezone(timedelta(hours=5, minutes=30))),
                *("DATE", "DOUBLE", 2.5),
            )
        ]
        assert rows("select n, twice(21), (select note from notes) from huge") == [(10**20 - 1, 42, "SECOND")]
        assert rows("select note from things at (offset => -60)") == [("first",)]
        assert rows("undrop table dropped; select n from dropped") == [(7,)]
        assert rows(
            """show grants on table things ->> select "privilege" from $1 where "grantee_name" = 'READER'"""
        ) == [("SELECT",)]
        assert rows("copy into loaded from @files; select (select count(*) from loaded), $1 from @files") == [
            (1, "first")
        ]

        assert rows("call add_thing('third'); select max(id) from things") == [(100,)]
        connection.advance("10 minutes")
        assert rows("select * from log order by 1, 2") == [
            ("first", "DELETE"),
            ("first", "INSERT"),
            ("second", "INSERT"),
            ("third", "INSERT"),
        ]
        assert rows("select * from totals order by 1") == [("second", Decimal("2.50")), ("third", None)]
        assert rows(
            "select count(*) from table(information_schema.task_history()) where state = 'SUCCEEDED'"
        ) == [(2,)]
        # The file had no running totals, so these are added to the ones that the last refresh worked out.
        rows("insert into things (note, price) values ('second', 1); alter dynamic table totals refresh")
        assert rows("select * from totals order by 1") == [("second", Decimal("3.50")), ("third", None)]


def test_the_dynamic_tables_of_format_1_go_on_refreshing(tmp_path):
    with snowemu.connect(unpacked("format_1_dynamic_tables", tmp_path)) as connection:

        def rows(sql):
            return connection.execute_string(sql)[-1].fetchall()

        names = [name for (name,) in rows('show dynamic tables ->> select "name" from $1')]
        assert len(names) == 14

        def refresh_and_compare():
            rows(f"alter dynamic table {', '.join(names)} refresh")
            for name in names:
                assert Counter(rows(f"select * from {name}")) == Counter(rows(f"select * from {name}_query"))

        refresh_and_compare()
        # The upgrade itself changes no row: streams show only that order 4 went up by 1, and 199 went.
        assert rows(
            "select id, amount, metadata$action, metadata$isupdate from joined_changes order by 1, 2"
        ) == [
            (4, Decimal("5.00"), "DELETE", True),
            (4, Decimal("6.00"), "INSERT", True),
            (199, Decimal("248.75"), "DELETE", False),
        ]
        assert rows("select name, count_if(metadata$isupdate) from summed_changes group by 1 order by 1") == [
            ("c19", 2),
            ("c4", 2),
        ]
        rows("""
            update orders set customer_id = 3, amount = null, weight = 0.5 where id in (6, 52);
            insert into orders select 500, 41, 2, 3, placed, doc from orders where id = 8;
            update customers set name = 'c1', tier = 'rare' where id = 9;
            delete from customers where id = 10""")
        refresh_and_compare()
