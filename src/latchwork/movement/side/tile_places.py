"""From a tile to the places at which a body touches it."""

from collections.abc import Collection, Mapping

from latchwork.geometry import Point
from latchwork.movement.side.nav_nodes import NavNodes


class TilePlaces:
    """It keeps little of the map, so that many rooms can be remembered.

    `place` has that of each ledge, and `touched` those of the event tiles and query tiles.
    """

    def __init__(
        self, nodes: NavNodes, place: Mapping[int, int], touched: Mapping[Point, Collection[int]]
    ) -> None:
        collision = nodes.collision
        self._place = {number: own for number, own in place.items() if number < nodes.ledge_count}
        self._touched, self._in_midair = touched, {*nodes.midair_touches.tiles()}
        self._ledge_at, self._base_width = nodes.ledge_at, nodes.base_width
        self._width, self._wrap = collision.width, collision.wrap
        self._plain = [contacts.get(0, 0) for contacts in collision.contacts[:-1]]
        tops = zip(collision.footholds, collision.supports, strict=True)
        self._ground = [row | sum(supports.values()) for row, supports in tops]

    def at(self, tile: Point, within: int) -> list[int]:
        """The places from which a body touches a tile.

        That is known for event tiles, query tiles, and tiles that a standing body covers. Any
        other tile counts as the ground below it, across at most `within` rows of plain air.
        """
        x, top = tile
        if tile in self._in_midair:
            return [*self._touched.get(tile, ())]
        if found := [*dict.fromkeys([*self._touched.get(tile, ()), *self._standing_by(x, top)])]:
            return found
        for y in range(top, min(top + within, len(self._plain))):
            if not self._plain[y] >> x & 1:
                break
            if self._ground[y] >> x & 1:
                return self._standing_by(x, y)
        return []

    def _standing_by(self, x: int, top: int) -> list[int]:
        """The places of the ledges from which a body touches a tile."""
        if not (0 <= x < self._width and top >= 0):
            return []
        found = []
        for (height, width), ledge_at in self._ledge_at.items():
            # A ledge does not say whether the player has a wider body.
            for dx in range(width if width <= self._base_width else 1):
                if dx <= x or self._wrap:
                    found += ledge_at[top : top + height, x - dx].tolist()
        return [*dict.fromkeys(self._place[number] for number in found if number in self._place)]
