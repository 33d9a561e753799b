"""An arrangement as the planner sees it: the merged regions of its rooms, joined at the doors."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Literal

from msgspec import structs

from latchwork.assembly.door_locks import spending
from latchwork.assembly.joined_rooms import JoinedRooms
from latchwork.chance import Chance
from latchwork.errors import Failure, Setback
from latchwork.kit.room_graph.merged_regions import MergedRegions
from latchwork.layouts.arrangement import Arrangement, Link, Thing
from latchwork.logic.network import Arc
from latchwork.logic.requirements import ALWAYS, NEVER, all_of
from latchwork.placement.markers import Need
from latchwork.planning.needed_abilities import MustReach
from latchwork.planning.place_graph import Objectives, PlaceGraph, RoomLabel
from latchwork.planning.structure import Structure


class PlannerGraph(JoinedRooms):
    """The `graph` of an arrangement, and the way back from its places to rooms and tiles.

    The graph's door `n` is `links[n]`. A door that is already one-way can be locked too: it becomes
    a free door into a place of its own, and an arc from there.
    """

    def __init__(
        self, arrangement: Arrangement, *, may_wall: bool, structure: Structure | None = None
    ) -> None:
        """The places get labels if there is a `structure`."""
        rooms = arrangement.rooms
        self.arrangement, self.regions = arrangement, _regions_of_rooms(arrangement)
        self.links = links = [*arrangement.links, *filter(self._is_simple, arrangement.spare_links)]
        super().__init__(self.regions, links)
        holds = [holds for regions in self.regions for holds in regions.holds]
        for place in chain.from_iterable(map(self.places_of, arrangement.itemless)):
            holds[place] = 0
        start = self.place_of(arrangement.start)
        holds[start] = max(holds[start] - 1, 0)
        doors, arcs = self.door_ends.copy(), self._arcs_of_open_doors()
        beyond: list[int] = []
        """For each added place, the room that it is counted to."""
        for number, link in enumerate(links):
            if link.forward is not ALWAYS or link.back is not ALWAYS:
                (a, b), middle = doors[number], len(holds)
                holds.append(0)
                beyond.append(link.a if link.forward == NEVER else link.b)
                if link.forward == NEVER:
                    doors[number] = middle, b
                    arcs.append(Arc(middle, a, link.back))
                else:
                    doors[number] = a, middle
                    arcs += Arc(middle, b, link.forward), Arc(b, middle, link.back)
        on_paths = (number for number, room in enumerate(rooms) if room.path is not None)
        numbered = list(zip(self.bases, self.regions, strict=False))
        self.graph = PlaceGraph(
            start=start,
            goal=self.place_of(arrangement.goal),
            holds=holds,
            doors=doors,
            wallable=self._wallable(structure) if may_wall else (),
            spare=range(len(arrangement.links), len(links)),
            arcs=arcs,
            start_room=self.places_of(arrangement.start.room),
            marked={base + region for base, room in numbered for region in room.item_markers},
            aside={place for room in on_paths for place in self.places_of(room)},
            gives={
                base + region: [spot.name for spot in spots]
                for base, room in numbered
                for region, spots in room.fixtures.items()
            },
            labels=self._labels(beyond) if structure else (),
            room_name=self._room_name,
        )

    def place_of(self, thing: Thing) -> int:
        regions = self.regions[thing.room]
        found = [regions.goal] if thing.kind == "goal" else regions.regions_at((thing.x, thing.y))
        if not found or found[0] is None:
            room = self.arrangement.rooms[thing.room].variant.template.name
            raise Setback(Failure("assembly.cannot_stand", [room], kind=thing.kind))
        return self.bases[thing.room] + found[0]

    def must_reach(self, needs: Sequence[Need]) -> Iterator[MustReach]:
        """Besides the doors and the goal: every room, every drawn pickup, and enough markers."""
        rooms, targets = self.arrangement.rooms, []
        for number, regions in enumerate(self.regions):
            if regions.size > 1:  # Otherwise, whoever reaches a door reaches it all.
                targets.append([self.bases[number] + region for region in regions.floor_regions])
                targets += (
                    self._places_at(number, s.x, s.y) for s in rooms[number].variant.fixtures
                )
        yield MustReach(targets, len(targets))
        for need in needs:
            markers = [
                self._places_at(number, x, y)
                for number, room in enumerate(rooms)
                if need.allows(room.variant.template, room.role)
                for x, y in room.variant.marked(need.marker)
            ]
            yield MustReach(markers, need.count)

    def locked_links(self, objectives: Objectives) -> list[Link]:
        links = list(self.links)
        for door, (forward, back, spends) in objectives.locks.items():
            link = links[door]
            if link.forward is not ALWAYS or link.back is not ALWAYS:
                forward, back = all_of(link.forward, forward), all_of(link.back, back)
            link = structs.replace(link, forward=forward, back=back)
            links[door] = spending(self.arrangement, link, spends, has_key=True) if spends else link
        return [link for door, link in enumerate(links) if door not in objectives.walled]

    def things(self, objectives: Objectives, chance: Chance) -> list[Thing]:
        """Each item and switch on a tile: a `$` if its region has one left, or else free floor."""
        arrangement = self.arrangement
        taken = {(t.room, t.x, t.y) for t in (arrangement.start, *arrangement.things)}
        taken.update(arrangement.portal_ends())

        def put(kind: Literal["item", "switch"], place: int, name: str) -> Thing:
            room = self.room_of(place)
            assert room is not None, "only the places of rooms hold things"
            regions, region = self.regions[room], place - self.bases[room]
            markers = chance.shuffled(regions.item_markers.get(region, ()))
            for x, y in chain(markers, regions.floor.get(region, ())):
                if (room, x, y) not in taken:
                    taken.add((room, x, y))
                    return Thing(kind, name, room, x, y)
            raise Setback(Failure("assembly.no_free_tile", self.graph.rooms([place]), name=name))

        items = [put("item", *item) for item in objectives.items]
        return items + [put("switch", *switch) for switch in objectives.switches]

    def _is_simple(self, link: Link) -> bool:
        """Whether opening a door would join two floors freely, and change nothing in the rooms."""
        return link.forward is link.back is ALWAYS and all(
            self.regions[room].door_places[door] in self.regions[room].floor_regions
            and not door.bit & self.arrangement.rooms[room].variant.hatches
            for room, door in ((link.a, link.door_a), (link.b, link.door_b))
        )

    def _wallable(self, structure: Structure | None) -> set[int]:
        """No portal, no door inside an area, none that a room requires or `touches` others by."""
        rooms, special = self.arrangement.rooms, structure.special if structure else {}
        touching = {role for role, rule in special.items() if rule.touches}
        is_fixed = [room.variant.template.required or room.role in touching for room in rooms]
        return {
            number
            for number, link in enumerate(self.arrangement.links)
            if not (link.via or is_fixed[link.a] or is_fixed[link.b])
            and (rooms[link.a].area is None or rooms[link.a].area != rooms[link.b].area)
        }

    def _labels(self, beyond: Sequence[int]) -> list[RoomLabel]:
        arrangement = self.arrangement
        ends = {end.room: end.kind for end in (arrangement.start, arrangement.goal)}
        labels = [
            RoomLabel(number, ends.get(number, room.role), room.area)
            for number, room in enumerate(arrangement.rooms)
        ]
        rooms = (number for number in range(len(labels)) for _ in self.places_of(number))
        return [labels[number] for number in (*rooms, *beyond)]

    def _places_at(self, room: int, x: int, y: int) -> list[int]:
        return [self.bases[room] + region for region in self.regions[room].regions_at((x, y))]

    def _room_name(self, place: int) -> str | None:
        room = self.room_of(place)
        return None if room is None else self.arrangement.rooms[room].variant.template.name

    def _arcs_of_open_doors(self) -> list[Arc]:
        """The arcs inside the rooms, without those of the doorways that stay wall."""
        if not self.arcs:
            return []
        used = set(chain.from_iterable(self.door_ends))
        for base, regions in zip(self.bases, self.regions, strict=False):
            if regions.arcs:
                used.update(base + region for region in regions.floor_regions)
        return [arc for arc in self.arcs if arc.source in used and arc.target in used]


def _regions_of_rooms(arrangement: Arrangement) -> list[MergedRegions]:
    """Each room's regions, with its unused hatches walled up."""
    variants, goal = [room.variant for room in arrangement.rooms], arrangement.goal
    shut = [variant.hatches for variant in variants]
    if any(shut):
        for link in arrangement.links:
            shut[link.a] &= ~link.door_a.bit
            shut[link.b] &= ~link.door_b.bit
        variants = [v.with_shut(hatches) for v, hatches in zip(variants, shut, strict=True)]
    return [
        variant.merged_regions((goal.x, goal.y) if number == goal.room else None)
        for number, variant in enumerate(variants)
    ]
