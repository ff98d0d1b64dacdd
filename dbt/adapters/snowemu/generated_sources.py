"""The project's `snowemu_sources.yml`, whose tables are generated when its account is opened."""

from __future__ import annotations

import contextlib
import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from snowemu.client.connection import Connection
from snowemu.client.in_holder import run_job
from snowemu.engine import Name, TokenKind, display, split_script, tokenize
from snowemu.exceptions import Error
from snowemu.sources import file, loading
from snowemu.sources.tables import FILE_NAME

_WIDEST_LIST = 200
_MANY_TABLES = 100
_PARTS_OF_NAME = {"DATABASE": 1, "SCHEMA": 2, "TABLE": 3, "VIEW": 3, "STREAM": 3}
_TEMPORARY = re.compile(r"\b(TEMP|TEMPORARY|VOLATILE)\b")
_MODIFIERS = (
    "OR|REPLACE|ALTER|LOCAL|GLOBAL|TEMP|TEMPORARY|VOLATILE|TRANSIENT|SECURE|RECURSIVE|MATERIALIZED|DYNAMIC"
    "|EXTERNAL|HYBRID|ICEBERG|EVENT"
)
_CREATES = re.compile(
    rf"\bCREATE (?P<modifiers>(?:(?:{_MODIFIERS}) )*)"
    r"(?P<kind>DATABASE|SCHEMA|TABLE|VIEW|STREAM)(?: IF NOT EXISTS)?$"
    r"|\bALTER (?P<renamed>DATABASE|SCHEMA|TABLE|VIEW) (?:IF EXISTS )?\S+ RENAME TO$"
)
_LONGEST_HEAD = 10


class SourcesFile:
    """`report` takes a line for the log."""

    def __init__(self, project_root: Path, report: Callable[[str], object]) -> None:
        self.content = file.content_of(project_root / FILE_NAME)
        self._report = report
        self._generated_tables = 0
        self._empty_tables: list[Name] = []
        self.has_written = False

    def load(self, session: Connection) -> None:
        self._generated_tables = run_job(session, loading.load, self.content, progress=self.note_writing)
        self._empty_tables = run_job(session, loading.left_empty)

    def note_writing(self, tables: int) -> None:
        self.has_written = True
        if tables >= _MANY_TABLES:
            self._report(f"Making rows for {tables:,} source tables")

    def announce(self) -> None:
        if count := self._generated_tables:
            tables = "1 source table is" if count == 1 else f"{count:,} source tables are"
            self._report(f"{tables} generated from {FILE_NAME}")
        if self._empty_tables:
            names = textwrap.shorten(", ".join(display(*name) for name in self._empty_tables), _WIDEST_LIST)
            self._report(f"With no rows, so that what reads them is not tested: {names}")


class AroundScripts:
    """Generates tables ahead of `init` scripts, which may read them, yet keeps out of the scripts' way.

    A table waits while a statement is still to come that may create it, its schema or its database.
    """

    def __init__(self, sources_file: SourcesFile, session: Connection, scripts: Sequence[str]) -> None:
        self._session, self._progress = session, sources_file.note_writing
        self._sources = file.parse(sources_file.content, FILE_NAME)
        self._waiting = set(self._sources.tables)
        self._to_come: Counter[tuple[int, Name]] = Counter()
        for script in scripts:
            with contextlib.suppress(Error):  # which the script reports when it runs
                for statement in split_script(script):
                    self._to_come.update(_creations(_mentions(statement.text)))
        self._generate(set(), set())

    def before(self, statement: str, home: Name) -> None:
        """`home` is the database and schema in which the script's session stands."""
        mentions = list(_mentions(statement))
        created = {each.within(home) for each in mentions if each.creates and not each.replaces}
        for name in created & self._sources.tables.keys():
            run_job(self._session, loading.drop_generated, name)
        self._generate({each.within(home) for each in mentions if not each.creates}, created)
        self._to_come.subtract(_creations(mentions))

    def _generate(self, read: set[Name], created: set[Name]) -> None:
        ready = {name for name in self._waiting - created if name in read or not self._must_wait(name)}
        if ready:
            self._waiting -= ready
            run_job(
                self._session, loading.bring_in_line, self._sources, sorted(ready), progress=self._progress
            )

    def _must_wait(self, name: Name) -> bool:
        return any(
            self._to_come[depth, name[start:depth]] > 0 for depth in (1, 2, 3) for start in range(depth)
        )


class _Mention(NamedTuple):
    """A name in a statement. If that creates it, `creates` is the number of parts of its full name."""

    parts: Name
    creates: int = 0
    replaces: bool = False

    def within(self, home: Name) -> Name:
        return (*home[: max((self.creates or 3) - len(self.parts), 0)], *self.parts)


def _creations(mentions: Iterable[_Mention]) -> list[tuple[int, Name]]:
    return [(each.creates, each.parts) for each in mentions if each.creates]


def _mentions(statement: str) -> Iterator[_Mention]:
    """From the tokens, so that the statements within a block count too."""
    head: list[str] = []
    for parts in _dotted_names(statement):
        found = _CREATES.search(" ".join(head[-_LONGEST_HEAD:]))
        modifiers = (found and found["modifiers"]) or ""
        if found and parts != ("IF",) and not _TEMPORARY.search(modifiers):
            yield _Mention(parts, _PARTS_OF_NAME[found["kind"] or found["renamed"]], "REPLACE" in modifiers)
        else:
            yield _Mention(parts)
        head.append(parts[0] if len(parts) == 1 and parts[0].isalpha() else "name")


def _dotted_names(statement: str) -> list[Name]:
    """Keywords are among them, and so are those in the text given to IDENTIFIER or EXECUTE IMMEDIATE."""
    names: list[Name] = []
    previous = ""
    for token in tokenize(statement):
        if token.kind is TokenKind.STRING and names and names[-1] in (("IMMEDIATE",), ("IDENTIFIER",)):
            with contextlib.suppress(Error):
                names[-1:] = _dotted_names(token.value)
        elif token.kind in (TokenKind.WORD, TokenKind.QUOTED):
            earlier = names.pop() if previous == "." and names else ()
            names.append((*earlier, token.key or token.value))
        previous = token.key
    return names
