"""ALTER TABLE on columns, constraints and clustering, and comments, tags and policies on views too."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from snowemu.engine.base import errors
from snowemu.engine.base.names import display
from snowemu.engine.base.registry import by_type
from snowemu.engine.catalog.edit import Edit
from snowemu.engine.catalog.objects import CatalogObject
from snowemu.engine.catalog.relations import Table, TableColumn, View, ViewColumn
from snowemu.engine.parser import syntax
from snowemu.engine.parser.statements import alter_table as actions
from snowemu.engine.parser.statements.objects import CommentOnColumn, ObjectReference
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.dispatch import handles
from snowemu.engine.runtime.lookup import find_object
from snowemu.engine.runtime.results import Result, status
from snowemu.engine.runtime.settings import tag_values, with_tags
from snowemu.engine.statements import attachments, constraints, sequences
from snowemu.engine.statements.table_changes import Alteration, apply
from snowemu.engine.values.types import DataType

AnyColumn = TableColumn | ViewColumn

_ANNOTATIONS = (actions.SetComment, actions.SetTags)
_ON_ANY_RELATION = (*_ANNOTATIONS, actions.SetMask, actions.AddRowAccess, actions.DropRowAccess)
_ON_ANY_TABLE = (
    *_ON_ANY_RELATION,
    actions.SetClusteringKey,
    actions.SetReclustering,
    actions.SetSearchOptimization,
)


@handles(actions.AlterTable)
def alter_table(context: Context, statement: actions.AlterTable) -> Result:
    only_annotates = all(isinstance(action, _ON_ANY_RELATION) for action in statement.actions)
    item = find_object(context, statement.target, any_relation=only_annotates)
    if not actions.is_rename(statement.actions[0]):
        context.start_ddl()
    if item is None:
        return status()
    if only_annotates:
        _annotate(context, item, statement.actions)
    else:
        assert isinstance(item, Table)
        for action in statement.actions:
            check_action(item, action)
        alter(context, item, statement.actions)
    return status()


@by_type()
def check_action(table: Table, action: actions.Action) -> None:
    """Fail if this kind of table does not take the action. A kind with rules of its own registers them."""
    if type(table) is not Table and not isinstance(action, _ON_ANY_TABLE):
        raise errors.wrong_object_type(table.kind, Table.kind)


@handles(CommentOnColumn)
def comment_on_column(context: Context, statement: CommentOnColumn) -> Result:
    *table, column = context.name(statement.name)
    if not table:
        raise errors.invalid_identifier(display(column), statement.name.span)
    target = ObjectReference("TABLE", syntax.ObjectName(tuple(table)), statement.if_exists)
    text = context.property_value(statement.comment)
    if not isinstance(text, str):
        raise errors.invalid_value(statement.comment.span.text, "COMMENT")
    comment = actions.SetComment(column, text)
    return alter_table(context, actions.AlterTable(target, (comment,)))


def _annotate(context: Context, item: CatalogObject, changes: Sequence[actions.Action]) -> None:
    """It takes no lock, as no row depends on a comment, a tag or a policy."""
    if not isinstance(item, (Table, View)):
        raise errors.wrong_object_type(item.kind, Table.kind)
    annotate = _annotator(context, changes)

    def change(edit: Edit) -> None:
        current = edit.current(item)
        annotated = edit.alter(current, columns=annotate(current.columns))
        edit.put(attachments.after_actions(context, annotated, changes))

    context.edit(change)


def _annotator(
    context: Context, changes: Sequence[actions.Action]
) -> Callable[[Sequence[AnyColumn]], tuple[AnyColumn, ...]]:
    """A function that gives columns the comments and tags that are among the changes."""
    tags = {each: tag_values(context, each.tags) for each in changes if isinstance(each, actions.SetTags)}

    def annotate(columns: Sequence[AnyColumn]) -> tuple[AnyColumn, ...]:
        by_name = {column.name: column for column in columns}
        for change in (each for each in changes if isinstance(each, _ANNOTATIONS)):
            column = by_name.get(change.column)
            if column is None:
                raise errors.invalid_identifier(display(change.column))
            if isinstance(change, actions.SetComment):
                by_name[column.name] = replace(column, comment=change.comment or None)
            else:
                by_name[column.name] = replace(column, tags=with_tags(column.tags, tags[change]))
        return tuple(by_name.values())

    return annotate


def _shape(table: Table) -> list[tuple[str, DataType, int]]:
    return [(column.name, column.type, column.slot) for column in table.columns]


def alter(
    context: Context, table: Table, changes: Sequence[actions.Action], *edits: Callable[[Edit], None]
) -> None:
    """The stored table and the catalog change in one DuckDB transaction, so no crash can part them."""
    context.lock(table)
    before = context.catalog.live(Table, table.id) or table
    alteration = Alteration(context, before)
    for action in changes:
        apply(action, alteration)
    altered = alteration.table
    annotate = _annotator(context, changes)
    counters = sequences.identity_sequences(altered, alteration.added)

    def change(edit: Edit) -> None:
        latest = {column.slot: column for column in edit.current(table).columns}
        columns = [_with_annotations_of(latest.get(each.slot, each), each) for each in altered.columns]
        saved = edit.alter(
            table,
            columns=annotate(columns),
            slots_used=altered.slots_used,
            reshaped_at_version=before.reshaped_at_version
            if _shape(altered) == _shape(before)
            else edit.version,
            constraints=constraints.with_lapsed_keys(edit.catalog, before, altered),
            cluster_by=altered.cluster_by,
            reclustering_suspended=altered.reclustering_suspended,
            search_optimization=altered.search_optimization,
        )
        edit.put(attachments.after_actions(context, saved, changes))
        if not set(before.constraints) <= set(saved.constraints):
            constraints.drop_orphaned_foreign_keys(edit, altered)
        for counter in counters:
            edit.put(counter)
        for further in edits:
            further(edit)

    if alteration.steps:
        with context.changing_layout(table) as connection:
            stored = context.store.tables.get(table.id)
            if stored is None:  # another session dropped it for good
                raise errors.cannot_be_performed()
            for step in alteration.steps:
                step(connection, stored)
            sequences.create_storage(connection, *counters)
            context.account.commit(connection, edits=[change])
    else:
        context.edit(change)


def _with_annotations_of(latest: TableColumn, column: TableColumn) -> TableColumn:
    """Comments and tags are set without the table's lock, so another session may just have changed them."""
    return replace(column, comment=latest.comment, tags=latest.tags)
