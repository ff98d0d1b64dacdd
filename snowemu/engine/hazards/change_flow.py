"""Follows one kind of change from a stream through a query, noting what may discard it on the way."""

from __future__ import annotations

import enum
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field, replace

from snowemu import stack
from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.names import Name
from snowemu.engine.catalog.relations import Relation, Table, View
from snowemu.engine.catalog.resolver import Resolver
from snowemu.engine.catalog.streams import Stream
from snowemu.engine.compiler import expr, registry
from snowemu.engine.compiler.binder.relations import parse_query
from snowemu.engine.hazards import references
from snowemu.engine.hazards.change_values import ANY_COLUMN, Columns, Unknown, Value, truth_of, value_of
from snowemu.engine.hazards.references import nodes_in
from snowemu.engine.parser import syntax
from snowemu.engine.runtime.context import Context


class Change(enum.Enum):
    """The kinds of row in a stream, by METADATA$ACTION and METADATA$ISUPDATE."""

    INSERTED = ("INSERT", False)
    DELETED = ("DELETE", False)
    OLD_HALF = ("DELETE", True)
    NEW_HALF = ("INSERT", True)


@frozen
class Row:
    """One change on its way."""

    stream: Stream
    columns: Columns
    alias: str = ""
    is_certain: bool = True
    """False once it may have been left out, or combined with others, by a means that cannot be evaluated."""
    has_data: bool = True
    """False if the change only picks rows of other tables."""
    is_joined: bool = False
    cut_by: str | None = None
    """The clause that lets only some of the rows through."""
    must_match: tuple[Relation, ...] = ()
    """What it is joined to in such a way that it is left out if it has no match."""

    def under(self, alias: str) -> Row:
        columns = {(alias, name): value for (_, name), value in self.columns.items()}
        return replace(self, columns=columns, alias=alias, is_joined=False)


@frozen
class Names:
    """What the names in FROM mean. `held` has the changes in each CTE and staging table, and `reads` the
    relations under each CTE.
    """

    resolver: Resolver
    held: Mapping[Name, list[Row]] = field(default_factory=dict)
    reads: Mapping[Name, list[Relation]] = field(default_factory=dict)
    views: tuple[int, ...] = ()

    def relations_in(self, node: syntax.Node) -> list[Relation]:
        found: list[Relation] = []
        for each in references.table_names(node):
            under = self.reads.get(each.name.parts)
            found += references.relations_read(each, self.resolver) if under is None else under
        return _distinct_relations(found)


