"""Turns `@stage/path`, `@%table`, `@~` or a URL into a store and the files in it."""

from __future__ import annotations

import re

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.names import display
from snowemu.engine.catalog.relations import Table
from snowemu.engine.catalog.resolver import Resolver
from snowemu.engine.catalog.stages import Stage
from snowemu.engine.features.stages.files import FileStore, StagedFile, checked_path
from snowemu.engine.features.stages.folders import FolderStore, StageFolders
from snowemu.engine.features.stages.internal_files import InternalFiles, InternalStore
from snowemu.engine.parser.grammar import parse_name
from snowemu.engine.runtime.account import Account
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.session_state import SessionState

CLOUDS = {"s3": "AWS", "s3gov": "AWS", "s3china": "AWS", "s3compat": "AWS", "gcs": "GCP", "azure": "AZURE"}

_STAGE_PATH = re.compile(r'@((?:"[^"]*"|[^"/])+)(/.*)?', re.DOTALL)
_TABLE_STAGE = re.compile(r'((?:(?:"[^"]*"|[^"%])*\.)?"?)%(.+)', re.DOTALL)
"""The table's name around the `%`, which may stand inside its quotes: `S.%T`, `S.%"t"` or `S."%t"`."""
_BUCKET = re.compile(r"azure://[^/]*/[^/]*/|[^/]*//[^/]*/")


@frozen
class Location:
    """The files of a store whose paths start with `prefix`. LIST shows each path after `label`."""

    store: FileStore
    prefix: str
    label: str
    stage: Stage | None = None
    is_of_table: bool = False

    @property
    def is_external(self) -> bool:
        return not isinstance(self.store, InternalStore)

    @property
    def is_placeholder(self) -> bool:
        return isinstance(self.store, FolderStore) and self.store.is_placeholder

    @property
    def folder(self) -> str:
        """The prefix up to its last slash."""
        return self.prefix[: self.prefix.rfind("/") + 1]

    def shown(self, path: str) -> str:
        return self.label + path

    def key(self, path: str) -> str:
        """The path from the top of the bucket, or of the internal stage, which is METADATA$FILENAME."""
        return _BUCKET.sub("", self.shown(path), count=1) if self.is_external else path

    def below(self, name: str) -> str:
        """The path of a name in the folder that the prefix stands for."""
        separator = "/" if self.prefix and not self.prefix.endswith("/") else ""
        return checked_path(self.prefix + separator + name.removeprefix("/"))

    def files(self, pattern: str | None = None) -> list[StagedFile]:
        """A pattern must match the whole of a file's key, or of the name that LIST shows."""
        return [
            each
            for each in self.store.files(self.prefix)
            if pattern is None
            or any(re.fullmatch(pattern, name) for name in (self.key(each.path), self.shown(each.path)))
        ]


def checked_url(url: str) -> str:
    scheme, _, rest = url.partition("://")
    if scheme.lower() not in CLOUDS or not rest.strip("/"):
        raise errors.compilation_error(1011, "42601", f"invalid URL prefix found in: '{url}'")
    return f"{scheme.lower()}://{checked_path(rest)}"


def locate(context: Context, written: str) -> Location:
    return locate_in(context.account, context.resolver, context.session, written)


def locate_in(account: Account, resolver: Resolver, session: SessionState | None, written: str) -> Location:
    """A pipe has no session."""
    if not written.startswith("@"):
        return _external(account, session, checked_url(written), None)
    owner, path = owner_and_path(resolver, written)
    if isinstance(owner, Stage) and owner.url:
        url = owner.url.removesuffix("/") + path if path else owner.url
        return _external(account, session, url, owner)
    if isinstance(owner, Stage):
        return _internal(account, owner, path[1:])
    if owner:
        resolver.authorize("OWNERSHIP", owner)  # no grant opens a table's stage
    user = session.user if session else ""
    store = InternalStore(account.service(InternalFiles), str(owner.id) if owner else f"~{user}")
    return Location(store, checked_path(path[1:]), "", is_of_table=owner is not None)


def locate_folder(account: Account, session: SessionState | None, stage: Stage, folder: str = "") -> Location:
    """A whole folder of a stage, where a path in SQL is only a prefix."""
    if stage.url:
        return _external(account, session, as_folder(stage.url) + folder, stage)
    return _internal(account, stage, folder)


def as_folder(path: str) -> str:
    """The path with one slash at its end and none at its start, unless it is empty."""
    return path.strip("/") + "/" if path.strip("/") else ""


def named_stage(resolver: Resolver, written: str) -> Stage:
    """The stage in `@name`, with no path after it."""
    owner, path = owner_and_path(resolver, written)
    if not isinstance(owner, Stage) or as_folder(path):
        raise errors.compilation_error(None, "22023", f"'{written}' must be a named stage, with no path.")
    return owner


def owner_and_path(resolver: Resolver, written: str) -> tuple[Stage | Table | None, str]:
    """The user's stage has no owner. The path is empty or starts with a slash."""
    parts = _STAGE_PATH.fullmatch(written)
    if parts is None:
        raise errors.compilation_error(None, "42601", f"missing stage name in URL: {written}")
    name, path = parts[1], parts[2] or ""
    if name == "~":
        return None, path
    if of_table := _TABLE_STAGE.fullmatch(name):
        *schema, table_name = resolver.qualify(parse_name("".join(of_table.groups())))
        table = resolver.find(Table, (*schema, table_name))
        if table is None:
            raise errors.does_not_exist("Stage", display(*schema, f"%{table_name}"))
        return table, path
    return resolver.require(Stage, parse_name(name)), path


def _external(account: Account, session: SessionState | None, url: str, stage: Stage | None) -> Location:
    store = account.service(StageFolders).covering(url, session.stage_folders if session else {})
    return Location(store, checked_path(url[len(store.identity) :]), store.identity, stage)


def _internal(account: Account, stage: Stage, prefix: str) -> Location:
    store = InternalStore(account.service(InternalFiles), str(stage.id), stage.is_server_encrypted)
    return Location(store, checked_path(prefix), f"{stage.name.lower()}/", stage)
