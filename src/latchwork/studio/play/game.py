"""The turns of a game: what the player can do, and what comes of it."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import structs

from latchwork.errors import BadInput
from latchwork.geometry import Point
from latchwork.logic.network import KeyCost
from latchwork.movement import side, top
from latchwork.movement.map_input import MapInput, OpenPortal, Pose, trips_by_tile
from latchwork.movement.side.bodies import Shape
from latchwork.movement.side.flight import MovesUsed
from latchwork.movement.side.setup import start_position
from latchwork.studio.play.board import Board
from latchwork.studio.play.obstacles import Obstacles
from latchwork.studio.play.turns import STEP_KEYS, Choice, PlayState, PlayTurn


class Game:
    """The turns of one map. It keeps no state: each call is given one."""

    def __init__(self, map_input: MapInput) -> None:
        self._map, self._board = map_input, Board(map_input)
        self._player = self._board.player
        self._shapes = {body.shape for body in self._board.bodies}
        self._trips = trips_by_tile(map_input.portals)
        self._forced = {portal.source for portal in map_input.portals if portal.forced}
        self.held, self.powers = self._board.held, self._board.powers

    @property
    def start(self) -> PlayState:
        at, shape = self._map.start, (1, 1)
        if self._player and (position := start_position(self._map)):
            at, shape = position[0], position[1].shape
        return self._arrive(PlayState(at), [at], shape).after

    def turn(self, state: PlayState) -> PlayTurn:
        if not self._board.is_possible(state):
            raise BadInput("this state is not one of this level's")
        powers = structs.asdict(self.powers(state))
        if state.won:
            return PlayTurn(**powers, state=state)
        moves = self._side_moves if self._player else self._top_moves
        is_forced = not self._forced.isdisjoint(self._board.covered(state.at, state.shape))
        trips, why_not = self._portal_moves(state, "forced" if is_forced else "enter")
        choices = trips if is_forced else [*moves(state), *trips]
        keys, in_the_way = {choice.key for choice in choices}, Obstacles(self._board, state)
        obstacles = {
            STEP_KEYS[step]: obstacle
            for step in top.steps(self._map.movement)
            if STEP_KEYS[step] not in keys and (obstacle := in_the_way.toward(step))
        }
        refusals = {key: obstacle.sentence for key, obstacle in obstacles.items()}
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
        tiles = {key: obstacle.tiles for key, obstacle in obstacles.items()}
        return PlayTurn(**powers, state=state, choices=choices, refusals=refusals, obstacles=tiles)

    def follow(self, play: Iterable[Pose | str]) -> Iterator[Choice]:
        """One of the prover's plays, step by step. A string is a switch that is flipped."""
        state = self.start
        for step in play:
            if isinstance(step, str):
                choice = self._flip(state, step)
            elif step == (state.at, state.shape):
                continue
            elif step.at != state.at and (trip := self._map.trip_between(state.at, step.at)):
                choice = self._through(trip[0], state, *step)
            else:
                ground = self._board.ground(*step) or top.PLAIN
                choice = self._arrive(state, [step.at], step.shape, key_costs=ground.key_costs)
            yield choice
            state = choice.after

    def _portal_moves(self, state: PlayState, key: str) -> tuple[list[Choice], str | None]:
        """The trips that the player can take from here, and why some other is refused."""
        tiles = self._board.covered(state.at, (1, 1))
        trips = [(trip.to, trip) for tile in tiles for trip in self._trips.get(tile, ())]
        if self._player and state.shape in self._shapes:
            trips = list(self._player.trips(state.at, state.shape))
        choices, why_not = [], None
        for feet, (_, needs, portal) in trips:
            if refusal := self._board.lacking(state, needs, [*filter(None, [portal.key_cost])]):
                why_not = refusal
            else:
                choices.append(self._through(portal, state, feet, state.shape, key))
        return choices, why_not

    def _through(
        self,
        portal: OpenPortal,
        state: PlayState,
        feet: Point,
        shape: Shape,
        key: str | None = None,
    ) -> Choice:
        key_costs = [portal.key_cost] if portal.key_cost else []
        choice = self._arrive(state, [feet], shape, key_costs=key_costs, key=key)
        return structs.replace(choice, news=[f"Took the {portal.kind}", *choice.news], is_trip=True)

    def _top_moves(self, state: PlayState) -> Iterator[Choice]:
        board, (x, y) = self._board, state.at
        here = board.ground(state.at, state.shape) or top.PLAIN
        for step in top.steps(self._map.movement):
            tile = x + step[0], y + step[1]
            if there := board.ground(tile, state.shape):
                costs = there.key_costs
                if not board.lacking(state, top.crossing(here, step, there), costs):
                    yield self._arrive(state, [tile], (1, 1), key_costs=costs, key=STEP_KEYS[step])

    def _side_moves(self, state: PlayState) -> Iterator[Choice]:
        assert self._player
        body = state.shape if state.shape in self._shapes else None
        on_wall = state.on_wall and MovesUsed(*state.on_wall)
        moves = self._player.moves(state.at, self.held(state), body, state.opened, on_wall)
        keys = {
            number: key
            for key, number in _arrow_keys(state.at, moves, self._map.tiles.shape[1]).items()
        }
        for number, (tiles, shape, touches, opens, uses, on_wall) in enumerate(moves):
            choice = self._arrive(state, tiles, shape, touches, opens, keys.get(number))
            after = structs.replace(choice.after, on_wall=on_wall and on_wall[:2])
            yield structs.replace(choice, after=after, uses=uses)

    def _arrive(
        self,
        state: PlayState,
        tiles: Sequence[Point],
        shape: Shape,
        touches: Iterable[Point] = (),
        key_costs: Sequence[KeyCost] = (),
        key: str | None = None,
    ) -> Choice:
        map_input, (x, y) = self._map, tiles[-1]
        touched = dict.fromkeys([*touches, *self._board.covered((x, y), shape)])
        items = [(tile, map_input.items[tile]) for tile in touched if tile in map_input.items]
        before = self._board.player_state(state)
        now = before.step(key_costs, items)
        assert now, "a move is offered only to a player who has its keys"
        found = [item for item in items if item in now.taken - before.taken]
        paid = [door for door in dict.fromkeys(key_costs) if door in now.opened - before.opened]
        switches = [map_input.switches[tile] for tile in touched if tile in map_input.switches]
        after = PlayState(
            (x, y),
            shape[0],
            (*state.taken, *(tile for tile, _ in found)),
            (*state.opened, *(key_cost.door for key_cost in paid)),
            state.on,
            switches[-1] if switches else None,
            map_input.goal in touched,
            shape[1],
        )
        news = [f"Opened a {self._board.nouns[cost]} with one {cost.spends}" for cost in paid]
        news += (f"Picked up {name}" for _, name in found)
        if after.won:
            news.append("Reached the goal")
        return Choice(key, tiles, after, news)

    def _flip(self, state: PlayState, switch: str) -> Choice:
        flipped = self._board.player_state(state).step(flip=switch)
        assert flipped, "a switch takes no key"
        on = tuple(sorted(flipped.on))
        news = f"Turned {switch} {'on' if switch in on else 'off'}"
        return Choice("flip", [], structs.replace(state, on=on), [news])

    def _survives(self, state: PlayState) -> bool:
        return not self._player or self._player.survives(state.at, self.held(state), state.shape)


def _arrow_keys(at: Point, moves: Sequence[side.Move], columns: int) -> dict[str, int]:
    """For each arrow, the shortest move that takes one step that way and then only falls; or else
    a hop onto a step that is one tile high.
    """
    (x, y), plain, hops = at, dict[str, int](), dict[str, int]()
    for number, (tiles, *_) in enumerate(moves):
        (first_x, first_y), (last_x, last_y) = tiles[0], tiles[-1]
        if tiles == (at,):  # The body only grows.
            continue
        if all(tile == (first_x, first_y + fallen) for fallen, tile in enumerate(tiles)):
            dx = first_x - x if abs(first_x - x) < 2 else (first_x - x) // (1 - columns)  # `wrap`
            plain.setdefault(STEP_KEYS[dx, first_y - y], number)
        elif abs(last_x - x) == 1 and last_y == y - 1:
            hops.setdefault(STEP_KEYS[last_x - x, 0], number)
    return hops | plain
