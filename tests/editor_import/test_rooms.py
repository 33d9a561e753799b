import pickle

import pytest

import latchwork
from latchwork.errors import BadInput
from tests.tiled_files import (
    CROSS,
    RICH_TILES,
    SIZE,
    box,
    layer,
    objects,
    properties,
    read_as,
    recipe,
    room,
    rows,
    tileset,
)

CROSS_READ = rows("""
    ###+###
    #.....#
    +.....+
    #.....#
    ###+###
""")
BOX = """
    #######
    #.....#
    #.....#
    #.....#
    #######
"""
ELL = """
    ####___
    #..#___
    ...####
    #......
    #######
"""
ELL_READ = rows("""
    ####
    #..#
    +..####
    #.....+
    #######
""")


def read(folder, text, *more, keys="", **options):
    room(folder / "room.tmx", text, *more, **options)
    return read_as(recipe(folder, keys))


def warnings(folder, keys=""):
    return "\n".join(str(fault) for fault in recipe(folder, keys).faults)


def refusal(folder, keys=""):
    with pytest.raises(BadInput) as caught:
        recipe(folder, keys)
    return str(caught.value)


@pytest.mark.parametrize("name", ["Walls", "wall_tiles", "COLLISION", "Collisions 2", "SolidLayer"])
def test_common_layer_names_need_no_mapping_and_gaps_become_doors(tmp_path, name):
    assert read(tmp_path, CROSS, layers=[layer(name, CROSS, "#")]) == CROSS_READ


@pytest.mark.parametrize(
    "said", ['class="Wall">', f">{properties(collides=True)}", f">{properties(walkable=False)}"]
)
def test_a_tile_says_what_it_is_by_its_class_or_properties(tmp_path, said):
    links = {1: tileset(tmp_path, inside=f'<tile id="0" {said}</tile>')}
    assert read(tmp_path, CROSS, layers=[layer("Layer 1", CROSS)], tilesets=links) == CROSS_READ


@pytest.mark.parametrize(
    "keys",
    [
        "layers = { mauern = '#' }",
        "layers = { Mauern = 'wall' }",
        "tiles = { 'stone:0' = 'wall' }",
        "tiles = { 'hardness = 9' = '#' }",
        "tiles = { granite = { terrain = 'wall' } }",
    ],
)
def test_the_mapping_names_layers_tiles_classes_and_properties(tmp_path, keys):
    links = {
        1: tileset(tmp_path, inside=f'<tile id="0" type="granite">{properties(hardness=9)}</tile>')
    }
    layers = [layer("Mauern", CROSS, "#")]
    assert (
        read(tmp_path, CROSS, layers=layers, tilesets=links, keys=f"[mapping]\n{keys}")
        == CROSS_READ
    )


def test_when_nothing_matches_the_message_lists_what_the_file_holds(tmp_path):
    room(
        tmp_path / "room.tmx",
        CROSS,
        objects(box(1, "Fackel", 1, 1)),
        layers=[layer("Mauern", CROSS)],
    )
    message = refusal(tmp_path)
    assert all(
        part in message for part in ("room.tmx", "[mapping.", "'Mauern'", "'Fackel'", "'stone:0'")
    )


def test_a_mapping_that_names_nothing_or_means_nothing_is_pointed_out(tmp_path):
    room(tmp_path / "room.tmx")
    assert "did you mean 'Walls'" in warnings(tmp_path, "[mapping.layers]\nWals = 'wall'")
    assert "mapping.layers.Walls: 'wal' is neither" in refusal(
        tmp_path, "[mapping.layers]\nWalls = 'wal'"
    )


@pytest.mark.parametrize(
    "floor", [[], [layer("Floor", ELL, ".")], [layer("Sky", ELL, gids={"_": 3, ".": 3})]]
)
def test_the_corner_of_an_l_is_outside_with_or_without_painted_floor(tmp_path, floor):
    assert read(tmp_path, ELL, layers=[*floor, layer("Walls", ELL, "#")]) == ELL_READ


def test_the_hollow_of_a_u_is_outside_and_may_have_a_door(tmp_path):
    text = """
        ###___###
        #.#___#.#
        #.##.##.#
        #.......#
        #########
    """
    door = '<object id="1" type="door" x="32" y="16"><polyline points="0,0 8,0"/></object>'
    wanted = rows(text.replace("_", " ").replace("##.##", "##+##"))
    assert read(tmp_path, text, objects(door)) == wanted


