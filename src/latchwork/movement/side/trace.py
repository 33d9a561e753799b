"""Turns a play on a side-view network into steps over tiles."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from heapq import heappop, heappush

from latchwork.geometry import Point
from latchwork.graphs import shortest_path
from latchwork.logic.network import Step
from latchwork.movement.map_input import Pose
from latchwork.movement.side.bodies import EXPERT, BodySize, Shape
from latchwork.movement.side.nav_nodes import Exits, NavNode, NodeExit
from latchwork.movement.side.phases import STANDING
from latchwork.movement.side.player import BodyState, mask_test, single_steps
from latchwork.movement.side.portals import PortalMoves
from latchwork.movement.side.region_map import SideRegionMap
from latchwork.movement.side.requirement_masks import NO_NEEDS, MaskChoices


class Tracer:
    """A player who follows one play. It begins on a node, in the pose `first`."""

    def __init__(
        self,
        region_map: SideRegionMap,
        portals: PortalMoves,
        node: int,
        first: Pose,
        has: Sequence[str],
        items: Mapping[Point, str],
    ) -> None:
        self._region_map, self._graph = region_map, region_map.graph
        self._nodes, self._portals = region_map.graph.nodes, portals
        self._node, (self._at, self._shape) = node, first
        self._held, self._uncollected = Counter(has), dict(items)
        self._meets = mask_test(self._nodes, self._held)
        self._opened: set[str] = set()
        self._separate_exits: dict[tuple[int, int], dict[int, Exits]] = {}
        self._collect()

    def follow(self, play: Sequence[Step], goal: int) -> Iterator[Pose | str]:
        """Each pose, and the name of each switch that is flipped. A tile may have several poses."""
        for step in play:
            self._opened.update(step.doors)
            if step.toggle:
                self._held[step.toggle] ^= 1
                yield step.toggle
            # The other places exist only for the prover. Going to one moves nobody.
            elif step.to in self._region_map.exits and step.to != goal:
                yield from self._go_to(self._region_map.copies.get(step.to, step.to))

    def _go_to(self, target: int) -> Iterator[Pose]:
        """Cross the current place and enter another, in the fewest moves."""
        place = self._region_map.place
        for skill in (0, 1):  # The expert's moves are used only where there is no other way.
            self._held[EXPERT] = skill
            route = shortest_path(
                self._node,
                lambda number: place[number] == target,
                lambda number: self._usable_exits(number, target),
                lambda way: way[0],
            )
            if route is not None:
                break
        assert route is not None, f"the play leaves {self._at} for a place that no move leads to"
        for way in route:
            for pose in self._poses_through(way):
                self._at, self._shape = pose
                yield pose
            self._node = way[0]
            self._collect()

    def _poses_through(self, way: NodeExit) -> list[Pose]:
        arrivals = self._portals.arrivals
        there = self._nodes.all[arrivals.get(way[0], way[0])]
        if self._node in arrivals:
            return [self._pose_on(there, self._at)]
        if self._meets_any(self._portals.exits(self._node).get(way, ())):
            return [self._pose_on(there, (there.row.bit_length() - 1, there.y))]
        return (
            [self._pose_on(there, self._at)] if self._is_on_the_spot(way) else self._poses_to(way)
        )

    def _pose_on(self, node: NavNode, at: Point) -> Pose:
        """In a body that touches just what the node does; the present one, if that will do."""
        owned = (b.shape for b, items in self._nodes.item_choices.items() if self._meets_any(items))
        shapes: list[Shape] = [self._shape, *owned]
        fitting = (s for s in shapes if self._nodes.spaces[s].contact(*at) == node.contact)
        return Pose(at, next(fitting, self._shape))

    def _collect(self) -> None:
        for tile in self._nodes.collision.touched(self._nodes.all[self._node].contact):
            if tile in self._uncollected:
                self._held[self._uncollected.pop(tile)] += 1

    def _meets_any(self, choices: MaskChoices) -> bool:
        return any(map(self._meets, choices))

    def _usable_exits(self, number: int, target: int) -> Iterator[NodeExit]:
        """The exits of a node that the player can take now, within this place or into `target`."""
        place, nodes = self._region_map.place, self._nodes.all
        allowed, trips = (place[self._node], target), self._portals.exits(number)
        for way, choices in (*self._own_exits(number, target).items(), *trips.items()):
            end, key_costs = way
            if end not in place or not self._meets_any(choices):
                continue
            stays = place[end] in allowed or self._is_same_event(nodes[number], nodes[end])
            if stays and all(key_cost.door in self._opened for key_cost in key_costs):
                yield way

    def _is_same_event(self, here: NavNode, there: NavNode) -> bool:
        """Whether both nodes are in mid-air and touch the same event tiles."""
        different = (here.contact ^ there.contact) & self._nodes.collision.events
        return bool(here.body and there.body and not different)

    def _own_exits(self, number: int, target: int) -> Exits:
        """The moves that start on a node itself, as far as they matter on the way to a place.

        A representative also lists the moves of its group's other members. So a group that leads
        to the place is swept again, with its members apart.
        """
        graph, place = self._graph, self._region_map.place
        exits, group = graph.exits[number], graph.groups.get(number)
        if group is None or not graph.has_item_moves:
            return exits
        free = {way: choices for way, choices in exits.items() if choices == NO_NEEDS}
        ends = [end for end, _ in (*exits, *graph.exits[group[0]]) if place.get(end) == target]
        if not ends:
            return free
        lowest = max(self._nodes.all[end].y for end in ends)
        if (group[0], lowest) not in self._separate_exits:
            self._separate_exits[group[0], lowest] = graph.separate_exits(group, lowest)
        return self._separate_exits[group[0], lowest][number] | free

    def _is_on_the_spot(self, way: NodeExit) -> bool:
        """Whether an exit needs no step: the body only changes, or stands up where it is."""
        for _, change, choices in self._nodes.body_changes(self._node):
            if change == way and self._meets_any(choices):
                return True
        target, key_costs = way
        here, there = self._nodes.all[self._node], self._nodes.all[target]
        is_landing = here.body and not there.body and not key_costs
        return bool(is_landing and there.y == self._at[1] and there.row & here.row)

    def _poses_to(self, way: NodeExit) -> list[Pose]:
        """A short path through an exit: a walk along the current node, and then one move."""
        here, there = self._nodes.all[self._node], self._nodes.all[way[0]]
        left, right = (there.row & -there.row).bit_length() - 1, there.row.bit_length() - 1
        takeoffs = self._nodes.takeoffs(here)
        bodies = [*dict.fromkeys(t.body for t in takeoffs if self._meets_any(t.choices))]
        lowest = [max(here.y, there.y) + body.jump * body.air_jumps for body in bodies]
        first = (*self._at, here.phase)
        heap = [(0, 0, index, first) for index in range(len(bodies))]
        came_from = [{first: first} for _ in bodies]
        while heap:
            _, negative_steps, index, state = heappop(heap)
            for after, is_exit in self._steps(bodies[index], state, way):
                x, y, _ = after
                if is_exit:
                    tiles = [*_path_to(state, came_from[index]), (x, y)]
                    return [Pose(tile, bodies[index].shape) for tile in tiles]
                if after not in came_from[index] and y <= lowest[index]:
                    came_from[index][after] = state
                    # Overrating the distance left keeps the search narrow. Among equal
                    # estimates, the state that has taken the most steps comes first.
                    distance = max(left - x, x - right, 0) + abs(there.y - y)
                    estimate = 2 * distance - negative_steps
                    heappush(heap, (estimate, negative_steps - 1, index, after))
        raise AssertionError(f"the play leaves {self._at} by a move that the map does not have")

    def _steps(
        self, body: BodySize, state: BodyState, way: NodeExit
    ) -> Iterator[tuple[BodyState, bool]]:
        """The steps that end on no other node, each with whether it takes the exit."""
        space = self._nodes.spaces[body.shape]
        for after, crossing in single_steps(space, body, *state):
            if not self._meets(crossing.mask) or crossing.key_costs not in ((), way[1]):
                continue
            x, y, phase = after
            ends = phase == STANDING or self._nodes.phases(body).body_on_wall(phase)
            if phase != STANDING and space.at_outlet[y] >> x & 1:
                continue
            if not (crossing.interrupts or ends):
                yield after, False
            elif (end := self._nodes.at(x, y, body, phase), crossing.key_costs) == way:
                yield after, True
            elif end == self._node and not crossing.interrupts:
                yield after, False


def _path_to(state: BodyState, came_from: Mapping[BodyState, BodyState]) -> list[Point]:
    """The tiles after the first state, up to this one."""
    tiles = []
    while came_from[state] != state:
        tiles.append(state[:2])
        state = came_from[state]
    return tiles[::-1]
