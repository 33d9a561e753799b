"""The first frame of an Aseprite file, which is what LDtk shows of it.

The format is described in Aseprite's `docs/ase-file-specs.md`. The libraries that read it need
Python 3.12. A *cel* is one layer's picture in one frame.
"""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from latchwork.art.blending import BLENDS, Channels, blended
from latchwork.art.merging import overlap

MAGIC = 0xA5E0
MAX_BYTES = 1 << 28
MAX_PIXELS, MAX_TOTAL_PIXELS, MAX_CHUNKS = 1 << 24, 1 << 27, 1 << 16
Bytes = NDArray[np.uint8]

_HEADER_SIZE, _FRAME_MAGIC = 128, 0xF1FA
_OLD_PALETTE, _LAYER, _CEL, _PALETTE, _TILESET = 0x0004, 0x2004, 0x2005, 0x2019, 0x2023
_HAS_LAYER_OPACITY, _HAS_GROUP_OPACITY = 1, 2
_VISIBLE, _BACKGROUND, _REFERENCE = 1, 8, 64
_GROUP_LAYER, _TILEMAP_LAYER = 1, 2
_RAW_CEL, _LINKED_CEL, _TILEMAP_CEL = 0, 1, 3
_LINKS_FILE, _HOLDS_TILES = 1, 2


def is_aseprite(path: Path) -> bool:
    return path.suffix.lower() in (".ase", ".aseprite")


def first_frame(path: Path) -> Bytes:
    """RGBA pixels, as `[y, x, channel]`. Raises `OSError` or `ValueError`."""
    if path.stat().st_size > MAX_BYTES or not path.is_file():
        raise ValueError(f"it is no file, or is past the limit of {MAX_BYTES:,} bytes")
    try:
        return _Sprite(path.read_bytes()).flattened()
    except (struct.error, zlib.error, LookupError):
        raise ValueError("this Aseprite file is damaged") from None


class _Fields:
    """Reads little-endian fields, one after another."""

    def __init__(self, content: memoryview) -> None:
        self.rest = content

    def take(self, layout: str) -> tuple[Any, ...]:
        values = struct.unpack_from(f"<{layout}", self.rest)
        self.rest = self.rest[struct.calcsize(f"<{layout}") :]
        return values

    def skip_text(self) -> None:
        self.take(f"{self.take('H')[0]}x")

    def block(self) -> "_Fields":
        """A frame or a chunk, which begins with its own size."""
        [size] = self.take("I")
        if not 4 <= size <= len(self.rest) + 4:
            raise struct.error
        own, self.rest = self.rest[: size - 4], self.rest[size - 4 :]
        return _Fields(own)


class _SpriteLayer(NamedTuple):
    """`opacity` includes that of the groups around it, and is 0 if any of them is hidden."""

    opacity: float
    blend: int
    is_background: bool
    tileset: int | None


