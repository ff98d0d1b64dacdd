"""Keeps the plans of views from one statement to the next, and likewise those of queries that are repeated.

A view's plan follows from its definition, the parameters that binding it read, and what the names in its FROM
clauses stand for. `Recorder` notes those, and they are all checked again before each use, with the owner's
privileges. A view that asks for anything else is bound afresh each time: the clock, a variable, a function of
the account or of a user, a sequence, a policy, or a relation that is no plain table or view.
"""

from __future__ import annotations

import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

from snowemu import stack
from snowemu.engine.base import limits
from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.names import Name
from snowemu.engine.base.spans import Span
from snowemu.engine.catalog.policies import masks_of
from snowemu.engine.catalog.relations import MaterializedView, Relation, Table, View
from snowemu.engine.compiler import expr, plan
from snowemu.engine.compiler.access import Purpose
from snowemu.engine.compiler.binder.scope import FunctionUse, Scope
from snowemu.engine.compiler.environment import Environment, Extensions
from snowemu.engine.compiler.expr import Expr
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.parser import syntax
from snowemu.exceptions import Error

_MOST_SIZE_KEPT = 250_000
"""In columns of operators and words of definitions. It comes to some 50 MB."""
_CHARACTERS_PER_WORD = 6
_QUERIES_REMEMBERED = 500
_LONGEST_KEPT_QUERY = 100_000


class _Read(NamedTuple):
    """A name in FROM, and what it stood for. One that is `aside` was only checked, as in an unused CTE."""

    name: Name
    item: Relation
    view: _BoundView | None
    aside: bool


@frozen(eq=False)
class _BoundView:
    rows: Plan
    steps: Sequence[_Read | FunctionUse]
    """What its own query uses, in the order of binding."""
    settings: Mapping[str, Any]
    table_aliases: Mapping[Plan, str]
    query_depth: int
    size: int
    query: syntax.Query | None = None
    """For a repeated query. Its key has the id of this, which must not be given to another object."""


class BoundViews:
    """Those of one account, for all its sessions. The least recently used make room."""

    def __init__(self) -> None:
        self._views: OrderedDict[Hashable, _BoundView] = OrderedDict()
        self._size = 0
        self._queries_seen: deque[int] = deque(maxlen=_QUERIES_REMEMBERED)
        self._mutex = threading.Lock()

    def get(self, key: Hashable) -> _BoundView | None:
        with self._mutex:
            if key in self._views:
                self._views.move_to_end(key)
            return self._views.get(key)

    def put(self, key: Hashable, view: _BoundView) -> None:
        with self._mutex:
            if replaced := self._views.pop(key, None):
                self._size -= replaced.size
            self._views[key] = view
            self._size += view.size
            while self._size > _MOST_SIZE_KEPT:
                self._size -= self._views.popitem(last=False)[1].size

    def forget(self, key: Hashable) -> None:
        with self._mutex:
            if forgotten := self._views.pop(key, None):
                self._size -= forgotten.size

    def is_repeated(self, query: syntax.Query) -> bool:
        """Whether the same text came lately. Most queries run once, and their plans would only take room."""
        if len(query.span.source) > _LONGEST_KEPT_QUERY:
            return False
        mark = hash(query.span)
        with self._mutex:
            is_known = mark in self._queries_seen
            self._queries_seen.append(mark)
        return is_known


