"""How the two processes find each other, and prove that they are the same user's.

The record beside the account only names a temporary folder. That folder is closed to other users, and holds
the socket and a secret. So the secret never travels with a copy of the project, and the socket's path is
short however long the account's is.
"""

from __future__ import annotations

import os
import secrets
import shutil
import stat
import sys
import tempfile
from contextlib import ExitStack, suppress
from dataclasses import field
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Listener, answer_challenge, deliver_challenge
from pathlib import Path
from typing import Any

import msgspec

from snowemu.engine.base.frozen import frozen
from snowemu.version import __version__

Line = Any
"""A connection of `multiprocessing`, whose class depends on the system."""
LINE_ERRORS = (OSError, EOFError, AuthenticationError, AssertionError)
"""Before Python 3.12, a malformed challenge fails an assertion."""

VERSION = f"snowemu {__version__} on Python {sys.version_info.major}.{sys.version_info.minor}"
"""Both sides must have the same, as they exchange their own objects."""

_PREFIX = "snowemu-attach-"
_TICKET = "ticket.json"
_LONGEST_PARENT = 70
"""In bytes. A socket's whole path may have 103 on macOS."""


@frozen
class Ticket:
    """What it takes to attach to one holder."""

    account: str
    version: str
    socket: str
    secret: bytes = field(repr=False)

    def connect(self, seconds: float | None) -> Line:
        """A line to the holder, which must answer in time. Each side proves that it knows the secret."""
        with ExitStack() as unless_proven:
            line = unless_proven.enter_context(Client(self.socket))
            if not line.poll(seconds):
                raise TimeoutError
            answer_challenge(line, self._key("client"))
            deliver_challenge(line, self._key("holder"))
            unless_proven.pop_all()
        return line

    def admit(self, line: Line) -> None:
        """The holder's half of `connect`."""
        deliver_challenge(line, self._key("client"))
        answer_challenge(line, self._key("holder"))

    def _key(self, side: str) -> bytes:
        """Each side has its own, or an impostor could have a client answer its own challenge."""
        return side.encode() + self.secret


class Entrance:
    """The holder's listening socket, or named pipe on Windows, with its folder. `address` names that."""

    def __init__(self, account: Path) -> None:
        parent = Path(tempfile.gettempdir())
        if sys.platform != "win32" and len(os.fsencode(parent)) > _LONGEST_PARENT:
            parent = Path("/tmp")
        _remove_leftovers(parent, account)
        with ExitStack() as made:
            self.address = tempfile.mkdtemp(prefix=_PREFIX, dir=parent)
            made.callback(shutil.rmtree, self.address, ignore_errors=True)
            if sys.platform == "win32":
                socket = rf"\\.\pipe\{_PREFIX}{secrets.token_hex(16)}"
            else:
                socket = os.path.join(self.address, "socket")
            self.ticket = Ticket(account.as_uri(), VERSION, socket, secrets.token_bytes(32))
            file = Path(self.address, _TICKET)
            file.touch(0o600)
            file.write_bytes(msgspec.json.encode(self.ticket))
            self.listener = Listener(socket, backlog=128)
            self._made = made.pop_all()

    def knock(self) -> None:
        """Wake the thread that waits in `accept`, which closing the listener would not."""
        with suppress(OSError):
            Client(self.ticket.socket).close()

    def close(self) -> None:
        with suppress(OSError):  # the system may have cleared its temporary folder
            self.listener.close()
        self._made.close()


def read_ticket(address: str, account: Path) -> Ticket | None:
    """None unless the address is that of a folder of this user alone, which was made for this account."""
    folder = Path(address)
    try:
        if sys.platform == "win32":  # where each user's temporary folder is private
            folder = Path(tempfile.gettempdir(), folder.name)
        elif not _is_private(folder):
            return None
        ticket = msgspec.json.decode((folder / _TICKET).read_bytes(), type=Ticket)
    except (OSError, ValueError):
        return None
    return ticket if ticket.account == account.as_uri() else None


def _is_private(folder: Path) -> bool:
    found = folder.lstat()
    return stat.S_ISDIR(found.st_mode) and found.st_uid == os.geteuid() and not found.st_mode & 0o077


def _remove_leftovers(parent: Path, account: Path) -> None:
    """The folders of this account's earlier holders, which were killed."""
    for folder in parent.glob(f"{_PREFIX}*"):
        if read_ticket(str(folder), account):
            shutil.rmtree(folder, ignore_errors=True)
