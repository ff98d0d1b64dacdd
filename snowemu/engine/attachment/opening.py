"""Getting at an account that another process may hold: alone if it is free, or else through its holder."""

from __future__ import annotations

import os
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from snowemu.engine.account_pool import close_session, open_session
from snowemu.engine.session import Session
from snowemu.engine.storage import failures
from snowemu.engine.storage.account_file import AccountFile
from snowemu.engine.storage.store import duckdb_transaction
from snowemu.engine.tools.client_session import ClientSession
from snowemu.waiting import InUseError, Patience

if TYPE_CHECKING:
    from snowemu.engine.attachment.attached_session import AttachedSession


def open_client_session(
    location: str | os.PathLike[str], clock_start: datetime | None, patience: Patience
) -> ClientSession | AttachedSession:
    def attempt() -> ClientSession | AttachedSession:
        try:
            return ClientSession(open_session(location, clock_start), close_session)
        except InUseError as in_use:
            if not patience.may_attach:
                raise
            return _attach(Path(location).expanduser().resolve(), in_use)

    return patience.keep_trying(attempt)


def copy_account(original: Path, destination: Path, patience: Patience) -> None:
    """Make one file with every commit so far. Sessions that are open on the original go on."""

    def attempt() -> None:
        try:
            with AccountFile(original) as file:
                file.copy_to(destination)
        except InUseError as in_use:
            attached = _attach(original.resolve(), in_use)
            try:
                attached.call(_copy_open_account, destination.resolve())
            finally:
                attached.close()

    patience.keep_trying(attempt)


def _attach(account: Path, in_use: InUseError) -> AttachedSession:
    """If the holder admits no one, or not this process, the account is just in use."""
    from snowemu.engine.attachment.access import LINE_ERRORS, VERSION, read_ticket
    from snowemu.engine.attachment.attached_session import AttachedSession
    from snowemu.engine.attachment.link import HolderGoneError, Link

    holder = in_use.holder
    ticket = read_ticket(holder.address, account) if holder and holder.address else None
    if holder is None or ticket is None:
        raise in_use
    if ticket.version != VERSION:
        raise InUseError.of(account, holder, f", which runs {ticket.version} and cannot admit {VERSION}")
    try:
        return AttachedSession(Link(ticket, account, holder))
    except (*LINE_ERRORS, HolderGoneError):
        raise in_use from None


def _copy_open_account(session: Session, destination: Path) -> None:
    account, connection = session.state.account, session.state.connection
    try:
        with duckdb_transaction(connection):
            account.commit(connection)  # the clock and the histories wait in memory for a commit
        account.database.copy_to(destination)
    except duckdb.Error as error:
        raise failures.translate(error) from None
