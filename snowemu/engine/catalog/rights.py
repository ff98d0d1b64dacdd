"""What a role that is held to its grants may see and do. Every decision on access is made here."""

from __future__ import annotations

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.base.names import display
from snowemu.engine.catalog import role_hierarchy
from snowemu.engine.catalog.catalog import Catalog
from snowemu.engine.catalog.governance import ADMINISTRATOR, SHARED_DATABASE, SYSTEM_ROLES, DatabaseRole, Role
from snowemu.engine.catalog.objects import ACCOUNT_NAME, CatalogObject, Container, Grant
from snowemu.engine.catalog.privileges import IMPLIED_BY_THE_ACCOUNT, IMPORTED, MANAGE_GRANTS, OF_SYSTEM_ROLES
from snowemu.engine.catalog.relations import Relation
from snowemu.engine.catalog.role_hierarchy import Holder, SecondaryRoles
from snowemu.engine.catalog.stages import Stage
from snowemu.engine.catalog.streams import Stream
from snowemu.engine.catalog.warehouses import Warehouse
from snowemu.exceptions import Error

_RESOLVE_EVERYTHING = frozenset({MANAGE_GRANTS, "RESOLVE ALL"})
_RESOLVE_TABLES = frozenset({"APPLY MASKING POLICY", "APPLY ROW ACCESS POLICY", "APPLY TAG"})
_NO_SECONDARY_ROLES = SecondaryRoles()


@frozen
class Rights:
    """Those of a primary role and of all that is active with it, its `holders`."""

    catalog: Catalog
    role: str
    has_secondary_roles: bool
    holders: frozenset[Holder]
    on_account: frozenset[str]
    in_shared_database: frozenset[str]
    """See `Role.shared_grants`."""

    def sees(self, item: CatalogObject) -> bool:
        """It takes some privilege on the object, and on the schema and database around it."""
        lineage = self.catalog.lineage(item)
        if self.on_account & _RESOLVE_EVERYTHING:
            return True
        for each in lineage:
            held = self._held(each)
            if MANAGE_GRANTS in held:
                return True
            resolves_it = isinstance(each, Relation) and self.on_account & _RESOLVE_TABLES
            if not (held or resolves_it or isinstance(each, (Role, DatabaseRole))):
                return False
            if not isinstance(each, Container):  # what is inside a table or a stage is a part of it
                break
        return True

    def holds(self, privilege: str, item: CatalogObject | None) -> bool:
        """With no object, the privilege is on the account."""
        if item is None:
            return privilege in self.on_account
        parent = self.catalog.get(item.parent_id)
        if parent and not isinstance(parent, Container):
            return self.sees(parent)
        return self.sees(item) and not self._held(item).isdisjoint(("OWNERSHIP", _asked(privilege, item)))

    def require(self, privilege: str, item: CatalogObject | None) -> None:
        if not self.holds(privilege, item):
            raise self.refusal(privilege, item)

    def may_pass_on(self, privilege: str, item: CatalogObject | None) -> bool:
        """Whether it has the privilege WITH GRANT OPTION."""
        grants = self._grants_on(item) if item else self._account_grants()
        return any(grant.privilege == privilege and grant.grant_option for grant in grants)

    def manages_grants_on(self, item: CatalogObject | None) -> bool:
        around = self.catalog.lineage(item) if item else []
        return MANAGE_GRANTS in self.on_account or any(MANAGE_GRANTS in self._held(each) for each in around)

    def refusal(self, privilege: str, item: CatalogObject | None, described_as: str | None = None) -> Error:
        if item is None:
            subject, securable = f"account '{ACCOUNT_NAME}'", f"ACCOUNT {ACCOUNT_NAME}"
        else:
            subject = f"{described_as or item.kind.lower().replace(' ', '_')} '{display(item.name)}'"
            kind = "TABLE" if isinstance(item, Relation) and not isinstance(item, Stream) else item.kind
            securable = f"{kind} {self.catalog.qualified_name(item)}{item.key.removeprefix(item.name)}"
            privilege = _asked(privilege, item)
        others = " or one of your secondary roles" if self.has_secondary_roles else ""
        return errors.insufficient_privileges(
            f"{subject}. Your primary role {display(self.role)}{others} must have {privilege} granted on "
            f"{securable}."
        )

    def _held(self, item: CatalogObject) -> set[str]:
        """The privileges on the object itself, whether or not what is around it can be seen."""
        held = {grant.privilege for grant in self._grants_on(item)}
        if role_hierarchy.role_holder(item.owner) in self.holders:
            held.add("OWNERSHIP")
        for privilege, implied in IMPLIED_BY_THE_ACCOUNT.get(item.kind, {}).items():
            if privilege in self.on_account:
                held.update(implied)
        if "OPERATE" in held:
            held.add("MONITOR")
        if isinstance(item, Warehouse) and item.implicit:
            held.update(("MODIFY", "MONITOR", "OPERATE", "USAGE"))
        if self._imports(self.catalog.lineage(item)[0]):
            held.update(("SELECT", "USAGE"))
        return held

    def _imports(self, database: CatalogObject) -> bool:
        """No share can be made here, so any database may stand in for one."""
        if not isinstance(database, Container):
            return False
        if database.name == SHARED_DATABASE and self.in_shared_database:
            return True
        return any(grant.privilege == IMPORTED for grant in self._grants_on(database))

    def _grants_on(self, item: CatalogObject) -> list[Grant]:
        database_id = self.catalog.lineage(item)[0].id
        return [each for each in item.grants if role_hierarchy.grantee_of(each, database_id) in self.holders]

    def _account_grants(self) -> list[Grant]:
        return [grant for role in _stored_roles(self.catalog, self.holders) for grant in role.account_grants]


def rights_of(
    catalog: Catalog, role: str, user: str = "", secondary: SecondaryRoles = _NO_SECONDARY_ROLES
) -> Rights | None:
    """None if anything is allowed: the role, or one that it includes, is ACCOUNTADMIN or only mentioned."""
    if not role_hierarchy.is_held_to_grants(catalog, role):
        return None
    return catalog.derived(_rights, role, user, secondary)


def _rights(catalog: Catalog, role: str, user: str, secondary: SecondaryRoles) -> Rights | None:
    holders = frozenset(role_hierarchy.active_holders(catalog, role, user, secondary))
    names = role_hierarchy.role_names(holders)
    custom = names.difference(SYSTEM_ROLES)
    if ADMINISTRATOR in names or not all(role_hierarchy.is_held_to_grants(catalog, name) for name in custom):
        return None
    roles = _stored_roles(catalog, holders)
    on_account = {grant.privilege for each in roles for grant in each.account_grants}
    for name in names:
        on_account.update(OF_SYSTEM_ROLES.get(name, ()))
    shared = frozenset(grant.privilege for each in roles for grant in each.shared_grants)
    return Rights(catalog, role, secondary != _NO_SECONDARY_ROLES, holders, frozenset(on_account), shared)


def _stored_roles(catalog: Catalog, holders: frozenset[Holder]) -> list[Role]:
    found = (role_hierarchy.role_named(catalog, name) for name in role_hierarchy.role_names(holders))
    return [role for role in found if role]


def _asked(privilege: str, item: CatalogObject) -> str:
    """An external stage has USAGE where an internal one has READ and WRITE."""
    is_external = isinstance(item, Stage) and item.url
    return "USAGE" if is_external and privilege in ("READ", "WRITE") else privilege
