"""`dbt build` of 200 nodes through `snowemu serve`, by dbt-snowflake and by Fusion, against the adapter.

The server runs on threads of this process, which is otherwise idle, so that `--cpu` counts it.
"""

import compileall
import os
import secrets
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

import harness
import sample_project

import snowemu
from snowemu.collector import rare_collections
from snowemu.server import Server

OFFLINE = {
    "DO_NOT_TRACK": "1",
    "SNOWFLAKE_DISABLE_PLATFORM_DETECTION": "true",
    "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
    "DBT_DISABLE_VERSION_CHECK": "1",
    "DBT_SKIP_REMOTE_LICENSE": "1",
    "DBT_LOAD_STANDARD_SNOWFLAKE_DRIVER": "1",
    "NO_PROXY": "127.0.0.1",
}
IN_PROCESS = "adapter"
RUNS = ("first run", "rerun")


def serve(root, cleanup):
    password = secrets.token_hex()
    holder = cleanup.enter_context(snowemu.connect(root / "analytics.duckdb"))
    server = cleanup.enter_context(Server(holder, password))
    address = {"host": "127.0.0.1", "port": server.port, "protocol": "http"}
    login = {"account": "snowemu", "user": "snowemu", "password": password, "warehouse": "compute_wh"}
    sample_project.write_profile(root, type="snowflake", **address, **login)


def totals(root):
    with snowemu.connect(root / "analytics.duckdb") as connection:
        return harness.rows(connection.cursor(), sample_project.TOTALS)


def build(timer, root, program):
    """The seconds that it takes, and the CPU seconds of dbt's process alone."""
    before = harness.children_cpu_time()
    seconds = harness.seconds(timer, sample_project.build, root, program)
    return seconds, harness.children_cpu_time() - before


def one_round(arguments, programs, samples):
    with harness.scratch_folder() as folder, ExitStack() as cleanup:
        for name in programs:
            sample_project.write(folder / name, "snowemu", arguments.areas)
            if name != IN_PROCESS:
                serve(folder / name, cleanup)
        for run in RUNS:
            for name, program in programs.items():
                samples[run, name].append(build(arguments.timer, folder / name, program))
        for name in programs:
            harness.require_same(name, totals(folder / name), totals(folder / IN_PROCESS))


@rare_collections()  # as in `snowemu serve`
def main():
    parser = harness.options(__doc__, rounds=4)
    parser.add_argument("--fusion", type=Path, required=True, help="its dbt command")
    parser.add_argument("--areas", type=int, default=sample_project.AREAS, help="of eight nodes each")
    arguments = parser.parse_args()
    os.environ.update(OFFLINE)
    compileall.compile_dir(Path(snowemu.__file__).parent, quiet=1)  # as pip did for dbt-snowflake

    core = sample_project.DBT_CORE
    programs = {IN_PROCESS: core, "dbt-snowflake": core, "fusion": arguments.fusion.absolute()}
    samples = defaultdict(list)
    for _ in range(arguments.rounds):
        one_round(arguments, programs, samples)
        programs = dict(reversed(programs.items()))

    for run in RUNS:
        in_process, in_process_cpu = harness.medians(samples[run, IN_PROCESS])
        served, own_cpu = harness.medians(samples[run, "dbt-snowflake"])
        fusion, _ = harness.medians(samples[run, "fusion"])
        harness.report(f"dbt-snowflake, served, {run}", served, in_process, "the adapter", target=1.25)
        harness.report("  CPU without the server", own_cpu, in_process_cpu, "the adapter")
        harness.report(f"Fusion, served, {run}", fusion, served, "dbt-snowflake")
        harness.report(f"Fusion, served, {run}", fusion, in_process, "the adapter")


if __name__ == "__main__":
    main()
