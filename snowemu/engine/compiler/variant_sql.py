"""Pieces of templates that take the stored form of `variants.py` apart and put it together.

Each function takes and gives DuckDB SQL, such as `"{0}"`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace

from snowemu.engine.base.frozen import frozen
from snowemu.engine.compiler import expr
from snowemu.engine.compiler.expr import Expr
from snowemu.engine.compiler.failing import fail
from snowemu.engine.storage.sql_text import string_sql
from snowemu.engine.values import types, variants, xml_text
from snowemu.engine.values.types import DataType, Kind
from snowemu.engine.values.variants import MARK, Tag


def constant(text: str) -> str:
    return string_sql(text).replace("{", "{{").replace("}", "}}")


UNDEFINED = f"CAST({constant(variants.encode(variants.UNDEFINED))} AS JSON)"
JSON_NULL = "CAST('null' AS JSON)"
_LONGEST_BARE_FRACTION = 16
"""The 15 digits that `variants.py` allows, and the point."""
MOST_PLACES_NEVER_TINY = 6
"""A number with more decimal places may be too near zero to be stored bare."""


def let(body: str, **values: str) -> str:
    """`body`, with each value computed once under its name."""
    return f"invoke(lambda {', '.join(values)}: {body}, {', '.join(values.values())})"


def joined(texts: str, separator: str = "''") -> str:
    """A list of texts as one. DuckDB's `array_to_string` is a macro, which would compute the list twice."""
    return let(f"array_to_string(texts, {separator})", texts=texts)


def array_text(elements: str) -> str:
    """The stored form of an array, from a list of those of its elements."""
    return "'[' || " + joined(elements, "','") + " || ']'"


def is_array(value: str) -> str:
    return f"starts_with({value}, '[')"


def is_object(value: str) -> str:
    return f"starts_with({value}, '{{{{')"


def is_bare_number(value: str) -> str:
    return f"(ascii({value}) BETWEEN {ord('-')} AND {ord('9')})"


def has_tag(value: str, *tags: Tag) -> str:
    return "(" + " OR ".join(f"starts_with({value}, '\"{MARK}{tag.value}')" for tag in tags) + ")"


def is_untagged_string(value: str) -> str:
    return f"starts_with({value}, '\"') AND NOT starts_with({value}, '\"{MARK}')"


def is_string(value: str) -> str:
    return f"({is_untagged_string(value)} OR {has_tag(value, Tag.TEXT)})"


def may_hold_tags(value: str) -> str:
    return f"contains({value}, '{MARK}')"


def may_be_xml(value: str) -> str:
    return f"starts_with({value}, {constant(xml_text.START)})"


def is_xml(value: str) -> str:
    return f"""({may_be_xml(value)} AND json_type({value}, '$."@"') = 'VARCHAR')"""


def tagged(tag: Tag, text: str) -> str:
    """`text` must need no escaping."""
    return f"('\"{MARK}{tag.value}' || {text} || '\"')"


def string(text: str) -> str:
    """Text as a VARIANT."""
    escaped = f"'{MARK}{Tag.TEXT.value}' || {text}"
    return f"to_json(CASE WHEN starts_with({text}, '{MARK}') THEN {escaped} ELSE {text} END)"


def number(digits: str, *, may_be_tiny: bool = True) -> str:
    """The stored form of a NUMBER, from plain digits with no zeros at the end of a fraction."""
    is_bare = f"strlen({digits}) - CAST(starts_with({digits}, '-') AS INTEGER) <= {_LONGEST_BARE_FRACTION}"
    if may_be_tiny:
        is_bare += f" AND NOT (starts_with({digits}, '0.000000') OR starts_with({digits}, '-0.000000'))"
    is_bare += f" OR NOT contains({digits}, '.')"
    return f"CASE WHEN {is_bare} THEN {digits} ELSE {tagged(Tag.DECIMAL, digits)} END"


def double(value: str) -> str:
    """The stored form of a DOUBLE."""
    return tagged(Tag.DOUBLE, f"replace(CAST({value} AS VARCHAR), '-nan', 'nan')")


def scalar_text(value: str) -> str:
    """The text of a scalar without its quotes and tag. JSON null gives NULL."""
    text = f"json_extract_string({value}, '$')"
    return f"CASE WHEN starts_with({value}, '\"{MARK}') THEN substr({text}, 3) ELSE {text} END"


def elements(array: str) -> str:
    """A list in which SQL NULL is still UNDEFINED."""
    return f"CAST(json_extract({array}, '$[*]') AS JSON[])"  # a constant NULL would otherwise have no type


