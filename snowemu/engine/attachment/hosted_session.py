"""A session that the holder keeps for another process, and the calls that come for it."""

from __future__ import annotations

import functools
import pickle
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from snowemu.engine.attachment.access import Line
from snowemu.engine.attachment.messages import Reply, send_reply
from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.runtime.activities import Job
from snowemu.engine.session import Session
from snowemu.engine.tools.client_session import ClientSession
from snowemu.exceptions import Error
from snowemu.waiting import Holder

_SECONDS_OF_ONE_WAIT = 0.05


@frozen
class Caller:
    """What the engine would find out for itself if it ran in the client's process."""

    working_folder: Path
    job: Job | None


@frozen
class Call:
    """`function` takes the `HostedSession` and the arguments, and a `progress` too if that is wanted."""

    function: Callable[..., Any]
    arguments: Sequence[Any]
    wants_progress: bool = False


class HostedSession:
    """Each of the client's threads calls over a line of its own, which has a thread here."""

    def __init__(self, session: Session, process: Holder) -> None:
        self.id = session.state.id
        self.process = process
        self._session = session
        self._client = ClientSession(session, self._close_session)
        self._changed = threading.Condition()
        self._lines: set[int] = set()
        self._calls = 0
        self._is_stopped = False
        self._is_closing = False
        self._was_closed_by_client = False
        self._closed = threading.Event()

    def serve(self, line: Line, number: int) -> None:
        """Answer calls until the line is lost or the session is stopped."""
        with self._changed:
            self._lines.add(number)
        try:
            line.send(None)
            while outcome := self._outcome(line, line.recv_bytes()):
                if self._is_stopped:  # it was canceled for that, which is no error of the statement
                    return
                send_reply(line, *outcome)
                del outcome  # an idle line must not keep a large result alive
        finally:
            with self._changed:
                self._lines.remove(number)
                self._changed.notify_all()

    def _outcome(self, line: Line, pickled: bytes) -> tuple[Reply, object] | None:
        with self._changed:
            if self._is_stopped:
                return None
            self._calls += 1
        try:
            call = pickle.loads(pickled)
            options = {"progress": functools.partial(_send_progress, line)} if call.wants_progress else {}
            return Reply.RETURNED, call.function(self, *call.arguments, **options)
        except BaseException as error:
            return Reply.RAISED, error
        finally:
            with self._changed:
                self._calls -= 1
                self._changed.notify_all()

    # What a client may call.

    def run(
        self,
        caller: Caller | None,
        function: Callable[..., Any],
        arguments: Sequence[Any],
        options: Mapping[str, Any],
        **progress: Any,
    ) -> Any:
        if caller:
            self._session.state.working_folder = caller.working_folder
            self._session.act_for(lambda: caller.job)
        return function(self._client, *arguments, **options, **progress)

    def has_ended(self, query_id: str) -> bool:
        """Whether the query is over, or is unknown, after a short wait."""
        query = self._session.find_query(query_id)
        return query is None or query.wait(_SECONDS_OF_ONE_WAIT)

    def has_let_go(self, line_number: int) -> bool:
        """Whether the call has ended that was under way when the client gave up the line."""
        with self._changed:
            return self._changed.wait_for(lambda: line_number not in self._lines, _SECONDS_OF_ONE_WAIT)

    def close(self) -> None:
        self._close_once()
        self._was_closed_by_client = True

    # Its end.

    def outlive_client(self) -> None:
        """Return once the session has ended. If the client closed it, its submitted queries may finish."""
        if self._was_closed_by_client:
            self._closed.wait()
        else:
            self.end()

    def stop(self) -> None:
        """Take no more calls, and cancel those under way."""
        with self._changed:
            self._is_stopped = True
        self._client.cancel_all()

    def end(self) -> None:
        """Cancel whatever runs, and roll back. A call may be between two statements, so once will not do."""
        is_idle = False
        while not is_idle:
            self.stop()
            with self._changed:
                is_idle = self._changed.wait_for(lambda: not self._calls, _SECONDS_OF_ONE_WAIT)
        with suppress(Error):  # nobody is left to tell, and the next opening of the account rolls back
            self._close_once()
        while not self._closed.wait(_SECONDS_OF_ONE_WAIT):
            self.stop()

    def _close_once(self) -> None:
        with self._changed:
            was_closing, self._is_closing = self._is_closing, True
        if not was_closing:
            self._client.close()

    def _close_session(self, session: Session) -> None:
        try:
            session.close()
        finally:
            self._closed.set()


def _send_progress(line: Line, *values: object) -> None:
    try:
        send_reply(line, Reply.PROGRESS, values)
    except OSError:
        raise errors.canceled() from None
