"""Notes the hazards in one statement, and warns of them."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from snowemu.engine.base.names import Name
from snowemu.engine.catalog.dynamic_tables import DynamicTable
from snowemu.engine.catalog.objects import CatalogObject
from snowemu.engine.catalog.relations import Relation, Table
from snowemu.engine.catalog.streams import Stream
from snowemu.engine.compiler import expr, plan
from snowemu.engine.features.streams import offsets
from snowemu.engine.features.streams.change_rows import TrackedQuery
from snowemu.engine.hazards import conflicts, findings, problems, references
from snowemu.engine.hazards.actors import Actor, is_managed
from snowemu.engine.hazards.change_writes import streams_merged_twice
from snowemu.engine.hazards.findings import Finding, HazardWarning, Rule
from snowemu.engine.hazards.observations import (
    CONSUMED,
    LEFT_UNTRACKED,
    REBUILT,
    WROTE,
    Observation,
    ObservationLog,
)
from snowemu.engine.hazards.tracking import tracking_problem
from snowemu.engine.metadata.show import selected
from snowemu.engine.parser.grammar import Statement
from snowemu.engine.parser.statements.dml import Merge
from snowemu.engine.parser.statements.dynamic_tables import CreateDynamicTable
from snowemu.engine.parser.statements.objects import SetProperties
from snowemu.engine.parser.statements.show import Show
from snowemu.engine.parser.statements.tables import CreateTable
from snowemu.engine.parser.statements.views import CreateView
from snowemu.engine.runtime.account import Account
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.results import Result
from snowemu.engine.storage.transactions import Transaction


@dataclass
class _Consume:
    """All that one transaction did with one stream. One of its statements may rightly write nothing."""

    stream: Stream
    wrote_rows: bool = False
    had_changes: bool = False
    targets: set[Name] = field(default_factory=set)
    statements: list[str] = field(default_factory=list)


class _OpenConsumes:
    """What an account's open transactions have consumed, by transaction and then by stream."""

    def __init__(self, account: Account) -> None:
        self.by_transaction: WeakKeyDictionary[Transaction, dict[int, _Consume]] = WeakKeyDictionary()


