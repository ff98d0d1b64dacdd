"""A dbt project that is parsed once, and whose nodes are then run again and again in this process."""

from __future__ import annotations

import copy
import functools
import os
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import click
import networkx
from dbt.adapters.factory import adapter_management, get_adapter, reset_adapters
from dbt.artifacts.schemas.results import NodeStatus, RunStatus
from dbt.cli.flags import Flags
from dbt.cli.requires import setup_manifest
from dbt.cli.types import Command
from dbt.compilation import Compiler, Linker
from dbt.config.runtime import RuntimeConfig, load_profile, load_project
from dbt.contracts.graph.nodes import BatchContext
from dbt.events.logging import setup_event_logger
from dbt.flags import set_flags
from dbt.graph import Graph, GraphQueue, ResourceTypeSelector, parse_difference
from dbt.materializations.incremental.microbatch import MicrobatchBuilder
from dbt.node_types import NodeType, RunHookType
from dbt.plugins import set_up_plugin_manager
from dbt.task.build import BuildTask
from dbt.task.run import MicrobatchModelRunner, ModelRunner, RunTask
from dbt_common.context import set_invocation_context
from dbt_common.events.contextvars import task_contextvars
from dbt_common.exceptions import DbtRuntimeError
from dbt_common.invocation import reset_invocation_id

from dbt import tracking
from snowemu import stack
from snowemu.engine import Name, parse_name
from snowemu.exceptions import Error, OperationalError
from snowemu.project.profiles import Location, raising_usage_errors, require_our_type
from snowemu.project.wrapping import noting_calls

Node = Any
"""One of dbt's nodes or sources."""

_NOISE = re.compile(r"^\s*(\w+ Error( in .*)?|> (in|called by) .*|compiled code at .*)$", re.MULTILINE)


@dataclass(frozen=True)
class NodeRun:
    node_id: str
    started: datetime
    error: str | None
    cause: Error | None = None
    """The engine's error, if that is why it failed."""
    last_sql: str = ""


@dataclass(frozen=True)
class Rendering:
    """A node's SQL, or why it has none."""

    sql: str | None
    asked_account: bool
    """Whether its Jinja looked at tables or ran a query."""
    error: str | None = None
    cause: Error | None = None
    statements: tuple[str, ...] = ()
    """Those that its Jinja ran."""


