"""From rooms that stand to an arrangement: doors with their locks, and things on their tiles."""

from collections.abc import Iterator
from typing import Literal

from latchwork.chance import Chance
from latchwork.geometry import Point
from latchwork.kit import Doorway, Variant
from latchwork.layouts.arrangement import Arrangement, Link, Placed, Thing, link
from latchwork.layouts.graph.partial_layout import PartialLayout, Placement
from latchwork.layouts.graph.placement_steps import PlacementSteps
from latchwork.layouts.graph.ports import Port
from latchwork.layouts.graph.undirected_plan import PassageEnd

_OPEN = PassageEnd()


def finish(jobs: PlacementSteps, layout: PartialLayout, chance: Chance) -> Arrangement:
    """Room `n` plays node `n`, and the corridors come after."""
    undirected = jobs.undirected
    placements = [layout.rooms[node] for node in range(len(undirected.names))]
    placements += [
        s
        for own, room in zip(layout.placements, placements, strict=True)
        for s in own
        if s is not room
    ]
    numbers = {placement: number for number, placement in enumerate(placements)}
    rooms = [
        placed(jobs, layout, placement, chance.pick(placement.piece.variants))
        for placement in placements
    ]
    links = [
        _door(rooms, numbers[older], its_port, number, port, chance)
        for number, placement in enumerate(placements)
        for port, older, its_port in placement.joints
    ]
    _lock_passages(jobs, placements, links)
    things = [
        thing
        for number, part in enumerate(jobs.parts)
        if part.is_start or part.is_goal or part.gives or part.toggles
        for thing in _things(number, placements[number], rooms[number].variant, chance)
    ]
    ends = {thing.kind: thing for thing in things}
    pickups = [thing for thing in things if thing.kind in ("item", "switch")]
    made = Arrangement(rooms, links, ends["start"], ends["goal"], pickups, plan=undirected.plan)
    # Corridors have doors too, so they put rooms deeper than the plan does.
    return made.with_depths() if len(rooms) > len(jobs.parts) else made


def placed(
    jobs: PlacementSteps, layout: PartialLayout, placement: Placement, variant: Variant
) -> Placed:
    undirected, part = jobs.undirected, placement.piece.offer.part
    name = undirected.names[placement.node] if placement is layout.rooms[placement.node] else None
    return Placed(
        variant, placement.x, placement.y, part.role, undirected.depths[placement.node], node=name
    )


def _door(rooms: list[Placed], a: int, port_a: Port, b: int, port_b: Port, chance: Chance) -> Link:
    """A door at one of the places where two ports meet."""
    first, second = rooms[a], rooms[b]
    door_a, door_b = doorway(first.variant, port_a), doorway(second.variant, port_b)
    if port_a.slide or port_b.slide:
        across = port_a.along[0]
        apart = (
            second.x + port_b.x - first.x - port_a.x
            if across
            else second.y + port_b.y - first.y - port_a.y
        )
        least, most = max(0, apart), min(port_a.slide, apart + port_b.slide)
        by = least + chance.below(most - least + 1)
        door_a, door_b = door_a.openings[by], door_b.openings[by - apart]
    return link(a, door_a, b, door_b)


def doorway(variant: Variant, port: Port) -> Doorway:
    for door in variant.doors:
        if door.x == port.x and door.y == port.y and door.side is port.side:
            return door
    raise AssertionError(f"{variant} has no such port")


def _lock_passages(jobs: PlacementSteps, placements: list[Placement], links: list[Link]) -> None:
    """Lock each passage at its first door, so that nobody is shut in a one-way corridor."""
    passages = [p for p in jobs.undirected.passages if p[2:] != _OPEN]
    if not passages:
        return
    nodes = len(jobs.parts)
    doors_of: list[dict[int, int]] = [{} for _ in placements]
    for number, door in enumerate(links):
        doors_of[door.a][door.b] = doors_of[door.b][door.a] = number

    def far_end(before: int, room: int) -> int:
        while room >= nodes:
            before, room = room, next(other for other in doors_of[room] if other != before)
        return room

    for a, b, forward, back, spends in passages:
        number = next(n for other, n in doors_of[a].items() if far_end(a, other) == b)
        door = links[number]
        if door.a != a:
            door = Link(a, door.door_b, door.a, door.door_a)
        links[number] = Link(a, door.door_a, door.b, door.door_b, forward, back, spends)


def _things(number: int, placement: Placement, variant: Variant, chance: Chance) -> Iterator[Thing]:
    offer, taken = placement.piece.offer, set[Point]()

    def put(kind: Literal["start", "goal", "item", "switch"], name: str, tile: Point) -> Thing:
        taken.add(tile)
        return Thing(kind, name, number, *variant.locate(tile))

    if offer.part.is_goal:
        yield put("goal", "goal", chance.pick(offer.tiles("goal")))
    if offer.part.is_start:
        tiles = [tile for tile in offer.tiles("start") if tile not in taken]
        yield put(
            "start",
            "start",
            chance.pick(tiles or [t for t in offer.tiles("item") if t not in taken][:1]),
        )
    if offer.things:
        marked = set(offer.template.drawn.marked("item"))
        free = [tile for tile in offer.tiles("item") if tile not in taken]
        slots = chance.shuffled([tile for tile in free if tile in marked])
        slots += (tile for tile in free if tile not in marked)
        for (kind, name), tile in zip(offer.things, slots, strict=False):
            yield put("switch" if kind == "switch" else "item", name, tile)
