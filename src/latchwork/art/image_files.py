"""Pictures to and from the bytes of files."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image as Pillow

from latchwork.art.aseprite import first_frame, is_aseprite
from latchwork.art.drawing import Image, rgba
from latchwork.errors import BadInput, Fault

_COMPRESSION = 3
"""Pillow's default of 6 takes two thirds longer, and saves only a sixth of the size."""


def png_bytes(picture: Pillow.Image) -> bytes:
    picture.save(file := BytesIO(), "PNG", compress_level=_COMPRESSION)
    return file.getvalue()


def pixels(image: Image) -> Pillow.Image:
    """An image's pixels, with its transparent colour cleared."""
    with opened(image.path, image.data) as file:
        picture = file.convert("RGBA")
    if image.transparent:
        colours = np.array(picture)
        colours[(colours == rgba(image.transparent)).all(axis=2)] = 0
        return Pillow.fromarray(colours)
    return picture


@contextmanager
def opened(path: Path | None, data: bytes | None) -> Iterator[Pillow.Image]:
    try:
        if path and is_aseprite(path):
            yield Pillow.fromarray(first_frame(path))
        else:
            with Pillow.open(path or BytesIO(data or b"")) as picture:
                yield picture
    # Pillow reports a damaged PNG with a SyntaxError.
    except (OSError, ValueError, SyntaxError, Pillow.DecompressionBombError) as error:
        cause = getattr(error, "strerror", None) or error
        file = str(path) if path else None
        raise BadInput(Fault(f"cannot read this image: {cause}", file=file)) from None
