"""Streams on external tables and stages. The feature that has such tables registers how they are followed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from snowemu.engine.base import errors
from snowemu.engine.base.registry import by_type
from snowemu.engine.catalog.file_tables import ExternalTable, FileTable
from snowemu.engine.catalog.objects import CatalogObject
from snowemu.engine.catalog.stages import Stage
from snowemu.engine.compiler import expr
from snowemu.engine.compiler.binder.scope import Scope
from snowemu.engine.compiler.conversions.casts import retyped
from snowemu.engine.compiler.expr import Column, Expr
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.parser.statements.streams import CreateStream
from snowemu.engine.runtime.context import Context
from snowemu.engine.values import types

KINDS = (ExternalTable.kind, Stage.kind)


@by_type()
def followed_table(source: CatalogObject, context: Context) -> FileTable:
    """The table whose files a new stream on the source follows."""
    assert isinstance(source, FileTable)
    return source


@by_type()
def file_changes(table: FileTable, context: Context, since: int, until: int, scope: Scope) -> Plan:
    """The rows of a stream on the table, between two versions."""
    raise errors.not_supported(f"a stream on a {table.kind.lower()}")


def with_action(columns: Iterable[Column], action: str) -> list[tuple[str, Expr]]:
    """The columns and a stream's own. Rows from files have no id, and are never part of an update."""
    return [
        *((column.name, column) for column in columns),
        ("METADATA$ACTION", retyped(expr.string(action), types.TEXT)),
        ("METADATA$ISUPDATE", expr.FALSE),
        ("METADATA$ROW_ID", retyped(expr.string(""), types.TEXT)),
    ]


def check_options(statement: CreateStream, options: Mapping[str, Any]) -> None:
    is_of_stage = statement.source_kind == Stage.kind
    subject = "directories" if is_of_stage else "external tables"
    for name, field in (("APPEND_ONLY", "append_only"), ("SHOW_INITIAL_ROWS", "shows_initial_rows")):
        if options[field]:
            raise errors.sql_error(None, "0A000", f"Streams on {subject} cannot have {name} set to true.")
    if is_of_stage and statement.point:
        raise errors.compilation_error(
            None, "0A000", "Time travel not supported for stream creation on stages."
        )
