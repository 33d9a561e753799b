"""The one place that decides which room is tried next.

Rooms are drawn by weight. One that cannot be used where it was drawn *waits*, and is tried first at
the next positions. So a large room, or one that would lie beside its twin, still gets its share.
"""

from collections.abc import Callable, Iterator, Sequence

from latchwork.chance import Chance
from latchwork.kit import Template
from latchwork.placement.constraints import Position
from latchwork.placement.state import PlacementState
from latchwork.placement.weighted_choice import NOTICEABLE_SHARE, Choice, WeightedChoice

Merit = Callable[[Template], float]

_DRAWS = 3
_MOST_DRAWS = 8
"""With those that are not tried at this position."""
_MOST_WAITING, _MOST_WAITING_OF_ONE = 6, 2


class Picker:
    """Picks the rooms of one attempt. `beside` are the rooms that a position is joined to.

    Where a level needs more markers or less space, each draw is the `best_of` several by `merit`,
    and the shares give way.
    """

    def __init__(
        self, chance: Chance, state: PlacementState, merit: Merit | None = None, best_of: int = 1
    ) -> None:
        self.chance, self.state = chance, state
        self._merit = merit if best_of > 1 else None
        self._best_of = best_of
        self._waiting: list[Template] = []

    def in_turn(
        self, options: WeightedChoice[Choice], at: Position, beside: Sequence[Template] = ()
    ) -> Iterator[Choice]:
        """A few choices whose turn it is. Stop at the one that is used: the others must wait."""
        if self._merit:
            yield from self._by_merit(options, at, self._merit)
            return
        waiting, wheel, of_room = self._waiting, options.wheel, options.of_room
        allows, pick, is_overdue = self.state.allows, self.chance.pick, False
        for room in dict.fromkeys(waiting) if waiting else ():
            if room in of_room and room in waiting and allows(room, at):
                if room in beside and not self._may_be_twin(room, wheel.share[room]):
                    continue
                waiting.remove(room)
                yield pick(of_room[room])
                is_overdue = is_overdue or room in waiting
                waiting.append(room)
        # To go on drawing would only let other rooms take the turns of the one that is overdue.
        tries = 0 if is_overdue else _DRAWS
        for _ in range(_MOST_DRAWS):
            if not (tries and of_room):
                return
            room = wheel.draw(self.chance, beside[0] if beside else None)
            share = wheel.share[room]
            if room.is_limited and self.state.uses[room] >= room.max:
                continue
            is_twin = room in beside and not self._may_be_twin(room, share)
            if room in of_room and not is_twin and (not room.is_limited or allows(room, at)):
                tries -= 1
                yield pick(of_room[room])
            if share > NOTICEABLE_SHARE:
                self.put_back(room)

    def substitutes(
        self, options: WeightedChoice[Choice], at: Position, beside: Sequence[Template] = ()
    ) -> Iterator[Template]:
        """Every room that is allowed, for a position that must be filled out of turn.

        They come in random order by weight, and twins come last.
        """
        fraction, allows = self.chance.fraction, self.state.allows
        rooms = list(options.of_room)
        twins = [room for room in dict.fromkeys(beside) if room in options.of_room]
        seen = set(twins)
        for _ in range(_DRAWS if len(rooms) > len(twins) else 0):
            if (room := options.draw(self.chance).template) not in seen:
                seen.add(room)
                if allows(room, at):
                    yield room
        rest = sorted((r for r in rooms if r not in seen), key=lambda r: fraction() / r.weight)
        yield from (room for room in (*rest, *twins) if allows(room, at))

    def every(
        self, options: WeightedChoice[Choice], at: Position, beside: Sequence[Template] = ()
    ) -> Iterator[Choice]:
        """The choices in turn, and then a choice of each room that is allowed."""
        yield from self.in_turn(options, at, beside)
        for room in self.substitutes(options, at, beside):
            yield self.chance.pick(options.of_room[room])

    def put_back(self, room: Template) -> None:
        """Let a room wait for another position. If too many wait, space does not allow them."""
        waiting = self._waiting
        if waiting.count(room) < _MOST_WAITING_OF_ONE:
            waiting.append(room)
            if len(waiting) > _MOST_WAITING:
                del waiting[0]

    def _may_be_twin(self, room: Template, share: float) -> bool:
        """Whether a room must lie beside itself in order to keep its share."""
        return share > 0.5 or (share > 0.4 and self._waiting.count(room) >= _MOST_WAITING_OF_ONE)

    def _by_merit(
        self, options: WeightedChoice[Choice], at: Position, merit: Merit
    ) -> Iterator[Choice]:
        for _ in range(_DRAWS if options.choices else 0):
            drawn = (options.draw(self.chance) for _ in range(self._best_of))
            allowed = [choice for choice in drawn if self.state.allows(choice.template, at)]
            if allowed:
                yield max(allowed, key=lambda choice: merit(choice.template))
