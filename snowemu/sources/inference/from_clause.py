"""Reads the tables and joins of a FROM clause."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from sqlglot import exp

from snowemu import stack
from snowemu.engine import Name, parse_name, types
from snowemu.exceptions import Error
from snowemu.sources.inference import uses
from snowemu.sources.inference.expressions import condition_of, term_of
from snowemu.sources.inference.functions.documents import follow_path
from snowemu.sources.inference.functions.text import split_into
from snowemu.sources.inference.scopes import Scope, stored_name
from snowemu.sources.inference.shapes import Item, Shape, merged
from snowemu.sources.inference.terms import (
    TRUE,
    Comparison,
    Either,
    IsNull,
    Literal,
    Match,
    Not,
    Option,
    Term,
)


@dataclass
class Rows:
    """What a FROM clause gives. `items` are what a bare star stands for."""

    items: list[Item] = field(default_factory=list)
    conditions: list[Term] = field(default_factory=list)
    joins: list[Term] = field(default_factory=list)


def read_from(select: exp.Select, scope: Scope) -> Rows:
    rows = Rows()
    if clause := select.args.get("from_"):
        # ON may name an alias of the select list, which is then no source's column.
        scope.aliases = {name: Term() for name in _new_names(select)} if select.args.get("joins") else {}
        _add(clause.this, None, rows, scope)
        for join in select.args.get("joins") or ():
            _add(join.this, join, rows, scope)
        scope.aliases = {}
    return rows


def _new_names(select: exp.Select) -> list[str]:
    found = []
    for item in select.expressions:
        if isinstance(item, exp.Alias):
            read = {column.name.upper() for column in item.find_all(exp.Column)}
            if item.alias.upper() not in read:
                found.append(stored_name(item.args["alias"]))
    return found


def column_aliases(table: exp.Expr) -> list[str]:
    alias = table.args.get("alias")
    return [stored_name(name) for name in alias.columns] if alias else []


@stack.recursive
def _add(table: exp.Expr, join: exp.Join | None, rows: Rows, scope: Scope) -> None:
    if isinstance(table, exp.Subquery) and not isinstance(table.unnest(), exp.Query | exp.Values):
        table = table.unnest()  # joins in parentheses
    if isinstance(table, exp.Subquery) and table.this.args.get("joins") and not table.this.args.get("from_"):
        table = table.this
    shape = _shape_of(table, replace(scope, aliases={}))
    if names := column_aliases(table):
        shape = shape.renamed(names)
    alias = _alias_of(table)
    for pivot in table.args.get("pivots") or ():
        shape, alias = _pivoted(shape, pivot, scope), _alias_of(pivot) or alias
    _join(alias, shape, join, rows, scope)
    for nested in table.args.get("joins") or ():
        _add(nested.this, nested, rows, scope)


def _alias_of(table: exp.Expr) -> str:
    alias = table.args.get("alias")
    if alias and alias.this:
        return stored_name(alias.this)
    return stored_name(table.this) if isinstance(table.this, exp.Identifier) else ""


def _join(alias: str, shape: Shape, join: exp.Join | None, rows: Rows, scope: Scope) -> None:
    before = Shape(rows.items)
    shared = [stored_name(name) for name in (join and join.args.get("using")) or ()]
    if join and join.method == "NATURAL":
        shared = [name for name in before.names() if shape.find(name)]
    pairs = [(scope.column(None, name), shape.column(name)) for name in shared]
    for left, right in pairs:
        uses.compared("=", left, right)
    tests: list[Term] = [Comparison("=", left, right) for left, right in pairs]
    scope.tables.append((alias, shape))
    for part in ("on", "match_condition"):
        if join and (written := join.args.get(part)):
            tests.append(condition_of(written, scope))
    matches = Match(tests, shape.exists)
    rows.joins.append(matches.tests)
    if join and (join.side in ("LEFT", "FULL") or join.method == "ASOF"):
        shape = shape.outer_joined(matches)
        scope.tables[-1] = (alias, shape)
    else:
        rows.conditions.append(matches)
    keys = [(name, left) for name, (left, _) in zip(shared, pairs, strict=True)]
    rows.items = [*keys, *before.without(shared), *shape.without(shared)]


def _shape_of(table: exp.Expr, scope: Scope) -> Shape:
    if isinstance(table, exp.Values):
        return _values(table, scope)
    if isinstance(table, exp.Query):
        return scope.subquery(table)
    inner = table.this
    if isinstance(inner, exp.Query):
        return scope.subquery(inner)
    if isinstance(inner, exp.Explode):
        return _flattened(inner, scope)
    if isinstance(inner, exp.SplitToTable):
        piece = split_into(term_of(inner.this, scope), term_of(inner.expression, scope), 1)
        return Shape([("SEQ", Term(types.INTEGER)), ("INDEX", Term(types.INTEGER)), ("VALUE", piece)])
    if isinstance(inner, exp.Generator):
        return Shape()
    if name := _name_of(table):
        if len(name) == 1 and name[0] in scope.common_tables:
            return scope.common_tables[name[0]]
        return scope.survey.relation(name)
    if isinstance(inner, exp.Expr):
        term_of(inner, scope)
    return Shape.unknown()


def _name_of(table: exp.Expr) -> Name | None:
    if isinstance(table.this, exp.Identifier):
        catalog, schema = table.args.get("catalog"), table.args.get("db")
        if catalog and not schema:
            return stored_name(catalog), "PUBLIC", stored_name(table.this)
        return tuple(stored_name(part) for part in (catalog, schema, table.this) if part)
    text = table.this.this if isinstance(table.this, exp.DynamicIdentifier) else table.this
    try:
        return parse_name(text.name) if isinstance(text, exp.Literal) else None
    except Error:
        return None


def _values(values: exp.Values, scope: Scope) -> Shape:
    rows = [[term_of(cell, scope) for cell in row.expressions] for row in values.expressions]
    items: list[Item] = []
    for number, cells in enumerate(zip(*rows, strict=False), 1):
        items.append((f"COLUMN{number}", Either([Option(TRUE, cell) for cell in cells], ranked=False)))
    return Shape(items)


def _reads_keys(call: exp.Explode) -> bool:
    select, alias = call.find_ancestor(exp.Select), call.parent.alias.upper() if call.parent else ""
    columns = select.find_all(exp.Column) if select else ()
    return any(column.name.upper() == "KEY" and column.table.upper() in ("", alias) for column in columns)


def _flattened(call: exp.Explode, scope: Scope) -> Shape:
    arguments = {}
    for position, argument in enumerate((call.this, *call.expressions)):
        if isinstance(argument, exp.Kwarg):
            arguments[argument.this.name.upper()] = term_of(argument.expression, scope)
        elif position == 0:
            arguments["INPUT"] = term_of(argument, scope)
    document, path = arguments.get("INPUT", Term()), arguments.get("PATH")
    if isinstance(path, Literal) and isinstance(path.value, str):
        document = follow_path(document, path.value)
    value = uses.member(document, None)
    if _reads_keys(call):
        uses.as_object(document)
    number, text = Term(types.INTEGER), Term(types.TEXT)
    columns = {"SEQ": number, "KEY": text, "PATH": text, "INDEX": number, "VALUE": value, "THIS": document}
    return Shape(list(columns.items()), TRUE if "OUTER" in arguments else Not(IsNull(document)))


def _pivoted(shape: Shape, pivot: exp.Pivot, outer: Scope) -> Shape:
    choices = pivot.fields[0]
    name = stored_name(choices.this)
    if pivot.unpivot:
        names = [
            stored_name(each.this if isinstance(each, exp.PivotAlias) else each)
            for each in choices.expressions
        ]
        value = merged([shape] * len(names), [shape.column(each) for each in names])
        label = Either([Option(TRUE, Literal(each)) for each in names], ranked=False)
        items = [*shape.without(names), (name, label), (stored_name(pivot.expressions[0]), value)]
    else:
        scope = outer.inner()
        scope.tables.append(("", shape))
        for each in choices.expressions:
            if isinstance(value := term_of(each.unalias(), scope), Literal):
                uses.compared("=", shape.column(name), value)
        shape.column(name)
        term_of(pivot.expressions[0], scope)
        read = [stored_name(column) for column in pivot.expressions[0].find_all(exp.Column)]
        items = [*shape.without([name, *read]), *Shape.unknown().items]
    result = replace(shape, items=items)
    names = column_aliases(pivot)
    return result.renamed(names) if names else result
