"""What Snowflake verifies in a whole body before running any of it: names, labels and inferred types."""

from __future__ import annotations

import dataclasses
import enum
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from snowemu import stack
from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.names import display
from snowemu.engine.base.spans import Span
from snowemu.engine.features.routines.frames import BUILT_IN_EXCEPTIONS, STATUS_VARIABLES
from snowemu.engine.parser import script_syntax as script
from snowemu.engine.parser import syntax
from snowemu.engine.parser.grammar import Statement
from snowemu.engine.parser.statements.blocks import ExecuteImmediate
from snowemu.engine.parser.statements.views import CreateView
from snowemu.exceptions import Error

_TAKE_A_DATE_PART = frozenset(
    {"DATEADD", "TIMEADD", "TIMESTAMPADD", "DATEDIFF", "TIMEDIFF", "TIMESTAMPDIFF", "DATE_TRUNC", "DATE_PART"}
    | {"EXTRACT", "LAST_DAY", "TRUNC", "TRUNCATE", "TIME_SLICE"}
)


class _Sort(enum.Flag):
    SCALAR = enum.auto()
    VARIANT = enum.auto()
    RECORD = enum.auto()
    CURSOR = enum.auto()
    RESULTSET = enum.auto()
    EXCEPTION = enum.auto()
    PROCEDURE = enum.auto()
    VARIABLE = SCALAR | VARIANT


@frozen
class _Visible:
    """`own` holds the names that the innermost scope has declared, and may not declare again."""

    names: Mapping[str, _Sort]
    own: frozenset[str] = frozenset()
    labels: tuple[str | None, ...] = ()
    in_handler: bool = False

    def inner(self, names: Mapping[str, _Sort] | None = None) -> _Visible:
        return replace(self, names={**self.names, **(names or {})}, own=frozenset())

    def has(self, name: str, sort: _Sort) -> bool:
        return name in self.names and self.names[name] in sort

    def require(self, name: script.Name, sort: _Sort) -> None:
        if not self.has(name.text, sort):
            raise errors.invalid_identifier(display(name.text), name.span)


def check(block: script.Block, variables: Iterable[str]) -> None:
    names = dict.fromkeys((*STATUS_VARIABLES, *variables), _Sort.SCALAR)
    _block(block, _Visible(names | dict.fromkeys(BUILT_IN_EXCEPTIONS, _Sort.EXCEPTION)))


def walk(root: object, enters: Callable[[syntax.Node], bool] = lambda node: True) -> Iterator[syntax.Node]:
    """Every node of a syntax tree, parents first."""
    pending = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, syntax.Node):
            yield node
            if not enters(node):
                continue
        if dataclasses.is_dataclass(node):
            node = tuple(getattr(node, each.name) for each in dataclasses.fields(node) if each.name != "span")
        if isinstance(node, tuple):
            pending += reversed(node)


def refuse_binds(definition: syntax.Node) -> None:
    """A stored definition outlives the variables of the block that creates it."""
    for node in walk(definition):
        if isinstance(node, syntax.BindVariable):
            raise errors.compilation_error(
                None, "42601", "Bind variables not allowed in view and UDF definitions.", node.span
            )


def _error(code: int | None, message: str, at: Span) -> Error:
    return errors.compilation_error(code, "P0000", f" {message}", at)


@stack.recursive
def _block(block: script.Block, outer: _Visible) -> None:
    declared = _steps(block.declarations, outer.inner())
    after_body = _steps(block.body, declared)
    details = dict.fromkeys(("SQLERRM", "SQLSTATE"), _Sort.SCALAR)
    for handler in block.handlers:
        for name in handler.exceptions:
            declared.require(name, _Sort.EXCEPTION)
        _steps(handler.body, replace(after_body.inner(details), in_handler=True))


@stack.recursive
def _steps(steps: script.Steps, visible: _Visible) -> _Visible:
    for step in steps:
        if not isinstance(step, script.Declaration):
            _step(step, visible)
            continue
        if step.name in visible.own:
            raise _error(None, f"Variable with name '{step.name}' declared twice.", step.span)
        names = {**visible.names, step.name: _declaration(step, visible)}
        visible = replace(visible, names=names, own=visible.own | {step.name})
    return visible


def _declaration(step: script.Declaration, visible: _Visible) -> _Sort:
    match step:
        case script.DeclareVariable():
            _value(step.value, visible)
            if step.type is None and not _gives_a_type(step.value, visible):
                message = f"variable '{step.name}' cannot have its type inferred from initializer"
                raise _error(92228, message, step.span)
            return _Sort.VARIANT if step.type and step.type.name == "VARIANT" else _Sort.SCALAR
        case script.DeclareCursor(source=script.Name() as source):
            visible.require(source, _Sort.RESULTSET)
            return _Sort.CURSOR
        case script.DeclareCursor() | script.DeclareResultSet():
            _value(step.source, visible)
            return _Sort.CURSOR if isinstance(step, script.DeclareCursor) else _Sort.RESULTSET
        case script.DeclareProcedure():
            parameters = {each.name: _Sort.SCALAR for each in step.parameters}
            _block(step.body, _Visible({**visible.names, **parameters}))
            return _Sort.PROCEDURE
    return _Sort.EXCEPTION


