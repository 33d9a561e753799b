"""`grid.fill`: the sealed rooms, in the cells that growth did not reach."""

from collections.abc import Iterator

from latchwork.errors import Failure, Setback
from latchwork.kit import ORDINARY, Template, Variant
from latchwork.layouts.grid.mask import CellArray
from latchwork.layouts.grid.ports import Ports
from latchwork.layouts.grid.tree import CellTree
from latchwork.placement.candidates import Candidates
from latchwork.placement.picker import Picker
from latchwork.placement.room_rules import DoorCount
from latchwork.placement.slot import Slot
from latchwork.placement.weighted_choice import WeightedChoice


class SealedRooms:
    """A sealed room has no open door, no depth and no area. So it may be drawn with no door."""

    def __init__(self, candidates: Candidates, ports: Ports, array: CellArray) -> None:
        self._ports, self._array = ports, array
        rules = [rule for rule in candidates.constraints if not isinstance(rule, DoorCount)]

        def suits(room: Template) -> bool:
            is_ruled_out = any(rule.rejects(room, Slot(area=None)) for rule in rules)
            return not (is_ruled_out or room.has_depth or (room.required and room.doors))

        self.templates = list(filter(suits, candidates.of_role(ORDINARY)))
        variants = (variant for room in self.templates for variant in room.variants)
        self._options = WeightedChoice([v for v in variants if v in ports.shape_of])

    def fill(self, tree: CellTree, picker: Picker) -> Iterator[tuple[Variant, int]]:
        """Each room, with the index of its first cell."""
        empty = dict.fromkeys(at for at in self._array.to_fill if at not in tree.number_at)
        for at in list(empty):
            if at in empty:
                variant, cells = self._covering(at, empty, picker)
                picker.state.put(("sealed", at), variant.template)
                for cell in cells:
                    del empty[cell]
                yield variant, at

    def _covering(
        self, at: int, empty: dict[int, None], picker: Picker
    ) -> tuple[Variant, list[int]]:
        options, ports = self._options, self._ports
        for drawn in picker.every(options, ("sealed", at)):
            for variant in (drawn, *options.of_room[drawn.template]):
                covered = self._array.covered[ports.first[ports.shape_of[variant]]]
                if all(at + offset in empty for offset, _ in covered):
                    return variant, [at + offset for offset, _ in covered]
        raise Setback(Failure("grid.cell_left_empty"), Failure("grid.sealed_advice"))
