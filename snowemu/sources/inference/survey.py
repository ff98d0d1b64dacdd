"""One reading of a project's queries, parents first."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Protocol

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from snowemu import stack
from snowemu.engine import DataType, Name
from snowemu.sources.inference.constants import Constant, Moment
from snowemu.sources.inference.expressions import term_of
from snowemu.sources.inference.queries import read_query
from snowemu.sources.inference.scopes import Scope
from snowemu.sources.inference.shapes import Item, MergedColumns, Shape, SourceColumns, Star
from snowemu.sources.inference.slots import Draft, Existing, Slot
from snowemu.sources.inference.terms import Read, Term
from snowemu.sources.tables import Column, Sources


@dataclass(frozen=True)
class ExistingTable:
    columns: dict[str, DataType]
    rows: Callable[[], list[dict[str, Constant]]]
    _values: dict[str, dict[Constant, None]] = field(default_factory=dict)

    def values(self, column: str) -> dict[Constant, None]:
        """Without repeats. They are kept, as thousands of queries may join to a calendar."""
        if column not in self._values:
            self._values[column] = dict.fromkeys(row[column] for row in self.rows())
        return self._values[column]


@dataclass(frozen=True)
class Jinja:
    """What a query's Jinja took from the account. Its text then echoes our own guesses."""

    lists_columns: bool = False
    reads_values: bool = False


PivotedValues = dict[tuple[Name, tuple[str | None, ...]], list[Constant]]
"""By a table and a path in it, the values whose pivoted columns are read."""


class Account(Protocol):
    """What a survey needs to know of the account that the project builds in."""

    home: tuple[str, str]
    now: Moment

    def data_type(self, written: str) -> DataType | None: ...

    def existing(self, name: Name) -> ExistingTable | None:
        """A table or view that is there and was not generated."""


@functools.lru_cache(maxsize=10_000)
def _parsed_short(sql: str) -> exp.Expr | None:
    return parsed_query(sql)


@stack.roomy
def parsed_query(sql: str) -> exp.Expr | None:
    """None if sqlglot cannot read it."""
    try:
        statements = [tree for tree in sqlglot.parse(sql, "snowflake") if isinstance(tree, exp.Query)]
    except (SqlglotError, RecursionError):
        return None
    return statements[-1] if statements else None


