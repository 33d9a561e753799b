"""A lattice of several floors, each grown by itself, and the portals between its nodes.

The next floor begins under the far end of the last. Floors are kept `_APART` on one plane, so
that all else that adds to a lattice needs to know nothing of them.
"""

from collections.abc import Callable, Mapping, Sequence

from msgspec import structs

from latchwork.chance import Chance
from latchwork.geometry import Point, transforms
from latchwork.graphs import distances, neighbours
from latchwork.logic.plan import Plan, Via
from latchwork.planning.lattice import Lattice
from latchwork.planning.portal_pairs import PortalPairs, PortalSites, no_place_for_portal

_APART = 1 << 16


def share(total: int, floors: int, floor: int) -> int:
    """One floor's part of a number. What is left over goes to the lowest floors."""
    return (total + floor) // floors


def stack(floors: Sequence[Lattice], chance: Chance) -> Lattice:
    """One lattice of some floors, with stairs from the goal of each to the start of the next."""
    cells, edges, above = [*floors[0].cells], [*floors[0].edges], floors[0].cells
    for floor in floors[1:]:
        base, above = len(cells), _under(above, floor.cells, chance)
        cells += above
        edges += [(base - 1, base), *((base + a, base + b) for a, b in floor.edges)]
    return Lattice(cells, edges, 0, len(cells) - 1)


def _under(above: Sequence[Point], cells: Sequence[Point], chance: Chance) -> list[Point]:
    """Some cells, begun under the last of a floor's, and turned to lie under the most of them."""
    (x, y), taken = above[-1], set(above)
    turns = chance.shuffled(transforms(turn=True, mirror=True))
    turned = ([turn.point(cell, 1, 1) for cell in cells] for turn in turns)
    moved = ([(x + dx, y + dy) for dx, dy in each] for each in turned)
    best = max(moved, key=lambda each: len(taken.intersection(each)))
    return [(column + _APART, row) for column, row in best]


def with_further_portals(
    lattice: Lattice,
    kinds: Sequence[Via],
    least_depths: Callable[[int], Mapping[int, int]],
    chance: Chance,
) -> Lattice:
    """`least_depths` is given the goal's depth. Raises `Setback` if a portal finds no place."""
    cells, edges, drops = lattice.cells, [*lattice.edges], list[tuple[int, int]]()
    node_at, size = {cell: node for node, cell in enumerate(cells)}, len(cells)

    def below(node: int) -> list[int]:
        under = node_at.get((cells[node][0] + _APART, cells[node][1]))
        return [] if under is None else [under]

    depth = distances(lattice.start, neighbours(size, edges).__getitem__)[lattice.goal]
    hosts = [node for node in range(size) if node != lattice.goal and node not in lattice.roles]
    sites = PortalSites(hosts, (), below, least_depths(depth))
    pairs = PortalPairs(size, [*edges, *lattice.spare_edges], lattice.start, sites, chance)

    def may_drop(a: int, b: int) -> bool:
        """The planner puts no lock on a drop, so none may lead into another area or a role."""
        beside = [sum(edge) - b for edge in edges if b in edge]
        others = [a, *beside] if len(beside) == 1 else [a]
        areas = lattice.areas
        return all(areas.get(n) == areas.get(b) and n not in lattice.roles for n in others)

    portals: dict[tuple[int, int], Via] = {}
    for kind in kinds:
        if not (pair := pairs.add(kind, may_drop if kind == "pit" else lambda *_: True)):
            raise no_place_for_portal(kind, kinds)
        if pair.is_only_way:
            edges.remove(door := next(edge for edge in edges if pair.b in edge))
            drops.append((pair.b, sum(door) - pair.b))
        (drops if kind == "pit" else edges).append((pair.a, pair.b))
        portals[pair.a, pair.b] = portals[pair.b, pair.a] = kind
    return structs.replace(lattice, edges=edges, drops=drops, portals=portals)


def on_floors(plan: Plan, lattice: Lattice) -> tuple[Plan, list[Point]]:
    """The lattice's plan with each `floor` and `via`, and each node's cell within its floor."""
    floors = [(x + _APART // 2) // _APART for x, _ in lattice.cells]
    edges = []
    for edge in plan.edges:
        a, b = plan.numbers[edge.source], plan.numbers[edge.target]
        via = lattice.portals.get((a, b)) or ("stairs" if floors[a] != floors[b] else None)
        edges.append(structs.replace(edge, via=via, kind=None) if via else edge)
    nodes = [structs.replace(node, floor=n) for node, n in zip(plan.nodes, floors, strict=True)]
    cells = [(x - n * _APART, y) for (x, y), n in zip(lattice.cells, floors, strict=True)]
    return structs.replace(plan, nodes=nodes, edges=edges), cells
