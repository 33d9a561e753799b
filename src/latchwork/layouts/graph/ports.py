"""Doorways as bare geometry, so that rooms with the same outline share what is known of them."""

from collections.abc import Container, Iterable

from latchwork.geometry import STEP
from latchwork.kit import Doorway, Kit
from latchwork.kit.footprint import Footprint
from latchwork.kit.symbol import PLAIN_DOOR


def as_joined(door: Doorway, reserved: Container[str]) -> Doorway:
    """A door of a `reserved` kind joins as a plain one, since its passage's ends choose by kind."""
    if door.kind not in reserved:
        return door
    return Doorway(door.index, door.side, door.tiles, PLAIN_DOOR, door.passage, door.slide)


class Port:
    """A doorway's place on an outline.

    The first tile of the doorway that it meets lies at (out_x, out_y), or up to `slide` further.
    """

    __slots__ = (
        "along", "fit", "mate", "out_x", "out_y", "side", "slide", "step", "width", "x", "y"
    )  # fmt: skip

    def __init__(self, door: Doorway, *, shared: bool) -> None:
        self.side, self.fit, self.mate = door.side, door.fit, door.mate
        self.x, self.y, self.slide, self.along = door.x, door.y, door.slide, door.along
        self.width = door.width
        self.step = dx, dy = STEP[door.side]
        self.out_x, self.out_y = (door.x, door.y) if shared else (door.x + dx, door.y + dy)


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
        self._ports: dict[tuple[str, int, int, int], Port] = {}
        self._sets: dict[tuple[int, tuple[Port, ...]], PortSet] = {}

    def of_doors(self, footprint: Footprint, doors: Iterable[Doorway]) -> PortSet:
        joined = (as_joined(door, self._reserved) for door in doors)
        in_order = sorted(joined, key=lambda door: (door.fit, door.x, door.y))
        return self.of(footprint, map(self._port, in_order))

    def of(self, footprint: Footprint, ports: Iterable[Port]) -> PortSet:
        key = footprint.whole, tuple(ports)
        if key not in self._sets:
            self._sets[key] = PortSet(footprint, key[1], self)
        return self._sets[key]

    def _port(self, door: Doorway) -> Port:
        key = door.fit, door.x, door.y, door.slide
        if key not in self._ports:
            self._ports[key] = Port(door, shared=self._shared)
        return self._ports[key]
