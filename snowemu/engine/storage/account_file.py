"""The file that holds an account: its lock, and making, copying, replacing and deleting it safely."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import duckdb

from snowemu.engine.storage import migrations
from snowemu.engine.storage.holder_record import HolderRecord
from snowemu.engine.storage.layout import FEATURES, FORMAT_VERSION
from snowemu.exceptions import OperationalError
from snowemu.waiting import Holder, InUseError

Connection = duckdb.DuckDBPyConnection

_CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "disabled_optimizers": "projection_placement",  # quadratic in the columns, and gains TPC-H nothing
}
_EMPTY_ACCOUNT = (
    f"CREATE TABLE snowemu_format AS SELECT {FORMAT_VERSION} AS version;"
    "CREATE TABLE snowemu_features (name VARCHAR);"
    "CREATE TABLE journal (seq BIGINT, key VARCHAR, body VARCHAR)"
)
_MAGIC = slice(8, 12), b"DUCK"
_LOG_SUFFIXES = (".wal", ".wal.checkpoint", ".wal.recovery")
"""DuckDB's write-ahead logs. After a crash they hold commits that the file itself lacks."""


class _UnreadableError(OperationalError):
    """The file is damaged, or is of a newer format."""


def new_account(location: Path | str) -> Connection:
    return duckdb.connect(str(location), config=_CONFIG).execute(_EMPTY_ACCOUNT)


