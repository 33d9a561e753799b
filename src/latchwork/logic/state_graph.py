"""The state graph: a network reduced to what can change a verdict.

A *vertex* is a region together with the switches that are on. Flipping a switch becomes a choice
between moves, so a move needs only items. Having more items never closes a move, and the rest of
the prover depends on that.

A switch that works once is turned on by a move of its own, since that alone may lose the game. If
nothing needs it to be off, it is a *lever*: an item that lies one free move aside. So levers do not
multiply the vertices.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from msgspec import Struct

from latchwork.logic.budget import Budget
from latchwork.logic.facts import FactIndex, FactRule, Facts, KeyPool
from latchwork.logic.network import Arc, Network, Regions, named_by
from latchwork.logic.requirements import (
    ALWAYS,
    NEVER,
    Has,
    Off,
    Requirement,
    all_of,
    names_of,
    rewritten,
    terms,
)

Switches = frozenset[str]
START = 0
NO_SWITCHES: Switches = frozenset()
SETTING_COST = 40  # a move that is stored costs memory as well as time


class Transition(Struct, frozen=True, eq=False, gc=False):
    """A move between vertices. It `gains` its `door`, or several, and the items at its target.

    Before crossing `arc`, the player sets the `chosen` switches of the source region as in `on`.
    """

    source: int
    target: int
    rule: FactRule | None
    door: Facts
    key_pools: tuple[KeyPool, ...]
    gains: Facts
    arc: Arc
    chosen: Switches
    on: Switches

    def is_open(self, facts: Facts) -> bool:
        """Whether the move can be made without paying."""
        return not self.door & ~facts and (self.rule is None or self.rule.met(facts))

    def possible(self, facts: Facts) -> bool:
        """Whether the move can be made, paying if necessary."""
        if self.door and self.door & ~facts:
            for key_pool in self.key_pools:
                if key_pool.left(facts | self.door) < 0:
                    return False
        return self.rule is None or self.rule.met(facts)


class StateGraph:
    """Vertices, numbered from START, with the `moves` from each and the items that it `gives`.

    `initial` is the facts at the start: those that the player `had`, and those that lie there.
    `switch_places` says, for each region, at which place each of its switches is flipped. `levers`
    has the fact for each lever, which is none of `switches`.
    """

    def __init__(self, network: Network, regions: Regions, budget: Budget) -> None:
        self.network, self.regions = network, regions
        self.fact_index = FactIndex(named_by(network.arcs))
        add_items = self.fact_index.add_items
        self.had = add_items({("had", n): item for n, item in enumerate(network.has)})
        self.initial = self.had | add_items(network.items_at(network.start))
        self._copies = {
            place: copies
            for place in network.gives
            if place not in (network.start, network.goal)
            and (copies := add_items(network.items_at(place)))
        }
        self.switch_places: dict[int, dict[str, int]] = defaultdict(dict)
        for place, switch in network.toggles.items():
            self.switch_places[regions.of[place]].setdefault(switch, place)
        self.once = frozenset(network.once)
        self.levers = {name: add_items({("lever", name): name}) for name in _levers(network)}
        self.switches = frozenset(network.toggles.values()).difference(self.levers)
        self._rules: dict[object, tuple[bool, FactRule | None]] = {}
        self._live = self._live_switches()
        self.numbers: dict[tuple[int, Switches], int] = {}
        self.vertices: list[tuple[int, Switches]] = []
        self.gives: list[Facts] = []
        self.vertex(network.start, NO_SWITCHES)
        self.goal = self.vertex(network.goal, NO_SWITCHES)
        self.moves = [  # the list of vertices grows as it is read
            [] if number == self.goal else list(self._moves(number, budget))
            for number, _ in enumerate(self.vertices)
        ]

    def vertex(self, place: int, on: Switches) -> int:
        """The vertex of a player at a place with these switches on."""
        region = self.regions.of[place]
        live = on.intersection(self._live.get(region, ())) if on else NO_SWITCHES
        return self._number(region, live)

    def _number(self, region: int, on: Switches, lever: Facts = 0) -> int:
        key = region, on
        if key not in self.numbers:
            self.numbers[key] = len(self.vertices)
            self.vertices.append(key)
            self.gives.append(self.copies(region) | lever)
        return self.numbers[key]

    def copies(self, place: int) -> Facts:
        return self._copies.get(place, 0)

    @cached_property
    def doors(self) -> Facts:
        return sum(self.fact_index.doors.values())

    @cached_property
    def rules(self) -> Facts:
        return sum(rule.fact for rule in self.fact_index.rules.values())

    def _moves(self, source: int, budget: Budget) -> Iterator[Transition]:
        region, setting = self.vertices[source]
        own = self.switch_places.get(region)
        if own and self.once:
            yield from self._flips_for_good(source, own, budget)
            if not setting.isdisjoint(self.levers):
                return
            own = {switch: place for switch, place in own.items() if switch not in self.once}
        for arc in self.regions.leaving.get(region, ()):
            chosen = NO_SWITCHES
            if own:
                ahead = self._live.get(self.regions.of[arc.target], ())
                chosen = self._read_by(arc.needs).union(ahead).intersection(own)
            if setting or chosen:
                budget.spend(SETTING_COST << len(chosen))
            settings = [setting]
            for switch in sorted(chosen):
                settings += [on | {switch} for on in settings]
            for on in settings:
                passable, rule = self._rule(arc, on)
                if passable:
                    door, pools = (
                        self.fact_index.add_doors(arc.key_costs) if arc.key_cost else (0, ())
                    )
                    target = self.vertex(arc.target, on)
                    gains = door | self.gives[target]
                    yield Transition(source, target, rule, door, pools, gains, arc, chosen, on)

    def _flips_for_good(
        self, source: int, own: Mapping[str, int], budget: Budget
    ) -> Iterator[Transition]:
        """The moves that turn on a switch that works once; or else the move back from a lever."""
        region, setting = self.vertices[source]
        pulled = setting.intersection(self.levers)
        for switch in pulled or sorted(self.once.intersection(own) - setting):
            lever = self.levers.get(switch, 0)
            if lever or switch in self._live[region]:
                budget.spend(SETTING_COST)
                on, stay = setting ^ {switch}, Arc(own[switch], own[switch])
                target, chosen = self._number(region, on, lever), on - setting
                yield Transition(source, target, None, 0, (), self.gives[target], stay, chosen, on)

    def _rule(self, arc: Arc, on: Switches) -> tuple[bool, FactRule | None]:
        """Whether these switches allow an arc to be crossed, and which items it then needs."""
        if arc.needs is ALWAYS and not arc.key_cost:
            return True, None
        relevant = on & self._read_by(arc.needs) if on else NO_SWITCHES
        spent = tuple([cost.spends for cost in arc.key_costs]) if arc.key_cost else ()
        key = arc.needs, relevant, spent
        if key not in self._rules:
            needs = _with_setting(arc.needs, self.switches, on)
            if spent:
                needs = all_of(needs, *(Has(item, spent.count(item)) for item in spent))
            self._rules[key] = (
                (False, None) if needs is NEVER else (True, self.fact_index.rule(needs))
            )
        return self._rules[key]

    def _read_by(self, needs: Requirement) -> Switches:
        return self.switches & names_of(needs)

    def _live_switches(self) -> Mapping[int, set[str]]:
        """For each region, the switches that may be read before the player can next flip them.

        This is liveness analysis, as in a compiler. Vertices leave the other switches out, so
        switches that are used one at a time do not multiply their number.
        """
        live: dict[int, set[str]] = defaultdict(set)
        if not self.switches:
            return live
        sources, todo = defaultdict(list), list[tuple[int, str]]()
        for region, arcs in self.regions.leaving.items():
            for arc in arcs if region != self.network.goal else ():
                sources[self.regions.of[arc.target]].append(region)
                todo += ((region, switch) for switch in self._read_by(arc.needs))
        while todo:
            region, switch = todo.pop()
            is_set_here = switch in self.switch_places.get(region, ()) and switch not in self.once
            if switch not in live[region] and not is_set_here:
                live[region].add(switch)
                todo += ((source, switch) for source in sources[region])
        return live


def _levers(network: Network) -> list[str]:
    if not network.once:
        return []
    rules = {arc.needs for arc in network.arcs}
    negated = {term.name for needs in rules for term in terms(needs) if isinstance(term, Off)}
    return sorted({*network.toggles.values()}.intersection(network.once) - negated)


def _with_setting(needs: Requirement, switches: Switches, on: Switches) -> Requirement:
    def settled(term: Has | Off) -> Requirement:
        if isinstance(term, Has) and term.name not in switches:
            return term
        return ALWAYS if term.met({term.name: term.name in on}) else NEVER

    return rewritten(needs, settled)
