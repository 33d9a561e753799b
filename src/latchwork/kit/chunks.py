"""The chunks of a recipe, read and checked once, and the patches that they fill."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import accumulate

from msgspec import Struct, structs

from latchwork.errors import BadInput, Fault
from latchwork.geometry import Point, Transform, blocks, box_around, points
from latchwork.kit.drawing import TextMap
from latchwork.kit.legend import Legend, Meaning
from latchwork.kit.patches import Patch, Piece, Pieces, most_open, random_tile, roll_of, tiles_of
from latchwork.kit.room import Source
from latchwork.phrases import listing, suggestion
from latchwork.tables import Weight

MAX_CHUNKS = 10_000
MAX_CHUNK_DEPTH = 16
NO_CHUNK = "chunk.none_fits"
"""The code of the faults that more chunks would mend."""
_TOO_DEEP = f"chunks are nested past the limit of {MAX_CHUNK_DEPTH}"
_NO_PORTALS = "portals are placed before chunks are chosen; draw this in the room"
_MIRROR = Transform(mirror=True)


class Chunk(Struct, frozen=True, kw_only=True):
    """`[[chunk.NAME]]`: one way to fill a patch of its size. A `weight` of 0 turns it off.

    With `mirror`, half of its uses are mirrored left to right.
    """

    map: str
    weight: Weight = 1.0
    mirror: bool = False


def chunk_key(name: str, number: int) -> str:
    return f"chunk.{name}[{number}]"


def source_key(name: str, text: str) -> str:
    """A chunk's source is found by its map, since its number changes as files are merged."""
    return f"chunk.{name}:{text}"


