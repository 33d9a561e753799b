"""Playing a level by hand. Which moves there are is for `movement` to say; this keeps the score."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

from msgspec import Meta, Struct, structs

from latchwork.checking.subject import Play
from latchwork.errors import BadInput
from latchwork.geometry import Point
from latchwork.logic.network import KeyCost
from latchwork.logic.requirements import NEVER
from latchwork.movement import side, top
from latchwork.movement.map_input import MapInput
from latchwork.movement.side.bodies import shapes

_KEYS = {
    (0, -1): "up",
    (1, 0): "right",
    (0, 1): "down",
    (-1, 0): "left",
    (1, -1): "up-right",
    (1, 1): "down-right",
    (-1, 1): "down-left",
    (-1, -1): "up-left",
}


class State(Struct, frozen=True):
    """Where the player is, the tiles of the items `taken`, the doors paid for, the switches that
    are `on`, and the switch that is `at_hand`. `height` is the body's, in side view.
    """

    at: Point
    height: Annotated[int, Meta(ge=1, le=8)] = 1
    taken: tuple[Point, ...] = ()
    opened: tuple[str, ...] = ()
    on: tuple[str, ...] = ()
    at_hand: str | None = None
    won: bool = False


class Choice(Struct, frozen=True):
    """One thing that the player can do. A jump has no `key`: it is aimed."""

    key: str | None
    tiles: Sequence[Point]
    after: State
    news: Sequence[str] = ()


class Turn(Struct, frozen=True):
    """`refusals` says, by key, why a way that looks open is not."""

    state: State
    held: dict[str, int]
    choices: list[Choice]
    refusals: dict[str, str]


class Game:
    def __init__(self, scene: MapInput) -> None:
        self._scene = scene
        self._gates = {tile: gate for gate in scene.gates for tile in gate.tiles}
        self._prices = dict(gate.key_cost for gate in scene.gates if gate.key_cost)
        self._player = side.Player(scene) if scene.movement.view == "side" else None
        self._heights = [shape.height for shape in shapes(scene.movement)] if self._player else [1]

    @property
    def start(self) -> State:
        at = self._scene.start
        return self._arrive(State(at), [at], self._room_above(*at, self._heights[0])).after

    def held(self, state: State) -> Counter[str]:
        """The items, less those that were spent, and the switches that are on."""
        held = Counter([*self._scene.has, *map(self._scene.items.__getitem__, state.taken)])
        return held + Counter(state.on) - Counter(map(self._prices.__getitem__, state.opened))

    def turn(self, state: State) -> Turn:
        self._check(state)
        held = self.held(state)
        if state.won:
            return Turn(state, dict(held), [], {})
        choices = [*(self._leaps if self._player else self._steps)(state, held)]
        flip = self._flip(state, state.at_hand) if state.at_hand else None
        is_fatal = flip and not self._survives(flip.after)
        choices += [flip] if flip and not is_fatal else []
        keys = {choice.key for choice in choices}
        refusals = {
            _KEYS[step]: refusal
            for step, _, refusal in self._beside(state, held)
            if refusal and _KEYS[step] not in keys
        }
        refusals |= {"flip": "The player would die of that here"} if is_fatal else {}
        return Turn(state, dict(held), choices, refusals)

    def follow(self, play: Play) -> Iterator[Choice]:
        """A play of the prover's, step by step."""
        state = self.start
        for step in play:
            match step:
                case {"toggle": str(switch)}:
                    choice = self._flip(state, switch)
                case {"to": [int(x), int(y)]}:
                    # A play does not say which body it uses, so show what fits of the bare one.
                    gate, height = self._gates.get((x, y)), self._room_above(x, y, self._heights[0])
                    key_costs = [gate.key_cost] if gate and gate.key_cost else []
                    choice = self._arrive(state, [(x, y)], height, key_costs=key_costs)
            yield choice
            state = choice.after

    def _beside(
        self, state: State, held: Counter[str]
    ) -> Iterator[tuple[Point, KeyCost | None, str | None]]:
        """Each step onto open ground, its door's key_cost, and why it cannot be taken, if it cannot."""
        (x, y), here = state.at, self._ground(state.at) or top.PLAIN
        for step in top.steps(self._scene.movement):
            if there := self._ground((x + step[0], y + step[1])):
                needs, refusal = top.crossing(here, step, there), None
                key_cost = there.gate.key_cost if there.gate else None
                if needs is NEVER:
                    refusal = "There is no way through from this side"
                elif not needs.met(held):
                    refusal = f"This needs {needs}"
                elif key_cost and key_cost.door not in state.opened and not held[key_cost.spends]:
                    refusal = f"This door takes one {key_cost.spends}"
                yield step, key_cost, refusal

    def _steps(self, state: State, held: Counter[str]) -> Iterator[Choice]:
        for (dx, dy), key_cost, refusal in self._beside(state, held):
            if not refusal:
                tile, key_costs = (
                    (state.at[0] + dx, state.at[1] + dy),
                    [key_cost] if key_cost else [],
                )
                yield self._arrive(state, [tile], 1, key_costs=key_costs, key=_KEYS[dx, dy])

    def _leaps(self, state: State, held: Counter[str]) -> Iterator[Choice]:
        assert self._player
        body = state.height if state.height in self._heights else None
        moves = self._player.moves(state.at, held, body, state.opened)
        keys = {number: key for key, number in _arrow_keys(state.at, moves).items()}
        for number, (tiles, height, touches, opens) in enumerate(moves):
            yield self._arrive(state, tiles, height, touches, opens, keys.get(number))

    def _arrive(
        self,
        state: State,
        tiles: Sequence[Point],
        height: int,
        touches: Iterable[Point] = (),
        key_costs: Iterable[KeyCost] = (),
        key: str | None = None,
    ) -> Choice:
        scene, (x, y) = self._scene, tiles[-1]
        touched = dict.fromkeys([*touches, *((x, y - up) for up in range(height))])
        found = [tile for tile in touched if tile in scene.items and tile not in state.taken]
        paid = [key_cost for key_cost in key_costs if key_cost.door not in state.opened]
        switches = [scene.switches[tile] for tile in touched if tile in scene.switches]
        after = State(
            (x, y),
            height,
            (*state.taken, *found),
            (*state.opened, *(key_cost.door for key_cost in paid)),
            state.on,
            switches[-1] if switches else None,
            scene.goal in touched,
        )
        news = [f"Opened a door with one {key_cost.spends}" for key_cost in paid]
        news += (f"Picked up {scene.items[tile]}" for tile in found)
        return Choice(key, tiles, after, news + ["Reached the goal"] * after.won)

    def _flip(self, state: State, switch: str) -> Choice:
        on = tuple(sorted({*state.on} ^ {switch}))
        news = f"Turned {switch} {'on' if switch in on else 'off'}"
        return Choice("flip", [], structs.replace(state, on=on), [news])

    def _survives(self, state: State) -> bool:
        return not self._player or self._player.survives(state.at, self.held(state), state.height)

    def _ground(self, tile: Point) -> top.Ground | None:
        (x, y), (height, width) = tile, self._scene.tiles.shape
        if not (0 <= x < width and 0 <= y < height):
            return None
        terrain = self._scene.terrain[self._scene.tiles.item(y, x)]
        ground = structs.replace(top.Ground.of(terrain), gate=self._gates.get(tile))
        return ground if terrain.walkable else None

    def _room_above(self, x: int, y: int, most: int) -> int:
        """How much of a body so many tiles high fits on a tile."""
        return next((up for up in range(1, most) if not self._ground((x, y - up))), most)

    def _check(self, state: State) -> None:
        scene = self._scene
        if not (
            self._ground(state.at)
            and state.height <= self._room_above(*state.at, state.height)
            and scene.items.keys() >= {*state.taken}
            and self._prices.keys() >= {*state.opened}
        ):
            raise BadInput("this state is not one of this level's")


def _arrow_keys(at: Point, moves: Sequence[side.Move]) -> dict[str, int]:
    """For each arrow, the shortest move that takes one step that way and then only falls; or else
    a hop onto a step that is one tile high.
    """
    (x, y), plain, hops = at, dict[str, int](), dict[str, int]()
    for number, (tiles, *_) in enumerate(moves):
        (first_x, first_y), (last_x, last_y) = tiles[0], tiles[-1]
        if tiles == (at,):  # The body only grows.
            continue
        if all(tile == (first_x, first_y + fallen) for fallen, tile in enumerate(tiles)):
            plain.setdefault(_KEYS[first_x - x, first_y - y], number)
        elif abs(last_x - x) == 1 and last_y == y - 1:
            hops.setdefault(_KEYS[last_x - x, 0], number)
    return hops | plain
