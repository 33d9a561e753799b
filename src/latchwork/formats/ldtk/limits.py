"""Keeps each entity's `maxCount`, which copies of a room would otherwise pass."""

from collections import Counter
from collections.abc import Container, Sequence

from msgspec import structs

from latchwork.formats.ldtk.schema import Entity, Json, Layer, Sheet


def within_limits(
    sheets: Sequence[Sheet], definitions: Sequence[Json], proven: Container[int]
) -> list[Sheet]:
    """The levels without the entities that are past their limits.

    None of a kind that is `proven`, such as a wall or a key, may go, so its limit is raised.
    """
    limited = {own["uid"]: own for own in definitions if own["maxCount"] > 0}
    counts: Counter[object] = Counter()

    def admit(entity: Entity, layer: Layer, sheet: Sheet) -> bool:
        if (own := limited.get(entity.def_uid)) is None:
            return True
        scopes = {"PerLevel": sheet.uid, "PerLayer": (sheet.uid, layer.layer_def_uid)}
        counts[key := (entity.def_uid, scopes.get(own["limitScope"]))] += 1
        if entity.def_uid in proven:
            own["maxCount"] = max(own["maxCount"], counts[key])
        return bool(counts[key] <= own["maxCount"])

    def thinned(layer: Layer, sheet: Sheet) -> Layer:
        kept = [entity for entity in layer.entity_instances if admit(entity, layer, sheet)]
        return structs.replace(layer, entity_instances=kept)

    return [
        structs.replace(sheet, layer_instances=[thinned(layer, sheet) for layer in sheet.layers])
        for sheet in sheets
    ]
