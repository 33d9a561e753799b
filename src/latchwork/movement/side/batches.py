"""Divides starting points among as few sweeps as possible."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from latchwork.errors import BadInput
from latchwork.geometry import Point
from latchwork.movement.side.already_covered import Pruning
from latchwork.movement.side.bodies import BodySize, Shape
from latchwork.movement.side.body_moves import BodyMoves, swept_as
from latchwork.movement.side.lanes import Lanes, Span
from latchwork.movement.side.requirement_masks import MaskChoices
from latchwork.movement.side.space import Space
from latchwork.movement.side.sweep import MAX_MASKS, PhaseRows, Sweep, TooManyMasksError

_BATCH_COLUMNS = 1 << 17
"""The total width of a sweep's lanes. This limits the memory that a huge map takes."""


class MoveOrigin(NamedTuple):
    """Moves of a node that began in row `y`, and have come to the positions in `rows`.

    They are followed for each of `bodies`, which have one shape. Each has what it needs.
    """

    node: int
    y: int
    rows: PhaseRows
    bodies: dict[BodySize, MaskChoices]
    touched: Point = (-1, -1)
    """The query tile that the moves have just touched, if that is why they are followed."""


class SweepBatch(NamedTuple):
    """A finished sweep of one body. Lane N is that of origin N, if the origin has that body."""

    body: BodySize
    origins: Sequence[MoveOrigin]
    sweep: BodyMoves


def sweep_all(
    spaces: Mapping[Shape, Space], origins: Sequence[MoveOrigin], pruning: Pruning
) -> Iterator[SweepBatch]:
    """Follow the moves from all the origins."""
    by_shape: dict[Shape, list[MoveOrigin]] = {}
    for origin in origins:
        by_shape.setdefault(next(iter(origin.bodies)).shape, []).append(origin)
    for shape, alike in by_shape.items():
        space = spaces[shape]
        yield from _sweep_halving(space, alike, _spans(space, alike), pruning)


def _spans(space: Space, origins: Sequence[MoveOrigin]) -> list[Span]:
    """The columns that the moves from each origin may reach."""
    if space.collision.wrap:
        return [Span(origin.y, 0, space.collision.width - 1) for origin in origins]
    bodies = {body for origin in origins for body in origin.bodies}
    tables = [space.phases(body) for body in bodies]
    margins = {
        y: max(table.max_drift(space.collision.height - y) for table in tables)
        for y in {origin.y for origin in origins}
    }
    spans = []
    for _, y, rows, _, _ in origins:
        columns = 0
        for row in rows.values():
            columns |= row
        left, right = (columns & -columns).bit_length() - 1, columns.bit_length() - 1
        spans.append(Span(y, left - margins[y], right + margins[y]))
    return spans


def _sweep_halving(
    space: Space, origins: Sequence[MoveOrigin], spans: Sequence[Span], pruning: Pruning
) -> Iterator[SweepBatch]:
    """Sweep from all the origins at once, or from each half of them if that passes a limit."""
    if len(spans) == 1 or sum(right - left for _, left, right in spans) <= _BATCH_COLUMNS:
        try:
            yield from _sweep_together(space, origins, Lanes(space.layers, spans), pruning)
        except TooManyMasksError:
            if len(spans) == 1:
                raise BadInput(
                    f"the jumps and falls from row {spans[0].y + 1} cross gated terrain in more"
                    f" combinations than the limit of {MAX_MASKS}"
                ) from None
        else:
            return
    middle = len(spans) // 2
    for half in (slice(middle), slice(middle, None)):
        yield from _sweep_halving(space, origins[half], spans[half], pruning)


def _sweep_together(
    space: Space, origins: Sequence[MoveOrigin], lanes: Lanes, pruning: Pruning
) -> list[SweepBatch]:
    starts: dict[BodySize, dict[int, PhaseRows]] = {}
    for lane, origin in enumerate(origins):
        for body in origin.bodies:
            starts.setdefault(body, {})[lane] = origin.rows
    best, together = swept_as(starts), dict[BodySize, dict[int, PhaseRows]]()
    for body, own in starts.items():
        together.setdefault(best[body], {}).update(own)
        if best[body] != body:
            space.phases(best[body]).learn(space.phases(body), chain(*own.values()))
    sweeps = {
        body: Sweep(space, space.phases(body), lanes, rows, pruning)
        for body, rows in together.items()
    }
    batches = []
    for body, own in starts.items():
        every_lane = len(own) == len(together[best[body]])
        moves = BodyMoves(sweeps[best[body]], space.phases(body), {*own}, every_lane)
        batches.append(SweepBatch(body, origins, moves))
    return batches
