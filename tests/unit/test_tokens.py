"""The tokens of random text are those that sqlglot's Snowflake dialect finds."""

import random

import sqlglot
from sqlglot.errors import TokenError

from snowemu.engine import TokenKind, tokenize
from snowemu.exceptions import Error

IN_TEXT = [*"'\\ \nantu0478", "''", "x4", "x41", "u00e9", "ud83d", "\\ude00", "é"]
IN_SQL = [
    "'a'",
    '"a""b"',
    "$$ ' $$",
    "a$1 ",
    "1.5",
    "1e-3",
    "7 ",
    "--'\n",
    "/* ' */",
    "::",
    "<>",
    *"(),+ '\"",
]


def ours(text):
    try:
        return [(token.value, token.start) for token in tokenize(text) if token.kind is not TokenKind.END]
    except Error:
        return None


def theirs(text):
    try:
        return [(token.text, token.start) for token in sqlglot.tokenize(text, "snowflake")]
    except TokenError:
        return None


def test_escapes_in_text():
    chance = random.Random(1)
    for _ in range(2_000):
        text = "'" + "".join(chance.choices(IN_TEXT, k=5)).replace("'", "''") + " '"
        assert ours(text) == theirs(text), text


def test_where_tokens_start_and_end():
    chance = random.Random(2)
    for _ in range(2_000):
        text = " ".join(chance.choices(IN_SQL, k=5))
        assert ours(text) == theirs(text), text
