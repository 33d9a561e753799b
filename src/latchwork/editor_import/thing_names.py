"""The names and properties by which a tile, object or layer can be known."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from latchwork.art.drawing import Drawing, Layer, Object, Properties, Tile
from latchwork.art.origins import Redrawable
from latchwork.errors import Fault

_NAMING_PROPERTIES = ("type", "class", "kind", "terrain")


class ThingNames(NamedTuple):
    """`names` may be common names such as "wall". `labels` count only if the mapping has them.

    `properties` include the defaults of its class, and `explicit` are those that it sets itself.
    """

    names: Sequence[str]
    labels: Sequence[str] = ()
    properties: Properties = ()
    explicit: Properties = ()


def with_defaults(own: Properties, defaults: Properties) -> Properties:
    """A thing's own properties, and then each default that it does not set."""
    resolved = {each.name: each for each in own}
    for each in defaults:
        resolved.setdefault(each.name, each)
    return tuple(resolved.values())


def same_name(first: str, key: str) -> Fault:
    """For a key of the mapping that gives another meaning to an earlier key's name."""
    return Fault(f"{first!r} is the same name, since case and spaces do not count", key=key)


def layer_names(drawing: Drawing, layer: Layer) -> list[ThingNames]:
    """Those of a layer, and then of each group around it."""
    return [
        _named([each.name, each.kind], each.properties, drawing.defaults("layer", each.kind))
        for each in (layer, *layer.groups[::-1])
    ]


def tile_names(drawing: Drawing, gid: int) -> ThingNames:
    tileset, id = drawing.tile(gid)
    tile = tileset.tiles.get(id, Tile())
    named = _named([tile.kind], tile.properties, drawing.defaults("tile", tile.kind))
    colours = []
    for wang_set in tileset.wang_sets:
        shown = Counter(at for at in wang_set.tiles.get(id, ()) if 0 < at <= len(wang_set.colours))
        colours += [wang_set.colours[at - 1].name for at, _ in shown.most_common(1)]
    labels = [f"{tileset.name}:{id}", *named.labels, *colours, tileset.name]
    return named._replace(labels=labels)


def object_names(drawing: Drawing, thing: Object) -> ThingNames:
    """As in Tiled, its own properties count before its tile's, and those before any class's."""
    tile = Tile()
    if thing.gid:
        tileset, id = drawing.tile(thing.gid)
        tile = tileset.tiles.get(id, tile)
    defaults = drawing.defaults("object", thing.kind or tile.kind)
    defaults += drawing.defaults("tile", tile.kind)
    # In a TMX that we wrote, a name that pytmx refuses has this prefix.
    own = tuple(replace(each, name=each.name.removeprefix("object.")) for each in thing.properties)
    own = with_defaults(own, tile.properties)
    return _named([thing.name, thing.kind], own, defaults, tile.kind)


def object_label(drawing: Drawing, thing: Object) -> str:
    """An object as its editor shows it. LDtk has no numbers for its entities."""
    if isinstance(drawing.origin, Redrawable):
        x, y = int(thing.x // drawing.tile_width), int(thing.y // drawing.tile_height)
        return f"the entity {thing.kind!r} (at {x}, {y})"
    name = thing.name or thing.kind
    if drawing.file and drawing.file.suffix.lower() == ".tscn":
        return f"the node {name!r}"
    return f"the object {name!r} (id {thing.id})" if name else f"the object (id {thing.id})"


def _named(
    names: Sequence[str], own: Properties, defaults: Properties, last: str = ""
) -> ThingNames:
    names, labels, properties = list(names), [], with_defaults(own, defaults)
    for each in properties:
        text = str(each.value)
        if text.lower() == "true":
            names.append(each.name)
        elif each.type in ("string", "int") and each.name.lower() in _NAMING_PROPERTIES:
            names.append(text)
        if each.type in ("string", "int", "bool"):
            labels.append(f"{each.name}={text}")
    return ThingNames([name for name in (*names, last) if name], labels, properties, own)
