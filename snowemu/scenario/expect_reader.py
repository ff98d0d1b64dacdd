"""Reads an `expect` step. Values stay as they were typed, so YAML never turns `no` or `007` into another."""

from __future__ import annotations

import json
import re
from dataclasses import fields as dataclass_fields
from pathlib import Path
from typing import Any

import yaml

from snowemu.engine import split_script, words
from snowemu.exceptions import Error
from snowemu.files.options import ReadOptions
from snowemu.scenario.expectations import (
    FAILED,
    OUTCOMES,
    REBUILD,
    REFRESH_ACTIONS,
    STATES,
    Cell,
    Expect,
    Row,
)
from snowemu.scenario.nodes import NULL_TAG, Fields, Mistake, boolean, file_in, line_of, one_of, typed_text

_CLAIMS = ("rows", "equals", "count", "state", "last_run", "refresh", "error")
EXPECT_OPTIONS = (*_CLAIMS, "where", "format")

_LONGEST_VALUE = 1 << 20
_JSON_SCALAR = re.compile(r"true|false|-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_BOOLEAN_TAG = "tag:yaml.org,2002:bool"


def read_expectation(fields: Fields, folder: Path) -> Expect:
    if fields.nodes.keys().isdisjoint(_CLAIMS):
        raise fields.mistake("expect", f"this expects nothing. Add one of {', '.join(_CLAIMS)}.")
    error = fields.get("error", str)
    expect = Expect(
        name=fields.require("expect", str),
        rows=_rows(fields, folder),
        equals=fields.get("equals", _rebuild_or_query),
        count=fields.get("count", _row_count),
        where=fields.get("where", str),
        read_options=_read_options(fields),
        state=fields.get("state", one_of(*STATES)),
        last_run=fields.get("last_run", one_of(*OUTCOMES)) or (FAILED if error else None),
        refresh=fields.get("refresh", one_of(*REFRESH_ACTIONS)),
        error=error,
    )
    if error and expect.last_run != FAILED:
        raise fields.mistake("error", f"this goes only with `last_run: {FAILED}`.")
    if expect.where and (not expect.is_about_rows or expect.equals == REBUILD):
        raise fields.mistake("where", "this goes only with `rows`, `count` or a query under `equals`.")
    if "format" in fields.nodes and expect.rows is None:
        raise fields.mistake("format", "this goes only with `rows`.")
    return expect


def _rebuild_or_query(text: str) -> str:
    if text.lower() == REBUILD:
        return REBUILD
    statements = split_script(text)
    if len(statements) != 1 or words(statements[0].text)[0] not in ("SELECT", "WITH", "("):
        raise ValueError(f"it must be `{REBUILD}` or one query.")
    return statements[0].text


def _row_count(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,18}|[0-9]{1,3}([,_][0-9]{3}){1,5}", text):
        raise ValueError(f"it must be a whole number, not `{text}`.")
    return int(re.sub("[,_]", "", text))


def _read_options(fields: Fields) -> ReadOptions:
    if "format" not in fields.nodes:
        return ReadOptions()
    options = Fields(
        fields.nodes["format"], "`format`", [each.name for each in dataclass_fields(ReadOptions)]
    )
    readers: dict[str, Any] = {"header_line": _row_count, "keep_empty": boolean}
    try:
        return ReadOptions(**{key: options.require(key, readers.get(key, str)) for key in options.nodes})
    except Error as error:
        raise fields.mistake("format", error.msg) from None


def _rows(fields: Fields, folder: Path) -> tuple[Row, ...] | Path | None:
    node = fields.nodes.get("rows")
    if node is None:
        return None
    if isinstance(node, yaml.SequenceNode):
        return tuple(map(_row, node.value))
    if isinstance(node, yaml.MappingNode) or node.tag == NULL_TAG or node.value.isdecimal():
        raise fields.mistake(
            "rows", "give a list of rows, [] for none, or a file. A number goes under `count`."
        )
    return fields.require("rows", lambda name: file_in(folder, name))


def _row(node: yaml.Node) -> Row:
    columns = Fields(node, "a row")
    if not columns.nodes:
        raise Mistake(columns.line, "a row must name at least one column.")
    return Row(columns.line, {name: _cell(value) for name, value in columns.nodes.items()})


def _cell(node: yaml.Node) -> Cell | None:
    if node.tag == NULL_TAG:
        return None
    as_json = _as_json(node)
    if not isinstance(node, yaml.ScalarNode):
        return Cell(as_json, as_json)
    text = typed_text(node)
    is_document_in_quotes = text == "null" or text.lstrip().startswith(("{", "["))
    return Cell(text, text if is_document_in_quotes else as_json)


def _as_json(node: yaml.Node) -> str:
    if isinstance(node, yaml.ScalarNode):
        return _scalar_as_json(node)
    if isinstance(node, yaml.SequenceNode):
        return _joined(node, "[]", [_as_json(item) for item in node.value])
    members = Fields(node, "a value").nodes
    return _joined(node, "{}", [f"{_string(key)}:{_as_json(members[key])}" for key in members])


def _joined(node: yaml.Node, brackets: str, parts: list[str]) -> str:
    if sum(map(len, parts)) > _LONGEST_VALUE:
        raise Mistake(line_of(node), "this value is over 1 MB. Put the rows in a file.")
    return brackets[0] + ",".join(parts) + brackets[1]


def _scalar_as_json(node: yaml.ScalarNode) -> str:
    if node.tag == NULL_TAG:
        return "null"
    bare = node.value.lower() if node.tag == _BOOLEAN_TAG else node.value
    return bare if not node.style and _JSON_SCALAR.fullmatch(bare) else _string(typed_text(node))


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
