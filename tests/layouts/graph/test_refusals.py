"""What cannot be laid out is refused by name, before any search if it can be."""

from itertools import combinations, product

import pytest

import latchwork
from latchwork import BadInput, Impossible, OutOfBudget
from tests.graphs import CELLS, CORRIDORS, FIXED, FREE, box, followed, line, plan, recipe, ring


def refusal(made):
    with pytest.raises(Impossible) as caught:
        made.stage(1).layout  # noqa: B018
    return str(caught.value)


def with_edges(size, *edges, **nodes):
    return plan(line(size), **nodes) | {"edges": list(edges), "consumable": ["key"]}


def both(a, b, **rules):
    return {"between": [str(a), str(b)], **rules}


def one_way(a, b, **rules):
    return {"from": str(a), "to": str(b), **rules}


KEYS = {"gives": ["key", "key"]}
TOLL = {"spends": "key", "door": "d"}


@pytest.mark.parametrize(
    ("written", "words"),
    [
        (with_edges(2, both(0, 1), one_way(0, 0)), "from '0' to itself"),
        (with_edges(2, both(0, 1, **TOLL), one_way(0, 1), n0=KEYS), "between '0' and '1' differ"),
        (
            with_edges(3, both(0, 1, **TOLL), both(0, 2, **TOLL), n0=KEYS),
            "the door 'd' lies between '0' and '1' and also between '0' and '2'",
        ),
        (
            with_edges(3, one_way(0, 1, **TOLL), one_way(1, 0), both(1, 2), both(0, 2), n0=KEYS),
            "between '0' and '1' differ",
        ),
        (
            with_edges(2, both(0, 1, needs="not red")) | {"switches": ["red"]},
            "the switch 'red', which no node toggles",
        ),
        (with_edges(2, both(0, 1, needs="bow"), n1={"gives": ["bow"]}), "no play reaches the goal"),
        (with_edges(3, one_way(0, 1), both(0, 2)), "stuck in '1', after 0 → 1"),
        (with_edges(3, both(0, 2)), "no play reaches '1'"),
        (with_edges(3, both(0, 2), one_way(2, 1)), "walks past the goal can get stuck in '1'"),
        (
            with_edges(3, one_way(0, 1), both(1, 2, needs="rope"), n0={"gives": ["rope"]}),
            "no pickup is skipped, and in a room any can be: a player who leaves 'rope' in '0'",
        ),
        (
            with_edges(3, both(0, 1), both(1, 2), both(0, 2, needs="wings")),
            "no play opens the door between '0' and '2'",
        ),
    ],
)
def test_a_plan_that_rooms_and_doors_cannot_keep_is_refused_by_name(written, words):
    assert words in refusal(recipe(written))


@pytest.mark.parametrize(
    ("crossing", "names"),
    [
        (list(combinations(range(5), 2)), "'0', '1', '2', '3' and '4'"),
        (list(product(range(3), range(3, 6))), "'0', '1', '2', '3', '4' and '5'"),
    ],
)
def test_a_plan_that_is_not_planar_names_only_the_nodes_that_cross(crossing, names):
    beyond = [(4, 6), (6, 7), (7, 8), (6, 8), (5, 8)] if len(crossing) == 10 else [(5, 6), (6, 7)]
    assert f"not planar: the ways between {names} cannot" in refusal(recipe(crossing + beyond))


def test_a_node_with_more_passages_than_any_room_has_doors_is_named():
    message = refusal(recipe([(0, leaf) for leaf in range(1, 6)], FIXED))
    assert "the node '0', with 5 passages" in message
    assert "cell, hall and nave: at most 4 doors" in message


def test_rooms_and_corridors_whose_doors_differ_in_width_are_both_named():
    rooms = {"wide": box(8, 8, door_width=2), "step": CORRIDORS["step"]}
    message = refusal(recipe(line(3), rooms, corridors="always"))
    assert "wide's north door (2 wide)" in message
    assert "step's north door (1 wide)" in message


