"""Which abilities a frame's own terrain asks for."""

from collections.abc import Collection, Sequence

from msgspec import structs

from latchwork.chance import Chance
from latchwork.graphs import strong_components
from latchwork.planning.place_graph import PlaceGraph
from latchwork.planning.progression import MAX_COUNT, Progression


def with_gates(
    frame: PlaceGraph,
    progression: Progression,
    has: Collection[str],
    unlisted: Sequence[str],
    chance: Chance,
) -> Progression:
    """The progression, with those `unlisted` items as abilities that the frame cannot do without.

    An item is kept if the lack of it would put a door or the goal out of reach, or strand a player.
    """
    if not unlisted:
        return progression
    drawn = [name for names in frame.gives.values() for name in names]
    held = dict.fromkeys([*has, *progression.abilities, *drawn, *unlisted], MAX_COUNT)
    (reach, traps), abilities = _range(frame, held), list(progression.abilities)
    for name in chance.shuffled(unlisted):
        held[name] = 0
        reach_without, traps_without = _range(frame, held)
        if reach_without != reach or traps_without - traps:
            held[name] = MAX_COUNT
            abilities.insert(chance.below(len(abilities) + 1), name)
    return structs.replace(progression, abilities=tuple(abilities))


def _range(frame: PlaceGraph, held: dict[str, int]) -> tuple[set[int], set[int]]:
    """The doors' ends that lie between the start and the goal, and the places that are traps."""
    onward = frame.onward(arc for arc in frame.arcs if arc.needs.met(held))
    # With a way from the goal to the start, all that lies between them is one loop.
    onward[frame.goal] = [frame.start]
    part = strong_components(onward)
    between = {place for place in onward if part[place] == part[frame.start]}
    ends = between.intersection([frame.goal, *(end for door in frame.doors for end in door)])
    return ends, {target for place in between for target in onward[place]} - between
