"""The sessions of remote clients, from login until they log out or expire."""

from __future__ import annotations

import threading
import time
import uuid
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from snowemu.client.connection import Connection
from snowemu.engine import Job, Query, only_cancels, quote, session_parameters_among, shared_location
from snowemu.exceptions import Error, OperationalError, ProgrammingError
from snowemu.server import dbt_jobs, drivers
from snowemu.server.access import new_token
from snowemu.server.bodies import Login, QueryRequest
from snowemu.server.execution import Execution
from snowemu.server.limits import Limits
from snowemu.server.log import Log
from snowemu.server.messages import Peer, fault
from snowemu.server.replies import Recent, Reply


def session_is_gone() -> Error:
    message = "Session no longer exists. New login required to access the service."
    return ProgrammingError(message, 390111, "08001")


class RemoteSession:
    """A session whose requests run on a thread of its own, one at a time and in order."""

    def __init__(self, owner: Sessions, connection: Connection, login: Login) -> None:
        self.session = connection.session
        self.session.state.is_remote = True
        self.driver = drivers.Driver(login.client_app_id or "", login.client_app_version or "")
        self.token = new_token()
        self.master_token = new_token()
        self._owner = owner
        self._connection = connection
        self._driver_parameters = {
            name.upper(): value
            for name, value in (login.session_parameters or {}).items()
            if drivers.is_for_drivers(name.upper()) and isinstance(value, (str, int))
        }
        self._by_request_id: Recent[Reply] = Recent(owner.limits.requests_remembered)
        self._unended: list[Query] = []
        self._peers: set[Peer] = set()
        self._last_used = time.monotonic()
        self._is_closed = False
        self._mutex = threading.Lock()
        self._worker = ThreadPoolExecutor(1, "snowemu-session")
        self._canceler = ThreadPoolExecutor(1, "snowemu-cancel")
        """For SQL that cancels a query, and so cannot wait behind it."""
        self._name = str(uuid.uuid4())
        self._job: Job | None = None
        self.session.act_for(lambda: self._job)

    def checked_parameters(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Those that the engine has. Drivers send many others, so these are not refused."""
        named = {name.upper(): value for name, value in given.items() if value is not None}
        known = session_parameters_among(named)
        for name in named.keys() - known.keys():
            if not drivers.is_for_drivers(name):
                self._owner.log.warn_once(f"A client set the parameter {name[:100]}, which has no effect.")
        return known

    def parameters(self) -> object:
        return drivers.reported_parameters(self.session.state.settings, self._driver_parameters)

    def context(self) -> dict[str, Any]:
        """What every answer tells a client of its session."""
        state = self.session.state
        return {
            "parameters": self.parameters(),
            "finalDatabaseName": state.database,
            "finalSchemaName": state.schema,
            "finalWarehouseName": state.warehouse,
            "finalRoleName": state.role,
        }

    def touch(self, peer: Peer) -> None:
        peer.is_trusted = True
        with self._mutex:
            self._last_used = time.monotonic()
            self._peers = {peer, *(each for each in self._peers if each.is_open)}

    def submit(self, request_id: str | None, request: QueryRequest) -> Reply:
        """Start the request, unless it has been sent before."""
        fingerprint = hash((request.sql_text, bool(request.describe_only)))
        takes_turn = not only_cancels(request.sql_text)
        with self._mutex:
            if self._is_closed:
                raise session_is_gone()
            earlier = self._by_request_id.get(request_id or "")
            if earlier and earlier.fingerprint == fingerprint:
                return earlier
            most = self._owner.limits.queued_requests
            if len(self._unended) >= most:
                raise OperationalError(
                    f"snowemu queues at most {most:,} requests in a session.", None, "54000"
                )
            query = self.session.new_query(request.sql_text)
            reply = self.new_reply(query)
            reply.fingerprint = fingerprint
            reply.has_users_bindings = bool(request.bindings) and not request.is_internal
            if request_id:
                self._by_request_id.add(request_id, reply)
            self._unended.append(query)
            worker = self._worker if takes_turn else self._canceler
            worker.submit(self._run, request, query, reply, takes_turn=takes_turn)
            return reply

    def new_reply(self, query: Query) -> Reply:
        reply = Reply(query.id)
        self._owner.replies.add(query.id, reply)
        return reply

    def reply_to(self, request_id: str) -> Reply | None:
        return self._by_request_id.get(request_id)

    def _run(self, request: QueryRequest, query: Query, reply: Reply, *, takes_turn: bool) -> None:
        """One that does not take its turn runs beside another, to which the job and the warnings belong."""
        if takes_turn:
            self._job = dbt_jobs.job_of(request.sql_text, self._name)
        try:
            Execution(self, request, query, reply).run()
        except Exception as error:
            self._owner.log.fault(error)
            query.fail(fault())
        finally:
            if takes_turn:
                self._owner.log.pass_on(self.session.state.warnings)
            with self._mutex:
                self._unended.remove(query)
                self._last_used = time.monotonic()
            reply.is_ready.set()

    def unused_seconds(self, *, if_disconnected: bool = False) -> float:
        """0 while a request runs and, with `if_disconnected`, while the client has a connection open."""
        with self._mutex:
            is_connected = any(peer.is_open for peer in self._peers)
            is_in_use = self._unended or (if_disconnected and is_connected)
            return 0 if is_in_use else time.monotonic() - self._last_used

    def cancel(self) -> None:
        """Stop its requests, and take no more."""
        with self._mutex:
            self._is_closed = True
            unended = list(self._unended)
        for query in reversed(unended):  # or the next would start as soon as the running one stopped
            query.cancel()

    def close(self) -> None:
        self.cancel()
        self._canceler.shutdown()
        self._worker.shutdown()
        self._connection.close()


class Sessions:
    """All the remote sessions on the account that `holder` has open. Its context is their default."""

    def __init__(self, holder: Connection, limits: Limits, log: Log) -> None:
        self.limits = limits
        self.log = log
        self.replies: Recent[Reply] = Recent(limits.requests_remembered)
        """By query id, as any session may ask for any result."""
        self._holder = holder
        self._location = shared_location(holder.session)
        self._by_token: dict[str, RemoteSession] = {}
        self._mutex = threading.Lock()

    def open(self, login: Login, context: Mapping[str, str]) -> RemoteSession:
        self._make_room()
        connection = self._connect(login, context)
        try:
            remote = RemoteSession(self, connection, login)
            remote.session.state.parameters.update(remote.checked_parameters(login.session_parameters or {}))
        except BaseException:
            connection.close()
            raise
        with self._mutex:
            self._by_token[remote.token] = remote
        return remote

    def _connect(self, login: Login, context: Mapping[str, str]) -> Connection:
        holder = self._holder
        database, schema = context.get("databaseName"), context.get("schemaName")
        if not database and holder.database:
            database = quote(holder.database)
            schema = schema or (holder.schema and quote(holder.schema))
        return Connection(
            self._location,
            database,
            schema,
            None,
            user=login.login_name or quote(holder.user),
            role=context.get("roleName") or quote(holder.role),
            warehouse=context.get("warehouse") or (holder.warehouse and quote(holder.warehouse)),
        )

    def _make_room(self) -> None:
        """Some clients never log out, so a full server ends the session that was left the longest ago."""
        sessions = self._all()
        if len(sessions) < self.limits.sessions:
            return
        oldest = max(sessions, key=lambda remote: remote.unused_seconds(if_disconnected=True))
        if not oldest.unused_seconds(if_disconnected=True):
            raise OperationalError(
                f"snowemu allows at most {self.limits.sessions:,} sessions.", None, "08004"
            )
        self.close(oldest)

    def find(self, token: str) -> RemoteSession | None:
        return self._by_token.get(token)

    def find_by_master_token(self, token: str) -> RemoteSession | None:
        return {remote.master_token: remote for remote in self._all()}.get(token)

    def close(self, remote: RemoteSession) -> None:
        with self._mutex:
            is_open = self._by_token.pop(remote.token, None) is not None
        if is_open:
            remote.close()

    def expire(self) -> None:
        for remote in self._all():
            in_transaction = remote.session.in_transaction
            if remote.unused_seconds() > self.limits.idle_seconds or self._is_abandoned(remote):
                self.close(remote)
                if in_transaction:
                    session_id = remote.session.state.id
                    self.log.warn(f"Session {session_id} expired, and its transaction was rolled back.")

    def _is_abandoned(self, remote: RemoteSession) -> bool:
        """Whether it has a transaction open, and its client seems to have gone."""
        if not remote.session.in_transaction:
            return False
        seconds = remote.unused_seconds(if_disconnected=True)
        is_in_the_way = seconds > self.limits.abandoned_and_blocking_seconds and remote.session.blocks_others
        return is_in_the_way or seconds > self.limits.abandoned_seconds

    def cancel_all(self) -> None:
        for remote in self._all():
            remote.cancel()

    def close_all(self) -> None:
        self.cancel_all()
        for remote in self._all():
            try:
                self.close(remote)
            except Error as error:
                self.log.warn(f"Session {remote.session.state.id} did not close cleanly: {error}")

    def _all(self) -> list[RemoteSession]:
        with self._mutex:
            return list(self._by_token.values())
