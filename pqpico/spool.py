"""A list that is kept on disk, for results that may be too many to hold in memory."""

import gzip
import json
import tempfile
from collections.abc import Iterator
from typing import Any, Self


class Spool:
    """Takes anything that JSON can hold. Once it has been read, nothing more may be added.

    Its file is compressed and has no name, so it is small and cannot be left behind.
    """

    def __init__(self, batch: int = 1000) -> None:
        """`batch` is how many items may be in memory."""
        self._most = batch
        self._file = tempfile.TemporaryFile(prefix="pqpico-")  # noqa: SIM115 (closed by __exit__)
        self._writer = gzip.GzipFile(fileobj=self._file, mode="wb", compresslevel=3)
        self._batch: list[Any] = []
        self._count = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with self._file:
            self._writer.close()

    def __len__(self) -> int:
        return self._count

    def append(self, item: object) -> None:
        self._batch.append(item)
        self._count += 1
        if len(self._batch) == self._most:
            self._write_batch()

    def __iter__(self) -> Iterator[Any]:
        if not self._writer.closed:
            self._write_batch()
            self._writer.close()
        self._file.seek(0)
        with gzip.GzipFile(fileobj=self._file, mode="rb") as reader:
            for line in reader:
                yield from json.loads(line)

    def _write_batch(self) -> None:
        self._writer.write(json.dumps(self._batch).encode() + b"\n")
        self._batch.clear()
