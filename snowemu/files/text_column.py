"""A staged column of text, summed up by the spellings that its values have."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from snowemu.engine import bulk
from snowemu.files import respelling
from snowemu.files.column_names import column_name
from snowemu.files.respelling import any_of, matches
from snowemu.files.sheets import InputFile
from snowemu.files.spellings import BLANKS, MISSING, Family, Spelling, spelling_of

VALUES_AT_ONCE = 50
_LONGEST_SPELLED = 500
_Cells = Sequence[tuple[int, Any]]


class Example(NamedTuple):
    row: int
    text: str


class Digits(NamedTuple):
    """The most digits before the decimal mark, and the fewest and the most that follow one."""

    whole: int
    fewest_decimals: int
    decimals: int


class TextColumn:
    """`cell` is DuckDB SQL for the column's text in `table`. `top` has its first rows' numbers and cells.

    `examples` has the first value of each spelling. The search ends at a value that is just text.
    `usual` is the commonest family among the first values.
    """

    def __init__(self, file: InputFile, header: str, table: str, cell: str, top: _Cells) -> None:
        self.header = header
        self.name = column_name(header)
        self.cell = cell
        self.examples: dict[Spelling, Example] = {}
        self.usual = Family.MISSING
        self._file = file
        self._table = table
        self._has_blanks = False
        self._digits: dict[str, Digits] = {}
        self._find_spellings(top)

    def _find_spellings(self, top: _Cells) -> None:
        found = top if all(cell is not None for _, cell in top) else self._unknown_from(0)
        while True:
            counts: Counter[Family] = Counter()
            for row, cell in found:
                text = cell.strip(BLANKS)[:_LONGEST_SPELLED]
                spelling = spelling_of(text if len(text) < _LONGEST_SPELLED else f"{text}...")
                self.examples.setdefault(spelling, Example(row, text))
                self._has_blanks |= cell != cell.strip(BLANKS)
                counts[spelling.family] += 1
            del counts[Family.MISSING]
            if counts and self.usual is Family.MISSING:
                [(self.usual, _)] = counts.most_common(1)
            if len(found) < VALUES_AT_ONCE or Family.TEXT in self.families:
                return
            found = self._unknown_from(found[-1][0] + 1)

    def _unknown_from(self, start: int) -> _Cells:
        """The next cells that have none of the spellings found so far."""
        blanks = f"[{BLANKS}]*" if self._has_blanks else ""
        is_known = matches(self.cell, f"{blanks}(?:{any_of(self.examples)}){blanks}")
        return self._file.query(
            f"SELECT rowid, {self.cell} FROM {self._table} "
            f"WHERE rowid >= {start} AND NOT {is_known} LIMIT {VALUES_AT_ONCE}"
        )

    @property
    def families(self) -> set[Family]:
        return {spelling.family for spelling in self.spellings}

    @property
    def spellings(self) -> list[Spelling]:
        """Those of the values that are there."""
        return [spelling for spelling in self.examples if spelling is not MISSING]

    @cached_property
    def traits(self) -> dict[str, Example]:
        """The first value with each trait, in the file's order."""
        found: dict[str, Example] = {}
        for spelling, example in self.examples.items():
            for trait in spelling.traits.split():
                found.setdefault(trait, example)
        return found

    def all_have(self, trait: str) -> bool:
        return all(trait in spelling.traits.split() for spelling in self.spellings)

    @property
    def value(self) -> str:
        """SQL for the text without blanks around it, or NULL for a way to write that there is no value."""
        is_searched = Family.TEXT not in self.families
        text = self.cell if is_searched and not self._has_blanks else f"trim({self.cell}, '{BLANKS}')"
        if is_searched and MISSING not in self.examples:
            return text
        return f"CASE WHEN NOT {matches(text, MISSING.pattern)} THEN {text} END"

    def first(self, condition: str) -> Example | None:
        """The first value for which SQL on `value` holds."""
        found = self._file.query(f"FROM ({self._values}) WHERE {condition} LIMIT 1")
        return Example(*found[0]) if found else None

    def count(self, condition: str) -> int:
        [(count,)] = self._file.query(f"SELECT count(*) FROM ({self._values}) WHERE {condition}")
        return int(count)

    def padded_and_unpadded(self) -> tuple[Example, str] | None:
        """Such as 1.10 and 1.9: one whole part, and more decimals in the value that ends in zero."""
        found = self._file.query(
            "SELECT max((strlen(value), -place, value)) FILTER (suffix(value, '0')) AS padded, "
            f"min((strlen(value), value)) AS shortest FROM ({self._values}) "
            f"WHERE {matches('value', '[0-9]+[.][1-9][0-9]*')} GROUP BY split_part(value, '.', 1) "
            "HAVING padded[1] > shortest[1] ORDER BY padded[2] DESC LIMIT 1"
        )
        for (_, negated_row, padded), (_, shortest) in found:
            return Example(-negated_row, padded), shortest
        return None

    @property
    def _values(self) -> str:
        return f"SELECT rowid AS place, {self.value} AS value FROM {self._table}"

    def digits(self, mark: str) -> Digits:
        if self.all_have("short"):
            return Digits(bulk.SHORT_DIGITS, 0, 0)
        if mark not in self._digits:
            numbers = (
                f"SELECT {self.as_number(mark)} AS n, nullif(instr(n, '.'), 0) AS point FROM {self._table}"
            )
            [found] = self._file.query(
                "SELECT max(coalesce(point - 1, strlen(n)) - CAST(n < '0' AS INT)), "
                f"min(strlen(n) - point), max(strlen(n) - point) FROM ({numbers})"
            )
            self._digits[mark] = Digits(*(count or 0 for count in found))
        return self._digits[mark]

    # SQL for each value as SQL's casts read it, which is NULL for one that is not of the family.

    def as_number(self, mark: str) -> str:
        if mark == "." and self.is_in_sql(Family.NUMBER):
            return self.value
        other_mark = "comma" if mark == "." else "point"
        readable = [each for each in self._of(Family.NUMBER) if other_mark not in each.traits.split()]
        return self._respelled({respelling.number("text", mark): readable})

    def as_date(self, usual_order: str) -> str:
        if self.is_in_sql(Family.DATE):
            return self.value
        by_sql: dict[str, list[Spelling]] = {}
        for spelling in self._of(Family.DATE):
            traits = spelling.traits.split()
            if traits[0] in ("ymd", "dmy", "mdy"):
                order = traits[0]
            else:
                order = usual_order if "short_year" in traits or usual_order == "mdy" else "dmy"
            by_sql.setdefault("text" if "sql" in traits else respelling.date("text", order), []).append(
                spelling
            )
        return self._respelled({**by_sql, respelling.date_in_digits("text"): self._of(Family.NUMBER)})

    def as_time(self) -> str:
        if self.is_in_sql(Family.TIME):
            return self.value
        return self._respelled({respelling.clock("text"): self._of(Family.TIME)})

    def is_in_sql(self, family: Family) -> bool:
        """Whether every value is of the family, and spelled as SQL spells it."""
        return self.families <= {family} and self.all_have("sql")

    def _of(self, family: Family) -> list[Spelling]:
        return [spelling for spelling in self.spellings if spelling.family is family]

    def _respelled(self, spellings_by_sql: dict[str, list[Spelling]]) -> str:
        branches = (
            f"WHEN {matches('text', any_of(each))} THEN {sql}" for sql, each in spellings_by_sql.items()
        )
        return respelling.let("text", self.value, f"CASE {' '.join(branches)} END")
