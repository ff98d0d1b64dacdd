"""The three ways in which a refresh brings stored rows up to date."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from snowemu.engine.catalog.dynamic_tables import DynamicTable
from snowemu.engine.compiler import expr, plan
from snowemu.engine.compiler.changes.conditions import all_hold, any_differs, same
from snowemu.engine.compiler.changes.rules import Derivative, Interval
from snowemu.engine.compiler.changes.snapshots import Keys
from snowemu.engine.compiler.changes.totals import RunningTotals
from snowemu.engine.compiler.expr import Column, Expr
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.features.dynamic_tables import frozen
from snowemu.engine.features.dynamic_tables.columns import as_stored
from snowemu.engine.features.dynamic_tables.definition import Definition
from snowemu.engine.features.warehouses.row_counts import RowCounter
from snowemu.engine.runtime.executor import Executor
from snowemu.engine.storage import layout
from snowemu.engine.values import types

RECOMPUTE_SHARE = 0.3
"""When changes reach more than this share of the stored rows, running the whole query is cheaper."""


class Counts(NamedTuple):
    inserted: int = 0
    deleted: int = 0


class Writer:
    """`table` has the columns that the definition needs, and storage for them."""

    def __init__(self, definition: Definition, table: DynamicTable, executor: Executor) -> None:
        self._definition = definition
        self._context = definition.context
        self._table = table
        self._executor = executor
        self._location, self._row_id = Column("", types.OPAQUE), Column("", types.OPAQUE)
        self._values = tuple(Column(column.name, column.type) for column in table.stored_columns)
        identity_end = len(table.columns) + len(table.identity)
        self._shown = slice(len(table.columns))
        self._identity = slice(len(table.columns), identity_end)
        self._totals = slice(identity_end, None)
        stored = plan.Scan(self._values, table.id, tuple(column.stored_as for column in table.stored_columns))
        located = stored.including(self._location, layout.LOCATION).including(self._row_id, layout.ROW_ID)
        self._stored = frozen.active(table, located, self._context)

    def rewrite(self) -> Counts:
        """Replace every active row. The first refresh takes in the frozen region too."""
        table, executor = self._table, self._executor
        if not table.is_initialized:
            return Counts(executor.insert(table, as_stored(self._context, table, self._definition.rows)))
        if table.frozen_where:
            deleted = executor.remove(table, plan.select(self._stored, [self._location]))
        else:
            deleted = executor.remove_all(table)
        return Counts(executor.insert(table, self._active(self._definition.rows)), deleted)

    def recompute(self) -> Counts:
        """Run the whole query, but write only how its result differs from what is stored."""
        return self._replace(self._stored, self._definition.rows)

    def apply_changes(self, interval: Interval) -> Counts:
        query = self._definition.identified
        derivative = Derivative(query, interval, self._context.store, self._staged)
        if not derivative.is_worthwhile(query.root):
            return self.recompute()
        totals = self._definition.totals
        # Snowflake reads each changed group whole, so a refresh whose cost is being estimated does too.
        if totals and not self._context.account.service(RowCounter).logs:
            return self._advance(totals, derivative, interval)
        stored_identity = dict(zip(query.identity, self._values[self._identity], strict=True))
        old = None
        if keys := derivative.superseded(query.root, stored_identity):
            superseded = self._staged_if_few(keys.select(self._stored))
            if superseded is None:
                return self.recompute()
            old = superseded if superseded.count else None
        new = derivative.changed(totals.group if totals else query.root, interval.new)
        if totals and new:
            new = totals.result(new)
        if old and new:
            return self._replace(old, new)
        if old:
            return Counts(deleted=self._executor.remove(self._table, plan.select(old, [self._location])))
        added = new and self._staged(self._active(new))
        return Counts(self._executor.insert(self._table, added)) if added else Counts()

    def _advance(self, totals: RunningTotals, derivative: Derivative, interval: Interval) -> Counts:
        """Add to each group's stored totals the difference that the changed rows make."""
        group = totals.group
        is_old = Column("", types.BOOLEAN)
        changed = derivative.at_both_ends(group.input, is_old)
        if changed is None:
            return Counts()
        differences = totals.differences(changed, is_old)
        same_group = all_hold(same(totals.identity, self._values[self._identity]))
        may_lack_groups = totals.drops_groups or self._table.frozen_where
        # The search for absent groups is a statement of its own, which needs these rows too.
        hold = self._staged if may_lack_groups else plan.Shared
        touched = hold(plan.Join("LEFT", differences, self._stored, same_group))
        if touched is None:
            return Counts()
        is_absent = expr.is_null(self._location)
        present = plan.Filter(touched, expr.negated(is_absent))
        earlier, amounts = self._values[self._totals], differences.columns[len(group.keys) :]
        groups = totals.advanced(touched, earlier, amounts)
        if may_lack_groups:
            # A group with no stored row may still have had rows, so it is read whole.
            absent = self._staged_if_few(plan.select(plan.Filter(touched, is_absent), group.keys))
            if absent is None:
                return self.recompute()
            if absent.count:
                rows = interval.new.rows_with(
                    group.input, Keys(absent, same(group.keys, group.keys)), self._staged
                )
                branches = totals.advanced(present, earlier, amounts), interval.new.apply(group, rows)
                groups = plan.UnionAll(group.columns, branches)
        return self._replace(plan.select(present, self._stored.columns), totals.result(groups))

    def _replace(self, old: Plan, rows: Plan) -> Counts:
        """Pair stored and new rows by identity. A pair that differs keeps its row id: it is an update."""
        new = self._active(rows)
        is_new = Column("", types.BOOLEAN)
        same_row = all_hold(same(self._values[self._identity], new.columns[self._identity]))
        pairs = plan.Join("FULL", old, plan.extend(new, [(is_new, expr.TRUE)]), same_row)
        was_stored = expr.negated(expr.is_null(self._location))
        shows = Column("", types.BOOLEAN)
        differs = any_differs((was_stored, *self._values[self._shown]), (is_new, *new.columns[self._shown]))
        totals = new.columns[self._totals]
        is_changed = (
            expr.any_of([shows, any_differs(self._values[self._totals], totals)]) if totals else shows
        )
        changed = plan.Filter(plan.extend(pairs, [(shows, differs)]), is_changed)
        kept = (*new.columns, self._row_id)
        changes, count = self._executor.stage(plan.select(changed, (*kept, self._location, is_new, shows)))
        if not count:
            return Counts()

        def changes_with(conditions: list[Expr], columns: Sequence[Column]) -> Plan:
            return plan.select(plan.Filter(changes, expr.all_of(conditions)), columns)

        deleted = self._executor.remove(self._table, changes_with([shows, was_stored], [self._location]))
        if totals and deleted < count:
            # A row whose totals alone differ has not changed for streams, or for the tables downstream.
            unseen = changes_with([expr.negated(shows)], [self._location, *totals])
            if self._executor.overwrite(self._table, self._table.totals, unseen) == count:
                return Counts()
        inserted = self._executor.insert(self._table, changes_with([shows, is_new], kept), self._row_id)
        return Counts(inserted, deleted)

    def _active(self, rows: Plan) -> Plan:
        return frozen.active(self._table, as_stored(self._context, self._table, rows), self._context)

    def _staged(self, rows: Plan) -> Plan | None:
        staged, count = self._executor.stage(rows)
        return staged if count else None

    def _staged_if_few(self, rows: Plan) -> plan.Staged | None:
        """None if they are so many, beside the stored rows, that the whole query is cheaper."""
        assert self._table.contents is not None
        most = RECOMPUTE_SHARE * max(self._table.contents.row_count, 1)
        if most < self._table.contents.row_count:  # there is no need to fetch all of too many
            rows = plan.Limit(rows, int(most) + 1)
        staged, count = self._executor.stage(rows)
        return None if count > most else staged
