"""Giving each cell of a grown tree its role and its room."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from latchwork.chance import Chance
from latchwork.errors import Setback
from latchwork.geometry import DIRECTIONS
from latchwork.kit import ORDINARY, Template
from latchwork.layouts.grid.cell_rooms import SIDES, CellRoom
from latchwork.layouts.grid.door_index import DoorIndex
from latchwork.layouts.grid.tree import CellTree
from latchwork.phrases import listing

_DRAWS = 4


class Assignment:
    """Each room's `piece` and `role`, and the pieces that it may yet be.

    Whenever a room's choices narrow, so do its neighbours'. On a tree that is enough: every
    choice that is left belongs to some filling in which all doors meet.
    """

    def __init__(
        self,
        index: DoorIndex,
        tree: CellTree,
        start: int,
        goal: int,
        depth: list[int],
        chance: Chance,
    ) -> None:
        self.index, self.tree, self.chance = index, tree, chance
        self.start, self.goal = start, goal
        self.depth = depth
        self.role = [ORDINARY] * len(tree.cell)
        self.role[start], self.role[goal] = "start", "goal"
        self.piece: dict[int, CellRoom] = {}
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
        index = self.index
        pieces = index.two_way
        if room in self.route:
            pieces |= index.leading[self.route[room]]
        elif room == self.goal:
            pieces |= index.final
        return pieces & index.closing[sides] & index.at_depth(depth)

    def seams(self, room: int, side: int, other: int) -> int:
        """The seams that a door of the tree may be: one-way only toward the goal."""
        toward = self.index.toward
        if self.route.get(room) == side:
            return toward[None] | toward[side]
        if self.route.get(other) == side ^ 2:
            return toward[None] | toward[side ^ 2]
        return toward[None]

    def cast(self, role: str, count: int, rooms: list[int]) -> None:
        """Give a role that has rooms of its own to some of `rooms`, first those short of `min`."""
        index, choices = self.index, self._choices
        wishes = [*self._owed(role), *[index.of_role[role]] * count][:count]
        doubtful = () if index.fills_any_cell else rooms
        needy = [room for room in doubtful if not choices[room] & index.ordinary]
        for room in self._place(role, wishes, rooms, needy):
            self.role[room] = role

    def fill(self) -> None:
        """Give an ordinary room to each cell that has none. The choosiest go first."""
        index, choices, piece = self.index, self._choices, self.piece
        rooms = [room for room in range(len(choices)) if room not in piece]
        if not index.is_uniform:
            for room in rooms:
                choices[room] &= index.ordinary
            self._spread(rooms)
        if index.limited:
            rooms = self.chance.shuffled(rooms)
            rooms.sort(key=lambda room: (choices[room] & index.ordinary).bit_count())
            needy = [room for room in rooms if not choices[room] & index.plentiful]
            self._place(ORDINARY, self._owed(ORDINARY), rooms[:], needy)
            rooms = [room for room in rooms if room not in piece]
        for room in rooms:
            pieces = choices[room] & index.ordinary
            if index.is_free and pieces:
                piece[room] = index.menu(pieces).draw(self.chance)
            else:
                self._settle(room, pieces)

    def draw(self, pieces: int) -> CellRoom | None:
        """One of these pieces by weight, unless all are spent."""
        if not pieces & ~self.spent:
            return None
        if not self.spent:
            return self.index.menu(pieces).draw(self.chance)
        # Drawing again is quicker than making a menu for each set of spent rooms.
        menu = self.index.menu(pieces)
        for _ in range(_DRAWS):
            if not (piece := menu.draw(self.chance)).bit & self.spent:
                return piece
        return self.index.menu(pieces & ~self.spent).draw(self.chance)

    def put(self, room: int, piece: CellRoom) -> None:
        """Fill a room, or fill it again, and keep count."""
        if self.index.limited:
            if old := self.piece.get(room):
                self.uses[old.template] -= 1
                self.spent &= ~self.index.of_template[old.template]
            self.uses[piece.template] += 1
            if self.uses[piece.template] == piece.template.max:
                self.spent |= self.index.of_template[piece.template]
        self.piece[room] = piece

    def _owed(self, role: str) -> list[int]:
        """The pieces of a role's rooms, once for each use that their `min` asks for."""
        of_template = self.index.of_template
        return [of_template[t] for t in self.index.wanted[role] for _ in range(t.min)]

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
                names = listing(dict.fromkeys(p.template.name for p in self.index.listed(wish)))
                what = "" if role == ORDINARY else f"the {role} room, "
                raise Setback(f"no cell had the doors and the depth for {what}{names}")
            self._settle(room, self._open(room) & wish)
            filled.append(room)
        return filled

    def _first_choices(self) -> list[int]:
        index, tree = self.index, self.tree
        if index.is_plain:
            choices = list(map(index.closing.__getitem__, tree.sides))
        else:
            choices = list(map(self.suiting, range(len(tree.cell)), tree.sides, self.depth))
        ends = choices[self.start] & index.starts, choices[self.goal] & index.goals
        choices = list(map(index.between.__and__, choices))
        choices[self.start], choices[self.goal] = ends
        return choices

    def _settle(self, room: int, pieces: int) -> None:
        spent, piece = self.spent, self.draw(pieces)
        if piece is None:
            raise self._unfilled(room)
        self.put(room, piece)
        if self.index.is_uniform:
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
        index, choices = self.index, self._choices
        pieces = choices[room] & ~self.spent
        if not index.is_uniform:
            for side, other in self.tree.neighbours(room):
                likely = choices[other] & index.ordinary or choices[other]
                pieces &= index.beside(likely, side ^ 2, self.seams(room, side, other))
        return pieces

    def _spread(self, narrowed: Iterable[int]) -> None:
        if self.index.is_uniform:
            return
        choices, beside, todo = self._choices, self.index.beside, list(narrowed)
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
