"""The model, rule by rule. Every verdict here is also the simulator's."""

import pytest
from msgspec import structs

import latchwork
from latchwork.geometry import EAST, SOUTH, points
from latchwork.logic.network import KeyCost
from latchwork.logic.prover import prove
from latchwork.logic.requirements import NEVER, Has
from latchwork.movement import nav_graph
from latchwork.movement.map_input import OpenDoor
from latchwork.movement.terrain import Body, Terrain, walkable_in
from tests.movement.side.maps import agreed_verdict, input_of, random_map, verdict
from tests.movement.side.worlds import recipe

BODIES = [(1, 1, 1), (2, 3, 4), (2, 2, 6), (3, 5, 2), (1, 0, 2), (2, 4, 0)]


def gap(width, *, ceiling=12, pit="x", rise=0):
    """Two banks with a pit between them, under N rows of air."""
    rows = [list("." * (width + 4)) for _ in range(ceiling)]
    for row in rows[ceiling - rise :]:
        row[-2:] = "##"
    rows[-1][0], rows[-1 - rise][-1] = "@", "G"
    return "\n".join([*map("".join, rows), f"##{pit * width}##"])


def wins(drawing, **options):
    return verdict(drawing, **options) != "unwinnable"


@pytest.mark.parametrize(("height", "jump", "reach"), BODIES)
def test_jump_is_the_highest_ledge_and_reach_the_widest_gap(height, jump, reach):
    body = {"height": height, "jump": jump, "reach": reach}
    assert wins(gap(0, rise=jump), **body)
    assert not wins(gap(0, rise=jump + 1), **body)
    for pit in "x ":
        assert wins(gap(reach, pit=pit), **body)
        assert not wins(gap(reach + 1, pit=pit), **body)


@pytest.mark.parametrize(("height", "jump", "reach"), BODIES[1:3])
def test_the_widest_jump_needs_its_whole_height_and_a_row_to_spare(height, jump, reach):
    body = {"height": height, "jump": jump, "reach": reach}
    assert wins(gap(reach, ceiling=height + jump + 1), **body)
    assert not wins(gap(reach, ceiling=height + jump), **body)
    assert not wins(gap(1, ceiling=height), **body)


def test_a_lower_jump_crosses_a_narrower_gap():
    assert wins(gap(2, ceiling=3))
    assert not wins(gap(3, ceiling=3))


def test_the_highest_jump_covers_half_the_reach():
    assert wins(gap(2, rise=3))
    assert not wins(gap(3, rise=3))


def test_spikes_that_stand_on_the_floor_must_be_cleared_by_the_whole_body():
    def field(width):
        return "\n".join(["." * (width + 2)] * 5 + [f"@{'x' * width}G", "#" * (width + 2)])

    assert wins(field(2))
    assert not wins(field(3))


@pytest.mark.parametrize("height", [1, 2, 3, 8])
def test_a_body_fits_under_a_roof_of_its_own_height_and_no_lower(height):
    def tunnel(clear):
        return "\n".join([".#."] * (9 - clear) + ["..."] * (clear - 1) + ["@.G", "###"])

    assert wins(tunnel(height), height=height, bodies={})
    assert not wins(tunnel(height - 1) if height > 1 else "@#G\n###", height=height, bodies={})


def test_a_platform_is_jumped_through_from_below_and_not_dropped_through():
    shaft = """
        #...#
        #.{}.#
        #===#
        #...#
        #.{}.#
        #####"""
    assert verdict(shaft.format("G", "@")) == "safe"
    assert verdict(shaft.format("@", "G")) == "unwinnable"


def test_a_ladder_leads_up_and_down_even_for_a_body_that_cannot_jump():
    tower = """
        ...
        {}..
        #H#
        #H#
        #H#
        .H#
        {}H#
        ###"""
    for ends in ("@G", "G@"):
        assert verdict(tower.format(*ends), jump=0) == "safe"
    assert verdict(tower.format("G", "@").replace("H", "."), jump=3) == "unwinnable"


def test_a_body_jumps_off_the_middle_of_a_ladder():
    assert wins("""
        H....
        H....
        H...G
        H...#
        H...#
        @xxx#
        #####""")


def test_a_deadly_pit_is_not_a_trap_but_a_safe_one_is():
    pit = """
        .......
        .......
        .......
        .@...G.
        ##..###
        ##..###
        ##..###
        ##{}###
        #######"""
    assert verdict(pit.format("xx")) == "safe"
    assert verdict(pit.format("..")) == "trap"
    assert verdict(pit.format(".x")) == "trap", "dying is no way out"


def test_an_item_that_can_only_be_touched_on_the_way_to_death_is_not_collected():
    assert not wins("""
        ....#.
        .@..MG
        ##.###
        ##i###
        ##x###""")


def test_an_item_can_be_jumped_over_unless_the_roof_is_low():
    ledge = """
        {}.....
        ..........
        .@.j.....G
        #####..###
        #####..###
        #####..###
        #####..###
        ##########"""
    assert verdict(ledge.format(".....")) == "trap"
    assert verdict(ledge.format("#####")) == "safe"


def test_the_head_takes_an_item_too():
    hall = """
        ######
        ..i.M.
        @...MG
        ######"""
    assert verdict(hall) == "safe"


def test_a_gem_in_mid_air_counts_once_however_it_is_touched():
    hall = """
        .......2.
        ...g...2.
        .......2.
        @....{}.2G
        ##xx#####"""
    assert not wins(hall.format("."))
    assert wins(hall.format("g"))


def test_an_item_lets_the_player_use_the_weaker_body_too():
    giant = {"boots": Body(height=4, jump=6)}
    cave = """
        #####....
        #####....
        #####....
        #####...G
        #####..##
        #####..##
        .......##
        @j.....##
        #########"""
    assert verdict(cave, bodies=giant) == "safe"


