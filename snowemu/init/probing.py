"""Learns about a query that fails from the engine's errors."""

from __future__ import annotations

from collections.abc import Sequence

from sqlglot import exp

from snowemu.engine import Name, parse_name, quote
from snowemu.exceptions import Error
from snowemu.init.trial_account import TrialAccount, quoted

_MOST_COLUMNS = 500


def missing_columns(account: TrialAccount, query: str, inputs: Sequence[Name]) -> list[tuple[Name, str]]:
    """For SQL that sqlglot cannot read. Each comes with the input that lacks it.

    The inputs are given them for a while, to get to the next.
    """
    added: list[tuple[Name, str]] = []
    missing = _first_missing(account, query)
    while missing and len(added) < _MOST_COLUMNS:
        wanted, column = missing, missing[-1]
        for table in inputs:
            if _alter(account, table, f"add column {quote(column)} variant"):
                missing = _first_missing(account, query)
                if missing != wanted:
                    added.append((table, column))
                    break
                _alter(account, table, f"drop column {quote(column)}")
        else:
            break
    for table, column in added:
        _alter(account, table, f"drop column {quote(column)}")
    return added


def _first_missing(account: TrialAccount, query: str) -> Name | None:
    try:
        account.describe(query)
    except Error as error:
        if error.missing and error.missing.kind == "Column" and not error.missing.name.startswith("$"):
            return parse_name(error.missing.name)
    return None


def _alter(account: TrialAccount, table: Name, action: str) -> bool:
    try:
        account.rows(f"alter table {quoted(table)} {action}")
    except Error:
        return False
    return True


def fails_on_a_constant(account: TrialAccount, query: exp.Expr, error: Error) -> bool:
    """Whether an expression that reads no column gives that error, as with a mistyped variable."""
    constants = filter(_is_constant, query.walk(prune=_is_constant))
    for text in dict.fromkeys(constant.sql("snowflake", comments=False) for constant in constants):
        try:
            account.rows(f"select {text}")
        except Error as own:
            if own.msg == error.msg:
                return True
    return False


def _is_constant(node: exp.Expr) -> bool:
    is_computed = isinstance(node, exp.Func | exp.Binary)
    return is_computed and not node.find(exp.Column, exp.Star, exp.AggFunc, exp.Query)
