"""The rules, each with why it matters and its fix, and the findings that name one."""

from __future__ import annotations

from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.names import Name, display
from snowemu.engine.base.registry import Registry

RULES: Registry[str, Rule] = Registry("rule", ("hazards.findings",))


@frozen
class Rule:
    name: str
    why: str
    fix: str


def _rule(name: str, *, why: str, fix: str) -> Rule:
    RULES[name] = Rule(name, why, fix)
    return RULES[name]


TWO_CONSUMERS = _rule(
    "two-consumers",
    why="A stream has one offset, so each change reaches only the consumer that runs first.",
    fix="Give each consumer its own stream, or read the stream in all of the statements of one transaction.",
)
EMPTY_CONSUME = _rule(
    "empty-consume",
    why="The offset moves whether or not rows are written, so those changes will not be offered again.",
    fix="Correct the filter or the join, then backfill from the source, or recreate the stream with "
    "AT or BEFORE.",
)
MERGE_BOTH_HALVES = _rule(
    "merge-both-halves",
    why="An update is a DELETE row and an INSERT row with one key. When both change the target row, the "
    "MERGE fails as nondeterministic, or keeps the old values, or deletes the row.",
    fix="Leave the old half out in USING: WHERE NOT (METADATA$ACTION = 'DELETE' AND METADATA$ISUPDATE).",
)
DELETES_AS_DATA = _rule(
    "deletes-as-data",
    why="A standard stream has a DELETE row for each deleted row and for the old values of each update. "
    "Inserted without METADATA$ACTION, they look like new rows.",
    fix="Add WHERE METADATA$ACTION = 'INSERT', store METADATA$ACTION too, or apply the changes with MERGE. "
    "If only new rows matter, create the stream with APPEND_ONLY = TRUE.",
)
MERGE_IGNORES_DELETES = _rule(
    "merge-ignores-deletes",
    why="A row that is deleted from the source stays in the target for good.",
    fix="In USING, leave out only the rows with METADATA$ACTION = 'DELETE' AND METADATA$ISUPDATE, and start "
    "with WHEN MATCHED AND METADATA$ACTION = 'DELETE' THEN DELETE. If the source only gains rows, create "
    "the stream with APPEND_ONLY = TRUE.",
)
LIMITED_CONSUME = _rule(
    "limited-consume",
    why="The offset moves past all of the stream's rows, so those that were not taken never come again.",
    fix="Remove the clause. To work in batches, insert the whole stream into a table, and take them from "
    "there.",
)
JOIN_DROPS_CHANGES = _rule(
    "join-drops-changes",
    why="The offset moves past those rows too, so one that arrives before its match is lost for good.",
    fix="Use a LEFT JOIN from the stream, or keep the unmatched rows in a table in the same transaction. If "
    "a match always exists, declare the FOREIGN KEY on the stream's table.",
)
WHEN_UNREAD_STREAM = _rule(
    "when-unread-stream",
    why="The task is skipped while its real input has changes, or runs on every tick because nothing "
    "empties the stream that it tests.",
    fix="Make SYSTEM$STREAM_HAS_DATA name the stream that the body consumes.",
)
DDL_IN_TRANSACTION = _rule(
    "ddl-in-transaction",
    why="DDL commits the open transaction. After a later failure, ROLLBACK cannot give the stream its "
    "changes back.",
    fix="Run the DDL before BEGIN. Create a staging table there, and fill it with INSERT in the transaction.",
)
SUSPENDED_CHILD = _rule(
    "suspended-child",
    why="The graph runs and succeeds without this task, and nothing reports that it was left out.",
    fix="Suspend the root, then call SYSTEM$TASK_DEPENDENTS_ENABLE with the root's name.",
)
NEVER_RESUMED = _rule(
    "never-resumed",
    why="A task is created suspended, so neither it nor any task after it runs, and nothing reports that.",
    fix="Run ALTER TASK .. RESUME, or SYSTEM$TASK_DEPENDENTS_ENABLE for a whole graph. If it is only to be "
    "run with EXECUTE TASK, give it no schedule.",
)
FAILING = _rule(
    "failing",
    why="Its work is not being done, and whatever depends on it falls behind.",
    fix="Correct the SQL or the data that the error names. Then run it again with EXECUTE TASK, EXECUTE "
    "ALERT or ALTER DYNAMIC TABLE .. REFRESH.",
)
SUSPENDED_BY_ERRORS = _rule(
    "suspended-by-errors",
    why="It stays suspended even once the cause is gone, and whatever depends on it has stopped too.",
    fix="Correct the SQL or the data that the error names. Then run ALTER TASK, ALTER ALERT or ALTER DYNAMIC "
    "TABLE with RESUME.",
)
STALE_STREAM = _rule(
    "stale-stream",
    why="A stale stream cannot be read, and the changes that it held are lost.",
    fix="Recreate a stale stream and backfill its target. Otherwise consume it now, or raise "
    "MAX_DATA_EXTENSION_TIME_IN_DAYS on its source.",
)
REBUILT_SOURCE = _rule(
    "rebuilt-source",
    why="CREATE OR REPLACE makes a new object, so each dbt run leaves the stream stale.",
    fix="Make that model incremental, or put the stream on a table that is loaded in place.",
)
HIDDEN_FAILURE = _rule(
    "hidden-failure",
    why="The run counts as SUCCEEDED: child tasks go on, and no retry, alert or automatic suspension "
    "follows.",
    fix="End the handler with RAISE, after any ROLLBACK and logging.",
)
DOWNSTREAM_NO_CONSUMER = _rule(
    "downstream-no-consumer",
    why="It refreshes only when a dynamic table with a target lag needs it, so its rows never change.",
    fix="Set TARGET_LAG to a duration, on this table or on a dynamic table that reads it.",
)
AUTO_FULL_REFRESH = _rule(
    "auto-full-refresh",
    why="Every refresh computes the whole query again, however little has changed.",
    fix="Rewrite the query and set REFRESH_MODE = INCREMENTAL, or set FULL if that is what you want.",
)
UNTRACKED_SOURCE = _rule(
    "untracked-source",
    why="A replaced table starts with change tracking off. Until it is on again, every refresh fails with "
    "091930, and five scheduled failures suspend the dynamic table.",
    fix="Run ALTER TABLE .. SET CHANGE_TRACKING = TRUE, and resume the dynamic table if it was suspended. In "
    "dbt, give the table's model the config change_tracking=true, or make it incremental.",
)
REPEATED_REINITIALIZATION = _rule(
    "repeated-reinitialization",
    why="Each reinitialization costs a full refresh, and passes every row downstream as a change.",
    fix="Change its sources in place rather than replacing them. In dbt, make them incremental models or "
    "dynamic tables.",
)
CHANGES_WITHOUT_AT = _rule(
    "changes-without-at",
    why="The interval starts now, so the query returns no rows and no error.",
    fix="Give the start with AT or BEFORE.",
)
TWO_WRITERS = _rule(
    "two-writers",
    why="They run on separate clocks, so they wait on each other's locks and repeat or undo each other's "
    "work.",
    fix="Keep one writer, or order the tasks with AFTER.",
)
CRON_DAYLIGHT_SAVING = _rule(
    "cron-daylight-saving",
    why="The task does not run at a time that the clocks skip, and runs twice at one that they repeat.",
    fix="Schedule it in UTC, or at an hour that daylight saving leaves alone.",
)


@frozen
class Finding:
    """`path` and `kind` are those of the object; `problem` says what is wrong with this one."""

    rule: Rule
    kind: str
    path: Name
    problem: str

    @property
    def object_name(self) -> str:
        return display(*self.path)


class HazardWarning(str):
    """A warning that keeps its finding, so that a client can silence it by rule and object."""

    finding: Finding

    @classmethod
    def of(cls, finding: Finding) -> HazardWarning:
        rule = finding.rule
        warning = cls(f"{rule.name} on {finding.object_name}: {finding.problem} {rule.why} {rule.fix}")
        warning.finding = finding
        return warning
