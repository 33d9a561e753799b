"""What a pack holds so far: its `index.json`, and a line for each batch written since."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Raw, Struct, structs

from latchwork.errors import BadInput
from latchwork.formats.compact_pack import FailedSeed
from latchwork.formats.files import read_bytes, refusal, refusing
from latchwork.formats.level_json import PACK_FORMAT
from latchwork.formats.saved_levels import INDEX
from latchwork.phrases import listing
from latchwork.survey.pack_index import IndexFile, PackEntry, PackIndex

PROGRESS = ".progress.jsonl"
_RESUMED_RELEASES = ("0.1.0",)
"""Earlier releases whose packs this one can go on with."""


class _Line(Struct):
    """One batch. It took the pack up to the seed `last`."""

    last: int
    levels: list[PackEntry]
    failed: list[FailedSeed]


_LINE_START = b'{"last":'


def differences(
    was: dict[str, object], made_with: dict[str, object], tried: tuple[int, int], seeds: range
) -> str:
    """Why the pack that is there is not the beginning of what is asked for, if it is not."""
    changes = [
        f"the {key} changed from {was.get(key) or 'none'} to {now or 'none'}"
        for key, now in made_with.items()
        if was.get(key) != now
    ]
    first, last = tried
    if first != seeds.start or last > seeds[-1]:
        changes.append(f"it has the seeds {first}..{last}, and can only grow at its end")
    return listing(changes) if changes else ""


def cannot_resume(pack: Path, why: str) -> BadInput:
    kind = "folder" if pack.is_dir() else "file"
    advice = f"Nothing was changed: choose another {kind}, or delete this one"
    return refusal(pack, f"this pack cannot be resumed: {why}. {advice}")


class PackProgress:
    """Raises `BadInput`, and changes nothing, if the folder holds levels made in another way."""

    def __init__(self, folder: Path, made_with: dict[str, object], seeds: range) -> None:
        if folder.is_file():
            raise refusal(
                folder, "this is a file, and a pack is a folder unless it ends in .lwpack"
            )
        self._folder, self._made_with, self._seeds = folder, made_with, seeds
        self._file = IndexFile(folder / INDEX)
        self._lines = list(self._read_lines())
        self._is_adding = False
        fresh = PackIndex(
            format=PACK_FORMAT,
            version=1,
            made_with=made_with,
            seeds=(seeds.start, seeds.start - 1),
        )
        self.index = self._file.index or fresh
        self._is_saved = self.index is not fresh
        for line in self._lines:
            self._take(line)
        if changes := self._changes(self.index):
            if self.index.levels:
                raise self.refusal(changes)
            self.index, self._lines, self._is_saved = fresh, [], False
            self._file.forget_entries()

    @property
    def later_release(self) -> str | None:
        """This release, if an earlier one began the pack."""
        now = str(self._made_with["release"])
        return None if self.index.made_with["release"] == now else now

    def refusal(self, why: str) -> BadInput:
        return cannot_resume(self._folder, why)

    @contextmanager
    def adding(
        self, last: int, levels: list[PackEntry], failed: list[FailedSeed]
    ) -> Iterator[None]:
        """Record a batch, whose files are written inside. `save` must have been called before.

        The line goes first, so that a run that is killed leaves no file that is not known as ours.
        """
        levels = [structs.replace(entry, release=self.later_release) for entry in levels]
        line, path = _Line(last, levels, failed), self._folder / PROGRESS
        self._is_adding = True
        with refusing(path, "written"), path.open("ab") as file:
            file.write(msgspec.json.encode(line) + b"\n")
        yield
        self._lines.append(line)
        self._take(line)
        self._is_adding = False

    def revise(self, place: int, new: PackEntry) -> None:
        """Describe a listed level as it has just been made again."""
        old, release = self.index.levels[place], self.later_release
        changes: dict[str, object] = {"bytes": new.bytes, "digest": new.digest}
        if old.needs != new.needs:
            changes["needs"] = new.needs
        if old.release != release:  # It may be another level now.
            before, after = (msgspec.json.decode(each.measures, type=dict) for each in (old, new))
            changes |= {"release": release, "measures": Raw(msgspec.json.encode(before | after))}
        if (revised := structs.replace(old, **changes)) != old:
            self.index.levels[place], self._is_saved = revised, False
            self._file.revise(place, changes)

    def save(self, *, complete: bool) -> None:
        """The index is written only if it has something new to say."""
        if not self._is_saved or self.index.complete != complete:
            if self._file.has_changed():
                self._read_again()
            self.index.complete = complete
            self._file.write(self.index)
            self._is_saved = True
        if not self._is_adding:
            (self._folder / PROGRESS).unlink(missing_ok=True)

    def _read_again(self) -> None:
        """Include an edit that was saved while the pack was being made."""
        self._file = IndexFile(self._folder / INDEX)
        if edited := self._file.index:
            if changes := self._changes(edited):
                raise refusal(self._folder / INDEX, f"changed during the run: {changes}")
            for key, value in structs.asdict(edited).items():  # In place, as callers hold it.
                setattr(self.index, key, value)
            for line in self._lines:
                self._take(line)

    def _changes(self, index: PackIndex) -> str:
        was = dict(index.made_with)
        if self.index.levels and was.get("release") in _RESUMED_RELEASES:
            was["release"] = self._made_with["release"]
        return differences(was, self._made_with, index.seeds, self._seeds)

    def _read_lines(self) -> Iterator[_Line]:
        """A run that was killed leaves lines that the index lacks, the last perhaps incomplete."""
        content = read_bytes(path := self._folder / PROGRESS) or b""
        start = content.strip(b"\0")[: len(_LINE_START)]
        if self._file.index is None and not _LINE_START.startswith(start):
            raise refusal(path, "this is not the pack's own file, so it is not overwritten")
        for text in content.splitlines() if self._file.index else ():
            try:
                yield msgspec.json.decode(text, type=_Line)
            except msgspec.DecodeError:
                break

    def _take(self, line: _Line) -> None:
        first, last = self.index.seeds
        if line.last > last:
            self.index.levels += line.levels
            self.index.failed += line.failed
            self.index.seeds = first, line.last
            self._is_saved = False
