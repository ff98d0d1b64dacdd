"""The local folders that stand in for cloud storage."""

from __future__ import annotations

import hashlib
import os
import shutil
import tempfile
import uuid
import weakref
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, timezone
from pathlib import Path

from snowemu import stack
from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.stand_ins import ANY_URL, EmptyBuckets, StandIn, bucket_of
from snowemu.engine.features.stages.files import StagedFile
from snowemu.engine.features.stages.folder_undo import FolderUndoLog
from snowemu.engine.runtime.account import Account
from snowemu.exceptions import OperationalError


class StageFolders:
    """The mapping belongs to the open account, so that tasks and pipes share it. It is never stored."""

    def __init__(self, account: Account) -> None:
        self._by_prefix: dict[str, StandIn] = {}
        self.undo_log: FolderUndoLog | None = None

    def add(self, folders: Mapping[str, StandIn]) -> dict[str, StandIn]:
        """Returns the folders as `covering` takes them."""
        added = {}
        for url, folder in folders.items():
            is_for_all = url == ANY_URL and isinstance(folder, EmptyBuckets)
            added["" if is_for_all else _as_prefix(url)] = folder
        self._by_prefix = self._by_prefix | added
        return added

    def covering(self, url: str, own: Mapping[str, StandIn]) -> FolderStore:
        """The folder of the longest mapped prefix of the URL. A session's `own` outrank those of others."""
        by_prefix = {**self._by_prefix, **own}
        prefixes = [prefix for prefix in by_prefix if _as_prefix(url).startswith(prefix)]
        bucket = bucket_of(url)
        if not prefixes:
            error = OperationalError(
                f"No local folder stands in for '{url}', and snowemu does not reach cloud storage. Add "
                f'`stages: {{"{bucket}": <folder>}}` to the target in profiles.yml, or pass it as `stages=` '
                "to snowemu.connect."
            )
            error.unmapped_url = url
            raise error
        longest = max(prefixes, key=len)
        folder = by_prefix[longest]
        if isinstance(folder, Path):
            return FolderStore(longest, folder, self.undo_log)
        buckets = folder if folder.root else self._temporary_buckets
        return FolderStore(f"{bucket}/", buckets.folder_of(bucket), None, is_placeholder=True)

    @stack.cached_property
    def _temporary_buckets(self) -> EmptyBuckets:
        root = Path(tempfile.mkdtemp(prefix="snowemu-")).resolve()
        weakref.finalize(self, shutil.rmtree, root, ignore_errors=True)
        return EmptyBuckets(root)


def _as_prefix(url: str) -> str:
    scheme, separator, rest = url.partition("://")
    return f"{scheme.lower()}{separator}{rest.rstrip('/')}/"


@frozen
class FolderStore:
    """`identity` is the URL of the folder, ending in a slash. A name that starts with a dot is hidden."""

    identity: str
    root: Path
    undo_log: FolderUndoLog | None
    is_placeholder: bool = False
    """Whether it was made empty, for a bucket whose files are not at hand."""

    def files(self, prefix: str) -> list[StagedFile]:
        with self._as_errors(prefix):
            if not self.root.is_dir():
                raise OperationalError(f"The folder that stands in for '{self.identity}' does not exist.")
            start = prefix[: prefix.rfind("/") + 1]
            found = self._walk(start, prefix) if not _is_hidden(start) and self._local(start).is_dir() else ()
            return sorted(found, key=lambda file: file.path)

    def _walk(self, folder: str, prefix: str) -> Iterator[StagedFile]:
        for entry in list(os.scandir(self.root / folder)):
            path = folder + entry.name
            if entry.name.startswith(".") or not path.startswith(prefix):
                continue
            if entry.is_dir(follow_symlinks=False):
                yield from self._walk(f"{path}/", prefix)
            elif os.path.isfile(entry) and (not entry.is_symlink() or self._holds(Path(entry.path))):
                if path.encode(errors="ignore").decode() != path:
                    raise OperationalError(f"The name of {self.identity + path!a} is not UTF-8. Rename it.")
                status = entry.stat()
                yield StagedFile(path, status.st_size, datetime.fromtimestamp(status.st_mtime, timezone.utc))

    def exists(self, path: str) -> bool:
        with self._as_errors(path):
            return self._local(path).exists()

    def read(self, path: str) -> bytes:
        with self._as_errors(path):
            return self._local(path).read_bytes()

    def checksum(self, path: str) -> str:
        digest = hashlib.md5(usedforsecurity=False)
        with self._as_errors(path), self._local(path).open("rb") as source:
            while chunk := source.read(1 << 20):
                digest.update(chunk)
        return digest.hexdigest()

    def write(self, path: str, content: bytes) -> None:
        with self._as_errors(path):
            write_whole(self._about_to_change(path, content), content)

    def remove(self, path: str) -> None:
        with self._as_errors(path):
            self._about_to_change(path, None).unlink(missing_ok=True)

    def _about_to_change(self, path: str, content: bytes | None) -> Path:
        local = self._local(path)
        if self.undo_log:
            self.undo_log.record(local, content)
        return local

    def _holds(self, local: Path) -> bool:
        return Path(os.path.realpath(local)).is_relative_to(self.root)

    def _local(self, path: str) -> Path:
        if _is_hidden(path):
            raise OperationalError(f"'{self.identity}{path}' has a name that starts with a dot.")
        if not self._holds(self.root / path):
            raise OperationalError(f"'{self.identity}{path}' leads out of the stage's folder.")
        return self.root / path

    @contextmanager
    def _as_errors(self, path: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise OperationalError(f"Cannot access '{self.identity}{path}': {error.strerror}.") from None


def _is_hidden(path: str) -> bool:
    """A mapped folder may hold .git or .env, which SQL must neither read nor change."""
    return "/." in f"/{path}"


def write_whole(target: Path, content: bytes) -> None:
    """No reader sees a part of the file, and a failure leaves any earlier one as it was."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{uuid.uuid4().hex}")
    try:
        partial.write_bytes(content)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
