"""Columns that Jinja would write into a select list, if the tables that it looks at had more to show."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sqlglot import exp

from snowemu import stack
from snowemu.sources.inference import uses
from snowemu.sources.inference.expressions import term_of
from snowemu.sources.inference.scopes import Scope, stored_name
from snowemu.sources.inference.shapes import OpenColumns, Shape, Star, open_stars, tables_of
from snowemu.sources.inference.slots import Draft, add_once
from snowemu.sources.inference.terms import TRUE, Either, Option, Term


class ListedColumns(OpenColumns):
    """Those that a macro such as `dbt_utils.star` or `union_relations` takes from its inputs."""

    is_written = False

    def __init__(self, inputs: Sequence[Shape]) -> None:
        self._inputs = inputs
        self.tables = tables_of(inputs)
        self._order: Sequence[str] = ()
        self._terms: dict[str, Term] = {}
        self._may_have: dict[str, bool] = {}

    @stack.recursive
    def may_have(self, name: str) -> bool:
        if name not in self._may_have:
            self._may_have[name] = any(
                shape.find(name) or open_stars([shape], name) for shape in self._inputs
            )
        return self._may_have[name]

    @stack.recursive
    def add(self, name: str) -> Term:
        if name not in self._terms:
            terms = [shape.column(name) for shape in self._inputs]
            uses.meet(terms)
            self._terms[name] = Either([Option(TRUE, term) for term in terms], ranked=False)
        return self._terms[name]

    @stack.recursive
    def arrange(self, names: Sequence[str]) -> None:
        if names != self._order:
            self._order = names
            for shape in self._inputs:
                shape.arrange(names)


@dataclass(frozen=True)
class _Naming:
    prefix: str
    suffix: str


class PivotedColumns(OpenColumns):
    """Those that a macro such as `dbt_utils.pivot` names after the values of a column."""

    is_written = False

    def __init__(self, namings: dict[_Naming, Term], scope: Scope) -> None:
        self._namings, self._wanted = namings, scope.survey.pivoted_values

    def _value(self, name: str) -> tuple[str, Term] | None:
        """By the naming that explains most of the name."""
        found = []
        for naming, column in self._namings.items():
            match = re.fullmatch(f"{re.escape(naming.prefix)}(.+){re.escape(naming.suffix)}", name)
            if match:
                found.append((match[1].lower(), column))
        return min(found, key=lambda each: len(each[0]), default=None)

    def may_have(self, name: str) -> bool:
        return self._value(name) is not None

    def add(self, name: str) -> Term:
        value, column = self._value(name) or ("", Term())
        for slot in column.carried:
            if isinstance(slot.table, Draft):
                add_once(self._wanted.setdefault((slot.table.name, slot.path), []), value)
        return Term()


def unwritten_stars(select: exp.Select, rows: Shape, scope: Scope) -> list[Star]:
    stars = []
    if scope.survey.jinja.reads_values and (namings := _namings(select, scope)):
        stars.append(Star(PivotedColumns(namings, scope)))
    if scope.survey.jinja.lists_columns and not select.is_star:
        stars.append(Star(ListedColumns([rows])))
    return stars


def placeholders(query: exp.Expr) -> dict[str, str]:
    """The names and types of the NULLs that a macro writes for the columns which its input lacks."""
    found: dict[str, str] = {}
    for select in query.find_all(exp.Select):
        nulls = [item for item in select.expressions if _is_typed_null(item)]
        is_alone = select.args.get("from_") and not (select.is_star or select.find_ancestor(exp.SetOperation))
        if is_alone and 2 * len(nulls) > len(select.expressions):
            found |= {stored_name(item.args["alias"]): item.this.to.sql("snowflake") for item in nulls}
    return found


def _is_typed_null(item: exp.Expr) -> bool:
    return isinstance(item, exp.Alias) and isinstance(item.this, exp.Cast) and item.this.this == exp.null()


def _namings(select: exp.Select, scope: Scope) -> dict[_Naming, Term]:
    found = {}
    for item in select.expressions:
        test = item.find(exp.EQ) if isinstance(item, exp.Alias) else None
        if test and test.expression.is_string:
            value, name = test.expression.name.upper(), item.alias.upper()
            written = value if value in name else re.sub(r"\W+", "_", value)
            prefix, is_there, suffix = name.partition(written or " ")
            if is_there and _Naming(prefix, suffix) not in found:
                found[_Naming(prefix, suffix)] = term_of(test.this, scope)
    return found
