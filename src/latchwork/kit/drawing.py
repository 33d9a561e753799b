"""A map's text, trimmed to a grid of characters and read through the legend."""

from collections.abc import Iterable, Iterator, Mapping
from textwrap import dedent

import numpy as np

from latchwork.errors import BadInput, Fault
from latchwork.geometry import Mask, Point, Tiles, points, shrunk
from latchwork.kit.legend import UNKNOWN, Legend, Meaning
from latchwork.kit.room import Source
from latchwork.kit.symbol import BUILT_IN, PORTAL_KINDS
from latchwork.movement.terrain import OUTSIDE
from latchwork.phrases import legible

MAX_ROOM_SIDE = 512
_FAULTS_OF_A_KIND = 8
_SHOWN_ROWS, _SHOWN_COLUMNS = 4, 30


class TextMap:
    """The rows of a map, without common indentation, trailing spaces and blank rows.

    `room` is the name of the room that it draws, or `None` for a chunk or a whole map.
    """

    def __init__(
        self,
        text: str,
        legend: Legend,
        source: Source,
        room: str | None = None,
        max_side: int = MAX_ROOM_SIDE,
    ) -> None:
        self.legend, self.source, self.room = legend, source, room
        lines = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
        kept = {number: row for number, line in enumerate(lines) if (row := line.rstrip())}
        if not kept:
            raise BadInput(self.fault("the map is empty"))
        self._lines = list(kept)
        self.rows = dedent("\n".join(kept.values())).split("\n")
        self.width, self.height = max(map(len, self.rows)), len(self.rows)
        if max(self.width, self.height) > max_side:
            size = f"{self.width}×{self.height}"
            raise BadInput(self.fault(f"the map is {size}, past the limit of {max_side} a side"))
        padded = "".join(row.ljust(self.width) for row in self.rows)
        codes = np.frombuffer(padded.encode("utf-32-le", "replace"), "<u4")
        distinct, which = np.unique(codes, return_inverse=True)
        self._which = which.reshape(self.height, self.width)
        self.meanings = {c: legend.meanings.get(c, UNKNOWN) for c in map(chr, distinct.tolist())}
        """What each character that appears in the map means."""
        self._filled: dict[Point, Meaning] = {}
        terrain = [meaning.terrain for meaning in self.meanings.values()]
        self.tiles: Tiles = np.array(terrain, np.uint8)[self._which]
        self.mask: Mask = self.tiles != OUTSIDE
        self.inner = shrunk(self.mask)
        """The tiles that have the room on all eight sides. The rest of `mask` is the outline."""
        self.chunked = self.where(*(c for c, meaning in self.meanings.items() if meaning.chunk))
        """The tiles that chunks fill."""

    def where(self, *chars: str) -> Mask:
        found: Mask = np.array([char in chars for char in self.meanings])[self._which]
        return found

    def doors(self) -> Mask:
        return self.where(*(char for char, meaning in self.meanings.items() if meaning.door))

    def features(self) -> list[tuple[Point, Meaning]]:
        """The markers, items, switches and random tiles, in reading order."""
        chars = [c for c, meaning in self.meanings.items() if meaning.holds or meaning.options]
        return [(tile, self.meaning_at(*tile)) for tile in points(self.where(*chars))]

    def meaning_at(self, x: int, y: int) -> Meaning:
        return self._filled.get((x, y)) or self.meanings[self.rows[y][x]]

    def fill(self, tiles: Mapping[Point, Meaning]) -> None:
        """Give all the tiles of chunks their meanings. Those get keys that are no characters."""
        self._filled |= tiles
        self.meanings = {key: meaning for key, meaning in self.meanings.items() if len(key) == 1}
        numbers = {
            meaning: len(self.meanings) + n
            for n, meaning in enumerate(dict.fromkeys(tiles.values()))
        }
        self.meanings |= {f"patch {number}": meaning for meaning, number in numbers.items()}
        for (x, y), meaning in tiles.items():
            self._which[y, x], self.tiles[y, x] = numbers[meaning], meaning.terrain

    def portal_faults(self) -> Iterator[Fault]:
        for char, symbol in self.legend.portals.items():
            if symbol.to or symbol.needs or symbol.spends:
                problem = "`to`, `needs` and `spends` are for the portals of a hand-made map"
            elif symbol.portal not in PORTAL_KINDS:
                problem = f"in a room, a portal is one of: {', '.join(PORTAL_KINDS)}"
            else:
                continue
            yield from self.faults(problem, self.where(char))

    def unknown_characters(self) -> Iterator[Fault]:
        for char, meaning in self.meanings.items():
            if meaning is UNKNOWN:
                if char == "\t":
                    advice = "a tab has no fixed width, so use spaces"
                elif char.swapcase() in self.legend.meanings:
                    advice = f"did you mean {char.swapcase()!r}?"
                else:
                    advice = "add it to [legend]"
                yield from self.faults(f"unknown character {char!r}; {advice}", self.where(char))

    def faults(self, message: str, where: Mask) -> list[Fault]:
        """One fault for each of the first few tiles; the last one counts the others."""
        spots = points(where)
        faults = [self.fault(message, spot) for spot in spots[:_FAULTS_OF_A_KIND]]
        if (others := len(spots) - len(faults)) > 0:
            faults[-1] = self.fault(f"{message} (and {others} more)", spots[len(faults) - 1])
        return faults

    def fault(self, message: str, at: Point | None = None, *, warning: bool = False) -> Fault:
        """A fault of this map, with a drawing of the spot if it has one."""
        file, line = self.source.file, self.source.line
        key = f"room.{self.room}" if self.room else self.source.key
        if at is None:
            return Fault(message, warning, file, line, key, self.room)
        x, y = at
        line = line and line + self._lines[y]
        return Fault(message, warning, file, line, key, self.room, y + 1, x + 1, self._spot(x, y))

    def _spot(self, x: int, y: int) -> str:
        left = max(0, x - _SHOWN_COLUMNS)
        shown = []
        for number in range(max(0, y - _SHOWN_ROWS), min(self.height, y + _SHOWN_ROWS + 1)):
            row = self.rows[number][left : x + _SHOWN_COLUMNS]
            shown.append(f"{number + 1:>5} | {legible(row, '·')}")
            if number == y:
                shown.append(f"{'':>5} | {'^':>{x - left + 1}}")
        return "\n".join([*shown, *(f"{'':>5}   {line}" for line in self.key(shown))])

    def key(self, shown: Iterable[str]) -> list[str]:
        """What the letters in some rows mean, if the map was drawn in an editor and not typed."""
        chars = set("".join(shown)) & self.meanings.keys() if self.source.has_art else set()
        own = sorted(chars - BUILT_IN.keys())
        return [f"{char} is {self.legend.symbols[char].description}" for char in own]
