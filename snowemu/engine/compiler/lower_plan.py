"""Writes a plan as one DuckDB query, folding operators into as few SELECTs as their order allows."""

from __future__ import annotations

import enum
import itertools
from collections.abc import Callable, Iterable
from dataclasses import replace

from snowemu import stack
from snowemu.engine.base import limits
from snowemu.engine.base.frozen import frozen
from snowemu.engine.compiler import (
    partition_values,
    plan,
    planner_workarounds,
    recursion,
    shared_paths,
    values,
)
from snowemu.engine.compiler.early_filters import EarlyFilters
from snowemu.engine.compiler.effects import PendingRows
from snowemu.engine.compiler.expr import Column, Expr
from snowemu.engine.compiler.lower_expr import ExprLowering, name_of
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.compiler.unused_columns import UnusedColumns
from snowemu.engine.storage import fine_sql, layout

ViewOf = Callable[[plan.Rows], plan.Native | None]
"""How DuckDB can read rows where they lie, or None if they must be written into the SQL."""
ScanSql = Callable[[plan.Scan, str], str]
"""Gives the query for a scan and a select list over its physical columns, at the statement's snapshot."""


class _Stage(enum.IntEnum):
    """How far a SELECT has got, in the order in which SQL evaluates its clauses."""

    FROM = enum.auto()
    WHERE = enum.auto()
    SELECT = enum.auto()
    ORDER = enum.auto()
    LIMIT = enum.auto()


@frozen
class _Select:
    source: str
    stage: _Stage = _Stage.FROM
    items: str = "*"
    tail: str = ""
    joins: int = 0

    def __str__(self) -> str:
        return f"SELECT {self.items} FROM {self.source}{self.tail}"

    def before(self, stage: _Stage) -> _Select:
        """This SELECT if the stage is still ahead of it, or else a new one that reads it."""
        return self if self.stage < stage else _Select(f"({self})")

    def then(self, stage: _Stage, clause: str) -> _Select:
        select = self.before(stage)
        return replace(select, stage=stage, tail=f"{select.tail} {clause}")

    def projecting(self, items: str) -> _Select:
        """This SELECT with row-by-row items, which may stand beside an ORDER BY and so keep its order."""
        if self.items == "*" and self.stage >= _Stage.ORDER:
            return replace(self, items=items)
        return self.selecting(items)

    def selecting(self, items: str, clause: str = "") -> _Select:
        return replace(self.then(_Stage.SELECT, clause), items=items)


def lower(
    root: Plan, scan_sql: ScanSql, view_of: ViewOf = lambda rows: None, *, wide: bool, fine: bool = False
) -> str:
    """The DuckDB query for a plan, with the plan's columns in order.

    Unless its times are to be `fine`, a constant that has nanoseconds raises FineFormNeeded.
    """
    lowering = _PlanLowering(root, scan_sql, view_of, wide, fine)
    query = lowering.whole_query(root)
    if not lowering.definitions:
        return query
    return f"WITH {', '.join(lowering.definitions)} {query}"


