"""Finding the nodes of a graph that may have special rooms, before any node has its room."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations

from latchwork.chance import Chance
from latchwork.errors import Failure, Setback
from latchwork.graphs import distances
from latchwork.planning.area_placement import RoleMayLieIn, divide
from latchwork.planning.rooted_tree import RootedTree
from latchwork.planning.structure import GOAL, Area, Structure

Distances = Sequence[int] | Mapping[int, int]
"""The doors between one node and each of the others."""
Touching = Callable[[int], Sequence[int]]
"""The nodes to which a node has no door, but could have one."""


class SpecialPlacement:
    """Says which nodes suit a role, and records the `roles` and `areas` that nodes get.

    The layout chooses among the `nodes_for` each of the `roles_to_place`, and calls `take`.
    `closed` nodes may get no further door, and `extra_doors` are those that `touches` asks for.
    The planner may yet open the `spare_doors`, which are not in the tree. A role for which some
    nodes are `reserved` has only those, and no other role has them.
    """

    def __init__(
        self,
        structure: Structure,
        counts: Mapping[str, int],
        tree: RootedTree,
        touching: Touching,
        may_lie_in: RoleMayLieIn,
        chance: Chance,
        spare_doors: Iterable[tuple[int, int]] = (),
        reserved: Mapping[int, str] = {},
    ) -> None:
        self._structure, self._counts, self._tree = structure, counts, tree
        self._touching, self._may_lie_in, self._chance = touching, may_lie_in, chance
        self._reserved, self._reserving = reserved, {*reserved.values()}
        self._reserved_ends = {
            node
            for node, role in reserved.items()
            if role in structure.special and structure.ends_a_branch(role)
        }
        self._neighbours = [list(own) for own in tree.neighbours]
        for a, b in spare_doors:
            self._join(a, b)
        self._distances: dict[int, dict[int, int]] = {}
        self._depth = self._distances_from(tree.start)
        self.roles = {tree.start: "start", tree.goal: GOAL}
        self.areas: dict[int, str] = {}
        self.closed: set[int] = set()
        self.extra_doors: list[tuple[int, int]] = []
        if not self._has_way_in(tree.goal, GOAL):
            raise self._no_place(structure.roles_before(GOAL)[0])
        self._take_way_in(tree.goal, GOAL)

    def place_areas(self, areas: Sequence[Area]) -> None:
        def may_lie_in(node: int, area: str | None) -> bool:
            return self._may_lie_in(self.roles.get(node), (), area)

        if areas:
            self.areas = divide(self._tree, areas, may_lie_in, self._chance)

    def roles_to_place(self, roles: Iterable[str]) -> list[str]:
        """Those with the fewest places first. A role that comes `before` another comes with it."""
        special = self._structure.special

        def freedom(role: str) -> tuple[bool, bool, bool, bool]:
            rule = special[role]
            return not rule.touches, not self._before(role), not rule.dead_end, not rule.depth

        return sorted((r for r in roles if self._counts[r] and not special[r].before), key=freedom)

    def nodes_for(self, role: str) -> list[int]:
        """Raises `Setback` if they are too few. Any of them may be taken together."""
        rule, has_way_in = self._structure.special[role], bool(self._before(role))
        nodes = [node for node in self._tree.order if self._suits(node, role)]
        if rule.dead_end or rule.touches or has_way_in:
            nodes = [node for node in nodes if len(self._neighbours[node]) == 1]
        if has_way_in:
            nodes = [node for node in nodes if self._has_way_in(node, role)]
            nodes = self._apart(nodes, lambda node: self._way_in(node, role))
        elif rule.touches and rule.touches > 1:
            doors = rule.touches - 1
            harmless = [node for node in nodes if self._doors_for(node, role, doors) is not None]
            nodes = self._apart(harmless, lambda node: [node, *self._touching(node)])
        if len(nodes) < self._counts[role]:
            raise self._no_place(role)
        return nodes

    def take(self, role: str, nodes: Sequence[int]) -> None:
        rule = self._structure.special[role]
        for node in nodes:
            self.roles[node] = role
            self._take_way_in(node, role)
            if rule.touches:
                if (others := self._doors_for(node, role, rule.touches - 1)) is None:
                    raise self._no_place(role)
                for other in others:
                    self._join(node, other)
                    self.extra_doors.append((node, other))
                self._distances.clear()
                self._depth = self._distances_from(self._tree.start)
            if rule.dead_end or rule.touches:
                self.closed.add(node)

    def least_depths(self) -> dict[int, int]:
        """How near the start a loop may bring each special room that has a `depth`."""
        special = self._structure.special
        rules = ((node, special.get(role)) for node, role in self.roles.items())
        return {node: rule.depth[0] for node, rule in rules if rule and rule.depth}

    def _join(self, a: int, b: int) -> None:
        self._neighbours[a].append(b)
        self._neighbours[b].append(a)

    def _distances_from(self, node: int) -> dict[int, int]:
        if node not in self._distances:
            self._distances[node] = distances(node, self._neighbours.__getitem__)
        return self._distances[node]

    def _before(self, role: str) -> list[str]:
        return [each for each in self._structure.roles_before(role) if self._counts[each]]

    def _suits(self, node: int, role: str) -> bool:
        return (
            node not in self.roles
            and self._reserved.get(node) == (role if role in self._reserving else None)
            and self._structure.special[role].suits_depth(self._depth[node])
            and (not self.areas or self._may_lie_in(role, (), self.areas.get(node)))
        )

    def _way_in(self, node: int, role: str) -> list[int]:
        """The nodes for the roles before a room's, the nearest first."""
        return self._tree.way_to(node)[1 : 1 + len(self._before(role))]

    def _has_way_in(self, node: int, role: str) -> bool:
        """Every room of the row but the first has no other doors."""
        if not (roles := self._before(role)):
            return True
        way = self._way_in(node, role)
        return (
            len(way) == len(roles)
            and all(map(self._suits, way, roles))
            and len(self._neighbours[node]) == 1
            and all(len(self._neighbours[each]) == 2 for each in way[:-1])
        )

    def _take_way_in(self, node: int, role: str) -> None:
        if roles := self._before(role):
            way = self._way_in(node, role)
            self.roles.update(zip(way, roles, strict=True))
            self.closed.update([node, *way[:-1]])

    def _apart(self, nodes: list[int], claims: Callable[[int], Sequence[int]]) -> list[int]:
        """Some of the nodes at random, of which no two claim the same node."""
        claimed, found = set[int](), []
        for node in self._chance.shuffled(nodes):
            if claimed.isdisjoint(own := claims(node)):
                claimed.update(own)
                found.append(node)
        return found

    def _may_join(self, node: int) -> list[int]:
        """A door into another area would get round that area's lock."""
        area, goal = self.areas.get(node), self._tree.goal
        others = (other for other in self._touching(node) if self.areas.get(other) == area)
        return [
            other
            for other in others
            if other not in self.closed and other != goal and other not in self._reserved_ends
        ]

    def _doors_for(self, node: int, role: str, count: int) -> Sequence[int] | None:
        """N more neighbours for a node, which bring neither the goal nor a deep room nearer."""
        if len(others := self._may_join(node)) < count:
            return None
        goal, own = self._tree.goal, self._structure.special[role].least_depth
        least = self.least_depths() | {goal: self._depth[goal]}
        limits = [(self._distances_from(each), depth) for each, depth in least.items()]
        others = [other for other in others if self._depth[other] + 1 >= own]
        return harmless_doors(node, others, count, self._depth, limits)

    def _no_place(self, role: str) -> Setback:
        return no_place_for(self._structure, role)


