"""Which warehouses a session can name and compute on.

Any name will do until SQL creates a warehouse. From then on there are only those that the account already
has, and the one that the connection names.
"""

from __future__ import annotations

from typing import ClassVar

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.catalog import Catalog
from snowemu.engine.catalog.objects import ACCOUNT_ID
from snowemu.engine.catalog.warehouses import Warehouse
from snowemu.engine.runtime.account import Account
from snowemu.engine.runtime.session_state import SessionState


@frozen
class _HasCreatedWarehouse:
    """A mark on the account, which outlasts the warehouse."""

    state_name: ClassVar[str] = "has_created_warehouse"


def note_creation(account: Account) -> None:
    account.state_map(_HasCreatedWarehouse).put(ACCOUNT_ID, _HasCreatedWarehouse())


def warehouse_named(catalog: Catalog, name: str) -> Warehouse | None:
    found = catalog.child(ACCOUNT_ID, Warehouse.namespace, name)
    return found if isinstance(found, Warehouse) else None


def is_assumed(session: SessionState, name: str) -> bool:
    """Whether a warehouse that the account does not have comes into being when the session mentions it."""
    account = session.account
    if name == session.login_warehouse:
        return True
    if account.state_map(_HasCreatedWarehouse).get(ACCOUNT_ID):
        return False
    return all(each.implicit for each in account.catalog.all(Warehouse))


def can_find(session: SessionState, name: str) -> bool:
    found = warehouse_named(session.account.catalog, name)
    return session.resolver.sees(found) if found else is_assumed(session, name)


def can_use(session: SessionState, name: str) -> bool:
    found = warehouse_named(session.account.catalog, name)
    if found is None:
        return is_assumed(session, name)
    return found.implicit or session.resolver.may("USAGE", found)


def require_compute(session: SessionState) -> None:
    """For a statement that reads or writes stored rows."""
    if session.warehouse is None:
        has_compute = session.caller_id != session.id  # a serverless task or alert, or a pipe
    elif session.bodies and session.bodies[-1].owners_rights:
        has_compute = True  # its caller's
    else:
        has_compute = can_use(session, session.warehouse)
    if not has_compute:
        raise errors.sql_error(
            606,
            "57P03",
            "No active warehouse selected in the current session.  Select an active warehouse with the "
            "'use warehouse' command.",
        )
