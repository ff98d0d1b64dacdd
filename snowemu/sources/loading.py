"""Keeps an account's generated tables in line with the file. These are jobs for the account's own process."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from snowemu.client.connection import Connection
from snowemu.engine import Inspector, Name, Notes, quote
from snowemu.exceptions import DataError
from snowemu.files import fixtures
from snowemu.sources import file
from snowemu.sources.file.writing import table_entry
from snowemu.sources.generation import Generator
from snowemu.sources.tables import FILE_NAME, Column, Sources, Table

_MOST_ARGUMENTS = 12

Progress = Callable[[int], object]
"""Takes the number of tables that are about to be written."""


@dataclass(frozen=True)
class _LastLoad:
    """The file as it was last loaded. `state` stands for what had each name in it afterwards."""

    state_name: ClassVar[str] = "sources_file"

    digest: str
    listed: tuple[Name, ...]
    referenced: tuple[Name, ...]
    state: str
    empty: tuple[Name, ...] = ()


def load(connection: Connection, content: bytes, *, progress: Progress | None = None) -> int:
    """Returns how many of the file's tables are generated. The file is parsed only if something changed."""
    account, notes = _Account(connection), Notes(connection.session, _LastLoad)
    digest, last = hashlib.sha256(content).hexdigest(), notes.get(0)
    if last is None or (last.digest, last.state) != (digest, account.state(last.listed + last.referenced)):
        sources = file.parse(content, FILE_NAME, account.has_column)
        listed = tuple(sources.tables)
        bring_in_line(connection, sources, listed, progress=progress)
        for name, kind in sources.stand_ins.items():
            make_stand_in(connection, name, kind)
        targets = {target[:-1] for table in sources.tables.values() for target in table.references()}
        referenced = tuple(sorted(targets - sources.tables.keys()))
        empty = tuple(name for name in listed if sources.rows_of(sources.tables[name]) == 0)
        last = _LastLoad(digest, listed, referenced, account.state(listed + referenced), empty)
        notes.put(0, last)
        notes.store()
    return sum(account.generator.digest_of(name) is not None for name in last.listed)


def left_empty(connection: Connection) -> list[Name]:
    """The generated tables that the file, as last loaded, gives no rows."""
    last, generator = Notes(connection.session, _LastLoad).get(0), Generator(connection, Sources())
    return [name for name in last.empty if generator.digest_of(name) is not None] if last else []


def bring_in_line(
    connection: Connection, sources: Sources, names: Iterable[Name], *, progress: Progress | None = None
) -> None:
    """Write the tables that are missing or whose entries have changed. One waits for what it references."""
    account = _Account(connection, sources)
    generator, due = account.generator, []
    for table in (sources.tables[name] for name in names):
        if generator.is_supplied(table.name):
            continue
        digest = account.digest_for(table)
        is_ready = all(account.relation(each[:-1]) for each in generator.supplied_references(table))
        if is_ready and digest != generator.digest_of(table.name):
            due.append((table, digest))
    if due and progress:
        progress(len(due))
    for table, digest in due:
        try:
            generator.write(table, digest, keeping_streams=True)
        except DataError as error:
            raise DataError(f"{FILE_NAME}: {error}") from None


def make_stand_in(connection: Connection, name: Name, kind: str) -> None:
    """Unless something of its kind has the name. The session stays in its schema."""
    run, schema = connection.session.execute, ".".join(map(quote, name[:2]))
    home = ".".join(map(quote, filter(None, (connection.database, connection.schema))))
    run(f"create database if not exists {quote(name[0])}")
    run(f"create schema if not exists {schema}")
    run(f"use {home}")
    if kind == "stage":
        run(f"create stage if not exists {schema}.{quote(name[2])}")
    elif name[2] not in (row[1] for row in run(f"show procedures in schema {schema}").rows):
        arguments = ", ".join(f"argument_{number} varchar default null" for number in range(_MOST_ARGUMENTS))
        signature = f"{schema}.{quote(name[2])}({arguments})"
        run(f"create procedure {signature} returns varchar as 'begin return null; end'")


def drop_generated(connection: Connection, name: Name) -> None:
    """Free the name, if a generated table has it."""
    if Generator(connection, Sources()).digest_of(name) is not None:
        connection.session.execute(f"drop table {'.'.join(map(quote, name))}")


class _Account:
    def __init__(self, connection: Connection, sources: Sources | None = None) -> None:
        self._connection, self._sources = connection, sources or Sources()
        self.generator = Generator(connection, self._sources)
        self.relation = Inspector(connection.session).relation

    def has_column(self, target: Name) -> bool:
        """A view lists no columns, and is given the benefit of the doubt."""
        found = self.relation(target[:-1])
        return found is not None and (
            not found.columns or target[-1] in (each.name for each in found.columns)
        )

    def state(self, names: Sequence[Name]) -> str:
        return _digest([(self._version(name), self.generator.digest_of(name)) for name in names])

    def digest_for(self, table: Table) -> str:
        """Of all that its rows depend on, apart from the clock."""
        parts: list[object] = [self._sources.seed, self._entry(table, table.columns)]
        supplied = self.generator.supplied_references(table)
        for target in self.generator.references(table):
            if target in supplied:
                parts.append(self._version(target[:-1]))
            else:
                parent = self._sources.tables[target[:-1]]
                parts.append(
                    self._entry(parent, [target[-1], *(name for each in parent.unique for name in each)])
                )
        return _digest(parts)

    def _version(self, name: Name) -> tuple[int, str | None] | None:
        """It changes when the table is replaced or its fixture is edited, and not with DML."""
        found = self.relation(name)
        return (found.id, fixtures.loaded_digest(self._connection, found.id)) if found else None

    def _entry(self, table: Table, names: Iterable[str]) -> str:
        """As the file would spell it, with just those columns and with nothing that leaves the rows alike."""
        columns = {name: _without_guesses(table.columns[name]) for name in names}
        examples = {
            row: {name: example[name] for name in columns if name in example}
            for row, example in table.examples.items()
        }
        rows = self._sources.rows_of(table)
        bare = Table(table.name, columns, rows, table.tidy, unique=table.unique, examples=examples)
        return table_entry(bare).inline()


def _without_guesses(column: Column) -> Column:
    fields = {name: _without_guesses(each) for name, each in column.fields.items()}
    return replace(
        column, guess=None, fields=fields, elements=column.elements and _without_guesses(column.elements)
    )


def _digest(parts: Sequence[object]) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()
