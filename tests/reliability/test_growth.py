"""What would take all the memory is done in little of it, or refused.

The statements run in one process that ends itself at 2 GB, so a fault harms no other.
"""

import json
import subprocess
import sys

import pytest

CAPPED = """
import json, os, pathlib, sys, threading, time, snowemu

def keep_under_the_cap():
    while int(pathlib.Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") < 2e9:
        time.sleep(0.02)
    print('"passed the cap"', flush=True)
    os._exit(1)

threading.Thread(target=keep_under_the_cap, daemon=True).start()
for line in sys.stdin:
    with snowemu.connect(engine_threads=2) as connection:
        try:
            answer = [str(value) for value in connection.execute_string(json.loads(line))[-1].fetchone()]
        except snowemu.Error as error:
            answer = str(error)
    print(json.dumps(answer), flush=True)
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the cap reads /proc")


def rows(count):
    return f"table(generator(rowcount => {count}))"


def doubled(first, doubling):
    step = f"select n + 1, {doubling} from r where n < 40"
    return f"with r (n, v) as (select 1, {first} union all {step}) select count(*) from r"


DEEP = "parse_json(repeat('[', 30000) || repeat(']', 30000))"
RING = f"create table t as select seq4() % 70 as id, (seq4() + 1) % 70 as parent from {rows(140)};"
REFUSED = {
    "a doubling ||": (doubled("repeat('x', 70000)", "v || v"), "100078 (22000): String 'xxx"),
    "|| of binary values": (
        "select length(v || v) from (select to_binary(repeat('x', 40000000), 'utf-8') as v)",
        "is too long and would be truncated in 'CONCAT'",
    ),
    "REPLACE": (
        f"select length(replace(repeat('x', 9000000), 'x', '{'y' * 16}'))",
        "String '(REPLACE result)' is too long",
    ),
    "a doubling array": (doubled("[repeat('x', 70000)]", "[v, v]"), "100082 (22000): Max LOB size"),
    "LISTAGG": (
        f"select length(listagg(repeat('x', 1000))) from {rows(135_000)}",
        "100078 (22000): String '(LISTAGG result)' is too long",
    ),
    "ARRAY_AGG": (
        f"select array_size(array_agg(repeat('x', 1000))) from {rows(135_000)}",
        "Result array of ARRAY_AGG is too large",
    ),
    "a cycle with a path": (
        f"{RING} select sys_connect_by_path(id, ' > ') from (select distinct * from t) "
        "start with id = 0 connect by id = prior parent",
        "the data has a cycle",
    ),
    "a long cycle whose rows multiply": (
        f"{RING} with r as (select 0 as id union all select parent from r join t using (id)) "
        "select count(*) from r",
        "rows in a round of a recursion",
    ),
    "a sorted result": (
        f"select uuid_string() from {rows(1e10)} order by 1",
        "100,000,000 values in a result",
    ),
    "a cross join": (
        f"create table t as select uuid_string() as u from {rows(20_000)}; select * from t a, t b order by 1",
        "100,000,000 values in a result",
    ),
    "printing deep JSON": (f"select {DEEP}", "indentation"),
    "flattening deep JSON": (
        f"select count(*) from table(flatten({DEEP}, recursive => true))",
        "a recursive FLATTEN finds in one document",
    ),
}

USERS = f"create table t as select seq4() % 2 as g, 'u' || seq4() as u from {rows(40_000)};"
ANSWERED = {
    "the longest text": (
        f"select length(v || v) from (select repeat('x', {2**26} + seq4()) as v from {rows(1)})",
        [2**27],
    ),
    "recursive FLATTEN": (
        f"create table t as select {{'data': array_agg({{'id': seq4(), 'tags': ['a', 'b']}})}} as v "
        f"from {rows(10_000)};"
        "select count(distinct f.path), count_if(f.this = ['a', 'b']) "
        "from t, lateral flatten(v, recursive => true) f where f.path like '%tags%'",
        [30_000, 20_000],
    ),
    "aggregates over windows": (
        f"{USERS} select min(a), min(b), min(c), min(d), max(e) from (select "
        "array_size(array_agg(distinct u) over (partition by g)) a, "
        "array_size(array_unique_agg(u) over ()) b, "
        "length(listagg(distinct g, ',') over ()) c, "
        "array_size(object_keys(object_agg(u, g) over (partition by g))) d, "
        "(array_agg(g) within group (order by g desc) over ())[0] e from t)",
        [20_000, 40_000, 3, 20_000, 1],
    ),
    "a few distinct values among many": (
        "select array_agg(distinct v) within group (order by v desc)[0]::text = 2 || repeat('x', 999) "
        f"from (select seq4() % 3 || repeat('x', 999) as v from {rows(1_000_000)})",
        [True],
    ),
    "unloading": (
        f"copy into @~/out from (select repeat('x', 999) from {rows(200_000)}) max_file_size = 400000;"
        'select "rows_unloaded", "input_bytes" from table(result_scan(last_query_id()))',
        [200_000, 200_000_000],
    ),
}


@pytest.fixture(scope="module")
def capped():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", CAPPED], **pipes) as process:

        def run(script):
            print(json.dumps(script), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield run
        process.kill()


@pytest.mark.parametrize(("script", "message"), REFUSED.values(), ids=REFUSED)
def test_refused(capped, script, message):
    assert message in capped(script)


@pytest.mark.parametrize(("script", "row"), ANSWERED.values(), ids=ANSWERED)
def test_answered(capped, script, row):
    assert capped(script) == list(map(str, row))
