"""The rows of a large result, held in chunks that are in memory or on disk."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from snowemu.engine.base import limits
from snowemu.engine.base.frozen import frozen
from snowemu.engine.storage.spool import Spool, Spooled
from snowemu.engine.values.types import DataType

if TYPE_CHECKING:
    import pyarrow as pa

Row = tuple[Any, ...]

BYTES_IN_MEMORY = 64 * 2**20
"""How much of a result is held in memory, and how much of all the results that an account keeps."""
_ROWS_SAMPLED = 8


@frozen
class Chunk:
    """Consecutive rows: a list of tuples, an Arrow batch as DuckDB gave it, or one of those on disk."""

    content: Sequence[Row] | pa.RecordBatch | Spooled
    count: int
    size: int
    """In bytes."""

    @classmethod
    def of_rows(cls, rows: Sequence[Row]) -> Chunk:
        sample = rows[:: len(rows) // _ROWS_SAMPLED + 1]
        sample_size = sum(sys.getsizeof(row) + sum(map(sys.getsizeof, row)) for row in sample)
        return cls(rows, len(rows), sample_size * len(rows) // max(len(sample), 1))

    @classmethod
    def of_batch(cls, batch: pa.RecordBatch) -> Chunk:
        return cls(batch, batch.num_rows, batch.get_total_buffer_size())

    @classmethod
    def joining(cls, parts: Sequence[Chunk]) -> Chunk:
        """One chunk for several of the same kind that are in memory."""
        if len(parts) == 1:
            return parts[0]
        if isinstance(parts[0].content, list):
            rows = [row for part in parts for row in part.load()]
            return cls(rows, len(rows), sum(part.size for part in parts))
        import pyarrow as pa

        [batch] = pa.Table.from_batches([part.load() for part in parts]).combine_chunks().to_batches()
        return cls.of_batch(batch)

    @property
    def is_on_disk(self) -> bool:
        return isinstance(self.content, Spooled)

    def moved_to(self, spool: Spool) -> Chunk:
        if self.is_on_disk:
            return self
        spooled = spool.put(self.content)
        return Chunk(spooled, self.count, spooled.size)

    def load(self) -> Any:
        return self.content.load() if isinstance(self.content, Spooled) else self.content


@frozen(eq=False)
class ChunkedRows(Sequence[Row]):
    """Rows that become tuples one chunk at a time, as they are read."""

    chunks: tuple[Chunk, ...]
    data_types: tuple[DataType, ...]
    arrow_schema: pa.Schema | None = None
    """That of every chunk, or None if they are tuples."""

    @classmethod
    def collect(
        cls,
        chunks: Iterable[Chunk],
        data_types: tuple[DataType, ...],
        spool: Spool,
        arrow_schema: pa.Schema | None = None,
    ) -> ChunkedRows:
        """Take the chunks of a running query. Those past the allowance of memory go straight to disk."""
        kept = []
        count = size = 0
        for chunk in chunks:
            count += chunk.count
            size += chunk.size
            limits.RESULT_SIZE.check(count * len(data_types))
            limits.RESULT_BYTES.check(size)
            kept.append(chunk if size <= BYTES_IN_MEMORY else chunk.moved_to(spool))
        return cls(tuple(kept), data_types, arrow_schema)

    @property
    def is_fine(self) -> bool:
        """Whether the chunks are Arrow batches whose times are counts of nanoseconds."""
        from snowemu.engine.runtime import arrow_values

        return any(map(arrow_values.is_fine, getattr(self.arrow_schema, "types", ()), self.data_types))

    def moved_to(self, spool: Spool) -> ChunkedRows:
        chunks = tuple(chunk.moved_to(spool) for chunk in self.chunks)
        return ChunkedRows(chunks, self.data_types, self.arrow_schema)

    def in_one_chunk(self) -> Sequence[Row]:
        """All the rows in memory, as they can be pickled."""
        if self.arrow_schema is None or not self.chunks:
            return list(self)
        loaded = [Chunk.of_batch(chunk.load()) for chunk in self.chunks]
        return ChunkedRows((Chunk.joining(loaded),), self.data_types, self.arrow_schema)

    def rows_of(self, chunk: Chunk) -> list[Row]:
        if self.arrow_schema is None:
            return list(chunk.load())
        from snowemu.engine.runtime import arrow_values

        return arrow_values.rows_of(chunk.load(), self.data_types)

    def __len__(self) -> int:
        return sum(chunk.count for chunk in self.chunks)

    def __iter__(self) -> Iterator[Row]:
        for chunk in self.chunks:
            yield from self.rows_of(chunk)

    def __getitem__(self, position: Any) -> Any:
        if isinstance(position, slice):
            return list(self)[position]
        position = range(len(self))[position]
        for chunk in self.chunks:
            if position < chunk.count:
                break
            position -= chunk.count
        return self.rows_of(chunk)[position]

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """How DuckDB scans rows that have an `arrow_schema`, any number of times."""
        import pyarrow as pa

        batches = (chunk.load() for chunk in self.chunks)
        return pa.RecordBatchReader.from_batches(self.arrow_schema, batches).__arrow_c_stream__()
