"""The messages that Snowflake would have sent. Nothing ever leaves the account."""

from __future__ import annotations

import uuid
from dataclasses import field
from datetime import datetime, timedelta
from typing import ClassVar

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.compiler.binder.scope import BoundRelation
from snowemu.engine.compiler.invocation import Invocation
from snowemu.engine.metadata.arguments import constant_arguments, result_limit
from snowemu.engine.metadata.records import Record, heading
from snowemu.engine.metadata.system_views import account_view
from snowemu.engine.parser.grammar import parse_name
from snowemu.engine.runtime.context import Context
from snowemu.engine.runtime.extensions import account_table_function
from snowemu.engine.runtime.results import Result
from snowemu.engine.values import types, variants

_DEFAULT_RANGE = timedelta(days=1)
_LONGEST_RANGE = timedelta(days=14)
_OUTBOX = heading(
    "SENT_ON:time, INTEGRATION, RECIPIENTS, SUBJECT, CONTENT, MIME_TYPE, QUERY_ID, TYPE, CC, BCC"
)
_HISTORY = heading(
    """CREATED:time, PROCESSED:time, MESSAGE_SOURCE, INTEGRATION_NAME, STATUS, ERROR_MESSAGE, ID,
    ATTEMPT:number, MESSAGE_SOURCE_INFO:object"""
)
_PARAMETERS = {
    "START_TIME": types.TIMESTAMP_LTZ,
    "END_TIME": types.TIMESTAMP_LTZ,
    "INTEGRATION_NAME": types.TEXT,
    "RESULT_LIMIT": types.INTEGER,
}


@frozen
class Message:
    """For a webhook or a queue, `recipients` is its URL or topic, and `content` the body of the request."""

    history_name: ClassVar[str] = "outbox"
    history_limit: ClassVar[int] = 10_000

    sent_on: datetime
    integration: str
    recipients: str | None
    subject: str | None
    content: str
    mime_type: str
    query_id: str | None
    type: str = "EMAIL"
    cc: str | None = None
    bcc: str | None = None
    task: dict[str, str | int] = field(default_factory=dict)
    """The MESSAGE_SOURCE_INFO of a message that reports on a task."""


@account_view("SNOWEMU.OUTBOX")
def outbox(context: Context) -> Result:
    sent = context.account.history(Message).entries()
    return Result.of(_OUTBOX, ({name.upper(): value for name, value in vars(each).items()} for each in sent))


@account_table_function("INFORMATION_SCHEMA.NOTIFICATION_HISTORY")
def notification_history(context: Context, call: Invocation) -> BoundRelation:
    given = constant_arguments(call, _PARAMETERS)
    end = given.get("END_TIME", context.now)
    start = given.get("START_TIME", end - _DEFAULT_RANGE)
    if end - start > _LONGEST_RANGE:
        raise errors.sql_error(None, "22023", "The time range cannot be longer than 14 days.")
    name = parse_name(given["INTEGRATION_NAME"])[-1] if given.get("INTEGRATION_NAME") else None
    found = [
        message
        for message in reversed(context.account.history(Message).entries())
        if start <= message.sent_on <= end and name in (None, message.integration)
    ]
    return BoundRelation.of(Result.of(_HISTORY, map(_attempt, found[: result_limit(given, 100)])).as_plan())


def _attempt(message: Message) -> Record:
    identity = (message.sent_on, message.integration, message.query_id, message.mime_type, message.task)
    return {
        "CREATED": message.sent_on,
        "PROCESSED": message.sent_on,
        "MESSAGE_SOURCE": "TASK" if message.task else "STORED_PROCEDURE",
        "INTEGRATION_NAME": message.integration,
        "STATUS": "SUCCESS",
        "ID": str(uuid.uuid5(uuid.NAMESPACE_OID, repr(identity))),
        "ATTEMPT": 1,
        "MESSAGE_SOURCE_INFO": variants.encode(message.task or {"query_id": message.query_id}),
    }
