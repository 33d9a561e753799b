"""The reasons for which no seed could lay a plan out, all found without searching."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from latchwork.errors import Impossible
from latchwork.geometry import STEP
from latchwork.kit import ORDINARY, Template
from latchwork.layouts.graph.candidates import CandidateList, NodeCandidates
from latchwork.layouts.graph.node_requirements import NodeRequirements
from latchwork.layouts.graph.placement_steps import PlacementSteps
from latchwork.layouts.graph.room_matching import fittings, objection
from latchwork.layouts.graph.settings import CORRIDOR
from latchwork.layouts.graph.undirected_plan import UndirectedPlan
from latchwork.phrases import listing, quantity, suggestion
from latchwork.placement.spatial_index import Bounds

_FEWEST_LOOPS_TO_CROSS = 4


def check_flat(undirected: UndirectedPlan) -> None:
    """Raise `Impossible` if the passages cannot all lie on one floor without crossing."""
    if len(undirected.passages) - len(undirected.names) + 1 < _FEWEST_LOOPS_TO_CROSS:
        return
    import networkx

    graph = networkx.k_core(networkx.Graph([passage[:2] for passage in undirected.passages]), 2)
    if not networkx.is_planar(graph):
        # Naming the knot takes a test for each passage, so first find a part that holds it.
        nodes, size = list(networkx.bfs_tree(graph, min(graph))), 8
        while networkx.is_planar(part := graph.subgraph(nodes[:size])):
            size += size // 2
        knot = networkx.check_planarity(part, counterexample=True)[1]
        corners = sorted(node for node, passages in knot.degree if passages > 2)
        raise Impossible(
            f"plan: it is not planar: the ways between {undirected.named(corners)} cannot all lie "
            "on one floor without crossing"
        )


def check_casting(jobs: PlacementSteps, candidates: NodeCandidates) -> None:
    """Raise `Impossible` unless each node has a room, and each passage doors that match."""
    undirected = jobs.undirected
    for name, part in zip(undirected.names, jobs.parts, strict=True):
        check_part(f"the node {name!r}", part, candidates)
    for job in jobs.order:
        for join in job.joins:
            ends = [
                (jobs.candidate_lists[join.host], join.host_way),
                (job.candidate_list, join.way),
            ]
            matched = _match(*ends)
            if join.least and (corridors := join.corridors):
                matched = _match(ends[0], (corridors, 0)) and _match((corridors, 1), ends[1])
            if not matched:
                raise _mismatch(undirected, (join.host, job.step.node), ends, join.corridors)


def check_part(who: str, part: NodeRequirements, candidates: NodeCandidates) -> None:
    """Raise `Impossible`, with what is wrong with each room, if none can play a part."""
    if any(offer.pieces for offer in candidates.candidate_list(part).choices):
        return
    pool = candidates.pool(part.role)
    if not pool:
        ordinary = "" if part.role in (ORDINARY, CORRIDOR) else f" {part.role!r}, or"
        role = repr(CORRIDOR) if part.role == CORRIDOR else "none"
        raise Impossible(f"{who} needs a room whose role is{ordinary} {role}, and there is none")
    known = {tag for template in pool for tag in template.tags}
    for tag in part.tags:
        if tag not in known:
            raise Impossible(f"no room for {who} has the tag {tag!r}{suggestion(tag, known)}")
    rooms = defaultdict(list)
    for template in pool:
        rooms[_why_not(template, part, candidates)].append(template.name)
    reasons = "".join(f"\n  {listing(names)}: {why}" for why, names in rooms.items())
    passages = quantity(len(part.ways), "passage")
    raise Impossible(f"no room can be {who}, with {passages}{reasons}")


def check_area(choices: Iterable[Iterable[Template]], bounds: Bounds | None) -> None:
    """Raise `Impossible` if the smallest rooms that would do overflow the bounds."""
    if bounds:
        area = cache(_area)
        least = sum(min(map(area, templates)) for templates in choices)
        if least > bounds[0] * bounds[1]:
            raise Impossible(
                f"graph.bounds: the rooms take at least {least:,} tiles, "
                f"and {bounds[0]}×{bounds[1]} holds {bounds[0] * bounds[1]:,}"
            )


def check_parity(jobs: PlacementSteps) -> None:
    """Raise `Impossible` for a loop of odd length among rooms that can only form a grid."""
    looped = [job for job in jobs.order if job.step.looped]
    if any(join.corridors for job in looped for join in job.joins):
        return
    if loop := _odd_loop(jobs.undirected.neighbours):
        templates = list({t: None for node in loop for t in jobs.candidate_lists[node].of_template})
        if _are_cells(templates):
            raise Impossible(
                f"plan: the loop through {jobs.undirected.named(loop, 12)} has an odd number of "
                f"rooms, {len(loop)}, but {listing(t.name for t in templates)} can only lie in a "
                "grid, where every loop is even; add a node, corridors, or rooms of other sizes"
            )


def why_unused(template: Template, jobs: PlacementSteps, candidates: NodeCandidates) -> str:
    """Why no node or passage of a plan can take a room."""
    parts = [part for part in dict.fromkeys(jobs.parts) if template in candidates.pool(part.role)]
    if template.role == CORRIDOR and not parts:
        return 'no passage can take it, or graph.corridors is "never"'
    if not parts:
        return f"no node of the plan has the role {template.role!r}"
    reasons = dict.fromkeys(_why_not(template, part, candidates) for part in parts)
    return f"it suits no node of the plan: {'; '.join(reasons)}"


def _why_not(template: Template, part: NodeRequirements, candidates: NodeCandidates) -> str:
    if why := objection(template, part):
        return why
    if not any(map(candidates.within_bounds, template.variants)):
        return "larger than graph.bounds"
    if any(fittings(template, part)):
        return "no floor in reach for all that must be put there"
    return "the inside, or one-way doors, keep the player from coming and going as planned"


def _match(first: tuple[CandidateList, int], second: tuple[CandidateList, int]) -> bool:
    return not first[0].mates(first[1]).isdisjoint(second[0].fits(second[1]))


def _mismatch(
    undirected: UndirectedPlan,
    nodes: Sequence[int],
    ends: Sequence[tuple[CandidateList, int]],
    corridors: CandidateList | None,
) -> Impossible:
    def doors(candidate_list: CandidateList, way: int) -> str:
        found = {
            f"{offer.template.name}'s {door}": None
            for offer in candidate_list.choices
            for door in offer.template.doors
            if door.bit & offer.fitting.doorways[way]
        }
        return listing(found, 5) or "none that leads the right way"

    lines = [f"no doors match to join {undirected.named(sorted(nodes))}"]
    lines += (
        f"  {undirected.names[n]!r} has {doors(*end)}" for n, end in zip(nodes, ends, strict=True)
    )
    if corridors:
        lines.append(f"  the corridors have {doors(corridors, 0)}")
    return Impossible("\n".join(lines))


def _area(template: Template) -> int:
    """The tiles that a room takes, less the walls that it may share to its right and below."""
    mask = template.drawing.mask
    if template.rules.shared:
        mask = mask[1:, 1:] & mask[:-1, 1:] & mask[1:, :-1] & mask[:-1, :-1]
    return int(mask.sum())


def _odd_loop(neighbours: Sequence[Sequence[int]]) -> list[int]:
    parent, depth, queue = {0: 0}, {0: 0}, [0]
    for node in queue:
        for other in neighbours[node]:
            if other not in depth:
                parent[other], depth[other] = node, depth[node] + 1
                queue.append(other)
            elif depth[other] == depth[node]:
                left, right = [node], [other]
                while left[-1] != right[-1]:
                    left.append(parent[left[-1]])
                    right.append(parent[right[-1]])
                return left[::-1] + right[:-1]
    return []


def _are_cells(templates: Sequence[Template]) -> bool:
    """Whether any two of these rooms that join are one cell apart, straight across or down."""
    size, along = (templates[0].drawn.width, templates[0].drawn.height), dict[str, int]()
    for variant in (variant for template in templates for variant in template.variants):
        if (variant.width, variant.height) != size:
            return False
        for door in variant.doors:
            dx, dy = STEP[door.side]
            at = door.y if dx else door.x
            inset = 0 <= door.x + dx < size[0] and 0 <= door.y + dy < size[1]
            if (
                door.slide
                or inset
                or {along.setdefault(f, at) for f in (door.fit, door.mate)} != {at}
            ):
                return False
    return True
