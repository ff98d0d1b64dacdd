"""Binds the query of a dynamic table, and says what Snowflake allows it."""

from __future__ import annotations

import hashlib
import re
from dataclasses import replace

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.dynamic_tables import Dependency, DynamicTable
from snowemu.engine.catalog.relations import Relation, Table, View
from snowemu.engine.catalog.routines import Function
from snowemu.engine.compiler import expr, plan, values
from snowemu.engine.compiler.binder.queries import bind_query
from snowemu.engine.compiler.binder.relations import parse_query
from snowemu.engine.compiler.binder.scope import Usage
from snowemu.engine.compiler.changes.conditions import clock_expressions
from snowemu.engine.compiler.changes.identity import Identified, identify
from snowemu.engine.compiler.changes.restrictions import (
    Restriction,
    find_restriction,
    nondeterministic,
    unsupported,
)
from snowemu.engine.compiler.changes.totals import RunningTotals, running_totals
from snowemu.engine.compiler.lower_plan import lower
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.features.dynamic_tables.derived_keys import has_derived_key
from snowemu.engine.features.dynamic_tables.reading import TIME_TRAVEL_IN_DEFINITION
from snowemu.engine.parser import syntax
from snowemu.engine.runtime.activities import DefinitionReading
from snowemu.engine.runtime.context import Context
from snowemu.engine.storage import fine_sql
from snowemu.engine.values import types
from snowemu.exceptions import Error
from snowemu.stack import cached_property

_SESSION_FUNCTIONS = frozenset(
    {"CURRENT_USER", "CURRENT_SESSION", "CURRENT_STATEMENT", "CURRENT_TRANSACTION", "LAST_QUERY_ID"}
)
_FULL_UPSTREAM = (
    "Change tracking is not supported on dynamic tables with 'FULL' REFRESH_MODE unless the Dynamic Table "
    "has FROZEN WHERE constraint specified."
)
_STRING_OR_GENERATED_NAME = re.compile(r"'[^']*'|\b(?:[csr]|python_)\d+\b")


