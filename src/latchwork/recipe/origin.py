"""What was read from files for a recipe, so that the recipe itself reads no file."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import chain
from pathlib import Path

from msgspec import Struct, structs

from latchwork.art.drawing import Drawing
from latchwork.errors import Fault
from latchwork.kit import Source
from latchwork.tables import Table


class Included(Struct, frozen=True):
    """The rooms, legend entries, chunks and patterns of one file that an `include` matched.

    A room that is one of an editor's `drawings` has no map until the recipe's mapping is known.
    The drawings are in the order of the `rooms`.
    """

    file: str
    rooms: Table
    legend: Table = {}
    sources: dict[str, Source] = {}
    mapping: Table = {}
    drawings: tuple[Drawing, ...] = ()
    patterns: Table = {}
    chunks: Table = {}


class Origin(Struct, frozen=True, dict=True):
    """The recipe's `file`, where its own rooms stand in it, and what each pattern `includes`.

    `folder` is absolute. `art_files` are the tilesets, images and other files that its rooms use.
    """

    file: str | None = None
    sources: dict[str, Source] = {}
    includes: dict[str, list[Included]] = {}
    folder: str | None = None
    art_files: frozenset[str] = frozenset()

    def files(self) -> set[str]:
        """Every file that the recipe was read from."""
        found = {part.file for parts in self.includes.values() for part in parts}
        found |= self.art_files
        return found | {self.file} if self.file else found

    def parts(self, patterns: Iterable[str]) -> list[Included]:
        """The files that some patterns match, in order of path.

        Rooms that are named by a file or in an editor may share a name. Each then gains the
        part of its path that tells it from the others: `small/1.tmx` becomes `small_1`.
        """
        files = {part.file: part for p in patterns for part in self.includes.get(p, ())}
        parts = [part for _, part in sorted(files.items())]
        paths: dict[str, list[tuple[str, ...]]] = {}
        for part in filter(_may_be_renamed, parts):
            for name in part.rooms:
                paths.setdefault(name, []).append(_steps(part))
        return [_renamed(part, paths) if _may_be_renamed(part) else part for part in parts]

    def drawings(self, patterns: Iterable[str]) -> dict[str, Drawing]:
        """The drawing of each room that some patterns include from an editor."""
        pairs = (zip(part.rooms, part.drawings, strict=False) for part in self.parts(patterns))
        return dict(chain.from_iterable(pairs))

    def with_relative_paths(self, fault: Fault) -> Fault:
        """A fault of a drawn room or of its art, with paths from the recipe's folder."""
        file, message = Path(fault.file or ""), fault.message
        is_art = file.is_absolute() and file.suffix.lower() not in (".toml", ".txt")
        if not (self.folder and is_art) or fault.file == self.file:
            return fault
        for steps_up, folder in enumerate([Path(self.folder), *Path(self.folder).parents][:-1]):
            message = message.replace(f" {folder}{os.sep}", " " + "../" * steps_up)
        return structs.replace(fault, file=self.relative(str(file)), message=message)

    def relative(self, file: str) -> str:
        """A path from the recipe's folder, if there is one."""
        path = Path(file).parent.resolve() / Path(file).name
        if not self.folder or path.drive != Path(self.folder).drive:
            return file
        return Path(os.path.relpath(path, self.folder)).as_posix()

    @cached_property
    def paths(self) -> tuple[str, ...]:
        """The same files, as absolute paths."""
        return tuple(sorted(str(Path(file).absolute()) for file in self.files()))


def _may_be_renamed(part: Included) -> bool:
    return Path(part.file).suffix.lower() != ".toml"


def _steps(part: Included) -> tuple[str, ...]:
    return Path(os.path.abspath(part.file)).with_suffix("").parts  # noqa: PTH100


def _renamed(part: Included, paths: Mapping[str, list[tuple[str, ...]]]) -> Included:
    """`paths` has those of all the files that have a room of each name."""
    if all(len(paths[name]) == 1 for name in part.rooms):
        return part

    def renamed(name: str) -> str:
        own = (step for step in _steps(part) if not all(step in path for path in paths[name]))
        return "_".join([*own, name])

    rooms = {renamed(name): room for name, room in part.rooms.items()}
    sources = {renamed(name): source for name, source in part.sources.items()}
    return structs.replace(part, rooms=rooms, sources=sources)
