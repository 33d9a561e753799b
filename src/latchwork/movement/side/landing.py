"""What a player in mid-air needs in order to land alive."""

from collections.abc import Mapping, Sequence
from functools import partial

from latchwork.geometry import Point
from latchwork.logic.requirements import ALWAYS, NEVER, Has, Off, Requirement, rewritten
from latchwork.movement.side.move_graph import MoveGraph
from latchwork.movement.side.requirement_masks import NO_NEEDS, MaskChoices, also_needing, cheapest


def masks_to_land(
    graph: MoveGraph,
    in_midair: Sequence[int],
    items: Mapping[Point, str],
    switches: Mapping[Point, str],
) -> dict[int, MaskChoices]:
    """The answer for each node. Moves between walls form circles, so the search is repeated."""
    collision = graph.nodes.collision
    found: dict[int, MaskChoices] = dict.fromkeys(in_midair, ())

    def needed(number: int) -> MaskChoices:
        masks: MaskChoices = ()
        for (target, _), choices in graph.exits[number].items():
            for onward in found.get(target, NO_NEEDS):
                masks = cheapest(masks, also_needing(choices, onward))
        touched = collision.touched(graph.nodes.all[number].contact)
        gains = [(items[tile], True) for tile in touched if tile in items]
        gains += [(switches[t], on) for t in touched if t in switches for on in (True, False)]
        for name, on in gains:
            change = partial(remaining, name=name, on=on)
            masks = cheapest(masks, collision.requirement_bits.changed(masks, change))
        return cheapest(found[number], masks)

    is_settled = False
    while not is_settled:
        is_settled = True
        for number in reversed(in_midair):
            if found[number] != NO_NEEDS and (masks := needed(number)) != found[number]:
                found[number], is_settled = masks, False
    return found


def remaining(needs: Requirement, name: str, *, on: bool) -> Requirement:
    """What is left of a requirement for a player who gains an item, or sets a switch."""

    def left(term: Has | Off) -> Requirement:
        if term.name != name:
            return term
        if isinstance(term, Has) and term.count > 1:
            return Has(name, term.count - 1)
        return ALWAYS if on == isinstance(term, Has) else NEVER

    return rewritten(needs, left)
