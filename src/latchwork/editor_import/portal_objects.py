"""What an object that is a portal's end says of itself, besides its kind."""

from collections.abc import Collection

from msgspec.structs import replace

from latchwork.art.drawing import Drawing, Object
from latchwork.art.names import normalised
from latchwork.editor_import.lock_objects import objects_of
from latchwork.editor_import.thing_names import object_names
from latchwork.editor_import.vocabulary import Vocabulary
from latchwork.kit import Symbol


def linked_ids(drawing: Drawing, vocabulary: Vocabulary) -> set[int]:
    """The objects that point `to` another, and those that they point to."""
    return {
        id
        for thing, _ in objects_of(drawing)
        for own in vocabulary.fields.given(object_names(drawing, thing), "to")
        if own.type == "object" and own.value
        for id in (thing.id, int(str(own.value)))
    }


def portal_end(
    symbol: Symbol,
    thing: Object,
    drawing: Drawing,
    linked: Collection[int],
    vocabulary: Vocabulary,
) -> Symbol:
    """The symbol with the object's `label`, `to`, `needs`, `spends` and `forced`.

    Its name serves as its label, unless it only says what the object is, or the mapping has it.
    """
    named = vocabulary.fields.read(object_names(drawing, thing))
    said = {normalised(own.name): own for own in named.properties}

    def text(key: str) -> str | None:
        return str(said[key].value).strip() if key in said and said[key].value else None

    says_what = {
        *vocabulary.rules["objects"].symbols,
        normalised(thing.kind),
        normalised(symbol.portal or ""),
    }
    label = text("label") or (None if normalised(thing.name) in says_what else thing.name.strip())
    to = text("to")
    if thing.id in linked:
        label = f"object {thing.id}"
        to = to and f"object {to}"
    forced = symbol.forced or text("forced") == "True"
    needs, label = text("needs") or symbol.needs, label or symbol.label
    symbol = replace(symbol, spends=text("spends") or symbol.spends)
    return replace(symbol, label=label, to=to or symbol.to, needs=needs, forced=forced)
