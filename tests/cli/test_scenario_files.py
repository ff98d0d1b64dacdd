import os
import random
import re
from dataclasses import replace
from datetime import timedelta

import pytest

from snowemu.scenario.definition import Cause, Generate, ScenarioError, Settings
from snowemu.scenario.reader import read_scenario

SCENARIO = """\
start: 2026-03-01 09:00:00
interval: 10 minutes
dbt_interval: 1 hour
warehouse: {size: small, auto_suspend: 2 minutes}
models:
  orders: {target_lag: 5 minutes, task_schedule: 0 * * * * UTC}
steps:
  - at: 5 minutes
    sql: |
      -- a café's order
      delete from orders where id = 1;
      update orders set note = 'a: b';
  - after: 10m
    every: 1 hour
    times: 2
    generate: late
    table: raw.orders
    rows: 3
    late_by: 2 days
  - outage: 30 minutes
  - {at: 0, load: more.csv, into: raw.orders, replace: true}
  - {at: 3h, catch_up: true}
"""

DOUBLINGS = ", ".join(f"&a{n + 1} [*a{n}, *a{n}]" for n in range(40))
MERGES = ", ".join(f"m{n + 1}: &a{n + 1} {{<<: *a{n}, <<: *a{n}}}" for n in range(40))
EXPECTING = """\
setup: [more.csv]
select: tag:hourly
steps:
  - expect: orders
    where: id < 3
    rows:
      - &first {id: 007, ok: no, note: '', tags: [a, 1.50, {b: ~}]}
      - {<<: *first, id: ~}
  - {after: 1h, dbt: run}
  - {expect: orders, rows: more.csv, format: {date_order: dmy, header_line: 1}, count: 1_000}
  - {expect: orders, equals: select 1 as id;, state: started, refresh: FULL}
  - {at: 5m, expect: loader, error: division by zero}
"""


