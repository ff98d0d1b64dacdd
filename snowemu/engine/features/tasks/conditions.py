"""WHEN: what it may hold, and the usual forms of it as Python functions, which need no session to test."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator

from snowemu import stack
from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.names import Name
from snowemu.engine.parser import syntax
from snowemu.engine.parser.grammar import parse_expression, parse_name
from snowemu.exceptions import Error

HasData = Callable[[Name], bool]
Test = Callable[[HasData], bool]

_HAS_DATA = "SYSTEM$STREAM_HAS_DATA"
PREDECESSORS_STATE = "SYSTEM$PREDECESSORS_STATE"
COMPLETION_STATE = "SYSTEM$TASK_COMPLETION_STATE"
_BRANCHING = frozenset({PREDECESSORS_STATE, COMPLETION_STATE})
_FUNCTIONS = _BRANCHING | {_HAS_DATA, "SYSTEM$GET_PREDECESSOR_RETURN_VALUE"}
_OPERATORS = frozenset({"AND", "OR", "NOT", "=", "<>", "<", "<=", ">", ">=", "UNARY -"})
_CONVERSIONS = frozenset(
    {"TO_BOOLEAN", "TO_CHAR", "TO_VARCHAR", "TO_NUMBER", "TO_DECIMAL", "TO_NUMERIC", "TO_DOUBLE"}
)
_CAST_TYPES = frozenset({"NUMBER", "INTEGER", "FLOAT", "VARCHAR", "CHAR", "BOOLEAN"})


@frozen
class Condition:
    """`test` is None where SQL must evaluate it. `functions` holds the name of each that it calls."""

    text: str
    streams: tuple[str, ...]
    functions: frozenset[str]
    test: Test | None

    @property
    def branches(self) -> bool:
        """Whether it asks how other tasks ended."""
        return not self.functions.isdisjoint(_BRANCHING)


@functools.lru_cache(maxsize=1024)
def parse_condition(text: str) -> Condition:
    tree = parse_expression(text)
    calls = list(_calls(tree))
    streams = tuple(name for call in calls if (name := _stream_tested(call)) is not None)
    return Condition(text, streams, frozenset(map(_name, calls)), _as_test(tree))


def _name(call: syntax.Call) -> str:
    return ".".join(call.name.parts)


def _calls(condition: syntax.Expression) -> Iterator[syntax.Call]:
    """Refuses on the way whatever Snowflake does not allow in a condition."""
    pending = [condition]
    while pending:
        node = pending.pop()
        if isinstance(node, syntax.Cast) and node.type.name in _CAST_TYPES:
            pending.append(node.operand)
        elif isinstance(node, syntax.Call) and _name(node) in _FUNCTIONS | _OPERATORS | _CONVERSIONS:
            yield node
            pending += reversed(node.arguments)
        elif not isinstance(node, syntax.Constant):
            raise _invalid()


def _stream_tested(node: syntax.Expression) -> str | None:
    match node:
        case syntax.Call(arguments=(syntax.Constant("string", stream),)) if _name(node) == _HAS_DATA:
            return stream
    return None


@stack.recursive
def _as_test(node: syntax.Expression) -> Test | None:
    if (stream := _stream_tested(node)) is not None:
        return lambda has_data: has_data(parse_name(stream))
    if isinstance(node, syntax.Constant) and node.kind == "boolean":
        return lambda has_data: node.text == "TRUE"
    if not isinstance(node, syntax.Call):
        return None
    operator = _name(node)
    match operator, node.arguments:
        case "=", (syntax.Constant("number", left), syntax.Constant("number", right)):
            if (left + right).isdigit():
                return lambda has_data: left.lstrip("0") == right.lstrip("0")
    operands = [test for argument in node.arguments if (test := _as_test(argument))]
    if operator not in _LOGIC or len(operands) < len(node.arguments):
        return None
    if len(operands) != _OPERAND_COUNTS.get(operator, max(len(operands), 2)):  # the compiler has the error
        return None
    combine = _LOGIC[operator]
    # No short circuit: each test of an empty stream keeps that stream from going stale.
    return stack.recursive(lambda has_data: combine([test(has_data) for test in operands]))


_LOGIC: dict[str, Callable[[list[bool]], bool]] = {
    "AND": all,
    "OR": any,
    "NOT": lambda values: not values[0],
    "=": lambda values: values[0] == values[1],
}
_OPERAND_COUNTS = {"NOT": 1, "=": 2}


def _invalid() -> Error:
    return errors.sql_error(
        91464,
        "42601",
        "Invalid expression for task condition expression. Only some data type conversions and the following "
        f"functions are allowed: [{', '.join(sorted(_FUNCTIONS))}]. "
        "Please see the documentation for more details.",
    )
