"""The rooms that are placed so far, and the doors between them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from msgspec import Struct

from latchwork.kit import Template, Variant
from latchwork.layouts.graph.candidates import (
    ENOUGH_ROOMS,
    Candidate,
    CandidateList,
    CandidateTable,
    RoomShape,
)
from latchwork.layouts.graph.placement_steps import GraphPosition
from latchwork.layouts.graph.ports import Port, PortSet
from latchwork.placement.picker import Picker
from latchwork.placement.spatial_index import Floor, Occupied

_WORK_TO_ADD = 2
_FAILURES_BEFORE_TWINS = 8
_DRAWS_FROM_A_LONG_LIST = 64


class Placement(Struct, eq=False, gc=False):
    """A shape in its place. `node` is the node that it serves or, for a corridor, leads to.

    `doors` are its doors to earlier rooms, and `used` the ports of all its doors. Which
    `variant` of its shape it has is left open, unless a portal depends on that.
    """

    shape: RoomShape
    x: int
    y: int
    middle_x: float
    middle_y: float
    node: int
    at: GraphPosition
    occupied: Occupied
    used: list[Port]
    doors: "list[tuple[Port, Placement, Port]]"
    variant: Variant | None = None

    def free(self, end: int) -> PortSet:
        ports = self.shape.port_sets[end]
        return ports if ports.all_slide else ports.without(self.used)


class PartialLayout:
    """`placements[node]` holds a node's room and its corridors, in the order of adding.

    `blockers` collects, for each try that failed, the nodes without which it would have worked.
    `preassigned` rooms are in the picker's state from the start, whether they are placed or not.
    """

    def __init__(
        self,
        table: CandidateTable,
        size: int,
        picker: Picker,
        preassigned: Mapping[GraphPosition, Template],
    ) -> None:
        self.table, self.picker, self.preassigned = table, picker, preassigned
        self.state, self._clearance = picker.state, table.clearance
        # Corridors wait for their turns apart from rooms, so that they cannot crowd those out.
        self._corridor_picker = Picker(picker.chance, picker.state)
        self.floor = Floor(table.kit, table.settings.bounds, table.spacing)
        self.placements: list[list[Placement]] = [[] for _ in range(size)]
        self.rooms: dict[int, Placement] = {}
        self.blockers: list[list[int]] = []
        self.work = 0
        self.failures = 0
        """How often the node that is being placed has failed."""
        for at, template in preassigned.items():
            self.state.put(at, template)

    def choices(
        self, options: CandidateList, at: GraphPosition, beside: Sequence[Template] = ()
    ) -> Iterable[Candidate]:
        """The candidates that are allowed at a position, one for each room, in order of trying."""
        if self.preassigned and (room := self.preassigned.get(at)):
            allowed = options.of_room.get(room, ()) if self.state.allows(room, at) else ()
            return self.picker.chance.shuffled(allowed)
        return options.choices if options.is_certain else self._drawn(options, at, beside)

    def _drawn(
        self, options: CandidateList, at: GraphPosition, beside: Sequence[Template]
    ) -> Iterator[Candidate]:
        picker = self.picker if type(at) is int else self._corridor_picker
        drawn: list[Template] = []
        while candidate := picker.next_in_turn(options, at, beside, drawn):
            if drawn.count(candidate.template) == 1:
                yield candidate
        tried, of_room = set(drawn), options.of_room
        if len(tried) == len(of_room):
            return
        # A room with most of the weight cannot keep its share without twins.
        twins = [room for room in beside if options.rooms.share.get(room, 0) <= 0.5]
        if self.failures < _FAILURES_BEFORE_TWINS and len(of_room) >= ENOUGH_ROOMS:
            tried.update(twins)
        rooms = picker.substitutes(options, at, twins)
        if len(of_room) > _DRAWS_FROM_A_LONG_LIST:
            # `substitutes` sorts the whole list, and the search mostly stops long before its end.
            first = (options.draw(picker.chance).template for _ in range(_DRAWS_FROM_A_LONG_LIST))
            rooms = chain((r for r in first if r not in twins and self.state.allows(r, at)), rooms)
        for room in rooms:
            if room not in tried:
                yield from picker.out_of_turn(picker.chance.pick(of_room[room]))

    def obstacles(
        self, shape: RoomShape, x: int, y: int, joined: Sequence[Placement]
    ) -> list[Occupied] | None:
        """The rooms in a shape's way; or `None` if it cannot lie there whatever is moved.

        It need not keep the spacing from the rooms that it will be `joined` to.
        """
        self.work += 1
        floor = self.floor
        found: list[Occupied] = []
        if floor.bounds and not floor.in_bounds(shape.spaced, x, y):
            return None
        floor.blocker(shape.spaced.footprint, x, y, found)
        if not found:
            return found
        for placement in joined:
            if placement.occupied in found:
                own, other = shape.variants[0].footprint, placement.shape.variants[0].footprint
                if not self.table.spacing or own.overlaps(other, placement.x - x, placement.y - y):
                    return None
                found.remove(placement.occupied)
        if found:
            self.blockers.append([occupied.owner for occupied in found])
        return found

    def add(self, shape: RoomShape, x: int, y: int, node: int, at: GraphPosition) -> Placement:
        self.work += _WORK_TO_ADD
        occupied = self.floor.add(shape.spaced, x, y, node)
        middle_x, middle_y = x + shape.half_x, y + shape.half_y
        placement = Placement(shape, x, y, middle_x, middle_y, node, at, occupied, [], [])
        self.placements[node].append(placement)
        if shape.template.is_limited:
            self.state.put(at, shape.template)
        return placement

    def join(self, placement: Placement, port: Port, older: Placement, its_port: Port) -> None:
        """Open a door. It is stored with the newer of the two rooms, and removed with it."""
        if self.placements[placement.node][-1] is older:
            placement, port, older, its_port = older, its_port, placement, port
        placement.doors.append((port, older, its_port))
        placement.used.append(port)
        older.used.append(its_port)

    def clear(self, node: int, keeping: int = 0) -> None:
        """Remove all but the first few of a node's placements."""
        placements = self.placements[node]
        while len(placements) > keeping:
            placement = placements.pop()
            self.floor.remove(placement.occupied)
            if placement.shape.template.is_limited and placement.at not in self.preassigned:
                self.state.clear(placement.at)
            for _, older, port in placement.doors:
                older.used.remove(port)

    def blame_rivals(self, options: CandidateList, node: int) -> None:
        """Count as blockers the nodes whose rooms this node may not have, by `max` or `apart`."""
        state = self.state
        limited = (room for room in self.table.candidates.limited if room in options.of_room)
        for room in [room for room in limited if not state.allows(room, node)]:
            if state.uses[room] >= room.max:
                rivals = [at for at, other in state.room_at.items() if other is room]
            else:
                near = state.rooms_near(node, room.apart - 1)
                rivals = [at for at, other, _ in near if other is room]
            movable = (at for at in rivals if at not in self.preassigned)
            self.blockers += ([at] for at in movable if isinstance(at, int))
            self.work += 1 + len(state.room_at) // 32

    def clear_ports(self, host: Placement, ports: Sequence[Port]) -> Sequence[Port]:
        """Some ports of a room, from the first whose door space is not covered."""
        assert self._clearance is not None
        for number, port in enumerate(ports):
            if port.slide:
                return ports[number:]
            self.work += 1
            door_space, x, y = self._clearance[port]
            covering = self.floor.blockers(door_space, host.x + x, host.y + y)
            if not covering:
                return ports[number:]
            self.blockers.append([other.owner for other in covering])
        return ()

    def leaves_doors_clear(self, placement: Placement) -> bool:
        """Whether a new room, and those around it, can each still open all the doors they need."""
        if self._clearance is None:
            return True
        self.work += 2
        own, around = placement.occupied, self._around(placement.occupied)
        is_waiting = len(placement.used) < len(placement.shape.port_sets)
        if is_waiting and (covering := self._covering_doors(placement, around)):
            self.blockers.append(covering)
            return False
        for near in around:
            other = self.rooms.get(near.owner)
            if other is None or len(other.used) == len(other.shape.port_sets):
                continue
            if other.occupied is near and self._covers_a_free_door(own, other):
                self.work += 2
                if self._covering_doors(other, self._around(near)):
                    self.blockers.append([near.owner])
                    return False
        return True

    def _around(self, own: Occupied) -> list[Occupied]:
        """The other rooms that may reach into a room's door spaces, or it into theirs."""
        assert self._clearance is not None
        reach = self._clearance.reach
        left, top = own.x - reach, own.y - reach
        right, bottom = own.right + reach, own.bottom + reach
        return [
            near
            for near in self.floor.near(left, top, right, bottom)
            if near.x < right and left < near.right and near.y < bottom and top < near.bottom
            if near is not own
        ]

    def _covers_a_free_door(self, new: Occupied, other: Placement) -> bool:
        assert self._clearance is not None
        overlaps, dx, dy = new.variant.footprint.overlaps, other.x - new.x, other.y - new.y
        for port in other.shape.fixed_ports:
            if port not in other.used:
                door_space, x, y = self._clearance[port]
                if overlaps(door_space, dx + x, dy + y):
                    return True
        return False

    def _covering_doors(self, room: Placement, around: list[Occupied]) -> list[int]:
        """If too few of a room's doors are clear, the nodes that cover one of them."""
        assert self._clearance is not None
        wanted = len(room.shape.port_sets) - len(room.used)
        fewest: list[int] = []
        for port in room.shape.fixed_ports:
            if port not in room.used:
                door_space, x, y = self._clearance[port]
                x, y, covering = room.x + x, room.y + y, []
                for near in around:
                    if door_space.overlaps(near.variant.footprint, near.x - x, near.y - y):
                        covering.append(near.owner)
                if not covering:
                    wanted -= 1
                    if not wanted:
                        return []
                elif not fewest or len(covering) < len(fewest):
                    fewest = covering
        return fewest
