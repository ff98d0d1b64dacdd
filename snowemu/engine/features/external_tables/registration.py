"""The list of files that an external or directory table has registered, and changes to it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import datetime
from typing import ClassVar, NamedTuple

from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.edit import Edit
from snowemu.engine.catalog.file_tables import FILE_COLUMNS, FileTable, refreshes_itself
from snowemu.engine.compiler import expr, plan
from snowemu.engine.compiler.expr import Column
from snowemu.engine.features.external_tables import partitions
from snowemu.engine.features.external_tables.sources import Folder
from snowemu.engine.features.stages.files import StagedFile
from snowemu.engine.metadata.records import heading
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.executor import Executor
from snowemu.engine.runtime.results import Result
from snowemu.engine.storage import layout
from snowemu.engine.values import types

_REPORT = tuple(heading("file, status, description").items())
_DESCRIPTIONS = {
    "REGISTERED_NEW": "File registered successfully.",
    "REGISTERED_UPDATE": "File registered successfully.",
    "UNREGISTERED": "File unregistered successfully.",
}


class RegisteredFile(NamedTuple):
    """A stored row. `partition` is the JSON of the values that ADD PARTITION gave."""

    path: str
    size: int
    modified: datetime
    checksum: str
    registered_on: datetime
    partition: str | None

    def describes(self, file: StagedFile, folder: Folder) -> bool:
        """Whether the file still has the content with which it was registered."""
        if self.size != file.size:
            return False
        return self.modified == file.modified or self.checksum == folder.checksum(file)


@frozen
class RegistrationEvent:
    history_name: ClassVar[str] = "file registrations"
    history_limit: ClassVar[int] = 100_000

    table_id: int
    time: datetime
    file_name: str
    status: str
    message: str
    size: int | None
    modified: datetime | None


def scan(table: FileTable, version: int | None = None, unless_at: int | None = None) -> plan.Scan:
    columns = tuple(Column(column.name, column.type) for column in FILE_COLUMNS)
    return plan.Scan(
        columns, table.id, tuple(column.stored_as for column in FILE_COLUMNS), version, unless_at
    )


def registered(context: Context, rows: plan.Scan) -> dict[str, RegisteredFile]:
    """By path and in its order, the files of a scan."""
    return {row[0]: RegisteredFile(*row) for row in sorted(context.fetch(rows), key=lambda row: row[0])}


def signatures(files: Mapping[str, StagedFile]) -> dict[str, str]:
    """What tells, without reading them, that files have been written again."""
    return {path: f"{file.size} {file.modified.timestamp()}" for path, file in files.items()}


class Registration:
    """One statement's changes to the files of a table, which it has locked or is about to create."""

    def __init__(self, context: Context, table: FileTable, *, is_new: bool = False) -> None:
        self.folder = Folder.of(context.account, context.session, table)
        self.known = {} if is_new else registered(context, scan(table))
        self._context = context
        self._table = table
        self._added: list[RegisteredFile] = []
        self._removed: list[str] = []
        self._events: list[RegistrationEvent] = []
        self._noticed: dict[str, str | None] = {}

    def refresh(self, prefix: str = "") -> None:
        """Bring the paths that start with the prefix in line with the folder."""
        present = self.folder.files(prefix)
        self.add(present)
        self.remove(path for path in self.known if path.startswith(prefix) and path not in present)

    def add(self, files: Mapping[str, StagedFile], partition: str | None = None) -> None:
        """Register those of the files that are new or have changed."""
        self._noticed |= signatures(files)
        changed = {}
        for path, file in files.items():
            self._context.session.interruption.check()
            old = self.known.get(path)
            if old is None or old.partition != partition or not old.describes(file, self.folder):
                changed[path] = file
        keys = list(map(self.folder.key, changed))
        failures = partitions.failures(self._context, self._table, keys, partition)
        for key, (path, file) in zip(keys, changed.items(), strict=True):
            if key in failures:
                self.report(path, "REGISTER_FAILED", failures[key], file)
                continue
            if path in self.known:
                self._removed.append(path)
            checksum, now = self.folder.checksum(file), self._context.now
            self._added.append(RegisteredFile(path, file.size, file.modified, checksum, now, partition))
            self.report(path, "REGISTERED_UPDATE" if path in self.known else "REGISTERED_NEW", file=file)

    def remove(self, paths: Iterable[str]) -> None:
        for path in paths:
            self._removed.append(path)
            self.report(path, "UNREGISTERED")

    def notice_gone(self, paths: Collection[str]) -> None:
        self._noticed |= dict.fromkeys(paths)
        self.remove(path for path in paths if path in self.known)

    def report(self, path: str, status: str, message: str = "", file: StagedFile | None = None) -> None:
        size, modified = (file.size, file.modified) if file else (None, None)
        name, message = self.folder.key(path), message or _DESCRIPTIONS[status]
        event = RegistrationEvent(self._table.id, self._context.now, name, status, message, size, modified)
        self._events.append(event)

    def save(self, create: Callable[[Executor], None] | None = None) -> Result:
        """Store the changes, together with whatever `create` does first, and list them."""

        def write(executor: Executor) -> None:
            if create:
                create(executor)
            if self._removed:
                executor.remove(self._table, self._locations(self._removed))
            if self._added:
                executor.insert(self._table, plan.Rows(scan(self._table).columns, self._added))
            executor.edits.append(self._record)

        self._context.write(write)
        # On Snowflake this is work on metadata, which wakes no warehouse.
        self._context.tables_read.discard(self._table.id)
        self._context.tables_written.discard(self._table.id)
        return Result(_REPORT, [(event.file_name, event.status, event.message) for event in self._events])

    def _locations(self, paths: list[str]) -> plan.Plan:
        location, wanted = Column("", types.OPAQUE), Column("", types.TEXT)
        stored = scan(self._table).including(location, layout.LOCATION)
        listed = plan.Rows((wanted,), [(path,) for path in paths])
        matching = plan.Join("SEMI", stored, listed, expr.Comparison("=", stored.columns[0], wanted))
        return plan.select(matching, [location])

    def _record(self, edit: Edit) -> None:
        table = edit.find(FileTable, self._table.id)
        if table is None:
            return
        noticed = {**table.noticed, **self._noticed} if refreshes_itself(edit.catalog, table) else {}
        kept = {path: signature for path, signature in noticed.items() if signature}
        edit.update(table, refreshed_on=edit.time, noticed=kept)
        edit.afterwards.append(self._log)

    def _log(self) -> None:
        history = self._context.account.history(RegistrationEvent)
        for event in self._events:
            history.append(event)


def locked(context: Context, table: FileTable) -> Registration:
    """Begin to change the table's files, in the session's transaction if it has one."""
    context.start_dml(table)
    return Registration(context, table)
