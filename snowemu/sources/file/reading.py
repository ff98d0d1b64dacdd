"""The file's tree as `Sources`, or the first mistake in it."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timezone
from typing import Any

import yaml

from snowemu.engine import Kind, Name, types
from snowemu.sources.behaviour import BEHAVIOUR_KEYS, read_behaviour
from snowemu.sources.domains import count_of_values
from snowemu.sources.file import scalars
from snowemu.sources.file.nodes import Node
from snowemu.sources.file.scalars import name_text
from snowemu.sources.suggestions import suggestion
from snowemu.sources.tables import MOST_ROWS, STAND_INS, Column, Example, Sources, Table, Value
from snowemu.sources.values import EPOCH_UNITS, bound_of, fitted, held_type, with_parts

FLAG_KEYS = ("unique", "not_null", "joined", "parent")
_TABLE_KEYS = ("columns", "rows", "tidy", "guess", "unique", "examples", *BEHAVIOUR_KEYS)
_COLUMN_KEYS = (
    *("type", "guess", "holds", "format", "pattern", "fields", "elements", *FLAG_KEYS),
    *("references", "values", "includes", "min", "max", "offset"),
)


def sources_from(root: Node, exists: Callable[[Name], bool]) -> Sources:
    return _Reader().sources(root, exists)


class _Reader:
    def __init__(self) -> None:
        self._now = datetime.now(timezone.utc)
        self._references: list[tuple[Node, Name]] = []
        self._unique: list[tuple[Node, str, Column]] = []

    def sources(self, root: Node, exists: Callable[[Name], bool]) -> Sources:
        settings, sources = root.settings("the file", ("seed", "rows", "stand_ins", "tables")), Sources()
        if "seed" in settings:
            sources.seed = _whole_number(settings["seed"], "`seed`", -(2**63), 2**63)
        if "rows" in settings:
            sources.rows = _whole_number(settings["rows"], "`rows`", 0, MOST_ROWS)
        for key, node in settings["stand_ins"].pairs("`stand_ins`") if "stand_ins" in settings else ():
            if node.text.lower() not in STAND_INS:
                raise node.mistake(f"{key.text} must be a `stage` or a `procedure`.")
            sources.stand_ins[scalars.dotted_name(key, 3, "a stand-in's name")] = node.text.lower()
        for key, node in settings["tables"].pairs("`tables`") if "tables" in settings else ():
            name = scalars.dotted_name(key, 3, "a table's name")
            if name in sources.tables:
                raise key.mistake(f"the table {name_text(*name)} is listed twice.")
            table = sources.tables[name] = self._table(name, key, node)
            self._check_unique(table, key, sources.rows_of(table))
        for node, target in self._references:
            _check_reference(node, target, sources, exists)
        return sources

    def _table(self, name: Name, key: Node, node: Node) -> Table:
        what, table = f"the table {name_text(*name)}", Table(name)
        settings = node.settings(what, _TABLE_KEYS)
        for column_key, entry in settings["columns"].pairs("`columns`") if "columns" in settings else ():
            column_name = scalars.column_name(column_key)
            if column_name in table.columns:
                raise column_key.mistake(f"{what} has the column {name_text(column_name)} twice.")
            table.columns[column_name] = self._column(name_text(column_name), column_key, entry)
        if not table.columns:
            raise key.mistake(f"{what} has no `columns`.")
        if "rows" in settings:
            table.rows = _whole_number(settings["rows"], "`rows`", 0, MOST_ROWS)
        if "tidy" in settings:
            table.tidy = _flag(settings["tidy"], "tidy")
        if "guess" in settings:
            table.guess = settings["guess"].scalar("`guess`")
        if "unique" in settings:
            table.unique = _unique_sets(table, settings["unique"])
        if "examples" in settings:
            table.examples = examples_from(table, settings["examples"])
        table.behaviour = {
            each: _behaviour(each, settings[each]) for each in BEHAVIOUR_KEYS if each in settings
        }
        return table

    def _column(self, label: str, key: Node, node: Node) -> Column:
        if node.kind == "scalar" and not node.is_null:
            return Column(scalars.data_type(node))
        settings = _with_whole_types(node).settings(label, _COLUMN_KEYS)
        settings = {name: each for name, each in settings.items() if not each.is_null}
        if "type" not in settings:
            raise key.mistake(f"{label} has no `type`.")
        column = Column(scalars.data_type(settings["type"]))
        for name in ("guess", "format", "pattern"):
            if name in settings:
                setattr(column, name, settings[name].scalar(f"`{name}`"))
        for name in FLAG_KEYS:
            if name in settings:
                setattr(column, name, _flag(settings[name], name))
        if "holds" in settings:
            column.holds = scalars.data_type(settings["holds"])
        if "offset" in settings:
            column.offset = scalars.offset(settings["offset"])
        if "references" in settings:
            column.references = scalars.dotted_name(settings["references"], 4, "a column's full name")
            self._references.append((settings["references"], column.references))
        for member, entry in settings["fields"].pairs("`fields`") if "fields" in settings else ():
            column.fields[member.text] = self._column(f"{label}:{member.text}", member, entry)
        if "elements" in settings:
            column.elements = self._column(f"{label}[]", settings["elements"], settings["elements"])
        _read_values(label, column, settings)
        _check_settings(label, column, settings)
        if column.min is not None or column.max is not None or column.pattern:
            self._count(key, label, column, 1)
        if column.unique:
            self._unique.append((key, label, column))
        return column

    def _count(self, node: Node, label: str, column: Column, rows: int) -> int:
        try:
            return count_of_values(column, self._now, rows)
        except ValueError as error:
            raise node.mistake(f"{label}: {error}.") from None

    def _check_unique(self, table: Table, key: Node, rows: int) -> None:
        advice = "Allow more values, or give the table fewer `rows`."
        for node, label, column in self._unique:
            count = (
                rows if column.references and not column.values else self._count(node, label, column, rows)
            )
            if count < rows:
                raise node.mistake(
                    f"{label} is unique, and has {count:,} of the {rows:,} values that it needs. {advice}"
                )
        self._unique.clear()
        for names in table.unique:
            count = 1
            for column in (table.columns[name] for name in names):
                count *= (
                    rows if column.references else self._count(key, "", replace(column, unique=True), rows)
                )
            if count < rows:
                members = ", ".join(map(name_text, names))
                raise key.mistake(
                    f"[{members}] is unique, and has {count:,} values for {rows:,} rows. {advice}"
                )


def _with_whole_types(node: Node) -> Node:
    """Between braces YAML cuts `number(10,2)` at its comma, and takes the rest for a key."""
    children: list[Node] = []
    for key, value in zip(node.children[::2], node.children[1::2], strict=False):
        if children and "(" in children[-1].text and re.fullmatch(r"\d+ ?\)", key.text) and value.is_null:
            children[-1] = replace(children[-1], text=f"{children[-1].text},{key.text}")
        else:
            children += [key, value]
    return replace(node, children=children)


def _read_values(label: str, column: Column, settings: dict[str, Node]) -> None:
    for name in ("min", "max"):
        if name in settings:
            setattr(column, name, scalars.value(column, settings[name], is_bound=True))
            try:
                bound_of(column, getattr(column, name))
            except ValueError as error:
                raise settings[name].mistake(
                    f"the `{name}` of {label}, {settings[name].text}, {error}."
                ) from None
    for name in ("values", "includes"):
        if name in settings:
            nodes = settings[name].items(f"`{name}`")
            if name == "values" and nodes:
                column.values = [None]  # that a VARIANT has some tells what it holds
            setattr(column, name, [_value(label, column, each) for each in nodes])


def _value(label: str, column: Column, node: Node) -> Value:
    value = scalars.value(column, node)
    try:
        fitted(column, value)
    except ValueError as error:
        raise node.mistake(f"`{node.text}`, a value of {label}, {error}.") from None
    return value


def _check_settings(label: str, column: Column, settings: dict[str, Node]) -> None:
    """Refuse a setting that would have no effect, or that contradicts another."""
    own, held = column.type, held_type(column)
    shape = (column.holds or own).unstructured.kind
    is_open = own.kind in (Kind.TEXT, Kind.VARIANT)
    is_epoch = (column.format or "").lower().startswith("epoch")
    problems = {
        "fields": shape not in (Kind.TEXT, Kind.VARIANT, Kind.OBJECT)
        and column.holds != types.ARRAY
        and f"a {shape.value} has none",
        "elements": (shape not in (Kind.TEXT, Kind.VARIANT, Kind.ARRAY) and f"a {shape.value} has none")
        or (bool(column.fields) and "it has `fields`, and cannot be both an object and an array"),
        "holds": not (
            is_open or held.kind is own.kind or (own.is_numeric and (held.is_numeric or held.is_temporal))
        )
        and f"a {own.basic_name} cannot spell a {held.basic_name}",
        "format": (
            not (is_open or own.is_numeric or own.is_temporal) and f"a {own.basic_name} cannot spell a time"
        )
        or (is_epoch and column.format not in EPOCH_UNITS and f"the epochs are {', '.join(EPOCH_UNITS)}"),
        "pattern": held.kind not in (Kind.TEXT, Kind.BINARY) and not is_open and "only text has one",
        "offset": not held.is_temporal and "only a date or time has one",
        "values": column.not_null and None in column.values and "it is `not_null`, and one of them is null",
        "includes": column.not_null
        and None in column.includes
        and "it is `not_null`, and one of them is null",
    }
    for name, problem in problems.items():
        if problem and name in settings:
            raise settings[name].mistake(f"the `{name}` of {label} cannot be used: {problem}.")


def _check_reference(node: Node, target: Name, sources: Sources, exists: Callable[[Name], bool]) -> None:
    table = sources.tables.get(target[:-1])
    if table and target[-1] not in table.columns:
        advice = suggestion(name_text(target[-1]), [name_text(each) for each in table.columns])
        raise node.mistake(f"{name_text(*table.name)} has no column {name_text(target[-1])}.{advice}")
    if table is None and not exists(target):
        advice = suggestion(name_text(*target[:-1]), [name_text(*each) for each in sources.tables])
        raise node.mistake(f"{name_text(*target)} is neither in this file nor in the account.{advice}")


def _listed_column(table: Table, node: Node) -> str:
    node.scalar("a column's name")
    name = scalars.column_name(node)
    if name not in table.columns:
        advice = suggestion(node.text, [name_text(each) for each in table.columns])
        raise node.mistake(f"{name_text(*table.name)} has no column {node.text}.{advice}")
    return name


def _unique_sets(table: Table, node: Node) -> list[list[str]]:
    """A plain list of names is one set."""
    items = node.items("`unique`")
    sets = (
        [each.items("`unique`") for each in items] if any(each.kind == "list" for each in items) else [items]
    )
    return [list(dict.fromkeys(_listed_column(table, name) for name in names)) for names in sets if names]


def examples_from(table: Table, node: Node) -> dict[int, Example]:
    examples: dict[int, Example] = {}
    taken: set[tuple[str, object]] = set()
    for key, entry in node.pairs("`examples`"):
        row = _whole_number(key, "an example's row", 1, MOST_ROWS)
        if row in examples:
            raise key.mistake(f"row {row} has two examples.")
        example = examples[row] = {}
        for column_key, given in entry.pairs("an example"):
            name = _listed_column(table, column_key)
            if name in example:
                raise column_key.mistake(f"the example has {name_text(name)} twice.")
            column = table.columns[name]
            value = example[name] = _example_value(name_text(name), column, given)
            if column.unique and value is not None and not isinstance(value, dict):
                if (name, value) in taken:
                    raise given.mistake(
                        f"{name_text(name)} is unique, and two examples give it {given.text}."
                    )
                taken.add((name, value))
    return examples


def _example_value(label: str, column: Column, node: Node) -> Value | Example:
    if node.is_null and column.not_null:
        raise node.mistake(f"{label} is `not_null`, and the example makes it null.")
    parts = with_parts(column)
    if parts.elements and not node.is_null and not node.text.startswith("["):
        return _example_value(label, parts.elements, node)
    if node.kind != "mapping":
        return _value(label, column, node)
    if held_type(column).kind is not Kind.VARIANT:
        raise node.mistake(f"{label} is not an object.")
    members: Example = {}
    for key, given in node.pairs("an example"):
        if column.fields and key.text not in column.fields:
            raise key.mistake(f"{label} has no field {key.text}.{suggestion(key.text, column.fields)}")
        members[key.text] = _example_value(f"{label}:{key.text}", column.member(key.text), given)
    return members


def _whole_number(node: Node, what: str, least: int, most: int) -> int:
    text = re.sub(r"(?<=\d)[,_](?=\d{3})", "", node.scalar(what))
    if not (re.fullmatch(r"-?[0-9]{1,30}", text) and least <= int(text) <= most):
        raise node.mistake(f"{what} is {node.text}, and must be a whole number from {least:,} to {most:,}.")
    return int(text)


def _flag(node: Node, name: str) -> bool:
    text = node.scalar(f"`{name}`")
    if text.lower() not in scalars.FLAGS:
        raise node.mistake(f"`{name}` is {text}, and must be true or false.")
    return scalars.FLAGS[text.lower()]


def _behaviour(key: str, node: Node) -> Any:
    written = _as_written(node)
    try:
        read_behaviour({key: written})
    except ValueError as error:
        raise node.mistake(str(error)) from None
    return written


def _as_written(node: Node) -> Any:
    """As dbt would read the same keys under a source's `meta`."""
    if node.kind == "list":
        return [_as_written(each) for each in node.children]
    if node.kind == "mapping":
        return {key.text: _as_written(value) for key, value in node.pairs("this entry")}
    try:
        return node.text if node.style else yaml.safe_load(node.text)
    except (yaml.YAMLError, ValueError, OverflowError):
        return node.text
