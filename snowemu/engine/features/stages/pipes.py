"""Pipes, which load the files that wait for them as soon as time is advanced."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta

from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.edit import Edit
from snowemu.engine.catalog.resolver import Resolver
from snowemu.engine.catalog.stages import FileLoad, Pipe
from snowemu.engine.features.stages.files import StagedFile
from snowemu.engine.features.stages.load_history import LOAD_FAILED
from snowemu.engine.features.stages.locations import Location, locate_in
from snowemu.engine.parser.grammar import Statement, parse_statement
from snowemu.engine.parser.statements.copying import CopyIntoStage, CopyIntoTable
from snowemu.engine.runtime.account import Account
from snowemu.engine.runtime.context import Context, Runner
from snowemu.engine.runtime.results import Result
from snowemu.engine.runtime.scheduler import Event
from snowemu.exceptions import Error

_NAMES_REMEMBERED_FOR = timedelta(days=14)


@frozen
class LoadForPipe(Statement):
    copy: CopyIntoTable
    pipe: Pipe
    files: Sequence[StagedFile]


def copy_of(pipe: Pipe) -> CopyIntoTable:
    statement = parse_statement(pipe.definition)
    assert isinstance(statement, CopyIntoTable)
    return statement


def resolver_of(account: Account, pipe: Pipe) -> Resolver:
    return Resolver(account.catalog, None, None).inside(pipe)


def watched_files(account: Account, pipe: Pipe) -> tuple[Location, list[StagedFile]]:
    """Unlike that of COPY, a pipe's pattern sees only the part of a path below its location."""
    source = copy_of(pipe).source
    assert source is not None
    location = locate_in(account, resolver_of(account, pipe), None, source.location)
    return location, [
        file
        for file in location.files()
        if pipe.pattern is None or re.fullmatch(pipe.pattern, relative_path(location, file))
    ]


def relative_path(location: Location, file: StagedFile) -> str:
    below = location.below("")
    return file.path.removeprefix(below if file.path.startswith(below) else location.folder)


def unloaded_files(account: Account, pipe: Pipe) -> tuple[Location, list[StagedFile]]:
    """A pipe tries a name once, whatever comes of it, and again only if it is staged anew after 14 days."""
    location, files = watched_files(account, pipe)
    tried, since = _last_loads(account, pipe), account.clock.now() - _NAMES_REMEMBERED_FOR
    unloaded = []
    for file in files:
        load = tried.get(location.store.identity + file.path)
        if load is None or (load.created_on < since and _is_staged_anew(location, file, load)):
            unloaded.append(file)
    return location, unloaded


def pending_files(account: Account, pipe: Pipe) -> list[StagedFile]:
    if not pipe.auto_ingest and not pipe.queued:
        return []
    (location, files), queued = unloaded_files(account, pipe), set(pipe.queued)
    return [file for file in files if file.path in queued or _is_announced(pipe, location, file)]


def _ignored_files(account: Account, pipe: Pipe) -> dict[str, str]:
    """The checksums, by path, of the files that were staged anew while the pipe remembers their names."""
    if not pipe.auto_ingest:
        return {}
    location, files = watched_files(account, pipe)
    tried, since = _last_loads(account, pipe), account.clock.now() - _NAMES_REMEMBERED_FOR
    ignored = {}
    for file in files:
        load = tried.get(location.store.identity + file.path)
        is_remembered = load and load.created_on >= since and _is_staged_anew(location, file, load)
        if is_remembered and _is_announced(pipe, location, file):
            ignored[file.path] = location.store.checksum(file.path)
    return ignored


def _last_loads(account: Account, pipe: Pipe) -> dict[str, FileLoad]:
    loads = sorted(account.catalog.children(pipe.id, FileLoad), key=lambda load: load.id)
    return {load.name: load for load in loads}


def _is_staged_anew(location: Location, file: StagedFile, load: FileLoad) -> bool:
    """The time is compared first, to spare reading the file."""
    is_touched = load.file_modified not in (None, file.modified)
    return is_touched and location.store.checksum(file.path) != load.checksum


def _is_announced(pipe: Pipe, location: Location, file: StagedFile) -> bool:
    """Whether the pipe has a notification of the file as it now is."""
    earlier = pipe.staged_earlier.get(file.path)
    return pipe.auto_ingest and (earlier is None or earlier != location.store.checksum(file.path))


@contextmanager
def pipe_session(context: Context, pipe: Pipe) -> Iterator[Runner]:
    with context.runner.helper_session() as runner:
        state = runner.state
        state.database, state.schema = context.catalog.path(pipe)[:2]
        state.role, state.warehouse = pipe.owner, None
        yield runner


class Pipes:
    """Stages are listed again only once something may have changed, and not after every event."""

    def __init__(self, account: Account) -> None:
        self._account = account
        self._quiet_at_revision: int | None = None
        self._stalled: set[int] = set()

    def look_again(self) -> None:
        self._quiet_at_revision, self._stalled = None, set()

    def next_due(self) -> datetime | None:
        revision = self._account.catalog.revision
        if revision != self._quiet_at_revision and any(map(self._has_work, self._running())):
            return self._account.clock.now()
        self._quiet_at_revision = revision
        return None

    def run_due(self, context: Context, due: datetime) -> Iterator[Event]:
        for pipe in self._running():
            name = context.catalog.qualified_name(pipe)
            try:
                result = self._load(context, pipe)
            except Error as error:
                context.session.interruption.check()
                self._stalled.add(pipe.id)
                yield Event("pipe", name, "FAILED", error.msg)
                continue
            for row in result.rows:
                loaded = dict(zip((column for column, _ in result.columns), row, strict=True))
                if loaded["status"] == LOAD_FAILED:
                    yield Event("pipe", name, "FAILED", f"{loaded['file']}: {loaded['first_error']}")
                else:
                    yield Event("pipe", name, "SUCCEEDED")

    def _load(self, context: Context, pipe: Pipe) -> Result:
        if ignored := _ignored_files(self._account, pipe):
            context.edit(lambda edit: edit.update(pipe, staged_earlier=pipe.staged_earlier | ignored))
        if not (files := pending_files(self._account, pipe)):
            return Result((), [])
        with pipe_session(context, pipe) as runner:
            result = runner.execute(LoadForPipe(copy_of(pipe), pipe, files))
        if pipe.queued:
            context.edit(lambda edit: _dequeue(edit, pipe))
        return result

    def _running(self) -> list[Pipe]:
        return [
            pipe
            for pipe in self._account.catalog.all(Pipe)
            if not pipe.paused and pipe.id not in self._stalled
        ]

    def _has_work(self, pipe: Pipe) -> bool:
        try:
            return bool(pending_files(self._account, pipe) or _ignored_files(self._account, pipe))
        except Error:
            return True  # to report it


def _dequeue(edit: Edit, pipe: Pipe) -> None:
    """What another session has queued meanwhile stays."""
    edit.update(pipe, queued=tuple(sorted(set(edit.current(pipe).queued) - set(pipe.queued))))


def notice_new_files(context: Context, statement: Statement | None, result: Result | None) -> None:
    """Files land from outside between a client's statements, and from inside when a task unloads."""
    if context.session.caller_id == context.session.id or isinstance(statement, CopyIntoStage):
        context.account.service(Pipes).look_again()
