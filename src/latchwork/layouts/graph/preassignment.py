"""Giving some positions their rooms before the search, by bipartite matching.

So every `min` is met, and no `max` is used up before a position that has no other room.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import ceil

from latchwork.chance import Chance
from latchwork.errors import Failure, Impossible
from latchwork.graphs import Matching, within
from latchwork.kit import Template
from latchwork.layouts.graph.apart import spread
from latchwork.layouts.graph.candidates import CandidateList, CandidateTable
from latchwork.layouts.graph.placement_steps import GraphPosition, PlacementSteps
from latchwork.phrases import listing, quantity


class Preassignment:
    """For one attempt. Only the first corridor of a passage counts as a position."""

    def __init__(self, steps: PlacementSteps, table: CandidateTable, chance: Chance) -> None:
        self._steps, self._table, self._chance = steps, table, chance
        options: dict[GraphPosition, CandidateList] = dict(enumerate(steps.options))
        self._always_filled = set(options)
        for step in steps.order:
            for number, join in enumerate(step.joins):
                if join.corridors:
                    options[step.node, number, 0] = join.corridors
                    self._always_filled.update([(step.node, number, 0)] * join.least)
        # A loop needs all the choice that it can have, so its nodes are asked last.
        in_order = sorted(chance.shuffled([*options]), key=lambda at: steps.of(_node(at)).on_loop)
        self._options = {at: options[at] for at in in_order}
        self.work = len(options)

    def rooms(self) -> dict[GraphPosition, Template]:
        """Raises `Impossible` if no choice keeps every `min` and `max`."""
        options, for_minimums = self._options, self._meet_minimums()
        scarce = {each for each in set(options.values()) if self._is_scarce(each)}
        if not scarce:
            return for_minimums
        matching = Matching[GraphPosition, Template](lambda room: room.max)
        for at, room in for_minimums.items():
            matching.add(at, [room, *options[at].usable_rooms()])
        capped = [at for at in options if at in self._always_filled and options[at] in scarce]
        for at in capped:
            if at in for_minimums:
                continue
            if rivals := matching.add(at, self._preferred(at, matching.assigned)):
                raise self._too_few(rivals, matching.choices)
        # The matching may move a room to another position, but it never reduces a room's uses.
        widest = max((len(options[at].choices) for at in capped), default=0)
        still_owed, kept = Counter(for_minimums.values()), {}
        for at, room in matching.assigned.items():
            if still_owed[room] > 0 or len(options[at].choices) < widest:
                still_owed[room] -= 1
                kept[at] = room
        return kept

    def _meet_minimums(self) -> dict[GraphPosition, Template]:
        matching = Matching[tuple[Template, int], GraphPosition]()
        for room in self._table.candidates.limited:
            suited = self._suited(room) if room.min else []
            for use in range(room.min):
                self.work += 1 + use // 8
                if rivals := matching.add((room, use), suited):
                    rooms = dict.fromkeys(rival for rival, _ in rivals)
                    failure = Failure(
                        "graph.mins_too_high",
                        [rival.name for rival in rooms],
                        limits=listing(f"{rival.name} (min = {rival.min})" for rival in rooms),
                        uses=sum(rival.min for rival in rooms),
                        places=quantity(len(rivals) - 1, "place"),
                    )
                    raise Impossible(failure)
        return {at: room for (room, _), at in matching.assigned.items()}

    def _suited(self, room: Template) -> list[GraphPosition]:
        """The positions that can take a room. Some that are well apart come first."""
        lists = {each for each in set(self._options.values()) if each.can_use(room)}
        suited = [at for at, options in self._options.items() if options in lists]
        self.work += len(self._options) // 8
        if room.min < 2:
            return suited
        self.work += len(suited)
        at_node = {_node(at): at for at in suited}
        passages, beside = self._passages_apart(room), self._steps.undirected.neighbours
        nodes = spread(at_node, passages, beside)
        if len(nodes) < room.min:
            deepest_first = (n for n in reversed(self._steps.skeleton.depth) if n in at_node)
            nodes = spread(deepest_first, passages, beside)
        return list(dict.fromkeys([*(at_node[node] for node in nodes), *suited]))

    def _preferred(
        self, at: GraphPosition, assigned: Mapping[GraphPosition, Template]
    ) -> list[Template]:
        """The rooms that a position can take, in random order. Those used nearby come last."""
        rooms = self._chance.shuffled(self._options[at].usable_rooms())
        furthest = max(map(self._passages_apart, rooms), default=0)
        near = list(within(_node(at), furthest - 1, self._steps.undirected.neighbours.__getitem__))
        self.work += (len(rooms) + len(near)) // 2
        used = ((assigned[node], passages) for node, passages in near if node in assigned)
        too_near = {room for room, passages in used if passages < self._passages_apart(room)}
        return sorted(rooms, key=too_near.__contains__)

    def _passages_apart(self, room: Template) -> int:
        """Enough for `apart` with no further corridors, and at least enough to avoid twins."""
        return max(2, ceil(room.apart / self._table.doors_in_a_passage))

    def _is_scarce(self, options: CandidateList) -> bool:
        """Whether each room of a list has a `max` that the plan could use up."""
        most = len(self._options)
        return not any(room.max >= most and options.can_use(room) for room in options.of_room)

    def _too_few(
        self, rivals: list[GraphPosition], choices: Mapping[GraphPosition, Sequence[Template]]
    ) -> Impossible:
        rooms = dict.fromkeys(room for at in rivals for room in choices[at])
        failure = Failure(
            "graph.maxes_too_low",
            [room.name for room in rooms],
            nodes=self._steps.undirected.named(sorted(set(map(_node, rivals)))),
            needed=len(rivals),
            what="rooms" if isinstance(rivals[0], int) else "corridors",
            allowed=len(rivals) - 1,
            limits=listing(f"{room.name} (max = {room.max})" for room in rooms),
        )
        return Impossible(failure)


def _node(at: GraphPosition) -> int:
    return at if isinstance(at, int) else at[0]
