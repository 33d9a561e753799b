"""Why no seed could make a grid, where that can be told without trying."""

from collections.abc import Iterator, Mapping

from latchwork.errors import BadInput, Fault, Impossible
from latchwork.kit import ORDINARY, Template
from latchwork.kit.lint import why_doorless
from latchwork.layouts.grid.cell_rooms import SIDES
from latchwork.layouts.grid.door_index import DoorIndex
from latchwork.layouts.grid.settings import Grid
from latchwork.phrases import listing

_RESERVED = ("start", "goal", ORDINARY)


def cells_by_role(settings: Grid) -> dict[str, int]:
    """How many cells each role has. Raises `Impossible` unless the numbers can be met."""
    for role in filter(_RESERVED.__contains__, settings.special):
        message = f"{role!r} has a meaning of its own; give the special room another name"
        raise BadInput(Fault(message, key=f"grid.special.{role}"))
    cells = {"start": 1, "goal": 1} | {r: n for r, n in sorted(settings.special.items()) if n}
    rooms, named = settings.rooms, sum(cells.values())
    who = f"the start, the goal and {named - 2} special rooms" if named > 2 else "start and goal"
    if named > rooms:
        raise Impossible(f"grid.rooms is {rooms}, but {who} need {named}")
    ends = named if settings.dead_ends else 2
    # The barest tree is made of crossroads, each of which adds three rooms and two dead ends.
    if ends > (most := (2 * rooms + 2) // 3):
        raise Impossible(f"{who} need {ends} dead ends, but {rooms} rooms have at most {most}")
    if (settings.min_distance or 1) > (most := rooms + 1 - ends):
        problem = f"grid.min_distance is {settings.min_distance}, but of {rooms} rooms"
        raise Impossible(f"{problem} the start and the goal are at most {most} doors apart")
    return cells | {ORDINARY: rooms - named}


class GridFeasibility:
    def __init__(self, settings: Grid, index: DoorIndex, cells: Mapping[str, int]) -> None:
        self._settings, self._index, self._cells = settings, index, cells
        self._ends = ("start", "goal", *(settings.special if settings.dead_ends else ()))

    def obstacles(self) -> Iterator[str]:
        index, cells = self._index, self._cells
        for role in filter(cells.get, cells):
            pool = index.pools[role]
            if not pool:
                yield f"no room can serve as {role!r}: none has that role, and none is without one"
            elif all(reasons := [self.why_unused(template, role) for template in pool]):
                which = "no ordinary room" if role == ORDINARY else f"no {role} room"
                told = (f"{t.name}: {why}" for t, why in zip(pool[:4], reasons, strict=False))
                yield "\n  ".join([f"{which} can be used", *told])
        for pool in dict.fromkeys(filter(None, index.pools.values())):
            yield from self._count_obstacles(pool)
        if self._settings.rooms > 2 and not index.through & index.between:
            yield "no room can be walked through: none has usable doors on two sides"

    def unused(self) -> Iterator[tuple[Template, str]]:
        for template in self._index.templates:
            if why := self._why_never_used(template):
                yield template, why

    def why_unused(self, template: Template, role: str) -> str | None:
        if not template.doors:
            return why_doorless(template)
        index = self._index
        pieces = index.of_template[template] & (-1 if role == "goal" else ~index.final)
        if not pieces:
            return (
                "it has no door on the edge of its cell that lets the player in and out again"
                + (", or not all of its required doors are such" if template.required else "")
            )
        pieces &= self._joining(template, role)
        if not pieces & (index.dead_ends | index.through):
            return self._mismatch(template)
        if role in self._ends and not pieces & index.dead_ends:
            return f"the {role} room is a dead end, but it requires doors on more than one side"
        if role in ("start", "goal"):
            return self._why_no_end(template, role, pieces)
        if template.min_depth >= self._settings.rooms - 1 or not template.max_depth:
            return f"its `depth` is out of reach of {self._settings.rooms} rooms"
        return None

    def _why_no_end(self, template: Template, role: str, pieces: int) -> str | None:
        routes, settings = template.routes(self._index.held), self._settings
        tiles = routes.start_tiles if role == "start" else routes.goal_tiles
        if not any(tiles(d.index) for piece in self._index.listed(pieces) for d in piece.doors):
            return f"it has no floor on which the {role} could stand"
        least, most = (
            (0, 0) if role == "start" else (settings.min_distance or 1, settings.rooms - 1)
        )
        if template.min_depth > most or template.max_depth < least:
            return f"its `depth` leaves out the {role}'s, which is from {least} to {most}"
        return None

    def _why_never_used(self, template: Template) -> str | None:
        roles = [r for r, pool in self._index.pools.items() if template in pool]
        reasons = []
        for role in reversed([role for role in roles if self._cells[role]]):
            if not (why := self.why_unused(template, role)):
                return None
            reasons.append(why)
        return reasons[0] if reasons else "grid.rooms leaves no cell for it"

    def _count_obstacles(self, pool: tuple[Template, ...]) -> Iterator[str]:
        pools = self._index.pools
        cells = sum(count for role, count in self._cells.items() if pools[role] == pool)
        names = listing(template.name for template in pool)
        if (most := sum(template.max for template in pool)) < cells:
            yield f"{cells} cells must be filled from {names}, whose `max` uses come to {most}"
        if (least := sum(template.min for template in pool)) > cells:
            yield f"the `min` uses of {names} come to {least}, but they have {cells} cells"
        for template in pool:
            if template.min and (why := self._why_never_used(template)):
                yield f"{template.name} has min = {template.min}, but {why}"

    def _joining(self, template: Template, role: str) -> int:
        """The pieces that can lie beside a room which might be this one's neighbour."""
        index = self._index
        others = index.between if self._settings.rooms > 2 else -1
        if template.role != ORDINARY and self._cells[role] == 1:
            others &= ~index.of_role[role]
        found = 0
        for side in SIDES:
            found |= index.beside(others or -1, side, -1)
        return found

    def _mismatch(self, template: Template) -> str:
        def doors(room: Template) -> str:
            return listing(
                (f"{d} at {d.x if d.along[0] else d.y} tiles along" for d in room.doors), most=4
            )

        why = f"no other room has doors that meet its {doors(template)}"
        other = next((t for t in self._index.pools[ORDINARY] if t is not template), None)
        return f"{why}; {other.name} has a {doors(other)}" if other and other.doors else why
