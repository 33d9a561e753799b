"""A search that falls back, where it keeps failing, on rooms of one size in a square lattice.

It needs a cell for each node, and a room whose doors meet those of its own copies on all four
sides. A node that fails often is *pinned* to its cell in a room of that size, and so is all that it
depends on. Pinned rooms never overlap and are never removed, so each such step is lasting progress.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from latchwork.geometry import Point
from latchwork.graphs import reached
from latchwork.kit import Variant
from latchwork.layouts.graph.backtracking import NEVER_REMOVED
from latchwork.layouts.graph.candidates import Candidate, RoomShape
from latchwork.layouts.graph.configuration_spaces import ConfigurationSpaces
from latchwork.layouts.graph.partial_layout import PartialLayout
from latchwork.layouts.graph.placement_steps import PlacementStep, PlacementSteps
from latchwork.layouts.graph.ports import PortSet
from latchwork.layouts.graph.search import LayoutSearch
from latchwork.layouts.layout import Attempt
from latchwork.placement.spatial_index import FLOOR_STRIDE

_FAILURES_BEFORE_PINNING = 16
_ROOMS_TRIED_AS_MODELS = 16


class CellModel:
    """A variant that sets the size of a lattice, in which cells lie `across` and `down` apart."""

    def __init__(self, variant: Variant, ports: PortSet) -> None:
        shared = variant.template.rules.shared
        self.ports, self.size = ports, (variant.width, variant.height)
        self.across, self.down = variant.width - shared, variant.height - shared

    def meets(self, ports: PortSet, dx: int, dy: int) -> bool:
        """Whether a room of this size could join the model in the next cell in some direction."""
        return ports.meeting(self.ports, dx * self.across, dy * self.down) is not None


def draw_cell_model(steps: PlacementSteps, layout: PartialLayout) -> CellModel | None:
    """A model, drawn by weight from the candidates that most nodes of the plan have."""
    table = layout.table
    if table.spacing or any(join.least for step in steps.order for join in step.joins):
        return None
    [(options, _)] = Counter(steps.options).most_common(1)
    for _ in range(_ROOMS_TRIED_AS_MODELS):
        for shape in options.draw(layout.picker.chance).shapes:
            model = CellModel(shape.spaced, table.ports(shape.spaced))
            if model.meets(model.ports, 1, 0) and model.meets(model.ports, 0, 1):
                return model
    return None


class PinnedSearch(LayoutSearch):
    def __init__(
        self,
        steps: PlacementSteps,
        cells: Sequence[Point],
        model: CellModel,
        layout: PartialLayout,
        spaces: ConfigurationSpaces,
        attempt: Attempt,
    ) -> None:
        super().__init__(steps, cells, layout, spaces, attempt)
        self._cells, self._model = cells, model
        self._pinned: set[int] = set()

    def make_way(self, step: PlacementStep) -> bool:
        if self.backtracker.failures[step.ear] % _FAILURES_BEFORE_PINNING:
            return super().make_way(step)
        needs, pinned = self.steps.needs, self._pinned
        supports = reached([step.ear], lambda node: set(needs[node]) - pinned) - pinned
        # A node that has no room of the right size must stay free, and so must all beyond it.
        for node in sorted(supports, key=self.steps.turn.__getitem__):
            if pinned.issuperset(needs[node]):
                self._pin(self.steps.of(node))
        return False

    def _pin(self, step: PlacementStep) -> None:
        layout, node, (column, row) = self.layout, step.node, self._cells[step.node]
        x, y = column * self._model.across, row * self._model.down
        x += self.steps.undirected.floors[node] * FLOOR_STRIDE
        for candidate in layout.choices(step.options, node, self.beside(step)):
            layout.work += 1
            for shape in self._shapes_for_cell(node, candidate):
                in_the_way = [o.owner for o in layout.floor.blockers(shape.spaced.footprint, x, y)]
                if not self._pinned.isdisjoint(in_the_way):
                    continue
                in_the_way += [node] * (node in layout.rooms)
                self.remove(self.backtracker.with_dependents(in_the_way)[0])
                if layout.obstacles(shape, x, y, ()) == []:
                    placement = layout.add(shape, x, y, node, node)
                    if self.closer.connect(step, placement, [0] * len(step.joins)):
                        self._pinned.add(node)
                        self.backtracker.costs[node] = NEVER_REMOVED
                        self.keep(placement)
                        return
                    layout.clear(node)

    def _shapes_for_cell(self, node: int, candidate: Candidate) -> Iterator[RoomShape]:
        model, (x, y) = self._model, self._cells[node]
        if sorted(candidate.template.drawing.mask.shape) != sorted(model.size):
            return
        others = [self._cells[other] for other in self.steps.undirected.by_doors(node)]
        for shape in self.chance.shuffled(candidate.shapes):
            ends = zip(shape.port_sets, others, strict=True)
            is_of_size = (shape.spaced.width, shape.spaced.height) == model.size
            if is_of_size and all(model.meets(ports, u - x, v - y) for ports, (u, v) in ends):
                yield shape
