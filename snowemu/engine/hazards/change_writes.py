"""What a DML statement does with each kind of change that reaches it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.resolver import Resolver
from snowemu.engine.catalog.streams import Stream
from snowemu.engine.hazards.change_flow import Change, ChangeFlow, Names, Row
from snowemu.engine.hazards.change_values import Truth, Unknown, Value, truth_of, value_of
from snowemu.engine.parser import syntax
from snowemu.engine.parser.grammar import Statement
from snowemu.engine.parser.statements import dml
from snowemu.engine.parser.statements.tables import CreateTable
from snowemu.engine.runtime.context import Context


@frozen
class Write:
    """What one clause of a statement may do with one change. `action` is INSERT, UPDATE or DELETE."""

    row: Row
    action: str
    clause: int
    fires: Truth
    values: tuple[Value, ...]

    @property
    def is_certain(self) -> bool:
        """Whether it happens, for some data at least."""
        return self.row.is_certain and self.fires is not Unknown.MIXED

    def is_like(self, other: Write) -> bool:
        """Whether the target cannot tell which of the two changes was written."""
        ours, theirs = ((each.row.stream.id, each.clause, each.values) for each in (self, other))
        is_known = Unknown.MIXED not in (self.fires, *self.values)
        return ours == theirs and is_known and self.row.has_data


def writes_of(context: Context, change: Change, statement: Statement, names: Names) -> list[Write]:
    flow = ChangeFlow(context, change)
    match statement:
        case dml.Insert(source=source) | CreateTable(query=source):
            return [
                Write(row, "INSERT", 0, True, _values(context, (), row))
                for row in flow.through(source, names)
            ]
        case dml.MultiInsert():
            rows = flow.through(statement.query, names)
            return [write for row in rows for write in _inserts(context, statement, row)]
        case dml.Merge():
            rows = flow.passing(statement.on, flow.through(statement.source, names))
            return [write for row in rows for write in _merges(context, statement, row)]
        case dml.Update() | dml.Delete():
            action = "UPDATE" if isinstance(statement, dml.Update) else "DELETE"
            rows = flow.passing(statement.where, flow.through(statement.source, names))
            return [Write(row, action, 0, True, ()) for row in (*rows, *flow.picking(statement.where, names))]
    return []


def streams_merged_twice(context: Context, merge: dml.Merge, resolver: Resolver) -> list[Stream]:
    """Those for which the old half of an update surely changes a target row, and the new half may."""

    def matches(change: Change) -> list[Write]:
        writes = writes_of(context, change, merge, Names(resolver))
        return [each for each in writes if each.action != "INSERT" and each.is_certain]

    old = {each.row.stream.id: each.row.stream for each in matches(Change.OLD_HALF) if each.fires is True}
    new = {each.row.stream.id for each in matches(Change.NEW_HALF)} if old else set()
    return [stream for key, stream in old.items() if key in new]


def _merges(context: Context, merge: dml.Merge, row: Row) -> Iterator[Write]:
    """Of the WHEN MATCHED clauses, and of the others, only the first that holds is applied."""
    settled: set[bool] = set()
    for number, clause in enumerate(merge.clauses):
        is_matched = clause.action != "INSERT"
        fires = is_matched not in settled and truth_of(context, clause.condition, row.columns)
        if fires is True:
            settled.add(is_matched)
        if fires is not False:
            yield Write(row, clause.action, number, fires, _values(context, clause.values, row))


def _inserts(context: Context, insert: dml.MultiInsert, row: Row) -> Iterator[Write]:
    earlier: list[Truth] = []
    branches: list[tuple[Truth, tuple[dml.InsertInto, ...]]] = []
    for condition, targets in insert.branches:
        truth = truth_of(context, condition, row.columns)
        branches.append((_unless(earlier, truth) if insert.first_only else truth, targets))
        earlier.append(truth)
    branches.append((_unless(earlier, True), insert.otherwise))
    clauses = [(fires, target) for fires, targets in branches for target in targets]
    for number, (fires, target) in enumerate(clauses):
        if fires is not False:
            yield Write(row, "INSERT", number, fires, _values(context, target.values, row))


def _unless(earlier: Sequence[Truth], truth: Truth) -> Truth:
    if truth is False or True in earlier:
        return False
    return Unknown.MIXED if Unknown.MIXED in earlier else truth


def _values(context: Context, written: Sequence[syntax.Expression], row: Row) -> tuple[Value, ...]:
    """A clause with no list of values takes the whole row."""
    if not written:
        return tuple(row.columns.values())
    return tuple(value_of(context, each, row.columns) for each in written)
