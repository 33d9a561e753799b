"""A pack's files: which to write, which to make again, and which to leave to the designer."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from latchwork.formats.file_state import FileState, state_of
from latchwork.formats.files import read_bytes, refusal, refuse_to_overwrite, write_whole
from latchwork.formats.side_files import NOTICES
from latchwork.survey.pack_index import PackEntry, is_as_written
from latchwork.survey.pack_progress import PackProgress

_LOST = (FileState.MISSING, FileState.DAMAGED)


class Packed(NamedTuple):
    """A level as a pack holds it. `files` has its side files too."""

    entry: PackEntry
    files: Mapping[Path, bytes]
    warnings: tuple[str, ...]


class _PendingFile(NamedTuple):
    """What to write to a file, and the state in which it was found."""

    content: bytes
    state: FileState


class PackFiles:
    """Writes only files that are missing or damaged. `notices` report those that it leaves."""

    def __init__(self, folder: Path, sources: Collection[str]) -> None:
        self._folder, self._sources = folder, sources
        self._side_files: set[str] = set()
        """The names of those that have been checked in this run."""
        self.notices: list[str] = []

    def new(self, levels: Iterable[Packed]) -> dict[Path, _PendingFile]:
        """What to write for levels that are not listed, whose names must not be other files'."""
        wanted: dict[Path, _PendingFile] = {}
        for entry, files, _ in levels:
            path = self._folder / entry.file
            if (state := state_of(path, files[path])) is FileState.EDITED:
                why = "the pack does not list this file, so it is not overwritten"
                raise refusal(path, f"{why}; move it away to go on")
            wanted |= self._sides(files, entry.needs)
            if state in _LOST:
                wanted[path] = _PendingFile(files[path], state)
        return wanted

    def write(self, wanted: Mapping[Path, _PendingFile]) -> None:
        """Levels do not wait for the disk, since `repair` makes again any that a crash damages."""
        refuse_to_overwrite(self._sources, wanted)
        missing = {path for path, each in wanted.items() if each.state is FileState.MISSING}
        write_whole({path: each.content for path, each in wanted.items()}, never_replace=missing)

    def repair(self, record: PackProgress, remake: Callable[[int], Sequence[Packed]]) -> int:
        """Make again the listed files that are gone or damaged, and give the number of such levels.

        `remake` gives a seed's level, if it has one. It is asked only about files that may differ.
        """
        repaired = 0
        for place, entry in enumerate(record.index.levels):
            found = read_bytes(self._folder / entry.file)
            is_intact = found is not None and is_as_written(found, entry)
            if is_intact and self._side_files.issuperset(entry.needs):
                continue
            for level in remake(entry.seed):
                self.write(self._sides(level.files, entry.needs))
                # A file that the designer has renamed in the index is theirs.
                if not is_intact and level.entry.file == entry.file:
                    repaired += self._repair_level(record, place, level)
            for name in (entry.file, *(set(entry.needs) - self._side_files)):
                if not (self._folder / name).exists():
                    self.notices.append(f"{name} is missing, and cannot be made again")
            self._side_files.update(entry.needs)
        return repaired

    def _repair_level(self, record: PackProgress, place: int, level: Packed) -> bool:
        content = level.files[path := self._folder / level.entry.file]
        if self._is_lost(path, state := state_of(path, content)):
            sides = self._sides(level.files, level.entry.needs)
            self.write(sides | {path: _PendingFile(content, state)})
            record.revise(place, level.entry)
        return state in _LOST

    def _sides(
        self, files: Mapping[Path, bytes], names: Collection[str]
    ) -> dict[Path, _PendingFile]:
        """What to write for the side files of those names. Each is looked at once in a run."""
        wanted = {}
        for path, content in files.items():
            if path.name in names and path.name not in self._side_files:
                self._side_files.add(path.name)
                if self._is_lost(path, state := state_of(path, content)):
                    wanted[path] = _PendingFile(content, state)
        return wanted

    def _is_lost(self, path: Path, state: FileState) -> bool:
        if state is FileState.EDITED:
            self.notices.append(f"{path.name} {NOTICES[state]}")
        return state in _LOST
