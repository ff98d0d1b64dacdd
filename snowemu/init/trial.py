"""Infers a project's sources by reading its SQL and building it in a scratch account, in turns.

Jinja that looks at tables gives its real SQL only once they are there, and that SQL may show more columns.
"""

from __future__ import annotations

import contextlib
import functools
import logging
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from snowemu.init.building import Builder
from snowemu.init.declarations import has_own_sql, read_catalog
from snowemu.init.findings import assumptions, outcome_of
from snowemu.init.hooks import FailedHooks
from snowemu.init.outcome import Outcome
from snowemu.init.repairs import Repairs
from snowemu.init.steps import Step, steps_of
from snowemu.init.surveying import Surveyor
from snowemu.init.testing import Tester, can_be_tried
from snowemu.init.trial_account import TrialAccount
from snowemu.project.runs import NodeRun, Project
from snowemu.sources.tables import Sources

Progress = Callable[[str, int, int], None]

_MOST_TURNS_FOR_JINJA = 6
_MOST_TURNS_FOR_HOOKS = 5
_MOST_BUILDS = 3


def infer_sources(project: Project, known: Sources, catalog: Path | None, progress: Progress) -> Outcome:
    target = project.adapter.connections.account
    target.loads_sources_file = False
    try:
        with _without_warnings(), target.connect() as connection:
            return _Trial(project, TrialAccount(connection, known), known, catalog, progress).run()
    finally:
        project.adapter.cleanup_connections()
        target.release()


@contextlib.contextmanager
def _without_warnings() -> Iterator[None]:
    """Those of sqlglot about SQL that it cannot read, and of dbt's reader of seeds, would bury the report."""
    logger = logging.getLogger("sqlglot")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)
            yield
    finally:
        logger.setLevel(level)


class _Trial:
    def __init__(
        self,
        project: Project,
        account: TrialAccount,
        known: Sources,
        catalog: Path | None,
        progress: Progress,
    ) -> None:
        self._project, self._account, self._progress = project, account, progress
        self._hooks = hooks = FailedHooks()
        self._surveyor = Surveyor(project, account, known, read_catalog(catalog) if catalog else {}, hooks)
        self._builder = Builder(project, account, hooks)
        self._tester = Tester(project, account, self._builder.started)
        self._known = known
        self._standings: set[object] = set()
        self.every_step = steps_of(project, list(filter(can_be_tried, project.nodes("test"))))
        self.steps = [step for step in self.every_step if not step.is_test or has_own_sql(step.node)]
        """Those whose SQL is read."""

    def run(self) -> Outcome:
        failed_hooks = self._project.run_hooks("on-run-start", self._builder.started)
        self._infer(self._builder.render_first, self._build_if_independent)
        if failed_hooks:  # they may read sources
            failed_hooks = self._run_hooks("on-run-start")
        for _ in range(_MOST_TURNS_FOR_JINJA):
            if not self._build("Building what Jinja looks at", self._needed_by_jinja(), fully=False):
                break
            self._infer()
        for builds_left in reversed(range(_MOST_BUILDS)):
            has_learnt = self._build("Building", self.steps, fully=True)
            if not (has_learnt and builds_left and self._infer()):
                break
        self._build_and_test("Testing", self.every_step)
        rebuild = functools.partial(self._build_and_test, "Mending the rows")
        Repairs(self._account, self.every_step, self._known.tables, rebuild).run()
        failed_hooks += self._run_hooks("on-run-end")
        outcome = outcome_of(self._project, self._account, self.every_step, failed_hooks, self._progress)
        outcome.assumptions = assumptions(outcome.sources, self.steps, self._surveyor.undeclared)
        return outcome

    def _run_hooks(self, kind: str) -> list[NodeRun]:
        """Again after each failure that shows what a source needs."""
        for _ in range(_MOST_TURNS_FOR_HOOKS):
            failed = self._project.run_hooks(kind, self._builder.started)
            if not (any(map(self._hooks.learn_from, failed)) and self._infer()):
                break
        return failed

    def _infer(
        self,
        before: Callable[[Step], None] = lambda step: None,
        after: Callable[[Step], None] = lambda step: None,
    ) -> bool:
        """Whether a source has changed."""
        positions = {step: position for position, step in enumerate(self.steps, 1)}

        def finish(step: Step) -> None:
            after(step)
            self._progress("Reading the SQL", positions[step], len(self.steps))

        sources = self._surveyor.infer(self.steps, before, finish)
        self._progress("Generating rows", 0, 1)
        return self._account.generate(sources)

    def _build_if_independent(self, step: Step) -> None:
        """The rows of seeds, calendars and the like show which values the sources need."""
        if not step.on_generated:
            self._builder.bring_up_to_date(step, fully=True)

    def _needed_by_jinja(self) -> list[Step]:
        needed: set[Step] = set()
        for step in reversed(self.steps):
            if step in needed or (self._builder.asks_account(step) and step.is_stored):
                needed.update((step, *step.parents))
        return [step for step in self.steps if step in needed]

    def _build(self, stage: str, steps: Sequence[Step], *, fully: bool) -> bool:
        """Whether it showed anything new about the sources, and they are worth inferring again."""
        has_learnt = False
        for position, step in enumerate(steps, 1):
            has_learnt |= self._builder.bring_up_to_date(step, fully=fully)
            self._progress(stage, position, len(steps))
        return self._has_moved_on(stage) and has_learnt

    def _has_moved_on(self, stage: str) -> bool:
        """Jinja echoes our guesses, so a type may swing back and forth for ever while nothing is gained."""
        errors = frozenset((step, step.error) for step in self.steps if step.error)
        tables = self._account.generated.tables.values()
        columns = frozenset((table.name, column) for table in tables for column in table.columns)
        is_new = (stage, errors, columns) not in self._standings
        self._standings.add((stage, errors, columns))
        return is_new

    def _build_and_test(self, stage: str, steps: Sequence[Step]) -> None:
        for position, step in enumerate(steps, 1):
            if step.is_test:
                self._tester.bring_up_to_date(step)
            else:
                self._builder.bring_up_to_date(step, fully=True)
            self._progress(stage, position, len(steps))
