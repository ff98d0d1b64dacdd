"""What a session remembers between statements, and its transactions."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from snowemu.engine.base import errors, limits, parameters
from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.names import Name
from snowemu.engine.base.stand_ins import StandIn
from snowemu.engine.catalog.governance import ADMINISTRATOR
from snowemu.engine.catalog.resolver import Resolver
from snowemu.engine.catalog.rights import Rights, rights_of
from snowemu.engine.catalog.role_hierarchy import SecondaryRoles
from snowemu.engine.compiler.expr import Literal
from snowemu.engine.runtime.account import Account
from snowemu.engine.runtime.activities import AlertWork, Body, DefinitionReading, Job, TaskWork
from snowemu.engine.runtime.interruption import Interruption
from snowemu.engine.runtime.results import Result
from snowemu.engine.storage.database import Connection
from snowemu.engine.storage.layout_locks import Claimant
from snowemu.engine.storage.store import duckdb_transaction
from snowemu.engine.storage.transactions import Transaction
from snowemu.exceptions import SQL_ERRORS

DEFAULT_USER = "SNOWEMU"
DEFAULT_WAREHOUSE = "COMPUTE_WH"


@frozen
class Variable:
    value: Literal
    created_on: datetime
    updated_on: datetime


class SessionState:
    def __init__(self, account: Account, caller: SessionState | None = None) -> None:
        """`caller` is the session that waits while this one runs a task or refresh for it."""
        self.account = account
        self.id = next(account.session_ids)
        self.caller_id: int = caller.caller_id if caller else self.id
        self.interruption: Interruption = caller.interruption if caller else Interruption()
        self.connection = account.database.connect()
        self.interruption.connections.append(self.connection)
        self.database: str | None = None
        self.schema: str | None = None
        self.implied: set[Name] = set()
        """See `Resolver.implied`."""
        self.is_remote: bool = caller.is_remote if caller else False
        """Whether the client came through the server, and so may name none of this machine's files."""
        self.working_folder = Path()
        """Where the relative paths of PUT and GET start, which differs for a client in another process."""
        self.stage_folders: dict[str, StandIn] = caller.stage_folders if caller else {}
        self.user = DEFAULT_USER
        self.role = self.login_role = ADMINISTRATOR
        self.secondary_roles = SecondaryRoles(all=True)
        self.warehouse: str | None = DEFAULT_WAREHOUSE
        self.login_warehouse: str | None = None if caller else DEFAULT_WAREHOUSE
        self.parameters: dict[str, parameters.Value] = {}
        self.settings: ChainMap[str, Any] = ChainMap(
            self.parameters, account.catalog.account_parameters, dict(parameters.DEFAULTS)
        )
        self.variables: dict[str, Variable] = {}
        self.query_ids: list[str] = []
        self.is_logging_in = False
        """Set for the statements that create what the connection names. They are not in QUERY_HISTORY."""
        self.warnings: list[str] = []
        """For the client to pass on, once the statement that caused them has ended."""
        self.current_job: Callable[[], Job | None] = lambda: None
        """Asks the client on whose behalf it is running the statement."""
        self.task_work: TaskWork | None = None
        self.alert_work: AlertWork | None = None
        self.bodies: list[Body] = []
        """The procedures and blocks that it is inside, outermost first."""
        self.execute_immediate_depth = 0
        self.chain_results: list[Result] = []
        """The results so far of the innermost chain of statements joined by `->>`."""
        self.definition_reading: DefinitionReading | None = None
        self._scopes: list[Transaction | None] = [None]

    @property
    def resolver(self) -> Resolver:
        catalog = self.account.catalog
        return Resolver(
            catalog, self.database, self.schema, self.id, implied=self.implied, rights=self.rights
        )

    @property
    def rights(self) -> Rights | None:
        """Those of its primary and secondary roles. None if it may do anything."""
        return rights_of(self.account.catalog, self.role, self.user, self.secondary_roles)

    @property
    def transaction(self) -> Transaction | None:
        """The innermost open transaction: a procedure that has none of its own joins its caller's."""
        return next((each for each in reversed(self._scopes) if each), None)

    @contextmanager
    def changing_layout(self, claimant: Claimant, object_id: int) -> Iterator[Connection]:
        """A DuckDB transaction that may ALTER a stored table or replace a sequence. The body commits it."""
        lock = self.account.store.locks.layouts.exclusive(claimant, object_id)
        with lock, duckdb_transaction(self.connection), self.interruption.stoppable():
            yield self.connection

    def new_transaction(self, *, autocommit: bool, name: str | None = None) -> Transaction:
        now = self.account.clock.now()
        identifier = int(now.timestamp() * 1000) * 1_000_000 + self.account.store.next_stamp() % 1_000_000
        version = self.account.store.version
        return Transaction(identifier, name or str(identifier), self.caller_id, now, version, autocommit)

    def begin(self, name: str | None = None) -> Transaction:
        """A second BEGIN in one scope changes nothing."""
        transaction = self._scopes[-1] or self.new_transaction(autocommit=False, name=name)
        self._scopes[-1] = transaction
        self.account.open_transactions.add(transaction)
        return transaction

    def commit(self) -> None:
        transaction = self._own_transaction()
        if transaction is None:
            return
        if transaction.aborted:
            self.roll_back()
            raise errors.sql_error(
                670,
                "57014",
                f"COMMIT failed. Your transaction '{transaction.name}', id '{transaction.id}', "
                "was already aborted.",
            )
        if transaction.writes or transaction.on_commit:
            with duckdb_transaction(self.connection):
                self.account.commit(
                    self.connection, transaction.writes, transaction.on_commit, were_pending=True
                )
        self._end(transaction)

    def roll_back(self) -> None:
        if transaction := self._own_transaction():
            self._undo(transaction)
            self._end(transaction)

    def abort(self) -> None:
        """Undo the open transaction but leave it open, refusing statements until COMMIT or ROLLBACK."""
        if transaction := self.transaction:
            self._undo(transaction)
            transaction.aborted = True
            self.account.store.locks.release(transaction)

    @contextmanager
    def transaction_scope(self) -> Iterator[None]:
        """For a procedure or block, which must end any transaction that it begins."""
        self._scopes.append(None)
        try:
            yield
        except SQL_ERRORS as error:
            if error.sqlstate != limits.SQLSTATE:  # which no handler may catch
                self._refuse_open_transaction()
            raise
        else:
            self._refuse_open_transaction()
        finally:
            if self._scopes[-1]:
                self.roll_back()
            self._scopes.pop()

    def _refuse_open_transaction(self) -> None:
        if self._scopes[-1]:
            self.interruption.check()
            raise errors.sql_error(
                90232,
                "25000",
                "Stored procedure execution error: Scoped transaction started in stored procedure is "
                "incomplete and it was rolled back.",
            )

    def _own_transaction(self) -> Transaction | None:
        if self._scopes[-1] is None and self.transaction:
            raise errors.sql_error(
                90239,
                "25000",
                "Modifying a transaction that has started at a different scope is not allowed.",
            )
        return self._scopes[-1]

    def _undo(self, transaction: Transaction) -> None:
        if transaction.writes:
            with self.interruption.shielded():
                self.account.store.roll_back(self.connection, transaction.writes, self.account.clock.now())
        transaction.writes.clear()
        transaction.on_commit.clear()

    def _end(self, transaction: Transaction) -> None:
        self._scopes[-1] = None
        self.account.open_transactions.discard(transaction)
        self.account.store.locks.release(transaction)
