"""Where a plan's nodes go in its picture: in rows, by their distance from the start.

With that distance an edge joins one row to the next or stays in its row, so no edge has to find
its way past a row of nodes. All is in whole numbers, which every machine rounds alike.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise

from latchwork.graphs import distances
from latchwork.logic.plan import Plan

NodeNeighbours = Mapping[str, Sequence[str]]
_ORDERINGS, _SETTLINGS = 6, 24


def rows_of(plan: Plan, widths: Mapping[str, int]) -> tuple[list[list[str]], dict[str, int]]:
    """The rows, each from left to right, and the middle of each node. The leftmost edge is 0."""
    near: dict[str, list[str]] = {node.id: [] for node in plan.nodes}
    for a, b in dict.fromkeys(tuple(sorted((e.source, e.target))) for e in plan.edges):
        if a != b:
            near[a].append(b)
            near[b].append(a)
    rows = _untangled(_by_distance(plan.start, near), near)
    middles: dict[str, int] = {}
    for row in rows:
        middles |= _spaced(row, [0] * len(row), widths)
    for turn in range(_SETTLINGS):
        for row in rows[:: -1 if turn % 2 else 1]:
            pulls = ([middles[other] for other in near[name] or [name]] for name in row)
            middles |= _spaced(row, [sum(pull) // len(pull) for pull in pulls], widths)
    left = min(middles[name] - widths[name] // 2 for name in middles)
    return rows, {name: middle - left for name, middle in middles.items()}


def _by_distance(start: str, near: NodeNeighbours) -> list[list[str]]:
    """Parts that nothing joins to the start stand beside it, from the top row down."""
    rows: list[list[str]] = []
    seen: set[str] = set()
    for root in (start, *near):
        if root in seen:
            continue
        for name, depth in distances(root, near.__getitem__).items():
            if depth == len(rows):
                rows.append([])
            rows[depth].append(name)
            seen.add(name)
    return rows


def _untangled(rows: list[list[str]], near: NodeNeighbours) -> list[list[str]]:
    """Sort each row by where its neighbours are, up and down by turns; keep the least tangled."""
    best, least = rows, _crossings(rows, near)
    for _ in range(_ORDERINGS if least else 0):
        for _ in ("up", "down"):
            rows = list(accumulate(rows[::-1], lambda last, row: _following(last, row, near)))
        if (tangle := _crossings(rows, near)) < least:
            best, least = rows, tangle
    return best


def _following(last: list[str], row: list[str], near: NodeNeighbours) -> list[str]:
    """A row in the order of its neighbours in the last one. Those that have none do not move."""
    places = {name: place for place, name in enumerate(last)}
    linked = {name: [places[other] for other in near[name] if other in places] for name in row}
    means = {name: Fraction(sum(at), len(at)) for name, at in linked.items() if at}
    # Two nodes joined within the row are drawn toward each other.
    pulls = {
        name: [mean, *(means[o] for o in near[name] if o in means)] for name, mean in means.items()
    }
    moved = iter(sorted(means, key=lambda name: (means[name], sum(pulls[name]) / len(pulls[name]))))
    return [next(moved) if name in means else name for name in row]


def _crossings(rows: list[list[str]], near: NodeNeighbours) -> int:
    """Roughly the crossings: how far edges are out of order, and the nodes that they arch over."""
    tangle = 0
    for row, below in pairwise([*rows, []]):
        here, there = ({name: place for place, name in enumerate(r)} for r in (row, below))
        ends = [end for name in row for end in sorted(there[o] for o in near[name] if o in there)]
        tangle += sum(abs(a - b) for a, b in zip(ends, sorted(ends), strict=True))
        tangle += sum(abs(here[a] - here[b]) - 1 for a in row for b in near[a] if b in here)
    return tangle


def _spaced(row: list[str], wishes: list[int], widths: Mapping[str, int]) -> dict[str, int]:
    """The middles nearest to the wishes that keep the order and do not overlap.

    Nodes that would collide are pooled, and the pool goes to the mean of their wishes.
    """
    offsets = list(accumulate(((widths[a] + widths[b]) // 2 for a, b in pairwise(row)), initial=0))
    pools: list[tuple[int, int]] = []
    for wish, offset in zip(wishes, offsets, strict=True):
        total, count = wish - offset, 1
        while pools and pools[-1][0] * count > total * pools[-1][1]:
            earlier_total, earlier_count = pools.pop()
            total, count = total + earlier_total, count + earlier_count
        pools.append((total, count))
    shifts = (total // count for total, count in pools for _ in range(count))
    return {name: at + shift for name, at, shift in zip(row, offsets, shifts, strict=True)}
