"""The pools, their rules, and where the start and the goal go."""

from collections import Counter

import pytest

from latchwork import BadInput, Impossible, Recipe
from tests import brute
from tests.blocks import BLOCKS, FALLBACK, HOMES, arena, block, mobs, roles


@pytest.mark.parametrize(("blocks", "size"), [((3, 2), 8), ((1, 4), 8), ((5, 4), 5), ((2, 2), 11)])
def test_blocks_of_any_size_tile_the_area_inside_a_ring_of_wall(blocks, size):
    rooms = {"home": block("spawn", size, at=[(1, 1), (2, 2)]), "field": block(size=size)}
    level = arena(rooms, blocks=blocks).generate(1)
    assert (level.width, level.height) == (blocks[0] * size + 2, blocks[1] * size + 2)
    assert level.walkable.sum() == level.walkable[1:-1, 1:-1].size == len(level.rooms) * size**2
    assert all((r.x, r.y) == (r.cell[0] * size + 1, r.cell[1] * size + 1) for r in level.rooms)
    assert level.doors == ()


def test_the_shares_hold_for_the_levels_returned_though_dead_blocks_often_fail():
    rooms = BLOCKS | {"alley": block("dead", walls="nes"), "nook": block("dead", walls="nsw")}
    recipe = arena(rooms, 12, 6, blocks=(5, 1))
    levels = [recipe.generate(seed) for seed in range(1000)]
    assert sum(level.generator.attempts for level in levels) > 2000
    mixes = Counter((roles(level)["spawn"], roles(level)["dead"]) for level in levels)
    shares = {(1, 0): 335, (1, 1): 335, (2, 0): 165, (2, 1): 165}
    assert mixes == pytest.approx(shares, abs=40)
    assert not any(level.warnings for level in levels)


@pytest.mark.parametrize(("blocks", "dead", "counts"), [((3, 2), 3.5, {3, 4}), ((8, 8), 45, {45})])
def test_more_dead_blocks_may_be_asked_for_and_stay_safe(blocks, dead, counts):
    recipe = arena(count=8, keys={"room_defaults": {"turn": True}}, blocks=blocks, dead=dead)
    levels = [recipe.generate(seed) for seed in range(100 // (blocks[0] * blocks[1]))]
    assert {roles(level)["dead"] for level in levels} == counts
    assert all(brute.faults(level) == [] and not level.warnings for level in levels)


def test_start_and_goal_share_the_homes_and_lie_in_two_blocks_when_two_have_them():
    recipe = arena(BLOCKS | {"nook": block("dead", walls="n", at=HOMES)})
    seen = set()
    for level in map(recipe.generate, range(150)):
        hosts = [room for room in level.rooms if room.template in ("home", "nook")]
        ends = [(entity, level.rooms[entity.room]) for entity in (level.start, level.goal)]
        assert all(room in hosts and (e.x - room.x, e.y - room.y) in HOMES for e, room in ends)
        assert (level.start.room != level.goal.room) == (len(hosts) > 1)
        seen.update((entity.kind, room.role) for entity, room in ends)
    assert len(seen) == 4


@pytest.mark.parametrize("homes", [[], [(3, 3)]])
def test_with_too_few_homes_the_ends_fall_back_to_free_floor(homes):
    recipe = arena(BLOCKS | {"home": block("spawn", at=homes)})
    assert all(brute.faults(recipe.generate(seed)) == [] for seed in range(5))


def test_no_mob_lies_behind_the_goal():
    pocket = block("spawn", at=[(3, 3), (1, 0)], wall=[(0, 1), (1, 1)], **{"$": [(0, 0)]})
    populate = {"mobs": {"weights": {"imp": 1}, "marker": "item"}}
    recipe = Recipe(room={"pocket": pocket}, arena={"blocks": (1, 1)}, populate=populate)
    for level in map(recipe.generate, range(10)):
        has_mob = any(entity.kind == "mob" for entity in level.entities)
        assert has_mob == (level.goal.y != 1)


def test_weights_min_max_and_depth_hold():
    rooms = BLOCKS | {
        "few": block(keys={"min": 1, "max": 1}),
        "some": block(keys={"weight": 3}),
        "many": block(),
        "far": block(keys={"depth": (3, 9)}),
    }
    used = Counter()
    for level in map(arena(rooms).generate, range(300)):
        assert [room.template for room in level.rooms].count("few") == 1
        assert all(room.depth == 3 for room in level.rooms if room.template == "far")
        used.update(room.template for room in level.rooms)
    assert used["far"] > 5
    assert used["some"] / used["many"] == pytest.approx(3, rel=0.2)


@pytest.mark.parametrize(
    ("drawn", "message"),
    [
        (block(wall=[(1, 0), (0, 1)]), "row 1, column 1: a block's open space must be contiguous"),
        (block("dead", wall=[(x, 4) for x in range(8)]), "must be contiguous"),
        (block(wall=[(7, 4)]), "row 5, column 8: a normal block keeps the middle two tiles"),
        (block("spawn", at=HOMES, wall=[(3, 0)]), "a spawn block keeps the middle two tiles"),
        (block("spawn", at=HOMES, wall=[(2, 4)]), "a clear cross"),
        (block("spawn", at=HOMES, wall=[(4, 5)]), "a clear cross"),
        (block("spawn", at=HOMES, m=mobs(1)), "a spawn block has no mobs"),
        (block(at=HOMES), "a normal block has no `@`"),
        (block("dead", at=HOMES, m=mobs(1)), "mobs or `@`, never both"),
        (block(size=9), "it is 9×9, but the blocks of an arena must be of one size"),
        (block(**{"+": [(1, 0)]}), "blocks have no doors"),
        (block(**{" ": [(7, 7)]}), "a full rectangle"),
        (block(**{"?": [(3, 0)]}), "keeps the middle two tiles"),
    ],
)
def test_each_block_is_held_to_the_rules_of_its_pool(drawn, message):
    legend = {"?": {"choose": {"#": 1, ".": 9}}}
    with pytest.raises(BadInput, match=f"room.odd: .*{message}"):
        arena(BLOCKS | {"odd": drawn}, keys={"legend": legend})


def test_what_the_rules_leave_free_is_accepted():
    corners = [(x, y) for x in (2, 5) for y in (2, 5)] + [(2, 0), (5, 0), (3, 1)]
    assert arena(BLOCKS | FALLBACK | {"odd": block("spawn", at=HOMES, wall=corners)}).faults == ()


def test_dead_blocks_that_are_asked_for_but_not_drawn_are_warned_of():
    rooms = {name: BLOCKS[name] for name in ("home", "few")}
    assert not any(arena(rooms).generate(seed).warnings for seed in range(8))
    assert "of dead blocks none is drawn" in arena(rooms, dead=1).generate(1).warnings[0]
    with pytest.raises(Impossible, match="one of 6 blocks must be a spawn"):
        arena(dead=6).generate(1)


def test_an_arena_has_no_doors_to_lock():
    with pytest.raises(BadInput, match="progression: an arena has no doors"):
        arena(keys={"progression": {"keys": 1}})
