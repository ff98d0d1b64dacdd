"""Binds the items of FROM."""

from __future__ import annotations

from dataclasses import replace

from snowemu import stack
from snowemu.engine.base import errors
from snowemu.engine.base.registry import by_type
from snowemu.engine.compiler import expr, plan
from snowemu.engine.compiler.binder import correlation, queries
from snowemu.engine.compiler.binder.expressions import bind, evaluate
from snowemu.engine.compiler.binder.scope import BoundRelation, Scope
from snowemu.engine.compiler.conversions import coercion
from snowemu.engine.compiler.effects import Draw
from snowemu.engine.compiler.expr import Column, Expr
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.parser import syntax
from snowemu.engine.values import types
from snowemu.exceptions import Error


@by_type(("compiler.binder",))
def bind_source(node: syntax.FromItem, scope: Scope) -> BoundRelation:
    """Other modules register the rules for names, joins, table functions and pivots."""
    return scope.env.extensions.source(node, scope)


@bind_source.register
def _derived(node: syntax.Derived, scope: Scope) -> BoundRelation:
    return BoundRelation.of(queries.bind_query(node.query, scope))


@bind_source.register
@stack.recursive
def _aliased(node: syntax.Aliased, scope: Scope) -> BoundRelation:
    source = bind_source(node.source, scope)
    if len(node.columns) > len(source.visible):
        raise errors.compilation_error(
            None, "42601", f"Invalid column definition list: {node.alias} has {len(source.visible)} columns"
        )
    if isinstance(source.plan, plan.Scan):
        scope.usage.table_aliases[source.plan] = node.alias
    names = iter(node.columns)
    fields = [
        replace(each, name=each.name if each.hidden else next(names, each.name), qualifier=(node.alias,))
        for each in source.fields
        if not each.qualified_only
    ]
    return BoundRelation(source.plan, tuple(fields))


@bind_source.register
def _values(node: syntax.Values, scope: Scope) -> BoundRelation:
    width = len(node.rows[0])
    if any(len(row) != width for row in node.rows):
        raise errors.compilation_error(
            None, "42601", "Invalid expression in VALUES clause: rows differ in length"
        )
    rows = [[_constant_value(value, scope) for value in row] for row in node.rows]
    columns = [coercion.unify(scope.env, column) for column in zip(*rows, strict=True)]
    output = tuple(Column(f"COLUMN{number}", column[0].type) for number, column in enumerate(columns, 1))
    return BoundRelation.of(values_plan(output, list(zip(*columns, strict=True))))


def bind_value(node: syntax.Expression, scope: Scope) -> Expr:
    """One expression of a VALUES clause, where Snowflake takes only what it can fold to a scalar."""
    value = bind(node, scope)
    wraps_scalar = isinstance(node, syntax.Call) and node.name.parts == ("TO_VARIANT",)
    is_document = value.type.is_document and not wraps_scalar
    if is_document or any(isinstance(each, expr.Aggregate) for each in expr.walk(value)):
        raise _invalid_value(node)
    return value


def _constant_value(node: syntax.Expression, scope: Scope) -> Expr:
    """In FROM, the value must also be known when the query is compiled. A sequence's counts as known."""
    value = bind_value(node, scope)
    if isinstance(value, expr.Literal):
        return value
    if correlation.varying(expr.columns_in(value), scope):
        correlation.refuse_to_run(_invalid_value(node), scope)
    for part in expr.walk(value):
        if isinstance(part, expr.Call) and part.volatile and not isinstance(part, Draw):
            raise _invalid_value(node)
        if isinstance(part, expr.Subquery) and any(
            isinstance(each, plan.Scan) for each in plan.walk(part.plan)
        ):
            raise _invalid_value(node)
    return value


def _invalid_value(node: syntax.Expression) -> Error:
    return errors.compilation_error(2014, "22000", f"Invalid expression [{node.span.text}] in VALUES clause")


def values_plan(output: tuple[Column, ...], rows: list[tuple[Expr, ...]]) -> Plan:
    literals = [[value.value for value in row if isinstance(value, expr.Literal)] for row in rows]
    if len(rows) > 8 and all(len(row) == len(output) for row in literals):
        return plan.Rows(output, literals)
    return plan.Values(output, tuple(rows))


@bind_source.register
@stack.recursive
def _sampled(node: syntax.Sampled, scope: Scope) -> BoundRelation:
    source = bind_source(node.source, scope)
    size = evaluate(scope.env, coercion.coerce(scope.env, bind(node.size, scope), types.FLOAT))
    seed = None
    if node.seed:
        seed = evaluate(scope.env, coercion.coerce(scope.env, bind(node.seed, scope), types.INTEGER))
    if size is None or not 0 <= size <= (1_000_000 if node.in_rows else 100):
        raise errors.invalid_value(node.size.span.text, "SAMPLE")
    if node.in_rows and node.seed:
        raise errors.compilation_error(
            None, "42601", "Sampling with a seed is not supported on fixed-size sampling."
        )
    return replace(source, plan=plan.Sample(source.plan, size, node.in_rows, seed))
