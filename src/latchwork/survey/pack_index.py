"""A pack's `index.json`. Whatever a designer has added to it or changed in it is written back."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Raw, Struct, structs

from latchwork.formats.compact_pack import FailedSeed
from latchwork.formats.files import json_by_lines, read_text, refusal, time_and_size, write_whole
from latchwork.recipe.digest import digest_of

_MAX_INDEX_BYTES = 1 << 30


class PackEntry(Struct, frozen=True, gc=False, omit_defaults=True):
    """A level's `file` within the pack, and the other files there that it `needs`.

    `bytes` and `digest` are of the file as it was written. `release` made it, if that is not
    the release that began the pack.
    """

    seed: int
    file: str
    bytes: int
    measures: Raw
    needs: tuple[str, ...] = ()
    digest: str | None = None
    release: str | None = None


class PackIndex(Struct, kw_only=True):
    """`seeds` are the first and last that were tried. `made_with` decides all that is written."""

    format: Literal["latchwork-pack"]
    version: Literal[1]
    made_with: dict[str, object]
    seeds: tuple[int, int]
    complete: bool = False
    levels: list[PackEntry] = []
    failed: list[FailedSeed] = []


class _Lists(Struct):
    levels: list[Raw] = []
    failed: list[Raw] = []


def is_as_written(content: bytes, entry: PackEntry) -> bool:
    if entry.digest is None:  # Older packs have only the length, which damaged files may keep.
        return len(content) == entry.bytes and b"\0" not in content
    return digest_of(content) == entry.digest


class IndexFile:
    """The `index` that a file holds, and the text of its parts, in which unknown keys survive.

    `index` is `None` if the file is missing, or if a crash has left it blank.
    """

    def __init__(self, path: Path) -> None:
        self._path, self._stamp = path, time_and_size(path)
        self.index: PackIndex | None = None
        self._keys: dict[str, Raw] = {}
        self._lists = _Lists()
        text = read_text(path, _MAX_INDEX_BYTES) if self._stamp else ""
        if not text.strip("\0"):
            return
        try:
            self.index = msgspec.json.decode(text, type=PackIndex)
            self._keys = msgspec.json.decode(text, type=dict[str, Raw])
            self._lists = msgspec.json.decode(text, type=_Lists)
        except (msgspec.DecodeError, RecursionError) as error:
            raise refusal(path, f"this is not a pack's index, and is left alone: {error}") from None

    def has_changed(self) -> bool:
        """Whether somebody else has saved the file since it was read or written."""
        return time_and_size(self._path) not in (None, self._stamp)

    def forget_entries(self) -> None:
        self._lists = _Lists()

    def revise(self, place: int, changes: Mapping[str, object]) -> None:
        """Change some keys of a level's entry."""
        if place < len(self._lists.levels):
            old = msgspec.json.decode(self._lists.levels[place], type=dict[str, Raw])
            self._lists.levels[place] = Raw(msgspec.json.encode({**old, **changes}))

    def write(self, index: PackIndex) -> None:
        """`index` is the one that was read, with more at the ends of its lists.

        The file is durable, since it alone says how the pack was made.
        """
        lists = {
            key: [*texts, *getattr(index, key)[len(texts) :]]
            for key, texts in structs.asdict(self._lists).items()
        }
        fields = self._keys | structs.asdict(index) | lists
        write_whole({self._path: json_by_lines(fields, lists)}, durable=True)
        self._stamp = time_and_size(self._path)
