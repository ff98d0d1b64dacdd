"""What the engine is made of: the modules that register rules, and the order of every hook and event.

A rule that is found by a key, such as a function by its name, registers itself when its module is imported.
A key can be taken only once, so the order of imports changes no answer. Where order does matter, it is
written out in HOOKS.
"""

# ruff: noqa: F401

import snowemu.engine.parser.statements.alerts
import snowemu.engine.parser.statements.alter_table
import snowemu.engine.parser.statements.blocks
import snowemu.engine.parser.statements.copying
import snowemu.engine.parser.statements.dml
import snowemu.engine.parser.statements.dynamic_tables
import snowemu.engine.parser.statements.explain
import snowemu.engine.parser.statements.external_access
import snowemu.engine.parser.statements.external_tables
import snowemu.engine.parser.statements.governance
import snowemu.engine.parser.statements.grants
import snowemu.engine.parser.statements.integrations
import snowemu.engine.parser.statements.namespaces
import snowemu.engine.parser.statements.objects
import snowemu.engine.parser.statements.policies
import snowemu.engine.parser.statements.queries
import snowemu.engine.parser.statements.routines
import snowemu.engine.parser.statements.semantic_views
import snowemu.engine.parser.statements.sequences
import snowemu.engine.parser.statements.sessions
import snowemu.engine.parser.statements.show
import snowemu.engine.parser.statements.stages
import snowemu.engine.parser.statements.streams
import snowemu.engine.parser.statements.tables
import snowemu.engine.parser.statements.tasks
import snowemu.engine.parser.statements.unsupported
import snowemu.engine.parser.statements.views
import snowemu.engine.parser.statements.warehouses
import snowemu.engine.parser.tokens
from snowemu.engine.base import loading
from snowemu.engine.catalog.alerts import Alert
from snowemu.engine.catalog.dynamic_tables import DynamicTable
from snowemu.engine.catalog.file_tables import FileTable
from snowemu.engine.catalog.stages import Pipe
from snowemu.engine.features.governance.authorization import authorize
from snowemu.engine.features.routines.call_stack import check_allowed_in_body
from snowemu.engine.features.stages.internal_files import sweep_internal_files
from snowemu.engine.features.warehouses.usage import meter_statement, require_compute_to_copy
from snowemu.engine.hazards.watching import watch_disrupted_refresh, watch_statement
from snowemu.engine.metadata.system_views import read_system_view
from snowemu.engine.purging import compact_journal_if_due, purge_if_due
from snowemu.engine.runtime.hooks import Deferred, Hooks, NameLookups

