"""The nodes that a trial builds, parents first, and how far each has got."""

from __future__ import annotations

import enum
from dataclasses import dataclass, field

import networkx
from sqlglot import exp

from snowemu.engine import Name
from snowemu.exceptions import Error
from snowemu.project.runs import Node, Project, Rendering
from snowemu.sources.inference.survey import Jinja, parsed_query

_BUILT = ("model", "seed", "snapshot", "function")
_PLAIN_MATERIALIZATIONS = ("table", "view", "incremental")


class Verdict(enum.Enum):
    PASS = enum.auto()
    WARN = enum.auto()
    FAIL = enum.auto()


@dataclass(eq=False)
class Step:
    node: Node
    name: Name
    parents: list[Step] = field(default_factory=list)
    declared_inputs: list[Name] = field(default_factory=list)

    # Its SQL.
    rendering: Rendering | None = None
    query: exp.Expr | None = None
    incremental_query: exp.Expr | None = None
    awaits_tables: bool = False
    """Whether its Jinja looked at tables that were not there yet."""
    jinja: Jinja = field(default_factory=Jinja)
    jinja_queries: list[exp.Expr] = field(default_factory=list)
    wanted_columns: dict[str, str] = field(default_factory=dict)
    """With their types, those that its Jinja looks for in its one input, and otherwise fills with NULL."""
    reads: list[Name] = field(default_factory=list)
    missing_columns: list[tuple[Name, str]] = field(default_factory=list)
    """Those of its inputs that only the engine showed it to need."""
    on_generated: bool = False

    # Its table.
    rendered_from: object = None
    built_from: object = None
    rows_from: object = None
    has_table: bool = False
    row_count: int = 0
    has_run_in_dbt: bool = False
    error: str | None = None
    cause: Error | None = None
    compiles: bool = False
    """Whether its error came from the rows."""
    avoided_error: tuple[Name, str] | None = None
    """A table that was left empty for its sake, and the error that rows in that gave."""

    # A test's result.
    tested_on: object = None
    verdict: Verdict | None = None
    failures: object = 0

    @property
    def id(self) -> str:
        return str(self.node.unique_id)

    @property
    def has_rows(self) -> bool:
        return self.row_count > 0

    @property
    def is_sql(self) -> bool:
        return self.node.resource_type in ("model", "snapshot", "test") and self.node.language == "sql"

    @property
    def is_test(self) -> bool:
        return bool(self.node.resource_type == "test")

    @property
    def is_snapshot(self) -> bool:
        return bool(self.node.resource_type == "snapshot")

    @property
    def is_stored(self) -> bool:
        return not self.is_test and not self.node.is_ephemeral_model

    @property
    def needs_dbt(self) -> bool:
        """Any other is simply made a table, which is several times quicker."""
        config = self.node.config
        if not self.is_sql or config.materialized not in _PLAIN_MATERIALIZATIONS:
            return True
        return bool(config.contract.enforced or config.get("sql_header") or config.pre_hook)

    @property
    def hooks(self) -> tuple[str, ...]:
        return tuple(
            hook.sql for kind in ("pre_hook", "post_hook") for hook in self.node.config.get(kind) or ()
        )

    @property
    def has_untried_hooks(self) -> bool:
        return self.is_stored and bool(self.hooks) and not self.has_run_in_dbt

    @property
    def inputs(self) -> list[Name]:
        return list(dict.fromkeys([*self.declared_inputs, *self.reads]))

    def take(self, rendering: Rendering) -> bool:
        """Whether its SQL has changed."""
        before = self.rendering.sql if self.rendering else None
        self.rendering = rendering
        if rendering.sql != before:
            self.query = parsed_query(rendering.sql) if rendering.sql else None
        return rendering.sql != before


def steps_of(project: Project, tests: list[Node]) -> list[Step]:
    nodes = [node for kind in _BUILT for node in project.nodes(kind)] + tests
    steps = {node.unique_id: Step(node, _name_of(project, node)) for node in nodes}
    graph = networkx.DiGraph()
    graph.add_nodes_from(steps)
    for step in steps.values():
        for parent_id in sorted(set(step.node.depends_on_nodes)):
            if parent := steps.get(parent_id):
                step.parents.append(parent)
                step.declared_inputs.append(parent.name)
                graph.add_edge(parent_id, step.id)
            elif parent_id in project.manifest.sources:
                step.declared_inputs.append(_name_of(project, project.node(parent_id)))
    project.graph  # noqa: B018 (dbt names a cycle)
    order = networkx.lexicographical_topological_sort(
        graph, key=lambda node_id: (node_id[:4] != "seed", node_id)
    )
    return [steps[node_id] for node_id in order]


def _name_of(project: Project, node: Node) -> Name:
    if node.resource_type != "test":
        try:
            return project.path(node)
        except Error:  # building it will say so
            pass
    return "", "", node.unique_id
