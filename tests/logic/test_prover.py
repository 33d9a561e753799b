import json
from contextlib import suppress

import pytest

from latchwork.errors import BadInput
from latchwork.formats.plan_file import read_plan
from latchwork.logic.budget import Budget, BudgetSpent
from latchwork.logic.network import Arc, Network
from latchwork.logic.plays import moves_to
from latchwork.logic.prover import prepare, prove, skippable, walkthrough
from latchwork.logic.requirements import Has
from latchwork.logic.search import PlaySearch
from latchwork.logic.state_graph import START
from latchwork.logic.states import nearest_trap, random_trap
from tests.brute_plans import Game, plan_of, random_plan

SMALL_BUDGET = 200_000


def answers(verdict):
    return verdict.finishable, verdict.softlock_free, sorted(verdict.unreachable)


def both(a, b, **rules):
    return {"between": [a, b], **rules}


def way(a, b, **rules):
    return {"from": a, "to": b, **rules}


def holding(name, *items):
    return {"id": name, "gives": list(items)}


def door(name):
    return {"spends": "key", "door": name}


@pytest.mark.parametrize("batch", range(8))
def test_random_plans_get_the_answers_of_brute_force_and_plays_that_replay(batch):
    kinds = set()
    for seed in range(batch * 150, batch * 150 + 150):
        plan = plan_of(**random_plan(seed))
        game, verdict, win = Game(plan), prove(plan.network), walkthrough(plan.network)
        assert answers(verdict) == game.answers(), seed
        assert (win is not None, verdict.trap is None) == game.answers()[:2], seed
        if win is not None:
            assert game.after(win)[0] == plan.goal, seed
        if verdict.trap:
            assert game.after(verdict.trap) not in game.alive, seed
            assert game.after(verdict.trap[:-1]) in game.alive, "a trap ends with its fatal step"
        kinds.add(game.answers()[:2])
    assert len(kinds) == 3


def test_a_small_budget_gives_no_answer_but_never_a_wrong_one():
    undecided = 0
    for seed in range(300):
        plan = plan_of(**random_plan(seed))
        game, verdict = Game(plan), prove(plan.network, budget=10 + seed)
        lost = None if verdict.unreachable is None else sorted(verdict.unreachable)
        given = verdict.finishable, verdict.softlock_free, lost
        assert all(a in (None, b) for a, b in zip(given, game.answers(), strict=True)), seed
        assert verdict.trap is None or game.after(verdict.trap) not in game.alive, seed
        undecided += None in given
    assert undecided > 30


WINS, TRAPS, CANNOT_WIN = (True, True), (True, False), (False, False)
LEVER = {"id": "s", "toggles": "tide"}
PUZZLES = {
    "the key is in the room that it opens": (
        CANNOT_WIN,
        ["s", holding("vault", "key")],
        [both("s", "vault", **door("d")), way("vault", "g")],
    ),
    "a side door takes the only key": (
        TRAPS,
        [holding("s", "key"), "shed"],
        [both("s", "shed", **door("side")), way("s", "g", **door("main"))],
    ),
    "a side door gives its key back": (
        WINS,
        [holding("s", "key"), holding("shed", "key")],
        [both("s", "shed", **door("side")), way("s", "g", **door("main"))],
    ),
    "a door that is only a shortcut still takes a key": (
        TRAPS,
        [holding("s", "key"), "yard"],
        [both("s", "yard"), both("s", "yard", **door("side")), way("s", "g", **door("main"))],
    ),
    "a room gives its key only once": (
        CANNOT_WIN,
        ["s", holding("shed", "key"), "yard"],
        [both("s", "shed"), both("s", "yard", **door("a")), way("yard", "g", **door("b"))],
    ),
    "the rope can be left behind": (
        TRAPS,
        ["s", holding("shed", "rope"), "well"],
        [both("s", "shed"), way("s", "well"), way("well", "g", needs="rope")],
    ),
    "the rope lies in the well": (
        WINS,
        ["s", holding("well", "rope")],
        [way("s", "well"), way("well", "g", needs="rope")],
    ),
    "only a player who has the axe can get stuck": (
        TRAPS,
        ["s", holding("shed", "axe"), "cellar"],
        [both("s", "shed"), way("s", "cellar", needs="axe"), way("s", "g")],
    ),
    "each one-way branch has half of what is needed": (
        CANNOT_WIN,
        ["s", holding("a", "oar"), holding("b", "boat"), "bay"],
        [
            *(edge for side in "ab" for edge in (way("s", side), way(side, "bay"))),
            way("bay", "g", needs="oar and boat"),
        ],
    ),
    "a switch cannot be flipped back after a drop": (
        TRAPS,
        [LEVER, "cave"],
        [way("s", "cave"), way("cave", "g", needs="not tide")],
    ),
    "a switch must be on and off at once": (
        CANNOT_WIN,
        [LEVER, "cave"],
        [both("s", "cave", needs="tide"), way("cave", "g", needs="not tide")],
    ),
    "a switch is flipped there and back": (
        WINS,
        [LEVER, holding("cave", "pearl")],
        [both("s", "cave", needs="tide"), way("s", "g", needs="pearl and not tide")],
    ),
    "a pit behind the goal is never entered": (
        WINS,
        ["s", "pit"],
        [way("s", "g"), way("g", "pit")],
    ),
}


