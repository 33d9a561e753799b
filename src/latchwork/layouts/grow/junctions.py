"""Placing a room so that its doors meet several open exits at once, to make a loop on purpose."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from latchwork.geometry import Point
from latchwork.kit import Doorway, Variant
from latchwork.layouts.grow.entries import RoomEntry, Use
from latchwork.layouts.grow.grown_room import GrownRoom, Meeting
from latchwork.layouts.grow.loops import LoopJoiner
from latchwork.layouts.grow.tree import GrownTree

_EXITS_NEAR, _VARIANTS_TRIED, _PLACES_TRIED = 14, 6, 12
_WORK_FOR_AN_EXIT = 4

OpenExit = tuple[GrownRoom, Doorway]


class Contact(NamedTuple):
    """An exit of a `room` that a doorway of a new room meets, `offset` tiles along the wall."""

    room: GrownRoom
    door: Doorway
    own: Doorway
    offset: int


Choose = Callable[[Sequence[Contact]], Sequence[Contact]]
"""Gives the contacts at one place that are to become doors, the parent's first; or none."""


def free_exits(tree: GrownTree) -> list[OpenExit]:
    """The exits outside the paths that have no dead end reserved."""
    exits = tree.exits_off_paths()
    return [(room, door) for room, door in exits if not (room.reserved and door in room.reserved)]


def place_junction(
    tree: GrownTree, role: str, near: OpenExit, exits: Sequence[OpenExit], choose: Choose
) -> GrownRoom | None:
    """A room near one of the `exits`, at the place where the most doors are chosen.

    It has the first of those doors. It has each other one unless a rule forbids that.
    """
    room, door = near
    area = tree.area_after(room, role)
    entries = tree.options(door, role, Use.TREE, room.depth + 1, area).choices
    variants = tree.chance.sample(
        dict.fromkeys(entry.variant for entry in entries), _VARIANTS_TRIED
    )
    exits = sorted(exits, key=partial(_steps_between, _middle(near)))
    places = []
    for variant in variants:
        tree.attempt.budget -= _WORK_FOR_AN_EXIT * _EXITS_NEAR
        for place, contacts in _contacts(tree, variant, exits[:_EXITS_NEAR]).items():
            if (chosen := choose(contacts)) and tree.floor.fits(variant, *place):
                places.append((variant, place, chosen))
    places = tree.chance.shuffled(places)
    places.sort(key=lambda each: -len(each[2]))
    for variant, place, chosen in places[:_PLACES_TRIED]:
        if placed := _placed(tree, role, variant, place, chosen):
            return placed
    return None


def _middle(open_exit: OpenExit) -> Point:
    room, door = open_exit
    middle = door.openings[door.slide // 2]
    return room.x + middle.x, room.y + middle.y


def _steps_between(tile: Point, open_exit: OpenExit) -> int:
    x, y = _middle(open_exit)
    return abs(x - tile[0]) + abs(y - tile[1])


def _contacts(
    tree: GrownTree, variant: Variant, exits: Sequence[OpenExit]
) -> dict[Point, list[Contact]]:
    """For each top left at which a variant meets an exit, all that it meets there."""
    found: defaultdict[Point, list[Contact]] = defaultdict(list)
    for room, door in exits:
        (gap_x, gap_y), (along_x, along_y) = tree.floor.gaps[door.side], door.along
        for own in variant.doors:
            if own.fit == door.mate:
                x, y = room.x + door.x + gap_x - own.x, room.y + door.y + gap_y - own.y
                for offset in range(-own.slide, door.slide + 1):
                    place = x + offset * along_x, y + offset * along_y
                    found[place].append(Contact(room, door, own, offset))
    return found


def distinct(contacts: Sequence[Contact]) -> list[Contact]:
    """The first contact of each room and of each of the new room's doorways."""
    found: list[Contact] = []
    for contact in contacts:
        if all(c.room is not contact.room and c.own is not contact.own for c in found):
            found.append(contact)
    return found


def _placed(
    tree: GrownTree, role: str, variant: Variant, place: Point, contacts: Sequence[Contact]
) -> GrownRoom | None:
    first, *others = contacts
    parent, depth = first.room, first.room.depth + 1
    area = tree.area_after(parent, role)
    entry = next(_entries(tree, role, variant, contacts), None)
    if entry is None:
        return None
    (via, entrance), space = _openings(tree, first), tree.floor.add(variant, *place)
    at = parent.number, first.door.index
    room = GrownRoom(
        entry, *place, role, depth, parent.number, via, entrance, space, at, None, area
    )
    if not tree.put(room):
        return None
    joiner = LoopJoiner(tree)
    for contact in others:
        door, own = _openings(tree, contact)
        joiner.join(Meeting(contact.room, door, room, own))
    return room


def _entries(
    tree: GrownTree, role: str, variant: Variant, contacts: Sequence[Contact]
) -> Iterator[RoomEntry]:
    """The ways into a variant by the first contact from which the others can be used."""
    first, *others = contacts
    area = tree.area_after(first.room, role)
    options = tree.options(first.door, role, Use.TREE, first.room.depth + 1, area)
    for entry in options.of_room.get(variant.template, ()):
        if entry.entrance is first.own and all(contact.own in entry.exits for contact in others):
            yield entry


def _openings(tree: GrownTree, contact: Contact) -> tuple[Doorway, Doorway]:
    """One of the places at which two doorways overlap."""
    _, door, own, offset = contact
    least, most = max(0, offset), min(door.slide, offset + own.slide)
    slide = least + tree.chance.below(most - least + 1)
    return door.openings[slide], own.openings[slide - offset]
