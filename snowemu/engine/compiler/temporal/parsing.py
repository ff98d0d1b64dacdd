"""Converts text to dates, times and timestamps.

DuckDB reads the usual spellings and constant models, and hands the rest to `reading.py`. The SQL is kept
short, since DuckDB takes longer to plan it than to run it on a few thousand rows.
"""

from __future__ import annotations

from typing import NamedTuple

from snowemu.engine.compiler import expr
from snowemu.engine.compiler.environment import Environment
from snowemu.engine.compiler.expr import Expr, sql
from snowemu.engine.compiler.failing import fail
from snowemu.engine.compiler.temporal import epochs, reading, resolution, zones
from snowemu.engine.compiler.temporal.resolution import clock_sql
from snowemu.engine.compiler.variant_sql import constant, let, once, sql_once
from snowemu.engine.values import format_models, types
from snowemu.engine.values.format_models import Layout
from snowemu.engine.values.types import Kind

_NOT_RECOGNIZED = {"Date": 100040, "Time": 100108, "Timestamp": 100035}
_CANNOT_PARSE = {"Date": 100097, "Time": None, "Timestamp": 100096}

_DATE = r"\d{4}-\d\d?-\d\d?"
_TIME = r"([01]?\d|2[0-3]):\d\d(:\d\d(\.\d{1,6}0{0,3})?)?"
"""In whole microseconds. `reading.py` gets a finer time, and so has the statement run in the fine form."""
_LAST_DIGITS = r"(\.\d{6})(\d{1,3})(\D|$)|^(\d{16})(\d{3})$"
"""Finds the nanoseconds of a usual spelling, in group 2 or 5."""
_OFFSET = r" ?(Z|[+-][01]\d(:?[0-5]\d)?)"
_AMERICAN = r"\d\d?/\d\d?/\d{4}( \d\d?:\d\d:\d\d)?|\d\d?-[A-Za-z]{3}-\d{4}"
_AMERICAN_FORMATS = ["%m/%d/%Y", "%m/%d/%Y %H:%M:%S", "%d-%b-%Y"]
_WORTH_READING = (
    r"\W*\d+\W*",
    r"\W*\d+-(0?[1-9]|1[0-2]|[A-Za-z]+)-\d+([T\W].*)?",
    r"\W*(0?[1-9]|1[0-2])/\d+/\d+(\W+\d+:\d+:\d+)?\W*",
    r"\W*[A-Za-z]{3}\W.*\d:\d.*",
)
"""Rough shapes of all that `reading.py` takes for a date. They spare it most of what TRY_TO_DATE rejects."""
_WORTH_READING_AS_A_TIME = (r"\W*\d+\W*", r"\W*\d+:\d.*")
_USUAL_DIGITS = {"year": r"\d{4}", "short_year": r"\d\d", "fraction": r"\d{1,6}"}
_USUAL_SEPARATORS = frozenset("-/:.,_ T")
_USUAL_WORDS = {"MON": "[A-Za-z]{3}", "MMMM": "[A-Za-z]{3}", "AM": "[AP]M", "PM": "[AP]M"}
_USUAL_OFFSETS = {"TZH:TZM": r"[+-][01]\d:[0-5]\d", "TZHTZM": r"[+-][01]\d[0-5]\d"}
_PADDED_OFFSET = r"regexp_replace(translate({0}, 'Zz:', '00'), '^[+-]?\d\d?$', '\000')"
"""An offset such as Z, -8, 0530 or +05:30, as the digits of its hours and minutes."""
_SPECIFIERS = {
    "year": "%Y",
    "short_year": "%y",
    "month": "%m",
    "month_name": "%b",
    "day": "%d",
    "hour": "%H",
    "minute": "%M",
    "second": "%S",
    "fraction": "%f",
    "meridiem": "%p",
}


