"""Doorways as bare geometry, so that rooms of one outline share what is worked out about them."""

from collections import defaultdict
from collections.abc import Iterable

from latchwork.geometry import STEP
from latchwork.kit import Doorway, Kit
from latchwork.kit.footprint import Footprint


class Port:
    """A doorway's place on an outline. A mate's first tile lies at (out_x, out_y), or further
    along by up to `slide`.
    """

    __slots__ = (
        "along",
        "fit",
        "mate",
        "out_x",
        "out_y",
        "side",
        "slide",
        "step",
        "width",
        "x",
        "y",
    )

    def __init__(self, door: Doorway, *, shared: bool) -> None:
        self.side, self.fit, self.mate = door.side, door.fit, door.mate
        self.x, self.y, self.slide, self.along = door.x, door.y, door.slide, door.along
        self.width = door.width
        self.step = dx, dy = STEP[door.side]
        self.out_x, self.out_y = (door.x, door.y) if shared else (door.x + dx, door.y + dy)


class PortSet:
    """An outline, and the ports by which one passage may join it."""

    __slots__ = ("_rims", "_without", "all_slide", "by_fit", "footprint", "ports")

    def __init__(self, footprint: Footprint, ports: tuple[Port, ...], rims: "PortSets") -> None:
        self.footprint, self.ports, self._rims = footprint, ports, rims
        self.all_slide = all(port.slide for port in ports)
        by_fit = defaultdict(list)
        for port in ports:
            by_fit[port.fit].append(port)
        self.by_fit = dict(by_fit)
        self._without: dict[Port, PortSet] = {}

    def without(self, used: Iterable[Port]) -> "PortSet":
        """What is left of this rim when doors have been opened. A sliding port may take more."""
        rim = self
        for port in used:
            if not port.slide:
                if port not in rim._without:
                    rim._without[port] = self._rims.of(
                        rim.footprint, (p for p in rim.ports if p is not port)
                    )
                rim = rim._without[port]
        return rim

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
    """One object for each different port and rim of a kit, so that they compare by identity."""

    def __init__(self, kit: Kit) -> None:
        self._shared = kit.rules.shared
        self._ports: dict[tuple[str, int, int, int], Port] = {}
        self._rims: dict[tuple[int, tuple[Port, ...]], PortSet] = {}

    def port(self, door: Doorway) -> Port:
        key = door.fit, door.x, door.y, door.slide
        if key not in self._ports:
            self._ports[key] = Port(door, shared=self._shared)
        return self._ports[key]

    def of_doors(self, footprint: Footprint, doors: Iterable[Doorway]) -> PortSet:
        return self.of(
            footprint, map(self.port, sorted(doors, key=lambda door: (door.fit, door.x, door.y)))
        )

    def of(self, footprint: Footprint, ports: Iterable[Port]) -> PortSet:
        key = footprint.whole, tuple(ports)
        if key not in self._rims:
            self._rims[key] = PortSet(footprint, key[1], self)
        return self._rims[key]
