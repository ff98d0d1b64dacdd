"""Temporary files for what is too large to keep in memory."""

from __future__ import annotations

import os
import pickle
import tempfile
import threading
import weakref
from typing import Any

from snowemu.engine.base.frozen import frozen
from snowemu.exceptions import OperationalError

_BYTES_PER_FILE = 256 * 2**20


class _File:
    """A file that only this process can reach. The system deletes it once it is closed, even by a kill."""

    def __init__(self) -> None:
        file = tempfile.TemporaryFile(prefix="snowemu-", buffering=0)  # noqa: SIM115
        weakref.finalize(self, file.close)
        self.size = 0
        self._descriptor = file.fileno()
        self._mutex = threading.Lock()

    def append(self, item: object) -> Spooled:
        with self._mutex, os.fdopen(self._descriptor, "wb", closefd=False) as file:
            start = file.seek(self.size)
            pickle.dump(item, file, pickle.HIGHEST_PROTOCOL)
            file.flush()
            self.size = file.tell()
            return Spooled(self, start, self.size - start)

    def read(self, start: int) -> Any:
        with self._mutex, os.fdopen(self._descriptor, "rb", closefd=False) as file:
            file.seek(start)
            return pickle.load(file)


@frozen
class Spooled:
    """An item on disk. Its file lasts for as long as anything refers to one of the items in it."""

    file: _File
    start: int
    size: int

    def load(self) -> Any:
        try:
            return self.file.read(self.start)
        except OSError as error:
            raise _failure("read", error) from None


class Spool:
    """Writes items to a series of files, so that many items need few descriptors and old space is freed."""

    def __init__(self) -> None:
        self._newest: weakref.ref[_File] | None = None

    def put(self, item: object) -> Spooled:
        file = self._newest() if self._newest else None
        try:
            if file is None or file.size >= _BYTES_PER_FILE:
                file = _File()
                self._newest = weakref.ref(file)
            return file.append(item)
        except OSError as error:
            raise _failure("write", error) from None


def _failure(action: str, error: OSError) -> OperationalError:
    message = f"Cannot {action} a large result in the temporary folder, which TMPDIR sets: {error.strerror}."
    return OperationalError(message, None, "58030")
