"""Renders and builds steps in the trial's account, each only if what it reads has changed."""

from __future__ import annotations

import contextlib
import re
from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timezone

from sqlglot import exp

from snowemu.engine import parse_name, words
from snowemu.exceptions import Error
from snowemu.init.hooks import FailedHooks
from snowemu.init.probing import missing_columns
from snowemu.init.steps import Step
from snowemu.init.trial_account import TrialAccount
from snowemu.project.runs import Project
from snowemu.sources.inference.jinja_output import placeholders
from snowemu.sources.inference.survey import Jinja, parsed_query
from snowemu.sources.tables import STAND_INS

_MOST_PASSES_OF_HOOKS = 25
"""Hooks that have worked for so many nodes are not run for the rest, which dbt would be slow to build."""


def _lists_columns(statement: str) -> bool:
    found = words(statement)
    return found[:1] in (["DESCRIBE"], ["DESC"]) or "COLUMNS" in found


def _queries_of_values(statements: Iterable[str]) -> list[exp.Expr]:
    """Without those that look at the catalog."""
    selecting = [text for text in dict.fromkeys(statements) if "SELECT" in words(text)]
    queries = filter(None, map(parsed_query, selecting))
    return [query for query in queries if any(map(_holds_values, query.find_all(exp.Table)))]


def _holds_values(table: exp.Table) -> bool:
    return table.db.upper() not in ("", "INFORMATION_SCHEMA")


