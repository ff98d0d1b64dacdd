"""What each column of a table takes from the records of a load."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.names import display, quote
from snowemu.engine.catalog.relations import Table, TableColumn
from snowemu.engine.compiler import expr
from snowemu.engine.compiler.binder import stars
from snowemu.engine.compiler.binder.expressions import bind
from snowemu.engine.compiler.conversions import casts, coercion
from snowemu.engine.compiler.expr import Expr, sql
from snowemu.engine.compiler.failing import fail
from snowemu.engine.compiler.functions.semi_structured.parsing import parse_json
from snowemu.engine.features.stages import formats
from snowemu.engine.features.stages.csv_records import CsvRecords
from snowemu.engine.features.stages.options import conflict
from snowemu.engine.features.stages.records import Records
from snowemu.engine.features.stages.rejections import LoadedValue, Screening
from snowemu.engine.features.stages.staged_queries import fields_of
from snowemu.engine.parser import syntax
from snowemu.engine.parser.statements.copying import CopyIntoTable, not_a_simple_select
from snowemu.engine.runtime.context import Context
from snowemu.engine.statements.dml import targets
from snowemu.engine.values import types
from snowemu.engine.values.types import Kind

_LONGEST_SHOWN = 10_000


@frozen
class ColumnMapping:
    """`metadata` is INCLUDE_METADATA, by the name of the column."""

    context: Context
    statement: CopyIntoTable
    table: Table
    options: Mapping[str, Any]
    metadata: Mapping[str, syntax.Expression]

    def bound(self, records: Records) -> tuple[list[tuple[str, Expr]], Screening]:
        """A whole row of the table, and the tests that a record must pass to give one."""
        columns = targets.listed_columns(self.context, self.table, self.statement.columns)
        input_formats = formats.session_parameters(records.format, "INPUT")
        is_csv = isinstance(records, CsvRecords)
        with self.context.overriding({} if is_csv else input_formats):
            taken = self._taken(records, columns)
        with self.context.overriding(input_formats):
            given = {each.name: self._fitted(each, value) for each, value in zip(columns, taken, strict=True)}
        row = {
            name: value.value if isinstance(value, expr.WithErrorPrefix) else value
            for name, value in targets.new_row(self.context, self.table, given)
        }
        positions = {value: position for position, value in enumerate(records.values, 1)}
        position_of = {each.name: positions.get(value) for each, value in zip(columns, taken, strict=True)}
        numbers = {name: number for number, name in enumerate(row, 1)}
        values = [
            LoadedValue(
                f"{quote(self.table.name)}[{quote(name)}:{numbers[name]}]", row[name], position_of.get(name)
            )
            for name in dict.fromkeys([*given, *row])
        ]
        counts_fields = records.format.get("ERROR_ON_COLUMN_COUNT_MISMATCH") and not self.statement.transform
        return list(row.items()), Screening(records, values, len(columns) if counts_fields else None)

    def _taken(self, records: Records, columns: Sequence[TableColumn]) -> Sequence[Expr]:
        if records.source.by_name:
            return self._by_name(records, columns)
        if self.statement.transform:
            transformed = self._transformed(records)
            targets.check_value_count(columns, len(transformed))
            return transformed
        if isinstance(records, CsvRecords):
            return [*records.values, *[expr.null()] * len(columns)][: len(columns)]
        if len(columns) > 1 or not columns[0].type.is_document:
            raise errors.compilation_error(
                2019,
                "0A000",
                f"{records.format['TYPE']} file format can produce one and only one column of type variant, "
                "object, or array. Load data into separate columns using the MATCH_BY_COLUMN_NAME copy "
                "option or copy with transformation.",
            )
        return records.values

    def _by_name(self, records: Records, columns: Sequence[TableColumn]) -> list[Expr]:
        if self.statement.transform:
            raise conflict("match_by_column_name is not supported with copy transform.")
        if self.statement.columns:
            raise conflict("match_by_column_name is not supported with a list of columns.")
        if isinstance(records, CsvRecords) and not records.format["PARSE_HEADER"]:
            raise conflict("match_by_column_name needs PARSE_HEADER = TRUE in a CSV file format.")
        for name in self.metadata:
            if self.table.column(name) is None:
                raise errors.invalid_identifier(display(name))
        scope = self.context.scope().nested(records.metadata())
        ignore_case = self.options["MATCH_BY_COLUMN_NAME"] == "CASE_INSENSITIVE"
        return [
            bind(self.metadata[each.name], scope)
            if each.name in self.metadata
            else records.named(each.name, ignore_case=ignore_case)
            for each in columns
        ]

    def _transformed(self, records: Records) -> list[Expr]:
        qualifier = (self.statement.alias,) if self.statement.alias else ()
        scope = self.context.scope().nested(replace(each, qualifier=qualifier) for each in fields_of(records))
        values: list[Expr] = []
        for item in self.statement.transform:
            if isinstance(item.expression, syntax.Star):
                values += [value for _, value in stars.expand(item.expression, scope)]
            else:
                values.append(bind(item.expression, scope))
        if any(isinstance(each, (expr.Aggregate, expr.Subquery)) for each in expr.walk(*values)):
            raise not_a_simple_select()
        return values

    def _fitted(self, column: TableColumn, value: Expr) -> Expr:
        """Unlike INSERT, a load parses text into a VARIANT, and may cut text to the column's length."""
        context, target = self.context, column.type
        if value.type.kind is Kind.TEXT and target.is_document:
            value = parse_json(context, value)
        if value.type.kind is Kind.VARIANT and target.kind is not Kind.TEXT and not target.is_spatial:
            return casts.cast(context, value, target)
        if target.kind is not Kind.TEXT:
            return coercion.assign(context, value, target, display(column.name))
        text = coercion.assign(context, value, types.text(types.MAX_TEXT_LENGTH), display(column.name))
        if self.options["TRUNCATECOLUMNS"] or not self.options["ENFORCE_LENGTH"]:
            return sql(f"left({{0}}, {target.length})", text, returns=target)
        message = f"User character length limit ({target.length}) exceeded by string '%s'"
        too_long = fail(100074, "54000", message, f"left({{0}}, {_LONGEST_SHOWN})")
        template = f"CASE WHEN length({{0}}) > {target.length} THEN {too_long} ELSE {{0}} END"
        return sql(template, text, returns=target)
