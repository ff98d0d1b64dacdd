"""The links between the tasks of a schema, and the graph that hangs from one root."""

from __future__ import annotations

import graphlib
from collections import defaultdict
from collections.abc import Callable, Iterable

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.names import display
from snowemu.engine.catalog.catalog import Catalog
from snowemu.engine.catalog.edit import Edit
from snowemu.engine.catalog.objects import CatalogObject
from snowemu.engine.catalog.tasks import Task
from snowemu.engine.features.tasks.conditions import parse_condition
from snowemu.engine.features.tasks.records import Definition
from snowemu.stack import cached_property


@frozen
class Graph:
    """`tasks` holds the root and its descendants, parents before children, and not the finalizer.

    It needs nothing more from the catalog, so a run is safe from whatever its tasks drop or rename.
    """

    database: CatalogObject
    schema: CatalogObject
    tasks: tuple[Task, ...]
    finalizer: Task | None

    @property
    def root(self) -> Task:
        return self.tasks[0]

    @cached_property
    def members(self) -> tuple[Task, ...]:
        return (*self.tasks, self.finalizer) if self.finalizer else self.tasks

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        return {task.name: Definition.of(self.database, self.schema, task) for task in self.members}

    @cached_property
    def shape(self) -> str:
        """Differs between any two versions of the graph."""
        return f"{len(self.members)} {max(task.altered_on for task in self.members).isoformat()}"

    @cached_property
    def branches(self) -> bool:
        return any(parse_condition(task.condition).branches for task in self.members if task.condition)

    def is_active(self, task: Task) -> bool:
        """A root that is executed by hand need not be resumed."""
        return task.started or task is self.root

    def active_parents(self, task: Task) -> list[Task]:
        return [self._by_name[name] for name in task.predecessors if self.is_active(self._by_name[name])]

    def active_ancestors(self, task: Task) -> list[Task]:
        found = _reachable(task, lambda each: [self._by_name[name] for name in each.predecessors])
        return [each for each in found[1:] if self.is_active(each)]

    @cached_property
    def _by_name(self) -> dict[str, Task]:
        return {task.name: task for task in self.tasks}


class Links:
    """DDL lets tasks form cycles, and graphs with several roots. Only `graph` refuses those."""

    def __init__(self, catalog: Catalog, tasks: Iterable[Task]) -> None:
        self._catalog = catalog
        self.by_name = {task.name: task for task in tasks}
        self._children: dict[str, list[Task]] = defaultdict(list)
        self._finalizers = {task.finalizes: task for task in self.by_name.values() if task.finalizes}
        for task in self.by_name.values():
            for name in task.predecessors:
                self._children[name].append(task)

    @classmethod
    def around(cls, catalog: Catalog, task: Task) -> Links:
        return cls(catalog, catalog.children(task.parent_id, Task))

    @classmethod
    def during(cls, edit: Edit, schema_id: int) -> Links:
        """With the changes that the edit holds so far."""
        ids = dict.fromkeys([*(task.id for task in edit.catalog.children(schema_id, Task)), *edit.changes])
        tasks = (edit.find(Task, each) for each in ids)
        return cls(edit.catalog, (task for task in tasks if task and task.parent_id == schema_id))

    def children(self, task: Task) -> list[Task]:
        return self._children.get(task.name, [])

    def finalizer(self, task: Task) -> Task | None:
        return self._finalizers.get(task.name)

    def dependents(self, task: Task) -> list[Task]:
        finalizer = self.finalizer(task)
        return [*self.children(task), finalizer] if finalizer else self.children(task)

    def depended_on(self, task: Task) -> list[Task]:
        names = (*task.predecessors, task.finalizes)
        return [self.by_name[name] for name in names if name in self.by_name]

    def with_descendants(self, task: Task) -> list[Task]:
        """The task first, then level by level; the finalizer counts as a descendant of its root."""
        return _reachable(task, self.dependents)

    def roots(self, task: Task) -> list[Task]:
        return [each for each in _reachable(task, self.depended_on) if each.is_root]

    def connected(self, task: Task) -> list[Task]:
        return _reachable(task, lambda each: [*self.dependents(each), *self.depended_on(each)])

    def graph(self, task: Task) -> Graph:
        """The graph that the task belongs to, or the reason why it cannot run."""
        members = {each.name: each for each in self.connected(task) if each.finalizes is None}
        sorter = graphlib.TopologicalSorter({name: members[name].predecessors for name in sorted(members)})
        try:
            tasks = tuple(members[name] for name in sorter.static_order())
        except graphlib.CycleError as cycle:
            name = task.name if task.name in cycle.args[1] else min(cycle.args[1])
            raise errors.sql_error(
                91445, "22000", f"Graph has at least one cycle containing task {display(name)}."
            ) from None
        root = self.roots(task)[0]
        for other in tasks:
            if other.is_root and other.id != root.id:
                raise errors.sql_error(
                    91419,
                    "22000",
                    f"Unreachable task {self._catalog.qualified_name(other)} found. "
                    "The graph has more than one root task (one without predecessors).",
                )
        database, schema = self._catalog.lineage(root)[:2]
        return Graph(database, schema, tasks, self.finalizer(root))


def _reachable(start: Task, neighbours: Callable[[Task], Iterable[Task]]) -> list[Task]:
    found, seen = [start], {start.id}
    for task in found:
        for neighbour in neighbours(task):
            if neighbour.id not in seen:
                seen.add(neighbour.id)
                found.append(neighbour)
    return found
