"""CONNECT BY, as a recursive plan that carries what PRIOR, CONNECT_BY_ROOT and SYS_CONNECT_BY_PATH need."""

from __future__ import annotations

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.compiler import expr, plan
from snowemu.engine.compiler.binder.expressions import bind, bind_condition
from snowemu.engine.compiler.binder.scope import BoundRelation, Field, Scope
from snowemu.engine.compiler.conversions import casts
from snowemu.engine.compiler.expr import Column, Expr, sql
from snowemu.engine.parser import syntax
from snowemu.engine.values import types

OPERATORS = {"PRIOR": 1, "CONNECT_BY_ROOT": 1, "SYS_CONNECT_BY_PATH": 2}
"""With the number of arguments that each takes."""


@frozen
class _Carried:
    """A column of the recursion, with its value in a root row and in a child row."""

    name: str
    column: Column
    in_root: Expr
    in_child: Expr


def field_name(call: syntax.Call) -> str:
    """Under which a scope holds the value of one of the operators. No identifier can be like it."""
    return f"\0{call.span.start}"


def connect(source: BoundRelation, query: syntax.Query, select: syntax.Select, outer: Scope) -> BoundRelation:
    node = select.connect_by
    assert node is not None
    if select.where and isinstance(select.source, syntax.Join) and select.source.kind == "CROSS":
        raise errors.not_supported("CONNECT BY over tables that are joined in WHERE")
    if _priors((select, query.order_by)) > _priors(node.condition):
        raise errors.not_supported("PRIOR outside the CONNECT BY condition")
    if not _priors(node.condition):
        raise errors.compilation_error(
            None, "42601", "CONNECT BY needs PRIOR in its condition.", node.condition.span
        )
    scope = outer.nested(source.fields)
    level = Column("LEVEL", types.number(18))
    carried = [
        _Carried("LEVEL", level, expr.Literal(1, level.type), sql("{0} + 1", level, returns=level.type))
    ]
    carried += [
        _carry(call, scope)
        for call in syntax.calls_in((select, query.order_by))
        if OPERATORS.get(".".join(call.name.parts)) == len(call.arguments)
    ]
    fields = tuple(Field(each.name, each.column, hidden=True) for each in carried)
    own = tuple(column.renamed() for column in source.plan.columns)
    working = plan.WorkingTable((*own, *(each.column for each in carried)))

    def rows(joined: plan.Plan, values: list[Expr]) -> plan.Plan:
        return plan.project(joined, [("", value) for value in (*source.plan.columns, *values)])

    is_root = bind_condition(node.start_with, scope) if node.start_with else expr.TRUE
    child_level = Field("LEVEL", carried[0].in_child)
    is_child = bind_condition(node.condition, outer.nested((child_level, *fields[1:])).nested(source.fields))
    tree = plan.Recursive(
        working,
        rows(plan.Filter(source.plan, is_root), [each.in_root for each in carried]),
        rows(plan.Join("INNER", working, source.plan, is_child), [each.in_child for each in carried]),
    )
    restored = plan.extend(tree, zip(source.plan.columns, own, strict=True))
    shadowed = {field.name for field in source.fields}
    return BoundRelation(
        restored, (*source.fields, *(field for field in fields if field.name not in shadowed))
    )


def _priors(tree: object) -> int:
    return sum(call.name.parts == ("PRIOR",) for call in syntax.calls_in(tree))


def _carry(call: syntax.Call, scope: Scope) -> _Carried:
    value, *separator = (bind(argument, scope) for argument in call.arguments)
    if separator:
        path = Column("", types.TEXT)
        parts = [casts.cast(scope.env, each, types.TEXT) for each in (*separator, value)]
        step = expr.Concat(tuple(parts), types.TEXT)
        return _Carried(field_name(call), path, step, expr.BoundedConcat((path, step), types.TEXT))
    column = Column("", value.type)
    return _Carried(field_name(call), column, value, value if call.name.parts == ("PRIOR",) else column)
