"""What a session can be in the middle of: a client's job, a task, a procedure or a dynamic table's query."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.alerts import Alert
from snowemu.engine.catalog.routines import Procedure
from snowemu.engine.catalog.tasks import Task


@frozen
class Job:
    """A piece of work that a client runs again and again, such as the build of one model.

    The hazard rules tell a job apart from other jobs and from tasks, and hold it to what it did last.
    """

    id: str
    name: str
    """What a finding calls it."""
    kind: str = ""
    version: str = ""
    """Once the job has run with another kind or version, what it did before is forgotten."""
    rebuilds: bool = False
    """Whether every run replaces the table or view that it creates."""
    has_tasks: bool = False
    """Whether it deploys tasks to carry on its work. Each has the job's id as a word of its comment."""


class TimeLimit(NamedTuple):
    """The instant past which a task may not wait, and the timeout that set it."""

    deadline: datetime
    seconds: int


@dataclass
class ServerlessCompute:
    """What a task without a warehouse runs on. It pays only for the time of its statements."""

    size: str
    credits: float = 0


@frozen
class TaskWork:
    """The task that a helper session runs, with the time and the compute that it was given."""

    task: Task
    time_limit: TimeLimit
    serverless: ServerlessCompute


@dataclass
class AlertWork:
    """The run of an alert that a helper session carries out."""

    alert: Alert
    scheduled_time: datetime
    last_success: datetime | None
    condition_query_id: str | None = None
    new_versions: tuple[int, int] | None = None
    """While the condition of an alert on new data runs, the versions between which rows are new."""


@dataclass
class Body:
    """A running procedure or anonymous block."""

    is_procedure: bool
    owners_rights: bool
    stored: Procedure | None
    in_from: bool = False
    """Whether a query reads it as a table, in which case it and all that it calls may only read."""
    scoped_tables: list[int] = field(default_factory=list)


@dataclass
class DefinitionReading:
    """The binding of a dynamic table's query.

    Other dynamic tables are read at `version`, which follows their refreshes for the same data timestamp.
    """

    version: int
    needs_rows: bool
    open_boundaries: int = 0
    in_pipeline: set[int] = field(default_factory=set)
    """The dynamic tables that were read outside any refresh boundary."""
