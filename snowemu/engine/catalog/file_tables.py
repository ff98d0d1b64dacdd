"""External tables and directory tables, which store only a list of the files that they have registered."""

from __future__ import annotations

from dataclasses import field
from datetime import datetime

from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.catalog import Catalog
from snowemu.engine.catalog.objects import CatalogObject
from snowemu.engine.catalog.relations import Table, TableColumn
from snowemu.engine.catalog.stages import OptionValues, Stage
from snowemu.engine.values import types

FILENAME = "METADATA$FILENAME"
PARTITION = "METADATA$EXTERNAL_TABLE_PARTITION"
PSEUDO_COLUMNS = {
    FILENAME: types.TEXT,
    "METADATA$FILE_ROW_NUMBER": types.number(18),
    "METADATA$FILE_CONTENT_KEY": types.TEXT,
    "METADATA$FILE_LAST_MODIFIED": types.TIMESTAMP_NTZ,
    PARTITION: types.TEXT,
}
"""What can be named in an external table, and is not in `*`."""

FILE_COLUMNS = (
    TableColumn("PATH", types.TEXT, 0),
    TableColumn("SIZE", types.INTEGER, 1),
    TableColumn("MODIFIED", types.TIMESTAMP_LTZ, 2),
    TableColumn("CHECKSUM", types.TEXT, 3),
    TableColumn("REGISTERED_ON", types.TIMESTAMP_LTZ, 4),
    TableColumn("PARTITION", types.TEXT, 5),
)


@frozen(kw_only=True)
class FileTable(Table):
    """A table with one stored row for each registered file. So a refresh commits and is tracked as DML is."""

    restorable = False

    refreshed_on: datetime | None = None
    noticed: dict[str, str] = field(default_factory=dict)
    """By path, the size and time of each file as last seen. An automatic refresh takes only what differs."""

    @property
    def stored_columns(self) -> tuple[TableColumn, ...]:
        return FILE_COLUMNS


@frozen(kw_only=True)
class ExternalTable(FileTable):
    """Its columns are VALUE and virtual ones. `folder` is below `stage_url`, and is empty or ends in a slash.

    The stage and a named file format are bound by id, so that replacing either leaves the table invalid.
    Their names are kept for messages.
    """

    kind = "EXTERNAL TABLE"

    stage_id: int
    stage_name: str
    stage_url: str
    folder: str
    format_options: OptionValues
    auto_refresh: bool = False
    format_id: int | None = None
    format_name: str | None = None
    pattern: str | None = None
    partition_slots: tuple[int, ...] = ()
    has_user_partitions: bool = False
    integration: str | None = None
    sns_topic: str | None = None


@frozen(kw_only=True)
class DirectoryTable(FileTable):
    """It lies below its stage. Its kind is in lower case, so that no statement can name it."""

    kind = namespace = "directory table"
    depth = 4


def named_object(catalog: Catalog, item: CatalogObject) -> CatalogObject:
    """The object itself or, for a directory table, the stage by which SQL knows it."""
    return catalog.lineage(item)[-2] if isinstance(item, DirectoryTable) else item


def refreshes_itself(catalog: Catalog, table: FileTable) -> bool:
    if isinstance(table, ExternalTable):
        return table.auto_refresh
    stage = catalog.get(table.parent_id)
    return isinstance(stage, Stage) and stage.directory_enabled and stage.directory_auto_refresh
