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


class State(Enum):
    """A `TORN` file is what a crash or a broken copy leaves. It holds nobody's work."""

    MISSING = auto()
    SAME = auto()
    TORN = auto()
    EDITED = auto()


def state_of(path: Path, content: bytes) -> State:
    """Compare a file with its intended content. In any doubt, it counts as edited."""
    found, ending = read_bytes(path), path.suffix.lower()
    if found is None:
        return State.MISSING
    if found == content or _means_the_same(found, content, ending):
        return State.SAME
    return State.TORN if _is_torn(found, content, ending) else State.EDITED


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


def _is_torn(found: bytes, content: bytes, ending: str) -> bool:
    """Whether all that was found is the content's own, or zeros, and is no sound file.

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
    """Whether the start of a file is sound by itself, so that a user may have deleted the rest."""
    if ending == ".txt":
        return True
    if ending == ".tscn":
        line = _SCENE_STRING.sub(b"_", content[:length].rpartition(b"\n")[2])
        is_closed = sum(map(line.count, b"([{")) == sum(map(line.count, b")]}"))
        return is_closed and b'"' not in line and bool(_SCENE_LINE.fullmatch(line))
    # JSON, XML and PNG each have a closing mark, which only white space may follow.
    return content[length:].isspace()
