"""Follows what a test says of a model back to the source columns that must make it true."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from decimal import Decimal

from snowemu.sources.inference import uses
from snowemu.sources.inference.cells import holds
from snowemu.sources.inference.constants import Constant
from snowemu.sources.inference.invariants import Invariants
from snowemu.sources.inference.shapes import Shape
from snowemu.sources.inference.slots import Draft, Slot, add_once
from snowemu.sources.inference.terms import (
    NULL,
    AllOf,
    AnyOf,
    Comparison,
    Count,
    Either,
    Fingerprint,
    IsNull,
    Key,
    Literal,
    Match,
    Not,
    Optional,
    Piece,
    Read,
    Shifted,
    Term,
    Through,
)


def _reached(start: Iterable[Term], goes_into: Callable[[Term], bool], seen: set[Term]) -> Iterator[Term]:
    pending = list(start)
    while pending:
        term = pending.pop()
        if term not in seen:
            seen.add(term)
            yield term
            if goes_into(term):
                pending += reversed(term.parts)


def _slots(start: Iterable[Term], goes_into: Callable[[Term], bool]) -> list[Slot]:
    return [term.slot for term in _reached(start, goes_into, set()) if isinstance(term, Read)]


def _keeps_value(term: Term) -> bool:
    return isinstance(term, Through | Either) and not isinstance(term, Piece | Shifted)


def _keeps_repeats(term: Term) -> bool:
    return isinstance(term, Through | Either | Fingerprint) and not isinstance(term, Key)


def _conjuncts(conditions: Iterable[Term]) -> Iterator[Term]:
    return _reached(conditions, lambda term: isinstance(term, AllOf), set())


def _filtered(shapes: Iterable[Shape]) -> set[Slot]:
    """Those that a filter compares with a constant. Their other values may be there for other models."""
    found: set[Slot] = set()
    conditions = [shape.exists for shape in shapes]
    for term in _reached(conditions, lambda term: not isinstance(term, Comparison), set()):
        if isinstance(term, Comparison) and isinstance(term.right, Literal):
            found.update(term.left.carried)
    return found


def note_sought(conditions: Iterable[Term]) -> None:
    """`conditions` are those under which each model has a row."""
    pending = [(condition, True) for condition in conditions]
    seen = set(pending)
    for term, wanted in pending:
        if isinstance(term, Comparison) and isinstance(term.right, Literal):
            for slot in term.left.carried if term.operator == ("=" if wanted else "!=") else ():
                add_once(slot.sought, term.right.value)
        elif isinstance(term, AllOf | AnyOf | Not):
            parts = [(part, wanted != isinstance(term, Not)) for part in term.parts]
            pending += [part for part in parts if part not in seen]
            seen.update(parts)


def equalities(condition: Term) -> list[Comparison]:
    return [term for term in _conjuncts([condition]) if isinstance(term, Comparison) and term.operator == "="]


def _links(join: Term) -> list[Comparison]:
    """Its equalities between columns."""
    return [each for each in equalities(join) if not any(isinstance(side, Literal) for side in each.parts)]


def note_hierarchy(links: Term) -> None:
    """A recursive query joins on these conditions, and would never end if a row led to itself."""
    for equality in equalities(links):
        left, right = (uses.key_slots(side) or _slots([side], lambda term: True) for side in equality.parts)
        uses.linked_in_a_tree(left, right)


def at_most_one_row(filters: Iterable[Term]) -> None:
    for term in _conjuncts(filters):
        if isinstance(term, IsNull):
            uses.required(term.operand)
        elif isinstance(term, Comparison) and term.operator == "=":
            uses.required(term.left, unique=True)


def _looks_for_many(having: Term | None) -> bool:
    """As `count(*) > 1` does."""
    for test in _conjuncts([having] if having else []):
        if isinstance(test, Comparison) and isinstance(test.left, Count) and isinstance(test.right, Literal):
            return not holds(test.operator, Decimal(1), test.right.value)
    return False


class Assertions:
    def __init__(self) -> None:
        self._not_null: set[Term] = set()
        self._parents: list[tuple[Shape, Shape]] = []
        self._matches: list[Match] = []
        """The outer joins that must always find a row."""

    def finish(self) -> None:
        """A parent keeps all its rows, except those that its child drops too. The keys are known by now."""
        for child, parent in self._parents:
            invariants = Invariants(self.not_null, is_test=False)
            invariants.assume(_conjuncts([child.exists]))
            invariants.keep(parent.exists)
        # Both sides of a join tend to have the same window of recent rows.
        invariants = Invariants(self.not_null, is_test=False, keeps_windows=False)
        for match in self._matches:  # keeping one may add another
            invariants.keep(match)

    def no_rows(self, test: Shape, models: Collection[Term]) -> None:
        """A test's query finds nothing. Its outermost filter says what it looks for."""
        shapes = [test]
        for shape in shapes:
            if shape.exists in models:
                continue
            if shape.groups and _looks_for_many(shape.filter):
                self.unique(shape, shape.groups)
                for key in shape.groups:
                    uses.required(key)
            elif shape.filter:
                spared = _filtered(shape.inputs)
                Invariants(self.not_null, is_test=True, spared=spared, models=models).keep(
                    shape.filter, False
                )
            elif len(shape.inputs) == 1 or isinstance(shape.exists, AnyOf):
                shapes += shape.inputs

    def not_null(self, column: Term) -> None:
        self._inputs_not_null(column)
        while isinstance(column, Through | Optional):
            column = column.parts[0]
        if isinstance(column, Either) and column.ranked and column.parts[-1] is NULL:
            Invariants(self._inputs_not_null, is_test=False).avoid(column, len(column.parts) - 1)

    def _inputs_not_null(self, column: Term) -> None:
        for term in _reached([column], lambda term: True, self._not_null):
            if isinstance(term, Read):
                term.slot.is_required = True
            elif isinstance(term, Optional) and term.options[0].condition not in self._not_null:
                self._not_null.add(term.options[0].condition)
                self._always_matches(term)

    def _always_matches(self, joined: Optional) -> None:
        looked_up = {slot.table for slot in joined.carried}
        match = joined.options[0].condition
        assert isinstance(match, Match)
        self._matches.append(match)
        for equality in _links(match.tests):
            child, parent = equality.left, equality.right
            if any(slot.table in looked_up for slot in child.carried):
                child, parent = parent, child
            self._inputs_not_null(child)
            self.references(child, parent)

    def has_every_parent(self, child: Shape, parent: Shape) -> None:
        self._parents.append((child, parent))

    def references(self, child: Term, parent: Term) -> None:
        uses.compared("=", child, parent)
        parents = uses.key_slots(parent)
        for position, slot in enumerate(children := uses.key_slots(child)):
            if parents and slot not in parents and slot.parent is None:
                slot.parent = parents[position if len(parents) == len(children) else 0]

    def unique(self, shape: Shape, columns: Sequence[Term]) -> None:
        """No join may repeat a row either, so the keys of the other tables are unique too."""
        slots = _slots(columns, _keeps_repeats)
        _unique_together(slots)
        _keep_branches_apart(columns)
        own_tables = {slot.table for slot in slots}
        pending, seen = [shape], {shape}
        for each in pending:
            for join in each.joins:
                keys = _slots((side for test in _links(join) for side in test.parts), _keeps_repeats)
                _unique_together([slot for slot in keys if slot.table not in own_tables])
            pending += [parent for parent in each.inputs if parent not in seen]
            seen.update(each.inputs)

    def accepted(self, shape: Shape, column: Term, values: Sequence[Constant]) -> None:
        for value in values:
            uses.compared("=", column, Literal(value))
        if values:
            Invariants(self.not_null, is_test=True, spared=_filtered([shape])).among(column, values)

    def between(self, column: Term, low: Constant, high: Constant) -> None:
        uses.meet([column, Literal(low), Literal(high)])
        for slot in _slots([column], _keeps_value):
            slot.low = slot.low if low is None else low
            slot.high = slot.high if high is None else high


def _keep_branches_apart(key: Sequence[Term]) -> None:
    """Those of a union, unless a constant in the key tells them apart already."""
    unions = [
        term for term in _reached(key, _keeps_repeats, set()) if isinstance(term, Either) and not term.ranked
    ]
    if not any(isinstance(part, Literal) for union in unions for part in union.parts):
        for union in unions:
            uses.kept_apart([part.carried[0] for part in union.parts if len(part.carried) == 1])


def _unique_together(slots: Iterable[Slot]) -> None:
    by_table: dict[Draft, list[Slot]] = defaultdict(list)
    for slot in slots:
        if isinstance(slot.table, Draft):
            add_once(by_table[slot.table], slot)
    for draft, key in by_table.items():
        if len(key) == 1 or any(len(slot.path) > 1 for slot in key):
            for slot in key:
                slot.is_unique = True
        else:
            add_once(draft.unique, key)
