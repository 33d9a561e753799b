import random
from collections import Counter
from statistics import mean

import pytest
from msgspec import structs

from latchwork.chance import Chance
from latchwork.errors import BadInput, Impossible, OutOfBudget, Setback
from latchwork.logic.prover import prove, skippable, walkthrough
from latchwork.planning.planner import make_plan
from latchwork.planning.progression import Progression
from latchwork.planning.shape import shape
from tests.planning.place_graphs import (
    assert_keeps_its_promises,
    drawn,
    full_grid,
    lost_without,
    planned,
    uneven,
    where,
)

TOOLS = ("bow", "bombs", "hook", "boots")
EVERYTHING = Progression(abilities=TOOLS[:3], optional=("lamp",), keys=2, switches=2, one_way=3)


def plans(progression, seeds=20, rooms=40, loops=6, has=()):
    return [make_plan(rooms, loops, progression, has, Chance(str(s)))[1] for s in range(seeds)]


def test_any_mix_of_objectives_is_sound_and_has_a_purpose():
    for seed in range(150):
        dice = random.Random(seed)
        progression = Progression(
            abilities=TOOLS[: dice.randrange(5)],
            order=dice.choice(["given", "shuffled"]),
            optional=("lamp", "fins")[: dice.randrange(3)],
            keys=dice.randrange(5),
            switches=dice.randrange(3),
            one_way=dice.randrange(4),
            linearity=dice.random(),
            backtracking=dice.random(),
        )
        rooms, loops = dice.randint(24, 40), dice.randrange(9)
        lattice, plan = make_plan(rooms, loops, progression, (), Chance(str(seed)))
        assert_keeps_its_promises(plan, progression)
        joined = {frozenset((plan.numbers[e.source], plan.numbers[e.target])) for e in plan.edges}
        assert joined == set(map(frozenset, lattice.edges))


@pytest.mark.parametrize("wallable", [True, False])
def test_no_lock_is_bypassed_on_a_full_grid(wallable):
    graph = full_grid(6, wallable=wallable)
    for seed in range(25):
        plan = planned(graph, EVERYTHING, seed)
        assert_keeps_its_promises(plan, EVERYTHING)
        doors = len({frozenset((edge.source, edge.target)) for edge in plan.edges})
        assert (doors < len(graph.doors)) == wallable


def test_a_corridor_takes_a_lock_on_every_door():
    progression = Progression(abilities=TOOLS[:2], keys=2, switches=1)
    for seed in range(20):
        plan = planned(drawn("0-1 1-2 2-3 3-4 4-5"), progression, seed)
        assert_keeps_its_promises(plan, progression)


def test_abilities_fit_a_hub_whose_goal_is_next_to_the_start():
    progression = Progression(abilities=TOOLS)
    assert_keeps_its_promises(planned(drawn("0-1 0-2 0-3 0-4"), progression), progression)


def test_keys_that_do_not_fit_on_the_way_lock_side_areas_and_cannot_be_wasted():
    progression = Progression(keys=5)
    for seed in range(10):
        plan = planned(drawn("0-1 0-2 0-3 1-4 1-5 1-6 1-7", holds=4), progression, seed)
        assert_keeps_its_promises(plan, progression)
        assert sum(node.gives.count("treasure") for node in plan.nodes) == 3


@pytest.mark.parametrize("progression", [Progression(one_way=3), Progression(keys=1, one_way=2)])
def test_a_tree_with_no_abilities_still_gets_its_one_way_passages(progression):
    for plan in plans(progression, rooms=20, loops=0):
        assert_keeps_its_promises(plan, progression)


def test_shuffled_abilities_come_in_every_order():
    orders = {
        tuple(sorted(TOOLS[:3], key=lambda name: -len(lost_without(plan, name))))
        for plan in plans(Progression(abilities=TOOLS[:3], order="shuffled"), 40, 15, 1)
    }
    assert len(orders) == 6


def test_what_the_player_starts_with_is_not_placed():
    [plan] = plans(Progression(abilities=TOOLS), 1, has=("bow", "map"))
    assert plan.has == ("bow", "map")
    assert not where(plan, "bow")
    assert_keeps_its_promises(plan, Progression(abilities=TOOLS[1:]))


def test_special_paths_get_the_optional_items_and_never_a_needed_one():
    graph = drawn("0-1 1-2 2-3 1-4 4-5 5-6 2-7 3-8 3-9 0-10 3-11", aside={4, 5, 6})
    progression = Progression(abilities=("bow",), optional=("lamp",), keys=1, switches=1)
    for seed in range(30):
        plan = planned(graph, progression, seed)
        assert_keeps_its_promises(plan, progression)
        assert {*where(plan, "lamp")} <= graph.aside
        assert graph.aside.isdisjoint(
            n for name in ("bow", "key", "red") for n in where(plan, name)
        )


