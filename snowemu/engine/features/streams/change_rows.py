"""The rows that a stream or a CHANGES clause shows for a source between two versions."""

from __future__ import annotations

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.dynamic_tables import DynamicTable
from snowemu.engine.catalog.file_tables import FileTable
from snowemu.engine.catalog.relations import Relation, Table, View
from snowemu.engine.compiler import plan
from snowemu.engine.compiler.access import Purpose
from snowemu.engine.compiler.binder import relations
from snowemu.engine.compiler.binder.policies import protected
from snowemu.engine.compiler.binder.scope import Scope, Usage
from snowemu.engine.compiler.changes import net
from snowemu.engine.compiler.changes.restrictions import Restriction, find_restriction
from snowemu.engine.compiler.conversions.casts import retyped
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.features.streams import offsets
from snowemu.engine.parser import syntax
from snowemu.engine.storage.store import Store
from snowemu.engine.values import types

_TRACKABLE_KINDS = (Table.kind, View.kind, DynamicTable.kind)


@frozen
class TrackedQuery:
    """A table or view as a query, with what that query uses.

    A table's changes are those of its stored rows, and its policies are then applied to the changes.
    """

    item: Relation
    rows: Plan
    usage: Usage
    scope: Scope

    @classmethod
    def of(cls, item: Relation, scope: Scope) -> TrackedQuery:
        aside = scope.aside()
        node = syntax.TableName(syntax.ObjectName((item.name,)))
        rows = relations.read(item, node, aside)
        return cls(item, relations.scan(item) if isinstance(item, Table) else rows, aside.usage, scope)

    @classmethod
    def of_files(cls, table: FileTable, scope: Scope) -> TrackedQuery:
        """A table of files with no rows, which will do to create a stream on it."""
        aside = scope.aside()
        aside.use(table, Purpose.SELECT)
        return cls(table, plan.SingleRow(), aside.usage, scope)

    @property
    def tracked(self) -> list[Table | View]:
        return [each for each in self.usage.objects.values() if isinstance(each, (Table, View))]

    @property
    def tables(self) -> list[Table]:
        return [each for each in self.tracked if isinstance(each, Table)]

    def check_trackable(self, *, append_only: bool) -> None:
        for table in self.tables:
            if isinstance(table, DynamicTable) and (append_only or not table.is_incremental):
                raise errors.compilation_error(
                    None,
                    "0A000",
                    "Change tracking of type APPEND_ONLY is not supported on dynamic tables."
                    if append_only
                    else "Change tracking is not supported on dynamic tables with 'FULL' REFRESH_MODE.",
                )
        restriction = self._restriction()
        if restriction:
            view = self.scope.resolver.catalog.qualified_name(self.item)
            raise restriction._replace(reason=f"{restriction.reason} (inside view '{view}').").error()

    def _restriction(self) -> Restriction | None:
        for item in self.usage.objects.values():
            if item.kind not in _TRACKABLE_KINDS:
                return Restriction(f"Change tracking is not supported on queries with a {item.kind.lower()}.")
        if not self.tables:
            return Restriction("Change tracking is not supported on queries with row generators.")
        return find_restriction(self.rows, self.usage.functions, for_stream=True)

    def check_tracked_since(self, version: int) -> None:
        for table in self.tables:
            if table.tracked_since_version is None or version < table.tracked_since_version:
                raise offsets.tracking_missing(self.scope.resolver.catalog, table)

    def changes(
        self, store: Store, since: int, until: int, *, append_only: bool, sized: bool = False
    ) -> Plan:
        """`sized` gives the metadata columns the declared widths that a standard stream on a table has."""
        return self._with_metadata(
            net.changes(self.rows, since, until, store, append_only=append_only), sized
        )

    def initial_rows(self, version: int, *, sized: bool) -> Plan:
        return self._with_metadata(net.initial_rows(self.rows, version), sized)

    def _with_metadata(self, changes: net.Changes, sized: bool) -> Plan:
        action = ("METADATA$ACTION", retyped(changes.action, types.text(6) if sized else types.TEXT))
        is_update = ("METADATA$ISUPDATE", changes.is_update)
        row_id = ("METADATA$ROW_ID", retyped(changes.row_id, types.text(40) if sized else types.TEXT))
        metadata = [row_id, action, is_update] if isinstance(self.item, View) else [action, is_update, row_id]
        values = zip((column.name for column in self.rows.columns), changes.values, strict=True)
        rows = plan.project(changes.rows, [*values, *metadata])
        return protected(self.item, rows, self.scope) if isinstance(self.item, Table) else rows