class _PlanLowering:
    def __init__(self, root: Plan, scan_sql: ScanSql, view_of: ViewOf, wide: bool, fine: bool) -> None:
        self.definitions: list[str] = []
        self._root = root
        self._unused = UnusedColumns(root)
        self._filters = EarlyFilters(self._unused.readers())
        self._scan_sql = scan_sql
        self._view_of = view_of
        self._wide = wide
        self._fine = fine
        self._shared: dict[plan.Shared, str] = {}
        self._join_runs = planner_workarounds.JoinRuns()
        self._heights: dict[Plan, int] = {}
        self._depth = 0
        self._written = itertools.count(1)
        self._tallest_input = 0
        self._expressions = ExprLowering(self.whole_query, wide=wide, fine=fine)

    def whole_query(self, root: Plan) -> str:
        """The statement's own plan, or that of a subquery in an expression."""
        return self.query(self._filters.applied(self._unused.removed(root)))

    def query(self, node: Plan) -> str:
        select = self._select(node)
        if select.items.startswith("*") and node.columns:
            select = select.projecting(_names(node.columns))
        return str(select)

    @stack.recursive
    def _select(self, node: Plan) -> _Select:
        """The SELECT for an operator, within the limits on a plan's size.

        Depth guards our own stack. Height counts a shared plan under each reader, and guards DuckDB's.
        """
        self._depth += 1
        limits.PLAN_DEPTH.check(self._depth)
        limits.PLAN_SIZE.check(next(self._written))
        beside, self._tallest_input = self._tallest_input, 0
        select = self._operator(shared_paths.extracted_once(node))
        height = self._heights.setdefault(node, self._tallest_input + 1)
        limits.PLAN_DEPTH.check(height)
        self._tallest_input = max(beside, height)
        self._depth -= 1
        return select

    def _operator(self, node: Plan) -> _Select:
        sql = self._expressions.sql
        match node:
            case plan.Project(input=plan.Shared()) if _only_renames(node):
                return self._named_columns(self._select(node.input).source, node.columns)
            case plan.Project():
                return self._select(node.input).projecting(self._items(node.items, keep=node.keep))
            case plan.RowAccess():
                return self._row_access(node)
            case plan.Filter():
                return self._select(node.input).then(_Stage.WHERE, f"WHERE {sql(node.condition)}")
            case plan.Scan():
                return self._scan(node)
            case plan.Shared():
                return _Select(self._define(node))
            case PendingRows():
                return self._operator(node.result)
            case plan.Join():
                return self._join(node)
            case plan.Group():
                return self._group(node)
            case plan.Windowed():
                return self._windowed(node)
            case plan.Unnest():
                return self._select(node.input).selecting(
                    f"*, unnest({sql(node.elements)}) AS {name_of(node.element)}"
                )
            case plan.Sort():
                source = self._select(node.input).before(_Stage.SELECT)
                return source.then(_Stage.ORDER, f"ORDER BY {self._expressions.sort_keys(node.keys)}")
            case plan.Limit():
                count = "ALL" if node.count is None else node.count
                return self._select(node.input).then(_Stage.LIMIT, f"LIMIT {count} OFFSET {node.offset}")
            case plan.Sample():
                return self._sample(node)
            case plan.UnionAll():
                branches = " UNION ALL ".join(f"({self.query(branch)})" for branch in node.branches)
                return self._named_columns(f"({branches})", node.output)
            case plan.Recursive():
                return _Select(f"({recursion.recursive_sql(node, self._root, self.query)})")
        return self._leaf(node)

    def _leaf(self, node: Plan) -> _Select:
        match node:
            case plan.SingleRow():
                return _Select("(SELECT 1 AS one)")
            case plan.WorkingTable():
                return _Select(f"(SELECT {_names(node.columns)} FROM {node.name})")
            case plan.Staged():
                return _Select(node.table)
            case plan.Rows() if view := self._view_of(node):
                return self._leaf(view)
            case plan.Rows():
                columns = [(name_of(column), column.type) for column in node.output]
                return _Select(f"({values.rows_sql(node.rows, columns, wide=self._wide, fine=self._fine)})")
            case plan.Values():
                rows = ", ".join(f"({', '.join(map(self._expressions.sql, row))})" for row in node.rows)
                return self._named_columns(f"(VALUES {rows})", node.output)
            case plan.Native():
                source = node.template.format(*map(self._expressions.sql, node.args))
                typed = ", ".join(
                    f"{self._native_value(node, f'#{position}', column)} AS {name_of(column)}"
                    for position, column in enumerate(node.output, 1)
                )
                return _Select(f"(SELECT {typed} FROM {source})")
        raise TypeError(f"cannot lower a {type(node).__name__}")

    def _native_value(self, node: plan.Native, value: str, column: Column) -> str:
        if column.type.has_clock and node.fine != self._fine:
            if node.fine:
                raise fine_sql.FineFormNeeded
            value = fine_sql.to_fine(
                f"CAST({value} AS {layout.physical_type(column.type)})", column.type.kind
            )
        return self._expressions.typed(value, column.type)

    @staticmethod
    def _named_columns(source: str, columns: tuple[Column, ...]) -> _Select:
        return _Select(f"{source} AS s{columns[0].id}({_names(columns)})")

    def _items(self, items: Iterable[tuple[Column, Expr]], *, keep: bool) -> str:
        texts = ["*"] if keep else []
        for column, value in items:
            if value is column:
                texts.append(name_of(column))
            else:
                texts.append(f"{self._expressions.sql(value)} AS {name_of(column)}")
        return ", ".join(texts) or "1 AS one"

    def _scan(self, node: plan.Scan) -> _Select:
        items = ", ".join(
            f"{self._stored_value(stored_as, column)} AS {name_of(column)}"
            for column, stored_as in zip(node.output, node.stored_as, strict=True)
        )
        return _Select(f"({self._scan_sql(node, items or '1 AS one')})")

    def _row_access(self, node: plan.RowAccess) -> _Select:
        """DuckDB moves no filter below a LIMIT, so none can fail on a hidden row and show its value."""
        condition = self._expressions.sql(node.condition)
        visible = self._select(node.input).then(_Stage.WHERE, f"WHERE {condition}")
        return _Select(f"({visible} LIMIT ALL OFFSET 0)")

    def _stored_value(self, stored_as: str, column: Column) -> str:
        if self._fine and column.type.has_clock:
            return fine_sql.either_to_fine(stored_as, column.type)
        return self._expressions.typed(stored_as, column.type) if layout.may_widen(column.type) else stored_as

    def _define(self, node: plan.Shared) -> str:
        if node not in self._shared:
            query = self.query(node.input)
            self._shared[node] = f"w{len(self._shared)}"
            manner = "MATERIALIZED " if self._join_runs.ends_at(node) else ""
            self.definitions.append(f"{self._shared[node]} AS {manner}({query})")
        return self._shared[node]

    def _join(self, node: plan.Join) -> _Select:
        left = self._select(node.left).before(_Stage.WHERE)
        if self._join_runs.ends_before(node):
            name = f"j{node.left.columns[0].id}"
            left = _Select(f"(WITH {name} AS MATERIALIZED ({left}) SELECT * FROM {name})", joins=left.joins)
        right = self._select(node.right).before(_Stage.WHERE)
        right_source = f"({right})" if right.joins or node.lateral else right.source
        condition = self._expressions.sql(node.condition)
        lateral = "LATERAL " if node.lateral else ""
        joins = left.joins + right.joins + 1
        limits.JOINS.check(joins)
        return _Select(f"{left.source} {node.kind} JOIN {lateral}{right_source} ON {condition}", joins=joins)

    def _group(self, node: plan.Group) -> _Select:
        source = self._select(node.input)
        items = self._items([*((key, key) for key in node.keys), *node.aggregates], keep=False)
        if node.sets is not None:
            sets = ", ".join(f"({_names(keys)})" for keys in node.sets)
            return source.selecting(items, f"GROUP BY GROUPING SETS ({sets})")
        return source.selecting(items, f"GROUP BY {_names(node.keys) or '()'}")

    def _windowed(self, node: plan.Windowed) -> _Select:
        node = planner_workarounds.with_keys_computed_first(node)
        if not any(value.finish for _, value in node.items):
            return self._select(node.input).selecting(self._items(node.items, keep=True))
        name = f"partitioned{node.items[0][0].id}"
        joined = partition_values.as_joins(node, plan.Staged(node.input.columns, name, 0))
        return _Select(f"(WITH {name} AS MATERIALIZED ({self.query(node.input)}) {self.query(joined)})")

    def _sample(self, node: plan.Sample) -> _Select:
        size = f"reservoir({int(node.size)} ROWS)" if node.in_rows else f"bernoulli({node.size} PERCENT)"
        seed = "" if node.seed is None else f" REPEATABLE ({node.seed})"
        return _Select(f"(SELECT * FROM ({self._select(node.input)}) USING SAMPLE {size}{seed})")


def _only_renames(node: plan.Project) -> bool:
    return bool(node.items) and not node.keep and tuple(node.expressions) == node.input.columns


def _names(columns: Iterable[Column]) -> str:
    return ", ".join(map(name_of, columns))
