"""What every layout is given, and what it must do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

from latchwork.chance import Chance
from latchwork.errors import Fault, Setback
from latchwork.kit import Doorway, Held, Kit
from latchwork.layouts.arrangement import Arrangement, Placed
from latchwork.level import Level
from latchwork.logic.plan import Plan
from latchwork.placement.markers import Need
from latchwork.planning.progression import Progression

RoomCount = Annotated[int, Meta(ge=1, le=100_000)]
Action = Literal["place", "undo", "cap", "replace", "join"]
Watcher = Callable[[Action, Placed, Doorway | None], None]
"""Told of each step of a layout: what was done, to which room, and by which of its doorways."""


def far_enough(deepest: int) -> int:
    """The least depth of a goal that is far from the start: two thirds of the deepest room's."""
    return (2 * deepest + 2) // 3


class Demand(Struct, frozen=True):
    """What a layout must know of the steps that come after it.

    The player `has` some items at the start, and will be given the rest of `held` by the planner.
    `hoped` adds those that are drawn in rooms, which a level may or may not have in time.
    Furnishing `needs` markers, and those for mobs must lie `clearance` steps from the start.
    A layout that locks itself follows the written `plan`, or else plans the `progression`.
    """

    has: Held = ()
    held: Held = ()
    hoped: Held = ()
    needs: Sequence[Need] = ()
    clearance: int = 0
    plan: Plan | None = None
    progression: Progression = Progression()


class Attempt(Struct):
    """One try at arranging one seed's level, counted from 0.

    `chance` is this try's own. A fork of `seeded` is the same in every try, for draws that retries
    must not skew. A layout takes the work that it does from `budget`, and should give up at 0.
    `unfurnished` counts the earlier tries that were sound but could not be furnished. Only those
    are a reason to choose other rooms for the sake of mobs or loot.
    """

    number: int
    chance: Chance
    seeded: Chance
    budget: int
    watch: Watcher | None = None
    unfurnished: int = 0


class Layout(ABC):
    """A way of arranging rooms. It is made once, and arranges every seed.

    Making one raises `Impossible` if no seed could succeed.
    """

    name: ClassVar[str] = "custom"
    roles: ClassVar[tuple[str, ...]] = ("start", "goal")
    """The roles that a layout of the user's own asks for."""
    exact: ClassVar[bool] = False
    """Whether rooms never overlap and doors always meet, so that a proof may go room by room."""
    budget = 20_000
    """The work allowed for one seed, in steps of a few microseconds."""
    most_rooms: int | None = None
    """A number of rooms that no seed exceeds, if one is known."""
    most_by_role: Mapping[str, int] = {}
    """The same for the rooms that serve each role."""
    most_of_other_roles: int | None = None
    """The same for all the rooms together whose role is not listed there."""
    paths: Sequence[str] = ()
    """The names that it gives to `Placed.path`."""
    locks_itself: ClassVar[bool] = False
    """Whether its arrangements come with their objectives, so that the lock step is skipped."""

    def __init__(self, kit: Kit, demand: Demand) -> None:
        self.kit, self.demand = kit, demand

    @abstractmethod
    def arrange(self, attempt: Attempt) -> Arrangement:
        """Place the rooms, or raise `Setback` with what is to blame."""

    def check(self, arrangement: Arrangement) -> None:
        """Raise `Setback` if the rooms, with their locks in place, break a rule of the recipe."""
        if not self.kit.limited:
            return
        uses = dict.fromkeys(self.kit.limited, 0)
        for room in arrangement.rooms:
            if (template := room.variant.template) in uses:
                uses[template] += 1
                if not template.suits_depth(room.depth or 0):
                    raise Setback(f"{template.name} lay outside its `depth`", room=template.name)
        for template, count in uses.items():
            if not template.min <= count <= template.max:
                rule = "less often than its `min`" if count < template.min else "past its `max`"
                raise Setback(f"{template.name} was used {rule}", room=template.name)

    def review(self, level: Level) -> None:  # noqa: B027
        """Raise `Setback` if a furnished level breaks a rule of this layout's own."""

    def lint(self) -> Iterable[Fault]:
        """Warnings about the rooms that only this layout can give."""
        return ()