def test_doors_that_never_face_each_other_are_named():
    message = refusal(recipe(line(2), {"cave": box(5, 5, "n", turn=False)}))
    assert "no doors match to join '0' and '1'" in message
    assert "cave's north door" in message


def test_an_odd_loop_among_equal_cells_is_named():
    message = refusal(recipe([*ring(5), (4, 5)], CELLS))
    assert "has an odd number of rooms, 5" in message
    assert "'5'" not in message


def test_an_unknown_tag_is_met_with_the_nearest():
    rooms = FREE | {"pool": box(7, 7, tags=["flooded"])}
    assert "did you mean 'flooded'?" in refusal(
        recipe(plan(line(2), n1={"tags": ["floded"]}), rooms)
    )


@pytest.mark.parametrize(
    ("rooms", "graph", "words"),
    [
        (FREE, {"corridors": "always"}, "no room has the role 'corridor'"),
        (FREE | {"twin": box(5, 5, min=5)}, {}, "uses of twin come to 5"),
        (FREE | {"inn": box(5, 5, role="inn", min=1)}, {}, "never asks for its role"),
        ({"twin": box(5, 5, max=3)}, {}, "needs 4 rooms from twin, but `max` allows only 3"),
        (FREE, {"bounds": [7, 7]}, "the rooms take at least 64 tiles"),
        (
            FREE | {"vast": box(40, 40, min=1)},
            {"bounds": [30, 30]},
            "vast has min = 1, but at 40×40 it is larger",
        ),
        ({"deep": box(5, 5, depth=[1, 9])}, {}, "deep: its `depth` leaves out"),
    ],
)
def test_rules_that_no_seed_could_meet_are_named(rooms, graph, words):
    assert words in refusal(recipe(line(4), rooms, **graph))


@pytest.mark.parametrize(
    ("rooms", "graph", "words"),
    [
        ({"tube": box(5, 5, "ns")}, {"rooms": 9, "loops": 2}, "graph.loops"),
        ({"twin": box(5, 5, max=3)}, {"rooms": 9}, "needs 9 rooms from twin"),
        ({"gate": box(5, 5, role="start")}, {}, "needs the goal room"),
    ],
)
def test_a_plan_that_could_never_be_made_for_the_rooms_is_refused(rooms, graph, words):
    assert words in refusal(latchwork.Recipe(room=rooms, graph=graph))


def test_faults_of_a_written_plan_and_keys_that_do_not_go_with_it_are_reported_at_load():
    with pytest.raises(BadInput) as caught:
        recipe(with_edges(2, both(0, 7)), rooms=FREE, loops=1)
    assert [fault.key for fault in caught.value.faults] == ["graph.loops", "plan.edges[0]"]


def test_out_of_budget_names_what_failed_most_and_draws_the_furthest_attempt():
    made = recipe([*ring(5), (4, 5)], {"cell": box(7, 7, "nesw"), "hall": box(19, 19, "nesw")})
    made.stage(1).layout.budget = 8_000
    with pytest.raises(OutOfBudget) as caught:
        made.generate(1)
    [(cause, _)] = caught.value.causes
    assert cause.startswith("the loop through '4', '0', '1', '2' and '3' would not close with cell")
    assert 'corridors, doors = "anywhere" or rooms of more sizes would help' in cause
    assert "The furthest attempt placed" in str(caught.value)
    assert "*4" in str(caught.value)


def test_a_room_that_suits_no_node_gets_a_warning():
    rooms = FREE | {"tee": box(7, 7, "nes", doors="required")}
    [fault] = recipe(line(4), rooms).faults
    assert (fault.room, fault.warning) == ("tee", True)
    assert "3 doors, all required" in fault.message


