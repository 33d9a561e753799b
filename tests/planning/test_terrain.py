"""Sites whose rooms have gates, drops and points of no return of their own."""

import random

import pytest

from latchwork.chance import Chance
from latchwork.errors import Setback
from latchwork.planning.needed_abilities import with_needed_abilities
from latchwork.planning.progression import Progression
from tests.planning.place_graphs import assert_keeps_its_promises, drawn, planned, rough, where

FINS = Progression(abilities=("fins",))


def locked_doors(plan, graph):
    doors = {frozenset(map(str, door)) for door in graph.doors}
    return [e for e in plan.edges if e.needs != "always" and {e.source, e.target} in doors]


def test_random_terrain_is_planned_soundly():
    made = 0
    for seed in range(150):
        dice = random.Random(seed)
        progression = Progression(
            abilities=("a", "b", "c"),
            keys=dice.randrange(3),
            switches=dice.randrange(2),
            one_way=dice.randrange(4),
        )
        try:
            plan = planned(rough(seed, ["a", "b", "c", "a or c", "a and b"]), progression, seed)
        except Setback:
            continue
        assert_keeps_its_promises(plan, progression)
        made += 1
    assert made > 130


@pytest.mark.parametrize("ways", ["0-1 0-2 2=3:fins 3-4", "0-1 1-2 2-3 3-4 4-5 5=6:fins 6-7"])
def test_a_gate_is_its_abilitys_lock_and_no_door_is(ways):
    graph = drawn(ways)
    for seed in range(10):
        plan = planned(graph, FINS, seed)
        assert_keeps_its_promises(plan, FINS)
        assert not locked_doors(plan, graph)


def test_the_way_out_of_a_pit_lies_in_the_pit():
    graph = drawn("0-1 0-2 2>3 3>2:fins 3-4 0=5:fins 5-6")
    for seed in range(10):
        plan = planned(graph, FINS, seed)
        assert_keeps_its_promises(plan, FINS)
        assert where(plan, "fins")[0] in (3, 4)


def test_a_second_pit_is_fenced_off_until_the_player_can_climb_out():
    graph = drawn("0-1 1>2 2>1:fins 0-3 3>4 4>3:fins 0-5")
    for seed in range(10):
        assert_keeps_its_promises(planned(graph, FINS, seed), FINS)


def test_the_doors_that_lead_back_from_an_arrow_stay_open():
    graph = drawn("0-1 1>2 2-3 3-0 0-4 4-5 5-6 4-7")
    progression = Progression(abilities=("bow",), keys=1, one_way=1)
    for seed in range(10):
        assert_keeps_its_promises(planned(graph, progression, seed), progression)


@pytest.mark.parametrize("ways", ["0>1 1-2 1-3 3-4 4-5", "0-1 1>2 2-3 3>4 4-5 5-6"])
def test_locks_lie_beyond_a_point_of_no_return_when_none_fit_before_it(ways):
    progression = Progression(abilities=("bow", "bombs"), keys=1)
    for seed in range(10):
        assert_keeps_its_promises(planned(drawn(ways), progression, seed), progression)


def test_nothing_needed_lies_behind_terrain_that_an_optional_item_opens():
    graph = drawn("0=1:fins 1-2 0-3 0-4 4-5 4-6")
    progression = Progression(abilities=("bow",), optional=("fins",))
    for seed in range(20):
        assert_keeps_its_promises(planned(graph, progression, seed), progression)


def test_a_room_with_its_own_copy_of_an_ability_does_not_break_the_order():
    graph = drawn("0-1 0-2 2-3 3-4", gives={1: ["hook"]})
    for seed in range(10):
        plan = planned(graph, Progression(abilities=("bow", "hook")), seed)
        assert [edge.needs for edge in plan.node("0").leaving if edge.target == "1"] == ["hook"]


@pytest.mark.parametrize(
    ("ways", "cause"),
    [("0-1 1=2:wings 2-3", "no way leads to the goal"), ("0-1 1>2 0-3", "no ability gets")],
)
def test_terrain_that_no_ability_overcomes_is_a_setback(ways, cause):
    with pytest.raises(Setback, match=cause):
        planned(drawn(ways), FINS)


@pytest.mark.parametrize(
    ("ways", "wanted"),
    [
        ("0-1 1=2:cat 2-3", {"cat"}),
        ("0-1 1>2 2>1:jump 0-3", {"jump"}),
        ("0=1:cat 0-2", set()),
        ("0-1 1=2:cat 2-3 3=4:jump 4-5", {"cat", "jump"}),
    ],
)
def test_unlisted_items_are_planned_only_where_terrain_asks_for_them(ways, wanted):
    found = with_needed_abilities(drawn(ways), Progression(), (), ["cat", "jump"], Chance(""))
    assert set(found.abilities) == wanted


def test_no_door_needs_an_ability_that_is_by_terrain():
    progression = Progression(abilities=("a", "b", "c"), keys=1, one_way=2, by_terrain=("b",))
    made = 0
    for seed in range(60):
        graph = rough(seed, ["b", "b", "c"])
        try:
            plan = planned(graph, progression, seed)
        except Setback:
            continue
        assert_keeps_its_promises(plan, progression)
        assert "b" not in [edge.needs for edge in locked_doors(plan, graph)]
        made += 1
    assert made > 20