def parse(env: Environment, text: Expr, kind: Kind, model: Expr | None = None, *, safe: bool) -> Expr:
    """Without a model, the session's input format for that kind applies."""
    noun = {Kind.DATE: "Date", Kind.TIME: "Time"}.get(kind, "Timestamp")
    model = model or expr.string(env.setting(f"{noun.upper()}_INPUT_FORMAT"))
    if folded := _folded(env, text, model, kind):
        return folded
    if _is_auto(model):
        failure = fail(_NOT_RECOGNIZED[noun], "22007", f"{noun} '%s' is not recognized", "{0}")
    else:
        message = f"Can't parse '%s' as {noun.lower()} with format '%s'"
        failure = fail(_CANNOT_PARSE[noun], "22007", message, "{0}", "{1}")
    failures = [] if safe else [failure]
    if isinstance(model, expr.Literal):
        return once(text, lambda each: _parsed(env, each, model, kind, failures))
    return _parsed(env, text, model, kind, failures)  # outside a lambda, as the model may be a subquery


def _is_auto(model: Expr) -> bool:
    return isinstance(model, expr.Literal) and model.value.upper() == "AUTO"


def _folded(env: Environment, text: Expr, model: Expr, kind: Kind) -> Expr | None:
    """A literal as a literal of the type, which keeps long VALUES lists cheap and lets filters prune."""
    target = zones.of_kind(kind)
    if any(isinstance(each, expr.Literal) and each.value is None for each in (text, model)):
        return expr.null(target)
    if not (isinstance(text, expr.Literal) and isinstance(model, expr.Literal)):
        return None
    found = reading.read(text.value, model.value, kind, *_settings(env))
    if found is None or (kind is Kind.TIMESTAMP_TZ and reading.has_odd_offset(found)):
        return None
    return expr.Literal(found, target)


def _settings(env: Environment) -> tuple[str, int]:
    return env.setting("TIMEZONE"), env.setting("TWO_DIGIT_CENTURY_START")


def _parsed(env: Environment, text: Expr, model: Expr, kind: Kind, failures: list[str]) -> Expr:
    """What DuckDB reads, or else what Python reads, or else any failure."""
    is_given, in_sql = "{0} IS NOT NULL", None
    if _is_auto(model):
        in_sql = _usual_spellings_with_nanoseconds(env, text, kind)
    elif isinstance(model, expr.Literal):
        in_sql = _by_strptime(env, text, model.value, kind)
    else:
        is_given += " AND {1} IS NOT NULL"
    fallbacks = ["{2}"] * (in_sql is None or _is_auto(model)) + failures
    template = f"CASE WHEN {is_given} THEN coalesce({', '.join(fallbacks)}) END" if fallbacks else "NULL"
    values = [text, model, _in_python(env, text, model, kind)]
    if in_sql is None:
        return sql(template, *values, returns=zones.of_kind(kind))
    return sql(f"coalesce({{3}}, {template})", *values, in_sql, returns=zones.of_kind(kind))


def _usual_spellings_with_nanoseconds(env: Environment, text: Expr, kind: Kind) -> Expr:
    """In the fine form, the last digits are taken out of the text, and added to what the rest spells."""
    pattern = constant(_LAST_DIGITS)
    without = rf"regexp_replace({{0}}, {pattern}, '\1\3\4')"
    read = _usual_spellings(env, resolution.by_form("{0}", without, text, returns=types.TEXT), kind)
    if kind is Kind.DATE:
        return read
    digits = " || ".join(f"regexp_extract({{1}}, {pattern}, {group})" for group in (2, 5))
    fine = resolution.fine_template("{0}", (kind,), kind, adds=f"CAST(rpad({digits}, 3, '0') AS INTEGER)")
    return resolution.by_form("{0}", fine, read, text, returns=read.type)


