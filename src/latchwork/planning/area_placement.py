"""Dividing a graph into areas, before its nodes have rooms.

Each area is a connected part of the tree of shortest ways from the start. The area that the player
enters last is cut first, so that no area lies on the way to one that must be entered before it.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from msgspec import structs

from latchwork.chance import Chance
from latchwork.errors import Failure, Setback
from latchwork.graphs import neighbours
from latchwork.logic.plan import Plan
from latchwork.logic.requirements import names_of, parse
from latchwork.planning.progression import Progression
from latchwork.planning.rooted_tree import RootedTree
from latchwork.planning.structure import Area

MayLieIn = Callable[[int, str | None], bool]
"""Whether a node may lie in the area of some name; or, for `None`, outside all areas."""
RoleMayLieIn = Callable[[str | None, Sequence[str], str | None], bool]
"""The same for a room of some role and tags. A role of `None` is that of an ordinary room."""

_TRIES = 8
_ON_THE_WAY = 0.6
"""The chance that an area is put on the way to the goal, if it can be."""
_ROOMS_BEFORE_AN_ENTRY = 3


def in_order_of_entry(areas: Sequence[Area], progression: Progression) -> list[Area]:
    """Areas by the order of `abilities`, and each after those that hold what its `entry` needs."""
    turn = {name: number for number, name in enumerate(progression.abilities)}
    needs = {area.name: names_of(parse(area.entry or "")) for area in areas}

    def rank(area: Area) -> float:
        if area.entry:
            return max((turn.get(name, len(turn)) for name in needs[area.name]), default=-1)
        return min((turn[name] - 0.5 for name in area.holds if name in turn), default=-1)

    waiting, ordered = sorted(areas, key=rank), []
    while waiting:
        held = {name for area in waiting for name in area.holds}
        ready = (area for area in waiting if held.isdisjoint(needs[area.name]))
        ordered.append(next(ready, waiting[0]))
        waiting.remove(ordered[-1])
    return ordered


def place_areas(
    plan: Plan, areas: Sequence[Area], may_lie_in: RoleMayLieIn, chance: Chance
) -> Plan:
    """The plan with an `area` on some nodes. Raises `Setback` if this try found no division.

    A layout has both arguments in its `area_rule`: `in_order` and `may_lie_in`.
    """
    numbers = plan.numbers
    pairs = dict.fromkeys((numbers[edge.source], numbers[edge.target]) for edge in plan.edges)
    tree = RootedTree(neighbours(len(numbers), pairs), numbers[plan.start], numbers[plan.goal])
    ends = {plan.goal: "goal", plan.start: "start"}
    givers = only_copies(plan)
    holders = {givers[item]: area.name for area in areas for item in area.holds if item in givers}

    def node_may_lie_in(number: int, area: str | None) -> bool:
        node = plan.nodes[number]
        if holders.get(number, area) != area:
            return False
        return may_lie_in(node.role or ends.get(node.id), node.tags, area)

    found = divide(tree, areas, node_may_lie_in, chance)
    nodes = [structs.replace(node, area=found.get(n)) for n, node in enumerate(plan.nodes)]
    return structs.replace(plan, nodes=nodes)


def only_copies(plan: Plan) -> dict[str, int]:
    """The items of which a plan gives one and no door spends any, each with its node's number."""
    given = [(item, number) for number, node in enumerate(plan.nodes) for item in node.gives]
    copies = Counter(item for item, _ in given)
    return {item: n for item, n in given if copies[item] == 1 and item not in plan.consumable}


def divide(
    tree: RootedTree, areas: Sequence[Area], may_lie_in: MayLieIn, chance: Chance
) -> dict[int, str]:
    """The area of each node that has one. `areas` are `in_order_of_entry`."""
    names = [None, *(area.name for area in areas)]
    suiting = {name: {node for node in tree.order if may_lie_in(node, name)} for name in names}
    for tries_left in reversed(range(_TRIES)):
        try:
            return _Division(tree, suiting, chance).run(areas)
        except Setback:
            if not tries_left:
                raise
    raise AssertionError("the last try returns or raises")


