"""Telling of a search that ran out: what failed most, and a drawing of how far it got."""

from collections.abc import Mapping

from latchwork.errors import Setback
from latchwork.layouts.graph.search import Search
from latchwork.layouts.graph.settings import Graph
from latchwork.layouts.graph.yard import Seat
from latchwork.phrases import legible, listing

_COLUMNS, _ROWS = 76, 36


def setback(search: Search, settings: Graph, *, drawn: bool) -> Setback:
    """Why a search failed. Drawing is dear, and wasted on a seed that is soon to succeed."""
    jobs, stuck, strikes = search.jobs, search.stuck, search.wrecker.strikes
    blueprint, worst = jobs.blueprint, max(strikes, key=strikes.__getitem__)
    job = jobs.of(worst)
    rooms = listing(template.name for template in search.roster_of(worst).of_template)
    if job.step.looped:
        steps = [other.step for other in jobs.order if other.step.ear == worst]
        ear = list(dict.fromkeys([*steps[0].hosts, *(s.node for s in steps), *job.step.hosts]))
        cause = f"the loop through {blueprint.named(ear)} would not close with {rooms}"
    else:
        beside = f" beside {blueprint.named(job.step.hosts)}" if job.step.hosts else ""
        cause = f"{blueprint.named([worst])} found no place{beside} for {rooms}"
    cause += f" within graph.bounds = {list(settings.bounds)}" if settings.bounds else ""
    cause += f" at graph.spacing = {settings.spacing}" if settings.spacing else ""
    if not (drawn and search.furthest):
        return Setback(cause)
    hosts = list(dict.fromkeys(jobs.needs[stuck]))
    heading = (
        f"The furthest attempt placed {len(search.furthest)} of {len(jobs.order)} nodes, and "
        f"found no place for {blueprint.named([stuck])} by {blueprint.named(hosts)} (marked *):"
    )
    labels = {node: "*" * (node in hosts) + blueprint.names[node] for node in search.furthest}
    drawing = _drawing(search.furthest, labels)
    return Setback(cause, f"{heading}\n{drawing}", len(search.furthest))


def _drawing(rooms: Mapping[int, Seat], labels: Mapping[int, str]) -> str:
    """The rooms' outlines and names, shrunk to fit a terminal, whose cells are twice as high."""
    seats = rooms.values()
    left, top = min(seat.x for seat in seats), min(seat.y for seat in seats)
    width = max(seat.x + seat.piece.ground.width for seat in seats) - left
    height = max(seat.y + seat.piece.ground.height for seat in seats) - top
    across = max(1.0, width / _COLUMNS, height / _ROWS / 2)

    def cell(x: float, y: float) -> tuple[int, int]:
        return int((y - top) / across / 2), int((x - left) / across)

    page: dict[tuple[int, int], str] = {}
    for seat in seats:
        variant = seat.piece.ground
        drawing = variant.template.drawing
        rows, columns = variant.transform.grid(drawing.mask & ~drawing.inner).nonzero()
        for x, y in zip(columns.tolist(), rows.tolist(), strict=True):
            page[cell(seat.x + x, seat.y + y)] = "#"
    for node in sorted(rooms, key=lambda node: labels[node].startswith("*")):
        seat = rooms[node]
        label = labels[node][: max(1, int(seat.piece.ground.width / across) - 2)]
        row, column = cell(seat.middle_x, seat.middle_y)
        for number, letter in enumerate(legible(label), max(0, column - len(label) // 2)):
            page[row, number] = letter
    last_row = max(row for row, _ in page)
    lines = (
        "".join(page.get((r, c), " ") for c in range(_COLUMNS + 1)) for r in range(last_row + 1)
    )
    return "\n".join(f"  {line}".rstrip() for line in lines)
