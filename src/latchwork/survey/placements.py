"""A room and its position as one integer, so that millions can be sorted and counted at once.

    role (12 bits) | position (20) | room (14) | transform (4)

A field of all ones stands for "any". The order puts rooms that could have taken each other's
place side by side.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from latchwork.geometry import Point
from latchwork.kit import ORDINARY
from latchwork.layouts.arrangement import Placed
from latchwork.recipe.stage import Stage

Codes = NDArray[np.int64]

BITS = 50
ROOM_SHIFT, POSITION_SHIFT, ROLE_SHIFT = 4, 18, 38
ANY_TRANSFORM = (1 << ROOM_SHIFT) - 1
ANY_ROOM = (1 << POSITION_SHIFT) - 1 - ANY_TRANSFORM
ANY_POSITION = (1 << ROLE_SHIFT) - (1 << POSITION_SHIFT)
_MOST_ROLES = (1 << (BITS - ROLE_SHIFT)) - 1
_MOST_POSITION = (ANY_POSITION >> POSITION_SHIFT) - 1
_COLUMNS = 1024


def room_numbers(codes: Codes) -> Codes:
    """Indexes into the kit's templates."""
    return (codes & ANY_ROOM) >> ROOM_SHIFT


class Placements:
    """The codes of one stage. A position is an arena's cell, a written plan's node, or a depth."""

    def __init__(self, stage: Stage) -> None:
        self.names = [template.name for template in stage.kit.templates]
        self.has_cells = stage.kit.rules.blocks
        self._rooms = {t: number << ROOM_SHIFT for number, t in enumerate(stage.kit.templates)}
        self._are_ordinary = [template.role == ORDINARY for template in stage.kit.templates]
        # Sorted, since a survey may resume after the recipe's tables were put in another order.
        self._role_names = roles = [ORDINARY, *sorted({*stage.roles} - {ORDINARY})][:_MOST_ROLES]
        self._roles = {role: number << ROLE_SHIFT for number, role in enumerate(roles)}
        plan = stage.demand.plan
        self._node_names = [node.id for node in plan.nodes] if plan else []
        self._nodes = {name: number for number, name in enumerate(self._node_names, 1)}

    def codes(self, rooms: Iterable[Placed]) -> Sequence[int]:
        roles, numbers, position = self._roles, self._rooms, self._position
        return [
            roles.get(room.role, 0)
            | (position(room) << POSITION_SHIFT)
            | numbers[room.variant.template]
            | (room.variant.turn // 90 * 2)
            | room.variant.mirror
            for room in rooms
            if not room.carved
        ]

    def room(self, code: int) -> str:
        return self.names[(code & ANY_ROOM) >> ROOM_SHIFT]

    def position(self, code: int) -> str | None:
        """In words: the role that an ordinary room filled, and its position if it has one."""
        role, place = code >> ROLE_SHIFT, self._place(code)
        fills_role = role and self._are_ordinary[(code & ANY_ROOM) >> ROOM_SHIFT]
        if not fills_role or (place and self._nodes):
            return place
        return f"in the role {self._role_names[role]} {place or ''}".rstrip()

    def _place(self, code: int) -> str | None:
        if (code & ANY_POSITION) == ANY_POSITION:
            return None
        number = (code & ANY_POSITION) >> POSITION_SHIFT
        if self._nodes:
            return f"as the node {self._node_names[number - 1]}" if number else "as a corridor"
        if not self.has_cells:
            return f"at depth {number}"
        cell = f"in cell [{number % _COLUMNS}, {number // _COLUMNS}]"
        if (code & ANY_TRANSFORM) == ANY_TRANSFORM:
            return cell
        turn, mirror = divmod(code & ANY_TRANSFORM, 2)
        ways = ["mirrored"] if mirror else []
        if turn:
            ways.append(f"turned {turn * 90}°")
        return f"{cell}, {' and '.join(ways) or 'as drawn'}"

    def _position(self, room: Placed) -> int:
        if self.has_cells:
            cell: Point = room.cell or (0, 0)
            return cell[1] * _COLUMNS + cell[0]
        if self._nodes:
            return self._nodes.get(room.node or "", 0)
        return min(room.depth or 0, _MOST_POSITION)
