"""Puts the contents of files into a table: a new one, or by the difference from what one holds."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.names import Name, quote
from snowemu.engine.catalog.objects import Schema
from snowemu.engine.catalog.relations import Table, TableColumn
from snowemu.engine.compiler import expr, plan
from snowemu.engine.compiler.binder.relations import scan
from snowemu.engine.compiler.changes.conditions import all_hold, same
from snowemu.engine.compiler.expr import Column, Expr
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.parser import syntax
from snowemu.engine.parser.statements import alter_table as actions
from snowemu.engine.parser.statements.clauses import CreateHead
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.creation import Creation
from snowemu.engine.runtime.executor import Executor
from snowemu.engine.statements.alter_table import alter
from snowemu.engine.statements.dml import targets
from snowemu.engine.statements.reshaping import Reshape
from snowemu.engine.statements.tables import starting_at
from snowemu.engine.storage import layout
from snowemu.engine.tools.bulk.values import Wanted
from snowemu.engine.values import types


@frozen
class Contents:
    """`parts` has the rows of each file: those of the `columns` that it has, and last each row's number."""

    columns: Sequence[Wanted]
    parts: Sequence[Plan]


@frozen
class Written:
    table: Table
    inserted: int
    deleted: int = 0
    unchanged: int = 0


def create(
    context: Context,
    name: Name,
    contents: Contents,
    *,
    or_replace: bool = False,
    before_commit: Callable[[Table], None] = lambda table: None,
) -> Written:
    """Its database and schema are created too if they are missing."""
    context.start_ddl()
    with context.runner.helper_session() as helper:
        helper.execute(f"CREATE DATABASE IF NOT EXISTS {quote(name[0])}")
        helper.execute(f"CREATE SCHEMA IF NOT EXISTS {quote(name[0])}.{quote(name[1])}")
    creation = Creation(context, Table, CreateHead(syntax.ObjectName(parts=name), or_replace))
    context.resolver.authorize("CREATE TABLE", context.resolver.require(Schema, name[:2]))
    columns = tuple(TableColumn(each.name, each.type, slot) for slot, each in enumerate(contents.columns))
    table = Table(
        **creation.fields, transient=creation.is_transient, columns=columns, slots_used=len(columns)
    )
    rows = [_whole_row(context, table, part) for part in contents.parts]
    before_commit(table)

    def write(executor: Executor) -> int:
        executor.create_table(table)
        executor.edits.append(lambda edit: creation.publish(edit, starting_at(table, edit.version)))
        count = 0
        for part, values in zip(contents.parts, rows, strict=True):
            # The executor would number the rows, and so convert them, on one thread.
            first_id = (executor.stamp << layout.ROW_ID_STAMP_SHIFT) + count + 1
            row_id = expr.sql(f"{first_id} + {{0}}", part.columns[-1], returns=types.number(18))
            numbered = plan.project(part, [*values, ("", row_id)])
            count += executor.insert(table, numbered, numbered.columns[-1], all_have_ids=True)
        return count

    return Written(table, context.write(write))


def append(context: Context, table: Table, contents: Contents) -> Written:
    context.resolver.authorize("INSERT", table)
    context.start_dml()
    rows = _whole_rows(context, table, contents)
    return Written(table, context.write(lambda executor: sum(executor.insert(table, part) for part in rows)))


def bring_in_line(context: Context, table: Table, contents: Contents) -> Written:
    """Rows that the table has already are left alone, so that a stream shows only what has changed."""
    for privilege in ("INSERT", "DELETE"):
        context.resolver.authorize(privilege, table)
    context.start_dml()
    context.lock(table)
    rows = _whole_rows(context, table, contents)

    def write(executor: Executor) -> Written:
        if not rows:
            return Written(table, 0, executor.remove_all(table))
        position, location = Column("", types.number(18)), Column("", types.OPAQUE)
        new, count = executor.stage(plan.Windowed(plan.union_all(rows), ((position, expr.ROW_POSITION),)))
        old = scan(table).including(location, layout.LOCATION)
        added, _ = executor.stage(_surplus(new, old))
        deleted = executor.remove(table, plan.select(_surplus(old, new), [location]))
        in_order = plan.Sort(added, (expr.SortKey(position),))
        inserted = executor.insert(table, plan.select(in_order, new.columns[:-1]))
        return Written(table, inserted, deleted, count - inserted)

    return context.write(write)


def _surplus(rows: Plan, others: Plan) -> Plan:
    """EXCEPT ALL on every column but the last, by which the later of equal rows are the surplus ones."""
    mine, theirs = _numbered(rows), _numbered(others)
    keys = [(*side.columns[:-2], side.columns[-1]) for side in (mine, theirs)]
    return plan.select(plan.Join("ANTI", mine, theirs, all_hold(same(*keys))), rows.columns)


def _numbered(rows: Plan) -> Plan:
    window = expr.Window(rows.columns[:-1], (expr.SortKey(rows.columns[-1]),))
    number = replace(expr.ROW_POSITION, window=window)
    return plan.Windowed(rows, ((Column("", number.type), number),))


def _whole_rows(context: Context, table: Table, contents: Contents) -> list[Plan]:
    return [plan.project(part, _whole_row(context, table, part)) for part in contents.parts]


def _whole_row(context: Context, table: Table, part: Plan) -> list[tuple[str, Expr]]:
    return targets.new_row(context, table, {each.name: each for each in part.columns[:-1]})


def rename_columns(context: Context, table: Table, names: Mapping[str, str]) -> Table:
    renames = [actions.RenameColumn(old, new) for old, new in names.items() if old != new]
    return _altered(context, table, renames) if renames else table


def reshape(context: Context, table: Table, columns: Sequence[Wanted]) -> Table:
    """The same table, with just these columns."""
    if [(each.name, each.type) for each in table.columns] == [(each.name, each.type) for each in columns]:
        return table
    return _altered(context, table, [Reshape({column.name: column.type for column in columns})])


def _altered(context: Context, table: Table, changes: Sequence[actions.Action]) -> Table:
    context.start_ddl()
    alter(context, table, changes)
    return context.catalog.live(Table, table.id) or table
