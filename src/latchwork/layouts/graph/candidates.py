"""The rooms that can play each part, made ready as they are first asked for."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import cache, cached_property
from math import fsum, sqrt

import numpy as np

from latchwork.geometry import Bitboard, Point, shifted
from latchwork.kit import ORDINARY, Kit, Template, Variant
from latchwork.kit.footprint import Footprint
from latchwork.layouts.graph.door_clearance import DoorClearance
from latchwork.layouts.graph.gated_rooms import goal_tiles_past
from latchwork.layouts.graph.node_requirements import NodeRequirements
from latchwork.layouts.graph.ports import Port, PortSet, PortSets
from latchwork.layouts.graph.room_matching import Fitting, fittings, objection, undrawn
from latchwork.layouts.graph.settings import CORRIDOR, Graph
from latchwork.placement.weighted_choice import WeightedChoice, shares

_KEPT_ROSTERS = 2048


class RoomShape:
    """The variants of an offer that are alike from outside. `rims` has a rim for each way.

    `ground` is the first of them, with its footprint grown by the spacing.
    """

    __slots__ = (
        "fixed_ports",
        "ground",
        "half_x",
        "half_y",
        "offer",
        "rims",
        "template",
        "variants",
    )

    def __init__(self, offer: "Candidate", ground: Variant, rims: tuple[PortSet, ...]) -> None:
        self.offer, self.template, self.ground, self.rims = offer, offer.template, ground, rims
        self.half_x, self.half_y = ground.width / 2, ground.height / 2
        ports = {port: None for rim in rims for port in rim.ports}
        self.fixed_ports = () if any(port.slide for port in ports) else tuple(ports)
        self.variants: list[Variant] = []


class Candidate:
    """A room that fits a part. It has no pieces if it lacks the floor for the part's things."""

    def __init__(
        self,
        candidates: "NodeCandidates",
        template: Template,
        part: NodeRequirements,
        fitting: Fitting,
    ) -> None:
        self.template, self.part, self.fitting = template, part, fitting
        self._candidates = candidates
        self._entries: dict[tuple[int, str], list[tuple[RoomShape, Port]]] = {}

    @cached_property
    def pieces(self) -> list[RoomShape]:
        candidates, pieces = self._candidates, dict[object, RoomShape]()
        for variant in self.template.variants if self._has_floor() else ():
            if candidates.within_bounds(variant):
                rims = tuple(
                    candidates.rim(variant, doorways) for doorways in self.fitting.doorways
                )
                look = variant.footprint.whole, rims
                if look not in pieces:
                    pieces[look] = RoomShape(self, candidates.ground(variant), rims)
                pieces[look].variants.append(variant)
        return list(pieces.values())

    def entries(self, way: int, fit: str) -> list[tuple[RoomShape, Port]]:
        """The pieces, and their ports, that can take a way by a door of some fit."""
        found = self._entries.get((way, fit))
        if found is None:
            found = [(p, port) for p in self.pieces for port in p.rims[way].by_fit.get(fit, ())]
            self._entries[way, fit] = found
        return found

    def fits(self, way: int) -> dict[str, str]:
        """The fit and the mate of each door that can serve a way, however the room lies."""
        return self._candidates.fits(self.template, self.fitting.doorways[way])

    @cached_property
    def things(self) -> list[tuple[str, str]]:
        return undrawn(self.template, self.part)

    def tiles(self, kind: str) -> Sequence[Point]:
        """Where the start, the goal or an item may be put, in the room as drawn."""
        routes, hub = self.template.routes(self.part.held), self.fitting.hub
        if kind == "item":
            return routes.item_tiles(hub, len(self.things) + 2)
        if kind == "goal" and self.part.barrier:
            return goal_tiles_past(self.template, self.part, hub)
        return routes.start_tiles(hub) if kind == "start" else routes.goal_tiles(hub)

    def _has_floor(self) -> bool:
        part = self.part
        ends = [self.tiles(end) for end in ["start"] * part.is_start + ["goal"] * part.is_goal]
        if not all(ends):
            return False
        if not self.things and len(ends) < 2:
            return True
        free = self.tiles("item")
        return len(free) >= len(self.things) + sum(not set(e).isdisjoint(free) for e in ends)


def _fits(template: Template, doorways: int) -> dict[str, str]:
    doors = (door for door in template.doors if door.bit & doorways)
    sides = ((door, t.direction(door.side)) for door in doors for t in template.transforms)
    return {door.fit_facing(side): door.mate_facing(side.opposite) for door, side in sides}


