"""The `snowemu` command. Subcommands are imported when run, so that `--help` loads neither dbt nor DuckDB."""

from __future__ import annotations

import importlib
from typing import Any

import click

from snowemu import collector
from snowemu.exceptions import Error, InterfaceError
from snowemu.output.printable import printable_message
from snowemu.version import __version__

_SUMMARIES = {
    "init": "Add a target and generated sources to a dbt project.",
    "sql": "Run SQL from a file or an argument, or open a shell.",
    "load": "Load CSV, JSON or Parquet files into a table.",
    "advance": "Move the clock on, running what falls due.",
    "status": "Show streams, tasks and dynamic tables.",
    "check": "Find hazards in the account's pipelines.",
    "test": "Run scenarios as tests of a pipeline.",
    "compare": "Compare incremental, stream_task and dynamic_table models.",
    "diff": "Show what a change does to the rows of each model.",
    "serve": "Serve the account to Snowflake's own clients.",
    "reset": "Delete the account, to start again.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _SUMMARIES:
            return None
        command: click.Command = importlib.import_module(f"snowemu.cli.{cmd_name}").command
        command.name = cmd_name
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_SUMMARIES.items()))

    def invoke(self, ctx: click.Context) -> Any:
        collector.skip_collections_at_exit()
        try:
            with collector.rare_collections():
                return self._invoke_with_click_errors(ctx)
        except click.ClickException as error:
            error.message = printable_message(error.message)  # type: ignore[misc]
            raise

    def _invoke_with_click_errors(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InterfaceError as error:
            raise click.UsageError(str(error)) from None
        except Error as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(
                f"{error.filename}: {error.strerror}" if error.filename else str(error)
            ) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="snowemu")
def main() -> None:
    """Look into and drive a local Snowflake account.

    Commands use the account of the dbt project that they are run in, or the file given by --path.
    The exit status is 0 when all is well, 1 after a SQL error or a finding, and 2 for wrong use.
    """
