"""The rooms that stand so far, and the doors between them."""

from latchwork.layouts.floor import Bounds, Floor, Plot
from latchwork.layouts.graph.deck import Deck
from latchwork.layouts.graph.ports import Port, Rim
from latchwork.layouts.graph.troupe import Menu, Piece, Troupe


class Seat:
    """A piece in its place. `node` is the node that it plays or, for a corridor, leads to.

    `joints` are its doors to rooms that stood before it.
    """

    __slots__ = ("is_counted", "joints", "node", "piece", "plot", "used", "x", "y")

    def __init__(self, piece: Piece, plot: Plot, is_counted: bool) -> None:
        self.is_counted = is_counted
        self.piece, self.plot, self.x, self.y, self.node = piece, plot, plot.x, plot.y, plot.owner
        self.used: list[Port] = []
        self.joints: list[tuple[Port, Seat, Port]] = []

    def free(self, way: int) -> Rim:
        return self.piece.rims[way].without(self.used)

    def middle(self) -> tuple[float, float]:
        return self.x + self.piece.half_x, self.y + self.piece.half_y


class Yard:
    """`seats[node]` holds a node's room and its corridors, in the order of adding."""

    def __init__(self, troupe: Troupe, bounds: Bounds | None, size: int, deck: Deck) -> None:
        self.deck, self.pitch, self._spacing = deck, troupe.pitch, troupe.spacing
        self.floor = Floor(troupe.kit, bounds, troupe.spacing)
        self.seats: list[list[Seat]] = [[] for _ in range(size)]
        self.rooms: dict[int, Seat] = {}
        self.work = 0

    def obstacles(self, piece: Piece, x: int, y: int, joined: list[Seat]) -> list[Plot] | None:
        """The rooms in a piece's way; or `None` if it cannot stand there whatever is moved.

        Rooms that it is to be `joined` to are excused from the spacing.
        """
        self.work += 1
        floor = self.floor
        if floor.bounds and not floor.in_bounds(piece.ground, x, y):
            return None
        plots = floor.blockers(piece.ground, x, y)
        for seat in joined if plots else ():
            if seat.plot in plots:
                own, other = piece.variants[0].footprint, seat.piece.variants[0].footprint
                if not self._spacing or own.overlaps(other, seat.x - x, seat.y - y):
                    return None
                plots.remove(seat.plot)
        return plots

    def add(self, piece: Piece, x: int, y: int, node: int, menu: Menu) -> Seat:
        self.work += 2
        seat = Seat(piece, self.floor.add(piece.ground, x, y, node), not menu.is_promised)
        self.seats[node].append(seat)
        self.deck.uses[piece.template] += seat.is_counted
        return seat

    def join(self, seat: Seat, port: Port, older: Seat, its_port: Port) -> None:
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
