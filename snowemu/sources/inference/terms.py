"""What an expression is in terms of the sources, however many models lie between."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from dateutil.relativedelta import relativedelta

from snowemu import stack
from snowemu.engine import DataType, Kind, types
from snowemu.sources.inference.constants import Constant, type_of
from snowemu.sources.inference.slots import Slot

Slots = tuple[Slot, ...]

_MOST_PIECES = 30


class Term:
    """A value of which nothing is known but perhaps its type, and the terms that it is computed from."""

    def __init__(self, data_type: DataType | None = None, parts: Sequence[Term] = ()) -> None:
        self.type = data_type
        self.parts = parts
        self.carried: Slots = ()
        """The slots whose values it passes on, perhaps converted."""
        self.untyped: Slots = ()
        """Those of them that nothing has converted, except to text or VARIANT."""
        self.raw: Slots = ()
        """Those of them whose own type it has."""
        self.children: dict[str | None, Term] = {}


class Fingerprint(Term):
    """A value that tells apart those of its parts, such as their concatenation or a hash of it."""


class Extracted(Fingerprint):
    """What a regular expression finds in a text. It is taken to be NULL unless the text is `like` that."""

    def __init__(self, text: Term, like: str) -> None:
        super().__init__(types.TEXT, (text,))
        self.matches = Comparison("like", text, Literal(like))


class Literal(Term):
    def __init__(self, value: Constant, data_type: DataType | None = None) -> None:
        super().__init__(data_type or type_of(value))
        self.value = value


class Read(Term):
    def __init__(self, slot: Slot) -> None:
        super().__init__(slot.stated if slot.stated and slot.stated.kind is not Kind.TEXT else None)
        self.slot = slot
        self.carried = self.untyped = self.raw = (slot,)


class Through(Term):
    """A value that is taken to equal its operand's: a cast of it, its TRIM, its MAX."""

    def __init__(self, operand: Term, data_type: DataType | None = None) -> None:
        super().__init__(data_type or operand.type, (operand,))
        self.operand = operand
        self.carried = operand.carried
        if data_type is None or data_type.is_semi_structured:
            self.untyped, self.raw = operand.untyped, operand.raw
        elif data_type.kind is Kind.TEXT and (operand.type is None or _is_loose(operand.type)):
            self.untyped = operand.untyped


class Parsed(Through):
    """PARSE_JSON of its operand, which may be a text."""

    def __init__(self, operand: Term) -> None:
        super().__init__(operand, types.VARIANT)
        self.raw = ()


class Key(Through):
    """The one column that a query groups or deduplicates by, so that it is unique whatever it reads."""


class Shifted(Through):
    def __init__(self, operand: Term, by: relativedelta) -> None:
        super().__init__(operand)
        self.by = by


class Truncated(Through):
    """A time that is cut to the start of its week, month or the like."""

    def __init__(self, operand: Term, data_type: DataType, length: relativedelta) -> None:
        super().__init__(operand, data_type)
        self.length = length


class Piece(Through):
    """A part of a text that is split, counted from 1."""

    def __init__(self, operand: Term, delimiter: str, position: int) -> None:
        super().__init__(operand, types.TEXT)
        self.delimiter, self.position = delimiter, position

    def text_with(self, value: str) -> str:
        """A whole text in which it is this value."""
        for piece in self.with_outer_pieces():
            value = piece.delimiter.join([value] * min(max(piece.position, 2), _MOST_PIECES))
        return value

    def with_outer_pieces(self) -> list[Piece]:
        """It, the piece that it was split from, and so on."""
        found, term = [self], self.operand
        while isinstance(term, Through):
            found += [term] if isinstance(term, Piece) else []
            term = term.operand
        return found[:3]


class Difference(Term):
    """`end - start`."""

    def __init__(self, start: Term, end: Term, data_type: DataType | None = None) -> None:
        super().__init__(data_type, (start, end))
        self.start, self.end = start, end


