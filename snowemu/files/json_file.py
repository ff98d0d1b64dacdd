"""Reads JSON and JSON Lines. Each record is a row, with a column for each key or one for all of it."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import duckdb

from snowemu.engine import DataType, bulk, types
from snowemu.files.sheets import MOST_COLUMNS, InputFile, RawColumn, Sheet, reader_sql
from snowemu.files.spellings import Family
from snowemu.files.text_file import TextFile
from snowemu.files.text_sheet import TextSheet, number_type

_NUMBER_MARK = "\ufdd1"
_STRING_OR_NUMBER = r'("(?:[^"\\]|\\.)*")|(-?[0-9][-+.0-9eE]*)'
_FRAGILE_NUMBER = r"(?:\.\d+0|\d[eE][-+]?\d+|[.\d]{16}|\.00000\d+)\s*[],}]"
"""The end of a number that may be spelled otherwise once it has been a double."""
_TYPES_BY_FIRST_CHARACTER = {
    "{": types.OBJECT,
    "[": types.ARRAY,
    '"': types.TEXT,
    **dict.fromkeys("tf", types.BOOLEAN),
}


class _JsonSheet(TextSheet):
    """The table's columns c0, c1 and so on have the JSON of each key."""

    def __init__(self, file: InputFile, keys: Sequence[str], table: str, place: Callable[[int], str]) -> None:
        super().__init__(file, keys, table, place, [f"c{n}" for n in range(len(keys))])
        self._kinds = cache(self._find_kinds)

    def _find_kinds(self, position: int) -> set[DataType]:
        """The types of the key's values, with INTEGER for any number."""
        cell = f"c{position}"
        starts = f"SELECT chr(ascii({cell})) FROM {self.table} WHERE"
        found = self.file.query(f"{starts} {cell} IS NOT NULL LIMIT 1")
        if found:
            # DuckDB skips each block whose least and greatest values start as the first one does.
            [(first,)] = found
            least, last = ("-", "9") if first in "-0123456789" else (first, first)
            is_unlike = f"{cell} < '{least}' OR {cell} >= '{chr(ord(last) + 1)}'"
            found += self.file.query(f"{starts} {is_unlike} GROUP BY 1")
        return {_TYPES_BY_FIRST_CHARACTER.get(start, types.INTEGER) for (start,) in found}

    def text_sql(self, position: int) -> str:
        kinds, as_json = self._kinds(position), f"c{position}"
        if types.TEXT not in kinds:
            return as_json
        unquoted = f"json_extract_string({as_json}, '$')"
        return unquoted if len(kinds) == 1 else f"""if(starts_with({as_json}, '"'), {unquoted}, {as_json})"""

    def own_type(self, position: int) -> DataType:
        kinds = self._kinds(position)
        if len(kinds) != 1:
            return types.VARIANT if kinds else types.NULL
        if kinds == {types.INTEGER}:
            return number_type(self.column(position), ".")
        # JSON has its own numbers and booleans, so a string is text unless it is a date.
        if kinds == {types.TEXT} and self.column(position).families == {Family.DATE}:
            return super().own_type(position)
        return next(iter(kinds))

    def cells(self, position: int, target: DataType) -> bulk.Cells:
        as_json = f"c{position}"
        return bulk.Cells(as_json, as_json) if target.is_document else super().cells(position, target)


class _RawSheet(TextSheet):
    def own_type(self, position: int) -> DataType:
        return types.VARIANT


def read(file: InputFile, raw_column: RawColumn) -> Sheet:
    path, layout = _path_and_layout(TextFile(file))
    reader = reader_sql("read_json_objects", path, f"format = '{layout}'", "compression = 'uncompressed'")
    try:
        records = file.stage(f"SELECT CAST(json AS VARCHAR) AS record FROM {reader}")
    except duckdb.InvalidInputException as error:
        if "maximum_object_size" in str(error):
            raise file.error("", "a record is larger than 16 MB. Split it.") from None
        raise file.error(*_syntax_fault(path.read_bytes().decode())) from None

    def place(row: int) -> str:
        """DuckDB keeps the text of each record as it is written, so each can be found after the last."""
        whole = path.read_bytes().decode()
        start, end = 0, whole.find("[") + 1 if layout == "array" else 0
        for (record,) in file.query(f"FROM {records} WHERE rowid <= {row}"):
            start = whole.find(record, end)
            end = start + len(record)
        line = whole.count("\n", 0, start) + 1
        return f"line {line}" if line == row + 1 else f"line {line}, record {row + 1}"

    shapes = [] if file.options.raw else _shapes(file, records)
    keys = list(dict.fromkeys(key for _, its_keys in shapes for key in its_keys or ()))
    if name := raw_column(keys):
        return _RawSheet(file, [name], records, place, ["record"])
    advice = f"To load records whole, {file.advice('raw', 'COLUMN')}."
    for row, its_keys in shapes:
        if its_keys is None:
            raise file.error(place(row), f"the record is not an object. {advice}")
        if len(set(its_keys)) < len(its_keys):
            raise file.error(place(row), "the record has a key twice. Delete one.")
    if len(keys) > MOST_COLUMNS:
        raise file.error("", f"the records have over {MOST_COLUMNS:,} keys. {advice}")
    return _JsonSheet(file, keys, _by_key(file, records, keys) if keys else records, place)


