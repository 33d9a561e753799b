"""Switches that cannot be turned back, and moves that pay for several doors together."""

from collections import Counter

import pytest
from msgspec import structs

from latchwork.chance import Chance
from latchwork.errors import BadInput
from latchwork.graphs import reached
from latchwork.logic.explain import why_lost
from latchwork.logic.network import KeyCost, arc_through, both_ways
from latchwork.logic.player_state import PlayerState
from latchwork.logic.prover import prove, walkthrough
from tests.brute_plans import Game, plan_of, random_plan
from tests.logic.test_prover import answers, both, way


def plan_with_once(seed):
    table, chance = random_plan(seed), Chance(f"once {seed}")
    switches = table["switches"] or ["red", "blue"]
    for switch in switches * (not table["switches"]):
        chance.pick(table["nodes"])["toggles"] = switch
        for _ in range(2):
            chance.pick(table["edges"])["needs"] = chance.pick(["", "", "not "]) + switch
    once = [switch for switch in switches if chance.happens(0.7)]
    return plan_of(**table | {"switches": switches, "once": once})


def assert_agrees_on_once(seed):
    plan = plan_with_once(seed)
    game, verdict, win = Game(plan), prove(plan.network), walkthrough(plan.network)
    assert answers(verdict) == game.answers(), seed
    assert (win is not None) == verdict.finishable, seed
    assert win is None or game.after(win)[0] == plan.goal, seed
    if verdict.trap:
        assert game.after(verdict.trap) not in game.alive, seed
        assert game.after(verdict.trap[:-1]) in game.alive, seed
    if verdict.trap is not None:
        assert why_lost(plan.network, verdict.trap, str), seed
    return answers(verdict) != answers(prove(structs.replace(plan, once=()).network))


def test_random_plans_with_switches_that_work_once_get_the_answers_of_brute_force():
    assert sum(map(assert_agrees_on_once, range(600))) > 20


def test_the_flip_that_loses_the_game_is_the_last_step_of_the_trap_and_is_explained():
    nodes = [{"id": "s", "toggles": "flood"}, "g"]
    edges = [way("s", "g", needs="not flood")]
    network = plan_of(nodes=nodes, edges=edges, switches=["flood"], once=["flood"]).network
    trap = prove(network).trap
    assert [step.toggle for step in trap] == ["flood"]
    assert why_lost(network, trap, "sg".__getitem__) == [
        "Turning on flood, which cannot be turned back, loses the game.",
        "The way from s to g needs `not flood`.",
        "The flood switch is on, and works only once.",
    ]


def test_forty_levers_in_any_order_are_proven_within_a_small_budget():
    levers = [f"lever_{number}" for number in range(40)]
    nodes = ["s", "g", *({"id": name, "toggles": name} for name in levers)]
    edges = [way("s", "g", needs=" and ".join(levers)), *(both("s", name) for name in levers)]
    network = plan_of(nodes=nodes, edges=edges, switches=levers, once=levers).network
    assert prove(network, budget=100_000).softlock_free
    assert sorted(step.toggle for step in walkthrough(network) if step.toggle) == sorted(levers)


def test_once_names_only_switches():
    with pytest.raises(BadInput, match="'rde' is not in `switches`"):
        plan_of(nodes=["s", "g"], edges=[], switches=["red"], once=["rde"])


def network_with_double_doors(seed):
    network, chance = plan_of(**random_plan(seed)).network, Chance(f"doors {seed}")
    network = structs.replace(network, arcs=[*network.arcs, *both_ways(network.joins)], joins=())
    costs = [KeyCost(f"extra {n}", "coin" if n == 4 else "key") for n in range(5)]
    arcs = [
        arc_through(arc.source, arc.target, arc.needs, [*arc.key_costs, *chance.sample(costs, 2)])
        if chance.happens(0.15)
        else arc
        for arc in network.arcs
    ]
    gives = {place: [*network.gives.get(place, ()), "key"] for place in range(0, network.size, 2)}
    has = ["key"] * chance.below(3) + ["coin"] * chance.below(2)
    return structs.replace(network, arcs=arcs, gives={**network.gives, **gives}, has=has)


def assert_agrees_on_double_doors(seed):
    network = network_with_double_doors(seed)
    sources = {}

    def onward(state):
        place, player = state
        found = []
        for arc in network.arcs if place != network.goal else ():
            if arc.source == place and arc.needs.met(player.held()):
                items = network.items_at(arc.target).items()
                found.append((arc.target, player.step(arc.key_costs, items)))
        if place in network.toggles and place != network.goal:
            found.append((place, player.step(flip=network.toggles[place])))
        found = [after for after in found if after[1]]
        for after in found:
            sources.setdefault(after, []).append(state)
        return found

    first = PlayerState(tuple(network.has)).step(items=network.items_at(network.start).items())
    states = reached([(network.start, first)], onward)
    alive = reached([s for s in states if s[0] == network.goal], lambda s: sources.get(s, ()))
    lost = sorted({*range(network.size)} - {place for place, _ in states})
    verdict = prove(network)
    assert answers(verdict) == (bool(alive), alive == states, lost), seed
    if verdict.trap is not None:
        assert why_lost(network, verdict.trap, str), seed
    return bool(alive), alive == states


def test_moves_through_several_key_doors_get_the_answers_of_brute_force():
    kinds = Counter(map(assert_agrees_on_double_doors, range(150)))
    assert min(kinds.values()) > 5
    assert len(kinds) == 3