class Watcher:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._catalog = context.catalog
        self._observations = context.account.service(ObservationLog)
        self._open_consumes = context.account.service(_OpenConsumes).by_transaction
        self._actor = Actor.behind(context.session)

    def warn(self, rule: Rule, item: CatalogObject, problem: str) -> None:
        key = (self._context.session.caller_id, rule.name, item.id, self._actor.name)
        if key not in self._observations.warned:
            self._observations.warned.add(key)
            self._context.warn(HazardWarning.of(Finding(rule, item.kind, self._catalog.path(item), problem)))

    def _report(self, rule: Rule, item: CatalogObject, problem: str, statements: str = "") -> None:
        self._observations.add(
            item, Observation(rule.name, self._actor, self._context.now, problem, statements=statements)
        )
        self.warn(rule, item, problem)

    def _clear(self, rule: Rule, item: CatalogObject) -> None:
        self._observations.forget(
            item, lambda old: old.what == rule.name and old.actor.name == self._actor.name
        )

    def _streams(self) -> list[Stream]:
        """Those that the statement consumes, with the offsets that they had before it."""
        usage = self._context.usage
        found = (usage.objects.get(key) for key in usage.consumed) if self._context.is_writing else ()
        return [each for each in found if isinstance(each, Stream)]

    def _targets(self, statement: Statement) -> list[Relation]:
        names = (
            [statement.head.name] if isinstance(statement, CreateView) else references.target_names(statement)
        )
        found = (references.find_relation(self._context.resolver, self._context.name(each)) for each in names)
        return [each for each in found if each and not each.temporary]

    def merge(self, statement: Merge) -> None:
        streams = [stream for stream in self._streams() if not is_managed(stream)]
        if not streams:
            return
        twice = {each.id for each in streams_merged_twice(self._context, statement, self._context.resolver)}
        for stream in streams:
            if stream.id in twice:
                self._report(
                    findings.MERGE_BOTH_HALVES, stream, problems.both_halves(self._actor.name, statement)
                )
            else:
                self._clear(findings.MERGE_BOTH_HALVES, stream)

    def consume(self, statement: Statement, result: Result) -> None:
        context, transaction = self._context, self._context.session.transaction
        consumes = self._open_consumes.setdefault(transaction, {}) if transaction else {}
        if transaction and not consumes:
            transaction.on_commit.append(
                lambda edit: edit.afterwards.append(lambda: self._committed(consumes, explicitly=True))
            )
        for stream in self._streams():
            consume = consumes.setdefault(stream.id, _Consume(stream))
            consume.wrote_rows |= bool(context.rows_written or result.affected)
            consume.targets.update(map(self._catalog.path, self._targets(statement)))
            consume.statements.append(statement.span.text)
            if not (consume.wrote_rows or consume.had_changes or is_managed(stream)):
                consume.had_changes = self._had_changes(stream)
        if transaction is None:
            self._committed(consumes, explicitly=False)

    def _had_changes(self, stream: Stream) -> bool:
        context = self._context
        cut = context.usage.stream_cuts.get(stream.id, stream.offset)
        item = offsets.source_of(self._catalog, stream)
        logs = (context.store.tables[table.id].log for table in offsets.base_tables(self._catalog, stream))
        if item is None or not (
            stream.shows_initial_rows or any(log.between(stream.offset, cut) for log in logs)
        ):
            return False
        source = TrackedQuery.of(item, context.scope())
        if stream.shows_initial_rows:
            rows = source.initial_rows(cut, sized=False)
        else:
            rows = source.changes(context.store, stream.offset, cut, append_only=stream.append_only)
        return bool(context.fetch(plan.project(plan.Limit(rows, 1), [("", expr.TRUE)])))

    def _committed(self, consumes: dict[int, _Consume], *, explicitly: bool) -> None:
        for consume in consumes.values():
            stream, name = consume.stream, self._actor.name
            digest = hashlib.blake2b(
                "\n".join(consume.statements).encode(errors="replace"), digest_size=8
            ).hexdigest()
            if consume.wrote_rows:
                self._forget_corrected(stream, digest)
            elif consume.had_changes:
                problem = f"It held changes when {name} consumed it and wrote no rows."
                self._report(findings.EMPTY_CONSUME, stream, problem, digest)
            if explicitly:
                self._clear(findings.DDL_IN_TRANSACTION, stream)
            self._observations.add(
                stream,
                Observation(CONSUMED, self._actor, self._context.now, targets=frozenset(consume.targets)),
            )
            if clash := conflicts.consumers_problem(self._catalog, self._observations.of(stream, CONSUMED)):
                self.warn(findings.TWO_CONSUMERS, stream, clash)

    def _forget_corrected(self, stream: Stream, digest: str) -> None:
        """SQL that has dropped one batch is not cleared by keeping the next."""
        key = (findings.EMPTY_CONSUME.name, self._actor.name)
        self._observations.forget(
            stream, lambda old: (old.what, old.actor.name) == key and old.statements != digest
        )

    def commit_by_ddl(self, statement: Statement, transaction: Transaction, *, succeeded: bool) -> None:
        earlier = [each.stream for each in self._open_consumes.pop(transaction, {}).values()]
        for stream in (*earlier, *(self._streams() if succeeded else ())):
            self._report(
                findings.DDL_IN_TRANSACTION, stream, problems.ddl_commits(self._actor.name, statement)
            )

    def changes_clause(self, statement: Statement) -> None:
        clauses = list(references.changes_read(statement, self._context.resolver))
        for item, has_start in sorted(clauses, key=lambda pair: not pair[1]):
            problem = problems.changes_without_start(self._actor.name)
            if has_start:
                self._clear(findings.CHANGES_WITHOUT_AT, item)
            elif isinstance(statement, CreateView):  # the view itself is the record
                self.warn(findings.CHANGES_WITHOUT_AT, item, problem)
            else:
                self._report(findings.CHANGES_WITHOUT_AT, item, problem)

    def write(self, statement: Statement) -> None:
        actor, job = self._actor, self._context.session.current_job()
        if references.only_logs(statement):
            return
        creates = isinstance(statement, (CreateTable, CreateView))
        rebuilds = creates and job is not None and job.rebuilds
        for item in self._targets(statement):
            if actor.task_id and self._observations.has_seen_only(item, actor):
                continue
            self._observations.add(
                item, Observation(REBUILT if rebuilds else WROTE, actor, self._context.now), REBUILT, WROTE
            )
            if clash := conflicts.writers_problem(self._catalog, self._observations.of(item, WROTE, REBUILT)):
                self.warn(findings.TWO_WRITERS, item, clash)
            if rebuilds:
                self._warn_of_streams_on(item)
            if rebuilds and isinstance(item, Table) and item.tracked_since_version is None:
                self._observations.add(item, Observation(LEFT_UNTRACKED, actor, self._context.now))

    def change_tracking(self, statement: Statement) -> None:
        """A job may turn tracking on after it has rebuilt a table, as in a hook.

        So the warning waits until a job creates a dynamic table, or looks at one to see if it can stay.
        """
        context = self._context
        match statement:
            case SetProperties() if "CHANGE_TRACKING" in dict(statement.properties):
                item = references.find_relation(context.resolver, context.name(statement.target.name))
                if isinstance(item, Table) and item.tracked_since_version is not None:
                    self._observations.forget(item, lambda old: old.what == LEFT_UNTRACKED)
            case CreateDynamicTable():
                self.warn_if_untracked(
                    context.resolver.require(DynamicTable, context.name(statement.head.name))
                )
            case Show(subject="DYNAMIC TABLES", like=str()):
                for table in selected(context, statement, DynamicTable):
                    self.warn_if_untracked(table)

    def warn_if_untracked(self, table: DynamicTable) -> None:
        if problem := tracking_problem(self._context, table):
            self.warn(findings.UNTRACKED_SOURCE, table, problem)

    def _warn_of_streams_on(self, item: Relation) -> None:
        name = self._catalog.qualified_name(item)
        for stream in self._catalog.all(Stream):
            if not is_managed(stream) and name in problems.names_under(self._catalog, stream):
                self.warn(findings.REBUILT_SOURCE, stream, problems.rebuilt(self._actor.name, name))

    def disrupted_refresh(self, table: DynamicTable) -> None:
        self.warn_if_untracked(table)
        if problem := problems.reinitializations(self._context.account).get(table.id):
            self.warn(findings.REPEATED_REINITIALIZATION, table, problem)
