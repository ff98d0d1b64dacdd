"""Bound expressions. Each has a Snowflake type, and in DuckDB exactly the physical type that goes with it.

An operator that some pass looks into has a class of its own. Any other function is a `Call`.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import field, replace
from datetime import datetime
from operator import attrgetter, eq
from typing import TYPE_CHECKING, Any, NamedTuple

from snowemu import stack
from snowemu.engine.base.frozen import frozen
from snowemu.engine.values import types
from snowemu.engine.values.types import DataType
from snowemu.stack import cached_property

if TYPE_CHECKING:
    from snowemu.engine.compiler.plan import Plan

_column_ids = itertools.count(1)
_PARTS_OF_OPERATION = attrgetter("detail", "type", "children")
_are_equal = stack.recursive(eq)
_hash_of = stack.recursive(hash)


class Shape(NamedTuple):
    """An expression as it would be written out, where a subtree counts each time that it is used."""

    operations: int = 0
    height: int = 0
    is_volatile: bool = False
    has_subquery: bool = False
    has_path: bool = False


class Expr:
    """A typed expression. Equal ones compute the same value, so a select item can match a GROUP BY key."""

    type: DataType
    _shape: Shape | None = None

    @property
    def shape(self) -> Shape:
        if self._shape is None:
            self.__dict__["_shape"] = _measure(self)
        assert self._shape is not None
        return self._shape

    @property
    def children(self) -> tuple[Expr, ...]:
        return ()

    def with_children(self, children: tuple[Expr, ...]) -> Expr:
        return self


@frozen(eq=False)
class Column(Expr):
    """A value that a plan produces. Its id is its name in DuckDB, so that no two can be confused."""

    name: str
    type: DataType
    id: int = field(default_factory=_column_ids.__next__)

    def renamed(self, name: str | None = None) -> Column:
        """A new column of the same type."""
        return Column(self.name if name is None else name, self.type)


@frozen
class Literal(Expr):
    """A constant, in the form that `values.py` describes."""

    value: Any
    type: DataType


@frozen
class Now(Expr):
    """The statement's instant. It is not a Literal, as a dynamic table evaluates its query at other times."""

    instant: datetime
    type: DataType = types.TIMESTAMP_LTZ


class Operation(Expr):
    """A function or operator, applied to its children row by row.

    Expressions share subtrees, so comparing and hashing would be exponential if they remembered nothing.
    """

    @property
    def detail(self) -> Hashable:
        """What tells the operation from others of its class, apart from its type and children."""
        return None

    @property
    def is_strict(self) -> bool:
        """Whether every child may be computed ahead. One that a condition guards may not: it could fail."""
        return True

    def __eq__(self, other: object) -> bool:
        if self is other or self.__dict__.get("_twin", self) is other:
            return True
        if type(other) is not type(self) or hash(self) != hash(other):
            return False
        if not _are_equal(_PARTS_OF_OPERATION(self), _PARTS_OF_OPERATION(other)):
            return False
        self.__dict__["_twin"] = other
        return True

    def __hash__(self) -> int:
        if "_hash" not in self.__dict__:
            self.__dict__["_hash"] = _hash_of((type(self), self.detail, self.children))
        return int(self.__dict__["_hash"])


@frozen(eq=False)
class Call(Operation):
    """A plain function: DuckDB SQL with `{0}`, `{1}`.. for the arguments, whose result is cast to `type`.

    No pass reads meaning from a template, and users' text is never part of one. It may use an argument many
    times, which is still computed once. `strict` promises that no argument guards another.
    """

    template: str
    args: tuple[Expr, ...]
    type: DataType
    volatile: bool = False
    strict: bool = False
    shortcut: Expr | None = None
    """A quicker way to the same value and errors, which looks inside the arguments and is lowered instead.

    Passes see only the arguments, since one may be a GROUP BY key. A pass that changes one drops this.
    """

    @property
    def detail(self) -> Hashable:
        return self.template, self.volatile

    @property
    def is_strict(self) -> bool:
        return self.strict or len(self.args) == 1

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.args

    def with_children(self, children: tuple[Expr, ...]) -> Expr:
        return type(self)(self.template, children, self.type, self.volatile, self.strict)


class Path(Call):
    """What lies at a constant path in a document. The arguments are the document and DuckDB's path."""


class HandlerCall(Call):
    """A call of a user's function in another language than SQL."""


class CallByWidth(HandlerCall):
    """A call of one of two functions, named with `_narrow` or `_wide` as the statement's integers are.

    The template starts with what the names share.
    """


