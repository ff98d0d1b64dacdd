"""Masking and row access policies, and which of them protect a table or view."""

from __future__ import annotations

import enum
from collections.abc import Iterator

from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.catalog import Catalog
from snowemu.engine.catalog.governance import Tag
from snowemu.engine.catalog.objects import CatalogObject
from snowemu.engine.catalog.relations import Table, View
from snowemu.engine.catalog.routines import Argument
from snowemu.engine.values.types import DataType

Protectable = Table | View


@frozen(kw_only=True)
class Policy(CatalogObject):
    """`body` is a Snowflake SQL expression over the arguments."""

    namespace = "POLICY"

    arguments: tuple[Argument, ...]
    returns: DataType
    body: str
    exempts_other_policies: bool = False
    """Whether another policy may read a column that this one masks."""


@frozen(kw_only=True)
class MaskingPolicy(Policy):
    kind = "MASKING POLICY"


@frozen(kw_only=True)
class RowAccessPolicy(Policy):
    kind = "ROW ACCESS POLICY"


class Status(enum.Enum):
    """Whether a policy can be applied to a column, under the names that POLICY_REFERENCES shows."""

    ACTIVE = enum.auto()
    MULTIPLE_MASKING_POLICY_ASSIGNED_TO_THE_COLUMN = enum.auto()
    COLUMN_IS_MISSING_FOR_SECONDARY_ARG = enum.auto()
    COLUMN_DATATYPE_MISMATCH_FOR_SECONDARY_ARG = enum.auto()


@frozen
class Reference:
    """A policy on a table or view, with the columns that are its arguments. A mask's own column is first.

    `policy` is None if it was dropped while the table was. `tag` is the one that brings it, if any.
    """

    policy: Policy | None
    columns: tuple[str, ...]
    tag: Tag | None = None
    status: Status = Status.ACTIVE


def row_access_of(catalog: Catalog, item: Protectable) -> Reference | None:
    if item.row_access is None:
        return None
    return Reference(catalog.live(Policy, item.row_access.policy_id), item.row_access.columns)


def masks_of(catalog: Catalog, item: Protectable) -> list[Reference]:
    """The policy that is set on each column, or else those of the tags that it has or inherits.

    Only in an external table can a virtual column have one.
    """
    direct = {mask.columns[0]: mask for mask in item.masks}
    tags = catalog.all(Tag, where=lambda tag: tag.policy_ids)
    if not direct and not tags:
        return []
    tags_by_name = {catalog.qualified_name(tag): tag for tag in tags}
    inherited = {name for holder in catalog.lineage(item) for name in holder.tags}
    found = []
    for column in item.writable_columns if type(item) is Table else item.columns:
        if mask := direct.get(column.name):
            found.append(Reference(catalog.live(Policy, mask.policy_id), mask.columns))
        elif names := tags_by_name.keys() & {*inherited, *column.tags}:
            found += _by_tags(catalog, item, column.name, [tags_by_name[name] for name in sorted(names)])
    return found


def references_of(catalog: Catalog, item: Protectable) -> list[Reference]:
    row_access = row_access_of(catalog, item)
    return [*masks_of(catalog, item), *([row_access] if row_access else [])]


def policies_on(catalog: Catalog, tag: Tag) -> list[Policy]:
    return [policy for policy_id in tag.policy_ids if (policy := catalog.live(Policy, policy_id))]


def holders_of(catalog: Catalog, policy: Policy) -> Iterator[CatalogObject]:
    """The tags, tables and views on which the policy itself is set."""
    yield from catalog.all(Tag, where=lambda tag: policy.id in tag.policy_ids)
    for item in protectable_objects(catalog):
        if any(each and each.policy_id == policy.id for each in (*item.masks, item.row_access)):
            yield item


def protectable_objects(catalog: Catalog) -> list[Protectable]:
    return [*catalog.all(Table), *catalog.all(View)]


def _by_tags(catalog: Catalog, item: Protectable, name: str, tags: list[Tag]) -> Iterator[Reference]:
    """A policy on a tag takes its further arguments from the columns of the same names."""
    column = item.column(name)
    assert column is not None
    fitting = [
        (tag, policy)
        for tag in tags
        for policy in policies_on(catalog, tag)
        if policy.returns.kind is column.type.kind
    ]
    is_contested = len({policy.id for _, policy in fitting}) > 1
    for tag, policy in fitting:
        status = _status_of_arguments(item, policy)
        if is_contested:
            status = Status.MULTIPLE_MASKING_POLICY_ASSIGNED_TO_THE_COLUMN
        yield Reference(policy, (name, *(argument.name for argument in policy.arguments[1:])), tag, status)


def _status_of_arguments(item: Protectable, policy: Policy) -> Status:
    for argument in policy.arguments[1:]:
        column = item.column(argument.name)
        if column is None:
            return Status.COLUMN_IS_MISSING_FOR_SECONDARY_ARG
        if column.type.kind is not argument.type.kind:
            return Status.COLUMN_DATATYPE_MISMATCH_FOR_SECONDARY_ARG
    return Status.ACTIVE
