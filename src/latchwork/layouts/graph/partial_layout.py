"""The rooms that stand so far, and the doors between them."""

from collections.abc import Sequence

from latchwork.layouts.graph.candidates import CandidateList, NodeCandidates, RoomShape
from latchwork.layouts.graph.ports import Port, PortSet
from latchwork.layouts.graph.room_picker import RoomPicker
from latchwork.placement.spatial_index import Bounds, Floor, Occupied


class Placement:
    """A piece in its place. `node` is the node that it plays or, for a corridor, leads to.

    `joints` are its doors to rooms that stood before it, and `used` the ports of all its doors.
    """

    __slots__ = (
        "is_counted",
        "joints",
        "middle_x",
        "middle_y",
        "node",
        "piece",
        "plot",
        "used",
        "x",
        "y",
    )

    def __init__(self, piece: RoomShape, plot: Occupied, *, is_counted: bool) -> None:
        self.piece, self.plot, self.x, self.y, self.node = piece, plot, plot.x, plot.y, plot.owner
        self.middle_x, self.middle_y = plot.x + piece.half_x, plot.y + piece.half_y
        self.is_counted = is_counted
        self.used: list[Port] = []
        self.joints: list[tuple[Port, Placement, Port]] = []

    def free(self, way: int) -> PortSet:
        rim = self.piece.rims[way]
        return rim if rim.all_slide else rim.without(self.used)


class PartialLayout:
    """`placements[node]` holds a node's room and its corridors, in the order of adding.

    `blockers` gathers, for each try that failed, the nodes without which it would have worked.
    """

    def __init__(
        self, candidates: NodeCandidates, bounds: Bounds | None, size: int, picker: RoomPicker
    ) -> None:
        self.picker, self.pitch, self._spacing = picker, candidates.pitch, candidates.spacing
        self._clearance = candidates.clearance
        self.floor = Floor(candidates.kit, bounds, candidates.spacing)
        self.placements: list[list[Placement]] = [[] for _ in range(size)]
        self.rooms: dict[int, Placement] = {}
        self.blockers: list[list[int]] = []
        self.work = 0

    def obstacles(
        self, piece: RoomShape, x: int, y: int, joined: Sequence[Placement]
    ) -> list[Occupied] | None:
        """The rooms in a piece's way; or `None` if it cannot stand there whatever is moved.

        Rooms that it is to be `joined` to are excused from the spacing.
        """
        self.work += 1
        floor = self.floor
        if floor.bounds and not floor.in_bounds(piece.ground, x, y):
            return None
        plots = floor.blockers(piece.ground.footprint, x, y)
        if not plots:
            return plots
        for placement in joined:
            if placement.plot in plots:
                own, other = piece.variants[0].footprint, placement.piece.variants[0].footprint
                if not self._spacing or own.overlaps(other, placement.x - x, placement.y - y):
                    return None
                plots.remove(placement.plot)
        if plots:
            self.blockers.append([plot.owner for plot in plots])
        return plots

    def add(
        self, piece: RoomShape, x: int, y: int, node: int, candidate_list: CandidateList
    ) -> Placement:
        self.work += 2
        plot = self.floor.add(piece.ground, x, y, node)
        placement = Placement(piece, plot, is_counted=not candidate_list.is_promised)
        self.placements[node].append(placement)
        self.picker.uses[piece.template] += placement.is_counted
        return placement

    def join(self, placement: Placement, port: Port, older: Placement, its_port: Port) -> None:
        """Open a door. It is kept with the newer of the two rooms, and goes when that does."""
        if self.placements[placement.node][-1] is older:
            placement, port, older, its_port = older, its_port, placement, port
        placement.joints.append((port, older, its_port))
        placement.used.append(port)
        older.used.append(its_port)

    def clear(self, node: int, keeping: int = 0) -> None:
        """Take away all but the first few of a node's placements."""
        placements = self.placements[node]
        while len(placements) > keeping:
            placement = placements.pop()
            self.floor.remove(placement.plot)
            self.picker.uses[placement.piece.template] -= placement.is_counted
            for _, older, port in placement.joints:
                older.used.remove(port)

    def blame_rivals(self, candidate_list: CandidateList) -> None:
        """Count as blockers the nodes that hold a room of this candidate_list which is at its `max`."""
        if spent := [t for t in candidate_list.of_template if self.picker.uses[t] >= t.max]:
            rooms = self.rooms.values()
            self.blockers += ([s.node] for s in rooms if s.is_counted and s.piece.template in spent)

    def leaves_doors_clear(self, placement: Placement) -> bool:
        """Whether a new room, and those around it, can each still open all the doors they need."""
        clearance, plot = self._clearance, placement.plot
        if clearance is None:
            return True
        if covers := self._lacks_doors(placement):
            self.blockers.append(covers)
            return False
        reach = clearance.reach
        left, top, right, bottom = (
            plot.x - reach,
            plot.y - reach,
            plot.right + reach,
            plot.bottom + reach,
        )
        self.work += 1
        for near in self.floor.near(left, top, right, bottom):
            if near.x < right and left < near.right and near.y < bottom and top < near.bottom:
                other = self.rooms.get(near.owner)
                if other and other.plot is near and self._lacks_doors(other):
                    self.blockers.append([near.owner])
                    return False
        return True

    def _lacks_doors(self, placement: Placement) -> list[int]:
        """If too few of a room's doors are clear, the nodes that cover one of them."""
        wanted = len(placement.piece.rims) - len(placement.used)
        if not wanted or self._clearance is None:
            return []
        covers: list[Occupied] = []
        for port in placement.piece.fixed_ports:
            if port not in placement.used:
                self.work += 1
                door_space, x, y = self._clearance[port]
                if plots := self.floor.blockers(door_space, placement.x + x, placement.y + y):
                    covers = min(covers or plots, plots, key=len)
                elif not (wanted := wanted - 1):
                    return []
        return [plot.owner for plot in covers]
