"""Snowflake's parameters: their defaults, and the check on a value given for one."""

from __future__ import annotations

import functools
import zoneinfo
from collections.abc import Mapping

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.exceptions import Error

Value = bool | int | str


@frozen
class Parameter:
    """`fixed` marks a parameter that changes results and is emulated at its default only."""

    default: Value
    choices: tuple[Value, ...] | range | None = None
    session: bool = True
    fixed: bool = False


_SECONDS = range(2**31)
_DAYS = range(91)
_RESULT_FORMAT = Parameter("ARROW", ("ARROW", "JSON"))
_SHAPE_FORMAT = Parameter("GeoJSON", ("GEOJSON", "WKT", "WKB", "EWKT", "EWKB"))

PARAMETERS: dict[str, Parameter] = {
    "ABORT_DETACHED_QUERY": Parameter(False),
    "AUTOCOMMIT": Parameter(True),
    "BINARY_INPUT_FORMAT": Parameter("HEX", ("HEX", "BASE64", "UTF8", "UTF-8")),
    "BINARY_OUTPUT_FORMAT": Parameter("HEX", ("HEX", "BASE64")),
    "CLIENT_PREFETCH_THREADS": Parameter(4),
    "CLIENT_RESULT_CHUNK_SIZE": Parameter(160),
    "CLIENT_SESSION_KEEP_ALIVE": Parameter(False),
    "CLIENT_TELEMETRY_ENABLED": Parameter(True),
    "DATA_RETENTION_TIME_IN_DAYS": Parameter(1, _DAYS, session=False),
    "DATE_INPUT_FORMAT": Parameter("AUTO"),
    "DATE_OUTPUT_FORMAT": Parameter("YYYY-MM-DD"),
    "DEFAULT_DDL_COLLATION": Parameter("", session=False, fixed=True),
    "DEFAULT_NULL_ORDERING": Parameter("LAST", ("FIRST", "LAST")),
    "ERROR_ON_NONDETERMINISTIC_MERGE": Parameter(True),
    "ERROR_ON_NONDETERMINISTIC_UPDATE": Parameter(False),
    "GEOGRAPHY_OUTPUT_FORMAT": _SHAPE_FORMAT,
    "GEOMETRY_OUTPUT_FORMAT": _SHAPE_FORMAT,
    "GO_QUERY_RESULT_FORMAT": _RESULT_FORMAT,
    "JDBC_QUERY_RESULT_FORMAT": _RESULT_FORMAT,
    "JSON_INDENT": Parameter(2, fixed=True),
    "LOCK_TIMEOUT": Parameter(43_200, _SECONDS),
    "LOG_LEVEL": Parameter("OFF"),
    "MAX_DATA_EXTENSION_TIME_IN_DAYS": Parameter(14, _DAYS, session=False),
    "METRIC_LEVEL": Parameter("NONE", ("ALL", "NONE")),
    "MULTI_STATEMENT_COUNT": Parameter(1),
    "NOORDER_SEQUENCE_AS_DEFAULT": Parameter(True),
    "PYTHON_CONNECTOR_QUERY_RESULT_FORMAT": _RESULT_FORMAT,
    "QUERY_TAG": Parameter(""),
    "QUOTED_IDENTIFIERS_IGNORE_CASE": Parameter(False),
    "ROWS_PER_RESULTSET": Parameter(0, fixed=True),
    "S3_STAGE_VPCE_DNS_NAME": Parameter(""),  # only routes the network, which stages here do not use
    "SEARCH_PATH": Parameter("$current, $public", fixed=True),
    "SNOWPARK_SKIP_TXN_COMMIT_IN_DDL": Parameter(False),
    "STATEMENT_QUEUED_TIMEOUT_IN_SECONDS": Parameter(0, _SECONDS),
    "STATEMENT_TIMEOUT_IN_SECONDS": Parameter(172_800, range(604_801)),
    "STRICT_JSON_OUTPUT": Parameter(False, fixed=True),
    "SUSPEND_ALERT_AFTER_NUM_FAILURES": Parameter(0, range(2**31), session=False),
    "SUSPEND_TASK_AFTER_NUM_FAILURES": Parameter(10, range(2**31), session=False),
    "TASK_AUTO_RETRY_ATTEMPTS": Parameter(0, range(31), session=False),
    "TIMESTAMP_DAY_IS_ALWAYS_24H": Parameter(False, fixed=True),
    "TIMESTAMP_INPUT_FORMAT": Parameter("AUTO"),
    "TIMESTAMP_LTZ_OUTPUT_FORMAT": Parameter(""),
    "TIMESTAMP_NTZ_OUTPUT_FORMAT": Parameter("YYYY-MM-DD HH24:MI:SS.FF3"),
    "TIMESTAMP_OUTPUT_FORMAT": Parameter("YYYY-MM-DD HH24:MI:SS.FF3 TZHTZM"),
    "TIMESTAMP_TYPE_MAPPING": Parameter("TIMESTAMP_NTZ", ("TIMESTAMP_NTZ", "TIMESTAMP_LTZ", "TIMESTAMP_TZ")),
    "TIMESTAMP_TZ_OUTPUT_FORMAT": Parameter(""),
    "TIMEZONE": Parameter("America/Los_Angeles"),
    "TIME_INPUT_FORMAT": Parameter("AUTO"),
    "TIME_OUTPUT_FORMAT": Parameter("HH24:MI:SS"),
    "TRACE_LEVEL": Parameter("OFF"),
    "TRANSACTION_ABORT_ON_ERROR": Parameter(False),
    "TRANSACTION_DEFAULT_ISOLATION_LEVEL": Parameter("READ COMMITTED", ("READ COMMITTED",)),
    "TWO_DIGIT_CENTURY_START": Parameter(1970, range(1900, 2101)),
    "USER_TASK_MINIMUM_TRIGGER_INTERVAL_IN_SECONDS": Parameter(30, range(10, 604_801), session=False),
    "USER_TASK_TIMEOUT_MS": Parameter(3_600_000, range(604_800_001), session=False),
    "USE_CACHED_RESULT": Parameter(True),
    "WEEK_OF_YEAR_POLICY": Parameter(0, range(2)),
    "WEEK_START": Parameter(0, range(8)),
}

