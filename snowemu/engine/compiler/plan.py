"""Bound queries, as trees of relational operators over uniquely identified columns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import field, replace
from typing import Any

from snowemu.engine.base.frozen import frozen
from snowemu.engine.compiler import expr
from snowemu.engine.compiler.expr import Aggregate, Column, Expr, SortKey
from snowemu.stack import cached_property

Items = tuple[tuple[Column, Expr], ...]


@frozen(eq=False)
class Plan:
    @cached_property
    def columns(self) -> tuple[Column, ...]:
        raise NotImplementedError

    @property
    def inputs(self) -> tuple[Plan, ...]:
        return ()

    @property
    def expressions(self) -> Sequence[Expr]:
        return ()


@frozen(eq=False)
class Leaf(Plan):
    output: tuple[Column, ...]

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return self.output


@frozen(eq=False)
class SingleRow(Leaf):
    """What a SELECT with no FROM reads."""

    output: tuple[Column, ...] = ()


@frozen(eq=False)
class Rows(Leaf):
    """Values held in Python, such as metadata or an earlier result."""

    rows: Sequence[Sequence[Any]]


@frozen(eq=False)
class ResultRows(Rows):
    """Metadata or an earlier result, which may differ the next time that the query is bound."""


@frozen(eq=False)
class Values(Leaf):
    rows: tuple[tuple[Expr, ...], ...]

    @property
    def expressions(self) -> Sequence[Expr]:
        return [value for row in self.rows for value in row]


@frozen(eq=False)
class Native(Leaf):
    """A DuckDB FROM item, such as `range({0})`, whose columns are those of `output` in order."""

    template: str
    args: tuple[Expr, ...] = ()
    count: int | None = None
    """How many rows it has, if that is known."""
    fine: bool = False
    """Whether its times are counts of nanoseconds."""

    @property
    def expressions(self) -> Sequence[Expr]:
        return self.args


@frozen(eq=False)
class Staged(Leaf):
    """Rows that the statement has already computed, in a DuckDB table that has these very columns."""

    table: str
    count: int


@frozen(eq=False)
class Scan(Leaf):
    """The rows of a table, with a physical column in `stored_as` for each output column.

    With no `version` it sees what the statement sees. With `unless_at` it leaves out the row images that
    that version sees too, which gives what was added since then or, looking back, what was removed.
    `first_images` gives the rows inserted since `unless_at` instead, as they were when inserted.
    `just_removed` gives the images that `Executor.exchange` takes away, to the plan for their successors.
    """

    table_id: int
    stored_as: tuple[str, ...]
    version: int | None = None
    unless_at: int | None = None
    first_images: bool = False
    just_removed: bool = False

    def including(self, column: Column, stored_as: str) -> Scan:
        return replace(self, output=(*self.output, column), stored_as=(*self.stored_as, stored_as))


@frozen(eq=False)
class Unary(Plan):
    input: Plan

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return self.input.columns

    @property
    def inputs(self) -> tuple[Plan, ...]:
        return (self.input,)


@frozen(eq=False)
class Filter(Unary):
    condition: Expr

    @property
    def expressions(self) -> Sequence[Expr]:
        return (self.condition,)


@frozen(eq=False)
class RowAccess(Filter):
    """The row access policy of the table or view `name`. Nothing above it is computed for a hidden row."""

    name: str


@frozen(eq=False)
class Project(Unary):
    """With `keep`, the items are added to the input's columns."""

    items: Items
    keep: bool = False

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return (*(self.input.columns if self.keep else ()), *(column for column, _ in self.items))

    @property
    def expressions(self) -> Sequence[Expr]:
        return [value for _, value in self.items]


@frozen(eq=False)
class PartitionedCall(Project):
    """A table function that reads its input by partitions, as called with nothing to its left.

    `over` gives the plan for a call with these rows to its left, and the column that copies each of theirs.
    """

    over: Callable[[Plan], tuple[Plan, Mapping[Column, Column]]] = field(kw_only=True)


@frozen(eq=False)
class Masked(Project):
    """The masking policies of a table or view. A column that has none stands for itself."""


@frozen(eq=False)
class Windowed(Unary):
    """Adds a column for each window function. Window functions stand nowhere else in a plan."""

    items: tuple[tuple[Column, Aggregate], ...]

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return (*self.input.columns, *(column for column, _ in self.items))

    @property
    def expressions(self) -> Sequence[Expr]:
        return [value for _, value in self.items]


