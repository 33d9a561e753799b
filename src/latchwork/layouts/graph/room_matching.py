"""Whether a room can play a part, and by which doorways. Sets of doorways are bits of their index.

A room is judged from its *hub*: the ground around one doorway, within which the player can come
and go. The part's things are put there, and each of its passages must lead to it or from it.

    ##+####
    #.....#   With its hub below the ledge, this room serves a node that is only entered from the
    #vvvvv#   north. With its hub above, it serves one that has a free one-way exit to the east.
    #.....+
    ###+###
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from latchwork.kit import Doorway, Routes, Template
from latchwork.kit.lint import why_doorless
from latchwork.layouts.graph.gated_rooms import is_barrier, stays_safe
from latchwork.layouts.graph.node_requirements import NodeRequirements
from latchwork.layouts.graph.undirected_plan import PassageEnd
from latchwork.logic.requirements import ALWAYS, NEVER
from latchwork.phrases import quantity


class Fitting(NamedTuple):
    """For each of a part's ways, the doorways that can serve it. Any that differ go together."""

    hub: int
    doorways: tuple[int, ...]


def objection(template: Template, part: NodeRequirements) -> str | None:
    """Why a room cannot play a part, as far as can be told without looking inside it."""
    ways, most = len(part.ways), capacity(template)
    if missing := [tag for tag in part.tags if tag not in template.tags]:
        return f"no tag {missing[0]!r}"
    if not template.doors:
        return why_doorless(template)
    if most < max(ways, 1):
        return f"at most {quantity(most, 'door')}"
    if template.required and (template.blocked_doors or most > ways):
        return f"{most + template.blocked_doors} doors, all required"
    if not template.suits_depth(part.depth):
        return "not for that `depth`"
    if part.named and (strays := _strays(template, part)):
        return f"a drawn {strays[0]!r}, which the plan does not put there"
    return None


def capacity(template: Template) -> int:
    """No more doors than this can be opened in a room."""
    return sum(room_for(door) for door in template.doors)


def room_for(door: Doorway) -> int:
    """How many doors a doorway can hold, with wall between them."""
    return 1 + door.slide // (door.width + 1)


def fittings(template: Template, part: NodeRequirements) -> Iterator[Fitting]:
    """Each way in which a room's inside lets the player do what a part promises."""
    routes, judged = template.routes(part.held), set[int]()
    for hub, visit in enumerate(routes.visits):
        if hub in judged or not visit.usable:
            continue
        doorways = [serving(routes, hub, way) for way in part.ways]
        if part.barrier:
            way = part.barrier.way
            doors = (door for door in template.doors if passes(door, part.ways[way]))
            doorways[way] = sum(d.bit for d in doors if is_barrier(template, part, hub, d.index))
            judged.update(visit.exits if doorways[way] else ())
        elif visit.safe and stays_safe(template, part.held, hub):
            judged.update(visit.exits)
        elif part.is_goal and len(part.ways) == 1 and not part.is_start:
            doorways[0] &= 1 << hub
        elif not _drain(template, visit.onward, part, doorways):
            continue
        if _can_all_be_served(template, doorways):
            yield Fitting(hub, tuple(doorways))


def serving(routes: Routes, hub: int, way: PassageEnd) -> int:
    """The doorways by which a passage can join a room's hub."""
    visits, found = routes.visits, 0
    for door in routes.variant.doors:
        if door.index == hub or door.index in visits[hub].exits:
            suits = passes(door, way)
        else:
            suits = way.leaving is NEVER and hub in visits[door.index].onward and passes(door, way)
        found |= door.bit * suits
    return found


def passes(door: Doorway, way: PassageEnd) -> bool:
    """Whether a doorway's `passage` allows a way."""
    if door.passage == "both":
        return True
    return (way.entering if door.passage == "out" else way.leaving) is NEVER


def undrawn(template: Template, part: NodeRequirements) -> list[tuple[str, str]]:
    """The kind and name of each of a part's things that is not already drawn in the room."""
    if not (part.gives or part.toggles):
        return []
    drawn = Counter[tuple[str, str]]((spot.kind, spot.name) for spot in template.drawn.fixtures)
    return list((_things(part) - drawn).elements())


def _things(part: NodeRequirements) -> Counter[tuple[str, str]]:
    switches = [("switch", part.toggles)] if part.toggles else []
    return Counter([*switches, *(("item", item) for item in part.gives)])


def _strays(template: Template, part: NodeRequirements) -> list[str]:
    """What is or may be drawn in a room, and would open the plan's locks out of turn."""
    drawn = Counter[tuple[str, str]]((spot.kind, spot.name) for spot in template.drawn.fixtures)
    rolled = (option.holds for _, tile in template.features for option in tile.options)
    extra = [*(drawn - _things(part)), *filter(None, rolled if part.is_written else ())]
    return [name for kind, name in extra if kind != "marker" and name in part.named]


def _drain(
    template: Template, onward: tuple[int, ...], part: NodeRequirements, doorways: list[int]
) -> bool:
    """Make a free one-way exit take those who pass a room's point of no return, if one can."""
    for number, way in enumerate(part.ways):
        if way == PassageEnd(ALWAYS, NEVER):
            doorways[number] = sum(
                1 << door for door in onward if passes(template.doors[door], way)
            )
            return True
    return False


def _can_all_be_served(template: Template, doorways: list[int]) -> bool:
    """Whether ways that can use the same doorways, or fewer, never outnumber them."""
    every = 0
    for choice in doorways:
        every |= choice
    return all(
        sum(not other & ~choice for other in doorways)
        <= sum(room_for(door) for door in template.doors if door.bit & choice)
        for choice in {*doorways, every}
    )
