"""Binds the body of a masking or row access policy."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from snowemu import stack
from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.policies import Policy, Protectable
from snowemu.engine.compiler import expr
from snowemu.engine.compiler.binder.bodies import BodyScope, as_declared
from snowemu.engine.compiler.binder.expressions import bind, evaluate, reject_aggregates
from snowemu.engine.compiler.binder.scope import Field, Scope
from snowemu.engine.compiler.environment import Environment
from snowemu.engine.compiler.expr import Column, Expr
from snowemu.engine.parser.grammar import parse_expression


@frozen(kw_only=True)
class PolicyScope(BodyScope):
    """`protected` is None while a body is only checked. `column` is the one that is being masked."""

    policy: Policy
    protected: Protectable | None
    column: str | None
    invoker: str
    """The role that reads the protected object. The body itself has the rights of the policy's owner."""


def policy_scope(
    policy: Policy,
    values: Sequence[Column],
    reader: Scope,
    protected: Protectable | None = None,
    column: str | None = None,
) -> PolicyScope:
    """What the body reads is kept apart from what the statement reads, and Time Travel does not reach it.

    Nor can the reader put a temporary table in the place of a mapping table.
    """
    names = [argument.name for argument in policy.arguments]
    inside = replace(
        reader.inside(policy),
        resolver=replace(reader.resolver.inside(policy), session_id=None),
        usage=replace(reader.usage, objects={}, functions=[], views={}),
        version=reader.usage.lookup_version,
        by_name={name: [Field(name, value)] for name, value in zip(names, values, strict=True)},
    )
    return PolicyScope(
        **vars(inside),
        arguments=frozenset(names),
        policy=policy,
        protected=protected,
        column=column,
        invoker=reader.principal.role,
    )


@stack.recursive
def bind_body(scope: PolicyScope) -> Expr:
    body = reject_aggregates(bind(parse_expression(scope.policy.body), scope), "policy")
    return as_declared(body, scope.policy.returns)


@stack.recursive
def settled(env: Environment, value: Expr) -> Expr:
    """The value without the lookups that a test of the role or the like makes needless.

    A dynamic table can be incremental only if its owner is let through without a lookup.
    """
    if not (value.shape.has_subquery or value.shape.is_volatile):
        return value
    if isinstance(value, expr.Or):
        terms = (settled(env, term) for term in value.terms)
        if any(_is_fixed(term) and evaluate(env, term) for term in terms):
            return expr.TRUE
    elif isinstance(value, expr.Case):
        branches = list(value.branches)
        while branches:
            condition, result = branches[0]
            condition = settled(env, condition)
            if not _is_fixed(condition):
                return expr.case(branches, value.default)
            if evaluate(env, condition):
                return settled(env, result)
            del branches[0]
        return settled(env, value.default)
    return value


def _is_fixed(value: Expr) -> bool:
    parts = expr.walk(value)
    return expr.is_constant(value) and all(isinstance(part, (expr.Literal, expr.Operation)) for part in parts)
