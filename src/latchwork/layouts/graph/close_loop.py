"""Placing a room that must meet several others, now or through rooms that come later."""

from collections.abc import Callable, Iterable, Sequence

from latchwork.bitsets import slid
from latchwork.chance import Chance
from latchwork.kit import Template
from latchwork.layouts.graph.attach_room import Aim
from latchwork.layouts.graph.candidates import Candidate, CandidateList, RoomShape
from latchwork.layouts.graph.configuration_spaces import ConfigurationSpace, ConfigurationSpaces
from latchwork.layouts.graph.partial_layout import PartialLayout, Placement
from latchwork.layouts.graph.placement_steps import LoopTarget, PlacementStep
from latchwork.layouts.graph.settings import CORRIDOR

_ToMeet = tuple[Placement, ConfigurationSpace, int]
"""A placed room, where a new room can lie to meet it, and the end by which the new room does."""
_Keep = Callable[[RoomShape, int, int], Placement | None]
"""Adds a shape at a place, with all that must follow; or else leaves everything as it was."""

_FEW_CANDIDATES = 8
_MOST_WORK = 48
_SHAPES_FAR_FROM_AIM = 3
_CORRIDORS_TRIED = 2
_EVERYWHERE = (-1,)


class LoopCloser:
    def __init__(self, layout: PartialLayout, spaces: ConfigurationSpaces, chance: Chance) -> None:
        self._layout, self._spaces, self._chance = layout, spaces, chance
        self.lookups = 0

    def place(
        self,
        step: PlacementStep,
        corridors: Sequence[int],
        aim: Aim,
        beside: Sequence[Template],
        target: LoopTarget | None,
    ) -> Placement | None:
        """A room that joins each host through its number of corridors, and can reach the target."""
        layout, node, options, toward = self._layout, step.node, step.options, self._spaces.toward
        to_meet: list[_ToMeet] = []
        joined: list[Placement] = []
        for number, join in enumerate(step.joins):
            host, count = layout.rooms[join.host], corridors[number]
            to_meet.append((host, toward((CORRIDOR,) * count, host.free(join.host_end)), join.end))
            if not count:
                joined.append(host)
        if len(options.choices) > _FEW_CANDIDATES and len(joined) == len(to_meet) > 1:
            options = self._bridging(step)
        if target:
            last = layout.rooms[target.node]
            to_meet.append((last, toward(target.chain, last.free(target.node_end)), target.end))

        def keep(shape: RoomShape, x: int, y: int) -> Placement | None:
            if layout.obstacles(shape, x, y, joined) == []:
                placement = layout.add(shape, x, y, node, node)
                if (
                    self.connect(step, placement, corridors)
                    and (not target or self._can_reach(placement, target))
                    and layout.leaves_doors_clear(placement)
                ):
                    return placement
                layout.clear(node)
            return None

        return self._try_places(layout.choices(options, node, beside), to_meet, aim, keep)

    def connect(self, step: PlacementStep, room: Placement, corridors: Sequence[int]) -> bool:
        """Open the doors between a room that has just been added and its hosts."""
        for number, join in enumerate(step.joins):
            host = self._layout.rooms[join.host]
            if corridors[number]:
                if not self._lay_corridors(step, number, host, room, 0, corridors[number]):
                    return False
            elif not self._open_door(host, join.host_end, room, join.end):
                return False
        return True

    def _bridging(self, step: PlacementStep) -> CandidateList:
        """A long list cut down, by one look-up, to the rooms whose doors span the two hosts."""
        first, second = (self._layout.rooms[join.host] for join in step.joins[:2])
        templates = self._spaces.bridging(
            step.options.choices[0].request.slot.role,
            first.free(step.joins[0].host_end),
            second.free(step.joins[1].host_end),
            second.x - first.x,
            second.y - first.y,
        )
        return step.options if templates is None else step.options.among(templates)

    def _can_reach(self, room: Placement, target: LoopTarget) -> bool:
        """Whether the target can still be reached by the doors that are left."""
        if room.shape.port_sets[target.end].all_slide:
            return True
        last = self._layout.rooms[target.node]
        space = self._spaces.toward(target.chain, last.free(target.node_end))
        offset = (room.y - last.y) * self._spaces.stride + room.x - last.x
        return space[room.free(target.end)].has(offset)

    def _open_door(self, host: Placement, host_end: int, room: Placement, end: int) -> bool:
        ports = room.free(end).meeting(host.free(host_end), host.x - room.x, host.y - room.y)
        if ports:
            self._layout.join(room, ports[0], host, ports[1])
        return bool(ports)

    def _lay_corridors(
        self, step: PlacementStep, number: int, host: Placement, room: Placement, laid: int, of: int
    ) -> Placement | None:
        """Lay the rest of a join's corridors, from its host or the last one that is `laid`."""
        layout, toward, join = self._layout, self._spaces.toward, step.joins[number]
        assert join.corridors
        at, after = (step.node, number, laid), of - laid - 1
        host_end, kept = 1 if laid else join.host_end, len(layout.placements[step.node])
        joined, tries = (host,) if after else (host, room), _CORRIDORS_TRIED

        def keep(shape: RoomShape, x: int, y: int) -> Placement | None:
            nonlocal tries
            if tries and layout.obstacles(shape, x, y, joined) == []:
                tries -= 1
                corridor = layout.add(shape, x, y, step.node, at)
                if self._open_door(host, host_end, corridor, 0) and (
                    self._lay_corridors(step, number, corridor, room, laid + 1, of)
                    if after
                    else self._open_door(corridor, 1, room, join.end)
                ):
                    return corridor
                layout.clear(step.node, kept)
            return None

        to_meet = [
            (host, toward((), host.free(host_end)), 0),
            (room, toward((CORRIDOR,) * after, room.free(join.end)), 1),
        ]
        x = host.middle_x + (room.middle_x - host.middle_x) / (after + 2)
        y = host.middle_y + (room.middle_y - host.middle_y) / (after + 2)
        aim = Aim(x, y, 0, False)
        return self._try_places(layout.choices(join.corridors, at), to_meet, aim, keep)

    def _try_places(
        self, candidates: Iterable[Candidate], to_meet: list[_ToMeet], aim: Aim, keep: _Keep
    ) -> Placement | None:
        """Try places that meet all the rooms. For each candidate, those near the aim come first."""
        layout, spaces, (host, space, end) = self._layout, self._spaces, to_meet[0]
        others, stride = [], spaces.stride
        for other, its_space, its_end in to_meet[1:]:
            dx, dy = other.x - host.x, other.y - host.y
            if abs(dx) > spaces.longest or abs(dy) > spaces.longest:
                return None
            others.append((its_space, its_end, dy * stride + dx))
        rings, limit = spaces.rings, layout.work + _MOST_WORK
        for candidate in candidates:
            shapes, later = candidate.shapes, []
            layout.work += 1 + len(shapes) // 4
            self.lookups += len(shapes) * len(to_meet)
            if len(shapes) > 1:
                first = self._chance.below(len(shapes))
                shapes = shapes[first:] + shapes[:first]
            for shape in shapes:
                offsets = space[shape.port_sets[end]]
                bits, least = offsets.bits, offsets.least
                for its_space, its_end, offset in others:
                    its = its_space[shape.port_sets[its_end]]
                    bits &= slid(its.bits, offset + its.least - least)
                if bits:
                    down, across = aim.y - shape.half_y - host.y, aim.x - shape.half_x - host.x
                    corner = int(down) * stride + int(across) - rings.middle
                    around = slid(bits, least - corner)
                    if kept := self._try_rings(shape, host, around, corner, rings.near, keep):
                        return kept
                    later.append((shape, bits, least, around, corner))
            for shape, bits, least, around, corner in later[:_SHAPES_FAR_FROM_AIM]:
                if kept := self._try_rings(shape, host, around, corner, rings.far, keep):
                    return kept
                if not aim.is_strict:
                    bits ^= slid(around & rings.disc, corner - least)
                    if kept := self._try_rings(shape, host, bits, least, _EVERYWHERE, keep):
                        return kept
            if layout.work > limit:
                break
        return None

    def _try_rings(
        self,
        shape: RoomShape,
        host: Placement,
        bits: int,
        least: int,
        rings: Sequence[int],
        keep: _Keep,
    ) -> Placement | None:
        """Try one of some offsets from a host in each ring."""
        stride = self._spaces.stride
        for ring in rings:
            if found := bits & ring:
                dy, dx = divmod(found.bit_length() - 1 + least + stride // 2, stride)
                if kept := keep(shape, host.x + dx - stride // 2, host.y + dy):
                    return kept
        return None