class Project:
    """dbt writes only under `scratch`. Its adapter opens `scratch_account`, whatever the profile says."""

    def __init__(
        self, location: Location, scratch: Path, scratch_account: Path, command: click.Context, parsed: Any
    ) -> None:
        flags = _start_dbt(location, scratch)
        profile: Any = load_profile(flags.PROJECT_DIR, flags.VARS, flags.PROFILE, flags.TARGET, 1)
        require_our_type(profile)
        project = load_project(flags.PROJECT_DIR, flags.VERSION_CHECK, profile, flags.VARS)
        set_up_plugin_manager(project_name=project.project_name)
        self.config: Any = RuntimeConfig.from_parts(project, profile, flags)
        self.credentials = profile.credentials
        self.account_path = self.credentials.path

        command.obj = {"flags": flags, "profile": profile, "project": project, "runtime_config": self.config}
        command.obj["manifest"] = parsed
        setup_manifest(command, write=False)
        # Parsing saw the profile as it is written, or dbt could not have used its saved parse.
        reset_adapters()
        self.credentials.path = str(scratch_account)
        setup_manifest(command, write=False)
        self.manifest: Any = command.obj["manifest"]
        self.manifest.rebuild_ref_lookup()  # now, so that ref() never finds a copy
        self.adapter: Any = get_adapter(self.config)
        self._graph: Graph | None = None

    @property
    def graph(self) -> Graph:
        if self._graph is None:
            linker = Linker()
            linker.link_graph(self.manifest)
            self._graph = Graph(linker.graph)
        return self._graph

    def node(self, node_id: str) -> Node:
        return self.manifest.expect(node_id)

    def nodes(self, resource_type: str) -> list[Node]:
        """The manifest keeps the tests of a disabled model, disabled."""
        found = (each for each in self.manifest.nodes.values() if each.resource_type == resource_type)
        return sorted((each for each in found if each.config.enabled), key=lambda each: each.unique_id)

    @functools.cached_property
    def tests(self) -> dict[str, list[Node]]:
        """By the id of each node that they read."""
        tests = defaultdict(list)
        for test in self.nodes("test"):
            for node_id in test.depends_on_nodes:
                tests[node_id].append(test)
        return tests

    def select(self, selectors: Sequence[str], resource_types: Sequence[str] = ("model",)) -> list[Node]:
        selector = ResourceTypeSelector(self.graph, self.manifest, None, list(map(NodeType, resource_types)))
        chosen = selector.get_selected(parse_difference(list(selectors), None))
        return [self.node(each) for each in sorted(chosen)]

    def relation(self, node: Node) -> str:
        """Its name as models read it. Unlike `ref()`, `source()` ignores the project's `quoting`."""
        quoting = SimpleNamespace(quoting={}) if node.resource_type == NodeType.Source else self.config
        return str(self.adapter.Relation.create_from(quoting, node))

    def path(self, node: Node) -> Name:
        return parse_name(self.relation(node))

    def add_copy(self, node: Node, suffix: str) -> Node:
        """A model with the same SQL and config, which builds beside the original."""
        twin = copy.deepcopy(node)
        twin.unique_id, twin.alias = f"{node.unique_id}__{suffix}", f"{node.alias}__{suffix}"
        twin.relation_name = self.relation(twin)
        self.manifest.nodes[twin.unique_id] = twin
        self._graph = None
        return twin

    def mentions(self, node: Node, pattern: str) -> bool:
        """Whether a model's Jinja, or that of a macro which it calls, matches."""
        texts, macros = [node.raw_code], list(node.depends_on.macros)
        for macro in filter(None, map(self.manifest.macros.get, macros)):
            texts.append(macro.macro_sql)
            macros += [each for each in macro.depends_on.macros if each not in macros]
        return any(re.search(pattern, text) for text in texts)

    def compile(self, node: Node, now: datetime) -> str:
        """As for a first build."""
        rendering = self.render(node, now)
        if rendering.sql is None:
            raise OperationalError(rendering.error or "")
        return rendering.sql

    def render(self, node: Node, now: datetime, *, incremental: bool = False) -> Rendering:
        """The node is left as it was."""
        twin, context = copy.deepcopy(node), {"is_incremental": lambda: incremental}
        ephemeral = self._ephemeral_inputs(node)
        with self._invocation([twin, *ephemeral], now), self.adapter.connection_named(node.unique_id):
            connections = self.adapter.connections
            sql, message, cause = None, None, None
            with noting_calls(connections, "add_query") as statements:
                try:
                    sql = (
                        Compiler(self.config).compile_node(twin, self.manifest, context, False).compiled_code
                    )
                except Exception as error:  # a macro can raise anything, and dbt fails only its node
                    message, cause = plain_message(str(error)), _cause_of(error)
            asked_account = connections.get_thread_connection().state != "init"
        return Rendering(sql, asked_account, message, cause, tuple(statements))

    def _ephemeral_inputs(self, node: Node) -> list[Node]:
        found = [node]
        for reader in found:
            inputs = map(self.manifest.nodes.get, reader.depends_on_nodes)
            found += [each for each in inputs if each and each.is_ephemeral_model and each not in found]
        return found[1:]

    def run_hooks(self, kind: str, now: datetime) -> list[NodeRun]:
        """The hooks of `on-run-start` or `on-run-end`, as far as the first that fails."""
        task = _Run(self, [], lambda: now, hooks=True)
        hooks = task.get_hooks_by_type(RunHookType(kind))
        context: dict[str, Any] = {"results": [], "schemas": [], "database_schemas": []}
        with self._invocation(hooks, now), self.adapter.connection_named("master"):
            for index, hook in enumerate(hooks, 1):
                sql = ""
                try:
                    if sql := task.get_hook_sql(self.adapter, hook, index, len(hooks), context).strip():
                        self.adapter.execute(sql)
                except Exception as error:
                    return [NodeRun(hook.unique_id, now, plain_message(str(error)), _cause_of(error), sql)]
        return []

    def execute(self, sql: str) -> str | None:
        """Runs a statement as a model would, with the target's role. Returns its error, if any."""
        with self.adapter.connection_named("master"):
            try:
                self.adapter.execute(sql)
            except DbtRuntimeError as error:
                return plain_message(str(error))
        return None

    def run(self, nodes: Sequence[Node], now: Callable[[], datetime], *, hooks: bool = True) -> list[NodeRun]:
        """One `dbt run` of the nodes in this order. `hooks` are on-run-start and on-run-end."""
        if not nodes:
            return []
        task = _Run(self, nodes, now, hooks)
        with self._invocation(nodes, now()):
            results = RunTask.run(task).results
        for result in results:
            if result.node.resource_type == NodeType.Operation and result.status == RunStatus.Error:
                raise OperationalError(plain_message(result.message))
        return task.runs

    @contextmanager
    def _invocation(self, nodes: Iterable[Node], now: datetime) -> Iterator[None]:
        """dbt expects to compile a node once in a process."""
        reset_invocation_id()
        self.adapter.connections.account.start_run_at(now)
        self.adapter.cache.clear()
        self._forget_compilation(nodes)
        with task_contextvars(project_root=self.config.project_root):
            yield

    @stack.recursive
    def _forget_compilation(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            if getattr(node, "compiled", False):
                self._forget_compilation(self.node(each.id) for each in node.extra_ctes)
                node.compiled, node.extra_ctes_injected, node.extra_ctes = False, False, []
                node._pre_injected_sql = None


@contextmanager
def open_project(
    location: Location, scratch: Path, scratch_account: Path, parsed: Any = None
) -> Iterator[Project]:
    """The adapter looks for the manifest in the current click context, and lasts as long as that does.

    So one project is open at a time. To open one again without parsing it, give its manifest as `parsed`.
    """
    with adapter_management(), click.Context(click.Command("compare")) as command, raising_usage_errors():
        yield Project(location, scratch, scratch_account, command, parsed)


def _cause_of(error: BaseException | None) -> Error | None:
    """dbt wraps the engine's error in its own."""
    while error is not None and not isinstance(error, Error):
        error = error.__context__
    return error


def plain_message(message: str) -> str:
    """One line, without dbt's headings, stack of macros and scratch paths."""
    return " ".join(_NOISE.sub("", message).split())


def _start_dbt(location: Location, scratch: Path) -> Any:
    set_invocation_context(dict(os.environ))
    saved_parse = location.project / "target" / "partial_parse.msgpack"
    arguments = {
        "project_dir": location.project,
        "profiles_dir": location.profiles,
        "profile": location.profile,
        "target": location.target,
        "partial_parse_file_path": saved_parse if saved_parse.is_file() else None,
        "target_path": scratch / "target",
        "log_path": scratch / "logs",
        "log_level": "none",
        "log_level_file": "none",
        "single_threaded": True,
        "cache_selected_only": True,
        **dict.fromkeys(("write_json", "print", "use_colors", "defer", "fail_fast"), False),
    }
    # dbt also reads the process's arguments, and would take the `-m` of pytest for a flag of its own.
    process_arguments, sys.argv = sys.argv, sys.argv[:1]
    try:
        flags = Flags.from_dict(
            Command.RUN, {key: value for key, value in arguments.items() if value is not None}
        )
    finally:
        sys.argv = process_arguments
    set_flags(flags)
    setup_event_logger(flags)
    tracking.do_not_track()
    return flags


class _Run(RunTask):
    """`dbt run` for a list of nodes of any type, on the account's clock."""

    def __init__(
        self, project: Project, nodes: Sequence[Node], now: Callable[[], datetime], hooks: bool
    ) -> None:
        super().__init__(project.config.args, project.config, project.manifest)
        self.runs: list[NodeRun] = []
        self._project, self._now, self._hooks = project, now, hooks
        self._order = [node.unique_id for node in nodes]

    def compile_manifest(self) -> None:
        self.graph = self._project.graph

    def get_graph_queue(self) -> GraphQueue:
        chain = networkx.path_graph(self._order, networkx.DiGraph)
        return GraphQueue(chain, self._project.manifest, set(self._order))

    def get_hooks_by_type(self, hook_type: Any) -> list[Any]:
        return super().get_hooks_by_type(hook_type) if self._hooks else []

    def get_runner_type(self, node: Node) -> Any:
        if node.resource_type != NodeType.Model:
            return BuildTask.RUNNER_MAP[node.resource_type]
        if super().get_runner_type(node) is not MicrobatchModelRunner:
            return ModelRunner
        node.batch = None
        if self._project.adapter.get_relation(node.database, node.schema, node.alias):
            return MicrobatchModelRunner
        # From scratch there may be thousands of batches. They are independent, so one window does for all.
        window = MicrobatchBuilder(node, False, None, None, self._now())
        node.batch = BatchContext("all", window.build_start_time(None), window.build_end_time())
        return ModelRunner

    def call_runner(self, runner: Any) -> Any:
        started, causes = self._now(), []
        handle_exception = runner.handle_exception

        def note_cause(error: Exception, context: Any) -> Any:
            causes.append(_cause_of(error))
            return handle_exception(error, context)

        runner.handle_exception = note_cause
        with noting_calls(self._project.adapter.connections, "add_query") as statements:
            result: Any = super().call_runner(runner)
        if result.status not in (NodeStatus.Skipped, NodeStatus.PartialSuccess):
            error = plain_message(result.message or "") if result.status == NodeStatus.Error else None
            cause, last_sql = next(iter(causes), None), statements[-1] if error and statements else ""
            self.runs.append(NodeRun(runner.node.unique_id, started, error, cause, last_sql))
        return result

    def task_end_messages(self, results: Any) -> None:
        """Nothing is printed."""
