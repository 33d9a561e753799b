"""Putting mobs and loot on the markers of a proven site."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from latchwork.chance import Chance
from latchwork.errors import Fault, Setback
from latchwork.furnish.capacity import check_capacity, idle, spelt, wanted
from latchwork.furnish.settings import Order
from latchwork.layouts import Layout
from latchwork.layouts.markers import too_near
from latchwork.layouts.site import Site
from latchwork.level import Entity, PlacedRoom

_TRIES_WITH_LOOT = 8


class Rule:
    """An order, with all that can be worked out before a seed is given."""

    def __init__(self, order: Order) -> None:
        where = order.where
        self.order, self.kind, self.marker, self.count = (
            order,
            order.kind,
            order.marker,
            order.count,
        )
        self.is_choosy = order.is_choosy
        self._roles, self._paths, self._tags = map(spelt, (where.role, where.path, where.tags))
        self._names, self._totals = list(order.amounts), list(accumulate(order.amounts.values()))
        if not order.weighted:
            self._names = [name for name, n in order.amounts.items() for _ in range(int(n))]

    def suits(self, room: PlacedRoom) -> bool:
        depth = self.order.where.depth
        return (
            (not self._roles or room.role.casefold() in self._roles)
            and (not self._paths or (room.path or "").casefold() in self._paths)
            and (not self._tags or not self._tags.isdisjoint(spelt(room.tags)))
            and (not depth or (room.depth is not None and depth[0] <= room.depth <= depth[1]))
        )

    def names(self, count: int, chance: Chance) -> list[str]:
        if not self.order.weighted:
            return self._names
        return [self._names[chance.weighted(self._totals)] for _ in range(count)]


class Population:
    """Furnishes the sites of one stage. Making one raises `Impossible` if the orders cannot fit."""

    def __init__(
        self, orders: Sequence[Order], clearance: int, layout: Layout, roles: Sequence[str]
    ) -> None:
        check_capacity(orders, layout, roles)
        self._orders, self._layout, self._roles = orders, layout, roles
        self._clearance = clearance
        rules = [Rule(order) for order in orders]
        self._exact = [rule for rule in rules if rule.count]
        self._shares = [rule for rule in rules if not rule.count]
        self._loot = {name for o in orders if o.kind == "item" for name in o.amounts}
        self.tries = _TRIES_WITH_LOOT if self._loot else 1
        """Only loot can undo a proof, so nothing else is worth drawing again."""

    def lint(self) -> Iterator[Fault]:
        return idle(self._orders, self._layout, self._roles)

    def furnish(self, site: Site, chance: Chance) -> tuple[Site, list[Entity]]:
        """The site and all its entities. If a rule names some of the loot, it is proven again."""
        markers = site.markers()
        pools = {rule: self._pool(rule, site, markers) for rule in self._exact}
        taken = _assign(pools, chance, self._clearance)
        for rule in self._shares:
            free = [n for n in self._pool(rule, site, markers) if n not in taken]
            # Rounding by chance keeps the share true in the mean, however few the markers.
            count = int(len(free) * rule.order.fill + chance.fraction())
            taken |= dict.fromkeys(chance.sample(free, count), rule)
        chosen: dict[Rule, list[int]] = {}
        for number, rule in taken.items():
            chosen.setdefault(rule, []).append(number)
        for rule, numbers in chosen.items():
            for number, name in zip(numbers, rule.names(len(numbers), chance), strict=True):
                spot = markers[number]
                markers[number] = Entity(rule.kind, name, spot.x, spot.y, spot.room)
        entities = [*map(site.entity, site.things), *markers]
        if self._loot and (keys := self._loot & site.named()):
            site = site.with_items([e for e in markers if e.kind == "item" and e.name in keys])
        return site, entities

    def _pool(self, rule: Rule, site: Site, markers: Sequence[Entity]) -> list[int]:
        """The markers that a rule may fill, by their index."""
        name, clearance = rule.marker, self._clearance
        pool = [number for number, marker in enumerate(markers) if marker.name == name]
        if rule.is_choosy:
            suits = [rule.suits(room) for room in site.rooms]
            pool = [number for number in pool if suits[markers[number].room]]
        if clearance and rule.kind == "mob" and (near := too_near(site, markers, pool, clearance)):
            return sorted(set(pool).difference(near))
        return pool


def _assign(pools: dict[Rule, list[int]], chance: Chance, clearance: int) -> dict[int, Rule]:
    """Markers for every exact count. It fails only if no sharing of them would serve."""
    taken: dict[int, Rule] = {}
    for rule, pool in pools.items():
        count = rule.count or 0
        drawn = chance.sample([n for n in pool if n not in taken] if taken else pool, count)
        taken |= dict.fromkeys(drawn, rule)
        for _ in range(count - len(drawn)):
            if not _take_another(rule, pools, taken, rivals := [rule]):
                raise _shortage(rivals, pools, clearance)
    return taken


def _take_another(
    rule: Rule, pools: dict[Rule, list[int]], taken: dict[int, Rule], asked: list[Rule]
) -> bool:
    """Find a rule one more marker: a free one, or that of a rival which can find another."""
    for number in sorted(pools[rule], key=taken.__contains__):
        rival = taken.get(number)
        if rival not in asked:
            asked += filter(None, [rival])
            if rival is None or _take_another(rival, pools, taken, asked):
                taken[number] = rule
                return True
    return False


def _shortage(rules: Sequence[Rule], pools: dict[Rule, list[int]], clearance: int) -> Setback:
    held = len({number for rule in rules for number in pools[rule]})
    need = wanted([rule.order for rule in pools if rule in rules])
    where = "in reach"
    if clearance and any(rule.kind == "mob" for rule in rules):
        where += f" and {clearance} steps or more from the start"
    detail = f"{need}, but the best rooms had {held} markers {where}."
    return Setback(f"{need}, and the rooms had fewer markers", detail, held)
