from latchwork.checking import check
from latchwork.logic.finding_order import opening_rounds
from latchwork.logic.prover import prove
from tests.brute_plans import plan_of, random_plan
from tests.checking.test_plans import gated


def with_switches(*edges, once=()):
    """The start has the red switch, `a` the blue one, and `b` a gem."""
    nodes = [{"id": "s", "toggles": "red"}, {"id": "a", "toggles": "blue"}, {"id": "g"}]
    nodes.append({"id": "b", "gives": ["gem"]})
    tables = [{"between": list(ends), "needs": needs} for ends, needs in edges]
    return plan_of(nodes=nodes, edges=tables, switches=["red", "blue"], once=list(once))


def test_what_lies_behind_a_switch_is_found_one_round_after_it():
    for once in (), ("red",), ("red", "blue"):
        plan = with_switches(("sa", "red"), ("ab", "blue"), ("bg", ""), once=once)
        assert check(plan).order == [["red"], ["blue"], ["gem"]]


def test_a_door_that_a_switch_shuts_is_open_from_the_start():
    plan = with_switches(("sa", "red"), ("sb", "not red"), ("ag", "blue"))
    assert check(plan).order == [["gem", "red"], ["blue"]]


def test_each_key_door_in_a_row_waits_for_its_own_key():
    plan = gated("s-a $1", "a-b $2", "b-c $3", "c-g", s="key", a="key", b="key", c="gem")
    assert check(plan).order == [["key"], ["key"], ["key"], ["gem"]]


def test_two_keys_open_two_doors_in_one_round():
    plan = gated("s-a $1", "a-b $2", "b-g", s="key key", a="map", b="gem")
    assert check(plan).order == [["key", "key"], ["map", "gem"]]


def test_the_key_that_was_spent_to_fetch_an_item_is_gone():
    edges = "s-a $1", "s-b lamp", "b-c $2", "c-g"
    plan = gated(*edges, s="key", a="lamp", b="key", c="gem")
    assert check(plan).order == [["key"], ["lamp"], ["key"], ["gem"]]


def test_either_of_two_doors_costs_a_key():
    plan = gated("s-a $1", "s-b $2", "a-b", "b-c $3", "c-g", s="key", a="key key", c="gem")
    assert check(plan).order == [["key"], ["key", "key"], ["gem"]]


def test_each_place_that_a_play_reaches_has_a_round():
    for seed in range(300):
        network = plan_of(**random_plan(seed)).network
        lost = prove(network).unreachable
        assert {*range(network.size)} - {*lost} <= opening_rounds(network).keys(), seed
