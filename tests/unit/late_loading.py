"""Run by `test_assembly.py` in a new process, where most of the engine has yet to be imported."""

import inspect
import json
import sys
from concurrent.futures import ThreadPoolExecutor

import snowemu
from snowemu.engine.base import loading
from snowemu.engine.base.registry import ByType, Registry

PLAIN = (
    "create table t as select 1 as a, ' x' as b",
    "create or replace view v as select a + 1 as a, trim(b) as b from t where a is not null",
    "insert into t select * from v",
    "update t set a = 3",
    "select * from v join t using (a)",
)
OF_THREADS = (
    "select to_char(0, 'FM00')",
    "select upper(parse_json('[\"a\"]')[0]::text)",
    "select count(*) from table(information_schema.task_history())",
    "begin return 1 + 1; end",
)
registrations = []


def noting(register):
    def note(table, *arguments):
        frame = inspect.currentframe()
        while frame.f_code.co_name != "<module>":
            frame = frame.f_back
        registrations.append((frame.f_globals["__name__"].removeprefix("snowemu.engine."), table.places))
        return register(table, *arguments)

    return note


def answer(sql):
    with snowemu.connect() as connection:
        return str(connection.cursor().execute(sql).fetchone()[0])


Registry.__setitem__ = noting(Registry.__setitem__)
ByType._add = noting(ByType._add)

with snowemu.connect() as connection:
    for sql in PLAIN:
        connection.cursor().execute(sql).fetchall()
report = {"after plain statements": list(sys.modules)}
with ThreadPoolExecutor(len(OF_THREADS)) as threads:
    report["answers of threads"] = list(threads.map(answer, OF_THREADS))
loading.load_all()
report["registrations"] = len(registrations)
report["misplaced"] = [module for module, places in registrations if not module.startswith(places)]
print(json.dumps(report))
