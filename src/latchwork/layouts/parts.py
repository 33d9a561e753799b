"""An arrangement as the planner sees it: the parts of its rooms, numbered room by room."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from typing import Literal

from latchwork.chance import Chance
from latchwork.errors import Setback
from latchwork.layouts.arrangement import Arrangement, Link, Thing
from latchwork.layouts.interiors import Interior
from latchwork.logic.network import Arc
from latchwork.logic.requirements import ALWAYS
from latchwork.planning.site import Objectives, Site


class Parts:
    """The `site` of an arrangement, and the way back from its places to rooms and tiles.

    The site's door `n` is link `n` of the arrangement's `lockable` ones.
    """

    def __init__(
        self, arrangement: Arrangement, interiors: Sequence[Interior], *, may_wall: bool
    ) -> None:
        self.arrangement, self.interiors = arrangement, interiors
        self.bases = list(accumulate([inside.size for inside in interiors], initial=0))
        rooms, links = arrangement.rooms, arrangement.links
        ends = [self.ends(link) for link in links]
        self.lockable = [n for n, link in enumerate(links) if link.forward == ALWAYS == link.back]
        optional = [may_wall and not room.variant.template.required for room in rooms]
        placed = list(zip(self.bases, interiors, strict=False))
        self.site = Site(
            start=self.place_of(arrangement.start),
            goal=self.place_of(arrangement.goal),
            holds=[holds for inside in interiors for holds in inside.holds],
            doors=[ends[number] for number in self.lockable],
            wallable={
                door
                for door, number in enumerate(self.lockable)
                if optional[links[number].a] and optional[links[number].b]
            },
            arcs=list(self._terrain(ends)),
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
        for door, lock in objectives.locks.items():
            link = links[self.lockable[door]]
            links[self.lockable[door]] = Link(link.a, link.door_a, link.b, link.door_b, *lock)
        walled = {self.lockable[door] for door in objectives.walled}
        return [link for number, link in enumerate(links) if number not in walled]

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
            raise Setback(f"{template} has no free tile for {name!r}")

        items = [lay("item", *item) for item in objectives.items]
        return items + [lay("switch", *switch) for switch in objectives.switches]

    def _terrain(self, ends: Sequence[tuple[int, int]]) -> Iterator[Arc]:
        """The ways inside rooms, and the doors that already differ by direction."""
        for link, (a, b) in zip(self.arrangement.links, ends, strict=True):
            if not link.forward == ALWAYS == link.back:
                yield Arc(a, b, link.forward)
                yield Arc(b, a, link.back)
        opened = {place for pair in ends for place in pair}
        for base, inside in zip(self.bases, self.interiors, strict=False):
            if inside.arcs:
                shut = {part for part in inside.thresholds if base + part not in opened}
                for arc in inside.arcs:
                    if arc.source not in shut and arc.target not in shut:
                        yield Arc(base + arc.source, base + arc.target, arc.needs)