DEFAULTS: Mapping[str, Value] = {name: parameter.default for name, parameter in PARAMETERS.items()}

# https://docs.snowflake.com/en/sql-reference/parameters
_MOST_DIGITS = 38
_NOT_EMULATED = frozenset(
    """ACTIVE_PYTHON_PROFILER BASE_LOCATION_PREFIX CATALOG CATALOG_SYNC DEFAULT_DBT_VERSION EVENT_TABLE
    EXTERNAL_VOLUME HYBRID_TABLE_LOCK_TIMEOUT
    INITIAL_REPLICATION_SIZE_LIMIT_IN_TB LOG_EVENT_LEVEL MAX_CONCURRENCY_LEVEL
    MIN_DATA_RETENTION_TIME_IN_DAYS MIN_STAGE_UNDROP_RETENTION_TIME_IN_DAYS NETWORK_POLICY OBJECT_VISIBILITY
    OPT_OUT_ERROR_LOGGING PERIODIC_DATA_REKEYING PIPE_EXECUTION_PAUSED QUERY_RESULT_FORMAT
    READ_CONSISTENCY_MODE REPLACE_INVALID_CHARACTERS RESOURCE_MONITOR
    SAML_IDENTITY_PROVIDER SIMULATED_DATA_SHARING_CONSUMER SQL_TRACE_QUERY_TEXT SSO_LOGIN_PAGE
    STAGE_UNDROP_RETENTION_TIME_IN_DAYS STORAGE_SERIALIZATION_POLICY UNSUPPORTED_DDL_ACTION
    USER_TASK_MANAGED_INITIAL_WAREHOUSE_SIZE USE_WORKSPACES_FOR_SQL""".split()  # noqa: SIM905
)
_PREFIXES_NOT_EMULATED = tuple(
    """ALLOW CLIENT_ CORTEX_ DEFAULT_NOTEBOOK_ DEFAULT_STREAMLIT_ DISABLE_ DISALLOWED_ ENABLE_ ENFORCE_
    EXTERNAL_OAUTH_ ICEBERG_ JDBC_ JS_ LISTING_ LLM_ OAUTH_ ODBC_ PREVENT_ PYTHON_ REQUIRE_
    SERVERLESS_TASK_""".split()  # noqa: SIM905
)


def unknown(name: str) -> Error:
    """Snowflake keeps adding parameters, so those of clients and of whole features go by their prefix."""
    if name not in PARAMETERS and (name in _NOT_EMULATED or name.startswith(_PREFIXES_NOT_EMULATED)):
        return errors.not_supported(f"the parameter {name}")
    return errors.compilation_error(1006, "22023", f"invalid parameter '{name}'")


def checked(name: str, value: object) -> Value:
    """The value to store for a parameter, or Snowflake's error."""
    parameter = PARAMETERS.get(name)
    if parameter is None:
        raise unknown(name)
    accepted = _as_type_of(parameter.default, value)
    if isinstance(accepted, str) and parameter.choices:
        accepted = accepted.upper()
    if isinstance(accepted, str) and name == "TIMEZONE":
        accepted = time_zone_named(accepted)
    if name.endswith("_OUTPUT_FORMAT") and str(accepted).upper() == "AUTO":
        accepted = None
    if accepted is None or (parameter.choices and accepted not in parameter.choices):
        raise errors.invalid_value(value, name)
    if parameter.fixed and accepted != parameter.default:
        raise errors.not_supported(f"{name} = {value}")
    return accepted


def _as_type_of(default: Value, value: object) -> Value | None:
    if isinstance(default, bool):
        return {"TRUE": True, "FALSE": False}.get(str(value).upper())
    if isinstance(default, int):
        digits = str(value)
        return int(digits) if digits.isascii() and digits.isdigit() and len(digits) <= _MOST_DIGITS else None
    return value if isinstance(value, str) else None


def time_zone_named(name: str) -> str | None:
    """The tz database's spelling of a zone, in whatever case it was written."""
    return "UTC" if name.upper() == "UTC" else _time_zones().get(name.upper())


@functools.cache
def _time_zones() -> dict[str, str]:
    return {zone.upper(): zone for zone in zoneinfo.available_timezones()}
