"""What names mean at one place in a query."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from snowemu import stack
from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.names import Name, display
from snowemu.engine.base.spans import Span
from snowemu.engine.catalog.objects import CatalogObject
from snowemu.engine.catalog.policies import Policy
from snowemu.engine.catalog.relations import Table
from snowemu.engine.catalog.resolver import Resolver
from snowemu.engine.compiler import expr
from snowemu.engine.compiler.access import PRIVILEGES, ObjectUse, Principal, Purpose
from snowemu.engine.compiler.effects import Effect
from snowemu.engine.compiler.environment import Environment
from snowemu.engine.compiler.expr import Column, Expr
from snowemu.engine.compiler.plan import Plan
from snowemu.engine.parser import syntax

if TYPE_CHECKING:
    from snowemu.engine.compiler.binder.common_tables import CommonTable

T = TypeVar("T")


class FunctionUse(NamedTuple):
    name: str
    clause: str
    span: Span


class PolicyUse(NamedTuple):
    """A policy that was applied to some columns of an object, and what it looks up rows with."""

    policy: Policy
    item: CatalogObject
    columns: tuple[str, ...]
    looked_up: tuple[CatalogObject, ...]
    masked: Column | None = None
    """For a masking policy, the column that holds its result."""


@dataclass
class Usage:
    """What a statement turned out to use, gathered while it is bound."""

    objects: dict[int, CatalogObject] = field(default_factory=dict)
    """By id, those that the plan reads, writes or calls, as they were when first found."""
    uses: dict[Hashable, ObjectUse] = field(default_factory=dict)
    """Every use of an object once, even in a part that is bound aside."""
    system_relations: list[Name] = field(default_factory=list)
    """The full names of those that are not in the catalog."""
    table_aliases: dict[Plan, str] = field(default_factory=dict)
    functions: list[FunctionUse] = field(default_factory=list)
    policies: list[PolicyUse] = field(default_factory=list)
    """What their bodies use is not among `objects` and `functions`."""
    lookup_version: int | None = None
    """The version at which policies read tables, if not the statement's own."""
    effects: list[Effect[Any]] = field(default_factory=list)
    """What the statement is to do before it reads rows, in order."""
    reads_transaction: bool = False
    """Whether the plan depends on which transaction is open."""
    consumed: dict[int, Callable[[Any], None]] = field(default_factory=dict)
    """By stream, the edit that moves its offset if the statement writes and commits."""
    stream_cuts: dict[int, int] = field(default_factory=dict)
    """By stream, the version up to which it is read, however often the statement names it."""
    views: dict[tuple[int, int | None], Plan] = field(default_factory=dict)
    """Each view or external table is bound once for each version at which it is read."""
    speculative: bool = False
    """Set while an unused CTE is bound only to see that its objects exist."""
    will_run: bool = True
    """False for what is only defined or inspected, which may hold a subquery that Snowflake cannot run."""
    local_references: int = 0
    """How often a CTE was read that cannot be lifted out of its query."""
    query_depth: int = 0
    """How many queries are being bound, each for the one before it."""
    greatest_query_depth: int = 0


@dataclass(slots=True, unsafe_hash=True)  # never changed, but a frozen one is four times slower to make
class Field:
    """A column of FROM. One merged by USING stays reachable as `qualified_only`; `hidden` is not in `*`.

    A `shadowed` one is in `*`, but its bare name means the column to the left of USING.
    """

    name: str
    value: Expr
    qualifier: Name = ()
    hidden: bool = False
    qualified_only: bool = False
    shadowed: bool = False

    def is_under(self, qualifier: Name) -> bool:
        return self.qualifier[-len(qualifier) :] == qualifier if qualifier else not self.qualified_only


@frozen
class BoundRelation:
    """A bound item of FROM."""

    plan: Plan
    fields: tuple[Field, ...]

    @classmethod
    def of(cls, source: Plan, qualifier: Name = ()) -> BoundRelation:
        return cls(source, tuple(Field(column.name, column, qualifier) for column in source.columns))

    @property
    def visible(self) -> list[Field]:
        return [each for each in self.fields if not each.hidden and not each.qualified_only]


