"""Tasks."""

from __future__ import annotations

from datetime import datetime

from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.objects import CatalogObject


@frozen(kw_only=True)
class Task(CatalogObject):
    """`predecessors` and `finalizes` are names in the task's own schema, since tasks are never renamed.

    Resuming and suspending leave `altered_on` alone, so it tells one version of a graph from the next.
    """

    kind = namespace = "TASK"

    uuid: str
    created_by: str
    definition: str
    condition: str | None = None
    predecessors: tuple[str, ...] = ()
    finalizes: str | None = None
    warehouse: str | None = None
    initial_warehouse_size: str | None = None
    smallest_size: str | None = None
    largest_size: str | None = None
    schedule: str | None = None
    config: str | None = None
    overlap_policy: str | None = None
    target_completion_interval: str | None = None
    error_integration: str | None = None
    success_integration: str | None = None
    execute_as_user: str | None = None
    started_on: datetime | None = None
    """None while suspended. An interval counts from here, so setting a schedule moves it."""
    last_committed_on: datetime | None = None
    last_suspended_on: datetime | None = None
    last_suspended_reason: str | None = None
    is_clone: bool = False

    @property
    def started(self) -> bool:
        return self.started_on is not None

    @property
    def is_root(self) -> bool:
        return not self.predecessors and self.finalizes is None
