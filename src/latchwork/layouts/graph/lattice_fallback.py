"""A search that falls back, where it keeps failing, on rooms of one size laid like tiles.

It needs a cell for each node, and a room whose doors meet those of its own copies on all four
sides. A node that fails often is *pinned* to its cell in a room of that size, and so is all that it
hangs on. Pinned rooms never clash and are never taken down, so each such step is a gain for good.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from latchwork.geometry import Point
from latchwork.graphs import reached
from latchwork.kit import Variant
from latchwork.layouts.graph.backtracking import PRICELESS
from latchwork.layouts.graph.candidates import Candidate, NodeCandidates, RoomShape
from latchwork.layouts.graph.configuration_spaces import ConfigurationSpaces
from latchwork.layouts.graph.partial_layout import PartialLayout
from latchwork.layouts.graph.placement_steps import PlacementStep, PlacementSteps
from latchwork.layouts.graph.ports import PortSet
from latchwork.layouts.graph.search import LayoutSearch
from latchwork.layouts.layout import Attempt

_FAILURES_BEFORE_PINNING = 16
_ROOMS_TRIED_AS_TILES = 16


class Tile:
    """A variant as the model for a tiling, in which cells lie `across` and `down` apart."""

    def __init__(self, variant: Variant, rim: PortSet) -> None:
        shared = variant.template.rules.shared
        self.rim, self.size = rim, (variant.width, variant.height)
        self.across, self.down = variant.width - shared, variant.height - shared

    def meets(self, rim: PortSet, dx: int, dy: int) -> bool:
        """Whether a room of its size could join it, if it lay in the next cell that way."""
        return rim.meeting(self.rim, dx * self.across, dy * self.down) is not None


def draw_tile(
    jobs: PlacementSteps, candidates: NodeCandidates, layout: PartialLayout
) -> Tile | None:
    """A model for a tiling, drawn by weight from the rooms of the plan's commonest part."""
    if candidates.spacing or any(join.least for job in jobs.order for join in job.joins):
        return None
    [(part, _)] = Counter(jobs.parts).most_common(1)
    for offer in islice(
        layout.picker.offers(candidates.candidate_list(part)), _ROOMS_TRIED_AS_TILES
    ):
        for piece in offer.pieces:
            tile = Tile(piece.ground, candidates.rim(piece.ground))
            if tile.meets(tile.rim, 1, 0) and tile.meets(tile.rim, 0, 1):
                return tile
    return None


class TiledSearch(LayoutSearch):
    def __init__(
        self,
        jobs: PlacementSteps,
        cells: Sequence[Point],
        tile: Tile,
        layout: PartialLayout,
        reach: ConfigurationSpaces,
        attempt: Attempt,
    ) -> None:
        super().__init__(jobs, cells, layout, reach, attempt)
        self._cells, self._tile = cells, tile
        self._pinned: set[int] = set()

    def make_way(self, job: PlacementStep) -> bool:
        failures = self.backtracker.failures[job.step.ear]
        if failures % _FAILURES_BEFORE_PINNING:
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

    def _pin(self, job: PlacementStep) -> None:
        layout, node, candidate_list = (
            self.layout,
            job.step.node,
            self.candidate_list_of(job.step.node),
        )
        x, y = self._cells[node][0] * self._tile.across, self._cells[node][1] * self._tile.down
        for piece in (
            piece
            for offer in layout.picker.offers(candidate_list)
            for piece in self._tiles(node, offer)
        ):
            in_the_way = [
                plot.owner for plot in layout.floor.blockers(piece.ground.footprint, x, y)
            ]
            if not self._pinned.isdisjoint(in_the_way):
                continue
            self.take_down(
                self.backtracker.falling(in_the_way + [node] * (node in layout.rooms))[0]
            )
            if layout.obstacles(piece, x, y, ()) == []:
                placement = layout.add(piece, x, y, node, candidate_list)
                if self.closer.connect(job, placement, [()] * len(job.joins)):
                    self._pinned.add(node)
                    self.backtracker.prices[node] = PRICELESS
                    return self.settle(placement)
                layout.clear(node)
        return None

    def _tiles(self, node: int, offer: Candidate) -> Iterator[RoomShape]:
        """The pieces of an offer that can fill a node's cell."""
        tile, (x, y) = self._tile, self._cells[node]
        if sorted(offer.template.drawing.mask.shape) == sorted(tile.size):
            others = [self._cells[other] for other in self.jobs.undirected.neighbours[node]]
            for piece in self.chance.shuffled(offer.pieces):
                if (piece.ground.width, piece.ground.height) == tile.size and all(
                    tile.meets(rim, at[0] - x, at[1] - y)
                    for rim, at in zip(piece.rims, others, strict=True)
                ):
                    yield piece