@frozen(eq=False)
class CallByForm(Call):
    """A call with another template for a statement whose times have nanoseconds. See `resolution.py`."""

    fine_template: str = ""

    @property
    def detail(self) -> Hashable:
        return self.template, self.fine_template

    def with_children(self, children: tuple[Expr, ...]) -> Expr:
        return replace(self, args=children)


class SecretCall(Call):
    """A call whose arguments are never shown, as they hold a key."""


@frozen(eq=False)
class Comparison(Operation):
    """A comparison as DuckDB makes it. Snowflake's, which converts first, is `comparisons.compare`.

    The operator is =, <>, <, <=, >, >=, IS [NOT] DISTINCT FROM, [NOT] LIKE or ILIKE.
    """

    operator: str
    left: Expr
    right: Expr
    type = types.BOOLEAN

    @property
    def detail(self) -> Hashable:
        return self.operator

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.left, self.right

    def with_children(self, children: tuple[Expr, ...]) -> Expr:
        return Comparison(self.operator, *children)


@frozen(eq=False)
class InList(Operation):
    """`operand IN (members)`, over values that DuckDB can compare as they are."""

    operand: Expr
    members: tuple[Expr, ...]
    type = types.BOOLEAN
    is_strict = False

    @property
    def has_constant_members(self) -> bool:
        return all(isinstance(member, Literal) for member in self.members)

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.operand, *self.members

    def with_children(self, children: tuple[Expr, ...]) -> Expr:
        return InList(children[0], children[1:])


@frozen(eq=False)
class Case(Operation):
    """The result of the first branch whose condition holds, or else the default. No other is computed."""

    conditions: tuple[Expr, ...]
    results: tuple[Expr, ...]
    default: Expr
    type: DataType
    is_strict = False

    @property
    def branches(self) -> Iterator[tuple[Expr, Expr]]:
        return zip(self.conditions, self.results, strict=True)

    @property
    def children(self) -> tuple[Expr, ...]:
        return *itertools.chain.from_iterable(self.branches), self.default

    def with_children(self, children: tuple[Expr, ...]) -> Expr:
        return Case(children[:-1:2], children[1::2], children[-1], self.type)


@frozen(eq=False)
class Unary(Operation):
    """An operator with one operand."""

    operand: Expr
    type: DataType

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.operand,)

    def with_children(self, children: tuple[Expr, ...]) -> Expr:
        return type(self)(children[0], self.type)


class Cast(Unary):
    """DuckDB's own cast. Snowflake's, with its checks and errors, is `casts.cast`."""


@frozen(eq=False)
class Not(Unary):
    type: DataType = types.BOOLEAN


@frozen(eq=False)
class IsNull(Unary):
    type: DataType = types.BOOLEAN


@frozen(eq=False)
class Fails(Unary):
    """Whether computing the operand raises an error, be it DuckDB's or one from `failing`.

    DuckDB allows nothing volatile in the operand.
    """

    type: DataType = types.BOOLEAN
    is_strict = False


class NullOnError(Unary):
    """The operand, or NULL where it `Fails`."""

    is_strict = False


@frozen(eq=False)
class Chain(Operation):
    """An operator that joins two or more terms."""

    terms: tuple[Expr, ...]
    type: DataType

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.terms

    def with_children(self, children: tuple[Expr, ...]) -> Expr:
        return type(self)(children, self.type)


@frozen(eq=False)
class And(Chain):
    type: DataType = types.BOOLEAN
    is_strict = False


@frozen(eq=False)
class Or(Chain):
    type: DataType = types.BOOLEAN
    is_strict = False


class Coalesce(Chain):
    """The first term that is not NULL. Those after it are not computed."""

    is_strict = False


class Concat(Chain):
    """Text or binary values, joined."""


class BoundedConcat(Concat):
    """The same, with Snowflake's error if the result would be longer than a value can be."""


class Product(Chain):
    """Numbers multiplied by DuckDB. The first must have a type with room for the result."""


@frozen
class _Parameter(Expr):
    """Stands for a parameter when lambdas are compared. `height` tells nested lambdas apart."""

    height: int
    position: int
    type: DataType


