"""Playing a level by hand. `movement` gives the moves, and `PlayerState` the rules for items."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

from msgspec import Meta, Struct, structs

from latchwork.checking.subject import Play
from latchwork.errors import BadInput
from latchwork.geometry import Point
from latchwork.logic.network import KeyCost
from latchwork.logic.player_state import PlayerState
from latchwork.logic.requirements import NEVER, Requirement
from latchwork.movement import side, top
from latchwork.movement.drawn_locks import drawn_locks
from latchwork.movement.map_input import MapInput, OpenPortal, trips_by_tile
from latchwork.movement.side.bodies import body_sizes
from latchwork.movement.side.setup import start_position
from latchwork.movement.top_body import square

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


class PlayState(Struct, frozen=True):
    """A game in progress, as the page sends and receives it.

    `taken` is the tiles of the items picked up, and `opened` the doors paid for. `at_hand` is the
    switch that the player can flip now. `height` is the body's height, in side view.
    """

    at: Point
    height: Annotated[int, Meta(ge=1, le=8)] = 1
    taken: tuple[Point, ...] = ()
    opened: tuple[str, ...] = ()
    on: tuple[str, ...] = ()
    at_hand: str | None = None
    won: bool = False


class Choice(Struct, frozen=True):
    """One thing that the player can do. A jump has no `key`: it is aimed.

    The key "enter" takes a portal. The key "forced" is the only choice, and needs no press.
    """

    key: str | None
    tiles: Sequence[Point]
    after: PlayState
    news: Sequence[str] = ()
    is_trip: bool = False


class PlayTurn(Struct, frozen=True):
    """`refusals` says, by key, why a way that looks open is not."""

    state: PlayState
    held: dict[str, int]
    choices: list[Choice]
    refusals: dict[str, str]


class Game:
    """The turns of one map. It keeps no state: each call is given one."""

    def __init__(self, map_input: MapInput) -> None:
        self._map = map_input
        locks = drawn_locks(map_input.tiles, map_input.terrain)
        self._gates = {tile: gate for gate in (*locks, *map_input.doors) for tile in gate.tiles}
        costs = (way.key_cost for way in (*locks, *map_input.passages))
        self._key_costs = {cost.door: cost for cost in costs if cost}
        self._trips = trips_by_tile(map_input.portals)
        self._nouns = {door.key_cost: "door" for door in map_input.doors}
        self._nouns |= {lock.key_cost: "lock" for lock in locks}
        self._nouns |= {portal.key_cost: "portal" for portal in map_input.portals}
        self._forced = {portal.source for portal in map_input.portals if portal.forced}
        self._player = side.Player(map_input) if map_input.movement.view == "side" else None
        self._heights = (
            [shape.height for shape in body_sizes(map_input.movement)] if self._player else [1]
        )

    @property
    def start(self) -> PlayState:
        at = self._map.start
        if self._player and (position := start_position(self._map)):
            at, _ = position
        return self._arrive(PlayState(at), [at], self._headroom(*at, self._heights[0])).after

    def held(self, state: PlayState) -> Counter[str]:
        """The items, less those that were spent, and the switches that are on."""
        return self._player_state(state).held()

    def turn(self, state: PlayState) -> PlayTurn:
        self._check(state)
        held = self.held(state)
        if state.won:
            return PlayTurn(state, dict(held), [], {})
        moves = self._side_moves if self._player else self._top_moves
        is_forced = not self._forced.isdisjoint(self._covered(state.at, state.height))
        trips, why_not = self._portal_moves(state, held, "forced" if is_forced else "enter")
        choices = trips if is_forced else [*moves(state, held), *trips]
        keys = {choice.key for choice in choices}
        refusals = {
            _KEYS[step]: refusal
            for step, _, refusal in self._steps_from(state, held)
            if refusal and _KEYS[step] not in keys
        }
        if why_not and not trips:
            refusals["enter"] = why_not
        if state.at_hand in state.on and state.at_hand in self._map.once:
            refusals["flip"] = "This switch works only once"
        elif state.at_hand:
            flip = self._flip(state, state.at_hand)
            if self._survives(flip.after):
                choices.append(flip)
            else:
                refusals["flip"] = "The player would die of that here"
        return PlayTurn(state, dict(held), choices, refusals)

    def follow(self, play: Play) -> Iterator[Choice]:
        """One of the prover's plays, step by step."""
        state = self.start
        for step in play:
            match step:
                case {"toggle": str(switch)}:
                    choice = self._flip(state, switch)
                case {"to": [int(x), int(y)]}:
                    # A play does not say which body it uses, so show what fits of the bare one.
                    height = self._headroom(x, y, self._heights[0])
                    if trip := self._map.trip_between(state.at, (x, y)):
                        choice = self._through(trip[0], state, (x, y), height)
                    else:
                        gates = map(self._gates.get, self._covered((x, y), 1))
                        key_costs = [gate.key_cost for gate in gates if gate and gate.key_cost]
                        choice = self._arrive(state, [(x, y)], height, key_costs=key_costs)
            yield choice
            state = choice.after

    def _steps_from(
        self, state: PlayState, held: Counter[str]
    ) -> Iterator[tuple[Point, list[KeyCost], str | None]]:
        """Each step onto walkable ground, its doors' key costs, and the reason if it is refused."""
        (x, y), here = state.at, self._ground(state.at) or top.PLAIN
        for step in top.steps(self._map.movement):
            if there := self._ground((x + step[0], y + step[1])):
                needs = top.crossing(here, step, there)
                yield step, there.key_costs, self._refusal(state, held, needs, there.key_costs)

    def _refusal(
        self, state: PlayState, held: Counter[str], needs: Requirement, costs: Sequence[KeyCost]
    ) -> str | None:
        if needs is NEVER:
            return "There is no way through from this side"
        if not needs.met(held):
            return f"This needs {needs}"
        if not self._player_state(state).step(doors=costs):
            unpaid = (cost for cost in costs if cost.door not in state.opened)
            return "This " + " and this ".join(
                f"{self._nouns[c]} takes one {c.spends}" for c in unpaid
            )
        return None

    def _portal_moves(
        self, state: PlayState, held: Counter[str], key: str
    ) -> tuple[list[Choice], str | None]:
        """The trips that the player can take from here, and why some other is refused."""
        tiles = self._covered(state.at, 1)
        trips = [(trip.to, trip) for tile in tiles for trip in self._trips.get(tile, ())]
        if self._player and state.height in self._heights:
            trips = list(self._player.trips(state.at, state.height))
        choices, why_not = [], None
        for feet, (_, needs, portal) in trips:
            if refusal := self._refusal(state, held, needs, [*filter(None, [portal.key_cost])]):
                why_not = refusal
            else:
                choices.append(self._through(portal, state, feet, state.height, key))
        return choices, why_not

    def _through(
        self, portal: OpenPortal, state: PlayState, feet: Point, height: int, key: str | None = None
    ) -> Choice:
        key_costs = [portal.key_cost] if portal.key_cost else []
        choice = self._arrive(state, [feet], height, key_costs=key_costs, key=key)
        return structs.replace(choice, news=[f"Took the {portal.kind}", *choice.news], is_trip=True)

    def _top_moves(self, state: PlayState, held: Counter[str]) -> Iterator[Choice]:
        for (dx, dy), key_costs, refusal in self._steps_from(state, held):
            if not refusal:
                tile = state.at[0] + dx, state.at[1] + dy
                yield self._arrive(state, [tile], 1, key_costs=key_costs, key=_KEYS[dx, dy])

    def _side_moves(self, state: PlayState, held: Counter[str]) -> Iterator[Choice]:
        assert self._player
        body = state.height if state.height in self._heights else None
        moves = self._player.moves(state.at, held, body, state.opened)
        keys = {number: key for key, number in _arrow_keys(state.at, moves).items()}
        for number, (tiles, height, touches, opens) in enumerate(moves):
            yield self._arrive(state, tiles, height, touches, opens, keys.get(number))

    def _arrive(
        self,
        state: PlayState,
        tiles: Sequence[Point],
        height: int,
        touches: Iterable[Point] = (),
        key_costs: Sequence[KeyCost] = (),
        key: str | None = None,
    ) -> Choice:
        map_input, (x, y) = self._map, tiles[-1]
        touched = dict.fromkeys([*touches, *self._covered((x, y), height)])
        items = [(tile, map_input.items[tile]) for tile in touched if tile in map_input.items]
        before = self._player_state(state)
        now = before.step(key_costs, items)
        assert now, "a move is offered only to a player who has its keys"
        found = [item for item in items if item in now.taken - before.taken]
        paid = [door for door in dict.fromkeys(key_costs) if door in now.opened - before.opened]
        switches = [map_input.switches[tile] for tile in touched if tile in map_input.switches]
        after = PlayState(
            (x, y),
            height,
            (*state.taken, *(tile for tile, _ in found)),
            (*state.opened, *(key_cost.door for key_cost in paid)),
            state.on,
            switches[-1] if switches else None,
            map_input.goal in touched,
        )
        news = [f"Opened a {self._nouns[cost]} with one {cost.spends}" for cost in paid]
        news += (f"Picked up {name}" for _, name in found)
        if after.won:
            news.append("Reached the goal")
        return Choice(key, tiles, after, news)

    def _flip(self, state: PlayState, switch: str) -> Choice:
        flipped = self._player_state(state).step(flip=switch)
        assert flipped, "a switch takes no key"
        on = tuple(sorted(flipped.on))
        news = f"Turned {switch} {'on' if switch in on else 'off'}"
        return Choice("flip", [], structs.replace(state, on=on), [news])

    def _player_state(self, state: PlayState) -> PlayerState:
        return PlayerState(
            tuple(self._map.has),
            frozenset((tile, self._map.items[tile]) for tile in state.taken),
            frozenset(self._key_costs[door] for door in state.opened),
            frozenset(state.on),
            frozenset(self._map.once),
        )

    def _survives(self, state: PlayState) -> bool:
        return not self._player or self._player.survives(state.at, self.held(state), state.height)

    def _covered(self, at: Point, height: int) -> list[Point]:
        if self._player:
            return [(at[0], at[1] - up) for up in range(height)]
        return square(at, self._map.movement.square)

    def _ground(self, at: Point) -> top.Ground | None:
        """What lies under a top-view body, or at the feet of one in side view."""
        parts = [*map(self._tile_ground, self._covered(at, 1))]
        return top.Ground.together([*filter(None, parts)]) if all(parts) else None

    def _tile_ground(self, tile: Point) -> top.Ground | None:
        (x, y), (height, width) = tile, self._map.tiles.shape
        if not (0 <= x < width and 0 <= y < height):
            return None
        terrain = self._map.terrain[self._map.tiles.item(y, x)]
        ground = structs.replace(
            top.Ground.of(terrain), doors=(self._gates[tile],) if tile in self._gates else ()
        )
        return ground if terrain.walkable else None

    def _headroom(self, x: int, y: int, most: int) -> int:
        """The number of free tiles from this one upward, up to `most`."""
        return next((up for up in range(1, most) if not self._ground((x, y - up))), most)

    def _check(self, state: PlayState) -> None:
        map_input = self._map
        if not (
            self._ground(state.at)
            and state.height <= self._headroom(*state.at, state.height)
            and map_input.items.keys() >= {*state.taken}
            and self._key_costs.keys() >= {*state.opened}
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
