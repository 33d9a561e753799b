"""Fresh iids for the levels of a project and all in them, with references that still hold."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from operator import itemgetter

from msgspec import structs

from latchwork.chance import Chance
from latchwork.formats.ldtk.schema import (
    EntityInstance,
    FieldInstance,
    Json,
    LayerInstance,
    LdtkLevel,
)


def new_iid(chance: Chance) -> str:
    """A UUID of version 4."""
    a, b, c, d = chance.bits(), chance.bits(), chance.bits(), chance.bits()
    variant = (c >> 18) | 0x8000
    return f"{a:08x}-{b >> 16:04x}-4{b & 0xFFF:03x}-{variant:04x}-{c & 0xFFFF:04x}{d:08x}"


def with_new_iids(ldtk_levels: Sequence[LdtkLevel], world: str, chance: Chance) -> list[LdtkLevel]:
    """Levels that may be copies of one another, each with iids and entities of its own.

    A reference within a level stays within that copy. From the nth copy of a level, one to another
    level leads to its nth copy, or else its last. One whose target was not placed is emptied.
    """
    renewed, copies = [], defaultdict(list)
    for ldtk_level in ldtk_levels:
        iid, layers = new_iid(chance), [new_iid(chance) for _ in ldtk_level.layers]
        own = {
            entity.iid: {
                "entityIid": new_iid(chance),
                "layerIid": layer_iid,
                "levelIid": iid,
                "worldIid": world,
            }
            for layer, layer_iid in zip(ldtk_level.layers, layers, strict=True)
            for entity in layer.entity_instances
        }
        renewed.append((iid, layers, own))
        for old, reference in own.items():
            copies[old].append(reference)
    seen: Counter[str] = Counter()
    found = []
    for ldtk_level, (iid, layers, own) in zip(ldtk_levels, renewed, strict=True):
        found.append(_Copy(ldtk_level, own, copies, seen[ldtk_level.iid]).renewed(iid, layers))
        seen[ldtk_level.iid] += 1
    return found


class _Copy:
    def __init__(
        self, ldtk_level: LdtkLevel, own: dict[str, Json], copies: dict[str, list[Json]], nth: int
    ) -> None:
        self.ldtk_level, self.own, self.copies, self.nth = ldtk_level, own, copies, nth

    def renewed(self, iid: str, layer_iids: list[str]) -> LdtkLevel:
        layers = [
            structs.replace(
                layer,
                iid=layer_iid,
                level_id=self.ldtk_level.uid,
                entity_instances=[self._entity(entity, layer) for entity in layer.entity_instances],
            )
            for layer, layer_iid in zip(self.ldtk_level.layers, layer_iids, strict=True)
        ]
        fields = self._fields(self.ldtk_level.field_instances)
        return structs.replace(
            self.ldtk_level, iid=iid, field_instances=fields, layer_instances=layers
        )

    def _entity(self, entity: EntityInstance, layer: LayerInstance) -> EntityInstance:
        (x, y), size = entity.px, layer.grid_size
        # A pivot on an entity's far edge belongs to the cell before that edge.
        cell = int((x - entity.pivot[0]) // size), int((y - entity.pivot[1]) // size)
        return structs.replace(
            entity,
            iid=self.own[entity.iid]["entityIid"],
            cell=cell,
            world_x=self.ldtk_level.world_x + x,
            world_y=self.ldtk_level.world_y + y,
            field_instances=self._fields(entity.field_instances),
        )

    def _fields(self, fields: list[FieldInstance]) -> list[FieldInstance]:
        return [self._linked(own) if own.item_type == "EntityRef" else own for own in fields]

    def _linked(self, field: FieldInstance) -> FieldInstance:
        targets = [item and self._target(item) for item in field.items]
        if isinstance(field.value, list):
            targets = list(filter(None, targets))
        return field.holding(targets, itemgetter("entityIid"))

    def _target(self, reference: Json) -> Json | None:
        if reference.get("levelIid") == self.ldtk_level.iid:
            return self.own.get(reference["entityIid"])
        copies = self.copies.get(reference["entityIid"])
        return copies[min(self.nth, len(copies) - 1)] if copies else None
