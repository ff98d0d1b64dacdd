"""TPC-H's 22 queries against plain DuckDB, on the folder that tpch_export.py wrote."""

import functools
import itertools
import math
import re
import statistics
from decimal import Decimal
from pathlib import Path

import duckdb
import harness

import snowemu
from snowemu.files.load import load


def in_snowflake_sql(query):
    """Snowflake has no SUBSTRING(x FROM a FOR b), and spells intervals its own way. DuckDB runs this too."""
    query = re.sub(r"substring\((\w+) FROM (\d+) FOR (\d+)\)", r"substring(\1, \2, \3)", query)
    return re.sub(r"INTERVAL '(\d+)' (\w+)", r"INTERVAL '\1 \2'", query)


def same_value(ours, theirs):
    """DuckDB divides as doubles, where Snowflake rounds to six or more decimal places."""
    if isinstance(theirs, float) and isinstance(ours, Decimal):
        return math.isclose(ours, theirs, rel_tol=1e-12, abs_tol=1e-6)
    return ours == theirs


def check(name, ours, theirs):
    harness.require_same(f"{name}, rows", len(ours), len(theirs))
    for our_row, their_row in zip(ours, theirs, strict=True):
        if not all(map(same_value, our_row, their_row)):
            harness.require_same(name, our_row, their_row)


def as_new_text(cursor, query, numbers):
    """snowemu parses and binds a repeated text only once."""
    harness.rows(cursor, f"{query} -- {next(numbers)}")


def main():
    parser = harness.options(__doc__, rounds=9)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    with (
        harness.scratch_folder() as folder,
        snowemu.connect(folder / "account.duckdb") as ours,
        duckdb.connect(folder / "plain.duckdb") as plain,
    ):
        for path in arguments.folder.glob("*.parquet"):
            load(ours, path.stem, [path])
            plain.read_parquet(str(path)).create(path.stem)
        times = []
        for path in sorted(arguments.folder.glob("q*.sql")):
            query = in_snowflake_sql(path.read_text())
            runs = [functools.partial(harness.rows, engine, query) for engine in (ours.cursor(), plain)]
            check(path.stem, *(run() for run in runs))
            first_time = functools.partial(as_new_text, ours.cursor(), query, itertools.count())
            times.append(harness.in_turns(arguments, *runs, first_time))
            harness.report(f"  {path.stem}", *times[-1][:2], "DuckDB")
    repeated, theirs, new = map(statistics.geometric_mean, zip(*times, strict=True))
    harness.report("TPC-H, geometric mean", repeated, theirs, "DuckDB", target=1.15)
    harness.report("TPC-H, each text new", new, theirs, "DuckDB")


if __name__ == "__main__":
    main()
