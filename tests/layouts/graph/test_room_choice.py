"""Which room a node gets, and what is put in it."""

from collections import Counter

import pytest

import latchwork
from tests import brute
from tests.graphs import CORRIDORS, FIXED, FREE, box, followed, line, plan, recipe, ring

LEDGE = """
    ###+###
    #.....#
    #vvvvv#
    #.....#
    ###+###
"""
DIVIDED = """
    ###+###
    +.....#
    #######
    #.....+
    ###+###
"""
QUEST = {
    "start": "hall",
    "goal": "throne",
    "consumable": ["key"],
    "switches": ["red"],
    "nodes": [
        "hall",
        "throne",
        {"id": "pit", "gives": ["rope"]},
        {"id": "armoury", "gives": ["key", "gem", "gem"], "toggles": "red"},
    ],
    "edges": [
        {"from": "hall", "to": "pit"},
        {"from": "pit", "to": "armoury", "needs": "rope"},
        {"between": ["hall", "armoury"], "needs": "rope or gem >= 2"},
        {"between": ["armoury", "throne"], "needs": "red", "spends": "key", "door": "last"},
    ],
}


def template_of(level, node):
    return next(room.template for room in level.rooms if room.node == str(node))


def uses(made, seeds):
    return Counter(room.template for seed in range(seeds) for room in made.generate(seed).rooms)


def one_way_round(size):
    """A loop that can be walked one way only, with the goal off its first node."""
    edges = [{"from": str(n), "to": str((n + 1) % size)} for n in range(size)]
    return plan(line(size + 1)) | {"edges": [*edges, {"between": ["0", str(size)]}]}


@pytest.mark.parametrize("corridors", ["never", "always"])
def test_doors_carry_the_plans_locks_and_rooms_its_things(corridors):
    for seed in range(3):
        level = followed(recipe(QUEST, FREE | CORRIDORS, corridors=corridors), seed)
    assert (level.consumable, level.switches) == (("key",), ("red",))


def test_what_a_plan_starts_the_player_with_is_in_the_level():
    written = plan(line(2)) | {"has": ["lamp"], "edges": [{"between": ["0", "1"], "needs": "lamp"}]}
    assert followed(recipe(written), 1).has == ("lamp",)


def test_two_edges_the_same_way_become_one_door_that_takes_either():
    edges = [{"between": ["0", "1"], "needs": item} for item in ("axe", "bomb")]
    level = followed(recipe(plan(line(2), n0={"gives": ["axe"]}) | {"edges": edges}), 1)
    assert level.doors[0].forward == "axe or bomb"


def test_a_door_may_be_free_on_the_way_back_if_there_is_no_other_way_there():
    edges = [{"from": "0", "to": "1", "spends": "key", "door": "d"}, {"from": "1", "to": "0"}]
    written = plan(line(2), n0={"gives": ["key"]}) | {"edges": edges, "consumable": ["key"]}
    assert followed(recipe(written), 1).doors[0].spends == "key"


def test_a_node_gets_a_room_large_enough_for_all_that_it_gives():
    written = plan(line(3), n1={"gives": ["coin"] * 50})
    for seed in range(4):
        assert template_of(followed(recipe(written), seed), 1) == "court"


def test_items_go_on_their_markers():
    vault = {"map": "#####\n#$..#\n#...#\n##+##", "role": "loot", "turn": True}
    written = plan([(0, 1), (0, 2)], n1={"gives": ["gem"], "role": "loot"})
    level = followed(recipe(written, FREE | {"vault": vault}), 1)
    assert [e.kind for e in level.entities if e.room == 1] == ["item"]


def test_roles_and_tags_choose_rooms():
    rooms = FREE | {"forge": box(7, 7, role="Smithy"), "pool": box(7, 7, tags=["wet", "cold"])}
    written = plan(line(5), n1={"role": "smithy"}, n2={"tags": ["wet"]}, n3={"role": "unheard_of"})
    for seed in range(5):
        level = followed(recipe(written, rooms), seed)
        assert [r.node for r in level.rooms if r.template == "forge"] == ["1"]
        assert template_of(level, 2) == "pool"
        assert level.rooms[3].role == "unheard_of"


def test_weights_hold_however_many_variants_a_room_has():
    rooms = {"ell": FREE["ell"], "closet": box(5, 5, weight=3), "off": box(5, 5, weight=0)}
    found = uses(recipe(line(10), rooms), 60)
    assert found["off"] == 0
    assert 0.2 < found["ell"] / 600 < 0.3


