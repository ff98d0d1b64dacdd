"""The statements that a task, alert or procedure may run, through blocks, calls and constant dynamic SQL."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import field, replace

from snowemu import stack
from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.alerts import Alert
from snowemu.engine.catalog.catalog import Catalog
from snowemu.engine.catalog.objects import KINDS, CatalogObject, Container
from snowemu.engine.catalog.relations import Table
from snowemu.engine.catalog.resolver import Resolver
from snowemu.engine.catalog.routines import Procedure
from snowemu.engine.catalog.streams import Stream
from snowemu.engine.catalog.tasks import Task
from snowemu.engine.features.routines.overloads import overloads
from snowemu.engine.features.routines.procedures import parse_body
from snowemu.engine.hazards import references
from snowemu.engine.hazards.actors import Actor
from snowemu.engine.parser import script_syntax as script
from snowemu.engine.parser import syntax
from snowemu.engine.parser.grammar import Chain, Statement, parse_statement
from snowemu.engine.parser.statements import blocks, objects, sessions
from snowemu.engine.parser.statements.alter_table import AlterTable, is_rename
from snowemu.engine.parser.statements.clauses import CreateHead
from snowemu.engine.parser.statements.copying import CopyIntoStage
from snowemu.engine.parser.statements.dynamic_tables import CreateDynamicTable
from snowemu.engine.parser.statements.external_tables import CreateExternalTable
from snowemu.engine.parser.statements.grants import ChangeGrants
from snowemu.engine.parser.statements.namespaces import CreateDatabase
from snowemu.engine.parser.statements.routines import CallStatement, Definition
from snowemu.engine.parser.statements.tables import CreateTable
from snowemu.engine.parser.statements.tasks import AlterTask, ExecuteTask
from snowemu.engine.parser.statements.views import CreateView
from snowemu.exceptions import Error
from snowemu.stack import cached_property

_COMMITTING_DDL = (
    AlterTask,
    ChangeGrants,
    CreateDatabase,
    CreateDynamicTable,
    CreateExternalTable,
    CreateTable,
    CreateView,
    objects.Drop,
    objects.Undrop,
    objects.Swap,
)
_FAILURES = frozenset({"STATEMENT_ERROR", "EXPRESSION_ERROR"})


@frozen
class Place:
    """`arms` numbers the branches, loops and handlers around it; `procedures` is the call stack."""

    resolver: Resolver
    procedures: tuple[Procedure, ...] = ()
    arms: tuple[int, ...] = ()
    in_handler: bool = False
    nested: Mapping[str, script.Block] = field(default_factory=dict)


@frozen
class Action:
    """A plain statement. `transaction` numbers the BEGIN that it stands under, even if DDL has ended that."""

    statement: Statement
    place: Place
    transaction: int | None

    @cached_property
    def reads(self) -> list[Stream]:
        return references.streams_read(self.statement, self.place.resolver)

    @property
    def consumes(self) -> list[Stream]:
        writes = isinstance(self.statement, CopyIntoStage) or references.target_names(self.statement)
        return self.reads if writes else []

    @property
    def targets(self) -> list[Table]:
        """The permanent tables that it writes."""
        names = map(references.written_name, references.target_names(self.statement))
        found = (references.find_relation(self.place.resolver, name) for name in names)
        return [] if self.is_temporary else [each for each in found if isinstance(each, Table)]

    @property
    def commits(self) -> bool:
        """Whether it is DDL of a kind that commits the open transaction."""
        match self.statement:
            case AlterTable(actions=[first, *_]):
                return not is_rename(first)
            case objects.SetProperties(target=target):
                return KINDS.get(target.kind, CatalogObject).alter_commits
            case objects.CreateClone(kind=kind):
                return issubclass(KINDS[kind], (Table, Container))
        return isinstance(self.statement, _COMMITTING_DDL)

    @property
    def _head(self) -> CreateHead | None:
        return getattr(self.statement, "head", None)

    @property
    def is_temporary(self) -> bool:
        return self._head is not None and "TEMPORARY" in self._head.modifiers

    def always_precedes(self, later: Action) -> bool:
        return later.place.arms[: len(self.place.arms)] == self.place.arms


class Body:
    """`is_complete` is false if it may also run statements that cannot be known beforehand."""

    def __init__(self, catalog: Catalog, owner: Task | Alert | Procedure) -> None:
        self.owner = owner
        self.actions: list[Action] = []
        self.swallowing: list[tuple[script.Handler, Place]] = []
        """The handlers after which a failure is not raised again."""
        self.called: set[int] = set()
        self.is_complete = True
        database, schema, _ = catalog.path(owner)
        self.resolver = Resolver(catalog, database, schema)
        self._numbers = 0
        self._transaction: int | None = None
        self._raises = 0
        if isinstance(owner, Task):
            self._text(owner.definition, Place(self.resolver))
        elif isinstance(owner, Alert):
            self._text(owner.condition, Place(self.resolver))
            self._text(owner.action, Place(self.resolver))
        else:
            self._procedure(owner, Place(self.resolver))

    def who(self, place: Place) -> str:
        """The code in which a statement stands, as a finding names it."""
        catalog = self.resolver.catalog
        owner = Actor.of(catalog, self.owner).name
        innermost = Actor.of(catalog, place.procedures[-1]).name if place.procedures else owner
        return owner if innermost == owner else f"{innermost} (called by {owner})"

    def _number(self) -> int:
        self._numbers += 1
        return self._numbers

    def _text(self, sql: str, place: Place) -> None:
        try:
            statement = parse_statement(sql)
        except Error:
            self.is_complete = False
        else:
            self._statement(statement, place)

    @stack.recursive
    def _statement(self, statement: Statement, place: Place) -> None:
        match statement:
            case Chain(steps):
                for each in steps:
                    self._statement(each, place)
            case blocks.AnonymousBlock(block):
                self._block(block, place)
            case blocks.CreateScopedTable(create):
                self._statement(create, place)
            case blocks.ExecuteImmediate(syntax.Constant("string", text)):
                self._text(text, place)
            case blocks.ExecuteImmediate() | ExecuteTask():
                self.is_complete = False
            case CallStatement():
                self._call(statement, place)
            case sessions.Begin():
                self._transaction = self._transaction or self._number()
            case sessions.Commit() | sessions.Rollback():
                self._transaction = None
            case _:
                names = (references.written_name(each.name) for each in references.table_names(statement))
                self.is_complete &= None not in names and not isinstance(statement, sessions.Use)
                self.actions.append(Action(statement, place, self._transaction))

    def _call(self, statement: CallStatement, place: Place) -> None:
        call, name = statement.call, references.written_name(statement.call.name) or ("",)
        if statement.procedure and name == statement.procedure[:1]:
            self._routine(statement.procedure[1], place)
        elif len(name) == 1 and name[0] in place.nested:
            others = {key: block for key, block in place.nested.items() if key != name[0]}
            self._block(place.nested[name[0]], replace(place, nested=others))
        elif not name[0].startswith("SYSTEM$"):
            count = len(call.arguments) + len(call.named)
            fitting = [
                each
                for group in overloads(place.resolver, Procedure, name)[:1]
                for each in group
                if len(each.signature.required) <= count <= len(each.signature.arguments)
            ]
            if len(fitting) == 1:
                self.called.add(fitting[0].id)
                self._procedure(fitting[0], place)
            else:
                self.is_complete = False

    def _procedure(self, procedure: Procedure, place: Place) -> None:
        if procedure in place.procedures:
            return
        resolver, stack = place.resolver, (*place.procedures, procedure)
        if any(each.execute_as == "OWNER" for each in stack):
            resolver = replace(resolver.inside(procedure), searches_public=True)
        self._routine(procedure, replace(place, resolver=resolver, procedures=stack, nested={}))

    def _routine(self, routine: Procedure | Definition, place: Place) -> None:
        if routine.language != "SQL":
            self.is_complete = False
            return
        try:
            block = parse_body(routine.body)
        except Error:
            self.is_complete = False
            return
        callers = self._transaction
        self._block(block, place)
        self._transaction = callers

    def _block(self, block: script.Block, place: Place) -> None:
        nested = {
            each.name: each.body for each in block.declarations if isinstance(each, script.DeclareProcedure)
        }
        place = replace(place, nested={**place.nested, **nested})
        self._steps((*block.declarations, *block.body), place)
        after = self._transaction
        for handler in block.handlers:
            raises, self._transaction = self._raises, None
            self._steps(handler.body, replace(place, arms=(*place.arms, self._number()), in_handler=True))
            catches_failures = not handler.exceptions or any(
                each.text in _FAILURES for each in handler.exceptions
            )
            if catches_failures and self._raises == raises and not place.in_handler:
                self.swallowing.append((handler, place))
        self._transaction = after

    @stack.recursive
    def _steps(self, steps: Iterable[script.Step], place: Place) -> None:
        for step in steps:
            match step:
                case script.Block():
                    self._block(step, place)
                case script.Branch(branches, otherwise):
                    self._alternatives([*(body for _, body in branches), otherwise], place)
                case script.Loop(body):
                    self._alternatives([body], place)
                case script.Raise():
                    self._raise(place)
                case _:
                    for part in vars(step).values():
                        if isinstance(part, Statement):
                            self._statement(part, place)

    def _alternatives(self, arms: list[script.Steps], place: Place) -> None:
        """What an arm does to the transaction lasts, unless that arm leaves."""
        before = after = self._transaction
        for arm in arms:
            self._transaction = before
            self._steps(arm, replace(place, arms=(*place.arms, self._number())))
            leaves = bool(arm) and isinstance(arm[-1], (script.Return, script.ReturnTable, script.Raise))
            if self._transaction != before and not leaves:
                after = self._transaction
        self._transaction = after

    def _raise(self, place: Place) -> None:
        """One that follows a handler may be acting on what that handler noted or returned."""
        self._raises += 1
        if not place.in_handler:
            self.swallowing = [each for each in self.swallowing if not _leaves_word(*each, place)]


def _leaves_word(handler: script.Handler, handled_at: Place, raised_at: Place) -> bool:
    if handled_at.procedures != raised_at.procedures:
        return any(each.value for each in references.nodes_in(handler, script.Return))
    return any(references.nodes_in(handler, script.Assign))