@frozen(eq=False)
class Unnest(Unary):
    """Repeats each row for every element of a DuckDB list."""

    elements: Expr
    element: Column

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return (*self.input.columns, self.element)

    @property
    def expressions(self) -> Sequence[Expr]:
        return (self.elements,)


@frozen(eq=False)
class Group(Unary):
    """GROUP BY and DISTINCT. With no keys and no `sets` there is exactly one row."""

    keys: tuple[Column, ...]
    aggregates: tuple[tuple[Column, Aggregate], ...] = ()
    sets: tuple[tuple[Column, ...], ...] | None = None

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return (*self.keys, *(column for column, _ in self.aggregates))

    @property
    def expressions(self) -> Sequence[Expr]:
        return [*self.keys, *(value for _, value in self.aggregates)]


@frozen(eq=False)
class Sort(Unary):
    keys: tuple[SortKey, ...]

    @property
    def expressions(self) -> Sequence[Expr]:
        return [key.value for key in self.keys]


@frozen(eq=False)
class Limit(Unary):
    count: int | None
    offset: int = 0


@frozen(eq=False)
class Sample(Unary):
    """`size` is a number of rows or a percentage."""

    size: float
    in_rows: bool
    seed: int | None


@frozen(eq=False)
class Shared(Unary):
    """A CTE or a view, which may be read many times and is written out once. It reads no outer column.

    Each reader renames its columns with `renamed`. `view` is the qualified name, for messages.
    """

    view: str | None = None


@frozen(eq=False)
class Join(Plan):
    """`kind` is INNER, LEFT, RIGHT, FULL, SEMI, ANTI or ASOF LEFT. A `lateral` right side reads the left."""

    kind: str
    left: Plan
    right: Plan
    condition: Expr = expr.TRUE
    lateral: bool = False

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return self.left.columns + (() if self.kind in ("SEMI", "ANTI") else self.right.columns)

    @property
    def inputs(self) -> tuple[Plan, ...]:
        return self.left, self.right

    @property
    def expressions(self) -> Sequence[Expr]:
        return (self.condition,)


@frozen(eq=False)
class UnionAll(Plan):
    """The columns of each branch have the types of `output`, in order."""

    output: tuple[Column, ...]
    branches: tuple[Plan, ...]

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return self.output

    @property
    def inputs(self) -> tuple[Plan, ...]:
        return self.branches


@frozen(eq=False)
class WorkingTable(Leaf):
    """In the step of a Recursive plan, the rows that the round before it made."""

    name: str = field(default_factory=lambda: f"r{Column('', expr.TRUE.type).id}")


@frozen(eq=False)
class Recursive(Plan):
    working: WorkingTable
    anchor: Plan
    step: Plan

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return self.working.columns

    @property
    def inputs(self) -> tuple[Plan, ...]:
        return self.anchor, self.step


def select(source: Plan, columns: Iterable[Column]) -> Plan:
    """Only these columns, in this order."""
    wanted = tuple(columns)
    return source if wanted == source.columns else Project(source, tuple((each, each) for each in wanted))


def extend(source: Plan, items: Iterable[tuple[Column, Expr]]) -> Plan:
    added = tuple(items)
    return Project(source, added, keep=True) if added else source


def project(source: Plan, named: Iterable[tuple[str, Expr]]) -> Project:
    """New columns with the given names and values."""
    return Project(source, tuple((Column(name, value.type), value) for name, value in named))


def renamed(source: Plan, names: Iterable[str] | None = None) -> Project:
    """The same rows under new columns, so that a plan can stand twice in one query."""
    new_names = [column.name for column in source.columns] if names is None else names
    return project(source, zip(new_names, source.columns, strict=True))


def union_all(branches: Sequence[Plan]) -> Plan:
    """The branches must agree on their types."""
    return UnionAll(tuple(column.renamed() for column in branches[0].columns), tuple(branches))


def walk(root: Plan, *, policies: bool = True, skips: Callable[[Plan], bool] | None = None) -> Iterator[Plan]:
    """Every operator once, parents first, those of subqueries too.

    Without `policies`, the operators that apply them are left out, and so are their subqueries.
    An operator that `skips` picks is left out with all that is below it.
    """
    seen: set[Plan] = set()
    stack = [root]
    while stack:
        node = stack.pop()
        if node not in seen and not (skips and skips(node)):
            seen.add(node)
            stack.extend(reversed(node.inputs))
            if not policies and isinstance(node, (RowAccess, Masked)):
                continue
            yield node
            stack.extend(
                each.plan for each in expr.walk(*node.expressions) if isinstance(each, expr.Subquery)
            )