@frozen
class Definition:
    """The query as of one data timestamp. Each scan has its version."""

    context: Context
    table: DynamicTable
    query: Plan
    usage: Usage
    dependencies: tuple[Dependency, ...]
    versions: dict[int, int]

    @cached_property
    def sources(self) -> list[Table]:
        return [each for each in self.usage.objects.values() if isinstance(each, Table)]

    @cached_property
    def scanned(self) -> list[Table]:
        """The sources whose rows the query reads, unlike one that a policy only might look up."""
        ids = {node.table_id for node in plan.walk(self.query) if isinstance(node, plan.Scan)}
        return [each for each in self.sources if each.id in ids]

    @cached_property
    def identified(self) -> Identified:
        return identify(self.query)

    @cached_property
    def totals(self) -> RunningTotals | None:
        return running_totals(self.identified) if self.table.is_incremental else None

    @cached_property
    def rows(self) -> Plan:
        """What is stored, before conversion: the query's columns, then any identity, then any totals."""
        if self.totals:
            return self.totals.result(self.totals.group)
        return self.identified.root if self.table.is_incremental else self.query

    def _sql_at_any_time(self, *, fine: bool) -> str:
        text = lower(self.rows, lambda scan, items: f"{items} OF {scan.table_id}", wide=False, fine=fine)
        now = values.literal_sql(self.context.now, types.TIMESTAMP_LTZ, wide=False, fine=fine)
        return text.replace(now, "now")

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that bears on how rows are computed, such as the account's time zone."""
        try:
            text = self._sql_at_any_time(fine=False)
        except fine_sql.FineFormNeeded:
            text = self._sql_at_any_time(fine=True)
        text = text.replace(self.context.query_id, "statement")
        numbers: dict[str, str] = {}

        def renumbered(found: re.Match[str]) -> str:
            return found[0] if found[0][0] == "'" else numbers.setdefault(found[0], f"#{len(numbers)}")

        return hashlib.sha256(_STRING_OR_GENERATED_NAME.sub(renumbered, text).encode()).hexdigest()[:32]

    @cached_property
    def slots_read(self) -> dict[int, dict[str, int]]:
        scans = [node for node in plan.walk(self.rows) if isinstance(node, plan.Scan)]
        read = {(scan.table_id, stored_as) for scan in scans for stored_as in scan.stored_as}
        return {
            source.id: {
                each.name: each.slot for each in source.columns if (source.id, each.stored_as) in read
            }
            for source in self.sources
        }

    @cached_property
    def policies(self) -> str | None:
        """A digest of the policies that were applied. A mask on a column that is not read does not count."""
        read = {column for node in plan.walk(self.rows) for column in node.columns}
        applied = set()
        for use in self.usage.policies:
            if use.masked is None or use.masked in read:
                applied.add((use.item.id, use.policy.id, use.columns, use.policy.body))
        return hashlib.sha256(repr(sorted(applied)).encode()).hexdigest()[:32] if applied else None

    @cached_property
    def clock_values(self) -> str | None:
        readings = clock_expressions(self.query)
        if not readings:
            return None
        [row] = self.context.fetch(plan.project(plan.SingleRow(), [("", each) for each in readings]))
        return "|".join(map(str, row))

    def restriction(self) -> Restriction | None:
        """Why the table cannot be refreshed incrementally."""
        if found := self._user_function_restriction() or find_restriction(self.query, self.usage.functions):
            return found
        for column in self.query.columns:
            if column.type.is_spatial:
                return unsupported(f"columns of type {column.type}")
        is_explicit = self.table.configured_refresh_mode != "AUTO"
        for source in self.sources:
            if not isinstance(source, DynamicTable) or source.is_incremental:
                continue
            if not (is_explicit and (source.frozen_where or source.has_derived_key)):
                return Restriction(_FULL_UPSTREAM, 2766)
        return None

    def _user_function_restriction(self) -> Restriction | None:
        """Their bodies are part of the plan here, but Snowflake goes by how they are declared."""
        functions = {each.key: each for each in self.usage.objects.values() if isinstance(each, Function)}
        for use in self.usage.functions:
            function = functions.get(use.name)
            if function and function.signature.returns is None:
                return unsupported("user-defined table functions", at=use.span)
            if function and not function.immutable and use.clause != "SELECT":
                return nondeterministic(use._replace(name=function.name))
        return None

    def not_incremental(self, restriction: Restriction) -> Error:
        name = self.context.catalog.qualified_name(self.table)
        return errors.sql_error(
            2766,
            "0A000",
            f"Dynamic table '{name}' is no longer incrementalizable because of reason "
            f"'{restriction.reason}'. Please recreate the dynamic table.",
        )

    def with_mode_resolved(self) -> Definition:
        """AUTO decides once, when the query is set."""
        asked = self.table.configured_refresh_mode
        restriction = None if asked == "FULL" else self.restriction()
        if restriction and asked != "AUTO":
            raise self._refusal(restriction)
        mode = asked if asked != "AUTO" else "FULL" if restriction else "INCREMENTAL"
        table = replace(
            self.table,
            refresh_mode=mode,
            refresh_mode_reason=restriction.reason if restriction else None,
            has_derived_key=has_derived_key(self.query, self.sources),
            dependencies=self.dependencies,
        )
        return replace(self, table=table)

    def _refusal(self, restriction: Restriction) -> Error:
        if restriction.code == 2766:
            return self.not_incremental(restriction)
        if restriction.code == 2711:
            name, mode = self.table.name, self.table.configured_refresh_mode
            reason = (
                f"Dynamic Table '{name}' is defined with REFRESH_MODE = {mode}, "
                f"but the query is not supported for incremental refresh. {restriction.reason}"
            )
            return restriction._replace(reason=reason).error()
        return restriction.error()


