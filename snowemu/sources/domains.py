"""The values of each kind of column, as DuckDB SQL: the n-th of them, one at random, and a given one."""

from __future__ import annotations

import hashlib
import math
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from fractions import Fraction

from snowemu.engine import Kind, bulk, types
from snowemu.sources.tables import Column
from snowemu.sources.values import Fitted, bound_of, fitted, held_type, with_parts

UNLIMITED = 10**15
"""More values than any table has rows."""

_USUAL_MOST = 100
_EMAIL, _URL = "user{n}@example.com", "https://example.com/{n}"
_DAY = 86_400
_NOON = time(12)
_RECENT = timedelta(days=730)
_DAYS_BEFORE_WRAPPING = 36_500


@dataclass(frozen=True)
class Dice:
    """Random numbers that depend only on the row, the array element and the names that led here."""

    salt: int = 0
    place: str = "n"

    def named(self, *names: object) -> Dice:
        digest = hashlib.blake2b(repr((self.salt, names)).encode(), digest_size=7).digest()
        return replace(self, salt=int.from_bytes(digest, "big"))

    def below(self, count: int) -> str:
        return f"CAST(hash({self.place} + {self.salt}) % {count} AS BIGINT)"

    @property
    def one_in_ten(self) -> str:
        return f"hash({self.place} + {self.salt}) % 10 = 0"


class Domain(ABC):
    count: int
    """How many values `nth` gives before it wraps."""

    @abstractmethod
    def nth(self, ordinal: str) -> str: ...

    @abstractmethod
    def random(self, dice: Dice) -> str: ...

    @abstractmethod
    def literal(self, value: Fitted) -> str: ...

    def tidy(self, dice: Dice) -> str:
        """For a column of a tidy table that is not a key."""
        return self.nth("n")

    def _index(self, ordinal: str) -> str:
        """From 0."""
        return f"(({ordinal} - 1) % {self.count})" if self.count < UNLIMITED else f"({ordinal} - 1)"


def domain_of(column: Column, name: str, now: datetime, rows: int) -> Domain:
    """`now` is in the session's time zone. A ValueError says that the bounds leave no value."""
    held = held_type(column)
    if held.is_numeric:
        return Numbers(column, rows)
    if held.kind is Kind.TIME:
        return TimesOfDay(column)
    if held.is_temporal:
        return Moments(column, now, rows)
    if held.kind is Kind.BOOLEAN:
        return Booleans()
    if held.is_spatial:
        return Points()
    return Texts(column, name, rows)


def count_of_values(column: Column, now: datetime, rows: int) -> int:
    """How many different values the column can have as a key, leaving `references` aside."""
    column = with_parts(column)
    if column.fields or column.elements:
        return UNLIMITED
    domain = domain_of(column, "", now, rows)
    return len({fitted(column, each) for each in column.values}) if column.values else domain.count


