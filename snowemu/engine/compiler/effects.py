"""The parts of a plan that act on the account. Binding only notes them, and running performs them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.compiler import expr, plan
from snowemu.engine.values.types import DataType
from snowemu.exceptions import Error

T = TypeVar("T")


class Effect(Generic[T]):
    """An action, such as a wait, that a statement performs once, just before it reads any row."""

    def __init__(self, name: str, action: Callable[[], T]) -> None:
        self.name = name
        self._action = action
        self._outcomes: list[T] = []

    def perform(self) -> None:
        self._outcomes.append(self._action())

    @property
    def outcome(self) -> T:
        if not self._outcomes:
            raise _needed_early(self.name)
        return self._outcomes[0]


@frozen(eq=False)
class PendingValue(expr.Expr):
    """The value that an effect will give."""

    effect: Effect[Any]
    type: DataType

    @property
    def literal(self) -> expr.Literal:
        return expr.Literal(self.effect.outcome, self.type)


@frozen(eq=False)
class PendingRows(plan.Leaf):
    """The rows that an effect will give."""

    effect: Effect[Sequence[Sequence[Any]]]

    @property
    def result(self) -> plan.ResultRows:
        return plan.ResultRows(self.output, self.effect.outcome)


class Draw(expr.Call):
    """A volatile call that changes the account for each row that it is computed for, as NEXTVAL does."""


def refuse_draws(query: plan.Plan) -> None:
    """Check a plan that is to run while its statement is still being prepared."""
    for operator in plan.walk(query):
        if any(isinstance(node, Draw) for node in expr.walk(*operator.expressions)):
            raise _needed_early("a sequence or a function with side effects")


def _needed_early(what: str) -> Error:
    return errors.not_supported(f"{what} where its result is needed to compile the statement")
