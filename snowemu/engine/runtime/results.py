"""What a statement returns."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from snowemu.engine.base.frozen import frozen
from snowemu.engine.compiler import plan
from snowemu.engine.compiler.expr import Column
from snowemu.engine.runtime.chunks import Chunk, ChunkedRows
from snowemu.engine.values import types
from snowemu.engine.values.types import DataType

if TYPE_CHECKING:
    import pyarrow as pa


@frozen
class Result:
    """A statement's columns and rows, with values as `compiler/values.py` describes.

    `rows` is a list or, for a large result, `ChunkedRows`. `affected` is set by DML only.
    """

    columns: tuple[tuple[str, DataType], ...]
    rows: Sequence[tuple[Any, ...]]
    affected: int | None = None
    query_id: str = ""

    @classmethod
    def of(cls, columns: Mapping[str, DataType], records: Iterable[Mapping[str, Any]]) -> Result:
        """From one mapping per row; a column that a mapping lacks is NULL."""
        return cls(tuple(columns.items()), [tuple(map(record.get, columns)) for record in records])

    def as_plan(self) -> plan.Rows:
        return plan.ResultRows(tuple(Column(name, data_type) for name, data_type in self.columns), self.rows)

    def chunked(self) -> ChunkedRows:
        if isinstance(self.rows, ChunkedRows):
            return self.rows
        chunks = (Chunk.of_rows(self.rows),) if self.rows else ()
        return ChunkedRows(chunks, tuple(data_type for _, data_type in self.columns))

    def parts(self) -> list[Result]:
        """One result for each chunk, and one with no rows if there is none. Nothing is read from disk."""
        if not isinstance(self.rows, ChunkedRows) or len(self.rows.chunks) < 2:
            return [self]
        return [Result(self.columns, replace(self.rows, chunks=(chunk,))) for chunk in self.rows.chunks]

    def row_chunks(self) -> Iterator[list[tuple[Any, ...]]]:
        """The rows as tuples, in lists that each fit in memory."""
        if isinstance(self.rows, ChunkedRows):
            return map(self.rows.rows_of, self.rows.chunks)
        return iter([list(self.rows)])

    def arrow_chunks(self) -> Iterator[pa.RecordBatch]:
        """The rows as Arrow batches that each fit in memory. A result with no rows gives one empty batch.

        An integer column is int64 in a batch where its values fit. Any other NUMBER is decimal128(38, scale).
        Times are in microseconds. TIMESTAMP_LTZ is the instant in UTC, with no zone, and TIMESTAMP_TZ a
        struct of that, `utc`, and the offset, `minutes`. In a batch where times have nanoseconds, they are
        a struct that `fine_times.split_arrow` takes apart. VARIANT, OBJECT and ARRAY are their stored text.
        """
        from snowemu.engine.runtime import arrow_values

        for chunk in self.chunked().chunks or (Chunk.of_rows([]),):
            yield arrow_values.typed_batch(chunk.load(), self.columns)


def status(message: str = "Statement executed successfully.") -> Result:
    return Result((("status", types.TEXT),), [(message,)])
