import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs

from latchwork.formats.ldtk.auto_layers import auto_layers
from latchwork.formats.ldtk.project import read_project
from tests.formats.ldtk.projects import WALLS, project, rule, saved

BLOCK = {"Block": "####\n#~.#\n####\n...."}
FIELD = {"Field": "\n".join(["#" * 40] * 40)}


def walls(content, tmp_path):
    read = read_project(saved(content, tmp_path / "rooms.ldtk"))
    return auto_layers(read, next(iter(read.ldtk_levels.values())))[WALLS]


def with_rules(*rules, rooms=BLOCK):
    content = project(rooms, rules=[])
    content["defs"]["layers"][2]["autoRuleGroups"][0]["rules"] = list(rules)
    return content


def cells(layer):
    return sorted(tile.cause[1] for tile in layer.baked())


@pytest.mark.parametrize("name", ["Typical_TopDown_example", "WorldMap_GridVania_layout"])
def test_the_rules_give_the_editors_own_tiles_in_its_order(shared, name):
    read = read_project(shared / "samples" / "ldtk" / f"{name}.ldtk")
    compared = 0
    hand_laid = sum(
        len(own.grid_tiles) for sheet in read.ldtk_levels.values() for own in sheet.layers
    )
    for sheet in read.ldtk_levels.values():
        for automatic in auto_layers(read, sheet).values():
            layer = automatic.layer
            # Our noise is not the editor's, so its tiles tell where its filter passed.
            passed = {
                (tile.cause[0], *divmod(tile.cause[1], layer.columns))
                for tile in layer.auto_layer_tiles
            }
            automatic.lets_through = lambda rule, x, y, passed=passed: (rule.uid, y, x) in passed
            assert automatic.baked() == layer.auto_layer_tiles
            compared += len(layer.auto_layer_tiles)
    assert compared == read.path.read_text("utf-8").count('"src"') - hand_laid > 2000


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    chancy = [
        rule(27, 7, "????? ????? ??-?? ??#?? ??#??", chance=0.5, flipY=True, breakOnMatch=False),
        rule(28, 0, "#", xModulo=2, checker="Horizontal", perlinActive=True),
    ]
    content = project()
    content["defs"]["layers"][2]["autoRuleGroups"][0]["rules"][:0] = chancy
    automatic = walls(content, tmp_path_factory.mktemp("hall"))
    automatic.layer = structs.replace(automatic.layer, auto_layer_tiles=automatic.baked())
    return automatic


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 62), st.integers(0, 2)), max_size=6))
def test_baking_only_around_a_change_gives_what_baking_everything_would(hall, changes):
    values = hall.values.copy()
    for cell, value in changes:
        values.flat[cell] = value
    from_scratch = object.__new__(type(hall))
    vars(from_scratch).update({k: v for k, v in vars(hall).items() if k[0] != "_"}, values=values)
    assert hall.rebaked(values) == from_scratch.baked()


def test_a_rule_may_ask_for_a_group_of_values(tmp_path):
    content = with_rules(rule(21, 1, "#") | {"pattern": [2000]})
    content["defs"]["layers"][2]["intGridValues"][1]["groupUid"] = 1
    assert cells(walls(content, tmp_path)) == [5]


def test_beyond_the_edge_nothing_matches_unless_the_rule_says_what_is_there(tmp_path):
    under_wall = "?#? ?#? ???"
    assert cells(walls(with_rules(rule(21, 1, under_wall)), tmp_path)) == [4, 7, 8, 11]
    content = with_rules(rule(21, 1, under_wall, outOfBoundsValue=1))
    assert cells(walls(content, tmp_path)) == [0, 1, 2, 3, 4, 7, 8, 11]


def test_an_optional_group_runs_only_where_it_is_switched_on(tmp_path):
    content = with_rules(rule(21, 1, "~"))
    content["defs"]["layers"][2]["autoRuleGroups"][0]["isOptional"] = True
    assert cells(walls(content, tmp_path)) == []
    content["levels"][0]["layerInstances"][2]["optionalRules"] = [20]
    assert cells(walls(content, tmp_path)) == [5]


@pytest.mark.parametrize(("biome", "expected"), [("damp", [5]), ("dry", [])])
def test_a_biomes_group_runs_only_in_its_levels(tmp_path, biome, expected):
    content = with_rules(rule(21, 1, "~"))
    content["defs"]["layers"][2]["biomeFieldUid"] = 34
    content["defs"]["layers"][2]["autoRuleGroups"][0]["requiredBiomeValues"] = [biome]
    assert cells(walls(content, tmp_path)) == expected


