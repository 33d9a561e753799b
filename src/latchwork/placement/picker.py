"""The one place that decides which room is tried next.

Rooms are drawn by weight. One that cannot be used where it was drawn *waits*, and is tried first at
the next positions. So a large room, or one that would lie beside its twin, still gets its share.
"""

from collections.abc import Callable, Iterator, Sequence

from latchwork.chance import Chance
from latchwork.kit import Template
from latchwork.placement.constraints import Position
from latchwork.placement.state import PlacementState
from latchwork.placement.weighted_choice import (
    MOST_TURNS_OF_ONE,
    NOTICEABLE_SHARE,
    OVERDUE,
    Choice,
    WeightedChoice,
)

Merit = Callable[[Template], float]

_TRIES, _TRIES_OF_A_RARE_ROOM = 3, 6
_MOST_DRAWS = 8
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
        self._trying: Template | None = None
        self._skipped = 0

    def in_turn(
        self, options: WeightedChoice[Choice], at: Position, beside: Sequence[Template] = ()
    ) -> Iterator[Choice]:
        """A few choices whose turn it is. Stop at the one that is used: the others must wait."""
        self._trying = None
        if self._merit:
            yield from self._by_merit(options, at, self._merit)
            return
        waiting, tries, is_overdue = self._waiting, _TRIES, False
        for room in dict.fromkeys(waiting) if waiting else ():
            if room in waiting and self._suits(room, options, at, beside):
                waiting.remove(room)
                self._trying = room
                yield self.chance.pick(options.of_room[room])
                self._found_no_space(room, options)
                tries -= 1
                is_overdue = is_overdue or waiting.count(room) >= OVERDUE
        # To go on drawing would only let other rooms take the turns of the one that is overdue.
        for _ in range(0 if is_overdue and self._may_skip() else max(tries, 1)):
            if (choice := self._draw(options, at, beside)) is None:
                return
            self._trying = choice.template
            yield choice
            self._found_no_space(choice.template, options)

    def pick(
        self, options: WeightedChoice[Choice], at: Position, beside: Sequence[Template] = ()
    ) -> Choice | None:
        """The one choice for a position at which every choice has space."""
        for room in self._waiting:
            if self._suits(room, options, at, beside):
                self._waiting.remove(room)
                return self.chance.pick(options.of_room[room])
        if choice := self._draw(options, at, beside):
            return choice
        if choice := self.substitute(options, at, beside):
            self.count_out_of_turn(choice.template)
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
            self.count_out_of_turn(room)
            yield self.chance.pick(options.of_room[room])
            self.count_out_of_turn(room, -1)

    def count_out_of_turn(self, room: Template, uses: int = 1) -> None:
        """A room that is used out of turn misses its next turn, and so keeps to its share."""
        self._ahead[room] = self._ahead.get(room, 0) + uses

    def put_back(self, room: Template) -> None:
        """Let a room wait for another position. If too many wait, space does not allow them."""
        waiting = self._waiting
        if self._keeps_turns and waiting.count(room) < MOST_TURNS_OF_ONE:
            waiting.append(room)
            if len(waiting) > _MOST_TURNS:
                del waiting[0]

    def give_up(self) -> None:
        """Leave a position at which no room can stand. The one being tried keeps its turn."""
        if self._trying:
            self.put_back(self._trying)
            self._trying = None

    def _draw(
        self, options: WeightedChoice[Choice], at: Position, beside: Sequence[Template]
    ) -> Choice | None:
        """A choice of the next room drawn that suits a position. Those before it wait."""
        rooms, chance, ahead = options.rooms, self.chance, self._ahead
        for _ in range(_MOST_DRAWS if options.choices else 0):
            room = rooms.draw(chance)
            if ahead and ahead.get(room):
                ahead[room] -= 1
            elif self._suits(room, options, at, beside):
                choices = options.of_room[room]
                return chance.pick(choices) if len(choices) > 1 else choices[0]
            elif rooms.share[room] > NOTICEABLE_SHARE and self.state.uses[room] < room.max:
                self.put_back(room)
        return None

    def _suits(
        self,
        room: Template,
        options: WeightedChoice[Choice],
        at: Position,
        beside: Sequence[Template],
    ) -> bool:
        if room not in options.of_room or (room.is_limited and not self.state.allows(room, at)):
            return False
        if room not in beside or len(options.rooms.share) == 1 or not self._keeps_turns:
            return True
        rooms, turns = options.rooms, self._waiting.count(room)
        if room is rooms.commonest:
            return turns >= OVERDUE
        return room in rooms.large and room in self._lacked_space and turns >= rooms.large[room]

    def _found_no_space(self, room: Template, options: WeightedChoice[Choice]) -> None:
        """A rare room does not wait for ever, or the many that fit badly would slow the search."""
        self._trying = None
        self._lacked_space[room] = times = self._lacked_space.get(room, 0) + 1
        if times % _TRIES_OF_A_RARE_ROOM or options.rooms.share[room] > NOTICEABLE_SHARE:
            self.put_back(room)

    def _may_skip(self) -> bool:
        """Whether to leave a position empty for an overdue room. That cannot go on for ever."""
        self._skipped += 1
        return self._skipped % (_MOST_SKIPS + 1) > 0

    def _by_merit(
        self, options: WeightedChoice[Choice], at: Position, merit: Merit
    ) -> Iterator[Choice]:
        for _ in range(_TRIES if options.choices else 0):
            drawn = (options.draw(self.chance) for _ in range(self._best_of))
            allowed = [choice for choice in drawn if self.state.allows(choice.template, at)]
            if allowed:
                yield max(allowed, key=lambda choice: merit(choice.template))