def as_element(value: str) -> str:
    return f"coalesce({value}, {UNDEFINED})"


def as_value(element: str) -> str:
    return f"nullif({element}, {UNDEFINED})"


def members(source: str) -> str:
    """A list of structs (k, v)."""
    pairs = f"list_zip(CAST(json_keys({source}) AS VARCHAR[]), CAST(json_extract({source}, '$.*') AS JSON[]))"
    return f"list_transform({pairs}, lambda pair: struct_pack(k := pair[1], v := pair[2]))"


def object_of(pairs: str) -> str:
    """From a list of structs (k, v) in any order. A pair with a NULL in it is left out."""
    kept = f"list_sort(list_filter({pairs}, lambda pair: pair.k IS NOT NULL AND pair.v IS NOT NULL))"
    duplicate = fail(100103, "22000", "Duplicate field key '%s'", "pair.k")
    written = (
        f"list_transform(pairs, lambda pair, i: CASE WHEN pair.k = pairs[i + 1].k THEN {duplicate} "
        "ELSE to_json(pair.k) || ':' || pair.v END)"
    )
    members = joined(written, "','")
    return let(f"'{{{{' || {members} || '}}}}'", pairs=kept)


def object_text(members: Mapping[str, Expr]) -> Expr:
    """The JSON text of an object, from that of each member. One that is NULL is left out."""
    labelled = [
        expr.Concat((expr.string(f"{variants.quoted(name)}:"), members[name]), types.TEXT)
        for name in sorted(members)
    ]
    template = f"concat('{{{{', concat_ws(',', {expr.placeholders(len(labelled))}), '}}}}')"
    return expr.sql(template, *labelled, returns=types.TEXT, strict=True)


@frozen(eq=False)
class Constructed(expr.Cast):
    """An object that remembers the values that it is made of, until a pass changes any of them."""

    members: Mapping[str, Expr] | None = None
    keeps_null: bool = False


def from_text(template: str, *args: Expr, returns: DataType) -> Expr:
    """The document whose stored form a template writes. DuckDB parses it, unless it is only read as text."""
    return expr.Cast(expr.sql(template, *args, returns=types.TEXT, strict=True), returns)


def as_text(document: Expr) -> Expr:
    """The stored form as plain text."""
    return expr.Cast(document, types.TEXT)


def text_behind(document: Expr) -> Expr | None:
    """The text that a document is made from by `from_text`, which can be read in its place."""
    if not document.type.is_semi_structured:
        return None
    while isinstance(document, expr.Cast) and document.type.is_semi_structured:
        document = document.operand
    return document if document.type.kind is Kind.TEXT else None


@frozen(eq=False)
class Parsed(expr.Call):
    """The stored form of JSON text. The template `unsorted` is quicker, and leaves the keys in any order."""

    unsorted: str = ""

    def with_children(self, children: tuple[Expr, ...]) -> Expr:
        return replace(self, args=children)


def extracted(template: str, document: Expr, *paths: Expr, returns: DataType) -> expr.Call:
    """A template over a document and paths, which gives the value at one or a list of those at several.

    A document that `from_text` made is not checked. Of one that is parsed, only those values are sorted.
    """
    source = text_behind(document) or document
    if isinstance(source, Parsed):
        source = expr.sql(source.unsorted, *source.args, returns=source.type)
        in_order = "CASE WHEN contains(value, '{{') THEN CAST(json_normalize(value) AS JSON) ELSE value END"
        if returns.kind is Kind.OPAQUE:
            template = f"list_transform({template}, lambda value: {in_order})"
        else:
            template = let(in_order, value=template)
    return expr.sql(template, source, *paths, returns=returns)


def sql_once(template: str, value: Expr, *, returns: DataType) -> Expr:
    """A template that reads its one argument several times, with that computed once, however short it is."""
    return once(value, lambda each: expr.sql(template, each, returns=returns))


def once(value: Expr, body: Callable[[Expr], Expr]) -> Expr:
    """`body(value)`, which must read nothing else of the row, with the value computed once.

    DuckDB shares no work between the branches of a CASE, and each extraction parses the whole document.
    """
    if isinstance(value, (expr.Column, expr.Literal)):
        return body(value)
    each = expr.Column("", value.type)
    result = body(each)
    return expr.sql("invoke({0}, {1})", expr.Lambda((each,), result), value, returns=result.type, strict=True)
