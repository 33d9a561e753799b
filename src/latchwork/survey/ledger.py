"""What a pack holds so far: its `index.json`, and a line for each batch written since."""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from latchwork.errors import BadInput
from latchwork.formats.files import json_by_lines, read_text, refusal, write_whole
from latchwork.formats.level_json import PACK_FORMAT
from latchwork.phrases import listing

INDEX, PROGRESS = "index.json", ".progress.jsonl"
_MAX_INDEX_BYTES = 1 << 30


class Entry(Struct, frozen=True, gc=False, omit_defaults=True):
    """A level's `file` within the pack, its `bytes`, and the other files there that it `needs`."""

    seed: int
    file: str
    bytes: int
    measures: msgspec.Raw
    needs: tuple[str, ...] = ()


class Failure(Struct, frozen=True, gc=False):
    seed: int
    cause: str


class Index(Struct, kw_only=True):
    """`seeds` are the first and last that were tried. `made_with` decides all that is written."""

    format: Literal["latchwork-pack"]
    version: Literal[1]
    made_with: dict[str, object]
    seeds: tuple[int, int]
    complete: bool = False
    levels: list[Entry] = []
    failed: list[Failure] = []


class _Line(Struct):
    """One batch. It took the pack up to the seed `last`."""

    last: int
    levels: list[Entry]
    failed: list[Failure]


class Ledger:
    """Raises `BadInput`, and changes nothing, if the folder holds levels made otherwise."""

    def __init__(self, folder: Path, made_with: dict[str, object], seeds: range) -> None:
        self._folder = folder
        self.index = fresh = Index(
            format=PACK_FORMAT,
            version=1,
            made_with=made_with,
            seeds=(seeds.start, seeds.start - 1),
        )
        if folder.is_file():
            raise refusal(folder, "a pack is a folder, and this is a file")
        if (folder / INDEX).exists():
            self.index = self._read()
            self._catch_up()
        if changes := self._changes(made_with, seeds):
            if self.index.levels:
                raise self.refusal(changes)
            self.index = fresh

    def refusal(self, why: str) -> BadInput:
        advice = "Nothing was changed: choose another folder, or delete this one"
        return refusal(self._folder, f"this pack cannot be resumed: {why}. {advice}")

    def add(self, last: int, levels: list[Entry], failed: list[Failure]) -> None:
        """Record a batch whose files are all in place. `save` must have been called before."""
        line, path = _Line(last, levels, failed), self._folder / PROGRESS
        try:
            with path.open("ab") as file:
                file.write(msgspec.json.encode(line) + b"\n")
        except OSError as error:
            raise refusal(path, f"cannot be written: {error.strerror}") from None
        self._take(line)

    def save(self, *, complete: bool) -> None:
        self.index.complete = complete
        lines = json_by_lines(msgspec.structs.asdict(self.index), ("levels", "failed"))
        write_whole({self._folder / INDEX: lines})
        (self._folder / PROGRESS).unlink(missing_ok=True)

    def _read(self) -> Index:
        path = self._folder / INDEX
        try:
            return msgspec.json.decode(read_text(path, _MAX_INDEX_BYTES), type=Index)
        except (msgspec.DecodeError, RecursionError) as error:
            raise refusal(path, f"this is not a pack's index, and is left alone: {error}") from None

    def _changes(self, made_with: dict[str, object], seeds: range) -> str:
        """Why what is there is not the beginning of what is asked for, if it is not."""
        was, (first, last) = self.index.made_with, self.index.seeds
        changes = [
            f"the {key} changed from {was.get(key) or 'none'} to {now or 'none'}"
            for key, now in made_with.items()
            if was.get(key) != now
        ]
        if first != seeds.start or last > seeds[-1]:
            changes.append(f"it has the seeds {first}..{last}, and can only grow at its end")
        return listing(changes) if changes else ""

    def _catch_up(self) -> None:
        """A run that was killed leaves lines that the index lacks, the last perhaps torn."""
        path = self._folder / PROGRESS
        for text in path.read_bytes().splitlines() if path.exists() else ():
            try:
                self._take(msgspec.json.decode(text, type=_Line))
            except msgspec.DecodeError:
                break

    def _take(self, line: _Line) -> None:
        first, last = self.index.seeds
        if line.last > last:
            self.index.levels += line.levels
            self.index.failed += line.failed
            self.index.seeds = first, line.last
