"""Networks on which the best player has more arcs than the plain one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from msgspec import structs

from latchwork.logic.network import Arc, Expert, KeyCost, Network, Step, named_by, passage_name
from latchwork.logic.prerequisites import LockId, Prerequisites
from latchwork.logic.requirements import ALWAYS, NEVER, Requirement, rewritten

T = TypeVar("T")


def with_expert(network: Network, item: str, rests: Iterable[int]) -> Network:
    """Divide the arcs of a network in which only the expert holds `item`."""

    def arcs(held: Requirement) -> list[Arc]:
        rules = {arc.needs for arc in network.arcs}
        left = {rule: rewritten(rule, lambda t: held if t.name == item else t) for rule in rules}
        changed = (structs.replace(arc, needs=left[arc.needs]) for arc in network.arcs)
        return [arc for arc in changed if arc.needs != NEVER]

    expert = Expert(arcs(ALWAYS), frozenset(rests) - {network.goal})
    return structs.replace(network, arcs=arcs(NEVER), expert=expert)


def for_expert(network: Network) -> Network:
    """The network of a player who is an expert all the way."""
    assert network.expert
    return structs.replace(network, arcs=network.expert.arcs, expert=None)


def expert_then_plain(network: Network) -> Network:
    """The expert's network, from which the player can pass to a plain copy, but never back.

    It has no trap just if the plain player can win from wherever the expert can get. The copy's
    places are numbered from `network.size` up, except for the goal.
    """
    assert network.expert

    def copy(place: int) -> int:
        return place if place == network.goal else place + network.size

    def twice(at: Mapping[int, T]) -> dict[int, T]:
        return {**at, **{copy(place): value for place, value in at.items()}}

    plain = (
        structs.replace(arc, source=copy(arc.source), target=copy(arc.target))
        for arc in network.arcs
    )
    changes = (Arc(place, copy(place)) for place in sorted(network.expert.rests))
    return structs.replace(
        network,
        size=2 * network.size,
        joins=[*network.joins, *((copy(a), copy(b)) for a, b in network.joins)],
        arcs=[*network.expert.arcs, *plain, *changes],
        gives=twice(network.gives),
        spots=twice({place: [*network.items_at(place)] for place in network.gives}),
        toggles=twice(network.toggles),
        expert=None,
    )


def on_own_places(network: Network, play: Sequence[Step]) -> list[Step]:
    """A play on `expert_then_plain(network)`, without the step between the copies."""
    own, here = [], network.start
    for step in play:
        if step.to != here + network.size:
            own.append(step._replace(to=step.to % network.size))
        here = step.to
    return own


def skipped_locks(network: Network, targets: Mapping[T, Sequence[int]]) -> Iterator[tuple[T, str]]:
    """The targets that the expert reaches without a lock that the plain player needs for them.

    Each target is given by its places, and comes with words for the first such lock.
    """
    if not network.expert:
        return
    doors = sorted({cost for arc in network.arcs for cost in arc.key_costs})
    single: list[str | KeyCost] = [*sorted(named_by(network.arcs)), *doors]
    locks: list[LockId] = [*single, frozenset(single)]
    plain, expert = Prerequisites(network, locks), Prerequisites(for_expert(network), locks)
    for target, places in targets.items():
        still = expert.needed(places)
        skipped = [lock for lock in plain.needed(places) if lock not in still]
        if skipped and plain.reaches(places):
            yield target, _words(skipped[0])


def _words(lock: LockId) -> str:
    if isinstance(lock, KeyCost):
        return f"opening {passage_name(lock.door)}"
    return repr(lock) if isinstance(lock, str) else "any item or switch"
