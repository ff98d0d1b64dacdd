"""GROUP BY and DISTINCT."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace

from snowemu import stack
from snowemu.engine.base import errors
from snowemu.engine.base.names import display
from snowemu.engine.base.registry import Registry
from snowemu.engine.compiler import expr, plan
from snowemu.engine.compiler.binder.scope import BoundRelation, inline_aliases
from snowemu.engine.compiler.conversions.comparisons import equality_key
from snowemu.engine.compiler.expr import Aggregate, Column, Expr
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.parser import syntax
from snowemu.exceptions import Error

MAX_GROUPING_SETS = 128

KeySets = list[tuple[Expr, ...]]

Continuation = Callable[[expr.Operation, expr.Operation], Expr | None]
"""Restates a chain that binds to one node, such as `a || b || c`, over a key that begins it."""

_CONTINUATIONS: Registry[str, Continuation] = Registry("continuation of", ("compiler.functions",))


def continues(operators: str) -> Callable[[Continuation], Continuation]:
    """Register the rule for chains of some operators. It gives None for any other chain."""

    def register(rule: Continuation) -> Continuation:
        _CONTINUATIONS[operators] = rule
        return rule

    return register


def is_grouped_aggregate(node: Expr) -> bool:
    return isinstance(node, Aggregate) and node.window is None


def terms_after(chain: Expr, key: Expr, operator: type[expr.Chain]) -> tuple[Expr, ...]:
    """What a chain adds to a key that begins it, if the operator joins the terms of both."""
    if not (isinstance(chain, operator) and isinstance(key, operator)):
        return ()
    count = len(key.terms)
    return chain.terms[count:] if chain.terms[:count] == key.terms else ()


def key_sets(items: Sequence[syntax.Expression], bind_key: Callable[[syntax.Expression], Expr]) -> KeySets:
    """The grouping sets that a GROUP BY list stands for; a plain list is one set."""
    sets: KeySets = [()]
    for item in items:
        alternatives = _sets_of(item, bind_key)
        _check_count(len(sets) * len(alternatives))
        sets = [(*left, *right) for left in sets for right in alternatives]
    return sets


@stack.recursive
def _sets_of(item: syntax.Expression, bind_key: Callable[[syntax.Expression], Expr]) -> KeySets:
    if isinstance(item, syntax.Row):
        return [tuple(map(bind_key, item.items))]
    if not isinstance(item, syntax.GroupingSets):
        return [(bind_key(item),)]
    members = [keys for each in item.items for keys in _sets_of(each, bind_key)]
    if item.kind == "GROUPING SETS":
        return members
    if item.kind == "ROLLUP":
        return [sum(members[:count], ()) for count in range(len(members), -1, -1)]
    _check_count(2 ** len(members))
    return [sum(choice, ()) for choice in itertools.product(*((keys, ()) for keys in members))]


def _check_count(count: int) -> None:
    if count > MAX_GROUPING_SETS:
        raise errors.compilation_error(
            None, "42601", f"Grouping sets exceed the maximum of {MAX_GROUPING_SETS}."
        )


class Grouping:
    """Restates expressions over the keys and aggregates of a group, then builds the plan that has them."""

    def __init__(self, source: BoundRelation, sets: KeySets) -> None:
        self._source = source
        self._input_columns = set(source.plan.columns)
        self._computed: list[tuple[Column, Expr]] = []
        self._aggregates: dict[Aggregate, Column] = {}
        self._key_columns: dict[Expr, Column] = {}
        self._key_values: dict[Expr, Expr] = {}
        self._sets = [tuple(dict.fromkeys(map(self._add_key, keys))) for keys in sets]
        self._in_select_list = False
        self._rewrite = expr.rewriter(self._replacement)

    def over_groups(self, value: Expr, *, in_select_list: bool = False) -> Expr:
        self._in_select_list = in_select_list
        return self._rewrite(value)

    def plan(self) -> Plan:
        keys = tuple(dict.fromkeys(self._key_columns.values()))
        aggregates = tuple((column, aggregate) for aggregate, column in self._aggregates.items())
        sets = tuple(self._sets) if len(self._sets) > 1 else None
        return plan.Group(plan.extend(self._source.plan, self._computed), keys, aggregates, sets)

    def _add_key(self, written: Expr) -> Column:
        value = inline_aliases(written)
        if value not in self._key_columns:
            key = equality_key(value)
            if isinstance(key, Column) and key in self._input_columns:
                column = key
            else:
                column = Column("", key.type)
                self._computed.append((column, key))
            self._key_columns[value] = column
            self._key_values[value] = column if key is value else self._representative(value, column)
        for spelling in (written, written.value if isinstance(written, expr.Named) else written):
            self._key_columns[spelling] = self._key_columns[value]
            self._key_values[spelling] = self._key_values[value]
        return self._key_columns[value]

    def _representative(self, value: Expr, key: Column) -> Expr:
        """One of the values that compare as equal, such as one instant under several offsets."""
        some = self._column_for(Aggregate("min", (value,), value.type))
        return expr.case([(expr.is_null(key), expr.null(value.type))], some)

    def _column_for(self, aggregate: Aggregate) -> Column:
        return self._aggregates.setdefault(aggregate, Column("", aggregate.type))

    def _replacement(self, node: Expr) -> Expr | None:
        if isinstance(node, expr.Literal):
            # Only the very constant that is a key turns NULL in the sets that leave it out.
            is_key = len(self._sets) > 1 and any(node is key for key in self._key_values)
            return self._key_values[node] if is_key else node
        if node in self._key_values:
            return self._key_values[node]
        if isinstance(node, expr.Operation) and (restated := self._continuing_a_key(node)):
            return self._rewrite(restated)
        if isinstance(node, Aggregate) and node.window is None:
            return self._column_for(self._checked(node))
        if isinstance(node, Column) and node in self._input_columns:
            raise self._not_grouped(node)
        return None

    def _continuing_a_key(self, chain: expr.Operation) -> Expr | None:
        keys = (key for key in self._key_values if isinstance(key, expr.Operation))
        for key, rule in itertools.product(keys, _CONTINUATIONS.values()):
            if restated := rule(chain, key):
                return restated
        return None

    def _checked(self, written: Aggregate) -> Aggregate:
        aggregate = inline_aliases(written)
        assert isinstance(aggregate, Aggregate)
        for inner in expr.walk(*aggregate.children):
            if isinstance(inner, Aggregate):
                what = "Window function may not appear inside an aggregate function"
                raise errors.compilation_error(
                    2035, "42601", f"{what if inner.window else 'Aggregate functions cannot be nested'}."
                )
        if aggregate.function != "grouping":
            return aggregate
        if not all(arg in self._key_columns for arg in aggregate.args):
            raise errors.compilation_error(
                979, "42601", "An argument of GROUPING is not a valid group by expression"
            )
        return replace(aggregate, args=tuple(self._key_columns[arg] for arg in aggregate.args))

    def _not_grouped(self, column: Column) -> Error:
        field = next((each for each in self._source.fields if each.value is column), None)
        name = display(*field.qualifier[-1:], field.name) if field else display(column.name)
        if self._in_select_list and self._key_columns:
            return errors.compilation_error(
                1104,
                "42601",
                f"'{name}' in select clause is neither an aggregate nor in the group by clause.",
            )
        return errors.compilation_error(979, "42601", f"[{name}] is not a valid group by expression")


def distinct(source: Plan) -> Plan:
    """The columns of the result stand in the same order, under the same names."""
    grouping = Grouping(BoundRelation.of(source), [source.columns])
    values = [grouping.over_groups(column) for column in source.columns]
    groups = grouping.plan()
    if tuple(values) == groups.columns:
        return groups
    return plan.project(groups, zip((column.name for column in source.columns), values, strict=True))
