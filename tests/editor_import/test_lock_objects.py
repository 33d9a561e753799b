"""Locks, keys and buttons that are drawn as objects are in the proof."""

import json
from textwrap import dedent

import pytest

import latchwork
from latchwork.errors import BadInput
from tests.formats.ldtk import dungeon
from tests.formats.ldtk.dungeon import MAPPING, entity
from tests.tiled_files import CROSS, box, objects, properties, read_as, recipe, room

HALLWAY = """
    #########
    #...#...#
    #.......#
    #...#...#
    #########
"""
VAULT = """
    ###.#####
    #.....#.#
    ........#
    #.....#.#
    ###.#####
"""
ENDS = box(1, "start", 1, 1), box(2, "goal", 7, 1)
NESTED_LOCK = f"""<properties><property name="lock" type="class" propertytype="Lock">
{properties(key="key")}</property></properties>"""
LAYOUTS = {
    "grow": "[grow]\ncore_rooms = 6",
    "grid": "[grid]\nsize = [3, 3]\nrooms = 6",
    "graph": "[graph]\nrooms = 6",
}


def thing(id, kind, x, y, **values):
    return box(id, kind, x, y, inside=properties(**values))


def checked(path, rules=""):
    (path.parent / "rules.toml").write_text(dedent(rules))
    return latchwork.check(path, legend=path.parent / "rules.toml")


def hallway(folder, *things, rules=""):
    return checked(room(folder / "map.tmx", HALLWAY, objects(*ENDS, *things)), rules)


def loaded(folder, text, include="*.tmx"):
    (folder / "recipe.toml").write_text(f'include = ["{include}"]\n{dedent(text)}')
    return latchwork.load(folder / "recipe.toml")


@pytest.mark.parametrize("kind", ["door", "LockedDoor", "Gate", "Forcefield"])
@pytest.mark.parametrize("key", ["needs", "spends"])
def test_a_map_is_won_only_if_the_key_lies_before_its_lock(tmp_path, kind, key):
    lock = thing(3, kind, 4, 2, **{key: "key"})
    assert hallway(tmp_path, lock, thing(4, "", 2, 3, item="key"))
    assert not hallway(tmp_path, lock, thing(4, "", 6, 3, item="key"))


def test_a_key_that_is_spent_opens_one_lock_and_one_that_is_needed_any(tmp_path):
    for key, is_won in ("spends", False), ("needs", True):
        locks = thing(3, "door", 4, 2, **{key: "key"}), thing(5, "door", 7, 1, **{key: "key"})
        ends = box(1, "start", 1, 1), box(2, "goal", 7, 3)
        text = "#########\n#...#...#\n#.....#.#\n#...#.#.#\n#########"
        things = objects(*ends, *locks, thing(4, "", 2, 3, item="key"))
        assert bool(checked(room(tmp_path / "map.tmx", text, things))) is is_won


def test_a_lock_may_be_the_default_of_its_class_unless_the_door_empties_it(tmp_path):
    members = [{"name": "spends", "type": "string", "value": "key"}]
    classes = {"propertyTypes": [{"name": "Door", "members": members}]}
    (tmp_path / "game.tiled-project").write_text(json.dumps(classes))
    assert not hallway(tmp_path, box(3, "Door", 4, 2))
    assert hallway(tmp_path, thing(3, "Door", 4, 2, spends=""))


@pytest.mark.parametrize(
    ("value", "item"), [(True, "key"), (2, "key_2"), ("Gold Key", "gold"), ("KEY", "key")]
)
def test_a_mapped_property_may_be_a_flag_a_number_or_a_name(tmp_path, value, item):
    rules = '[mapping]\nproperties.lock = "spends"\nnames."gold key" = "gold"'
    lock = thing(3, "door", 4, 2, lock=value)
    assert not hallway(tmp_path, lock, rules=rules)
    assert hallway(tmp_path, lock, rules=f'has = ["{item}"]\n{rules}')


