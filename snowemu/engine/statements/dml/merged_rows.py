"""Writes the changes that a MERGE has worked out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from snowemu.engine.compiler import expr, plan
from snowemu.engine.compiler.expr import Aggregate, Column, Expr, sql
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.executor import MOST_ROWS_MOVED_THROUGH_MEMORY, Exchange, Executor
from snowemu.engine.statements.dml import duplicates
from snowemu.engine.statements.dml.duplicates import COUNT
from snowemu.engine.statements.dml.targets import TargetRows
from snowemu.engine.storage import layout
from snowemu.engine.values import types


class _WrittenTooSoon(Exception):
    """The changes turned out to conflict, or to be many. The attempt is rolled back."""


class _Tally(NamedTuple):
    """`removed`, `written` and `deleted` count the table's rows. `matches` and `deletes` count pairs."""

    removed: int
    written: int
    matches: int
    deletes: int = 0
    deleted: int = 0

    @property
    def counts(self) -> Counter[str]:
        updated = self.matches - self.deletes
        return Counter(INSERT=self.written - updated, UPDATE=updated, DELETE=self.deleted)

    @property
    def has_conflict(self) -> bool:
        """Whether a row that is updated is also changed by another pair."""
        return self.counts["UPDATE"] + self.deleted > self.removed


class MergedRows:
    """`changes` has an action, the target row's location and id, and the new row.

    `actions` are those that the statement has clauses for. An updated row still lacks its values at the
    `carried` positions.
    """

    def __init__(
        self, target: TargetRows, changes: Plan, actions: Collection[str], carried: Collection[int]
    ) -> None:
        self._target = target
        self._changes = changes
        self._action, self._location, self._row_id, *self._values = changes.columns
        self._actions = actions
        self._carried = carried

    def write(self, context: Context, source: Plan) -> Counter[str]:
        """Return the number of rows for each action. `source` is what the target is merged with."""
        fails_on_conflict = context.setting("ERROR_ON_NONDETERMINISTIC_MERGE")

        def in_steps(executor: Executor) -> Counter[str]:
            return self._write_in_steps(executor, fails_on_conflict)

        def hopefully(executor: Executor) -> Counter[str]:
            are_few = executor.estimate(source) <= MOST_ROWS_MOVED_THROUGH_MEMORY
            counts = self._write_at_once(executor) if are_few and fails_on_conflict else None
            return in_steps(executor) if counts is None else counts

        try:
            return context.write(hopefully)
        except _WrittenTooSoon:
            return context.write(in_steps)

    def _write_at_once(self, executor: Executor) -> Counter[str] | None:
        """Much of a small MERGE's time goes to starting DuckDB statements, so this runs only one."""
        held = plan.Staged(self._changes.columns, "changes", 0)
        matched = plan.Filter(held, expr.negated(expr.is_null(self._location)))
        locations = plan.Limit(plan.select(matched, [self._location]), MOST_ROWS_MOVED_THROUGH_MEMORY)
        images = self._images(held, self._actions)
        exchange = Exchange(self._changes, held, locations, images, self._row_id, self._totals(held))
        totals = executor.exchange_at_once(self._target.table, exchange)
        if totals is None:
            return None
        tally = _Tally(*totals)
        if tally.has_conflict or tally.matches > MOST_ROWS_MOVED_THROUGH_MEMORY:
            raise _WrittenTooSoon
        return tally.counts

    def _write_in_steps(self, executor: Executor, fails_on_conflict: bool) -> Counter[str]:
        table = self._target.table
        executor.touch(table)
        staged, count = executor.stage(self._changes)
        if not count:
            return Counter()
        tally = self._tally(executor, staged)
        if tally.has_conflict:
            if fails_on_conflict:
                raise duplicates.duplicate_row_error(executor, self._target, self._contested(staged))
            staged, _ = executor.stage(duplicates.one_per_location(staged, self._location))
            tally = self._tally(executor, staged)
        actions = +tally.counts
        locations, images = plan.select(staged, [self._location]), self._images(staged, actions)
        if not tally.removed:
            executor.insert(table, images, self._row_id)
        elif tally.written:
            executor.exchange(
                table, locations, tally.removed, images, self._row_id, all_have_ids="INSERT" not in actions
            )
        else:
            executor.remove(table, locations)
        return tally.counts

    def _is(self, action: str) -> Expr:
        return expr.Comparison("=", self._action, expr.string(action))

    def _images(self, changes: Plan, actions: Collection[str]) -> Plan:
        """The rows to write, each after its id, for changes that have only those actions."""
        kept = plan.Filter(changes, expr.negated(self._is("DELETE"))) if "DELETE" in actions else changes
        images = plan.select(kept, [self._row_id, *self._values])
        return self._completed(images) if self._carried and "UPDATE" in actions else images

    def _tally(self, executor: Executor, staged: Plan) -> _Tally:
        [totals] = executor.fetch(self._totals(staged))
        return _Tally(*totals)

    def _totals(self, changes: Plan) -> Plan:
        """One row with the fields of a `_Tally`."""
        located = Aggregate("list", (self._location,), types.OPAQUE)
        written = Aggregate("count", (self._action,), COUNT)
        matched = Aggregate("count", (self._location,), COUNT)
        aggregates = [located, written, matched]
        if "DELETE" in self._actions:
            deletes = self._is("DELETE")
            aggregates = [located, replace(written, filter=expr.negated(deletes)), matched]
            aggregates += [replace(each, filter=deletes) for each in (matched, located)]
        totals = plan.Group(changes, (), tuple((Column("", each.type), each) for each in aggregates))
        # COUNT(DISTINCT) would take longer to set up than the rest of a small MERGE takes to run.
        numbers = [
            each if each.type == COUNT else sql("coalesce(list_unique({0}), 0)", each, returns=COUNT)
            for each in totals.columns
        ]
        return plan.project(totals, [("", each) for each in numbers])

    def _contested(self, staged: Plan) -> Plan:
        fired, updates = Column("", COUNT), Column("", COUNT)
        pairs = Aggregate("count", (self._location,), COUNT)
        aggregates = ((fired, pairs), (updates, replace(pairs, filter=self._is("UPDATE"))))
        is_contested = expr.Comparison(">", fired, expr.integer(1))
        conflict = expr.all_of([is_contested, expr.Comparison(">", updates, expr.integer(0))])
        per_row = plan.Group(staged, (self._location,), aggregates)
        return plan.select(plan.Filter(per_row, conflict), [self._location])

    def _completed(self, images: Plan) -> Plan:
        """The rows, with the carried values from the images that they replace."""
        table, old_id = self._target.table, self._row_id.renamed()
        old = plan.Scan((old_id,), table.id, (layout.ROW_ID,), just_removed=True)
        items: list[tuple[Column, Expr]] = [(each, each) for each in self._values]
        for position in self._carried:
            new = self._values[position]
            before = new.renamed()
            old = old.including(before, table.columns[position].stored_as)
            items[position] = (new.renamed(), expr.case([(expr.is_null(old_id), new)], before))
        same_row = expr.Comparison("=", self._row_id, old_id)
        return plan.Project(plan.Join("LEFT", images, old, same_row), ((self._row_id, self._row_id), *items))
