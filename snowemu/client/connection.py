"""Connections, shaped like those of snowflake-connector-python."""

from __future__ import annotations

import enum
import os
import uuid
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, timedelta, timezone
from typing import IO, TYPE_CHECKING, Any

from snowemu import exceptions
from snowemu.client.cursor import Cursor, DictCursor
from snowemu.engine import (
    MEMORY,
    Advance,
    ClientSession,
    EmptyBuckets,
    Progress,
    Resources,
    Session,
    open_client_session,
    parse_duration,
    split_script,
    stand_in,
)
from snowemu.waiting import Patience

if TYPE_CHECKING:
    from snowemu.engine import AttachedSession

__all__ = ["Connection", "Cursor", "DictCursor"]


class QueryStatus(enum.Enum):
    """Those of the connector's statuses that a query can have here, under the same numbers."""

    RUNNING = 0
    SUCCESS = 2
    FAILED_WITH_ERROR = 3
    QUEUED = 5
    DISCONNECTED = 7
    NO_DATA = 12


_STILL_RUNNING = (
    "RUNNING",
    "QUEUED",
    "NO_DATA",
    "BLOCKED",
    "RESUMING_WAREHOUSE",
    "QUEUED_REPARING_WAREHOUSE",
)
_FAILED = ("FAILED_WITH_ERROR", "DISCONNECTED", "ABORTING", "ABORTED", "FAILED_WITH_INCIDENT")


