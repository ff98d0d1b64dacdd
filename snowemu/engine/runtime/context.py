"""One running statement: what its handler, and the compiler on its behalf, may do."""

from __future__ import annotations

import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from datetime import datetime
from typing import TYPE_CHECKING, Any, Protocol, TypedDict, TypeVar

import duckdb

from snowemu import stack
from snowemu.engine.base import errors
from snowemu.engine.base.names import Name
from snowemu.engine.base.spans import Span
from snowemu.engine.catalog.edit import Edit
from snowemu.engine.catalog.objects import CatalogObject
from snowemu.engine.catalog.relations import Table
from snowemu.engine.catalog.resolver import Resolver
from snowemu.engine.catalog.streams import Stream
from snowemu.engine.compiler import effects, expr, plan
from snowemu.engine.compiler.access import Principal
from snowemu.engine.compiler.binder import expressions
from snowemu.engine.compiler.binder.queries import bind_query
from snowemu.engine.compiler.binder.scope import Scope, Usage
from snowemu.engine.compiler.expr import Expr
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.parser import syntax
from snowemu.engine.parser.grammar import Statement
from snowemu.engine.runtime import widening
from snowemu.engine.runtime.executor import Executor, Reading
from snowemu.engine.runtime.extensions import StatementExtensions
from snowemu.engine.runtime.last_runs import LastRun
from snowemu.engine.runtime.results import Result
from snowemu.engine.runtime.scratch import Scratch
from snowemu.engine.runtime.session_state import SessionState
from snowemu.engine.storage.layout_locks import Claimant
from snowemu.engine.storage.locks import Lock
from snowemu.engine.storage.store import duckdb_transaction
from snowemu.engine.storage.transactions import Transaction

if TYPE_CHECKING:
    from snowemu.engine.runtime.preparing import Description

T = TypeVar("T")

Binds = Mapping[str, Expr]
"""The values of `:name`, and of `?` and `:1` under their numbers."""


class Runner(Protocol):
    """How tasks, procedures and refreshes run statements without importing the session."""

    state: SessionState

    def execute(self, statement: Statement | str, binds: Binds | None = None) -> Result: ...

    def describe(self, statement: Statement | str, binds: Binds | None = None) -> Description: ...

    def as_read(self, text: str) -> str: ...

    def overriding(self, settings: dict[str, Any]) -> AbstractContextManager[None]: ...

    def perform(self, action: Callable[[Context], Result], binds: Binds | None = None) -> Result:
        """Run code as a statement of its own, with a query id and with errors translated."""

    def helper_session(self) -> AbstractContextManager[Runner]:
        """A new session that this one waits for. Leaving it rolls back and drops its temporary tables."""


class NewObject(TypedDict):
    id: int
    parent_id: int
    name: str
    owner: str
    created_on: datetime
    altered_on: datetime


