"""`Sources` as the file's text."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import yaml

from snowemu.engine import Name
from snowemu.sources.file import scalars
from snowemu.sources.file.reading import FLAG_KEYS
from snowemu.sources.file.scalars import name_yaml, text_yaml, type_yaml, value_yaml
from snowemu.sources.tables import Column, Example, Sources, Table, Value
from snowemu.sources.values import with_parts

_HEADER = """\
# The source tables that snowemu generates rows for. Edit this file, and commit it.
# `snowemu init` adds what is new, and changes nothing that is here.
# `guess` marks what the project did not make certain: check it, and then delete the mark.
"""


@dataclass(frozen=True)
class Entry:
    """A key with its value, which is YAML on one line or else entries of its own."""

    key: str
    value: str | list[Entry]

    def lines(self, indent: int) -> list[str]:
        if isinstance(self.value, str) or not self.value:
            return [" " * indent + self.inline()]
        return [
            f"{' ' * indent}{self.key}:",
            *(line for each in self.value for line in each.lines(indent + 2)),
        ]

    def inline(self) -> str:
        return f"{self.key}: {self.value if isinstance(self.value, str) else braced(self.value)}"


def braced(entries: list[Entry]) -> str:
    return "{" + ", ".join(each.inline() for each in entries) + "}"


def file_text(sources: Sources) -> str:
    tables = [table_entry(sources.tables[name]) for name in sorted(sources.tables)]
    entries = [Entry("seed", str(sources.seed)), Entry("rows", str(sources.rows))]
    if sources.stand_ins:
        entries.append(Entry("stand_ins", stand_in_entries(sources.stand_ins)))
    entries.append(Entry("tables", tables))
    return _HEADER + "".join(f"{line}\n" for entry in entries for line in entry.lines(0))


def stand_in_entries(kinds: dict[Name, str]) -> list[Entry]:
    return [Entry(name_yaml(*name), kinds[name]) for name in sorted(kinds)]


def table_entry(table: Table) -> Entry:
    entries = [] if table.rows is None else [Entry("rows", str(table.rows))]
    if table.tidy:
        entries.append(Entry("tidy", "true"))
    if table.guess:
        entries.append(Entry("guess", text_yaml(table.guess)))
    entries += [Entry(key, _inline_yaml(value)) for key, value in table.behaviour.items()]
    entries.append(
        Entry("columns", [column_entry(name_yaml(name), each) for name, each in table.columns.items()])
    )
    if table.unique:
        entries.append(
            Entry("unique", _listed([_listed([name_yaml(each) for each in names]) for names in table.unique]))
        )
    if table.examples:
        rows = [example_entry(table, row, table.examples[row]) for row in sorted(table.examples)]
        entries.append(Entry("examples", rows))
    return Entry(name_yaml(*table.name), entries)


def column_entry(key: str, column: Column) -> Entry:
    """A column takes one line, unless it has members or elements."""
    settings, parts = _settings(column), part_entries(column)
    if parts:
        return Entry(key, settings + parts)
    return Entry(key, braced(settings) if len(settings) > 1 else type_yaml(column.type))


def part_entries(column: Column) -> list[Entry]:
    fields = [column_entry(text_yaml(name), each) for name, each in column.fields.items()]
    entries = [Entry("fields", fields)] if fields else []
    if column.elements:
        entries.append(column_entry("elements", column.elements))
    return entries


def _settings(column: Column) -> list[Entry]:
    written = {
        "type": type_yaml(column.type),
        "holds": column.holds and type_yaml(column.holds),
        "format": column.format and text_yaml(column.format),
        "pattern": column.pattern and text_yaml(column.pattern),
        **{name: "true" for name in FLAG_KEYS if getattr(column, name)},
        "references": column.references and name_yaml(*column.references),
        "values": column.values and _listed([value_yaml(column, each) for each in column.values]),
        "includes": column.includes and _listed([value_yaml(column, each) for each in column.includes]),
        "min": column.min is not None and value_yaml(column, column.min),
        "max": column.max is not None and value_yaml(column, column.max),
        "offset": column.offset and _offset_yaml(column.offset),
        "guess": column.guess and text_yaml(column.guess),
    }
    return [Entry(name, text) for name, text in written.items() if isinstance(text, str) and text]


def _offset_yaml(offset: timedelta) -> str:
    return ("-" if offset < timedelta() else "") + scalars.duration_text(offset)


def example_entry(table: Table, row: int, example: Example) -> Entry:
    values = [
        Entry(name_yaml(name), _example_yaml(table.columns[name], each)) for name, each in example.items()
    ]
    return Entry(str(row), braced(values))


def _example_yaml(column: Column, value: Value | Example) -> str:
    if elements := with_parts(column).elements:
        return _example_yaml(elements, value)
    if not isinstance(value, dict):
        return value_yaml(column, value)
    return braced(
        [Entry(text_yaml(name), _example_yaml(column.member(name), each)) for name, each in value.items()]
    )


def _listed(items: list[str]) -> str:
    return f"[{', '.join(items)}]"


def _inline_yaml(value: Any) -> str:
    return yaml.safe_dump([value], default_flow_style=True, sort_keys=False, width=1 << 20).strip()[1:-1]