@frozen(eq=False)
class Lambda(Expr):
    """An argument of a DuckDB function. Two are equal if only the names of their parameters differ."""

    parameters: tuple[Column, ...]
    body: Expr
    type: DataType = types.OPAQUE

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lambda) and self._anonymous == other._anonymous

    def __hash__(self) -> int:
        return hash(self._anonymous)

    @cached_property
    def _anonymous(self) -> tuple[int, Expr]:
        stand_ins = {
            each: _Parameter(self.shape.height, position, each.type)
            for position, each in enumerate(self.parameters)
        }

        def replacement(node: Expr) -> Expr | None:
            if isinstance(node, Lambda) and not stand_ins.keys().isdisjoint(node.parameters):
                return node
            return stand_ins.get(node) if isinstance(node, Column) else None

        return len(stand_ins), rewriter(replacement)(self.body)

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.body,)

    def with_children(self, children: tuple[Expr, ...]) -> Expr:
        return replace(self, body=children[0])


@frozen
class WithErrorPrefix(Expr):
    """A value on its way into a column; errors in computing it start with `prefix`."""

    value: Expr
    prefix: str
    type: DataType

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.value,)

    def with_children(self, children: tuple[Expr, ...]) -> Expr:
        return replace(self, value=children[0])


@frozen
class SortKey:
    value: Expr
    descending: bool = False
    nulls_first: bool = False


@frozen
class Frame:
    """The rows that a window function reads. `unit` is ROWS or RANGE."""

    unit: str
    start: Bound
    end: Bound


@frozen
class Bound:
    """One end of a frame. `side` is PRECEDING, CURRENT ROW or FOLLOWING, and no offset means UNBOUNDED."""

    side: str
    offset: Expr | None = None


@frozen
class Window:
    partition_by: tuple[Expr, ...] = ()
    order_by: tuple[SortKey, ...] = ()
    frame: Frame | None = None


@frozen
class Aggregate(Expr):
    """A DuckDB aggregate function or, with a `window`, a window function."""

    function: str
    args: tuple[Expr, ...]
    type: DataType
    distinct: bool = False
    order_by: tuple[SortKey, ...] = ()
    filter: Expr | None = None
    ignore_nulls: bool = False
    window: Window | None = None
    reads_windows: bool = False
    """Whether other window functions may stand in its arguments, as in CONDITIONAL_TRUE_EVENT."""
    finish: Lambda | None = None
    """What makes the value of what the function collects from a partition. See `partition_values.py`."""

    @property
    def children(self) -> tuple[Expr, ...]:
        window = self.window or Window()
        keys = (key.value for key in (*self.order_by, *window.order_by))
        children = (*self.args, *window.partition_by, *keys)
        return (*children, self.filter) if self.filter else children

    def with_children(self, children: tuple[Expr, ...]) -> Expr:
        new = iter(children)
        window = self.window or Window()
        args = tuple(next(new) for _ in self.args)
        partition_by = tuple(next(new) for _ in window.partition_by)
        order_by = tuple(replace(key, value=next(new)) for key in self.order_by)
        window_order = tuple(replace(key, value=next(new)) for key in window.order_by)
        window = Window(partition_by, window_order, window.frame)
        return replace(
            self, args=args, order_by=order_by, filter=next(new, None), window=self.window and window
        )


@frozen(eq=False)
class Subquery(Expr):
    """A query inside an expression. `template` has `{query}` for the plan and `{0}`.. for the arguments.

    `outer` pairs each column of an enclosing query that the plan reads with what stands for it here.
    """

    template: str
    plan: Plan
    args: tuple[Expr, ...]
    type: DataType
    outer: tuple[tuple[Column, Expr], ...] = ()

    @property
    def children(self) -> tuple[Expr, ...]:
        return (*self.args, *(value for _, value in self.outer))

    def with_children(self, children: tuple[Expr, ...]) -> Expr:
        count = len(self.args)
        outer = tuple(zip((column for column, _ in self.outer), children[count:], strict=True))
        return replace(self, args=children[:count], outer=outer)


@frozen(eq=False)
class Named(Expr):
    """A select item that its alias refers to elsewhere. The binder has it computed once, as `column`."""

    value: Expr
    column: Column
    type: DataType

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.value,)

    def with_children(self, children: tuple[Expr, ...]) -> Expr:
        return replace(self, value=children[0])


@stack.recursive
def _measure(node: Expr) -> Shape:
    operations = height = 0
    is_volatile = isinstance(node, Call) and node.volatile
    has_subquery = isinstance(node, Subquery)
    has_path = isinstance(node, Path)
    for child in node.children:
        below = child.shape
        operations += below.operations
        height = max(height, below.height + 1)
        is_volatile |= below.is_volatile
        has_subquery |= below.has_subquery
        has_path |= below.has_path
    if height:
        operations += 1
    return Shape(operations, height, is_volatile, has_subquery, has_path)


