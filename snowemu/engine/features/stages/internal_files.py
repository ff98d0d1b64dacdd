"""The files of internal stages, which lie in the account's DuckDB file. No transaction takes them back."""

from __future__ import annotations

import hashlib
import threading
import uuid
from datetime import timezone
from typing import Any

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.features.stages.files import StagedFile
from snowemu.engine.parser.grammar import Statement
from snowemu.engine.runtime.account import Account
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.results import Result
from snowemu.engine.storage.store import duckdb_transaction

_CREATE = """CREATE TABLE IF NOT EXISTS staged_files (owner VARCHAR, path VARCHAR, size BIGINT,
    modified TIMESTAMP, md5 VARCHAR, content BLOB)"""
_ONE_FILE = "FROM staged_files WHERE owner = ? AND path = ?"


class InternalFiles:
    """An owner is the id of a stage or a table, or `~` and the name of a user."""

    def __init__(self, account: Account) -> None:
        self._account = account
        self._mutex = threading.RLock()
        self._swept_revision = -1
        self._owners: set[str] = set()
        if not account.is_new and self._query("FROM duckdb_tables() WHERE table_name = 'staged_files'"):
            self._owners = {owner for (owner,) in self._query("SELECT DISTINCT owner FROM staged_files")}

    def query(self, statement: str, owner: str, path: str) -> list[tuple[Any, ...]]:
        with self._mutex:
            return self._query(statement, owner, path) if owner in self._owners else []

    def put(self, owner: str, path: str, content: bytes, checksum: str) -> None:
        now = self._account.clock.now().astimezone(timezone.utc).replace(tzinfo=None)
        row = [owner, path, len(content), now, checksum, content]
        with self._mutex, self._account.database.connect() as connection, duckdb_transaction(connection):
            connection.execute(_CREATE)
            connection.execute(f"DELETE {_ONE_FILE}", [owner, path])
            connection.execute("INSERT INTO staged_files VALUES (?, ?, ?, ?, ?, ?)", row)
            connection.commit()
            self._owners.add(owner)

    def sweep(self) -> None:
        """Delete the files of stages and tables that are gone for good."""
        catalog = self._account.catalog
        if not self._owners or self._swept_revision == catalog.revision:
            return
        with self._mutex:
            self._swept_revision = catalog.revision
            for owner in [each for each in self._owners if each.isdigit() and not catalog.get(int(each))]:
                self._query("DELETE FROM staged_files WHERE owner = ?", owner)
                self._owners.remove(owner)

    def _query(self, statement: str, *parameters: str) -> list[tuple[Any, ...]]:
        with self._account.database.connect() as connection:
            return connection.execute(statement, parameters).fetchall()


@frozen
class InternalStore:
    shelf: InternalFiles
    owner: str
    is_server_encrypted: bool = False

    @property
    def identity(self) -> str:
        return f"{self.owner}/"

    def files(self, prefix: str) -> list[StagedFile]:
        listing = "SELECT path, size, modified FROM staged_files WHERE owner = ? AND starts_with(path, ?)"
        return [
            StagedFile(path, size, modified.replace(tzinfo=timezone.utc))
            for path, size, modified in sorted(self.shelf.query(listing, self.owner, prefix))
        ]

    def exists(self, path: str) -> bool:
        return bool(self.shelf.query(f"SELECT 1 {_ONE_FILE}", self.owner, path))

    def read(self, path: str) -> bytes:
        return bytes(self._value("content", path))

    def checksum(self, path: str) -> str:
        return str(self._value("md5", path))

    def write(self, path: str, content: bytes) -> None:
        """Snowflake's checksum is of the encrypted bytes, which by default differ with every upload."""
        digest = hashlib.md5(content, usedforsecurity=False)
        if not self.is_server_encrypted:
            digest.update(uuid.uuid4().bytes)
        self.shelf.put(self.owner, path, content, digest.hexdigest())

    def remove(self, path: str) -> None:
        self.shelf.query(f"DELETE {_ONE_FILE}", self.owner, path)

    def _value(self, column: str, path: str) -> Any:
        found = self.shelf.query(f"SELECT {column} {_ONE_FILE}", self.owner, path)
        if not found:
            raise errors.sql_error(100112, "22000", f"Remote file '{path}' was not found.")
        return found[0][0]


def sweep_internal_files(context: Context, statement: Statement | None, result: Result | None) -> None:
    context.account.service(InternalFiles).sweep()
