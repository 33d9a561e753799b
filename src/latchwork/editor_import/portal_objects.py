"""What an object that is a portal's end says of itself, besides its kind."""

from collections.abc import Collection

from msgspec.structs import replace

from latchwork.art.drawing import Drawing, Object, ObjectLayer
from latchwork.art.names import normalised
from latchwork.editor_import.thing_names import object_names
from latchwork.kit import Symbol


def linked_ids(drawing: Drawing) -> set[int]:
    """The objects that point `to` another, and those that they point to."""
    layers = (layer for layer in drawing.layers if isinstance(layer, ObjectLayer))
    return {
        id
        for layer in layers
        for thing in layer.objects
        for own in thing.properties
        if own.type == "object" and own.value and normalised(own.name) == "to"
        for id in (thing.id, int(str(own.value)))
    }


def portal_end(
    symbol: Symbol,
    thing: Object,
    drawing: Drawing,
    linked: Collection[int],
    mapped: Collection[str],
) -> Symbol:
    """The symbol with the object's `label`, `to`, `needs`, `spends` and `forced`.

    Its name serves as its label, unless it only says what the object is, or the mapping has it.
    """
    said = {normalised(own.name): own for own in object_names(drawing, thing).properties}

    def text(key: str) -> str | None:
        return str(said[key].value).strip() if key in said and said[key].value else None

    says_what = {*mapped, normalised(thing.kind), normalised(symbol.portal or "")}
    label = text("label") or (None if normalised(thing.name) in says_what else thing.name.strip())
    to = text("to")
    if thing.id in linked:
        label = f"object {thing.id}"
        to = to and f"object {to}"
    forced = symbol.forced or text("forced") == "True"
    needs, label = text("needs") or symbol.needs, label or symbol.label
    symbol = replace(symbol, spends=text("spends") or symbol.spends)
    return replace(symbol, label=label, to=to or symbol.to, needs=needs, forced=forced)
