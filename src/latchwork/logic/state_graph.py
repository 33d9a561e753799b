"""The board: a network boiled down to what can change a verdict.

A *position* is a region together with the switch setting. On the board a switch is only a choice
of move, so all that is left to need is items, and more of those never closes a way.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from msgspec import Struct

from latchwork.logic.budget import Budget
from latchwork.logic.facts import FactIndex, FactRule, Facts, KeyPool
from latchwork.logic.network import Arc, Network, named_by
from latchwork.logic.regions import Regions
from latchwork.logic.requirements import (
    ALWAYS,
    NEVER,
    Has,
    Off,
    Requirement,
    all_of,
    rewritten,
    terms,
)

Switches = frozenset[str]
START = 0
NO_SWITCHES: Switches = frozenset()
SETTING_COST = 40  # a move that is stored costs memory as well as time


class Transition(Struct, frozen=True, eq=False, gc=False):
    """A way between positions. It `gains` its door, if it has one, and the tokens at its target.

    Before `arc` is crossed, the source region's own switches in `chosen` are set as in `on`.
    """

    source: int
    target: int
    rule: FactRule | None
    door: Facts
    purse: KeyPool | None
    gains: Facts
    arc: Arc
    chosen: Switches
    on: Switches

    def open(self, facts: Facts) -> bool:
        """Whether it can be made without paying."""
        return not self.door & ~facts and (self.rule is None or self.rule.met(facts))

    def possible(self, facts: Facts) -> bool:
        """Whether it can be made, paying if need be."""
        if self.purse and not self.door & facts and self.purse.left(facts) < 1:
            return False
        return self.rule is None or self.rule.met(facts)


class StateGraph:
    """Positions, numbered from START, with the `moves` from each and the tokens that it `gives`."""

    def __init__(self, network: Network, regions: Regions, effort: Budget) -> None:
        self.network, self.regions, self.ledger = (
            network,
            regions,
            FactIndex(named_by(network.arcs)),
        )
        mint = self.ledger.mint
        self.first = mint({("had", n): item for n, item in enumerate(network.has)})
        self.first |= mint(network.items_at(network.start))
        self._tokens = {
            place: tokens
            for place in network.gives
            if place not in (network.start, network.goal)
            and (tokens := mint(network.items_at(place)))
        }
        self.levers: dict[int, dict[str, int]] = defaultdict(dict)
        for place, switch in network.toggles.items():
            self.levers[regions.of[place]].setdefault(switch, place)
        self.switches = frozenset(network.toggles.values())
        self._reads: dict[Requirement, Switches] = {}
        self._rules: dict[object, tuple[bool, FactRule | None]] = {}
        self._live = self._live_switches()
        self.numbers: dict[tuple[int, Switches], int] = {}
        self.positions: list[tuple[int, Switches]] = []
        self.gives: list[Facts] = []
        self.position(network.start, NO_SWITCHES)
        self.goal = self.position(network.goal, NO_SWITCHES)
        self.moves = [  # the list of positions grows as it is read
            [] if number == self.goal else list(self._moves(number, effort))
            for number, _ in enumerate(self.positions)
        ]

    def position(self, place: int, on: Switches) -> int:
        """The position of a player at a place with these switches on."""
        region = self.regions.of[place]
        key = region, on and on.intersection(self._live.get(region, ()))
        if key not in self.numbers:
            self.numbers[key] = len(self.positions)
            self.positions.append(key)
            self.gives.append(self.tokens(region))
        return self.numbers[key]

    def tokens(self, place: int) -> Facts:
        return self._tokens.get(place, 0)

    @cached_property
    def doors(self) -> Facts:
        return sum(self.ledger.doors.values())

    @cached_property
    def rules(self) -> Facts:
        return sum(rule.fact for rule in self.ledger.rules.values())

    def _moves(self, source: int, effort: Budget) -> Iterator[Transition]:
        region, setting = self.positions[source]
        own = self.levers.get(region)
        for arc in self.regions.leaving.get(region, ()):
            chosen = NO_SWITCHES
            if own:
                ahead = self._live.get(self.regions.of[arc.target], ())
                chosen = self._read_by(arc.needs).union(ahead).intersection(own)
            if setting or chosen:
                effort.spend(SETTING_COST << len(chosen))
            settings = [setting]
            for switch in sorted(chosen):
                settings += [on | {switch} for on in settings]
            for on in settings:
                passable, rule = self._rule(arc, on)
                if passable:
                    door, purse = self.ledger.door(arc.key_cost) if arc.key_cost else (0, None)
                    target = self.position(arc.target, on)
                    gains = door | self.gives[target]
                    yield Transition(source, target, rule, door, purse, gains, arc, chosen, on)

    def _rule(self, arc: Arc, on: Switches) -> tuple[bool, FactRule | None]:
        """Whether a setting lets an arc be crossed at all, and what is then left to need."""
        if arc.needs is ALWAYS and not arc.key_cost:
            return True, None
        key = arc.needs, on and on & self._read_by(arc.needs), arc.key_cost and arc.key_cost.spends
        if key not in self._rules:
            needs = _with_setting(arc.needs, self.switches, on)
            if arc.key_cost:
                needs = all_of(needs, Has(arc.key_cost.spends))
            self._rules[key] = (False, None) if needs is NEVER else (True, self.ledger.rule(needs))
        return self._rules[key]

    def _read_by(self, needs: Requirement) -> Switches:
        if needs not in self._reads:
            self._reads[needs] = self.switches.intersection(term.name for term in terms(needs))
        return self._reads[needs]

    def _live_switches(self) -> Mapping[int, set[str]]:
        """For each region, the switches that may be read before the player can next flip them.

        Forgetting the rest keeps switches that are used one at a time from multiplying positions.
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
            if switch not in live[region] and switch not in self.levers.get(region, ()):
                live[region].add(switch)
                todo += ((source, switch) for source in sources[region])
        return live


def _with_setting(needs: Requirement, switches: Switches, on: Switches) -> Requirement:
    def settled(term: Has | Off) -> Requirement:
        if isinstance(term, Has) and term.name not in switches:
            return term
        return ALWAYS if term.met({term.name: term.name in on}) else NEVER

    return rewritten(needs, settled)
