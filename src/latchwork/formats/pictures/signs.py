"""All that stands on the ground: doors, locks, keys, mobs and the rest, and a play over them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle, pairwise
from typing import NamedTuple

from latchwork.formats.pictures import icons, palette
from latchwork.formats.pictures.emblems import Emblem
from latchwork.formats.pictures.marks import Colour, Figure, Icon
from latchwork.formats.pictures.room_groups import door_label
from latchwork.formats.pictures.shapes import EMBLEMS, circle, path, turned
from latchwork.geometry import EAST, Direction, Point, Spot, box_around
from latchwork.level.model import Level
from latchwork.level.parts import Door, Entity
from latchwork.logic.requirements import ALWAYS, NEVER, Has, Off, Requirement, parse, terms
from latchwork.movement.drawn_locks import drawn_locks

MOST_EMBLEMS = 3
"""On one lock. The legend gives the whole requirement."""
_ARROWS = dict(zip(Direction, "↑→↓←", strict=True))
_EMPTY_PLACES = {
    "item": icons.empty_place(icons.CHEST),
    "mob": icons.empty_place(icons.mob(palette.INK, horned=False)),
}
_KINDS = ("start", "goal", "item", "switch", "mob", "marker")


class Sign(NamedTuple):
    """An icon, `size` tiles across, at spots of the map; a tile's spot is its own x and y.

    A `landmark` is drawn however small the tiles are. `sample` stands for the icon in a legend,
    and `character` and `colour` in a terminal.
    """

    label: str
    icon: Icon
    spots: list[Spot]
    size: float = 1
    landmark: bool = False
    character: str = ""
    colour: Colour = palette.INK
    sample: Icon = ()


def door_signs(level: Level) -> list[Sign]:
    """The doors themselves, in a colour for each kind."""
    kinds = sorted({door.kind for door in level.doors if door.kind})
    colours = {None: palette.WOOD} | dict(zip(kinds, cycle(palette.DOOR_KINDS)))
    alike: dict[tuple[str, Colour, Direction, int, int], list[Spot]] = {}
    for door in level.doors:
        columns, rows = (len(set(axis)) for axis in zip(*door.tiles, strict=True))
        width, depth = (rows, columns) if door.facing.step[0] else (columns, rows)
        across = EAST if door.facing.step[0] else Direction.SOUTH
        colour = Colour.named(door.colour, colours[door.kind or None])
        alike.setdefault((door.kind or "", colour, across, width, depth), []).append(_middle(door))
    return [
        Sign(
            door_label(kind),
            turned(icons.door(colour, width, depth), across),
            spots,
            colour=colour,
            sample=turned(icons.door(colour, 1, 1), Direction.SOUTH),
        )
        for (kind, colour, across, width, depth), spots in sorted(alike.items())
    ]


def lock_signs(level: Level, emblems: Mapping[str, Emblem]) -> list[Sign]:
    """Padlocks and one-way arrows. A lock that holds one way only hangs on that side."""
    arrows: dict[Direction, list[Spot]] = {}
    locks: dict[tuple[Requirement, str | None], list[Spot]] = {}
    for door in level.doors:
        forward, back = parse(door.forward), parse(door.back)
        if forward == back == ALWAYS and not door.spends:
            continue
        x, y = _middle(door)
        if forward == back:
            locks.setdefault((forward, door.spends), []).append((x, y))
            continue
        for way, needs, other in (
            (door.facing, forward, back),
            (door.facing.opposite, back, forward),
        ):
            if other == NEVER or (needs == ALWAYS and not door.spends):
                arrows.setdefault(way, []).append((x, y))
            if needs != NEVER and (needs != ALWAYS or door.spends):
                dx, dy = way.step
                beside = _within(x - 1.8 * dx, level.width), _within(y - 1.8 * dy, level.height)
                locks.setdefault((needs, door.spends), []).append(beside)
    for patch in drawn_locks(level.tiles, level.terrain):
        kind = level.terrain[level.tiles[patch.tiles[0][::-1]]]
        locks.setdefault((parse(kind.needs or ""), kind.spends), []).append(patch.middle)
    for portal in level.portals:
        for (x, y), _, text, _, _ in portal.ends:
            if (needs := parse(text)) != NEVER and (needs != ALWAYS or portal.spends):
                above = _within(x - 0.9, level.width), _within(y - 1.1, level.height)
                locks.setdefault((needs, portal.spends), []).append(above)
    one_way = [
        Sign(
            "one way",
            turned(icons.ONE_WAY, way),
            spots,
            1.5,
            True,
            _ARROWS[way],
            palette.WHITE,
            icons.ONE_WAY,
        )
        for way, spots in arrows.items()
    ]
    padlocks = (_lock(*rule, spots, emblems) for rule, spots in locks.items())
    return one_way + sorted(padlocks, key=lambda sign: sign.label)


def _within(coordinate: float, length: int) -> float:
    return min(max(coordinate, 0), length - 1)


def _middle(door: Door) -> Spot:
    left, top, width, height = box_around(door.tiles)
    return left + (width - 1) / 2, top + (height - 1) / 2


def _lock(
    needs: Requirement, spends: str | None, spots: list[Spot], emblems: Mapping[str, Emblem]
) -> Sign:
    asked = list(dict.fromkeys([*([Has(spends)] if spends else []), *terms(needs)]))
    if not asked:
        return Sign("never opens", icons.lock([icons.CROSS]), spots, 1.8, True, "x", palette.WHITE)
    words = [spends and f"spends {spends}", needs != ALWAYS and f"needs {needs}"]
    shown = [emblems[term.name].icon(isinstance(term, Off)) for term in asked[:MOST_EMBLEMS]]
    colour, character = emblems[asked[0].name]
    label = ", ".join(word for word in words if word)
    return Sign(label, icons.lock(shown), spots, 1.8, True, character, colour)


def entity_signs(level: Level, emblems: Mapping[str, Emblem]) -> list[Sign]:
    """A sign for each kind and name of entity, the most important first."""
    alike: dict[tuple[int, str, str], list[Entity]] = {}
    for entity in level.entities:
        look = _KINDS.index(entity.kind), entity.name, entity.colour or ""
        alike.setdefault(look, []).append(entity)
    signs, seen = [], dict.fromkeys(_KINDS, 0)
    for _, group in sorted(alike.items()):
        first = group[0]
        sign = _entity(first, seen[first.kind], emblems.get(first.name), level)
        if first.colour:
            sign = _recoloured(sign, first.kind, Colour.of(first.colour))
        signs.append(sign._replace(spots=[(entity.x, entity.y) for entity in group]))
        seen[first.kind] += 1
    return sorted(signs, key=lambda sign: not sign.landmark)


def _recoloured(sign: Sign, kind: str, colour: Colour) -> Sign:
    """In the colour that its legend entry names. An emblem has that colour already."""
    main = {"start": palette.START, "goal": palette.GOLD, "item": palette.WOOD, "mob": sign.colour}
    icon = tuple(
        figure._replace(fill=colour)
        if kind == "marker" or (figure.fill and figure.fill == main.get(kind))
        else figure
        for figure in sign.icon
    )
    return sign._replace(icon=icon, colour=colour)


def _entity(entity: Entity, nth: int, emblem: Emblem | None, level: Level) -> Sign:
    name = entity.name
    match entity.kind:
        case "start":
            return Sign("start", icons.START_FLAG, [], 2.1, True, "@", palette.WHITE)
        case "goal":
            return Sign("goal", icons.GOAL_STAR, [], 2.1, True, "G", palette.GOLD)
        case "switch" if emblem:
            icon = icons.switch(emblem.icon())
            label = f"{name} switch" + " (once)" * (name in level.once)
            return Sign(label, icon, [], 1.9, True, emblem.character, emblem.colour)
        case "item" if emblem:
            icon = icons.key(emblem.icon()) if name in level.consumable else emblem.icon()
            return Sign(name, icon, [], 1.5, True, emblem.character, emblem.colour)
        case "item":
            return Sign(
                name, icons.CHEST, [], 1.1, False, "$", palette.WOOD.toward(palette.INK, 0.4)
            )
        case "mob":
            colour = palette.MOBS[nth % len(palette.MOBS)]
            return Sign(name, icons.mob(colour, horned=nth % 2 == 1), [], 1, False, "m", colour)
        case _:
            icon = _EMPTY_PLACES.get(name) or icons.marker(
                list(EMBLEMS.values())[nth % len(EMBLEMS)]
            )
            character = {"item": "$", "mob": "m"}.get(name, "·")
            return Sign(f"{name} marker", icon, [], 1, False, character, palette.WALL_RIM)


def route_signs(
    level: Level, play: Sequence[Point], trap: Sequence[Point], tile: float
) -> Iterator[Sign]:
    """Each route as a line with a pale edge; a play ends in a dot, and a trap in a cross.

    The line breaks off where it goes through a portal.
    """
    weight = max(1, 5 / tile)  # Thinner lines than this vanish.
    dot = Figure(circle(0.14), palette.WHITE)
    for route, colour, end in (play, palette.PLAY, (dot,)), (trap, palette.TRAP, icons.CROSS):
        strides: dict[Point, list[Spot]] = {}
        for (x, y), (next_x, next_y) in dict.fromkeys(pairwise(map(tuple, route))):
            if not level.portals or max(abs(next_x - x), abs(next_y - y)) <= 1:
                strides.setdefault((next_x - x, next_y - y), []).append((x, y))
        for stroke, width in (palette.WHITE, 0.56), (colour, 0.34):
            for stride, spots in strides.items():
                yield Sign("", (Figure(path(0, 0, *stride), None, stroke, width * weight),), spots)
        if route:
            yield Sign("", icons.medal(colour, end[0]) + end[1:], [route[-1]], 1.2, route is trap)