def _shapes(file: InputFile, records: str) -> list[tuple[int, list[str] | None]]:
    """Each list of keys, or None for what is not an object, after the first row that has it."""
    keys = "CASE WHEN starts_with(record, '{') THEN json_keys(record) END"
    firsts = f"SELECT min(rowid) FROM {records} GROUP BY CAST({keys} AS VARCHAR)"  # text groups faster
    return file.query(f"SELECT rowid, {keys} FROM {records} WHERE rowid IN ({firsts}) ORDER BY 1")


def _path_and_layout(source: TextFile) -> tuple[Path, str]:
    return source.path_for(source.text), "array" if re.match(r"\s*\[", source.text) else "unstructured"


def _syntax_fault(text: str) -> tuple[str, str]:
    """The place and the cause, from Python's parser, as DuckDB's does not give the line."""
    decoder, next_value, end = json.JSONDecoder(), re.compile(r"\S"), 0
    try:
        if re.match(r"\s*\[", text):
            decoder.decode(text)
        while start := next_value.search(text, end):
            _, end = decoder.raw_decode(text, start.start())
    except json.JSONDecodeError as error:
        found = text[error.pos : error.pos + 20].partition("\n")[0]
        cause = f"{error.msg.removesuffix(' at')} at {found!r}" if found.strip() else "The value is cut short"
        return f"line {error.lineno}", f"not valid JSON at position {error.colno}. {cause}."
    except (RecursionError, ValueError):
        pass
    return "", "the file is not valid JSON."


def _by_key(file: InputFile, records: str, keys: Sequence[str]) -> str:
    """DuckDB reads a fraction as a double, so a record's numbers may have to pass as marked strings."""
    marked = rf"""regexp_replace(record, '{_STRING_OR_NUMBER}', '\1"{_NUMBER_MARK}\2"', 'g')"""
    marked = f"""replace({marked}, '"{_NUMBER_MARK}"', '')"""
    # A pattern that starts with one character is found much faster, and outside arrays a colon comes first.
    is_fragile = (
        f"CASE WHEN contains(record, '[') THEN regexp_matches(record, '{_FRAGILE_NUMBER}') "
        rf"ELSE regexp_matches(record, ':\s*-?[.\d]*{_FRAGILE_NUMBER}') END"
    )
    judged = f"SELECT record, {is_fragile} AS is_marked FROM {records}"
    found, members = _members(f"if(is_marked, {marked}, record)", keys)
    extracted = f"SELECT is_marked, {found} AS found FROM ({judged})"
    values = ", ".join(f"CAST({member} AS VARCHAR) AS c{n}" for n, member in enumerate(members))
    each = "COLUMNS(* EXCLUDE is_marked)"
    unmarked = rf"""regexp_replace({each}, '"{_NUMBER_MARK}([^"]*)"', '\1', 'g')"""
    has_marks = f"is_marked AND contains({each}, '{_NUMBER_MARK}')"
    value = f"CASE WHEN {has_marks} THEN {unmarked} ELSE {each} END"
    return file.stage(f"SELECT {value} FROM (SELECT is_marked, {values} FROM ({extracted}))")


def _members(record: str, keys: Sequence[str]) -> tuple[str, list[str]]:
    """SQL that parses a record and, with that named `found`, SQL for each key's JSON or NULL."""
    numbers = range(1, len(keys) + 1)
    can_name_fields = len({key.lower() for key in keys if key and "\0" not in key}) == len(keys)
    if can_name_fields:  # a struct is filled much faster than a list
        structure = bulk.string_sql(json.dumps(dict.fromkeys(keys, "JSON")))
        return f"json_transform({record}, {structure})", [f"struct_extract_at(found, {n})" for n in numbers]
    # In a JSON pointer, no character but these two has a meaning.
    pointers = ", ".join(bulk.string_sql("/" + key.replace("~", "~0").replace("/", "~1")) for key in keys)
    found = f"CAST(json_extract({record}, [{pointers}]) AS VARCHAR[])"
    return found, [f"nullif(found[{n}], 'null')" for n in numbers]
