"""Textbook algorithms on graphs. A graph is a function from a vertex to its successors.

These run for every level. Building a `networkx` graph would take longer than the search itself.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Generic, TypeVar, overload

T = TypeVar("T")
E = TypeVar("E")
K = TypeVar("K", bound=Hashable)
V = TypeVar("V", bound=Hashable)


def neighbours(size: int, pairs: Iterable[tuple[int, int]]) -> list[list[int]]:
    """Adjacency lists for `size` vertices, where each pair is an undirected edge."""
    beside: list[list[int]] = [[] for _ in range(size)]
    for a, b in pairs:
        beside[a].append(b)
        beside[b].append(a)
    return beside


def reached(sources: Iterable[T], onward: Callable[[T], Iterable[T]]) -> set[T]:
    """The sources and every vertex that can be reached from them."""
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
    """Each vertex at most `steps` edges from the source, with its distance, nearest first."""
    seen, todo = {source}, [(source, 0)]
    for vertex, distance in todo:
        yield vertex, distance
        for other in onward(vertex) if distance < steps else ():
            if other not in seen:
                seen.add(other)
                todo.append((other, distance + 1))


@overload
def shortest_path(
    source: T, target: T | Callable[[T], bool], onward: Callable[[T], Iterable[T]]
) -> list[T] | None: ...
@overload
def shortest_path(
    source: T,
    target: T | Callable[[T], bool],
    onward: Callable[[T], Iterable[E]],
    end: Callable[[E], T],
) -> list[E] | None: ...
def shortest_path(
    source: T,
    target: T | Callable[[T], bool],
    onward: Callable[[T], Iterable[Any]],
    end: Callable[[Any], T] | None = None,
) -> list[Any] | None:
    """A path with the fewest edges, by breadth-first search; `None` if there is no path.

    `target` is a vertex, or a test that accepts several. The path lists the vertices after
    `source`. For labelled edges, let `onward` give the edges and `end` say where an edge leads:
    the path then lists edges. Among equally short paths, the order of `onward` decides.
    """
    is_target = target if callable(target) else None
    if is_target(source) if is_target else source == target:
        return []
    came_from: dict[T, tuple[T, Any]] = {source: (source, None)}
    todo = [source]
    for vertex in todo:
        for edge in onward(vertex):
            other = end(edge) if end else edge
            if other not in came_from:
                came_from[other] = vertex, edge
                if is_target(other) if is_target else other == target:
                    return _edges_between(source, other, came_from)
                todo.append(other)
    return None


def _edges_between(source: T, vertex: T, came_from: Mapping[T, tuple[T, E]]) -> list[E]:
    path = []
    while vertex != source:
        vertex, edge = came_from[vertex]
        path.append(edge)
    return path[::-1]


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


class DisjointSets:
    """Union-find over the numbers below `size`. A set is named by its smallest member."""

    __slots__ = ("_parents", "count")

    def __init__(self, size: int, pairs: Iterable[tuple[int, int]] = ()) -> None:
        self._parents = list(range(size))
        self.count = size
        """The number of sets."""
        if pairs:
            self.join_all(pairs)

    def find(self, member: int) -> int:
        """The smallest member of this member's set."""
        parents = self._parents
        while (parent := parents[member]) != member:
            parents[member] = member = parents[parent]
        return member

    def join(self, a: int, b: int) -> bool:
        """Merge the sets of two members. False if they were in one set already."""
        before = self.count
        self.join_all(((a, b),))
        return self.count < before

    def join_all(
        self, pairs: Iterable[tuple[int, int]], separate: Container[int] = ()
    ) -> list[tuple[int, int]]:
        """Merge the sets of each pair. This is much faster than calling `join` for each.

        Pairs with a member in `separate` are skipped, and returned.
        """
        parents, count, skipped = self._parents, self.count, []
        for a, b in pairs:
            if separate and (a in separate or b in separate):
                skipped.append((a, b))
                continue
            # Path halving: each member on the way up is moved to its grandparent.
            while (parent := parents[a]) != a:
                parents[a] = a = parents[parent]
            while (parent := parents[b]) != b:
                parents[b] = b = parents[parent]
            if a < b:
                parents[b] = a
                count -= 1
            elif b < a:
                parents[a] = b
                count -= 1
        self.count = count
        return skipped

    def leaders(self) -> list[int]:
        """`find` for every number, in one pass."""
        parents = self._parents
        # A parent is never larger than its child, so it already points at the leader.
        for member, parent in enumerate(parents):
            parents[member] = parents[parent]
        return parents.copy()


class Matching(Generic[K, V]):
    """A maximum bipartite matching with capacities, built by augmenting paths.

    Each key is assigned one of its choices, and a choice goes to at most `capacity(choice)` keys.
    Earlier choices are preferred. `None` cannot be a choice.
    """

    def __init__(self, capacity: Callable[[V], int] = lambda _: 1) -> None:
        self._capacity = capacity
        self._holders: defaultdict[V, list[K]] = defaultdict(list)
        self.choices: dict[K, Sequence[V]] = {}
        self.assigned: dict[K, V] = {}

    def add(self, key: K, choices: Sequence[V]) -> list[K]:
        """Assign a choice to a new key, moving other keys if necessary, and return `[]`.

        If that is impossible, no assignment changes. The result is then the keys that compete,
        this one first: together, their choices have room for all of them but one.
        """
        self.choices[key] = choices
        wanted_by: dict[V, K] = {}
        queue = [key]
        for current in queue:
            for choice in self.choices[current]:
                if choice not in wanted_by:
                    wanted_by[choice] = current
                    if len(self._holders[choice]) < self._capacity(choice):
                        self._augment(choice, wanted_by)
                        return []
                    queue += self._holders[choice]
        return queue

    def _augment(self, choice: V, wanted_by: Mapping[V, K]) -> None:
        """Give a free choice to the key that wants it, then pass on what that key had."""
        while True:
            key = wanted_by[choice]
            released = self.assigned.get(key)
            self.assigned[key] = choice
            self._holders[choice].append(key)
            if released is None:
                return
            self._holders[released].remove(key)
            choice = released
