"""The tree, its ends, its special rooms and its loops."""

from collections import Counter
from statistics import mean

import pytest

from latchwork import BadInput, Impossible, Recipe, load
from latchwork.recipe.pipeline import make_level
from tests import brute
from tests.blocks import distances, roles
from tests.kits import box

SPECIAL = {"chest": 2, "mimic": 1, "shop": 1}


def grid(**settings):
    return Recipe(room={"cell": box(width=5, height=5)}, grid=settings)


def levels(count=20, **settings):
    recipe = grid(**settings)
    return [recipe.generate(seed) for seed in range(count)]


def cells(level):
    return {room.cell for room in level.rooms}


def neighbour_pairs(level):
    return sum(((x + 1, y) in cells(level)) + ((x, y + 1) in cells(level)) for x, y in cells(level))


def door_counts(level):
    return Counter(room for door in level.doors for room in door.rooms)


@pytest.mark.parametrize(("size", "rooms"), [((9, 9), 20), ((4, 5), 20), ((1, 7), 7), ((2, 1), 2)])
def test_the_exact_number_of_rooms_grows_from_the_centre_even_in_a_full_array(size, rooms):
    for level in levels(5, size=size, rooms=rooms):
        assert len(cells(level)) == len(level.doors) + 1 == rooms
        assert level.rooms[0].cell == (size[0] // 2, size[1] // 2)
        assert all(0 <= x < size[0] and 0 <= y < size[1] for x, y in cells(level))
        assert brute.faults(level) == []


@pytest.mark.parametrize("loop_chance", [0, 1])
def test_the_start_is_on_the_outline_and_the_goal_far_from_it(loop_chance):
    for level in levels(loop_chance=loop_chance):
        (x, y), (columns, rows) = (
            level.rooms[level.start.room].cell,
            zip(*cells(level), strict=True),
        )
        assert x in (min(columns), max(columns)) or y in (min(rows), max(rows))
        in_tree = distances(level, level.start.room, level.doors[: len(level.rooms) - 1])
        assert in_tree[level.goal.room] == max(in_tree.values())
        with_loops = distances(level, level.start.room)
        assert 3 * with_loops[level.goal.room] >= 2 * max(with_loops.values())


def test_a_full_star_is_the_same_diamond_for_every_seed():
    diamond = {(x, y) for x in range(9) for y in range(9) if abs(x - 4) + abs(y - 4) <= 3}
    for level in levels(5, size=(9, 9), rooms=25, star=1):
        assert cells(level) == diamond
        assert max(distances(level, 0).values()) == 3


def test_star_slides_from_sprawling_to_compact():
    def radius(star):
        return mean(max(distances(level, 0).values()) for level in levels(rooms=41, star=star))

    assert radius(0) > radius(0.6) > radius(1) == 4


def test_special_rooms_have_their_counts_and_turn_up_anywhere_but_the_ends():
    doors = set()
    for level in levels(special=SPECIAL):
        assert roles(level) == {"start": 1, "goal": 1, "room": 14, **SPECIAL}
        doors.update(door_counts(level)[room.id] for room in level.rooms if room.role in SPECIAL)
    assert doors >= {1, 2, 3}


@pytest.mark.parametrize("special", [SPECIAL, {"chest": 10}])
def test_special_rooms_can_be_kept_to_dead_ends_that_no_loop_opens(special):
    for level in levels(10, special=special, dead_ends=True, loop_chance=1):
        doors = [door_counts(level)[room.id] for room in level.rooms if room.role in special]
        assert doors == [1] * sum(special.values())


@pytest.mark.parametrize("chance", [0, 0.25, 1])
def test_neighbours_get_an_extra_door_by_the_chance_given(chance):
    made = levels(30, rooms=49, size=(7, 7), loop_chance=chance, min_distance=1)
    share = sum(len(level.doors) - 48 for level in made) / (30 * (neighbour_pairs(made[0]) - 48))
    assert share == pytest.approx(chance, abs=0.05 if 0 < chance < 1 else 0)


@pytest.mark.parametrize("least", [9, 22])
def test_loops_are_refused_just_where_they_would_undercut_the_least_distance(least):
    for level in levels(10, rooms=30, loop_chance=1, min_distance=least):
        from_start, to_goal = (distances(level, e.room) for e in (level.start, level.goal))
        assert from_start[level.goal.room] >= least
        assert [room.depth for room in level.rooms] == [from_start[n] for n in range(30)]
        joined = {frozenset(door.rooms) for door in level.doors}
        at = {room.cell: room.id for room in level.rooms}
        for (x, y), a in at.items():
            for b in (at.get((x + 1, y)), at.get((x, y + 1))):
                if b is not None and {a, b} not in joined:
                    assert min(from_start[a] + to_goal[b], from_start[b] + to_goal[a]) + 1 < least


def test_a_mask_gives_the_outline_even_when_its_middle_is_shut():
    mask = "\r\n  .....\r\n  .###.\r\n  .# #.#.\r\n  .....  \r\n"
    ring = {(x, y) for x in range(5) for y in range(4) if x in (0, 4) or y in (0, 3)}
    assert all(cells(level) == ring for level in levels(5, mask=mask, rooms=14))
    with pytest.raises(Impossible, match=r"15, but grid\.mask joins only 14 cells"):
        levels(mask=mask, rooms=15)


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"size": (3, 3), "rooms": 10}, Impossible, r"10, but grid.size = \[3, 3\] has only 9"),
        ({"rooms": 5, "special": SPECIAL}, Impossible, "is 5, but .* 4 special rooms need 6"),
        ({"rooms": 1}, Impossible, "start and goal need 2"),
        ({"rooms": 7, "special": SPECIAL, "dead_ends": True}, Impossible, "6 dead ends, .* most 5"),
        ({"min_distance": 20}, Impossible, "is 20, .* at most 19 doors"),
        ({"special": {"goal": 1}}, BadInput, "grid.special.goal: 'goal' has a meaning"),
        ({"mask": ".x."}, BadInput, "grid.mask: unknown character 'x'"),
        ({"mask": "###"}, BadInput, "grid.mask: it has no free cell"),
        ({"mask": "...", "size": (4, 4)}, BadInput, "grid.mask: it is 3×1"),
        ({"size": (5000, 1)}, BadInput, "limit"),
    ],
)
def test_numbers_that_cannot_be_met_are_refused_with_the_reason(settings, error, message):
    with pytest.raises(error, match=message):
        grid(**settings).generate(1)


def test_a_watcher_is_told_of_each_room_and_each_loop():
    told = Counter()
    level = make_level(grid(loop_chance=1).stage(1), 1, lambda action, *_: told.update([action]))
    assert told == {"place": 20, "join": len(level.doors) - 19}


def test_by_default_loops_leave_the_goal_far_and_the_start_is_not_enclosed(faults):
    recipe = load(faults / "near-goal.toml")
    for seed in range(100):
        level = recipe.generate(seed)
        assert 3 * level.rooms[level.goal.room].depth >= 2 * max(r.depth for r in level.rooms)
        x, y = level.rooms[level.start.room].cell
        assert not cells(level) >= {(x + dx, y + dy) for dx, dy in brute.STEP.values()}
