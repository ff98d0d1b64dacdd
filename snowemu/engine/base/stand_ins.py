"""What stands in for a URL of cloud storage: a local folder, or buckets that start empty."""

from __future__ import annotations

import os
from pathlib import Path
from urllib.parse import quote, unquote

from snowemu.engine.base.frozen import frozen

EMPTY = ":empty:"
"""In place of a folder. If a path follows it, the buckets are kept there."""
ANY_URL = "*"
"""In place of a URL prefix that is mapped to `EMPTY`. Every other prefix outranks it."""


@frozen
class EmptyBuckets:
    """A folder for each bucket, made under `root` on first use. With no root, they are temporary."""

    root: Path | None

    def folder_of(self, bucket: str) -> Path:
        assert self.root
        folder = self.root / quote(bucket, safe="")
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def used(self) -> list[str]:
        """The URLs of the buckets that a statement has reached."""
        return sorted(unquote(folder.name) for folder in self.root.glob("*")) if self.root else []


StandIn = Path | EmptyBuckets


def stand_in(stated: str | os.PathLike[str] | EmptyBuckets, base: Path = Path()) -> StandIn:
    """What a value of `stages` means. A relative folder is under `base`."""
    if isinstance(stated, EmptyBuckets):
        return stated
    if isinstance(stated, str) and stated.startswith(EMPTY):
        root = stated.removeprefix(EMPTY)
        return EmptyBuckets((base / root).resolve() if root else None)
    return (base / Path(stated).expanduser()).resolve()


def bucket_of(url: str) -> str:
    scheme, separator, rest = url.partition("://")
    return f"{scheme.lower()}{separator}{rest.partition('/')[0]}"
