"""How a file on disk compares with what Latchwork would write there."""

import re
from enum import Enum, auto
from pathlib import Path

import numpy as np

from latchwork.art.drawing import Image
from latchwork.errors import BadInput
from latchwork.formats.files import read_bytes

_SCENE_STRING = re.compile(rb'"(?:[^"\\]|\\.)*"')
_SCENE_LINE = re.compile(rb"|\[.*\]|\S+ = (-?[\d.]+|true|false|null|.*[)\]}]|_)")
"""A blank line, a heading or a property, once each string in it has become `_`."""


class FileState(Enum):
    """A `DAMAGED` file was left by a crash or an incomplete copy. It holds no user's edits."""

    MISSING = auto()
    SAME = auto()
    DAMAGED = auto()
    EDITED = auto()


def state_of(path: Path, content: bytes) -> FileState:
    """Compare a file with its intended content. If in doubt, it counts as edited."""
    found, ending = read_bytes(path), path.suffix.lower()
    if found is None:
        return FileState.MISSING
    if found == content or _means_the_same(found, content, ending):
        return FileState.SAME
    return FileState.DAMAGED if _is_damaged(found, content, ending) else FileState.EDITED


def _means_the_same(found: bytes, content: bytes, ending: str) -> bool:
    """Git may change line ends, and each version of Pillow packs the same pixels its own way."""
    if ending != ".png":
        return found.replace(b"\r\n", b"\n") == content
    from latchwork.art.image_files import pixels

    # Pillow also reads a file that has lost its last chunk, and other programs do not.
    if not found.endswith(content[-12:]):
        return False
    try:
        return pixels(Image(None, 0, 0, found)) == pixels(Image(None, 0, 0, content))
    except BadInput:
        return False


def _is_damaged(found: bytes, content: bytes, ending: str) -> bool:
    """Whether every byte is the intended one or zero, and the file is not valid as it is.

    A disk gives zeros for blocks that never reached it, and no editor writes them.
    """
    start = found.rstrip(b"\0")
    if len(start) > len(content):
        return False
    ours = np.frombuffer(content, np.uint8, len(start))
    theirs = np.frombuffer(start, np.uint8)
    if theirs[theirs != ours].any():
        return False
    has_zeros = not content.startswith(found)
    return has_zeros or not found or not _can_end_at(len(found), content, ending)


def _can_end_at(length: int, content: bytes, ending: str) -> bool:
    """Whether the start of a file is valid by itself, so that a user may have deleted the rest."""
    if ending == ".txt":
        return True
    if ending == ".tscn":
        line = _SCENE_STRING.sub(b"_", content[:length].rpartition(b"\n")[2])
        is_closed = sum(map(line.count, b"([{")) == sum(map(line.count, b")]}"))
        return is_closed and b'"' not in line and bool(_SCENE_LINE.fullmatch(line))
    # JSON, XML and PNG each have a closing mark, which only white space may follow.
    return content[length:].isspace()