@pytest.mark.parametrize("value", [False, 0, "", "None"])
def test_an_empty_property_locks_nothing(tmp_path, value):
    report = hallway(
        tmp_path, thing(3, "door", 4, 2, lock=value), rules="mapping.properties.lock = 'needs'"
    )
    assert report and not report.faults


def test_an_exit_that_is_locked_is_still_the_goal(tmp_path):
    things = objects(ENDS[0], thing(2, "Exit", 7, 1, spends="key"))
    assert not checked(room(tmp_path / "map.tmx", HALLWAY, things))
    assert checked(tmp_path / "map.tmx", "has = ['key']")


def test_a_door_may_refer_to_the_lever_that_opens_it_even_on_a_wall(tmp_path):
    refers = '<properties><property name="needs" type="object" value="4"/></properties>'
    door = box(3, "door", 4, 2, inside=refers)
    assert hallway(tmp_path, door, box(4, "Lever", 2, 0))
    assert not hallway(tmp_path, door, box(4, "Lever", 6, 0))


@pytest.mark.parametrize(
    ("requires", "has", "is_won"),
    [([], [], True), (["Bow", "Hook"], ["bow"], False), (["Bow", "Hook"], ["bow", "hook"], True)],
)
def test_a_door_needs_all_of_an_array_of_enum_values(tmp_path, requires, has, is_won):
    things = entity("Door", 4, 2, requires=requires), entity("Goal", 7, 1)
    path = dungeon.saved(tmp_path / "map.ldtk", Map=(HALLWAY.replace("#.", "#@", 1), *things))
    assert bool(checked(path, f"has = {has}\n{MAPPING}")) is is_won


def test_a_lock_cannot_spend_two_things(tmp_path):
    things = entity("Door", 4, 2, requires=["Bow", "Hook"]), entity("Goal", 7, 1)
    path = dungeon.saved(tmp_path / "map.ldtk", Map=(HALLWAY.replace("#.", "#@", 1), *things))
    with pytest.raises(BadInput, match="has Bow, Hook; map its field to `needs`"):
        checked(path, "mapping.properties.requires = 'spends'")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_lock_on_an_outline_or_inside_gets_a_key_in_every_layout(tmp_path, layout):
    room(tmp_path / "hall.tmx", CROSS, objects(thing(1, "door", 6, 2, spends="key")))
    inner = CROSS.replace("#.....#\n    .......", "#.#...#\n    .......")
    room(tmp_path / "shrine.tmx", inner, objects(thing(1, "door", 1, 1, spends="coin")))
    made, locked = loaded(tmp_path, LAYOUTS[layout]), set()
    for seed in range(1, 5):
        level = made.generate(seed)
        names = [own.name for own in level.entities]
        assert names.count("key") == sum(door.spends == "key" for door in level.doors)
        assert names.count("coin") == sum(own.template == "shrine" for own in level.rooms)
        assert latchwork.check(level)
        locked.update(names)
    assert locked >= {"key", "coin"}


def test_a_lock_in_an_arenas_block_gets_a_key(tmp_path):
    block = "......\n.###..\n.#.#..\n.#.#..\n......\n......"
    room(tmp_path / "block.tmx", block, objects(thing(1, "door", 2, 3, spends="key")))
    room(tmp_path / "home.tmx", block.replace("#", "."), objects(box(1, "start", 2, 2)))
    level = loaded(tmp_path, "[arena]\nblocks = [2, 2]\n[room.home]\nrole = 'spawn'").generate(1)
    assert [own.name for own in level.entities].count("key") == 3


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_button_opens_only_the_door_of_its_own_use_of_a_room(tmp_path, seed):
    door = entity("Door", 6, 3)
    dungeon.saved(
        tmp_path / "rooms.ldtk",
        Hall=(dungeon.projects.CROSS, door, entity("Button", 4, 1, targets=[door])),
    )
    level = recipe(tmp_path, MAPPING, rooms=7, include="*.ldtk").generate(seed)
    buttons = {own.name: own.room for own in level.entities if own.kind == "switch"}
    assert len(buttons) == len(level.rooms)
    locked = [door for door in level.doors if door.forward != "always"]
    for door in locked:
        west = min(door.rooms, key=lambda number: level.rooms[number].x)
        assert buttons[door.forward] == west and level.start.x < door.tiles[0][0]
    assert latchwork.check(level)


