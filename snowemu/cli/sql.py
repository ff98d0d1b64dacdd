"""`snowemu sql`."""

from __future__ import annotations

import sys
from operator import attrgetter
from typing import IO

import click

from snowemu.cli import results
from snowemu.cli.target import Target, target_options
from snowemu.client.connection import Connection
from snowemu.client.cursor import ExactCursor
from snowemu.client.results import TYPE_NAMES
from snowemu.engine import Span, split_script
from snowemu.exceptions import Error
from snowemu.output import terminal
from snowemu.output.places import line_of_error


@click.command()
@click.argument("file", type=click.File("rb"), required=False)
@click.option("-c", "--command", "text", metavar="SQL", help="The statements to run.")
@click.option("--format", "format_", type=click.Choice(results.FORMATS), default="table", show_default=True)
@target_options
def command(target: Target, file: IO[bytes] | None, text: str | None, format_: str) -> None:
    """Run the statements in FILE, in -c or on standard input, or else open a shell.

    The first statement that fails ends the run. A table is printed for each statement; csv and json print
    the last result only, so that the output is one document.
    """
    if file and text is not None:
        raise click.UsageError("Give a FILE or -c, not both.")
    name = getattr(file, "name", None)
    if text is None and (file or not sys.stdin.isatty()):
        text = _decoded((file or sys.stdin.buffer).read(), name or "standard input")
    with target.session() as connection:
        if text is None:
            from snowemu.cli.shell import run_shell, sharing_account

            with sharing_account(connection):
                try:
                    run_shell(connection, lambda script: run_script(connection, script, format_, None))
                finally:
                    _end_transaction(connection)  # whose locks an attached process may be waiting for
        else:
            run_script(connection, text, format_, name)
            _end_transaction(connection)


def _end_transaction(connection: Connection) -> None:
    if connection.client.call(attrgetter("in_transaction")):
        connection.rollback()
        terminal.warn("A transaction was still open, and has been rolled back.")


def run_script(connection: Connection, script: str, format_: str, file_name: str | None) -> None:
    try:
        statements = split_script(script)
    except Error:  # a quote is never closed, so there is no telling where statements end and none is run
        statements = [Span(script, 0, len(script))]
    for statement in statements:
        try:
            cursor = connection.cursor(ExactCursor).execute(statement.text)
        except Error as error:
            place = f"{file_name}:{line_of_error(error, statement)}: " if file_name else ""
            raise click.ClickException(f"{place}{error}") from None
        if format_ == "table" or statement is statements[-1]:
            columns = [(column.name, TYPE_NAMES[column.type_code]) for column in cursor.description or ()]
            results.print_result(format_, columns, cursor)
        if format_ == "table" and statement is not statements[-1]:
            click.echo()


def _decoded(content: bytes, name: str) -> str:
    from snowemu.files.decoding import GUESS_NOTE, decode

    try:
        text, is_guess = decode(content)
    except UnicodeError as error:
        raise click.ClickException(f"{name}: {error}. Save it as UTF-8.") from None
    if is_guess:
        terminal.warn(f"{name}: {GUESS_NOTE}.")
    return text.replace("\r\n", "\n")
