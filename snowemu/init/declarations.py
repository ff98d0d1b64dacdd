"""Tells a survey what the project's YAML, a catalog and the existing file say of tables."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from dbt.adapters.snowemu.mentions import is_quoted
from dbt.adapters.snowemu.sources import Source
from dbt.adapters.snowemu.sql_text import stored_name
from snowemu.engine import Name, types
from snowemu.exceptions import InterfaceError
from snowemu.project.declared import configured_key, declared, given_rows, is_attached
from snowemu.project.runs import Node, Project
from snowemu.sources.inference import uses
from snowemu.sources.inference.assertions import Assertions
from snowemu.sources.inference.constants import Constant, from_client
from snowemu.sources.inference.shapes import Shape
from snowemu.sources.inference.slots import Draft, Weight
from snowemu.sources.inference.survey import Jinja, Survey, parsed_query
from snowemu.sources.inference.terms import Literal, Term

Catalog = dict[str, dict[str, str]]
"""The types of each source's columns, in order, by the source's id."""

_TESTS_OF_COLUMNS = (
    "unique",
    "not_null",
    "accepted_values",
    "relationships",
    "unique_combination_of_columns",
)
_THIS = re.compile(r"\{\{\s*this\s*\}\}")
_PLAIN_NAME = re.compile(r"[A-Za-z_][\w$]*")


def read_catalog(path: Path) -> Catalog:
    try:
        found = {}
        for source_id, table in json.loads(path.read_bytes())["sources"].items():
            columns = sorted(table["columns"].values(), key=lambda column: column["index"])
            found[source_id] = {column["name"]: column["type"] for column in columns}
        return found
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InterfaceError(f"{path} is not a catalog.json from `dbt docs generate`.") from None


def has_own_sql(test: Node) -> bool:
    """Whether only its SQL, and not its arguments, shows what it reads and expects."""
    metadata = getattr(test, "test_metadata", None)
    if metadata is None or metadata.name not in _TESTS_OF_COLUMNS:
        return True
    return any("{{" in str(value) for key, value in metadata.kwargs.items() if key not in ("model", "to"))


def declare_sources(survey: Survey, sources: list[Source], catalog: Catalog) -> None:
    for source in sources:
        draft = survey.draft(source.declared.name)
        if listed := catalog.get(source.node.unique_id):
            for name, written in listed.items():
                slot = draft.column(name)
                slot.stated = slot.stated or survey.data_type(written) or types.VARIANT
            survey.close(draft)
        else:
            _declare_columns(survey, draft, source.node)


def _declare_columns(survey: Survey, draft: Draft, source: Node) -> None:
    external = getattr(source, "external", None)
    for column in source.columns.values():
        needs_quotes = is_quoted(column, source) or not _PLAIN_NAME.fullmatch(column.name)
        name = stored_name(column.name, needs_quotes)
        if not name:
            continue
        slot = next((each for each in draft.columns.values() if each.name.upper() == name.upper()), None)
        if slot is None:  # or the file has it, or another source for the same table
            slot = draft.column(name)
            slot.spelling = None if needs_quotes else column.name
        if column.data_type:
            slot.stated = slot.stated or survey.data_type(column.data_type)
    if external and external.location:
        draft.column("VALUE").needs_variant = True
        for partition in external.to_dict().get("partitions") or ():
            if isinstance(partition, dict) and partition.get("name"):
                slot = draft.column(stored_name(partition["name"]))
                slot.stated = slot.stated or survey.data_type(partition.get("data_type", ""))


class Expectations:
    """What tests and configs say of the columns of nodes."""

    def __init__(self, project: Project, survey: Survey, names: dict[str, Name]) -> None:
        self._project, self._survey, self._names = project, survey, names
        self._assertions = Assertions()

    def note(self, node: Node, shape: Shape) -> None:
        def term(written: Any) -> Term:
            return self._survey.expression(str(written), shape)

        facts, assertions = declared(self._project, node), self._assertions
        for test in facts.tests:
            if test.config.where and getattr(test, "test_metadata", None) and is_attached(test, node):
                term(test.config.where)
        for columns in filter(None, (*facts.unique, configured_key(node))):
            assertions.unique(shape, [term(column) for column in columns])
        for column in (*facts.not_null, *configured_key(node)):
            assertions.not_null(term(column))
        for each in facts.relationships:
            if each.parent_id in self._names:
                parent = self._survey.relation(self._names[each.parent_id])
                assertions.references(term(each.column), self._survey.expression(each.parent_column, parent))
                assertions.has_every_parent(shape, parent)
        for column, values in facts.accepted:
            assertions.accepted(shape, term(column), [from_client(value) for value in values])
        for column, low, high in facts.ranges:
            assertions.between(term(column), _constant(term(low)), _constant(term(high)))
        for written in _times(node):
            uses.read_as(term(written), types.TIMESTAMP_NTZ)
            assertions.not_null(term(written))
        for written in _other_columns(node):
            term(written)
        if node.resource_type == "source":
            self._note_freshness_query(node)
        else:
            self._note_types(node, shape)

    def _note_freshness_query(self, source: Node) -> None:
        """Unless it has more Jinja than `this`."""
        sql = self._project.relation(source).join(_THIS.split(source.loaded_at_query or ""))
        if "{" not in sql and (query := parsed_query(sql)):
            for _, time in self._survey.read(query, Jinja())[0].listed:
                uses.read_as(time, types.TIMESTAMP_NTZ)

    def note_test(self, test: Node, shape: Shape, models: Collection[Term]) -> None:
        """The SQL of an ephemeral model is part of the test's, and its filters are not the test's own."""
        inputs = map(self._project.node, test.depends_on_nodes)
        has_ephemeral = any(getattr(node, "is_ephemeral_model", False) for node in inputs)
        if test.config.fail_calc.lower() == "count(*)" and not has_ephemeral:
            self._assertions.no_rows(shape, models)

    def finish(self) -> None:
        for node_id, row in given_rows(self._project):
            if node_id in self._names:
                _note_given(self._survey.relation(self._names[node_id]), row)
        self._assertions.finish()

    def _note_types(self, node: Node, shape: Shape) -> None:
        for column in node.columns.values():
            if column.data_type and (data_type := self._survey.data_type(column.data_type)):
                name = stored_name(column.name, column.quote)
                is_enforced = node.resource_type == "model" and node.config.contract.enforced
                if found := shape.column(name) if is_enforced else shape.find(name):
                    uses.read_as(found, data_type, Weight.LIKELY)
                    for slot in found.raw if is_enforced else ():
                        slot.stated = slot.stated or data_type


def _note_given(shape: Shape, row: dict[str, Any]) -> None:
    """dbt refuses a unit test's row unless the input has its columns, and casts it to their types."""
    spellings = {name.upper(): name for name in shape.names()}
    for written, value in row.items():
        name = stored_name(str(written))
        column = shape.column(spellings.get(name.upper(), name))
        if (constant := from_client(value)) not in (None, ""):
            uses.given(column, constant)


def _constant(term: Term) -> Constant:
    return term.value if isinstance(term, Literal) else None


def _times(node: Node) -> Iterator[str]:
    settings = (
        getattr(node, "loaded_at_field", None),
        node.config.get("event_time"),
        node.config.get("updated_at"),
    )
    return filter(None, settings)


def _other_columns(node: Node) -> Iterator[str]:
    if (freshness := getattr(node, "freshness", None)) and getattr(freshness, "filter", None):
        yield freshness.filter
    for key in ("check_cols", "cluster_by", "merge_update_columns"):
        listed = node.config.get(key)
        if isinstance(listed, list):
            yield from listed
        elif isinstance(listed, str) and key == "cluster_by":
            yield f"({listed})"
