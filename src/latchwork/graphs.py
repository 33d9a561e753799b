"""Walks over a graph of any kind, given as where each vertex leads.

These run for every level, where to build a graph for `networkx` would cost more than the walk.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

T = TypeVar("T")


def neighbours(size: int, pairs: Iterable[tuple[int, int]]) -> list[list[int]]:
    """For each of so many vertices, those that it is paired with."""
    beside: list[list[int]] = [[] for _ in range(size)]
    for a, b in pairs:
        beside[a].append(b)
        beside[b].append(a)
    return beside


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


def distances(
    source: T, onward: Callable[[T], Iterable[T]], most: int = sys.maxsize
) -> dict[T, int]:
    """The fewest steps to each vertex that can be reached, nearest first.

    It stops soon after `most` have been found.
    """
    found, todo = {source: 0}, [source]
    for vertex in todo:
        if len(found) > most:
            break
        for other in onward(vertex):
            if other not in found:
                found[other] = found[vertex] + 1
                todo.append(other)
    return found


def within(source: T, steps: int, onward: Callable[[T], Iterable[T]]) -> Iterator[tuple[T, int]]:
    """Each vertex that is at most some steps from a source, with its distance, nearest first."""
    seen, todo = {source}, [(source, 0)]
    for vertex, distance in todo:
        yield vertex, distance
        for other in onward(vertex) if distance < steps else ():
            if other not in seen:
                seen.add(other)
                todo.append((other, distance + 1))


def shortest_path(source: T, target: T, onward: Callable[[T], Iterable[T]]) -> list[T] | None:
    """The vertices after `source`, up to and with `target`; `None` if no way leads there."""
    came_from, todo = {source: source}, [source]
    for vertex in todo:
        if target in came_from:
            path = []
            while target != source:
                path.append(target)
                target = came_from[target]
            return path[::-1]
        for other in onward(vertex):
            if other not in came_from:
                came_from[other] = vertex
                todo.append(other)
    return None


def strong_components(onward: Mapping[int, Iterable[int]]) -> dict[int, int]:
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
