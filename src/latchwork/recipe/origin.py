"""What was read from files for a recipe, so that the recipe itself reads no file."""

from functools import cached_property
from pathlib import Path

from msgspec import Struct

from latchwork.art.drawing import Drawing
from latchwork.kit import Source
from latchwork.tables import Table


class Included(Struct, frozen=True):
    """The rooms, legend entries, chunks and patterns of one file that an `include` matched.

    A room that is one of an editor's `drawings` has no map until the recipe's mapping is known.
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

    @cached_property
    def paths(self) -> tuple[str, ...]:
        """The same files, as absolute paths."""
        return tuple(sorted(str(Path(file).absolute()) for file in self.files()))
