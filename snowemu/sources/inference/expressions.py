"""Reads an expression into a term: names, constants, conditions and choices between values."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from sqlglot import exp

from snowemu import stack
from snowemu.engine import types
from snowemu.sources.inference import uses
from snowemu.sources.inference.assertions import at_most_one_row
from snowemu.sources.inference.constants import as_number
from snowemu.sources.inference.patterns import like_exactly, text_like, text_matching
from snowemu.sources.inference.scopes import Scope, stored_name
from snowemu.sources.inference.slots import Weight
from snowemu.sources.inference.terms import (
    NULL,
    TRUE,
    AllOf,
    AnyOf,
    Comparison,
    Either,
    IsNull,
    Literal,
    Not,
    Option,
    Term,
)

_OPERATORS: dict[type, str] = {
    exp.EQ: "=",
    exp.NullSafeEQ: "=",
    exp.EqualNull: "=",
    exp.NEQ: "!=",
    exp.NullSafeNEQ: "!=",
    exp.LT: "<",
    exp.LTE: "<=",
    exp.GT: ">",
    exp.GTE: ">=",
}
_AS_PATTERNS: dict[type, str] = {exp.Contains: "%{}%", exp.StartsWith: "{}%", exp.EndsWith: "%{}"}

Rule = Callable[[Any, Scope], Term]
_RULES: dict[type, Rule] = {}


def reads(*node_types: type) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        _RULES.update(dict.fromkeys(node_types, rule))
        return rule

    return register


@stack.recursive
def term_of(node: exp.Expr, scope: Scope) -> Term:
    rule = _RULES.get(type(node))
    return rule(node, scope) if rule else Term(parts=operands(node, scope))


def operands(node: exp.Expr, scope: Scope) -> list[Term]:
    return [term_of(child, scope) for child in node.iter_expressions()]


def condition_of(node: exp.Expr, scope: Scope) -> Term:
    term = term_of(node, scope)
    uses.taken_as(term, types.BOOLEAN)
    return term


@reads(exp.Column)
def _column(node: exp.Column, scope: Scope) -> Term:
    if not isinstance(node.this, exp.Identifier):
        return Term()
    qualifier = node.args.get("table")
    return scope.column(qualifier and stored_name(qualifier), stored_name(node.this))


@reads(exp.Literal, exp.RawString, exp.Boolean, exp.Null)
def _literal(node: exp.Expr, scope: Scope) -> Term:
    if isinstance(node, exp.Null):
        return NULL
    if (
        scope.survey.jinja.reads_values
        and isinstance(node.parent, exp.EQ)
        and node.find_ancestor(exp.AggFunc)
    ):
        return Term()  # a pivot's, which only echoes a generated value
    return Literal(as_number(node.name) if node.is_number else node.this)


@reads(exp.Paren, exp.Alias, exp.IgnoreNulls, exp.RespectNulls, exp.Escape, exp.Prior, exp.Collate)
def _wrapped(node: exp.Expr, scope: Scope) -> Term:
    return term_of(node.this, scope)


@reads(exp.Subquery, exp.Select, exp.Union, exp.Except, exp.Intersect)
def _scalar_subquery(node: exp.Expr, scope: Scope) -> Term:
    shape = scope.subquery(node)
    is_scalar = not isinstance(node.parent, exp.In | exp.Any | exp.All)
    if is_scalar and node.find(exp.Where) and not node.find(exp.AggFunc, exp.Limit):
        at_most_one_row(shape.exists.parts[-1:])
    return Either([Option(shape.exists, shape.listed[0][1])], ranked=False) if shape.listed else Term()


@reads(exp.Exists)
def _exists(node: exp.Exists, scope: Scope) -> Term:
    return scope.subquery(node.this).exists


@reads(exp.And, exp.Or)
def _connective(node: exp.Connector, scope: Scope) -> Term:
    conditions = [condition_of(operand, scope) for operand in node.flatten()]
    return AllOf(conditions) if isinstance(node, exp.And) else AnyOf(conditions)


@reads(exp.Not)
def _not(node: exp.Not, scope: Scope) -> Term:
    return Not(condition_of(node.this, scope))


def _compare(operator: str, left: Term, right: Term) -> Term:
    uses.compared(operator, left, right)
    return Comparison(operator, left, right)


@reads(*_OPERATORS)
def _comparison(node: exp.Binary, scope: Scope) -> Term:
    operator, left, other = _OPERATORS[type(node)], term_of(node.this, scope), node.expression
    if isinstance(other, exp.All) and operator == "!=":
        return Not(_compare("=", left, term_of(other.this, scope)))
    return _compare(
        operator, left, term_of(other.this if isinstance(other, exp.Any | exp.All) else other, scope)
    )


def coincide(values: Sequence[Term]) -> Term:
    """For a test, such as one of overlap, that equal values pass."""
    return _compare("=", values[0], values[1]) if len(values) > 1 else Term(parts=values)


@reads(exp.Between)
def _between(node: exp.Between, scope: Scope) -> Term:
    value, low, high = (term_of(node.args[part], scope) for part in ("this", "low", "high"))
    return AllOf([_compare(">=", value, low), _compare("<=", value, high)])


@reads(exp.In)
def _in(node: exp.In, scope: Scope) -> Term:
    if isinstance(node.this, exp.Tuple) and (query := node.args.get("query")):
        shape = scope.subquery(query)
        pairs = zip(operands(node.this, scope), shape.listed, strict=False)
        return AllOf([shape.exists, *(_compare("=", value, column) for value, (_, column) in pairs)])
    value = term_of(node.this, scope)
    choices = [node.args["query"]] if node.args.get("query") else node.expressions
    return AnyOf([_compare("=", value, term_of(choice, scope)) for choice in choices])


@reads(exp.Is)
def _is(node: exp.Is, scope: Scope) -> Term:
    value, other = term_of(node.this, scope), term_of(node.expression, scope)
    return IsNull(value) if other is NULL else _compare("=", value, other)


def _like(value: Term, pattern: Term, form: str = "{}") -> Term:
    uses.read_as(value, types.TEXT, Weight.FAINT)
    uses.as_text(value)
    if not (isinstance(pattern, Literal) and isinstance(pattern.value, str)):
        return _compare("=", value, pattern)  # a text is like itself, and contains itself
    whole = form.format(pattern.value)
    uses.occurs(value, text_like(whole))
    return Comparison("like", value, Literal(whole))


@reads(exp.Like, exp.ILike)
def _pattern_match(node: exp.Binary, scope: Scope) -> Term:
    value, other = term_of(node.this, scope), node.expression
    patterns = [other]
    if isinstance(other, exp.Any | exp.All):
        patterns = other.this.expressions or [other.this]
    tests = [_like(value, term_of(pattern, scope)) for pattern in patterns]
    matches = AllOf(tests) if isinstance(other, exp.All) else AnyOf(tests)
    return Not(matches) if node.args.get("negate") else matches


@reads(*_AS_PATTERNS)
def _contains(node: exp.Expr, scope: Scope) -> Term:
    return _like(term_of(node.this, scope), term_of(node.expression, scope), _AS_PATTERNS[type(node)])


@reads(exp.RegexpLike)
def _regular_expression(node: exp.RegexpLike, scope: Scope) -> Term:
    value, pattern, *_ = operands(node, scope)
    sample = text_matching(pattern.value) if isinstance(pattern, Literal) else None
    if sample is None:
        return Term(types.BOOLEAN, (value,))
    return _like(value, Literal(like_exactly(sample)))


def _first_of(options: Sequence[Option]) -> Term:
    uses.meet([option.value for option in options])
    return Either(options, ranked=True)


def _or_null(node: exp.Expr | None, scope: Scope) -> Option:
    return Option(TRUE, term_of(node, scope) if node else NULL)


@reads(exp.Case)
def _case(node: exp.Case, scope: Scope) -> Term:
    subject = node.this and term_of(node.this, scope)
    options = []
    for branch in node.args["ifs"]:
        test = (
            _compare("=", subject, term_of(branch.this, scope))
            if subject
            else condition_of(branch.this, scope)
        )
        options.append(Option(test, term_of(branch.args["true"], scope)))
    return _first_of([*options, _or_null(node.args.get("default"), scope)])


@reads(exp.If, exp.Nvl2)
def _if(node: exp.Expr, scope: Scope) -> Term:
    test = (
        condition_of(node.this, scope) if isinstance(node, exp.If) else Not(IsNull(term_of(node.this, scope)))
    )
    return _first_of(
        [Option(test, term_of(node.args["true"], scope)), _or_null(node.args.get("false"), scope)]
    )


@reads(exp.DecodeCase)
def _decode(node: exp.DecodeCase, scope: Scope) -> Term:
    subject, *rest = operands(node, scope)
    pairs = zip(rest[::2], rest[1::2], strict=False)
    options = [Option(_compare("=", subject, search), result) for search, result in pairs]
    return _first_of([*options, Option(TRUE, rest[-1] if len(rest) % 2 else NULL)])


@reads(exp.Coalesce)
def _coalesce(node: exp.Coalesce, scope: Scope) -> Term:
    *firsts, last = operands(node, scope)
    return _first_of([*(Option(Not(IsNull(value)), value) for value in firsts), Option(TRUE, last)])


@reads(exp.Greatest, exp.Least)
def _extreme(node: exp.Expr, scope: Scope) -> Term:
    values = operands(node, scope)
    uses.meet(values)
    return Either([Option(TRUE, value) for value in values], ranked=False)


@reads(exp.Nullif)
def _null_if(node: exp.Nullif, scope: Scope) -> Term:
    value, other = operands(node, scope)
    uses.meet((value, other))
    return Either([Option(Comparison("=", value, other), NULL), Option(TRUE, value)], ranked=True)


@reads(exp.Neg)
def _negated(node: exp.Neg, scope: Scope) -> Term:
    value = term_of(node.this, scope)
    if isinstance(value, Literal) and isinstance(value.value, Decimal):
        return Literal(-value.value)
    uses.read_as(value, types.INTEGER)
    return Term(types.INTEGER, (value,))