def bind_definition(
    context: Context, table: DynamicTable, *, version: int | None = None, written: syntax.Query | None = None
) -> Definition:
    """With no `version` it is only for analysis. `written` makes errors point into the user's statement."""
    latest = context.store.version
    reading = context.session.definition_reading = DefinitionReading(latest, version is not None)
    version = latest if version is None else version
    scope = replace(context.scope().inside(table), version=version)
    scope.usage.lookup_version = version
    try:
        query = bind_query(written or parse_query(table.query), scope)
    finally:
        context.session.definition_reading = None
        _check_sources(scope.usage)  # a barred source is the cause of whatever else reading it raised
    for use in scope.usage.policies:  # a change to what a policy looks up changes the result too
        scope.usage.objects |= {item.id: item for item in use.looked_up if isinstance(item, Relation)}
    used = scope.usage.objects.values()
    versions = {
        each.id: latest if isinstance(each, DynamicTable) else version
        for each in used
        if isinstance(each, Table)
    }
    _check_allowed(query, scope.usage, versions)
    if not _has_base_table(context, query):
        message = "SQL compilation error: Dynamic Tables must have at least one base table."
        raise errors.sql_error(2728, "23001", message)
    dependencies = tuple(
        Dependency(
            each.id,
            each.kind,
            context.catalog.path(each),
            each.altered_on,
            is_relation=isinstance(each, Relation),
            detached=isinstance(each, DynamicTable) and each.id not in reading.in_pipeline,
        )
        for each in used
    )
    return Definition(context, table, query, scope.usage, dependencies, versions)


def _check_sources(usage: Usage) -> None:
    for item in usage.objects.values():
        if isinstance(item, Relation) and item.kind not in (Table.kind, View.kind, DynamicTable.kind):
            raise errors.sql_error(
                None,
                "42601",
                f"SQL Compilation error: Object ref {item.name} of type {item.kind.replace(' ', '_')} not "
                "supported in Dynamic Table definition",
            )


def _check_allowed(query: Plan, usage: Usage, versions: dict[int, int]) -> None:
    for use in usage.functions:
        if use.name in _SESSION_FUNCTIONS:
            raise _invalid(f"Unsupported context function '{use.name}' used in dynamic table definition.")
        if use.name.startswith("SYSTEM$") and use.name != "SYSTEM$TYPEOF":  # no refresh would see it change
            raise errors.not_supported(f"{use.name} in the query of a dynamic table")
    for column in query.columns:
        if column.type.is_structured:
            raise _invalid(f"Structured type {column.type} is not supported in a dynamic table.")
    operators = list(plan.walk(query))
    for node in operators:
        if isinstance(node, plan.Sample):
            raise _invalid("SAMPLE is not supported in a dynamic table definition.")
        if isinstance(node, plan.ResultRows):
            raise _invalid("Metadata and query results are not supported in a dynamic table definition.")
        if isinstance(node, plan.Scan) and (node.version, node.unless_at) != (
            versions.get(node.table_id),
            None,
        ):
            raise errors.not_supported(TIME_TRAVEL_IN_DEFINITION)


def _has_base_table(context: Context, query: Plan) -> bool:
    """Snowflake looks for one only after it has removed the parts of the query that can give no rows."""
    operators = plan.walk(query, skips=lambda node: _gives_no_rows(context, node))
    return any(isinstance(node, plan.Scan) for node in operators)


def _gives_no_rows(context: Context, node: Plan) -> bool:
    if isinstance(node, plan.Limit):
        return node.count == 0
    if not isinstance(node, plan.Filter) or isinstance(node, plan.RowAccess):
        return False
    return any(
        _is_literal_test(term) and not context.value_of(term) for term in expr.conjuncts(node.condition)
    )


def _is_literal_test(condition: expr.Expr) -> bool:
    """Whether it is like FALSE or `1 = 0`, whose value is the same at every refresh."""
    return all(isinstance(part, (expr.Literal, expr.Comparison, expr.Not)) for part in expr.walk(condition))


def _invalid(message: str) -> Error:
    return errors.sql_error(None, "42601", f"SQL compilation error: {message}")