class Recorder:
    """The environment in which a view's query, or with no view a statement's, is bound.

    It notes what the plan depends on.
    """

    def __init__(self, view: View | None, reader: Scope) -> None:
        self._env: Environment = reader.env._env if isinstance(reader.env, Recorder) else reader.env
        self.scope = replace(reader.inside(view) if view else reader, env=self)
        self._is_reusable = _may_share(reader)
        self._steps: list[_Read | FunctionUse] = []
        self._settings: dict[str, Any] = {}
        self._unfinished_reads = 0
        usage = reader.usage
        self._functions_seen, self._aliases_seen = len(usage.functions), len(usage.table_aliases)

    def keep(self, view: View, rows: plan.Shared, offset: int = 0) -> None:
        """Offer the plan to later statements. The query started at `offset` in the text that was parsed."""
        bound = self.recorded(rows, view.query) if _is_plain(view, self.scope) else None
        if bound:
            steps = [_in_definition(step, view, offset) for step in bound.steps]
            self.bound_views.put(_key_of(view, self.scope), replace(bound, steps=steps))

    def recorded(self, rows: Plan, text: str) -> _BoundView | None:
        """None if the plan depends on something that cannot be checked."""
        if not self._is_reusable or self._unfinished_reads:
            return None
        self._note_functions()
        usage = self.scope.usage
        aliases = dict(islice(usage.table_aliases.items(), self._aliases_seen, None))
        depth = usage.greatest_query_depth - usage.query_depth
        return _BoundView(rows, self._steps, self._settings, aliases, depth, _size_of(text, rows))

    def _note_functions(self) -> None:
        functions = self.scope.usage.functions
        self._steps += functions[self._functions_seen :]
        self._functions_seen = len(functions)

    def start_read(self) -> None:
        """A name in FROM is about to be looked up. Unless `finish_read` follows, the plan is not kept."""
        self._note_functions()
        self._unfinished_reads += 1

    def finish_read(self, name: Name, item: Relation, scope: Scope) -> None:
        if not _is_plain(item, scope):
            return
        view = None
        if isinstance(item, View):
            view = self.bound_views.get(_key_of(item, scope))
            if view is None or view.rows is not scope.usage.views.get((item.id, None)):
                return
        self._steps.append(_Read(name, item, view, aside=scope.usage is not self.scope.usage))
        self._functions_seen = len(self.scope.usage.functions)
        self._unfinished_reads -= 1

    def give_up(self) -> None:
        self._is_reusable = False

    @property
    def bound_views(self) -> BoundViews:
        return self._env.bound_views

    @property
    def now(self) -> datetime:
        self.give_up()
        return self._env.now

    @property
    def extensions(self) -> Extensions:
        if not self._unfinished_reads:  # every name is offered to them, and they leave a plain one alone
            self.give_up()
        return self._env.extensions

    def setting(self, name: str) -> Any:
        value = self._settings[name] = self._env.setting(name)
        return value

    def session_variable(self, name: str, at: Span) -> Expr:
        self.give_up()
        return self._env.session_variable(name, at)

    def bind_variable(self, name: str, at: Span) -> Expr:
        self.give_up()
        return self._env.bind_variable(name, at)

    def peek(self, query: Plan) -> list[tuple[Any, ...]]:
        reads_no_rows = isinstance(query, plan.Project) and isinstance(query.input, plan.SingleRow)
        if not reads_no_rows or not all(map(expr.is_constant, query.expressions)):
            self.give_up()
        return self._env.peek(query)

    def python_function(self, function: Callable[..., Any], parameters: Sequence[str], returns: str) -> str:
        return self._env.python_function(function, parameters, returns)

    def batch_function(self, function: Callable[..., Any], returns: str, *, volatile: bool) -> str:
        return self._env.batch_function(function, returns, volatile=volatile)


def bind_afresh(scope: Scope) -> None:
    """Say that what is being bound depends on something that a `Recorder` does not see."""
    if isinstance(scope.env, Recorder):
        scope.env.give_up()


def reuse(view: View, reader: Scope) -> bool:
    """Note the view's kept plan and all that it uses in the statement's usage, if the plan still holds."""
    if not _may_share(reader):
        return False
    bound = reader.env.bound_views.get(_key_of(view, reader))
    if bound is None or reader.usage.query_depth + bound.query_depth > limits.QUERY_DEPTH.most:
        return False
    if not _holds(bound, view, reader, set()):
        return False
    _note_usage(bound, view, reader)
    usage = reader.usage
    usage.greatest_query_depth = max(usage.greatest_query_depth, usage.query_depth + bound.query_depth)
    return True


