"""Tiled's XML, reshaped like its JSON. Values stay text until the schema is applied."""

from xml.etree.ElementTree import Element, fromstring

from latchwork.formats.tiled.schema import Document

LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
LISTS = {
    "tile": "tiles",
    "object": "objects",
    "wangcolor": "colors",
    "wangedgecolor": "edgecolors",
    "wangcornercolor": "cornercolors",
    "wangtile": "wangtiles",
}
"""Elements that gather in a list of their parent's."""
WRAPPERS = {"animation": "animation", "wangsets": "wangsets", "terraintypes": "terrains"}
"""Elements that are a list."""
FLAGS = ("ellipse", "capsule", "point")


def from_xml(content: str) -> Document:
    root = _root(content)
    return _element(root) | {"type": root.tag}


def object_types(content: str) -> list[Document]:
    """The types in an `objecttypes.xml`, whose properties have a `default` for a value."""

    def member(element: Element) -> Document:
        return {"value": element.get("default", "")} | element.attrib

    return [
        {"name": own.get("name", ""), "properties": list(map(member, own.iter("property")))}
        for own in _root(content).iter("objecttype")
    ]


def _root(content: str) -> Element:
    if "<!ENTITY" in content:
        raise ValueError("it declares XML entities, which may grow without limit")
    return fromstring(content)


def _element(element: Element) -> Document:
    document: Document = dict(element.attrib)
    for child in element:
        tag = child.tag
        if element.tag == "template" or (element.tag, tag) == ("tile", "objectgroup"):
            document[tag] = _element(child)
        elif tag in LAYER_TYPES:
            document.setdefault("layers", []).append(_element(child) | {"type": LAYER_TYPES[tag]})
        elif tag in LISTS or tag == "tileset":
            document.setdefault(LISTS.get(tag, "tilesets"), []).append(_element(child))
        else:
            document |= _part(child)
    if corners := document.get("terrain"):
        document["terrain"] = [corner or -1 for corner in corners.split(",")]
    if colours := document.get("wangid"):
        # Before Tiled 1.5, one hexadecimal digit for each colour, the first one last.
        old = colours.startswith("0x")
        digits = colours[2:].zfill(8)[::-1]
        document["wangid"] = [int(digit, 16) for digit in digits] if old else colours.split(",")
    return document


def _part(element: Element) -> Document:
    """What a child element adds to its parent's document."""
    tag = element.tag
    if tag in WRAPPERS:
        return {WRAPPERS[tag]: [_element(child) for child in element]}
    if tag in FLAGS:
        return {tag: True}
    match tag:
        case "properties":
            return {tag: [_property(child) for child in element]}
        case "polygon" | "polyline":
            pairs = (pair.partition(",") for pair in element.get("points", "").split())
            return {tag: [{"x": x, "y": y} for x, _, y in pairs]}
        case "text":
            return {tag: {**element.attrib, "text": element.text or ""}}
        case "image":
            return _image(element)
        case "data":
            return _data(element)
    return {tag: dict(element.attrib)}


def _property(element: Element) -> Document:
    document: Document = dict(element.attrib)
    if element.get("type") in ("class", "list"):
        members = [*element.iterfind("properties/property"), *element.iterfind("item")]
        document["value"] = [_property(member) for member in members]
    document.setdefault("value", element.text or "")
    return document


def _image(element: Element) -> Document:
    names = {
        "source": "image",
        "width": "imagewidth",
        "height": "imageheight",
        "trans": "transparentcolor",
    }
    document = {names[key]: value for key, value in element.items() if key in names}
    if data := element.findtext("data"):
        document["imagedata"] = "".join(data.split())
    return document


def _data(element: Element) -> Document:
    def cells(holder: Element) -> str | list[str]:
        if "encoding" in element.attrib:
            return holder.text or ""
        return [tile.get("gid", "0") for tile in holder.iterfind("tile")]

    chunks = [{**chunk.attrib, "data": cells(chunk)} for chunk in element.iterfind("chunk")]
    return {**element.attrib, "chunks": chunks, "data": None if chunks else cells(element)}