def pasted(warning):
    return dedent(warning.partition("\n\n")[2])


def test_a_lock_that_is_not_mapped_is_reported_with_a_mapping_that_works(tmp_path, command):
    door = entity("Door", 6, 2, lockedWith="GoldKey")
    dungeon.saved(
        tmp_path / "rooms.ldtk", Vault=(VAULT, door, entity("Item", 1, 1, type="GoldKey"))
    )
    [warning] = (
        recipe(tmp_path, "[room_defaults]\nmirror = true", include="*.ldtk").generate(1).warnings
    )
    assert (
        pasted(warning)
        == '[mapping.properties]\n"Door.lockedWith" = "spends"\n"Item.type" = "item"'
    )
    *_, messages = command("generate", "recipe.toml", "--seed", "1")
    assert "'Door' in Vault may be locked" in messages
    level = recipe(tmp_path, pasted(warning), include="*.ldtk").generate(1)
    assert level.consumable == ("GoldKey",) and not level.warnings
    ignored = recipe(tmp_path, pasted(warning).replace("spends", "ignore"), include="*.ldtk")
    assert not ignored.generate(1).warnings


@pytest.mark.parametrize(
    "lock",
    [
        box(3, "LockedDoor", 4, 2),
        thing(3, "door", 4, 2, locked=True),
        thing(3, "Door", 4, 2, key="key"),
        box(3, "KeyDoor", 4, 2),
        box(3, "door", 4, 2, name="locked"),
        thing(3, "", 4, 2, lockedWith="key"),
        thing(3, "Door", 4, 2, item="key"),
        thing(3, "Boulder", 4, 2, requiresKey=True),
        box(3, "Door", 4, 2, inside=NESTED_LOCK),
    ],
)
def test_a_hand_made_map_is_warned_of_a_lock_that_is_not_mapped(tmp_path, lock):
    [warning] = hallway(tmp_path, lock, box(4, "Key", 6, 3)).faults
    rules = pasted(warning.message)
    assert not hallway(tmp_path, lock, box(4, "Key", 6, 3), rules=rules)
    assert hallway(tmp_path, lock, box(4, "Key", 2, 3), rules=rules)


def test_a_button_that_stands_on_other_terrain_still_works_once(tmp_path):
    opens = '<properties><property name="opens" type="object" value="3"/></properties>'
    things = box(3, "Door", 4, 2), box(4, "Button", 2, 2, inside=opens), box(5, "grass", 2, 2)
    report = hallway(tmp_path, *things, rules='legend."," = { terrain = "grass" }')
    assert report.sound and report.subject.map_input.once == ("Button_4_in_map",)


def test_a_thing_on_other_terrain_keeps_its_own_details_and_not_the_terrain_s(tmp_path):
    room(tmp_path / "room.tmx", CROSS, objects(box(3, "archer", 2, 2), box(4, "grass", 2, 2)))
    legend = """
        legend."," = { terrain = "grass", colour = "green", data = { sound = "rustle" } }
        legend.a = { marker = "archer", facing = "west", data = { arrows = 3 } }
    """
    level = recipe(tmp_path, top=dedent(legend)).generate(1)
    archer = next(own for own in level.entities if own.name == "archer")
    assert (archer.facing, archer.data, archer.colour) == ("west", {"arrows": 3}, None)
    assert level.terrain[level.tiles[archer.y, archer.x]].data == {"sound": "rustle"}