def test_scarce_rooms_that_the_same_nodes_need_are_named():
    rooms = FREE | {"pool": box(7, 7, tags=["wet"], max=1), "well": box(7, 7, tags=["dark"], max=1)}
    rooms["cave"] = box(7, 7, tags=["wet", "dark"], max=1)
    wet, dark = {"tags": ["wet"]}, {"tags": ["dark"]}
    message = refusal(recipe(plan(line(5), n0=wet, n1=wet, n2=dark, n3=dark), rooms))
    assert "need 4 rooms, but those that suit them allow only 3" in message


def test_corridors_that_fit_no_room_of_a_generated_plan_are_named_by_their_doors(faults):
    message = refusal(latchwork.load(faults / "corridor-widths.toml"))
    assert "a's north door (1 wide)" in message
    assert "c's west door (2 wide)" in message


@pytest.mark.parametrize("role", ["start", "goal"])
def test_an_end_of_a_generated_plan_whose_doors_fit_nothing_is_named(role):
    rooms = FIXED | {"odd": box(8, 8, door_width=2, role=role)}
    assert f"no doors match to join the {role}" in refusal(latchwork.Recipe(room=rooms, graph={}))


def test_a_generated_plan_with_too_few_rooms_that_lead_on_is_refused():
    rooms = {"end": box(5, 5, "n"), "hub": box(7, 7, "nesw", max=2)}
    assert "19 passages need 38 doors" in refusal(latchwork.Recipe(room=rooms, graph={}))


def test_a_generated_plan_that_overflows_its_bounds_is_refused():
    made = latchwork.Recipe(room=FREE, graph={"bounds": [15, 15]})
    assert "the rooms take at least 320 tiles" in refusal(made)


def test_a_loop_of_three_that_cannot_close_names_what_would_close_it(faults):
    message = refusal(latchwork.load(faults / "triangle.toml"))
    assert "'n0', 'n1' and 'n2'" in message
    assert "add corridors, a fourth node, a room with two doors in one wall" in message


def test_a_room_with_two_doors_in_one_wall_closes_a_loop_of_three():
    fork = {"map": "#############\n#...........#\n###+#####+###", "turn": True}
    followed(recipe(ring(3), CELLS | {"fork": fork}), 1)


def test_a_bend_that_never_fits_the_spacing_is_left_out_with_a_warning(faults):
    made = latchwork.load(faults / "useless-bend.toml")
    [fault] = made.faults
    assert fault.room == "bend"
    assert "never fits graph.spacing = 2" in fault.message
    assert "bend" not in {room.template for room in followed(made, 1).rooms}


def test_a_heavy_corridor_that_rarely_fits_gives_way_to_others():
    rooms = FIXED | {"bend": CORRIDORS["bend"] | {"weight": 1000}, "run": CORRIDORS["run"]}
    followed(recipe(line(12), rooms, corridors="always"), 1)


def test_corridors_that_are_all_too_short_for_the_spacing_are_refused():
    made = recipe(line(3), FREE | {"step": CORRIDORS["step"]}, corridors="always", spacing=3)
    assert "step: it never fits graph.spacing = 3" in refusal(made)


LEDGE = {"map": "##+##\n#...#\n#vvv#\n#...#\n##+##", "doors": "required", "turn": True}


@pytest.mark.parametrize(
    ("room", "words"),
    [
        (box(7, 7, depth=[30, 40]), "its `depth` leaves out"),
        (box(7, 7, "nes", doors="required", role="goal"), "3 doors, all required"),
        (box(7, 7, role="loot"), "no place for its role"),
        (box(90, 90), "larger than graph.bounds"),
        (LEDGE, "keep the player from coming and going"),
    ],
)
def test_a_room_that_no_generated_plan_can_use_gets_a_warning_and_is_never_used(room, words):
    rooms = FREE | {"odd": room | {"weight": 20}, "end": box(5, 5, role="goal")}
    made = latchwork.Recipe(room=rooms, graph={"rooms": 8, "bounds": [80, 80]})
    assert any(fault.room == "odd" and words in fault.message for fault in made.faults)
    assert "odd" not in {r.template for seed in range(10) for r in made.generate(seed).rooms}