@pytest.mark.parametrize(
    "mark",
    [
        box(1, "Door", 2, 0, 3),
        box(1, "", 1, 0, 5, 2, name="door 2"),
        box(1, "exit", 3, 1),
        f'<object id="1" type="door" x="{3 * SIZE}" y="0"><point/></object>',
        '<object id="1" type="door" x="16" y="0"><polyline points="0,0 24,0"/></object>',
    ],
)
def test_any_mark_in_or_beside_a_gap_makes_the_whole_gap_a_door(tmp_path, mark):
    text = BOX.replace("#######", "##...##", 1)
    assert read(tmp_path, text, objects(mark)) == rows(BOX.replace("#######", "##+++##", 1))


def test_once_a_door_is_marked_other_gaps_are_walled_up_unless_the_mapping_says(tmp_path):
    room(tmp_path / "room.tmx", CROSS.replace("###.###", "###+###", 1))
    assert "".join(read_as(recipe(tmp_path))).count("+") == 1
    assert "since the room marks its other doors" in warnings(tmp_path)
    assert "floor is open to the outside" in refusal(tmp_path, "[mapping]\ngaps = 'errors'")
    assert read_as(recipe(tmp_path, "[mapping]\ngaps = 'doors'")) == CROSS_READ
    assert "".join(read_as(recipe(tmp_path, "[mapping]\ngaps = 'walls'"))).count("+") == 1


def test_a_deadly_gap_is_walled_up_and_a_door_inside_is_only_art(tmp_path):
    text = CROSS.replace("###.###", "###~###", 1)
    assert read(tmp_path, text, objects(box(1, "door", 3, 2)))[0] == "#######"
    assert "the gap at (3, 0) cannot be a door" in warnings(tmp_path)
    assert "(id 1) is not on the room's outline" in warnings(tmp_path)


def test_objects_become_markers_items_terrain_and_kinds_of_door(tmp_path):
    things = objects(
        box(1, "PlayerStart", 1, 1),
        box(2, "Enemy", 2, 1),
        box(3, "chest", 3, 1),
        box(4, "Exit", 5, 2),
        box(5, "Barrel", 1, 2),
        box(6, "thing", 2, 2, inside=properties(item="bow")),
        box(7, "Pond", 1, 3, 2),
        box(8, "door", 4, 4, inside=properties(door="boss", passage="In")),
    )
    legend = """
        [legend]
        o = { marker = "barrel" }
        b = { item = "bow" }
        w = { terrain = "water", needs = "flippers" }
        B = { door = "boss", passage = "in" }
        [mapping.objects]
        pond = "water"
        Exit = "G"
    """
    assert read(tmp_path, BOX, things, keys=legend) == rows("""
        #######
        #@m$..#
        #ob..G#
        #ww...#
        ####B##
    """)


def test_a_thing_keeps_the_terrain_under_it(tmp_path):
    room(tmp_path / "room.tmx", CROSS, objects(box(1, "ladder", 3, 1, 1, 3), box(2, "mob", 3, 2)))
    [template] = recipe(tmp_path).stages[0].kit.templates
    [(at, meaning)] = template.features
    assert (at, meaning.holds) == ((3, 2), ("marker", "mob"))
    assert template.rules.legend.terrain[meaning.terrain].ladder


def test_a_rooms_keys_come_from_the_recipe_then_its_map_then_the_defaults(tmp_path):
    said = properties(
        Weight="2.5", tags="damp, dark", role="loot", depth="1, 4", max=7, biome="ice"
    )
    room(tmp_path / "room.tmx", CROSS, said)
    keys = "[room_defaults]\nweight = 9\nmin = 1\n[room.room]\nmax = 3\n"
    keys += "[mapping.properties]\nbiome = 'tags'"
    [read] = recipe(tmp_path, keys).stages[0].kit.templates
    assert (read.weight, read.tags, read.role) == (2.5, ("damp", "dark", "ice"), "loot")
    assert (read.min, read.max, read.min_depth, read.max_depth) == (1, 3, 1, 4)


