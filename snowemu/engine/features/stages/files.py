"""What a staged file is, wherever its bytes are kept."""

from __future__ import annotations

from datetime import datetime
from typing import Protocol

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.limits import Limit

# A file is read whole, and takes several times its size in memory.
FILE_BYTES = Limit(500_000_000, "bytes in a staged file, once it is decompressed")
FILE_LINES = Limit(50_000_000, "lines in a staged file")
LINE_LENGTH = Limit(64_000_000, "characters in a line of a CSV file")
RECORD_FIELDS = Limit(4_096, "fields in a CSV record")


@frozen
class StagedFile:
    """`path` is within its store, with `/` between the parts."""

    path: str
    size: int
    modified: datetime

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


class FileStore(Protocol):
    @property
    def identity(self) -> str:
        """With a path after it, this names one file in the whole account."""

    def files(self, prefix: str) -> list[StagedFile]:
        """Those whose path starts with the prefix, in the order of their paths."""

    def exists(self, path: str) -> bool: ...

    def read(self, path: str) -> bytes: ...

    def checksum(self, path: str) -> str: ...

    def write(self, path: str, content: bytes) -> None: ...

    def remove(self, path: str) -> None: ...


def checked_path(path: str) -> str:
    """A path or a prefix of paths that cannot lead out of a folder, on any operating system."""
    *folders, name = path.split("/")
    if {"", ".", ".."} & set(folders) or name in (".", "..") or "\\" in path or "\0" in path:
        raise errors.compilation_error(
            None,
            "22023",
            f"Invalid path '{path}' in a stage: it cannot have a backslash, or an empty, '.' or '..' part.",
        )
    return path
