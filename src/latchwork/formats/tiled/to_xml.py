"""A document, as Tiled's XML."""

import re
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import msgspec

from latchwork.errors import BadInput
from latchwork.formats.tiled.from_xml import FLAGS, LAYER_TYPES, LISTS
from latchwork.formats.tiled.properties import Members
from latchwork.formats.tiled.schema import Document

_LAYER_TAGS = {kind: tag for tag, kind in LAYER_TYPES.items()}
_ITEM_TAGS = {key: tag for tag, key in LISTS.items()} | {"tilesets": "tileset"}
_WRAPPED_TAGS = {"animation": "frame", "wangsets": "wangset", "properties": "property"}
_IMAGE_KEYS = {"imagewidth": "width", "imageheight": "height", "transparentcolor": "trans"}
_ASSUMED = {
    "object": {"name": "", "type": "", "width": 0, "height": 0, "rotation": 0, "visible": True},
    "property": {"type": "string"},
    "tileset": {"spacing": 0, "margin": 0},
} | {tag: {"x": 0, "y": 0, "opacity": 1, "visible": True} for tag in LAYER_TYPES}
"""Values that the JSON spells out and the XML does not."""
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_xml(tag: str, document: Document) -> bytes:
    root = _element(tag, document)
    indent(root, " ")
    text = tostring(root, "unicode")
    if found := _NOT_IN_XML.search(text):
        near = text[max(found.start() - 20, 0) : found.end() + 20]
        raise BadInput(f"XML cannot hold the character {found[0]!r} in {near!r}; write TMJ instead")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()


def _element(tag: str, document: Document) -> Element:
    element = Element(tag)
    assumed: dict[str, Any] = _ASSUMED.get(tag, {})  # type: ignore[assignment]
    for key, value in document.items():
        if key in assumed and assumed[key] == value:
            continue
        if key == "value":
            _add_value(element, value)
        elif key == "image":
            own = {name: str(document[k]) for k, name in _IMAGE_KEYS.items() if k in document}
            SubElement(element, key, {k: v.lstrip("#") for k, v in own.items()}, source=value)
        elif key in FLAGS:
            SubElement(element, key)
        elif key == "data":
            rows = msgspec.json.encode(value.tolist())[2:-2].replace(b"],[", b",\n")
            SubElement(element, key, encoding="csv").text = f"\n{rows.decode()}\n"
        elif isinstance(value, list | dict):
            _add_parts(element, key, value)
        elif key not in _IMAGE_KEYS and not (key == "type" and tag in LAYER_TYPES):
            element.set(key, str(int(value) if isinstance(value, bool) else value))
    return element


def _add_value(element: Element, value: Any) -> None:
    if isinstance(value, Members):
        _add_parts(element, "properties", value.entries)
    else:
        element.set("value", str(value).lower() if isinstance(value, bool) else str(value))


def _add_parts(element: Element, key: str, value: Any) -> None:
    if key in _WRAPPED_TAGS:
        SubElement(element, key).extend([_element(_WRAPPED_TAGS[key], part) for part in value])
    elif key in _ITEM_TAGS:
        element.extend([_element(_ITEM_TAGS[key], part) for part in value])
    elif key == "layers":
        element.extend([_element(_LAYER_TAGS[layer["type"]], layer) for layer in value])
    elif key in ("polygon", "polyline"):
        SubElement(element, key, points=" ".join(f"{at['x']},{at['y']}" for at in value))
    elif key == "wangid":
        element.set(key, ",".join(map(str, value)))
    else:
        element.append(child := _element(key, value))
        child.text = child.attrib.pop("text", None)
