"""Giving each cell of a grown tree its role and its room."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from latchwork.chance import Chance
from latchwork.errors import Setback, listing
from latchwork.geometry import DIRECTIONS
from latchwork.kit import ORDINARY, Template
from latchwork.layouts.grid.catalogue import Catalogue
from latchwork.layouts.grid.pieces import SIDES, Piece
from latchwork.layouts.grid.tree import Tree

_DRAWS = 4


class Casting:
    """Each room's `piece` and `role`, and the pieces that it may yet be.

    Whenever a room's choices narrow, so do its neighbours'. On a tree that is enough: every
    choice that is left belongs to some filling in which all doors meet.
    """

    def __init__(
        self,
        catalogue: Catalogue,
        tree: Tree,
        start: int,
        goal: int,
        depth: list[int],
        chance: Chance,
    ) -> None:
        self.catalogue, self.tree, self.chance = catalogue, tree, chance
        self.start, self.goal, self.route = start, goal, tree.route(start, goal)
        self.depth = depth
        self.role = [ORDINARY] * len(tree.cell)
        self.piece: dict[int, Piece] = {}
        self.uses: Counter[Template] = Counter()
        self.spent = 0
        """The pieces of the rooms that have reached their `max`."""
        self._choices = self._first_choices()
        self._spread(range(len(tree.cell)))

    def suiting(self, room: int, sides: int, depth: int) -> int:
        """The pieces of any role that a room could be, if it had these doors and this depth."""
        catalogue = self.catalogue
        pieces = catalogue.two_way
        if room in self.route:
            pieces |= catalogue.leading[self.route[room]]
        elif room == self.goal:
            pieces |= catalogue.final
        return pieces & catalogue.closing[sides] & catalogue.at_depth(depth)

    def seams(self, room: int, side: int, other: int) -> int:
        """The seams that a door of the tree may be: one-way only toward the goal."""
        toward = self.catalogue.toward
        if self.route.get(room) == side:
            return toward[None] | toward[side]
        return (
            toward[None] | toward[side ^ 2] if self.route.get(other) == side ^ 2 else toward[None]
        )

    def owed(self, role: str) -> list[int]:
        """The pieces of a role's rooms, once for each use that they lack of their `min`."""
        return [
            self.catalogue.of_template[template]
            for template in self.catalogue.wanted[role]
            for _ in range(template.min - self.uses[template])
        ]

    def cast(self, role: str, wishes: Iterable[int], rooms: Sequence[int]) -> None:
        """Give a role to one of `rooms` at random for each wish, which is a set of pieces."""
        ordinary, choices = self.catalogue.ordinary, self._choices
        needy = [room for room in rooms if not choices[room] & ordinary]
        queue: Iterator[int] = iter(())
        last = 0
        for wish in wishes:
            if wish != last:
                queue, last = self._in_random_order(needy, rooms), wish
            for room in queue:
                if room not in self.piece and (pieces := self._safe_choices(room) & wish):
                    self.role[room] = role
                    self._settle(room, pieces)
                    break
            else:
                names = listing(dict.fromkeys(p.template.name for p in self.catalogue.listed(wish)))
                what = "" if role == ORDINARY else f"the {role} room, "
                raise Setback(f"no cell had the doors and the depth for {what}{names}")

    def fill(self) -> None:
        """Give an ordinary room to each cell that has none."""
        catalogue, choices, piece = self.catalogue, self._choices, self.piece
        rooms = [room for room in range(len(choices)) if room not in piece]
        for room in rooms:
            choices[room] &= catalogue.ordinary
        self._spread(rooms)
        if catalogue.capped:
            rooms.sort(key=lambda room: choices[room].bit_count())
        for room in rooms:
            self._settle(room, choices[room])

    def draw(self, pieces: int) -> Piece | None:
        """One of these pieces by weight, unless all are spent."""
        if not pieces & ~self.spent:
            return None
        # Drawing again is quicker than making a menu for each set of spent rooms.
        menu = self.catalogue.menu(pieces)
        for _ in range(_DRAWS if self.spent else 0):
            if not (piece := menu.draw(self.chance)).bit & self.spent:
                return piece
        return self.catalogue.menu(pieces & ~self.spent).draw(self.chance)

    def put(self, room: int, piece: Piece) -> None:
        """Fill a room, or fill it again, and keep count."""
        if self.catalogue.limited:
            if old := self.piece.get(room):
                self.uses[old.template] -= 1
                self.spent &= ~self.catalogue.of_template[old.template]
            self.uses[piece.template] += 1
            if self.uses[piece.template] == piece.template.max:
                self.spent |= self.catalogue.of_template[piece.template]
        self.piece[room] = piece

    def _first_choices(self) -> list[int]:
        catalogue, tree = self.catalogue, self.tree
        if catalogue.is_plain:
            choices = [catalogue.closing[sides] for sides in tree.sides]
        else:
            choices = list(map(self.suiting, range(len(tree.cell)), tree.sides, self.depth))
        ends = choices[self.start] & catalogue.starts, choices[self.goal] & catalogue.goals
        choices = [pieces & catalogue.between for pieces in choices]
        choices[self.start], choices[self.goal] = ends
        return choices

    def _settle(self, room: int, pieces: int) -> None:
        spent, piece = self.spent, self.draw(pieces)
        if piece is None:
            raise self._unfilled(room)
        self.put(room, piece)
        if self.catalogue.is_uniform:
            return
        choices, narrowed = self._choices, [room]
        choices[room] = piece.bit
        if self.spent != spent:
            for other, old in enumerate(choices):
                if old & self.spent and other not in self.piece:
                    choices[other] &= ~self.spent
                    narrowed.append(other)
        self._spread(narrowed)

    def _safe_choices(self, room: int) -> int:
        """A room's choices, less those that count on a neighbour being special too."""
        catalogue, choices = self.catalogue, self._choices
        pieces = choices[room] & ~self.spent
        if not catalogue.is_uniform:
            for side, other in self.tree.neighbours(room):
                likely = choices[other] & catalogue.ordinary or choices[other]
                pieces &= catalogue.beside(likely, side ^ 2, self.seams(room, side, other))
        return pieces

    def _spread(self, narrowed: Iterable[int]) -> None:
        if self.catalogue.is_uniform:
            return
        choices, beside, todo = self._choices, self.catalogue.beside, list(narrowed)
        while todo:
            room = todo.pop()
            if not choices[room]:
                raise self._unfilled(room)
            for side, other in self.tree.neighbours(room):
                left = choices[other] & beside(choices[room], side, self.seams(room, side, other))
                if left != choices[other]:
                    choices[other] = left
                    todo.append(other)

    def _in_random_order(self, first: Iterable[int], rooms: Sequence[int]) -> Iterator[int]:
        yield from first
        pool = list(rooms)
        while pool:
            drawn = self.chance.below(len(pool))
            pool[drawn], pool[-1] = pool[-1], pool[drawn]
            yield pool.pop()

    def _unfilled(self, room: int) -> Setback:
        sides = listing(DIRECTIONS[side] for side in SIDES if self.tree.sides[room] >> side & 1)
        role = {self.start: "start ", self.goal: "goal "}.get(room, "")
        cause = f"no {role}room was left whose doors fit a cell that opens {sides}"
        spent = listing(t.name for t, uses in self.uses.items() if uses == t.max)
        detail = f"It lay at depth {self.depth[room]}."
        detail += f" These had reached their `max`: {spent}." if spent else ""
        return Setback(cause, detail, len(self.tree.cell) + len(self.piece))
