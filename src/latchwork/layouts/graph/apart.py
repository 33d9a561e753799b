"""What counting shows about `apart`, the least number of doors between two uses of a room."""

from collections.abc import Collection, Iterable
from math import ceil

from latchwork.errors import Failure, Impossible
from latchwork.graphs import neighbours, within
from latchwork.kit import ORDINARY, Template
from latchwork.layouts.graph.candidates import CandidateTable
from latchwork.layouts.graph.order import Neighbours
from latchwork.layouts.graph.placement_steps import PlacementSteps
from latchwork.layouts.graph.settings import CORRIDOR, MOST_CORRIDORS


def spread(nodes: Iterable[int], passages: int, beside: Neighbours) -> list[int]:
    """Those nodes, taken in order, that are at least some passages from all taken before.

    In a tree, taking the deepest nodes first gives the largest such choice.
    """
    taken, too_near = [], set[int]()
    for node in nodes:
        if node not in too_near:
            taken.append(node)
            too_near.update(other for other, _ in within(node, passages - 1, beside.__getitem__))
    return taken


def check_apart(steps: PlacementSteps, table: CandidateTable) -> None:
    """Raise `Impossible` if `apart` leaves a plan too few uses of its rooms."""
    skeleton, named = steps.skeleton, steps.undirected.named
    # A spanning tree has fewer shortcuts than the plan, so it has space for at least as many uses.
    tree = neighbours(len(steps.order), skeleton.parent.items())
    deepest_first = list(reversed(skeleton.depth))

    def most_uses(room: Template, nodes: Iterable[int]) -> int:
        suited = (node for node in nodes if room in steps.options[node].of_room)
        return min(room.max, len(spread(suited, _passages_apart(room, table), tree)))

    for room in table.candidates.limited:
        if room.min and room.apart > 1 and room.role != CORRIDOR:
            _check_minimum(room, most_uses(room, deepest_first))
    rooms_of = {options: frozenset(options.of_room) for options in steps.options}
    for rooms in dict.fromkeys(rooms_of.values()):
        if all(room.is_limited for room in rooms) and any(room.apart > 1 for room in rooms):
            nodes = [node for node in deepest_first if rooms_of[steps.options[node]] <= rooms]
            allowed = sum(most_uses(room, nodes) for room in rooms)
            if allowed < len(nodes):
                raise _too_few(named(sorted(nodes)), len(nodes), allowed, rooms)
    most_passages = max(map(len, steps.undirected.neighbours))
    _check_corridors(most_passages, table)


def check_planned_apart(nodes: int, ordinary: int, table: CandidateTable) -> None:
    """The same for every plan of some `nodes`, of which at least some are `ordinary`."""
    rooms = table.pool(ORDINARY)
    # The start has up to four branches. The goal and loot rooms are dead ends, and divide nothing.
    joined = ceil(ordinary / 4) if table.kit.of_role("start") else ordinary + 1
    if joined == nodes - 1 and not table.kit.of_role("goal"):
        joined = nodes
    # Any N nodes that hang together are fewer than N passages from each other.
    needed = len(rooms) + 1
    if needed <= joined and all(_passages_apart(room, table) >= needed for room in rooms):
        raise _too_few(f"any {needed} joined nodes", needed, len(rooms), rooms)
    for room in table.candidates.limited:
        passages = _passages_apart(room, table)
        if passages > 1 and room.role != CORRIDOR:
            # Each use has the nodes within half that distance to itself. A node joins at most four.
            most = max(1, nodes // ceil(passages / 2)) if passages > 2 else (3 * nodes + 1) // 4
            _check_minimum(room, most)
    _check_corridors(min(2, nodes - 1), table)


def _check_minimum(room: Template, most: int) -> None:
    if most < room.min:
        facts = {"min": room.min, "apart": room.apart, "most": most}
        raise Impossible(Failure("graph.min_too_close", [room.name], **facts))


def _check_corridors(passages: int, table: CandidateTable) -> None:
    """The corridors at one node are two doors from each other."""
    rooms = table.pool(CORRIDOR)
    if table.least_corridors and len(rooms) < passages and all(room.apart > 2 for room in rooms):
        raise _too_few("the corridors at one node", passages, len(rooms), rooms)


def _passages_apart(room: Template, table: CandidateTable) -> int:
    """The fewest passages between two uses, if each has as many corridors as it can."""
    return ceil(
        room.apart / (1 + MOST_CORRIDORS if table.has_corridors else table.doors_in_a_passage)
    )


def _too_few(who: str, needed: int, allowed: int, rooms: Collection[Template]) -> Impossible:
    names = sorted(room.name for room in rooms)
    return Impossible(
        Failure("graph.too_few_apart", names, who=who, needed=needed, allowed=allowed)
    )