def sql(template: str, *args: Expr, returns: DataType, volatile: bool = False, strict: bool = False) -> Call:
    return Call(template, args, returns, volatile, strict)


def null(data_type: DataType = types.NULL) -> Literal:
    return Literal(None, data_type)


def string(value: str) -> Literal:
    return Literal(value, types.text(max(len(value), 1)))


def integer(value: int) -> Literal:
    return Literal(value, types.number(len(str(abs(value)))))


TRUE = Literal(True, types.BOOLEAN)
FALSE = Literal(False, types.BOOLEAN)
ROW_POSITION = Aggregate("row_number", (), types.number(18), window=Window())
"""Numbers the rows for SEQ4 and its like, which Snowflake does not count as window functions."""


def placeholders(count: int, separator: str = ", ", start: int = 0) -> str:
    """`{0}, {1}, ..` for a template that takes any number of arguments."""
    return separator.join(f"{{{index}}}" for index in range(start, start + count))


def all_of(conditions: Iterable[Expr]) -> Expr:
    return _connected(And, tuple(conditions), TRUE)


def any_of(conditions: Iterable[Expr]) -> Expr:
    return _connected(Or, tuple(conditions), FALSE)


def _connected(operator: type[And | Or], terms: tuple[Expr, ...], neutral: Expr) -> Expr:
    if len(terms) <= 1:
        return terms[0] if terms else neutral
    return operator(terms)


@stack.recursive
def conjuncts(condition: Expr) -> list[Expr]:
    """The terms that must all hold for the condition to hold."""
    if isinstance(condition, And):
        return [part for term in condition.terms for part in conjuncts(term)]
    return [condition]


def case(branches: Iterable[tuple[Expr, Expr]], default: Expr) -> Expr:
    """A CASE over pairs of a condition and a result. The results must have the type of `default`."""
    pairs = list(branches)
    if not pairs:
        return default
    conditions, results = zip(*pairs, strict=True)
    return Case(conditions, results, default, default.type)


def coalesce(*values: Expr) -> Expr:
    """The first of some values of one type that is not NULL."""
    return Coalesce(values, values[0].type)


def is_null(value: Expr) -> Expr:
    return IsNull(value)


def negated(condition: Expr) -> Expr:
    return Not(condition)


def walk(*roots: Expr) -> Iterator[Expr]:
    """Every node once, parents first. The plans of subqueries are not entered."""
    seen: set[int] = set()
    pending = list(reversed(roots))
    while pending:
        node = pending.pop()
        if id(node) not in seen:
            seen.add(id(node))
            yield node
            if not isinstance(node, Column):
                pending.extend(reversed(node.children))


def rewriter(replacement: Callable[[Expr], Expr | None]) -> Callable[[Expr], Expr]:
    """A function that replaces nodes from the top down, and enters those for which it gets None."""
    done: dict[int, tuple[Expr, Expr]] = {}

    def rewrite(node: Expr) -> Expr:
        if id(node) not in done:
            # The node is kept so that its id is not used again.
            done[id(node)] = (node, _rewritten(node, replacement, rewrite))
        return done[id(node)][1]

    return rewrite


@stack.recursive
def _rewritten(
    node: Expr, replacement: Callable[[Expr], Expr | None], rewrite: Callable[[Expr], Expr]
) -> Expr:
    result = replacement(node)
    if result is not None:
        return result
    old = node.children
    new = tuple(rewrite(child) for child in old)
    return node if all(a is b for a, b in zip(old, new, strict=True)) else node.with_children(new)


def substitute(value: Expr, replacements: Mapping[Column, Expr]) -> Expr:
    return rewriter(lambda node: replacements.get(node) if isinstance(node, Column) else None)(value)


def columns_in(*values: Expr) -> list[Column]:
    """The columns that the expressions read from outside themselves."""
    nodes = list(walk(*values))
    parameters = {each for node in nodes if isinstance(node, Lambda) for each in node.parameters}
    return [node for node in nodes if isinstance(node, Column) and node not in parameters]


def is_constant(value: Expr) -> bool:
    """Whether the value is the same for every row of the statement."""
    if value.shape.is_volatile or value.shape.has_subquery:
        return False
    return not any(isinstance(node, Aggregate) for node in walk(value)) and not columns_in(value)