def test_a_body_shrinks_though_its_head_touches_an_item_that_matters():
    well = """
        #####
        #@###
        #.###
        #i###
        #..MG
        #####"""
    assert verdict(well, has=("cat",)) == "safe"


def test_a_body_that_grows_takes_what_it_touches_and_needs_what_that_needs():
    stilts = {"height": 1, "jump": 0, "bodies": {"boots": Body(height=3)}, "has": ("boots",)}
    assert wins("#G#\n#.#\n#@#\n###", **stilts)
    assert wins("#i##\n#.##\n#@MG\n####", **stilts)
    assert not wins("#G#\n#%#\n#@#\n###", **stilts)


@pytest.mark.parametrize("seed", range(40))
def test_items_that_open_nothing_change_no_verdict(seed):
    """A rule names the pearl, so each one interrupts a move. No terrain that it opens is drawn."""
    drawing, options = random_map(seed)
    map_input = input_of(drawing, **options)
    pearls = dict.fromkeys(
        points(walkable_in(map_input.tiles, map_input.terrain))[seed % 5 :: 5], "pearl"
    )
    terrain = [*map_input.terrain, Terrain("shell", needs="pearl")]
    littered = structs.replace(map_input, terrain=terrain, items=pearls | map_input.items)
    plain, other = (prove(nav_graph(each).network) for each in (map_input, littered))
    assert (plain.finishable, plain.softlock_free) == (other.finishable, other.softlock_free)


def test_items_work_together_in_one_jump():
    chasm = gap(4, rise=5)
    assert wins(chasm, has=("boots", "wings"))
    assert not wins(chasm, has=("boots",))
    assert not wins(chasm, has=("wings",))


def test_firm_terrain_carries_the_player_until_it_is_passed():
    floor = """
        .....
        @...{}
        ##M##
        ##.##
        ##{}##
        #####"""
    assert verdict(floor.format("G", "."), jump=0, reach=0) == "safe"
    assert not wins(floor.format(".", "G"))
    assert wins(floor.format(".", "G"), has=("missiles",))


def test_a_switch_is_flipped_while_it_is_touched():
    hall = """
        ..r..R.
        .....R.
        .....R.
        @....RG
        #######"""
    assert wins(hall)
    assert not wins(hall, jump=1)


def test_a_door_has_needs_by_direction_and_takes_its_key_once():
    hall = """
        .......
        .@k.+.G
        #######"""
    tiles = [(4, 0), (4, 1)]
    assert (
        verdict(hall, gates=[OpenDoor(tiles, EAST, back=NEVER, key_cost=KeyCost("d", "key"))])
        == "safe"
    )
    assert not wins(hall, gates=[OpenDoor(tiles, EAST, forward=Has("missiles"))])
    assert not wins(
        hall.replace("k", "."), gates=[OpenDoor(tiles, EAST, key_cost=KeyCost("d", "key"))]
    )


def test_a_locked_floor_door_can_be_stood_on():
    hall = """
        .....
        @...G
        #+++#
        #xxx#"""
    hatch = [(1, 2), (2, 2), (3, 2)]
    assert wins(hall, gates=[OpenDoor(hatch, SOUTH, forward=Has("missiles"))])
    assert not wins(hall, gates=[OpenDoor(hatch, SOUTH)])


def test_a_start_in_mid_air_falls_and_one_with_no_headroom_cannot_win():
    assert verdict("@..\n...\n..G\n###") == "safe"
    report = latchwork.check("#..\n@.G\n###", legend=recipe(grow={}))
    assert report.finishable is False
    assert "the start at (0, 1) has no room for a body 2 tiles tall" in str(report)
    assert verdict("#..\n@.G\n###", has=("cat",)) == "safe"


def test_a_play_is_traced_from_whichever_ledge_has_the_gated_way():
    hall = """
        .......2..
        .g.....2..
        @...g..2.G
        ##########"""
    assert wins(hall, jump=2, reach=2)


def reaches_coin(drawing, **options):
    map_input = input_of(drawing, **options)
    assert agreed_verdict(map_input)
    charted = nav_graph(map_input)
    [coin] = [tile for tile, name in map_input.items.items() if name == "coin"]
    return not set(prove(charted.network).unreachable).issuperset(charted.places(coin))


COIN_OVER_SPIKES = """
    ...........
    ...........
    ...........
    ...........
    ...........
    G.@...o....
    ###xxxxx###"""


def test_loot_that_only_a_fatal_jump_touches_is_out_of_reach():
    assert not reaches_coin(COIN_OVER_SPIKES, reach=4)
    assert reaches_coin(COIN_OVER_SPIKES.replace("o.", ".o"), reach=5)
    assert reaches_coin(COIN_OVER_SPIKES.replace("...o", "o..."), reach=4)


def test_loot_in_a_well_is_reached_only_if_the_fall_can_be_survived():
    well = """
        ......
        G.@...
        ####o#
        ####.#
        ###M.#
        ####x#"""
    assert not reaches_coin(well, height=1)
    assert reaches_coin(well, height=1, has=("missiles",))


def test_loot_is_touched_by_a_body_that_wins_as_it_starts():
    assert reaches_coin("o\nG\n@\n#", height=3)


def test_loot_overhead_is_not_touched_by_a_taller_body_that_the_player_never_has():
    shelf = """
        .o..
        ....
        @..G
        ####"""
    stilts = {"height": 1, "jump": 0, "bodies": {"boots": Body(height=3)}}
    assert not reaches_coin(shelf, **stilts)
    assert reaches_coin(shelf, has=("boots",), **stilts)
