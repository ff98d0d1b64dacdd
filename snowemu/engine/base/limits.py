"""How large a statement may be.

Each limit is well above what projects bring, and below where Python or DuckDB would run out of stack or take
minutes to plan.
"""

from __future__ import annotations

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen

SQLSTATE = "54001"


@frozen
class Limit:
    most: int
    what: str

    @property
    def refusal(self) -> str:
        return f"snowemu allows at most {self.most:,} {self.what}."

    def check(self, count: int) -> None:
        if count > self.most:
            raise errors.sql_error(None, SQLSTATE, self.refusal)


STATEMENT_LENGTH = Limit(32_000_000, "characters in a statement")
BRACKET_DEPTH = Limit(1_000, "levels of nested brackets")
OPERATOR_CHAIN = Limit(2_500, "arithmetic operators in a row")
EXPRESSION_DEPTH = Limit(1_000, "levels of nested expressions")
EXPRESSION_SIZE = Limit(250_000, "operations in an expression, with its aliases and functions written out")
QUERY_DEPTH = Limit(1_000, "levels of subqueries, CTEs and views that read one another")
VIEW_DEPTH = Limit(200, "levels of nested views")
TYPE_DEPTH = Limit(32, "levels of nested structured types")
CAST_DEPTH = Limit(6, "levels of ARRAYs and MAPs in a cast to a structured type")
JOINS = Limit(300, "joins in a FROM clause")
COLUMNS = Limit(20_000, "columns in a query")
PLAN_SIZE = Limit(100_000, "query operators, with correlated CTEs and table functions written out")
PLAN_DEPTH = Limit(5_000, "query operators that read one another")
RESULT_SIZE = Limit(100_000_000, "values in a result")
RESULT_BYTES = Limit(4_000_000_000, "bytes in a result")
INDENTATION = Limit(200_000_000, "spaces of indentation in a printed VARIANT, OBJECT or ARRAY")
FLATTENED_TEXT = Limit(
    250_000_000, "characters in the paths and values that a recursive FLATTEN finds in one document"
)
RECURSION_ROWS = Limit(5_000_000, "rows in a round of a recursion after the twelfth")
RECURSION_BYTES = Limit(500_000_000, "bytes of long values in a deep recursion")
RECURSIONS = Limit(100_000, "rounds of a recursive query")
"""Snowflake goes on until the statement times out, which by default is two days."""
EVENTS_PER_ADVANCE = Limit(2_000_000, "scheduled events in one advance of the clock")