def _usual_spellings(env: Environment, text: Expr, kind: Kind) -> Expr:
    """NULL for any other. DuckDB's casts take more than Snowflake's, so a pattern stands before each."""
    if kind is Kind.TIME:
        return clock_sql(
            f"CASE WHEN {_matches(_TIME)} THEN TRY_CAST({{0}} AS TIME) END", text, returns=types.TIME
        )
    is_zoned = kind in zones.ZONED_KINDS
    iso = f"{_DATE}([ T]{_TIME})?" if is_zoned else f"{_DATE}([ T]{_TIME}({_OFFSET})?)?"
    clocks = (
        f"WHEN {_matches(iso)} THEN TRY_CAST({{0}} AS TIMESTAMP) "  # which drops any offset
        f"WHEN {_matches(_AMERICAN)} THEN try_strptime({{0}}, {_AMERICAN_FORMATS})"
    )
    is_epoch = _matches(epochs.RECENT_PATTERN)
    if not is_zoned:
        template = f"CASE {clocks} WHEN {is_epoch} THEN {epochs.RECENT_INSTANT} END"
        return clock_sql(template, text, returns=zones.of_kind(kind))
    unspaced = "replace(replace(replace({0}, ' +', '+'), ' -', '-'), ' Z', 'Z')"
    joined = f"CASE WHEN contains({{0}}, ' ') THEN {unspaced} ELSE {{0}} END"
    utc = f"make_timestamp(epoch_us(TRY_CAST({joined} AS TIMESTAMPTZ)))"
    branches = f"WHEN {_matches(f'{_DATE}[ T]{_TIME}{_OFFSET}')} THEN "
    if kind is Kind.TIMESTAMP_LTZ:
        branches += f"{utc} WHEN {is_epoch} THEN {epochs.RECENT_INSTANT}"
    else:
        minutes = "date_diff('minute', utc, TRY_CAST({0} AS TIMESTAMP))"
        branches += let(zones.packed("utc", minutes, "utc"), utc=utc)
    local = zones.from_wall(env, _clock(f"CASE {clocks} END", text), kind)
    return clock_sql(f"CASE {branches} ELSE {{1}} END", text, local, returns=local.type)


def _by_strptime(env: Environment, text: Expr, model: str, kind: Kind) -> Expr | None:
    """The layout picks out the fields, for strptime to read. It cannot if the model repeats or lacks one."""
    layout = format_models.layout_of(model)
    groups = {field: number for number, field in enumerate(layout.fields, 1)}
    distinct = {field.removeprefix("short_").removesuffix("_name") for field in groups}
    if len(distinct) < len(layout.fields) or ("meridiem" in groups and "hour" not in groups):
        return None
    fields = [field for field in groups if field != "offset"]
    picked = "1970" + "".join(f"|\\{groups[field]}{'M' * (field == 'meridiem')}" for field in fields)
    full = "|".join(["1970" if "year" in distinct else "%Y", *(_SPECIFIERS[field] for field in fields)])
    full = full.replace("%H", "%I") if "meridiem" in groups else full
    formats = list(dict.fromkeys([full, full.replace("%f", "")]))
    formats += [each.replace("%b", "%B") for each in formats if "%b" in each]
    pattern = expr.string(layout.in_microseconds(r"\d"))
    read = f"try_strptime(regexp_replace({{0}}, {{1}}, '{picked}'), {formats})"
    if "fraction" in groups and kind is not Kind.DATE:
        clock = _with_fraction(read, text, pattern, layout)
    else:
        clock = _clock(f"CASE WHEN regexp_full_match({{0}}, {{1}}) THEN {read} END", text, pattern)
    usual = _as_the_model_writes(model) if "year" in distinct or kind is Kind.TIME else None
    if usual:
        clock = expr.coalesce(_clock(usual.clock, text), clock)
    if "short_year" in groups:
        centuries = f"CAST(ceil(({env.setting('TWO_DIGIT_CENTURY_START')} - year({{0}})) / 100) AS INTEGER)"
        clock = clock_sql(f"{{0}} + to_centuries({centuries})", clock, returns=clock.type, keeps=0)
    if "offset" not in groups or kind not in zones.ZONED_KINDS:
        return zones.from_wall(env, clock, kind)
    offset = sql(f"regexp_extract({{0}}, {{1}}, {groups['offset']})", text, pattern, returns=types.TEXT)
    hhmm: Expr = sql(f"TRY_CAST({_PADDED_OFFSET} AS INTEGER)", offset, returns=zones.MINUTES)
    if usual:
        hhmm = expr.coalesce(sql(usual.hhmm, text, returns=zones.MINUTES), hhmm)
    given = zones.at_offset(clock, sql_once("{0} // 100 * 60 + {0} % 100", hhmm, returns=zones.MINUTES))
    return given if kind is Kind.TIMESTAMP_TZ else zones.instant(env, given)


class _UsualReading(NamedTuple):
    """Templates that are NULL for any other text. `hhmm` is the number that the offset spells."""

    clock: str
    hhmm: str


