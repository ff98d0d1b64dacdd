"""Reads the clauses of CREATE and ALTER TASK into a change that can be applied inside an Edit."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from snowemu.engine.base import errors, parameters
from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.names import Name, display
from snowemu.engine.catalog.objects import Schema
from snowemu.engine.catalog.tasks import Task
from snowemu.engine.features.tasks import config, editing, link_rules, schedules
from snowemu.engine.features.tasks.conditions import parse_condition
from snowemu.engine.features.warehouses import sizes
from snowemu.engine.parser import syntax
from snowemu.engine.parser.grammar import parse_name
from snowemu.engine.parser.statements.tasks import TaskClauses
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.properties import Assignments, Property, PropertySet, boolean, one_of, text

_LARGEST_SERVERLESS_SIZE = "2X-Large"
_LONGEST_COMPLETION_SECONDS = 86_400


def _schedule(value: Any) -> str:
    schedules.parse_schedule(str(value))
    return str(value)


def _completion_interval(value: Any) -> str:
    seconds = schedules.interval_seconds(text(value)) or 0
    if not schedules.SHORTEST_INTERVAL_SECONDS <= seconds <= _LONGEST_COMPLETION_SECONDS:
        raise ValueError(value)
    return text(value)


def _serverless_size(value: Any) -> str:
    size = sizes.size_named(value)
    if sizes.CREDITS_PER_HOUR[size] > sizes.CREDITS_PER_HOUR[_LARGEST_SERVERLESS_SIZE]:
        raise ValueError(value)
    return size


_PROPERTIES = PropertySet(
    Task,
    {
        "ALLOW_OVERLAPPING_EXECUTION": Property(
            "overlap_policy", lambda value: "ALLOW_CHILD_OVERLAP" if boolean(value) else "NO_OVERLAP"
        ),
        "COMMENT": Property("comment", text),
        "CONFIG": Property("config", config.checked),
        "ERROR_INTEGRATION": Property("error_integration", text),
        "EXECUTE AS USER": Property("execute_as_user", text),
        "FINALIZE": Property("finalizes", text),
        "OVERLAP_POLICY": Property(
            "overlap_policy", one_of("NO_OVERLAP", "ALLOW_CHILD_OVERLAP", "ALLOW_ALL_OVERLAP")
        ),
        "SCHEDULE": Property("schedule", _schedule),
        "SERVERLESS_TASK_MAX_STATEMENT_SIZE": Property("largest_size", _serverless_size),
        "SERVERLESS_TASK_MIN_STATEMENT_SIZE": Property("smallest_size", _serverless_size),
        "SUCCESS_INTEGRATION": Property("success_integration", text),
        "TARGET_COMPLETION_INTERVAL": Property("target_completion_interval", _completion_interval),
        "USER_TASK_MANAGED_INITIAL_WAREHOUSE_SIZE": Property("initial_warehouse_size", _serverless_size),
        "WAREHOUSE": Property("warehouse", text),
    },
    {name for name, parameter in parameters.PARAMETERS.items() if parameter.session and name != "SEARCH_PATH"}
    | {"SUSPEND_TASK_AFTER_NUM_FAILURES", "TASK_AUTO_RETRY_ATTEMPTS", "USER_TASK_TIMEOUT_MS"}
    | {"USER_TASK_MINIMUM_TRIGGER_INTERVAL_IN_SECONDS"},
)


@frozen
class Change:
    assignments: Assignments
    added_parents: tuple[str, ...]
    removed_parents: tuple[str, ...]

    def applied_to(self, task: Task) -> Task:
        kept = editing.without_predecessors(task, self.removed_parents)
        parents = tuple(dict.fromkeys(kept + self.added_parents))
        changed = replace(self.assignments.applied_to(task), predecessors=parents)
        _check_compute(changed)
        return changed


def read_change(context: Context, given: TaskClauses, schema_id: int) -> Change:
    assignments = _PROPERTIES.assignments(context, given.set, given.unset)
    fields, nodes = assignments.fields, dict(given.set)
    if assignments.parameters.get("AUTOCOMMIT") is False:
        raise errors.invalid_value("FALSE", "AUTOCOMMIT")
    if "WAREHOUSE" in nodes:
        fields["warehouse"] = name_given(context, nodes["WAREHOUSE"])[-1]
    if "FINALIZE" in nodes:
        fields["finalizes"] = _finalized_root(context, name_given(context, nodes["FINALIZE"]), schema_id)
    if given.condition is not None or given.remove_condition:
        fields["condition"] = given.condition and parse_condition(given.condition).text
    if given.body is not None:
        fields["definition"] = given.body
    return Change(
        assignments,
        tuple(_parent(context, node, schema_id) for node in given.after),
        tuple(_parent(context, node, schema_id) for node in given.remove_after),
    )


def name_given(context: Context, node: syntax.Expression) -> Name:
    """A name may be given as a string, in which the usual quoting applies."""
    if isinstance(node, syntax.ColumnName):
        return context.name(node.name)
    return parse_name(context.property_value(node))


def _schema_of(context: Context, name: Name, own_schema_id: int) -> int:
    """A bare name means a task beside this one, whatever the session's schema is."""
    if len(name) == 1:
        return own_schema_id
    return context.resolver.require(Schema, context.resolver.qualify(name)[:2]).id


def _parent(context: Context, node: syntax.ObjectName, schema_id: int) -> str:
    name = context.name(node)
    holder_id = _schema_of(context, name, schema_id)
    if context.catalog.child(holder_id, Task.namespace, name[-1]) is None:
        raise link_rules.invalid_predecessor(*name)
    if holder_id != schema_id:
        raise link_rules.foreign_predecessor(name[-1])
    return name[-1]


def _finalized_root(context: Context, name: Name, schema_id: int) -> str:
    holder_id = _schema_of(context, name, schema_id)
    if context.catalog.child(holder_id, Task.namespace, name[-1]) is None:
        raise link_rules.invalid_finalized_root(*name)
    if holder_id != schema_id:
        raise link_rules.foreign_finalized_root(*name)
    return name[-1]


def _check_compute(task: Task) -> None:
    if task.warehouse and task.initial_warehouse_size:
        raise errors.sql_error(
            None,
            "42601",
            f"Task {display(task.name)} cannot have both WAREHOUSE and "
            "USER_TASK_MANAGED_INITIAL_WAREHOUSE_SIZE.",
        )
    smallest, largest = task.smallest_size, task.largest_size
    if smallest and largest and sizes.CREDITS_PER_HOUR[smallest] > sizes.CREDITS_PER_HOUR[largest]:
        raise errors.invalid_value(smallest, "SERVERLESS_TASK_MIN_STATEMENT_SIZE")
