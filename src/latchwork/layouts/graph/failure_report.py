"""Telling of a search that ran out: what failed most, and a drawing of how far it got."""

from collections.abc import Mapping

from latchwork.errors import Setback
from latchwork.layouts.graph.partial_layout import Placement
from latchwork.layouts.graph.search import LayoutSearch
from latchwork.layouts.graph.settings import Graph
from latchwork.phrases import legible, listing

_COLUMNS, _ROWS = 76, 36


def setback(search: LayoutSearch, settings: Graph, *, drawn: bool) -> Setback:
    """Why a search failed. Drawing is dear, and wasted on a seed that is soon to succeed."""
    jobs, stuck, failures = search.jobs, search.stuck, search.backtracker.failures
    undirected, worst = jobs.undirected, max(failures, key=failures.__getitem__)
    job = jobs.of(worst)
    rooms = listing(template.name for template in search.candidate_list_of(worst).of_template)
    if job.step.looped:
        steps = [other.step for other in jobs.order if other.step.ear == worst]
        ear = list(dict.fromkeys([*steps[0].hosts, *(s.node for s in steps), *job.step.hosts]))
        cause = f"the loop through {undirected.named(ear)} would not close with {rooms}"
    else:
        beside = f" beside {undirected.named(job.step.hosts)}" if job.step.hosts else ""
        cause = f"{undirected.named([worst])} found no place{beside} for {rooms}"
    cause += f" within graph.bounds = {list(settings.bounds)}" if settings.bounds else ""
    cause += f" at graph.spacing = {settings.spacing}" if settings.spacing else ""
    if not (drawn and search.furthest):
        return Setback(cause)
    hosts = list(dict.fromkeys(jobs.needs[stuck]))
    heading = (
        f"The furthest attempt placed {len(search.furthest)} of {len(jobs.order)} nodes, and "
        f"found no place for {undirected.named([stuck])} by {undirected.named(hosts)} (marked *):"
    )
    labels = {node: "*" * (node in hosts) + undirected.names[node] for node in search.furthest}
    drawing = _drawing(search.furthest, labels)
    return Setback(cause, f"{heading}\n{drawing}", len(search.furthest))


def _drawing(rooms: Mapping[int, Placement], labels: Mapping[int, str]) -> str:
    """The rooms' outlines and names, shrunk to fit a terminal, whose cells are twice as high."""
    placements = rooms.values()
    left, top = (
        min(placement.x for placement in placements),
        min(placement.y for placement in placements),
    )
    width = max(placement.x + placement.piece.ground.width for placement in placements) - left
    height = max(placement.y + placement.piece.ground.height for placement in placements) - top
    across = max(1.0, width / _COLUMNS, height / _ROWS / 2)

    def cell(x: float, y: float) -> tuple[int, int]:
        return int((y - top) / across / 2), int((x - left) / across)

    page: dict[tuple[int, int], str] = {}
    for placement in placements:
        variant = placement.piece.ground
        drawing = variant.template.drawing
        rows, columns = variant.transform.grid(drawing.mask & ~drawing.inner).nonzero()
        for x, y in zip(columns.tolist(), rows.tolist(), strict=True):
            page[cell(placement.x + x, placement.y + y)] = "#"
    for node in sorted(rooms, key=lambda node: labels[node].startswith("*")):
        placement = rooms[node]
        label = labels[node][: max(1, int(placement.piece.ground.width / across) - 2)]
        row, column = cell(placement.middle_x, placement.middle_y)
        for number, letter in enumerate(legible(label), max(0, column - len(label) // 2)):
            page[row, number] = letter
    last_row = max(row for row, _ in page)
    lines = (
        "".join(page.get((r, c), " ") for c in range(_COLUMNS + 1)) for r in range(last_row + 1)
    )
    return "\n".join(f"  {line}".rstrip() for line in lines)