class ChangeFlow:
    def __init__(self, context: Context, change: Change) -> None:
        self._context = context
        self._change = change

    @stack.recursive
    def through(
        self, node: syntax.Node | None, names: Names, where: syntax.Expression | None = None
    ) -> list[Row]:
        """The changes that come out of a query or a FROM item. `where` has the conditions of comma joins."""
        match node:
            case syntax.Query():
                return self._query(node, names)
            case syntax.Derived(query):
                return [row.under("") for row in self._query(query, names)]
            case syntax.TableName() if name := references.written_name(node.name):
                return [row.under(name[-1]) for row in self._named(name, names)]
            case syntax.Aliased(source, alias, columns):
                query_inside = source.query if isinstance(source, syntax.Derived) else None
                return [
                    row.under(alias) for row in renamed(self.through(source, names), query_inside, columns)
                ]
            case syntax.Sampled(source, size, in_rows):
                rows = self.through(source, names)
                return rows if not in_rows and self._constant(size) == 100 else _cut(rows, "SAMPLE")
            case syntax.Join():
                return self._join(node, names, where)
        return []

    def passing(self, condition: syntax.Expression | None, rows: Iterable[Row]) -> list[Row]:
        kept = []
        for row in rows:
            truth = truth_of(self._context, condition, row.columns)
            if truth is not False:
                kept.append(replace(row, is_certain=False) if truth is Unknown.MIXED else row)
        return kept

    def picking(self, condition: syntax.Expression | None, names: Names) -> list[Row]:
        """The changes that a condition's subqueries read, to pick other rows by."""
        found = []
        for node in syntax.walk(condition):
            if isinstance(node, (syntax.Quantified, syntax.Exists)):
                for row in self._query(node.query, names):
                    cut_by = row.cut_by if isinstance(node, syntax.Quantified) else None
                    found.append(Row(row.stream, {}, is_certain=False, has_data=False, cut_by=cut_by))
        return found

    def _named(self, name: Name, names: Names) -> list[Row]:
        if name in names.held:
            return names.held[name]
        item = references.find_relation(names.resolver, name)
        if isinstance(item, Stream) and (self._change is Change.INSERTED or not item.append_only):
            action, is_update = self._change.value
            metadata: Columns = {
                ("", "METADATA$ACTION"): expr.string(action),
                ("", "METADATA$ISUPDATE"): expr.TRUE if is_update else expr.FALSE,
            }
            return [Row(item, metadata)]
        if isinstance(item, View) and item.id not in names.views:
            query = parse_query(item.query)
            rows = self._query(query, Names(names.resolver.inside(item), views=(*names.views, item.id)))
            return renamed(rows, query, [column.name for column in item.columns])
        return []

    def _join(self, join: syntax.Join, names: Names, where: syntax.Expression | None) -> list[Row]:
        lefts, rights = (self.through(side, names, where) for side in (join.left, join.right))
        has_key = bool(join.using) or join.natural or _compares_columns(join.on or where)
        found = []
        for rows, other, keeping in ((lefts, join.right, ("LEFT", "ASOF")), (rights, join.left, ("RIGHT",))):
            is_kept = join.kind in ("FULL", *keeping)
            partners = names.relations_in(other) if rows and has_key and not is_kept else []
            for row in rows:
                is_self_join = row.stream in partners
                must_match = _distinct_relations([*row.must_match, *([] if is_self_join else partners)])
                is_certain = row.is_certain and not (lefts and rights)
                joined = replace(row, is_certain=is_certain, is_joined=True, must_match=tuple(must_match))
                found += self.passing(None if is_kept else join.on, [joined])
        return found

    @stack.recursive
    def _query(self, query: syntax.Query, names: Names) -> list[Row]:
        for each in query.common_tables:
            held = {
                **names.held,
                (each.name,): renamed(self._query(each.query, names), each.query, each.columns),
            }
            reads = {**names.reads, (each.name,): names.relations_in(each.query)}
            names = replace(names, held=held, reads=reads)
        match query.body:
            case syntax.Select() as select:
                rows = self._select(select, names)
            case syntax.SetOperation() as operation:
                rows = self._set_operation(operation, names)
            case inner:
                rows = self._query(inner, names)
        # CTEs that join one another would otherwise double the list at each step.
        return self._limited([row for place, row in enumerate(rows) if row not in rows[:place]], query)

    def _limited(self, rows: list[Row], query: syntax.Query) -> list[Row]:
        if rows and query.limit and (limit := self._constant(query.limit)) not in (None, ""):
            return [] if limit == 0 else _cut(rows, "LIMIT or TOP")
        if rows and query.offset and self._constant(query.offset) not in (None, "", 0):
            return _cut(rows, "OFFSET")
        return rows

    def _constant(self, node: syntax.Expression) -> object:
        value = value_of(self._context, node, {})
        return value.value if isinstance(value, expr.Literal) else value

    def _set_operation(self, operation: syntax.SetOperation, names: Names) -> list[Row]:
        first, *others = operation.branches
        rows, column_names = self._query(first, names), _column_names(first)
        for branch in others:
            later = self._query(branch, names)
            rows = rows + (later if operation.by_name else renamed(later, branch, column_names))
        if operation.operator == "UNION ALL":
            return rows
        return [replace(row, is_certain=False) for row in rows]

    def _select(self, select: syntax.Select, names: Names) -> list[Row]:
        rows = self.through(select.source, names, select.where)
        calls = list(syntax.calls_in(select.items))
        groups = bool(select.group_by or select.group_by_all)
        if not groups and any(_is_aggregate(call) and not call.over for call in calls):
            return []  # one row of totals
        combines_rows = groups or select.qualify or select.connect_by or any(call.over for call in calls)
        found = self.picking(select.where, names)
        for row in rows:
            output: dict[tuple[str, str], Value] = {}
            for place, item in enumerate(select.items):
                output |= self._item(item, place, {**output, **row.columns})
            for kept in self.passing(select.where, [replace(row, columns={**output, **row.columns})]):
                may_collapse = combines_rows or (select.distinct and not self._selects_metadata(select, row))
                is_certain, has_data = kept.is_certain and not may_collapse, self._selects_data(select, row)
                found.append(replace(kept, columns=output, is_certain=is_certain, has_data=has_data))
        return found

    def _item(self, item: syntax.SelectItem, place: int, columns: Columns) -> Columns:
        node = item.expression
        if isinstance(node, syntax.Star):
            new_names = dict(node.rename)
            kept = {
                ("", new_names.get(name, name)): value
                for (qualifier, name), value in columns.items()
                if name not in node.exclude and node.qualifier[-1:] in ((), (qualifier,))
            }
            return kept | {("", name): value_of(self._context, new, columns) for new, name in node.replace}
        value = value_of(self._context, node, columns)
        return {} if value is Unknown.DATA else {("", _item_name(item, place)): value}

    def _selects_metadata(self, select: syntax.Select, row: Row) -> bool:
        return any(self._item(item, 0, row.columns) != self._item(item, 0, {}) for item in select.items)

    def _selects_data(self, select: syntax.Select, row: Row) -> bool:
        source = self._context.catalog.get(row.stream.source_id)
        own = {column.name for column in source.columns} if isinstance(source, (Table, View)) else set()
        for node in syntax.walk(select.items) if row.has_data else ():
            if isinstance(node, syntax.Star) and node.qualifier[-1:] in ((), (row.alias,)):
                return True
            if isinstance(node, syntax.ColumnName) and (name := node.name.parts):
                is_own = name[-2] == row.alias if len(name) > 1 else name[0] in own
                if is_own or not row.is_joined:
                    return True
        return False


