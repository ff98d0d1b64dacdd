"""The binder's rules that need the account or the session. Each is given the context of its statement.

A rule runs while the statement is prepared, so it only reads.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from snowemu.engine.base import errors
from snowemu.engine.base.names import Name
from snowemu.engine.base.registry import Registry, by_type
from snowemu.engine.catalog.relations import Relation, Table, View
from snowemu.engine.compiler import registry
from snowemu.engine.compiler.binder.scope import BoundRelation, Scope
from snowemu.engine.compiler.expr import Expr
from snowemu.engine.compiler.invocation import Invocation
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.parser import syntax

if TYPE_CHECKING:
    from snowemu.engine.runtime.context import Context

Rule = Callable[["Context", Invocation], Expr]
TableRule = Callable[["Context", Invocation], BoundRelation]

_FUNCTIONS: Registry[str, Rule] = Registry("function")
_TABLE_FUNCTIONS: Registry[str, TableRule] = Registry("table function")


def account_function(
    *names: str, args: int | tuple[int, int], form: registry.Form = registry.Form.PLAIN
) -> Callable[[Rule], Rule]:
    """Register a built-in function, as `registry.function` does, whose rule takes the context."""

    def register(rule: Rule) -> Rule:
        registry.function(*names, args=args, form=form)(lambda call: call.env.extensions.function(call))
        for name in names:
            _FUNCTIONS[name] = rule
        return rule

    return register


def account_table_function(*names: str) -> Callable[[TableRule], TableRule]:
    def register(rule: TableRule) -> TableRule:
        registry.table_function(*names)(lambda call: call.env.extensions.table_function(call))
        for name in names:
            _TABLE_FUNCTIONS[name] = rule
        return rule

    return register


# A feature registers its own kinds of relation and items of FROM with these.


@by_type()
def relation_rows(item: Relation, context: Context, node: syntax.TableName, scope: Scope) -> Plan | None:
    return None


@by_type()
def pseudo_columns(item: Relation, rows: Plan, scope: Scope) -> dict[str, Expr]:
    return {}


@by_type()
def source_rows(node: syntax.FromItem, context: Context, scope: Scope) -> BoundRelation:
    raise errors.not_supported(f"{node.span.text} in FROM")


relation_rows.keep_default(Table, View)
pseudo_columns.keep_default(Table, View)


class StatementExtensions:
    """The compiler's `Extensions`, for one statement."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._lookups = context.account.hooks.name_lookups

    def function(self, call: Invocation) -> Expr:
        return _FUNCTIONS[".".join(call.path)](self._context, call)

    def table_function(self, call: Invocation) -> BoundRelation:
        return _TABLE_FUNCTIONS[".".join(call.path[-2:])](self._context, call)

    def user_function(self, call: Invocation) -> Expr | None:
        for lookup in self._lookups.user_functions:
            if value := lookup(self._context, call):
                return value
        return None

    def user_table_function(self, call: Invocation) -> BoundRelation | None:
        for lookup in self._lookups.user_table_functions:
            if relation := lookup(self._context, call):
                return relation
        return None

    def system_relation(self, name: Name, scope: Scope) -> Plan | None:
        for lookup in self._lookups.system_relations:
            if rows := lookup(self._context, name, scope):
                return rows
        return None

    def relation(self, item: Relation, node: syntax.TableName, scope: Scope) -> Plan | None:
        return relation_rows(item, self._context, node, scope)

    def history(self, item: Relation, node: syntax.TableName, scope: Scope) -> Plan:
        return self._lookups.history(self._context, item, node, scope)

    def pseudo_columns(self, item: Relation, rows: Plan, scope: Scope) -> dict[str, Expr]:
        return pseudo_columns(item, rows, scope)

    def source(self, node: syntax.FromItem, scope: Scope) -> BoundRelation:
        return source_rows(node, self._context, scope)
