"""The views of INFORMATION_SCHEMA and SNOWFLAKE.ACCOUNT_USAGE, which are computed when they are read."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from snowemu.engine.base import errors
from snowemu.engine.base.names import Name
from snowemu.engine.base.registry import Registry
from snowemu.engine.catalog.objects import INFORMATION_SCHEMA, CatalogObject, Database, Schema
from snowemu.engine.compiler import plan
from snowemu.engine.compiler.binder.scope import Scope
from snowemu.engine.compiler.expr import Column, Literal
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.metadata.filters import Filter, filter_of
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.results import Result

DatabaseView = Callable[[Context, Database], Result]
ObjectsView = Callable[[Context, list[Any]], Result]
AccountView = Callable[[Context], Result]

_INFORMATION_SCHEMA: Registry[str, Callable[[Context, Database, Filter], Result]] = Registry("view")
ACCOUNT_VIEWS: Registry[Name, AccountView] = Registry("view")


def information_schema(name: str) -> Callable[[DatabaseView], DatabaseView]:
    def register(view: DatabaseView) -> DatabaseView:
        _INFORMATION_SCHEMA[name] = lambda context, database, _: view(context, database)
        return view

    return register


def objects_view(
    name: str, kind: type[CatalogObject], *named_in: str
) -> Callable[[ObjectsView], ObjectsView]:
    """Register a view that is given the objects of a kind in the database's schemas.

    `named_in` are its columns for an object's schema and, if it has one, for the object's name.
    """

    def register(view: ObjectsView) -> ObjectsView:
        def rows(context: Context, database: Database, may_pass: Filter) -> Result:
            found = [
                item
                for schema in context.resolver.children(database.id, Schema)
                if may_pass({named_in[0]: schema.name})
                for item in context.resolver.children(schema.id, kind)
                if may_pass(dict(zip(named_in, (schema.name, item.name), strict=False)))
            ]
            return view(context, found)

        _INFORMATION_SCHEMA[name] = rows
        return view

    return register


def account_view(name: str) -> Callable[[AccountView], AccountView]:
    """`name` is within the SNOWFLAKE database, as in "ACCOUNT_USAGE.TASK_HISTORY"."""

    def register(view: AccountView) -> AccountView:
        ACCOUNT_VIEWS[tuple(name.split("."))] = view
        return view

    return register


def compact_plan(result: Result) -> Plan:
    """Most columns of these views are the same in every row, and those need not travel to DuckDB."""
    if not result.rows:
        return result.as_plan()
    values = list(zip(*result.rows, strict=True))
    varying = [at for at, each in enumerate(values) if at == 0 or each.count(each[0]) < len(each)]
    sent = {at: Column(*result.columns[at]) for at in varying}
    rows = plan.ResultRows(tuple(sent.values()), list(zip(*(values[at] for at in varying), strict=True)))
    return plan.project(
        rows,
        (
            (name, sent.get(at) or Literal(values[at][0], data_type))
            for at, (name, data_type) in enumerate(result.columns)
        ),
    )


def read_system_view(context: Context, name: Name, scope: Scope) -> Plan | None:
    if len(name) < 3 and scope.resolver.database is None:
        return None
    schema = name[-2] if len(name) > 1 else scope.resolver.schema
    database = name[0] if len(name) > 2 else scope.resolver.database
    if schema == INFORMATION_SCHEMA and name[-1] in _INFORMATION_SCHEMA:
        found = scope.resolver.require(Database, (database or "",))
        return compact_plan(_INFORMATION_SCHEMA[name[-1]](context, found, filter_of(name, scope)))
    if database == "SNOWFLAKE" and (view := ACCOUNT_VIEWS.get((schema or "", name[-1]))):
        return view(context).as_plan()
    if schema == INFORMATION_SCHEMA or database == "SNOWFLAKE":
        raise errors.not_supported(f"the view {schema}.{name[-1]}")
    return None