class _Sprite:
    def __init__(self, content: bytes) -> None:
        header = _Fields(memoryview(content)).take("4xHHHHHI10xB")
        magic, frames, self.width, self.height, depth, self.flags, self.clear_index = header
        if magic != MAGIC or depth not in (8, 16, 32) or not (self.width and self.height):
            raise struct.error
        self.depth, self.pixels_left = depth // 8, MAX_TOTAL_PIXELS
        self.palette = np.zeros((256, 4), np.uint8)
        self.layers: list[_SpriteLayer] = []
        self.cels: dict[tuple[int, int], memoryview] = {}
        self.tilesets: dict[int, memoryview] = {}
        self._group_opacities: list[float] = []
        chunks = _chunks(_Fields(memoryview(content)[_HEADER_SIZE:]), frames)
        # An old palette is written after the new one too, and must not replace it.
        for frame, kind, chunk in sorted(chunks, key=lambda each: each[1] != _OLD_PALETTE):
            if kind == _CEL:
                layer = chunk.take("H")[0]
                self.cels[frame, layer] = chunk.rest
            elif frame == 0:
                self._read(kind, chunk)

    def flattened(self) -> Bytes:
        self._charge(self.width * self.height)
        canvas = np.zeros((self.height, self.width, 4), np.uint8)
        for index in self._drawing_order():
            layer = self.layers[index]
            x, y, opacity, picture = self._cel(index)
            there, here = overlap(canvas.shape, picture.shape, x, y)
            above = _channels(picture[here])
            above[..., 3] *= layer.opacity * opacity / 255
            mixed = blended(_channels(canvas[there]), above, [*BLENDS.values()][layer.blend])
            canvas[there] = (mixed * 255).round()
        return canvas

    def _read(self, kind: int, chunk: _Fields) -> None:
        if kind == _LAYER:
            self.layers.append(self._layer(chunk))
        elif kind == _TILESET:
            id = chunk.take("I")[0]
            self.tilesets[id] = chunk.rest
        elif kind == _PALETTE:
            first, last = chunk.take("4xII8x")
            for index in range(first, min(last + 1, len(self.palette))):
                has_name, *colour = chunk.take("H4B")
                self.palette[index] = colour
                if has_name & 1:
                    chunk.skip_text()
        elif kind == _OLD_PALETTE:
            index = 0
            for _ in range(min(chunk.take("H")[0], len(self.palette))):
                skipped, colours = chunk.take("BB")
                first, index = index + skipped, index + skipped + (colours or 256)
                for at in range(first, index):
                    self.palette[at] = *chunk.take("3B"), 255

    def _layer(self, chunk: _Fields) -> _SpriteLayer:
        flags, kind, level, blend, own = chunk.take("HHH4xHB3x")
        chunk.skip_text()
        counts = _HAS_GROUP_OPACITY if kind == _GROUP_LAYER else _HAS_LAYER_OPACITY
        opacity = own / 255 if self.flags & counts else 1
        opacity *= flags & (_VISIBLE | _REFERENCE) == _VISIBLE
        opacity *= self._group_opacities[level - 1] if level else 1
        self._group_opacities[level:] = [opacity]
        tileset = chunk.take("I")[0] if kind == _TILEMAP_LAYER else None
        return _SpriteLayer(opacity, blend, bool(flags & _BACKGROUND), tileset)

    def _drawing_order(self) -> list[int]:
        """The layers that show. A cel's z-index moves it up or down among them."""
        shown = (n for n, layer in enumerate(self.layers) if layer.opacity and (0, n) in self.cels)
        z_indexes = {index: _Fields(self.cels[0, index]).take("7xh")[0] for index in shown}
        return sorted(z_indexes, key=lambda index: (index + z_indexes[index], z_indexes[index]))

    def _cel(self, index: int, frame: int = 0) -> tuple[int, int, int, Bytes]:
        """The place, opacity and pixels of a layer's cel."""
        cel, layer = _Fields(self.cels[frame, index]), self.layers[index]
        x, y, opacity, kind = cel.take("hhBH7x")
        if kind == _LINKED_CEL:
            [linked] = cel.take("H")
            if frame or not linked:
                raise LookupError
            return self._cel(index, linked)
        width, height = cel.take("HH")
        if kind == _TILEMAP_CEL:
            return x, y, opacity, self._tilemap(cel, width, height, layer)
        stored = self._array(cel.rest, (height, width, self.depth), packed=kind != _RAW_CEL)
        return x, y, opacity, self._rgba(stored, layer)

    def _tilemap(self, cel: _Fields, width: int, height: int, layer: _SpriteLayer) -> Bytes:
        bits, id_mask, flip_x, flip_y, diagonal = cel.take("HIIII10x")
        if bits != 32 or layer.tileset is None:
            raise LookupError
        codes = self._array(cel.rest, (height, width, 4)).view("<u4")[..., 0]
        tiles = self._rgba(self._tiles(layer.tileset), layer)
        _, tile_height, tile_width, _ = tiles.shape
        self._charge(codes.size * tile_width * tile_height)
        ids = codes & id_mask
        laid: Bytes = tiles[np.where(ids < len(tiles), ids, 0)]
        if tile_width == tile_height:
            laid[codes & diagonal != 0] = laid[codes & diagonal != 0].swapaxes(1, 2)
        for bit, axis in (flip_y, 1), (flip_x, 2):
            laid[codes & bit != 0] = np.flip(laid[codes & bit != 0], axis)
        return laid.swapaxes(1, 2).reshape(height * tile_height, width * tile_width, 4)

    def _tiles(self, id: int) -> Bytes:
        tileset = _Fields(self.tilesets[id])
        flags, count, width, height = tileset.take("IIHH16x")
        if not flags & _HOLDS_TILES:
            raise ValueError("a tilemap layer's tiles lie in another file; export this one as PNG")
        tileset.skip_text()
        tileset.take("12x" if flags & _LINKS_FILE else "4x")
        return self._array(tileset.rest, (count, height, width, self.depth))

    def _array(self, stored: memoryview, shape: tuple[int, ...], *, packed: bool = True) -> Bytes:
        self._charge(pixels := int(np.prod(shape[:-1], dtype=object)))
        size = pixels * shape[-1]
        content = zlib.decompressobj().decompress(stored, size or 1) if packed else stored
        if len(content) < size:
            raise struct.error
        return np.frombuffer(content, np.uint8, size).reshape(shape)

    def _rgba(self, stored: Bytes, layer: _SpriteLayer) -> Bytes:
        if self.depth > 1:
            return stored if self.depth == 4 else stored[..., [0, 0, 0, 1]]
        palette = self.palette.copy()
        palette[self.clear_index] *= layer.is_background
        return palette[stored[..., 0]]

    def _charge(self, pixels: int) -> None:
        self.pixels_left -= pixels
        if pixels > MAX_PIXELS or self.pixels_left < 0:
            limits = f"{MAX_PIXELS:,} pixels in a layer, or {MAX_TOTAL_PIXELS:,} in all"
            raise ValueError(f"this Aseprite file is past the limit of {limits}")


def _channels(pixels: Bytes) -> Channels:
    return np.divide(pixels, 255, dtype=np.float32)


def _chunks(file: _Fields, frames: int) -> Iterator[tuple[int, int, _Fields]]:
    """Each chunk, after its frame and its kind. Of a long animation, only the start is read."""
    left = MAX_CHUNKS
    for number in range(frames):
        frame = file.block()
        magic, few, many = frame.take("HH4xI")
        if magic != _FRAME_MAGIC:
            raise struct.error
        if (left := left - (many or few)) < 0:
            if number:
                return
            raise ValueError(f"this Aseprite file is past the limit of {MAX_CHUNKS:,} chunks")
        for _ in range(many or few):
            chunk = frame.block()
            yield number, chunk.take("H")[0], chunk
