"""Written plans with `via` and `floor`.

An edge is written as `a-b` (a door), `a/b` (a one-way door), `a=b` (stairs), `a>b` (a pit) or
`a~b` (a teleporter). The start is `s` and the goal `g`.
"""

import re

import pytest

from latchwork import BadInput, Impossible, Recipe
from tests import brute
from tests.layouts.test_floors import LEGEND, ROOMS
from tests.mixed.floors import broken_floors
from tests.mixed.plan_audit import broken_plan

VIA = {"=": "stairs", ">": "pit", "~": "teleporter"}


def table_of(text, graph=(), **nodes):
    edges, names = [], {}
    for a, sign, b in re.findall(r"(\w+)(\S)(\w+)", text):
        edges.append({"from": a, "to": b} if sign in "/>" else {"between": [a, b]})
        edges[-1] |= {"via": VIA[sign]} if sign in VIA else {}
        names |= {a: None, b: None}
    listed = [{"id": name} | nodes.get(name, {}) for name in names]
    plan = {"start": "s", "goal": "g", "nodes": listed, "edges": edges}
    return {"room": ROOMS, "legend": LEGEND, "graph": dict(graph), "plan": plan}


def floors_of(table, seed=1):
    """Each node's floor, in a level that is checked against the plan and by brute force."""
    recipe = Recipe(**table)
    level = recipe.generate(seed)
    faults = *broken_plan(level, table), *broken_floors(level, table), *brute.faults(level, recipe)
    assert faults == ()
    return {room.node: room.floor for room in level.rooms}


@pytest.mark.parametrize(
    ("text", "floors"),
    [
        ("s=g", "01"),
        ("s~g", "00"),
        ("s=a a>b b=g", "0123"),
        ("s=a a=b b-c c>d d-g", "012233"),
        ("s-a a-b s=c c-d d-g b>v v/d", "0001111"),
        ("s-a a-b b-c s=d d-e e-f f-h a=e b=f c=h h-g", "000011111"),
        ("s-a a-b b-c c-d d-e e-f s=j j-k k-l l-m f>m m-g", "000000011111"),
        ("s-a s=j j-k k-l l-m m-n a=n n-g", "00111111"),
    ],
)
def test_floors_follow_from_the_edges_and_all_portals_line_up(text, floors):
    for seed in range(3):
        assert "".join(map(str, floors_of(table_of(text), seed).values())) == floors


def test_a_given_floor_makes_stairs_lead_up():
    assert floors_of(table_of("s=a a=g", s={"floor": 2})) == {"s": 2, "a": 1, "g": 0}
    assert floors_of(table_of("s=a a=g", {"floors": 2})) == {"s": 0, "a": 1, "g": 0}


def test_a_plan_that_is_not_planar_can_be_laid_out_with_a_portal():
    doors = "s-x s-y s-z a-x a-y a-z b-x b-y b-g"
    with pytest.raises(Impossible, match=r"not planar.*`via`"):
        floors_of(table_of(f"{doors} b-z"))
    assert len(floors_of(table_of("s-x s-y s~z a-x a-y a-z b-x b~y b-z b-g"))) == 7


def test_a_plan_that_names_no_floor_is_divided_evenly():
    table = table_of("s-a a-b b-c c-s c-d d-e e-f f-g", {"floors": 2})
    assert [*floors_of(table).values()] == [0, 0, 0, 0, 1, 1, 1, 1]


def test_a_portal_keeps_the_lock_and_the_data_of_its_edge():
    table = table_of("s-a s>g", a={"gives": ["rope"]})
    table["plan"]["edges"][1] |= {"needs": "rope", "data": {"depth": 9}}
    [pit] = Recipe(**table).generate(1).portals
    assert (pit.forward, pit.back, pit.forced, pit.data) == ("rope", "never", False, {"depth": 9})


def test_a_plan_that_varies_keeps_its_portals_and_takes_a_progression():
    nodes = {"a": {"count": [2, 4]}, "b": {"chance": 0.5}, "c": {"count": [3, 4], "floor": 1}}
    table = table_of("s-a a=b b-c c-g", **nodes) | {"progression": {"abilities": ["hook"]}}
    found = [floors_of(table, seed) for seed in range(6)]
    assert {("b" in floors, floors["a.1"], floors["c.1"]) for floors in found} == {
        (True, 0, 1),
        (False, 0, 1),
    }


ON = [{"floor": floor} for floor in range(3)]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (table_of("s=g", {"floors": 2}, g=ON[2]), r"plan.nodes\[1\].floor: floor 2 is past"),
        (table_of("s>g", s=ON[1], g=ON[0]), r"plan.edges\[0\].via: .*a pit leads down one"),
        (table_of("s>g", s=ON[0], g=ON[2]), r"plan.edges\[0\].via: .*a pit leads down one"),
        (table_of("s-g", s=ON[0], g=ON[1]), r"plan.edges\[0\]: .*a door joins rooms of one"),
        (table_of("s=g", {"floors": 1}), r"plan.edges\[0\].via: .*graph.floors = 1"),
        (table_of("s-g", {"portals": {"teleporter": 1}}), r"graph.portals: .*`via`"),
        (table_of("s=g") | {"movement": {"view": "side"}}, r"plan.edges\[0\].via: side view"),
    ],
)
def test_a_wrong_floor_or_portal_is_refused_with_its_place(table, message):
    with pytest.raises(BadInput, match=message):
        Recipe(**table)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (table_of("s-a a-g", s=ON[0], g=ON[1]), "'s' is on floor 0 and 'g' on floor 1"),
        (table_of("s-a a-g s>g"), "doors join the two"),
        (table_of("s>a a>g s=g"), "cannot fill floors 0, 1"),
        (table_of("s=g", {"floors": 3}), r"cannot fill all graph.floors = 3"),
        (table_of("s-a a-g g-b b-s", {"floors": 2}), "to become stairs"),
        (table_of("s-g s>a"), "'a'"),
    ],
)
def test_a_plan_that_no_floors_suit_is_impossible(table, message):
    with pytest.raises(Impossible, match=message):
        Recipe(**table).generate(1)