def harmless_doors(
    node: int,
    others: Sequence[int],
    count: int,
    depth: Distances,
    limits: Sequence[tuple[Distances, int]],
) -> Sequence[int] | None:
    """N of the `others` to which a node may get doors, if there are so many.

    Each of the `limits` has the distances from some node, and the least depth that it must keep.
    """
    for chosen in combinations(others, count):

        def with_doors(distance: Distances, chosen: Sequence[int] = chosen) -> int:
            return min([distance[node], *(distance[other] + 1 for other in chosen)])

        if all(with_doors(depth) + with_doors(distance) >= least for distance, least in limits):
            return chosen
    return None


def placing_work(structure: Structure, counts: Mapping[str, int], nodes: int) -> int:
    """What placing areas and special rooms on N nodes takes from a budget, at most."""
    searches = sum(counts[role] for role, rule in structure.special.items() if rule.touches)
    return nodes * (1 + len(counts) + 8 * len(structure.areas) + 4 * searches)


def no_place_for(structure: Structure, role: str, rooms: Sequence[str] = ()) -> Setback:
    """A failure that names the keys which a special room has."""
    rule = structure.special[role]
    keys: dict[str, object] = {
        "dead_end": rule.dead_end and "true",
        "depth": rule.depth and list(rule.depth),
    }
    keys |= {"before": rule.before and repr(rule.before), "touches": rule.touches}
    given = [f"{key} = {value}" for key, value in keys.items() if value]
    given += (f"special.{other} before it" for other in structure.roles_before(role)[:1])
    wishes = f" with {', '.join(given)}" if given else ""
    return Setback(Failure("structure.no_place", rooms, role=role, wishes=wishes))