class AccountFile:
    """The sole right to an account's path, until it is released. The file need not exist.

    The lock is on a file beside it. DuckDB's own will not do, as POSIX drops that whenever the process closes
    any descriptor of the file, for instance after copying it.
    """

    def __init__(self, path: Path) -> None:
        """If another process has the right, this fails at once. `Patience` waits for it."""
        import portalocker

        self.path = path.resolve()
        self.spill_folder = Path(f"{self.path}.tmp")
        """Where DuckDB puts what does not fit in memory. It makes the folder if need be, and removes it."""
        self.record = HolderRecord(self.path)
        self._lock = portalocker.TemporaryFileLock(f"{self.path}.lock", timeout=0)
        self._remove_record: Callable[[], object] = lambda: None
        with self._failing_to("open"):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not os.access(self.path.parent, os.W_OK):
                return  # nothing can be committed here without a log, but the account can still be copied
            try:
                self._lock.acquire()
            except portalocker.LockException:
                raise InUseError.of(self.path, self.record.read()) from None
        self.record.write()
        self._remove_record = weakref.finalize(self, self.record.remove)  # also if the program just exits

    def release(self) -> None:
        self._remove_record()
        self._lock.release()

    def __enter__(self) -> AccountFile:
        return self

    def __exit__(self, *details: object) -> None:
        self.release()

    def open(self) -> Connection:
        """Connect to the file. A missing one is created, and one of an earlier format is migrated."""
        with self._failing_to("open"):
            self._delete_spilled()
            if not self.path.exists():
                with self._replacement(self.path) as draft:
                    new_account(draft).close()
            return self._connect(migrate=True)

    def copy_to(self, destination: Path) -> None:
        """Make one file with every commit, which appears whole or not at all. The original is only read."""
        with self._failing_to("copy"), self._replacement(destination) as draft, self._connect(read_only=True):
            for suffix in ("", *_LOG_SUFFIXES):
                if Path(f"{self.path}{suffix}").exists():
                    shutil.copyfile(f"{self.path}{suffix}", f"{draft}{suffix}")
            draft.chmod(self.path.stat().st_mode | 0o600)

    def replace_with(self, other: Path) -> None:
        """Put a closed account of the same file system in this one's place, in one step."""
        with self._failing_to("replace"):
            if self.path.exists():
                self._connect().close()  # which empties the logs, and fails if a plain DuckDB has the file
            _move(other, self.path)

    def delete(self) -> None:
        """A damaged account can be deleted, but no other kind of file, and none that is in use."""
        with self._failing_to("delete"):
            if self.path.exists():
                with suppress(_UnreadableError):
                    self._connect().close()
                self.path.unlink()
            _delete_logs(self.path)
            self._delete_spilled()

    def _delete_spilled(self) -> None:
        """Clear up after a process that was killed."""
        with suppress(OSError):
            for file in self.spill_folder.glob("duckdb_temp_*"):
                file.unlink()
            self.spill_folder.rmdir()

    @contextmanager
    def _replacement(self, destination: Path) -> Iterator[Path]:
        """A path to write an account to, so that a crash cannot leave half a file at the destination."""
        with tempfile.TemporaryDirectory(dir=destination.parent) as folder:
            draft = Path(folder) / destination.name
            yield draft
            _move(draft, destination)

    def _connect(self, *, read_only: bool = False, migrate: bool = False) -> Connection:
        self._check_magic()
        with ExitStack() as unless_accepted:
            connection = unless_accepted.enter_context(self._connect_duckdb(read_only))
            unless_accepted.callback(connection.execute, "PRAGMA disable_checkpoint_on_shutdown")
            self._check_format(connection)
            if migrate:
                with self._failing_to("upgrade"):
                    migrations.migrate(connection)
            unless_accepted.pop_all()
        return connection

    def _connect_duckdb(self, read_only: bool) -> Connection:
        """A program that knows nothing of our lock, such as DuckDB's shell, may have the file."""
        try:
            return duckdb.connect(str(self.path), read_only, _CONFIG)
        except duckdb.Error as error:
            reason = _first_line(error)
        if "WAL does not match" in reason:
            raise _UnreadableError(
                f"Cannot open {self.path}: {self.path.name}.wal beside it is the log of another account. "
                "Move that log away, or put back the file that it belongs to."
            )
        if "Could not set lock" not in reason:
            raise _UnreadableError(f"Cannot open {self.path}: {reason}")
        named = re.search(r"held in (.*?) ?\(PID (\d+)\)", reason)
        raise InUseError.of(self.path, Holder(int(named[2]), Path(named[1]).name) if named else None)

    def _check_magic(self) -> None:
        """DuckDB would take a CSV, Parquet or SQLite file for a database of its own."""
        place, magic = _MAGIC
        with self.path.open("rb") as file:
            if file.read(place.stop)[place] != magic:
                raise self._not_an_account()

    def _check_format(self, connection: Connection) -> None:
        found = connection.execute("SELECT 1 FROM duckdb_tables() WHERE table_name = 'snowemu_format'")
        if not found.fetchall():
            raise self._not_an_account()
        version = migrations.format_version(connection)
        if version > FORMAT_VERSION:
            raise _UnreadableError(
                f"{self.path} has account format {version}, and this snowemu reads up to format "
                f"{FORMAT_VERSION}. Upgrade dbt-snowemu to open it."
            )
        # A later release notes here what it has stored that this one would misread.
        listed = connection.execute("SELECT name FROM snowemu_features").fetchall() if version > 1 else []
        if unknown := [name for (name,) in listed if name not in FEATURES]:
            raise _UnreadableError(
                f"{self.path} holds {unknown[0]}, which this snowemu cannot read. "
                "Upgrade dbt-snowemu to open it."
            )

    def _not_an_account(self) -> OperationalError:
        return OperationalError(
            f"{self.path} is not a snowemu account file. Choose another path, or move the file."
        )

    @contextmanager
    def _failing_to(self, action: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise OperationalError(f"Cannot {action} {self.path}: {error.strerror}.") from None
        except duckdb.Error as error:
            raise OperationalError(f"Cannot {action} {self.path}: {_first_line(error)}") from None


def _move(source: Path, destination: Path) -> None:
    """One rename, made once the source needs no log and is safely on disk."""
    if any(Path(f"{source}{suffix}").exists() for suffix in _LOG_SUFFIXES):
        with duckdb.connect(str(source), config=_CONFIG) as connection:
            connection.execute("CHECKPOINT")
    with source.open("r+b") as file:
        os.fsync(file.fileno())
    _delete_logs(destination)
    source.replace(destination)


def _delete_logs(path: Path) -> None:
    """A log means nothing without its file, and DuckDB refuses any other file that it finds it beside."""
    for suffix in _LOG_SUFFIXES:
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def _first_line(error: duckdb.Error) -> str:
    return str(error).partition("\n")[0]