class ChunkLibrary:
    """Gathers its `faults`, as a kit does. A patch that has one is read as floor."""

    def __init__(
        self, chunks: Mapping[str, Sequence[Chunk]], legend: Legend, sources: Mapping[str, Source]
    ) -> None:
        if (total := sum(map(len, chunks.values()))) > MAX_CHUNKS:
            message = f"{total} chunks are past the limit of {MAX_CHUNKS}"
            raise BadInput(Fault(message, key="chunk"))
        self._chunks, self._legend = chunks, legend
        self.faults: list[Fault] = []
        self.drawings: dict[str, dict[int, TextMap]] = {name: {} for name in chunks}
        """The chunks that are turned on, by name and number."""
        self.used: set[tuple[str, Point]] = set()
        """The name and size of each patch that was asked for."""
        self._pieces: dict[tuple[str, Point, bool], Pieces] = {}
        self._random_tiles: dict[tuple[Meaning, bool], Pieces] = {}
        self._within: list[tuple[str, Point]] = []
        for name in sorted(chunks):
            for number, chunk in enumerate(chunks[name]):
                source = sources.get(source_key(name, chunk.map), Source())
                source = structs.replace(source, key=source.key or chunk_key(name, number))
                if (drawing := self._read(chunk, source)) and chunk.weight:
                    self.drawings[name][number] = drawing

    def patches(self, drawing: TextMap, *, mirror: bool = False) -> list[Patch]:
        """A map's random tiles in reading order, and then the places of its chunks."""
        found = [
            Patch(self._random_tile(meaning, mirror), *tile)
            for tile, meaning in drawing.features()
            if meaning.options
        ]
        for char, meaning in drawing.meanings.items():
            for tiles in blocks(drawing.where(char)) if meaning.chunk else ():
                x, y, width, height = box_around(tiles)
                try:
                    if len(tiles) != width * height:
                        raise ValueError(
                            f"this patch of {char!r} is no rectangle; two that touch need two"
                            " characters"
                        )
                    found.append(Patch(self._filling(meaning.chunk, (width, height), mirror), x, y))
                except (LookupError, ValueError) as problem:
                    fault = drawing.fault(str(problem), tiles[0])
                    code = NO_CHUNK if isinstance(problem, LookupError) else fault.code
                    self.faults.append(structs.replace(fault, code=code))
        if mirror:
            return [p._replace(x=drawing.width - p.x - p.pieces.size[0]) for p in found]
        return found

    def unused(self, used: Collection[tuple[str, Point]]) -> Iterator[Fault]:
        """Warnings for the chunks that no room can have, given all patches' names and sizes."""
        for name, drawings in self.drawings.items():
            if not (sizes := sorted(size for each, size in used if each == name)):
                why = f'no room has a patch for it; its legend entry is {{ chunk = "{name}" }}'
                first = [*drawings.values()][:1]
                yield from (drawing.fault(why, warning=True) for drawing in first)
                continue
            for drawing in drawings.values():
                if (size := (drawing.width, drawing.height)) not in sizes:
                    why = f"it is {_sizes([size])}, but the patches for it are {_sizes(sizes)}"
                    yield drawing.fault(f"this chunk is never used: {why}", warning=True)

    def legend_faults(self) -> Iterator[Fault]:
        """An unknown name is reported at its patches, or here if it has none."""
        known = {*self._chunks, *(name for name, _ in self.used)}
        for char, meaning in self._legend.meanings.items():
            if meaning.chunk and meaning.chunk not in known:
                yield Fault(self._unknown(meaning.chunk), key=f'legend."{char}"', code=NO_CHUNK)

    def _unknown(self, name: str) -> str:
        return f"there is no [[chunk.{name}]]{suggestion(name, self._chunks)}"

    def _read(self, chunk: Chunk, source: Source) -> TextMap | None:
        try:
            drawing = TextMap(chunk.map, self._legend, source)
        except BadInput as error:
            self.faults += error.faults
            return None
        self.faults += [
            *drawing.unknown_characters(),
            *drawing.faults(_NO_PORTALS, drawing.where(*self._legend.portals))[:1],
            *drawing.faults("a chunk has no doors; draw them in the room", drawing.doors())[:1],
            *drawing.faults("a chunk is a full rectangle; fill this gap", ~drawing.mask)[:1],
        ]
        return drawing

    def _filling(self, name: str, size: Point, mirror: bool) -> Pieces:
        """The chunks for a patch. Raises `LookupError` if none fits, and else `ValueError`."""
        self.used.add((name, size))
        if (name, size, mirror) not in self._pieces:
            fitting = self._fitting(name, size)
            self._within.append((name, size))
            weighted = []
            for number, drawing in fitting.items():
                chunk = self._chunks[name][number]
                flips = (False, True) if chunk.mirror else (mirror,)
                share = chunk.weight / len(flips)
                weighted += [(self._piece(drawing, number, flip), share) for flip in flips]
            self._within.pop()
            pieces, weights = zip(*weighted, strict=True)
            least = min(pieces, key=self._obstruction)
            filling = Pieces(pieces, tuple(accumulate(weights)), least, name, size)
            self._pieces[name, size, mirror] = filling
        if len(self._within) + self._pieces[name, size, mirror].depth > MAX_CHUNK_DEPTH:
            raise ValueError(_TOO_DEEP)
        return self._pieces[name, size, mirror]

    def _fitting(self, name: str, size: Point) -> dict[int, TextMap]:
        if name not in self.drawings:
            raise LookupError(self._unknown(name))
        sizes = {n: (drawing.width, drawing.height) for n, drawing in self.drawings[name].items()}
        fitting = {number: self.drawings[name][number] for number in sizes if sizes[number] == size}
        outer = [each for each, _ in self._within]
        # A chunk may hold smaller ones of its own name, since that comes to an end.
        if (name, size) in self._within or (name in outer and not fitting):
            chain = " → ".join([*outer[outer.index(name) :], name])
            raise ValueError(f"the chunk {name!r} holds itself: {chain}")
        if len(outer) >= MAX_CHUNK_DEPTH:
            raise ValueError(_TOO_DEEP)
        if not sizes:
            raise LookupError(f"no [[chunk.{name}]] is turned on")
        if not fitting:
            others = _sizes(sorted(set(sizes.values())))
            raise LookupError(
                f"this patch is {_sizes([size])}, but the chunks {name!r} are {others}"
            )
        return fitting

    def _piece(self, drawing: TextMap, number: int, mirror: bool) -> Piece:
        tiles = tuple(
            ((drawing.width - 1 - x, y), self._mirrored(meaning)) if mirror else ((x, y), meaning)
            for x, y in points(drawing.mask)
            if not ((meaning := drawing.meaning_at(x, y)).options or meaning.chunk)
        )
        return Piece(tiles, tuple(self.patches(drawing, mirror=mirror)), number, mirror)

    def _random_tile(self, meaning: Meaning, mirror: bool) -> Pieces:
        if (key := (meaning, mirror)) not in self._random_tiles:
            self._random_tiles[key] = random_tile(self._mirrored(meaning) if mirror else meaning)
        return self._random_tiles[key]

    def _mirrored(self, meaning: Meaning) -> Meaning:
        return structs.replace(
            meaning,
            terrain=int(self._legend.turned(_MIRROR)[meaning.terrain]),
            details=meaning.details.transformed(_MIRROR),
            options=tuple(map(self._mirrored, meaning.options)),
        )

    def _obstruction(self, piece: Piece) -> list[int]:
        """A count of the tiles that are gated, one-way or solid, and of the pickups.

        Gates and arrows count first, so that no layout relies on one that may not come.
        """
        tiles = [*piece.tiles, *tiles_of(roll_of(piece.patches, most_open))]
        kinds = [(*self._legend.obstruction(m)[::-1], bool(m.pickup)) for _, m in tiles]
        return [sum(column) for column in zip(*kinds, strict=True)]


def _sizes(sizes: Sequence[Point]) -> str:
    return listing(f"{width}×{height}" for width, height in sizes)
