"""Placing a room that must meet several others, now or through rooms that come later."""

from collections.abc import Iterator, Sequence
from itertools import islice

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
_ShapeAt = tuple[RoomShape, int, int]
_ShapeOffsets = tuple[RoomShape, int, int]
"""A shape, and the `bits` and `least` of the offsets at which it can lie."""

_FEW_CANDIDATES, _MOST_CANDIDATES = 8, 48
_MOST_PLACES = 24
_SHAPES_FAR_FROM_AIM = 3
_CORRIDORS_TRIED = 2
_EVERYWHERE = -1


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
        for join, count in zip(step.joins, corridors, strict=True):
            host = layout.rooms[join.host]
            to_meet.append((host, toward((CORRIDOR,) * count, host.free(join.host_end)), join.end))
            if not count:
                joined.append(host)
        if len(options.choices) > _FEW_CANDIDATES and len(joined) == len(to_meet) > 1:
            options = self._bridging(step)
        if target:
            last = layout.rooms[target.node]
            to_meet.append((last, toward(target.chain, last.free(target.node_end)), target.end))
        candidates = layout.choices(options, node, beside)
        for shape, x, y in islice(self._places(candidates, to_meet, aim), _MOST_PLACES):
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

    def connect(self, step: PlacementStep, room: Placement, corridors: Sequence[int]) -> bool:
        """Open the doors between a room that has just been added and its hosts."""
        for number, join in enumerate(step.joins):
            host = self._layout.rooms[join.host]
            if corridors[number]:
                if not self._lay_corridors(step, number, host, room, range(corridors[number])):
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
        self, step: PlacementStep, number: int, host: Placement, room: Placement, left: range
    ) -> bool:
        """Lay the corridors of a join that are `left`, from a host or the last corridor laid."""
        layout, toward, join = self._layout, self._spaces.toward, step.joins[number]
        assert join.corridors
        at, rest = (step.node, number, left[0]), left[1:]
        host_end, kept = 1 if left[0] else join.host_end, len(layout.placements[step.node])
        to_meet = [
            (host, toward((), host.free(host_end)), 0),
            (room, toward((CORRIDOR,) * len(rest), room.free(join.end)), 1),
        ]
        share = 1 / (len(left) + 1)
        x = host.middle_x + share * (room.middle_x - host.middle_x)
        y = host.middle_y + share * (room.middle_y - host.middle_y)
        places = self._places(layout.choices(join.corridors, at), to_meet, Aim(x, y, 0, False))
        joined = [host] if rest else [host, room]
        free = (p for p in islice(places, _MOST_PLACES) if layout.obstacles(*p, joined) == [])
        for place in islice(free, _CORRIDORS_TRIED):
            corridor = layout.add(*place, step.node, at)
            if self._open_door(host, host_end, corridor, 0) and (
                self._lay_corridors(step, number, corridor, room, rest)
                if rest
                else self._open_door(corridor, 1, room, join.end)
            ):
                return True
            layout.clear(step.node, kept)
        return False

    def _places(
        self, candidates: Iterator[Candidate], to_meet: list[_ToMeet], aim: Aim
    ) -> Iterator[_ShapeAt]:
        """Places that meet all the rooms. For each candidate, those near the aim come first."""
        layout, spaces, (host, space, end) = self._layout, self._spaces, to_meet[0]
        others = []
        for other, its_space, its_end in to_meet[1:]:
            dx, dy = other.x - host.x, other.y - host.y
            if abs(dx) > spaces.longest or abs(dy) > spaces.longest:
                return
            others.append((its_space, its_end, dy * spaces.stride + dx))
        *near, far = spaces.discs
        further = (far,) if aim.is_strict else (far, _EVERYWHERE)
        for candidate in islice(candidates, _MOST_CANDIDATES):
            shapes = candidate.shapes
            later: list[_ShapeOffsets] = []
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
                    shift = offset + its.least - least
                    bits &= its.bits << shift if shift >= 0 else its.bits >> -shift
                if bits:
                    yield from self._in_discs(shape, bits, least, host, aim, near, later)
            for shape, bits, least in later[:_SHAPES_FAR_FROM_AIM]:
                yield from self._in_discs(shape, bits, least, host, aim, further, [])

    def _in_discs(
        self,
        shape: RoomShape,
        bits: int,
        least: int,
        host: Placement,
        aim: Aim,
        discs: Sequence[int],
        later: list[_ShapeOffsets],
    ) -> Iterator[_ShapeAt]:
        """One of some offsets from each disc round the aim. The rest are put aside for `later`."""
        stride = self._spaces.stride
        aimed = int(aim.y - shape.half_y - host.y) * stride + int(aim.x - shape.half_x - host.x)
        shift = aimed - self._spaces.disc_middle - least
        for disc in discs:
            if disc != _EVERYWHERE:
                disc = disc << shift if shift >= 0 else disc >> -shift
            if found := bits & disc:
                dy, dx = divmod(found.bit_length() - 1 + least + stride // 2, stride)
                yield shape, host.x + dx - stride // 2, host.y + dy
                bits ^= found
                if not bits:
                    return
        later.append((shape, bits, least))