class _Root(NamedTuple):
    """Where an area may begin, and the `size` that it could have from there."""

    node: int
    size: int


class _Division:
    """The nodes `suiting` each area are listed by its name. Those under `None` need no area."""

    def __init__(
        self, tree: RootedTree, suiting: Mapping[str | None, set[int]], chance: Chance
    ) -> None:
        self._tree, self._suiting, self._chance = tree, suiting, chance
        self._inside_only = {*tree.order} - suiting[None]
        self._free = tree.order
        """The nodes that lie neither in an area nor beyond one."""
        self._area_of: dict[int, str] = {}

    def run(self, areas: Sequence[Area]) -> dict[int, str]:
        for number in reversed(range(len(areas))):
            self._cut(areas[number], areas[:number])
        if self._inside_only.difference(self._area_of):
            raise Setback(Failure("structure.left_outside"))
        return self._area_of

    def _cut(self, area: Area, earlier: Sequence[Area]) -> None:
        tree, (least, most) = self._tree, area.rooms
        sizes = tree.subtree_sizes([*filter(self._suiting[area.name].__contains__, self._free)])
        only_here = self._inside_only.difference(*(self._suiting[each.name] for each in earlier))
        needed = [node for node in sizes if node in only_here]
        roots = self._roots(area, earlier, sizes, needed)
        if not roots:
            raise Setback(Failure("structure.no_space_for_area", area=area.name, least=least))
        on_the_way = [root for root in roots if root.node in tree.route]
        if on_the_way and self._chance.happens(_ON_THE_WAY):
            roots = on_the_way
        # An area that takes a whole branch leaves no single rooms behind it.
        whole = [root for root in roots if root.size <= most]
        root = self._chance.pick(whole) if whole else min(roots, key=lambda root: root.size)
        size = root.size if whole else least + self._chance.below(most - least + 1)
        for node in self._nodes(root.node, size, sizes, needed):
            self._area_of[node] = area.name
        beyond = tree.subtree(root.node)
        self._free = [node for node in self._free if node not in beyond]

    def _roots(
        self, area: Area, earlier: Sequence[Area], sizes: dict[int, int], needed: list[int]
    ) -> list[_Root]:
        """The nodes at which an area can begin, and leave the earlier areas enough."""
        tree, free = self._tree, self._free
        whole = sizes if len(sizes) == len(free) else tree.subtree_sizes(free)
        least_left = sum(each.rooms[0] for each in earlier)
        most_left = sum(each.rooms[1] for each in earlier)
        unplaced = tree.subtree_sizes(free, counting=self._inside_only)
        roots = [
            _Root(node, size)
            for node, size in sizes.items()
            if size >= area.rooms[0]
            and not (area.entry and node == tree.start)
            and len(free) - whole[node] >= least_left
            and unplaced[tree.start] - unplaced[node] <= most_left
            and unplaced[node] <= min(size, area.rooms[1])
        ]
        if needed:
            below = tree.subtree_sizes(free, counting={*needed})
            roots = [root for root in roots if below[root.node] == len(needed)]
        before = least_left + _ROOMS_BEFORE_AN_ENTRY
        return [root for root in roots if len(free) - whole[root.node] >= before] or roots

    def _nodes(self, root: int, size: int, sizes: dict[int, int], needed: list[int]) -> list[int]:
        """A connected set from a root, with the `needed` nodes. Small branches are taken first."""
        tree = self._tree
        taken = {root: None}
        for node in needed:
            while node not in taken:
                taken[node], node = None, tree.parent[node]
        frontier = [c for node in taken for c in tree.children[node] if c not in taken]
        frontier = [node for node in frontier if node in sizes]
        while len(taken) < size:
            node = min(frontier, key=sizes.__getitem__)
            frontier.remove(node)
            taken[node] = None
            frontier += (child for child in tree.children[node] if child in sizes)
        return list(taken)