def test_things_go_only_where_there_is_a_place_and_on_marks_first():
    graph = drawn("0-1 0-2 0-3 0-4 0-5")
    for seed in range(10):
        only = structs.replace(graph, holds=[0, 0, 1, 0, 0, 0])
        assert where(planned(only, Progression(abilities=("bow",)), seed), "bow") == [2]
        marked = structs.replace(graph, marked={3})
        assert where(planned(marked, Progression(abilities=("bow",)), seed), "bow") == [3]


def test_rewards_fill_side_areas_and_then_dead_ends():
    progression = Progression(abilities=("bow",), optional=("lamp",), rewards={"heart": 3})
    for plan in plans(progression, loops=0):
        hearts = where(plan, "heart")
        assert len(hearts) == 3
        assert lost_without(plan, "lamp") & {*hearts}
        assert all(len(plan.nodes[node].leaving) == 1 for node in hearts)
        assert not where(plan, "treasure")


def test_items_are_seldom_at_the_players_feet_and_optional_ones_come_before_the_last_lock():
    made = plans(Progression(abilities=TOOLS, optional=("lamp",)), 40, 20, 2)
    assert sum(bool(plan.node("start").gives) for plan in made) <= 2
    assert not any(lost_without(plan, "boots") & {*where(plan, "lamp")} for plan in made)


def test_worlds_have_drops_shortcuts_other_routes_and_locks_seen_early():
    seen = Counter()
    for plan in plans(Progression(abilities=TOOLS, one_way=4), 30):
        needs = {(edge.source, edge.target): edge.needs for edge in plan.edges}
        lost = {name: {plan.nodes[n].id for n in lost_without(plan, name)} for name in TOOLS}
        found = set()
        for (a, b), name in needs.items():
            if name not in TOOLS:
                continue
            both_seen_first = lost[name].isdisjoint((a, b))
            if both_seen_first and needs.get((b, a)) == "always":
                found.add("drop or shortcut")
            if both_seen_first and needs.get((b, a)) == name:
                found.add("other route")
            if name != "bow" and a not in lost[TOOLS[TOOLS.index(name) - 1]]:
                found.add("lock seen early")
        seen.update(found)
    assert seen["drop or shortcut"] == 30
    assert seen["other route"] >= 3
    assert seen["lock seen early"] >= 15


def test_a_drop_is_undone_by_the_ability_below_it():
    progression = Progression(abilities=("rope",), one_way=1)
    plan = planned(drawn("0-1 1-2 0-3"), progression)
    [(top, bottom)] = map(sorted, uneven(plan))
    assert {(e.source, e.needs) for e in plan.edges if {e.source, e.target} == {top, bottom}} == {
        (top, "always"),
        (bottom, "rope"),
    }
    assert where(plan, "rope")[0] >= int(bottom)


@pytest.mark.parametrize("key", ["linearity", "backtracking"])
@pytest.mark.parametrize("graph", ["planned", "given"])
def test_the_keys_move_their_measures(key, graph):
    def measured(value):
        progression = Progression(abilities=TOOLS, switches=1, **{key: value})
        if graph == "planned":
            made = plans(progression, 25, 50, 4)
        else:
            made = [planned(full_grid(7, wallable=True), progression, seed) for seed in range(25)]
        return mean(getattr(shape(p.network, walkthrough(p.network)), key) for p in made)

    low, middle, high = map(measured, (0, 0.5, 1))
    assert low < middle < high
    assert high - low > 0.1


def test_ten_thousand_nodes_are_planned_and_proven():
    [plan] = plans(EVERYTHING, 1, 10_000, 500)
    assert len(plan.nodes) == 10_000
    assert prove(skippable(plan.network)).softlock_free


def test_more_locks_than_rooms_is_impossible_and_gives_the_numbers():
    with pytest.raises(Impossible, match=r"7 locks \(abilities: 4 and keys: 3\) need 8 .* only 7"):
        plans(Progression(abilities=TOOLS, keys=3), 1, 7, 0)
    with pytest.raises(Impossible, match=r"one_way: 9 passages .* at most 6"):
        plans(Progression(one_way=9), 1, 7, 0)


def test_a_graph_that_cannot_take_the_objectives_names_the_cause():
    with pytest.raises(Setback, match="no dead end is left to lock behind 'lamp'"):
        planned(drawn("0-1 1-2 2-3"), Progression(optional=("lamp",)))
    with pytest.raises(Setback, match="has a place for 'bow'"):
        planned(drawn("0-1 1-2", holds=0), Progression(abilities=("bow",)))
    with pytest.raises(OutOfBudget, match="no dead end"):
        plans(Progression(optional=("lamp", "fins")), 1, 5, 1)


def test_faulty_settings_are_refused():
    with pytest.raises(BadInput, match=r"progression\.abilities: 'bow' is listed twice"):
        plans(Progression(abilities=("bow", "bow")))
