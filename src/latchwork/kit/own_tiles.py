"""What a finished level's tiles are compared with, room by room."""

from msgspec import Struct


class OwnTiles(Struct, frozen=True):
    """The tiles of a room that no door or neighbour may change, and how many are walkable.

    They lie `edge` tiles inside its box, and `terrain` has a byte for each tile of that area. If
    the room is no rectangle, only some bytes count: read as one integer, those under the `mask`.
    """

    edge: int
    mask: int | None
    terrain: bytes
    walkable: int

    def differs(self, found: bytes) -> bool:
        """Whether some tiles, taken from the same area of a level, differ where it counts."""
        if self.mask is None:
            return found != self.terrain
        return bool((int.from_bytes(found) ^ int.from_bytes(self.terrain)) & self.mask)
