"""Portals in side view: a body that touches one end may go, and is let go at the other."""

from collections.abc import Iterator, Sequence

from latchwork.geometry import Point
from latchwork.logic.requirements import all_of
from latchwork.movement.map_input import OpenPortal, Trip, trips_by_tile
from latchwork.movement.side.bodies import BodySize
from latchwork.movement.side.collision_rows import Contact
from latchwork.movement.side.nav_nodes import Exits, NavNodes, add_exit
from latchwork.movement.side.phases import phases
from latchwork.movement.side.requirement_masks import NO_NEEDS, also_needing


class PortalMoves:
    """The moves through a map's portals, whose ends must be among its event tiles.

    A trip that ends in mid-air passes through a virtual node. The player cannot see what lies
    below the far end, so a deadly fall from there is a trap, and not a move that nobody makes.
    """

    def __init__(self, nodes: NavNodes, portals: Sequence[OpenPortal]) -> None:
        self._nodes, self._trips = nodes, trips_by_tile(portals)
        contacts = nodes.collision.event_contacts
        self.forced: Contact = sum({contacts[p.source] for p in portals if p.forced})
        """A body that touches one of these makes no other move."""
        self.ends: Contact = sum(contacts[tile] for tile in self._trips)
        self._virtual: dict[int, int] = {}
        self.arrivals: dict[int, int] = {}
        """For each of the virtual nodes, the node in mid-air that it leads to."""

    def trips(self, contact: Contact, height: int) -> Iterator[tuple[Point, Trip]]:
        """The trips from the ends in a contact, each with the tile where the feet arrive.

        Under a ceiling, the head is on the end's tile. A body that does not fit cannot go.
        """
        collision, space = self._nodes.collision, self._nodes.spaces[height]
        for tile in collision.touched(contact & self.ends):
            for trip in self._trips[tile]:
                x, top = trip.to
                for y in range(top, min(top + height, collision.height)):
                    if (there := space.contact(x, y)) is not None:
                        to_live = collision.requirement_bits.needs(
                            (collision.survival_mask(there),)
                        )
                        yield (x, y), trip._replace(needs=all_of(trip.needs, to_live))
                        break

    def exits(self, number: int) -> Exits:
        """The exits of a node through the portals that it touches."""
        if number in self.arrivals:
            return {(self.arrivals[number], ()): NO_NEEDS}
        node = self._nodes.all[number]
        exits: Exits = {}
        for takeoff in self._nodes.takeoffs(node) if node.contact & self.ends else ():
            for feet, (_, needs, portal) in self.trips(node.contact, takeoff.body.height):
                key_cost = portal.key_cost
                way = self._node_at(feet, takeoff.body), (key_cost,) if key_cost else ()
                mask = self._nodes.collision.requirement_bits.mask(needs)
                add_exit(exits, way, also_needing(takeoff.choices, mask))
        return exits

    def _node_at(self, feet: Point, body: BodySize) -> int:
        number = self._nodes.at(*feet, body, phases(body.jump, body.reach).dropping)
        if not self._nodes.all[number].body:
            return number
        if number not in self._virtual:
            self._virtual[number] = virtual = self._nodes.add_virtual()
            self.arrivals[virtual] = number
        return self._virtual[number]