class CandidateList(WeightedChoice[Candidate]):
    """The offers for one part, each with its weight. A `promised` room's use is counted already."""

    def __init__(self, weights: dict[Candidate, float], *, is_promised: bool = False) -> None:
        super().__init__(list(weights))
        self._weights, self.is_promised = weights, is_promised
        self.heaviest_first = sorted(weights, key=weights.__getitem__, reverse=True)
        self.of_template: dict[Template, list[Candidate]] = {}
        for offer in weights:
            self.of_template.setdefault(offer.template, []).append(offer)
        self._having: dict[tuple[int, str], CandidateList] = {}
        self._fits: dict[int, dict[str, str]] = {}

    def fits(self, way: int) -> dict[str, str]:
        """The fit of each door that some offer has for a way, and its mate."""
        if way not in self._fits:
            self._fits[way] = {f: m for offer in self.choices for f, m in offer.fits(way).items()}
        return self._fits[way]

    def mates(self, way: int) -> set[str]:
        return set(self.fits(way).values())

    def can_use(self, template: Template) -> bool:
        return any(offer.pieces for offer in self.of_template.get(template, ()))

    def can_repeat(self, times: int) -> bool:
        """Whether some room that it can use may be used so many times."""
        return any(room.max >= times and self.can_use(room) for room in self.of_template)

    def usable(self) -> list[Template]:
        return [template for template in self.of_template if self.can_use(template)]

    def having(self, way: int, fit: str) -> "CandidateList":
        """The offers that can take a way by a door of some fit."""
        if (way, fit) not in self._having:
            self._having[way, fit] = self._keeping(o for o in self.choices if fit in o.fits(way))
        return self._having[way, fit]

    def among(self, templates: Iterable[Template]) -> "CandidateList":
        return self._keeping(offer for t in templates for offer in self.of_template.get(t, ()))

    def promising(self, template: Template) -> "CandidateList":
        return CandidateList(dict.fromkeys(self.of_template[template], 1.0), is_promised=True)

    def _keeping(self, offers: Iterable[Candidate]) -> "CandidateList":
        return CandidateList(
            {offer: self._weights[offer] for offer in offers}, is_promised=self.is_promised
        )


class NodeCandidates:
    """A kit's rooms as the `graph` layout uses them."""

    def __init__(self, kit: Kit, settings: Graph) -> None:
        self.kit, self._bounds = kit, settings.bounds
        self.rims = PortSets(kit)
        self.spacing = settings.spacing if settings.spacing > (not kit.rules.shared) else 0
        """The spacing, or 0 if rooms that do not overlap are always far enough apart."""
        self.longest = max(max(t.drawing.width, t.drawing.height) for t in kit.templates)
        usual = kit.of_role(ORDINARY) or kit.templates
        self.pitch = fsum(sqrt(t.drawing.mask.sum()) for t in usual) / len(usual)
        """About how far it is from one room's middle to the next."""
        if settings.corridors == "always" and (corridors := self.pool(CORRIDOR)):
            self.pitch += min(min(t.drawing.mask.shape) for t in corridors) - 1
        is_fixed = any(t.weight and not t.anywhere and t.role != CORRIDOR for t in kit.templates)
        self.clearance = DoorClearance(kit) if is_fixed and not self.spacing else None
        self.fits = cache(_fits)
        self._candidate_lists: dict[NodeRequirements, CandidateList] = {}
        self._rims: dict[tuple[Variant, int], PortSet] = {}
        self._grounds: dict[Variant, Variant] = {}

    def pool(self, role: str) -> tuple[Template, ...]:
        return self.kit.of_role(role) if role == CORRIDOR else self.kit.serving(role)

    def candidate_list(self, part: NodeRequirements) -> CandidateList:
        candidate_list = self._candidate_lists.get(part)
        if candidate_list is None:
            if len(self._candidate_lists) >= _KEPT_ROSTERS:
                self._candidate_lists.clear()
            offers = [
                Candidate(self, template, part, fitting)
                for template in self.pool(part.role)
                if not objection(template, part)
                for fitting in fittings(template, part)
            ]
            candidate_list = self._candidate_lists[part] = CandidateList(
                dict(zip(offers, shares(offers), strict=True))
            )
        return candidate_list

    def rim(self, variant: Variant, doorways: int = -1) -> PortSet:
        if (variant, doorways) not in self._rims:
            doors = (door for door in variant.doors if door.bit & doorways)
            self._rims[variant, doorways] = self.rims.of_doors(variant.footprint, doors)
        return self._rims[variant, doorways]

    def within_bounds(self, variant: Variant) -> bool:
        bounds = self._bounds
        return not bounds or (variant.width <= bounds[0] and variant.height <= bounds[1])

    def ground(self, variant: Variant) -> Variant:
        """A stand-in that overlaps another's just when their outlines are too close."""
        if not self.spacing:
            return variant
        if variant not in self._grounds:
            # Both rooms grow right and down, which comes to the same as one growing all round.
            mask = np.pad(
                variant.transform.grid(variant.template.drawing.mask), (0, self.spacing - 1)
            )
            for step in [(-1, 0), (0, -1)] * (self.spacing - 1):
                mask |= shifted(mask, *step)
            board = Bitboard(2 * (self.longest + self.spacing))
            self._grounds[variant] = ground = copy(variant)
            ground.footprint = Footprint(mask, mask, board, shared=False)
        return self._grounds[variant]
