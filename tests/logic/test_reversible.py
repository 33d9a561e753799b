import pytest

from latchwork.logic.prover import BUDGET, can_reach
from latchwork.logic.reversible import reach_if_reversible
from tests.brute_plans import Game, plan_of, random_plan


def short_answers(plan, without=()):
    network = plan.network
    if not (reach := reach_if_reversible(network, BUDGET, without)):
        return None
    lost = [place for place, region in enumerate(network.regions.of) if region not in reach.regions]
    return network.goal in reach.regions, reach.always_wins, lost


def lacking(written, item):
    nodes = [n | {"gives": [i for i in n.get("gives", ()) if i != item]} for n in written["nodes"]]
    return written | {"nodes": nodes}


@pytest.mark.parametrize("few_doors", [0, 3])
def test_where_it_answers_it_answers_as_brute_force_does(monkeypatch, few_doors):
    monkeypatch.setattr("latchwork.logic.reversible._FEW_DOORS", few_doors)
    kinds = []
    for seed in range(few_doors * 1000, few_doors * 1000 + 600):
        written = random_plan(seed)
        written["once"] = written["switches"][: seed % 2]
        without = ["a"] * (seed % 3 == 0)
        if answers := short_answers(plan_of(**written), without):
            expected = Game(plan_of(**(lacking(written, "a") if without else written))).answers()
            assert answers == expected, seed
            kinds.append(answers[:2])
    assert len(kinds) > 200 and len(set(kinds)) == 3


def edge(text):
    a, way, b, *needs = text.split()
    ends = {"between": [a, b]} if way == "-" else {"from": a, "to": b}
    return ends | {"needs": " ".join(needs) or "always"}


def game(edges, **things):
    """`a - b` leads both ways and `a > b` one way. What they need comes after."""
    edges = [edge(text) for text in edges.split(",")]
    names = {name for each in edges for name in each.get("between") or (each["from"], each["to"])}
    nodes = [
        {"id": name, "toggles": "red"}
        if things.get(name) == "red"
        else {"id": name, "gives": things.get(name, "").split()}
        for name in sorted(names)
    ]
    return plan_of(nodes=nodes, edges=edges, switches=["red"])


@pytest.mark.parametrize(
    "plan",
    [
        pytest.param(game("s > a, a > s rope, s - g rope", a="rope"), id="a drop to its rope"),
        pytest.param(game("s - a red, a - b, b - g", s="red"), id="a switch door"),
        pytest.param(game("s - g red, s > a not red, a > s", s="red"), id="an inverse door"),
        pytest.param(game("s > a, a > b, b > g"), id="falls to the goal"),
        pytest.param(game("s - a hook, s - a wings, a - g", s="hook wings"), id="either"),
        pytest.param(
            game("s - a bow, s - b fins, b > a, b - g", s="bow", a="fins"), id="a short cut back"
        ),
    ],
)
def test_it_decides_the_usual_shapes_of_a_level(plan):
    assert short_answers(plan) == Game(plan).answers() == (True, True, [])


@pytest.mark.parametrize(
    "plan",
    [
        pytest.param(game("s - b, s > a, a > s rope, s - g", b="rope"), id="a rope left above"),
        pytest.param(game("s > a, a > s red, s - g", s="red"), id="a switch left off"),
        pytest.param(game("s > a, a > g, s - b bow, b - g", a="bow"), id="an item past a fall"),
    ],
)
def test_it_gives_no_answer_where_there_is_no_way_back(plan):
    assert short_answers(plan) is None


@pytest.mark.parametrize("behind", [0, 10])
def test_many_doors_with_keys_of_their_own_are_not_tried_in_every_order(behind):
    cells = [{"id": f"c{n}", "gives": ["key"] * (n < behind)} for n in range(30)]
    hub = {"id": "s", "gives": ["key"] * (30 - behind), "toggles": "red"}
    doors = [edge(f"s - c{n}") | {"spends": "key", "door": f"d{n}"} for n in range(30)]
    edges = [*doors, edge("c29 - g red")]
    plan = plan_of(nodes=[hub, "g", *cells], edges=edges, switches=["red"], consumable=["key"])
    assert short_answers(plan) == (True, True, [])


def test_a_place_is_out_of_reach_without_its_item_with_or_without_a_way_back():
    for back in ("-", ">"):
        network = game(f"s - a, s {back} b bow, s - g", a="bow").network
        assert can_reach(network, [1]) and not can_reach(network, [1], without=["bow"])
