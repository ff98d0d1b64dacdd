"""Tables and views."""

from __future__ import annotations

from dataclasses import field
from datetime import datetime

from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.objects import CatalogObject
from snowemu.engine.storage.layout import slot_name
from snowemu.engine.values.types import DataType
from snowemu.stack import cached_property

UNNAMED_CONSTRAINT = "SYS_CONSTRAINT_"


@frozen
class Attachment:
    """A policy that is set on a table or view, and the columns that are its arguments."""

    policy_id: int
    columns: tuple[str, ...]


@frozen(kw_only=True)
class Relation(CatalogObject):
    """Anything that can be named in FROM."""

    namespace = "RELATION"

    masks: tuple[Attachment, ...] = ()
    """Each masks the first of its columns."""
    row_access: Attachment | None = None


@frozen
class Identity:
    start: int
    increment: int
    ordered: bool

    def __str__(self) -> str:
        return f"START {self.start} INCREMENT {self.increment} {'ORDER' if self.ordered else 'NOORDER'}"


@frozen
class TableColumn:
    """`slot` names the physical column and is never reused. `default` is Snowflake SQL.

    `sequence_id` is the sequence behind an identity column or a NEXTVAL default. `backfilled` marks a column
    that was added with a default, which older rows took too. `type_alias` is the type's name as written.

    A virtual column is computed from `expression` when it is read. Its slot holds only NULLs.
    """

    name: str
    type: DataType
    slot: int
    nullable: bool = True
    default: str | None = None
    sequence_id: int | None = None
    comment: str | None = None
    identity: Identity | None = None
    backfilled: bool = False
    type_alias: str | None = None
    tags: dict[str, str] = field(default_factory=dict, hash=False)
    expression: str | None = None
    default_bodies: tuple[str, ...] = ()
    """Of the SQL functions that the default calls, as they were when it was set."""

    @property
    def stored_as(self) -> str:
        return slot_name(self.slot)


@frozen
class Constraint:
    """A PRIMARY KEY, UNIQUE or FOREIGN KEY, which Snowflake only records, or a CHECK of its `condition`.

    Columns are given by slot, so that a constraint follows them through a rename.
    """

    name: str
    kind: str
    slots: tuple[int, ...]
    created_on: datetime
    referenced_table_id: int | None = None
    referenced_slots: tuple[int, ...] = ()
    rely: bool = False
    comment: str | None = None
    condition: str = ""

    @property
    def is_named(self) -> bool:
        return not self.name.startswith(UNNAMED_CONSTRAINT)


@frozen(kw_only=True)
class Table(Relation):
    """Its rows are the stored table with the same id."""

    kind = "TABLE"
    restorable = True

    columns: tuple[TableColumn, ...]
    slots_used: int
    transient: bool = False
    cluster_by: str | None = None
    created_at_version: int = 0
    reshaped_at_version: int = 0
    """When ALTER last added, dropped or renamed a column, or changed its type."""
    tracked_since_version: int | None = None
    """None while CHANGE_TRACKING is off."""
    constraints: tuple[Constraint, ...] = ()
    reclustering_suspended: bool = False
    search_optimization: bool = False

    @property
    def stored_columns(self) -> tuple[TableColumn, ...]:
        """The columns that users see, and any that a kind of table keeps for itself."""
        return self.columns

    @property
    def writable_columns(self) -> list[TableColumn]:
        """Those that are not virtual."""
        return [column for column in self.columns if not column.expression]

    def column(self, name: str) -> TableColumn | None:
        return self._by_name.get(name)

    def columns_at(self, slots: tuple[int, ...]) -> list[TableColumn]:
        return [self._by_slot[slot] for slot in slots]

    def names_of(self, slots: tuple[int, ...]) -> list[str]:
        return [column.name for column in self.columns_at(slots)]

    def keys(self, kind: str) -> list[Constraint]:
        return [constraint for constraint in self.constraints if constraint.kind == kind]

    @cached_property
    def _by_name(self) -> dict[str, TableColumn]:
        return {column.name: column for column in self.columns}

    @cached_property
    def _by_slot(self) -> dict[int, TableColumn]:
        return {column.slot: column for column in self.columns}


@frozen
class ViewColumn:
    name: str
    type: DataType
    comment: str | None = None
    tags: dict[str, str] = field(default_factory=dict, hash=False)


@frozen(kw_only=True)
class View(Relation):
    """`query` is compiled anew at each use; `text` is the whole CREATE statement."""

    kind = "VIEW"

    query: str
    text: str
    columns: tuple[ViewColumn, ...]
    secure: bool = False
    tracked_since_version: int | None = None

    def column(self, name: str) -> ViewColumn | None:
        return self._by_name.get(name)

    @cached_property
    def _by_name(self) -> dict[str, ViewColumn]:
        return {column.name: column for column in self.columns}


@frozen(kw_only=True)
class MaterializedView(View):
    """Snowflake answers from one as if it were always current, so it is read like any view."""

    kind = "MATERIALIZED VIEW"

    source_id: int = 0
    cluster_by: str | None = None
