"""Built-in functions that a Python library computes. Their rows cross from DuckDB in batches."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

from snowemu.engine.compiler import expr
from snowemu.engine.compiler.environment import Environment
from snowemu.engine.compiler.expr import Expr
from snowemu.engine.values.types import DataType, Kind

OfColumns = Callable[..., Sequence[Any]]
"""A function of a list for each argument, which gives a result for each row."""

_CARRIERS = {
    Kind.FLOAT: ("DOUBLE", "double"),
    Kind.NUMBER: ("BIGINT", "int64"),
    Kind.BOOLEAN: ("BOOLEAN", "bool"),
    Kind.BINARY: ("BLOB", "large_binary"),
}
"""The types of a result in DuckDB and in Arrow. Any other kind travels as its stored text."""
_TEXT_CARRIER = ("VARCHAR", "large_string")


def in_batches(
    env: Environment,
    function: OfColumns,
    *arguments: Expr,
    returns: DataType,
    optional: Sequence[Expr] = (),
    volatile: bool = False,
) -> expr.Call:
    """A call of the function. A NULL argument gives NULL, but the optional ones that follow may be NULL."""
    duckdb_type, arrow_type = _CARRIERS.get(returns.kind, _TEXT_CARRIER)
    callback = _callback(function, len(arguments), arrow_type)
    name = env.batch_function(callback, duckdb_type, volatile=volatile)
    given = (*arguments, *optional)
    template = f"{name}({expr.placeholders(len(given))})"
    return expr.sql(template, *given, returns=returns, volatile=volatile, strict=True)


def row_by_row(function: Callable[..., Any]) -> OfColumns:
    """A function of one row's values, as one of columns."""

    @functools.wraps(function)
    def of_columns(*columns: Sequence[Any]) -> Sequence[Any]:
        return list(map(function, *columns))

    return of_columns


@functools.cache
def _callback(function: OfColumns, required: int, arrow_type: str) -> Callable[..., Any]:
    def callback(*arrays: Any) -> Any:
        columns = [array.to_pylist() for array in arrays]
        if not any(array.null_count for array in arrays[:required]):
            return _as_array(function(*columns), arrow_type)
        rows = [row for row, values in enumerate(zip(*columns[:required], strict=True)) if None not in values]
        results: list[Any] = [None] * len(arrays[0])
        if rows:
            computed = function(*([column[row] for row in rows] for column in columns))
            for row, result in zip(rows, computed, strict=True):
                results[row] = result
        return _as_array(results, arrow_type)

    return callback


def _as_array(results: Sequence[Any], arrow_type: str) -> Any:
    """Texts are laid out here, since `pa.array` would spend half a second on importing pandas."""
    import numpy as np
    import pyarrow as pa

    if arrow_type != _TEXT_CARRIER[1]:
        return pa.array(results, pa.type_for_alias(arrow_type))
    encoded = [b"" if text is None else text.encode() for text in results]
    present = np.packbits(np.array([text is not None for text in results], bool), bitorder="little")
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    buffers = [pa.py_buffer(each) for each in (present, offsets, b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(results), buffers)
