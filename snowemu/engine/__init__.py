"""The embedded engine. Code outside it imports these names, and no other module of the engine.

The main way in is SQL, run in a `Session`. The other names are for what SQL cannot say. They are not
for users, whose interface is `snowemu`, and they may change in any release. Those that a plain
statement does not need are imported when they are first asked for.
"""

from typing import TYPE_CHECKING

from snowemu.engine.account_draft import Draft
from snowemu.engine.account_pool import MEMORY, is_open, shared_location
from snowemu.engine.assembly import load_common_modules
from snowemu.engine.attachment.opening import copy_account, open_client_session
from snowemu.engine.base import loading
from snowemu.engine.base.clock import parse_duration
from snowemu.engine.base.errors import is_about_missing_object
from snowemu.engine.base.names import Name, display, quote, string_literal
from snowemu.engine.base.secrets import masked
from snowemu.engine.base.spans import Span
from snowemu.engine.base.stand_ins import ANY_URL, EMPTY, EmptyBuckets, bucket_of, stand_in
from snowemu.engine.catalog.governance import ADMINISTRATOR
from snowemu.engine.compiler.access import ObjectUse, Purpose
from snowemu.engine.compiler.values import LocalTimestamp
from snowemu.engine.hazards.findings import RULES, Finding, HazardWarning
from snowemu.engine.parser.grammar import Statement, is_unfinished, parse_name, split_script
from snowemu.engine.parser.tokens import TokenKind, tokenize
from snowemu.engine.runtime.activities import Job
from snowemu.engine.runtime.context import Binds
from snowemu.engine.runtime.preparing import Description
from snowemu.engine.runtime.queries import Query, QueryState, QueryStatistics
from snowemu.engine.runtime.results import Result
from snowemu.engine.runtime.scheduler import Advance, Progress
from snowemu.engine.session import Session
from snowemu.engine.statements.cancellation import only_cancels
from snowemu.engine.statements.describing import described_columns
from snowemu.engine.statements.dml.client_rows import insert_of_rows
from snowemu.engine.storage.account_file import AccountFile
from snowemu.engine.storage.resources import Resources
from snowemu.engine.tools.client_messages import Answer, Request, RowChanges, SessionInfo
from snowemu.engine.tools.client_session import ClientSession
from snowemu.engine.tools.client_values import ClientForms, binds_of
from snowemu.engine.tools.serving import (
    StatementType,
    refuse_python,
    run_as,
    session_parameters_among,
    statement_type,
)
from snowemu.engine.tools.sql_text import (
    change_made_by,
    chooses_schema,
    numbered_variables,
    parse_statements,
    parse_type,
    words,
)
from snowemu.engine.tools.steps import SCRIPT_RESULT, Steps
from snowemu.engine.values import types
from snowemu.engine.values.types import DataType, Kind

if TYPE_CHECKING:
    from snowemu.engine.attachment.attached_session import AttachedSession
    from snowemu.engine.attachment.host import Host
    from snowemu.engine.features.dynamic_tables.lag import parse_lag, period_for
    from snowemu.engine.features.stages.files import FILE_BYTES
    from snowemu.engine.features.stages.transfers import Transfer, as_planned_transfer
    from snowemu.engine.features.tasks.schedules import interval_seconds, parse_schedule
    from snowemu.engine.features.warehouses.pruning import Access
    from snowemu.engine.features.warehouses.row_counts import RowCount, TableScan, TimeFilter
    from snowemu.engine.features.warehouses.sizes import size_named
    from snowemu.engine.hazards.inspection import find_hazards
    from snowemu.engine.statements.session_functions import EMULATED_VERSION
    from snowemu.engine.tools import bulk
    from snowemu.engine.tools.assumptions import assume_own_role, assume_warehouse, rise_above_grants
    from snowemu.engine.tools.inspector import ColumnInfo, Inspector, RelationInfo, ScheduledRun
    from snowemu.engine.tools.lineage import Built, Lineage, Origin
    from snowemu.engine.tools.metering import TableChanges, WarehouseUsage, count_rows
    from snowemu.engine.tools.notes import Notes
    from snowemu.engine.tools.queries import insert_in_each_order, lineage_of