class Connection:
    """A session. Connections to one path share the account, or attach to the process that holds it.

    `on_warning` is given the text of each warning, and by default issues it as a `snowemu.Warning`.
    """

    _statuses: type[enum.Enum] = QueryStatus

    def __init__(
        self,
        path: str | os.PathLike[str],
        database: str | None,
        schema: str | None,
        clock: str | datetime | None,
        *,
        user: str | None = None,
        role: str | None = None,
        warehouse: str | None = None,
        stages: Mapping[str, str | os.PathLike[str] | EmptyBuckets] | None = None,
        patience: Patience | None = None,
        resources: Resources | None = None,
    ) -> None:
        self.on_warning: Callable[[str], None] = _warn
        self._is_private = path == MEMORY
        self._client = open_client_session(path, clock_start(clock), patience or Patience())
        self._is_closed = False
        try:
            if resources:
                self._client.call(Session.limit_resources, resources)
            if stages:
                folders = {url: stand_in(folder) for url, folder in stages.items()}
                self._client.call(Session.map_stages, folders)
            self._client.log_in(*map(_identifier, (user, role, warehouse, database, schema)))
        except BaseException:
            self.close()
            raise

    @property
    def session(self) -> Session:
        """The engine's own session, which an attached connection lacks. Prefer `client`."""
        return self.client.session

    @property
    def client(self) -> ClientSession | AttachedSession:
        if self._is_closed:
            raise exceptions.DatabaseError("Connection is closed", 250002, "08003")
        return self._client

    @property
    def is_attached(self) -> bool:
        """Whether the session runs in another process, which holds the account."""
        return not isinstance(self._client, ClientSession)

    @property
    def session_id(self) -> int:
        return self._client.info().id

    @property
    def database(self) -> str | None:
        return self._client.info().database

    @property
    def schema(self) -> str | None:
        return self._client.info().schema

    @property
    def user(self) -> str:
        return self._client.info().user

    @property
    def role(self) -> str:
        return self._client.info().role

    @property
    def warehouse(self) -> str | None:
        return self._client.info().warehouse

    @property
    def settings(self) -> Mapping[str, Any]:
        """The session's parameters as they are now."""
        return self._client.info().settings

    @property
    def snowflake_version(self) -> str:
        return str(self.cursor().execute("SELECT CURRENT_VERSION()").fetchone()[0])

    def cursor(self, cursor_class: type = Cursor) -> Cursor:
        """The connector's own DictCursor stands for ours."""
        if issubclass(cursor_class, Cursor):
            return cursor_class(self)
        return DictCursor(self) if cursor_class.__name__ == DictCursor.__name__ else Cursor(self)

    def execute_string(
        self,
        sql_text: str,
        remove_comments: bool = False,
        return_cursors: bool = True,
        cursor_class: type = Cursor,
        **options: Any,
    ) -> list[Cursor]:
        """Run each statement in turn, stopping at the first that fails. `options` are those of `execute`."""
        statements = self._split(sql_text, remove_comments)
        cursors = [self.cursor(cursor_class).execute(statement, **options) for statement in statements]
        return cursors if return_cursors else []

    def execute_stream(
        self, stream: IO[str], remove_comments: bool = False, cursor_class: type = Cursor, **options: Any
    ) -> Iterator[Cursor]:
        return iter(self.execute_string(stream.read(), remove_comments, True, cursor_class, **options))

    def _split(self, script: str, remove_comments: bool) -> list[str]:
        """Comments never need removing."""
        return [span.text for span in split_script(script)]

    @contextmanager
    def raising_client_errors(self) -> Iterator[None]:
        """Where a subclass turns the engine's errors into those that its callers catch."""
        yield

    def get_query_status(self, sf_qid: str) -> enum.Enum:
        return self._status(sf_qid)[0]

    def get_query_status_throw_if_error(self, sf_qid: str) -> enum.Enum:
        status, error = self._status(sf_qid)
        with self.raising_client_errors():
            if error:
                raise error
        return status

    def _status(self, query_id: str) -> tuple[enum.Enum, exceptions.Error | None]:
        try:
            uuid.UUID(query_id)
        except ValueError:
            raise ValueError(f"Invalid UUID: '{query_id}'") from None
        if self.is_closed():
            return self._statuses["DISCONNECTED"], exceptions.ProgrammingError("Connection is closed")
        name, error = self._client.status(query_id)
        return self._statuses[name], error

    @staticmethod
    def is_still_running(status: enum.Enum) -> bool:
        return status.name in _STILL_RUNNING

    @staticmethod
    def is_an_error(status: enum.Enum) -> bool:
        return status.name in _FAILED

    def autocommit(self, mode: bool) -> None:
        self.cursor().execute(f"ALTER SESSION SET AUTOCOMMIT = {bool(mode)}")

    def advance(self, duration: str | timedelta, progress: Progress | None = None) -> Advance:
        """Move the account's clock on, running the tasks and refreshes that fall due."""
        length = parse_duration(duration) if isinstance(duration, str) else duration
        if length < timedelta():
            raise exceptions.InterfaceError("The clock cannot be moved backwards.")
        try:
            return self.client.advance(length, progress)
        finally:
            self.pass_on_warnings()

    def pass_on_warnings(self) -> None:
        """Give `on_warning` those that the session has gathered."""
        if not self.is_closed():
            for message in self.client.take_warnings():
                self.on_warning(message)

    def commit(self) -> None:
        self.cursor().execute("COMMIT")

    def rollback(self) -> None:
        self.cursor().execute("ROLLBACK")

    def cancel(self) -> None:
        """Stop the running statement, and any that wait their turn. Any thread may call it."""
        self._client.cancel_all()

    def is_closed(self) -> bool:
        return self._is_closed

    def is_valid(self) -> bool:
        return not self.is_closed()

    def close(self, retry: bool = True) -> None:
        """Roll back any open transaction. Closing the last connection releases the file.

        As on Snowflake, asynchronous queries go on, and the session ends after them.
        """
        was_closed, self._is_closed = self._is_closed, True
        if was_closed:
            return
        if self._is_private or self.settings["ABORT_DETACHED_QUERY"]:
            self._client.abandon_submitted()
        self._client.close()

    def abandon(self) -> None:
        """Close the connection, if that is still to do, and cancel its asynchronous queries."""
        self._client.abandon_submitted()
        self.close()

    def __enter__(self) -> Connection:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *details: object) -> None:
        try:
            if error_type is None and not self._is_closed and not self.settings["AUTOCOMMIT"]:
                self.commit()
        finally:
            self.close()


def _warn(message: str) -> None:
    warnings.warn(message, exceptions.Warning, stacklevel=2)


def _identifier(name: str | None) -> str | None:
    """A connection argument folds to upper case unless it is in double quotes."""
    if not name:
        return None
    is_quoted = len(name) > 1 and name[0] == name[-1] == '"'
    return name[1:-1].replace('""', '"') if is_quoted else name.upper()


def clock_start(clock: str | datetime | None) -> datetime | None:
    """The UTC instant that a `clock` setting names."""
    if clock is None:
        return None
    try:
        instant = (
            clock
            if isinstance(clock, datetime)
            else datetime.fromisoformat(str(clock).replace("Z", "+00:00"))
        )
    except ValueError:
        raise exceptions.InterfaceError(
            f"clock must be a timestamp such as '2026-01-05 09:00:00', not {clock!r}."
        ) from None
    return instant.astimezone(timezone.utc) if instant.tzinfo else instant.replace(tzinfo=timezone.utc)
