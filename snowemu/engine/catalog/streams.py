"""Streams."""

from __future__ import annotations

from datetime import datetime

from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.relations import Relation


@frozen(kw_only=True)
class Stream(Relation):
    """A source, a mode and an offset. It holds no rows."""

    kind = "STREAM"

    source_id: int
    source_kind: str
    """As CREATE STREAM names it. The source of a stream on a STAGE is that stage's directory table."""
    source_name: str
    """As it was at creation, for messages once the source is gone."""
    table_ids: tuple[int, ...]
    """The source itself, or the tables under it if it is a view."""
    offset: int
    """The version up to which changes have been consumed."""
    consumed_on: datetime
    append_only: bool = False
    shows_initial_rows: bool = False
    """True until the first consume."""
    expired: bool = False
    """Its history has been given up, so that a longer retention no longer revives it."""
    lost_in_clone: bool = False

    @property
    def mode(self) -> str:
        if self.source_kind == "EXTERNAL TABLE":
            return "INSERT_ONLY"
        return "APPEND_ONLY" if self.append_only else "DEFAULT"
