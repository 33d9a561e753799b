"""Why no seed could make a grid, where that can be known without trying."""

from collections.abc import Mapping

from latchwork.errors import Failure, Impossible
from latchwork.kit import ORDINARY, Template
from latchwork.layouts.grid.door_index import DoorIndex
from latchwork.layouts.grid.mask import CellArray
from latchwork.layouts.grid.ports import is_stairs, side_of
from latchwork.layouts.grid.settings import Grid
from latchwork.phrases import listing
from latchwork.placement.feasibility import Feasibility
from latchwork.placement.slot import Slot, SlotCount
from latchwork.placement.special_rule import SpecialRule
from latchwork.planning.structure import Structure


def least_dead_ends(structure: Structure, counts: Mapping[str, int]) -> int:
    """The start, the goal, and the special rooms that end a branch of the tree."""
    return 2 + sum(counts[role] for role in counts if structure.ends_a_branch(role))


def check_numbers(
    settings: Grid, array: CellArray, structure: Structure, most: Mapping[str, int]
) -> None:
    """Raise `Impossible` unless a tree can have the `most` rooms of every special role."""
    rooms, named = array.most_rooms, 2 + sum(most.values())
    who = f"the start, the goal and {named - 2} special rooms" if named > 2 else "start and goal"
    if named > rooms:
        code = "grid.too_few_rooms" if settings.rooms else "grid.too_few_to_fill"
        raise Impossible(Failure(code, total=rooms, who=who, named=named))
    ends = least_dead_ends(structure, most) - (settings.start != "far")
    # The tree with the most dead ends is made of crossroads. Each adds three rooms and two ends.
    is_square = not array.has_large_rooms and array.floors == 1
    if ends > (limit := (2 * rooms + 2) // 3 if is_square else max(rooms - 1, 2)):
        raise Impossible(Failure("grid.too_few_ends", who=who, ends=ends, total=rooms, most=limit))
    if (distance := settings.min_distance or 1) > (
        limit := rooms + 1 - least_dead_ends(structure, most)
    ):
        raise Impossible(Failure("grid.too_far", distance=distance, total=rooms, most=limit))
    if not array.has_large_rooms:
        structure.check_lattice_doors()


class GridFeasibility(Feasibility):
    """A level has at most N `rooms`, and `cells` is the most that each role has."""

    def __init__(
        self,
        settings: Grid,
        rooms: int,
        index: DoorIndex,
        cells: Mapping[str, int],
        special: SpecialRule,
    ) -> None:
        self._rooms, self._index, self._cells = rooms, index, cells
        self._dead_ends = {"goal", *filter(special.structure.ends_a_branch, special.most)}
        self._dead_ends |= {"start"} if settings.start == "far" else set()
        deepest, others = rooms - 1, rooms - 2 - sum(special.most.values())
        if settings.rooms is None:
            others //= max(map(len, index.ports.first))
        slots = [
            SlotCount(Slot("start", depth=(0, 0)), 1, 1),
            SlotCount(Slot("goal", depth=(settings.min_distance or 1, deepest)), 1, 1),
            *special.slots(deepest - 1),
            SlotCount(Slot(ORDINARY, depth=(1, deepest - 1)), others, cells[ORDINARY]),
        ]
        super().__init__(index.candidates, slots, self._why_not)

    def check(self) -> None:
        super().check()
        if self._rooms > 2 and not self._index.through & self._index.between:
            rooms = [room.template.name for room in self._index.listed(self._index.between)]
            raise Impossible(Failure("grid.no_way_through", rooms))

    def _why_not(self, template: Template, slot: Slot) -> Failure | None:
        index, role = self._index, slot.role
        rooms = index.of_template[template]
        if role != "goal":
            rooms &= ~index.final
        if not rooms:
            if template.required:
                return Failure("grid.required_doors_unusable")
            return Failure("grid.no_door_on_edge")
        rooms &= self._joinable(template, role)
        if not rooms & (index.dead_ends | index.through):
            return self._mismatch(template)
        if role in self._dead_ends and not rooms & index.dead_ends:
            return Failure("grid.not_a_dead_end", role=role)
        if role in ("start", "goal"):
            routes = template.routes(index.held)
            tiles = routes.start_tiles if role == "start" else routes.goal_tiles
            if not any(tiles(door.index) for room in index.listed(rooms) for door in room.doors):
                return Failure("grid.no_floor", role=role)
        return None

    def _joinable(self, template: Template, role: str) -> int:
        """The rooms that can lie beside a room which might be this one's neighbour."""
        index = self._index
        others = index.between if self._rooms > 2 else -1
        if template.role != ORDINARY and self._cells[role] == 1:
            others &= ~index.of_role[role]
        found, own = 0, index.of_template[template]
        for back in index.ports.every:
            facing = (port for port in index.ports.every if side_of(port) ^ 2 == side_of(back))
            for port in facing if index.with_door[back] & own and not is_stairs(back) else ():
                found |= index.beside(others or -1, port, back, -1)
        return found

    def _mismatch(self, template: Template) -> Failure:
        others = (t for t in self._index.candidates.of_role(ORDINARY) if t is not template)
        other = next((t for t in others if t.doors), None)
        example = f"; {other.name} has a {_doors(other)}" if other else ""
        return Failure("grid.doors_do_not_meet", doors=_doors(template), example=example)


def _doors(template: Template) -> str:
    places = (f"{d} at {d.x if d.along[0] else d.y} tiles along" for d in template.doors)
    return listing(places, most=4)
