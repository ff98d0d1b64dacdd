"""Runs blocks: branches, loops, RETURN and the search for an exception's handler."""

from __future__ import annotations

from collections.abc import Generator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace

from snowemu import stack
from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.compiler.expr import Literal
from snowemu.engine.features.routines import data_steps
from snowemu.engine.features.routines.evaluation import evaluate, holds
from snowemu.engine.features.routines.faults import Fault, raising
from snowemu.engine.features.routines.frames import (
    EXPRESSION_ERROR,
    Activation,
    DeclaredException,
    Frame,
    Variable,
)
from snowemu.engine.parser import script_syntax as script
from snowemu.engine.parser import syntax
from snowemu.engine.runtime.results import Result
from snowemu.engine.values import types

Outcome = Literal | Result | None
"""A returned value, a returned table, or nothing."""

_CASE_SUBJECT = "\0case subject"
"""A name that no variable has, even a quoted one."""


@frozen
class _Place:
    """What lexically surrounds a step: loops and blocks with handlers, innermost first."""

    loops: tuple[script.Loop, ...] = ()
    guards: tuple[_Guard, ...] = ()
    handling: Fault | None = None


@frozen(eq=False)
class _Guard:
    """A running block with handlers. `place` surrounds the block, and so its handlers."""

    block: script.Block
    declared: Frame
    body: Frame
    place: _Place


@dataclass(eq=False)
class _Returned(Exception):
    outcome: Outcome


@dataclass(eq=False)
class _Jumped(Exception):
    loop: script.Loop
    leaves: bool


@dataclass(eq=False)
class _Caught(Exception):
    """Unwinds to the block whose EXIT handler takes the fault."""

    guard: _Guard
    handler: script.Handler
    fault: Fault


def run(activation: Activation, variables: Mapping[str, Variable], enclosing: Frame | None = None) -> Outcome:
    """`enclosing` is the scope in which a nested procedure was declared."""
    try:
        _block(activation.block, Frame.outermost(activation, enclosing).child(variables), _Place())
    except Fault as fault:
        raise fault.uncaught() from None
    except _Returned as returned:
        return returned.outcome
    return None


def _steps(steps: script.Steps, frame: Frame, place: _Place) -> None:
    check_interruption = frame.activation.context.session.interruption.check
    run = _step if frame.depth < _SHALLOW_SCOPES else _deep_step
    for step in steps:
        check_interruption()
        try:
            run(step, frame, place)
        except Fault as fault:
            _handle(fault, place)


def _step(step: script.Step, frame: Frame, place: _Place) -> None:
    match step:
        case script.Branch():
            _steps(_chosen_branch(step, frame), frame.child(), place)
        case script.Loop():
            _loop(step, frame, replace(place, loops=(step, *place.loops)))
        case script.Block():
            _block(step, frame, place)
        case script.Jump():
            raise _Jumped(next(each for each in place.loops if step.label in (None, each.label)), step.leaves)
        case script.Return():
            raise _Returned(_returned_value(step, frame))
        case script.ReturnTable():
            raise _Returned(data_steps.returned_table(step, frame))
        case script.Raise():
            raise _raised(step, frame, place)
        case _:
            data_steps.perform(step, frame)


_deep_step = stack.recursive(_step)
_SHALLOW_SCOPES = 12
"""In these, steps go without a check of the stack, which would slow a tight loop by a tenth."""


@stack.recursive
def _block(block: script.Block, outer: Frame, place: _Place) -> None:
    declared = outer.child()
    for declaration in block.declarations:
        data_steps.perform(declaration, declared)
    guard = _Guard(block, declared, declared.child(), place)
    try:
        _steps(block.body, guard.body, replace(place, guards=(guard, *place.guards)))
    except _Caught as caught:
        if caught.guard is not guard:
            raise
        _run_handler(caught.handler, caught.fault, guard)