@pytest.fixture
def read(tmp_path):
    (tmp_path / "more.csv").write_text("id\n1\n")

    def read_text(content):
        (tmp_path / "s.yml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_scenario(tmp_path / "s.yml")

    return read_text


def test_steps_are_put_in_time_order_with_their_lines(read):
    scenario = read(SCENARIO)
    timed = [(step.at // timedelta(minutes=1), step.line) for step in scenario.steps]
    assert timed == [(0, 21), (5, 10), (5, 12), (15, 16), (75, 16), (75, 20), (180, 22)]
    assert [step.action.kind for step in scenario.steps[:3]] == [Cause.RELOAD, Cause.DELETE, Cause.UPDATE]
    assert scenario.steps[3].action == Generate(Cause.LATE, "raw.orders", 3, timedelta(days=2))
    assert scenario.length == timedelta(hours=4)
    settings = replace(scenario.settings_of("orders"), line=None)
    assert settings == Settings(timedelta(minutes=5), "0 * * * * UTC", "Small", 120)


def test_expectations_keep_their_place_among_the_steps_and_their_values_as_typed(read):
    scenario = read(EXPECTING)
    assert [step.line for step in scenario.in_order()] == [4, 12, 9, 10, 11]
    inline, failing, from_file, by_query = (checkpoint.expect for checkpoint in scenario.checkpoints)
    first, second = (row.cells for row in inline.rows)
    assert [cell.text for cell in first.values()] == ["007", "no", "", '["a",1.50,{"b":null}]']
    assert second == first | {"id": None}
    assert (failing.last_run, from_file.count, by_query.equals) == ("failed", 1000, "select 1 as id")


def test_a_scenario_lasts_as_long_without_its_expectations(read):
    scenario = read("steps:\n- {at: 1m, sql: select 1}\n- {at: 2h, expect: t, count: 0}")
    assert scenario.without_expectations().length == scenario.length == timedelta(hours=2, minutes=15)


def test_a_written_scenario_reads_back_the_same(read):
    written = read(SCENARIO).to_yaml()
    assert read(written).to_yaml() == written
    assert [each.action for each in read(written).steps] == [each.action for each in read(SCENARIO).steps]


def test_throughput_is_a_number_or_a_range(read):
    stated = read("throughput:\n  rows_read_per_second: 2,000,000\n  seconds_per_statement: [3, 1e-1]")
    assert stated.throughput.rows_read_per_second == (2e6, 2e6)
    assert stated.throughput.seconds_per_statement == (0.1, 3)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows(read, encoding):
    assert read(SCENARIO.replace("\n", "\r\n").encode(encoding)) == read(SCENARIO)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "empty"),
        ("- at: 1m", 1, "must be a mapping"),
        ("interval: 1h\nstep: []", 2, "Did you mean `steps`?"),
        ("interval: 1h\ninterval: 2h", 2, "given twice"),
        ("throughput:\n  rows_read_per_sec: 1", 2, "Did you mean `rows_read_per_second`?"),
        ("throughput:\n  seconds_per_statement: [0, 1]", 2, "a number above zero"),
        ("throughput:\n  rows_read_per_second: nan", 2, "a number above zero"),
        ("throughput:\n  rows_read_per_second: [1, 2, 3]", 2, "[low, high]"),
        ("interval: 15", 1, "a number and a unit"),
        ("interval: 5 seconds", 1, "1 minute or more"),
        ("steps:\n\t- at: 1m", 2, "not valid YAML"),
        ("steps:\n- at: 1m", 2, "exactly one of"),
        ("steps:\n- sql: select 1\n  rows: 2", 3, "does not go with `sql`"),
        ("steps:\n- generate: deletes", 2, "Did you mean `delete`?"),
        ("steps:\n- generate: insert\n  every: 1h", 2, "`times` is missing"),
        ("steps:\n- sql: |\n    select 1;\n    selec 2;", 4, "syntax error"),
        ("steps:\n- load: gone.csv\n  into: t", 2, "no file gone.csv"),
        ("duration: 1h\nsteps:\n- {at: 2h, generate: insert}", 3, "after the end"),
        ("duration: 50 weeks", 1, "dbt runs"),
        ("warehouse:\n  size: huge", 2, "not a warehouse size"),
        ("task_schedule: hourly", 1, "Invalid schedule"),
        ("interval:\xa01h\nsteps: []", 2, "no-break space"),
        ("setup:\n- more.csv\n- gone.sql", 3, "no file gone.sql"),
        ("steps:\n- dbt: build", 2, "Choose from run"),
        ("steps:\n- expect: t", 2, "expects nothing"),
        ("steps:\n- expect: t\n  row: []", 3, "Did you mean `rows`?"),
        ("steps:\n- expect: t\n  rows:", 3, "[] for none"),
        ("steps:\n- expect: t\n  rows: 3", 3, "under `count`"),
        ("steps:\n- expect: t\n  rows:\n  - {}", 4, "at least one column"),
        ("steps:\n- expect: t\n  rows:\n  - [1, 2]", 4, "must be a mapping"),
        ("steps:\n- expect: t\n  equals: delete from t", 3, "one query"),
        ("steps:\n- expect: t\n  state: resumed", 3, "Choose from started"),
        ("steps:\n- {expect: t, state: started, where: a}", 2, "goes only with"),
        ("steps:\n- {expect: t, last_run: skipped, error: a}", 2, "goes only with"),
        ("steps:\n- {expect: t, rows: [], format: {date_order: dym}}", 2, "dmy, mdy or ymd"),
        ('steps:\n- {expect: t, rows: [], format: {encoding: "\\0"}}', 2, "no encoding named"),
        ("steps:\n- {expect: t, rows: [{a: &a [*a]}]}", 1, "nested too deeply"),
        (f"steps:\n- {{expect: t, rows: [{{a: [&a0 x, {DOUBLINGS}]}}]}}", 2, "aliases repeat more than"),
        (f"models: {{m0: &a0 {{}}, {MERGES}}}", 1, "aliases repeat more than"),
        (f"steps:\n- {{expect: t, rows: [{{a: [&a {'x' * 9000}{', *a' * 120}]}}]}}", 2, "over 1 MB"),
        (
            "steps:\n" + "- {after: 36000 days, every: 36000 days, times: 9999, catch_up: false}\n" * 3,
            2,
            "1,000 years",
        ),
        ("duration: 1h\nsteps:\n- {at: 2h, expect: t, count: 0}", 3, "after the end"),
        ("steps: &a\n- *a", 1, "must be a mapping"),
        ("interval: 1h\n# Привет, мир".encode("cp1251"), 1, "not UTF-8"),
    ],
)
def test_a_mistake_gets_its_line_and_cause(read, text, line, cause):
    with pytest.raises(ScenarioError, match=rf"s\.yml, line {line}: .*{re.escape(cause)}"):
        read(text)


@pytest.mark.parametrize("whole", [SCENARIO, EXPECTING], ids=["changes", "expectations"])
def test_a_damaged_file_is_read_or_refused_with_a_line(read, whole):
    chance = random.Random(1)
    pieces = re.findall(r"\w+|\s+|.", whole)
    junk = [
        *pieces,
        *"&*!|>'\"[]{}%@`\0\t?",
        "<<",
        "&a ",
        "*a",
        "~",
        "9" * 30,
        "-1",
        "1e9",
        *("9" * 5000, "10000", "36000 days", "0001-01-01", "+23:59", "nan", "!!null ", "[]", "{}", "(", ";"),
        *("duration", "throughput", "kind", "encoding", "delimiter", "last_run", "auto_suspend"),
        "²",
        "!!binary ",
        "---",
        '"\\ud800"',
        '"\\UFFFFFFFF"',
    ]
    refused = 0
    count = int(os.environ.get("SNOWEMU_TEST_DAMAGED", 400))
    for _ in range(count):
        damaged = list(pieces)
        for _ in range(chance.randint(1, 3)):
            place = chance.randrange(len(damaged))
            damaged[place : place + chance.randint(0, 2)] = chance.choices(junk, k=chance.randint(0, 2))
        try:
            read("".join(damaged)).to_yaml()
        except ScenarioError as error:
            assert re.search(r"s\.yml, line \d+: ", str(error))
            refused += 1
    assert count / 4 < refused < count
