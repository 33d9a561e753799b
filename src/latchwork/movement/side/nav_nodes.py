"""The nodes of a side-view map: the ledges and the points in mid-air where a move can end."""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import chain
from operator import or_
from typing import NamedTuple

import numpy as np

from latchwork.geometry import Point
from latchwork.logic.network import KeyCost
from latchwork.logic.requirements import Has
from latchwork.movement.side.bodies import BodySize, Shape, body_sizes
from latchwork.movement.side.collision_rows import CollisionRows, Contact
from latchwork.movement.side.midair_touches import MidairTouches
from latchwork.movement.side.phases import JUMP_START, ON_WALL, STANDING, Phases
from latchwork.movement.side.requirement_masks import (
    MaskChoices,
    RequirementMask,
    also_needing,
    cheapest,
)
from latchwork.movement.side.space import Space
from latchwork.movement.terrain import Movement


class NavNode(NamedTuple):
    """Where a move can end, as positions in row `y`.

    Most nodes are ledges, along which any body that touches the same features walks freely. A node
    with a `body` is one position in mid-air, at which an event tile is touched or a key is used;
    or, in the phase `ON_WALL`, the lowest position of a stretch of wall.
    """

    y: int
    row: int
    contact: Contact
    phase: int = STANDING
    body: BodySize | None = None


NodeExit = tuple[int, tuple[KeyCost, ...]]
"""Where a move leads, and the keys that it uses."""
Exits = dict[NodeExit, MaskChoices]
"""The exits of a node or a place, and what each needs."""
_ANYWHERE = {0: -1}


class Takeoff(NamedTuple):
    """Positions in a row from which a body moves, and what is needed to be there in that body."""

    body: BodySize
    choices: MaskChoices
    y: int
    row: int
    phase: int