def _handle(fault: Fault, place: _Place) -> None:
    """A CONTINUE handler runs here, before the next step or a loop's next pass; any other after unwinding."""
    for guard in place.guards:
        for handler in guard.block.handlers:
            kinds = [guard.declared.find(name.text) for name in handler.exceptions]
            if kinds and fault.kind not in kinds:
                continue
            if not handler.continues:
                raise _Caught(guard, handler, fault)
            _run_handler(handler, fault, guard)
            if len(place.loops) > len(guard.place.loops):
                raise _Jumped(place.loops[0], leaves=False)
            return
    raise fault.uncaught() from None


def _run_handler(handler: script.Handler, fault: Fault, guard: _Guard) -> None:
    details = {
        "SQLCODE": Variable(types.INTEGER, fault.error.errno),
        "SQLERRM": Variable(types.TEXT, fault.error.msg),
        "SQLSTATE": Variable(types.TEXT, _state_seen_by_handler(fault)),
    }
    frame = guard.body.child(details)
    for step in guard.block.body:  # a LET that the body has not reached is there, with no value
        if isinstance(step, script.Declaration) and frame.find(step.name) is None:
            data_steps.perform(_without_value(step), frame)
    _steps(handler.body, frame, replace(guard.place, handling=fault))


def _without_value(step: script.Declaration) -> script.Declaration:
    if isinstance(step, script.DeclareVariable):
        return replace(step, value=None)
    return replace(step, source=None) if isinstance(step, script.DeclareResultSet) else step


def _state_seen_by_handler(fault: Fault) -> str | None:
    return "00000" if fault.error.errno == errors.NULL_IN_NOT_NULL_COLUMN else fault.error.sqlstate


def _raised(step: script.Raise, frame: Frame, place: _Place) -> Fault:
    if step.exception is None:
        assert place.handling is not None
        return place.handling
    kind = frame.require(DeclaredException, step.exception)
    return Fault(kind, errors.sql_error(kind.code, "P0001", kind.message), step.span)


def _chosen_branch(step: script.Branch, frame: Frame) -> script.Steps:
    if step.subject is not None:
        subject = evaluate(step.subject, frame)
        frame = frame.child({_CASE_SUBJECT: Variable(subject.type, subject.value)})
    for condition, body in step.branches:
        if step.subject is not None:
            condition = syntax.call("=", syntax.BindVariable(_CASE_SUBJECT), condition, span=condition.span)
        if holds(condition, frame):
            return body
    return step.otherwise


def _loop(loop: script.Loop, frame: Frame, place: _Place) -> None:
    with closing(_passes(loop, frame)) as passes:
        for scope in passes:
            try:
                _steps(loop.body, scope, place)
            except _Jumped as jumped:
                if jumped.loop is not loop:
                    raise
                if jumped.leaves:
                    return


def _passes(loop: script.Loop, frame: Frame) -> Generator[Frame, None, None]:
    """The scope of each pass, for as long as the loop goes on."""
    if isinstance(loop, script.ConditionalLoop):
        while loop.before is None or holds(loop.before, frame):
            yield frame.child()
            if loop.until is not None and holds(loop.until, frame):
                return
    elif isinstance(loop, script.CounterLoop):
        counts = range(_bound(loop.first, frame), _bound(loop.last, frame) + 1)
        for count in reversed(counts) if loop.reverse else counts:
            yield frame.child({loop.counter: Variable(types.INTEGER, count)})
    elif isinstance(loop, script.RowLoop):
        with closing(data_steps.records(loop, frame)) as records:
            for record in records:
                yield frame.child({loop.record: record})


def _bound(node: syntax.Expression, frame: Frame) -> int:
    value: int | None = evaluate(node, frame, types.INTEGER).value
    with raising(EXPRESSION_ERROR, node.span, frame):
        if value is None:
            raise errors.sql_error(None, "P0000", "The bounds of a FOR loop cannot be NULL.")
    return value


def _returned_value(step: script.Return, frame: Frame) -> Literal | None:
    """RETURNS converts only a literal, a variable or a cast that the outermost block returns directly."""
    if step.value is None:
        return None
    activation = frame.activation
    is_plain = isinstance(step.value, (syntax.Constant, syntax.ColumnName, syntax.BindVariable, syntax.Cast))
    converts = is_plain and any(step is each for each in activation.block.body)
    return evaluate(
        step.value, frame, activation.signature.returns if converts and activation.signature else None
    )
