"""Reads all of a project's SQL as it stands, and gives the sources that it needs."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence
from itertools import pairwise

from dbt.adapters.snowemu.sources import Source
from dbt.adapters.snowemu.sql_text import stored_name
from snowemu.engine import Name, types
from snowemu.init.declarations import Catalog, Expectations, declare_sources
from snowemu.init.hooks import FailedHooks
from snowemu.init.python_models import usage_in
from snowemu.init.steps import Step
from snowemu.init.trial_account import TrialAccount
from snowemu.project.runs import Project
from snowemu.sources.inference import uses
from snowemu.sources.inference.assertions import note_sought
from snowemu.sources.inference.settling import Settlement
from snowemu.sources.inference.shapes import Item, Shape, likeliest, open_stars
from snowemu.sources.inference.slots import Weight
from snowemu.sources.inference.survey import Jinja, PivotedValues, Survey
from snowemu.sources.inference.terms import NULL, TRUE, Either, Fingerprint, Literal, Option, Term
from snowemu.sources.inference.witnesses import add_examples
from snowemu.sources.tables import Sources

_SURPRISES = (AttributeError, LookupError, TypeError, ValueError, ArithmeticError)
"""sqlglot is lenient, and can give a tree of any form for SQL that is not right."""


class Surveyor:
    def __init__(
        self, project: Project, account: TrialAccount, known: Sources, catalog: Catalog, hooks: FailedHooks
    ) -> None:
        self._hooks = hooks
        self._project, self._account, self._known, self._catalog = project, account, known, catalog
        every_source = Source.all_of(project.manifest)
        seeds = {project.path(seed) for seed in project.nodes("seed")}
        self._sources = [
            source
            for source in every_source
            if source.declared.name not in seeds and not account.existing(source.declared.name)
        ]
        self._source_names = {source.node.unique_id: source.declared.name for source in every_source}
        self._pivoted_values: PivotedValues = {}
        self.undeclared: list[Name] = []
        """The tables that are read without `source()`."""

    def infer(
        self, steps: Sequence[Step], before: Callable[[Step], None], after: Callable[[Step], None]
    ) -> Sources:
        """`before` and `after` are called around the first reading of each step."""
        survey = self._start(steps, may_guess=False)
        shapes = {}
        for step in steps:
            before(step)
            shapes[step] = self._read(survey, step)
            after(step)
            self._define(survey, step, shapes[step])
        self._expect(survey, shapes)
        if survey.has_put_off_names:
            first, survey = survey, self._start(steps, may_guess=True)
            survey.take_names(first)
            for step in steps:
                shapes[step] = self._read(survey, step)
                self._define(survey, step, shapes[step])
            self._expect(survey, shapes)
        self.undeclared = [name for name, draft in survey.drafts.items() if not draft.is_declared]
        settlement = Settlement(survey.drafts.values(), self._known, survey.now)
        wanted = [shapes[step].exists for step in reversed(steps) if step.on_generated and step.is_stored]
        add_examples(settlement, wanted, survey.now)
        return settlement.sources

    def _start(self, steps: Sequence[Step], *, may_guess: bool) -> Survey:
        survey = Survey(self._account, self._account.generated, self._pivoted_values, may_guess=may_guess)
        for step in steps:
            survey.define(step.name, Shape.unknown())  # a model may name another that is not its parent
        survey.start_from(self._known)
        declare_sources(survey, self._sources, self._catalog)
        return survey

    def _read(self, survey: Survey, step: Step) -> Shape:
        shape = Shape.unknown()
        if step.has_table and not step.on_generated:
            return shape
        if step.query:
            try:
                shape, step.reads = survey.read(step.query, step.jinja)
            except _SURPRISES:
                step.query = step.incremental_query = None  # the engine's errors will show its columns
        for query in step.jinja_queries:
            for _, term in survey.read(query, Jinja())[0].listed:
                uses.written_into_sql(term)
        inputs = [survey.relation(name) for name in step.inputs if name != step.name]
        if step.node.resource_type == "model" and step.node.language == "python":
            _read_python(step.node.raw_code, inputs)
        for name, written_type in step.wanted_columns.items():
            wanted = survey.relation(step.declared_inputs[0]).column(name)
            if data_type := survey.data_type(written_type):
                uses.read_as(wanted, data_type, Weight.LIKELY)
        for table, column in step.missing_columns:
            survey.relation(table).column(column)
        if step.is_snapshot:
            shape = _as_snapshot(survey, step, shape)
        if step.incremental_query:
            with survey.seeing(step.name, shape):
                survey.read(step.incremental_query, step.jinja)
        is_unsure = step.awaits_tables and not step.declared_inputs
        reads_generated = any(name in survey.drafts for name in step.inputs)
        step.on_generated = (
            is_unsure or reads_generated or any(parent.on_generated for parent in step.parents)
        )
        return shape

    def _define(self, survey: Survey, step: Step, shape: Shape) -> None:
        if step.name in survey.drafts:
            survey.also_build(step.name, shape)
        else:
            is_there = not step.on_generated and step.has_table and self._account.existing(step.name)
            survey.define(step.name, None if is_there else shape)

    def _expect(self, survey: Survey, shapes: dict[Step, Shape]) -> None:
        for query in self._hooks.queries:
            with contextlib.suppress(*_SURPRISES):
                survey.read(query, Jinja())
        names = {**self._source_names, **{step.id: step.name for step in shapes}}
        expectations = Expectations(self._project, survey, names)
        models = dict.fromkeys(shape.exists for step, shape in shapes.items() if not step.is_test)
        note_sought(models)
        for source in self._sources:
            expectations.note(source.node, survey.relation(source.declared.name))
        for step, shape in shapes.items():
            if step.on_generated and step.is_test:
                expectations.note_test(step.node, shape, models)
            elif step.on_generated:
                expectations.note(step.node, shape)
            if step.is_snapshot and step.name in survey.drafts:
                _expect_current_rows(expectations, step, survey.relation(step.name))
        expectations.finish()
        survey.finish()


def _add_columns(inputs: Sequence[Shape], names: Sequence[str]) -> None:
    for name in names:
        if not any(shape.find(name) for shape in inputs) and (candidates := open_stars(inputs, name)):
            likeliest(candidates, name).add(name)


def _read_python(code: str, inputs: Sequence[Shape]) -> None:
    usage = usage_in(code)
    _add_columns(inputs, usage.columns)
    for names in usage.joins:
        found = [term for shape in inputs for name in names if (term := shape.find(name))]
        for left, right in pairwise(found):
            uses.compared("=", left, right)
    for name in usage.summed:
        for term in filter(None, (shape.find(name) for shape in inputs)):
            uses.read_as(term, types.INTEGER)


def _expect_current_rows(expectations: Expectations, snapshot: Step, table: Shape) -> None:
    """Its table is also a source, so it merges into generated rows. A closed one would overlap its own."""
    expectations.note(snapshot.node, table)
    uses.required(table.column(_snapshot_column(snapshot, "dbt_scd_id")), unique=True)
    for slot in table.column(_snapshot_column(snapshot, "dbt_valid_to")).raw:
        slot.is_always_null = not snapshot.node.config.get("dbt_valid_to_current")


def _snapshot_column(step: Step, usual_name: str) -> str:
    return stored_name(getattr(step.node.config.snapshot_meta_column_names, usual_name, None) or usual_name)


def _as_snapshot(survey: Survey, step: Step, shape: Shape) -> Shape:
    config = step.node.config
    now = Literal(survey.now, types.TIMESTAMP_NTZ)
    updated_at = survey.expression(config.updated_at, shape) if config.updated_at else now
    key = survey.expression(config.unique_key, shape) if isinstance(config.unique_key, str) else Term()
    terms = {
        "dbt_scd_id": Fingerprint(types.TEXT, (key,)),
        "dbt_updated_at": updated_at,
        "dbt_valid_from": updated_at,
        "dbt_valid_to": Either([Option(TRUE, NULL), Option(Literal(False), updated_at)], ranked=True),
        "dbt_is_deleted": Literal("False"),
    }
    items: list[Item] = []
    for usual_name, term in terms.items():
        if usual_name != "dbt_is_deleted" or config.get("hard_deletes") == "new_record":
            items.append((_snapshot_column(step, usual_name), term))
    return Shape([*shape.items, *items], shape.exists, shape.inputs, shape.joins)