def test_a_hub_mostly_gets_a_large_room_and_the_small_one_keeps_its_share():
    rooms = {"closet": box(5, 5)} | {name: box(9, 9) for name in ("hall", "court", "nave")}
    made = recipe([(0, 1), (0, 2), (0, 3), (0, 4), (4, 5), (5, 6), (6, 7), (7, 8)], rooms)
    assert sum(template_of(made.generate(seed), 0) == "closet" for seed in range(60)) < 6
    assert uses(made, 60)["closet"] / (9 * 60) == pytest.approx(1 / 4, abs=0.05)


def test_min_and_max_hold():
    rooms = FREE | {"vast": box(25, 21, min=2, weight=0.001), "rare": box(5, 5, max=1, weight=50)}
    for seed in range(4):
        followed(recipe([*ring(4), (3, 4), (4, 5), (5, 6)], rooms), seed)


def test_rooms_that_are_each_used_once_are_shared_out_so_that_the_hub_gets_its_own():
    rooms = {f"end_{n}": box(5, 5, "n", max=1) for n in range(4)} | {
        "hub": box(7, 7, "nesw", max=1)
    }
    for seed in range(5):
        followed(recipe([(0, 1), (1, 2), (1, 3), (1, 4)], rooms), seed)


def test_a_corridor_with_a_min_is_used_though_no_loop_needs_it():
    rooms = FIXED | {"bridge": box(3, 7, "ns", role="corridor", min=2, max=2)}
    assert len(followed(recipe(line(5), rooms), 1).rooms) == 7


@pytest.mark.parametrize("corridors", ["never", "always"])
def test_depth_counts_every_door_from_the_start(corridors):
    rooms = CORRIDORS | {"near": box(5, 5, depth=[0, 3]), "far": box(7, 7, depth=[4, 99])}
    level = followed(recipe(line(7), rooms, corridors=corridors), 1)
    assert {room.id: room.depth for room in level.rooms} == brute.depths(level)
    assert all((r.template == "near") == (r.depth <= 3) for r in level.rooms if r.node)


def test_a_room_with_required_doors_goes_only_where_it_can_use_them_all():
    rooms = FIXED | {"tee": box(7, 7, "nes", doors="required", weight=100)}
    for seed in range(4):
        level = followed(recipe([(0, 1), (1, 2), (1, 3), (3, 4)], rooms), seed)
        assert [room.node for room in level.rooms if room.template == "tee"] == ["1"]


def test_a_room_with_a_ledge_is_used_only_where_the_plan_is_one_way():
    rooms = FREE | {"ledge": {"map": LEDGE, "turn": True, "weight": 5}}
    levels = [followed(recipe(line(6), rooms), seed) for seed in range(6)]
    assert "ledge" not in {template_of(level, n) for level in levels for n in (1, 2, 3, 4)}
    levels = [followed(recipe(one_way_round(6), rooms), seed) for seed in range(6)]
    assert "ledge" in {template_of(level, n) for level in levels for n in (1, 2, 3, 4)}
    assert all(level.generator.attempts == 1 for level in levels)


def test_a_room_whose_doors_are_cut_off_from_each_other_serves_by_one_part():
    rooms = {"divided": {"map": DIVIDED, "turn": True}}
    assert all(followed(recipe(line(5), rooms), seed).generator.attempts == 1 for seed in range(5))


def test_one_way_doors_are_used_only_on_passages_that_run_their_way():
    legend = {"i": {"door": "chute", "passage": "in"}, "o": {"door": "chute", "passage": "out"}}
    chute = {"map": "##i##\n#...#\n+...+\n#...#\n##o##", "turn": True, "mirror": True}
    kinds = set()
    for seed in range(8):
        level = followed(recipe(one_way_round(4), {"chute": chute}, {"legend": legend}), seed)
        kinds |= {(door.kind, "never" in (door.forward, door.back)) for door in level.doors}
    assert ("chute", True) in kinds
    assert ("chute", False) not in kinds


