"""The order of the locks between the start and the goal."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from latchwork.chance import Chance
from latchwork.errors import Failure, Setback
from latchwork.logic.network import named_by
from latchwork.logic.requirements import ALWAYS, Has, Requirement, any_of, names_of
from latchwork.planning.alternatives import Alternatives
from latchwork.planning.directions import Directions
from latchwork.planning.place_graph import Exit
from latchwork.planning.progression import KEY, MAX_COUNT

_PLACES_FOR_A_LOCK = 3


class ZoneLock(NamedTuple):
    """What opens one zone: an ability, a small key, a switch, or any item of a list of `either`.

    Its `items` lie in the zone before it, so whoever has them has opened every earlier lock. That
    is not so if it is `early`: they then lie with those of the ability before it. Its `loose` items
    are needed too, but may lie in any earlier zone. A `doorless` lock is only gates and terrain.
    """

    kind: Literal["start", "ability", "key", "switch", "either"]
    name: str
    items: tuple[str, ...] = ()
    needs: Requirement = ALWAYS
    loose: tuple[str, ...] = ()
    doorless: bool = False
    early: bool = False
    ways: Sequence[list[Exit]] = ()

    @property
    def follows(self) -> bool:
        """Whether its door should lead out of the zone before, since its items prove nothing."""
        return self.kind == "key" or self.early


_START = ZoneLock("start", "")
_KEY = ZoneLock("key", KEY, (KEY,))


def draw_lock_order(
    directions: Directions, alternatives: Sequence[Alternatives], keys: int, chance: Chance
) -> list[ZoneLock]:
    """The lock of each zone, the start's first."""
    progression = directions.progression
    abilities = [_ability(name, directions) for name in progression.abilities]
    switches = [ZoneLock("switch", n, (n,), Has(n)) for n in progression.switch_names]
    first, closing = 0, 0
    if directions.wishes.is_directed:
        bound = [s for s in switches if s.name in (*directions.homes, *directions.wishes.copies)]
        switches = [switch for switch in switches if switch not in bound]
        order = _DirectedOrder(
            directions, [*abilities, *bound, *map(_either, alternatives)], chance
        )
        locks = order.draw(switches)
        first, closing = order.from_start_room(locks), order.at_goal_room(locks)
    else:
        locks = abilities if progression.order == "given" else chance.shuffled(abilities)
        if progression.order == "open":
            locks = _opened(locks, range(1, len(locks)), directions, chance)
    for lock in switches + [_KEY] * keys:
        first = min(first, last := len(locks) - closing)
        locks.insert(first + chance.below(last - first + 1), lock)
    return [_START, *locks]


def holders(locks: Sequence[ZoneLock]) -> list[int]:
    """For each lock, the last zone in which its items may lie."""
    found, of_ability = [0], 0
    for before, lock in enumerate(locks[1:]):
        found.append(of_ability if lock.early else before)
        if lock.kind == "ability":
            of_ability = found[-1]
    return found


def _ability(name: str, directions: Directions) -> ZoneLock:
    copies, doorless = directions.copies(name), name in directions.doorless
    return ZoneLock("ability", name, (name,), Has(name, copies), (name,) * (copies - 1), doorless)


def _either(alternatives: Alternatives) -> ZoneLock:
    items, ways = alternatives
    needs = any_of(*map(Has, items))
    return ZoneLock("either", str(needs), items, needs, doorless=True, ways=ways)


def _opened(
    locks: list[ZoneLock], choices: Sequence[int], directions: Directions, chance: Chance
) -> list[ZoneLock]:
    """The locks, with some of the `choices` made early: best those that open no terrain."""
    if not choices:
        return locks
    by_terrain = named_by(directions.graph.arcs)
    best = [n for n in choices if locks[n].name not in by_terrain]
    early = {chance.pick(best or choices), *(n for n in best if chance.happens(0.4))}
    return [lock._replace(early=True) if n in early else lock for n, lock in enumerate(locks)]


