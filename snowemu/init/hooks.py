"""The statements of hooks that failed for want of a table or a column, as queries that name the same ones."""

from __future__ import annotations

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from snowemu.project.runs import NodeRun


class FailedHooks:
    def __init__(self) -> None:
        self.queries: list[exp.Expr] = []
        self._seen: set[str] = set()

    def learn_from(self, run: NodeRun) -> bool:
        """Whether it gave a new query."""
        if not (run.cause and run.cause.missing) or run.last_sql in self._seen:
            return False
        self._seen.add(run.last_sql)
        try:
            statements = sqlglot.parse(run.last_sql, "snowflake")
        except SqlglotError:
            return False
        found = list(filter(None, map(as_query, statements)))
        self.queries += found
        return bool(found)


def as_query(statement: exp.Expr | None) -> exp.Expr | None:
    if isinstance(statement, exp.Create):
        statement = statement.expression
    if isinstance(statement, exp.Query):
        return statement
    if isinstance(statement, exp.Insert) and isinstance(statement.expression, exp.Query | exp.Values):
        return _inserted(statement.this, statement.expression)
    if not isinstance(statement, exp.Update | exp.Delete):
        return None
    # Each assignment of an UPDATE reads as a comparison, which shows the same types.
    query = exp.select(*statement.expressions or ["1"]).from_(statement.this)
    other = statement.args.get("from_")
    others = [other.this] if other else statement.args.get("using") or []
    query.set("joins", [exp.Join(this=table) for table in others])
    query.set("where", statement.args.get("where"))
    return query


def _inserted(target: exp.Expr, rows: exp.Query | exp.Values) -> exp.Expr:
    """A union of the table and its new rows, whose columns must agree in the same way."""
    if isinstance(rows, exp.Values):
        rows = exp.select(*rows.expressions[0].expressions)
    if isinstance(target, exp.Schema):
        present = exp.select(*map(exp.column, target.expressions)).from_(target.this)
        return exp.union(present, rows, distinct=False)
    for position, item in enumerate(rows.selects, 1):
        if not (item.is_star or isinstance(item, exp.Alias | exp.Column)):
            item.replace(item.as_(f"column{position}"))
    return exp.union(exp.select("*").from_(target), rows, distinct=False)