def renamed(rows: list[Row], query: syntax.Query | None, new_names: Sequence[str] | None) -> list[Row]:
    """With a query's columns named by position. None stands for names that are not known."""
    if not rows or (new_names is not None and not new_names):
        return rows
    old_names = _column_names(query) if query else None
    by_position = dict(zip(old_names or (), new_names or (), strict=False))
    found = []
    for row in rows:
        columns: dict[tuple[str, str], Value] = {}
        for (_, name), value in row.columns.items():
            new_name = by_position.get(name, name if name in (new_names or ()) else ANY_COLUMN)
            columns["", new_name] = Unknown.MIXED if new_name == ANY_COLUMN else value
        found.append(replace(row, columns=columns))
    return found


def _column_names(query: syntax.Query) -> list[str] | None:
    """None if a star hides them."""
    body = query.body
    while not isinstance(body, syntax.Select):
        body = body.branches[0] if isinstance(body, syntax.SetOperation) else body.body
    if any(isinstance(item.expression, syntax.Star) for item in body.items):
        return None
    return [_item_name(item, place) for place, item in enumerate(body.items)]


def _item_name(item: syntax.SelectItem, place: int) -> str:
    written = item.expression.name.parts if isinstance(item.expression, syntax.ColumnName) else ()
    return item.alias or (written[-1] if written else f"${place + 1}")


def _cut(rows: list[Row], clause: str) -> list[Row]:
    return [replace(row, cut_by=row.cut_by or clause, is_certain=False) for row in rows]


def _distinct_relations(relations: Iterable[Relation]) -> list[Relation]:
    return list({each.id: each for each in relations}.values())


def _compares_columns(condition: syntax.Expression | None) -> bool:
    for call in syntax.calls_in(condition):
        with_columns = [each for each in call.arguments if any(nodes_in(each, syntax.ColumnName))]
        if call.name.parts not in (("AND",), ("OR",)) and len(with_columns) > 1:
            return True
    return False


def _is_aggregate(call: syntax.Call) -> bool:
    function = registry.FUNCTIONS.get(".".join(call.name.parts))
    return bool(function and registry.Form.AGGREGATE in function.form)
