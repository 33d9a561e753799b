"""Box collision: where a box of one size can be among a map's tiles.

A set of *positions* is one integer, in which bit p stands for the box whose left side is at
pixel p. Feet that stand in row y are at the height -y.
"""

from functools import cache
from math import ceil, floor
from typing import NamedTuple

from latchwork.logic.requirements import ALWAYS, parse
from latchwork.movement.drawn_locks import drawn_locks
from tests.physics.body import SPARE


class Layer(NamedTuple):
    """The positions at one height, by what the box meets there."""

    free: int
    unblocked: int
    """Free, or in something deadly."""
    floor: int
    """On something that it cannot go down through."""
    top: int
    """On anything that it can stand on."""
    held: int
    """The feet are in a ladder, a liquid or a spring."""
    liquid: int
    climbing: int
    by_wall: int

    @property
    def standing(self):
        return self.free & (self.top | self.held)


class Scene:
    """A map as it is to a player who holds these things. Only some `columns` and `rows` exist.

    A door is open if it can be passed either way, and an arrow does not steer the body.
    """

    def __init__(self, map_input, held, size, precision, columns=None, rows=None):
        height, width = map_input.tiles.shape
        self.columns, self.rows = columns or range(width), rows or range(height)
        self.wraps = map_input.movement.wrap and len(self.columns) == width
        self.pixels, self.tall = precision.pixels, size[0] - SPARE
        self.wide = round((size[1] - SPARE) * self.pixels)
        self.length = len(self.columns) * self.pixels
        self.inside = (1 << (self.length if self.wraps else self.length - self.wide + 1)) - 1
        doors = [*drawn_locks(map_input.tiles, map_input.terrain), *map_input.doors]
        self._door = {tile: door for door in doors for tile in door.tiles}
        self._map, self._held = map_input, held
        self.layer, self._layer, self.row = cache(self.layer), cache(self._layer), cache(self.row)

    def layer(self, height):
        return self._layer(self.rows_at(height))

    def rows_at(self, height):
        """The rows that the box overlaps, from its feet up."""
        return range(-floor(height), -ceil(height + self.tall), -1)

    def over(self, x):
        """The positions that overlap a column."""
        block = (1 << (self.pixels + self.wide - 1)) - 1
        return self.moved(block, (x - self.columns.start) * self.pixels - self.wide + 1)

    def centred(self, x):
        return 1 << round((x - self.columns.start + SPARE / 2) * self.pixels)

    def moved(self, positions, pixels):
        if not self.wraps:
            return (positions << pixels if pixels > 0 else positions >> -pixels) & self.inside
        positions, found = positions << (pixels % self.length), 0
        while positions:
            found, positions = found | (positions & self.inside), positions >> self.length
        return found

    def swept(self, positions, first, last):
        """The positions after a run of any length from `first` to `last` pixels.

        A run is at most a tile long, so it cannot pass through a tile.
        """
        done, span = 1, last - first + 1
        while 2 * done < span:
            positions, done = positions | (positions << done), 2 * done
        return self.moved(positions | (positions << (span - done)), first)

    def walked(self, positions, y):
        """All the positions in a row that a standing body can walk to."""
        standing, before = self.layer(-y).standing, 0
        while (positions := positions & standing) != before:
            before, positions = positions, self.swept(positions, -self.pixels, self.pixels)
        return positions

    def row(self, y):
        """For each thing that a tile can be, the positions that overlap such a tile."""
        if y not in self.rows:
            return {"blocks" if y < self.rows.start else "kills": self.inside}
        found = {}
        for x in self.columns:
            for quality in self._qualities(x, y):
                found[quality] = found.get(quality, 0) | self.over(x)
        return found

    def _layer(self, rows):
        def meeting(*qualities, rows=rows[:1]):
            found = 0
            for y in rows:
                for quality in qualities:
                    found |= self.row(y).get(quality, 0)
            return found

        below, springs = [rows[0] + 1], [q for q in self.row(rows[0]) if isinstance(q, int)]
        walls = meeting("blocks")
        return Layer(
            free=self.inside & ~meeting("blocks", "kills", rows=rows),
            unblocked=self.inside & ~meeting("blocks", rows=rows),
            floor=meeting("blocks", "platform", rows=below),
            top=meeting("blocks", "platform", "ladder", "lift", "lid", rows=below),
            held=meeting("ladder", "liquid", *springs),
            liquid=meeting("liquid"),
            climbing=meeting("ladder", "liquid", "lift"),
            by_wall=self.moved(walls, 1) | self.moved(walls, -1),
        )

    def _qualities(self, x, y):
        """A spring is given as its strength. A lid can be stood on, or passed."""
        number, door = self._map.tiles[y, x], self._door.get((x, y))
        kind = self._map.terrain[number]
        is_met = not kind.needs or parse(kind.needs).met(self._held)
        if door and not (door.forward.met(self._held) or door.back.met(self._held)):
            return ["blocks"]
        if not number or kind.deadly or not (is_met or kind.firm):
            return ["kills"]
        if kind.solid or not is_met:
            return ["blocks"]
        is_locked = door and (door.key_cost or (door.forward, door.back) != (ALWAYS, ALWAYS))
        qualities = {
            "ladder": kind.ladder,
            "liquid": kind.liquid,
            "lift": kind.lift,
            "platform": kind.platform and not (kind.ladder or kind.lift),
            kind.spring: kind.spring,
            "lid": (kind.firm and (not y or self._map.tiles[y - 1, x] != number))
            or (is_locked and self._door.get((x, y - 1)) is not door)
            or kind.way not in (None, "south"),
        }
        return [quality for quality, has in qualities.items() if has]
