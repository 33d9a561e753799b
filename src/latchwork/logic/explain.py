"""Why a game cannot be won from some point on, in a designer's words."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from latchwork.logic.budget import Budget, BudgetSpent
from latchwork.logic.facts import Facts
from latchwork.logic.flood import Flood
from latchwork.logic.must_have import MustHave
from latchwork.logic.network import Arc, Network, Step, passage_name
from latchwork.logic.prover import BUDGET, prepare
from latchwork.logic.requirements import All, Has, Off, Requirement
from latchwork.logic.search import PlaySearch
from latchwork.logic.state_graph import NO_SWITCHES, START, StateGraph
from latchwork.phrases import listing, suggestion

Namer = Callable[[int], str | None]
"""A place's name, if it has one that a reader would know."""

_MOST_BARRIERS, _MOST_LINKS = 3, 12


def why_lost(
    network: Network, play: Sequence[Step], name: Namer, budget: int = BUDGET
) -> list[str]:
    """Sentences that say why a losing play loses; for the empty play, why no play wins."""
    work = Budget(budget)
    try:
        graph, must_have = prepare(network, work)
        vertex, facts = _after(graph, play)
        flood = Flood.optimistic(graph, vertex, facts, [graph.goal])
        chose = False
        if flood.reaches_exit(work):  # Each thing can be reached, but not all in one play.
            vertex, best, chose = _furthest(graph, must_have, vertex, facts, budget // 10)
            flood = Flood(graph, vertex, best, graph.gives)
            flood.reaches_exit(work)
    except BudgetSpent:
        return [_losing_step(play[-1], name, "")] if play else []
    area = _BlockedArea(graph, flood, name, from_start=not (play or chose))
    sentences = [_losing_step(play[-1], name, "" if chose else area.lack())] if play else []
    if chose:
        sentences.append("Every choice shuts out something that is needed. At best:")
    return [*sentences, *dict.fromkeys(area.sentences())]


def _losing_step(step: Step, name: Namer, lack: str) -> str:
    if step.toggle:
        return f"Turning on {step.toggle}, which cannot be turned back, loses the game."
    if step.opens:
        return f"Paying for {' and '.join(map(passage_name, step.doors))} loses the game."
    return f"Going to {name(step.to) or 'the last place'}{lack} loses the game."


def _after(graph: StateGraph, play: Sequence[Step]) -> tuple[int, Facts]:
    vertex, facts, on = START, graph.initial, NO_SWITCHES
    for step in play:
        on ^= {step.toggle} if step.toggle else NO_SWITCHES
        vertex = graph.vertex(step.to, on)
        facts |= graph.gives[vertex] | graph.levers.get(step.toggle or "", 0)
        facts |= sum(graph.fact_index.doors[door] for door in step.doors)
    return vertex, facts


def _furthest(
    graph: StateGraph, must_have: MustHave, vertex: int, facts: Facts, budget: int
) -> tuple[int, Facts, bool]:
    """The dead end with the most facts that the search finds, and whether there are others."""
    search, ends = PlaySearch(graph, must_have, Budget(budget)), []
    with suppress(BudgetSpent):
        for node in search.nodes(range(len(graph.moves)), vertex, facts):
            if not node.choices:
                ends.append((node.vertex, node.facts))
    best = max(ends, key=lambda end: end[1].bit_count(), default=(vertex, facts))
    return *best, len(ends) != 1


class _BlockedArea:
    """The regions that a finished flood cannot leave, and the arcs that block the way out."""

    def __init__(self, graph: StateGraph, flood: Flood, name: Namer, *, from_start: bool) -> None:
        self.graph, self.facts, self.name, self.from_start = graph, flood.facts, name, from_start
        self.inside = dict(graph.vertices[vertex] for vertex in sorted(flood.seen))
        copies = graph.fact_index.copies.items()
        self.held = Counter({item: (mask & flood.facts).bit_count() for item, mask in copies})
        self.sources: dict[int, list[Arc]] = defaultdict(list)
        for region, arcs in graph.regions.leaving.items():
            for arc in arcs if region != graph.network.goal else ():
                self.sources[graph.regions.of[arc.target]].append(arc)
        self.switches = {*graph.switches, *graph.levers}
        self.explained: set[str] = set()

    def lack(self) -> str:
        """What the player lacks for the first barrier, as a phrase such as " without rope"."""
        phrases = []
        for arc in self._barriers([self.graph.network.goal])[:1]:
            for term in self._lacking(arc)[:_MOST_BARRIERS]:
                if term.name in self.switches:
                    phrases.append(f"with {term.name} {'off' if isinstance(term, Has) else 'on'}")
                elif self.held[term.name]:
                    phrases.append(f"with too few of {term.name}")
                else:
                    phrases.append(f"without the {term.name}")
        return f" {listing(phrases)}".rstrip()

    def sentences(self) -> Iterator[str]:
        barriers = self._barriers([self.graph.network.goal])
        if not barriers:
            yield "No way at all leads on to the goal."
        for arc in barriers[:_MOST_BARRIERS]:
            yield f"The way {self._where(arc)} {self._demand(arc)}."
            for term in self._lacking(arc)[:_MOST_BARRIERS]:
                yield from self._trace(term)

    def _where(self, arc: Arc) -> str:
        source, target = self.name(arc.source), self.name(arc.target)
        if not target:
            return "on"
        return f"from {source} to {target}" if source else f"on at {target}"

    def _demand(self, arc: Arc) -> str:
        if arc.key_cost and not self._unmet(arc.needs, arc.source):
            return f"takes {' and '.join(f'one {cost.spends}' for cost in arc.key_costs)}"
        return f"needs {arc.needs}" if isinstance(arc.needs, Has) else f"needs `{arc.needs}`"

    def _barriers(self, places: Sequence[int]) -> list[Arc]:
        """The arcs out of the area that would lead to the places if there were no locks."""
        of, barriers = self.graph.regions.of, []
        todo = [of[place] for place in places if of[place] not in self.inside]
        seen = set(todo)
        for region in todo:
            for arc in self.sources[region]:
                if of[arc.source] in self.inside:
                    barriers.append(arc)
                elif of[arc.source] not in seen:
                    seen.add(of[arc.source])
                    todo.append(of[arc.source])
        return barriers

    def _lacking(self, arc: Arc) -> list[Has | Off]:
        unpaid = dict.fromkeys(Has(cost.spends) for cost in arc.key_costs)
        return list(dict.fromkeys(self._unmet(arc.needs, arc.source))) or [*unpaid]

    def _unmet(self, needs: Requirement, place: int) -> list[Has | Off]:
        region = self.graph.regions.of[place]
        if isinstance(needs, Has | Off):
            can_be_set = isinstance(needs, Has) or needs.name not in self.graph.once
            if can_be_set and needs.name in self.graph.switch_places.get(region, ()):
                return []
            have = self.held[needs.name] or needs.name in self.inside[region]
            return [] if needs.met({needs.name: have}) else [needs]
        parts = [self._unmet(part, place) for part in needs.parts]
        failing = isinstance(needs, All) or all(parts)
        return [term for part in parts for term in part] if failing else []

    def _trace(self, term: Has | Off) -> Iterator[str]:
        """Where a missing thing lies and what blocks the way there, repeated down to a cause."""
        chain: list[str] = []
        while term.name not in self.explained and len(chain) < _MOST_LINKS:
            self.explained.add(term.name)
            chain.append(term.name)
            sentence, barrier = self._why_missing(term)
            yield sentence
            lacking = self._lacking(barrier) if barrier else []
            if not lacking:
                return
            term = lacking[0]
        if term.name in chain[:-1]:
            needing = ", which needs ".join([*chain[chain.index(term.name) + 1 :], term.name])
            yield f"That is a circle of keys: {term.name} needs {needing}."

    def _why_missing(self, term: Has | Off) -> tuple[str, Arc | None]:
        """Why a thing is missing, and the barrier to blame if that needs something else."""
        graph, thing, count = self.graph, term.name, self.held[term.name]
        if thing in self.switches:
            places = [place for place, switch in graph.network.toggles.items() if switch == thing]
            if isinstance(term, Off) and thing in graph.once:
                return f"The {thing} switch is on, and works only once.", None
            if any(graph.regions.of[place] in self.inside for place in places):
                state = "off" if isinstance(term, Has) else "on"
                return f"The {thing} switch is {state} for whoever gets there.", None
            subject = f"The {thing} switch"
        else:
            places = self._uncollected(thing)
            if not places:
                return self._shortage(thing), None
            subject = f"Another {thing}" if count else f"The {thing}"
        at = listing(dict.fromkeys(filter(None, map(self.name, places))), 3)
        lies = f"{subject} can be found at {at}" if at else f"{subject} can be found elsewhere"
        if places == [graph.network.goal]:
            return f"{lies}, where the game ends.", None
        if not (barriers := self._barriers(places)):
            return f"{lies}, but no way leads {'there' if self.from_start else 'back'}.", None
        if [other.name for other in self._lacking(barriers[0])[:1]] == [thing]:
            own = "behind its own lock" if self.from_start and not count else "now out of reach"
            return f"{lies}, {own}.", None
        return f"{lies}, behind a way that {self._demand(barriers[0])}.", barriers[0]

    def _uncollected(self, item: str) -> list[int]:
        network = self.graph.network
        return [
            place
            for place, items in network.gives.items()
            if item in items and (self.graph.copies(place) & ~self.facts or place == network.goal)
        ]

    def _shortage(self, item: str) -> str:
        network = self.graph.network
        if count := self.held[item]:
            spent = ", and none is left" if item in self.graph.fact_index.key_pools else ""
            unused = (
                set[str]().union(*network.gives.values()).difference(self.graph.fact_index.copies)
            )
            typos = (name for name in sorted(unused) if suggestion(name, [item]))
            hint = next((f" Nothing needs {name}; did you mean {item!r}?" for name in typos), "")
            return f"The game has only {count} of {item}{spent}.{hint}"
        known = {*network.has, *self.switches}.union(*network.gives.values()) - {item}
        return f"Nothing gives {item}{suggestion(item, known) or '.'}"
