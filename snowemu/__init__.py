"""An embedded engine with Snowflake's semantics, behind a PEP 249 interface."""

from __future__ import annotations

import functools
import importlib
import os
from collections.abc import Mapping
from datetime import datetime
from typing import TYPE_CHECKING

from snowemu import collector, stack
from snowemu.exceptions import (
    DatabaseError,
    DataError,
    Error,
    IntegrityError,
    InterfaceError,
    InternalError,
    NotSupportedError,
    OperationalError,
    ProgrammingError,
    Warning,
)
from snowemu.version import __version__
from snowemu.waiting import DEFAULT_WAIT_SECONDS, Patience

if TYPE_CHECKING:
    from snowemu.client.connection import Connection
    from snowemu.client.cursor import Cursor, DictCursor
    from snowemu.client.patching import Patch

__all__ = [
    "Connection",
    "Cursor",
    "DataError",
    "DatabaseError",
    "DictCursor",
    "Error",
    "IntegrityError",
    "InterfaceError",
    "InternalError",
    "NotSupportedError",
    "OperationalError",
    "ProgrammingError",
    "Warning",
    "__version__",
    "connect",
    "patch",
]

apilevel = "2.0"
threadsafety = 2
paramstyle = "pyformat"

_CLIENT_MODULES = {"Connection": "connection", "Cursor": "cursor", "DictCursor": "cursor"}


def connect(
    path: str | os.PathLike[str] = ":memory:",
    database: str | None = "DB",
    schema: str | None = "PUBLIC",
    clock: str | datetime | None = None,
    *,
    user: str | None = None,
    role: str | None = None,
    warehouse: str | None = None,
    stages: Mapping[str, str | os.PathLike[str]] | None = None,
    wait: float = DEFAULT_WAIT_SECONDS,
    memory_limit: str | None = None,
    engine_threads: int | None = None,
) -> Connection:
    """Open a session on the account at `path`, creating the account, database and schema if missing.

    With `clock`, a new account starts at that UTC instant and its time moves only when told. `stages` maps
    the URL prefixes of external stages to local folders, for as long as the account is open.

    If a server or a SQL shell has the account, the session attaches to it. Any other process that has it
    is waited for, for up to `wait` seconds.

    `memory_limit`, such as "4GB", and `engine_threads` bound the work on rows in the whole account.
    """
    _load_engine()
    from snowemu.client.connection import Connection
    from snowemu.engine import Resources

    return Connection(
        path,
        database,
        schema,
        clock,
        user=user,
        role=role,
        warehouse=warehouse,
        stages=stages,
        patience=Patience(wait),
        resources=Resources.of(memory_limit, engine_threads),
    )


def patch(
    path: str | os.PathLike[str] = ":memory:",
    database: str | None = "DB",
    schema: str | None = "PUBLIC",
    clock: str | datetime | None = None,
    *,
    wait: float = DEFAULT_WAIT_SECONDS,
    memory_limit: str | None = None,
    engine_threads: int | None = None,
) -> Patch:
    """Point `snowflake.connector.connect` at one account, until a `with` block ends or `undo` is called.

    `database` and `schema` are for connections that name none.
    """
    _load_engine()
    from snowemu.client.patching import Patch
    from snowemu.engine import Resources

    return Patch(path, database, schema, clock, Patience(wait), Resources.of(memory_limit, engine_threads))


@functools.cache
@stack.roomy
def _load_engine() -> None:
    """Put off until needed, so that importing snowemu stays quick. The imports nest 200 frames deep."""
    with collector.rare_collections():
        importlib.import_module("snowemu.client.connection")
        importlib.import_module("snowemu.engine").load_common_modules()


def __getattr__(name: str) -> object:
    """Gives the classes of the client, which are loaded when first named."""
    if name not in _CLIENT_MODULES:
        raise AttributeError(f"module 'snowemu' has no attribute {name!r}")
    _load_engine()
    return getattr(importlib.import_module(f"snowemu.client.{_CLIENT_MODULES[name]}"), name)
