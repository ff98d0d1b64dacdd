"""Finds for each model a row of the sources that passes all its filters and joins.

The search is greedy, and takes whatever it cannot judge to hold. Only the build shows whether it was right.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Sequence
from datetime import MAXYEAR, datetime
from decimal import Decimal

from snowemu import stack
from snowemu.engine import types
from snowemu.sources.inference import uses
from snowemu.sources.inference.cells import MIRRORED, NEGATED, Part, holds
from snowemu.sources.inference.columns import content_of, file_value
from snowemu.sources.inference.constants import Constant, Moment, converted, length_of, shifted
from snowemu.sources.inference.rows import Row, put_example
from snowemu.sources.inference.settling import Settlement
from snowemu.sources.inference.slots import Draft, Slot
from snowemu.sources.inference.terms import (
    CONDITIONS,
    AllOf,
    AnyOf,
    Comparison,
    Either,
    Elapsed,
    Extracted,
    Fingerprint,
    IsNull,
    Literal,
    Not,
    Piece,
    Read,
    Shifted,
    Term,
    Through,
    Truncated,
    Year,
)
from snowemu.sources.tables import Column

_MOST_STEPS = 20_000
"""For one model in one row, as the choices multiply."""
_MOST_ROWS = 200
_ROWS_FOR_A_MODEL = 3


class _OutOfSteps(Exception):
    pass


def add_examples(settlement: Settlement, conditions: Iterable[Term], now: Moment) -> None:
    """`conditions` are those under which each model has a row. The hardest should come first."""
    sources = settlement.sources
    written = {number for table in sources.tables.values() for number in table.examples}
    last = min(sources.rows // 2, _MOST_ROWS)
    numbers = sorted(range(2, last + 1), key=lambda number: number not in written)
    rows = [Row(number, settlement.columns, now, is_written=number in written) for number in numbers]
    failed: set[tuple[Term, int]] = set()
    best_rows = {}
    for condition in conditions:
        blank = Row(last + 1, settlement.columns, now, is_written=False)
        if any(row.noted(condition) for row in rows) or _Search(blank, set()).run(condition):
            best_rows[condition] = blank.row_of_its_day()
            _fill(_nearest_first(rows, best_rows[condition]), condition, 1, failed)
    for condition, best in best_rows.items():
        for row in rows:
            row.keeps_its_day = best > 0
        _fill(_nearest_first(rows, best), condition, _ROWS_FOR_A_MODEL, failed)
    for row in rows:
        row.keeps_its_day = False
    _write_examples(settlement, rows, now)


def _nearest_first(rows: Sequence[Row], best: int) -> list[Row]:
    """A row whose own day will do needs no example, and so its times stay in step with one another."""
    return sorted(rows, key=lambda row: (not row.is_written, abs(row.number - best)))


def _write_examples(settlement: Settlement, rows: Sequence[Row], now: Moment) -> None:
    sources = settlement.sources
    taken: set[tuple[Slot, object]] = set()
    for row in rows:
        for slot, constant in {} if row.is_written else row.examples().items():
            column = settlement.columns[slot]
            value = file_value(constant, content_of(column), now)
            if not isinstance(slot.table, Draft) or not settlement.takes_example(slot, value):
                continue
            table = sources.tables[slot.table.name]
            if row.number <= (table.rows or sources.rows) and (slot, value) not in taken:
                put_example(table.examples.setdefault(row.number, {}), slot, value)
                if column.unique:
                    taken.add((slot, value))


def witness(condition: Term, columns: dict[Slot, Column], now: Moment) -> dict[Slot, Constant]:
    """The values with which the condition holds in row 1, where they differ from its example's."""
    row = Row(1, columns, now, is_written=False)
    return row.examples() if _Search(row, set()).run(condition) else {}


def _fill(rows: Sequence[Row], condition: Term, wanted: int, failed: set[tuple[Term, int]]) -> None:
    """Make the condition hold in that many rows, if there is room."""
    found = sum(bool(row.noted(condition)) for row in rows)
    for row in rows:
        if found >= wanted:
            return
        if not row.noted(condition) and _Search(row, failed).run(condition):
            found += 1


