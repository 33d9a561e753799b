"""Plans of every shape are laid out, and laid out as they are written."""

from collections import Counter
from itertools import combinations, pairwise

import pytest

from latchwork.chance import Chance
from latchwork.formats.level_json import level_json
from latchwork.layouts.graph.fallbacks.grid_embedding import CellSearch, may_fit_cells
from latchwork.layouts.graph.order import Skeleton
from latchwork.layouts.graph.stress_layout import Sketches
from latchwork.recipe.pipeline import make_level
from tests import brute
from tests.graphs import (
    CELLS,
    CORRIDORS,
    FIXED,
    FREE,
    box,
    corridors,
    followed,
    grid,
    huddle,
    line,
    recipe,
    ring,
)

WHEEL = [*ring(6), *((rim, 6) for rim in range(6))]
BOW_TIE = [*ring(3), (2, 3), (3, 4), (2, 4)]


@pytest.mark.parametrize("walls", ["shared", "separate"])
@pytest.mark.parametrize(
    ("pairs", "rooms"),
    [
        (line(2), FREE),
        (BOW_TIE, FREE),
        (WHEEL, FREE),
        (grid(4), FREE),
        ([(0, leaf) for leaf in range(1, 8)], FREE),
        (ring(4), FIXED),
        (ring(10), FIXED),
        (ring(30), FIXED),
        (grid(4), FIXED),
        (huddle(40, 6, 1), FIXED),
        (huddle(40, 6, 2), CELLS),
        (huddle(20, 3, 3), FREE | FIXED),
    ],
)
def test_each_node_gets_a_room_and_each_pair_one_door(pairs, rooms, walls):
    level = followed(recipe(pairs, rooms, {"walls": walls}), 1)
    assert len(level.doors) == len(pairs)


def test_a_plan_may_be_one_room():
    level = followed(recipe({"start": "a", "goal": "a", "nodes": ["a"], "edges": []}), 1)
    assert (level.start.x, level.start.y) != (level.goal.x, level.goal.y)


def test_diagonal_steps_open_no_way_past_a_door():
    for seed in range(3):
        followed(recipe(grid(3), FREE, {"movement": {"diagonal": True}}), seed)


def test_a_loop_whose_doors_miss_by_one_tile_closes_exactly_or_not_at_all():
    askew = """
        ##+##
        +...#
        #...+
        #...#
        ##+##
    """
    rooms = {"askew": {"map": askew}}
    level = followed(recipe(ring(4), rooms), 1)
    assert all(len(door.tiles) == 1 for door in level.doors)


def test_doors_in_thick_walls_can_be_walked_from_end_to_end():
    thick = """
        ####++####
        ####++####
        ##......##
        ++......++
        ++......++
        ##......##
        ####++####
        ####++####
    """
    level = followed(recipe(grid(3), {"thick": {"map": thick}}), 1)
    assert {len(door.tiles) for door in level.doors} == {6}


def test_a_small_room_may_sit_inside_a_u():
    horseshoe = """
        ####   ####
        #..#   #..#
        #..+   #..#
        #..#   #..#
        #..#####..#
        #.........#
        ###########
    """
    rooms = {"horseshoe": {"map": horseshoe, "role": "start", "turn": True, "mirror": True}}
    for seed in range(8):
        level = followed(recipe(line(2), rooms | {"nut": box(5, 5, "w")}), seed)
        assert sorted((level.width, level.height)) == [7, 11]


@pytest.mark.parametrize("rooms", [FREE, FIXED])
def test_two_hundred_crowded_rooms_with_twenty_loops_are_laid_out(rooms):
    level = recipe(huddle(200, 20, 8), rooms).generate(1)
    assert (len(level.rooms), len(level.doors)) == (200, 219)
    assert brute.faults(level) == []


def test_a_plan_too_large_to_sketch_pair_by_pair_is_laid_out():
    pairs = [*line(300), *((n, n + 3) for n in range(0, 290, 10))]
    assert len(recipe(pairs, FIXED).generate(1).doors) == len(pairs)


def test_a_large_kit_of_odd_fixed_doors_closes_loops():
    chance, rooms = Chance("odd"), {}
    for number in range(14):
        width, height = 5 + chance.below(6), 5 + chance.below(6)
        rows = [list(row) for row in box(width, height)["map"].split("\n")]
        for end in (0, -1):
            rows[end][1 + chance.below(width - 2)] = rows[1 + chance.below(height - 2)][end] = "+"
        rooms[f"odd_{number}"] = {"map": "\n".join(map("".join, rows)), "turn": True}
    followed(recipe(grid(3), rooms), 1)


def neighbours_of(pairs):
    found = [[] for _ in range(max(map(max, pairs)) + 1)]
    for a, b in pairs:
        found[a].append(b)
        found[b].append(a)
    return found


@pytest.mark.parametrize("seed", range(4))
def test_cells_are_all_different_and_touch_where_passages_join_them(seed):
    neighbours, chance = neighbours_of(pairs := huddle(70, 10, seed)), Chance("cells")
    cells = CellSearch(Skeleton(neighbours), Sketches(neighbours).draw(chance), chance).run(30_000)
    assert len(set(cells)) == 70
    assert all(
        abs(cells[a][0] - cells[b][0]) + abs(cells[a][1] - cells[b][1]) == 1 for a, b in pairs
    )


