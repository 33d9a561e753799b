"""Giving each cell of a grown tree its role and its room."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from latchwork.chance import Chance
from latchwork.errors import Setback
from latchwork.geometry import DIRECTIONS
from latchwork.kit import ORDINARY, Template
from latchwork.layouts.grid.catalogue import Catalogue
from latchwork.layouts.grid.pieces import SIDES, Piece
from latchwork.layouts.grid.tree import Tree
from latchwork.phrases import listing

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
        self.start, self.goal = start, goal
        self.depth = depth
        self.role = [ORDINARY] * len(tree.cell)
        self.role[start], self.role[goal] = "start", "goal"
        self.piece: dict[int, Piece] = {}
        self.uses: defaultdict[Template, int] = defaultdict(int)
        self.spent = 0
        """The pieces of the rooms that have reached their `max`."""
        self._choices = self._first_choices()
        self._spread(range(len(tree.cell)))

    @cached_property
    def route(self) -> dict[int, int]:
        return self.tree.route(self.start, self.goal)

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
        if self.route.get(other) == side ^ 2:
            return toward[None] | toward[side ^ 2]
        return toward[None]

    def cast(self, role: str, count: int, rooms: list[int]) -> None:
        """Give a role that has rooms of its own to some of `rooms`, first those short of `min`."""
        catalogue, choices = self.catalogue, self._choices
        wishes = [*self._owed(role), *[catalogue.of_role[role]] * count][:count]
        doubtful = () if catalogue.fills_any_cell else rooms
        needy = [room for room in doubtful if not choices[room] & catalogue.ordinary]
        for room in self._place(role, wishes, rooms, needy):
            self.role[room] = role

    def fill(self) -> None:
        """Give an ordinary room to each cell that has none. The choosiest go first."""
        catalogue, choices, piece = self.catalogue, self._choices, self.piece
        rooms = [room for room in range(len(choices)) if room not in piece]
        if not catalogue.is_uniform:
            for room in rooms:
                choices[room] &= catalogue.ordinary
            self._spread(rooms)
        if catalogue.limited:
            rooms = self.chance.shuffled(rooms)
            rooms.sort(key=lambda room: (choices[room] & catalogue.ordinary).bit_count())
            needy = [room for room in rooms if not choices[room] & catalogue.plentiful]
            self._place(ORDINARY, self._owed(ORDINARY), rooms[:], needy)
            rooms = [room for room in rooms if room not in piece]
        for room in rooms:
            pieces = choices[room] & catalogue.ordinary
            if catalogue.is_free and pieces:
                piece[room] = catalogue.menu(pieces).draw(self.chance)
            else:
                self._settle(room, pieces)

    def draw(self, pieces: int) -> Piece | None:
        """One of these pieces by weight, unless all are spent."""
        if not pieces & ~self.spent:
            return None
        if not self.spent:
            return self.catalogue.menu(pieces).draw(self.chance)
        # Drawing again is quicker than making a menu for each set of spent rooms.
        menu = self.catalogue.menu(pieces)
        for _ in range(_DRAWS):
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

    def _owed(self, role: str) -> list[int]:
        """The pieces of a role's rooms, once for each use that their `min` asks for."""
        of_template = self.catalogue.of_template
        return [of_template[t] for t in self.catalogue.wanted[role] for _ in range(t.min)]

    def _place(self, role: str, wishes: list[int], rooms: list[int], needy: list[int]) -> list[int]:
        """Fill a room from each wish, which is a set of pieces: a `needy` one, or else any.

        The list of rooms is shuffled only as far as it is read.
        """
        filled: list[int] = []
        seen = last = 0
        for wish in wishes:
            seen, last = seen if wish == last else 0, wish
            room = next((r for r in needy if self._open(r) & wish), None) if needy else None
            while room is None and seen < len(rooms):
                drawn = seen + self.chance.below(len(rooms) - seen)
                rooms[seen], rooms[drawn] = rooms[drawn], rooms[seen]
                room = rooms[seen] if self._open(rooms[seen]) & wish else None
                seen += 1
            if room is None:
                names = listing(dict.fromkeys(p.template.name for p in self.catalogue.listed(wish)))
                what = "" if role == ORDINARY else f"the {role} room, "
                raise Setback(f"no cell had the doors and the depth for {what}{names}")
            self._settle(room, self._open(room) & wish)
            filled.append(room)
        return filled

    def _first_choices(self) -> list[int]:
        catalogue, tree = self.catalogue, self.tree
        if catalogue.is_plain:
            choices = list(map(catalogue.closing.__getitem__, tree.sides))
        else:
            choices = list(map(self.suiting, range(len(tree.cell)), tree.sides, self.depth))
        ends = choices[self.start] & catalogue.starts, choices[self.goal] & catalogue.goals
        choices = list(map(catalogue.between.__and__, choices))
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

    def _open(self, room: int) -> int:
        """An unfilled room's choices, less those that count on a neighbour being special too."""
        if room in self.piece:
            return 0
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

    def _unfilled(self, room: int) -> Setback:
        sides = listing(DIRECTIONS[side] for side in SIDES if self.tree.sides[room] >> side & 1)
        role = {self.start: "start ", self.goal: "goal "}.get(room, "")
        cause = f"no {role}room was left whose doors fit a cell that opens {sides}"
        spent = listing(t.name for t, uses in self.uses.items() if uses == t.max)
        detail = f"It lay at depth {self.depth[room]}."
        detail += f" These had reached their `max`: {spent}." if spent else ""
        return Setback(cause, detail, len(self.tree.cell) + len(self.piece))