class NavNodes:
    """Numbers the nodes: first every ledge, and then other nodes as they are found."""

    def __init__(
        self,
        collision: CollisionRows,
        movement: Movement,
        query_tiles: Iterable[Point] = (),
        *,
        expert: bool = False,
    ) -> None:
        self.collision = collision
        bodies = body_sizes(movement, expert=expert)
        widths = {body.width for body in bodies}
        self.midair_touches = MidairTouches(collision, query_tiles, wide=widths != {1})
        self.spaces = {
            shape: Space(collision, shape, self.midair_touches.positions(shape))
            for shape in dict.fromkeys(body.shape for body in bodies)
        }
        self._has_widths, self.base_width = len(widths) > 1, next(iter(bodies)).width
        bits = collision.requirement_bits
        self.item_choices: dict[BodySize, MaskChoices] = {
            body: tuple(sum(bits.mask(Has(item)) for item in items) for items in item_sets)
            for body, item_sets in bodies.items()
        }
        """For each body, the sets of items that give it."""
        self.body_items: RequirementMask = reduce(or_, chain(*self.item_choices.values()))
        self.all: list[NavNode] = []
        self._numbers: dict[NavNode, int] = {}
        size = collision.height, collision.width
        self.ledge_at = {shape: np.full(size, -1, np.int32) for shape in self.spaces}
        """For each shape of body, the ledge at each position."""
        self.changeable: set[int] = set()
        """The ledges on which a body of another shape touches other features."""
        for y in range(collision.height):
            self._add_ledges(y)
        self.ledge_count = len(self.all)

    def phases(self, body: BodySize) -> Phases:
        return self.spaces[body.shape].phases(body)

    def at(self, x: int, y: int, body: BodySize, phase: int) -> int:
        """The node of a body that has come to a position at which it fits."""
        space = self.spaces[body.shape]
        if phase == STANDING or lands(space, x, y, phase):
            return self.ledge_at[body.shape].item(y, x)
        if body.wall_jump and (on_wall := space.phases(body).body_on_wall(phase)):
            y, phase, body = space.wall_feet.item(y, x), ON_WALL, on_wall
        return self.number(NavNode(y, 1 << x, space.contact(x, y) or 0, phase, body))

    def at_outlet(self, x: int, y: int, shape: Shape) -> int:
        """The node of a body that touches an outlet: a ledge, or else one that is on no tile."""
        if (ledge := self.ledge_at[shape].item(y, x)) >= 0:
            return ledge
        return self.number(NavNode(-1, 0, self.spaces[shape].contact(x, y) or 0))

    def number(self, node: NavNode) -> int:
        number = self._numbers.setdefault(node, len(self.all))
        if number == len(self.all):
            self.all.append(node)
        return number

    def add_virtual(self) -> int:
        """A new node that is on no tile."""
        return self.number(NavNode(-1 - len(self.all), 0, 0))

    def takeoffs(self, node: NavNode) -> list[Takeoff]:
        """One takeoff for each body that can be on a node."""
        y, row, contact, phase, body = node
        required = self.survival_mask(node)
        if body and phase == ON_WALL:
            feet = self.spaces[body.shape].wall_feet[:, row.bit_length() - 1]
            rows: list[int] = np.flatnonzero(feet == y).tolist()
            return [Takeoff(body, (required,), each, row, phase) for each in rows]
        if body:
            return [Takeoff(body, (required,), y, row, phase)]
        return [
            Takeoff(body, also_needing(choices, required | support), y, fitting, phase)
            for body, choices in self.item_choices.items()
            for support, ground in self.grounds(body, y).items()
            if (fitting := row & ground & self.spaces[body.shape].contacts[y].get(contact, 0))
        ]

    def grounds(self, body: BodySize, y: int) -> dict[RequirementMask, int]:
        """Where a body can take another's place on the ledges of a row, by what that needs.

        Bodies of one width stand on the same ground, which the player has already reached.
        """
        return self.spaces[body.shape].grounds[y] if self._has_widths else _ANYWHERE

    def body_changes(self, number: int) -> Iterator[tuple[BodySize, NodeExit, MaskChoices]]:
        """The moves that a body makes on the spot, by changing to one that touches other things."""
        y, row, here, _, _ = node = self.all[number]
        x = row.bit_length() - 1
        for body, choices in self.item_choices.items() if number in self.changeable else ():
            there = self.spaces[body.shape].contact(x, y)
            if there is None or there == here or not (change := self.collision.change(here, there)):
                continue
            for support, ground in self.grounds(body, y).items():
                if row & ground:
                    way = self.at(x, y, body, STANDING), change.key_costs
                    required = change.mask | support | self.survival_mask(node)
                    yield body, way, also_needing(choices, required)

    def survival_mask(self, node: NavNode) -> RequirementMask:
        """What is needed to stay alive on a node.

        The player had that on the way in, but may have flipped a switch on an event tile since.
        A player who would die of that cannot move on.
        """
        y, row, contact, _, body = node
        if not contact & self.collision.events:
            return 0
        spaces = () if body or self._has_widths else self.spaces.values()
        support = max((space.support_mask(y, row) or 0 for space in spaces), default=0)
        return self.collision.survival_mask(contact) | support

    def _add_ledges(self, y: int) -> None:
        """Cut a row's ground wherever any body comes to touch, or stand on, something else."""
        spaces, anywhere = self.spaces.values(), 0
        for space in spaces:
            anywhere |= sum(space.grounds[y].values())
        if not anywhere:
            return
        parts: list[tuple[int, tuple[Contact | None, ...]]] = [(anywhere, ())]
        for space in spaces:
            grounds, touching = space.grounds[y].values(), space.contacts[y].items()
            cases = [(contact, row & ground) for contact, row in touching for ground in grounds]
            parts = [
                (row & standing, (*contacts, contact))
                for row, contacts in parts
                for contact, standing in (*cases, (None, ~sum(grounds)))
                if row & standing
            ]
        runs, not_walked = [], self.collision.arrows | self.collision.events
        for row, contacts in parts:
            touched = {contact for contact in contacts if contact is not None}
            stops = any(contact & not_walked for contact in touched)
            runs += [(run, contacts, len(touched) > 1) for run in _runs(row, stops)]
        for run, contacts, differs in sorted(runs):
            columns = slice((run & -run).bit_length() - 1, run.bit_length())
            for ledge_at, contact in zip(self.ledge_at.values(), contacts, strict=True):
                if contact is not None:
                    ledge_at[y, columns] = number = self.number(NavNode(y, run, contact))
                    if differs:
                        self.changeable.add(number)


def lands(space: Space, x: int, y: int, phase: int) -> bool:
    """Whether every player's move ends at a position. A jump's first step may pass a ladder."""
    passes_ladder = phase == JUMP_START and space.ladders[y] >> x & 1
    return bool(space.footholds[y] >> x & 1) and not passes_ladder


def add_exit(exits: Exits, way: NodeExit, choices: Iterable[RequirementMask]) -> None:
    exits[way] = cheapest(exits.get(way, ()), choices)


def _runs(row: int, single_tiles: bool) -> Iterator[int]:
    """Each run of neighbouring positions in a row, or else each position."""
    while row:
        lowest = row & -row
        # Adding the lowest bit carries through its run, and so clears it.
        run = lowest if single_tiles else row & ~(row + lowest)
        yield run
        row ^= run
