"""Stages, file formats, pipes, and the record of what has been loaded."""

from __future__ import annotations

from dataclasses import field
from datetime import datetime

from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.objects import CatalogObject

OptionValue = str | int | bool | tuple[str, ...] | None
OptionValues = dict[str, OptionValue]
"""The options that were written, checked and by name. Those left out have their defaults."""


@frozen(kw_only=True)
class FileFormat(CatalogObject):
    kind = namespace = "FILE FORMAT"
    alter_commits = False

    options: OptionValues = field(default_factory=dict)


@frozen(kw_only=True)
class Stage(CatalogObject):
    """It is external if it has a URL. Credentials are never kept."""

    kind = namespace = "STAGE"
    alter_commits = False

    url: str | None = None
    storage_integration: str | None = None
    has_credentials: bool = False
    has_encryption_key: bool = False
    is_server_encrypted: bool = False
    """Whether an internal stage has SNOWFLAKE_SSE, and not a key for each upload."""
    directory_enabled: bool = False
    directory_auto_refresh: bool = False
    directory_refresh_on_create: bool = True
    file_format: OptionValues = field(default_factory=dict)
    copy_options: OptionValues = field(default_factory=dict)


@frozen(kw_only=True)
class StorageIntegration(CatalogObject):
    kind = "STORAGE INTEGRATION"
    namespace = "INTEGRATION"
    depth = 1

    properties: OptionValues = field(default_factory=dict)


@frozen(kw_only=True)
class Pipe(CatalogObject):
    """`definition` is the COPY statement, whose names are resolved in the pipe's schema."""

    kind = namespace = "PIPE"

    definition: str
    reads_internal_stage: bool
    pattern: str | None = None
    auto_ingest: bool = False
    integration: str | None = None
    sns_topic: str | None = None
    paused: bool = False
    stopped_by_clone: bool = False
    staged_earlier: dict[str, str] = field(default_factory=dict)
    """The checksums of the files that were there before the pipe, or whose notification it ignored."""
    queued: tuple[str, ...] = ()
    """The files that REFRESH asked for."""


@frozen
class LoadOutcome:
    status: str
    rows_parsed: int = 0
    rows_loaded: int = 0
    error_limit: int | None = None
    errors_seen: int = 0
    first_error: str | None = None
    first_error_line: int | None = None
    first_error_character: int | None = None
    first_error_column_name: str | None = None


@frozen(kw_only=True)
class FileLoad(CatalogObject):
    """One attempt to load the file that `name` identifies. It lies below the table, or the pipe that made it.

    Its kind is in lower case, so that no statement can name it.
    """

    kind = namespace = "file load"
    depth = 4

    table_id: int
    path: str
    stage_location: str
    file_name: str
    checksum: str
    size: int
    outcome: LoadOutcome
    file_modified: datetime | None = None

    @property
    def key(self) -> str:
        return str(self.id)
