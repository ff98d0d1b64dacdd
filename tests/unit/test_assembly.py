"""The assembly names every module that registers something, and loading them late changes no answer."""

import ast
import json
import subprocess
import sys
from pathlib import Path

import pytest

from snowemu import engine
from snowemu.engine import assembly
from snowemu.engine.base import loading
from snowemu.engine.catalog.relations import Table
from snowemu.engine.compiler import registry
from snowemu.engine.compiler.conversions.casts import converts
from snowemu.engine.metadata.show import shows
from snowemu.engine.metadata.system_views import account_view, information_schema
from snowemu.engine.parser.grammar import parses
from snowemu.engine.parser.statements.objects import Drop
from snowemu.engine.runtime.creation import drop_object
from snowemu.engine.runtime.dispatch import handles, prepares
from snowemu.engine.runtime.extensions import account_function
from snowemu.engine.runtime.hooks import Deferred
from snowemu.engine.values.types import Kind

ENGINE = Path(assembly.__file__).parent
MODULES = {
    ".".join(file.relative_to(ENGINE.parents[1]).with_suffix("").parts): ast.parse(file.read_text("utf-8"))
    for file in ENGINE.rglob("*.py")
}
PLAIN_DECORATORS = (
    "contextmanager",
    "functools.",
    "by_type",
    "dataclass_transform",
    "overload",
    "recursive",
    "roomy",
    "stack.",
)


def registers(statement):
    """Whether a statement at the top of a module does more than define a name."""
    match statement:
        case ast.FunctionDef(decorator_list=decorators):
            return any(not ast.unparse(decorator).startswith(PLAIN_DECORATORS) for decorator in decorators)
        case ast.ClassDef(body=body):  # a kind of catalog object
            return any(ast.unparse(line).startswith(("kind = '", "kind: ClassVar[str] =")) for line in body)
        case ast.Expr(value=ast.Call(func=function)):
            return not ast.unparse(function).endswith(("keep_default", "put_off"))
        case ast.For() | ast.Assign(targets=[ast.Subscript()]):
            return True
    return False


def test_every_module_that_registers_something_is_listed_by_the_assembly():
    imports = [node for node in MODULES[assembly.__name__].body if isinstance(node, ast.Import)]
    listed = {node.names[0].name for node in imports}
    listed |= {f"snowemu.engine.{name}" for name in assembly.COMMON + assembly.OTHERS}
    registering = {name for name, tree in MODULES.items() if any(map(registers, tree.body))}
    assert registering - listed == set()


@pytest.mark.parametrize(
    "decorator",
    [
        registry.function("UPPER", args=1),
        registry.table_function("FLATTEN"),
        converts([Kind.TEXT], [Kind.DATE]),
        parses("COMMIT"),
        handles(Drop),
        prepares(Drop),
        account_function("UPPER", args=1),
        shows("TABLES"),
        information_schema("TABLES"),
        account_view("SNOWEMU.OUTBOX"),
        drop_object.register(Table),
    ],
    ids=lambda decorator: decorator.__qualname__.partition(".")[0],
)
def test_a_second_rule_for_one_key_is_refused(decorator):
    loading.load_all()
    with pytest.raises(ValueError, match="registered twice"):
        decorator(lambda: None)


def test_every_name_that_is_loaded_late_exists():
    hooks = [*vars(assembly.HOOKS).values(), *vars(assembly.HOOKS.name_lookups).values()]
    for group in hooks:
        for hook in group if isinstance(group, tuple) else [group]:
            assert not isinstance(hook, Deferred) or callable(hook.target)
    assert [name for name in engine.__all__ if not hasattr(engine, name)] == []


@pytest.fixture(scope="module")
def new_process():
    script = Path(__file__).with_name("late_loading.py")
    return json.loads(subprocess.run([sys.executable, script], check=True, stdout=subprocess.PIPE).stdout)


def test_each_rule_is_registered_where_its_table_looks_for_it(new_process):
    assert new_process["registrations"] > 500
    assert new_process["misplaced"] == []


def test_plain_statements_load_no_feature_that_they_do_not_use(new_process):
    unused = ("features.tasks", "features.dynamic_tables", "features.alerts", "sqlglot", "rich", "pyarrow")
    loaded = [name.removeprefix("snowemu.engine.") for name in new_process["after plain statements"]]
    assert "statements.views" in loaded
    assert [name for name in loaded if name.startswith(unused)] == []


def test_threads_that_each_need_more_of_the_engine_get_their_answers(new_process):
    assert new_process["answers of threads"] == ["00", "A", "0", "2"]
