"""Warnings about chunks that are well drawn, but that no room could keep."""

from collections.abc import Iterator
from itertools import chain

from latchwork.errors import Fault
from latchwork.kit.held import Held
from latchwork.kit.kit import Kit
from latchwork.kit.patches import Patch, Piece, Roll, most_open, roll_of
from latchwork.kit.room_graph.routes import Routes
from latchwork.kit.template import Template, Variant

_TILES_TRIED = 200_000


def useless_chunks(kit: Kit, held: Held) -> Iterator[Fault]:
    """Chunks are tried in the rooms' own patches, beside the chunks that layouts count on."""
    useful: set[tuple[str, int]] = set()
    problems: dict[tuple[str, int], str] = {}
    left = _TILES_TRIED
    for template in (each for each in kit.templates if each.weight and each.doors):
        for patch, piece, roll in _each_chunk(template):
            if (key := (patch.pieces.name or "", piece.number)) in useful:
                continue
            if (left := left - template.drawn.tiles.size) < 0:
                return
            if problem := _problem(template.drawn.settled(roll), held):
                problems.setdefault(
                    key, f"{problem} in every room that has it, such as {template.name!r}"
                )
            else:
                useful.add(key)
    for (name, number), problem in problems.items():
        if (name, number) not in useful:
            yield kit.chunks.drawings[name][number].fault(problem, warning=True)


def _each_chunk(template: Template) -> Iterator[tuple[Patch, Piece, Roll]]:
    for number, patch in enumerate(template.patches):
        for piece in patch.pieces.all if patch.pieces.name else ():
            rolls = list(template.assumed)
            rolls[number] = roll_of([patch], most_open, {patch: piece})
            yield patch, piece, tuple(chain(*rolls))


def _problem(rolled: Variant, held: Held) -> str | None:
    routes, assumed = Routes(rolled, held), rolled.template.routes(held)
    drawn = rolled.template.drawn.fixtures
    reached = routes.ahead(routes.inside.doors)
    for kind, name, x, y in rolled.fixtures[len(drawn) :]:
        if not routes.touches(reached, (x, y)):
            return f"no door leads to its {kind} {name!r}"
    if _has_way_through(assumed) and not _has_way_through(routes):
        return "it is for dead ends at most, since it blocks all ways from door to door"
    return None


def _has_way_through(routes: Routes) -> bool:
    return any(len(routes.ahead([door]) & routes.doorways) > 1 for door in routes.inside.doors)