class Survey:
    """`generated` is what the account has now. A survey that `may_guess` finds a table for every name."""

    def __init__(
        self, account: Account, generated: Sources, pivoted_values: PivotedValues, *, may_guess: bool
    ) -> None:
        self.pivoted_values = pivoted_values
        self._account = account
        self._generated = generated
        self.now = account.now
        self.data_type = account.data_type
        self.may_guess = may_guess
        self.has_put_off_names = False
        self.drafts: dict[Name, Draft] = {}
        self.unions: list[MergedColumns] = []
        self._shapes: dict[Name, Shape] = {}
        self._built: dict[Name, Shape] = {}
        self._names_read: dict[Name, None] = {}
        self.jinja = Jinja()

    def draft(self, name: Name) -> Draft:
        if name not in self.drafts:
            self.drafts[name] = Draft(name)
            self._shapes[name] = Shape([Star(SourceColumns(self.drafts[name]))])
        return self.drafts[name]

    def close(self, draft: Draft) -> None:
        """It has just the columns that it has now."""
        self._shapes[draft.name] = Shape([(name, Read(slot)) for name, slot in draft.columns.items()])

    def start_from(self, known: Sources) -> None:
        """What the file already says."""
        for table in known.tables.values():
            draft = self.draft(table.name)
            draft.entry = table
            for name, column in table.columns.items():
                self._adopt(draft.column(name), column)

    def _adopt(self, slot: Slot, entry: Column) -> None:
        slot.entry, slot.stated = entry, entry.type
        for key, member in entry.fields.items():
            self._adopt(slot.child(key), member)
        if entry.elements:
            self._adopt(slot.child(None), entry.elements)

    def define(self, name: Name, shape: Shape | None) -> None:
        """None leaves it to the account, which has the table."""
        if shape is None:
            self._shapes.pop(name, None)
        else:
            self._shapes[name] = shape

    @contextmanager
    def seeing(self, name: Name, shape: Shape) -> Iterator[None]:
        """For the SQL of an incremental run, which reads the model's own table."""
        before, self._shapes[name] = self._shapes[name], shape
        yield
        self._shapes[name] = before

    def also_build(self, name: Name, shape: Shape) -> None:
        """A source that a node builds, such as a snapshot, must have the node's columns and their types."""
        self.unions.append(MergedColumns([shape, self._shapes[name]]))
        self._built[name] = shape

    def take_names(self, earlier: Survey) -> None:
        """Start from the columns that another survey was sure of."""
        for name, theirs in earlier.drafts.items():
            draft = self.draft(name)
            draft.is_declared = theirs.is_declared
            columns = SourceColumns(draft)
            for column in theirs.columns:
                if columns.find(column) is None:
                    columns.add(column)

    def read(self, query: exp.Expr, jinja: Jinja) -> tuple[Shape, list[Name]]:
        """Its shape, and the relations that it names."""
        self._names_read, self.jinja = {}, jinja
        shape = read_query(query, Scope(self, read_query))
        self.jinja = Jinja()
        return shape, list(self._names_read)

    def expression(self, written: str, shape: Shape) -> Term:
        """A column of the shape, or an expression over it, as a test or a config names one."""
        tree = _parsed_short(f"select {written}")
        if not (isinstance(tree, exp.Select) and tree.expressions):
            return Term()
        return term_of(tree.expressions[0], Scope(self, read_query, tables=[("", shape)]))

    def relation(self, written: Name) -> Shape:
        name = (*self._account.home[: 3 - len(written)], *written)
        self._names_read[name] = None
        if name in self._shapes:
            return self._shapes[name]
        if existing := self._account.existing(name):
            return _shape_of_existing(existing)
        if len(written) == 1 or name[0] == "SNOWFLAKE" or name[1] == "INFORMATION_SCHEMA":
            return Shape.unknown()
        self.draft(name).is_declared = False
        return self._shapes[name]

    def is_echo(self, value: Term, to: DataType) -> bool:
        """Whether a cast only repeats our own earlier guess, as those of `union_relations` do."""
        if not (self.jinja.lists_columns and value.raw):
            return False
        slot = value.raw[0]
        table = self._generated.tables.get(slot.table.name) if isinstance(slot.table, Draft) else None
        column = table.columns.get(slot.name) if table and len(slot.path) == 1 else None
        return column is not None and column.type.kind is to.kind

    def finish(self) -> None:
        """Settle the order of columns, and give the branches of each union the same ones."""
        for draft in self.drafts.values():
            if generated := self._generated.tables.get(draft.name):
                draft.arrange(list(generated.columns))  # Jinja has written them out in that order
            draft.arrange(draft.order)
            for top in draft.columns.values():
                for slot in top.with_children():
                    if pivoted := self.pivoted_values.get((draft.name, slot.path)):
                        slot.accepted = [*pivoted, *slot.sought]
        for union in (*reversed(self.unions), *self.unions):
            names = union.names()
            for name in names:
                union.add(name)
            union.arrange(names)
        for table, shape in self._built.items():
            for slot in self.drafts[table].columns.values():
                written = shape.find(slot.name)
                if written and len(written.raw) == 1 and written.raw[0].is_generated:
                    slot.filled_from = written.raw[0]


def _shape_of_existing(existing: ExistingTable) -> Shape:
    table = Existing(existing.rows, existing.values)
    items: list[Item] = []
    for name, data_type in existing.columns.items():
        term = Read(Slot(table, (name,), stated=data_type))
        term.type = data_type
        items.append((name, term))
    return Shape(items)
