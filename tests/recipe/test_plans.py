"""`recipe.plan`, where there is no level to take the plan from."""

import pytest

from latchwork import OutOfBudget, Recipe, check
from tests.templates import ROOMS, node, plan, recipe

DIRECTED = {
    "graph": {"rooms": 12, "special": {"shop": {"dead_end": True}, "foyer": {"before": "goal"}}},
    "progression": {"abilities": ["bow"], "found_in": {"bow": "shop"}},
    "area": [{"name": "caves", "rooms": [2, 3]}],
}
NO_LEVEL = {
    "room": ROOMS | {"cave": ROOMS["cell"] | {"tags": ["caves"]}},
    "constraints": [lambda level: "never content"],
}


@pytest.mark.parametrize("keys", [{}, NO_LEVEL], ids=["no rooms", "no level"])
def test_a_plan_has_its_special_rooms_and_areas(keys):
    made = Recipe(**DIRECTED, **keys)
    for seed in range(2):
        drawn = made.plan(seed)
        by_role = {each.role: each for each in drawn.nodes}
        assert "bow" in by_role["shop"].gives and len(by_role["shop"].leaving) == 1
        assert [edge.target for edge in drawn.node("goal").leaving] == [by_role["foyer"].id]
        assert sum(each.area == "caves" for each in drawn.nodes) in (2, 3)
        assert check(drawn)


@pytest.mark.parametrize("keys", [{"room": {}}, NO_LEVEL], ids=["no rooms", "no level"])
def test_a_seed_draws_the_same_plan_whatever_the_rooms(keys):
    table = plan([node("x", count=[1, 9]), node("nook", chance=0.5, off="x")])
    made, other = recipe(table), recipe(table, **keys)
    for seed in range(2):
        assert {n.id for n in other.plan(seed).nodes} == {r.node for r in made.generate(seed).rooms}


def test_a_node_may_ask_for_tags_before_any_room_has_them():
    table = plan([node("x", count=[2, 3], tags=["wet", "caves"]), node("y", off="s", tags=["wet"])])
    drawn = recipe(table, room={}, area=DIRECTED["area"]).plan(1)
    assert drawn.node("x.1").area == "caves"


@pytest.mark.parametrize("keys", [{}, {"room": ROOMS}], ids=["no rooms", "rooms"])
def test_a_wish_that_no_plan_meets_is_out_of_budget_and_is_named(keys):
    graph = {"rooms": 8, "special": {"shop": {"depth": [1, 1]}, "inn": {"depth": [6, 6]}}}
    made = Recipe(graph=graph, progression={"either": [["a", "b"], ["c", "d"]]}, **keys)
    with pytest.raises(OutOfBudget, match=r"progression.either|special"):
        made.plan(1)
