"""What every layout is given, and what it must do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

from latchwork.chance import Chance
from latchwork.errors import Fault
from latchwork.kit import Doorway, Held, Kit
from latchwork.layouts.arrangement import Arrangement, Placed
from latchwork.logic.plan import Plan, Via
from latchwork.placement.area_rule import AreaRule
from latchwork.placement.candidates import Candidates
from latchwork.placement.constraints import Constraint
from latchwork.placement.markers import Need, marker_merit
from latchwork.placement.picker import Picker
from latchwork.placement.room_rules import room_rules
from latchwork.placement.room_supply import RoomSupply
from latchwork.placement.special_rule import SpecialRule
from latchwork.planning.progression import Progression
from latchwork.planning.structure import Structure
from latchwork.planning.wishes import Wishes

_MOST_DRAWS_FOR_MARKERS = 32
_FAILURES_BEFORE_PLAIN_DRAWS = 10
RoomCount = Annotated[int, Meta(ge=1, le=100_000)]
Action = Literal["place", "undo", "cap", "replace", "join"]
Watcher = Callable[[Action, Placed, Doorway | None], None]
"""Told of each step of a layout: what was done, to which room, and by which of its doorways."""


class Demand(Struct, frozen=True, dict=True):
    """What a layout must know of the steps that come after it.

    The player `has` some items at the start, and will be given the rest of `held` by the planner.
    `hoped` adds those that are drawn in rooms, which a level may or may not have in time.
    Furnishing `needs` markers, and those for mobs must lie `clearance` steps from the start.
    A layout that locks itself follows the written `plan`, or else plans the `progression`.
    `constraints` are the recipe's own, and `structure` has its areas and special rooms.
    """

    has: Held = ()
    held: Held = ()
    hoped: Held = ()
    needs: Sequence[Need] = ()
    clearance: int = 0
    plan: Plan | None = None
    progression: Progression = Progression()
    constraints: Sequence[Constraint] = ()
    structure: Structure = Structure()

    @cached_property
    def wishes(self) -> Wishes:
        return Wishes(self.progression, self.structure, self.has)


class Attempt(Struct):
    """One try at arranging one seed's level, counted from 0.

    `chance` is this try's own. A fork of `seeded` is the same in every try, for draws that retries
    must not skew. A layout takes the work that it does from `budget`, and should give up at 0.
    `unfurnished` counts the earlier tries that were sound but could not be furnished. Only those
    are a reason to choose other rooms for the sake of mobs or loot. `failed` counts the earlier
    tries that gave no level at all, as against a level that broke a constraint.
    """

    number: int
    chance: Chance
    seeded: Chance
    budget: int
    watch: Watcher | None = None
    unfurnished: int = 0
    failed: int = 0

    @property
    def keeps_turns(self) -> bool:
        """Turns make tries alike, so all may fail where a plain draw would succeed."""
        return self.failed < _FAILURES_BEFORE_PLAIN_DRAWS or self.failed % 2 == 1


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
    further_portals: Sequence[Via] = ()
    """The kind of each portal that is to be added to its arrangements, wherever there is space."""
    least_goal_depth: int | None = None
    """How near to the start those may bring the goal. By default it stays far."""
    locks_itself: ClassVar[bool] = False
    """Whether its arrangements come with their objectives, so that the lock step is skipped."""

    strict_roles: ClassVar[tuple[str, ...]] = ()
    """The roles that ordinary rooms cannot serve."""

    def __init__(self, kit: Kit, demand: Demand, constraints: Iterable[Constraint] = ()) -> None:
        """`constraints` are the layout's own, besides those that the rooms' keys make."""
        self.kit, self.demand = kit, demand
        structure = demand.structure
        self.area_rule = AreaRule(kit, structure.areas, demand.progression)
        self.special_rule = SpecialRule(kit, structure)
        every = [*room_rules(kit), *constraints, *demand.constraints]
        every += [self.area_rule] if structure.areas else []
        every += [self.special_rule] if structure.special else []
        self.candidates = Candidates(kit, every, self.strict_roles)
        self._marker_merit = marker_merit(demand.needs)

    @abstractmethod
    def arrange(self, attempt: Attempt) -> Arrangement:
        """Place the rooms, or raise `Setback` with what is to blame."""

    def picker(self, attempt: Attempt) -> Picker:
        """A picker for one attempt. Markers have no say until a level has lacked them."""
        best_of = 1 + min(attempt.unfurnished, _MOST_DRAWS_FOR_MARKERS)
        state = self.candidates.new_state()
        return Picker(attempt.chance, state, self._marker_merit, best_of, attempt.keeps_turns)

    def supply(self, attempt: Attempt) -> RoomSupply:
        """The rooms for one attempt, by weight and within their limits."""
        return RoomSupply(self.candidates, self.picker(attempt), attempt.number)

    def lint(self) -> Iterable[Fault]:
        """Warnings about the rooms that only this layout can give."""
        return ()
