"""Reasons, found without searching, why a plan's nodes and passages cannot get rooms and doors."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from latchwork.errors import Failure, Impossible
from latchwork.kit import Template
from latchwork.layouts.graph.candidates import CandidateList, CandidateTable, do_meet
from latchwork.layouts.graph.placement_steps import HostJoin, PlacementSteps
from latchwork.layouts.graph.room_requests import RequestMaker, RoomRequest
from latchwork.layouts.graph.settings import MOST_CORRIDORS
from latchwork.layouts.graph.terrain_locks import TerrainLocks
from latchwork.phrases import listing, quantity, suggestion
from latchwork.placement.feasibility import Feasibility
from latchwork.placement.slot import Slot, SlotCount

RoomDoors = Iterable[tuple[Template, int]]
"""Rooms, each with a bitset of its doorways."""


def check_rooms_and_doors(
    steps: PlacementSteps, maker: RequestMaker, table: CandidateTable
) -> None:
    """Raise `Impossible` unless each node has a room, and each passage has doors that match."""
    undirected = steps.undirected
    for node, request in enumerate(steps.requests):
        if not steps.options[node].is_usable:
            passages, depth = quantity(len(request.ends), "passage"), maker.depth(undirected, node)
            request = request._replace(slot=request.slot._replace(depth=(depth, depth)))
            raise no_room(f"the node {undirected.names[node]!r}, with {passages}", request, table)
    for step in () if table.settings.carves else steps.order:
        for join in step.joins:
            _check_doors(steps, step.node, join)


def no_room(who: str, request: RoomRequest, table: CandidateTable) -> Impossible:
    """The error for a request that has no usable candidate, with what is wrong with each room."""
    slot, rooms = request.slot, table.candidates.of_role(request.slot.role)
    known = {tag for room in rooms for tag in room.tags}
    for tag in slot.tags if rooms else ():
        if tag not in known:
            hint = suggestion(tag, known)
            return Impossible(Failure("graph.unknown_tag", who=who, tag=tag, suggestion=hint))
    judge = Feasibility(table.candidates, [], lambda room, _: table.why_not(room, request))
    return Impossible(judge.no_room(slot, who))


def doors_differ(ends: str, doors: Mapping[str, RoomDoors]) -> Impossible:
    """The error for two `ends` that no doors can join, with the doors that each party has."""
    lines, names = "", list[str]()
    for who, rooms in doors.items():
        found = [(room, door) for room, bits in rooms for door in room.doors if door.bit & bits]
        names += (room.name for room, _ in found)
        # Doors of every width and kind are listed first, since the fault lies among those.
        kinds = {(door.width, door.kind, door.passage): (room, door) for room, door in found[::-1]}
        shown = dict.fromkeys(f"{room.name}'s {door}" for room, door in (*kinds.values(), *found))
        lines += f"\n  {who}: {listing(shown, 5) or 'no door that leads the right way'}"
    return Impossible(Failure("graph.doors_differ", names, ends=ends, doors=lines))


def written_feasibility(
    locks: TerrainLocks, maker: RequestMaker, table: CandidateTable
) -> Feasibility:
    """The core's counting checks, for the nodes and corridors of a written plan."""
    undirected, nodes, _ = locks.with_doors
    asked = [(request, maker.depth(undirected, node)) for node, request in enumerate(nodes)]
    for a, b in undirected.pairs if table.settings.draws_corridors else ():
        asked.append((maker.for_corridor(undirected, nodes, a, b), maker.depth(undirected, a, b)))
    requests: defaultdict[Slot, dict[RoomRequest, None]] = defaultdict(dict)
    depths: defaultdict[Slot, list[int]] = defaultdict(list)
    least, most = Counter[Slot](), Counter[Slot]()
    for number, (request, depth) in enumerate(asked):
        is_node = number < len(nodes)
        requests[request.slot][request] = None
        depths[request.slot].append(depth)
        least[request.slot] += 1 if is_node else table.least_corridors
        most[request.slot] += 1 if is_node else MOST_CORRIDORS
    for lock in (lock for options in locks.options.values() for lock in options):
        for request in lock.requests:
            requests[request.slot][request] = None
    # A request has only its band of depths. Messages should give the plan's own.
    shown = {slot._replace(depth=(min(each), max(each))): slot for slot, each in depths.items()}
    usable = {
        slot: {r for each in requests[slot] for r in table.of(each).of_room} for slot in depths
    }

    def why_not(room: Template, slot: Slot) -> Failure | None:
        if room in usable[shown[slot]]:
            return None
        return table.why_not(room, next(iter(requests[shown[slot]])))

    counts = [SlotCount(slot, least[banded], most[banded]) for slot, banded in shown.items()]
    return Feasibility(table.candidates, counts, why_not)


def _check_doors(steps: PlacementSteps, node: int, join: HostJoin) -> None:
    host_options, options, corridors = steps.options[join.host], steps.options[node], join.corridors
    host_fits, fits = host_options.fits(join.host_end), options.fits(join.end)
    if corridors and join.least:
        if do_meet(host_fits, corridors.fits(0)) and do_meet(corridors.fits(1), fits):
            return
    elif do_meet(host_fits, fits):
        return
    named = steps.undirected.named
    doors = {
        named([join.host]): _doors(host_options, [join.host_end]),
        named([node]): _doors(options, [join.end]),
    }
    if corridors:
        doors["corridors"] = _doors(corridors, [0, 1])
    raise doors_differ(named(sorted([join.host, node])), doors)


def _doors(options: CandidateList, ends: Sequence[int]) -> RoomDoors:
    return [(c.template, c.fitting.doorways[end]) for c in options.choices for end in ends]
