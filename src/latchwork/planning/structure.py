"""The recipe's `[[area]]` and `special`: what parts of a level are for."""

from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta, Struct

from latchwork.chance import Chance
from latchwork.errors import Failure, Impossible
from latchwork.tables import Count, Name, Share

GOAL = "goal"
MAX_AREAS = 100
MAX_TOUCHES = 8
AreaSize = Annotated[int, Meta(ge=1, le=100_000)]


class Area(Struct, frozen=True, kw_only=True):
    """Some rooms, all joined, with tags, a lock and items of their own."""

    name: Name
    rooms: Annotated[tuple[AreaSize, AreaSize], Meta(description="The least and the most rooms.")]
    tags: Annotated[
        tuple[Name, ...] | None,
        Meta(description="It uses only rooms with one of these tags. By default, its name."),
    ] = None
    entry: Annotated[str | None, Meta(description="What every way into it needs.")] = None
    holds: Annotated[tuple[Name, ...], Meta(description="Items that lie in it.")] = ()
    colour: Annotated[str | None, Meta(description="Its colour in pictures.")] = None

    @property
    def room_tags(self) -> tuple[str, ...]:
        return (self.name,) if self.tags is None else self.tags


class Special(Struct, frozen=True, kw_only=True):
    """How many rooms of one role a level has, and where they lie."""

    # msgspec 0.23 crashes on a union of a bounded number and a tuple, so this one has no bounds.
    count: Annotated[
        int | tuple[Count, Count] | None,
        Meta(description="A number, or the least and the most; 1 by default."),
    ] = None
    chance: Annotated[Share, Meta(description="The share of levels that have any.")] = 1.0
    dead_end: Annotated[bool, Meta(description="Whether each has only one door.")] = False
    depth: Annotated[
        tuple[Count, Count] | None,
        Meta(description="The least and the most doors between each and the start."),
    ] = None
    before: Annotated[
        Name | None, Meta(description="A role whose rooms are entered only from one of these.")
    ] = None
    touches: Annotated[
        Annotated[int, Meta(ge=1, le=MAX_TOUCHES)] | None,
        Meta(description="Each has doors to at least N rooms, and is on no needed way."),
    ] = None
    door: Annotated[Name | None, Meta(description="The kind of its doors.")] = None

    @property
    def count_range(self) -> tuple[int, int]:
        count = 1 if self.count is None else self.count
        return (count, count) if isinstance(count, int) else count

    @property
    def has_place(self) -> bool:
        """Whether it says more than how many rooms there are."""
        return bool(self.dead_end or self.depth or self.before or self.touches or self.door)

    @property
    def least_depth(self) -> int:
        return self.depth[0] if self.depth else 0

    def suits_depth(self, depth: int) -> bool:
        return self.depth is None or self.depth[0] <= depth <= self.depth[1]


SpecialRooms = Annotated[
    dict[Name, Count | Special],
    Meta(max_length=1000, description="Roles of your own naming: how many rooms each, and where."),
]


class Structure(Struct, frozen=True):
    """A stage's areas, and its special rooms by role."""

    areas: tuple[Area, ...] = ()
    special: Mapping[str, Special] = {}

    def count_range(self, role: str) -> tuple[int, int]:
        """The least and most rooms of a role, in the levels that have any.

        A role that comes `before` another has one room for each of the other's.
        """
        if role == GOAL:
            return 1, 1
        rule = self.special[role]
        return self.count_range(rule.before) if rule.before else rule.count_range

    def is_certain(self, role: str) -> bool:
        """Whether no `chance` can leave a role out."""
        if role == GOAL:
            return True
        rule = self.special[role]
        return rule.chance == 1 and (not rule.before or self.is_certain(rule.before))

    def roles_before(self, role: str) -> list[str]:
        """The role that comes `before` this one, the role before that, and so on."""
        first = next((other for other, rule in self.special.items() if rule.before == role), None)
        return [first, *self.roles_before(first)] if first else []

    def ends_a_branch(self, role: str) -> bool:
        """Whether a special room is a dead end before any loop is added."""
        rule = self.special[role]
        return bool(rule.dead_end or rule.touches or (self.roles_before(role) and not rule.before))

    def check_lattice_doors(self) -> None:
        """Raise `Impossible` if a special room needs more neighbours than a square cell has."""
        for role, rule in self.special.items():
            if (rule.touches or 0) > 4:
                facts = {"role": role, "touches": rule.touches}
                raise Impossible(Failure("structure.touches_too_many", (), **facts))

    def draw_counts(self, chance: Chance, limits: Mapping[str, tuple[int, int]]) -> dict[str, int]:
        """One level's number of rooms for each role, within the `limits` that its rooms set."""
        counts = {GOAL: 1}
        for role in [GOAL, *sorted(r for r, rule in self.special.items() if not rule.before)]:
            if role != GOAL:
                least, most = self.special[role].count_range
                least, most = max(least, limits[role][0]), min(most, limits[role][1])
                counts[role] = least + (chance.below(most - least + 1) if most > least else 0)
            count = counts[role]
            for each in (role, *self.roles_before(role)):
                if each != GOAL and self.special[each].chance < 1:
                    count *= chance.happens(self.special[each].chance)
                counts[each] = count
        del counts[GOAL]
        return counts
