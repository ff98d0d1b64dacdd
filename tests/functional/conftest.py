"""Points dbt's test fixtures at an in-memory account, one for each test class."""

import gc
import json
import sys
from collections import namedtuple

import pytest
from dbt.adapters.factory import reset_adapters
from dbt.deprecations import reset_deprecations
from dbt.tests.fixtures.project import *  # noqa: F403 (as a plugin it would load dbt for every test)
from dbt.tests.util import run_dbt, write_file
from dbt_common.behavior_flags import BehaviorFlagRendered

import snowemu

ModelRun = namedtuple("ModelRun", "result warnings")


@pytest.fixture(scope="module", autouse=True)
def quicker_dbt():
    """Spares each command its debug log, most garbage collection, and `json.dump`'s slow way to one text."""
    thresholds = gc.get_threshold()
    gc.set_threshold(100_000)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DBT_LOG_LEVEL_FILE", "none")
        patch.setattr(json, "dump", lambda value, file, **options: file.write(json.dumps(value, **options)))
        yield
    gc.set_threshold(*thresholds)


@pytest.fixture(scope="session", autouse=True)
def quick_behavior_flags():
    """dbt inspects the stack to name each flag's source, which under xdist is most of a test's time."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(BehaviorFlagRendered, "_default_source", staticmethod(lambda: "dbt"))
        yield


@pytest.fixture(scope="module", autouse=True)
def no_arguments_of_pytest():
    """dbt reads the process's arguments too, and would take pytest's `-m` for its own deprecated flag."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", sys.argv[:1])
        yield


@pytest.fixture(scope="class", autouse=True)
def no_earlier_adapter():
    """dbt's fixtures would reuse the adapter, and so the account, of the last command that a test ran."""
    reset_adapters()


@pytest.fixture(scope="class")
def account_path(prefix):
    return f":memory:{prefix}"


@pytest.fixture(scope="class")
def account(account_path, unique_schema):
    """A session in the test's schema. It also keeps the account alive from one dbt command to the next."""
    with snowemu.connect(account_path, "ANALYTICS", unique_schema) as connection:
        yield connection


@pytest.fixture(scope="class")
def query(account):
    return lambda sql: account.cursor().execute(sql).fetchall()


@pytest.fixture(scope="class")
def dbt_profile_target(account, account_path):
    return {"type": "snowemu", "path": account_path, "database": "ANALYTICS", "user": "SNOWEMU", "threads": 2}


@pytest.fixture(scope="class")
def logs_dir(tmp_path_factory):
    """In place of dbt's fixture, which writes into the repository."""
    directory = str(tmp_path_factory.mktemp("logs"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DBT_LOG_PATH", directory)
        yield directory


@pytest.fixture
def run_model(project):
    """Saves SQL as a model with the given config, runs it, and returns its result and dbt's warnings."""

    def run(name, sql, *arguments, succeeds=True, **config):
        settings = ", ".join(f"{key}={value!r}" for key, value in config.items())
        header = f"{{{{ config({settings}) }}}}\n" if config else ""
        write_file(header + sql, project.project_root, "models", f"{name}.sql")
        warnings = []

        def collect(event):
            if event.info.level == "warn":
                warnings.append(event.info.msg)

        [result] = run_dbt(["run", "--select", name, *arguments], succeeds, [collect])
        return ModelRun(result, "\n".join(warnings))

    return run


@pytest.fixture(scope="class")
def show(account):
    """The one row of a SHOW command, by column name."""

    def row(what):
        cursor = account.cursor().execute(f"show {what}")
        [values] = cursor.fetchall()
        return {column.name: value for column, value in zip(cursor.description, values, strict=True)}

    return row


@pytest.fixture(autouse=True)
def no_earlier_deprecations():
    """dbt counts them for the whole process, so `--warn-error` would fail on those of another test."""
    reset_deprecations()
