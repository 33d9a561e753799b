"""Graphs for the planner's tests, and what is asked of every result."""

import random

from msgspec import structs

from latchwork.chance import Chance
from latchwork.errors import Setback
from latchwork.logic.network import Arc
from latchwork.logic.prover import prove, skippable
from latchwork.logic.requirements import parse
from latchwork.planning.place_graph import PlaceGraph, as_plan
from latchwork.planning.planner import plan_objectives


def drawn(ways, *, holds=2, **more):
    """A graph from words such as "0-1" (a door), "1=2:bow" (a gate) and "2>3:rope" (an arc).

    The start is place 0 and the goal the highest.
    """
    doors, arcs, size = [], [], 0
    for word in ways.split():
        way, _, needs = word.partition(":")
        sign = next(sign for sign in "-=>" if sign in way)
        a, b = map(int, way.split(sign))
        size = max(size, a + 1, b + 1)
        if sign == "-":
            doors.append((a, b))
        else:
            arcs += [Arc(a, b, parse(needs))] + [Arc(b, a, parse(needs))] * (sign == "=")
    return PlaceGraph(start=0, goal=size - 1, holds=[holds] * size, doors=doors, arcs=arcs, **more)


def full_grid(side, *, wallable):
    """Every door that a square of rooms can have, and the goal off its far corner."""
    cells = side * side
    doors = [(n, n + 1) for n in range(cells) if (n + 1) % side]
    doors += [(n, n + side) for n in range(cells - side)] + [(cells - 1, cells)]
    walls = range(len(doors)) if wallable else ()
    return PlaceGraph(start=0, goal=cells, holds=[2] * (cells + 1), doors=doors, wallable=walls)


def rough(seed, gates):
    """A tree of rooms with a few loops, a third of which are split by a gate or a drop."""
    dice = random.Random(seed)
    size, doors, arcs = 1, [], []
    for _ in range(dice.randint(16, 30)):
        doors.append((dice.randrange(max(0, size - 6), size), size))
        size += 1
        if dice.random() < 0.3:
            needs = dice.choice(gates)
            down, up = (0, 1) if needs == "never" else dice.choice([(1, 1), (0, 1), (1, 0)])
            arcs += Arc(size - 1, size, parse(needs * down)), Arc(size, size - 1, parse(needs * up))
            size += 1
    doors += [tuple(dice.sample(range(size), 2)) for _ in range(dice.randrange(4))]
    doors = list({frozenset(door): door for door in [*doors, (size - 1, size)]}.values())
    walls = range(0, len(doors), 2)
    return PlaceGraph(
        start=0, goal=size, holds=[2] * (size + 1), doors=doors, arcs=arcs, wallable=walls
    )


def planned(graph, progression, seed=0, has=(), tries=12):
    """The plan of a graph, in which place 7 is node "7"."""
    for attempt in range(tries):
        try:
            objectives = plan_objectives(graph, progression, has, Chance(f"{seed}/{attempt}"))
        except Setback as setback:
            last = setback
        else:
            return as_plan(graph, objectives, {n: str(n) for n in range(len(graph.holds))}, has)
    raise last


def where(plan, name):
    return [n for n, node in enumerate(plan.nodes) if name in (*node.gives, node.toggles)]


def lost_without(plan, name):
    """The nodes that no play reaches when an item or switch is taken out of the plan."""
    network = plan.network
    gives = {p: [item for item in items if item != name] for p, items in network.gives.items()}
    toggles = {place: switch for place, switch in network.toggles.items() if switch != name}
    return set(prove(structs.replace(network, gives=gives, toggles=toggles)).unreachable)


def assert_keeps_its_promises(plan, progression):
    network = plan.network
    verdict = prove(skippable(network))
    assert (verdict.finishable, verdict.softlock_free) == (True, True)
    assert not verdict.unreachable
    for number, name in enumerate(progression.abilities):
        lost = lost_without(plan, name)
        assert len(where(plan, name)) == 1
        assert network.goal in lost
        if progression.order == "given":
            assert all(
                lost >= {*where(plan, later)} for later in progression.abilities[number + 1 :]
            )
    for name in progression.switch_names:
        assert network.goal in lost_without(plan, name)
    for name in progression.optional:
        lost = lost_without(plan, name)
        assert network.goal not in lost
        assert any(plan.nodes[node].gives for node in lost)
    doors = {arc.key_cost for arc in network.arcs if arc.key_cost}
    assert len(doors) == progression.keys == sum(node.gives.count("key") for node in plan.nodes)
    for door in doors:
        shut = structs.replace(network, arcs=[arc for arc in network.arcs if arc.key_cost != door])
        assert any(n == network.goal or plan.nodes[n].gives for n in prove(shut).unreachable)
    assert len(uneven(plan)) >= progression.one_way


def uneven(plan):
    """The pairs of nodes whose passage differs by direction."""
    needs = {(edge.source, edge.target): edge.needs for edge in plan.edges}
    return {frozenset((a, b)) for a, b in needs if needs[a, b] != needs.get((b, a))}
