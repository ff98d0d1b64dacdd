"""Takes back changes to the files of stage folders, even in a later process."""

from __future__ import annotations

import hashlib
import shutil
import threading
import uuid
from pathlib import Path

import msgspec

from snowemu.engine.base.frozen import frozen


@frozen
class _Change:
    """`digest` is that of the content written, or None if the file was removed."""

    path: str
    digest: str | None


class FolderUndoLog:
    """A folder with a note for each change, numbered in order, and a copy of any file that it displaced."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._count = 0
        self._mutex = threading.Lock()

    def record(self, file: Path, content: bytes | None) -> None:
        """Call before the file is given this content or, with None, is removed."""
        with self._mutex:
            self._count += 1
            entry = self._folder / f"{self._count:012}"
        self._folder.mkdir(exist_ok=True)
        if file.exists():
            shutil.copy2(file, entry.with_suffix(".before"))
        entry.write_bytes(msgspec.json.encode(_Change(str(file), _digest(content))))
        entry.replace(entry.with_suffix(".json"))

    def undo(self) -> None:
        """A file that somebody has changed since is left alone."""
        for note in sorted(self._folder.glob("*.json"), reverse=True):
            change = msgspec.json.decode(note.read_bytes(), type=_Change)
            file, before = Path(change.path), note.with_suffix(".before")
            if _digest(file.read_bytes() if file.exists() else None) == change.digest:
                if before.exists():
                    file.parent.mkdir(parents=True, exist_ok=True)
                    hidden = shutil.copy2(before, file.with_name(f".{uuid.uuid4().hex}"))
                    Path(hidden).replace(file)
                else:
                    file.unlink(missing_ok=True)
            note.unlink()


def _digest(content: bytes | None) -> str | None:
    return None if content is None else hashlib.sha256(content).hexdigest()