def bind_or_reuse(query: syntax.Query, scope: Scope, bind: Callable[[syntax.Query, Scope], Plan]) -> Plan:
    """The plan of a statement that is a query. The parser gives the same tree for a text that it knows."""
    kept = scope.env.bound_views
    key = (id(query), scope.resolver.database, scope.resolver.schema)
    bound = kept.get(key)
    if bound and _uses_alike(bound, scope, set()):
        _note_steps(bound, scope)
        return bound.rows
    if not kept.is_repeated(query):
        return bind(query, scope)
    recorder = Recorder(None, scope)
    rows = bind(query, recorder.scope)
    if bound := recorder.recorded(rows, query.span.text):
        kept.put(key, replace(bound, query=query))
    return rows


@stack.recursive
def _holds(bound: _BoundView, view: View, reader: Scope, checked: set[_BoundView]) -> bool:
    """Whether binding the view now would succeed, and give this plan."""
    if bound in checked:
        return True
    key, kept = _key_of(view, reader), reader.env.bound_views
    if kept.get(key) is not bound or reader.usage.views.get((view.id, None), bound.rows) is not bound.rows:
        return False
    if len(reader.principal.through) >= limits.VIEW_DEPTH.most or reader.principal.is_inside(view):
        return False
    if _is_plain(view, reader) and _uses_alike(bound, reader.inside(view), checked):
        checked.add(bound)
        return True
    kept.forget(key)  # so that each view above it need not come down here again
    return False


def _uses_alike(bound: _BoundView, scope: Scope, checked: set[_BoundView]) -> bool:
    if any(scope.env.setting(name) != value for name, value in bound.settings.items()):
        return False
    return all(_reads_alike(step, scope, checked) for step in bound.steps if isinstance(step, _Read))


def _reads_alike(read: _Read, scope: Scope, checked: set[_BoundView]) -> bool:
    try:
        found = scope.resolver.search(Relation, read.name)
    except Error:
        return False
    if found is not read.item or not scope.resolver.may("SELECT", found):
        return False
    if read.view and isinstance(found, View):
        return _holds(read.view, found, scope, checked)
    return _is_plain(found, scope)


@stack.recursive
def _note_usage(bound: _BoundView, view: View, reader: Scope) -> None:
    if (view.id, None) not in reader.usage.views:
        _note_steps(bound, reader.inside(view))
        reader.usage.views[view.id, None] = bound.rows


def _note_steps(bound: _BoundView, inside: Scope) -> None:
    aside = inside.aside()
    for step in bound.steps:
        if isinstance(step, FunctionUse):
            inside.usage.functions.append(step)
            continue
        scope = aside if step.aside else inside
        scope.use(step.item, Purpose.SELECT)
        if step.view and isinstance(step.item, View):
            _note_usage(step.view, step.item, scope)
    inside.usage.table_aliases.update(bound.table_aliases)


def _may_share(reader: Scope) -> bool:
    return reader.version is None and not reader.principal.is_in_policy


def _is_plain(item: Relation, scope: Scope) -> bool:
    """Whether it is a table or view whose rows are read just as they are."""
    if not isinstance(item, (Table, View)) or type(item) not in (Table, View, MaterializedView):
        return False
    if isinstance(item, Table) and any(column.expression for column in item.columns):
        return False
    return item.row_access is None and not masks_of(scope.resolver.catalog, item)


def _key_of(view: View, scope: Scope) -> Hashable:
    return scope.resolver.catalog.path(view), view.query, tuple(column.name for column in view.columns)


def _in_definition(step: _Read | FunctionUse, view: View, offset: int) -> _Read | FunctionUse:
    if isinstance(step, _Read) or not offset:
        return step
    return step._replace(span=Span(view.query, step.span.start - offset, step.span.end - offset))


def _size_of(text: str, rows: Plan) -> int:
    """Other views count for themselves, and subqueries only by their words."""
    own: set[Plan] = set()
    pending = list(rows.inputs)
    while pending:
        node = pending.pop()
        if node not in own and not (isinstance(node, plan.Shared) and node.view):
            own.add(node)
            pending += node.inputs
    return len(text) // _CHARACTERS_PER_WORD + sum(len(node.columns) for node in own)
