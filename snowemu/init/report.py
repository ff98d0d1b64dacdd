"""What `snowemu init` says when it ends."""

from __future__ import annotations

import os
import shlex
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from snowemu.init.blockers import Blocker, Cause
from snowemu.init.initialization import Summary
from snowemu.init.outcome import FailedTest
from snowemu.init.profiles_file import TARGET_NAME
from snowemu.output.terminal import counted
from snowemu.project.profiles import Location

_MOST_LINES = 5
_WIDEST_LINE = 200
_HEADINGS = {
    Cause.VARIABLE: "Environment variables that are not set. Export each one.",
    Cause.PACKAGE: "Packages that are not installed. Run `dbt deps`.",
    Cause.REQUIREMENT: "Extras and Python packages that are not installed. Run `pip install {requirements}`.",
    Cause.STAGE: "Buckets that no folder stands in for. Add each to the target's `stages`.",
    Cause.FEATURE: "Features that snowemu refuses. Branch on `target.emulator`, or leave the nodes out.",
    Cause.ERROR: "Other errors. If a guessed column is the cause, correct it in {sources}.",
}
_ALWAYS_IN_FULL = (Cause.VARIABLE, Cause.PACKAGE, Cause.REQUIREMENT)


class Report:
    def __init__(self, summary: Summary, location: Location, *, verbose: bool) -> None:
        self._summary = summary
        self._location = location
        self._verbose = verbose

    def sections(self) -> list[tuple[str, list[str]]]:
        """The heading and the lines of each that has something to say."""
        sections = {
            "Added": list(self._added()) or ["Nothing new."],
            "Assumed": self._cut(self._summary.assumptions, most=2 * _MOST_LINES),
            "Trial build": list(self._trial()),
            "In the way": list(self._in_the_way()),
            "Next": list(self._next_commands()),
        }
        return [(heading, lines) for heading, lines in sections.items() if lines]

    def _added(self) -> Iterator[str]:
        summary = self._summary
        if target := summary.new_target:
            names = ", ".join(
                f"{key} {value}" for key, value in target.items() if key not in ("type", "threads")
            )
            yield f"The target {TARGET_NAME} to {_shown(summary.profiles)}, with {names}."
        if additions := summary.additions:
            counts = {
                "table": len(additions.tables),
                "column": sum(map(len, additions.columns.values())),
                "example row": sum(map(len, additions.examples.values())),
            }
            listed = ", ".join(counted(count, noun) for noun, count in counts.items() if count)
            yield f"To {_shown(summary.sources)}, {listed}:"
            yield from _indented(self._cut(additions.lines()))

    def _trial(self) -> Iterator[str]:
        outcome = self._summary.outcome
        if outcome is None:
            yield "None, as dbt cannot parse the project yet."
            return
        yield f"{outcome.built:,} of {counted(outcome.models, 'model')} built."
        if outcome.on_generated:
            share = 100 * outcome.with_rows // outcome.on_generated
            yield (
                f"{outcome.with_rows:,} of the {outcome.on_generated:,} that depend on generated sources "
                f"got rows ({share}%)."
            )
        if outcome.tests:
            warnings = f", and {outcome.warned:,} only warned" if outcome.warned else ""
            yield f"{outcome.passed:,} of {counted(outcome.tests, 'data test')} passed{warnings}."
        if outcome.empty:
            yield f"No row gets through these. An example row in {self._summary.sources.name} can mend that."
            lines = [
                f"{_name(model.node_id)} empties {counted(len(model.emptied), 'model')}: {model.cause}"
                for model in sorted(outcome.empty, key=lambda model: (-len(model.emptied), model.node_id))
            ]
            yield from _indented(self._cut(lines, shorten=True))

    def _in_the_way(self) -> Iterator[str]:
        for cause, heading in _HEADINGS.items():
            blockers = [blocker for blocker in self._summary.blockers if blocker.cause is cause]
            if not blockers:
                continue
            blockers.sort(key=lambda blocker: (-len(blocker.blocked or ()), blocker.subject))
            lines = [self._described(blocker) for blocker in blockers]
            if cause is Cause.ERROR and self._summary.outcome is None:
                yield from lines
                continue
            requirements = " ".join(f'"{blocker.subject}"' for blocker in blockers)
            yield heading.format(requirements=requirements, sources=self._summary.sources.name)
            yield from _indented(lines if cause in _ALWAYS_IN_FULL else self._cut(lines, shorten=True))
        if failed := self._failed_tests():
            file_name = self._summary.sources.name
            yield f"Tests that fail. If generated rows are the cause, mend them in {file_name}."
            lines = [
                f"{_test_name(test)} ({test.result}) blocks {counted(len(test.skipped), 'node')}"
                for test in failed
            ]
            yield from _indented(self._cut(lines, shorten=True))

    def _failed_tests(self) -> list[FailedTest]:
        failed = self._summary.outcome.failed_tests if self._summary.outcome else []
        return sorted(failed, key=lambda test: (-len(test.skipped), test.node_id))

    def _described(self, blocker: Blocker) -> str:
        subject = " ".join(blocker.subject.split())
        if blocker.blocked is None:
            blocks_all = self._summary.outcome is None and blocker.cause is not Cause.ERROR
            return f"{subject} blocks every node" if blocks_all else subject
        blocks = f"blocks {counted(len(blocker.blocked), 'node')}"
        if blocker.cause not in (Cause.FEATURE, Cause.ERROR):
            return f"{subject} {blocks}"
        shown = blocker.failing if self._verbose else blocker.failing[:1]
        where = ", ".join(map(_name, shown))
        if others := len(blocker.failing) - len(shown):
            where += f" and {others:,} more"
        return f"{where} ({blocks}): {subject}"

    def _next_commands(self) -> Iterator[str]:
        summary = self._summary
        causes = {blocker.cause for blocker in summary.blockers}
        places = _place_options(self._location)
        if Cause.PACKAGE in causes:
            yield shlex.join(["dbt", "deps", *places])
        if summary.outcome is None or causes.intersection(_ALWAYS_IN_FULL):
            yield shlex.join(["snowemu", "init", *places]) + "  # once that is mended"
        command = ["dbt", "build", "--target", TARGET_NAME, *places]
        if summary.has_default_selector:  # it may leave out models that others read
            command += ["--select", "fqn:*"]
        if names := ", ".join(summary.for_other_versions):
            command.append("--no-version-check")
            yield shlex.join(command) + f"  # for the require-dbt-version of {names}"
        else:
            yield shlex.join(command)
        failed = self._failed_tests()
        if len(failed) > _MOST_LINES:
            yield shlex.join([*command, "--exclude-resource-type", "test"]) + "  # or without the tests"
        elif failed:
            yield shlex.join([*command, "--exclude", *map(_test_name, failed)]) + "  # or without what fails"

    def _cut(self, lines: Sequence[str], *, most: int = _MOST_LINES, shorten: bool = False) -> list[str]:
        if self._verbose:
            return list(lines)
        kept = lines if len(lines) <= most + 1 else lines[:most]
        shown = [textwrap.shorten(line, _WIDEST_LINE) if shorten else line for line in kept]
        if left := len(lines) - len(kept):
            shown.append(f"and {left:,} more, which --verbose lists")
        return shown


def _place_options(location: Location) -> list[str]:
    """What dbt must be told, from the current folder, to find the same project and profile."""
    here = Path.cwd()
    project = next(
        (folder for folder in (here, *here.parents) if (folder / "dbt_project.yml").exists()), here
    )
    profiles = here if (here / "profiles.yml").exists() else Path.home() / ".dbt"
    options = []
    for option, variable, usual, wanted in (
        ("--project-dir", "DBT_PROJECT_DIR", project, location.project),
        ("--profiles-dir", "DBT_PROFILES_DIR", profiles, location.profiles),
    ):
        if Path(os.environ.get(variable) or usual).resolve() != wanted.resolve():
            options += [option, _shown(wanted)]
    return options


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _name(node_id: str) -> str:
    """`orders` for `model.shop.orders`."""
    return node_id.split(".", 2)[-1]


def _test_name(test: FailedTest) -> str:
    """Without the hash that ends the id of a generic test."""
    return _name(test.node_id).partition(".")[0]


def _shown(path: Path) -> str:
    here = Path.cwd().resolve()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)