@pytest.mark.parametrize("name", PUZZLES)
def test_small_puzzles_get_their_known_verdicts(name):
    expected, nodes, edges = PUZZLES[name]
    plan = plan_of(nodes=[*nodes, "g"], edges=edges, consumable=["key"], switches=["tide"])
    found = answers(prove(plan.network))
    assert found[:2] == expected
    assert found == Game(plan).answers()


@pytest.mark.parametrize("has_pit", [False, True])
def test_a_dungeon_of_hundreds_of_rooms_is_decided_with_or_without_one_pit(has_pit):
    """Each wing has a key and a tool in side rooms, and the next wing needs both."""
    nodes, edges = ["hall60"], []
    for n in range(60):
        hall, tool = f"hall{n}", f"tool{n}"
        nodes += [hall, f"ledge{n}", holding(f"shed{n}", "key"), holding(f"forge{n}", tool)]
        edges += [both(hall, f"shed{n}"), way(hall, f"ledge{n}"), way(f"ledge{n}", f"forge{n}")]
        edges += [way(f"forge{n}", hall), both(hall, f"hall{n + 1}", needs=tool, **door(f"d{n}"))]
    if has_pit:
        nodes += ["pit"]
        edges += [way("hall41", "pit"), way("pit", "hall41", needs="tool41")]
    plan = plan_of(start="hall0", goal="hall60", nodes=nodes, edges=edges, consumable=["key"])
    verdict = prove(plan.network, SMALL_BUDGET)
    assert answers(verdict) == (True, not has_pit, [])
    assert not has_pit or verdict.trap[-1].to == plan.numbers["pit"]


def test_the_shared_plans_get_their_known_verdicts(shared):
    for line in (shared / "plans" / "expected.jsonl").read_text("utf-8").splitlines():
        expected = json.loads(line)
        path = shared / "plans" / expected["plan"]
        if expected.get("refused"):
            with pytest.raises(BadInput, match="consumable"):
                read_plan(path)
            continue
        plan = read_plan(path)
        finishable, softlock_free, lost = answers(prove(plan.network, SMALL_BUDGET))
        assert (finishable, softlock_free) == (expected["finishable"], expected["softlock_free"])
        assert sorted(plan.nodes[place].id for place in lost) == expected.get("unreachable", [])


@pytest.mark.parametrize(
    ("joins", "arcs", "expected"),
    [
        ([(0, 1), (1, 2), (2, 3)], [], (True, True, [])),
        ([(0, 1), (1, 2)], [Arc(2, 3)], (True, True, [])),
        ([(0, 1), (1, 2)], [Arc(3, 2), Arc(3, 3)], (False, False, [3])),
        ([(0, 1), (1, 3), (3, 2)], [], (True, True, [2])),
        ([(0, 1), (2, 3)], [Arc(1, 2)], (True, True, [])),
        ([(0, 1), (1, 3)], [Arc(1, 2)], (True, False, [])),
        ([(1, 3)], [Arc(0, 1), Arc(1, 2), Arc(2, 0)], (True, True, [])),
    ],
)
def test_the_goal_of_a_plain_network_is_entered_and_never_passed(joins, arcs, expected):
    assert answers(prove(Network(4, 0, 3, joins, arcs))) == expected


def test_starting_at_the_goal_wins_at_once():
    network = Network(2, 0, 0, [(0, 1)])
    assert (answers(prove(network)), walkthrough(network)) == ((True, True, [1]), [])


def test_long_chains_take_no_recursion_and_work_in_proportion_to_their_length():
    size = 5000
    steps = [(place, place + 1) for place in range(size - 1)]
    assert prove(Network(size, 0, size - 1, steps), budget=0).softlock_free
    drops = Network(size, 0, size - 1, arcs=[Arc(*step) for step in steps])
    assert prove(drops, budget=10 * size).softlock_free
    assert len(walkthrough(drops)) == size - 1


def test_a_pickup_that_can_be_walked_around_is_not_certain():
    plan = plan_of(
        nodes=["s", holding("hall", "rope"), "pit", "g"],
        edges=[both("s", "hall"), way("hall", "pit"), way("pit", "g", needs="rope")],
    )
    assert prove(plan.network).softlock_free
    assert answers(prove(skippable(plan.network))) == (True, False, [])