class Builder:
    def __init__(self, project: Project, account: TrialAccount, hooks: FailedHooks) -> None:
        self._project, self._account, self._hooks = project, account, hooks
        self._passes: Counter[tuple[str, ...]] = Counter()
        self.started = datetime.now(timezone.utc)

    def render_first(self, step: Step) -> None:
        """Before any source is there."""
        if step.is_sql:
            self._render(step)
            is_settled = bool(step.parents) and len(step.parents) == len(step.declared_inputs)
            is_settled = is_settled and not any(parent.on_generated for parent in step.parents)
            step.awaits_tables = self.asks_account(step) and not is_settled

    def asks_account(self, step: Step) -> bool:
        return step.rendering is not None and step.rendering.asked_account

    def _render(self, step: Step) -> bool:
        rendering = self._project.render(step.node, self.started)
        has_changed = step.take(rendering)
        if self.asks_account(step):
            step.jinja_queries = _queries_of_values(rendering.statements)
            step.jinja = Jinja(
                any(map(_lists_columns, rendering.statements)), reads_values=bool(step.jinja_queries)
            )
        if step.query and step.jinja.lists_columns and len(step.declared_inputs) == 1:
            for name, written_type in placeholders(step.query).items():
                is_by_hand = re.search(rf'(?i)null\b.*\bas\s+"?{re.escape(name)}\b', step.node.raw_code)
                if not is_by_hand:
                    step.wanted_columns[name] = written_type
        if has_changed and step.node.config.materialized == "incremental":
            later = self._project.render(step.node, self.started, incremental=True).sql
            is_same = step.rendering is not None and later == step.rendering.sql
            step.incremental_query = parsed_query(later) if later and not is_same else None
        return has_changed

    def bring_up_to_date(self, step: Step, *, fully: bool) -> bool:
        """Whether it has shown something new. Hooks and new rows in its inputs count only `fully`."""
        if not all(parent.has_table for parent in step.parents):
            step.has_table, step.error, step.cause, step.built_from = False, None, None, None
            return False
        has_changed = False
        seen_by_jinja = self._state_of_inputs(step, with_rows=step.jinja.reads_values)
        is_outdated = step.rendered_from not in (None, seen_by_jinja)
        if step.awaits_tables or (is_outdated and self.asks_account(step)):
            has_changed = self._render(step)
        step.awaits_tables, step.rendered_from = False, seen_by_jinja
        columns = step.rendering and step.rendering.sql, self._state_of_inputs(step, with_rows=False)
        rows = self._state_of_inputs(step, with_rows=True)
        lacks_something = step.cause and step.cause.missing and step.compiles  # which a hook may have by now
        has_untried_hooks = step.has_untried_hooks and self._passes[step.hooks] < _MOST_PASSES_OF_HOOKS
        tries_hooks = fully and has_untried_hooks and (not step.error or lacks_something)
        if step.built_from != columns or tries_hooks or (step.rows_from != rows and (fully or step.error)):
            step.built_from, step.rows_from = columns, rows
            hook_queries = len(self._hooks.queries)
            self._build(step, in_dbt=step.needs_dbt or (fully and has_untried_hooks))
            made_from = columns[0], rows, step.error, step.row_count  # a hook may have changed the count
            self._account.note_change(step.name, repr(made_from))
            has_changed |= self._probe(step) or len(self._hooks.queries) > hook_queries
        return has_changed

    def _probe(self, step: Step) -> bool:
        sql = step.rendering and step.rendering.sql
        if not (sql and step.error and step.on_generated and step.query is None):
            return False
        found = missing_columns(self._account, sql, step.declared_inputs)
        new = [each for each in found if each not in step.missing_columns]
        step.missing_columns += new
        return bool(new)

    def _state_of_inputs(self, step: Step, *, with_rows: bool) -> object:
        names = [name for name in step.inputs if name != step.name]
        if with_rows:
            return [self._account.version(name) for name in names]
        return [list((self._account.columns(name) or {}).items()) for name in names]

    def _build(self, step: Step, *, in_dbt: bool) -> None:
        step.error, step.cause, step.has_table, step.row_count = None, None, True, 0
        rendering = step.rendering
        if rendering and rendering.sql is None:
            step.error, step.cause, step.has_table = rendering.error, rendering.cause, False
            return
        if not step.is_stored:
            return
        try:
            self._create(step, in_dbt=in_dbt)
            if step.error is None and step.node.is_relational:
                step.row_count = self._account.count_rows(step.name)
        except Error as error:
            step.error, step.cause = str(error), error
        if self._add_stand_in(step.cause):
            self._build(step, in_dbt=in_dbt)
        elif step.error:
            step.has_table = step.compiles = self._stand_in(step)

    def _add_stand_in(self, cause: Error | None) -> bool:
        """Whether the error is about a stage or procedure that nothing creates, and one has now been made."""
        if cause is None or cause.missing is None or cause.missing.kind.lower() not in STAND_INS:
            return False
        name = parse_name(cause.missing.name)
        return self._account.add_stand_in(
            (*self._account.home[: 3 - len(name)], *name), cause.missing.kind.lower()
        )

    def _create(self, step: Step, *, in_dbt: bool) -> None:
        """A view is then made a table, so that its readers need not compute it again."""
        if in_dbt:
            if step.is_snapshot and (source := self._account.generated.tables.get(step.name)):
                self._account.regenerate([source])  # as the first real run will find it
            else:
                self._account.make_room(step.name)
            for run in self._project.run([step.node], lambda: self.started, hooks=False):
                step.error, step.cause = run.error, run.cause
                if step.hooks:
                    self._hooks.learn_from(run)
            step.has_run_in_dbt = step.error is None
            self._passes[step.hooks] += step.has_run_in_dbt
        is_view = step.node.config.get("materialized") == "view" and not step.error
        if (is_view or not in_dbt) and step.rendering and step.rendering.sql:
            self._account.make_room(step.name)
            self._account.create(step.name, step.rendering.sql)

    def _stand_in(self, step: Step) -> bool:
        """An empty table for a step that compiles, so that those which read it can still be tried."""
        if step.is_snapshot and step.name in self._account.generated.tables:
            return True
        with contextlib.suppress(Error):
            self._account.make_room(step.name)
            if step.rendering and step.rendering.sql and step.node.resource_type == "model":
                self._account.create_empty(step.name, self._account.describe(step.rendering.sql))
                return True
        return False
