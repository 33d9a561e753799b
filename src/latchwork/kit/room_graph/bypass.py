"""Taking places out of a graph, while all ways through them stay."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from latchwork.logic.network import Arc
from latchwork.logic.requirements import All, Requirement, all_of

Choices = list[frozenset[Requirement]]
"""Sets of requirements, of which any one is enough. None holds another."""


def bypassed(arcs: Iterable[Arc], kept: Collection[int]) -> tuple[list[Arc], set[int]]:
    """The arcs without the places that are only passed through, and those places.

    Such a place is not `kept`, and has a free way on, so nobody can be stuck in it.
    """
    onward: defaultdict[int, dict[int, Choices]] = defaultdict(dict)
    paid: list[Arc] = []
    for arc in arcs:
        if arc.key_cost:
            paid.append(arc)
        else:
            _offer(onward[arc.source].setdefault(arc.target, []), _parts(arc.needs))
    fixed = {*kept, *(end for arc in paid for end in (arc.source, arc.target))}
    gone = set()
    for place in sorted(onward.keys() - fixed):
        if [frozenset()] in onward[place].values():
            gone.add(place)
            _bypass(onward, place)
    return paid + [
        Arc(source, target, all_of(*sorted(parts, key=str)))
        for source, targets in onward.items()
        for target, choices in targets.items()
        for parts in choices
    ], gone


def _bypass(onward: dict[int, dict[int, Choices]], place: int) -> None:
    exits = onward.pop(place)
    for source, targets in onward.items():
        for way_in in targets.pop(place, ()):
            for target, ways_out in exits.items():
                for way_out in ways_out if target != source else ():
                    _offer(targets.setdefault(target, []), way_in | way_out)


def _offer(choices: Choices, new: frozenset[Requirement]) -> None:
    if not any(old <= new for old in choices):
        choices[:] = [*(old for old in choices if not new <= old), new]


def _parts(needs: Requirement) -> frozenset[Requirement]:
    return frozenset(needs.parts if isinstance(needs, All) else [needs])
