"""Short ways to write plans that vary. Each leads from the node `s` to the node `g`."""

from itertools import pairwise

from latchwork import Recipe
from latchwork.logic.plan_template import PlanTemplate
from latchwork.logic.written_plan import WrittenPatterns, WrittenPlans
from latchwork.tables import read_table
from tests.kits import box

ROOMS = {
    name: box("", width, 9, "$") | {"doors": "anywhere", "turn": True}
    for name, width in (("cell", 7), ("hall", 11))
}


def node(name, **keys):
    return {"id": name, **keys}


def between(a, b, **keys):
    return {"between": [a, b], **keys}


def one_way(a, b, **keys):
    return {"from": a, "to": b, **keys}


def row(*names):
    return [between(a, b) for a, b in pairwise(names)]


def plan(nodes, edges=None, **keys):
    """With no edges given, the first node stands between `s` and `g`."""
    edges = edges or row("s", nodes[0]["id"], "g")
    return {"start": "s", "goal": "g", "nodes": ["s", "g", *nodes], "edges": edges, **keys}


def variants(table, **patterns):
    """Every plan that a template can make."""
    plans, patterns = read_table(table, WrittenPlans), read_table(patterns, WrittenPatterns)
    template = PlanTemplate(plans, patterns)
    assert not template.faults
    return [drawn.plan for choice in template.choices for drawn in template.trials(choice, 1000)]


def recipe(plans, **keys):
    return Recipe(**{"graph": {}, "room": ROOMS, "plan": plans, **keys})
