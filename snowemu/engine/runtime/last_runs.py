"""What the last run of a query's plan leaves for the next: its DuckDB SQL, and how many rows it gave."""

from __future__ import annotations

from typing import NamedTuple
from weakref import WeakKeyDictionary

from snowemu.engine.compiler import plan
from snowemu.engine.compiler.lower_plan import ScanSql, ViewOf, lower
from snowemu.engine.compiler.plan import Plan


class _Scan(NamedTuple):
    node: plan.Scan
    select_list: str
    sql: str


class _Lowering(NamedTuple):
    sql: str
    wide_and_fine: tuple[bool, bool]
    scans: list[_Scan]


class LastRun:
    """Sessions that share a plan share this. It lasts as long as the plan does."""

    def __init__(self) -> None:
        self.rows: int | None = None
        self._lowering: _Lowering | None = None

    @staticmethod
    def of(query: Plan) -> LastRun:
        return _BY_PLAN.setdefault(query, LastRun())

    def sql(self, query: Plan, scan_sql: ScanSql, view_of: ViewOf, *, wide: bool, fine: bool) -> str:
        """As `lower`. The last SQL holds if each table is still read by the same text."""
        last = self._lowering
        is_same_form = last and last.wide_and_fine == (wide, fine)
        if last and is_same_form and all(scan_sql(node, items) == sql for node, items, sql in last.scans):
            return last.sql
        scans: list[_Scan] = []
        views: list[plan.Rows] = []

        def noted_scan_sql(node: plan.Scan, select_list: str) -> str:
            scans.append(_Scan(node, select_list, scan_sql(node, select_list)))
            return scans[-1].sql

        def noted_view_of(node: plan.Rows) -> plan.Native | None:
            views.append(node)
            return view_of(node)

        sql = lower(query, noted_scan_sql, noted_view_of, wide=wide, fine=fine)
        if not views:  # which last for one attempt
            self._lowering = _Lowering(sql, (wide, fine), scans)
        return sql


_BY_PLAN: WeakKeyDictionary[Plan, LastRun] = WeakKeyDictionary()
