"""Where a body of one shape fits, what it touches there, and where it stands.

A position is the tile of the feet, or the left one of those. The rest of the body is in the tiles
above and to the right.
"""

from functools import reduce
from operator import and_

from latchwork.geometry import Point
from latchwork.movement.side.bodies import Shape
from latchwork.movement.side.collision_rows import CollisionRows, Contact, Rows, overlaid
from latchwork.movement.side.requirement_masks import RequirementMask


class BodyPositions:
    """The rows of `CollisionRows`, as positions of the whole body."""

    def __init__(self, collision: CollisionRows, shape: Shape) -> None:
        self.collision = collision
        self.height, self.width = height, width = shape
        level = [*map(self._across, collision.contacts)] if width > 1 else collision.contacts
        self.contacts: list[dict[Contact, int]] = [
            reduce(overlaid, level[y + 1 - height : y + 1]) if y + 1 >= height else {}
            for y in range(collision.height + 1)
        ]
        """For each row, the positions at which the body fits, grouped by what it touches there."""
        self.fits: Rows = [sum(row.values()) for row in self.contacts]
        self.footholds: Rows = [*map(and_, self.fits, self.over(collision.footholds))]
        self.ladders, self.platforms = self.over(collision.ladders), self.over(collision.platforms)
        self.deadly, self.hazards = self.over(collision.deadly), self.over(collision.hazards)
        self.grounds: list[dict[RequirementMask, int]] = [{0: row} for row in self.footholds]
        """For each row, where the body stands, by what the player needs to stand there."""
        for grounds, supports, fits in zip(
            self.grounds, collision.supports, self.fits, strict=True
        ):
            for mask, tops in supports.items():
                grounds[mask] = collision.widened(tops, width) & fits & ~sum(grounds.values())

    def over(self, tiles: Rows) -> Rows:
        """The positions at which some of the feet are in one of these tiles."""
        if self.width == 1:
            return tiles
        return [self.collision.widened(row, self.width) for row in tiles]

    def contact(self, x: int, y: int) -> Contact | None:
        """What the body touches at a position, or None if it does not fit there."""
        return next((contact for contact, row in self.contacts[y].items() if row >> x & 1), None)

    def touching(self, features: Contact) -> Rows:
        """The positions at which the body touches any of some features."""
        return [sum(row for c, row in rows.items() if c & features) for rows in self.contacts]

    def around(self, tile: Point) -> list[Point]:
        """The positions at which the body would cover a tile, from the top right on."""
        (x, top), collision = tile, self.collision
        if top < 0 or not 0 <= x < collision.width:
            return []
        columns = range(x, x - self.width if collision.wrap else max(x - self.width, -1), -1)
        rows = range(top, min(top + self.height, collision.height))
        return [(left % collision.width, y) for y in rows for left in columns]

    def support_mask(self, y: int, row: int) -> RequirementMask | None:
        """What is needed to stand on some positions of one ledge, or None if nobody can."""
        return next((mask for mask, ground in self.grounds[y].items() if row & ground), None)

    def _across(self, contacts: dict[Contact, int]) -> dict[Contact, int]:
        columns = (
            {contact: self.collision.slid(row, -dx) for contact, row in contacts.items()}
            for dx in range(self.width)
        )
        return reduce(overlaid, columns)