@frozen
class Scope:
    env: Environment
    resolver: Resolver
    usage: Usage
    principal: Principal
    version: int | None = None
    """The version at which tables are read, under Time Travel."""
    common_tables: Mapping[str, CommonTable] = field(default_factory=dict)
    outer: Scope | None = None
    source: Plan | None = None
    """The rows that the fields are read from, where a subquery needs to know."""
    fields: Sequence[Field] = ()
    by_name: Mapping[str, Sequence[Field]] = field(default_factory=dict)
    aliases: Mapping[str, Sequence[Expr]] = field(default_factory=dict)
    aliases_first: frozenset[str] = frozenset()
    """Names that mean the select item even if FROM has such a column."""
    unbound_aliases: Mapping[str, syntax.Expression] = field(default_factory=dict)
    """For FROM, which may use the aliases of a select list that cannot be bound before it."""
    select: syntax.Select | None = None
    """For FROM, the SELECT that it belongs to, whose WHERE can spare a system view most of its work."""
    aliases_ahead: dict[str, Expr] | None = None
    """While one of those is bound, the others that it has read."""
    clause: str = "SELECT"
    in_stored_query: bool = False
    """Whether this is in the query of a view or a new table, or in the body of a function."""
    captured: dict[Column, None] | None = None
    """On the border of a subquery, the outer columns that it has read."""

    def nested(self, fields: Iterable[Field], source: Plan | None = None) -> Scope:
        """A scope in which these fields hide the names of this one."""
        listed = tuple(fields)
        by_name = defaultdict(list)
        for each in listed:
            by_name[each.name].append(each)
        return replace(
            self,
            outer=self,
            source=source,
            fields=listed,
            by_name=dict(by_name),
            aliases={},
            aliases_first=frozenset(),
            aliases_ahead=None,
            captured=None,
        )

    def border(self) -> Scope:
        """Where a subquery starts."""
        return replace(self.nested(()), captured={})

    def inside(self, item: CatalogObject) -> Scope:
        """For the definition of a view or function, which sees nothing of the query that uses it."""
        principal = self.principal.inside(item, item.owner)
        return Scope(
            self.env,
            self.resolver.inside(item),
            self.usage,
            principal,
            self.version,
            in_stored_query=item.kind != Table.kind,
        )

    def aside(self) -> Scope:
        """For what is bound only to be checked or inspected. Its effects are never performed."""
        return replace(self, usage=Usage(will_run=False, uses=self.usage.uses))

    def use(self, item: CatalogObject, purpose: Purpose) -> None:
        """Note that the statement uses the object here, if the principal may."""
        self.resolver.authorize(PRIVILEGES[purpose], item)
        role = self.principal.role
        through = self.principal.through[-1] if self.principal.through else None
        key = (item.id, purpose, role, through.id if through else None)
        self.usage.uses[key] = ObjectUse(item, purpose, role, through)
        self.usage.objects.setdefault(item.id, item)

    def defer(self, name: str, action: Callable[[], T]) -> Effect[T]:
        """Leave an action for when the statement runs."""
        effect = Effect(name, action)
        self.usage.effects.append(effect)
        return effect

    def find(self, name: Name, at: Span) -> Expr | None:
        matches: Sequence[Expr] = [
            each.value
            for each in self.by_name.get(name[-1], ())
            if each.is_under(name[:-1]) and (len(name) > 1 or not each.shadowed)
        ]
        if len(name) == 1 and (not matches or name[0] in self.aliases_first):
            matches = self.aliases.get(name[0], matches)
        if len(matches) > 1 and len(set(matches)) > 1:
            raise errors.compilation_error(2028, "42601", f"ambiguous column name '{display(name[-1])}'")
        if matches:
            return matches[0]
        return self._find_outside(name, at)

    @stack.recursive
    def _find_outside(self, name: Name, at: Span) -> Expr | None:
        found = self.outer.find(name, at) if self.outer else None
        if found is not None and self.captured is not None:
            found = inline_aliases(found)
            self.captured.update(dict.fromkeys(expr.columns_in(found)))
        return found


def inline_aliases(value: Expr) -> Expr:
    """The expression with what each alias stands for written out."""
    inline: Callable[[Expr], Expr] = expr.rewriter(
        lambda node: inline(node.value) if isinstance(node, expr.Named) else None
    )
    return inline(value)
