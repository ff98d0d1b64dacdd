"""Changes the generated rows where the trial shows a model or a test to fail on them.

The project is taken to be green on its real data, so such a failure shows how that data differs from ours.
A change is kept only if building again shows that it helps.
"""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from snowemu.engine import Name
from snowemu.exceptions import SQL_ERRORS
from snowemu.init.probing import fails_on_a_constant
from snowemu.init.steps import Step, Verdict
from snowemu.init.trial_account import TrialAccount
from snowemu.sources.tables import Table

_MOST_MODELS_DISTURBED = 600
"""By the changes kept for tests, in all, so that a large project is not built many times over."""
_MOST_TABLES_TRIED = 4


def _fails_on_rows(step: Step) -> bool:
    """Rather than for a reason that would hold with any rows."""
    if step.verdict in (Verdict.WARN, Verdict.FAIL):
        return True
    error = step.cause
    return step.compiles and isinstance(error, SQL_ERRORS) and not (error.requirements or error.missing)


def _without_references(table: Table, target: Name) -> Table:
    table = copy.deepcopy(table)
    for column in table.columns.values():
        for part in column.with_descendants():
            if part.references and part.references[:-1] == target:
                part.references, part.joined = None, True
    return table


class Repairs:
    """`update` builds and tests some steps again. The `fixed` tables are the user's own entries."""

    def __init__(
        self,
        account: TrialAccount,
        steps: Sequence[Step],
        fixed: Collection[Name],
        update: Callable[[Sequence[Step]], None],
    ) -> None:
        self._account, self._steps, self._update = account, steps, update
        self._tried: set[Step] = set()
        self._stops = {
            step for step in steps if step.is_test and step.node.config.severity.upper() == "ERROR"
        }
        self._tables: dict[Step, frozenset[Name]] = {}
        """Those that each step depends on, and that may be changed."""
        self._changeable = account.generated.tables.keys() - fixed
        for step in steps:
            own = frozenset(self._changeable.intersection([step.name, *step.inputs]))
            self._tables[step] = own.union(*(self._tables[parent] for parent in step.parents))
        self._readers: dict[Name, set[Step]] = defaultdict(set)
        """The models that a change to each table has built again."""
        for step in filter(lambda step: step.is_stored, steps):
            for name in self._tables[step]:
                self._readers[name].add(step)
        self._allowance = _MOST_MODELS_DISTURBED

    def run(self) -> None:
        self._tidy()
        for step in self._steps:
            if step.is_stored and _fails_on_rows(step):
                self._empty_a_table_for(step)
        self._update(self._steps)
        self._tidy()  # what had been blocked has now run

    # Tidy rows have no NULL, no repeated value and no key that matches nothing.

    def _tidy(self) -> None:
        failing = self._affordable(filter(_fails_on_rows, self._steps))
        self._tried.update(failing)
        tables = self._untidy_tables_of(failing)
        if not tables:
            return
        was_sound = {step for step in self._steps if not (step.error or _fails_on_rows(step))}
        had_rows = {step for step in self._steps if step.has_rows}
        self._change(tables, tidy=True)
        self._update(self._with_ancestors(failing))
        mended = [step for step in failing if self._is_green(step)]
        kept = tables & self._tables_of(mended)
        self._allowance -= len(self._readers_of(kept))
        self._change(tables - kept, tidy=False)
        self._update(self._steps)

        harmed = [step for step in was_sound if _fails_on_rows(step)]
        emptied = [step for step in had_rows if not step.has_rows]
        suspects = kept & self._tables_of([*harmed, *emptied])
        at_stake = [step for step in mended if self._tables[step] & suspects]
        if self._weight(harmed) + len(emptied) > self._weight(at_stake):
            self._change(suspects, tidy=False)
            self._update(self._steps)

    def _affordable(self, failing: Iterable[Step]) -> list[Step]:
        """Every model, and the tests that disturb the fewest models."""
        untried = [step for step in failing if step not in self._tried and self._tables[step]]
        chosen = [step for step in untried if step.is_stored]
        readers = {
            test: self._readers_of(self._untidy_tables_of([test])) for test in untried if not test.is_stored
        }
        disturbed: set[Step] = set()
        for test in sorted(readers, key=lambda test: len(readers[test])):
            if len(disturbed | readers[test]) <= self._allowance:
                chosen.append(test)
                disturbed |= readers[test]
        return chosen

    def _untidy_tables_of(self, steps: Iterable[Step]) -> set[Name]:
        return {name for name in self._tables_of(steps) if not self._account.generated.tables[name].tidy}

    # The last resort for a model, and never for a test, which no rows would pass while proving nothing.

    def _empty_a_table_for(self, step: Step) -> None:
        if step.query and step.cause and fails_on_a_constant(self._account, step.query, step.cause):
            return  # no rows would hide a fault that any rows show
        blocked = self._with_descendants([step])
        others_emptied = {}
        for name in sorted(self._tables[step]):
            readers = {each for each in self._steps if each.has_rows and name in self._tables[each]}
            others_emptied[name] = len(readers - blocked)
        path = self._with_ancestors([step])
        self._update(path)
        for name in sorted(others_emptied, key=others_emptied.__getitem__)[:_MOST_TABLES_TRIED]:
            if not step.error or others_emptied[name] > self._weight([step]):
                return
            table = self._account.generated.tables[name]
            if table.rows == 0:
                continue
            error = step.error
            self._change([name], rows=0, guess=f"no rows, as {step.node.name} fails on generated ones")
            self._update(path)
            if self._is_green(step):
                step.avoided_error = name, error
                self._detach_from(name)
                return
            self._change([name], rows=table.rows, guess=table.guess)
            self._update(path)

    def _detach_from(self, emptied: Name) -> None:
        """The tables that reference it would be empty too. They keep their rows if no test minds."""
        tables = self._account.generated.tables
        attached = [
            tables[name]
            for name in sorted(self._changeable)
            if any(target[:-1] == emptied for target in tables[name].references())
        ]
        if not attached:
            return
        self._update(self._steps)
        failing = sum(map(_fails_on_rows, self._steps))
        self._account.regenerate([_without_references(table, emptied) for table in attached])
        self._update(self._steps)
        if sum(map(_fails_on_rows, self._steps)) > failing:
            self._account.regenerate(attached)

    # What they share.

    def _change(self, names: Iterable[Name], **settings: Any) -> None:
        tables = self._account.generated.tables
        self._account.regenerate([replace(tables[name], **settings) for name in sorted(names)])

    @staticmethod
    def _is_green(step: Step) -> bool:
        if step.is_stored:
            return step.has_table and not step.error
        return step.verdict is Verdict.PASS

    def _weight(self, failing: Sequence[Step]) -> int:
        """How many steps are not green because of these. `dbt build` skips what follows a failed test."""
        causes = [each for step in failing for each in (step.parents if step in self._stops else [step])]
        return len({step for step in self._with_descendants(causes) if step.is_stored}.union(failing))

    def _tables_of(self, steps: Iterable[Step]) -> set[Name]:
        return set().union(*(self._tables[step] for step in steps))

    def _readers_of(self, tables: Iterable[Name]) -> set[Step]:
        return set().union(*(self._readers[name] for name in tables))

    def _with_ancestors(self, steps: Iterable[Step]) -> list[Step]:
        found = set(steps)
        for step in reversed(self._steps):
            if step in found:
                found.update(step.parents)
        return [step for step in self._steps if step in found]

    def _with_descendants(self, steps: Iterable[Step]) -> set[Step]:
        found = set(steps)
        for step in self._steps:
            if not found.isdisjoint(step.parents):
                found.add(step)
        return found
