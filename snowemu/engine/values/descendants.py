"""Finds all that a stored document holds, for a recursive FLATTEN, in one pass over its text."""

from __future__ import annotations

import functools
import json
import re

import msgspec

from snowemu.engine.base import limits
from snowemu.engine.values import variants

PLAIN_KEY = "[A-Za-z_][A-Za-z0-9_$]*"
"""A pattern for the keys that a path need not quote."""
_UNDEFINED = variants.encode(variants.UNDEFINED)
_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
_ENTRY = re.compile(rf'(?:({_STRING}):)?({_STRING}|[\[\]{{}}]|[^\[\]{{}},"]+)')
"""A bracket or a scalar, with any key before it."""


class Descendant(msgspec.Struct, gc=False):
    """A member or an element. `parent` is the number, from 1, of the one that holds it, or 0 at the top."""

    key: str | None
    path: str
    index: int | None
    value: str
    parent: int | None


def descendants(document: str, path: str, brackets: str) -> list[Descendant]:
    """Parents first. Only containers that open with one of the `brackets` are entered."""
    found: list[Descendant] = []
    # Of the innermost open container: its number or None if it has no row, its start and its next index.
    number: int | None = 0
    start = index = size = 0
    is_entered = True
    enclosing: list[tuple[int | None, int, int, bool, str]] = []
    for match in _ENTRY.finditer(document, 1, len(document) - 1):
        stored_key, token = match.groups()
        if token in "]}":
            if number:
                found[number - 1].value = document[start : match.end()]
                size += match.end() - start
            number, start, index, is_entered, path = enclosing.pop()
        else:
            has_row, own_path = is_entered and token != _UNDEFINED, ""
            if has_row and stored_key:
                key, step, first_step = _key_and_steps(stored_key)
                own_path = path + step if path else first_step
                found.append(Descendant(key, own_path, None, token, number))
            elif has_row:
                own_path = f"{path}[{index}]"
                found.append(Descendant(None, own_path, index, token, number))
            size += len(own_path)
            index += 1
            if token in "[{":
                enclosing.append((number, start, index, is_entered, path))
                number, start, index, path = len(found) if has_row else None, match.end() - 1, 0, own_path
                is_entered = is_entered and token in brackets
        if size > limits.FLATTENED_TEXT.most:
            limits.FLATTENED_TEXT.check(size)
    return found


@functools.lru_cache(maxsize=1024)
def _key_and_steps(stored_key: str) -> tuple[str, str, str]:
    """The key, what it adds to a path, and how it starts one."""
    key = json.loads(stored_key)
    step = f".{key}" if re.fullmatch(PLAIN_KEY, key) else "['" + key.replace("'", "''") + "']"
    return key, step, step.removeprefix(".")
