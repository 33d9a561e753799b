"""Why an arrow key does nothing. Only `movement` decides that it does not: this finds the words."""

from collections.abc import Sequence
from typing import NamedTuple

from latchwork.geometry import Point
from latchwork.movement import top
from latchwork.movement.terrain import BASIC_TERRAIN, OUTSIDE
from latchwork.phrases import quantity
from latchwork.studio.play.board import Board
from latchwork.studio.play.turns import PlayState

_UP, _DOWN = (0, -1), (0, 1)


class Obstacle(NamedTuple):
    sentence: str
    tiles: Sequence[Point]


class Obstacles:
    """What is in the way of one player. A plain wall needs no words, and is no obstacle here."""

    def __init__(self, board: Board, state: PlayState) -> None:
        self._board, self._state, self._bodies = board, state, board.bodies_of(state)
        # What stops the smallest body that the player has stops them all.
        self._shape = min((body.shape for body in self._bodies), default=state.shape)

    def toward(self, step: Point) -> Obstacle | None:
        at = self._state.at
        if not self._board.player:
            return self._gate(at, step)
        if step == _UP:
            return self._overhead()
        return self._gap(step) or self._danger(at, step) or self._gate(at, step) or self._fall(step)

    def _entered(self, at: Point, step: Point) -> list[Point]:
        before = self._board.covered(at, self._shape)
        return [t for t in self._board.covered(_moved(at, step), self._shape) if t not in before]

    def _gate(self, at: Point, step: Point) -> Obstacle | None:
        """A door, an arrow, or terrain that needs something."""
        board, tiles = self._board, self._entered(at, step)
        if not (there := board.ground(_moved(at, step), self._shape)):
            return None
        needs = top.crossing(board.ground(at, self._shape) or top.PLAIN, step, there)
        is_hatch = board.player and step[1] and any(d in board.map.doors for d in there.doors)
        why = board.lacking(self._state, needs, there.key_costs, "hatch" if is_hatch else "")
        gated = [tile for tile in tiles if tile in board.gates or not board.terrain(tile).is_plain]
        return Obstacle(why, gated or tiles) if why else None

    def _danger(self, at: Point, step: Point, how: str = "The player would die") -> Obstacle | None:
        tiles = [tile for tile in self._entered(at, step) if self._board.terrain(tile).deadly]
        if not tiles:
            return None
        return Obstacle(f"{how} in the {self._board.terrain(tiles[0]).name}", tiles)

    def _gap(self, step: Point) -> Obstacle | None:
        """A crawlway that is too low, or a hole that is too narrow."""
        board, at = self._board, self._state.at
        tiles = self._entered(at, step)
        gap = [tile for tile in tiles if not board.terrain(tile).solid]
        # With rock at its feet, the body is at a step and not at a crawlway.
        if gap in ([], tiles) or (step != _DOWN and gap[0] != tiles[0]):
            return None
        size = f"{self._shape[1]} tiles wide" if step == _DOWN else f"{self._shape[0]} tiles tall"
        helps = [
            " and ".join(items)
            for body, item_sets in board.bodies.items()
            if board.ground(_moved(at, step), body.shape)
            for items in item_sets
        ]
        advice = f": this needs {min(helps, key=len)}" if helps else ""
        return Obstacle(f"This gap is too small for a body {size}{advice}", gap)

    def _overhead(self) -> Obstacle | None:
        """What stops a climb, or a jump straight up."""
        at = self._state.at
        for _ in range(1 + max(body.jump * (1 + body.air_jumps) for body in self._bodies)):
            if found := self._danger(at, _UP) or self._gate(at, _UP):
                return found
            if not self._board.ground(at := _moved(at, _UP), self._shape):
                break
        return None

    def _fall(self, step: Point) -> Obstacle | None:
        """What is wrong with the fall that follows a step."""
        board, at = self._board, _moved(self._state.at, step)
        first_row = self._state.at[1]
        if step == _DOWN and board.terrain(at).platform:
            return Obstacle(f"The {board.terrain(at).name} is passed only from below", [at])
        while board.ground(at, self._shape):
            below = self._entered(at, _DOWN)
            how = "The fall would end"
            if found := self._danger(at, _DOWN, how) or self._gate(at, _DOWN):
                return found
            kinds = [*map(board.terrain, below)]
            if all(kind == BASIC_TERRAIN[OUTSIDE] for kind in kinds):
                return Obstacle("The player would fall out of the map", [at])
            if any(kind.solid or kind.platform or kind.ladder for kind in kinds):
                limits = [body.max_fall for body in self._bodies]
                if not all(0 < limit < at[1] - first_row for limit in limits):
                    return None
                most = quantity(max(limits), "tile")
                return Obstacle(f"This fall is too long: the player survives {most}", [at])
            at = _moved(at, _DOWN)
        return None


def _moved(at: Point, step: Point) -> Point:
    return at[0] + step[0], at[1] + step[1]
