"""Which abilities a level's own terrain asks for."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from msgspec import structs

from latchwork.chance import Chance
from latchwork.graphs import strong_components
from latchwork.kit import ORDINARY, Held, Kit, Template
from latchwork.logic.requirements import ALWAYS, names_of
from latchwork.planning.place_graph import PlaceGraph
from latchwork.planning.progression import MAX_COUNT, Progression


class MustReach(NamedTuple):
    """The player must get to at least `least` of some targets. Each is a choice of places."""

    targets: Sequence[Collection[int]]
    least: int


class _Coverage(NamedTuple):
    """How many targets of each `MustReach` a player can visit and still win, and the traps."""

    counts: list[int]
    traps: set[int]


def with_needed_abilities(
    graph: PlaceGraph,
    progression: Progression,
    has: Collection[str],
    unlisted: Sequence[str],
    chance: Chance,
    must_reach: Sequence[MustReach] = (),
) -> Progression:
    """The progression, with those `unlisted` items as abilities that the level cannot do without.

    An item is kept if the player who lacks it could get stuck, or could not get to a door, to the
    goal, or to all that they `must_reach`.
    """
    ends = [(place,) for place in {graph.goal, *(end for door in graph.doors for end in door)}]
    must_reach = [MustReach(ends, len(ends)), *must_reach]
    drawn = [name for names in graph.gives.values() for name in names]
    held = dict.fromkeys([*has, *progression.abilities, *drawn, *unlisted], MAX_COUNT)
    # An item may also be needed only beyond terrain that an optional item or a switch opens.
    extras: list[dict[str, int]] = [{}]
    if more := [*progression.optional, *progression.either_items, *progression.switch_names]:
        extras.append(dict.fromkeys(more, MAX_COUNT))
    with_all = [_coverage(graph, held | extra, must_reach) for extra in extras]
    abilities = list(progression.abilities)
    at_goal = names_of(progression.needs_by_role.get("goal", ALWAYS))
    for name in chance.shuffled(unlisted):
        held[name] = 0
        without = (_coverage(graph, held | extra, must_reach) for extra in extras)
        if any(map(_is_worse, without, with_all)):
            held[name] = MAX_COUNT
            last = next((n for n, own in enumerate(abilities) if own in at_goal), len(abilities))
            abilities.insert(chance.below(last + 1), name)
    return structs.replace(progression, abilities=tuple(abilities))


def with_moves_for_rooms(kit: Kit, progression: Progression, has: Held) -> Progression:
    """The progression, with those items of `[movement.with]` that some necessary room needs.

    This is for a layout that makes its plan first, and so cannot wait to see the rooms.
    """
    listed = {*has, *progression.abilities, *progression.optional, *progression.either_items}
    moves = sorted(kit.movement.with_items.keys() - listed)
    if not moves:
        return progression
    # Every level has a room from each of these groups.
    groups = [kit.serving("goal"), kit.serving(ORDINARY)]
    groups += ((template,) for template in kit.templates if template.min)

    def usable_groups(moves: Sequence[str]) -> list[bool]:
        held = (*has, *progression.abilities, *moves)
        return [any(_is_usable(template, held) for template in group) for group in groups]

    with_all = usable_groups(moves)
    for name in moves.copy():
        fewer = [other for other in moves if other != name]
        if usable_groups(fewer) == with_all:
            moves = fewer
    return structs.replace(progression, abilities=(*moves, *progression.abilities))


def _is_usable(template: Template, held: Held) -> bool:
    routes = template.routes(held)
    if template.role == "goal":
        return any(routes.goal_tiles(door.index) for door in template.doors)
    return any(visit.usable and (visit.safe or visit.onward) for visit in routes.visits)


def _is_worse(coverage: _Coverage, best: _Coverage) -> bool:
    return coverage.counts != best.counts or not coverage.traps <= best.traps


def _coverage(
    graph: PlaceGraph, held: Mapping[str, int], must_reach: Sequence[MustReach]
) -> _Coverage:
    onward = graph.onward(arc for arc in graph.arcs if arc.needs.met(held))
    # With an arc from the goal to the start, all that lies between them is one loop.
    onward[graph.goal] = [graph.start]
    component = strong_components(onward)
    between = {place for place in onward if component[place] == component[graph.start]}
    counts = [
        min(least, len(targets) - sum(map(between.isdisjoint, targets)))
        for targets, least in must_reach
    ]
    return _Coverage(counts, {target for place in between for target in onward[place]} - between)