_LATE_NAMES = {
    "attachment.attached_session": "AttachedSession",
    "attachment.host": "Host",
    "features.dynamic_tables.lag": "parse_lag period_for",
    "features.stages.files": "FILE_BYTES",
    "features.stages.transfers": "Transfer as_planned_transfer",
    "features.tasks.schedules": "interval_seconds parse_schedule",
    "features.warehouses.pruning": "Access",
    "features.warehouses.row_counts": "RowCount TableScan TimeFilter",
    "features.warehouses.sizes": "size_named",
    "hazards.inspection": "find_hazards",
    "statements.session_functions": "EMULATED_VERSION",
    "tools.assumptions": "assume_own_role assume_warehouse rise_above_grants",
    "tools.inspector": "ColumnInfo Inspector RelationInfo ScheduledRun",
    "tools.lineage": "Built Lineage Origin",
    "tools.metering": "TableChanges WarehouseUsage count_rows",
    "tools.notes": "Notes",
    "tools.queries": "insert_in_each_order lineage_of",
}

__all__ = [  # noqa: RUF022 (grouped by subject)
    # Accounts
    "load_common_modules",
    "MEMORY",
    "AccountFile",
    "Draft",
    "is_open",
    "Notes",
    "copy_account",
    "ADMINISTRATOR",
    "assume_own_role",
    "rise_above_grants",
    "assume_warehouse",
    # Several processes
    "Host",
    "AttachedSession",
    # Sessions and their statements
    "open_client_session",
    "Resources",
    "Session",
    "Description",
    "ObjectUse",
    "Purpose",
    "Job",
    "Statement",
    "parse_statements",
    "insert_of_rows",
    "Binds",
    "binds_of",
    "Query",
    "QueryState",
    "QueryStatistics",
    "Result",
    "ClientForms",
    "Advance",
    "Progress",
    "is_about_missing_object",
    # Serving remote clients
    "EMULATED_VERSION",
    "shared_location",
    "StatementType",
    "statement_type",
    "run_as",
    "refuse_python",
    "Steps",
    "SCRIPT_RESULT",
    "only_cancels",
    "session_parameters_among",
    "described_columns",
    "Transfer",
    "as_planned_transfer",
    "FILE_BYTES",
    "ANY_URL",
    "EMPTY",
    "EmptyBuckets",
    "bucket_of",
    "stand_in",
    # A session for a client, in plain values
    "ClientSession",
    "Request",
    "Answer",
    "RowChanges",
    "SessionInfo",
    "LocalTimestamp",
    # Names and types
    "Name",
    "parse_name",
    "parse_type",
    "display",
    "quote",
    "string_literal",
    "DataType",
    "Kind",
    "types",
    # SQL as text, with no account
    "Span",
    "split_script",
    "is_unfinished",
    "masked",
    "tokenize",
    "TokenKind",
    "words",
    "numbered_variables",
    "change_made_by",
    "chooses_schema",
    # Settings, read as the statements that take them would
    "parse_duration",
    "parse_lag",
    "period_for",
    "parse_schedule",
    "interval_seconds",
    "size_named",
    # Looking into an account
    "Inspector",
    "RelationInfo",
    "ColumnInfo",
    "ScheduledRun",
    "WarehouseUsage",
    "TableChanges",
    "count_rows",
    "Access",
    "RowCount",
    "TableScan",
    "TimeFilter",
    # Looking into a query
    "lineage_of",
    "Lineage",
    "Origin",
    "Built",
    "insert_in_each_order",
    # Hazards
    "find_hazards",
    "RULES",
    "Finding",
    "HazardWarning",
    # Loading files
    "bulk",
]


def __getattr__(name: str) -> object:
    if name == "bulk":
        return loading.load("tools.bulk")
    for module, names in _LATE_NAMES.items():
        if name in names.split():
            return getattr(loading.load(module), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
