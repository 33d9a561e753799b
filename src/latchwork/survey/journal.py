"""A survey's batches, kept on disk so that memory stays flat and a rerun can resume."""

import sqlite3
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from latchwork.formats.files import refusal
from latchwork.survey.batch import Batch

_SECONDS_BETWEEN_COMMITS = 0.5
_TABLE = """
    PRAGMA locking_mode = EXCLUSIVE;
    BEGIN EXCLUSIVE;
    CREATE TABLE IF NOT EXISTS batches (stage, first, count, packed, PRIMARY KEY (stage, first));
    COMMIT;
"""


class Journal:
    """With no `path`, or one that cannot be opened, it is a temporary file and cannot be resumed.

    A path cannot be opened in a read-only folder, or while the same survey runs there already.
    """

    def __init__(self, path: Path | None = None) -> None:
        self.path, self._committed = path, time.monotonic()
        try:
            self._base = _opened(path or "")
        except sqlite3.Error:
            self.path, self._base = None, _opened("")
        self._close = weakref.finalize(self, self._base.close)

    def done(self, stage: int) -> int:
        """How many of a stage's seeds are here. They are always its first."""
        query = "SELECT total(count) FROM batches WHERE stage = ?"
        return int(self._base.execute(query, [stage]).fetchone()[0])

    def add(self, batch: Batch, packed: bytes) -> None:
        with self._writing():
            row = batch.stage, batch.first, batch.count, packed
            self._base.execute("INSERT INTO batches VALUES (?, ?, ?, ?)", row)
            if time.monotonic() > self._committed + _SECONDS_BETWEEN_COMMITS:
                self.commit()

    def commit(self) -> None:
        with self._writing():
            self._base.commit()
        self._committed = time.monotonic()

    def batches(self, stage: int) -> Iterator[Batch]:
        query = "SELECT packed FROM batches WHERE stage = ? ORDER BY first"
        return (Batch.unpacked(packed) for (packed,) in self._base.execute(query, [stage]))

    def close(self, *, keep: bool) -> None:
        """An empty journal is never kept."""
        if self._close.alive:
            keep = keep and self._base.execute("SELECT 1 FROM batches").fetchone()
            self._close()
            if self.path and not keep:
                with suppress(OSError):
                    self.path.unlink()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            where = self.path or "the survey's temporary file"
            raise refusal(where, f"cannot be written: {error}") from None


def _opened(path: Path | str) -> sqlite3.Connection:
    base = sqlite3.connect(path, timeout=0, check_same_thread=False)
    try:
        base.executescript(_TABLE)
    except sqlite3.Error:
        base.close()
        raise
    return base
