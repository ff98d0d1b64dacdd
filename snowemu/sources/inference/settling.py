"""Turns what has been learnt of the slots into the tables and columns of the file."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Sequence
from datetime import datetime

from snowemu.engine import Kind, types
from snowemu.sources.inference.column_types import settle_types
from snowemu.sources.inference.columns import column_for, content_of, is_plentiful, put_in_order
from snowemu.sources.inference.slots import Draft, Slot
from snowemu.sources.tables import Column, Sources, Table, Value

_LONGEST_ORDERING = 4
_DIGITS = 8
_MOST_SHARING_VALUES = 8
"""Joined columns share one's values only up to this many, or one short list would spread to every key."""


class Settlement:
    """`known` is the file as it was, whose entries stay as they are."""

    def __init__(self, drafts: Iterable[Draft], known: Sources, now: datetime) -> None:
        self.sources = Sources(known.seed, known.rows)
        self.columns: dict[Slot, Column] = {}
        drafts = sorted(drafts, key=lambda draft: draft.name)
        for draft in drafts:
            if not draft.columns:
                draft.column("ID").doubt = "no query names a column of this table"
            for slot in draft.columns.values():
                slot.settle_documents()
        slots = [slot for draft in drafts for top in draft.columns.values() for slot in top.with_children()]
        for slot, typing in settle_types(slots).items():
            self.columns[slot] = copy.copy(slot.entry) if slot.entry else column_for(slot, typing, now)
        for slot, column in self.columns.items():
            self._nest(slot, column)
            self._refer(slot, column)
        self._keep_orderings(slots)
        self._keep_apart([slot for slot in slots if slot.apart_from and not slot.entry])
        self._share_values([slot for slot in slots if not slot.entry])
        for draft in drafts:
            self.sources.tables[draft.name] = self._table(draft)

    def takes_example(self, slot: Slot, value: Value) -> bool:
        """Not if the slot was left out of its document, or is a document that the value would replace."""
        assert isinstance(slot.table, Draft)
        column: Column | None = self.columns[slot.table.columns[str(slot.path[0])]]
        for key in slot.path[1:]:
            column = column and (column.elements if key is None else column.fields.get(key))
        if column is None:
            return False
        return value is None or not (
            column.fields or column.elements or content_of(column).is_semi_structured
        )

    def _nest(self, slot: Slot, column: Column) -> None:
        if slot.is_list and (not slot.entry or slot.entry.holds == types.ARRAY):
            column.holds = types.ARRAY
            column.fields = {key: self.columns[child] for key, child in slot.fields.items()}
        elif column.type.is_semi_structured or content_of(column).kind is Kind.TEXT:
            if column.values or column.holds:
                return
            if column.type.kind is not Kind.ARRAY and not (slot.entry and slot.entry.elements):
                column.fields = {key: self.columns[child] for key, child in slot.fields.items()}
            if slot.elements and not column.fields and column.type.kind is not Kind.OBJECT:
                column.elements = self.columns[slot.elements]

    def _refer(self, slot: Slot, column: Column) -> None:
        parent = slot.parent
        if (
            slot.entry
            or column.parent
            or not (parent and isinstance(parent.table, Draft) and len(parent.path) == 1)
        ):
            return
        own, theirs = content_of(column), content_of(self.columns[parent])
        if own.kind is theirs.kind and not (own.is_semi_structured or column.values):
            column.references = (*parent.table.name, parent.name)

    def _keep_orderings(self, slots: Sequence[Slot]) -> None:
        pairs = dict.fromkeys(pair for slot in slots for pair in slot.orderings)
        for _ in range(_LONGEST_ORDERING):  # moving one may move the next
            for lesser, greater in pairs:
                if not (lesser.entry or greater.entry):
                    put_in_order(self.columns[lesser], self.columns[greater])

    def _keep_apart(self, slots: Sequence[Slot]) -> None:
        """Row n has the same keys in every column, unless one looks to another row or has its own range."""
        gap = 10 ** len(str(10 * self.sources.rows))
        for slot in slots:
            column = self.columns[slot]
            is_key = column.joined or column.references
            if is_key and not column.unique and any(other.table is slot.table for other in slot.apart_from):
                column.parent = slot.is_parent_key = True
            elif column.unique and not is_key and column.min is None and column.max is None:
                content = content_of(column)
                is_roomy = content.length > _DIGITS if content.kind is Kind.TEXT else content.is_numeric
                if is_roomy and (content.kind is not Kind.NUMBER or content.integer_digits > _DIGITS):
                    column.min = gap * len(slot.apart_from) + 1

    def _share_values(self, slots: Sequence[Slot]) -> None:
        """Joined columns match only if they have the same values."""
        seen: set[Slot] = set()
        for slot in slots:
            if slot in seen or not slot.joins:
                continue
            group = [slot]
            seen.add(slot)
            for member in group:
                group += [other for other in member.joins if other in self.columns and other not in seen]
                seen.update(member.joins)
            columns = [self.columns[member] for member in group]
            model = next((each for each in columns if each.values or each.pattern or each.max), None)
            if model and len(group) <= _MOST_SHARING_VALUES:
                for member, column in zip(group, columns, strict=True):
                    if not member.entry and (column.type, column.holds) == (model.type, model.holds):
                        _take_values(column, model)

    def _table(self, draft: Draft) -> Table:
        table = copy.deepcopy(draft.entry) if draft.entry else Table(draft.name)
        table.columns = {name: self.columns[slot] for name, slot in draft.columns.items()}
        if draft.entry:
            return table
        for key in sorted(draft.unique, key=len):
            names = [slot.name for slot in key]
            columns = [table.columns[name] for name in names]
            is_implied = any(each.unique for each in columns) or any(
                set(s) <= set(names) for s in table.unique
            )
            is_implied |= any(column.parent for column in columns)
            if not is_implied and any(is_plentiful(column) for column in columns):
                table.unique.append(names)
        return table


def _take_values(column: Column, model: Column) -> None:
    if column.values or column.pattern or column.parent or column.fields or column.elements:
        return
    if model.pattern:
        column.pattern = model.pattern
    elif not column.unique:
        column.values, column.min, column.max, column.includes = model.values, model.min, model.max, []
