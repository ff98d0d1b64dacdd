"""The checks that a body passes on every change of the streams that it consumes, and each as what it is.

A stream is judged by all of the body's statements together, since one may handle what another leaves out.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.names import Name
from snowemu.engine.catalog.relations import Relation, Table, View
from snowemu.engine.catalog.streams import Stream
from snowemu.engine.hazards import findings, problems, references
from snowemu.engine.hazards.actors import is_managed
from snowemu.engine.hazards.bodies import Action, Body
from snowemu.engine.hazards.body_checks import Problems
from snowemu.engine.hazards.change_flow import Change, Names, Row, renamed
from snowemu.engine.hazards.change_writes import Write, writes_of
from snowemu.engine.parser import syntax
from snowemu.engine.parser.statements import dml
from snowemu.engine.parser.statements.tables import CreateTable
from snowemu.engine.runtime.context import Context


@frozen
class _Use:
    """What one statement does with the changes of one stream."""

    action: Action
    writes: dict[Change, list[Write]]

    def __getitem__(self, change: Change) -> list[Write]:
        return self.writes.get(change, [])


def in_body(context: Context, body: Body) -> Problems:
    streams = {each.id: each for action in body.actions for each in action.consumes if not is_managed(each)}
    if not streams:
        return
    for key, uses in _uses(context, body).items():
        if stream := streams.get(key):
            yield from _deletes(body, stream, uses)
            yield from _discards(context, body, stream, uses)


def _uses(context: Context, body: Body) -> dict[int, list[_Use]]:
    """By stream. A staging table is no use of its own, but holds changes for the statements after it."""
    uses: dict[int, list[_Use]] = defaultdict(list)
    staged: dict[Change, dict[Name, list[Row]]] = {change: {} for change in Change}
    for place, action in enumerate(body.actions):
        stage = _staging_table(body, place)
        by_stream: dict[int, dict[Change, list[Write]]] = defaultdict(dict)
        for change, held in staged.items():
            writes = writes_of(context, change, action.statement, Names(action.place.resolver, held))
            if stage:
                held[stage] = held.get(stage, []) + _as_stored(action, [each.row for each in writes])
                continue
            for write in writes:
                by_stream[write.row.stream.id].setdefault(change, []).append(write)
        for key, by_change in by_stream.items():
            uses[key].append(_Use(action, by_change))
    return uses


def _staging_table(body: Body, place: int) -> Name | None:
    """The target of a statement, if that is temporary, or starts empty on each run and is read later."""
    action = body.actions[place]
    if not isinstance(action.statement, (dml.Insert, CreateTable)) or not (name := _target(action)):
        return None
    creations = [each for each in body.actions if isinstance(each.statement, CreateTable)]
    if any(each.is_temporary and _target(each) == name for each in creations):
        return name
    is_emptied = any(_empties(each) and _target(each) == name for each in body.actions)
    later = references.table_names(tuple(each.statement for each in body.actions[place + 1 :]))
    return name if is_emptied and any(references.written_name(each.name) == name for each in later) else None


def _empties(action: Action) -> bool:
    match action.statement:
        case dml.Truncate() | CreateTable() | dml.Insert(overwrite=True) | dml.Delete(where=None):
            return True
    return False


def _target(action: Action) -> Name | None:
    statement = action.statement
    names = (
        [statement.head.name] if isinstance(statement, CreateTable) else references.target_names(statement)
    )
    return references.written_name(names[0]) if names else None


def _as_stored(action: Action, rows: list[Row]) -> list[Row]:
    statement = action.statement
    if not isinstance(statement, dml.Insert):
        return rows
    listed = [part for column in statement.columns for part in column.parts[-1:]]
    declared = [column.name for table in action.targets for column in table.columns]
    query = statement.source if isinstance(statement.source, syntax.Query) else None
    return renamed(rows, query, listed or declared or None)


def _deletes(body: Body, stream: Stream, uses: Sequence[_Use]) -> Problems:
    for use in uses:
        statement, who = use.action.statement, body.who(use.action.place)
        if not isinstance(statement, dml.Merge):
            if _inserts_deleted_rows(use):
                problem = f"In {who}, {problems.excerpt(statement)} inserts its DELETE rows like any other."
                yield findings.DELETES_AS_DATA, stream, problem
        elif _keeps_a_copy(use):
            writers = [each for each in uses if _share_a_target(each.action, use.action)]
            if not any(map(_applies_deletes, writers)):
                target = statement.target.table.span.text
                problem = f"In {who}, the MERGE into {target} applies inserts and updates, but no deletes."
                yield findings.MERGE_IGNORES_DELETES, stream, problem


def _inserts_deleted_rows(use: _Use) -> bool:
    """A log that marks its deletes may well give both halves of an update one mark."""
    old, new = (
        (Change.DELETED, Change.INSERTED) if use[Change.DELETED] else (Change.OLD_HALF, Change.NEW_HALF)
    )
    inserts = [write for write in use[old] if write.action == "INSERT" and write.is_certain]
    return any(write.is_like(other) for write in inserts for other in use[new])


def _keeps_a_copy(merge: _Use) -> bool:
    """One that can delete for an inserted row reads a log, whose own rows say what is deleted."""
    for_new_rows = {each.action for each in merge[Change.INSERTED]}
    updates = any(each.action == "UPDATE" for each in merge[Change.NEW_HALF])
    return updates and "INSERT" in for_new_rows and "DELETE" not in for_new_rows


def _share_a_target(one: Action, other: Action) -> bool:
    return _target(one) == _target(other) or any(each in other.targets for each in one.targets)


def _applies_deletes(use: _Use) -> bool:
    """A joined table may show that the row is gone, where the metadata does not."""
    others = [*use[Change.INSERTED], *use[Change.NEW_HALF]]
    for write in use[Change.DELETED]:
        sees_the_source = write.row.stream.source_id in _ids_read(use.action)
        if write.action == "DELETE" or sees_the_source or not any(map(write.is_like, others)):
            return True
    return False


def _ids_read(action: Action) -> set[int]:
    return {each.id for each in references.relations_read(action.statement, action.place.resolver)}


def _discards(context: Context, body: Body, stream: Stream, uses: Sequence[_Use]) -> Problems:
    """Only if no path, such as one to a table of rejects, takes all of the rows."""
    harmless = _harmless_partners(context, body, stream)
    found = []
    for use in uses:
        where = f"In {body.who(use.action.place)}, {problems.excerpt(use.action.statement)}"
        for row in (each.row for each in use[Change.INSERTED]):
            partners = [
                each for each in row.must_match if not isinstance(each, View) and each.id not in harmless
            ]
            if row.cut_by:
                problem = f"{where} takes only some of its rows, with {row.cut_by}."
                found.append((findings.LIMITED_CONSUME, stream, problem))
            if partners and row.has_data:
                names = ", ".join(map(context.catalog.qualified_name, partners))
                problem = f"{where} leaves out its rows that have no match in {names}."
                found.append((findings.JOIN_DROPS_CHANGES, stream, problem))
            elif not row.cut_by:
                return
    yield from found


def _harmless_partners(context: Context, body: Body, stream: Stream) -> set[int]:
    """The tables that the body writes, those whose late rows it meets through their own streams, and those
    that a foreign key promises a match in.
    """
    harmless = set(_referenced_ids(context.catalog.live(Relation, stream.source_id)))
    for action in body.actions:
        harmless.update(table.id for table in action.targets)
        harmless.update(key for each in action.consumes for key in each.table_ids)
    return harmless


def _referenced_ids(source: Relation | None) -> Iterator[int]:
    for key in source.constraints if isinstance(source, Table) else ():
        if key.referenced_table_id:
            yield key.referenced_table_id
