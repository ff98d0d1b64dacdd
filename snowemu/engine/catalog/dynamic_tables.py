"""Dynamic tables."""

from __future__ import annotations

from dataclasses import field, replace
from datetime import datetime

from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.names import Name, display
from snowemu.engine.catalog.relations import Table, TableColumn


@frozen
class Dependency:
    """An object that the query used when it was last bound. One behind a refresh boundary is `detached`."""

    id: int
    kind: str
    path: Name
    altered_on: datetime
    is_relation: bool = True
    detached: bool = False

    @property
    def label(self) -> tuple[str, str]:
        """The name and the kind, as the histories show them."""
        return display(*self.path), self.kind.replace(" ", "_")


@frozen(kw_only=True)
class Contents:
    """What the stored rows were computed from, and how."""

    data_timestamp: datetime
    row_count: int
    versions: dict[int, int]
    """By table, the version at which it was read."""
    slots_read: dict[int, dict[str, int]] = field(default_factory=dict)
    """By table, the slot of each column that the result depends on."""
    fingerprint: str = ""
    """Of the plan. A delta is good only for the plan that made the rows it is applied to."""
    clock_values: str | None = None
    """What the query's time expressions came to, if it has any."""
    frozen_where: str | None = None
    policies: str | None = None
    """A digest of the policies on what the query reads, if there are any."""
    has_totals: bool = False
    """Whether the table's `totals` are known to be those of these `versions`."""


@frozen
class Suspension:
    reason_code: str
    since: datetime


@frozen(kw_only=True)
class DynamicTable(Table):
    """A table that refreshes keep equal to `query`. Its lag is in seconds, DOWNSTREAM, or None if manual."""

    kind = "DYNAMIC TABLE"

    query: str
    warehouse: str = ""
    target_lag: int | str | None = None
    scheduler: str | None = None
    initialization_warehouse: str | None = None
    configured_refresh_mode: str = "AUTO"
    refresh_mode: str = "FULL"
    refresh_mode_reason: str | None = None
    initialize: str = "ON_CREATE"
    frozen_where: str | None = None
    declares_columns: bool = False
    has_derived_key: bool = False
    is_clone: bool = False

    identity: tuple[TableColumn, ...] = ()
    """Hidden columns that say which row of the query each stored row is."""
    totals: tuple[TableColumn, ...] = ()
    """Hidden columns with the sums and counts of each row's group. They have no history."""
    dependencies: tuple[Dependency, ...] = ()
    contents: Contents | None = None
    reinitialize_because: str | None = None

    suspension: Suspension | None = None
    """Only the table's own; one that comes from upstream is derived."""
    consecutive_failures: int = 0

    @property
    def stored_columns(self) -> tuple[TableColumn, ...]:
        return self.columns + self.identity + self.totals

    @property
    def is_incremental(self) -> bool:
        return self.refresh_mode != "FULL"

    @property
    def is_initialized(self) -> bool:
        return self.contents is not None

    def distrusting_totals(self) -> DynamicTable:
        """The table with totals that the next refresh must work out afresh."""
        return replace(self, contents=self.contents and replace(self.contents, has_totals=False))
