"""The doors of a filled grid: the tree's own, and the loops that are added by chance."""

from collections import defaultdict
from collections.abc import Container

from latchwork.bitsets import each
from latchwork.errors import Setback
from latchwork.layouts.grid.assign_rooms import Assignment


class Doors:
    """`joined` lists each door: a room, its side, the room beyond and their seam.

    A room that lacks a door for a loop gives way to one that has it.
    """

    def __init__(self, assignment: Assignment) -> None:
        self._assignment, self._index, self._tree = assignment, assignment.index, assignment.tree
        parents, backs, piece = assignment.tree.parent, assignment.tree.back, assignment.piece
        self.joined: list[tuple[int, int, int, int]] = []
        self._loops: dict[tuple[int, int], int] = {}
        for room in range(1, len(piece)):
            parent, back = parents[room], backs[room]
            seam = piece[room].seams[back]
            if not self._index.is_uniform:
                seam = self._one_of(
                    seam & piece[parent].seams[back ^ 2] & assignment.seams(room, back, parent)
                )
            self.joined.append((parent, back ^ 2, room, seam))

    def seam(self, room: int, side: int, other: int) -> int:
        """The seam of a door. That of the tree is listed with the later of its rooms."""
        return self._loops.get((room, side)) or self.joined[max(room, other) - 1][3]

    def add_loops(self, loop_chance: float, distance: int, sealed: Container[int]) -> None:
        """Join neighbours by chance, but for the `sealed`, and keep the goal at its `distance`.

        Rooms are visited outward from the start, so each has its final depth when a loop from it
        is weighed. The loop is refused only if it would bring the far room too near.
        """
        assignment, tree = self._assignment, self._tree
        cells, sides, room_at, steps = tree.cell, tree.sides, tree.room_at, tree.steps
        least, depth, happens = (
            self._least_depths(distance),
            assignment.depth,
            assignment.chance.happens,
        )
        is_banded = len(self._index.depths) > 1
        waiting, unseen = dict(room_at), [True] * len(cells)
        unseen[assignment.start] = False
        queue, ways = [assignment.start], list(enumerate(steps))
        for room in queue:
            cell, further = cells[room], depth[room] + 1
            del waiting[cell]
            for side, step in ways:
                if cell + step not in waiting:
                    continue
                other = waiting[cell + step]
                is_open = sides[room] >> side & 1 or (
                    happens(loop_chance)
                    and further >= least.get(other, 0)
                    and room not in sealed
                    and other not in sealed
                    and self._loop(room, side, other, further if unseen[other] else depth[other])
                )
                if is_open and unseen[other]:
                    if is_banded and further != depth[other]:
                        self._bring_nearer(other, further)
                    unseen[other], depth[other] = False, further
                    queue.append(other)

    def replacements(self, room: int, depth: int, new_side: int = 0) -> int:
        """The pieces that a room could be, with the doors that it has and a set of sides more."""
        assignment, index = self._assignment, self._index
        template = assignment.piece[room].template
        own = index.of_template[template]
        is_owed = template.min and assignment.uses[template] <= template.min
        pieces = own if is_owed else index.of_role[assignment.role[room]] & ~assignment.spent | own
        pieces &= assignment.suiting(room, self._tree.sides[room] | new_side, depth)
        for side, other in () if index.is_uniform else self._tree.neighbours(room):
            pieces &= index.having[side][self.seam(room, side, other)]
        return pieces

    def replace(self, room: int, pieces: int) -> bool:
        """Draw a room again from among its stand-ins."""
        assignment = self._assignment
        own = pieces & self._index.of_template[assignment.piece[room].template]
        piece = assignment.draw(pieces) or (own and self._index.listed(own)[0])
        if piece:
            assignment.put(room, piece)
        return bool(piece)

    def _one_of(self, seams: int) -> int:
        return self._assignment.chance.pick([*each(seams)]) if seams & seams - 1 else seams

    def _loop(self, room: int, side: int, other: int, other_depth: int) -> bool:
        here, there = self._assignment.piece[room], self._assignment.piece[other]
        seams = here.seams[side] & there.seams[side ^ 2]
        is_fixed = here.template.required or there.template.required
        if is_fixed or not seams or other_depth < there.template.min_depth:
            seams = self._make_way(room, side, other, other_depth)
        if seams:
            self._tree.sides[room] |= 1 << side
            self._tree.sides[other] |= 1 << (side ^ 2)
            self._loops[room, side] = self._loops[other, side ^ 2] = seam = self._one_of(seams)
            self.joined.append((room, side, other, seam))
        return bool(seams)

    def _make_way(self, room: int, side: int, other: int, other_depth: int) -> int:
        """Change either room for one with a door to the other, and give that door's seam."""
        assignment, having = self._assignment, self._index.having
        here = assignment.piece[room]
        near = self.replacements(room, assignment.depth[room], 1 << side)
        for seam in assignment.chance.shuffled([s for s, m in having[side].items() if m & near]):
            if not self.replacements(other, other_depth, 1 << (side ^ 2)) & having[side ^ 2][seam]:
                continue
            fitting = near & having[side][seam]
            if here.bit & fitting or self.replace(room, fitting):
                # That may have taken the last use of the room which the other was to be.
                far = (
                    self.replacements(other, other_depth, 1 << (side ^ 2)) & having[side ^ 2][seam]
                )
                if assignment.piece[other].bit & far or self.replace(other, far):
                    return seam
                assignment.put(room, here)
        return 0

    def _bring_nearer(self, room: int, depth: int) -> None:
        at_depth, template = self._index.at_depth, self._assignment.piece[room].template
        is_changed = at_depth(depth) != at_depth(self._assignment.depth[room])
        if is_changed and not self.replace(room, self.replacements(room, depth)):
            raise Setback(
                f"a loop brought {template.name} nearer the start than its `depth`",
                room=template.name,
            )

    def _least_depths(self, distance: int) -> dict[int, int]:
        """How near the start each room may come, for its own sake and for the rooms beyond it."""
        assignment = self._assignment
        if distance < 2 and len(self._index.depths) == 1:
            return {}
        waves: defaultdict[int, list[int]] = defaultdict(list, {distance: [assignment.goal]})
        if len(self._index.depths) > 1:
            for room, piece in assignment.piece.items():
                if piece.template.min_depth:
                    waves[self._least_depth(room)].append(room)
        least: dict[int, int] = {}
        for depth in range(max(waves), 1, -1):
            for room in waves[depth]:
                if room not in least:
                    least[room] = depth
                    waves[depth - 1] += [other for _, other in self._tree.neighbours(room)]
        return least

    def _least_depth(self, room: int) -> int:
        template = self._assignment.piece[room].template
        least = template.min_depth
        for depth in reversed([] if template.min else self._index.depths):
            if depth < least:
                if not self.replacements(room, depth) & ~self._index.capped:
                    break
                least = depth
        return least
