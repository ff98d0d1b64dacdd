"""The DuckDB database of an open account, in a file or in memory."""

from __future__ import annotations

import tempfile
import threading
import uuid
from contextlib import ExitStack
from pathlib import Path

import duckdb

from snowemu.engine.base.names import quote
from snowemu.engine.storage import failures, resources
from snowemu.engine.storage.account_file import AccountFile, new_account
from snowemu.engine.storage.resources import Resources
from snowemu.engine.storage.sql_text import string_sql
from snowemu.exceptions import OperationalError

Connection = duckdb.DuckDBPyConnection

_CONNECTION_SETTINGS = (
    # A statement's DuckDB snapshot must be fixed before it asks which stamps to hide.
    "SET immediate_transaction_mode = true",
    "SET TimeZone = 'UTC'",
    "SET max_expression_depth = 10000",
    "SET arrow_large_buffer_size = true",  # or a batch could hold only 2 GB of text
    "SET enable_progress_bar = false",
)


class Database:
    def __init__(self, path: Path | None) -> None:
        """Open the file, creating it if it is missing. With no path the account lives in memory."""
        self.path = path
        self._given = Resources()
        self._mutex = threading.Lock()
        with ExitStack() as held:
            self.file = held.enter_context(AccountFile(path)) if path else None
            spill = self.file.spill_folder if self.file else Path(held.enter_context(_private_folder()))
            root = self.file.open() if self.file else new_account(":memory:")
            self._root = held.enter_context(root)
            self._usual = _configure(root, spill)
            self._held = held.pop_all()

    def limit(self, wanted: Resources) -> None:
        """The first value that is given for a setting holds until the account is closed."""
        with self._mutex:
            together = self._given.together_with(wanted)
            if together == self._given:
                return
            try:
                with self.connect() as connection:
                    _apply(connection, wanted)
            except duckdb.Error as error:
                raise failures.translate(error) from None
            self._given = together

    def lower_default_memory(self, most: int) -> None:
        """A `memory_limit` that was given stands."""
        if self._given.memory_limit is None:
            self.limit(Resources(min(most, self._usual.memory_limit or most)))

    def connect(self) -> Connection:
        connection = self._root.cursor()
        connection.execute(";".join(_CONNECTION_SETTINGS))
        return connection

    def copy_to(self, destination: Path) -> None:
        """Write a new file that holds what a crash at this instant would leave. Sessions go on meanwhile."""
        alias = f"copy_{uuid.uuid4().hex}"
        with self.connect() as connection:
            [(name,)] = connection.execute("SELECT current_database()").fetchall()
            connection.execute(f"ATTACH {string_sql(str(destination))} AS {alias}")
            try:
                connection.execute(f"COPY FROM DATABASE {quote(name)} TO {alias}")
            finally:
                connection.execute(f"DETACH {alias}")

    def close(self) -> None:
        self._held.close()


def _private_folder() -> tempfile.TemporaryDirectory[str]:
    try:
        return tempfile.TemporaryDirectory(prefix="snowemu-", ignore_cleanup_errors=True)
    except OSError as error:
        raise OperationalError(
            f"Cannot use the temporary folder, which TMPDIR sets: {error.strerror}."
        ) from None


def _configure(root: Connection, spill: Path) -> Resources:
    [(memory, threads)] = root.execute(
        f"SET temp_directory = {string_sql(str(spill))};"
        "SELECT current_setting('memory_limit'), current_setting('threads')"
    ).fetchall()
    usual = resources.defaults(memory, threads)
    _apply(root, Resources(usual.memory_limit) if usual.engine_threads == threads else usual)
    return usual


def _apply(connection: Connection, wanted: Resources) -> None:
    if wanted.memory_limit:
        connection.execute(f"SET memory_limit = '{wanted.memory_limit} bytes'")
    if wanted.engine_threads:
        connection.execute(f"SET threads = {wanted.engine_threads}")
