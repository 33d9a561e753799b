"""The surroundings of many starting points, laid side by side so that one sweep serves them all.

A *lane* is a range of columns around one starting point, wide enough for every move from it.
All lanes are aligned on the row where their moves begin. One integer then holds the row at some
`drop` below the start for every lane, and one shift takes a step in all of them:

    map                     lanes
    ..A.......              ..A..|..B..     drop 0
    .###...B..              .###.|.###.     drop 1
    ......###.              .....|.....     drop 2

Lanes begin and end on whole bytes. The last column of a lane is blocked, to keep lanes apart.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from latchwork.movement.side.collision_rows import Rows

Numbers = NDArray[np.intp]
LayerKey = int | str
"""The name of a set of positions, such as the footholds."""

_CACHED_ROWS = 256


class Layers(dict[LayerKey, NDArray[np.uint8]]):
    """Sets of positions as bytes, packed when first used.

    Every row has an empty byte at each end. A read outside the map is clipped to such a byte.
    """

    def __init__(self, rows: Callable[[LayerKey], Rows], width: int) -> None:
        self._rows = rows
        self.row_bytes = (width + 7) // 8 + 2
        self._columns = (1 << width) - 1

    def __missing__(self, layer: LayerKey) -> NDArray[np.uint8]:
        padded = [(row & self._columns) << 8 for row in self._rows(layer)]
        data = b"".join([row.to_bytes(self.row_bytes, "little") for row in padded])
        return self.setdefault(layer, np.frombuffer(data, np.uint8))


class Span(NamedTuple):
    """The row where a lane's moves begin, and the first and last columns that they may reach."""

    y: int
    left: int
    right: int


class Positions(NamedTuple):
    """Positions on the map, each with the number of its lane."""

    lanes: Numbers
    xs: Numbers
    ys: Numbers


class LaneRow(dict[LayerKey, int]):
    """One row of all the lanes. Each layer is read from the map when first used."""

    def __init__(self, layers: Layers, sources: Numbers, unblocked: NDArray[np.uint8]) -> None:
        self._layers, self._sources, self._unblocked = layers, sources, unblocked

    def __missing__(self, layer: LayerKey) -> int:
        data = self._layers[layer].take(self._sources, mode="clip") & self._unblocked
        return self.setdefault(layer, int.from_bytes(data.tobytes(), "little"))


class Lanes:
    """Converts between rows of the map and rows of lanes."""

    def __init__(self, layers: Layers, spans: Sequence[Span]) -> None:
        self._layers = layers
        self.ys = [span.y for span in spans]
        ys, lefts, rights = np.array(spans, np.intp).T
        # Bytes are counted in a padded row, so that column 0 is in byte 1.
        firsts = np.maximum(lefts // 8 + 1, 1)
        lasts = np.minimum((rights + 1) // 8 + 1, layers.row_bytes - 1)
        sizes = lasts - firsts + 1
        ends = sizes.cumsum()
        starts = ends - sizes
        self._size = int(ends[-1])
        self._lane_of = np.arange(len(spans)).repeat(sizes)
        self._y_of = ys[self._lane_of]
        columns = np.arange(self._size) + (firsts - starts)[self._lane_of]
        self._x_of = 8 * (columns - 1)
        self._sources = self._y_of * layers.row_bytes + columns
        self._unblocked = np.full(self._size, 0xFF, np.uint8)
        self._unblocked[ends - 1] = 0x7F
        self._extents: list[list[int]] = np.array([starts, ends, 8 * (firsts - 1)]).T.tolist()
        """For each lane: its first byte, the byte after its last, and its first column."""
        self._rows: dict[int, LaneRow] = {}

    def row(self, drop: int) -> LaneRow:
        """The row that is `drop` rows below the start of each lane."""
        if (row := self._rows.get(drop)) is None:
            sources = self._sources + drop * self._layers.row_bytes
            row = LaneRow(self._layers, sources, self._unblocked)
            if drop < _CACHED_ROWS:
                self._rows[drop] = row
        return row

    def pack(self, rows: Mapping[int, int]) -> int:
        """One row of lanes, from a row of the map for each of some lanes."""
        data = bytearray(self._size)
        for lane, row in rows.items():
            start, end, x = self._extents[lane]
            data[start:end] = (row >> x).to_bytes(end - start, "little")
        return int.from_bytes(data, "little")

    def filled(self, lanes: Iterable[int]) -> int:
        """The row that has every position of some lanes."""
        data = np.zeros(len(self.ys), np.uint8)
        data[[*lanes]] = 0xFF
        return int.from_bytes(data[self._lane_of].tobytes(), "little")

    def unpack(self, bits: int) -> Iterator[tuple[int, int]]:
        """Each lane that has positions in a row of lanes, with those as a row of the map."""
        data = bits.to_bytes(self._size, "little")
        used = self._lane_of[np.frombuffer(data, np.uint8).nonzero()]
        for lane in dict.fromkeys(used.tolist()):
            start, end, x = self._extents[lane]
            yield lane, int.from_bytes(data[start:end], "little") << x

    def positions(self, rows: Mapping[int, int]) -> Positions:
        """Every position in some rows of lanes, which are given by their drop.

        The rows keep their order, and each is listed from right to left.
        """
        packed = b"".join([bits.to_bytes(self._size, "big") for bits in rows.values()])
        data = np.frombuffer(packed, np.uint8)
        used = np.flatnonzero(data != 0)
        which, bits_after = np.divmod(np.flatnonzero(np.unpackbits(data[used])), 8)
        row, bytes_after = np.divmod(used[which], self._size)
        byte, bit = self._size - 1 - bytes_after, 7 - bits_after
        drops = np.array([*rows], np.intp)[row]
        return Positions(self._lane_of[byte], self._x_of[byte] + bit, self._y_of[byte] + drops)
