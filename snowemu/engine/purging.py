"""Gives up the history and the dropped objects that nothing can ask for any more."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from datetime import datetime, timedelta

from snowemu.engine.base import loading
from snowemu.engine.catalog.alerts import Alert
from snowemu.engine.catalog.dynamic_tables import DynamicTable
from snowemu.engine.catalog.edit import Edit
from snowemu.engine.catalog.objects import CatalogObject
from snowemu.engine.catalog.relations import Table
from snowemu.engine.catalog.retention import is_retained, retention_days
from snowemu.engine.catalog.streams import Stream
from snowemu.engine.features.streams import offsets
from snowemu.engine.parser.grammar import Statement
from snowemu.engine.runtime.account import Account
from snowemu.engine.runtime.context import Context

INTERVAL = timedelta(hours=1)
"""Of the account's time. There is also a purge at the first statement after the account is opened."""
CLEARINGS_KEPT = 10
"""How many TRUNCATEs or overwrites Time Travel reaches back over. dbt reloads each seed at every build."""


class Purger:
    def __init__(self, account: Account) -> None:
        self._account = account
        self._last: datetime | None = None
        self._running = threading.Lock()

    def run_if_due(self, context: Context) -> None:
        if self._last and context.now - self._last < INTERVAL:
            return
        if self._running.acquire(blocking=False):
            try:
                self._last = context.now
                self._expire(context)
                self._purge_history(context)
            finally:
                self._running.release()

    def _expire(self, context: Context) -> None:
        catalog = context.catalog
        dropped = [
            item
            for item in catalog.all(CatalogObject, dropped=True)
            if not is_retained(catalog, item, context.now)
        ]
        aged = [
            each
            for each in catalog.all(Stream)
            if not each.expired and offsets.has_aged_out(self._account, each)
        ]

        def change(edit: Edit) -> None:
            for stream in aged:
                if edit.find(Stream, stream.id) == stream:
                    edit.update(stream, expired=True)
            edit.remove(*(item for item in dropped if edit.find(CatalogObject, item.id) == item))

        if dropped or aged:
            context.edit(change)
        renewals = self._account.state_map(offsets.Renewal)
        for stream_id in renewals.entries():
            if catalog.get(stream_id) is None:
                renewals.remove(stream_id)

    def _purge_history(self, context: Context) -> None:
        if horizons := self._horizons(context):
            context.store.purge(context.session.connection, context.claimant(), horizons)

    def _horizons(self, context: Context) -> dict[int, int]:
        """For each table with something to give up, the oldest version that must stay readable."""
        catalog, store = context.catalog, context.store
        # Asked first: a refresh that has stopped using a version has by then recorded that it needs it.
        in_use = store.oldest_version_in_use()
        needed: dict[int, int] = {}
        for table_id, version in self._versions_needed():
            needed[table_id] = min(needed.get(table_id, version), version)
        horizons = {}
        for table in catalog.all(Table, dropped=True):
            stored = store.tables.get(table.id)
            if stored is None:
                continue
            retained = store.version_at(context.now - timedelta(retention_days(catalog, table)))
            clearings = [each.version for each in stored.log.between(0, store.version) if each.write.cleared]
            oldest_wanted = max([retained, *clearings[:-CLEARINGS_KEPT]])
            passed = stored.log.between(
                stored.horizon, min(oldest_wanted, in_use, needed.get(table.id, in_use))
            )
            if len(passed) > 1 or any(entry.write.removed_rows for entry in passed):
                horizons[table.id] = passed[-1].version
        return horizons

    def _versions_needed(self) -> Iterator[tuple[int, int]]:
        """Pairs of a table's id and a version of it that a dynamic table, a stream or an alert will read."""
        catalog = self._account.catalog
        if catalog.has_held(DynamicTable):
            with loading.importing():
                from snowemu.engine.features.dynamic_tables.retention import oldest_versions_needed
            yield from oldest_versions_needed(self._account).items()
        for stream in catalog.all(Stream, dropped=True):
            if not stream.expired:
                yield from ((table_id, stream.offset) for table_id in stream.table_ids)
        if catalog.has_held(Alert):
            with loading.importing():
                from snowemu.engine.features.alerts.new_data import versions_unseen
            yield from versions_unseen(self._account)


def purge_if_due(context: Context, statement: Statement) -> None:
    context.account.service(Purger).run_if_due(context)


def compact_journal_if_due(context: Context, statement: Statement) -> None:
    """Closing does this too, but a server may run for weeks, and each commit stores the text of queries."""
    journal = context.store.journal
    if journal.is_due_for_compaction:
        with context.store.commit_mutex, context.account.database.connect() as connection:
            journal.compact(connection)