def test_hand_laid_tiles_may_keep_the_rules_off_their_cells(tmp_path):
    content = with_rules(rule(21, 1, "-"), rooms={"Strip": ".,.\n###"})
    content["defs"]["layers"][2]["autoTilesKilledByOtherLayerUid"] = 2
    assert cells(walls(content, tmp_path)) == [0, 2]


def test_a_perlin_filter_passes_patches_that_cover_about_half(tmp_path):
    layer = walls(with_rules(rule(21, 1, "#", perlinActive=True), rooms=FIELD), tmp_path)
    passed = np.isin(np.arange(1600), cells(layer)).reshape(40, 40)
    assert 0.35 < passed.mean() < 0.65
    assert (passed[:, 1:] == passed[:, :-1]).mean() > 0.75


def test_rules_from_before_stamps_had_variants_still_run(tmp_path):
    old = rule(21, 0, "~", tileMode="Stamp", tileIds=[1, 2, 5])
    del old["tileRectsIds"]
    laid = walls(with_rules(old), tmp_path).baked()
    assert [(tile.id, tile.px) for tile in laid] == [(1, (8, 8)), (2, (16, 8)), (5, (8, 16))]


def test_a_rule_may_ask_for_any_value_or_for_none(tmp_path):
    anything = 1_000_001
    for wanted, found in (
        (anything, [0, 1, 2, 3, 4, 5, 7, 8, 9, 10, 11]),
        (-anything, [6, 12, 13, 14, 15]),
    ):
        content = with_rules(rule(21, 1, "#") | {"pattern": [wanted]})
        assert cells(walls(content, tmp_path)) == found


@pytest.mark.parametrize(
    ("settings", "found"),
    [
        ({"xModulo": 2}, [0, 2, 4, 8, 10]),
        ({"xModulo": 2, "xOffset": 1}, [1, 3, 7, 9, 11]),
        ({"xModulo": 2, "checker": "Horizontal"}, [0, 2, 7, 8, 10]),
        ({"yModulo": 2, "checker": "Vertical"}, [0, 2, 7, 8, 10]),
    ],
)
def test_a_rule_may_skip_rows_and_columns(tmp_path, settings, found):
    assert cells(walls(with_rules(rule(21, 1, "#", **settings)), tmp_path)) == found


def test_a_stamp_keeps_its_shape_around_its_pivot_and_moves_by_its_offset(tmp_path):
    stamp = {"tileMode": "Stamp", "tileRectsIds": [[1, 2, 5]], "pivotX": 1, "tileYOffset": 3}
    tiles = walls(with_rules(rule(21, 0, "~", **stamp)), tmp_path).baked()
    assert {tile.id: tile.px for tile in tiles} == {1: (0, 11), 2: (8, 11), 5: (0, 19)}


def test_no_tile_is_laid_under_an_opaque_one(tmp_path):
    content = with_rules(rule(21, 1, "~", breakOnMatch=False), rule(22, 2, "~"))
    assert [tile.id for tile in walls(content, tmp_path).baked()] == [2, 1]
    content["defs"]["tilesets"][0]["cachedPixelData"] = {"opaqueTiles": "01000000"}
    assert [tile.id for tile in walls(content, tmp_path).baked()] == [1]


def test_a_rule_with_a_chance_fires_that_often_and_picks_among_its_tiles(tmp_path):
    chancy = rule(21, 0, "#", chance=0.25, tileRectsIds=[[1], [2]], tileRandomXMax=2)
    tiles = walls(with_rules(chancy, rooms=FIELD), tmp_path).baked()
    assert len(tiles) == pytest.approx(400, abs=50)
    assert {tile.id for tile in tiles} == {1, 2}
    assert {tile.px[0] % 8 for tile in tiles} == {0, 1, 2}


def test_a_value_out_of_bounds_counts_only_near_an_area_that_holds_it(tmp_path):
    under_water = rule(21, 1, "?~? ?#? ???", outOfBoundsValue=2)
    for second_row, found in ("#" * 25, []), ("#" * 12 + "~" + "#" * 12, list(range(9, 21))):
        content = with_rules(under_water, rooms={"Strip": "#" * 25 + "\n" + second_row})
        assert cells(walls(content, tmp_path)) == found
