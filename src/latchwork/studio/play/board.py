"""A map as one player meets it: what lies under the body, and who may step there."""

from collections import Counter
from collections.abc import Sequence

from msgspec import structs

from latchwork.geometry import Point
from latchwork.logic.network import KeyCost
from latchwork.logic.player_state import PlayerState
from latchwork.logic.requirements import NEVER, Requirement, parse
from latchwork.movement import side, top
from latchwork.movement.drawn_locks import drawn_locks
from latchwork.movement.map_input import MapInput
from latchwork.movement.side.bodies import BodySize, Shape, body_sizes
from latchwork.movement.terrain import OUTSIDE, Terrain
from latchwork.movement.top_body import square
from latchwork.studio.play.turns import PlayState, Powers

_MOVES = {"air_jump": "air_jumps", "wall_jump": "wall_jump", "dash": "dash"}
"""Each further move, and the number of a body that gives it."""


class Board:
    """`player` and `bodies` are for side view only. `nouns` names what each key is spent on."""

    def __init__(self, map_input: MapInput) -> None:
        self.map = map_input
        locks = drawn_locks(map_input.tiles, map_input.terrain)
        self.gates = {tile: gate for gate in (*locks, *map_input.doors) for tile in gate.tiles}
        self.nouns = {door.key_cost: "door" for door in map_input.doors}
        self.nouns |= {lock.key_cost: "lock" for lock in locks}
        self.nouns |= {portal.key_cost: "portal" for portal in map_input.portals}
        self._key_costs = {cost.door: cost for cost in self.nouns if cost}
        self._rules = {parse(kind.needs) for kind in map_input.terrain if kind.needs}
        self._rules |= {needs for way in map_input.passages for needs in (way.forward, way.back)}
        self.player = side.Player(map_input) if map_input.movement.view == "side" else None
        self.bodies = body_sizes(map_input.movement) if self.player else {}

    def player_state(self, state: PlayState) -> PlayerState:
        return PlayerState(
            tuple(self.map.has),
            frozenset((tile, self.map.items[tile]) for tile in state.taken),
            frozenset(self._key_costs[door] for door in state.opened),
            frozenset(state.on),
            frozenset(self.map.once),
        )

    def held(self, state: PlayState) -> Counter[str]:
        """The items, less those that were spent, and the switches that are on."""
        return self.player_state(state).held()

    def bodies_of(self, state: PlayState) -> list[BodySize]:
        """The bodies that the player's items give."""
        held = self.held(state).keys()
        return [body for body, sets in self.bodies.items() if any(held >= {*s} for s in sets)]

    def powers(self, state: PlayState) -> Powers:
        held, bodies = self.held(state), self.bodies_of(state)
        met = sorted(str(needs) for needs in self._rules if needs.met(held))
        moves = [move for move, key in _MOVES.items() if any(getattr(b, key) for b in bodies)]
        return Powers(dict(held), met, moves)

    def is_possible(self, state: PlayState) -> bool:
        return bool(
            self.ground(state.at, state.shape)
            and self.map.items.keys() >= {*state.taken}
            and self._key_costs.keys() >= {*state.opened}
        )

    def covered(self, at: Point, shape: Shape) -> list[Point]:
        if self.player:
            return self.player.covers(at, shape)
        return square(at, self.map.movement.square)

    def terrain(self, tile: Point) -> Terrain:
        (x, y), (height, width) = tile, self.map.tiles.shape
        is_inside = 0 <= x < width and 0 <= y < height
        return self.map.terrain[self.map.tiles.item(y, x) if is_inside else OUTSIDE]

    def ground(self, at: Point, shape: Shape) -> top.Ground | None:
        """What a body touches, or None if it does not fit."""
        tiles = self.covered(at, shape)
        if not all(self.terrain(tile).walkable for tile in tiles):
            return None
        # In side view, a body that grows may come to touch arrows that disagree.
        together = top.Ground.together([*map(self._tile_ground, tiles)])
        return together or (top.PLAIN if self.player else None)

    def lacking(
        self, state: PlayState, needs: Requirement, costs: Sequence[KeyCost], noun: str = ""
    ) -> str | None:
        """Why the player cannot pass what has these needs and takes these keys, if that is so."""
        if needs is NEVER:
            return "There is no way through from this side"
        if not needs.met(self.held(state)):
            return f"This {noun} needs {needs}" if noun else f"This needs {needs}"
        if not self.player_state(state).step(doors=costs):
            unpaid = (cost for cost in costs if cost.door not in state.opened)
            return "This " + " and this ".join(
                f"{noun or self.nouns[cost]} takes one {cost.spends}" for cost in unpaid
            )
        return None

    def _tile_ground(self, tile: Point) -> top.Ground:
        doors = (self.gates[tile],) if tile in self.gates else ()
        return structs.replace(top.Ground.of(self.terrain(tile)), doors=doors)
