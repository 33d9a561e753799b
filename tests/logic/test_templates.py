"""What the keys that make plans vary turn a plan into, and which of them are refused."""

import pytest

from latchwork import BadInput, Impossible
from tests.templates import between, node, one_way, plan, recipe, row, variants

VAULT = {
    "start": "hall",
    "goal": "beyond",
    "consumable": ["key"],
    "nodes": [node("hall", gives=["key"]), node("beyond", role="loot")],
    "edges": [between("hall", "beyond", spends="key", door="gate")],
}


def names(made):
    return {each.id for each in made.nodes} - {"s", "g"}


def ways(made):
    return {(edge.source, edge.target): edge for edge in made.edges}


def holding(*patterns, **keys):
    return {"start": "a", "goal": "a", "nodes": [node("a", pattern=patterns, **keys)]}


def test_a_chain_is_entered_at_its_first_room_and_left_at_its_last():
    edges = [one_way("s", "x"), one_way("x", "g")]
    short, long = variants(plan([node("x", count=[1, 2])], edges))
    assert set(ways(short)) == {("s", "x.1"), ("x.1", "g")}
    assert set(ways(long)) == {("s", "x.1"), ("x.1", "x.2"), ("x.2", "x.1"), ("x.2", "g")}


def test_each_room_of_a_chain_has_its_role_and_data_and_the_last_has_its_items():
    [made] = variants(plan([node("x", count=2, role="den", data={"fog": 1}, gives=["bow"])]))
    first, last = made.node("x.1"), made.node("x.2")
    assert (first.role, first.data) == (last.role, last.data) == ("den", {"fog": 1})
    assert (first.gives, last.gives) == ((), ("bow",))


def test_a_dead_end_is_left_out_with_its_edge():
    edges = [between("s", "g"), between("s", "x", needs="bow")]
    absent, present = variants(plan([node("x", chance=0.5)], edges))
    assert (set(ways(absent)), names(present)) == ({("s", "g"), ("g", "s")}, {"x"})


def test_a_bridge_never_drops_a_doors_kind_for_a_portal():
    edges = [between("s", "x", via="teleporter"), between("x", "g", kind="boss")]
    with pytest.raises(Impossible, match="'x' is left out, but one edge beside it has a `via`"):
        variants(plan([node("x", chance=0.5)], edges))


def test_a_bridge_keeps_the_locks_kind_and_data_of_both_edges():
    first = between("s", "x", needs="bow", kind="gate", data={"a": 1})
    second = between("x", "g", needs="hook", spends="key", door="vault", data={"b": 2})
    absent, _ = variants(plan([node("x", chance=0.5)], [first, second], consumable=["key"]))
    there, back = ways(absent)["s", "g"], ways(absent)["g", "s"]
    assert there == back.reversed()
    assert (there.needs, there.spends, there.door) == ("bow and hook", "key", "vault")
    assert (there.kind, there.data) == ("gate", {"a": 1, "b": 2})


def test_a_bridge_over_several_nodes_is_one_way_if_any_of_its_edges_is():
    nodes = [node("x", chance=0), node("y", count=0)]
    [made] = variants(plan(nodes, [between("s", "x"), one_way("x", "y"), between("y", "g")]))
    assert set(ways(made)) == {("s", "g")}


def test_one_door_cannot_replace_two_that_each_spend():
    edges = [between("s", "x", spends="key", door="a"), between("x", "g", spends="key", door="b")]
    with pytest.raises(Impossible, match="'x' is left out"):
        variants(plan([node("x", chance=0)], edges, consumable=["key"]))


def test_a_node_can_hang_on_each_room_of_its_hosts():
    made = variants(plan([node("x", count=2), node("nook", off=["x", "s"])]))
    hosts = [[edge.target for edge in each.node("nook").leaving] for each in made]
    assert hosts == [["x.1"], ["x.2"], ["s"]]


def test_a_node_is_left_out_with_its_only_host():
    made = variants(plan([node("x", chance=0.5), node("nook", off="x")]))
    assert [*map(names, made)] == [set(), {"x", "nook"}]


def test_patterns_nest_and_each_use_has_its_own_doors():
    nodes = [node("west", pattern="wing"), node("east", pattern="vault")]
    table = plan(nodes, row("s", "west", "east", "g"))
    [made] = variants(table, vault=VAULT, wing=holding("vault", count=2))
    doors = {edge.door for edge in made.edges if edge.spends}
    assert doors == {"west.a.1.gate", "west.a.2.gate", "east.gate"}
    assert {("s", "west.a.1.hall"), ("west.a.2.beyond", "east.hall")} <= set(ways(made))


def test_a_patterns_own_roles_come_before_that_of_its_node():
    [made] = variants(plan([node("x", pattern="vault", role="den")]), vault=VAULT)
    assert (made.node("x.hall").role, made.node("x.beyond").role) == ("den", "loot")


def test_a_local_item_opens_only_its_own_use_of_a_pattern():
    table = plan([node("x", pattern="vault", count=2)])
    [made] = variants(table, vault=VAULT | {"local": ["key"]})
    assert made.node("x.2.hall").gives == ("key_x_2",)
    assert ways(made)["x.2.hall", "x.2.beyond"].spends == "key_x_2"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"count": [4, 2]}, r"nodes\[2\].count: .* the least first"),
        ({"count": -1}, r"nodes\[2\].count: expected a number from 0 up"),
        ({"count": [1, 50_000]}, "up to 50,002 nodes are past the limit of 10,000"),
        ({"chance": 1.5}, r"nodes\[2\].chance"),
        ({"off": "nowhere"}, r"nodes\[2\].off: no node is named 'nowhere'"),
        ({"off": "x"}, "cannot hang on itself"),
        ({"off": "s", "chance": 0.5}, "only a dead end or a node with two neighbours"),
        ({"pattern": []}, "the list is empty"),
        ({"pattern": "key_loop"}, r'include = \["latchwork:patterns"\]'),
    ],
)
def test_a_bad_key_is_refused_with_its_place(keys, message):
    with pytest.raises(BadInput, match=message):
        recipe(plan([node("x", **keys)]))


def test_the_goal_cannot_be_left_out():
    with pytest.raises(BadInput, match="'x' is the start or the goal"):
        recipe(plan([node("x", chance=0.5)], goal="x"))


def test_a_pattern_cannot_hold_itself():
    with pytest.raises(BadInput, match=r"pattern.p: it holds itself: p → q → p"):
        recipe(plan([node("x", pattern="p")]), pattern={"p": holding("q"), "q": holding("p")})


def test_nesting_that_could_multiply_past_the_limit_is_refused_without_drawing():
    patterns = {f"p{n}": holding(f"p{n + 1}", count=[1, 1000]) for n in range(10)}
    with pytest.raises(BadInput, match="past the limit of 100,000"):
        recipe(plan([node("x", pattern="p0")]), pattern=patterns | {"p10": VAULT})


@pytest.mark.parametrize(
    ("keys", "message"),
    [({"name": "a"}, "two plans are named 'a'"), ({"weight": 0}, "weight of 0")],
)
def test_plans_must_differ_in_name_and_one_must_have_a_weight(keys, message):
    with pytest.raises(BadInput, match=message):
        recipe([plan([node("x")], **keys)] * 2)
