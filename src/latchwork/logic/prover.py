"""The one prover, for plans, generated levels and hand-made maps."""

from collections import Counter, defaultdict

from msgspec import structs

from latchwork.logic.network import Arc, Network, Step, Verdict

BUDGET = 2_000_000
_State = tuple[int, frozenset[int], frozenset[str], frozenset[str]]


def prove(network: Network, budget: int = BUDGET) -> Verdict:
    """Whether some play wins, whether any play gets stuck, and which places no play reaches."""
    states, parents = _states(network, budget)
    if len(states) > budget:
        return Verdict(None, None, None)
    alive = {state for state in states if state[0] == network.goal}
    todo = list(alive)
    while todo:
        fresh = set(parents[todo.pop()]) - alive
        alive |= fresh
        todo += fresh
    trap = next((play for state, play in states.items() if state not in alive), None)
    unreachable = sorted(set(range(network.size)) - {state[0] for state in states})
    return Verdict(bool(alive), trap is None, unreachable, trap)


def walkthrough(network: Network, budget: int = BUDGET) -> list[Step] | None:
    """A winning play, if one is found within the budget."""
    plays = _states(network, budget)[0].items()
    return next((play for state, play in plays if state[0] == network.goal), None)


def surely_safe(network: Network) -> bool:
    """The quick proof alone. True means finishable and softlock-free; False means unknown."""
    return bool(prove(network).softlock_free)


def skippable(network: Network) -> Network:
    """The network in which the player may walk round every pickup.

    Each moves to a new place beside its own, numbered from `network.size` up.
    """
    nooks = dict(enumerate(network.gives, network.size))
    return structs.replace(
        network,
        size=network.size + len(nooks),
        joins=[*network.joins, *((p, nook) for nook, p in nooks.items() if p != network.goal)],
        gives={nook: network.gives[place] for nook, place in nooks.items()},
    )


def _states(
    network: Network, budget: int
) -> tuple[dict[_State, list[Step]], dict[_State, list[_State]]]:
    leaving = defaultdict(list)
    both = (Arc(*ends) for a, b in network.joins for ends in ((a, b), (b, a)))
    for arc in (*network.arcs, *both):
        leaving[arc.source].append(arc)
    price = dict(arc.toll for arc in network.arcs if arc.toll)
    got = frozenset(network.gives.keys() & {network.start})
    todo: list[_State] = [(network.start, got, frozenset(), frozenset())]
    states: dict[_State, list[Step]] = {todo[0]: []}
    parents = defaultdict(list)
    for state in todo:
        place, got, opened, on = state
        if place == network.goal or len(states) > budget:
            continue
        held = Counter([*network.has, *on, *(item for p in got for item in network.gives[p])])
        held.subtract(price[door] for door in opened)
        moves = []
        if switch := network.toggles.get(place):
            moves.append((Step(place, toggle=switch), (place, got, opened, on ^ {switch})))
        for arc in leaving[place]:
            door = arc.toll.door if arc.toll and arc.toll.door not in opened else None
            if arc.needs.met(held) and (door is None or held[price[door]] > 0):
                more = got | {arc.target} if arc.target in network.gives else got
                paid = opened | {door} if door else opened
                moves.append((Step(arc.target, door), (arc.target, more, paid, on)))
        for step, after in moves:
            parents[after].append(state)
            if after not in states:
                states[after] = [*states[state], step]
                todo.append(after)
    return states, parents