def test_a_property_that_cannot_be_a_rooms_key_is_named_and_can_be_ignored(tmp_path):
    room(tmp_path / "room.tmx", CROSS, properties(weight="heavy"))
    assert "room.tmx: room.room: the property 'weight'" in refusal(tmp_path)
    assert read_as(recipe(tmp_path, "[mapping.properties]\nweight = 'ignore'")) == CROSS_READ


def test_rooms_need_one_tile_size_and_square_tiles_to_turn(tmp_path):
    room(tmp_path / "room.tmx", size=(8, 4))
    assert "only square ones can turn" in refusal(tmp_path, "[room_defaults]\nturn = true")
    room(tmp_path / "wide.tmx", size=(16, 16))
    assert "16×16 pixels, but those of 'room' are 8×4" in refusal(tmp_path)
    assert recipe(tmp_path, "[room.wide]\nweight = 0").generate(1).rooms


def test_overrides_reach_the_mapping_and_workers_get_the_same_level(tmp_path):
    room(tmp_path / "room.tmx", CROSS, objects(box(1, "rat", 1, 1)))
    loaded = recipe(tmp_path)
    assert read_as(loaded.overridden({"mapping.objects.rat": "m"}))[1] == "#m....#"
    assert pickle.loads(pickle.dumps(loaded)).generate(3) == loaded.generate(3)


def test_an_included_recipe_brings_its_mapping(tmp_path):
    room(tmp_path / "kit" / "room.tmx", CROSS, layers=[layer("Mauern", CROSS, "#")])
    (tmp_path / "kit" / "kit.toml").write_text(
        "include = ['*.tmx']\n[mapping.layers]\nMauern = '#'"
    )
    assert read_as(recipe(tmp_path, include="kit/kit.toml")) == CROSS_READ


def test_the_edgar_rooms_make_a_level_with_no_mapping(shared, tmp_path):
    loaded = recipe(
        tmp_path,
        "[room_defaults]\nmirror = true",
        include=f"{shared.as_posix()}/samples/tiled/edgar_godot/*.tmj",
    )
    basic, limit = loaded.stages[0].kit.templates
    assert [(str(door.side), door.y, door.width) for door in basic.doors] == [
        ("east", 2, 4),
        ("west", 10, 4),
    ]
    assert [(str(door.side), door.width) for door in limit.doors] == [("west", 4)]
    assert latchwork.check(loaded.generate(1))


def test_a_property_or_region_that_only_shares_a_name_with_ours_does_no_harm(tmp_path):
    region = objects(box(1, "Floor", 0, 0, 7, 5))
    assert read(tmp_path, CROSS, region, properties(doors="NSEW")) == CROSS_READ
    assert "the property 'doors' is not used" in warnings(tmp_path)


def test_a_passage_behind_an_inner_door_is_not_taken_for_the_outside(tmp_path):
    text = """
        #########
        #..#....#
        #.....#.#
        #..#..#.#
        #######.#
    """
    assert read(tmp_path, text, objects(box(1, "door", 3, 2))) == [*rows(text)[:-1], "#######+#"]


def test_an_arena_takes_drawn_blocks_whole(tmp_path):
    block = "....\n.##.\n....\n...."
    room(tmp_path / "room.tmx", block)
    (tmp_path / "arena.toml").write_text("include = ['room.tmx']\n[arena]")
    assert read_as(latchwork.load(tmp_path / "arena.toml")) == rows(block)


def test_an_arena_whose_blocks_have_no_known_wall_says_what_they_hold(tmp_path):
    (tmp_path / "arena.toml").write_text("include = ['room.tmx']\n[arena]")
    block = "....\n.##.\n....\n...."
    walls = layer("Mauern", block, "#")
    room(tmp_path / "room.tmx", block, layers=[walls])
    with pytest.raises(BadInput, match="layers: 'Mauern'"):
        latchwork.load(tmp_path / "arena.toml")
    room(tmp_path / "room.tmx", block, layers=[layer("Ground", block, "."), walls])
    assert "'Mauern'" in latchwork.load(tmp_path / "arena.toml").faults[0].message


@pytest.mark.parametrize(("sea", "ashore"), [("", "."), ('visible="0"', "~")])
def test_ground_covers_the_sea_beneath_it_unless_that_is_a_hidden_rule(tmp_path, sea, ashore):
    land = BOX.replace("#.....#", "#...__#", 1)
    layers = [layer("Walls", BOX, "#"), layer("Water", BOX, ".", sea), layer("Ground", land)]
    assert read(tmp_path, BOX, layers=layers)[1] == f"#{ashore * 3}~~#"


