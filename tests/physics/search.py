"""A search over all the inputs of a real body. It shares nothing with the product's moves.

Left and right change only x, and the buttons change only the parabola that the body is on. So the
search follows one parabola at a time, with the set of all the positions that steering can give.
"""

from collections import defaultdict
from heapq import heappop, heappush
from math import floor
from typing import NamedTuple

from tests.physics.body import parabola


class Flight(NamedTuple):
    """A parabola or a `dash` from a height, of which `done` stretches are over.

    They sort so that a flight comes before most of those that it leads to.
    """

    touched: int = 0
    air_jumps: int = 0
    dashed: bool = False
    falls: bool = True
    height: float = 0
    rise: float = 0
    dash: int = 0
    done: int = 0

    def then(self, height, rise=0, dash=0):
        return Flight(*self[:3], not (rise or dash), height, rise, dash)


class Search:
    """The body must touch some `tiles` in order. There is a scene for before and after each.

    `stands` has the positions in each row where it has come to stand after that, and `passed`
    those at each height that it has flown through.
    """

    def __init__(self, body, precision, scenes, tiles=()):
        self.body, self.precision, self.scenes, self.tiles = body, precision, scenes, tiles
        self.stands, self.passed = defaultdict(int), defaultdict(int)
        self._seen, self._waiting, self._order = defaultdict(int), {}, []

    def drop(self, positions, y):
        self._add(Flight(height=-y), positions)

    def take_off(self, positions, y):
        """Begin every move of a body that stands at these positions."""
        scene, body, flight = self.scenes[0], self.body, Flight()
        here, between, above = (scene.layer(up - y) for up in (0, 0.5, 1))
        off_edge = scene.swept(positions, -1, 1) & here.free
        self.drop(off_edge, y)
        self._add(flight.then(-y, body.peak), off_edge if body.numbers.coyote else positions)
        for spring, over in scene.row(y).items():
            if isinstance(spring, int):
                self._add(flight.then(-y, spring + body.extra), positions & over)
        self.drop(positions & here.climbing & between.free & above.standing, y - 1)

    def flights(self):
        """Follow every flight, and yield after each."""
        while self._order:
            flight = heappop(self._order)
            (self._dash if flight.dash else self._fly)(flight, self._waiting.pop(flight))
            yield

    def has_touched(self, tile):
        (x, y), scene = tile, self.scenes[-1]
        over = scene.over(x)
        return any(p & over and y in scene.rows_at(h) for h, p in self.passed.items())

    def _add(self, flight, positions):
        if positions and (positions := positions & ~self._seen[flight]):
            self._seen[flight] |= positions
            if flight not in self._waiting:
                heappush(self._order, flight)
            self._waiting[flight] = self._waiting.get(flight, 0) | positions

    def _fly(self, flight, positions):
        scene, body = self.scenes[flight.touched], self.body
        bottom = -scene.rows.stop
        path = parabola(flight.height, flight.rise, body.gravity, bottom, self.precision)
        for done in range(flight.done, len(path)):
            height, run, is_mark, is_rising, fallen = path[done]
            layer, is_safe = scene.layer(height), body.survives(fallen)
            if not (positions := positions & layer.free):
                return
            self._touch(flight, done, height, positions)
            if run:
                positions = scene.swept(positions, -run, run) & layer.free
                self._touch(flight, done + 1, height, positions)
            self._stand(flight, height, positions & (layer.held if is_safe else layer.liquid))
            if is_mark and not is_rising and height % 1 == 0:
                self._land(flight, height, positions & layer.top if is_safe else 0, layer)
                positions &= ~layer.floor
            if is_mark and is_rising and height != flight.height:
                self._add(flight.then(height), positions)  # It lets go, or hits its head.
            if is_mark and is_safe:
                self._press(flight, height, positions, layer)

    def _land(self, flight, height, positions, layer):
        """A body that comes down on a corner can run off it again, within the same move."""
        if positions:
            scene = self.scenes[flight.touched]
            self._stand(flight, height, positions)
            corner = scene.swept(positions, -scene.pixels, scene.pixels)
            off_edge = scene.swept(corner & layer.top & layer.free, -1, 1)
            self._add(flight.then(height), off_edge & ~layer.floor)

    def _press(self, flight, height, positions, layer):
        numbers, peak = self.body.numbers, self.body.peak
        if flight.air_jumps < numbers.air_jumps:
            self._add(flight._replace(air_jumps=flight.air_jumps + 1).then(height, peak), positions)
        if numbers.wall_jump:
            self._add(flight.then(height, peak), positions & layer.by_wall)
        for way in (-1, 1) if numbers.dash and not flight.dashed else ():
            self._add(flight._replace(dashed=True).then(height, dash=way), positions)

    def _dash(self, flight, positions):
        """A quarter of a tile at a time."""
        scene, height = self.scenes[flight.touched], flight.height
        layer, run = scene.layer(height), flight.dash * scene.pixels // 4
        at_wall = ~scene.moved(layer.unblocked, -flight.dash)
        for done in range(flight.done, 4 * self.body.numbers.dash):
            positions &= -1 if height % 1 else ~layer.floor
            passed = scene.swept(positions, min(run, 0), max(run, 0)) & layer.free
            self._add(flight.then(height), passed & at_wall)
            self._stand(flight, height, passed & (layer.held if height % 1 else layer.standing))
            positions = scene.moved(positions, run) & layer.free
            self._touch(flight, done + 1, height, positions)
        self._add(flight.then(height), positions)

    def _touch(self, flight, done, height, positions):
        if flight.touched == len(self.tiles):
            self.passed[height] |= positions
            return
        (x, y), scene = self.tiles[flight.touched], self.scenes[flight.touched]
        if y in scene.rows_at(height):
            after = flight._replace(touched=flight.touched + 1, done=done)
            self._add(after, positions & scene.over(x))

    def _stand(self, flight, height, positions):
        if positions and flight.touched == len(self.tiles):
            self.stands[-floor(height)] |= positions
