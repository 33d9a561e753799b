"""The recipe's `[progression]`: which objectives a level is to have."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

from latchwork.errors import Failure, Impossible
from latchwork.logic.requirements import Requirement, is_name, parse
from latchwork.phrases import listing, suggestion
from latchwork.tables import Name, Share

KEY = "key"
"""The item that small-key doors spend."""
TREASURE = "treasure"
"""What lies in a locked side area for which no reward is left."""
COLOURS = ("red", "blue", "green", "yellow", "purple", "orange")
MAX_LOCKS = 200
MAX_SWITCHES = 12
"""Each switch can double the work of the proof."""
MAX_COUNT = 10_000

Amount = Annotated[int, Meta(ge=0, le=MAX_COUNT)]
Names = tuple[Name, ...]


class SpendingLock(Struct, frozen=True, forbid_unknown_fields=True):
    """A lock that takes one of an item when it is first opened."""

    spends: Name


class Progression(Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    """Objectives to be planned."""

    abilities: Annotated[Names, Meta(description="Items that are each needed to win.")] = ()
    order: Annotated[
        Literal["given", "shuffled", "open"],
        Meta(description="The order in which `abilities` are found."),
    ] = "given"
    optional: Annotated[
        Names, Meta(description="Items that each open a side area, and nothing else.")
    ] = ()
    keys: Annotated[Amount, Meta(description="Doors that each take one small key.")] = 0
    switches: Annotated[
        Amount | Names, Meta(description="Switches that open and shut doors: a count, or names.")
    ] = 0
    one_way: Annotated[
        Amount, Meta(description="The least number of passages that differ by direction.")
    ] = 0
    rewards: Annotated[
        dict[Name, Amount], Meta(description="Items that open nothing, as in `{ heart = 3 }`.")
    ] = {}
    linearity: Annotated[
        Share, Meta(description="0 makes a hub with locked branches; 1 puts the locks in a row.")
    ] = 0.5
    backtracking: Annotated[
        Share, Meta(description="0 puts each item on the way to its lock; 1 hides it deep.")
    ] = 0.5
    by_terrain: Annotated[
        Names, Meta(description="`abilities` that no door needs: the rooms' terrain is their lock.")
    ] = ()
    locks: Annotated[
        dict[Name, str | SpendingLock],
        Meta(description="For a role, the lock on every door into its rooms."),
    ] = {}
    found_in: Annotated[
        dict[Name, Name], Meta(description="For an item, the role of the room that holds it.")
    ] = {}
    never_in: Annotated[
        Names, Meta(description="Roles whose rooms hold nothing that is needed to win.")
    ] = ()
    either: Annotated[
        tuple[Names, ...], Meta(description="Lists of items of which any one is enough.")
    ] = ()

    @cached_property
    def switch_names(self) -> tuple[str, ...]:
        """The names given; or, for a count, "red", "blue" and so on, and then "switch_7"."""
        if not isinstance(self.switches, int):
            return tuple(self.switches)
        items = {*self.abilities, *self.optional, *self.either_items, *self.rewards}
        numbers = range(len(COLOURS) + 1, self.switches + len(items) + 1)
        names = [*COLOURS, *(f"switch_{number}" for number in numbers)]
        return tuple(name for name in names if name not in items)[: self.switches]

    @cached_property
    def either_items(self) -> tuple[str, ...]:
        return tuple(name for names in self.either for name in names)

    @property
    def needs_by_role(self) -> dict[str, Requirement]:
        """The `locks` that are requirements."""
        return {role: parse(lock) for role, lock in self.locks.items() if isinstance(lock, str)}

    @property
    def spends_by_role(self) -> dict[str, str]:
        """What each of the other `locks` spends."""
        return {role: lock.spends for role, lock in self.locks.items() if not isinstance(lock, str)}

    @cached_property
    def spent_items(self) -> tuple[str, ...]:
        keys = [KEY] if self.keys else []
        return tuple(dict.fromkeys([*keys, *self.spends_by_role.values()]))

    @cached_property
    def item_names(self) -> tuple[str, ...]:
        opening = (*self.abilities, *self.optional, *self.either_items, *self.spent_items)
        return (*opening, *self.rewards, TREASURE)

    @cached_property
    def lock_count(self) -> int:
        items = len(self.abilities) + len(self.optional) + sum(map(len, self.either))
        return items + self.keys + len(self.switch_names)

    def with_roles(self, spelt: Callable[[str], str]) -> "Progression":
        """The same, with each role in another spelling."""
        return structs.replace(
            self,
            locks={spelt(role): lock for role, lock in self.locks.items()},
            found_in={item: spelt(role) for item, role in self.found_in.items()},
            never_in=tuple(map(spelt, self.never_in)),
        )

    def beyond(self, has: Collection[str]) -> "Progression":
        """What is left to plan for a player who starts with `has`."""
        return structs.replace(
            self,
            abilities=tuple(name for name in self.abilities if name not in has),
            optional=tuple(name for name in self.optional if name not in has),
            by_terrain=tuple(name for name in self.by_terrain if name not in has),
            either=tuple(names for names in self.either if not any(n in has for n in names)),
            switches=self.switch_names,
        )

    def faults(self, has: Collection[str] = ()) -> Iterator[tuple[str, str]]:
        """The dotted key and the cause of each mistake, for a player who starts with `has`."""
        if self.lock_count > MAX_LOCKS:
            yield "progression", f"{self.lock_count} locks are past the limit of {MAX_LOCKS}"
            return
        if (switches := len(self.switch_names)) > MAX_SWITCHES:
            yield "progression.switches", f"{switches} are past the limit of {MAX_SWITCHES}"
        lists: dict[str, Collection[str]] = {
            "abilities": self.abilities,
            "optional": self.optional,
            "either": self.either_items,
            "switches": self.switch_names,
            "rewards": self.rewards,
        }
        seen = Counter[str]()
        for key, names in lists.items():
            for name in names:
                seen[name] += 1
                if not is_name(name):
                    cause = "is no name: use letters, digits and '_', and begin with a letter"
                elif seen[name] > 1:
                    cause = "is listed twice among the items and switches"
                elif name == KEY and self.keys:
                    cause = "is the name of the small keys: choose another"
                elif name == TREASURE and key != "rewards":
                    cause = "is the name of what side areas hold: choose another"
                elif name in has and key == "switches":
                    cause = "is also an item in `has`"
                else:
                    continue
                yield f"progression.{key}", f"{name!r} {cause}"
        if any(len(names) < 2 for names in self.either):
            yield "progression.either", 'each list has two items or more, as in [["hook", "wings"]]'
        if self.order == "open" and len(self.abilities) < 2:
            yield "progression.order", "'open' needs two `abilities` or more"
        for name in self.by_terrain:
            if name not in self.abilities:
                hint = suggestion(name, self.abilities)
                yield "progression.by_terrain", f"{name!r} is not one of the `abilities`{hint}"

    def check_fit(self, rooms: int, passages: int) -> None:
        """Raise `Impossible` unless the objectives fit in this many rooms and passages."""
        if self.lock_count and self.lock_count >= rooms:
            counts = {
                "abilities": len(self.abilities),
                "optional": len(self.optional),
                "either": len(self.either_items),
                "keys": self.keys,
                "switches": len(self.switch_names),
            }
            parts = listing(f"{key}: {count}" for key, count in counts.items() if count)
            facts = {
                "locks": self.lock_count,
                "parts": parts,
                "needed": self.lock_count + 1,
                "count": rooms,
            }
            raise Impossible(Failure("planning.too_many_locks", (), **facts))
        if self.one_way > passages:
            raise Impossible(
                Failure("planning.too_many_one_way", one_way=self.one_way, passages=passages)
            )