class Elapsed(Difference):
    """DATEDIFF."""

    def __init__(self, unit: str, start: Term, end: Term) -> None:
        super().__init__(start, end, types.INTEGER)
        self.unit = unit


class Count(Term):
    """Of the rows in a group, or of their values."""


class Quotient(Term):
    def __init__(self, dividend: Term, divisor: Term) -> None:
        super().__init__(types.INTEGER, (dividend, divisor))


class Year(Term):
    def __init__(self, time: Term) -> None:
        super().__init__(types.INTEGER, (time,))
        self.time = time


class Document(Term):
    """An object or an array that the query builds."""

    def __init__(self, data_type: DataType, children: dict[str | None, Term]) -> None:
        super().__init__(data_type)
        self.children = children


@dataclass(frozen=True)
class Option:
    condition: Term
    value: Term


class Either(Term):
    """One of several values. If they are `ranked`, as in CASE, it is the first whose condition holds."""

    def __init__(self, options: Sequence[Option], *, ranked: bool) -> None:
        values = [option.value for option in options]
        super().__init__(next((value.type for value in values if value.type), None), values)
        self.options, self.ranked = options, ranked
        self.carried = _merged(value.carried for value in values)
        self.untyped = _merged(value.untyped for value in values)
        self.raw = _merged(value.raw for value in values)


class Optional(Either):
    """A column from the side of an outer join that may have no row."""

    def __init__(self, matches: Term, value: Term) -> None:
        super().__init__([Option(matches, value), Option(TRUE, NULL)], ranked=True)


class Comparison(Term):
    """`operator` is one of =, !=, <, <=, >, >= and like."""

    def __init__(self, operator: str, left: Term, right: Term) -> None:
        super().__init__(types.BOOLEAN, (left, right))
        self.operator, self.left, self.right = operator, left, right


class IsNull(Term):
    def __init__(self, operand: Term) -> None:
        super().__init__(types.BOOLEAN)
        self.operand = operand


class Not(Term):
    def __init__(self, operand: Term) -> None:
        super().__init__(types.BOOLEAN, (operand,))
        self.operand = operand


class AllOf(Term):
    def __init__(self, conditions: Iterable[Term]) -> None:
        super().__init__(types.BOOLEAN, [each for each in conditions if each is not TRUE])


class Match(AllOf):
    """That a join finds a row: the joined table has one, and it passes the join's own tests."""

    def __init__(self, tests: Sequence[Term], exists: Term) -> None:
        super().__init__([*tests, exists])
        self.tests = AllOf(tests)


class AnyOf(Term):
    def __init__(self, conditions: Iterable[Term]) -> None:
        super().__init__(types.BOOLEAN, list(conditions))


CONDITIONS = (AllOf, AnyOf, Not, Comparison, IsNull)
TRUE = Literal(True)
NULL = Literal(None)


def _is_loose(data_type: DataType) -> bool:
    return data_type.kind is Kind.TEXT or data_type.is_semi_structured


def _merged(groups: Iterable[Slots]) -> Slots:
    filled = [group for group in groups if group]
    if len(filled) == 1:
        return filled[0]
    return tuple(dict.fromkeys(slot for group in filled for slot in group))


@stack.recursive
def child_of(document: Term, key: str | None) -> Term:
    """The member of an object, or with None an element of an array. The source is given it."""
    if key in document.children:
        return document.children[key]
    found: Term
    if isinstance(document, Read) and document.slot.is_generated:
        found = Read(document.slot.child(key))
    elif isinstance(document, Through):
        found = child_of(document.operand, key)
    elif isinstance(document, Either):
        options = [Option(each.condition, child_of(each.value, key)) for each in document.options]
        found = Either(options, ranked=document.ranked)
    else:
        return NULL if document is NULL else Term(parts=(document,))
    document.children[key] = found
    return found
