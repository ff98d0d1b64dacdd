"""The functions that snowemu knows. A rule takes a call and gives its typed lowering."""

from __future__ import annotations

import enum
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.registry import Registry
from snowemu.engine.compiler.expr import Expr, sql
from snowemu.engine.values.types import DataType

if TYPE_CHECKING:
    from snowemu.engine.compiler.binder.scope import BoundRelation
    from snowemu.engine.compiler.invocation import Invocation

Rule = Callable[["Invocation"], Expr]
TableRule = Callable[["Invocation"], "BoundRelation"]

ANY_NUMBER = 100_000


class Form(enum.Flag):
    """What a call may have beyond positional arguments. Anything else in a call is an error."""

    PLAIN = 0
    AGGREGATE = enum.auto()
    WINDOW = enum.auto()
    DISTINCT = enum.auto()
    WITHIN_GROUP = enum.auto()
    NULL_TREATMENT = enum.auto()
    NAMED_ARGUMENTS = enum.auto()


AGGREGATE = Form.AGGREGATE | Form.WINDOW | Form.DISTINCT
"""The usual aggregate, which is a window function too. `Form.WINDOW` alone demands OVER."""


@frozen
class Function:
    rule: Rule
    fewest: int
    most: int
    form: Form


@frozen
class StructuredForm:
    """The rule that a function follows instead, if an argument at one of these positions is structured."""

    rule: Rule
    positions: tuple[int, ...]


FUNCTIONS: Registry[str, Function] = Registry("function")
STRUCTURED_FORMS: Registry[str, StructuredForm] = Registry(
    "structured form", ("compiler.functions.structured",)
)
TABLE_FUNCTIONS: Registry[str, TableRule] = Registry("table function")
"""By name, as in FLATTEN or INFORMATION_SCHEMA.TASK_HISTORY."""


def function(*names: str, args: int | tuple[int, int], form: Form = Form.PLAIN) -> Callable[[Rule], Rule]:
    """Register a rule under a name and its synonyms. `args` is a count, or the fewest and the most."""
    fewest, most = (args, args) if isinstance(args, int) else args

    def register(rule: Rule) -> Rule:
        for name in names:
            FUNCTIONS[name] = Function(rule, fewest, most, form)
        return rule

    return register


def structured_form(*names: str, at: tuple[int, ...] = (0,)) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        for name in names:
            STRUCTURED_FORMS[name] = StructuredForm(rule, at)
        return rule

    return register


def simple(names: str, parameters: Sequence[DataType], returns: DataType, template: str) -> None:
    """Register a function that is a template over arguments of fixed types. Spaces part the synonyms."""

    @function(*names.split(), args=len(parameters))
    def rule(call: Invocation) -> Expr:
        arguments = [call.arg_as(index, data_type) for index, data_type in enumerate(parameters)]
        return sql(template, *arguments, returns=returns, strict=True)


def table_function(*names: str) -> Callable[[TableRule], TableRule]:
    """A rule whose arguments read the row to its left should build its plan on a SingleRow."""

    def register(rule: TableRule) -> TableRule:
        for name in names:
            TABLE_FUNCTIONS[name] = rule
        return rule

    return register
