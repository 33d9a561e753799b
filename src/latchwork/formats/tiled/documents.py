"""Opens Tiled's files, in either syntax, and puts the right file's name on each fault."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree.ElementTree import ParseError

import msgspec

from latchwork.errors import BadInput, Fault
from latchwork.formats.files import read_text
from latchwork.formats.tiled import MAX_MAP_BYTES
from latchwork.formats.tiled.from_xml import from_xml
from latchwork.formats.tiled.schema import Document

XML_ENDINGS = (".tmx", ".tsx", ".tx", ".xml")


@contextmanager
def faults_of(path: Path, key: str | None = None) -> Iterator[None]:
    """Turns what goes wrong inside into a fault of this file."""
    try:
        yield
    except RecursionError:
        raise BadInput(Fault("nested past the limit", file=str(path), key=key)) from None
    except (ValueError, LookupError, ParseError, msgspec.MsgspecError) as error:
        raise BadInput(Fault(str(error), file=str(path), key=key)) from None


def document(content: str, path: Path, kind: str) -> Document:
    """The document in a file, which must be a "map", a "tileset" or a "template"."""
    if path.suffix.lower() in XML_ENDINGS:
        found = from_xml(content.lstrip())
    else:
        found = msgspec.json.decode(content, type=Document)
    if found.get("type", kind) != kind:
        raise ValueError(f"expected a Tiled {kind}, but this file holds a {found['type']}")
    return found


def linked_text(path: Path, kind: str) -> str:
    """The text of a file that another one needs, and whose fault it is if this one is missing."""
    if not os.path.isfile(path):  # noqa: PTH113
        raise ValueError(f"its {kind} {path} is missing")
    return read_text(path, MAX_MAP_BYTES)
