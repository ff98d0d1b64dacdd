"""Collations: which one an operation uses, and the key by which text compares under it.

https://docs.snowflake.com/en/sql-reference/collation
"""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from dataclasses import replace

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.compiler import expr
from snowemu.engine.compiler.conversions import letter_case
from snowemu.engine.compiler.expr import Expr, sql
from snowemu.engine.values import types
from snowemu.exceptions import Error

_LOCALE = re.compile(r"[a-z]{2,3}(_[a-z]{2})?")
_SPECIFIERS = {
    **dict.fromkeys(("cs", "ci"), "case"),
    **dict.fromkeys(("as", "ai"), "accents"),
    **dict.fromkeys(("ps", "pi"), "punctuation"),
    **dict.fromkeys(("fl", "fu"), "first"),
    **dict.fromkeys(("upper", "lower"), "conversion"),
    **dict.fromkeys(("trim", "ltrim", "rtrim"), "trimming"),
}
_NEED_NO_LOCALE = ("conversion", "trimming")
_ACCENTS_MAKE_NO_LETTERS = ("en", "de", "fr", "it", "nl", "pt")
_HAVE_A_DOTLESS_I = ("az", "tr")
# ICU writes a sort key as levels (letters, accents, case) with the byte 01 between them.
_LEVEL = "((?:[1-9A-F].|0[2-9A-F])*)"
_LEVELS = f"^{_LEVEL}01{_LEVEL}01{_LEVEL}$"


class _Collate(expr.Cast):
    """The result of COLLATE, whose collation outranks a column's."""


@frozen
class Collation:
    locale: str = ""
    case: str = "cs"
    accents: str = "as"
    punctuation: str = "ps"
    first: str = "fl"
    conversion: str = ""
    trimming: str = ""

    @property
    def is_tailored(self) -> bool:
        """Whether the locale has its own view of the differences that are to be ignored."""
        language = self.locale.partition("_")[0]
        if self.accents == "ai" and language not in _ACCENTS_MAKE_NO_LETTERS:
            return True
        return self.case == "ci" and language in _HAVE_A_DOTLESS_I


@functools.lru_cache(maxsize=256)
def parse(specification: str) -> Collation:
    words = specification.lower().split("-") if specification else []
    chosen = {}
    if words and words[0] in ("utf8", "bin"):
        del words[0]
    elif words and words[0] not in _SPECIFIERS and _LOCALE.fullmatch(words[0]):
        chosen["locale"] = words.pop(0)
    for word in words:
        aspect = _SPECIFIERS.get(word)
        if aspect is None or aspect in chosen or ("locale" not in chosen and aspect not in _NEED_NO_LOCALE):
            raise _invalid(specification)
        chosen[aspect] = word
    if chosen.get("first") == "fu":
        raise errors.not_supported("the collation specifier fu")
    return Collation(**chosen)


def _invalid(specification: str) -> Error:
    return errors.compilation_error(None, "42846", f"Invalid collation specification '{specification}'")


def collate(value: Expr, specification: str) -> Expr:
    parse(specification)
    return _Collate(value, replace(value.type, collation=specification.lower()))


def common(values: Sequence[Expr]) -> str:
    """The collation under which the values meet."""
    explicit = [each for each in values if isinstance(each, _Collate)]
    found = [each.type.collation for each in explicit] or [each.type.collation for each in values]
    return functools.reduce(merged, found, "")


def merged(first: str, second: str) -> str:
    if first and second and parse(first) != parse(second):
        raise errors.compilation_error(None, "42846", f"Incompatible collations: '{second}' and '{first}'")
    return first or second


def unsupported_by(function: str, specification: str) -> Error:
    """Snowflake's own error, for a function that does not take the collation."""
    return errors.compilation_error(
        None, "42846", f"Function {function} does not support collation: {specification}."
    )


def key(value: Expr) -> Expr:
    """Text that compares byte by byte as the value does under its collation."""
    if not value.type.collation:
        return value
    rules = parse(value.type.collation)
    if rules == Collation():
        return expr.Cast(value, types.TEXT)
    if rules.conversion:
        convert = letter_case.upper if rules.conversion == "upper" else letter_case.lower
        value = convert(value, types.TEXT)
    text = "{0}"
    if rules.trimming:
        text = f"{rules.trimming}({text}, ' ')"
    if rules.punctuation == "pi":
        text = rf"regexp_replace({text}, '[\pP\s]', '', 'g')"
    if rules.locale:
        text = _locale_key(text, rules)
    return sql(text, value, returns=types.TEXT)


def _locale_key(text: str, rules: Collation) -> str:
    if rules.accents == "ai" and rules.case == "cs":
        cases = f"icu_sort_key(strip_accents({text}), '{rules.locale}')"
        return f"{_locale_key(text, replace(rules, case='ci'))} || '01' || {cases}"
    full = f"icu_sort_key({text}, '{rules.locale}')"
    if rules.case == "cs":
        return full
    kept = r"\1" if rules.accents == "ai" else r"\101\2"
    return f"regexp_replace({full}, '{_LEVELS}', '{kept}')"


def folded(function: str, values: Sequence[Expr], *, trims: bool = False) -> list[Expr]:
    """The values, changed so that a search for one in another follows their collation.

    Characters keep their positions, unless the caller lets the collation's trimming apply.
    """
    specification = common(values)
    rules = parse(specification)
    if rules.punctuation == "pi" or (rules.trimming and not trims) or rules.is_tailored:
        raise errors.not_supported(f"{function} under the collation '{specification}'")
    ignores_case = rules.conversion or rules.case == "ci"
    if not (rules.trimming or rules.accents == "ai" or ignores_case):
        return list(values)
    text = f"{rules.trimming}({{0}}, ' ')" if rules.trimming else "{0}"
    if rules.accents == "ai":
        text = f"strip_accents({text})"
    if ignores_case:
        text = f"{rules.conversion or 'lower'}({text})"
    return [sql(text, each, returns=types.TEXT) for each in values]
