"""Roles and tags, which can be used without being created, since no dbt project creates them."""

from __future__ import annotations

from typing import ClassVar

from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.objects import CatalogObject, Grant

ADMINISTRATOR = "ACCOUNTADMIN"
PUBLIC = "PUBLIC"
SYSTEM_ROLES = (ADMINISTRATOR, "ORGADMIN", PUBLIC, "SECURITYADMIN", "SYSADMIN", "USERADMIN")

SHARED_DATABASE = "SNOWFLAKE"


@frozen(kw_only=True)
class Role(CatalogObject):
    """Its `grants` say who has the role. One that was only mentioned is not `declared`."""

    kind = namespace = "ROLE"
    depth = 1

    declared: bool = True
    account_grants: tuple[Grant, ...] = ()
    shared_grants: tuple[Grant, ...] = ()
    """On the SNOWFLAKE database. Each is of IMPORTED PRIVILEGES, or names a role of that database."""


@frozen(kw_only=True)
class DatabaseRole(CatalogObject):
    """Its `grants` say who has the role."""

    kind = namespace = "DATABASE ROLE"
    grantee_kind: ClassVar[str] = "DATABASE_ROLE"
    depth = 2


@frozen(kw_only=True)
class Tag(CatalogObject):
    """Objects hold their tags by qualified name, so a tag's schema need not exist."""

    kind = namespace = "TAG"

    allowed_values: tuple[str, ...] = ()
    policy_ids: tuple[int, ...] = ()
    """Its masking policies, at most one for each data type."""
