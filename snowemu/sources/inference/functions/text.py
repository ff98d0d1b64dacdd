"""Functions of text, which show the form that a value has."""

from __future__ import annotations

import base64
from decimal import Decimal

from sqlglot import exp

from snowemu.engine import types
from snowemu.sources.inference import uses
from snowemu.sources.inference.expressions import operands, reads, term_of
from snowemu.sources.inference.patterns import like_exactly, text_matching
from snowemu.sources.inference.scopes import Scope
from snowemu.sources.inference.slots import Weight
from snowemu.sources.inference.terms import (
    Document,
    Extracted,
    Fingerprint,
    Literal,
    Piece,
    Term,
    Through,
)

_LONGEST_PADDING = 200
_LONGEST_GENERATED_TEXT = 50


@reads(
    *(exp.Trim, exp.Lower, exp.Upper, exp.Initcap, exp.Left, exp.Right, exp.Substring, exp.Pad),
    *(exp.Replace, exp.RegexpReplace, exp.Translate),
)
def _edited_text(node: exp.Expr, scope: Scope) -> Term:
    value = term_of(node.this, scope)
    for other in node.iter_expressions():
        if other is not node.this:
            argument = term_of(other, scope)
            if isinstance(node, exp.Left | exp.Right | exp.Substring):
                uses.read_as(argument, types.INTEGER)
    if isinstance(value, Literal):
        return value if isinstance(node, exp.Trim | exp.Lower | exp.Upper) else Term(types.TEXT)
    uses.read_as(value, types.TEXT, Weight.FAINT)
    start = node.args.get("start")
    if start and start.is_int and 1 < int(start.name) < _LONGEST_PADDING:
        if isinstance(node.parent, exp.Cast) and node.parent.to.is_type(*exp.DataType.NUMERIC_TYPES):
            uses.shaped(value, "1" * (int(start.name) - 1) + "{n}")
        return Fingerprint(types.TEXT, (value,))
    length = node.expression if isinstance(node, exp.Left) else node.args.get("length")
    if length and length.is_int and int(length.name) < _LONGEST_GENERATED_TEXT:
        uses.cut_short(value)
    return Through(value, types.TEXT)


@reads(exp.RegexpExtract, exp.RegexpExtractAll)
def _extracted(node: exp.Expr, scope: Scope) -> Term:
    text, pattern, *_ = operands(node, scope)
    if isinstance(pattern, Literal) and (sample := text_matching(pattern.value)):
        written = str(pattern.value)
        if sample.endswith(".1") and written.endswith("+"):  # a version, whose last part may be split off
            uses.shaped(text, sample.removesuffix("1") + "{n}")
        elif not written.endswith("$"):
            uses.shaped(text, sample + " {n}")
        elif not written.startswith("^"):
            uses.shaped(text, "{n} " + sample)
        else:
            uses.occurs(text, sample)
        if isinstance(node, exp.RegexpExtract):
            return Extracted(text, f"%{like_exactly(sample)}%")
    return Fingerprint(types.TEXT if isinstance(node, exp.RegexpExtract) else None, (text,))


@reads(exp.ParseIp, exp.ParseUrl)
def _address(node: exp.Expr, scope: Scope) -> Term:
    text, *_ = operands(node, scope)
    if isinstance(node, exp.ParseUrl):
        uses.shaped(text, "https://example.com/{n}?id={n}", is_required=True)
    else:
        is_network = any(slot.split_pattern for slot in text.untyped)
        uses.shaped(text, "10.0.{n}.0/24" if is_network else "10.0.0.{n}", is_required=True)
    return Term(parts=(text,))


@reads(
    *(exp.Base64DecodeString, exp.Base64DecodeBinary, exp.TryBase64DecodeString, exp.TryBase64DecodeBinary),
    *(exp.HexDecodeString, exp.Unhex, exp.TryHexDecodeString, exp.TryHexDecodeBinary, exp.ToBinary),
)
def _decoded(node: exp.Expr, scope: Scope) -> Term:
    """The text is given encodings of digits, which are also a number and JSON."""
    text, *others = operands(node, scope)
    encoding = node.key.upper() + "".join(
        str(each.value).upper() for each in others if isinstance(each, Literal)
    )
    uses.read_as(text, types.TEXT)
    uses.as_text(text)
    if "UTF" not in encoding:
        encode = base64.b64encode if "BASE64" in encoding else base64.b16encode
        for slot in text.untyped:
            slot.accepted = slot.accepted or [encode(digit.encode()).decode() for digit in "123456789"]
    return Term(parts=(text,))


class _Concatenation(Fingerprint):
    pass


def concatenated(text: Term) -> list[Term]:
    """The texts that it is joined from, if it is."""
    while isinstance(text, Through) and not text.carried:
        text = text.operand
    found: list[Term] = []
    pending: list[Term] = [text] if isinstance(text, _Concatenation) else []
    while pending:
        part = pending.pop()
        if isinstance(part, _Concatenation):
            pending += reversed(part.parts)
        else:
            found.append(part)
    return found


def split_into(text: Term, delimiter: Term, position: int) -> Term:
    uses.read_as(text, types.TEXT, Weight.FAINT)
    if not (isinstance(delimiter, Literal) and isinstance(delimiter.value, str) and delimiter.value):
        return Term(types.TEXT, (text,))
    piece = Piece(text, delimiter.value, position)
    for slot in text.untyped:
        slot.split_pattern = max(slot.split_pattern or "", piece.text_with("{n}"), key=len)
    return piece


@reads(exp.SplitPart, exp.Split, exp.StrtokToArray)
def _split(node: exp.Expr, scope: Scope) -> Term:
    text, delimiter, *rest = *operands(node, scope), Literal(" ")
    if not isinstance(node, exp.SplitPart):
        return Document(types.ARRAY, {None: split_into(text, delimiter, 1)})
    position = rest[0].value if rest and isinstance(rest[0], Literal) else None
    return split_into(text, delimiter, max(abs(int(position)), 1) if isinstance(position, Decimal) else 1)


@reads(exp.DPipe, exp.Concat, exp.ConcatWs, exp.MD5, exp.SHA, exp.SHA2, exp.MD5Digest, exp.SHA2Digest)
def _fingerprint(node: exp.Expr, scope: Scope) -> Term:
    if isinstance(node, exp.DPipe | exp.Concat):
        return _Concatenation(types.TEXT, operands(node, scope))
    is_binary = isinstance(node, exp.MD5Digest | exp.SHA2Digest)
    return Fingerprint(types.BINARY if is_binary else types.TEXT, operands(node, scope))
