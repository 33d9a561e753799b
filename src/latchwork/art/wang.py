"""Paints terrain with a Wang set. The whole level is painted at once, so rooms leave no seams.

With a set of corners, each tile is centred where four cells meet, and so the layer is offset by
half a tile. On the grid itself, a wall one cell thick and a door one cell wide would have the same
four corners.

    # # #      a tile's corners are the centres
     A B       of the four cells around it
    # . #
"""

from collections.abc import Mapping, Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from latchwork.art.drawing import (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    FLIPS,
    Gids,
    TileLayer,
    Tileset,
    WangSet,
)
from latchwork.art.names import normalised, stemmed
from latchwork.art.references import WangArt
from latchwork.errors import BadInput, Fault
from latchwork.geometry import Mask, Tiles, shifted
from latchwork.movement.terrain import FLOOR, OUTSIDE, WALL, Terrain
from latchwork.phrases import listing, suggestion

_AROUND = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
"""Clockwise from the top, as a Wang tile's colours run."""
_SLOTS = 256


class WangBrush:
    """A Wang set, and its colour for each terrain that has one."""

    def __init__(self, tileset: Tileset, art: WangArt, terrain: Sequence[Terrain]) -> None:
        self.tileset, self.set = tileset, _chosen_set(tileset, art)
        self.colours = _colours(self.set, art, terrain)
        looks = _looks(tileset, self.set)
        self.gids = np.array([gid for gid, _ in looks], np.uint32)
        self.patterns = np.array([pattern for _, pattern in looks], np.uint8)
        self.compared = {"corner": slice(1, 8, 2), "edge": slice(0, 8, 2)}.get(
            self.set.type, slice(8)
        )
        self.solid = [kind.solid for kind in terrain]

    def layers(self, tiles: Tiles, noise: NDArray[np.uint8]) -> list[TileLayer]:
        """The painting, with gids that count from this tileset. `noise` picks among equal tiles."""
        plain = self.colours.get(FLOOR, 0)
        table = np.array([self.colours.get(at, plain) for at in range(len(self.solid))], np.uint8)
        painted = (tiles != OUTSIDE) | (OUTSIDE in self.colours)
        if OUTSIDE not in self.colours:
            shown = self.patterns[:, self.compared]
            wall = self.colours.get(WALL, 0)
            borders_nothing = ((shown == wall).any(axis=1) & (shown == 0).any(axis=1)).any()
            table[OUTSIDE] = 0 if borders_nothing else wall
        cells = table[tiles]
        around = table[np.pad(tiles, 1)]

        def neighbour(dx: int, dy: int) -> Tiles:
            return around[1 + dy :, 1 + dx :][: tiles.shape[0], : tiles.shape[1]]

        if self.set.type != "corner":
            wanted = self._meeting([neighbour(*step) for step in _AROUND], cells, table)
            return [TileLayer(name="art", cells=self._pick(wanted, cells, painted, noise))]
        corners = [neighbour(0, -1), cells, neighbour(-1, 0), neighbour(-1, -1)]
        touched = painted | shifted(painted, -1, 0)
        touched |= shifted(touched, 0, -1)
        gids = self._pick([side for c in corners for side in (c, c)], cells * 0, touched, noise)
        # The offset leaves half of the last row and column bare.
        painted[:-1, :-1] = False
        rim = self._pick([cells] * 8, cells, painted, noise)
        offset = -(self.tileset.tile_width // 2), -(self.tileset.tile_height // 2)
        return [TileLayer(name="rim", cells=rim), TileLayer(name="art", cells=gids, offset=offset)]

    def _meeting(self, around: list[Tiles], cells: Tiles, table: Tiles) -> list[Tiles]:
        """The colour at each edge and corner: of the cells that meet there, the lowest-lying."""
        height = np.zeros(256, np.int16)
        for index in sorted(self.colours, key=lambda index: index == FLOOR):
            # Floor lies lowest, then other open terrain, then solid terrain.
            rank = index + 256 if self.solid[index] else index
            height[table[index]] = 1 if index == FLOOR else 1 + rank

        def lower(one: Tiles, other: Tiles) -> Tiles:
            return np.where(height[other] < height[one], other, one)

        sides = [lower(cells, neighbour) for neighbour in around]
        return [
            lower(lower(sides[at - 1], side), sides[(at + 1) % 8]) if at % 2 else side
            for at, side in enumerate(sides)
        ]

    def _pick(self, wanted: list[Tiles], own: Tiles, where: Mask, noise: Tiles) -> Gids:
        """For each cell, a tile as near as can be to the colours `wanted` that shows its `own`."""
        asked = np.stack([side[where] for side in wanted], axis=1)
        kinds, which = np.unique(asked.view("<u8").ravel(), return_inverse=True)
        cases, which = np.unique(which * 256 + own[where], return_inverse=True)
        table = np.zeros((len(cases), _SLOTS), np.uint32)
        for row, case in zip(table, cases.tolist(), strict=True):
            row[:] = self._slots(kinds[case // 256 :][:1].view(np.uint8), case % 256)
        gids = np.zeros(own.shape, np.uint32)
        gids[where] = table[which, noise[where]]
        return gids

    def _slots(self, wanted: Tiles, own: int) -> Gids | int:
        """The best tiles, each repeated in proportion to its probability."""
        shown, wanted = self.patterns[:, self.compared], wanted[self.compared]
        if own and own not in wanted:  # A lone pillar has no edge of its own colour.
            wanted = np.full_like(wanted, own)
        if not wanted.any():
            return 0
        misses = (shown != wanted).sum(axis=1)
        best = self.gids[misses == misses.min()]
        said = (self.tileset.tiles.get(int(gid & ~FLIPS) - 1) for gid in best.tolist())
        totals = list(accumulate(tile.probability if tile else 1.0 for tile in said))
        draws = (np.arange(_SLOTS) + 0.5) / _SLOTS * totals[-1]
        return np.take(best, np.searchsorted(totals, draws))


def _chosen_set(tileset: Tileset, art: WangArt) -> WangSet:
    sets = {normalised(each.name): each for each in tileset.wang_sets if each.tiles}
    if art.wang_set is None and len(sets) == 1:
        return next(iter(sets.values()))
    if chosen := sets.get(normalised(art.wang_set or "")):
        return chosen
    names = listing((repr(each.name) for each in sets.values()), most=20)
    problem = f"name one of the tileset's Wang sets: {names}" if sets else "it has no Wang set"
    raise BadInput(Fault(problem, key="art.wang_set" if sets else "art.tileset"))


def _colours(wang_set: WangSet, art: WangArt, terrain: Sequence[Terrain]) -> dict[int, int]:
    names = [colour.name for colour in wang_set.colours]
    held = f"the Wang set {wang_set.name!r} has {listing(map(repr, names), most=20)}"
    known = {kind.name for kind in terrain}
    exact = {normalised(name): number for number, name in enumerate(names, 1)}
    for name, colour in art.colours.items():
        key = f"art.colours.{name}"
        if name not in known:
            raise BadInput(Fault(f"no terrain has this name{suggestion(name, known)}", key=key))
        if normalised(colour) not in exact:
            raise BadInput(Fault(f"there is no colour {colour!r}; {held}", key=key))
    alike = {stemmed(name): number for number, name in enumerate(names, 1)}
    found = (
        exact[normalised(art.colours[name])] if name in art.colours else alike.get(stemmed(name))
        for name in (kind.name for kind in terrain)
    )
    colours = {index: number for index, number in enumerate(found) if number}
    if WALL not in colours and FLOOR not in colours:
        advice = 'say which is which, as in { wall = "Rock", floor = "Sand" }'
        raise BadInput(Fault(f"{held}; {advice}", key="art.colours"))
    return colours


def _looks(tileset: Tileset, wang_set: WangSet) -> list[tuple[int, tuple[int, ...]]]:
    """Each gid with its colours, and those flips of it that the tileset allows."""
    allowed: Mapping[str, bool] = tileset.extras.get("transformations", {})
    x, y, turns = (allowed.get(key, False) for key in ("hflip", "vflip", "rotate"))
    is_allowed = {
        0: True,
        FLIP_X: x,
        FLIP_Y: y,
        FLIP_X | FLIP_Y: turns or (x and y),
        FLIP_DIAGONAL | FLIP_X: turns,
        FLIP_DIAGONAL | FLIP_Y: turns,
    }
    flips = [bits for bits in is_allowed if is_allowed[bits]]
    if turns and (x or y):
        flips += [FLIP_X, FLIP_Y, FLIP_DIAGONAL, FLIPS]
    drawn = set(wang_set.tiles.values()) if allowed.get("preferuntransformed") else set()
    looks = []
    for bits in dict.fromkeys(flips):
        steps = [(-dx if bits & FLIP_X else dx, -dy if bits & FLIP_Y else dy) for dx, dy in _AROUND]
        sources = [_AROUND.index(step[::-1] if bits & FLIP_DIAGONAL else step) for step in steps]
        for tile, colours in wang_set.tiles.items():
            pattern = tuple(colours[source] for source in sources)
            if not bits or pattern not in drawn:
                looks.append(((tile + 1) | bits, pattern))
    return looks
