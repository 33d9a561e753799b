"""The files around an exported level: paths to the designer's own, and names for new ones."""

import os
import re
from collections.abc import Callable
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from latchwork.art.drawing import Drawing, Image
from latchwork.art.references import LevelArt

if TYPE_CHECKING:
    from PIL import Image as Pillow

_USUAL_WIDTH = 256
"""Of the built-in tiles. It is left out of digests, so that their files keep their names."""


def real_folder(path: Path) -> Path:
    """The folder in which a file really lies, which is where its relative paths begin."""
    return Path(os.path.realpath(path)).parent


def relative_path(path: Path, folder: Path) -> str:
    """How a file in `folder` names `path`. Only on another drive is that absolute."""
    try:
        return Path(os.path.relpath(os.path.realpath(path), os.path.realpath(folder))).as_posix()
    except ValueError:
        return path.as_posix()


def companion_file(folder: Path, name: str, ending: str, content: bytes) -> Path:
    """A path that is named for its content, so that levels can share it safely."""
    stem = re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")[:40] or "tiles"
    return folder / f"{stem}-{sha256(content).hexdigest()[:10]}{ending}"


def picture_file(folder: Path, name: str, picture: "Pillow.Image") -> Path:
    """Named for its pixels and shape, since the bytes of a PNG differ with the system's zlib."""
    shape = b"" if picture.width == _USUAL_WIDTH else b"%d wide" % picture.width
    return companion_file(folder, name, ".png", picture.tobytes() + shape)


@lru_cache(maxsize=64)
def image_file(image: Image, folder: Path) -> Path:
    """An image's own file, or else the one in `folder` that `image_files` gives it."""
    if image.path:
        return image.path
    from latchwork.art.image_files import pixels

    return picture_file(folder, "tiles", pixels(image))


def image_files(drawing: Drawing, folder: Path) -> dict[Path, bytes]:
    """The files to write for those of a drawing's images that have none."""
    return {image_file(image, folder): image.data for image in drawing.images if image.data}


def with_paths(art: LevelArt, change: Callable[[str], str]) -> LevelArt:
    """A level's references with each path changed, as to relative and back."""
    changed = {file: change(file) for file in {room.file for room in art.rooms.values()}}
    rooms = {name: replace(room, file=changed[room.file]) for name, room in art.rooms.items()}
    text = art.text and replace(art.text, tileset=change(art.text.tileset))
    return replace(art, rooms=rooms, text=text)
