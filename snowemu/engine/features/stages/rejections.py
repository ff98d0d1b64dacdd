"""Finds the records that a load rejects, and what ON_ERROR then makes of each file."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from snowemu.engine.base import errors
from snowemu.engine.base.frozen import frozen
from snowemu.engine.catalog.stages import LoadOutcome
from snowemu.engine.compiler import expr, plan
from snowemu.engine.compiler.expr import Column, Expr, SortKey
from snowemu.engine.features.stages.csv_records import CsvRecords
from snowemu.engine.features.stages.load_history import LOAD_FAILED, LOADED, PARTIALLY_LOADED
from snowemu.engine.features.stages.records import COUNT, Fault, Records
from snowemu.exceptions import Error, IntegrityError, ProgrammingError

BAD_VALUE = (ProgrammingError, IntegrityError)

_BROKEN, _BLANK, _OTHER_WIDTH = -1, -2, -3


class LoadedValue(NamedTuple):
    """What a column takes. `label` is as in "T"["A":1], and `position` is of the field that it takes."""

    label: str
    value: Expr
    position: int | None = None


class Rejection(NamedTuple):
    """A bad record. `cause` is the index of the first value that fails, or negative if it does not parse."""

    row: int
    cause: int
    width: int


@frozen
class Screening:
    """The search for bad records. With `expected_width`, a CSV record must have that many fields."""

    records: Records
    values: Sequence[LoadedValue]
    expected_width: int | None

    def rejections(self, *, converting: bool, limit: int | None = None) -> dict[int, list[Rejection]]:
        """The bad records, by file and in order. Without `converting`, only those that do not parse."""
        records = self.records
        tests: list[tuple[Expr, int]] = [(records.is_broken, _BROKEN)]
        width: Expr = expr.Literal(1, COUNT)
        if isinstance(records, CsvRecords) and self.expected_width:
            width = records.width
            if self.expected_width > 1:
                tests.append((records.is_blank, _BLANK))
            tests.append((expr.Comparison("<>", width, expr.integer(self.expected_width)), _OTHER_WIDTH))
        if converting:
            for index, loaded in enumerate(self.values):
                if not loaded.value.shape.is_volatile:
                    tests.append((expr.Fails(loaded.value), index))
        cause = Column("", COUNT)
        verdict = expr.case([(test, expr.Literal(code, COUNT)) for test, code in tests], expr.null(COUNT))
        rows = plan.Filter(plan.extend(records.plan, [(cause, verdict)]), expr.negated(expr.is_null(cause)))
        listed = plan.project(rows, [("", each) for each in (records.file, records.row, cause, width)])
        # Records lie in order. Unsorted, the search for the first stops there, which matters as TRY is slow.
        ordered = listed if limit else plan.Sort(listed, tuple(map(SortKey, listed.columns[:2])))
        by_file = defaultdict(list)
        for file, *rejection in records.scratch.fetch(plan.Limit(ordered, limit)):
            by_file[file].append(Rejection(*rejection))
        return dict(by_file)

    def fault(self, file: int, rejection: Rejection) -> Fault:
        records = self.records
        row, cause, width = rejection
        if cause == _BROKEN:
            return records.fault(file, row)
        if cause < 0:
            column = self.values[min(width, len(self.values)) - 1].label
            return replace(records.fault(file, row, self._width_error(rejection), width + 1), column=column)
        label, value, position = self.values[cause]
        this_row = expr.all_of(
            expr.Comparison("=", column, expr.integer(number))
            for column, number in ((records.file, file), (records.row, row))
        )
        try:
            records.scratch.fetch(plan.project(plan.Filter(records.plan, this_row), [("", value)]))
        except BAD_VALUE as error:
            return replace(records.fault(file, row, error, position), column=label, category="conversion")
        raise AssertionError("a value that failed once fails again")

    def _width_error(self, rejection: Rejection) -> Error:
        if rejection.cause == _BLANK:
            label = self.values[min(1, len(self.values) - 1)].label
            return errors.sql_error(
                100068, "22000", f"End of record reached while expected to parse column '{label}'"
            )
        return errors.sql_error(
            100080,
            "22000",
            f"Number of columns in file ({rejection.width}) does not match that of the corresponding table "
            f"({self.expected_width}), use file format option error_on_column_count_mismatch=false to ignore "
            "this error",
        )


def outcome(on_error: str, rows_parsed: int, errors_seen: int, first: Fault | None) -> LoadOutcome:
    """What ON_ERROR makes of a file. One that cannot be read at all counts as one record with an error."""
    threshold = on_error.removeprefix("SKIP_FILE_")
    if on_error == "CONTINUE":
        limit = rows_parsed
    elif threshold.endswith("%"):
        limit = math.floor(rows_parsed * int(threshold[:-1]) / 100) + 1
    else:
        limit = int(threshold) if threshold.isdigit() else 1
    if first is None:
        return LoadOutcome(LOADED, rows_parsed, rows_parsed, max(limit, 1))
    rows_loaded = 0 if errors_seen >= limit else rows_parsed - errors_seen
    return LoadOutcome(
        PARTIALLY_LOADED if rows_loaded else LOAD_FAILED,
        rows_parsed,
        rows_loaded,
        limit,
        errors_seen,
        first.error.msg,
        first.line,
        first.character,
        first.column,
    )
