"""Reads a query into its shape."""

from __future__ import annotations

from dataclasses import replace

from sqlglot import exp

from snowemu import stack
from snowemu.sources.inference import uses
from snowemu.sources.inference.assertions import note_hierarchy
from snowemu.sources.inference.expressions import condition_of, term_of
from snowemu.sources.inference.from_clause import Rows, column_aliases, read_from
from snowemu.sources.inference.jinja_output import unwritten_stars
from snowemu.sources.inference.scopes import Scope, stored_name
from snowemu.sources.inference.set_operations import combine
from snowemu.sources.inference.shapes import Item, Shape
from snowemu.sources.inference.terms import AllOf, Key, Term


@stack.recursive
def read_query(query: exp.Expr, outer: Scope) -> Shape:
    scope = _with_common_tables(query, outer)
    if isinstance(query, exp.Subquery):
        return read_query(query.this, scope)
    if isinstance(query, exp.SetOperation):
        return combine(query, scope)
    if isinstance(query, exp.Select):
        return _read_select(query, scope.inner())
    return Shape.unknown()


def _with_common_tables(query: exp.Expr, outer: Scope) -> Scope:
    clause = query.args.get("with_")
    if clause is None:
        return outer
    scope = replace(outer, common_tables=dict(outer.common_tables))
    for table in clause.expressions:
        name, names = stored_name(table.args["alias"].this), column_aliases(table)
        body = table.this.unnest()
        if _reads_itself(body, name) and (clause.recursive or name not in scope.common_tables):
            scope.common_tables[name] = read_query(body.this, scope).renamed(names)
            step = read_query(body.expression, scope)
            note_hierarchy(AllOf(step.joins))
            for (_, first), (_, later) in zip(scope.common_tables[name].listed, step.listed, strict=False):
                uses.meet((first, later))
        else:
            shape = read_query(table.this, scope)
            scope.common_tables[name] = shape.renamed(names) if names else shape
    return scope


def _reads_itself(body: exp.Expr, name: str) -> bool:
    if not isinstance(body, exp.Union):
        return False
    tables = body.expression.find_all(exp.Table)
    return any(not table.db and table.name.upper() == name.upper() for table in tables)


def _read_select(select: exp.Select, scope: Scope) -> Shape:
    rows = read_from(select, scope)
    items: list[Item] = []
    for written in select.expressions:
        items += _read_item(written, rows, scope)
    items += unwritten_stars(select, Shape(rows.items), scope)
    conditions = list(rows.conditions)
    joins, last_filter = list(rows.joins), None
    for clause in ("where", "having", "qualify"):
        if filtering := select.args.get(clause):
            last_filter = condition_of(filtering.this, scope)
            conditions.append(last_filter)
            if clause == "where" and len(scope.tables) > 1:
                joins.append(last_filter)
    if hierarchy := select.args.get("connect"):
        note_hierarchy(condition_of(hierarchy.args["connect"], scope))
        conditions += [condition_of(start, scope)] if (start := hierarchy.args.get("start")) else []
    if order := select.args.get("order"):
        term_of(order, scope)
    groups = _groups(select, items, scope)
    if key := _only_key(select, items):
        items = [
            (key, Key(item[1])) if isinstance(item, tuple) and item[0] == key else item for item in items
        ]
        return Shape(items, AllOf(conditions), filter=last_filter, groups=groups)
    return Shape(items, AllOf(conditions), [shape for _, shape in scope.tables], joins, last_filter, groups)


def _groups(select: exp.Select, items: list[Item], scope: Scope) -> list[Term]:
    group = select.args.get("group")
    if group is None:
        return []
    listed = [item[1] for item in items if isinstance(item, tuple)]
    if group.args.get("all"):
        pairs = zip(select.expressions, listed, strict=False)
        return [term for written, term in pairs if not written.find(exp.AggFunc)]
    found = []
    for key in group.iter_expressions():
        is_position = key.is_int and 1 <= int(key.name) <= len(listed)
        found.append(listed[int(key.name) - 1] if is_position else term_of(key, scope))
    return found


def _read_item(written: exp.Expr, rows: Rows, scope: Scope) -> list[Item]:
    if isinstance(written, exp.Star):
        return _read_star(written, Shape(rows.items), scope)
    if isinstance(written, exp.Column) and isinstance(written.this, exp.Star):
        qualifier = stored_name(written.args["table"])
        shape = next((shape for alias, shape in scope.tables if alias == qualifier), Shape.unknown())
        return _read_star(written.this, shape, scope)
    term = term_of(written.unalias(), scope)
    if isinstance(written, exp.Alias):
        name = stored_name(written.args["alias"])
        scope.aliases[name] = term
        return [(name, term)]
    return [(stored_name(written) if isinstance(written, exp.Column) else "", term)]


def _read_star(star: exp.Star, shape: Shape, scope: Scope) -> list[Item]:
    dropped = [stored_name(column) for column in star.args.get("except_") or ()]
    replaced: dict[str, tuple[str, Term]] = {}
    for each in star.args.get("replace") or ():
        name = stored_name(each.args["alias"])
        replaced[name] = (name, term_of(each.this, scope))
    for each in star.args.get("rename") or ():
        name = stored_name(each.this)
        term = replaced[name][1] if name in replaced else shape.column(name)
        replaced[name] = (stored_name(each.args["alias"]), term)
    for name in (*dropped, *replaced):
        shape.column(name)
    if shape.stars:
        return [*shape.without([*dropped, *replaced]), *replaced.values()]
    return [replaced.get(name, (name, term)) for name, term in shape.listed if name not in dropped]


def _only_key(select: exp.Select, items: list[Item]) -> str | None:
    """The name of the column that the query gives one row for each value of, if there is such a column."""
    keys: list[exp.Expr] = []
    if group := select.args.get("group"):
        keys = group.expressions
        if group.args.get("all"):
            keys = [each.unalias() for each in select.expressions if not each.find(exp.AggFunc)]
    elif select.args.get("distinct"):
        keys = [each.unalias() for each in select.expressions]
    elif (qualify := select.args.get("qualify")) and (number := qualify.find(exp.RowNumber)):
        keys = (number.parent and number.parent.args.get("partition_by")) or []
    if len(keys) != 1 or select.is_star:
        return None
    for position, (written, item) in enumerate(zip(select.expressions, items, strict=False), 1):
        is_key = keys[0] == written.unalias() or keys[0].name.upper() in (
            str(position),
            written.alias.upper(),
        )
        if is_key and keys[0].name and isinstance(item, tuple):
            return item[0]
    return None
