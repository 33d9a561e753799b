"""The tiles of a play on `JoinedCuts`. Each step lies in one cut, which remembers its tiles."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby

from latchwork.geometry import Point
from latchwork.graphs import shortest_path
from latchwork.logic.network import Step
from latchwork.logic.player_state import PlayerState
from latchwork.movement.map_input import Pose
from latchwork.movement.side.cut_sheet import CutSheet
from latchwork.movement.side.joined_cuts import JoinedCuts
from latchwork.movement.side.level_cuts import PlacedCut
from latchwork.movement.side.player import mask_test
from latchwork.movement.side.portals import PortalMoves
from latchwork.movement.side.region_map import SideRegionMap
from latchwork.movement.side.room_cut import RoomCut
from latchwork.movement.side.trace import Tracer

_PATHS_KEPT = 64
"""For each cut."""


def joined_route(joined: JoinedCuts, play: Sequence[Step]) -> list[Point | str] | None:
    """As `NavGraph.trace`. None if two rooms have both doors of a step from door to door."""
    network, given, feet = joined.network, joined.input, joined.first_feet
    here, state = network.start, PlayerState((*network.has,))
    moves: list[Point | str] = [] if feet == given.start else [feet]
    cuts_at = joined.cuts_by_place()

    @cache
    def tracer(cut: RoomCut, is_base_enough: bool) -> _CutTracer:
        return _CutTracer(CutSheet([cut], given.terrain, given.movement), is_base_enough)

    for step in play:
        if step.toggle:
            moves.append(step.toggle)
            state = state.step(flip=step.toggle) or state
        elif step.to != here and step.to in cuts_at:
            found = [(cut, places) for cut, places in cuts_at[step.to] if here in places]
            if len(found) > 1:
                return None
            [(cut, places)] = found
            if items := network.items_at(here):
                state = state.step(items=items.items()) or state
            source, target = places.index(here), places.index(step.to)
            tiles = [feet, *_through_door(cut, feet, source)]
            tiles += _path(cut, tiles[-1], source, target, state, tracer)
            if step.opens and (key_cost := given.doors[step.to].key_cost):
                state = state.step([key_cost]) or state
            moves += tiles[1:]
            here, feet = step.to, tiles[-1]
    return moves


def _through_door(cut: PlacedCut, feet: Point, place: int) -> Iterator[Point]:
    """The way along a door's floor or ladder, from the last cut to where this one begins."""
    chart, column = cut.known.chart, cut.known.column
    x, y = column(feet[0] - cut.x), feet[1] - cut.y
    while x < 0 or all(chart.standing(x, y, height) != place for height in chart.ledges):
        dx, dy = chart.cut.outlets[place].side.opposite.step
        x, y = x + dx, y + dy
        yield cut.x + column(x), cut.y + y


def _path(
    cut: PlacedCut,
    feet: Point,
    source: int,
    target: int,
    state: PlayerState,
    tracer: Callable[[RoomCut, bool], "_CutTracer"],
) -> list[Point]:
    chart, column = cut.known.chart, cut.known.column
    held = (*sorted(n for n in state.held().elements() if n in chart.named),) if chart.named else ()
    key = (column(feet[0] - cut.x), feet[1] - cut.y), source, target, held
    if (path := chart.paths.get(key)) is None:
        if len(chart.paths) >= _PATHS_KEPT:
            chart.paths.clear()
        path = chart.paths[key] = tracer(chart.cut, chart.is_base_enough).path(*key)
    return [(cut.x + column(x), cut.y + y) for x, y in path]


class _CutTracer:
    def __init__(self, sheet: CutSheet, is_base_enough: bool) -> None:
        [self._on], graph = sheet.cuts, sheet.graph
        if not is_base_enough:
            graph.add_item_moves()
        graph.explore(self._on.places)
        self._nodes = nodes = graph.nodes
        self._region_map = SideRegionMap(graph, self._on.places, self._on.size, {}, {})
        self._walls = {
            place
            for number, place in self._region_map.place.items()
            if nodes.all[number].body and not nodes.all[number].contact & nodes.collision.events
        }

    def path(self, feet: Point, source: int, target: int, held: Sequence[str]) -> list[Point]:
        """The tiles of a sure move from one place to another, after the first."""
        nodes, meets = self._nodes, mask_test(self._nodes, Counter(held))

        def onward(place: int) -> Iterator[int]:
            for (there, _), choices in self._region_map.exits[place].items():
                if (there == target or there in self._walls) and any(map(meets, choices)):
                    yield there

        [(x, y)], (dx, dy) = self._on.moved([feet]), self._on.corner
        ledges = ((at.item(y, x), shape) for shape, at in nodes.ledge_at.items())
        ledge, shape = next(pair for pair in ledges if self._on.places.get(pair[0]) == source)
        first = Pose((x, y), shape)
        tracer = Tracer(self._region_map, PortalMoves(nodes, ()), ledge, first, held, {})
        places = shortest_path(source, target, onward)
        assert places, "a sure move is one of the cut's own"
        poses = [first, *tracer.follow([*map(Step, places)], -1)]
        tiles = (pose.at for pose in poses if isinstance(pose, Pose))
        return [(x - dx, y - dy) for (x, y), _ in groupby(tiles)][1:]
