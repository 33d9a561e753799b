"""Fresh iids for the levels of a project and all in them, with references that still hold."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from operator import itemgetter

from msgspec import structs

from latchwork.chance import Chance
from latchwork.formats.ldtk.schema import Entity, Field, Json, Layer, Sheet


def new_iid(chance: Chance) -> str:
    """A UUID of version 4."""
    a, b, c, d = chance.bits(), chance.bits(), chance.bits(), chance.bits()
    return f"{a:08x}-{b >> 16:04x}-4{b & 0xFFF:03x}-{c >> 18 | 0x8000:04x}-{c & 0xFFFF:04x}{d:08x}"


def identified(sheets: Sequence[Sheet], world: str, chance: Chance) -> list[Sheet]:
    """Levels that may be copies of one another, each with iids and entities of its own.

    A reference within a level stays within that copy. From the nth copy of a level, one to another
    level leads to its nth copy, or else its last. One whose target was not placed is emptied.
    """
    renewed, copies = [], defaultdict(list)
    for sheet in sheets:
        iid, layers = new_iid(chance), [new_iid(chance) for _ in sheet.layers]
        own = {
            entity.iid: {
                "entityIid": new_iid(chance),
                "layerIid": layer_iid,
                "levelIid": iid,
                "worldIid": world,
            }
            for layer, layer_iid in zip(sheet.layers, layers, strict=True)
            for entity in layer.entity_instances
        }
        renewed.append((iid, layers, own))
        for old, reference in own.items():
            copies[old].append(reference)
    seen: Counter[str] = Counter()
    found = []
    for sheet, (iid, layers, own) in zip(sheets, renewed, strict=True):
        found.append(_Copy(sheet, own, copies, seen[sheet.iid]).renewed(iid, layers))
        seen[sheet.iid] += 1
    return found


class _Copy:
    def __init__(
        self, sheet: Sheet, own: dict[str, Json], copies: dict[str, list[Json]], nth: int
    ) -> None:
        self.sheet, self.own, self.copies, self.nth = sheet, own, copies, nth

    def renewed(self, iid: str, layer_iids: list[str]) -> Sheet:
        layers = [
            structs.replace(
                layer,
                iid=layer_iid,
                level_id=self.sheet.uid,
                entity_instances=[self._entity(entity, layer) for entity in layer.entity_instances],
            )
            for layer, layer_iid in zip(self.sheet.layers, layer_iids, strict=True)
        ]
        fields = self._fields(self.sheet.field_instances)
        return structs.replace(self.sheet, iid=iid, field_instances=fields, layer_instances=layers)

    def _entity(self, entity: Entity, layer: Layer) -> Entity:
        (x, y), size = entity.px, layer.grid_size
        # A pivot on an entity's far edge belongs to the cell before that edge.
        cell = int((x - entity.pivot[0]) // size), int((y - entity.pivot[1]) // size)
        return structs.replace(
            entity,
            iid=self.own[entity.iid]["entityIid"],
            cell=cell,
            world_x=self.sheet.world_x + x,
            world_y=self.sheet.world_y + y,
            field_instances=self._fields(entity.field_instances),
        )

    def _fields(self, fields: list[Field]) -> list[Field]:
        return [self._linked(own) if own.item_type == "EntityRef" else own for own in fields]

    def _linked(self, field: Field) -> Field:
        targets = [item and self._target(item) for item in field.items]
        if isinstance(field.value, list):
            targets = list(filter(None, targets))
        return field.holding(targets, itemgetter("entityIid"))

    def _target(self, reference: Json) -> Json | None:
        if reference.get("levelIid") == self.sheet.iid:
            return self.own.get(reference["entityIid"])
        copies = self.copies.get(reference["entityIid"])
        return copies[min(self.nth, len(copies) - 1)] if copies else None