class _Search:
    """`failed` has the models that are known not to fit in a row, whose readers then do not either."""

    def __init__(self, row: Row, failed: set[tuple[Term, int]]) -> None:
        self._row, self._failed = row, failed
        self._steps = 0

    def run(self, condition: Term) -> bool:
        try:
            found = self._row.attempt(lambda: self._make(condition, True))
        except _OutOfSteps:
            found = False
        if not found:
            self._failed.add((condition, self._row.number))
        return found

    def _any(self, actions: Iterable[Callable[[], bool]]) -> bool:
        return any(self._row.attempt(action) for action in actions)

    def _step(self) -> None:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise _OutOfSteps

    @stack.recursive
    def _make(self, condition: Term, wanted: bool) -> bool:
        if isinstance(condition, Literal):
            return condition.value is not None and bool(condition.value) == wanted
        if (settled := self._row.noted(condition)) is not None:
            return bool(settled == wanted)
        if wanted and (condition, self._row.number) in self._failed:
            return False
        self._step()
        found = self._make_anew(condition, wanted)
        if found:
            self._row.note(condition, wanted)
        return found

    def _make_anew(self, condition: Term, wanted: bool) -> bool:
        if isinstance(condition, Not):
            return self._make(condition.operand, not wanted)
        if isinstance(condition, AllOf | AnyOf):
            if isinstance(condition, AllOf) == wanted:
                return all(self._make(part, wanted) for part in condition.parts)
            return self._any(functools.partial(self._make, part, wanted) for part in condition.parts)
        if isinstance(condition, Comparison):
            operator = condition.operator if wanted else NEGATED[condition.operator]
            return self._compare(operator, condition.left, condition.right)
        if isinstance(condition, IsNull):
            return self._make_null(condition.operand, wanted)
        return self._compare("=", condition, Literal(wanted))

    def _choose(self, either: Either, then: Callable[[Term], bool]) -> bool:
        def take(position: int) -> bool:
            option, earlier = either.options[position], either.options[: position if either.ranked else 0]
            return (
                then(option.value)
                and self._make(option.condition, True)
                and all(self._make(other.condition, False) for other in earlier)
            )

        return self._any(functools.partial(take, position) for position in range(len(either.options)))

    @stack.recursive
    def _make_null(self, term: Term, wanted: bool) -> bool:
        self._step()
        if isinstance(term, Literal):
            return (term.value is None) == wanted
        if isinstance(term, Read):
            return self._row.require(term.slot, "null" if wanted else "not null")
        if isinstance(term, Either):
            return self._choose(term, lambda value: self._make_null(value, wanted))
        if isinstance(term, Extracted) and wanted:
            return self._make(term.matches, False)
        return self._make_null(term.operand, wanted) if isinstance(term, Through) else True

    @stack.recursive
    def _compare(self, operator: str, left: Term, right: Term) -> bool:
        self._step()
        if isinstance(left, Either):
            return self._choose(left, lambda value: self._compare(operator, value, right))
        if isinstance(right, Either):
            return self._choose(right, lambda value: self._compare(operator, left, value))
        if isinstance(right, Literal):
            return self._compare_to_constant(operator, left, right)
        if isinstance(left, Literal):
            return self._compare(MIRRORED[operator], right, left)
        if isinstance(left, Through) and not isinstance(left, Shifted):
            return self._compare(operator, left.operand, right)
        if isinstance(right, Through) and not isinstance(right, Shifted):
            return self._compare(operator, left, right.operand)
        if isinstance(left, Read) and isinstance(right, Read):
            return self._row.relate(operator, left.slot, right.slot)
        if isinstance(left, Fingerprint) and isinstance(right, Fingerprint) and operator == "=":
            lefts, rights = uses.key_slots(left), uses.key_slots(right)
            for pair in zip(lefts, rights, strict=True) if len(lefts) == len(rights) else ():
                self._row.attempt(functools.partial(self._row.relate, "=", *pair))
        return self._make_null(left, False) and self._make_null(right, False)

    def _compare_to_constant(self, operator: str, term: Term, literal: Literal) -> bool:
        value = literal.value
        if value is None:
            return False
        if isinstance(term, Literal):
            return holds(operator, term.value, value)
        if isinstance(term, Read):
            return self._row.require(term.slot, operator, value)
        if isinstance(term, Shifted) and isinstance(time := converted(value, types.DATE), datetime):
            return self._compare(operator, term.operand, Literal(shifted(time, -term.by)))
        if isinstance(term, Truncated) and isinstance(time := converted(value, types.DATE), datetime):
            if operator == "!=":
                return self._in_an_earlier_period(term, time)
            if operator == ">":
                return self._compare(">=", term.operand, Literal(shifted(time, term.length)))
        if isinstance(term, Piece) and len(term.carried) == len(term.with_outer_pieces()) == 1:
            part = Part(term.delimiter, term.position, operator, value)
            return self._make_null(term, False) and self._row.require(term.carried[0], "part", part)
        if isinstance(term, Piece) and operator == "=":
            whole = term.delimiter.join([str(value)] * term.position)
            return self._compare(operator, term.operand, Literal(whole))
        if isinstance(term, Through):
            return self._compare(operator, term.operand, literal)
        if isinstance(term, Year) and isinstance(value, Decimal) and 1 < value < MAXYEAR:
            year = int(value) + {">": 1, "<": -1}.get(operator, 0)
            return operator == "!=" or self._compare(operator, term.time, Literal(datetime(year, 7, 1)))
        if isinstance(term, Elapsed) and isinstance(value, Decimal) and operator in MIRRORED:
            return self._compare_elapsed(operator, term, value)
        if isinstance(term, CONDITIONS) and operator in ("=", "!="):
            return self._make(term, holds(operator, True, value))
        return True

    def _in_an_earlier_period(self, term: Truncated, start: datetime) -> bool:
        """A time that is counted from the clock should stay in an earlier one on any other day."""
        bounds = [shifted(start, -term.length), shifted(self._row.now, -term.length), start]
        tests = zip(("<", "<=", "<"), bounds, strict=True)
        return self._any(
            functools.partial(self._compare, operator, term.operand, Literal(bound))
            for operator, bound in tests
        )

    def _compare_elapsed(self, operator: str, elapsed: Elapsed, count: Decimal) -> bool:
        by = length_of(elapsed.unit, count)
        if by is not None and isinstance(elapsed.end, Literal):
            return self._compare(operator, elapsed.end, Shifted(elapsed.start, by))
        if by is not None and isinstance(elapsed.start, Literal):
            return self._compare(operator, Shifted(elapsed.end, -by), elapsed.start)
        return self._compare(">", elapsed.end, elapsed.start) if operator == ">" else True
