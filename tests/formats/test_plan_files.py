import json
import re
from itertools import combinations
from xml.etree import ElementTree

import pytest

from latchwork.errors import BadInput
from latchwork.formats.plan_dot import plan_dot
from latchwork.formats.plan_file import plan_json, read_plan
from latchwork.formats.plan_svg import CentredBox, plan_svg
from latchwork.logic.written_plan import written
from tests.brute_plans import plan_of, random_plan

TOML = """
start = "s"
goal = "g"
nodes = [{ id = "s", gives = ["lamp"], tags = ["dark"] }, "g"]
edges = [{ between = ["s", "g"], needs = "lamp" }]
"""
ODD = '<b a="1">&\\\x01'


def odd_plan():
    nodes = ["s", {"id": ODD, "gives": [ODD], "role": ODD}]
    return plan_of(goal=ODD, nodes=nodes, edges=[{"from": "s", "to": ODD, "needs": "a or b >= 2"}])


def groups(svg, kind):
    return [group for group in ElementTree.fromstring(svg) if group.get("class") == kind]


def test_a_plan_reads_alike_as_json_as_toml_and_under_a_plan_table(tmp_path):
    (tmp_path / "a.toml").write_text(TOML)
    plan = read_plan(tmp_path / "a.toml")
    typed = "\ufeff[Plan]" + TOML.replace("start", "Start").replace("\n", "\r\n")
    (tmp_path / "b.TOML").write_bytes(typed.encode())
    (tmp_path / "c.json").write_bytes(("\ufeff" + plan_json(plan)).encode())
    assert read_plan(tmp_path / "b.TOML") == read_plan(tmp_path / "c.json") == plan


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "truncated"),
        ("[]", "expected a table"),
        ("[" * 100_000, "limit"),
        ('{"start": "s", "goal": "s", "nodes": ["s"], "egdes": []}', "did you mean 'edges'"),
        ('{"start": "s", "goal": "s", "nodes": [1], "edges": []}', r"nodes\[0\]: expected"),
        ('{"start": "s", "goal": "g", "nodes": ["s"], "edges": []}', "goal: no node"),
    ],
    ids=range(6),
)
def test_a_faulty_file_is_named_with_its_fault(tmp_path, text, message):
    (tmp_path / "plan.json").write_text(text)
    with pytest.raises(BadInput, match=rf"plan\.json: .*{message}"):
        read_plan(tmp_path / "plan.json")


def test_json_keeps_any_text():
    assert written(plan_of(**json.loads(plan_json(odd_plan())))) == written(odd_plan())


def test_names_stay_text_in_pictures():
    shown = ODD.replace("\x01", "?")
    assert [node.get("data-node") for node in groups(plan_svg(odd_plan()), "node")] == ["s", shown]
    bare = re.sub(r'"(?:[^"\\]|\\.)*"', "TEXT", plan_dot(odd_plan()))
    assert "TEXT -> TEXT [dir=forward, label=TEXT, color=TEXT, penwidth=2];" in bare
    assert not set(bare) & set('"<&')


@pytest.mark.parametrize("seed", range(12))
def test_a_picture_shows_every_node_and_passage_and_no_two_nodes_overlap(seed):
    plan = plan_of(**random_plan(seed, most=80))
    svg = plan_svg(plan)
    left, top, width, height = map(int, ElementTree.fromstring(svg).get("viewBox").split())
    boxes = []
    for node in groups(svg, "node"):
        x, y, w, h = (float(node[1].get(key)) for key in ("x", "y", "width", "height"))
        assert left < x < x + w < left + width and top < y < y + h < top + height
        boxes.append(CentredBox(x + w / 2, y + h / 2, w, h))
    assert len(boxes) == len(plan.nodes)
    assert not any(a.touches(b) for a, b in combinations(boxes, 2))
    assert len(groups(svg, "edge")) == len(written(plan).edges)
