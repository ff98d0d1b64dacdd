"""What can be said about a stream without reading rows: its source, its staleness, whether it has data."""

from __future__ import annotations

from datetime import datetime
from typing import ClassVar

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.spans import Span
from snowemu.engine.catalog.catalog import Catalog
from snowemu.engine.catalog.file_tables import FileTable
from snowemu.engine.catalog.relations import Relation, Table
from snowemu.engine.catalog.retention import changes_kept_for
from snowemu.engine.catalog.streams import Stream
from snowemu.engine.runtime.account import Account
from snowemu.exceptions import Error


@frozen
class Renewal:
    state_name: ClassVar[str] = "stream renewals"

    found_empty_on: datetime


def source_of(catalog: Catalog, stream: Stream) -> Relation | None:
    return None if stream.lost_in_clone else catalog.live(Relation, stream.source_id)


def base_tables(catalog: Catalog, stream: Stream) -> list[Table]:
    """Those that still exist."""
    return [table for each in stream.table_ids if (table := catalog.live(Table, each))]


def current_on(account: Account, stream: Stream) -> datetime:
    """When it was last consumed or found empty."""
    renewal = account.state_map(Renewal).get(stream.id)
    return max(stream.consumed_on, renewal.found_empty_on) if renewal else stream.consumed_on


def stale_after(account: Account, stream: Stream) -> datetime | None:
    """None once the source, or a table under it, is gone. None also for files, which have no retention."""
    catalog = account.catalog
    tables = base_tables(catalog, stream)
    if _has_lost_a_source(catalog, stream) or isinstance(tables[0], FileTable):
        return None
    return current_on(account, stream) + min(changes_kept_for(catalog, table) for table in tables)


def has_aged_out(account: Account, stream: Stream) -> bool:
    deadline = stale_after(account, stream)
    return stream.expired or (deadline is not None and account.clock.now() > deadline)


def is_stale(account: Account, stream: Stream) -> bool:
    return _has_lost_a_source(account.catalog, stream) or has_aged_out(account, stream)


def _has_lost_a_source(catalog: Catalog, stream: Stream) -> bool:
    return source_of(catalog, stream) is None or len(base_tables(catalog, stream)) < len(stream.table_ids)


def readable_source(account: Account, stream: Stream, at: Span | None = None) -> Relation:
    """The source, or the error that reading the stream gives."""
    source = source_of(account.catalog, stream)
    if stream.lost_in_clone:
        raise errors.sql_error(
            None,
            "01000",
            f"Table for stream '{stream.name}' invalid due to loss of table before or during cloning of "
            "parent entity",
        )
    if source is None:
        line, position = (at.line, at.position) if at else ("{3}", "{4}")  # Snowflake leaves these unfilled
        raise errors.sql_error(
            91901,
            "01000",
            f"Base table '{stream.source_name}' dropped, cannot read from stream '{stream.name}' "
            f"in line {line} position {position}.",
        )
    if has_aged_out(account, stream):
        raise errors.sql_error(
            None,
            "55000",
            f"Stream '{account.catalog.qualified_name(stream)}' is stale: it was not consumed within its "
            "source's retention period. Recreate the stream to go on tracking changes.",
        )
    return source


def has_data(account: Account, stream: Stream, cut: int | None = None) -> bool:
    """Whether the source has any version past the offset."""
    readable_source(account, stream)
    store = account.store
    logs = [store.tables[each].log for each in stream.table_ids if each in store.tables]
    if stream.shows_initial_rows and any(log.latest() for log in logs):
        return True
    if len(base_tables(account.catalog, stream)) < len(stream.table_ids):
        return True  # a table under the view was dropped or replaced, which reading will report
    through = store.version if cut is None else cut
    for log in logs:
        if any(
            not (stream.append_only and entry.write.emptied) for entry in log.between(stream.offset, through)
        ):
            return True
    return False


def renew(account: Account, stream: Stream) -> None:
    """Put off the staleness of a stream that SYSTEM$STREAM_HAS_DATA has found empty."""
    account.state_map(Renewal).put(stream.id, Renewal(account.clock.now()))


def tracking_missing(catalog: Catalog, item: Relation) -> Error:
    return errors.sql_error(
        91930,
        "2F003",
        "SQL compilation error: Change tracking is not enabled or has been missing for the time range "
        f"requested on table '{catalog.qualified_name(item)}'.",
    )
