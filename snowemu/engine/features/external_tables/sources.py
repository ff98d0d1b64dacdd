"""Where the files of an external or directory table lie, and how they are read."""

from __future__ import annotations

import re

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.catalog import Catalog
from snowemu.engine.catalog.file_tables import ExternalTable, FileTable
from snowemu.engine.catalog.stages import FileFormat, Stage
from snowemu.engine.features.stages import formats
from snowemu.engine.features.stages.files import StagedFile
from snowemu.engine.features.stages.formats import Format
from snowemu.engine.features.stages.locations import Location, locate_folder
from snowemu.engine.runtime.account import Account
from snowemu.engine.runtime.session_state import SessionState


@frozen
class Folder:
    """The folder that a table watches. Its paths are relative, and so outlast a change of mapped folders."""

    location: Location
    pattern: str | None

    @classmethod
    def of(cls, account: Account, session: SessionState | None, table: FileTable) -> Folder:
        stage = stage_of(account.catalog, table)
        if isinstance(table, ExternalTable):
            return cls(locate_folder(account, session, stage, table.folder), table.pattern)
        return cls(locate_folder(account, session, stage), None)

    def files(self, prefix: str = "") -> dict[str, StagedFile]:
        """By path, those that start with the prefix and match the table's pattern."""
        found = {}
        for file in self.location.store.files(self.location.below(prefix)):
            path = file.path.removeprefix(self.location.prefix)
            if self.pattern is None or re.fullmatch(self.pattern, path):
                found[path] = file
        return found

    def key(self, path: str) -> str:
        """The path from the top of the bucket, which is METADATA$FILENAME."""
        return self.location.key(self.location.prefix + path)

    def checksum(self, file: StagedFile) -> str:
        return self.location.store.checksum(file.path)


def invalid_reason(catalog: Catalog, table: FileTable) -> str | None:
    if not isinstance(table, ExternalTable):
        return None
    stage = catalog.live(Stage, table.stage_id)
    if stage is None:
        return f"Stage '{table.stage_name}' dropped."
    if stage.url != table.stage_url:
        return f"Stage '{catalog.qualified_name(stage)}' location altered."
    if table.format_id is not None and catalog.live(FileFormat, table.format_id) is None:
        return f"File format '{table.format_name}' dropped."
    return None


def stage_of(catalog: Catalog, table: FileTable) -> Stage:
    """The table's stage, or the error of a table that has become invalid."""
    if reason := invalid_reason(catalog, table):
        raise errors.sql_error(91093, "55000", f"External table '{table.name}' marked invalid. {reason}")
    stage = catalog.live(Stage, table.stage_id if isinstance(table, ExternalTable) else table.parent_id)
    if stage is None:
        raise errors.cannot_be_performed()
    return stage


def format_of(catalog: Catalog, table: ExternalTable) -> Format:
    named = None if table.format_id is None else catalog.live(FileFormat, table.format_id)
    return formats.complete((named.options if named else {}) | table.format_options)
