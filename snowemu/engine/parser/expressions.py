"""The grammar of operators, from the loosest binding to the tightest."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from snowemu import stack
from snowemu.engine.parser import operands, queries, syntax
from snowemu.engine.parser.reader import Reader
from snowemu.engine.parser.syntax import Expression
from snowemu.engine.parser.tokens import TokenKind
from snowemu.engine.parser.type_names import type_name

_COMPARISONS = {"=": "=", "!=": "<>", "<>": "<>", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
_NEGATABLE = ("IN", "BETWEEN", "LIKE", "ILIKE", "RLIKE", "REGEXP")
_ARITHMETIC_PRECEDENCE = {"||": 1, "+": 2, "-": 2, "*": 3, "/": 3, "%": 3}
_POSTFIX_STARTS = frozenset({"::", "[", ":", ".", "COLLATE", "(+)"})
_ITEM_ENDS = (",", ")")
_OPERATORS = {*_COMPARISONS, *_NEGATABLE, *_ARITHMETIC_PRECEDENCE, "AND", "OR", "NOT", "IS", "::", ":", "["}


def expression(reader: Reader) -> Expression:
    if reader.peek().key in _ITEM_ENDS and reader.token.kind is not TokenKind.SYMBOL and reader.key != "NOT":
        # Lists are mostly single tokens, which need not pass through every level below.
        return operands.operand(reader)
    return _chain(reader, "OR", _conjunction)


def _conjunction(reader: Reader) -> Expression:
    return _chain(reader, "AND", _negation)


def _chain(reader: Reader, keyword: str, rule: Callable[[Reader], Expression]) -> Expression:
    """One call for the whole run, so that a long one does not make a deep tree."""
    start = reader.token.start
    terms = [rule(reader)]
    while reader.accept(keyword):
        terms.append(rule(reader))
    return terms[0] if len(terms) == 1 else syntax.call(keyword, *terms, span=reader.span_from(start))


@stack.recursive
def _negation(reader: Reader) -> Expression:
    start = reader.token.start
    if reader.accept("NOT"):
        return syntax.call("NOT", _negation(reader), span=reader.span_from(start))
    return _predicate(reader)


def _predicate(reader: Reader) -> Expression:
    start = reader.token.start
    left = arithmetic(reader)
    while reader.key in _OPERATORS:
        negated = reader.key == "NOT" and reader.peek().key in _NEGATABLE and reader.accept("NOT")
        if reader.key in _COMPARISONS:
            left = _comparison(reader, left)
        elif reader.accept("IS"):
            negated = reader.accept("NOT")
            left = _is(reader, left)
        elif reader.accept("IN"):
            left = _membership(reader, left)
        elif reader.accept("BETWEEN"):
            low = arithmetic(reader)
            reader.expect("AND")
            left = syntax.call("BETWEEN", left, low, arithmetic(reader))
        elif reader.key in ("LIKE", "ILIKE"):
            left = _like(reader, left)
        elif reader.accept_any("RLIKE", "REGEXP"):
            left = syntax.call("RLIKE", left, arithmetic(reader))
        else:
            break
        span = reader.span_from(start)
        left = replace(left, span=span)
        if negated and isinstance(left, syntax.Quantified):
            left = replace(left, operator="<>", every=True)
        elif negated:
            left = syntax.call("NOT", left, span=span)
    return left


def _comparison(reader: Reader, left: Expression) -> Expression:
    operator = _COMPARISONS[reader.advance().key]
    if quantifier := reader.accept_any("ANY", "SOME", "ALL"):
        return syntax.Quantified(left, operator, quantifier == "ALL", reader.enclosed(queries.query))
    return syntax.call(operator, left, _negation(reader) if reader.key == "NOT" else arithmetic(reader))


def _is(reader: Reader, left: Expression) -> Expression:
    if reader.accept("DISTINCT", "FROM"):
        return syntax.call("IS DISTINCT FROM", left, arithmetic(reader))
    reader.expect("NULL")
    return syntax.call("IS NULL", left)


def _membership(reader: Reader, left: Expression) -> Expression:
    if reader.key != "(":
        raise reader.error()
    candidates = operands.parenthesized(reader, always_row=True)
    items = candidates.items if isinstance(candidates, syntax.Row) else (candidates,)
    if len(items) == 1 and isinstance(items[0], syntax.ScalarQuery):
        return syntax.Quantified(left, "=", False, items[0].query)
    return syntax.call("IN", left, *items)


def _like(reader: Reader, left: Expression) -> Expression:
    """`LIKE ANY` and `LIKE ALL` get their patterns as one Row."""
    name = reader.advance().key
    if quantifier := reader.accept_any("ANY", "ALL"):
        name = f"{name} {quantifier}"
        pattern = operands.parenthesized(reader, always_row=True) if reader.at("(") else arithmetic(reader)
        if not isinstance(pattern, syntax.Row):
            pattern = syntax.Row((pattern,), span=pattern.span)
    else:
        pattern = arithmetic(reader)
    escape = (operands.operand(reader),) if reader.accept("ESCAPE") else ()
    return syntax.call(name, left, pattern, *escape)


def arithmetic(reader: Reader, weakest: int = 1) -> Expression:
    """An expression with no comparison or logical operator outside parentheses."""
    start = reader.token.start
    left = _unary(reader)
    while (precedence := _ARITHMETIC_PRECEDENCE.get(reader.key, 0)) >= weakest:
        operator = reader.advance().key
        terms = [left, arithmetic(reader, precedence + 1)]
        while operator == "||" and reader.accept("||"):
            terms.append(arithmetic(reader, precedence + 1))
        left = syntax.call(operator, *terms, span=reader.span_from(start))
    return left


def _unary(reader: Reader) -> Expression:
    if reader.key in ("-", "+"):
        return _prefixed(reader, f"UNARY {reader.key}")
    if reader.key in ("PRIOR", "CONNECT_BY_ROOT") and _identifier_follows(reader):
        return _prefixed(reader, reader.key)
    return _postfix(reader)


@stack.recursive
def _prefixed(reader: Reader, operator: str) -> Expression:
    start = reader.advance().start
    return syntax.call(operator, _unary(reader), span=reader.span_from(start))


def _identifier_follows(reader: Reader) -> bool:
    reader.index += 1
    follows = reader.at_identifier()
    reader.index -= 1
    return follows


def _postfix(reader: Reader) -> Expression:
    start = reader.token.start
    first = reader.index
    value = operands.operand(reader)
    if isinstance(value, syntax.Star):  # a whole item or argument, and never an operand
        if reader.tokens[first - 1].key in _OPERATORS:
            reader.index = first
            raise reader.error()
        if reader.key in _OPERATORS:
            raise reader.error()
    in_path = False
    while reader.key in _POSTFIX_STARTS:
        if reader.accept("::"):
            value, in_path = syntax.Cast(value, type_name(reader), span=reader.span_from(start)), False
        elif reader.accept("["):
            index = expression(reader)
            reader.expect("]")
            value, in_path = syntax.call("GET", value, index, span=reader.span_from(start)), True
        elif reader.key == ":" or (in_path and reader.key == "."):
            reader.advance()
            key = reader.token
            reader.word()
            field = syntax.Constant("string", key.value, span=reader.span_from(key.start))
            value, in_path = syntax.call("GET", value, field, span=reader.span_from(start)), True
        elif reader.key == "COLLATE" and reader.peek().kind is TokenKind.STRING:
            reader.advance()
            value = syntax.call("COLLATE", value, operands.operand(reader), span=reader.span_from(start))
        elif reader.accept("(+)"):
            value = syntax.call("(+)", value, span=reader.span_from(start))
        else:
            break
    return value
