"""A hand-made map: text in the characters of a legend, with `@` for the start and `G` the goal."""

from collections.abc import Iterator

from msgspec import structs

from latchwork.checking.map_portals import drawn_portals
from latchwork.checking.tiles import TileSubject
from latchwork.errors import BadInput, Fault
from latchwork.geometry import Point
from latchwork.kit import Legend, Source
from latchwork.kit.drawing import TextMap
from latchwork.kit.legend import Meaning
from latchwork.level.soundness import Target
from latchwork.logic.plan import namesakes
from latchwork.movement.map_input import MapInput
from latchwork.movement.terrain import FLOOR
from latchwork.recipe.settings import Settings

MAX_MAP_SIDE = 4096
_ENDS = {"start": "@", "goal": "G"}


def map_subject(
    text: str, settings: Settings, file: str | None, has_art: bool = False
) -> TileSubject:
    legend = Legend(settings.legend)
    drawing = TextMap(
        text, legend, Source(file, None if has_art else 1, has_art), max_side=MAX_MAP_SIDE
    )
    held = [(tile, *meaning.holds) for tile, meaning in drawing.features() if meaning.holds]
    starts, goals = (
        [tile for tile, kind, name in held if (kind, name) == ("marker", end)] for end in _ENDS
    )
    faults = [*legend.faults, *drawing.unknown_characters(), *_random_tiles(drawing)]
    faults += (Fault(text, key="has") for text in namesakes(legend.switches, settings.has))
    if faults := [*faults, *_end(drawing, "start", starts), *_end(drawing, "goal", goals)]:
        raise BadInput(*faults)
    # A whole map has no unused doors to wall up.
    tiles = drawing.tiles.copy()
    for char, meaning in drawing.meanings.items():
        if meaning.door:
            tiles[drawing.where(char)] = (
                legend.terrain.index(meaning.lock) if meaning.lock else FLOOR
            )
    items, switches = (
        {tile: name for tile, kind, name in held if kind == wanted} for wanted in ("item", "switch")
    )
    movement, has = settings.movement, settings.has
    map_input = MapInput(
        tiles,
        legend.terrain,
        movement,
        starts[0],
        goals[0],
        (),
        items,
        switches,
        has,
        portals=drawn_portals(drawing),
        once=legend.once,
    )
    targets = [
        Target(f"the {name}" if name in _ENDS or kind == "portal" else f"the {kind} {name!r}", tile)
        for tile, kind, name in held
    ]
    return TileSubject(map_input, targets, lambda: drawing.rows, strict=False, key=drawing.key)


def _end(drawing: TextMap, end: str, tiles: list[Point]) -> Iterator[Fault]:
    if len(tiles) != 1:
        message = f"a map has one {end}, drawn {_ENDS[end]!r}, and this has {len(tiles) or 'none'}"
        if not tiles and drawing.doors().any():
            message += ". If it is a room, check the recipe that includes it"
        yield drawing.fault(message, tiles[1] if tiles else None)


def _random_tiles(drawing: TextMap) -> Iterator[Fault]:
    """A proof holds for one map, so a random tile may vary in looks alone."""

    def effect(meaning: Meaning) -> object:
        matters = meaning.holds and (meaning.holds[0] != "marker" or meaning.holds[1] in _ENDS)
        return matters or structs.replace(drawing.legend.terrain[meaning.terrain], name="")

    yield from drawing.faults("chunks are for rooms; draw one of them here", drawing.chunked)[:1]
    for char, meaning in drawing.meanings.items():
        effects = set(map(effect, meaning.options))
        if len(effects) > 1 or True in effects:
            message = f"{char!r} is a random tile that changes the game, so nothing can be proven"
            yield from drawing.faults(f"{message}; draw one of its choices", drawing.where(char))