def test_what_the_player_starts_with_counts():
    edges = [way("s", "g", needs="gem >= 2", **door("d"))]
    table = {"nodes": [holding("s", "gem"), "g"], "edges": edges, "consumable": ["key"]}
    assert prove(plan_of(**table, has=["gem", "key"]).network).softlock_free
    assert prove(plan_of(**table, has=["key"]).network).finishable is False


@pytest.mark.parametrize(("refunds", "safe"), [(40, True), (39, False)])
def test_a_hub_of_doors_that_give_their_keys_back_further_in_is_decided(refunds, safe):
    nodes, edges = [holding("s", "key"), "g"], [way("s", "g", **door("last"))]
    for n in range(40):
        nodes += [f"hall{n}", holding(f"cell{n}", *["key"] * (n < refunds))]
        edges += [both("s", f"hall{n}", **door(f"d{n}")), both(f"hall{n}", f"cell{n}")]
    network = skippable(plan_of(nodes=nodes, edges=edges, consumable=["key"]).network)
    verdict = prove(network, SMALL_BUDGET)
    assert answers(verdict) == (True, safe, [])
    assert safe or [step.opens for step in verdict.trap if step.opens] == ["d39"]


@pytest.mark.parametrize(("needed", "safe"), [(32, True), (33, False)])
def test_gems_found_after_a_drop_add_to_those_that_it_asked_for(needed, safe):
    nodes = ["s", "g", holding("pit", "gem", "gem"), *(holding(f"c{n}", "gem") for n in range(60))]
    edges = [way("s", "pit", needs="gem >= 30"), way("pit", "g", needs=f"gem >= {needed}")]
    edges += [both("s", f"c{n}") for n in range(60)]
    assert prove(plan_of(nodes=nodes, edges=edges).network, SMALL_BUDGET).softlock_free is safe


def test_doors_left_shut_in_one_closed_part_do_not_count_in_the_next():
    nodes, edges = ["c20"], []
    for n in range(20):
        nodes += [holding(f"c{n}", "key"), f"yard{n}", f"shed{n}"]
        edges += [both(f"c{n}", f"yard{n}", **door(f"gate{n}")), way(f"yard{n}", f"c{n + 1}")]
        edges += [both(f"yard{n}", f"shed{n}", **door(f"shed{n}"))]
    plan = plan_of(start="c0", goal="c20", nodes=nodes, edges=edges, consumable=["key"])
    sheds = [plan.numbers[f"shed{n}"] for n in range(20)]
    assert answers(prove(plan.network, SMALL_BUDGET)) == (True, True, sheds)


def test_switches_used_one_at_a_time_do_not_multiply():
    switches = [f"w{n}" for n in range(40)]
    nodes = [{"id": f"r{n}", "toggles": switch} for n, switch in enumerate(switches)]
    edges = [both(f"r{n}", f"r{n + 1}", needs=switch) for n, switch in enumerate(switches)]
    plan = plan_of(start="r0", goal="r40", nodes=[*nodes, "r40"], edges=edges, switches=switches)
    drops = [way(f"r{n}", f"r{n + 1}", needs=switch) for n, switch in enumerate(switches)]
    chain = plan_of(start="r0", goal="r40", nodes=[*nodes, "r40"], edges=drops, switches=switches)
    assert answers(prove(chain.network, SMALL_BUDGET)) == (True, True, [])
    assert answers(prove(plan.network, SMALL_BUDGET)) == (True, True, [])


def test_a_row_of_either_or_choices_is_not_tried_in_every_combination():
    nodes, edges = ["m30"], []
    for n in range(30):
        nodes += [f"m{n}", holding(f"a{n}", f"x{n}"), holding(f"b{n}", f"y{n}")]
        for side in "ab":
            edges += [way(f"m{n}", f"{side}{n}")]
            edges += [way(f"{side}{n}", f"m{n + 1}", needs=f"x{n} or y{n}")]
    plan = plan_of(start="m0", goal="m30", nodes=nodes, edges=edges)
    assert answers(prove(plan.network, SMALL_BUDGET)) == (True, True, [])


def lanes(stages, item, gate):
    """Stages of two one-way lanes that each hold an item, and then the `gate` of that number."""
    nodes, edges = [f"m{stages}"], []
    for n in range(stages):
        nodes += [f"m{n}", holding(f"a{n}", item), holding(f"b{n}", item), f"end{n}"]
        for lane in (f"a{n}", f"b{n}"):
            edges += [way(f"m{n}", lane), way(lane, f"end{n}")]
        edges += [way(f"end{n}", f"m{n + 1}", **gate(n))]
    return plan_of(start="m0", goal=f"m{stages}", nodes=nodes, edges=edges, consumable=["key"])


