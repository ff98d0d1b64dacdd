"""Reads a scenario file from YAML's nodes, which know their lines."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import datetime, timedelta, timezone
from pathlib import Path

import yaml

from snowemu.engine import (
    change_made_by,
    parse_duration,
    parse_name,
    parse_schedule,
    size_named,
    split_script,
)
from snowemu.exceptions import Error
from snowemu.scenario.definition import (
    DEFAULT_INTERVAL,
    DEFAULT_LATENESS,
    GENERATED,
    TRIGGERED,
    Action,
    CatchUp,
    Cause,
    Checkpoint,
    Generate,
    Load,
    Outage,
    Scenario,
    ScenarioError,
    Settings,
    Sql,
    Step,
    suggestion,
)
from snowemu.scenario.expect_reader import EXPECT_OPTIONS, read_expectation
from snowemu.scenario.expectations import Expect
from snowemu.scenario.nodes import Fields, Mistake, boolean, document, file_in, line_of, one_of
from snowemu.scenario.throughput_reader import read_throughput

_MOST_STEPS = 10_000
_MOST_ROUNDS = 10_000
_MOST_YEARS = 1_000
_YEARS = range(1971, 3000)
_SHORTEST_INTERVAL = timedelta(minutes=1)
_SETTINGS = ("target_lag", "task_schedule", "warehouse")
_TOP_KEYS = (
    "start",
    "interval",
    "dbt_interval",
    "duration",
    *_SETTINGS,
    "models",
    "throughput",
    "setup",
    "select",
    "steps",
)
_TIMING = ("at", "after", "every", "times")
_ACTIONS = {
    "sql": ("kind",),
    "load": ("into", "replace"),
    "generate": ("table", "rows", "late_by"),
    "outage": (),
    "catch_up": (),
    "dbt": (),
    "expect": EXPECT_OPTIONS,
}
_STEP_KEYS = tuple(dict.fromkeys(itertools.chain(_TIMING, _ACTIONS, *_ACTIONS.values())))
_SQL_KINDS = (*(kind for kind in GENERATED if kind is not Cause.JOINED), Cause.TIE, Cause.EARLY, Cause.SQL)


def read_scenario(path: Path) -> Scenario:
    try:
        return _scenario(document(path.read_bytes()), path)
    except Mistake as mistake:
        raise ScenarioError(f"{path}, line {mistake.line}: {mistake.cause}") from None
    except RecursionError:  # an alias that stands within itself
        raise ScenarioError(f"{path}, line 1: the file is nested too deeply.") from None


def _scenario(root: yaml.Node, path: Path) -> Scenario:
    fields = Fields(root, "a scenario", _TOP_KEYS)
    models = Fields(fields.nodes["models"], "`models`").nodes if "models" in fields.nodes else {}
    steps, checkpoints = _apart(_steps(fields.nodes["steps"], path.parent) if "steps" in fields.nodes else [])
    scenario = Scenario(
        steps=steps if "steps" in fields.nodes else None,
        checkpoints=checkpoints,
        interval=fields.get("interval", _interval) or DEFAULT_INTERVAL,
        dbt_interval=fields.get("dbt_interval", _interval),
        duration=fields.get("duration", _length),
        start=fields.get("start", _instant),
        settings=_settings(fields),
        models={name: _settings(Fields(node, "a model", _SETTINGS)) for name, node in models.items()},
        setup=fields.each("setup", lambda name: file_in(path.parent, name)),
        select=fields.each("select", str),
        select_line=line_of(fields.nodes.get("select", root)),
        throughput=read_throughput(fields.nodes.get("throughput")),
        file=str(path),
        start_line=line_of(fields.nodes.get("start", root)),
    )
    for step in scenario.in_order() if scenario.duration else ():
        if step.at > scenario.length:
            raise Mistake(step.line or 1, "this step comes after the end that `duration` sets.")
    if scenario.working_time > _MOST_ROUNDS * scenario.dbt_runs_every:
        raise Mistake(
            line_of(fields.nodes.get("duration") or fields.nodes["steps"]),
            f"that would take over {_MOST_ROUNDS:,} dbt runs. Shorten it, or raise `dbt_interval`.",
        )
    return scenario


def _settings(fields: Fields) -> Settings:
    size = auto_suspend = None
    if "warehouse" in fields.nodes:
        warehouse = Fields(fields.nodes["warehouse"], "`warehouse`", ("size", "auto_suspend"))
        size, auto_suspend = warehouse.get("size", _size), warehouse.get("auto_suspend", _seconds)
    lag, schedule = fields.get("target_lag", _interval), fields.get("task_schedule", _schedule)
    return Settings(lag, schedule, size, auto_suspend, fields.line)


def _steps(node: yaml.Node, folder: Path) -> list[Step | Checkpoint]:
    if not isinstance(node, yaml.SequenceNode):
        raise Mistake(line_of(node), "`steps` must be a list, with a `- ` before each step.")
    steps: list[Step | Checkpoint] = []
    previous = timedelta()
    for item in node.value:
        fields = Fields(item, "a step", _STEP_KEYS)
        actions = list(_actions(fields, folder))
        times = _times(fields, previous)
        if len(steps) + len(times) * len(actions) > _MOST_STEPS:
            raise Mistake(fields.line, f"a scenario can have at most {_MOST_STEPS:,} steps.")
        if times[-1] > timedelta(days=366 * _MOST_YEARS):
            raise Mistake(fields.line, f"this step comes more than {_MOST_YEARS:,} years after the start.")
        for at, (line, action) in itertools.product(times, actions):
            steps.append(
                Checkpoint(at, action, line) if isinstance(action, Expect) else Step(at, action, line)
            )
        previous = times[-1]
    return sorted(steps, key=lambda step: step.at)


def _apart(written: list[Step | Checkpoint]) -> tuple[tuple[Step, ...], tuple[Checkpoint, ...]]:
    steps: list[Step] = []
    checkpoints = []
    for step in written:
        if isinstance(step, Step):
            steps.append(step)
        else:
            checkpoints.append(replace(step, position=len(steps)))
    return tuple(steps), tuple(checkpoints)


def _times(fields: Fields, previous: timedelta) -> list[timedelta]:
    at, after = fields.get("at", _offset), fields.get("after", _offset)
    if at is not None and after is not None:
        raise fields.mistake("after", "a step takes `at` or `after`, not both.")
    first = previous + (after or timedelta()) if at is None else at
    if not fields.nodes.keys() & {"every", "times"}:
        return [first]
    every = fields.require("every", _length)
    return [first + every * index for index in range(fields.require("times", _count))]


def _actions(fields: Fields, folder: Path) -> Iterator[tuple[int, Action | Expect]]:
    named = [key for key in _ACTIONS if key in fields.nodes]
    if len(named) != 1:
        found = f"This one has {' and '.join(named) or 'none'}."
        raise Mistake(fields.line, f"a step needs exactly one of {', '.join(_ACTIONS)}. {found}")
    action, line = named[0], line_of(fields.nodes[named[0]])
    for key in fields.nodes:
        if key not in (action, *_TIMING, *_ACTIONS[action]):
            raise fields.mistake(key, f"this does not go with `{action}`.")
    if action == "sql":
        yield from _sql(fields)
    elif action == "load":
        file = fields.require("load", lambda name: file_in(folder, name))
        yield line, Load(file, fields.require("into", _name), append=not fields.get("replace", boolean))
    elif action == "generate":
        yield line, _generate(fields)
    elif action == "outage":
        yield line, Outage(fields.require("outage", _length))
    elif action == "dbt":
        fields.require("dbt", one_of("run"))
        yield line, CatchUp(only_dbt=True)
    elif action == "expect":
        yield line, read_expectation(fields, folder)
    elif fields.require("catch_up", boolean):
        yield line, CatchUp()


def _generate(fields: Fields) -> Generate:
    kind = fields.require("generate", lambda text: _kind(text, GENERATED))
    if "late_by" in fields.nodes and kind is not Cause.LATE:
        raise fields.mistake("late_by", "this goes only with `generate: late`.")
    late_by = fields.get("late_by", _length) or DEFAULT_LATENESS
    return Generate(kind, fields.get("table", str), fields.get("rows", _count), late_by)


def _sql(fields: Fields) -> Iterator[tuple[int, Action]]:
    """Plain DML is cut into a step for each statement, so that the one that causes drift can be found."""
    node, script = fields.nodes["sql"], fields.require("sql", str)
    style = getattr(node, "style", None)
    first_line = line_of(node) + (style in ("|", ">"))
    stated = fields.get("kind", lambda text: _kind(text, _SQL_KINDS))
    steps = []
    for span in fields.require("sql", split_script):
        line = first_line + (span.line - 1) * (style == "|")
        try:
            steps.append((line, Sql(span.text, _kind_of(span.text))))
        except Error as error:
            raise Mistake(line, f"`sql`: {' '.join(error.msg.split())}") from None
    if not steps:
        raise fields.mistake("sql", "there is no statement in it.")
    if stated or any(sql.kind is Cause.SQL for _, sql in steps):
        steps = [(first_line, Sql(script, stated or Cause.SQL))]
    yield from steps


def _kind_of(statement: str) -> Cause:
    return Cause[change_made_by(statement) or "SQL"]


def _kind(text: str, kinds: Collection[Cause]) -> Cause:
    by_name = {kind.value: kind for kind in kinds}
    if text.lower() not in by_name:
        raise ValueError(f"there is no kind of change called `{text}`. {suggestion(text, by_name)}")
    return by_name[text.lower()]


def _offset(text: str) -> timedelta:
    length = timedelta() if text == "0" else parse_duration(text)
    if length.microseconds:
        raise ValueError("times are in whole seconds.")
    return length


def _length(text: str) -> timedelta:
    if length := _offset(text):
        return length
    raise ValueError("it must be longer than zero.")


def _interval(text: str) -> timedelta:
    if (length := _offset(text)) >= _SHORTEST_INTERVAL:
        return length
    raise ValueError("it must be 1 minute or more.")


def _seconds(text: str) -> int:
    return round(_offset(f"{text} seconds" if text.isdecimal() else text).total_seconds())


def _count(text: str) -> int:
    if text.isdecimal() and len(text) < 10 and 0 < int(text) <= _MOST_STEPS:
        return int(text)
    raise ValueError(f"it must be a whole number from 1 to {_MOST_STEPS:,}, not `{text}`.")


def _instant(text: str) -> datetime:
    try:
        instant = datetime.fromisoformat(text.replace("Z", "+00:00"))
    except ValueError:
        raise ValueError(f"it must be a time such as 2026-01-05 09:00:00, not `{text}`.") from None
    if instant.year not in _YEARS:
        raise ValueError(f"the year must be from {_YEARS[0]} to {_YEARS[-1]}.")
    return instant.astimezone(timezone.utc) if instant.tzinfo else instant.replace(tzinfo=timezone.utc)


def _size(text: str) -> str:
    try:
        return size_named(text)
    except ValueError:
        raise ValueError(f"`{text}` is not a warehouse size, such as xsmall, small or medium.") from None


def _schedule(text: str) -> str:
    if text.lower() == TRIGGERED:
        return TRIGGERED
    is_bare_cron = len(text.split()) == 6  # as a stream_task model may write it
    parse_schedule(f"USING CRON {text}" if is_bare_cron else text)
    return text


def _name(text: str) -> str:
    parse_name(text)
    return text
