"""Growing the rooms that lie off the way to the goal."""

from collections.abc import Callable, Iterator, Sequence

from latchwork.chance import Chance
from latchwork.kit import ORDINARY
from latchwork.layouts.grid.growth import GrowthBias
from latchwork.layouts.grid.parts import Part
from latchwork.layouts.grid.room_growth import RoomGrowth
from latchwork.planning.special_placement import harmless_doors

RoomPort = tuple[int, int]


class Branches:
    """Attaches rooms to any but the `closed` ones, and deeper than the `goal` only if it must.

    The rooms up to the goal are the way to it, so its number is also its depth.
    """

    def __init__(self, growth: RoomGrowth, closed: set[int], goal: int, chance: Chance) -> None:
        self._growth, self._tree, self._chance = growth, growth.tree, chance
        self._closed, self._goal = closed, goal
        self._frontier: list[RoomPort] = []
        self._put_off: list[RoomPort] = []
        self._seen = self._oldest = 0

    def grow(self, rooms: int, bias: GrowthBias) -> None:
        """Go on until the tree has N rooms, or no other can be attached."""
        tree, growth, chance, frontier = self._tree, self._growth, self._chance, self._frontier
        while len(tree.cell) < rooms:
            while self._seen < len(tree.cell):
                is_deep = growth.depth[self._seen] >= self._goal
                (self._put_off if is_deep else frontier).extend(self._exits(self._seen))
                self._seen += 1
            if (oldest := self._oldest) < len(frontier):
                is_star = bias.star and chance.happens(bias.star)
                drawn = oldest if is_star else oldest + chance.below(len(frontier) - oldest)
                (parent, port), frontier[drawn] = frontier[drawn], frontier[oldest]
                self._oldest += 1
                must_branch = bias.branching and chance.happens(bias.branching)
                if must_branch and tree.ports[parent].bit_count() == 1:
                    self._put_off.append((parent, port))
                else:
                    growth.attach(parent, port)
            elif self._put_off:
                growth.attach(*self._put_off.pop(chance.below(len(self._put_off))))
            else:
                return

    def begin_again(self) -> None:
        """Let `grow` try every port once more."""
        self._seen = 0

    def add_row(self, roles: Sequence[str], suits: Callable[[int], bool], *, closed: bool) -> bool:
        """Attach rooms of some roles, each to the one before, at a place that `suits` each."""
        first = len(self._tree.cell)
        exits = [each for room in range(first) for each in self._exits(room)]
        if not self._add_row(roles, exits, suits):
            return False
        self._closed.update(room for room in self._growth.roles if closed and room >= first)
        return True

    def begin_part(self, part: Part) -> bool:
        """Attach the first room of a part that the way to the goal does not pass."""
        growth, first = self._growth, len(self._tree.cell)
        rooms = (room for room in range(first) if growth.part[room].floor == part.floor)
        exits = [each for room in rooms for each in self._exits(room)]
        return self._add_row([ORDINARY], exits, bool, part)

    def may_open(self, room: int, doors: int) -> bool:
        """Whether a room could get N more doors, which would not bring the goal nearer."""
        tree, part = self._tree, self._growth.part
        touching = dict.fromkeys(other for _, other in tree.touching(room))
        others = [o for o in touching if o not in self._closed and part[o] == part[room]]
        if len(others) < doors:
            return False
        depth = self._growth.depth
        limits = [(tree.distances(self._goal), depth[self._goal])]
        return harmless_doors(room, others, doors, depth, limits) is not None

    def surround(self, room: int) -> Iterator[None]:
        """Grow rooms that touch one, from other rooms. It yields after each."""
        tree = self._tree
        beside = {tree.cell[room] + step for _, step in tree.exits[room]}
        near = {tree.number_at.get(at + step, room) for at in beside for step in tree.steps[:4]}
        exits = [each for other in sorted(near - {room}) for each in self._exits(other)]
        for parent, port in self._chance.shuffled(exits):
            if tree.cell[parent] + tree.steps[port] in beside and self._growth.attach(parent, port):
                yield

    def _add_row(
        self,
        roles: Sequence[str],
        exits: list[RoomPort],
        suits: Callable[[int], bool],
        part: Part | None = None,
    ) -> bool:
        growth, room = self._growth, len(self._tree.cell)
        for parent, port in self._chance.shuffled(exits):
            if not growth.add(parent, port, part or growth.part[parent], roles[0]):
                continue
            if (
                suits(room)
                and (len(roles) == 1 or self._add_row(roles[1:], self._exits(room), suits))
                and growth.make_fillable(parent)
                and growth.make_fillable(room)
            ):
                return True
            while len(self._tree.cell) > room:
                growth.detach()
        return False

    def _exits(self, room: int) -> list[RoomPort]:
        tree = self._tree
        at, exits, status = tree.cell[room], tree.exits[room], tree.status
        if room in self._closed:
            return []
        return [(room, port) for port, step in exits if status[at + step]]
