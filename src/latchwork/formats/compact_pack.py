"""A compact pack: one file, with a head that holds the rooms and then blocks of short levels."""

import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from latchwork.formats.files import refusal, refusing
from latchwork.formats.level_json import MAX_LEVEL_BYTES, parse_level
from latchwork.formats.room_shapes import PackedShape, ShortLevel, whole_level
from latchwork.level import Level
from latchwork.phrases import listing

_SIGNATURE = b"LWPACK1\n"
_LENGTH_BYTES = 4
_HEAD_START = len(_SIGNATURE) + _LENGTH_BYTES
_GZIP = 16 + zlib.MAX_WBITS


class FailedSeed(Struct, frozen=True, gc=False):
    seed: int
    cause: str


class PackBlock(Struct, frozen=True):
    """The seeds of some levels that are compressed together, and their length in the file."""

    seeds: list[int]
    bytes: Annotated[int, Meta(ge=0)]


class PackHead(Struct):
    """`seeds` are the first and last that were tried. `made_with` decides all that is written."""

    made_with: dict[str, object]
    seeds: tuple[int, int]
    shapes: list[PackedShape]
    complete: bool = False
    failed: list[FailedSeed] = []
    blocks: list[PackBlock] = []


def compressed(lines: Sequence[bytes]) -> bytes:
    return zlib.compress(b"\n".join(lines), wbits=_GZIP)


def pack_content(head: PackHead, blocks: Sequence[bytes]) -> list[bytes]:
    start = compressed([msgspec.json.encode(head)])
    return [_SIGNATURE, len(start).to_bytes(_LENGTH_BYTES, "little"), start, *blocks]


class CompactPack:
    """A `.lwpack` file. Opening it reads its `head`; a level takes one block more."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        start = self._read(0, _HEAD_START)
        if not start.startswith(_SIGNATURE):
            is_later = start.startswith(b"LWPACK") and len(start) == _HEAD_START
            why = "a later release made this pack" if is_later else "this is not a compact pack"
            raise refusal(self.path, why)
        length = int.from_bytes(start[len(_SIGNATURE) :], "little")
        with self._damage("its head"):
            text = _unpacked(self._read(_HEAD_START, length))
            self.head = msgspec.json.decode(text, type=PackHead)
        lengths = (block.bytes for block in self.head.blocks)
        self._offsets = list(accumulate(lengths, initial=_HEAD_START + length))
        self.seeds = [seed for block in self.head.blocks for seed in block.seeds]

    def level(self, seed: object) -> Level:
        return self._level(self._line(seed), seed)

    def measures(self, seed: int) -> dict[str, Any]:
        with self._damage(f"seed {seed}"):
            short = msgspec.json.decode(self._line(seed), type=ShortLevel)
            return msgspec.json.decode(short.measures, type=dict)

    def __iter__(self) -> Iterator[Level]:
        for number, block in enumerate(self.head.blocks):
            yield from map(self._level, self.lines(number), block.seeds)

    def block(self, number: int) -> bytes:
        return self._read(self._offsets[number], self.head.blocks[number].bytes)

    def lines(self, number: int) -> list[bytes]:
        seeds = self.head.blocks[number].seeds
        with self._damage(f"the block of seeds {listing(seeds)}"):
            lines = _unpacked(self.block(number)).split(b"\n")
            if len(lines) != len(seeds):
                raise ValueError(f"it has {len(lines)} lines")
            return lines

    def _line(self, seed: object) -> bytes:
        for number, block in enumerate(self.head.blocks):
            if seed in block.seeds:
                return self.lines(number)[block.seeds.index(seed)]
        raise refusal(self.path, no_such_seed(seed, self.seeds))

    def _level(self, line: bytes, seed: object) -> Level:
        with self._damage(f"seed {seed}"):
            whole = whole_level(msgspec.json.decode(line, type=ShortLevel), self.head.shapes)
        return parse_level(msgspec.json.encode(whole).decode(), self.path)

    def _read(self, offset: int, length: int) -> bytes:
        with refusing(self.path, "read"), self.path.open("rb") as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(min(offset, size))
            return file.read(min(length, size))

    @contextmanager
    def _damage(self, part: str) -> Iterator[None]:
        unreadable = zlib.error, msgspec.DecodeError, RecursionError
        try:
            yield
        except (*unreadable, ValueError, LookupError, TypeError, OverflowError) as error:
            message = f"this pack is damaged in {part} ({error}); delete it, and make it again"
            raise refusal(self.path, message) from None


def no_such_seed(seed: object, seeds: Sequence[int]) -> str:
    wish = "name the seed of one level" if seed is None else f"it has no level of seed {seed!r}"
    return f"this is a pack, and {wish}; its seeds are {listing(seeds) if seeds else 'none'}"


def _unpacked(content: bytes) -> bytes:
    stream = zlib.decompressobj(_GZIP)
    text = stream.decompress(content, MAX_LEVEL_BYTES)
    if not stream.eof:
        raise ValueError(f"it is cut short, or past the limit of {MAX_LEVEL_BYTES >> 20} MiB")
    return text