COMMON = (
    "statements.queries",
    "statements.namespaces",
    "statements.sessions",
    "statements.views",
    "statements.tables",
    "statements.dml.insert",
    "statements.dml.update_delete",
    "statements.dml.merge",
    "statements.objects",
    "compiler.binder.expressions",
    "compiler.binder.relations",
    "compiler.binder.sources",
    "compiler.binder.calls",
    "compiler.binder.joins",
    "compiler.binder.subqueries",
    "compiler.conversions.numbers",
    "compiler.conversions.text",
    "compiler.functions.logical",
    "compiler.functions.strings",
    "compiler.functions.arithmetic",
    "compiler.functions.conditional",
    "compiler.functions.aggregates",
    "compiler.functions.structured.arrays",
    "compiler.functions.structured.constructors",
    "compiler.functions.structured.maps",
    "compiler.functions.structured.objects",
    "compiler.functions.structured.paths",
    "features.account_usage.views",
)
"""What most programs need."""
OTHERS = (
    "catalog.dynamic_tables",
    "catalog.external_access",
    "catalog.file_tables",
    "catalog.policies",
    "catalog.relations",
    "catalog.semantic_views",
    "catalog.stages",
    "catalog.streams",
    "compiler.binder.pivots",
    "compiler.binder.spread",
    "compiler.conversions.binary",
    "compiler.conversions.semi_structured",
    "compiler.conversions.structured",
    "compiler.conversions.temporal",
    "compiler.functions.addresses",
    "compiler.functions.bitmaps",
    "compiler.functions.bitwise",
    "compiler.functions.conversion",
    "compiler.functions.date_arithmetic",
    "compiler.functions.date_conversion",
    "compiler.functions.date_current",
    "compiler.functions.date_operators",
    "compiler.functions.date_parts",
    "compiler.functions.encodings",
    "compiler.functions.encryption",
    "compiler.functions.estimates",
    "compiler.functions.generation",
    "compiler.functions.hashing",
    "compiler.functions.matching",
    "compiler.functions.navigation",
    "compiler.functions.numeric",
    "compiler.functions.query_operators",
    "compiler.functions.ranking",
    "compiler.functions.regular_expressions",
    "compiler.functions.rounding",
    "compiler.functions.search",
    "compiler.functions.semi_structured.aggregates",
    "compiler.functions.semi_structured.arrays",
    "compiler.functions.semi_structured.constructors",
    "compiler.functions.semi_structured.flatten",
    "compiler.functions.semi_structured.higher_order",
    "compiler.functions.semi_structured.inspection",
    "compiler.functions.semi_structured.multisets",
    "compiler.functions.semi_structured.objects",
    "compiler.functions.semi_structured.parsing",
    "compiler.functions.semi_structured.paths",
    "compiler.functions.semi_structured.xml",
    "compiler.functions.sequences",
    "compiler.functions.spatial.conversion",
    "compiler.functions.spatial.operations",
    "compiler.functions.splitting",
    "compiler.functions.statistics",
    "compiler.functions.system_typeof",
    "runtime.settings",
    "statements.alter_table",
    "statements.cancellation",
    "statements.dml.client_rows",
    "statements.reshaping",
    "statements.sequences",
    "statements.session_functions",
    "statements.table_changes",
    "metadata.describe",
    "metadata.get_ddl",
    "metadata.information_schema",
    "metadata.keys",
    "metadata.member_types",
    "metadata.show",
    "metadata.show_columns",
    "metadata.show_objects",
    "metadata.show_session",
    "features.account_usage.governance",
    "features.account_usage.metering",
    "features.account_usage.objects",
    "features.account_usage.query_history",
    "features.alerts.functions",
    "features.alerts.show",
    "features.alerts.statements",
    "features.cloning.statements",
    "features.dynamic_tables.alter",
    "features.dynamic_tables.create",
    "features.dynamic_tables.history",
    "features.dynamic_tables.reading",
    "features.dynamic_tables.show",
    "features.explain.statements",
    "features.external_access.show",
    "features.external_access.statements",
    "features.external_tables.alter",
    "features.external_tables.create",
    "features.external_tables.directories",
    "features.external_tables.reading",
    "features.external_tables.show",
    "features.governance.grants",
    "features.governance.policies",
    "features.governance.policy_functions",
    "features.governance.requirements.altering",
    "features.governance.requirements.creating",
    "features.governance.requirements.files",
    "features.governance.requirements.granting",
    "features.governance.requirements.using",
    "features.governance.role_functions",
    "features.governance.roles",
    "features.governance.show_grants",
    "features.governance.show_policies",
    "features.governance.show_tags",
    "features.governance.tags",
    "features.notifications.functions",
    "features.notifications.integrations",
    "features.notifications.outbox",
    "features.notifications.sending",
    "features.notifications.show",
    "features.routines.block_statements",
    "features.routines.data_steps",
    "features.routines.javascript.language",
    "features.routines.python.language",
    "features.routines.python.packages",
    "features.routines.show",
    "features.routines.statements",
    "features.semantic_views.statements",
    "features.stages.copying.into_stage",
    "features.stages.copying.into_table",
    "features.stages.file_statements",
    "features.stages.file_urls",
    "features.stages.history",
    "features.stages.inference",
    "features.stages.load_history",
    "features.stages.pipe_statements",
    "features.stages.records",
    "features.stages.show",
    "features.stages.staged_queries",
    "features.stages.statements",
    "features.streams.reading",
    "features.streams.statements",
    "features.tasks.editing",
    "features.tasks.functions",
    "features.tasks.history",
    "features.tasks.show",
    "features.tasks.statements",
    "features.warehouses.implicit",
    "features.warehouses.show",
    "features.warehouses.statements",
)
# They are imported in this order, as far as a lookup needs. The grammar, above, is always there.
loading.put_off(COMMON + OTHERS)

HOOKS = Hooks(
    before_statement=(
        check_allowed_in_body,  # first, so that a refused statement starts no work
        authorize,
        require_compute_to_copy,
        purge_if_due,
        compact_journal_if_due,
    ),
    after_statement=(
        Deferred("features.dynamic_tables.graph_log.update_graph", only_with=DynamicTable),
        meter_statement,
        watch_statement,
        sweep_internal_files,
        Deferred("features.stages.pipes.notice_new_files", only_with=Pipe),
        Deferred("features.external_tables.auto_refresh.notice_changed_folders", only_with=FileTable),
    ),
    after_disrupted_refresh=(watch_disrupted_refresh,),
    before_removal=(Deferred("features.account_usage.inventory.remember_removed"),),
    event_sources=(
        # A refresh holds its sources as of its data timestamp. On Snowflake, a load or a task that starts at
        # that instant commits after it, so its rows wait for the next refresh.
        Deferred("features.dynamic_tables.schedule.RefreshSchedule"),
        # A pipe's files arrived before the clock was advanced, so a task that is due now finds them loaded.
        Deferred("features.stages.pipes.Pipes"),
        Deferred("features.external_tables.auto_refresh.AutoRefreshes"),
        Deferred("features.tasks.dispatcher.Dispatcher"),
        Deferred("features.alerts.runs.Alerts"),
    ),
    name_lookups=NameLookups(
        system_relations=(
            Deferred("features.alerts.new_data.read_new_rows", only_with=Alert),
            Deferred("features.account_usage.views.read_usage_view"),
            read_system_view,
        ),
        user_functions=(Deferred("features.routines.functions.inline_scalar_function"),),
        user_table_functions=(
            # `TABLE(name(..))` means a procedure, if there is one of that name.
            Deferred("features.routines.procedures.read_procedure_as_table"),
            Deferred("features.routines.functions.inline_table_function"),
        ),
        history=Deferred("features.streams.reading.read_history"),
    ),
)


def load_common_modules() -> None:
    """For a program that will run many statements, so that the first of them need not wait."""
    for module in COMMON:
        loading.load(module)
