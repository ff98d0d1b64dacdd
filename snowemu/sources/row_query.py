"""The DuckDB query that makes a table's rows.

In its SQL, `n` is the row's number, and `k` is that of the aligned row whose keys it has.
"""

from __future__ import annotations

import itertools
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from decimal import Decimal

from snowemu.engine import Kind, Name, bulk, display, types
from snowemu.exceptions import DataError
from snowemu.sources.domains import Dice, Domain, count_of_values, domain_of
from snowemu.sources.spelling import Speller, spelled_type
from snowemu.sources.tables import DEFAULT_ROWS, Column, Example, Sources, Table, Value
from snowemu.sources.values import fitted, held_type, is_verbatim, with_parts

_DEEPEST_LONG_ARRAY = 3


@dataclass(frozen=True)
class Setting:
    """What the rows of every table are made from."""

    sources: Sources
    now: datetime
    """In the session's time zone."""
    speller: Speller
    supplied: Mapping[Name, Sequence[Value]]
    """The values of the referenced columns that are not generated."""


@dataclass(frozen=True)
class _Place:
    """A column, member or element, with what the examples give for it, by row."""

    name: str
    column: Column
    given: Mapping[int, Value | Example]
    dice: Dice
    array_depth: int = 0


@dataclass(frozen=True)
class _Series:
    """The values that a key runs through. `count` is a number, or SQL if only the query can tell."""

    nth: Callable[[str], str]
    count: int | str
    may_miss: bool = False


