"""A tile layer's data in each of Tiled's encodings. None unpacks to more than it declares."""

import base64
import io
import zlib

import numpy as np

from latchwork.art.drawing import Gids
from latchwork.formats.tiled.schema import Gid, LayerEntry, LayerPart, checked

_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS


def decoded(chunk: LayerPart, layer: LayerEntry) -> Gids:
    """A chunk's gids, as `[y, x]`."""
    size, data = chunk.width * chunk.height, chunk.data
    if isinstance(data, list):
        gids = np.array(data, np.uint32)
    elif layer.encoding == "csv":
        gids = np.array(checked(data.replace(",", " ").split(), list[Gid]), np.uint32)
    elif layer.encoding == "base64":
        content = _unpacked(base64.b64decode(data), layer.compression, most=4 * size + 4)
        gids = np.frombuffer(content, "<u4", len(content) // 4).astype(np.uint32)
    else:
        raise ValueError(f"the encoding {layer.encoding!r} is not one of Tiled's")
    if gids.size != size:
        found = "more than that, which is its limit" if gids.size > size else gids.size
        raise ValueError(f"it declares {chunk.width}×{chunk.height} tiles but holds {found}")
    return gids.reshape(chunk.height, chunk.width)


def _unpacked(content: bytes, compression: str, most: int) -> bytes:
    if not compression:
        return content
    if compression == "zstd":
        try:
            import zstandard
        except ImportError:
            advice = "pip install zstandard, or save the map with zlib"
            raise ValueError(f"its data is compressed with zstd: {advice}") from None
        try:
            return zstandard.ZstdDecompressor().stream_reader(io.BytesIO(content)).read(most)
        except zstandard.ZstdError as error:
            raise ValueError(f"its data is damaged: {error}") from None
    if compression not in ("zlib", "gzip"):
        raise ValueError(f"the compression {compression!r} is not one of Tiled's")
    try:
        return zlib.decompressobj(_ZLIB_OR_GZIP).decompress(content, most)
    except zlib.error as error:
        raise ValueError(f"its data is damaged: {error}") from None
