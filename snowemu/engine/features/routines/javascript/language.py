"""Checks JavaScript routines, and loads them into a worker.

https://docs.snowflake.com/en/developer-guide/udf/javascript/udf-javascript-introduction
"""

from __future__ import annotations

import importlib.util
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from snowemu.engine.base import errors
from snowemu.engine.catalog.routines import Function, Procedure, Routine
from snowemu.engine.compiler.expr import Literal
from snowemu.engine.features.routines import languages, workers
from snowemu.engine.features.routines.javascript.conversions import FORMS
from snowemu.engine.features.routines.javascript.handler import JavaScriptHandler
from snowemu.engine.features.routines.languages import Batch
from snowemu.engine.runtime.context import Context
from snowemu.engine.values.types import Kind

_PROGRAM = "snowemu.worker.javascript.program"
_LACKING = (Kind.NUMBER, Kind.TIME)
_RESERVED_WORDS = """await break case catch class const continue debugger default delete do else enum export
    extends false finally for function if implements import in instanceof interface let new null package
    private protected public return static super switch this throw true try typeof var void while with
    yield"""


class JavaScript:
    def check(self, context: Context, routine: Routine) -> None:
        """As on Snowflake, the code is not compiled until it is called. So creating it needs no extra."""
        signature = routine.signature
        declared = [each.type for each in signature.arguments]
        if signature.returns:
            declared.append(signature.returns)
        elif isinstance(routine, Procedure):
            message = "A procedure in LANGUAGE JAVASCRIPT cannot return a table."
            raise errors.compilation_error(None, "42601", message)
        for data_type in declared:
            if data_type.kind in _LACKING or data_type.is_structured:
                message = (
                    f"Language JAVASCRIPT does not support type '{data_type}' for argument or return type."
                )
                raise errors.sql_error(None, "42601", message)
        if not _is_identifier(routine.name):
            raise errors.sql_error(None, "42601", f"Invalid UDF function name: '{routine.name}'")
        if invalid := [each.name for each in signature.arguments if not _is_identifier(each.name)]:
            raise errors.sql_error(None, "42601", f"Invalid argument name(s): '{', '.join(invalid)}'")

    @contextmanager
    def load(self, context: Context, function: Function | Procedure) -> Iterator[JavaScriptHandler]:
        _check_callable(function)
        with workers.leased(_PROGRAM, context.session.interruption) as worker:
            yield JavaScriptHandler(context, function, worker)

    def run_procedure(self, context: Context, procedure: Procedure, arguments: Sequence[Any]) -> Literal:
        self.check(context, procedure)  # an anonymous one has had no CREATE
        assert procedure.signature.returns is not None
        with self.load(context, procedure) as handler:
            [result] = handler.scalar(Batch([[each] for each in arguments], 1))
        return Literal(result, procedure.signature.returns)


languages.LANGUAGES["JAVASCRIPT"] = JavaScript()


def _is_identifier(name: str) -> bool:
    return name.replace("$", "_").isidentifier() and name not in _RESERVED_WORDS.split()


def _check_callable(routine: Routine) -> None:
    if importlib.util.find_spec("quickjs") is None:
        raise errors.not_installed(
            "snowemu does not support JavaScript routines without its `javascript` extra. "
            'Run `pip install "dbt-snowemu[javascript]"`.',
            "dbt-snowemu[javascript]",
        )
    signature = routine.signature
    columns = [data_type for _, data_type in signature.columns]
    for data_type in columns:
        if data_type.kind in _LACKING or data_type.is_structured:
            message = f"Snowflake type {data_type} is not supported in function {routine.name}"
            raise errors.sql_error(None, "42601", message)
    for declared in [*(each.type for each in signature.arguments), signature.returns, *columns]:
        if declared and declared.kind not in FORMS:
            raise errors.not_supported(f"{declared} in JavaScript")
