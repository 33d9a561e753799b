"""The rooms that can meet each request, with their shapes and ports, worked out on demand."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import cache, cached_property, partial
from math import fsum, sqrt

import numpy as np

from latchwork.errors import Failure
from latchwork.geometry import Bitboard, Point, shifted, shrunk
from latchwork.kit import ORDINARY, Template, Variant
from latchwork.kit.footprint import Footprint
from latchwork.kit.template import UNLIMITED
from latchwork.layouts.graph.door_clearance import DoorClearance
from latchwork.layouts.graph.door_rules import DoorRules
from latchwork.layouts.graph.gated_rooms import goal_tiles_past
from latchwork.layouts.graph.ports import Port, PortSet, PortSets, as_joined
from latchwork.layouts.graph.room_matching import Fitting, fittings, strays, undrawn
from latchwork.layouts.graph.room_requests import RoomRequest
from latchwork.layouts.graph.settings import CORRIDOR, MAX_CORRIDOR_WIDTH, Graph
from latchwork.logic.network import named_by
from latchwork.phrases import listing
from latchwork.placement.candidates import Candidates
from latchwork.placement.room_rules import WithinBounds
from latchwork.placement.slot import Slot
from latchwork.placement.weighted_choice import WeightedChoice

Fits = dict[str, str]
"""The `fit` of each of some doors, and its `mate`."""

ENOUGH_ROOMS = 4
"""A position with this many rooms can nearly always do without a twin of its neighbours."""
_KEPT_LISTS = 2048
_LEAST_SIZES = 0, 0, 0, 0.8, 1, 1.1
"""For a room with 0, 1, 2 and so on doors: its width and height together, against the mean."""


class RoomShape:
    """The variants of a candidate that look the same from outside, with a port set for each end.

    `spaced` is the first of them, with its footprint grown by the spacing.
    """

    __slots__ = (
        "candidate", "fixed_ports", "half_x", "half_y", "port_sets", "spaced", "template",
        "variants",
    )  # fmt: skip

    def __init__(
        self, candidate: "Candidate", spaced: Variant, port_sets: tuple[PortSet, ...]
    ) -> None:
        self.candidate, self.template = candidate, candidate.template
        self.spaced, self.port_sets = spaced, port_sets
        self.half_x, self.half_y = spaced.width / 2, spaced.height / 2
        ports = {port: None for port_set in port_sets for port in port_set.ports}
        self.fixed_ports = () if any(port.slide for port in ports) else tuple(ports)
        self.variants: list[Variant] = []


class Candidate:
    """A room that meets a request. It has no shapes if it lacks floor for what must be put in."""

    def __init__(
        self, table: "CandidateTable", template: Template, request: RoomRequest, fitting: Fitting
    ) -> None:
        self._table, self.template, self.request, self.fitting = table, template, request, fitting
        self.things = undrawn(template, request)
        self._entrances: dict[tuple[int, str], list[tuple[RoomShape, Port]]] = {}

    @cached_property
    def shapes(self) -> list[RoomShape]:
        table, shapes = self._table, dict[object, RoomShape]()
        for variant in self.template.variants if self._has_floor() else ():
            if not table.bounds or table.bounds.holds(variant):
                port_sets = tuple(table.ports(variant, doors) for doors in self.fitting.doorways)
                look = variant.footprint.whole, port_sets
                if look not in shapes:
                    shapes[look] = RoomShape(self, table.spaced(variant), port_sets)
                shapes[look].variants.append(variant)
        return list(shapes.values())

    def entrances(self, end: int, fit: str) -> list[tuple[RoomShape, Port]]:
        """Each shape and port that can serve an end by a door of some fit."""
        found = self._entrances.get((end, fit))
        if found is None:
            found = self._entrances[end, fit] = [
                (shape, port)
                for shape in self.shapes
                for port in shape.port_sets[end].by_fit.get(fit, ())
            ]
        return found

    def fits(self, end: int) -> Fits:
        """The doors that can serve an end, however the room is turned."""
        return self._table.fits(self.template, self.fitting.doorways[end])

    def tiles(self, kind: str) -> Sequence[Point]:
        """Where the start, the goal or an item may be put, in the room as drawn."""
        routes, hub = self.template.routes(self.fitting.held), self.fitting.hub
        if kind == "item":
            return routes.item_tiles(hub, len(self.things) + 2)
        if kind == "goal" and self.request.barrier:
            return goal_tiles_past(self.template, self.request, hub)
        return routes.start_tiles(hub) if kind == "start" else routes.goal_tiles(hub)

    def _has_floor(self) -> bool:
        kinds = ["start"] * self.request.is_start + ["goal"] * self.request.is_goal
        choices = [self.tiles(kind) for kind in kinds]
        if not all(choices):
            return False
        if not self.things and len(choices) < 2:
            return True
        free = self.tiles("item")
        competing = sum(not set(tiles).isdisjoint(free) for tiles in choices)
        return len(free) >= len(self.things) + competing


def door_fits(reserved: frozenset[str], template: Template, doorways: int = -1) -> Fits:
    doors = (as_joined(door, reserved) for door in template.doors if door.bit & doorways)
    sides = ((door, t.direction(door.side)) for door in doors for t in template.transforms)
    return {door.fit_facing(side): door.mate_facing(side.opposite) for door, side in sides}


class CandidateList(WeightedChoice[Candidate]):
    """The candidates for one request."""

    def __init__(self, candidates: Sequence[Candidate], pool: Sequence[Template]) -> None:
        super().__init__(candidates, pool)
        self.pool = pool
        is_alone = len(candidates) == 1 and list(pool) == [candidates[0].template]
        self.is_certain = is_alone and not candidates[0].template.is_limited
        """Whether there is one candidate, which is always allowed and never has to wait."""
        self.cramped = _cramped(candidates)
        self._meeting: dict[tuple[int, frozenset[str]], CandidateList] = {}
        self._fits: dict[int, Fits] = {}

    def fits(self, end: int) -> Fits:
        """The doors that some candidate has for an end."""
        if end not in self._fits:
            pairs = (pair for candidate in self.choices for pair in candidate.fits(end).items())
            self._fits[end] = dict(pairs)
        return self._fits[end]

    @cached_property
    def is_usable(self) -> bool:
        return any(candidate.shapes for candidate in self.choices)

    @cached_property
    def may_need_twins(self) -> bool:
        """A few rooms of different sizes with fixed doors line up best beside their own kind."""
        rooms = self.of_room
        sizes = {tuple(sorted(room.drawing.mask.shape)) for room in rooms}
        return len(rooms) < ENOUGH_ROOMS and len(sizes) > 1 and not any(r.anywhere for r in rooms)

    def can_use(self, template: Template) -> bool:
        return any(candidate.shapes for candidate in self.of_room.get(template, ()))

    def usable_rooms(self) -> list[Template]:
        return list(filter(self.can_use, self.of_room))

    def meeting(self, end: int, ports: PortSet) -> "CandidateList":
        """The candidates that can serve an end by a door that fits one of some ports."""
        found = self._meeting.get((end, ports.mates))
        if found is None:
            kept = [c for c in self.choices if not ports.mates.isdisjoint(c.fits(end))]
            found = self if len(kept) == len(self.choices) else CandidateList(kept, self.pool)
            self._meeting[end, ports.mates] = found
        return found

    def among(self, templates: Iterable[Template]) -> "CandidateList":
        rooms = dict.fromkeys(templates)
        return CandidateList([c for room in rooms for c in self.of_room.get(room, ())], ())


def _cramped(candidates: Sequence[Candidate]) -> set[Template]:
    """The rooms, at most half of all, whose neighbours would often block each other."""
    sizes = {c.template: sum(c.template.drawing.mask.shape) for c in candidates}
    if not sizes:
        return set()
    share = _LEAST_SIZES[min(len(candidates[0].request.ends), len(_LEAST_SIZES) - 1)]
    least = min(share * sum(sizes.values()) / len(sizes), sorted(sizes.values())[len(sizes) // 2])
    return {room for room, size in sizes.items() if size < least}


def do_meet(first: Fits, second: Fits) -> bool:
    return not second.keys().isdisjoint(first.values())


class CandidateTable:
    """The core's `candidates`, narrowed to the rooms whose insides and doors suit a request."""

    def __init__(
        self, candidates: Candidates, settings: Graph, bounds: WithinBounds | None, doors: DoorRules
    ) -> None:
        self.doors = doors
        self.candidates, self.settings, self.bounds = candidates, settings, bounds
        self.kit = kit = candidates.kit
        self.spacing = settings.spacing if settings.spacing > (not kit.rules.shared) else 0
        """The spacing, or 0 if rooms that do not overlap are always far enough apart."""
        self.has_corridors = settings.draws_corridors and bool(self.pool(CORRIDOR))
        self.has_counts = any(t.min or t.max < UNLIMITED for t in candidates.limited)
        self.least_corridors = int(settings.corridors == "always")
        self.doors_in_a_passage = 1 + (self.least_corridors or settings.carves)
        """At least."""
        self.longest_side = max(max(t.drawing.width, t.drawing.height) for t in kit.templates)
        usual = kit.of_role(ORDINARY) or kit.templates
        self.room_distance = fsum(sqrt(t.drawing.mask.sum()) for t in usual) / len(usual)
        """About how far it is from one room's middle to the next."""
        if self.least_corridors and self.has_corridors:
            self.room_distance += min(min(t.drawing.mask.shape) for t in self.pool(CORRIDOR)) - 1
        is_fixed = any(t.weight and not t.anywhere and t.role != CORRIDOR for t in kit.templates)
        do_touch = not (self.spacing or settings.carves)
        self.clearance = DoorClearance(kit) if is_fixed and do_touch else None
        self.fits = cache(partial(door_fits, doors.reserved))
        self._port_sets = PortSets(kit, doors.reserved)
        self._lists: dict[RoomRequest, CandidateList] = {}
        self._ports: dict[tuple[Variant, int], PortSet] = {}
        self._spaced: dict[Variant, Variant] = {}

    def pool(self, role: str) -> tuple[Template, ...]:
        """The rooms that can serve a role somewhere."""
        return self.candidates.rooms(Slot(role, exits=2 if role == CORRIDOR else None))

    def of(self, request: RoomRequest) -> CandidateList:
        found = self._lists.get(request)
        if found is None:
            if len(self._lists) >= _KEPT_LISTS:
                self._lists.clear()
            found = self._lists[request] = self._find(request)
        return found

    def why_not(self, template: Template, request: RoomRequest) -> Failure:
        """Why a room that passes every constraint has no candidate with shapes."""
        if names := strays(template, request):
            return Failure("graph.stray_item", name=names[0])
        if any(fittings(template, request)):
            return Failure("graph.no_floor")
        if request.barred and any(fittings(template, request._replace(barred=()))):
            return Failure("graph.other_kinds", doors=self.doors.wanted(request.barred))
        lacking = sorted(named_by(template.drawn.graph().inside.arcs).difference(request.held))
        if lacking and any(fittings(template, request._replace(held=(*request.held, *lacking)))):
            return Failure("graph.needs_item", items=listing(map(repr, lacking)))
        return Failure("graph.no_way_through")

    def ports(self, variant: Variant, doorways: int = -1) -> PortSet:
        if (variant, doorways) not in self._ports:
            doors = (door for door in variant.doors if door.bit & doorways)
            self._ports[variant, doorways] = self._port_sets.of_doors(variant, doors)
        return self._ports[variant, doorways]

    def spaced(self, variant: Variant) -> Variant:
        """A copy that overlaps another such copy exactly when the two rooms are too close."""
        if not (self.spacing or self.settings.carves):
            return variant
        if variant not in self._spaced:
            self._spaced[variant] = self.with_spacing(variant)
        return self._spaced[variant]

    def with_spacing(self, variant: Variant) -> Variant:
        """As `spaced`, but not kept. Its bitboard is wide enough for a carved corridor."""
        # Both rooms grow right and down, which has the same effect as one growing all round.
        growth, side = max(self.spacing - 1, 0), self.longest_side
        mask = np.pad(variant.transform.grid(variant.template.drawing.mask), (0, growth))
        for step in [(-1, 0), (0, -1)] * growth:
            mask |= shifted(mask, *step)
        if self.settings.carves:
            side += self.settings.lengths(side)[1] + MAX_CORRIDOR_WIDTH
        board, shared = (
            Bitboard(2 * (side + self.spacing)),
            self.kit.rules.shared and not self.spacing,
        )
        spaced = copy(variant)
        spaced.footprint = Footprint(mask, shrunk(mask) if shared else mask, board, shared=shared)
        return spaced

    def _find(self, request: RoomRequest) -> CandidateList:
        rooms = [room for room in self.candidates.rooms(request.slot) if not strays(room, request)]
        found = {room: list(fittings(room, request)) for room in rooms}
        if not request.barrier and request.slot.role != CORRIDOR:
            # A key that is drawn in another room may come too late, so only rooms that cannot be
            # done without may count on one. The proof rejects the levels in which it does.
            has_none = not any(found.values())
            for room in rooms:
                if not found[room] and (has_none or room.min):
                    found[room] += fittings(room, self._with_drawn_keys(request))
        candidates = [Candidate(self, room, request, f) for room in rooms for f in found[room]]
        pool = self.candidates.rooms(request.slot._replace(exits=None))
        return CandidateList(candidates, pool)

    def _with_drawn_keys(self, request: RoomRequest) -> RoomRequest:
        keys = self.drawn_keys.difference(request.held, request.lock_names)
        return request._replace(held=(*request.held, *sorted(keys)))

    @cached_property
    def drawn_keys(self) -> frozenset[str]:
        """The drawn items and switches that open terrain, and do not lie behind that terrain."""
        keys, found = frozenset(self.kit.fixtures()), set[str]()
        abilities = self.kit.gate_keys | self.kit.movement.with_items.keys()
        for room in self.kit.templates:
            for spot in room.drawn.fixtures if keys and room.weight else ():
                routes = room.routes(tuple(sorted(abilities - {spot.name})))
                if routes.touches(routes.ahead(routes.inside.doors), (spot.x, spot.y)):
                    found.add(spot.name)
        return keys & found