class Context:
    def __init__(
        self, runner: Runner, binds: Binds, query_id: str | None = None, *, ticks: bool = True
    ) -> None:
        """A statement moves the clock on by one tick, unless it is only to be described."""
        self.runner = runner
        self.session = runner.state
        self.account = self.session.account
        self.catalog = self.account.catalog
        self.store = self.account.store
        self.bound_views = self.account.bound_views
        self.binds = binds
        self.query_id = query_id or str(uuid.uuid4())
        self.now = self.account.clock.tick() if ticks else self.account.clock.now()
        self.usage = Usage()
        self.is_preparing = False
        """While this is set, the statement may change nothing."""
        self.is_writing = False
        """Whether streams that the statement reads are consumed."""
        self.needs_rows = True
        """False while it only defines something over a query, such as a view or a stream."""
        self.readings: set[Reading] = set()
        self.tables_read: set[int] = set()
        self.tables_written: set[int] = set()
        self.plans: dict[Plan, int] = {}
        """Those that have run, each with the version that it read."""
        self.rows_written = 0
        self.rows_removed = 0
        self.row_checks: dict[int, Callable[[Executor], None]] = {}
        """By table, a test that the rows written to it must pass."""
        self.committed_transaction: Transaction | None = None
        """The transaction that this statement, being DDL, committed."""
        self.attempts = 0
        """How often it has begun to run a plan. One that overflows is run again."""
        self.while_reading = ExitStack()
        """What is held until a plan has run, through all its attempts."""
        self.callbacks: list[object] = []
        """What DuckDB may call back, which must live as long as the statement."""
        self._autocommit: Transaction | None = None
        self._scratch: Scratch | None = None
        self._overrides: Mapping[str, Any] = {}

    # What the compiler asks for.

    @property
    def extensions(self) -> StatementExtensions:
        return StatementExtensions(self)

    def setting(self, name: str) -> Any:
        return self._overrides[name] if name in self._overrides else self.session.settings[name]

    @contextmanager
    def overriding(self, parameters: Mapping[str, Any]) -> Iterator[None]:
        """Compile with other values of session parameters, such as those of a file format."""
        outer, self._overrides = self._overrides, {**self._overrides, **parameters}
        try:
            yield
        finally:
            self._overrides = outer

    def session_variable(self, name: str, at: Span) -> Expr:
        if name not in self.session.variables:
            raise errors.compilation_error(2211, "02000", f"Session variable '${name}' does not exist", at)
        return self.session.variables[name].value

    def bind_variable(self, name: str, at: Span) -> Expr:
        if name not in self.binds:
            raise errors.compilation_error(2049, "42601", f"Bind variable {at.text} not set.", at)
        return self.binds[name]

    def python_function(self, function: Callable[..., Any], parameters: Sequence[str], returns: str) -> str:
        return self.account.python_function(function, parameters, returns)

    def batch_function(self, function: Callable[..., Any], returns: str, *, volatile: bool) -> str:
        return self.account.batch_function(function, returns, volatile=volatile)

    def peek(self, query: Plan) -> list[tuple[Any, ...]]:
        effects.refuse_draws(query)
        return self.fetch(query)

    # Reading.

    def value_of(self, value: Expr) -> Any:
        """Compute an expression that reads no row, once the statement's effects have been performed."""
        if isinstance(value, effects.PendingValue):
            value = value.literal
        if isinstance(value, expr.Literal):
            return value.value
        return self.fetch(plan.project(plan.SingleRow(), [("", value)]))[0][0]

    def fetch(self, query: Plan) -> list[tuple[Any, ...]]:
        return self._attempts(
            lambda executor: executor.fetch(query), lambda executor: executor.connection.commit()
        )

    # Compiling.

    @property
    def resolver(self) -> Resolver:
        return self.session.resolver

    def scope(self) -> Scope:
        return Scope(self, self.resolver, self.usage, Principal(self.session.role))

    def name(self, node: syntax.ObjectName) -> Name:
        return node.parts or expressions.object_name(node, self.scope())

    def compile(self, query: syntax.Query) -> Plan:
        return bind_query(query, self.scope())

    def result_of(self, query: Plan, last_run: LastRun | None = None) -> Result:
        rows = self._attempts(
            lambda executor: executor.fetch_result(query, self.account.queries.spool, last_run or LastRun()),
            lambda executor: executor.connection.commit(),
        )
        return Result(tuple((column.name, column.type) for column in query.columns), rows)

    def evaluate(self, node: syntax.Expression) -> expr.Literal:
        value = expressions.bind(node, self.scope())
        return expr.Literal(expressions.evaluate(self, value), value.type)

    @stack.recursive
    def property_value(self, node: syntax.Expression) -> Any:
        """The right side of `NAME = value`. A bare name comes back as text, and a list as a tuple."""
        if isinstance(node, syntax.ColumnName):
            return ".".join(self.name(node.name))
        if isinstance(node, syntax.Row):
            return tuple(map(self.property_value, node.items))
        return self.evaluate(node).value

    def warn(self, message: str) -> None:
        self.session.warnings.append(message)

    # Transactions and locks.

    @property
    def transaction(self) -> Transaction:
        """The session's, or else one that lasts for this statement."""
        if self._autocommit is None and self.session.transaction is None:
            self._autocommit = self.session.new_transaction(autocommit=True)
        transaction = self._autocommit or self.session.transaction
        assert transaction is not None
        return transaction

    def start_dml(self, *locked: Table) -> None:
        """Begin a statement that writes what it reads, and lock the tables whose rows it may take away."""
        assert not self.is_preparing
        self.is_writing = True
        if self.session.transaction is None and not self.setting("AUTOCOMMIT"):
            self.session.begin()
        for table in locked:
            self.lock(table)

    def start_ddl(self) -> None:
        """Commit the open transaction, as most DDL does once its names have been checked."""
        assert not self.is_preparing
        if self.session.transaction and self.setting("SNOWPARK_SKIP_TXN_COMMIT_IN_DDL"):
            # Snowpark asks for this when it makes a temporary object of its own. The DDL then commits alone.
            self.start_separate_ddl()
            return
        self.committed_transaction = self.committed_transaction or self.session.transaction
        self.session.commit()

    def start_separate_ddl(self) -> None:
        """Have what the statement writes commit by itself, and leave the open transaction open."""
        self._autocommit = self._autocommit or self.session.new_transaction(autocommit=True)

    def lock(self, item: CatalogObject) -> None:
        """Wait for the lock on a table or stream, and hold it until the transaction ends."""
        assert not self.is_preparing
        kind = "table" if isinstance(item, Table) else item.kind.lower()
        wanted = Lock(item.id, kind, item.name, self.transaction, self.query_id, self.now)
        self.store.locks.acquire(wanted, self.setting("LOCK_TIMEOUT"), self.session.interruption.check)

    def claimant(self) -> Claimant:
        """This statement, as one that may wait for layout locks."""

        def describe(object_id: int) -> str:
            item = self.catalog.get(object_id)
            return f"{item.kind.lower()} '{item.name}'" if item else "a dropped table"

        session = self.session
        timeout = self.setting("LOCK_TIMEOUT")
        return Claimant(self.query_id, session.caller_id, timeout, session.interruption.check, describe)

    def finish(self) -> None:
        self.while_reading.close()
        if self._autocommit:
            self.store.locks.release(self._autocommit)
        if self._scratch:
            self._scratch.close()

    @property
    def scratch(self) -> Scratch:
        self._scratch = self._scratch or Scratch(self.session.connection)
        return self._scratch

    # Changing things.

    def new_object(self, kind: type[CatalogObject], name: Name) -> NewObject:
        """The fields that every new object has."""
        return NewObject(
            id=self.catalog.next_id(),
            parent_id=self.resolver.parent_id(kind, name),
            name=name[-1],
            owner=self.session.role,
            created_on=self.now,
            altered_on=self.now,
        )

    def edit(self, change: Callable[[Edit], object]) -> None:
        """Commit a change to the catalog on its own, whatever transaction is open."""
        assert not self.is_preparing
        with duckdb_transaction(self.session.connection):
            self.account.commit(self.session.connection, edits=[change])

    def changing_layout(self, item: CatalogObject) -> AbstractContextManager[duckdb.DuckDBPyConnection]:
        """A DuckDB transaction that may alter the table's or sequence's storage. The body commits it."""
        return self.session.changing_layout(self.claimant(), item.id)

    def write(self, action: Callable[[Executor], T]) -> T:
        """Run the action as the statement's one DuckDB transaction: all of it happens, or none.

        It may be run again with more digits, so it must have no effect outside the executor. Locks are
        taken, and plans are bound, before this.
        """
        assert not self.is_preparing
        transaction = self.transaction

        def finish(executor: Executor) -> None:
            for table_id in self.row_checks.keys() & executor.inserted_into.keys():
                self.row_checks[table_id](executor)
            executor.prepare_to_commit()
            writes = list(executor.writes.values())
            edits = [*executor.edits, *(self.usage.consumed.values() if self.is_writing else ())]
            if transaction.autocommit:
                self.account.commit(executor.connection, writes, edits)
            else:
                self.store.save_pending(executor.connection, writes)
                transaction.writes += writes
                transaction.on_commit += edits
            self.tables_written |= executor.writes.keys()
            self.rows_written += executor.rows_written
            self.rows_removed += executor.rows_removed

        return self._attempts(action, finish)

    def _attempts(self, action: Callable[[Executor], T], finish: Callable[[Executor], object]) -> T:
        def attempt(executor: Executor) -> T:
            self.attempts += 1
            executor.earlier_versions = self._versions_under_streams()
            outcome = action(executor)
            finish(executor)
            self.readings |= executor.readings
            self.plans |= dict.fromkeys(executor.plans, executor.version)
            self.tables_read |= {each.table_id for each in executor.readings}
            return outcome

        with self.while_reading:
            return widening.with_values_that_fit(self.session, self.claimant(), attempt)

    def _versions_under_streams(self) -> dict[int, int]:
        """Outside a transaction, a stream and its tables are read at the instant when the stream was bound.

        A table that the statement has locked in order to change it must be read as it is now.
        """
        if self.session.transaction or self.committed_transaction:
            return {}
        return {
            table_id: cut
            for stream_id, cut in self.usage.stream_cuts.items()
            if (stream := self.catalog.live(Stream, stream_id))
            for table_id in stream.table_ids
            if self._autocommit is None or self.store.locks.holder(table_id) is not self._autocommit
        }
