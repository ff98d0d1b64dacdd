"""Texts that match the patterns of LIKE and of regular expressions."""

from __future__ import annotations

import fnmatch
import functools
import random
import re
import string
import warnings
from collections.abc import Sequence
from datetime import date
from typing import Any

from rstr.xeger import Xeger

_LONGEST_RUN = 64
_EVERY_CHARACTER = len(string.printable) - 1
_POSIX_CLASSES = {"[:digit:]": "0-9", "[:alpha:]": "a-z", "[:alnum:]": "a-z0-9", "[:space:]": " "}


def _pieces(pattern: str) -> list[str]:
    return re.findall(r"\\.|.", pattern, re.DOTALL)


def text_like(pattern: str) -> str:
    return "".join(piece[-1] for piece in _pieces(pattern) if piece != "%")


def like_exactly(text: str) -> str:
    return re.sub(r"[%_\\]", r"\\\g<0>", text)


def is_like(text: str, pattern: str) -> bool:
    """Ignoring case."""
    return fnmatch.fnmatchcase(text.lower(), _shell_pattern(pattern))


@functools.cache
def _shell_pattern(like: str) -> str:
    wildcards = {"%": "*", "_": "?"}
    shell = (wildcards.get(piece) or re.sub(r"[*?\[]", r"[\g<0>]", piece[-1]) for piece in _pieces(like))
    return "".join(shell).lower()


class _Plainest(random.Random):
    """Chooses 1 where it can, which is also a month and a day, and repeats as little as it can."""

    def choice(self, seq: Sequence[Any]) -> Any:  # type: ignore[override]
        characters = [each for each in seq if isinstance(each, str)]
        if len(characters) >= _EVERY_CHARACTER:  # most often a dot that was meant as one
            return "."
        return next((each for each in "1a " if each in characters), min(characters, default=seq[0]))

    def randint(self, a: int, b: int) -> int:
        return min(max(a, 1), b, _LONGEST_RUN)


@functools.cache
def text_matching(expression: object) -> str | None:
    """None if it is not a regular expression that Python can read."""
    if not isinstance(expression, str):
        return None
    for name, members in _POSIX_CLASSES.items():
        expression = expression.replace(name, members)
    # Four digits are most often a year.
    expression = re.sub(r"(\\d|\[0-9\])\{4\}", str(date.today().year - 1), expression)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return str(Xeger(_Plainest()).xeger(expression))
    except (re.error, LookupError, OverflowError, ValueError):
        return None