def test_a_flooded_room_is_used_only_where_the_player_must_have_the_flippers():
    legend = {"~": {"terrain": "water", "needs": "flippers"}}
    flooded = {"map": "##+##\n#...#\n#~~~#\n#...#\n##+##", "turn": True, "weight": 50}
    written = plan(line(6), n2={"gives": ["flippers"]})
    written["edges"][2]["needs"] = "flippers"
    made = recipe(written, FREE | {"flooded": flooded}, {"legend": legend})
    levels = [made.generate(seed) for seed in range(6)]
    assert all(brute.faults(level) == [] for level in levels)
    assert "flooded" not in {template_of(level, 1) for level in levels}
    assert "flooded" in {template_of(level, 4) for level in levels}


def test_a_room_with_a_key_drawn_in_it_serves_only_the_node_that_gives_that_key():
    shrine = {"map": "#####\n#...#\n#.b.#\n#...#\n#####", "doors": "anywhere", "weight": 500}
    written = plan(line(5), n2={"gives": ["bow"]})
    written["edges"][3]["needs"] = "bow"
    level = followed(
        recipe(written, FREE | {"shrine": shrine}, {"legend": {"b": {"item": "bow"}}}), 1
    )
    assert [room.node for room in level.rooms if room.template == "shrine"] == ["2"]
    assert [entity.name for entity in level.entities if entity.kind == "item"] == ["bow"]


def test_rooms_with_markers_are_favoured_when_the_mobs_would_not_fit():
    den = {"map": "#####\n#m.m#\n#...#\n#####", "doors": "anywhere", "weight": 0.3}
    made = recipe(line(8), FREE | {"den": den}, {"populate": {"mobs": {"rat": 10}}})
    assert sum(entity.kind == "mob" for entity in made.generate(1).entities) == 10


@pytest.mark.parametrize("rooms", [FREE, FIXED])
def test_a_planned_level_is_the_plan_that_is_shown_for_its_seed(rooms):
    progression = {"abilities": ["bow"], "keys": 1, "switches": 1, "one_way": 2}
    made = latchwork.Recipe(room=rooms, graph={"rooms": 14, "loops": 2}, progression=progression)
    for seed in range(3):
        level = followed(made, seed)
        assert (len(level.rooms), len(level.doors)) == (14, 15)
    assert made.plan(0) != made.plan(1)


def test_planned_dead_ends_that_hold_an_item_get_loot_rooms():
    rooms = FREE | {"vault": box(5, 5, "n", role="loot")}
    made = latchwork.Recipe(room=rooms, graph={}, progression={"abilities": ["bow", "rope"]})
    levels = [made.generate(seed) for seed in range(6)]
    vaults = [(lv, room.id) for lv in levels for room in lv.rooms if room.template == "vault"]
    assert vaults
    assert all(any(e.room == n and e.kind == "item" for e in lv.entities) for lv, n in vaults)


def test_a_plan_branches_less_if_the_rooms_with_many_doors_are_too_few():
    rooms = {"tube": box(5, 5, "ns"), "bend": box(5, 5, "ne"), "hub": box(7, 7, "nesw", max=1)}
    followed(latchwork.Recipe(room=rooms, graph={"rooms": 40}), 1)


LEVER = {"legend": {"R": {"terrain": "gate", "needs": "lever"}, "s": {"switch": "lever"}}}


def gated(first_row, role="goal"):
    return {"map": f"#######\n{first_row}\n+.R.G.#\n#.R...#\n#######", "role": role, "turn": True}


def test_a_goal_room_may_hold_the_lever_of_its_own_gate(faults):
    made = latchwork.load(faults / "drawn-switch.toml")
    assert not [fault for fault in made.faults if "never be used" in fault.message]
    assert "vault" in {room.template for room in followed(made, 1).rooms}
    followed(recipe(line(3), FIXED | {"vault": gated("#sR..s#")}, LEVER), 1)


def test_the_lever_of_a_gate_may_be_drawn_in_another_room():
    lodge = {"map": "#####\n#s..+\n#...#\n#####", "role": "start", "turn": True}
    vault = gated("#.R..k#")
    legend = {"legend": LEVER["legend"] | {"k": {"item": "crown"}}}
    followed(recipe(line(3), FIXED | {"vault": vault, "lodge": lodge}, legend), 1)


def test_a_lever_that_lies_only_behind_its_own_gate_is_impossible():
    with pytest.raises(latchwork.Impossible, match="vault: its terrain needs 'lever'"):
        recipe(line(3), FIXED | {"vault": gated("#.R..s#")}, LEVER).generate(1)
