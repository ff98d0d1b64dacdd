"""Splits text into tokens, leaving keywords to the grammar."""

from __future__ import annotations

import enum
import itertools
import re
from typing import NamedTuple

from snowemu.engine.base import errors
from snowemu.engine.base.spans import Span


class TokenKind(enum.Enum):
    WORD = enum.auto()
    QUOTED = enum.auto()
    STRING = enum.auto()
    BINARY = enum.auto()
    NUMBER = enum.auto()
    SYMBOL = enum.auto()
    LOCATION = enum.auto()
    """`@stage/path`, `file://path` or the URL of cloud storage, unquoted."""
    END = enum.auto()


class Token(NamedTuple):
    """`key` is what the grammar matches: a word in upper case or a symbol, and empty for the other kinds."""

    kind: TokenKind
    key: str
    value: str
    start: int
    end: int


_IN_WORD = r"""[^\s()\[\]{}&^:,.\-=><%!|+;/\\*~?@\#'`"]"""
_TOKEN = re.compile(
    rf"""\s*(?:
      (?P<location> (?<![\w$]) (?:
          @ (?:"[^"]*"|[^\s;(),"'])+
        | (?i:file):// [^\s;]+
        | (?i:s3|s3gov|s3china|s3compat|gcs|azure):// [^\s;(),"']+
      ))
    | (?P<string> [Nn]?' (?P<text> [^'\\]* (?:(?:\\.|'')[^'\\]*)* ) '(?!') )
    | (?P<binary> [Xx]'[^']*' )
    | (?P<word> [A-Za-z_][A-Za-z0-9_$]* (?!{_IN_WORD}) )
    | (?P<number> (?!0[Xx]) (?:(?<=\$)[0-9]+ | [0-9]+ (?:\.[0-9]*)? (?:[Ee](?:[+-]?[0-9]+)?)? ))
    | (?P<quoted> " [^"]* (?:""[^"]*)* "(?!") )
    | (?P<raw> \$\$ .*? \$\$ )
    | (?P<comment> (?:--|//)[^\r\n]* | /\* .*? \*/ )
    | (?P<unclosed> ['"] | \$\$ | /\* )
    | (?P<symbol> ->> | -> | :: | := | => | \|\| | <= | >= | <> | != | \*\* | \(\+\) | \$ | {_IN_WORD}+ | . )
    | \Z
    )""",
    re.VERBOSE | re.DOTALL,
)
"""A symbol is also anything that no rule of the grammar takes, such as `0x1F` or a word with an accent."""

# https://docs.snowflake.com/en/sql-reference/data-types-text#escape-sequences-in-single-quoted-string-constants
_ESCAPE = re.compile(
    r"""'' | \\ (?:
      (?P<octal> [0-3][0-7]{0,2} | [4-7][0-7]? )
    | x (?P<byte> [0-9a-fA-F]{2} )
    | u (?P<high> [dD][89abAB][0-9a-fA-F]{2} ) \\u (?P<low> [dD][c-fC-F][0-9a-fA-F]{2} )
    | u (?![dD][89a-fA-F]) (?P<unit> [0-9a-fA-F]{4} )
    | .
    )""",
    re.VERBOSE | re.DOTALL,
)
_CONTROL_CHARACTERS = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}
_BRACKETS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


def tokenize(source: str) -> list[Token]:
    """The tokens of the text, closed by one of kind END."""
    end = len(source)
    tokens = []
    for found in _TOKEN.finditer(source):
        form = found.lastgroup
        if form is None or form == "comment":
            continue
        written = found[form]
        if form == "word":
            kind, key, value = TokenKind.WORD, written.upper(), written
        elif form == "symbol":
            kind, key, value = TokenKind.SYMBOL, written, written
        elif form == "unclosed":
            raise errors.never_closed(Span(source, end, end))
        else:
            key, (kind, value) = "", _kind_and_value(form, found)
        tokens.append(Token(kind, key, value, found.start(form), found.end()))
    tokens.append(Token(TokenKind.END, "", "", end, end))
    return tokens


def _kind_and_value(form: str, found: re.Match[str]) -> tuple[TokenKind, str]:
    written = found[form]
    match form:
        case "number":
            return TokenKind.NUMBER, written
        case "string":
            return TokenKind.STRING, _ESCAPE.sub(_unescaped, found["text"])
        case "quoted":
            return TokenKind.QUOTED, written[1:-1].replace('""', '"')
        case "raw":
            return TokenKind.STRING, written[2:-2]
        case "binary":
            return TokenKind.BINARY, written[2:-1]
    return TokenKind.LOCATION, written


def _unescaped(escape: re.Match[str]) -> str:
    if escape["octal"]:
        return chr(int(escape["octal"], 8))
    if escape["high"]:
        return bytes.fromhex(escape["high"] + escape["low"]).decode("utf-16-be")
    if digits := escape["byte"] or escape["unit"]:
        return chr(int(digits, 16))
    character = escape[0][1]
    return _CONTROL_CHARACTERS.get(character, character)


def bracket_depth(tokens: list[Token]) -> int:
    steps = [_BRACKETS[token.key] for token in tokens if token.key in _BRACKETS]
    return max(itertools.accumulate(steps), default=0)
