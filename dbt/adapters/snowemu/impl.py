"""What dbt and the macros ask of the adapter."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from multiprocessing.context import SpawnContext
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn

from dbt.adapters.base import BaseRelation, available
from dbt.adapters.base.impl import ConstraintSupport
from dbt.adapters.capability import Capability, CapabilityDict, CapabilitySupport, Support
from dbt.adapters.contracts.connection import AdapterResponse
from dbt.adapters.sql import SQLAdapter
from dbt_common.behavior_flags import BehaviorFlag
from dbt_common.contracts.constraints import ConstraintType
from dbt_common.contracts.metadata import CatalogTable, ColumnMetadata, StatsItem, TableMetadata

from dbt.adapters.snowemu import listings, python_models, refusals
from dbt.adapters.snowemu.catalogs import NATIVE_CATALOG, NativeCatalog
from dbt.adapters.snowemu.column import SnowemuColumn
from dbt.adapters.snowemu.configs import SnowemuConfig
from dbt.adapters.snowemu.connections import MissingObjectError, SnowemuConnectionManager
from dbt.adapters.snowemu.relation import SnowemuRelation
from dbt.adapters.snowemu.sql_text import stored_name
from dbt.adapters.snowemu.stream_task_hooks import StreamTaskHooks
from snowemu import engine

if TYPE_CHECKING:
    import agate

_CAPABILITIES = (
    Capability.SchemaMetadataByRelations,
    Capability.TableLastModifiedMetadata,
    Capability.TableLastModifiedMetadataBatch,
    Capability.GetCatalogForSingleRelation,
    Capability.MicrobatchConcurrency,
)


class SnowemuAdapter(SQLAdapter):
    ConnectionManager = SnowemuConnectionManager
    Relation = SnowemuRelation
    Column = SnowemuColumn
    AdapterSpecificConfigs = SnowemuConfig
    connections: SnowemuConnectionManager

    CONSTRAINT_SUPPORT: ClassVar = {  # type: ignore[misc]
        ConstraintType.not_null: ConstraintSupport.ENFORCED,
        ConstraintType.primary_key: ConstraintSupport.NOT_ENFORCED,
        ConstraintType.unique: ConstraintSupport.NOT_ENFORCED,
        ConstraintType.foreign_key: ConstraintSupport.NOT_ENFORCED,
        ConstraintType.check: ConstraintSupport.NOT_SUPPORTED,
    }
    _capabilities = CapabilityDict(dict.fromkeys(_CAPABILITIES, CapabilitySupport(Support.Full)))

    def __init__(self, config: Any, mp_context: SpawnContext) -> None:
        super().__init__(config, mp_context)
        self._stream_task_hooks = StreamTaskHooks(self)

    @property
    def _behavior_flags(self) -> list[BehaviorFlag]:
        return [
            {
                "name": "snowflake_default_transient_dynamic_tables",
                "default": False,
                "description": "A dynamic table is transient unless its config says otherwise.",
            }
        ]

    @classmethod
    def date_function(cls) -> str:
        return "current_timestamp()"

    def timestamp_add_sql(self, add_to: str, number: int = 1, interval: str = "hour") -> str:
        return f"dateadd({interval}, {number}, {add_to})"

    def valid_incremental_strategies(self) -> list[str]:
        return ["merge", "append", "delete+insert", "insert_overwrite", "microbatch"]

    def add_catalog_integration(self, catalog_integration: Any) -> Any:
        """A project with a catalogs.yml loads; the models that use a catalog are refused one by one."""

    @available
    def get_catalog_integration(self, name: str) -> Any:
        return NativeCatalog() if name.upper() == NATIVE_CATALOG else super().get_catalog_integration(name)

    @available
    def build_catalog_relation(self, model: Any) -> Any:
        """Iceberg is not refused here: dbt asks while it parses, where an error would stop every model."""
        config = getattr(model, "config", None)
        return NativeCatalog().build_relation(model) if config and hasattr(config, "get") else None

    @available
    def refuse(self, feature: str) -> NoReturn:
        """Fail the node, naming the feature and those of the project's overrides that go uncalled."""
        overrides = refusals.overrides_for(feature, self.get_macro_resolver(), self.config.project_name)
        raise refusals.refusal(feature, overrides)

    def pre_model_hook(self, config: Mapping[str, Any]) -> str | None:
        """Switch to the model's warehouse, and return the one to go back to."""
        if feature := refusals.unsupported_feature(config):
            self.refuse(feature)
        self._stream_task_hooks.before_node()
        warehouse = config.get("snowflake_warehouse")
        if not warehouse or warehouse == self.config.credentials.warehouse:
            return None
        _, current = self.execute("select current_warehouse()", fetch=True)
        self.execute(f"use warehouse {warehouse}")
        return self.quote(current[0][0]) if current[0][0] else None

    def post_model_hook(self, config: Mapping[str, Any], context: str | None) -> None:
        if context:
            self.execute(f"use warehouse {context}")
        self._stream_task_hooks.after_node()

    def submit_python_job(self, parsed_model: dict[str, Any], compiled_code: str) -> AdapterResponse:
        self.connections.retire_session()  # the model may change its schema, and leave temporary objects
        script, clean_up = python_models.procedure_script(parsed_model, compiled_code)
        response: AdapterResponse = self.execute(script)[0]
        if clean_up:
            self.execute(clean_up)
        return response

    def create_schema(self, relation: BaseRelation) -> None:
        with self.connections.exception_handler(""):
            self.connections.account.create_database(str(relation.include(schema=False, identifier=False)))
        super().create_schema(relation)
        self.connections.retire_session()  # CREATE SCHEMA has changed its current schema

    def list_schemas(self, database: str) -> list[str]:
        return [row["name"] for row in self._listing("list_schemas", database=database)]

    def list_relations_without_caching(self, schema_relation: BaseRelation) -> list[BaseRelation]:
        objects = self._listing("list_relations_without_caching", schema_relation=schema_relation)
        functions = self._listing("list_function_relations_without_caching", schema_relation=schema_relation)
        return [
            *(self._listed(row["database_name"], row, listings.relation_type(row)) for row in objects),
            *(self._listed(row["catalog_name"], row, "function") for row in functions),
        ]

    def _listed(self, database: str, row: agate.Row, relation_type: Any) -> BaseRelation:
        as_stored = {"database": True, "schema": True, "identifier": True}
        return self.Relation.create(
            database, row["schema_name"], row["name"], relation_type, quote_policy=as_stored
        )

    def get_columns_in_relation(self, relation: BaseRelation) -> list[SnowemuColumn]:
        try:
            return list(super().get_columns_in_relation(relation))
        except MissingObjectError:
            return []

    def _listing(self, macro: str, **arguments: Any) -> Iterable[agate.Row]:
        """The rows of a macro's SHOW, of which there are none in a schema or database that is missing."""
        try:
            shown = self.execute_macro(macro, kwargs=arguments)
        except MissingObjectError:
            return []
        return list(listings.with_lower_case_names(shown))

    @available
    def normalize_show_objects_result(self, table: agate.Table) -> agate.Table:
        return listings.with_fixed_types(listings.with_lower_case_names(table))

    @classmethod
    def _catalog_filter_table(
        cls, table: agate.Table, used_schemas: frozenset[tuple[str, str]]
    ) -> agate.Table:
        return super()._catalog_filter_table(listings.with_lower_case_names(table), used_schemas)

    def _make_match_kwargs(self, database: str, schema: str, identifier: str) -> dict[str, str]:
        parts = {"database": database, "schema": schema, "identifier": identifier}
        return {
            part: stored_name(name, self.config.quoting[part])
            for part, name in parts.items()
            if name is not None
        }

    def expand_column_types(self, goal: BaseRelation, current: BaseRelation) -> None:
        self.lengthen_columns(
            current, self.get_columns_in_relation(goal), self.get_columns_in_relation(current)
        )

    @available
    def lengthen_columns(
        self, relation: BaseRelation, incoming: list[SnowemuColumn], present: list[SnowemuColumn]
    ) -> None:
        """Lengthen the text columns that are too short for the incoming rows. Each keeps its collation."""
        by_name = {column.name: column for column in incoming}
        for column in present:
            wider = by_name.get(column.name)
            if wider and column.can_expand_to(wider):
                self.alter_column_type(relation, column.name, wider.data_type + column.collate_clause)

    def get_catalog_for_single_relation(self, relation: Any) -> CatalogTable | None:
        stored = relation.as_case_sensitive()
        name = stored.identifier
        objects = self._listing("snowflake__show_object_metadata", relation=stored)
        row = next((row for row in objects if row["name"] == name), None)
        if row is None:
            return None
        kind = "DYNAMIC_TABLE" if listings.relation_type(row) == "dynamic_table" else row["kind"]
        has_rows = kind != "VIEW"
        stats = [
            StatsItem("has_stats", "Has Stats?", True, False, "Whether there are statistics for this table"),
            StatsItem("row_count", "Row Count", row["rows"], has_rows, "The number of rows"),
            StatsItem("bytes", "Approximate Size", row["bytes"], has_rows, "The size in bytes"),
        ]
        columns = enumerate(self.get_columns_in_relation(relation), 1)
        return CatalogTable(
            TableMetadata(kind, row["schema_name"], name, row["database_name"], row["comment"], row["owner"]),
            {column.name: ColumnMetadata(column.dtype, index, column.name) for index, column in columns},
            {item.id: item for item in stats},
        )

    @available
    def quote_seed_column(self, column: str, quote_config: bool | None) -> str:
        return str(super().quote_seed_column(column, False if quote_config is None else quote_config))

    @available
    def standardize_grants_dict(self, grants_table: agate.Table) -> dict[str, list[str]]:
        grantees = defaultdict(list)
        for row in grants_table:
            if row["privilege"] != "OWNERSHIP" and row["granted_to"] not in ("SHARE", "DATABASE_ROLE"):
                grantees[row["privilege"]].append(row["grantee_name"])
        return dict(grantees)

    @available
    def run_sql_for_tests(self, sql: str, fetch: str | None, conn: Any) -> Any:
        """dbt's test fixtures hand over whole scripts, and a cursor takes one statement."""
        _, cursor = self.connections.add_query(sql)
        return cursor.fetchone() if fetch == "one" else cursor.fetchall() if fetch == "all" else None

    @available
    def insert_rows(self, sql: str, table: agate.Table) -> None:
        self.connections.insert_rows(sql, [row.values() for row in table.rows])

    @available
    def string_literal(self, text: object) -> str:
        return engine.string_literal(str(text))

    @available
    def describe_dynamic_table(
        self, relation: BaseRelation, include_transient: bool = False
    ) -> dict[str, Any]:
        is_transient = None
        if include_transient:
            is_transient = any(row["kind"] == "TRANSIENT" for row in self._show("tables", relation))
        shown = self._show("dynamic tables", relation)
        return {"dynamic_table": listings.dynamic_table_description(shown, is_transient)}

    @available
    def describe_interactive_table(self, relation: BaseRelation) -> NoReturn:
        raise refusals.refusal(refusals.INTERACTIVE_TABLES)

    def _show(self, objects: str, relation: BaseRelation) -> agate.Table:
        name = stored_name(relation.identifier or "", relation.quote_policy.identifier)
        pattern = self.string_literal(name.replace("\\", "_"))  # LIKE's escape character
        sql = f"show {objects} like {pattern} in schema {relation.without_identifier()}"
        shown = listings.with_lower_case_names(self.execute(sql, fetch=True)[1])
        return shown.where(lambda row: row["name"] == name)  # LIKE takes `_` for a wildcard
