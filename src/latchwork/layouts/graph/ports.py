"""Doorways as bare geometry, so that rooms with the same outline share what is known of them."""

from collections.abc import Container, Iterable

from latchwork.geometry import STEP, Mask
from latchwork.kit import Doorway, Kit, Variant
from latchwork.kit.footprint import Footprint
from latchwork.kit.symbol import PLAIN_DOOR

_Stretch = tuple[int, int]
"""The first and the last of a line of tiles."""
_FAR = 1 << 20
_OPEN = -_FAR, _FAR


def as_joined(door: Doorway, reserved: Container[str]) -> Doorway:
    """A door of a `reserved` kind joins as a plain one, since its passage's ends choose by kind."""
    if door.kind not in reserved:
        return door
    return Doorway(door.index, door.side, door.tiles, PLAIN_DOOR, door.passage, door.slide)


class Port:
    """A doorway's place on an outline.

    The first tile of the doorway that it meets lies at (out_x, out_y), or up to `slide` further.
    Along the wall, counted from its first tile, the room fills the stretch `wall`, and leaves the
    stretch `space` free outside.
    """

    __slots__ = (
        "along", "fit", "mate", "out_x", "out_y", "side", "slide", "space", "step", "wall", "width",
        "x", "y"
    )  # fmt: skip

    def __init__(self, door: Doorway, *, shared: bool) -> None:
        self.wall, self.space = (0, 0), _OPEN
        self.side, self.fit, self.mate = door.side, door.fit, door.mate
        self.x, self.y, self.slide, self.along = door.x, door.y, door.slide, door.along
        self.width = door.width
        self.step = dx, dy = STEP[door.side]
        self.out_x, self.out_y = (door.x, door.y) if shared else (door.x + dx, door.y + dy)

    def slides(self, entrance: "Port") -> tuple[int, int]:
        """The least and the most by which another room's port may lie further along than this one.

        In a corner, the other room must keep clear of the wall that juts out.
        """
        if self.space is _OPEN is entrance.space:
            return -entrance.slide, self.slide
        (first, last), (before, after) = self.wall, self.space
        (its_first, its_last), (its_before, its_after) = entrance.wall, entrance.space
        least = max(-entrance.slide, before - its_first, last - its_after)
        return least, min(self.slide, after - its_last, first - its_before)


class PortSet:
    """An outline, and the ports by which one passage may join it."""

    __slots__ = ("_owner", "_without", "all_slide", "by_fit", "footprint", "mates", "ports")

    def __init__(self, footprint: Footprint, ports: tuple[Port, ...], owner: "PortSets") -> None:
        self.footprint, self.ports, self._owner = footprint, ports, owner
        self.all_slide = all(port.slide for port in ports)
        self.mates = frozenset(port.mate for port in ports)
        self.by_fit: dict[str, list[Port]] = {}
        for port in ports:
            self.by_fit.setdefault(port.fit, []).append(port)
        self._without: dict[Port, PortSet] = {}

    def without(self, used: Iterable[Port]) -> "PortSet":
        """The ports that are left when doors have been opened. A sliding port may take more."""
        left = self
        for port in used:
            if not port.slide:
                if port not in left._without:
                    others = (other for other in left.ports if other is not port)
                    left._without[port] = self._owner.of(left.footprint, others)
                left = left._without[port]
        return left

    def meeting(self, other: "PortSet", dx: int, dy: int) -> tuple[Port, Port] | None:
        """Two ports that meet, when the other room's top left is (dx, dy) from this one's."""
        for port in self.ports:
            for mate in other.by_fit.get(port.mate, ()):
                off_x, off_y = dx + mate.x - port.out_x, dy + mate.y - port.out_y
                along, across = (off_x, off_y) if port.along[0] else (off_y, off_x)
                if not across and -mate.slide <= along <= port.slide:
                    return port, mate
        return None


class PortSets:
    """One object for each different port and port set, so that they compare by identity."""

    def __init__(self, kit: Kit, reserved: Container[str]) -> None:
        self._shared, self._reserved = kit.rules.shared, reserved
        self._ports: dict[tuple[str, int, int, int, _Stretch, _Stretch], Port] = {}
        self._sets: dict[tuple[int, tuple[Port, ...]], PortSet] = {}

    def of_doors(self, variant: Variant, doors: Iterable[Doorway]) -> PortSet:
        joined = (as_joined(door, self._reserved) for door in doors)
        in_order = sorted(joined, key=lambda door: (door.fit, door.x, door.y))
        return self.of(variant.footprint, (self._port(variant, door) for door in in_order))

    def of(self, footprint: Footprint, ports: Iterable[Port]) -> PortSet:
        key = footprint.whole, tuple(ports)
        if key not in self._sets:
            self._sets[key] = PortSet(footprint, key[1], self)
        return self._sets[key]

    def _port(self, variant: Variant, door: Doorway) -> Port:
        wall, space = self._stretches(variant, door) if door.slide else ((0, 0), _OPEN)
        key = door.fit, door.x, door.y, door.slide, wall, space
        if key not in self._ports:
            port = self._ports[key] = Port(door, shared=self._shared)
            port.wall, port.space = wall, space
        return self._ports[key]

    def _stretches(self, variant: Variant, door: Doorway) -> tuple[_Stretch, _Stretch]:
        """A port's `wall` and `space`. A tile that two rooms can share belongs to both."""
        mask, (dx, dy) = variant.mask, STEP[door.side]
        at, line, size = (door.y, door.x, variant.height) if dx else (door.x, door.y, variant.width)
        if mask is None:
            return (-at, size - 1 - at), _OPEN
        lines = mask.T if dx else mask
        first, last = _run(lines[line] & lines[line - dx - dy], at)
        wall = max(first, -at), min(last, size - 1 - at)
        if not 0 <= line + dx + dy < len(lines):
            return wall, _OPEN
        before, after = _run(~lines[line + dx + dy], at)
        return wall, (before - self._shared, after + self._shared)


def _run(line: Mask, at: int) -> _Stretch:
    """The true tiles around one of them, counted from it. The line is true beyond its ends."""
    gaps = [tile - at for tile, is_true in enumerate(line.tolist()) if not is_true]
    before, after = (gap for gap in gaps if gap < 0), (gap for gap in gaps if gap > 0)
    return max(before, default=-_FAR) + 1, min(after, default=_FAR) - 1
