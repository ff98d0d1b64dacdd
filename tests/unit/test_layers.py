"""Imports point one way, as docs/architecture.md lays out."""

import ast
import graphlib
import importlib.metadata
import re
import sys
from collections import defaultdict
from pathlib import Path

from snowemu import engine

ROOT = Path(__file__).parents[2]
TOP_DOWN = (
    "__main__ pytest_plugin",
    "cli worker",
    "testing",
    "compare impact init",
    "diff scenario",
    "scratch",
    "dbt",
    "sources",
    "files output project",
    "__init__",
    "server",
    "client",
    "engine.__init__",
    "engine.attachment",
    "engine.tools engine.account_pool engine.account_draft",
    "engine.session",
    "engine.assembly",
    "engine.hazards engine.purging",
    "engine.features",
    "engine.statements engine.metadata",
    "engine.runtime",
    "engine.compiler",
    "engine.parser",
    "engine.catalog",
    "engine.storage",
    "engine.values",
    "engine.base",
    "collector fine_times stack waiting",
    "exceptions version",
)
"""A part imports only from the lines below its own."""
DEPTH = {part: depth for depth, layer in enumerate(TOP_DOWN) for part in layer.split()}


def file_of(module):
    """The file of one of our modules, from the root and without its suffix. None for any other name."""
    path = Path(*module.split("."))
    for candidate in (path, path / "__init__"):
        if (ROOT / f"{candidate}.py").is_file():
            return candidate
    return None


def imported_names():
    """Each import as the importing file and a dotted name, which ends in a module or in one of its names."""
    for file in [*ROOT.glob("snowemu/**/*.py"), *ROOT.glob("dbt*/**/*.py")]:
        importer = file.relative_to(ROOT).with_suffix("")
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((importer, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((importer, f"{node.module}.{alias.name}") for alias in node.names)


NAMES = list(imported_names())
OUR_PACKAGES = ("snowemu", "dbt.adapters.snowemu", "dbt.include.snowemu")
IMPORTS = [
    (importer, file_of(name) or file_of(name.rpartition(".")[0]))
    for importer, name in NAMES
    if name.startswith(OUR_PACKAGES)
]
"""Each import of our own code, as a pair of files."""


def part_of(file):
    if file.parts[0].startswith("dbt"):
        return "dbt"
    return ".".join(file.parts[1:3]) if file.parts[1] == "engine" else file.parts[1]


def test_imports_point_downwards():
    upwards = []
    for importer, imported in IMPORTS:
        upper, lower = part_of(importer), part_of(imported)
        if upper != lower and DEPTH[upper] >= DEPTH[lower]:
            upwards.append(f"{importer} imports {imported}")
    assert upwards == []


def test_features_form_no_cycle():
    needs = defaultdict(set)
    for importer, imported in IMPORTS:
        if part_of(importer) == part_of(imported) == "engine.features":
            feature, other = importer.parts[3], imported.parts[3]
            if feature != other:
                needs[feature].add(other)
    order = list(graphlib.TopologicalSorter(needs).static_order())  # raises, and names the cycle
    assert order.index("streams") < order.index("tasks")


def test_only_the_project_package_uses_the_internals_of_dbt():
    """The adapter may also use what dbt offers to adapters and plugins, and no other part may use dbt."""
    offered = ("dbt.adapters.", "dbt_common.", "dbt.plugins.manager.dbtPlugin")
    trespasses = []
    for importer, name in NAMES:
        part = part_of(importer)
        if part == "project" or name.startswith(OUR_PACKAGES):
            continue
        if part == "dbt":
            is_offered = name.startswith(offered) and not name.startswith("dbt.adapters.factory")
            is_allowed = is_offered or not name.startswith(("dbt", "click"))
        else:
            is_allowed = not name.startswith("dbt")
        if not is_allowed:
            trespasses.append(f"{importer} imports {name}")
    assert trespasses == []


def test_every_imported_package_is_declared():
    def normalized(distribution):
        return re.sub(r"[-_.]+", "-", distribution).lower()

    pyproject = (ROOT / "pyproject.toml").read_text("utf-8")
    for_users = pyproject[pyproject.index("\ndependencies = [") : pyproject.index("\ndev = [")]
    declared = set(map(normalized, re.findall(r'"([\w.-]+)', for_users)))
    # Only pytest itself loads the plugin that imports it.
    packages = {name.partition(".")[0] for _, name in NAMES}
    packages -= {*sys.stdlib_module_names, "snowemu", "pytest"}
    providers = importlib.metadata.packages_distributions()
    # Python finds no provider for a package that is one compiled module.
    undeclared = [
        name for name in packages if declared.isdisjoint(map(normalized, providers.get(name, [name])))
    ]
    assert undeclared == []


def test_code_outside_the_engine_uses_only_its_public_names():
    public = {"snowemu.engine", *(f"snowemu.engine.{name}" for name in engine.__all__)}
    trespasses = [
        f"{importer} imports {name}"
        for importer, name in NAMES
        if name.startswith("snowemu.engine") and name not in public and importer.parts[1] != "engine"
    ]
    assert trespasses == []
