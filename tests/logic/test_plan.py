import pickle
from collections import Counter

import pytest

from latchwork.errors import BadInput
from latchwork.logic.plan import Edge, Node, Plan
from latchwork.logic.written_plan import written
from tests.brute_plans import plan_of, random_plan


def test_each_node_knows_the_edges_that_leave_it():
    plan = plan_of(nodes=["s", "g"], edges=[{"between": ["s", "g"], "needs": "lamp"}])
    assert plan.node("s").leaving == (Edge("s", "g", "lamp"),)
    assert plan.node("g").leaving == (Edge("g", "s", "lamp"),)
    assert pickle.loads(pickle.dumps(plan)) == plan


def test_a_plan_built_in_code_is_checked_too():
    with pytest.raises(BadInput, match="goal: no node is named 'trone'; did you mean 'throne'"):
        Plan("gate", "trone", [Node("gate"), Node("throne")], [])
    with pytest.raises(BadInput, match="a list of items"):
        Plan("gate", "gate", [Node("gate", gives="bow")], [])


@pytest.mark.parametrize(
    ("edge", "message"),
    [
        (
            {"between": ["s", "vualt"]},
            r"edges\[1\]: no node is named 'vualt'; did you mean 'vault'",
        ),
        ({"from": "s"}, r"edges\[1\]: an edge takes either"),
        ({"between": ["s", "g"], "to": "g"}, r"edges\[1\]: an edge takes either"),
        ({"between": ["s", "g"], "needs": "key"}, r"edges\[1\].needs: 'key' is consumable"),
        ({"between": ["s", "g"], "needs": "not rde"}, "switches only.*did you mean 'red'"),
        ({"between": ["s", "g"], "needs": "bow and"}, r"edges\[1\].needs: expected a name"),
        ({"between": ["s", "g"], "spends": "kye", "door": "e"}, "did you mean 'key'"),
        ({"between": ["s", "g"], "spends": "key"}, "`spends` and `door` go together"),
        ({"between": ["s", "g"], "spends": "coin", "door": "d"}, "both 'key' and 'coin'"),
    ],
)
def test_a_faulty_edge_is_refused_once_under_the_number_it_was_written_at(edge, message):
    edges = [{"between": ["s", "vault"], "spends": "key", "door": "d"}, edge]
    with pytest.raises(BadInput, match=message) as refusal:
        plan_of(
            nodes=["s", "g", "vault"], edges=edges, consumable=["key", "coin"], switches=["red"]
        )
    assert len(refusal.value.faults) == 1


@pytest.mark.parametrize(
    ("node", "message"),
    [
        ("s", "two nodes are named 's'"),
        ({"id": "a", "toggles": "rde"}, "did you mean 'red'"),
        ({"id": "a", "gives": ["red"]}, "'red' is a switch"),
    ],
)
def test_a_faulty_node_is_refused(node, message):
    with pytest.raises(BadInput, match=message):
        plan_of(nodes=["s", "g", node], edges=[], switches=["red"])


def test_writing_a_plan_out_loses_nothing():
    for seed in range(100):
        plan = plan_of(**random_plan(seed), has=["lamp"])
        again = written(plan).spelled_out()
        assert Counter(again.edges) == Counter(plan.edges)
        assert written(again).nodes == written(plan).nodes
        assert (again.network.gives, again.has) == (plan.network.gives, ("lamp",))
