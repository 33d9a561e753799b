"""Pacing by default, beside 38 Zelda dungeons: how deep abilities lie, and choices of key doors."""

from collections.abc import Iterable, Iterator
from statistics import median
from typing import NamedTuple

from benchmarks.harness import report
from latchwork import Level, Recipe
from latchwork.graphs import reached

PROGRESSION = {"abilities": ["bow", "hook"], "keys": 4}
HALL = "####+####\n#.......#\n#.......#\n+.......+\n#.......#\n#......$#\n####+####"
LAYOUTS = {"grid": "rooms", "grow": "core_rooms", "graph": "rooms"}
SHALLOW = 0.35


class Figures(NamedTuple):
    """For each ability, its median share of the greatest depth, and how often that is shallow."""

    depth: dict[str, float]
    shallow: dict[str, float]
    key_choice: float


def recipe_of(layout: str, rooms: int, *, loops: bool) -> Recipe:
    table: dict[str, float] = {LAYOUTS[layout]: rooms}
    if loops:
        table |= {"loops": rooms // 8} if layout == "graph" else {"loop_chance": 0.3}
    keys = {"room": {"hall": {"map": HALL}}, "progression": PROGRESSION, layout: table}
    return Recipe(**keys)


def figures(levels: Iterable[Level]) -> Figures:
    shares: dict[str, list[float]] = {"bow": [], "hook": []}
    choices = []
    for level in levels:
        depths = [room.depth or 0 for room in level.rooms]
        for entity in level.entities:
            shares.get(entity.name, []).append(depths[entity.room] / max(depths))
        choices.append(any(doors > 1 for doors in _key_doors_in_reach(level)))
    return Figures(
        {name: median(own) for name, own in shares.items()},
        {name: sum(share < SHALLOW for share in own) / len(own) for name, own in shares.items()},
        sum(choices) / len(choices),
    )


def _key_doors_in_reach(level: Level) -> Iterator[int]:
    """How many doors each key could open, for a player who takes everything and saves no key."""
    opened: set[int] = set()
    held: list[str] = []

    def onward(room: int) -> Iterator[int]:
        for door in level.doors:
            is_open = room in door.rooms and (not door.spends or door.id in opened)
            if is_open and door.passable(held, forward=room == door.rooms[0]):
                yield sum(door.rooms) - room

    while True:
        rooms = reached([level.start.room], onward)
        found = [e.name for e in level.entities if e.kind == "item" and e.room in rooms]
        if len(found) > len(held):
            held = found
            continue
        doors = [d.id for d in level.doors if d.spends and not rooms.isdisjoint(d.rooms)]
        doors = [door for door in doors if door not in opened]
        if not doors or held.count("key") <= len(opened):
            return
        yield len(doors)
        opened.add(doors[0])


def main() -> None:
    for layout in LAYOUTS:
        for rooms, loops in ((20, False), (24, True), (40, True)):
            found = figures(map(recipe_of(layout, rooms, loops=loops).generate, range(300)))
            what = f"{layout}, {rooms} rooms{', loops' * loops}"
            report(f"{what}: median depth", min(found.depth.values()), "", at_least=0.5)
            report(f"{what}: under {SHALLOW}", 100 * max(found.shallow.values()), "%", at_most=15)
            report(f"{what}: a choice of key doors", 100 * found.key_choice, "%", at_least=70)
