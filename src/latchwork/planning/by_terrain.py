"""Whether any room's terrain could be the lock of the abilities in `by_terrain`."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, permutations, product

from latchwork.errors import Failure, Impossible
from latchwork.geometry import Point
from latchwork.kit import Held, Kit, Template, Variant
from latchwork.kit.held import with_optional
from latchwork.kit.room_graph.needs import Needs
from latchwork.logic.network import named_by
from latchwork.logic.requirements import NEVER, Requirement, terms
from latchwork.planning.progression import Progression

_MOST_HATCHES = 4
"""Every set of shut hatches is tried. A room with more hatches is assumed to be a lock."""
_EXAMPLES_SHOWN = 4


def check_by_terrain(kit: Kit, progression: Progression, has: Held, hoped: Held) -> None:
    """Raise `Impossible` if an ability's lock must be terrain, and no room can be that lock."""
    templates = [template for template in kit.templates if template.weight]
    for name in progression.by_terrain:
        if name not in hoped:
            raise Impossible(Failure("planning.opens_no_terrain", name=name))
        # Terrain that guards only some floor is a lock if another needed item can lie there.
        other_items = set(with_optional(hoped)) - {name, *has}
        for_items = progression.lock_count > 1 or bool(other_items)
        if not any(_may_be_lock(kit, t, name, hoped, for_items=for_items) for t in templates):
            examples = list(islice(_one_way_rooms(templates, name), _EXAMPLES_SHOWN))
            rooms = [room for example in examples for room in example.rooms]
            text = "".join(map(str, examples))
            raise Impossible(Failure("planning.no_room_needs", rooms, name=name, examples=text))


def _may_be_lock(kit: Kit, template: Template, name: str, held: Held, *, for_items: bool) -> bool:
    drawn, routes = template.drawn, template.routes(held)
    hatches = [door.bit for door in drawn.doors if door.bit & drawn.hatches]
    # A random tile may make a route that the drawing lacks.
    if len(hatches) > _MOST_HATCHES or (drawn.random_tiles and not template.rolls_share_regions):
        return True
    doors = range(len(drawn.doors))
    targets: list[Point] = []
    sources: list[Point] = []
    if template in kit.serving("goal"):
        targets += (tile for door in doors for tile in routes.goal_tiles(door))
    if template in kit.serving("start"):
        sources += (tile for door in doors for tile in routes.start_tiles(door))
    if for_items:
        spots = [*routes.free_floor(), *drawn.marked("item"), *((s.x, s.y) for s in drawn.fixtures)]
        sources, targets = sources + spots, targets + spots
    subsets = (shut for size in range(len(hatches) + 1) for shut in combinations(hatches, size))
    return any(_has_route_needing(drawn.with_shut(sum(s)), name, sources, targets) for s in subsets)


def _has_route_needing(
    room: Variant, name: str, sources: Sequence[Point], targets: Sequence[Point]
) -> bool:
    """Whether an item helps on a route from a door or a source, to a door or a target."""
    inside = room.graph().inside
    if name not in named_by(inside.arcs):
        return False
    doors = [(place,) for place in inside.doors]
    starts = dict.fromkeys(tuple(inside.places(tile)) for tile in sources)
    ends = dict.fromkeys(tuple(inside.places(tile)) for tile in targets)
    needs = Needs(room)
    routes = product([*doors, *starts], [*doors, *ends])
    return any(_names(needs.of_route(start, end), name) for start, end in routes)


def _names(requirement: Requirement, name: str) -> bool:
    return any(term.name == name for term in terms(requirement))


def _one_way_rooms(templates: Sequence[Template], name: str) -> Iterator[Failure]:
    """The rooms that may have been meant as the lock: no item opens one direction through them."""
    for template in templates:
        needs = Needs(template.drawn)
        for entrance, door in permutations(template.doors, 2):
            a, b = entrance.index, door.index
            if needs.between(a, b) == NEVER and needs.between(b, a) != NEVER:
                facts = {"name": name, "entrance": entrance, "door": door}
                yield Failure("planning.no_way_even_with", [template.name], **facts)
                break