@pytest.mark.parametrize(
    "lock",
    [
        'progression.locks.goal = "bomb"',
        'area = [{ name = "cave", rooms = [1, 2], entry = "bomb" }]',
    ],
)
def test_a_drawn_item_is_spelt_as_the_lock_that_names_it(tmp_path, lock):
    room(tmp_path / "room.tmx", CROSS, objects(thing(3, "Item", 2, 2, item="Bomb")))
    symbols = recipe(tmp_path, top=lock).stages[0].kit.legend.symbols.values()
    assert [symbol.item for symbol in symbols if symbol.item] == ["bomb"]


@pytest.mark.parametrize("kind", ["Door", "Gate"])
def test_a_door_that_names_its_switch_is_reported_and_is_no_switch_itself(tmp_path, kind):
    door, lever = thing(3, kind, 4, 2, switch="red"), thing(4, "Lever", 6, 3, switch="red")
    [warning] = hallway(tmp_path, door, lever).faults
    assert pasted(warning.message) == f'[mapping.properties]\n"{kind}.switch" = "needs"'
    assert not hallway(tmp_path, door, lever, rules=pasted(warning.message))


@pytest.mark.parametrize(
    "harmless",
    [
        box(3, "GateKey", 2, 3),
        box(3, "LockPick", 2, 3),
        box(3, "door", 4, 2, name="north gate"),
        thing(3, "Chest", 2, 3, locked=False),
        thing(3, "Item", 2, 3, unlocks="cellar", requiredLevel=3),
    ],
)
def test_what_is_no_lock_gets_no_warning(tmp_path, harmless):
    assert not hallway(tmp_path, harmless).faults


def test_a_door_that_spends_true_spends_a_key(tmp_path):
    assert not hallway(tmp_path, thing(3, "Door", 4, 2, spends=True))
    assert hallway(tmp_path, thing(3, "Door", 4, 2, spends=True), rules="has = ['key']")


@pytest.mark.parametrize("mapping", ["", "mapping.objects.Chest = '$'"])
def test_the_item_in_a_locked_chest_is_had_only_with_its_key(tmp_path, mapping):
    things = thing(3, "Door", 4, 2, needs="bow"), thing(4, "Chest", 2, 3, item="bow", needs="key")
    assert not hallway(tmp_path, *things, rules=mapping)
    assert hallway(tmp_path, *things, thing(5, "", 3, 1, item="key"), rules=mapping)


def test_a_chest_that_may_be_locked_is_reported(tmp_path):
    things = thing(3, "Door", 4, 2, needs="bow"), thing(4, "Chest", 2, 3, item="bow", locked=True)
    [warning] = hallway(tmp_path, *things).faults
    report = hallway(tmp_path, *things, rules=pasted(warning.message))
    assert not report and "but not what it holds" in str(report)


def test_a_lock_on_the_layer_for_open_doors_is_in_the_proof(tmp_path):
    room(tmp_path / "room.tmx", CROSS, objects(thing(1, "door", 6, 2, spends="key"), name="Open"))
    assert any(door.spends for door in recipe(tmp_path).generate(1).doors)


def test_a_lock_beside_a_gap_is_inside_the_room_if_it_bars_the_way_there(tmp_path):
    lock = objects(thing(1, "door", 3, 1, spends="key"))
    room(tmp_path / "room.tmx", CROSS, lock)
    assert read_as(recipe(tmp_path))[:2] == ["###À###", "#.....#"]
    room(tmp_path / "room.tmx", "###.###\n.......\n#######", lock)
    assert read_as(recipe(tmp_path))[:2] == ["###+###", "+..À..+"]


def test_generating_warns_of_a_lock_that_lies_inside_a_wall(tmp_path):
    room(tmp_path / "hall.tmx")
    room(tmp_path / "room.tmx", VAULT, objects(thing(1, "door", 6, 1, spends="key")))
    [warning] = recipe(tmp_path).generate(1).warnings
    assert "'door' (id 1) is inside a wall, so its lock is not in the proof" in warning
