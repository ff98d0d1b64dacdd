"""Which roles a role includes, and which roles are held to their grants."""

from __future__ import annotations

from collections import defaultdict

from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.catalog import Catalog
from snowemu.engine.catalog.governance import ADMINISTRATOR, PUBLIC, SYSTEM_ROLES, DatabaseRole, Role
from snowemu.engine.catalog.objects import ACCOUNT_ID, CatalogObject, Grant

Holder = tuple[str, str, int]
"""Whoever can be granted something: its kind, its name, and the id of its database or of the account."""

SYSTEM_GRANTS = (
    ("SYSADMIN", ADMINISTRATOR),
    ("SECURITYADMIN", ADMINISTRATOR),
    ("USERADMIN", "SECURITYADMIN"),
)
"""Pairs of a role and one that has it in every account."""


@frozen
class SecondaryRoles:
    """The roles that a session has beside its primary one: `named` ones, and with `all` the user's."""

    all: bool = False
    named: tuple[str, ...] = ()


def role_holder(name: str) -> Holder:
    return "ROLE", name, ACCOUNT_ID


def user_holder(name: str) -> Holder:
    return "USER", name, ACCOUNT_ID


def as_holder(role: CatalogObject) -> Holder:
    return role.kind.replace(" ", "_"), role.name, role.parent_id


def grantee_of(grant: Grant, database_id: int) -> Holder:
    """A database role has grants only within its own database, so they name it without that."""
    parent_id = database_id if grant.grantee_kind == DatabaseRole.grantee_kind else ACCOUNT_ID
    return grant.grantee_kind, grant.grantee, parent_id


def role_named(catalog: Catalog, name: str) -> Role | None:
    found = catalog.child(ACCOUNT_ID, Role.namespace, name)
    return found if isinstance(found, Role) else None


def was_dropped(catalog: Catalog, name: str) -> bool:
    """Whether SQL created the role and then dropped it, so that it must not be assumed again."""
    return catalog.was_dropped(ACCOUNT_ID, Role.namespace, name) and role_named(catalog, name) is None


def is_held_to_grants(catalog: Catalog, name: str) -> bool:
    """Whether CREATE ROLE made the role. PUBLIC, being part of each such role, is held with the first."""
    if name in SYSTEM_ROLES:
        return name == PUBLIC and any(is_held_to_grants(catalog, role) for role in _custom_roles(catalog))
    role = role_named(catalog, name)
    return role.declared if role else was_dropped(catalog, name)


def _custom_roles(catalog: Catalog) -> list[str]:
    return [role.name for role in catalog.all(Role) if role.name not in SYSTEM_ROLES]


def granted_to(catalog: Catalog, holder: Holder) -> set[Holder]:
    """The roles that it was granted itself."""
    return catalog.derived(_granted_roles).get(holder, set())


def included(catalog: Catalog, *holders: Holder) -> set[Holder]:
    """The holders, PUBLIC, and every role that is granted to one of those, however indirectly."""
    found = {*holders, role_holder(PUBLIC)}
    waiting = list(found)
    while waiting:
        new = granted_to(catalog, waiting.pop()) - found
        found |= new
        waiting += new
    return found


def active_holders(catalog: Catalog, role: str, user: str, secondary: SecondaryRoles) -> set[Holder]:
    roots = [role_holder(name) for name in (role, *secondary.named)]
    if secondary.all:
        roots.append(user_holder(user))
    return included(catalog, *roots)


def available_roles(catalog: Catalog, user: str, login_role: str) -> set[str]:
    """What a user may take: what it was granted or logged in with, and any role that was only mentioned."""
    known = {*SYSTEM_ROLES, *_custom_roles(catalog)}
    assumed = [name for name in known if not is_held_to_grants(catalog, name)]
    return role_names(included(catalog, user_holder(user), *map(role_holder, (login_role, *assumed))))


def role_names(holders: set[Holder] | frozenset[Holder]) -> set[str]:
    return {name for kind, name, _ in holders if kind == Role.kind}


def _granted_roles(catalog: Catalog) -> dict[Holder, set[Holder]]:
    by_holder = defaultdict(set)
    for name, holder in SYSTEM_GRANTS:
        by_holder[role_holder(holder)].add(role_holder(name))
    for role in (*catalog.all(Role), *catalog.all(DatabaseRole)):
        for grant in role.grants:
            if grant.privilege == "USAGE":
                by_holder[grantee_of(grant, role.parent_id)].add(as_holder(role))
    return dict(by_holder)
