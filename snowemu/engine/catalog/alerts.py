"""Alerts."""

from __future__ import annotations

from datetime import datetime

from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.objects import CatalogObject


@frozen(kw_only=True)
class Alert(CatalogObject):
    """`condition` and `action` are SQL. With no `schedule` it is an alert on new data."""

    kind = namespace = "ALERT"

    condition: str
    action: str
    warehouse: str | None = None
    schedule: str | None = None
    config: str | None = None
    runbook: str | None = None
    started_on: datetime | None = None
    """None while suspended. An interval counts from here."""
    started_at_version: int = 0
    """For an alert on new data, rows that were committed up to this version are not new."""
    table_ids: tuple[int, ...] = ()
    """The tables whose changes set off an alert on new data."""
    was_auto_suspended: bool | None = None
