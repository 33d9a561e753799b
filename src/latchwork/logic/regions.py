"""Regions: places that are one to the player, who can go from any of them to any other."""

from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Mapping
from typing import NamedTuple, TypeVar

from latchwork.logic.network import Arc, Network
from latchwork.logic.requirements import ALWAYS

T = TypeVar("T")


class Regions(NamedTuple):
    """The region `of` each place, named by one of its places, and the arcs that still matter."""

    of: list[int]
    leaving: Mapping[int, Collection[Arc]]


def join_up(network: Network, apart: Container[int]) -> tuple[list[int], int, list[Arc]]:
    """Union-find over the joins, leaving alone the places that stay `apart`.

    Gives each place's parent (never above its own number), the number of pieces, and the joins
    that touch a place apart, as arcs. Every generated level runs this, so the finds are inline.
    """
    pieces = network.size
    parents = list(range(pieces))
    rest: list[Arc] = []
    for a, b in network.joins:
        if a in apart or b in apart:
            rest += Arc(a, b), Arc(b, a)
            continue
        while (above := parents[a]) != a:
            parents[a] = a = parents[above]
        while (above := parents[b]) != b:
            parents[b] = b = parents[above]
        if a < b:
            parents[b] = a
            pieces -= 1
        elif b < a:
            parents[a] = b
            pieces -= 1
    return parents, pieces, rest


def regions(parents: list[int], arcs: Collection[Arc], apart: Container[int]) -> Regions:
    """Merge the joined pieces that free arcs tie into a loop."""
    for place, above in enumerate(parents):
        parents[place] = parents[above]
    free = defaultdict(list)
    for arc in arcs:
        if arc.needs is ALWAYS and not arc.toll and arc.source not in apart:
            free[parents[arc.source]].append(parents[arc.target])
    leaders = loops(free)
    of = list(map(leaders.get, parents, parents))
    distinct: dict[int, dict[object, Arc]] = defaultdict(dict)
    for arc in arcs:
        source, target = of[arc.source], of[arc.target]
        if source != target or arc.toll:  # a door within a region still eats a key
            distinct[source].setdefault((target, arc.needs, arc.toll), arc)
    return Regions(of, {source: ways.values() for source, ways in distinct.items()})


def reached(sources: Iterable[T], onward: Callable[[T], Iterable[T]]) -> set[T]:
    """Some vertices and all that they lead to."""
    todo = list(sources)
    found = set(todo)
    for vertex in todo:
        for other in onward(vertex):
            if other not in found:
                found.add(other)
                todo.append(other)
    return found


def loops(onward: Mapping[int, Iterable[int]]) -> dict[int, int]:
    """Each vertex's strongly connected component, named by one member (Gabow's method)."""
    leaders: dict[int, int] = {}
    depths: dict[int, int] = {}
    path: list[int] = []
    roots: list[int] = []
    walk = [(-1, iter(onward))]
    while walk:
        vertex, targets = walk[-1]
        for target in targets:
            if target not in depths:
                depths[target] = len(path)
                roots.append(len(path))
                path.append(target)
                walk.append((target, iter(onward.get(target, ()))))
                break
            if target not in leaders:
                while roots[-1] > depths[target]:
                    roots.pop()
        else:
            walk.pop()
            if roots and roots[-1] == depths[vertex]:
                while len(path) > depths[vertex]:
                    leaders[path.pop()] = vertex
                roots.pop()
    return leaders