def _as_the_model_writes(model: str) -> _UsualReading | None:
    """The reading of a text with no stray blanks, which strptime takes as it is, five times as fast."""
    tokens = list(format_models.tokens(model.strip()))
    offset = tokens.pop().element if len(tokens) > 1 and tokens[-1].element in _USUAL_OFFSETS else ""
    if not tokens:
        return None
    fields = [format_models.field_of(token.element) for token in tokens]
    pattern = specifiers = ""
    for token, field, following in zip(tokens, fields, [*tokens[1:], format_models.Token()], strict=True):
        if token.text in _USUAL_SEPARATORS:
            pattern += f"[{token.text}]"
        elif token.element in _USUAL_WORDS:
            pattern += _USUAL_WORDS[token.element]
        elif field not in _SPECIFIERS or token.element == "P" or (field == "fraction" and following.element):
            return None
        elif token.element.endswith("12"):
            pattern += r"(?:0\d|1[0-2])" if following.element else r"(?:0?\d|1[0-2])"
        else:
            pattern += _USUAL_DIGITS.get(field, r"\d\d" if following.element else r"\d\d?")
        specifiers += _SPECIFIERS.get(field, token.text)
    if "meridiem" in fields:
        specifiers = specifiers.replace("%H", "%I")
    clock, hhmm = "{0}", "NULL"
    if offset:
        pattern += f"(?:Z|{_USUAL_OFFSETS[offset]})"
        width = len(offset.replace("TZH", "+00").replace("TZM", "00"))
        clock = f"left({{0}}, CASE WHEN ends_with({{0}}, 'Z') THEN -1 ELSE -{width} END)"
        digits = f"CAST(replace(right({{0}}, {width}), ':', '') AS INTEGER)"
        hhmm = f"CASE WHEN ends_with({{0}}, 'Z') THEN 0 ELSE {digits} END"
    values = (f"try_strptime({clock}, '{specifiers}')", hhmm)
    return _UsualReading(*(f"CASE WHEN {_matches(pattern)} THEN {value} END" for value in values))


def _with_fraction(read: str, text: Expr, pattern: Expr, layout: Layout) -> Expr:
    """The wall clock that the template `read` gives for the text and the pattern, with its nanoseconds."""
    fits = "regexp_full_match({0}, {1})"
    otherwise = resolution.unless_finer(fits, "NULL")
    coarse = f"CASE WHEN regexp_full_match({{0}}, {{2}}) THEN {read} ELSE {otherwise} END"
    digits = f"regexp_extract({{0}}, {{3}}, {layout.fields.index('fraction') + 1})"
    fine = resolution.fine_template(
        f"CASE WHEN {fits} THEN {read} END", (), Kind.TIMESTAMP_NTZ, adds=resolution.last_digits(digits)
    )
    patterns = map(expr.string, (layout.in_microseconds("0"), layout.pattern))
    return resolution.by_form(coarse, fine, text, pattern, *patterns, returns=types.TIMESTAMP_NTZ)


def _in_python(env: Environment, text: Expr, model: Expr, kind: Kind) -> Expr:
    name = env.python_function(_read_row, [*["VARCHAR"] * 4, "INTEGER", "BOOLEAN", "BOOLEAN"], "VARCHAR")
    zone, century_start = _settings(env)
    template = f"{name}({{0}}, {{1}}, '{kind.name}', {{2}}, {century_start}, {{form}})"
    if _is_auto(model):
        shapes = _WORTH_READING_AS_A_TIME if kind is Kind.TIME else _WORTH_READING
        template = f"CASE WHEN {_matches('(?s)' + '|'.join(shapes))} THEN {template} END"
    return resolution.from_python(template, text, model, expr.string(zone), returns=zones.of_kind(kind))


def _read_row(
    text: str | None,
    model: str | None,
    kind: str,
    zone: str,
    century_start: int,
    may_signal: bool,
    fine: bool,
) -> str | None:
    if text is None or model is None:
        return None
    found = reading.read(text, model, Kind[kind], zone, century_start)
    return reading.for_duckdb(found, Kind[kind], may_signal, fine)


def _matches(pattern: str) -> str:
    return f"regexp_full_match({{0}}, {constant(pattern)})"


def _clock(template: str, *args: Expr) -> Expr:
    return clock_sql(template, *args, returns=types.TIMESTAMP_NTZ)
