"""The moves of every body in one cut, and whether those that are the same in every level will do.

A move that stays inside, or ends on a ledge in an outlet, is *sure*. Any other move is divided
where it touches an outlet, or an event tile in mid-air. Its parts are only *possible*, since a body
is assumed to come through an outlet in any state. If sure moves can replace each possible part,
with no more items, then they alone say where the player can go.
"""

from collections.abc import Iterator
from functools import cache
from operator import xor
from typing import NamedTuple

from latchwork.geometry import Point
from latchwork.movement.side.body_moves import swept_as
from latchwork.movement.side.collision_rows import Contact
from latchwork.movement.side.cut_sheet import SheetCut
from latchwork.movement.side.move_graph import MoveGraph
from latchwork.movement.side.nav_nodes import Takeoff
from latchwork.movement.side.requirement_masks import (
    NO_NEEDS,
    MaskChoices,
    RequirementMask,
    cheapest,
)

Target = int | Point
"""A place; or a query tile, which a move touches and survives."""
SureMoves = list[dict[Target, MaskChoices]]
"""For each place, where its moves lead and what they need."""


class MovePart(NamedTuple):
    """A move, or a part of one that was divided at some `outlets`."""

    source: int
    target: Target
    mask: RequirementMask
    outlets: tuple[int, ...]


class MoveParts:
    """For a cut that is alone on its sheet."""

    def __init__(self, on: SheetCut, graph: MoveGraph) -> None:
        self._on, self._graph, self._nodes = on, graph, graph.nodes
        self.sure: SureMoves = [{} for _ in range(on.size)]
        self._possible: set[MovePart] = set()
        entering = graph.add_virtual_nodes(map(self._entering, on.outlets))
        graph.add_item_moves()
        graph.explore([*on.places, *entering])
        self._touches: dict[int, list[tuple[Point, MaskChoices, bool]]] = {}
        for (number, tile), outcomes in graph.finder.touches.items():
            own = self._touches.setdefault(number, [])
            own += ((tile, choices, way is None) for way, choices in outcomes.items())
        for place in range(on.size):
            self._follow(place, [n for n, own in on.places.items() if own == place], ())
        for outlet, number in enumerate(entering):
            self._follow(outlet, [number], (outlet,))

    def missing(self) -> list[MovePart]:
        """The possible parts that no sure moves replace."""
        reached = cache(self._reached)
        return [p for p in self._possible if p.target not in reached(p.source, p.mask)]

    def _entering(self, outlet: Contact) -> Iterator[Takeoff]:
        """Every body at every position from which it can leave an outlet, in each of its phases."""
        nodes, springs = self._nodes, self._on.cut.outlets[self._on.outlets[outlet]].springs
        for body, best in swept_as(nodes.item_choices).items():
            able = nodes.phases(body).most_able(nodes.phases(best), springs)
            space, choices = nodes.spaces[body.shape], nodes.item_choices[body]
            within = space.touching(outlet)
            inner = [*map(xor, space.fits, within)]
            for y in range(nodes.collision.height):
                near = nodes.collision.beside(inner[y]) | inner[y - 1] | inner[y + 1]
                if row := within[y] & near:
                    yield from (Takeoff(body, choices, y, row, phase) for phase in able)

    def _follow(self, place: int, starts: list[int], entered: tuple[int, ...]) -> None:
        """Note the moves from some nodes of a place, through walls and events in mid-air."""
        on, seen = self._on, dict[tuple[int, int, bool], MaskChoices]()
        todo = [(number, MovePart(place, place, 0, entered), not entered) for number in starts]
        for number, so_far, is_sure in todo:
            self._note_touches(number, so_far, is_sure)
            source, _, before, _ = so_far
            for (target, _), choices in self._graph.exits[number].items():
                contact = self._nodes.all[target].contact
                for mask in (before | choice for choice in choices):
                    if target in on.places:
                        self._note(MovePart(source, on.places[target], mask, entered), is_sure)
                    elif (outlet := on.outlets.get(contact)) is not None:
                        self._possible.add(MovePart(source, outlet, mask, (*entered, outlet)))
                    else:
                        part = self._past_events(MovePart(source, source, mask, entered), contact)
                        stays_sure = is_sure and not contact & self._nodes.collision.events
                        known = seen.get(key := (target, part.source, stays_sure), ())
                        if (masks := cheapest(known, [part.mask])) != known:
                            seen[key] = masks
                            todo.append((target, part, stays_sure))

    def _past_events(self, part: MovePart, contact: Contact) -> MovePart:
        """End a part at each event tile that is touched. The next one begins in the same body."""
        for tile in self._nodes.collision.touched(contact) if contact else ():
            place = self._on.event_places[tile]
            self._possible.add(part._replace(target=place))
            part = MovePart(place, place, part.mask & self._nodes.body_items, part.outlets)
        return part

    def _note_touches(self, number: int, so_far: MovePart, is_sure: bool) -> None:
        """A touch from a wall is sure only for a player who can also land from there."""
        to_land, exits = NO_NEEDS, self._graph.exits[number]
        if number in self._touches and self._nodes.all[number].body:
            landings = (c for (target, _), c in exits.items() if target in self._graph.regions)
            to_land = cheapest((), (mask for choices in landings for mask in choices))
        for tile, choices, lands in self._touches.get(number, ()):
            for mask in choices:
                part = so_far._replace(target=tile, mask=so_far.mask | mask)
                self._possible.add(part)
                for more in to_land if is_sure and lands else ():
                    self._note(part._replace(mask=part.mask | more), is_sure)

    def _note(self, part: MovePart, is_sure: bool) -> None:
        if not is_sure:
            self._possible.add(part)
        elif part.source != part.target:
            exits = self.sure[part.source]
            exits[part.target] = cheapest(exits.get(part.target, ()), [part.mask])

    def _reached(self, source: int, mask: RequirementMask) -> set[Target]:
        """Where sure routes lead that need no more than a mask, and pass no event and no outlet."""
        reached: set[Target] = {source}
        todo = [source]
        for here in todo:
            for there, choices in self.sure[here].items():
                if there not in reached and any(not choice & ~mask for choice in choices):
                    reached.add(there)
                    if isinstance(there, int) and there in self._on.regions:
                        todo.append(there)
        return reached
