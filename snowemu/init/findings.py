"""Sums up a trial: what failed and what it blocks, and what is empty and why."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Callable, Sequence

import networkx

from snowemu.engine import Name, display
from snowemu.init.emptiness import what_empties
from snowemu.init.outcome import EmptyModel, FailedTest, Failure, Outcome
from snowemu.init.steps import Step, Verdict
from snowemu.init.trial_account import TrialAccount
from snowemu.output.terminal import counted
from snowemu.project.runs import NodeRun, Project
from snowemu.sources.tables import STAND_INS, Sources

_LONGEST_ERROR = 160


def outcome_of(
    project: Project,
    account: TrialAccount,
    steps: Sequence[Step],
    failed_hooks: Sequence[NodeRun],
    progress: Callable[[str, int, int], None],
) -> Outcome:
    outcome = Outcome(account.generated)
    for run in failed_hooks:
        is_first = "on-run-start" in project.node(run.node_id).tags
        blocked = {run.node_id, *(step.id for step in steps if is_first and step.is_stored)}
        outcome.failures.append(Failure(run.node_id, run.error or "", run.cause, frozenset(blocked)))
    not_built: set[str] = set()
    for step in steps:
        if step.error:
            blocked = {step.id, *networkx.descendants(project.graph.graph, step.id)}
            outcome.failures.append(Failure(step.id, step.error, step.cause, frozenset(blocked)))
            not_built |= blocked
    _add_tests(outcome, project, [step for step in steps if step.is_test], not_built)
    models = [step for step in steps if step.node.resource_type == "model" and step.is_stored]
    built = [step for step in models if step.id not in not_built]
    on_generated = [step for step in built if step.on_generated]
    outcome.models, outcome.built, outcome.on_generated = len(models), len(built), len(on_generated)
    outcome.with_rows = sum(step.has_rows for step in on_generated)
    emptied = _first_to_be_empty([step for step in on_generated if not step.has_rows])
    for position, (step, others) in enumerate(emptied.items(), 1):
        cause = what_empties(account, step.query) if step.query else None
        outcome.empty.append(EmptyModel(step.id, cause or "its own code", frozenset(others)))
        progress("Looking into empty models", position, len(emptied))
    return outcome


def _add_tests(outcome: Outcome, project: Project, tests: Sequence[Step], not_built: set[str]) -> None:
    verdicts = Counter(test.verdict for test in tests if test.id not in not_built)
    outcome.tests, outcome.passed, outcome.warned = len(tests), verdicts[Verdict.PASS], verdicts[Verdict.WARN]
    for test in tests:
        if test.verdict is Verdict.FAIL and test.id not in not_built:
            # dbt holds back a node until the tests that read nothing but its ancestors have passed.
            after = [networkx.descendants(project.graph.graph, each) for each in test.node.depends_on_nodes]
            skipped = set.intersection(*after) if after else set()
            nodes = frozenset(node_id for node_id in skipped if not node_id.startswith("test."))
            outcome.failed_tests.append(FailedTest(test.id, f"got {test.failures}", nodes))


def _first_to_be_empty(empty: Sequence[Step]) -> dict[Step, set[str]]:
    """Each empty model that reads no other, and the empty models downstream of it."""
    firsts: dict[Step, set[Step]] = {}
    emptied: dict[Step, set[str]] = {}
    for step in empty:
        inputs = list(step.parents)
        for parent in inputs:
            inputs += [] if parent.is_stored else parent.parents
        firsts[step] = {first for parent in inputs for first in firsts.get(parent, ())} or {step}
        for first in firsts[step]:
            emptied.setdefault(first, set()).add(step.id)
    return dict(sorted(emptied.items(), key=lambda item: (-len(item[1]), item[0].id)))


def assumptions(sources: Sources, steps: Sequence[Step], undeclared: Sequence[Name]) -> list[str]:
    found = []
    for step in steps:
        if step.avoided_error:
            table, error = step.avoided_error
            found.append(
                f"{display(*table)} is left empty, so what reads it is not tested. {step.node.name} fails "
                f"on generated rows: {textwrap.shorten(error, _LONGEST_ERROR)}"
            )
    if tidy := sum(table.tidy for table in sources.tables.values()):
        found.append(
            f"{counted(tidy, 'table')} marked `tidy`, with no NULL, repeat or unmatched key, "
            "as models or tests fail on those."
        )
    columns = [column for table in sources.tables.values() for column in table.columns.values()]
    if guesses := sum(column.guess is not None for column in columns):
        found.append(
            f"{guesses:,} of {counted(len(columns), 'source column')} are marked `guess`, as nothing "
            "shows their type or table. --catalog takes the true ones from a catalog.json."
        )
    found += [f"{display(*name)} is a source table, although no source() names it." for name in undeclared]
    found += [f"{display(*name)} is {STAND_INS[kind]}." for name, kind in sources.stand_ins.items()]
    return found
