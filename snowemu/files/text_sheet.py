"""Columns of text: which types they suggest, which doubts they leave, and how they are read as a type."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from typing import Any

from snowemu.engine import DataType, Kind, bulk, types
from snowemu.exceptions import DataError
from snowemu.files import respelling
from snowemu.files.respelling import any_of, matches
from snowemu.files.sheets import InputFile, Sheet, shown
from snowemu.files.spellings import SPELLINGS, Family
from snowemu.files.text_column import VALUES_AT_ONCE, Example, TextColumn

_MARKS = {"point": ".", "comma": ","}
_NAME_OF_VERSIONS = re.compile(r"(?i:(.*[\W_])?(version|ver|release))\s*|.*[a-z]Version")


class TextSheet(Sheet):
    """`cells` has DuckDB SQL for each column's text in `table`.

    With `commas_are_free`, the format has no use for commas but in values, so 1,5 is a number.
    """

    def __init__(
        self,
        file: InputFile,
        headers: Sequence[str],
        table: str,
        place: Callable[[int], str],
        cells: Sequence[str],
        *,
        commas_are_free: bool = False,
    ) -> None:
        super().__init__(file, headers, table, place)
        self.column = cache(self._column)
        self._cells = cells
        self._commas_are_free = commas_are_free
        self._inferred: set[int] = set()
        self._lone_strays: Counter[int] = Counter()

    def text_sql(self, position: int) -> str:
        return self._cells[position]

    def _column(self, position: int) -> TextColumn:
        top = [(row[0], row[position + 1]) for row in self._first_rows]
        return TextColumn(self.file, self.headers[position], self.table, self.text_sql(position), top)

    @cached_property
    def _first_rows(self) -> list[tuple[Any, ...]]:
        """One query for all the columns, as a file may have hundreds."""
        cells = ", ".join(map(self.text_sql, range(len(self.headers))))
        return self.file.query(f"SELECT rowid, {cells} FROM {self.table} LIMIT {VALUES_AT_ONCE}")

    def _columns(self) -> list[TextColumn]:
        return [self.column(position) for position in range(len(self.headers))]

    # Finding a type.

    def own_type(self, position: int) -> DataType:
        self._inferred.add(position)
        column = self.column(position)
        if not column.families:
            return types.TEXT if any(each.text for each in column.examples.values()) else types.NULL
        if column.families == {Family.NUMBER}:
            return self._type_of_numbers(column)
        if column.families == {Family.DATE}:
            if "zone" in column.traits:
                return types.TIMESTAMP_TZ
            return types.TIMESTAMP_NTZ if "clock" in column.traits else types.DATE
        if column.families == {Family.TIME}:
            return types.TIME if "of_day" in column.traits else types.TEXT
        if column.families == {Family.BOOLEAN}:
            return types.BOOLEAN
        self._report_strays(column)
        return types.TEXT

    def _type_of_numbers(self, column: TextColumn) -> DataType:
        traits = column.traits
        if "zero_led" in traits or ("code" in traits and "fraction" not in traits) or column.all_have("word"):
            return types.TEXT
        mark = self._decimal_mark(column)
        if any(trait in traits and its_mark != mark for trait, its_mark in _MARKS.items()):
            self.file.note("", f"column {column.name} mixes '.' and ',' in numbers, so it is text.")
            return types.TEXT
        found = number_type(column, mark)
        if found.kind is Kind.NUMBER and found.scale > 1 and _NAME_OF_VERSIONS.fullmatch(column.header):
            return types.TEXT
        if not self.file.options.decimal_mark:
            self._refuse_lists(column, mark)
        self._refuse_losses(column, mark, found)
        return found

    def _refuse_lists(self, column: TextColumn, mark: str) -> None:
        """1,2 and 101,102 may be numbers or lists of ids, and 1.100.200 a number or a version."""
        traits, suspect = column.traits, None
        if not _has_amounts(column) and not (mark == "," and self._commas_are_free):
            suspect = traits.get("list")
        if mark == "," and "sure_comma" not in traits and "," not in self._marks_shown():
            suspect = suspect or traits.get("comma")
        if suspect:
            as_number = self.file.advice("decimal_mark", repr(mark))
            raise self._doubt(column, suspect, "may be one number or a list of several", as_number)

    def _refuse_losses(self, column: TextColumn, mark: str, found: DataType) -> None:
        """Long integers must keep their digits, and versions their meaning."""
        if found.kind is Kind.FLOAT and (long := column.first(matches("value", r"-?\d{16,}[1-9]"))):
            problem = "would lose digits, as other values make the column FLOAT"
            raise self._doubt(column, long, problem, self.file.type_advice(column.name, "float"))
        if found.kind is not Kind.NUMBER or column.digits(mark).fewest_decimals == found.scale:
            return
        is_no_version = "NOT " + matches("value", r"\d+(\.(0|[1-9]\d*))?")
        if not column.first(is_no_version) and (pair := column.padded_and_unpadded()):
            as_number = self.file.type_advice(column.name, f"number(38,{found.scale})")
            raise self._doubt(column, pair[0], f"and {shown(pair[1])} may be versions or numbers", as_number)

    def _report_strays(self, column: TextColumn) -> None:
        """A few words among numbers or dates make the column text, which is seldom what was meant."""
        if column.usual in (Family.TEXT, Family.FORMULA_ERROR):
            return
        is_usual = matches("value", any_of(each for each in SPELLINGS if each.family is column.usual))
        stray, count = column.first(f"NOT {is_usual}"), column.count(f"NOT {is_usual}")
        if stray is None or count >= column.count(is_usual):
            return
        usual = column.usual.value
        problem = f"{shown(stray.text)} in column {column.name} is not {usual}, as most of its values are"
        if count == 1:
            self._lone_strays[stray.row] += 1
        if any(each.family is Family.FORMULA_ERROR and at == stray for each, at in column.examples.items()):
            remedy = "Correct it"
        elif self._lone_strays[stray.row] > 1 or (stray.row == 0 and self._is_alone_on_top(column)):
            remedy = "Delete the row if it is not data"
        else:
            self.file.note(self.place(stray.row), f"{problem}, so the column is text.")
            return
        advice = self.file.type_advice(column.name, "varchar")
        raise self.file.error(self.place(stray.row), f"{problem}. {remedy}, or {advice}.")

    def _is_alone_on_top(self, column: TextColumn) -> bool:
        """Whether the first row has a value in this column only, as a row of units may."""
        on_top = [
            each for each in self._columns() if each.spellings and each.examples[each.spellings[0]].row == 0
        ]
        return len(self.headers) > 1 and on_top == [column]

    # Settling doubts, from the column itself or else from the rest of the file.

    def _marks_shown(self) -> set[str]:
        """The decimal marks of the columns that can hold nothing but amounts."""
        marks = set()
        for column in self._columns():
            traits = column.traits
            if column.families != {Family.NUMBER} or not _has_amounts(column) or "zero_led" in traits:
                continue
            if "point" in traits and "comma" not in traits:
                marks.add(".")
            elif "point" not in traits and ("comma" if self._commas_are_free else "sure_comma") in traits:
                marks.add(",")
        return marks

    def _decimal_mark(self, column: TextColumn) -> str:
        own = next((_MARKS[trait] for trait in column.traits if trait in _MARKS), None)
        doubtful = column.traits.get("either_comma") or column.traits.get("either_point")
        if self.file.options.decimal_mark or own or not doubtful:
            return self.file.options.decimal_mark or own or "."
        if len(marks := self._marks_shown()) == 1:
            return marks.pop()
        if not (self._commas_are_free or "either_comma" in column.traits):
            return "."
        problem = "has either three decimals or a separator of thousands, and nothing in the file tells which"
        raise self._doubt(column, doubtful, problem, self.file.advice("decimal_mark", "'.'", "','"))

    def _doubt(self, column: TextColumn, example: Example, problem: str, as_number: str) -> DataError:
        return self.file.error(
            self.place(example.row),
            f"{shown(example.text)} in column {column.name} {problem}. For a number, {as_number}. "
            f"For text, {self.file.type_advice(column.name, 'varchar')}.",
        )

    def _date_order(self, column: TextColumn) -> str:
        traits = column.traits
        if self.file.options.date_order:
            return self.file.options.date_order
        if "short_year" not in traits:
            if own := _orders_shown_by(column):
                return own[0]
            if "doubtful" not in traits:
                return "dmy"
            orders = {order for each in self._columns() for order in _orders_shown_by(each)}
            if len(orders) == 1:
                return orders.pop()
            if not orders and "undotted" not in traits:
                return "dmy"  # wherever dates are written with points
        example = traits.get("short_year") or traits["doubtful"]
        choices = ["dmy", "mdy", "ymd"] if "short_year" in traits else ["dmy", "mdy"]
        advice = self.file.advice("date_order", *choices)
        raise self.file.error(
            self.place(example.row),
            f"{shown(example.text)} in column {column.name} may have its day or its month first, and nothing "
            f"in the file tells which. Write dates as YYYY-MM-DD, or {advice}.",
        )

    # Reading.

    def rows(self, wanted: Mapping[int, bulk.Wanted]) -> bulk.Rows:
        cells = {column: self.cells(position, column.type) for position, column in wanted.items()}
        return bulk.from_text(self.file.context, self.table, cells)

    def advice(self, position: int, wanted: bulk.Wanted) -> str:
        if wanted.type.is_document:
            return f"Write it as JSON{'' if wanted.type.kind is Kind.VARIANT else ' of that kind'}."
        if position in self._inferred:
            return f"Correct it, or {self.file.type_advice(wanted.name, 'varchar')}."
        if wanted.type.is_temporal and Family.NUMBER in self.column(position).families:
            return "If it is a spreadsheet's serial number, format the cells as dates and save again."
        return super().advice(position, wanted)

    def cells(self, position: int, target: DataType) -> bulk.Cells:
        if target.kind is Kind.TEXT or target.is_document:
            return bulk.Cells(self.text_sql(position), self.text_sql(position))
        column = self.column(position)
        return bulk.Cells(column.value, *self._standard(column, target))

    def _standard(self, column: TextColumn, target: DataType) -> tuple[str, bool]:
        """SQL for the values as casts read them, and whether their spellings show that all fit the type."""
        if target.is_numeric:
            mark = self._decimal_mark(column)
            plain = column.as_number(mark)
            if target.kind is Kind.FLOAT:
                return plain, False
            digits = column.digits(mark)
            if "float" in column.traits or digits.decimals > target.scale:
                return respelling.unrounded(plain, target.scale), False
            room = min(target.precision, bulk.SHORT_DIGITS) - target.scale
            return plain, column.is_in_sql(Family.NUMBER) and mark == "." and 0 < digits.whole <= room
        if target.kind is Kind.TIME:
            return column.as_time(), column.is_in_sql(Family.TIME) and target == types.TIME
        if target.is_temporal:
            own = types.TIMESTAMP_NTZ if "clock" in column.traits else types.DATE
            return column.as_date(self._date_order(column)), column.is_in_sql(Family.DATE) and target == own
        return column.value, column.is_in_sql(Family.BOOLEAN) and target.kind is Kind.BOOLEAN


def number_type(column: TextColumn, mark: str) -> DataType:
    """Exact unless the file itself has floating-point numbers. Text if no NUMBER has that many digits."""
    if "float" in column.traits:
        return types.FLOAT
    whole, _, scale = column.digits(mark)
    return types.number(scale=scale) if max(whole, 1) + scale <= types.MAX_PRECISION else types.TEXT


def _has_amounts(column: TextColumn) -> bool:
    return "fraction" in column.traits or "thousands" in column.traits


def _orders_shown_by(column: TextColumn) -> list[str]:
    return [trait.removeprefix("shows_") for trait in column.traits if trait.startswith("shows_")]
