"""Where the moves that are known so far lead, for a player who meets some requirements."""

from collections.abc import Sequence

from latchwork.geometry import Point
from latchwork.movement.side.move_graph import MoveGraph
from latchwork.movement.side.nav_nodes import add_exit
from latchwork.movement.side.requirement_masks import RequirementMask

Spot = int | Point
"""A place, named by one of its ledges; or a query tile, which a move touches and survives."""


class KnownMoves:
    """The base body's moves between ledges, and those that are added."""

    def __init__(self, graph: MoveGraph) -> None:
        self._graph, self._nodes, regions = graph, graph.nodes, graph.regions
        count = self._nodes.ledge_count
        self._places = places = [regions.get(number, number) for number in range(count)]
        self._added: list[tuple[int, Spot, Sequence[RequirementMask]]] = []
        self._reached: dict[tuple[Spot, RequirementMask], set[Spot]] = {}
        self._exits: dict[Spot, list[tuple[Spot, Sequence[RequirementMask], bool]]] = {}
        """For each place: where a move leads, what it needs, and whether a route may go on."""
        for number, exits in graph.unexplored.items():
            own = self._exits.setdefault(here := places[number], [])
            for (target, key_costs), choices in exits.items():
                if target < count and (there := places[target]) != here:
                    own.append((there, choices, target in regions and not key_costs))
        for (number, tile), outcomes in graph.finder.touches.items():
            if number < count and None in outcomes:
                self._exits[places[number]].append((tile, outcomes[None], False))

    def place(self, ledge: int) -> int:
        return self._places[ledge]

    def is_event(self, place: int) -> bool:
        return bool(self._nodes.all[place].contact & self._nodes.collision.events)

    def standing_by(self, tile: Point) -> list[int]:
        return [self._places[ledge] for ledge in self._nodes.ledges_touching([tile])]

    def add(self, source: Spot, target: Spot, choices: Sequence[RequirementMask]) -> None:
        assert isinstance(source, int)
        self._added.append((source, target, choices))
        self._exits[source].append((target, choices, target in self._graph.regions))
        self._reached.clear()

    def leads(self, source: Spot, target: Spot, mask: RequirementMask) -> bool:
        """Whether some route needs no more than a mask, and takes no item or key on the way."""
        if source == target:
            return True
        if (reached := self._reached.get((source, mask))) is None:
            self._reached[source, mask] = reached = set()
            todo = [source]
            for here in todo:
                for there, choices, goes_on in self._exits.get(here, ()):
                    if there not in reached and any(not choice & ~mask for choice in choices):
                        reached.add(there)
                        todo += [there] * goes_on
        return target in reached

    def add_to_graph(self) -> None:
        for source, target, choices in self._added:
            if isinstance(target, int):
                add_exit(self._graph.unexplored[source], (target, ()), choices)
            else:
                self._graph.finder.note_touch(source, target, None, (*choices,))
