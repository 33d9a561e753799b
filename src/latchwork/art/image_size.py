"""The size of an image file. PNG and Aseprite need no Pillow, so a game can do without it."""

import struct
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from latchwork.art import aseprite
from latchwork.errors import BadInput, Fault

_PNG_HEADER = struct.Struct(">16sII")
_PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
_ASEPRITE_HEADER = struct.Struct("<4xH2xHH")


def size_of(path: Path | None, data: bytes | None = None) -> tuple[int, int]:
    """The width and height of the image in a file, or else in `data`. Raises `BadInput`."""
    # If this fails, Pillow says why.
    with suppress(OSError, ValueError, struct.error):
        first = _first_bytes(path) if path else data or b""
        for header, magic in (_PNG_HEADER, _PNG_START), (_ASEPRITE_HEADER, aseprite.MAGIC):
            start, width, height = header.unpack_from(first)
            if start == magic and width and height:
                return width, height
    if not find_spec("PIL"):
        message = "cannot read this image: it is missing, or is not a PNG and needs Pillow"
        raise BadInput(Fault(message, file=str(path) if path else None))
    from latchwork.art.image_files import opened

    with opened(path, data) as picture:
        return picture.size


def _first_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_PNG_HEADER.size)
