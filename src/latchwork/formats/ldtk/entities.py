"""A room's entities, made to agree with the level: its walls, doors, start and goal."""

from collections.abc import Iterator, Mapping

from msgspec import structs

from latchwork.art.composing import PlacedArt
from latchwork.art.moved_things import object_steps
from latchwork.formats.ldtk.project import LdtkProject
from latchwork.formats.ldtk.schema import EntityInstance, LayerInstance, LdtkLevel
from latchwork.geometry import Box


def with_entities_changed(
    project: LdtkProject, ldtk_level: LdtkLevel, placed: PlacedArt, ids: Mapping[str, int]
) -> LdtkLevel:
    """`ids` has each entity's number as an object of the room's drawing."""
    size, pieces = project.grid_size, placed.room.pieces(placed.changes)
    steps = object_steps(placed.changes)
    # LDtk cannot hide one entity, so a door that is not used has to go.
    steps |= dict.fromkeys(placed.room.unused_door_objects(placed.changes))

    def changed(entity: EntityInstance, layer: LayerInstance) -> Iterator[EntityInstance]:
        if own := pieces.get(ids[entity.iid]):
            boxes = own.boxes(joined=entity.def_uid in project.resizable)
            copies = (_piece(entity, layer, box, size) for box in boxes)
            # References to a wall lead to its first piece.
            for number, piece in enumerate([entity, *copies] if own.stays else copies):
                yield structs.replace(piece, iid=f"{entity.iid} {number}") if number else piece
        elif step := steps.get(ids[entity.iid], (0, 0)):
            yield entity.moved(step[0] * size, step[1] * size)

    layers = [
        structs.replace(
            layer,
            entity_instances=[new for old in layer.entity_instances for new in changed(old, layer)],
        )
        for layer in ldtk_level.layers
    ]
    return structs.replace(ldtk_level, layer_instances=layers)


def _piece(entity: EntityInstance, layer: LayerInstance, box: Box, size: int) -> EntityInstance:
    left, top, width, height = (cells * size for cells in box)
    return entity.covering(left - layer.left, top - layer.top, width, height)