class Numbers(Domain):
    def __init__(self, column: Column, rows: int, most: int | None = None) -> None:
        """With `most`, they are the whole numbers in a text."""
        held = held_type(column) if most is None else types.INTEGER
        if column.type.kind is Kind.NUMBER:
            held = column.type
        elif held.kind is Kind.FLOAT:
            held = types.number(24, 9)
        self._scale = held.scale
        self._smallest_step = step = Fraction(1, 10**held.scale)
        largest = 10**held.integer_digits - step
        if column.type.kind is Kind.TEXT and most is None and column.type.length < held.precision + 2:
            most = 10 ** max(column.type.length - (held.scale and 3), 1) - 1
        low, high = (_fraction(bound_of(column, each)) for each in (column.min, column.max))
        largest = largest if most is None else min(largest, Fraction(most))
        self._high = largest if high is None else min(high // step * step, largest)
        self._low = None if low is None else max(math.ceil(low / step) * step, -largest)
        if low is not None and high is not None and low > high:
            raise ValueError("its `min` is above its `max`")
        if self._high < (-largest if self._low is None else self._low):
            raise ValueError(f"no {column.type} lies between its `min` and its `max`")
        self._start = self._low if self._low is not None else max(self._default_start(), -largest)
        is_short = column.unique and self._high - self._start + 1 < rows
        self._step = step if is_short else Fraction(1)
        self.count = min((self._high - self._start) // self._step + 1, UNLIMITED)

    def _default_start(self) -> Fraction:
        if self._high >= 1:
            return Fraction(1)
        return Fraction(0) if self._high >= 0 else self._high - (_USUAL_MOST - 1)

    def nth(self, ordinal: str) -> str:
        if self._start == self._step == 1 and self.count == UNLIMITED:  # most keys, and quicker to plan
            return ordinal
        return self._stepped(self._start, self._index(ordinal), self._step)

    def random(self, dice: Dice) -> str:
        low, high = max(self._start, Fraction(1)), min(self._high, Fraction(_USUAL_MOST))
        if low >= high and high <= 1:
            floor = Fraction(0) if self._low is None and high > 0 else self._start
            low = max(floor, high - (_USUAL_MOST - 1))
        elif low >= high:
            high = min(self._high, low + _USUAL_MOST - 1)
        step = max(self._smallest_step, Fraction(1, 100))
        if high - low < step:
            step = self._smallest_step
        return self._stepped(low, dice.below(min((high - low) // step + 1, UNLIMITED)), step)

    def literal(self, value: Fitted) -> str:
        """With the decimals that `nth` would give it, so that equal numbers are spelled alike."""
        digits = _trimmed(f"{value:f}")
        finest = max((self._written(each).partition(".")[2] for each in (self._start, self._step)), key=len)
        return f"({digits} + 0.{'0' * len(finest)})" if finest else f"({digits})"

    def _stepped(self, start: Fraction, index: str, step: Fraction) -> str:
        steps = index if step == 1 else f"{index} * {self._written(step)}"
        return f"({self._written(start)} + {steps})"

    def _written(self, number: Fraction) -> str:
        exact = Decimal(f"{int(number * 10**self._scale)}e-{self._scale}")
        return _trimmed(f"{exact:f}")


def _trimmed(digits: str) -> str:
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def _fraction(bound: Fitted) -> Fraction | None:
    return Fraction(bound) if isinstance(bound, Decimal) else None


class Texts(Domain):
    """Also BINARY, as the bytes of the text."""

    def __init__(self, column: Column, name: str, rows: int) -> None:
        lengths = [each.length for each in (column.type, held_type(column)) if each.length]
        self._length = min(lengths, default=types.DEFAULT_TEXT_LENGTH)
        self._is_binary = held_type(column).kind is Kind.BINARY
        self._pattern = column.pattern or "{n}"
        places = self._pattern.count("{n}")
        room = self._length - len(self._pattern.replace("{n}", ""))
        if room < places:
            raise ValueError(f"its `pattern` is too long for {column.type}")
        digits = min(room // max(places, 1), types.MAX_PRECISION)
        self._numbers = Numbers(column, rows, most=10**digits - 1)
        self.count = self._numbers.count if places else 1
        is_numbered = column.pattern or column.min is not None or column.max is not None
        natural = _natural_pattern(name)
        self._natural = self._pattern if is_numbered or len(natural.encode()) > self._length else natural

    def nth(self, ordinal: str) -> str:
        return self._filled(self._pattern, self._numbers.nth(ordinal))

    def random(self, dice: Dice) -> str:
        return self._filled(self._natural, self._numbers.random(dice))

    def tidy(self, dice: Dice) -> str:
        """Digits, which most casts accept, unless it is an address."""
        is_address = self._natural in (_EMAIL, _URL)
        return self._filled(self._natural if is_address else self._pattern, self._numbers.nth("n"))

    def literal(self, value: Fitted) -> str:
        return self._encoded(bulk.string_sql(str(value)))

    def _filled(self, pattern: str, number: str) -> str:
        digits = f"CAST({number} AS VARCHAR)"
        pieces = [
            digits if each == "{n}" else bulk.string_sql(each) for each in re.split("({n})", pattern) if each
        ]
        return self._encoded(f"({' || '.join(pieces)})")

    def _encoded(self, text: str) -> str:
        return f"encode({text})" if self._is_binary else text


def _natural_pattern(name: str) -> str:
    words = re.findall(r"[^\W_]+", name.lower())
    if words[-1:] in (["email"], ["mail"]) or words[-2:] == ["email", "address"]:
        return _EMAIL
    if words[-1:] == ["url"]:
        return _URL
    return " ".join([*words, "{n}"])


class Booleans(Domain):
    count = 2

    def nth(self, ordinal: str) -> str:
        return f"({ordinal} % 2 = 1)"

    def random(self, dice: Dice) -> str:
        return f"({dice.below(2)} = 0)"

    def tidy(self, dice: Dice) -> str:
        """Or all of a row's flags would agree."""
        return self.random(dice)

    def literal(self, value: Fitted) -> str:
        return str(value)


class Points(Domain):
    """As WKT, on a grid of a hundredth of a degree."""

    count = 5_000 * 5_000

    def nth(self, ordinal: str) -> str:
        index = self._index(ordinal)
        return f"concat('POINT(', {index} % 5000 * 0.01, ' ', {index} // 5000 * 0.01, ')')"

    def random(self, dice: Dice) -> str:
        return self.nth(f"({dice.below(self.count)} + 1)")

    def literal(self, value: Fitted) -> str:
        return bulk.string_sql(str(value))


class TimesOfDay(Domain):
    def __init__(self, column: Column) -> None:
        low, high = (bound_of(column, each) for each in (column.min, column.max))
        self._low = _seconds(low) if isinstance(low, time) else 0
        self._high = _seconds(high) if isinstance(high, time) else _DAY - 1
        if self._low > self._high:
            raise ValueError("its `min` is above its `max`")
        self._offset = int((column.offset or timedelta()).total_seconds())
        self._is_key = column.unique or column.joined
        self.count = self._high - self._low + 1

    def nth(self, ordinal: str) -> str:
        first = min(max(_seconds(_NOON) + self._offset, self._low), self._high) - self._low
        later = f"({first} + {ordinal} - 1) % {self.count}" if self._is_key else first
        return f"(TIME '00:00:00' + to_seconds({self._low} + {later}))"

    def random(self, dice: Dice) -> str:
        drawn = f"{self._low + self._offset} + {dice.below(self.count)}"
        seconds = f"least(greatest({drawn}, {self._low}), {self._high})"
        return f"(TIME '00:00:00' + to_seconds({seconds}))"

    def literal(self, value: Fitted) -> str:
        return f"TIME '{value}'"


def _seconds(value: time) -> int:
    return value.hour * 3600 + value.minute * 60 + value.second


class Moments(Domain):
    """Dates, and timestamps as wall time."""

    def __init__(self, column: Column, now: datetime, rows: int) -> None:
        held = held_type(column)
        self._is_date = held.kind is Kind.DATE
        self._zone = now.tzinfo if held.kind is not Kind.TIMESTAMP_NTZ else None
        present = now.astimezone(self._zone or timezone.utc)
        self._now = present.replace(tzinfo=None, second=0, microsecond=0)
        self._local_now = now.replace(tzinfo=None, second=0, microsecond=0)
        self._offset = column.offset or timedelta()
        low, high = (bound_of(column, each) for each in (column.min, column.max))
        self._low = None if low is None else self._wall(low)
        self._high = None if high is None else self._wall(high)
        if self._low and self._high and self._low > self._high:
            raise ValueError("its `min` is above its `max`")
        self._first_day = datetime.combine(now.date(), time())
        if self._low and self._low.date() > now.date():
            self._first_day = _midnight(_moved(self._low, _RECENT))
        if self._high:
            self._first_day = min(self._first_day, _midnight(self._high))
        self._days = (self._first_day - _midnight(self._low or datetime.min)).days + 1
        if not (self._low or (column.unique and self._is_date)):
            self._days = min(self._days, _DAYS_BEFORE_WRAPPING)
        self.count = self._days
        self._is_crowded = column.unique and not self._is_date and self._days < rows
        if self._is_crowded:
            earliest, latest = self._recent()
            self.count = min(int((latest - earliest).total_seconds()) + 1, rows)

    def nth(self, ordinal: str) -> str:
        if self._is_crowded:  # there are too few days to give each row one
            earliest, latest = self._recent()
            step = int((latest - earliest).total_seconds()) // max(self.count - 1, 1)
            return f"(TIMESTAMP '{latest}' - to_seconds({self._index(ordinal)} * {step}))"
        noon = _moved(datetime.combine(self._first_day, _NOON), self._offset)
        value = f"TIMESTAMP '{noon}' - to_days(CAST({self._index(ordinal)} AS INTEGER))"
        if not self._is_date and (self._low or datetime.min) <= self._now <= (self._high or datetime.max):
            value = f"CASE WHEN {ordinal} = 1 THEN TIMESTAMP '{self._now + self._offset}' ELSE {value} END"
        return self._bounded(value)

    def random(self, dice: Dice) -> str:
        """Columns that are given the same dice keep their offsets."""
        earliest, latest = self._recent()
        seconds = f"{dice.below(10**7)} * {int((latest - earliest).total_seconds())} // {10**7}"
        return self._bounded(f"TIMESTAMP '{_moved(earliest, self._offset)}' + to_seconds({seconds})")

    def literal(self, value: Fitted) -> str:
        # It is there to pass a filter, and SQL compares it with the session's wall time.
        wall = self._wall(self._local_now + value if isinstance(value, timedelta) else value)
        return f"DATE '{wall.date()}'" if self._is_date else f"TIMESTAMP '{wall}'"

    def _recent(self) -> tuple[datetime, datetime]:
        latest = self._first_day
        if self._high and self._high.date() == latest.date():
            latest = self._high
        elif self._low and self._low >= latest:
            latest = max(self._low, self._now)
        return self._low or _moved(latest, -_RECENT), latest

    def _bounded(self, value: str) -> str:
        if self._low:
            value = f"greatest({value}, TIMESTAMP '{self._low}')"
        if self._high:
            value = f"least({value}, TIMESTAMP '{self._high}')"
        return f"CAST({value} AS DATE)" if self._is_date else f"({value})"

    def _wall(self, value: Fitted) -> datetime:
        if isinstance(value, timedelta):
            value = self._now + value
        if not isinstance(value, datetime):
            assert isinstance(value, date)
            return datetime.combine(value, time())
        if value.tzinfo and self._zone and not self._is_date and 1 < value.year < 9999:
            value = value.astimezone(self._zone)
        return _midnight(value) if self._is_date else value.replace(tzinfo=None)


def _midnight(moment: datetime) -> datetime:
    return datetime.combine(moment.date(), time())


def _moved(moment: datetime, by: timedelta) -> datetime:
    """No further than the calendar goes."""
    return moment + min(max(by, datetime.min - moment), datetime.max - moment)
