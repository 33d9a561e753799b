"""Growing the special rooms, and the second ways that `either` needs."""

from collections.abc import Mapping, Sequence

from latchwork.kit import ORDINARY
from latchwork.layouts.grow.entries import RoomEntry, Use
from latchwork.layouts.grow.grown_room import GrownRoom
from latchwork.layouts.grow.junctions import Contact, distinct, free_exits, place_junction
from latchwork.layouts.grow.tree import GrownTree
from latchwork.planning.special_placement import no_place_for
from latchwork.planning.structure import GOAL, Structure

_EXITS_TRIED, _JUNCTIONS_TRIED = 40, 6
_MOST_DOORS_SAVED = 2
"""By a second way. More would bring the goal too near."""


class SpecialGrowth:
    """`to_place` has a role for each special room, but for those that come `before` another."""

    def __init__(self, structure: Structure, counts: Mapping[str, int]) -> None:
        self._structure, self._special, self._counts = structure, structure.special, counts
        roles = [role for role in counts if not self._special[role].before]
        # Rooms that lead on go first, so that more can grow behind them.
        roles.sort(key=lambda role: (structure.ends_a_branch(role), self._doors(role) == 1))
        self.to_place = [role for role in roles for _ in range(counts[role])]
        self.before_goal = self._before(GOAL)

    def rooms_for(self, role: str) -> int:
        """The most core rooms that one special room takes: each door may need a new neighbour."""
        return len(self._before(role)) + self._doors(role)

    def place(self, tree: GrownTree, role: str) -> None:
        """Raises `Setback` if no exit takes the room."""
        if not (self._with_doors(tree, role) if self._doors(role) > 1 else self._row(tree, role)):
            rooms = [room.name for room in tree.index.candidates.of_role(role)]
            raise no_place_for(self._structure, role, rooms)

    def _doors(self, role: str) -> int:
        return self._special[role].touches or 1

    def _before(self, role: str) -> list[str]:
        return [each for each in self._structure.roles_before(role) if self._counts[each]]

    def _row(self, tree: GrownTree, role: str) -> bool:
        """A special room, after a room for each role that comes before it."""
        row, keep = [*reversed(self._before(role)), role], len(tree.rooms)
        last = Use.DEAD_END if self._structure.ends_a_branch(role) else Use.TREE
        uses = [Use.BRANCH, *[Use.PASSAGE] * (len(row) - 2), last][-len(row) :]
        exits = [
            (room, door)
            for room, door in tree.exits_off_paths()
            if all(self._special[r].suits_depth(room.depth + n) for n, r in enumerate(row, 1))
        ]
        for room, door in tree.chance.sample(exits, _EXITS_TRIED):
            doors = [door]
            for each, use in zip(row, uses, strict=True):
                grown = (tree.grow(room, d, each, use, "patient") for d in doors)
                if not (found := next(filter(None, grown), None)):
                    break
                room, entry = found, found.entry
                room.least_depth = (self._special[each].depth or (0, 0))[0]
                doors = [entry.to_goal] if entry.to_goal else tree.chance.shuffled(entry.exits)
            else:
                return True
            tree.undo(keep)
        return False

    def _with_doors(self, tree: GrownTree, role: str) -> bool:
        """A room that `touches` others. It meets as many as it can, and new rooms make the rest."""
        rule, doors = self._special[role], self._doors(role)

        def choose(contacts: Sequence[Contact]) -> Sequence[Contact]:
            first = min(contacts, key=lambda contact: contact.room.depth)
            if not rule.suits_depth(first.room.depth + 1):
                return ()
            others = (c for c in contacts if _is_no_shortcut(first.room, c.room, 2))
            return distinct([first, *others])[:doors]

        exits = free_exits(tree)
        suiting = [each for each in exits if rule.suits_depth(each[0].depth + 1)]
        # The oldest rooms have the most others around them.
        tries = tree.chance.sample(
            suiting[: len(suiting) // 2 + _JUNCTIONS_TRIED], _JUNCTIONS_TRIED
        )
        placed = (place_junction(tree, role, near, exits, choose) for near in tries)
        if not (room := next(filter(None, placed), None)):
            return False
        room.least_depth = (rule.depth or (0, 0))[0]
        while 1 + room.used.bit_count() < doors:
            if not _add_neighbour(tree, room):
                return False
        if room.entry.must_use & ~room.used:
            return False
        room.entry = RoomEntry(room.entry.variant, room.entry.entrance)
        return True


def _is_no_shortcut(room: GrownRoom, other: GrownRoom, doors: int) -> bool:
    """Whether a way of N doors between two rooms would stay in one area, and shorten no way."""
    return room.area is other.area and abs(room.depth - other.depth) <= doors


def _add_neighbour(tree: GrownTree, special: GrownRoom) -> bool:
    """An ordinary room with a door to a special one. It hangs on another, so it needs no secret."""

    def choose(contacts: Sequence[Contact]) -> Sequence[Contact]:
        own = [contact for contact in contacts if contact.room is special]
        parents = [
            contact
            for contact in contacts
            if own and contact.room is not special and contact.own is not own[0].own
            if _is_no_shortcut(contact.room, special, 2)
        ]
        return [parents[0], own[0]] if parents else ()

    exits, used = free_exits(tree), special.used
    own_exits = tree.chance.shuffled([each for each in exits if each[0] is special])
    placed = (place_junction(tree, ORDINARY, near, exits, choose) for near in own_exits)
    return any(placed) and special.used != used


def add_second_way(tree: GrownTree, goal: GrownRoom, part_of_the_way: float) -> bool:
    """An ordinary room that makes a loop past one room of the way to the goal, if one fits."""
    route = [goal]
    while route[-1].parent >= 0:
        route.append(tree.rooms[route[-1].parent])
    # Where each room's branch leaves the way to the goal.
    fork = {room: number for number, room in enumerate(reversed(route))}
    for room in tree.rooms:
        fork.setdefault(room, fork.get(tree.rooms[room.parent], 0))

    def choose(contacts: Sequence[Contact]) -> Sequence[Contact]:
        if len(contacts) < 2:
            return ()
        first, last = (pick(contacts, key=lambda c: fork[c.room]) for pick in (min, max))
        is_shortcut = last.room.depth > first.room.depth + _MOST_DOORS_SAVED + 2
        passes_a_room = fork[first.room] + 1 < fork[last.room] and first.own is not last.own
        return [first, last] if passes_a_room and not is_shortcut else ()

    exits, middle = free_exits(tree), part_of_the_way * (len(route) - 2)
    nearest = sorted(
        exits, key=lambda each: abs(fork[each[0]] - middle) + 2 * tree.chance.fraction()
    )
    loops = len(tree.loops)
    tries = nearest[: 2 * _JUNCTIONS_TRIED]
    placed = (place_junction(tree, ORDINARY, near, exits, choose) for near in tries)
    return any(placed) and len(tree.loops) > loops
