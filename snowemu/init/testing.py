"""Runs a project's data tests in the trial's account, and judges them as dbt does."""

from __future__ import annotations

from datetime import datetime

from snowemu.exceptions import Error
from snowemu.init.steps import Step, Verdict
from snowemu.init.trial_account import TrialAccount
from snowemu.project.runs import Node, Project


def can_be_tried(test: Node) -> bool:
    """Elementary's tests need its own materialization, and a history of earlier runs."""
    metadata = getattr(test, "test_metadata", None)
    return metadata is None or metadata.namespace != "elementary"


class Tester:
    def __init__(self, project: Project, account: TrialAccount, started: datetime) -> None:
        self._project, self._account, self._started = project, account, started

    def bring_up_to_date(self, test: Step) -> None:
        if any(parent.error or not parent.has_table for parent in test.parents):
            test.verdict, test.tested_on, test.error, test.cause = None, None, None, None
            return
        versions = [self._account.version(name) for name in test.inputs]
        if versions == test.tested_on:
            return
        test.tested_on = versions
        if test.rendering is None or test.rendering.asked_account:
            test.rendering = self._project.render(test.node, self._started)
        test.error, test.cause, test.verdict = test.rendering.error, test.rendering.cause, None
        if test.rendering.sql:
            try:
                self._judge(test, test.rendering.sql)
            except Error as error:
                test.error, test.cause = str(error), error
                test.compiles = self._account.compiles(test.rendering.sql)

    def _judge(self, test: Step, query: str) -> None:
        config = test.node.config
        measure = config.fail_calc
        limit = "" if config.limit is None else f"limit {config.limit}"
        measures = f"{measure}, {measure} {config.warn_if}, {measure} {config.error_if}"
        found = self._account.rows(f"select {measures} from (\n{query}\n{limit})")
        test.failures, should_warn, should_fail = found[0] if found else (0, False, False)
        if should_fail and config.severity.upper() == "ERROR":
            test.verdict = Verdict.FAIL
        else:
            test.verdict = Verdict.WARN if should_warn else Verdict.PASS
