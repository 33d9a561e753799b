"""Keeps each entity's `maxCount`, which copies of a room would otherwise exceed."""

from collections import Counter
from collections.abc import Container, Sequence

from msgspec import structs

from latchwork.formats.ldtk.schema import EntityInstance, Json, LayerInstance, LdtkLevel


def within_limits(
    ldtk_levels: Sequence[LdtkLevel], definitions: Sequence[Json], proven: Container[int]
) -> list[LdtkLevel]:
    """The levels without the entities that are past their limits.

    The proof depends on the `proven` kinds, such as walls and keys, so their limits are raised.
    """
    limited = {own["uid"]: own for own in definitions if own["maxCount"] > 0}
    counts: Counter[object] = Counter()

    def admit(entity: EntityInstance, layer: LayerInstance, ldtk_level: LdtkLevel) -> bool:
        if (own := limited.get(entity.def_uid)) is None:
            return True
        scopes = {"PerLevel": ldtk_level.uid, "PerLayer": (ldtk_level.uid, layer.layer_def_uid)}
        key = entity.def_uid, scopes.get(own["limitScope"])
        counts[key] += 1
        if entity.def_uid in proven:
            own["maxCount"] = max(own["maxCount"], counts[key])
        return bool(counts[key] <= own["maxCount"])

    def thinned(layer: LayerInstance, ldtk_level: LdtkLevel) -> LayerInstance:
        kept = [entity for entity in layer.entity_instances if admit(entity, layer, ldtk_level)]
        return structs.replace(layer, entity_instances=kept)

    return [
        structs.replace(
            ldtk_level, layer_instances=[thinned(layer, ldtk_level) for layer in ldtk_level.layers]
        )
        for ldtk_level in ldtk_levels
    ]
