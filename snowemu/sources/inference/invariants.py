"""Makes a condition hold in every row of the sources, where limits on single columns are enough for that."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence

from snowemu import stack
from snowemu.sources.inference import uses
from snowemu.sources.inference.cells import MIRRORED, NEGATED, holds
from snowemu.sources.inference.constants import Constant, Moment
from snowemu.sources.inference.patterns import text_like
from snowemu.sources.inference.slots import Slot, add_once
from snowemu.sources.inference.terms import (
    CONDITIONS,
    AllOf,
    AnyOf,
    Comparison,
    Difference,
    Either,
    IsNull,
    Literal,
    Not,
    Optional,
    Piece,
    Read,
    Shifted,
    Term,
    Through,
)


class Invariants:
    """Each method says whether it found a way.

    For a test's condition NULL is good enough, and it overrules the values that models look for, except
    in the `spared` slots. A filter's must be true, and takes no value away that a model looks for.
    """

    def __init__(
        self,
        not_null: Callable[[Term], None],
        *,
        is_test: bool,
        spared: Collection[Slot] = (),
        models: Collection[Term] = (),
        keeps_windows: bool = True,
    ) -> None:
        """`models` are the conditions under which each has a row, which are never made false.

        Without `keeps_windows`, no time is limited to one that is counted from the clock.
        """
        self._keeps_windows = keeps_windows
        self._not_null, self._is_test, self._spared, self._models = not_null, is_test, spared, models
        self._settled: dict[object, bool] = {}

    def assume(self, conditions: Iterable[Term]) -> None:
        self._settled.update({(condition, True): True for condition in conditions})

    @stack.recursive
    def keep(self, condition: Term, wanted: bool = True) -> bool:
        if (condition, wanted) not in self._settled:
            self._settled[condition, wanted] = self._keep_anew(condition, wanted)
        return self._settled[condition, wanted]

    def _keep_anew(self, condition: Term, wanted: bool) -> bool:
        if not wanted and condition in self._models:
            return False
        if isinstance(condition, Not):
            return self.keep(condition.operand, not wanted)
        if isinstance(condition, AllOf | AnyOf):
            if isinstance(condition, AllOf) == wanted:
                kept = [self.keep(part, wanted) for part in condition.parts]
                return all(kept)
            if wanted and (found := _list_of_values(condition)):
                return self.among(*found)
            # The first parts tend to say which rows are meant, and the last what is asked of them.
            return any(self.keep(part, wanted) for part in reversed(condition.parts))
        if isinstance(condition, IsNull):
            if not wanted:
                self._not_null(condition.operand)
            return not wanted
        if isinstance(condition, Comparison):
            operator = condition.operator if wanted else NEGATED[condition.operator]
            return self._compare(operator, condition.left, condition.right)
        return self.among(condition, [wanted])

    def _compare(self, operator: str, left: Term, right: Term) -> bool:
        if isinstance(left, Literal) and operator in MIRRORED:
            operator, left, right = MIRRORED[operator], right, left
        if not isinstance(right, Literal):
            return self._relate(operator, left, right)
        value = right.value
        if isinstance(left, CONDITIONS) and isinstance(value, bool):
            return self.keep(left, holds(operator, True, value))
        if operator == "=":
            return self.among(left, [value])
        if operator == "!=" and isinstance(value, bool):
            return self.among(left, [not value])
        return self._each_value(
            left,
            lambda constant: holds(operator, constant, value),
            lambda term: self._limit(term, operator, value),
        )

    def _relate(self, operator: str, left: Term, right: Term) -> bool:
        if len(left.carried) != 1 or len(right.carried) != 1 or left.carried == right.carried:
            return False
        (first,), (second,) = left.carried, right.carried
        if operator == "=" and not self._is_test and first.is_unique != second.is_unique:
            child, parent = (second, first) if first.is_unique else (first, second)
            child.parent, child.is_required = child.parent or parent, True
            return True
        if operator == "!=" and self._is_test and first.table is second.table:
            uses.kept_apart([first, second])
            return True
        if operator[0] not in "<>" or not (first.is_generated and second.is_generated):
            return False
        for slot in (first, second):
            add_once(slot.orderings, (first, second) if operator[0] == "<" else (second, first))
            slot.is_required |= not self._is_test
        return True

    def _limit(self, term: Term, operator: str, value: Constant) -> bool:
        if isinstance(term, Difference) and operator[0] in "<>":
            return value == 0 and self._relate(operator, term.end, term.start)
        if not isinstance(term, Read) or (term.slot in self._spared and operator[0] not in "<>"):
            return False
        if isinstance(value, Moment) and not self._keeps_windows:
            return False
        if not (self._is_test or all(holds(operator, sought, value) for sought in term.slot.sought)):
            return False
        if operator == "like":
            if not self._is_test or "%" not in str(value):
                return False
            uses.shaped(term, text_like(str(value).replace("%", "{n}", 1)), is_required=True)
        else:
            add_once(term.slot.limits, (operator, value))
        term.slot.is_required |= not self._is_test
        return True

    def among(self, column: Term, values: Sequence[Constant]) -> bool:
        def allows(constant: Constant) -> bool:
            return any(holds("=", constant, value) for value in values)

        def restrict(term: Term) -> bool:
            if not isinstance(term, Read) or term.slot in self._spared:
                return False
            slot = term.slot
            if not (self._is_test or isinstance(values[0], bool) or all(map(allows, slot.literals))):
                return False
            slot.accepted = list(filter(allows, slot.accepted or ())) or slot.accepted or list(values)
            slot.is_required |= not self._is_test
            return True

        return self._each_value(column, allows, restrict)

    def avoid(self, either: Either, position: int) -> bool:
        """No row takes this branch of a CASE."""
        if position < len(either.options) - 1:
            return self.keep(either.options[position].condition, False)
        others = AnyOf(option.condition for option in either.options[:-1])
        return Invariants(self._not_null, is_test=False, spared=self._spared).keep(others)

    def _each_value(
        self, column: Term, allows: Callable[[Constant], bool], limit: Callable[[Term], bool]
    ) -> bool:
        """`allows` judges each constant that the column may be, and `limit` sees to any other value."""
        found, terms = True, [column]
        seen = set(terms)
        for term in terms:
            parts: list[Term] = []
            if isinstance(term, Literal):
                found &= term.value is None or allows(term.value)
            elif isinstance(term, Through) and not isinstance(term, Piece | Shifted):
                parts = [term.operand]
            elif not isinstance(term, Either):
                found &= limit(term)
            else:
                for position, option in enumerate(term.options):
                    value = option.value
                    is_wrong = isinstance(value, Literal) and not (value.value is None or allows(value.value))
                    if is_wrong and term.ranked and not isinstance(term, Optional):
                        found &= self.avoid(term, position)
                    else:
                        parts.append(value)
            terms += [part for part in dict.fromkeys(parts) if part not in seen]
            seen.update(parts)
        return found


def _list_of_values(condition: Term) -> tuple[Term, list[Constant]] | None:
    """The column and the constants of `a in (1, 2) or a = 3`."""
    tests, columns, values = [condition], [], []
    for test in tests:
        if isinstance(test, AnyOf):
            tests += test.parts
        elif isinstance(test, Comparison) and test.operator == "=" and isinstance(test.right, Literal):
            columns.append(test.left)
            values.append(test.right.value)
        else:
            return None
    is_one_column = len({column.carried or column for column in columns}) == 1
    return (columns[0], values) if is_one_column else None