def test_a_door_that_names_its_key_or_switch_is_still_a_door(tmp_path):
    marks = objects(
        box(1, "Door", 3, 0, inside=properties(item="Brass key")),
        box(2, "Door", 3, 4, inside=properties(switch="1")),
    )
    assert read(tmp_path, BOX, marks)[::4] == ["###+###"] * 2


@pytest.mark.parametrize("said", [{"way": "up"}, {"switch": "1"}, {"needs": "Red Key"}])
def test_a_property_that_is_no_legend_entry_is_named_with_a_way_out(tmp_path, said):
    room(tmp_path / "room.tmx", CROSS, objects(box(1, "Sign", 2, 2, inside=properties(**said))))
    message, [key] = refusal(tmp_path), said
    assert all(part in message for part in ("room.tmx", key, 'mapping.objects."Sign" = "ignore"'))
    assert read_as(recipe(tmp_path, '[mapping.objects]\nSign = "ignore"')) == CROSS_READ


def test_huge_tiles_are_past_the_limit(tmp_path):
    room(tmp_path / "room.tmx", tilesets={1: tileset(tmp_path)}, size=(2048, 2048))
    assert "limit" in refusal(tmp_path)


def test_a_polygon_of_endless_corners_is_past_the_limit(tmp_path):
    corners = " ".join(f"{n % 3},{n % 2 * 4000}" for n in range(9000))
    zigzag = objects(f'<object id="1" type="wall"><polygon points="{corners}"/></object>')
    room(tmp_path / "room.tmx", "#\n" * 500, zigzag)
    assert "limit" in refusal(tmp_path)


def test_properties_spell_out_firm_terrain(tmp_path):
    crack = box(1, "Crack", 2, 2, inside=properties(needs="bomb", firm=True))
    pond = box(2, "Pond", 3, 2, inside=properties(needs="fins"))
    ice = box(3, "ice", 4, 2, inside=properties(firm=True))
    room(tmp_path / "room.tmx", CROSS, objects(crack, pond, ice))
    keys = "[legend]\ni = { terrain = 'ice', needs = 'torch' }"
    [stage] = recipe(tmp_path, keys).stages
    drawn = (stage.settings.legend[char] for char in read_as(recipe(tmp_path, keys))[2][2:5])
    assert [(symbol.terrain, symbol.firm) for symbol in drawn] == [
        ("Crack", True),
        ("Pond", False),
        ("ice", True),
    ]


def test_walls_on_an_offset_layer_count_where_they_are_drawn(tmp_path):
    corridor = "#######\n#.....#\n#######"
    bar = layer("Blocks", "___#___\n_______\n_______", attributes=f'offsety="{SIZE}"')
    ends = objects(box(1, "start", 1, 1), box(2, "goal", 5, 1))
    assert latchwork.check(room(tmp_path / "room.tmx", corridor, bar, ends)).finishable is False
    assert "'Blocks' is offset by more than half a tile" in refusal(tmp_path)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("[mapping.layers]\nWalls = '#'\nwalls = '.'", "'Walls' is the same name"),
        ("[mapping.properties]\nBiome = 'tags'\nbiome = 'role'", "'Biome' is the same name"),
        ("[art]\ntileset = 'wang.tsx'\ncolours = { wall = 'c' }", "art: it paints text rooms"),
    ],
)
def test_a_key_that_cannot_hold_is_refused(tmp_path, keys, message):
    room(tmp_path / "room.tmx")
    tileset(tmp_path, "wang", RICH_TILES)
    assert message in refusal(tmp_path, keys)


def test_gaps_need_outlines(tmp_path):
    room(tmp_path / "room.tmx", "....\n.##.\n....\n....")
    (tmp_path / "arena.toml").write_text("include = ['room.tmx']\nmapping.gaps = 'walls'\n[arena]")
    with pytest.raises(BadInput, match="an arena's blocks have no outline"):
        latchwork.load(tmp_path / "arena.toml")


def test_a_mapped_property_that_no_room_has_is_pointed_out(tmp_path):
    room(tmp_path / "room.tmx", CROSS, properties(biome="ice"))
    assert "did you mean 'biome'" in warnings(tmp_path, "[mapping.properties]\nbiomes = 'tags'")