def _gives_a_type(value: syntax.Expression | Statement | None, visible: _Visible) -> bool:
    match value:
        case None | syntax.Constant(kind="null"):
            return False
        case syntax.ColumnName(name=syntax.ObjectName(parts=(first, *_))) | syntax.BindVariable(name=first):
            return not visible.has(first, _Sort.RECORD | _Sort.VARIANT)
        case syntax.ScalarQuery() | syntax.Cast() | Statement():
            return True
    return not any(isinstance(node, syntax.Select) and node.source for node in walk(value))


def _step(step: script.Step, visible: _Visible) -> None:
    match step:
        case script.Block():
            _block(step, visible)
        case script.Loop():
            _loop(step, visible)
        case script.Branch():
            _value((step.subject, *(condition for condition, _ in step.branches)), visible)
            for body in (*(body for _, body in step.branches), step.otherwise):
                _steps(body, visible.inner())
        case script.Assign():
            fills = isinstance(step.value, (Statement, syntax.ScalarQuery))
            visible.require(step.target, _Sort.VARIABLE | _Sort.RESULTSET if fills else _Sort.VARIABLE)
            _value(step.value, visible)
        case script.Jump() if not visible.labels:
            raise _error(92208, f"{'BREAK' if step.leaves else 'CONTINUE'} is outside a loop.", step.span)
        case script.Jump() if step.label is not None and step.label not in visible.labels:
            raise _error(92209, f"Label '{step.label}' not found.", step.span)
        case script.Raise(exception=None) if not visible.in_handler:
            raise _error(None, "RAISE without specifying exception only allowed inside a handler.", step.span)
        case script.Raise(exception=script.Name() as name):
            if name.text in BUILT_IN_EXCEPTIONS:
                raise errors.invalid_identifier(name.text, name.span)
            visible.require(name, _Sort.EXCEPTION)
        case script.Return():
            _value(step.value, visible)
        case script.Log():
            _value(step.arguments, visible)
        case script.ReturnTable():
            visible.require(step.source, _Sort.CURSOR if step.from_cursor else _Sort.RESULTSET)
        case script.Sql():
            if isinstance(step.statement, CreateView):
                refuse_binds(step.statement.query)
            _value(step.statement, visible)
        case script.Open() | script.Fetch() | script.Close():
            visible.require(step.cursor, _Sort.CURSOR)
            _value(step.using if isinstance(step, script.Open) else None, visible)
    for target in step.into if isinstance(step, (script.Sql, script.Fetch)) else ():
        visible.require(target, _Sort.VARIABLE)


def _loop(loop: script.Loop, visible: _Visible) -> None:
    own = {}
    if isinstance(loop, script.ConditionalLoop):
        _value((loop.before, loop.until), visible)
    elif isinstance(loop, script.CounterLoop):
        _value((loop.first, loop.last), visible)
        own[loop.counter] = _Sort.SCALAR
    elif isinstance(loop, script.RowLoop):
        visible.require(loop.source, _Sort.CURSOR | _Sort.RESULTSET)
        own[loop.record] = _Sort.RECORD
    _steps(loop.body, replace(visible.inner(own), labels=(*visible.labels, loop.label)))


def _value(value: object, visible: _Visible) -> None:
    """Check the variables that expressions and SQL statements name. A nested body has its own."""
    if isinstance(value, ExecuteImmediate):
        value = (value.text, value.using)
    for node in walk(value, lambda each: not isinstance(each, script.Block)):
        if isinstance(node, syntax.BindVariable) and not node.name.isdecimal():
            visible.require(script.Name(node.name, span=node.span), _Sort.VARIABLE)
    date_parts: list[syntax.Expression] = []
    for node in walk(value, lambda each: not isinstance(each, (Statement, syntax.Query, syntax.Lambda))):
        if isinstance(node, syntax.Call) and ".".join(node.name.parts) in _TAKE_A_DATE_PART:
            date_parts += node.arguments
        if isinstance(node, syntax.ColumnName) and node.name.parts and node not in date_parts:
            _bare_name(node, visible)


def _bare_name(node: syntax.ColumnName, visible: _Visible) -> None:
    first, *rest = node.name.parts
    if rest[-1:] != ["NEXTVAL"] and not visible.has(first, _Sort.RECORD if rest else _Sort.VARIABLE):
        raise errors.invalid_identifier(display(*node.name.parts), node.span)
