"""Where the columns of a query come from, read off its plan."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from snowemu import stack
from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.catalog import Catalog
from snowemu.engine.catalog.relations import Table
from snowemu.engine.compiler import expr, plan
from snowemu.engine.compiler.expr import Column, Expr
from snowemu.engine.compiler.plan import Plan

Place = tuple[int, str]
"""A table's id, and the name of one of its columns."""


@frozen
class Origin:
    """A value that `moves` reads the clock, is random, or comes from a function that is not IMMUTABLE."""

    places: frozenset[Place] = frozenset()
    literals: frozenset[str] = frozenset()
    moves: bool = False
    is_aggregated: bool = False
    is_random: bool = False

    def __or__(self, other: Origin) -> Origin:
        return Origin(
            self.places | other.places,
            self.literals | other.literals,
            self.moves or other.moves,
            self.is_aggregated or other.is_aggregated,
            self.is_random or other.is_random,
        )

    @property
    def only_place(self) -> Place | None:
        """The source column that this one is, row for row, if perhaps cast or tidied."""
        return next(iter(self.places)) if len(self.places) == 1 and not self.is_aggregated else None


@dataclass
class Lineage:
    """The rows come from the `driving` tables; the other `tables` are joined to them or looked up in.

    `conditions` is what the filters and joins read. A query that `picks_rows` may be removing duplicates.
    """

    columns: dict[str, Origin] = field(default_factory=dict)
    conditions: Origin = field(default_factory=Origin)
    tables: frozenset[int] = frozenset()
    driving: frozenset[int] = frozenset()
    picks_rows: bool = False
    groups: tuple[Origin, ...] = ()
    """What it groups and partitions by."""

    def noting_changes_in(self, later: Lineage) -> Lineage:
        """A template may write the time into SQL as a constant, which shows when it is rendered later."""

        def noted(origin: Origin, other: Origin) -> Origin:
            return replace(origin, moves=origin.moves or origin.literals != other.literals)

        columns = {name: noted(each, later.columns.get(name, each)) for name, each in self.columns.items()}
        return replace(self, columns=columns, conditions=noted(self.conditions, later.conditions))


@frozen
class Built:
    """A table that a query fills. Only one that is rebuilt by each run has moving values that move."""

    lineage: Lineage
    is_rebuilt: bool


def trace(query: Plan, catalog: Catalog, built: Mapping[int, Built]) -> Lineage:
    """Follows the tables in `built` back to the sources."""
    tracer = _Tracer(query, catalog, built)
    scanned = {node.table_id for node in tracer.operators if isinstance(node, plan.Scan)}
    upstream = [built[each].lineage for each in scanned & built.keys()]
    conditions = [node.condition for node in tracer.operators if isinstance(node, (plan.Filter, plan.Join))]
    read = (replace(each.conditions, moves=False) for each in upstream)
    groups = [tracer.of_value(key) for node in tracer.operators for key in _group_keys(node)]
    groups += [origin for each in upstream for origin in each.groups]
    return Lineage(
        columns={column.name: tracer.origin(column) for column in query.columns},
        conditions=_merged([*map(tracer.of_value, conditions), *read]),
        tables=frozenset(scanned - built.keys()).union(*(each.tables for each in upstream)),
        driving=_driving(query, built),
        picks_rows=any(isinstance(node, (plan.Windowed, plan.Group)) for node in tracer.operators)
        or any(each.picks_rows for each in upstream),
        groups=tuple(dict.fromkeys(groups)),
    )


def _group_keys(node: Plan) -> Iterator[Expr]:
    """DISTINCT has none."""
    if isinstance(node, plan.Group) and node.aggregates:
        yield from node.keys
    elif isinstance(node, plan.Windowed):
        yield from (key for _, call in node.items if call.window for key in call.window.partition_by)


def _merged(origins: Iterable[Origin]) -> Origin:
    return functools.reduce(Origin.__or__, origins, Origin())


def _driving(query: Plan, built: Mapping[int, Built]) -> frozenset[int]:
    """Of a join's sides the first with a table counts, as a date spine may stand before it."""

    @functools.cache
    @stack.recursive
    def under(node: Plan) -> frozenset[int]:
        if isinstance(node, plan.Scan):
            return (
                built[node.table_id].lineage.driving if node.table_id in built else frozenset({node.table_id})
            )
        sides = list(map(under, node.inputs))
        if isinstance(node, plan.Join) and node.kind != "FULL":
            return next(filter(None, reversed(sides) if node.kind == "RIGHT" else sides), frozenset())
        return frozenset().union(*sides)

    return under(query)


class _Tracer:
    def __init__(self, query: Plan, catalog: Catalog, built: Mapping[int, Built]) -> None:
        self.operators = list(plan.walk(query))
        self._built = built
        self._origins: dict[Column, Origin] = {}
        self._definitions: dict[Column, list[Expr]] = {}
        for node in self.operators:
            for column, value in _definitions(node):
                if value is not column:
                    self._definitions.setdefault(column, []).append(value)
            if isinstance(node, plan.Scan):
                table = catalog.live(Table, node.table_id)
                names = {column.stored_as: column.name for column in table.columns} if table else {}
                for column, stored_as in zip(node.output, node.stored_as, strict=True):
                    self._origins[column] = self._stored(node.table_id, names.get(stored_as, ""))

    @stack.recursive
    def origin(self, column: Column) -> Origin:
        if column not in self._origins:
            self._origins[column] = Origin()  # a recursive query comes back to its own columns
            self._origins[column] = _merged(map(self.of_value, self._definitions.get(column, ())))
        return self._origins[column]

    def of_value(self, value: Expr) -> Origin:
        return _merged(map(self._of_node, expr.walk(value)))

    def _of_node(self, node: Expr) -> Origin:
        match node:
            case Column():
                return self.origin(node)
            case expr.Literal():
                return Origin(literals=frozenset({repr(node.value)}))
            case expr.Subquery():
                return _merged([Origin(is_aggregated=True), *map(self.origin, node.plan.columns)])
        moves = isinstance(node, expr.Now) or (isinstance(node, expr.Call) and node.volatile)
        is_random = moves and not isinstance(node, (expr.Now, expr.HandlerCall))
        return Origin(moves=moves, is_aggregated=isinstance(node, expr.Aggregate), is_random=is_random)

    def _stored(self, table_id: int, name: str) -> Origin:
        table = self._built.get(table_id)
        if table is None:
            return Origin(frozenset({(table_id, name)}))
        origin = table.lineage.columns.get(name, Origin())
        return replace(origin, moves=origin.moves and table.is_rebuilt)


def _definitions(node: Plan) -> Iterator[tuple[Column, Expr]]:
    match node:
        case plan.Project() | plan.Windowed():
            yield from node.items
        case plan.Group():
            yield from node.aggregates
        case plan.Unnest():
            yield node.element, node.elements
        case plan.UnionAll() | plan.Recursive():
            for branch in node.inputs:
                yield from zip(node.columns, branch.columns, strict=True)
        case plan.Leaf():
            yield from ((column, value) for column in node.columns for value in node.expressions)
