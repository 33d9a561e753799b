"""The space that a room takes, and the one test of whether two rooms overlap."""

from latchwork.geometry import Bitboard, Mask


class Footprint:
    """Two rooms overlap where the `core` of either meets the `whole` of the other.

    Rooms that share walls have their outline outside the core; separate rooms are all core.
    `span_x` and `span_y` are the room's size less any wall that it can share, so two rooms whose
    spans do not overlap never do, and for `boxy` rooms the spans alone decide.
    """

    __slots__ = ("boxy", "core", "span_x", "span_y", "stride", "whole")

    def __init__(self, mask: Mask, inner: Mask, board: Bitboard, *, shared: bool) -> None:
        self.span_y, self.span_x = (side - shared for side in mask.shape)
        self.boxy = bool(mask.all())
        self.stride = board.stride
        self.whole = board.of(mask)
        self.core = board.of(inner) if shared else self.whole

    def overlaps(self, other: "Footprint", dx: int, dy: int) -> bool:
        """Whether `other`, with its top left (dx, dy) from this one's, overlaps it."""
        if not (-other.span_x < dx < self.span_x and -other.span_y < dy < self.span_y):
            return False
        if self.boxy and other.boxy:
            return True
        shift = dy * self.stride + dx
        first, second = (self, other) if shift >= 0 else (other, self)
        shift = abs(shift)
        return bool((first.whole >> shift) & second.core or (first.core >> shift) & second.whole)

    def covers(self, other: "Footprint", dx: int, dy: int) -> bool:
        """Whether `other`, at (dx, dy), could take this room's place whatever stands around it."""
        if not (0 <= dx <= self.span_x - other.span_x and 0 <= dy <= self.span_y - other.span_y):
            return False
        shift = dy * self.stride + dx
        whole, core = other.whole << shift, other.core << shift
        return not (whole & ~self.whole or core & ~self.core)
