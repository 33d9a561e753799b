"""How a plan or level feels to play, in numbers taken from a winning play."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from latchwork.logic.network import Arc, KeyCost, Network, Step
from latchwork.logic.requirements import names_of


class Shape(NamedTuple):
    """Two shares, from 0 to 1.

    `linearity`: of the locks that the play opens, those that stand on its way through to the goal
    and not on a detour. It is 1 where there are no locks.
    `backtracking`: of the play's steps, those into a place where it has been before.
    """

    linearity: float
    backtracking: float


def shape(network: Network, play: Sequence[Step]) -> Shape:
    """The measures of a winning play, such as the prover's `walkthrough`."""
    places = [network.start, *(step.to for step in play if not step.toggle)]
    arcs = {(arc.source, arc.target): arc for arc in network.arcs}
    opened = _locks(places, arcs)
    return Shape(
        len(_locks(_without_detours(places), arcs)) / len(opened) if opened else 1.0,
        (len(places) - len(set(places))) / max(len(places) - 1, 1),
    )


def _without_detours(places: Sequence[int]) -> list[int]:
    """The way that is left if each place is only ever left for the last time."""
    onward = dict(pairwise(places))
    way = [places[0]]
    while way[-1] != places[-1]:
        way.append(onward[way[-1]])
    return way


def _locks(places: Sequence[int], arcs: dict[tuple[int, int], Arc]) -> set[str | KeyCost]:
    crossed = [arcs[step] for step in pairwise(places) if step in arcs]
    named = {name for arc in crossed for name in names_of(arc.needs)}
    return named | {arc.key_cost for arc in crossed if arc.key_cost}