def test_no_cells_are_found_for_three_short_ways_between_two_nodes():
    neighbours = neighbours_of([(end, way) for end in (0, 1) for way in (2, 3, 4)])
    skeleton, chance = Skeleton(neighbours), Chance("cells")
    assert may_fit_cells(skeleton)
    assert CellSearch(skeleton, Sketches(neighbours).draw(chance), chance).run(2_000) is None


def test_corridors_are_never_used_unless_needed():
    rooms = FIXED | CORRIDORS
    assert not any(corridors(recipe(line(12), rooms).generate(seed)) for seed in range(20))
    assert not corridors(followed(recipe(ring(4), CELLS | CORRIDORS), 1))
    assert not corridors(followed(recipe(ring(7), rooms, corridors="never"), 1))


@pytest.mark.parametrize("pairs", [ring(3), ring(5), BOW_TIE, list(combinations(range(4), 2))[:5]])
def test_corridors_are_chained_to_close_a_loop_that_rooms_cannot(pairs):
    assert corridors(followed(recipe(pairs, CELLS | CORRIDORS), 1))


def test_always_puts_one_corridor_in_each_passage():
    level = followed(recipe(grid(3), FREE | CORRIDORS, corridors="always", spacing=2), 1)
    assert len(corridors(level)) == len(grid(3))
    assert {room.role for room in corridors(level)} == {"corridor"}


def test_a_corridor_joins_rooms_whose_doors_differ_in_width():
    funnel = {"map": "#++#\n#..#\n#+##", "role": "corridor", "turn": True}
    rooms = {"wide": box(6, 6, door_width=2, role="start"), "narrow": box(5, 5), "funnel": funnel}
    assert [room.template for room in corridors(followed(recipe(line(3), rooms), 1))] == ["funnel"]


@pytest.mark.parametrize("walls", ["shared", "separate"])
@pytest.mark.parametrize("spacing", [1, 2, 3])
def test_rooms_that_no_door_joins_keep_their_spacing(spacing, walls):
    followed(recipe([*ring(6), (0, 6), (3, 7)], FREE, {"walls": walls}, spacing=spacing), 1)


@pytest.mark.parametrize(
    ("rooms", "bounds"), [(FREE, [120, 13]), (FREE, [21, 21]), (FIXED, [40, 40])]
)
def test_the_level_keeps_within_its_bounds(rooms, bounds):
    for seed in range(3):
        followed(recipe(line(12), rooms, bounds=bounds), seed)


def test_a_hundred_seeds_give_a_hundred_layouts_with_a_fair_share_for_each_room():
    made = recipe([*ring(5), *pairwise(range(4, 10)), (2, 10), (10, 11)])
    levels = [made.generate(seed) for seed in range(100)]
    assert len({tuple((r.x, r.y) for r in level.rooms) for level in levels}) == 100
    uses = Counter(room.template for level in levels for room in level.rooms)
    assert all(0.22 < uses[name] / 1200 < 0.28 for name in FREE)


def test_a_seed_gives_the_same_level_whatever_was_made_before_and_the_order_of_rooms():
    pairs, rooms = huddle(70, 8, 1), FIXED | CORRIDORS
    used = recipe(pairs, rooms)
    for seed in range(4):
        used.generate(seed)
    fresh = recipe(pairs, dict(reversed(rooms.items())))
    assert level_json(used.generate(9)) == level_json(fresh.generate(9))


def test_a_watcher_sees_each_room_that_is_placed_or_removed():
    standing, actions = Counter(), Counter()

    def watch(action, room, _door):
        actions[action] += 1
        standing[room.variant, room.x, room.y] += 1 if action == "place" else -1

    level = make_level(recipe(ring(5), CELLS | CORRIDORS).stage(1), 1, watch)
    assert level.generator.attempts == 1
    assert actions["undo"] > 0
    assert sorted(standing.values())[-len(level.rooms) :] == [1] * len(level.rooms)
    assert standing.total() == len(level.rooms)


def test_a_loop_may_have_to_enclose_another():
    followed(recipe(list(combinations(range(4), 2)), FREE | CORRIDORS), 1)


def test_a_sketch_is_the_same_on_every_machine():
    sketch = Sketches(neighbours_of(grid(3))).draw_new(Chance("grid"))
    assert [x * 1024 for x, _ in sketch] == [3460, 2386, 1312, 3476, 2374, 1272, 3437, 2362, 1288]


def test_a_loop_may_enclose_another_that_it_does_not_touch():
    prism = [*ring(3), *((a + 3, b + 3) for a, b in ring(3)), *((n, n + 3) for n in range(3))]
    followed(recipe(prism, FREE | CORRIDORS), 1)


def test_corridors_carry_the_branches_of_a_crowded_tree_outward():
    ternary = [((node - 1) // 3, node) for node in range(1, 121)]
    assert corridors(followed(recipe(ternary, FREE | CORRIDORS), 1))


def test_a_plan_is_crowded_only_if_no_lattice_could_hold_it():
    def is_crowded(pairs):
        return Skeleton(neighbours_of(pairs)).is_crowded

    assert not is_crowded(grid(7))
    assert not is_crowded([(0, spoke) for spoke in range(1, 5)])
    assert is_crowded([(0, spoke) for spoke in range(1, 6)])
