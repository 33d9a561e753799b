"""Why a game cannot be won from some point on, in a designer's words."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from latchwork.logic.budget import Budget, BudgetSpent
from latchwork.logic.facts import Facts
from latchwork.logic.flood import Flood
from latchwork.logic.must_have import MustHave
from latchwork.logic.network import Arc, Network, Step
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
    """Sentences that tell why a losing play loses; for the empty play, why no play wins."""
    try:
        board, guarantees = prepare(network, effort := Budget(budget))
        position, facts = _after(board, play)
        sweep, chose = Flood.hopeful(board, position, facts, [board.goal]), False
        if sweep.escapes(effort):  # No one thing is out of reach; it is having all of them.
            position, best, chose = _furthest(board, guarantees, position, facts, budget // 10)
            sweep = Flood(board, position, best, board.gives)
            sweep.escapes(effort)
    except BudgetSpent:
        return [_fatal_step(play[-1], name, "")] if play else []
    impasse = _Impasse(board, sweep, name, from_start=not (play or chose))
    sentences = [_fatal_step(play[-1], name, "" if chose else impasse.lack())] if play else []
    if chose:
        sentences.append("Every choice shuts out something that is needed. At best:")
    return [*sentences, *dict.fromkeys(impasse.sentences())]


def _fatal_step(step: Step, name: Namer, lack: str) -> str:
    if step.opens:
        return f"Paying for door {step.opens} loses the game."
    return f"Going to {name(step.to) or 'the last place'}{lack} loses the game."


def _after(board: StateGraph, play: Sequence[Step]) -> tuple[int, Facts]:
    position, facts, on = START, board.first, NO_SWITCHES
    for step in play:
        on ^= {step.toggle} if step.toggle else NO_SWITCHES
        position = board.position(step.to, on)
        facts |= board.gives[position] | board.ledger.doors.get(step.opens or "", 0)
    return position, facts


def _furthest(
    board: StateGraph, guarantees: MustHave, position: int, facts: Facts, budget: int
) -> tuple[int, Facts, bool]:
    """The dead end with most facts that the search comes to, and whether there are others."""
    search, ends = PlaySearch(board, guarantees, Budget(budget)), []
    with suppress(BudgetSpent):
        for camp in search.camps(range(len(board.moves)), position, facts):
            if not camp.choices:
                ends.append((camp.position, camp.facts))
    best = max(ends, key=lambda end: end[1].bit_count(), default=(position, facts))
    return *best, len(ends) != 1


class _Impasse:
    """The regions that a finished sweep is shut into, and the arcs that bar the way out."""

    def __init__(self, board: StateGraph, sweep: Flood, name: Namer, *, from_start: bool) -> None:
        self.board, self.facts, self.name, self.from_start = board, sweep.facts, name, from_start
        self.inside = dict(board.positions[position] for position in sorted(sweep.seen))
        tokens = board.ledger.tokens.items()
        self.held = Counter({item: (mask & sweep.facts).bit_count() for item, mask in tokens})
        self.sources: dict[int, list[Arc]] = defaultdict(list)
        for region, arcs in board.regions.leaving.items():
            for arc in arcs if region != board.network.goal else ():
                self.sources[board.regions.of[arc.target]].append(arc)
        self.told: set[str] = set()

    def lack(self) -> str:
        """What the player lacks for the first barrier, as a phrase such as " without rope"."""
        phrases = []
        for arc in self._barriers([self.board.network.goal])[:1]:
            for term in self._lacking(arc)[:_MOST_BARRIERS]:
                if term.name in self.board.switches:
                    phrases.append(f"with {term.name} {'off' if isinstance(term, Has) else 'on'}")
                elif self.held[term.name]:
                    phrases.append(f"with too few of {term.name}")
                else:
                    phrases.append(f"without the {term.name}")
        return f" {listing(phrases)}".rstrip()

    def sentences(self) -> Iterator[str]:
        barriers = self._barriers([self.board.network.goal])
        if not barriers:
            yield "No way at all leads on to the goal."
        for arc in barriers[:_MOST_BARRIERS]:
            source, target = self.name(arc.source), self.name(arc.target)
            where = f"from {source} to {target}" if source else f"on at {target}"
            yield f"The way {where if target else 'on'} {self._demand(arc)}."
            for term in self._lacking(arc)[:_MOST_BARRIERS]:
                yield from self._trace(term)

    def _demand(self, arc: Arc) -> str:
        if arc.key_cost and not self._unmet(arc.needs, arc.source):
            return f"takes one {arc.key_cost.spends}"
        return f"needs {arc.needs}" if isinstance(arc.needs, Has) else f"needs `{arc.needs}`"

    def _barriers(self, places: Sequence[int]) -> list[Arc]:
        """The arcs out of the impasse that would lead to the places, were there no locks."""
        of, barriers = self.board.regions.of, []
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
        unpaid = [Has(arc.key_cost.spends)] if arc.key_cost else []
        return list(dict.fromkeys(self._unmet(arc.needs, arc.source))) or [*unpaid]

    def _unmet(self, needs: Requirement, place: int) -> list[Has | Off]:
        region = self.board.regions.of[place]
        if isinstance(needs, Has | Off):
            if needs.name in self.board.levers.get(region, ()):
                return []
            have = self.held[needs.name] or needs.name in self.inside[region]
            return [] if needs.met({needs.name: have}) else [needs]
        parts = [self._unmet(part, place) for part in needs.parts]
        failing = isinstance(needs, All) or all(parts)
        return [term for part in parts for term in part] if failing else []

    def _trace(self, term: Has | Off) -> Iterator[str]:
        """Where a missing thing lies and what bars the way there, and so on, to a cause."""
        chain: list[str] = []
        while term.name not in self.told and len(chain) < _MOST_LINKS:
            self.told.add(term.name)
            chain.append(term.name)
            sentence, barrier = self._whereabouts(term)
            yield sentence
            if not (barrier and (lacking := self._lacking(barrier))):
                return
            term = lacking[0]
        if term.name in chain[:-1]:
            needing = ", which needs ".join([*chain[chain.index(term.name) + 1 :], term.name])
            yield f"That is a circle of keys: {term.name} needs {needing}."

    def _whereabouts(self, term: Has | Off) -> tuple[str, Arc | None]:
        """Why a thing cannot be had, and the barrier to blame if that asks for something else."""
        board, thing, count = self.board, term.name, self.held[term.name]
        if thing in board.switches:
            places = [place for place, switch in board.network.toggles.items() if switch == thing]
            if any(board.regions.of[place] in self.inside for place in places):
                state = "off" if isinstance(term, Has) else "on"
                return f"The {thing} switch is {state} for whoever gets there.", None
            subject = f"The {thing} switch"
        else:
            places = self._uncollected(thing)
            if not places:
                return self._shortage(thing), None
            subject = f"Another {thing}" if count else f"The {thing}"
        at = listing(dict.fromkeys(filter(None, map(self.name, places))), 3)
        lies = f"{subject} can be found {f'at {at}' if at else 'elsewhere'}"
        if places == [board.network.goal]:
            return f"{lies}, where the game ends.", None
        if not (barriers := self._barriers(places)):
            return f"{lies}, but no way leads {'there' if self.from_start else 'back'}.", None
        if [other.name for other in self._lacking(barriers[0])[:1]] == [thing]:
            own = "behind its own lock" if self.from_start and not count else "now out of reach"
            return f"{lies}, {own}.", None
        return f"{lies}, behind a way that {self._demand(barriers[0])}.", barriers[0]

    def _uncollected(self, item: str) -> list[int]:
        network = self.board.network
        return [
            place
            for place, items in network.gives.items()
            if item in items and (self.board.tokens(place) & ~self.facts or place == network.goal)
        ]

    def _shortage(self, item: str) -> str:
        network = self.board.network
        if count := self.held[item]:
            spent = ", and none is left" * (item in self.board.ledger.purses)
            idle = set[str]().union(*network.gives.values()).difference(self.board.ledger.tokens)
            slips = (name for name in sorted(idle) if suggestion(name, [item]))
            hint = next((f" Nothing needs {name}; did you mean {item!r}?" for name in slips), "")
            return f"The game has only {count} of {item}{spent}.{hint}"
        known = {*network.has, *self.board.switches}.union(*network.gives.values()) - {item}
        return f"Nothing gives {item}{suggestion(item, known) or '.'}"