class _DirectedOrder:
    """An order that gates and homes allow, found by playing the level with no other locks."""

    def __init__(self, directions: Directions, locks: list[ZoneLock], chance: Chance) -> None:
        self.directions, self.locks, self.chance = directions, locks, chance
        self.graph, self.order = directions.graph, directions.progression.order
        gates, labels = directions.gates, self.graph.labels
        self.gating = set[str]().union(*map(names_of, gates.values()))
        self.opening = self.gating | named_by(self.graph.arcs)
        goal = labels[self.graph.goal].number if labels else None
        at_goal = (needs for (_, p), needs in gates.items() if labels and labels[p].number == goal)
        self.closing = set[str]().union(*map(names_of, at_goal))
        """What the goal's own room needs."""
        self.seen: dict[str, set[int]] = {}
        """For each lock, the places that were in reach before it opened."""
        self._reaches: dict[frozenset[str], set[int]] = {}

    def draw(self, switches: list[ZoneLock]) -> list[ZoneLock]:
        """The locks in order. One of the `switches` is taken if no other lock can be the last."""
        left, locks, loose = [*self.locks], list[ZoneLock](), tuple[str, ...]()
        reach = before = self.reach(left)
        while left:
            lock, before = self.next_lock(left, reach, len(locks)), reach
            left.remove(lock)
            self.seen[lock.name] = before
            reach = self.reach(left)
            if lock.doorless and reach == before and left and not self.must_precede(lock, left):
                loose += lock.items + lock.loose  # Its gate also needs an item that comes later.
            else:
                locks.append(lock._replace(loose=lock.loose + loose))
                loose = ()
        if locks and locks[-1].doorless and self.graph.goal in before and not locks[-1].ways:
            if not switches:
                raise Setback(Failure("planning.guards_nothing_needed", name=locks[-1].name))
            locks.append(switches.pop())
        return self.with_early_locks(locks)

    def reach(self, left: Sequence[ZoneLock]) -> set[int]:
        """Where the player gets while some locks are still shut."""
        lacked = frozenset(self.opening.intersection(n for lock in left for n in lock.items))
        if lacked not in self._reaches:
            directions = self.directions
            shut = {place for lock in left for way in lock.ways for _, _, place in way}
            held = directions.all_held([*directions.progression.optional, *lacked])
            held |= dict.fromkeys(directions.wishes.has, MAX_COUNT)
            self._reaches[lacked] = set(directions.routes(held, shut))
        return self._reaches[lacked]

    def must_precede(self, lock: ZoneLock, left: Sequence[ZoneLock]) -> bool:
        """Whether a later ability must be out of reach without this one."""
        ordered = self.directions.ordered
        is_ordered = self.order == "given" and lock.name in ordered
        return is_ordered and any(other.name in ordered for other in left)

    def next_lock(self, left: list[ZoneLock], reach: set[int], opened: int) -> ZoneLock:
        waiting = [lock for lock in left if lock.name in self.directions.ordered]
        turn = [lock for lock in left if self.order != "given" or lock not in waiting[1:]]
        ready = [lock for lock in turn if self.is_ready(lock, reach)]
        if not ready:
            names = [name for lock in turn for name in lock.items if name in self.directions.homes]
            if not names:
                raise Setback(Failure("planning.no_other_way", names=turn[0].name))
            key = self.directions.wishes.key_of(names[0])
            setback = Setback(Failure("planning.home_out_of_reach", key=key, name=names[0]))
            # No order of locks brings more within reach, but other ways for `either` might.
            raise setback if self.directions.progression.either else setback.final()
        is_cramped = len(reach) < _PLACES_FOR_A_LOCK * (opened + 2)

        def lateness(lock: ZoneLock) -> int:
            if lock.name in self.closing:
                return 3
            if self.gating.isdisjoint(lock.items) and not lock.doorless:
                return int(is_cramped)
            return 0 if self.reach([other for other in left if other != lock]) != reach else 2

        return ready[0] if len(ready) == 1 else min(self.chance.shuffled(ready), key=lateness)

    def is_ready(self, lock: ZoneLock, reach: set[int]) -> bool:
        homes = (home for name in lock.items for home in self.directions.homes.get(name, ()))
        forks = (way[0][0] for way in lock.ways)
        return reach.issuperset(forks) and not any(map(reach.isdisjoint, homes))

    def with_early_locks(self, locks: list[ZoneLock]) -> list[ZoneLock]:
        """An open order needs one early ability, and so do two abilities that share one room."""
        directions, choices = self.directions, []
        first = previous = None
        for number, lock in enumerate(locks):
            if lock.kind != "ability" or self.order == "given":
                continue
            if first and previous and self.is_ready(lock, self.seen[first.name]):
                homes = directions.homes.get(lock.name)
                if homes and homes == directions.homes.get(previous.name) and len(homes[0]) == 1:
                    locks[number] = lock._replace(early=True)
                if {lock.name, previous.name} <= {*directions.ordered}:
                    choices.append(number)
            else:
                first = lock
            previous = lock
        if self.order != "open" or len(directions.ordered) < 2:
            return locks
        if not choices and not any(lock.loose for lock in locks):
            raise Setback(Failure("planning.one_order_only"))
        sooner = [number for number in choices if locks[number].name not in self.closing]
        return _opened(locks, sooner or choices, directions, self.chance)

    def from_start_room(self, locks: Sequence[ZoneLock]) -> int:
        """How many of the first locks have their items in the start room. Nothing precedes them."""
        found_in = self.directions.wishes.found_in
        at_start = (n for n, lock in enumerate(locks, 1) if found_in.get(lock.name) == "start")
        return max(at_start, default=0)

    def at_goal_room(self, locks: Sequence[ZoneLock]) -> int:
        """1 if the last lock is on the goal's own room, so that nothing can follow it; else 0."""
        return int(bool(locks) and locks[-1].name in self.closing)
