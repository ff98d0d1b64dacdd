"""Finds the rule for a statement from its leading keywords, and splits scripts."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from snowemu import stack
from snowemu.engine.base import errors, limits
from snowemu.engine.base.names import Name
from snowemu.engine.base.registry import Registry
from snowemu.engine.base.spans import Span
from snowemu.engine.parser import expressions, syntax
from snowemu.engine.parser.reader import Reader
from snowemu.engine.parser.tokens import TokenKind, bracket_depth
from snowemu.exceptions import Error

T = TypeVar("T")


class Statement(syntax.Node):
    pass


class Chain(Statement):
    """`a ->> b ->> c`."""

    steps: tuple[Statement, ...]


Rule = Callable[[Reader], Statement]

_RULES: Registry[tuple[str, ...], Rule] = Registry("phrase", ("parser",))
_LONGEST_PHRASE = 5
CREATE_MODIFIERS = frozenset(
    {"OR", "REPLACE", "ALTER", "LOCAL", "GLOBAL", "TEMP", "TEMPORARY", "VOLATILE", "TRANSIENT", "SECURE"}
    | {"RECURSIVE", "SCOPED"}
)
_LONGEST_SHORT_TEXT = 4_000
_LONGEST_CACHED_TEXT = 100_000


def parses(*phrases: str) -> Callable[[Rule], Rule]:
    """Register the rule for statements that start with any of the phrases; the longest match wins.

    The rule starts at the statement's first token. Phrases leave out the words that may stand between CREATE
    and the kind of object, such as OR REPLACE and TRANSIENT, and the TERSE of SHOW.
    """

    def register(rule: Rule) -> Rule:
        for phrase in phrases:
            _RULES[tuple(phrase.split())] = rule
        return rule

    return register


@stack.roomy
def statement(reader: Reader) -> Statement:
    """One statement, leaving the reader at what ends it."""
    start = reader.token.start
    steps = [single_statement(reader)]
    while reader.accept("->>"):
        steps.append(single_statement(reader))
    return steps[0] if len(steps) == 1 else Chain(tuple(steps), span=reader.span_from(start))


def single_statement(reader: Reader) -> Statement:
    """One statement, without what `->>` joins to it."""
    start = reader.token.start
    skipped = {"CREATE": CREATE_MODIFIERS, "SHOW": ("TERSE",)}.get(reader.key, ())
    ahead = 1
    while reader.peek(ahead).key in skipped:
        ahead += 1
    words = (reader.key, *(reader.peek(ahead + n).key for n in range(_LONGEST_PHRASE - 1)))
    for length in range(_LONGEST_PHRASE, 0, -1):
        if rule := _RULES.get(words[:length]):
            return replace(rule(reader), span=reader.span_from(start))
    if any(phrase[0] == reader.key for phrase in _RULES):
        reader.index += ahead
    raise reader.error()


def parse_statement(text: str) -> Statement:
    """The one statement in the text."""
    statements = parse_script(text)
    if not statements:
        raise errors.compilation_error(900, "42601", "Empty SQL statement.")
    if len(statements) > 1:
        raise errors.wrong_statement_count(len(statements), 1)
    return statements[0]


def parse_script(text: str) -> tuple[Statement, ...]:
    limits.STATEMENT_LENGTH.check(len(text))
    if len(text) > _LONGEST_CACHED_TEXT:
        return _parse_all(text)
    return _parse_short(text) if len(text) <= _LONGEST_SHORT_TEXT else _parse_long(text)


def _parse_all(text: str) -> tuple[Statement, ...]:
    reader = Reader(text)
    limits.BRACKET_DEPTH.check(bracket_depth(reader.tokens))
    statements = []
    while reader.token.kind is not TokenKind.END:
        if not reader.accept(";"):
            statements.append(_whole_statement(reader))
    return tuple(statements)


# A tree takes about a hundred times the memory of its text.
_parse_short = functools.lru_cache(maxsize=512)(_parse_all)
_parse_long = functools.lru_cache(maxsize=8)(_parse_all)


def _whole_statement(reader: Reader) -> Statement:
    reader.placeholders = 0
    parsed = statement(reader)
    if not reader.at_end:
        raise reader.error()
    return parsed


@stack.roomy
def split_script(text: str) -> list[Span]:
    """Where each statement of a script stands, with the comments that lead up to it.

    A statement that does not parse runs to the next semicolon, so that it fails in its turn.
    """
    reader = Reader(text)
    spans = []
    start = 0
    while reader.token.kind is not TokenKind.END:
        if reader.at(";"):
            start = reader.advance().end
            continue
        try:
            _whole_statement(reader)
        except Error:
            while reader.token is not reader.tokens[-1] and not reader.at(";"):
                reader.advance()
        while text[start].isspace():
            start += 1
        spans.append(reader.span_from(start))
    return spans


@stack.roomy
def is_unfinished(text: str) -> bool:
    """Whether a shell should wait for more: there is no closing semicolon, or a quote or block is open."""
    try:
        reader = Reader(text)
    except Error:
        return True
    if len(reader.tokens) > 1 and reader.tokens[-2].key != ";":
        return True
    try:
        parse_script(text)
    except Error as error:
        return error.is_unfinished
    return False


@stack.roomy
def parse_with(rule: Callable[[Reader], T], text: str) -> T:
    """The whole text, read by one rule."""
    reader = Reader(text)
    parsed = rule(reader)
    if reader.token.kind is not TokenKind.END:
        raise reader.error()
    return parsed


@functools.lru_cache(maxsize=1024)
def parse_expression(text: str) -> syntax.Expression:
    return parse_with(expressions.expression, text)


@functools.lru_cache(maxsize=1024)
def parse_name(text: str) -> Name:
    """A name given as a string, as IDENTIFIER() and the system functions take it."""
    try:
        return parse_with(Reader.dotted_name, text)
    except Error:
        raise errors.invalid_identifier(text) from None
