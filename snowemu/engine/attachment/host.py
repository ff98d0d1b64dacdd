"""The holder's side: it admits other processes, and ends their sessions when they or it go."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from snowemu.engine.attachment.access import LINE_ERRORS, Entrance, Line
from snowemu.engine.attachment.hosted_session import HostedSession
from snowemu.engine.base import loading
from snowemu.engine.session import Session
from snowemu.waiting import Holder

_SECONDS_BETWEEN_LOOKS = 0.2


class Host:
    """Lets other processes attach to the session's account, until the `with` block ends.

    Their sessions are then canceled and rolled back. An account in memory is open to none.
    """

    def __init__(self, session: Session, warn: Callable[[str], object]) -> None:
        self._warn = warn
        self._account = session.state.account
        self._file = self._account.database.file
        self._entrance: Entrance | None = None
        self._changed = threading.Condition()
        self._is_admitting = True
        self._sessions: dict[int, HostedSession] = {}

    def __enter__(self) -> Host:
        if self._file is None:
            return self
        loading.load_all()  # or unpickling a request could import a module while another thread used it
        try:
            self._entrance = Entrance(self._file.path)
        except OSError as error:
            self._warn(
                f"Other processes cannot attach, for want of a socket in the temporary folder: {error}"
            )
            return self
        _start(self._accept, self._entrance)
        self._file.record.write(self._entrance.address)
        return self

    def wait_for_all(self, say: Callable[[list[Holder]], object]) -> None:
        """Return once no process is attached, and admit none after that. `say` is told who still is.

        Until then new sessions are admitted, as dbt opens many in the course of one command.
        """
        named: set[Holder] = set()
        while True:
            with self._changed:
                # A process that has just ended is not worth a word.
                if self._changed.wait_for(lambda: not self._sessions, _SECONDS_BETWEEN_LOOKS):
                    self._is_admitting = False
                    return
                processes = list(dict.fromkeys(hosted.process for hosted in self._sessions.values()))
            if not named.issuperset(processes):
                named.update(processes)
                say(processes)

    def __exit__(self, *details: object) -> None:
        if not (self._file and self._entrance):
            return
        with self._changed:
            self._is_admitting = False
            remaining = list(self._sessions.values())
        self._file.record.write()
        entrance, self._entrance = self._entrance, None
        entrance.knock()
        entrance.close()
        for hosted in remaining:
            hosted.stop()  # all of them first, or one could go on as another's locks are freed
        for hosted in remaining:
            hosted.end()

    def _accept(self, entrance: Entrance) -> None:
        while self._entrance:
            try:
                _start(self._serve, entrance, entrance.listener.accept())
            except (OSError, RuntimeError):  # out of descriptors or threads, or closed
                time.sleep(_SECONDS_BETWEEN_LOOKS)

    def _serve(self, entrance: Entrance, line: Line) -> None:
        """A client's first line opens its session. The others name that session, and carry its calls."""
        with line, suppress(*LINE_ERRORS):
            entrance.ticket.admit(line)
            match line.recv():
                case Holder() as process:
                    self._keep_session(line, process)
                case (session_id, line_number) if session_id in self._sessions:
                    with suppress(KeyError):  # it has just ended
                        self._sessions[session_id].serve(line, line_number)

    def _keep_session(self, line: Line, process: Holder) -> None:
        """Nothing more comes over this line, so its end is noticed even while a statement runs."""
        with self._changed:
            if not self._is_admitting:
                return
            hosted = HostedSession(Session(self._account), process)
            self._sessions[hosted.id] = hosted
        try:
            line.send(hosted.id)
            line.recv_bytes()
        finally:
            hosted.outlive_client()
            with self._changed:
                del self._sessions[hosted.id]
                self._changed.notify_all()


def _start(target: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=target, args=arguments, name="snowemu-attachment", daemon=True).start()
