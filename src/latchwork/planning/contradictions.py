"""Wishes for locks and items that no level of any shape could meet together."""

from collections.abc import Iterator
from itertools import pairwise

from latchwork.errors import Failure, Impossible
from latchwork.logic.requirements import (
    ALWAYS,
    Has,
    Requirement,
    all_of,
    may_be_met,
    names_of,
)
from latchwork.planning.progression import MAX_COUNT
from latchwork.planning.structure import GOAL
from latchwork.planning.wishes import Wishes


def check_wishes(wishes: Wishes) -> None:
    """Raise `Impossible` if an item could never lie where it is wanted."""
    if wishes.is_directed:
        for failure in (*_unfit_roles(wishes), *_out_of_reach(wishes), *_out_of_order(wishes)):
            raise Impossible(failure)


def _unfit_roles(wishes: Wishes) -> Iterator[Failure]:
    progression, structure = wishes.progression, wishes.structure
    needed = {*progression.abilities, *progression.either_items, *progression.switch_names}
    for name, role in wishes.found_in.items():
        facts = {"key": wishes.key_of(name), "name": name, "role": role}
        if name in needed and role in progression.never_in:
            yield Failure("planning.home_is_barred", (), **facts)
        if name in needed and role in wishes.touching:
            yield Failure("planning.home_is_off_the_way", (), **facts)
        is_placed = name in needed or name in progression.optional or name in progression.rewards
        is_sure = role not in structure.special or (
            structure.is_certain(role) and structure.count_range(role)[0]
        )
        if is_placed and not is_sure:
            yield Failure("planning.home_may_be_missing", (), **facts)


def _out_of_reach(wishes: Wishes) -> Iterator[Failure]:
    """Collect whatever the locks on its own room and area allow, and see what is left."""
    progression = wishes.progression
    guards: dict[str, list[Requirement]] = {name: [] for name in wishes.housed}
    for name, role in wishes.found_in.items():
        guards[name].append(wishes.needs_by_role.get(role, ALWAYS))
    for name, [area, *others] in wishes.held_by.items():
        guards[name].append(ALWAYS if others else wishes.entries.get(area, ALWAYS))
    for before, name in pairwise(progression.abilities if progression.order == "given" else ()):
        guards.setdefault(name, []).append(Has(before))
    left = {name: all_of(*parts) for name, parts in guards.items()}
    named = {name for needs in left.values() for name in names_of(needs)}
    while True:
        held = dict.fromkeys(named - left.keys(), MAX_COUNT)
        locked = {name: needs for name, needs in left.items() if not may_be_met(needs, held)}
        if len(locked) == len(left):
            break
        left = locked
    for name in (name for name in wishes.housed if name in left):
        key, needs = wishes.key_of(name), left[name]
        yield Failure("planning.home_is_locked", key=key, name=name, needs=needs)


def _out_of_order(wishes: Wishes) -> Iterator[Failure]:
    """In a given order, each ability guards the next."""
    progression, found_in = wishes.progression, wishes.found_in
    for before, name in pairwise(progression.abilities if progression.order == "given" else ()):
        locked = {role for role, needs in wishes.needs_by_role.items() if before in names_of(needs)}
        if locked == {GOAL} and not any(before in names_of(e) for e in wishes.entries.values()):
            yield Failure("planning.guards_only_goal", before=before, name=name)
        role = found_in.get(name, "")
        is_single = role in wishes.structure.special and wishes.structure.count_range(role)[1] == 1
        if is_single and found_in.get(before) == role:
            yield Failure("planning.one_room_for_two", before=before, name=name, role=role)