@pytest.mark.parametrize(
    ("item", "gate"),
    [
        ("gem", lambda n: {"needs": "gem >= 30"} if n == 29 else {}),
        ("key", lambda n: door(f"d{n}")),
    ],
)
def test_a_count_is_certain_where_every_route_has_as_many(item, gate):
    network = lanes(30, item, gate).network
    assert prove(network, SMALL_BUDGET).softlock_free
    assert prove(skippable(network)).softlock_free is False


def test_a_min_count_counts_once_an_item_that_two_places_on_one_route_touch():
    arcs = [Arc(0, 1), Arc(1, 2), Arc(2, 5), Arc(0, 3), Arc(3, 4), Arc(4, 5)]
    gems = dict.fromkeys(range(1, 5), ("gem",))
    spots = {1: "a", 2: "a", 3: "b", 4: "c"}
    network = Network(7, 0, 6, (), [*arcs, Arc(5, 6, Has("gem", 2))], gems, spots=spots)
    assert answers(prove(network)) == (True, False, [])


def test_a_small_game_of_interchangeable_doors_is_decided_by_its_states():
    nodes = [holding("s", *["key"] * 5), "g", *(holding(f"c{n}", "gem") for n in range(10))]
    edges = [both("s", f"c{n}", **door(f"d{n}")) for n in range(10)]
    edges += [way("s", "g", needs="gem >= 5")]
    plan = plan_of(nodes=nodes, edges=edges, consumable=["key"])
    assert answers(prove(plan.network, SMALL_BUDGET)) == (True, True, [])


def test_the_list_of_states_finds_a_trap_just_where_there_is_one():
    for seed in range(200):
        plan = plan_of(**random_plan(seed))
        graph, _ = prepare(plan.network, budget := Budget(10 * SMALL_BUDGET))
        assert (nearest_trap(graph, budget) is None) == prove(plan.network).softlock_free, seed


def test_a_random_player_is_stuck_only_where_no_play_wins():
    stuck = 0
    for seed in range(200):
        graph, must_have = prepare(plan_of(**random_plan(seed)).network, Budget(SMALL_BUDGET))
        with suppress(BudgetSpent):
            vertex, facts = START, graph.initial
            for move in random_trap(graph, Budget(2000)):
                assert move.source == vertex and move.possible(facts), seed
                vertex, facts = move.target, facts | move.gains
            assert PlaySearch(graph, must_have, Budget(SMALL_BUDGET)).is_lost(vertex, facts), seed
            stuck += 1
    assert stuck > 30


def test_a_play_fetches_no_more_of_an_item_than_is_asked():
    nodes = ["s", "g", *(holding(f"c{n}", "gem") for n in range(50))]
    edges = [way("s", "g", needs="gem >= 2"), *(both("s", f"c{n}") for n in range(50))]
    graph, must_have = prepare(plan_of(nodes=nodes, edges=edges).network, Budget(SMALL_BUDGET))
    node = PlaySearch(graph, must_have, Budget(SMALL_BUDGET)).find(graph.goal)
    assert len(moves_to(graph, node, graph.goal)) == 5


def test_a_walkthrough_makes_no_needless_detour():
    plan = plan_of(
        nodes=["s", holding("a", "bow"), holding("b", "lamp"), holding("c", "key"), "cave", "g"],
        edges=[
            *(both("s", name) for name in "abc"),
            both("s", "cave", needs="lamp", **door("d")),
            both("s", "g", needs="bow"),
        ],
        consumable=["key"],
    )
    assert [plan.nodes[step.to].id for step in walkthrough(plan.network)] == ["a", "s", "g"]


def test_too_many_counted_items_or_live_switches_are_undecided_at_once():
    hoard = plan_of(
        nodes=[holding("s", *["gem"] * 9000), "a", "g"],
        edges=[way("s", "g", needs="gem"), way("s", "a")],
    )
    switches = [f"w{n}" for n in range(40)]
    panel = plan_of(
        nodes=["s", "g", *({"id": switch, "toggles": switch} for switch in switches)],
        edges=[
            way("s", "g", needs=" and ".join([f"not {switches[0]}", *switches[1:]])),
            *(both("s", switch) for switch in switches),
        ],
        switches=switches,
    )
    assert [prove(plan.network).softlock_free for plan in (hoard, panel)] == [None, None]


@pytest.mark.parametrize(("spots", "finishable"), [("aa", False), ("ab", True)])
def test_an_item_that_two_places_touch_counts_once(spots, finishable):
    gems = {1: ["gem"], 2: ["gem"]}
    arcs, where = [Arc(0, 3, Has("gem", 2))], {1: spots[:1], 2: spots[1:]}
    network = Network(4, 0, 3, [(0, 1), (0, 2)], arcs, gems, spots=where)
    assert prove(network).finishable is prove(skippable(network)).finishable is finishable
