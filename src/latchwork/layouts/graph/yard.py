"""The rooms that stand so far, and the doors between them."""

from collections.abc import Sequence

from latchwork.layouts.floor import Bounds, Floor, Plot
from latchwork.layouts.graph.deck import Deck
from latchwork.layouts.graph.ports import Port, Rim
from latchwork.layouts.graph.troupe import Piece, Roster, Troupe


class Seat:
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

    def __init__(self, piece: Piece, plot: Plot, *, is_counted: bool) -> None:
        self.piece, self.plot, self.x, self.y, self.node = piece, plot, plot.x, plot.y, plot.owner
        self.middle_x, self.middle_y = plot.x + piece.half_x, plot.y + piece.half_y
        self.is_counted = is_counted
        self.used: list[Port] = []
        self.joints: list[tuple[Port, Seat, Port]] = []

    def free(self, way: int) -> Rim:
        rim = self.piece.rims[way]
        return rim if rim.all_slide else rim.without(self.used)


class Yard:
    """`seats[node]` holds a node's room and its corridors, in the order of adding.

    `blockers` gathers, for each try that failed, the nodes without which it would have worked.
    """

    def __init__(self, troupe: Troupe, bounds: Bounds | None, size: int, deck: Deck) -> None:
        self.deck, self.pitch, self._spacing = deck, troupe.pitch, troupe.spacing
        self._aprons = troupe.aprons
        self.floor = Floor(troupe.kit, bounds, troupe.spacing)
        self.seats: list[list[Seat]] = [[] for _ in range(size)]
        self.rooms: dict[int, Seat] = {}
        self.blockers: list[list[int]] = []
        self.work = 0

    def obstacles(self, piece: Piece, x: int, y: int, joined: Sequence[Seat]) -> list[Plot] | None:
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
        for seat in joined:
            if seat.plot in plots:
                own, other = piece.variants[0].footprint, seat.piece.variants[0].footprint
                if not self._spacing or own.overlaps(other, seat.x - x, seat.y - y):
                    return None
                plots.remove(seat.plot)
        if plots:
            self.blockers.append([plot.owner for plot in plots])
        return plots

    def add(self, piece: Piece, x: int, y: int, node: int, roster: Roster) -> Seat:
        self.work += 2
        plot = self.floor.add(piece.ground, x, y, node)
        seat = Seat(piece, plot, is_counted=not roster.is_promised)
        self.seats[node].append(seat)
        self.deck.uses[piece.template] += seat.is_counted
        return seat

    def join(self, seat: Seat, port: Port, older: Seat, its_port: Port) -> None:
        """Open a door. It is kept with the newer of the two rooms, and goes when that does."""
        if self.seats[seat.node][-1] is older:
            seat, port, older, its_port = older, its_port, seat, port
        seat.joints.append((port, older, its_port))
        seat.used.append(port)
        older.used.append(its_port)

    def clear(self, node: int, keeping: int = 0) -> None:
        """Take away all but the first few of a node's seats."""
        seats = self.seats[node]
        while len(seats) > keeping:
            seat = seats.pop()
            self.floor.remove(seat.plot)
            self.deck.uses[seat.piece.template] -= seat.is_counted
            for _, older, port in seat.joints:
                older.used.remove(port)

    def blame_rivals(self, roster: Roster) -> None:
        """Count as blockers the nodes that hold a room of this roster which is at its `max`."""
        if spent := [t for t in roster.of_template if self.deck.uses[t] >= t.max]:
            rooms = self.rooms.values()
            self.blockers += ([s.node] for s in rooms if s.is_counted and s.piece.template in spent)

    def leaves_doors_clear(self, seat: Seat) -> bool:
        """Whether a new room, and those around it, can each still open all the doors they need."""
        aprons, plot = self._aprons, seat.plot
        if aprons is None:
            return True
        if covers := self._lacks_doors(seat):
            self.blockers.append(covers)
            return False
        reach = aprons.reach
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

    def _lacks_doors(self, seat: Seat) -> list[int]:
        """If too few of a room's doors are clear, the nodes that cover one of them."""
        wanted = len(seat.piece.rims) - len(seat.used)
        if not wanted or self._aprons is None:
            return []
        covers: list[Plot] = []
        for port in seat.piece.fixed_ports:
            if port not in seat.used:
                self.work += 1
                apron, x, y = self._aprons[port]
                if plots := self.floor.blockers(apron, seat.x + x, seat.y + y):
                    covers = min(covers or plots, plots, key=len)
                elif not (wanted := wanted - 1):
                    return []
        return [plot.owner for plot in covers]
