"""The floor of each node of a written plan, from the floors and portals that it names."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import structs

from latchwork.errors import Failure, Fault, Impossible
from latchwork.graphs import DisjointSets, distances, reached
from latchwork.layouts.floors import MAX_FLOORS, ONE_FLOOR_IN_SIDE_VIEW
from latchwork.layouts.graph.order import Skeleton
from latchwork.layouts.graph.undirected_plan import UndirectedPlan
from latchwork.logic.plan import Edge, Plan
from latchwork.logic.plan_template import PlanTemplate
from latchwork.logic.requirements import NEVER
from latchwork.logic.written_plan import WrittenEdge

_DOWN = {None: (0,), "stairs": (1, -1), "pit": (1,)}
"""By how many floors each kind of edge may lead down. A teleporter may lead anywhere."""
_MOST_STEPS = 100_000


def written_floor_faults(template: PlanTemplate, floors: int | None, view: str) -> Iterator[Fault]:
    """What is wrong with a node's `floor` or an edge's `via`, whatever is drawn."""
    for part in template.parts:
        for number, node in enumerate(part.nodes):
            key, last = f"{part.key}nodes[{number}].floor", (floors or MAX_FLOORS) - 1
            if node.floor and view == "side":
                yield Fault(ONE_FLOOR_IN_SIDE_VIEW, key=key)
            elif node.floor and node.floor > last:
                limit = f"graph.floors = {floors}" if floors else "the limit"
                yield Fault(f"floor {node.floor} is past {limit}: they are 0 to {last}", key=key)
        given = {n.id: n.floor for n in part.nodes if n.floor is not None and not n.patterns}
        for number, edge in enumerate(part.written.edges):
            if problem := _edge_problem(edge, given, floors, view):
                yield Fault(problem, key=f"{part.key}edges[{number}]{'.via' * bool(edge.via)}")


def _edge_problem(edge: WrittenEdge, given: dict[str, int], floors: int | None, view: str) -> str:
    if edge.via and edge.kind:
        return "a portal is no door, so it has no `kind`; use `data`"
    if edge.via == "teleporter":
        return ""
    if edge.via and view == "side":
        return ONE_FLOOR_IN_SIDE_VIEW
    if edge.via and floors == 1:
        return "it leads to another floor, but graph.floors = 1"
    if edge.via == "pit" and edge.between:
        return "a pit only leads down: write `from` and `to`, not `between`"
    a, b = edge.ends
    if a in given and b in given and given[b] - given[a] not in _DOWN[edge.via]:
        rule = "a door joins rooms of one floor; give the edge a `via`"
        if edge.via:
            rule = "a pit leads down one floor" if edge.via == "pit" else "stairs lead one floor"
        return f"{a!r} is on floor {given[a]} and {b!r} on floor {given[b]}, but {rule}"
    return ""


def with_floors(plan: Plan, floors: int | None) -> Plan:
    """The plan with a `floor` on each node, if it has several. Raises `Impossible` if none fit.

    A plan that says nothing of floors gets stairs where they divide it into even shares.
    """
    given = [node.floor for node in plan.nodes]
    if not (any(given) or any(edge.via in ("stairs", "pit") for edge in plan.edges)):
        if (floors or 1) == 1:
            return plan
        plan = _with_stairs(plan, floors or 1)
    found = _FloorSearch(plan, floors).run()
    nodes = [structs.replace(node, floor=n) for node, n in zip(plan.nodes, found, strict=True)]
    return structs.replace(plan, nodes=nodes)


def _ends(plan: Plan, edge: Edge) -> tuple[int, int]:
    return plan.numbers[edge.source], plan.numbers[edge.target]


def _with_stairs(plan: Plan, floors: int) -> Plan:
    """Each floor is cut from the last at a passage that lies on no loop."""
    undirected = UndirectedPlan(plan)
    undirected.check_joined()
    depths, beside, size = undirected.depths, undirected.neighbours, len(plan.nodes)
    parent = {node: min(beside[node], key=depths.__getitem__) for node in depths if depths[node]}
    on_loops = Skeleton(beside).cycle_neighbours
    taken = {frozenset(_ends(plan, edge)) for edge in plan.edges if edge.via or edge.kind}
    cuts = {n for n, p in parent.items() if p not in on_loops[n] and frozenset([n, p]) not in taken}
    # For each node: the nodes from there on, and the most cuts in a row beyond it.
    beyond, in_a_row = [1] * size, [0] * size
    for node, above in reversed(parent.items()):
        beyond[above] += beyond[node]
        in_a_row[above] = max(in_a_row[above], in_a_row[node] + (node in cuts))
    if in_a_row[undirected.start] < floors - 1:
        raise Impossible(Failure("graph.no_place_for_stairs", floors=floors))
    stairs, first = set[frozenset[int]](), undirected.start
    for left in range(floors - 1, 0, -1):
        further = reached([first], lambda n: [m for m in beside[n] if parent.get(m) == n]) - {first}
        options = (node for node in further & cuts if in_a_row[node] >= left - 1)
        _, first = min((abs(beyond[node] * floors - size * left), node) for node in options)
        stairs.add(frozenset([first, parent[first]]))
    edges = [
        structs.replace(edge, via="stairs") if frozenset(_ends(plan, edge)) in stairs else edge
        for edge in plan.edges
    ]
    return structs.replace(plan, edges=edges)


class _FloorSearch:
    """Backtracking over the groups of nodes that doors join. Stairs lead down where they can."""

    def __init__(self, plan: Plan, floors: int | None) -> None:
        self._plan, self._floors = plan, floors
        edges = [edge for edge in plan.edges if edge.requirement is not NEVER]
        doors = (_ends(plan, edge) for edge in edges if not edge.via)
        self._group = group = DisjointSets(len(plan.nodes), doors).leaders()
        self._given: dict[int, int] = {}
        for number, node in enumerate(plan.nodes):
            floor = node.floor
            if floor is not None and self._given.setdefault(group[number], floor) != floor:
                raise self._doors_between_floors(number)
        self._rules: defaultdict[int, list[tuple[int, tuple[int, ...]]]] = defaultdict(list)
        """For a group, each other and by how many floors the group may lie below it."""
        for edge in (edge for edge in edges if edge.via in ("stairs", "pit")):
            a, b = (group[end] for end in _ends(plan, edge))
            if a == b:
                facts = {"via": edge.via, "a": edge.source, "b": edge.target}
                raise Impossible(Failure("graph.portal_within_floor", (), **facts))
            down = _DOWN[edge.via]
            self._rules[b].append((a, down))
            self._rules[a].append((b, (-1,) if edge.via == "pit" else down))
        self._order: dict[int, int] = {}
        for first in (*self._given, group[plan.numbers[plan.start]], *group):
            if first not in self._order:
                self._order |= distances(first, lambda n: [m for m, _ in self._rules[n]])

    def run(self) -> list[int]:
        order, floor_of = [*self._order], dict[int, int]()
        choices = [self._choices(order[0], floor_of)]
        for _ in range(_MOST_STEPS):
            group = order[len(choices) - 1]
            floor_of.pop(group, None)
            if (floor := next(choices[-1], None)) is None:
                choices.pop()
                if not choices:
                    break
                continue
            floor_of[group] = floor
            if len(choices) < len(order):
                choices.append(self._choices(order[len(choices)], floor_of))
            elif len(used := {*floor_of.values()}) == (self._floors or max(used) + 1):
                return [floor_of[group] for group in self._group]
        wanted = f"all graph.floors = {self._floors}" if self._floors else "floors 0, 1 and so on"
        raise Impossible(Failure("graph.no_floors", wanted=wanted))

    def _choices(self, group: int, floor_of: dict[int, int]) -> Iterator[int]:
        rules = [(floor_of[other], down) for other, down in self._rules[group] if other in floor_of]
        every = range(self._floors or min(MAX_FLOORS, len(self._order)))
        floors = [rules[0][0] + down for down in rules[0][1]] if rules else every
        for floor in [self._given[group]] if group in self._given else floors:
            if floor in every and all(floor - its in down for its, down in rules):
                yield floor

    def _doors_between_floors(self, number: int) -> Impossible:
        nodes, group = self._plan.nodes, self._group
        second = nodes[number]
        first = next(
            n
            for n, g in zip(nodes, group, strict=True)
            if g == group[number] and n.floor is not None
        )
        facts = {"a": first.id, "first": first.floor, "b": second.id, "second": second.floor}
        return Impossible(Failure("graph.doors_between_floors", (), **facts))
