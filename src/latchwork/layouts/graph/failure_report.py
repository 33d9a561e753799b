"""Reporting a search that failed: what failed most, and a drawing of how far it got."""

from collections.abc import Mapping

from latchwork.errors import Failure, Setback
from latchwork.geometry import points
from latchwork.layouts.graph.partial_layout import Placement
from latchwork.layouts.graph.search import LayoutSearch
from latchwork.phrases import legible

_COLUMNS, _ROWS = 76, 36


def setback(search: LayoutSearch) -> Setback:
    steps, stuck, rooms = search.steps, search.stuck, search.furthest
    if not rooms:
        return Setback(_cause(search))
    hosts, names = list(dict.fromkeys(steps.needs[stuck])), steps.undirected.names
    floors = steps.undirected.floors
    floor = floors[hosts[0] if hosts and hosts[0] in rooms else next(iter(rooms))]
    shown = {node: room for node, room in rooms.items() if floors[node] == floor}
    detail = Failure(
        "graph.furthest",
        placed=len(rooms),
        total=len(steps.order),
        node=steps.undirected.named([stuck]),
        hosts=steps.undirected.named(hosts),
        drawing=_Outlines(shown, {node: "*" * (node in hosts) + names[node] for node in shown}),
    )
    return Setback(_cause(search), detail, len(rooms))


def _cause(search: LayoutSearch) -> Failure:
    steps, failures, table = search.steps, search.backtracker.failures, search.layout.table
    step, named = steps.of(max(failures, key=failures.__getitem__)), steps.undirected.named
    preassigned = search.layout.preassigned.get(step.node)
    rooms = [room.name for room in ([preassigned] if preassigned else step.options.of_room)]
    bounds, spacing = table.settings.bounds, table.settings.spacing
    limits = f" within graph.bounds = {list(bounds)}" if bounds else ""
    limits += f" at graph.spacing = {spacing}" if spacing else ""
    if spacing > 1 and table.settings.carves:
        limits += " (which the corridors of one room keep too)"
    if lengths := table.settings.corridor_length:
        limits += f" at graph.corridor_length = {list(lengths)}"
    if any(room.apart > 1 for room in step.options.of_room):
        limits += " with their `apart`"
    if step.node in search.portals.missed:
        portals = steps.undirected.portals_at[step.node]
        node, others = named([step.node]), named({p.a + p.b - step.node: 0 for p in portals})
        return Failure("graph.not_lined_up", rooms, node=node, others=others, limits=limits)
    if not step.on_loop:
        beside = f" beside {named(step.hosts)}" if step.hosts else ""
        node = named([step.node])
        return Failure("graph.no_place", rooms, node=node, beside=beside, limits=limits)
    ear = [other for other in steps.order if other.ear == step.node]
    nodes = named(dict.fromkeys([*ear[0].hosts, *(other.node for other in ear), *step.hosts]))
    remedy = Failure("graph.add_corridors")
    if table.settings.carves:
        remedy = Failure("graph.longer_corridors")
    elif table.has_corridors:
        remedy = Failure("graph.vary_corridors")
    return Failure("graph.loop_open", rooms, nodes=nodes, limits=limits, remedy=remedy)


class _Outlines:
    """Rooms' outlines and names, shrunk to fit a terminal, whose cells are twice as high as wide.

    Drawing is expensive and most failures are never shown, so it waits for `str`.
    """

    def __init__(self, rooms: Mapping[int, Placement], labels: Mapping[int, str]) -> None:
        self._rooms = [(room.shape.spaced, room.x, room.y, labels[n]) for n, room in rooms.items()]

    def __str__(self) -> str:
        left = min(x for _, x, _, _ in self._rooms)
        top = min(y for _, _, y, _ in self._rooms)
        width = max(x + variant.width for variant, x, _, _ in self._rooms) - left
        height = max(y + variant.height for variant, _, y, _ in self._rooms) - top
        scale = max(1.0, width / _COLUMNS, height / _ROWS / 2)

        def cell(x: float, y: float) -> tuple[int, int]:
            return int((y - top) / scale / 2), int((x - left) / scale)

        page: dict[tuple[int, int], str] = {}
        for variant, x, y, _ in self._rooms:
            drawing = variant.template.drawing
            for dx, dy in points(variant.transform.grid(drawing.mask & ~drawing.inner)):
                page[cell(x + dx, y + dy)] = "#"
        # Marked names are written last, so that nothing covers them.
        for variant, x, y, label in sorted(self._rooms, key=lambda room: room[3].startswith("*")):
            label = legible(label[: max(1, int(variant.width / scale) - 2)])
            row, middle = cell(x + variant.width / 2, y + variant.height / 2)
            for column, letter in enumerate(label, max(0, middle - len(label) // 2)):
                page[row, column] = letter
        rows, columns = range(max(page)[0] + 1), range(_COLUMNS + 1)
        lines = ("".join(page.get((row, column), " ") for column in columns) for row in rows)
        return "\n".join(f"  {line}".rstrip() for line in lines)