class RowQuery:
    def __init__(self, setting: Setting, table: Table, asking: frozenset[Name] = frozenset()) -> None:
        """`asking` has the columns whose references have led here."""
        self._setting, self._table, self._asking = setting, table, asking
        self._speller = setting.speller
        self._rows = setting.sources.rows_of(table)
        self._half = self._rows if table.tidy else (self._rows + 1) // 2
        self._dice = Dice().named(setting.sources.seed, table.name)
        self._lists: dict[str, str] = {}
        self._conditions: list[str] = []
        self._filled_rows: list[int] = []
        self._sets = [each for each in table.unique if not any(table.columns[name].unique for name in each)]

    def sql(self) -> str:
        columns = self._table.columns
        values = [self._speller.stored(column, self._column(name)) for name, column in columns.items()]
        return self._select([*values, "n - 1"])

    def _select(self, values: Sequence[str]) -> str:
        later_examples = [str(row) for row in self._table.examples if row > self._half]
        aligned = f"n <= {self._half}" + (f" OR n IN ({', '.join(later_examples)})" if later_examples else "")
        repeated = f"1 + {self._dice.named('repeats').below(max(self._half, 1))}"
        rows = (
            f"(SELECT n, {aligned} AS aligned, CASE WHEN {aligned} THEN n ELSE {repeated} END AS k"
            + "".join(f", {query} AS {name}" for query, name in self._lists.items())
            + f" FROM range(1, {self._rows + 1}) AS numbers(n))"
        )
        where = f" WHERE {' AND '.join(self._conditions)}" if self._conditions else ""
        return f"SELECT {', '.join(values)} FROM {rows}{where}"

    def _column(self, name: str) -> str:
        try:
            return self._value(self._place(name))
        except ValueError as error:
            raise DataError(f"column {display(name)}: {error}.") from None

    def _place(self, name: str) -> _Place:
        column = self._table.columns[name]
        if any(name in members for members in self._sets):
            column = replace(column, joined=True, not_null=True, unique=self._is_unique_for_set(name))
        given = {row: example[name] for row, example in self._table.examples.items() if name in example}
        return _Place(name, column, given, self._dice.named("column", name))

    # One value.

    def _value(self, place: _Place) -> str:
        """Spelled, so that a document is JSON text."""
        filled_before = len(self._filled_rows)
        has_listed_fields = bool(place.column.fields)
        place = replace(place, column=with_parts(place.column))
        column = place.column
        is_container = bool(column.fields or column.elements)
        fixed = {
            row: self._constant(place, value)
            for row, value in place.given.items()
            if not is_container or self._is_whole(column, value) or not (has_listed_fields or column.elements)
        }
        if is_container:
            document = self._array(place, column.elements) if column.elements else self._object(place)
            value = self._speller.spelled(column, document)
        else:
            value = self._scalar(place, fixed)
        if not is_container or column.includes:
            fixed |= self._placed(place, fixed)
        if not column.not_null and self._rows > self._half:
            # A NULL must not hide a value that was placed within the document.
            kept = sorted({row for row in self._filled_rows[filled_before:] if row > self._half})
            spared = f" AND n NOT IN ({', '.join(map(str, kept))})" if kept and is_container else ""
            value = (
                f"CASE WHEN aligned OR NOT ({place.dice.named('null').one_in_ten}{spared}) THEN {value} END"
            )
        self._filled_rows += fixed
        branches = " ".join(f"WHEN {row} THEN {constant}" for row, constant in fixed.items())
        return f"CASE n {branches} ELSE {value} END" if fixed else value

    @staticmethod
    def _is_whole(column: Column, value: Value | Example) -> bool:
        """Whether an example gives the document itself, rather than its members or each of its elements."""
        if isinstance(value, dict):
            return False
        return value is None or not column.elements or str(value).startswith("[")

    def _object(self, place: _Place) -> str:
        members, is_array = [], place.column.holds == types.ARRAY
        for name, field in place.column.fields.items():
            given = {
                row: each[name]
                for row, each in place.given.items()
                if isinstance(each, dict) and name in each
            }
            member = replace(
                place, name=name, column=field, given=given, dice=place.dice.named("field", name)
            )
            key = "" if is_array else json.dumps(name, ensure_ascii=False) + ":"
            members.append(f"{bulk.string_sql(key)} || {self._json(member)}")
        opening, closing = ("[", "]") if is_array else ("{", "}")
        return f"('{opening}' || concat_ws(',', {', '.join(members)}) || '{closing}')"

    def _array(self, place: _Place, elements: Column) -> str:
        given = {row: each for row, each in place.given.items() if not self._is_whole(place.column, each)}
        element = replace(
            place, column=replace(elements, not_null=True), given=given, dice=place.dice.named("element")
        )
        parts = list(elements.with_descendants())
        is_single = self._table.tidy or any(each.unique for each in parts)
        if is_single or place.array_depth >= _DEEPEST_LONG_ARRAY:
            return f"concat('[', {self._json(element)}, ']')"
        index = f"i{place.array_depth}"
        dice = replace(
            element.dice, place=f"{place.dice.place} + {index} * {2 ** (32 + 2 * place.array_depth)}"
        )
        value = self._json(replace(element, dice=dice, array_depth=place.array_depth + 1))
        length = f"1 + {place.dice.named('length').below(3)}"
        if any(each.joined or each.references for each in parts):
            length = f"CASE WHEN aligned THEN 1 ELSE {length} END"
        values = f"list_transform(range({length}), lambda {index}: {value})"
        return f"concat('[', array_to_string({values}, ','), ']')"

    def _json(self, place: _Place) -> str:
        column = place.column
        if column.format and column.type.is_temporal:  # JSON has no times, so the format spells it
            place = replace(place, column=replace(column, type=types.VARIANT, holds=column.type))
        return self._speller.as_json(self._value(place), spelled_type(place.column))

    def _scalar(self, place: _Place, fixed: dict[int, str]) -> str:
        column = place.column
        if _is_key(column):
            return self._key(place, fixed)
        if column.values:
            return self._series(place).nth(f"(1 + {place.dice.below(len(column.values))})")
        domain = self._domain(place)
        if not held_type(column).is_temporal:
            value = domain.tidy(place.dice) if self._table.tidy else domain.random(place.dice)
        elif self._times_follow_a_key():
            value = domain.nth("k")
        else:
            value = (
                f"CASE WHEN aligned THEN {domain.nth('n')} ELSE {domain.random(self._dice.named('time'))} END"
            )
        return self._speller.spelled(column, value)

    def _times_follow_a_key(self) -> bool:
        """An offset can be kept to a joined time only by repeating the same day."""
        times = [each for each in self._table.columns.values() if held_type(each).is_temporal]
        return any(each.offset for each in times) and any(_is_key(each) and not each.unique for each in times)

    def _domain(self, place: _Place) -> Domain:
        return domain_of(place.column, place.name, self._setting.now, self._rows)

    # Values that the file gives.

    def _constant(self, place: _Place, value: Value | Example) -> str:
        column = place.column
        if value is None:
            return "NULL"
        if isinstance(value, dict):
            return self._speller.spelled(column, bulk.string_sql(self._json_text(value)))
        try:
            held = fitted(column, value)
        except ValueError as error:
            raise ValueError(f"{value} {error}") from None
        if is_verbatim(column, value):
            return bulk.string_sql(str(held))
        if held_type(column).kind is not Kind.VARIANT:
            return self._speller.spelled(column, self._domain(place).literal(held))
        is_json = (column.holds or column.type).unstructured.kind in (Kind.OBJECT, Kind.ARRAY)
        return self._speller.spelled(
            column, bulk.string_sql(str(held) if is_json else self._json_text(value))
        )

    def _json_text(self, value: Value | Example) -> str:
        if isinstance(value, dict):
            return (
                "{"
                + ",".join(f"{json.dumps(key)}:{self._json_text(each)}" for key, each in value.items())
                + "}"
            )
        if isinstance(value, timedelta):
            value = self._setting.now.replace(second=0, microsecond=0) + value
        if isinstance(value, Decimal):
            return f"{value:f}"
        return json.dumps(str(value) if isinstance(value, date) else value, ensure_ascii=False)

    def _placed(self, place: _Place, fixed: Mapping[int, str]) -> dict[int, str]:
        """By row, the values that must occur and that chance might leave out."""
        column = place.column
        is_key = _is_key(column)
        if column.references or self._set_of(place):
            return {}
        wanted = column.includes
        if column.values and is_key:
            shown = {
                (row - 1) % len(column.values)
                for row in range(1, min(self._half, len(column.values) + len(fixed)) + 1)
                if row not in fixed
            }
            wanted = (
                []
                if column.unique
                else [each for index, each in enumerate(column.values) if index not in shown]
            )
        elif column.values:
            wanted = column.values
        elif held_type(column).kind is Kind.BOOLEAN and not is_key:
            wanted = [True, False]
        first, second = range(1, self._half + 1), range(self._half + 1, self._rows + 1)
        halves = [first, second]
        if is_key:
            halves = [second]
        elif held_type(column).is_temporal and not column.values:
            halves = [second, first]
        examples = self._table.examples
        free = (row for row in itertools.chain(*halves) if row not in examples)
        last_resort = [] if is_key else [row for row in examples if row not in fixed]
        constants = dict.fromkeys(self._constant(place, each) for each in wanted)
        for constant in fixed.values() if column.unique else ():
            constants.pop(constant, None)
        return dict(zip(itertools.chain(free, last_resort), constants, strict=False))

    # Keys.

    def _key(self, place: _Place, fixed: Mapping[int, str]) -> str:
        column, series = place.column, self._series(place)
        if column.parent:
            of_root = series.nth(str(10 * max(self._rows, DEFAULT_ROWS))) if column.not_null else "NULL"
            return f"CASE WHEN n > 1 THEN {series.nth('(n // 2)')} ELSE {of_root} END"
        if column.unique:
            return self._unique(place, series, {**fixed, **self._placed(place, fixed)})
        if members := self._set_of(place):
            return series.nth(self._ordinal_in_set(place.name, members))
        if not series.may_miss:
            return series.nth("k")
        beyond = max(self._rows, DEFAULT_ROWS)
        miss = f"{9 * beyond + 1} + {place.dice.below(beyond)}"
        return series.nth(
            f"(CASE WHEN NOT aligned AND {place.dice.named('miss').one_in_ten} THEN {miss} ELSE k END)"
        )

    def _unique(self, place: _Place, series: _Series, fixed: Mapping[int, str]) -> str:
        value = series.nth("n")
        if fixed:
            # A row whose value is given to another takes one that the rows with given values have freed.
            given = f"[{', '.join(fixed.values())}]"
            displaced = f"list_transform({list(fixed)}, lambda r: {series.nth('r')})"
            freed = f"list_filter({displaced}, lambda v: NOT list_contains({given}, v))"
            taken = f"list_filter({given}, lambda v: NOT list_contains({displaced}, v))"
            value = f"coalesce({freed}[list_position({taken}, {value})], {value})"
        if isinstance(series.count, int) and series.count >= self._rows:
            return value
        if not place.column.references:
            raise ValueError(f"it is unique, and has {series.count} values for {self._rows} rows")
        if place.column.not_null:
            self._conditions.append(f"n <= {series.count}")
        return f"CASE WHEN n <= {series.count} THEN {value} END"

    def _series(self, place: _Place) -> _Series:
        column = place.column
        if column.values:
            return self._listed(place, column.values)
        if column.references and column.references in self._setting.supplied:
            return self._listed(place, list(_fitting(column, self._setting.supplied[column.references])))
        own = (*self._table.name, place.name)
        if column.references and column.references not in {*self._asking, own}:
            return self._referenced(place, column.references, own)
        domain = self._domain(place)
        return _Series(
            lambda ordinal: self._speller.spelled(column, domain.nth(ordinal)),
            domain.count,
            may_miss=not column.references,
        )

    def _listed(self, place: _Place, values: Sequence[Value]) -> _Series:
        constants = dict.fromkeys(self._constant(place, each) for each in values)
        if not constants and place.column.not_null:
            self._conditions.append("false")
        listed = f"[{', '.join(constants) or 'NULL'}]"
        return _Series(
            lambda ordinal: f"{listed}[({ordinal} - 1) % {len(constants) or 1} + 1]", len(constants)
        )

    def _referenced(self, place: _Place, target: Name, own: Name) -> _Series:
        """The other table's column is computed afresh, so it does not matter which table is made first."""
        table = self._setting.sources.tables[target[:-1]]
        parent = RowQuery(self._setting, table, self._asking | {own})
        column = place.column
        source = spelled_type(table.columns[target[-1]])
        value = self._speller.converted(parent._column(target[-1]), source, spelled_type(column))
        for name, other in table.columns.items():
            if other.references and other.not_null and (*table.name, name) not in parent._asking:
                parent._column(name)  # which may leave the table with fewer rows
        rows = parent._select([f"{value} AS v", "n"])
        if column.unique or self._set_of(place):
            rows = f"SELECT v, min(n) AS n FROM ({rows}) WHERE v IS NOT NULL GROUP BY v"
        query = f"(SELECT coalesce(list(v ORDER BY n), []) FROM ({rows}))"
        values = self._lists.setdefault(query, f"keys{len(self._lists)}")
        if column.not_null:
            self._conditions.append(f"{values}[1] IS NOT NULL")
        aligned = f"greatest((len({values}) + 1) // 2, 1)"

        def nth(ordinal: str) -> str:
            """Where the other table's row has a NULL, one of its aligned rows stands in."""
            same_row = f"{values}[({ordinal} - 1) % greatest(len({values}), 1) + 1]"
            return f"coalesce({same_row}, {values}[({ordinal} - 1) % {aligned} + 1], {values}[1])"

        return _Series(nth, f"len({values})")

    # Sets of columns that are unique together.

    def _set_of(self, place: _Place) -> Sequence[str]:
        if place.dice != self._dice.named("column", place.name):
            return ()
        return next((members for members in self._sets if place.name in members), ())

    def _is_unique_for_set(self, name: str) -> bool:
        """The first member that has a value for every row makes a set unique on its own."""
        return any(self._ample_member(members) == name for members in self._sets)

    def _ample_member(self, members: Sequence[str]) -> str | None:
        for name in members:
            column = self._table.columns[name]
            if column.references and not column.values:
                continue
            if count_of_values(replace(column, unique=True), self._setting.now, self._rows) >= self._rows:
                return name
        return None

    def _ordinal_in_set(self, name: str, members: Sequence[str]) -> str:
        """n, until the members so far would start to repeat together. Then it slips by one."""
        if self._ample_member(members):
            return "n"
        combinations = "1"
        for member in members:
            count = f"CAST(greatest({self._series(self._place(member)).count}, 1) AS BIGINT)"
            if member == name:
                ordinal = f"(n + (n - 1) % ({combinations} * {count}) // lcm({combinations}, {count}))"
            combinations = f"least({combinations} * {count}, {max(self._rows, 1)})"
        self._conditions.append(f"n <= {combinations}")
        return ordinal


def _is_key(column: Column) -> bool:
    return column.joined or column.unique or column.parent or column.references is not None


def _fitting(column: Column, values: Sequence[Value]) -> Iterator[Value]:
    for value in values:
        try:
            fitted(column, value)
        except ValueError:
            continue
        yield value
