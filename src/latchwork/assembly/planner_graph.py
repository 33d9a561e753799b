"""An arrangement as the planner sees it: the parts of its rooms, numbered room by room."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from typing import Literal

from latchwork.assembly.interiors import Interior
from latchwork.chance import Chance
from latchwork.errors import Setback
from latchwork.layouts.arrangement import Arrangement, Link, Thing
from latchwork.logic.network import Arc
from latchwork.logic.requirements import ALWAYS, NEVER, all_of
from latchwork.planning.place_graph import Objectives, PlaceGraph


class PlannerGraph:
    """The `frame` of an arrangement, and the way back from its places to rooms and tiles.

    The frame's door `n` is link `n`. One that is already one-way can be locked too: it is taken as
    a free door into a place of its own, and a drop from there.
    """

    def __init__(
        self, arrangement: Arrangement, interiors: Sequence[Interior], *, may_wall: bool
    ) -> None:
        self.arrangement, self.interiors = arrangement, interiors
        self.bases = list(accumulate([inside.size for inside in interiors], initial=0))
        rooms, links = arrangement.rooms, arrangement.links
        holds = [holds for inside in interiors for holds in inside.holds]
        start = self.place_of(arrangement.start)
        holds[start] = max(holds[start] - 1, 0)
        doors = [self.ends(link) for link in links]
        arcs = list(self._terrain({place for door in doors for place in door}))
        for number, link in enumerate(links):
            if link.forward is not ALWAYS or link.back is not ALWAYS:
                (a, b), brink = doors[number], len(holds)
                holds.append(0)
                if link.forward == NEVER:
                    doors[number] = brink, b
                    arcs.append(Arc(brink, a, link.back))
                else:
                    doors[number] = a, brink
                    arcs += Arc(brink, b, link.forward), Arc(b, brink, link.back)
        optional = [may_wall and not room.variant.template.required for room in rooms]
        placed = list(zip(self.bases, interiors, strict=False))
        self.frame = PlaceGraph(
            start=start,
            goal=self.place_of(arrangement.goal),
            holds=holds,
            doors=doors,
            wallable={n for n, link in enumerate(links) if optional[link.a] and optional[link.b]},
            arcs=arcs,
            marked={base + part for base, inside in placed for part in inside.marks},
            aside={
                place
                for number, room in enumerate(rooms)
                if room.path is not None
                for place in range(self.bases[number], self.bases[number + 1])
            },
            gives={
                base + part: [spot.name for spot in spots]
                for base, inside in placed
                for part, spots in inside.fixtures.items()
            },
        )

    def ends(self, link: Link) -> tuple[int, int]:
        return (
            self.bases[link.a] + self.interiors[link.a].doors[link.door_a.index],
            self.bases[link.b] + self.interiors[link.b].doors[link.door_b.index],
        )

    def room_of(self, place: int) -> int:
        return bisect_right(self.bases, place) - 1

    def place_of(self, thing: Thing) -> int:
        inside = self.interiors[thing.room]
        part = inside.goal if thing.kind == "goal" else inside.part_at((thing.x, thing.y))
        if part is None:
            raise Setback(f"the {thing.kind} is on a tile where nobody can stand")
        return self.bases[thing.room] + part

    def locked_links(self, objectives: Objectives) -> list[Link]:
        links = list(self.arrangement.links)
        for door, (forward, back, spends) in objectives.locks.items():
            link = links[door]
            forward, back = all_of(link.forward, forward), all_of(link.back, back)
            links[door] = Link(link.a, link.door_a, link.b, link.door_b, forward, back, spends)
        return [link for door, link in enumerate(links) if door not in objectives.walled]

    def things(self, objectives: Objectives, chance: Chance) -> list[Thing]:
        """Each item and switch on a tile: a `$` if its part has one left, or else free floor."""
        arrangement = self.arrangement
        taken = {(t.room, t.x, t.y) for t in (arrangement.start, *arrangement.things)}

        def lay(kind: Literal["item", "switch"], place: int, name: str) -> Thing:
            room = self.room_of(place)
            inside, part = self.interiors[room], place - self.bases[room]
            marks = chance.shuffled(inside.marks.get(part, ()))
            for x, y in chain(marks, inside.floor.get(part, ())):
                if (room, x, y) not in taken:
                    taken.add((room, x, y))
                    return Thing(kind, name, room, x, y)
            template = arrangement.rooms[room].variant.template.name
            raise Setback(f"{template} has no free tile for {name!r}", room=template)

        items = [lay("item", *item) for item in objectives.items]
        return items + [lay("switch", *switch) for switch in objectives.switches]

    def _terrain(self, opened: set[int]) -> Iterator[Arc]:
        """The ways inside the rooms. A doorway that is not `opened` is wall."""
        for base, inside in zip(self.bases, self.interiors, strict=False):
            if inside.arcs:
                shut = {part for part in inside.thresholds if base + part not in opened}
                for arc in inside.arcs:
                    if arc.source not in shut and arc.target not in shut:
                        yield Arc(base + arc.source, base + arc.target, arc.needs)
