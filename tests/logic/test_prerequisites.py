from latchwork.logic.network import Arc, KeyCost, Network
from latchwork.logic.prerequisites import Prerequisites
from latchwork.logic.requirements import Has, parse


def world(*jumps, gives=None):
    """The cat lies in 1; it opens 2, with the rope in 3; and the rope opens the goal, 4."""
    arcs = [Arc(0, 2, Has("cat")), Arc(2, 0), Arc(2, 4, Has("rope")), *jumps]
    return Network(5, 0, 4, [(0, 1), (2, 3)], arcs, gives or {1: ["cat"], 3: ["rope"]})


def needed(network, place, locks=("cat", "rope")):
    return Prerequisites(network, locks).needed([place])


def test_a_lock_is_needed_for_all_that_lies_behind_it():
    assert [needed(world(), place) for place in (1, 3, 4)] == [[], ["cat"], ["cat", "rope"]]


def test_a_jump_or_a_second_copy_gets_round_a_lock():
    assert needed(world(Arc(3, 4)), 4) == ["cat"]
    assert needed(world(Arc(0, 3)), 4) == ["rope"]
    assert needed(world(Arc(0, 4, Has("rope")), gives={1: ["cat", "rope"], 3: ["rope"]}), 4) == [
        "rope"
    ]


def test_an_item_on_the_only_way_is_not_needed_for_that():
    assert needed(Network(3, 0, 2, [(0, 1), (1, 2)], gives={1: ["cat"]}), 2, ["cat"]) == []


def test_counts_switches_and_key_doors():
    door = KeyCost("vault", "key")
    arcs = [
        Arc(0, 1, parse("red")),
        Arc(0, 2, key_cost=door),
        Arc(0, 3, parse("gem >= 2 and not red")),
    ]
    gives = {0: ["gem"], 1: ["key"], 2: ["gem"]}
    network = Network(4, 0, 3, arcs=arcs, gives=gives, toggles={0: "red"})
    assert needed(network, 3, ["red", door, "gem", "cat"]) == ["red", door, "gem"]


def test_no_way_leads_on_through_the_goal():
    prerequisites = Prerequisites(Network(3, 0, 1, [(0, 1), (1, 2)]), ())
    assert prerequisites.reaches([1]) and not prerequisites.reaches([2])
