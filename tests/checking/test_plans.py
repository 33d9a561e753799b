import json

import pytest

from latchwork.checking import check
from latchwork.errors import BadInput
from latchwork.recipe import Recipe
from tests.brute_plans import plan_of, random_plan


def gated(*edges, **gives):
    """A plan from edges such as "s-a lamp" (both ways) and "s>a" (one way)."""
    tables, names = [], {"s": None, "g": None}
    for edge in edges:
        ends, _, needs = edge.partition(" ")
        a, b = ends.replace(">", "-").split("-")
        names |= {a: None, b: None}
        where = {"from": a, "to": b} if ">" in ends else {"between": [a, b]}
        paid = needs.startswith("$")
        tables.append(where | ({"spends": "key", "door": needs[1:]} if paid else {"needs": needs}))
    nodes = [{"id": name, "gives": gives.get(name, "").split()} for name in names]
    return plan_of(nodes=nodes, edges=tables, consumable=["key"])


def test_a_sound_plan_has_a_walkthrough_and_an_order_of_finding():
    plan = gated("s-a", "s-b lamp", "b-c", "s-g bow", a="lamp", b="bow", c="gem gem")
    report = check(plan)
    assert report and report.trap is None and report.cause is None
    assert [step["to"] for step in report.walkthrough] == ["a", "s", "b", "s", "g"]
    assert report.order == [["lamp"], ["bow", "gem", "gem"]]
    assert "2. a > s > b: take bow" in str(report)


def test_a_drop_without_the_rope_is_shown_and_explained():
    report = check(gated("s-shed", "s>pit", "pit>g rope", shed="rope"))
    assert (report.finishable, report.softlock_free, report.exit_status) == (True, False, 1)
    assert report.trap == [{"to": "pit"}]
    assert report.cause == (
        "Going to pit without the rope loses the game. The way from pit to g needs rope. "
        "The rope can be found at shed, but no way leads back."
    )


def test_one_key_and_two_doors_show_the_losing_play():
    report = check(gated("s-closet $side", "s-g $main", s="key"))
    assert report.trap == [{"to": "closet", "opens": "side"}]
    assert report.cause.startswith("Paying for door side loses the game.")


def test_two_keys_each_behind_the_others_lock_are_named_as_a_circle():
    report = check(gated("s-a sun", "s-b moon", "s-g sun", a="moon", b="sun"))
    assert (report.finishable, report.trap, report.unreachable) == (False, [], ["a", "b", "g"])
    assert report.cause.endswith("a circle of keys: sun needs moon, which needs sun.")


def test_an_item_behind_its_own_lock_is_named():
    assert check(gated("s-a bow", "a-g", a="bow")).cause.endswith("at a, behind its own lock.")


def test_an_item_on_the_branch_not_taken_is_said_to_be_left_behind():
    report = check(gated("s>a", "s>b", "a>m", "b>m", "m-g sun and moon", a="sun", b="moon"))
    assert report.cause.endswith("but no way leads back.")


def test_a_misspelt_item_gets_a_suggestion_whether_or_not_it_matters():
    assert "did you mean 'rope'?" in check(gated("s-g rpoe", s="rope")).cause
    harmless = check(gated("s-g rpoe or rope", s="rope"))
    assert harmless.sound and "did you mean 'rope'?" in str(harmless.faults[0])


def test_a_misspelt_copy_of_a_counted_item_gets_a_suggestion():
    report = check(gated("s-a", "s-g gem >= 2", a="gem gme heart"))
    assert report.cause.endswith("only 1 of gem. Nothing needs gme; did you mean 'gem'?")


def test_only_the_first_few_faults_of_a_file_are_reported(tmp_path):
    edges = [{"from": "s", "to": "g", "neds": "bow"}] * 50
    table = {"start": "s", "goal": "g", "nodes": ["s", "g"], "edges": edges}
    (tmp_path / "p.json").write_text(json.dumps(table))
    with pytest.raises(BadInput, match="did you mean 'needs'") as raised:
        check(tmp_path / "p.json")
    assert len(raised.value.faults) == 20


def test_a_node_that_no_play_reaches_is_only_a_warning():
    report = check(gated("s-g", "g-after"))
    assert report.sound and report.unreachable == ["after"] and report.faults[0].warning


def test_undecided_is_never_sound():
    report = check(gated("s-a $d", "a-g $e", s="key", a="key"), budget=1)
    assert (report.softlock_free, report.sound, report.exit_status) == (None, False, 3)


def test_every_unsound_plan_gets_a_cause():
    reports = [check(plan_of(**random_plan(seed))) for seed in range(500)]
    for report in reports:
        assert bool(report.cause) != report.sound
        assert report.sound or any(words in report.cause for words in ("The way", "No way"))
        assert str(report).startswith("the plan: ")


def test_anything_else_is_refused():
    with pytest.raises(BadInput, match="not int"):
        check(7)


def test_a_recipes_written_plan_is_proven_before_its_rooms_are_tried():
    room = {"cell": {"map": "#+#\n+.+\n#+#"}}
    report = check(Recipe(room=room, graph={}, plan=gated("s-g", "s>pit")))
    assert (report.kind, report.exit_status, report.trap) == ("recipe", 1, [{"to": "pit"}])
