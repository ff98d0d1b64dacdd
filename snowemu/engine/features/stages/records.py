"""Staged files as rows of DuckDB: what the readers of every format have in common."""

from __future__ import annotations

import abc
import codecs
import itertools
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from snowemu.engine.base import errors, limits
from snowemu.engine.base.frozen import frozen
from snowemu.engine.compiler import expr, plan
from snowemu.engine.compiler.binder.scope import Field
from snowemu.engine.compiler.expr import Column, Expr, sql
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.features.stages import compression, formats
from snowemu.engine.features.stages.files import FILE_BYTES, FILE_LINES, StagedFile
from snowemu.engine.features.stages.formats import Format
from snowemu.engine.features.stages.locations import Location
from snowemu.engine.runtime.context import Context
from snowemu.engine.values import types
from snowemu.exceptions import Error, ProgrammingError

T = TypeVar("T")

COUNT = types.number(18)
INVALID = "\ufdd1"
"""A Unicode noncharacter, which stands before the hex digits of each byte that could not be decoded."""
RESERVED = f"{INVALID}\ufdd2\ufdd3"

_MARKING = "snowemu-mark-invalid"
_WIDE_BYTE_ORDER_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def _marked(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return "".join(f"{INVALID}0x{byte:02X}" for byte in error.object[error.start : error.end]), error.end


codecs.register_error(_MARKING, _marked)


@frozen
class Place:
    """A record as it stands in its file, and the line on which it starts."""

    line: int
    text: str


@frozen
class Fault:
    """Why a record was rejected, or with no `row` a whole file. `category` is parsing or conversion."""

    error: Error
    row: int | None = None
    line: int = 1
    character: int | None = None
    column: str | None = None
    record: str | None = None
    start_line: int | None = None
    category: str = "parsing"

    def as_error(self, file_name: str, advice: str = "") -> Error:
        lines = [self.error.msg, f"File '{file_name}'"]
        if self.row is not None:
            lines[-1] += f", line {self.line}" + (f", character {self.character}" if self.character else "")
            lines.append(f"Row {self.row}, column {self.column or '$1'}")
        message = "\n  ".join(filter(None, [*lines, advice]))
        return errors.sql_error(self.error.errno, self.error.sqlstate or "22000", message)


@dataclass
class FileSet:
    """Files to read. `by_name` says that values will be asked for by the names of their columns."""

    location: Location
    files: Sequence[StagedFile]
    format: Format
    by_name: bool = False
    unreadable: dict[int, Fault] = field(default_factory=dict)
    """By their index, the files that turned out to give no records at all."""


class Records(abc.ABC):
    """One row of `plan` for each record, with the index of its `file` and its `row` number there from 1."""

    plan: Plan
    values: Sequence[Expr]
    """`$1`, `$2` and so on."""
    headers: dict[int, Sequence[str]]
    """By file, the names of its columns, where the format has them apart from the records."""

    def __init__(self, context: Context, source: FileSet) -> None:
        self.context = context
        self.source = source
        self.format = source.format
        self.scratch = context.scratch
        self.file, self.row = Column("", COUNT), Column("", COUNT)
        self.is_broken = Column("", types.BOOLEAN)
        self._places: dict[int, tuple[list[Place], Iterator[Place]]] = {}
        """By file, those that have been worked out, and the rest."""

    @abc.abstractmethod
    def named(self, name: str, *, ignore_case: bool) -> Expr:
        """The value of a column of the files, or NULL in those that lack it."""

    @abc.abstractmethod
    def flaw(self, place: Place) -> tuple[Error, int | None]:
        """What is wrong with a record that `is_broken`, and the offset in its text."""

    @abc.abstractmethod
    def places(self, file: int) -> Iterator[Place]:
        """Where each record of a file stands, worked out only to report an error. Any row 0 comes last."""

    def offset_of(self, place: Place, position: int) -> int | None:
        """Where `$position` starts in the text of a record."""
        return None

    def fault(self, file: int, row: int, error: Error | None = None, position: int | None = None) -> Fault:
        """Place an error in its file. With none given, it is the flaw of a broken record."""
        known, rest = self._places.setdefault(file, ([], self.places(file)))
        known += itertools.islice(rest, max(row - len(known), 0) if row else None)
        place = known[row - 1] if known else Place(row, "")
        offset = None if position is None else self.offset_of(place, position)
        if error is None:
            error, offset = self.flaw(place)
        before = place.text[: offset or 0]
        character = None if offset is None else len(before) - before.rfind("\n")
        line = place.line + before.count("\n")
        return Fault(error, row, line, character, record=readable(place.text), start_line=place.line)

    def metadata(self) -> list[Field]:
        location, files = self.source.location, self.source.files
        modified = [file.modified.replace(tzinfo=None).isoformat(" ") for file in files]
        keys = [
            location.store.identity + file.path + stamp for file, stamp in zip(files, modified, strict=True)
        ]
        columns = {
            "FILENAME": self.per_file([location.key(file.path) for file in files], types.TEXT),
            "FILE_ROW_NUMBER": self.row,
            "FILE_CONTENT_KEY": sql("md5({0})", self.per_file(keys, types.TEXT), returns=types.TEXT),
            "FILE_LAST_MODIFIED": expr.Cast(self.per_file(modified, types.TEXT), types.TIMESTAMP_NTZ),
            "START_SCAN_TIME": expr.Now(self.context.now),
        }
        return [Field(f"METADATA${name}", value, hidden=True) for name, value in columns.items()]

    def per_file(self, values: Sequence[object], data_type: types.DataType) -> Expr:
        """For each record, the value at the index of its file."""
        listed = expr.string(json.dumps(values, ensure_ascii=False))
        return sql("""from_json({0}, '["VARCHAR"]')[{1} + 1]""", listed, self.file, returns=data_type)

    def header_position(self, name: str, *, ignore_case: bool) -> Expr:
        """Where the name stands in the header of each record's file, from 1."""
        positions = [
            _position(name, self.headers.get(file, ()), ignore_case=ignore_case)
            for file in range(len(self.source.files))
        ]
        if len(set(positions)) == 1:
            return expr.Literal(positions[0], COUNT)
        return self.per_file(positions, COUNT)

    def row_counts(self) -> dict[int, int]:
        count = (Column("", COUNT), expr.Aggregate("count_star", (), COUNT))
        return dict(self.scratch.fetch(plan.Group(self.plan, (self.file,), (count,))))

    def readable_files(self, read: Callable[[int], T]) -> Iterator[tuple[int, T]]:
        """Apply `read` to the index of each file, and note those that it rejects."""
        for file in range(len(self.source.files)):
            self.context.session.interruption.check()
            try:
                found = read(file)
            except ProgrammingError as error:
                if error.sqlstate == limits.SQLSTATE:
                    raise  # Snowflake would load the file, so ON_ERROR must not pass over it
                self.source.unreadable[file] = Fault(error)
            else:
                yield file, found

    def content(self, file: int) -> bytes:
        FILE_BYTES.check(self.source.files[file].size)
        return self.source.location.store.read(self.source.files[file].path)

    def text(self, file: int) -> str:
        """The file decompressed and decoded, with INVALID at any byte that is not of its encoding."""
        data = compression.decompressed(
            self.source.files[file].path, self.content(file), self.format["COMPRESSION"]
        )
        if len(data) > FILE_LINES.most:
            FILE_LINES.check(data.count(b"\n"))
        codec = formats.codec(self.format)
        if not codec.startswith(("utf-16", "utf-32")) and data.startswith(_WIDE_BYTE_ORDER_MARKS):
            message = (
                "Invalid UTF8 detected: the file is in UTF-16 or UTF-32. Set the ENCODING of a CSV format."
            )
            raise errors.sql_error(100144, "22000", message)
        if self.format["SKIP_BYTE_ORDER_MARK"] and data.startswith(codecs.BOM_UTF8):
            data, codec = data[len(codecs.BOM_UTF8) :], "utf-8"
        replaces = self.format["REPLACE_INVALID_CHARACTERS"] or self.format.get("IGNORE_UTF8_ERRORS")
        if not data.isascii() and re.search(f"[{RESERVED}]", data.decode(codec, "ignore")):
            raise errors.not_supported("the noncharacters U+FDD1 to U+FDD3 in a staged file")
        text = data.decode(codec, "replace" if replaces else _MARKING)
        return text.removeprefix("\ufeff") if self.format["SKIP_BYTE_ORDER_MARK"] else text

    def split(self, texts: Sequence[expr.Literal], pieces: Callable[[Expr], Expr], record: Column) -> Plan:
        """A row for each of the pieces of each saved text, whose extension is the index of its file."""
        output = (self.file, self.row, record)
        if not texts:
            return plan.Rows(output, ())
        content, listed = Column("", types.TEXT), Column("", types.OPAQUE)
        reader = f"read_text([{expr.placeholders(len(texts))}])"
        whole = plan.Native(
            (self.file, content),
            f"(SELECT string_split(filename, '.')[-1], content FROM {reader})",
            tuple(texts),
        )
        lists = plan.Project(whole, ((self.file, self.file), (listed, pieces(content))))
        numbers = sql("unnest(generate_series(1, len({0})))", listed, returns=COUNT)
        texts_of_records = sql("unnest({0})", listed, returns=types.TEXT)
        return plan.Project(lists, tuple(zip(output, (self.file, numbers, texts_of_records), strict=True)))


def _position(name: str, header: Sequence[str], *, ignore_case: bool) -> int | None:
    """As for GET_IGNORE_CASE, the very name comes before one in another case."""
    if name in header:
        return header.index(name) + 1
    alike = (position for position, each in enumerate(header, 1) if each.upper() == name.upper())
    return next(alike, None) if ignore_case else None


def readable(text: str) -> str:
    return re.sub(f"[{RESERVED}]", "", text)


def invalid_characters(text: str, file_format: Format) -> Error:
    encoding = file_format.get("ENCODING", "UTF8")
    return errors.sql_error(100144, "22000", f"Invalid {encoding} detected in string '{readable(text)}'")
