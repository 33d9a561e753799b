"""A search that falls back, where it keeps failing, on rooms of one size laid like tiles.

It needs a cell for each node, and a room whose doors meet those of its own copies on all four
sides. A node that fails often is *pinned* to its cell in a room of that size, and so is all that it
hangs on. Pinned rooms never clash and are never taken down, so each such step is a gain for good.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from latchwork.geometry import Point
from latchwork.kit import Variant
from latchwork.layouts.graph.jobs import Job, Jobs
from latchwork.layouts.graph.ports import Rim
from latchwork.layouts.graph.reach import Reach
from latchwork.layouts.graph.search import Search
from latchwork.layouts.graph.troupe import Offer, Piece, Troupe
from latchwork.layouts.graph.wrecking import PRICELESS
from latchwork.layouts.graph.yard import Yard
from latchwork.layouts.layout import Attempt
from latchwork.walks import reached

_STRIKES_BEFORE_PINNING = 16
_ROOMS_TRIED_AS_TILES = 16


class Tile:
    """A variant as the model for a tiling, in which cells lie `across` and `down` apart."""

    def __init__(self, variant: Variant, rim: Rim) -> None:
        shared = variant.template.rules.shared
        self.rim, self.size = rim, (variant.width, variant.height)
        self.across, self.down = variant.width - shared, variant.height - shared

    def meets(self, rim: Rim, dx: int, dy: int) -> bool:
        """Whether a room of its size could join it, if it lay in the next cell that way."""
        return rim.meeting(self.rim, dx * self.across, dy * self.down) is not None


def draw_tile(jobs: Jobs, troupe: Troupe, yard: Yard) -> Tile | None:
    """A model for a tiling, drawn by weight from the rooms of the plan's commonest part."""
    if troupe.spacing or any(join.least for job in jobs.order for join in job.joins):
        return None
    [(part, _)] = Counter(jobs.parts).most_common(1)
    for offer in islice(yard.deck.offers(troupe.roster(part)), _ROOMS_TRIED_AS_TILES):
        for piece in offer.pieces:
            tile = Tile(piece.ground, troupe.rim(piece.ground))
            if tile.meets(tile.rim, 1, 0) and tile.meets(tile.rim, 0, 1):
                return tile
    return None


class TiledSearch(Search):
    def __init__(
        self,
        jobs: Jobs,
        cells: Sequence[Point],
        tile: Tile,
        yard: Yard,
        reach: Reach,
        attempt: Attempt,
    ) -> None:
        super().__init__(jobs, cells, yard, reach, attempt)
        self._cells, self._tile = cells, tile
        self._pinned: set[int] = set()

    def make_way(self, job: Job) -> bool:
        strikes = self.wrecker.strikes[job.step.ear]
        if strikes % _STRIKES_BEFORE_PINNING:
            return super().make_way(job)
        nodes = self._unpinned_supports(job.step.ear)
        # A node that no room of the size can play must stay free, and so must all beyond it.
        for node in nodes:
            if self._pinned.issuperset(self.jobs.needs[node]):
                self._pin(self.jobs.of(node))
        return False

    def _unpinned_supports(self, node: int) -> list[int]:
        needs, pinned = self.jobs.needs, self._pinned
        supports = reached([node], lambda member: set(needs[member]) - pinned)
        return sorted(supports - pinned, key=self.jobs.turn.__getitem__)

    def _pin(self, job: Job) -> None:
        yard, node, roster = self.yard, job.step.node, self.roster_of(job.step.node)
        x, y = self._cells[node][0] * self._tile.across, self._cells[node][1] * self._tile.down
        for piece in (
            piece for offer in yard.deck.offers(roster) for piece in self._tiles(node, offer)
        ):
            in_the_way = [plot.owner for plot in yard.floor.blockers(piece.ground.footprint, x, y)]
            if not self._pinned.isdisjoint(in_the_way):
                continue
            self.take_down(self.wrecker.falling(in_the_way + [node] * (node in yard.rooms))[0])
            if yard.obstacles(piece, x, y, ()) == []:
                seat = yard.add(piece, x, y, node, roster)
                if self.spanning.connect(job, seat, [()] * len(job.joins)):
                    self._pinned.add(node)
                    self.wrecker.prices[node] = PRICELESS
                    return self.settle(seat)
                yard.clear(node)
        return None

    def _tiles(self, node: int, offer: Offer) -> Iterator[Piece]:
        """The pieces of an offer that can fill a node's cell."""
        tile, (x, y) = self._tile, self._cells[node]
        if sorted(offer.template.drawing.mask.shape) == sorted(tile.size):
            others = [self._cells[other] for other in self.jobs.blueprint.neighbours[node]]
            for piece in self.chance.shuffled(offer.pieces):
                if (piece.ground.width, piece.ground.height) == tile.size and all(
                    tile.meets(rim, at[0] - x, at[1] - y)
                    for rim, at in zip(piece.rims, others, strict=True)
                ):
                    yield piece
