"""Only the same user can attach, and a record leads nowhere else. All sockets here are the tests' own."""

import json
import os
import stat
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from multiprocessing import AuthenticationError
from multiprocessing.connection import deliver_challenge
from pathlib import Path

import pytest

import snowemu
from snowemu.engine import AccountFile, Host
from snowemu.engine.attachment.access import Entrance, read_ticket
from snowemu.waiting import Holder


@pytest.fixture
def address(shared):
    return json.loads(Path(f"{shared}.holder").read_text())["address"]


def test_the_secret_is_in_a_private_folder_and_not_beside_the_account(shared, address):
    assert stat.S_IMODE(Path(address).stat().st_mode) == 0o700
    assert stat.S_IMODE(Path(address, "ticket.json").stat().st_mode) == 0o600
    assert json.loads(Path(f"{shared}.holder").read_text()).keys() == {"pid", "command", "address"}


def test_a_wrong_secret_is_turned_away_and_harms_nobody(shared, address):
    with pytest.raises(AuthenticationError):
        replace(read_ticket(address, shared), secret=b"wrong").connect(60)
    snowemu.connect(shared, wait=0).close()


def test_a_listener_that_cannot_prove_the_secret_is_not_trusted(tmp_path):
    entrance = Entrance(tmp_path / "a.duckdb")
    with ThreadPoolExecutor() as pool:
        connecting = pool.submit(entrance.ticket.connect, 60)
        with entrance.listener.accept() as line:
            deliver_challenge(line, b"client" + entrance.ticket.secret)
            line.recv_bytes()
            line.send_bytes(bytes(16))
            assert isinstance(connecting.exception(), AuthenticationError)
    entrance.close()


def test_a_record_that_names_another_accounts_holder_is_not_followed(tmp_path, address):
    with AccountFile(tmp_path / "a.duckdb") as file:
        file.record.write(address)
        with pytest.raises(snowemu.OperationalError, match="is in use by"):
            snowemu.connect(file.path, wait=0)


def test_a_folder_that_is_not_the_users_alone_is_not_trusted(tmp_path, monkeypatch):
    account = tmp_path / "a.duckdb"
    entrance = Entrance(account)
    assert read_ticket(entrance.address, account) == entrance.ticket
    (tmp_path / "link").symlink_to(entrance.address)
    assert read_ticket(str(tmp_path / "link"), account) is None
    with monkeypatch.context() as patch:
        patch.setattr(os, "geteuid", lambda: os.getuid() + 1)
        assert read_ticket(entrance.address, account) is None
    os.chmod(entrance.address, 0o770)
    assert read_ticket(entrance.address, account) is None
    entrance.close()


def test_another_version_is_named_and_not_attached_to(shared, monkeypatch):
    monkeypatch.setattr("snowemu.engine.attachment.access.VERSION", "snowemu 99")
    with pytest.raises(snowemu.OperationalError, match=r"which runs snowemu .* cannot admit snowemu 99"):
        snowemu.connect(shared, wait=0)


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        (["/bin/snowemu", "serve", "--password", "hunter2"], "snowemu serve"),
        (["/lib/snowemu/__main__.py", "sql", "-c", "select 'hunter2'"], "snowemu sql"),
        (["/bin/dbt", "--vars", "{key: hunter2}", "run"], "dbt"),
        (["etl.py", "hunter"], "python etl.py"),
    ],
)
def test_a_holder_is_named_without_its_arguments(monkeypatch, arguments, shown):
    monkeypatch.setattr("sys.argv", arguments)
    monkeypatch.setattr("sys.executable", "/bin/python")
    assert Holder.this_process().command == shown


def test_a_holder_that_cannot_listen_warns_and_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", "/no/such/folder")
    warnings = []
    with snowemu.connect(tmp_path / "a.duckdb") as connection, Host(connection.session, warnings.append):
        assert connection.cursor().execute("select 1").fetchall() == [(1,)]
    assert warnings[0].startswith("Other processes cannot attach")
