import subprocess
import sys

import pytest

import snowemu

resource = pytest.importorskip("resource")

# A limit on the size of files stands in for a full disk.
FILL_THE_DISK = """
import resource, signal, sys, snowemu

signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
connection = snowemu.connect(sys.argv[1])
print(connection.cursor().execute("insert into t values (2, 'before the disk filled')").sfqid)
resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, resource.RLIM_INFINITY))
if sys.argv[3] == "explicit":
    connection.cursor().execute("begin")
try:
    rows = f"table(generator(rowcount => {sys.argv[2]}))"
    connection.cursor().execute(f"insert into t select 3, uuid_string() from {rows}")
except snowemu.OperationalError as error:
    print(error)
resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
connection.cursor().execute("insert into t values (4, 'after room was made')")
connection.commit()
connection.close()
"""


@pytest.fixture
def path(tmp_path):
    with snowemu.connect(tmp_path / "account.duckdb") as connection:
        connection.execute_string("create table t (n int, note text); insert into t values (1, 'first')")
    return tmp_path / "account.duckdb"


@pytest.mark.parametrize(("rows", "transaction"), [(60_000, "autocommit"), (600_000, "explicit")])
def test_a_full_disk_fails_the_statement_and_loses_nothing(path, rows, transaction):
    done = subprocess.run(
        [sys.executable, "-c", FILL_THE_DISK, path, str(rows), transaction], capture_output=True, text=True
    )
    assert "The statement failed and changed nothing" in done.stdout, done.stderr
    assert done.returncode == 0, done.stderr
    with snowemu.connect(path) as connection:
        assert connection.cursor().execute("select n from t order by n").fetchall() == [(1,), (2,), (4,)]
        earlier = f"select n from t before(statement => '{done.stdout.split()[0]}')"
        assert connection.cursor().execute(earlier).fetchall() == [(1,)]


def test_a_read_only_file_is_refused_and_left_alone(path):
    before = path.read_bytes()
    path.chmod(0o444)
    program = """
import os, sys, snowemu
snowemu.connect(sys.argv[1] + ".other").close()  # another user may be unable to import what that takes
if os.geteuid() == 0:
    os.seteuid(65534)
snowemu.connect(sys.argv[1])
"""
    done = subprocess.run([sys.executable, "-c", program, path], capture_output=True, text=True)
    assert "OperationalError: Cannot open" in done.stderr
    assert "Permission denied" in done.stderr
    assert path.read_bytes() == before
