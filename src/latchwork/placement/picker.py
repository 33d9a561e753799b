"""The one place that decides which room is tried next.

Rooms are drawn by weight. One that cannot be used where it was drawn *waits*, and is tried first at
the next positions. So a large room, or one that would lie beside its twin, still gets its share.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from latchwork.chance import Chance
from latchwork.kit import Template
from latchwork.placement.state import PlacementState, Position
from latchwork.placement.weighted_choice import (
    MOST_TURNS_OF_ONE,
    NOTICEABLE_SHARE,
    OVERDUE,
    Choice,
    WeightedChoice,
)

Merit = Callable[[Template], float]

_TRIES, _TRIES_OF_A_RARE_ROOM = 3, 6
_MOST_DRAWS = range(8)
"""In search of one room that suits a position."""
_MOST_TURNS = 8
"""Of all the waiting rooms together."""
_MOST_SKIPS = 20


class Picker:
    """Picks the rooms of one attempt. `beside` are the rooms that a position is joined to.

    Where a level needs more markers or less space, each draw is the `best_of` several by `merit`,
    and the shares give way. Unless it `keeps_turns`, no room waits and twins are not avoided.
    """

    def __init__(
        self,
        chance: Chance,
        state: PlacementState,
        merit: Merit | None = None,
        best_of: int = 1,
        keeps_turns: bool = True,
    ) -> None:
        self.chance, self.state = chance, state
        self._merit = merit if best_of > 1 else None
        self._best_of, self._keeps_turns = best_of, keeps_turns
        self._waiting: list[Template] = []
        self._ahead: dict[Template, int] = {}
        """For each room, the uses out of turn that it has not yet given a turn for."""
        self._lacked_space: dict[Template, int] = {}
        self._skipped = 0

    def next_in_turn(
        self,
        options: WeightedChoice[Choice],
        at: Position,
        beside: Sequence[Template],
        tried: list[Template],
    ) -> Choice | None:
        """A choice whose turn it is, or `None` once enough have been tried.

        Its room is added to `tried`. To ask again with that list says that it found no space.
        """
        if self._merit:
            return self._best_by_merit(options, at, tried, self._merit)
        if tried:
            self._found_no_space(tried[-1], options)
        of_room, waiting, ahead = options.of_room, self._waiting, self._ahead
        for room in waiting:
            if room in of_room and room not in tried and self._suits(room, options, at, beside):
                waiting.remove(room)
                tried.append(room)
                return self.chance.pick(of_room[room])
        if not of_room or (tried and self._has_tried_enough(options, tried)):
            return None
        turns, totals = options.turns
        for _ in _MOST_DRAWS:
            room, choice = turns[bisect_right(totals, self.chance.bits())]
            if ahead and ahead.get(room):
                ahead[room] -= 1
            elif choice is not None and self._suits(room, options, at, beside):
                tried.append(room)
                return choice
            elif self.state.has_uses_left(room) and (
                room in options.cramped or options.rooms.share[room] > NOTICEABLE_SHARE
            ):
                self.put_back(room)
        return None

    def in_turn(
        self, options: WeightedChoice[Choice], at: Position, beside: Sequence[Template] = ()
    ) -> Iterator[Choice]:
        """The few choices whose turn it is. Stop at the one that is used: the others must wait."""
        return iter(partial(self.next_in_turn, options, at, beside, []), None)

    def pick(
        self, options: WeightedChoice[Choice], at: Position, beside: Sequence[Template] = ()
    ) -> Choice | None:
        """The one choice for a position at which every choice has space."""
        choice = self.next_in_turn(options, at, beside, [])
        if choice is None and (choice := self.substitute(options, at, beside)):
            self._count_out_of_turn(choice.template, 1)
        return choice

    def substitutes(
        self, options: WeightedChoice[Choice], at: Position, beside: Sequence[Template] = ()
    ) -> Iterator[Template]:
        """Every room that is allowed, for a position that must be filled out of turn.

        They come in random order by weight. Twins come last, and the first neighbour's last of all.
        """
        fraction, allows = self.chance.fraction, self.state.allows
        twins = [room for room in dict.fromkeys(beside) if room in options.of_room]
        seen = set(twins)
        for _ in range(_TRIES if len(options.of_room) > len(twins) else 0):
            if (room := options.draw(self.chance).template) not in seen:
                seen.add(room)
                if allows(room, at):
                    yield room
        rest = [room for room in options.of_room if room not in seen]
        rest.sort(key=lambda room: fraction() / room.weight)
        yield from (room for room in (*rest, *reversed(twins)) if allows(room, at))

    def substitute(
        self, options: WeightedChoice[Choice], at: Position, beside: Sequence[Template] = ()
    ) -> Choice | None:
        """A choice of the first of the `substitutes`."""
        if not options.choices:
            return None
        choice, is_only = options.draw(self.chance), len(options.of_room) == 1
        if (is_only or choice.template not in beside) and self.state.allows(choice.template, at):
            return choice
        room = None if is_only else next(self.substitutes(options, at, beside), None)
        return self.chance.pick(options.of_room[room]) if room else None

    def every(
        self, options: WeightedChoice[Choice], at: Position, beside: Sequence[Template] = ()
    ) -> Iterator[Choice]:
        """The choices in turn, and then a choice of each room that is allowed."""
        yield from self.in_turn(options, at, beside)
        for room in self.substitutes(options, at, beside):
            yield from self.out_of_turn(self.chance.pick(options.of_room[room]))

    def out_of_turn(self, choice: Choice) -> Iterator[Choice]:
        """Offer one choice. If it is used, its room misses its next turn, and keeps its share."""
        self._count_out_of_turn(choice.template, 1)
        yield choice
        self._count_out_of_turn(choice.template, -1)

    def _count_out_of_turn(self, room: Template, uses: int) -> None:
        self._ahead[room] = self._ahead.get(room, 0) + uses

    def put_back(self, room: Template) -> None:
        """Let a room wait for another position. If too many wait, space does not allow them."""
        waiting = self._waiting
        if self._keeps_turns and waiting.count(room) < MOST_TURNS_OF_ONE:
            waiting.append(room)
            if len(waiting) > _MOST_TURNS:
                del waiting[0]

    def _suits(
        self,
        room: Template,
        options: WeightedChoice[Choice],
        at: Position,
        beside: Sequence[Template],
    ) -> bool:
        if room.is_limited and not self.state.allows(room, at):
            return False
        if room in options.cramped and self._waiting.count(room) < OVERDUE:
            return False
        if room not in beside or len(options.rooms.share) == 1 or not self._keeps_turns:
            return True
        rooms, turns = options.rooms, self._waiting.count(room)
        if room is rooms.commonest:
            return turns >= OVERDUE
        return room in rooms.large and room in self._lacked_space and turns >= rooms.large[room]

    def _found_no_space(self, room: Template, options: WeightedChoice[Choice]) -> None:
        """A rare room does not wait for ever, or the many that fit badly would slow the search."""
        self._lacked_space[room] = times = self._lacked_space.get(room, 0) + 1
        if times % _TRIES_OF_A_RARE_ROOM or options.rooms.share[room] > NOTICEABLE_SHARE:
            self.put_back(room)

    def _has_tried_enough(self, options: WeightedChoice[Choice], tried: list[Template]) -> bool:
        """To go on drawing would let other rooms take the turns of those that are overdue.

        Now and then it does go on, so that rooms which never fit cannot stop all the others.
        """
        if len(options.choices) == 1:
            return True
        if len(tried) < _TRIES and max(map(self._waiting.count, tried)) < OVERDUE:
            return False
        self._skipped += 1
        return self._skipped % (_MOST_SKIPS + 1) > 0

    def _best_by_merit(
        self, options: WeightedChoice[Choice], at: Position, tried: list[Template], merit: Merit
    ) -> Choice | None:
        draws = self._best_of if options.choices and len(tried) < _TRIES else 0
        drawn = (options.draw(self.chance) for _ in range(draws))
        allowed = [choice for choice in drawn if self.state.allows(choice.template, at)]
        if not allowed:
            return None
        best = max(allowed, key=lambda choice: merit(choice.template))
        tried.append(best.template)
        return best
