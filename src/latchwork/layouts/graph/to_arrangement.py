"""From placed rooms to an arrangement: doors with their locks, and things on their tiles."""

from collections.abc import Callable, Iterator
from typing import Literal

from latchwork.chance import Chance
from latchwork.geometry import Point
from latchwork.kit import Doorway, Variant
from latchwork.layouts.arrangement import ANY_TILE, Arrangement, Link, Placed, Thing, link
from latchwork.layouts.graph.candidates import Candidate
from latchwork.layouts.graph.partial_layout import PartialLayout, Placement
from latchwork.layouts.graph.passage_doors import PassageDoors
from latchwork.layouts.graph.placement_steps import PlacementSteps
from latchwork.layouts.graph.ports import Port
from latchwork.placement.spatial_index import within_floor


def to_arrangement(
    steps: PlacementSteps,
    layout: PartialLayout,
    chance: Chance,
    carve: Callable[[list[Placed]], list[Link]] | None = None,
) -> Arrangement:
    """Room `n` serves node `n`, and the corridors come after. `carve` adds those that are dug."""
    undirected, nodes = steps.undirected, len(steps.requests)
    placements = [layout.rooms[node] for node in range(nodes)]
    placements += [p for own in layout.placements for p in own if p.at != p.node]
    numbers = {placement: number for number, placement in enumerate(placements)}
    rooms = [placed(steps, p, p.variant or chance.pick(p.shape.variants)) for p in placements]
    links = (
        carve(rooms)
        if carve
        else [
            _door(rooms, numbers[older], its_port, number, port, chance)
            for number, placement in enumerate(placements)
            for port, older, its_port in placement.doors
        ]
    )
    _finish_doors(steps, len(rooms), links)
    for a, b, via, (_, _, forward, back, spends), data in undirected.portals:
        links.append(Link(a, ANY_TILE, b, ANY_TILE, forward, back, spends, None, data, via))
    things = [
        thing
        for node, request in enumerate(steps.requests)
        if request.is_start or request.is_goal or request.gives or request.toggles
        for thing in _things(node, placements[node].shape.candidate, rooms[node].variant, chance)
    ]
    of_kind = {thing.kind: thing for thing in things}
    pickups = [thing for thing in things if thing.kind in ("item", "switch")]
    start, goal = of_kind["start"], of_kind["goal"]
    made = Arrangement(rooms, links, start, goal, pickups, plan=undirected.plan)
    # Corridors have doors too, so they put rooms deeper than the plan does.
    return made.with_depths() if len(rooms) > nodes else made


def placed(steps: PlacementSteps, placement: Placement, variant: Variant) -> Placed:
    undirected, node = steps.undirected, placement.node
    slot, own = placement.shape.candidate.request.slot, undirected.plan.nodes[node]
    name, data = (own.id, own.data) if placement.at == node else (None, None)
    x, y, depth = within_floor(placement.x), placement.y, undirected.depths[node]
    floor = undirected.floors[node]
    return Placed(variant, x, y, slot.role, depth, None, None, name, slot.area, data, floor)


def doorway(variant: Variant, port: Port) -> Doorway:
    for door in variant.doors:
        if door.x == port.x and door.y == port.y and door.side is port.side:
            return door
    raise AssertionError(f"{variant} has no such port")


def _door(rooms: list[Placed], a: int, port_a: Port, b: int, port_b: Port, chance: Chance) -> Link:
    """A door at one of the places where two ports meet."""
    first, second = rooms[a], rooms[b]
    door_a, door_b = doorway(first.variant, port_a), doorway(second.variant, port_b)
    if port_a.slide or port_b.slide:
        if port_a.along[0]:
            offset = second.x + port_b.x - first.x - port_a.x
        else:
            offset = second.y + port_b.y - first.y - port_a.y
        least, most = max(0, offset), min(port_a.slide, offset + port_b.slide)
        slide = least + chance.below(most - least + 1)
        door_a, door_b = door_a.openings[slide], door_b.openings[slide - offset]
    return link(a, door_a, b, door_b)


def _finish_doors(steps: PlacementSteps, rooms: int, links: list[Link]) -> None:
    undirected, rules = steps.undirected, steps.doors
    is_labelled = undirected.labels or rules.reserved
    if not (undirected.locked or is_labelled):
        return
    doors = PassageDoors(undirected, rules, rooms, links)
    for passage in undirected.locked:
        doors.lock(passage)
    if is_labelled:
        for a, b in undirected.pairs:
            doors.label(a, b)
        doors.show_reserved_kinds()


def _things(room: int, candidate: Candidate, variant: Variant, chance: Chance) -> Iterator[Thing]:
    taken: set[Point] = set()

    def put(kind: Literal["start", "goal", "item", "switch"], name: str, tile: Point) -> Thing:
        taken.add(tile)
        return Thing(kind, name, room, *variant.locate(tile))

    def free(kind: str) -> list[Point]:
        return [tile for tile in candidate.tiles(kind) if tile not in taken]

    if candidate.request.is_goal:
        yield put("goal", "goal", chance.pick(free("goal")))
    if candidate.request.is_start:
        yield put("start", "start", chance.pick(free("start") or free("item")[:1]))
    if candidate.things:
        marked, tiles = set(candidate.template.drawn.marked("item")), free("item")
        in_order = chance.shuffled([tile for tile in tiles if tile in marked])
        in_order += (tile for tile in tiles if tile not in marked)
        for (kind, name), tile in zip(candidate.things, in_order, strict=False):
            yield put("switch" if kind == "switch" else "item", name, tile)
