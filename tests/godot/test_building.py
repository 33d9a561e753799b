"""The add-on builds levels from each source in real Godot, and answers as Python does."""

import json
import re
import shlex
import subprocess
import sys
from functools import cache
from itertools import product

import pytest
from msgspec import structs

import latchwork
from latchwork.geometry import points
from latchwork.movement.terrain import FLOOR, WALL, solid_in
from latchwork.serving import LevelServer
from tests.formats.godot.room_scenes import recipe_of, write_rooms
from tests.formats.godot.test_placed_scenes import MIXED, write_chunks
from tests.godot.engine import HERE, ROOT, run_in_godot
from tests.godot.test_scenes import RING
from tests.pages import BLOCK
from tests.towers import tower

RECIPE = ROOT / "godot" / "demo" / "top_down.toml"
LOCKS = {"progression": {"abilities": ["lamp"], "keys": 1, "switches": 1}}
SEEDS = range(1, 5)
REQUESTS = [{"seed": 2}, {"set": {"grow.colour": 1}}, {"seed": 3}]
GAME = """[gd_scene format=3]
[sub_resource type="CircleShape2D" id="1"]
radius = 6.0
[node name="Game" type="Node2D"]
[node name="Label" type="Label" parent="."]
[node name="Player" type="CharacterBody2D" parent="."]
[node name="Shape" type="CollisionShape2D" parent="Player"]
shape = SubResource("1")
"""
THING = '[gd_scene format=3]\n[node name="Thing" type="Node2D"]\n'
REFUSED = {
    "absent.json": "there is no file res://absent.json",
    "absent.lwpack": "there is no file res://absent.lwpack",
    "cut.json": "does not hold a JSON object",
    "cut.lwpack": "res://cut.lwpack is damaged",
    "later.lwpack": "is not a pack that this add-on can read",
    "later.json": "version 3, which needs a newer add-on",
    "asked.json": "not a Latchwork level",
    "short.json": "`tiles` do not match",
    "old.json": "`latchwork convert OLD.json -o NEW.json` adds it",
    "roomless.json": "the project has no room res://rooms/absent.tscn",
}


@cache
def level():
    """It has every kind of lock, and rooms with a hole."""
    more = {"room.ring.map": RING.replace("#.......#", "#..m....#", 1), "grow.core_rooms": 16}
    more |= {"populate.mobs.weights.rat": 1}
    made = latchwork.load(RECIPE, overrides=LOCKS | more).generate(1)
    first, *others = made.doors
    first = structs.replace(first, forward="lamp or (gem >= 2 and not red)", back="never")
    return structs.replace(made, doors=(first, *others))


def holdings():
    counts = product((0, 1), (0, 1), (0, 1), (1, 2))
    return [dict(zip(("lamp", "key", "red", "gem"), own, strict=True)) for own in counts]


def document(path):
    return json.loads(path.read_text("utf-8"))


def write_manual(folder):
    for language, name, text in BLOCK.findall((ROOT / "docs/engines/godot.md").read_text("utf-8")):
        if language == "gdscript":
            (folder.parent / name).write_text(text, "utf-8")
        else:
            for line in text.splitlines():
                command = [sys.executable, "-m", *shlex.split(line)]
                subprocess.run(command, cwd=folder.parent, check=True, capture_output=True)


def write_faulty_files(folder):
    whole, pack = document(folder / "level.json"), (folder / "compact.lwpack").read_bytes()
    changes = {
        "later": {"version": 3},
        "short": {"tiles": whole["tiles"][1:]},
        "old": {"requirements": {}},
        "roomless": {"scenes": {"placed": [{"scene": "rooms/absent.tscn"}]}},
    }
    for name, change in changes.items():
        (folder / f"{name}.json").write_text(json.dumps(whole | change))
    (folder / "cut.json").write_text(json.dumps(whole)[:-9])
    (folder / "cut.lwpack").write_bytes(pack[:-9])
    (folder / "later.lwpack").write_bytes(pack.replace(b"LWPACK1", b"LWPACK2"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("building") / "game").mkdir()
    write_manual(folder)
    for name, own in {"level.json": level(), "tower.json": tower(), "tower.tscn": tower()}.items():
        latchwork.save(own, folder / name)
    for name in "compact.lwpack", "pack":
        latchwork.make_pack(latchwork.load(RECIPE), SEEDS, folder / name, jobs=1)
    write_faulty_files(folder)
    write_rooms(folder)
    write_chunks(folder)
    latchwork.make_pack(recipe_of(folder, MIXED), range(1, 2), folder / "scenes.lwpack", jobs=1)
    answers = (LevelServer(RECIPE).answer(json.dumps(request)) for request in REQUESTS)
    (folder / "answers.txt").write_bytes(b"".join(answer + b"\n" for answer in answers))
    packs = product(("compact.lwpack", "pack", "pack/index.json"), (*SEEDS, 99, -1))
    sources = [*packs, *((name, 1) for name in ("level.json", *REFUSED))]
    asked = {"sources": sources, "holdings": holdings(), "requests": [*REQUESTS, {}]}
    texts = {"game.tscn": GAME, "mob.tscn": THING, "key.tscn": THING, "stderr.txt": "no recipe"}
    for name, text in (texts | {"asked.json": json.dumps(asked)}).items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def found(folder):
    return run_in_godot(folder, (HERE / "building.gd").read_text("utf-8")).reports


def tiles(pairs):
    return set(map(tuple, pairs))


def test_a_level_file_is_read_whole(found, folder):
    assert found["level.json 1"] == document(folder / "level.json")


@pytest.mark.parametrize("pack", ["compact.lwpack", "pack", "pack/index.json"])
def test_a_pack_gives_each_of_its_levels_and_no_other(found, folder, pack):
    levels = [document(folder / "pack" / f"{seed}.json") for seed in SEEDS]
    assert [found[f"{pack} {seed}"] for seed in found["seeds"]] == levels
    assert found[f"{pack} -1"] in levels
    assert found[f"{pack} 99"] == f"res://{pack} has no level with seed 99"


@pytest.mark.parametrize("name", REFUSED)
def test_a_faulty_file_is_refused_with_the_reason(found, name):
    assert REFUSED[name] in found[f"{name} 1"]


def test_doors_are_passable_exactly_when_python_says_so(found):
    assert found["passable"] == [
        [door.passable(held), door.passable(held, forward=False)]
        for held in holdings()
        for door in level().doors
    ]


def test_each_tile_is_in_the_room_that_python_gives(found):
    assert any(room.outline for room in level().rooms)
    assert found["rooms"] == level().room_ids.ravel().tolist()


def test_exactly_the_solid_tiles_collide(found):
    solid = solid_in(level().tiles, level().terrain) & (level().tiles > 0)
    assert tiles(found["colliding"]) == set(points(solid))


def test_the_designers_scenes_are_spawned_by_name_or_kind(found):
    for kind, scene_of in ("mob", lambda _: "mob"), ("item", {"key": "key"}.get):
        entities = [entity for entity in level().entities if entity.kind == kind]
        scenes = [f"res://{scene_of(e.name)}.tscn" if scene_of(e.name) else "" for e in entities]
        assert any(scenes)
        assert found[kind] == [
            [scene, [e.x * 16 + 8, e.y * 16 + 8], e.name]
            for scene, e in zip(scenes, entities, strict=True)
        ]
    locked = [not (door.passable() and door.passable(forward=False)) for door in level().doors]
    assert all(bool(n[0]) for n, is_locked in zip(found["door"], locked, strict=True) if is_locked)
    assert not all(scene for scene, *_ in found["door"])


def test_the_designers_tile_set_paints_terrain_by_name(found):
    first, second, floor = map(tiles, found["art"]["cells"])
    assert first and second and first | second == set(points(tower().tiles == WALL))
    assert floor == set(points(tower().tiles == FLOOR))
    assert found["art"]["tile_size"] == [8, 8]


def test_rooms_that_are_scenes_are_instanced_with_their_doors_opened_and_sealed(found, folder):
    made, built = latchwork.load_level(folder / "scenes.lwpack", seed=1), found["instanced"]
    scenes = [f"res://rooms/{room.template}.tscn" for room in made.rooms if room.template != "text"]
    assert built["scenes"][: len(scenes)] == scenes
    assert tiles(built["solid"]) == set(points(~made.walkable & (made.tiles > 0)))
    middles = {(r.x + 2, r.y + 2): r.template for r in made.rooms if r.template != "patched"}
    assert {middles[tile] for tile in tiles(built["drawn"]) & set(middles)} == {"text"}


def test_a_servers_answers_are_built_in_order_until_it_ends(found, folder):
    first, error, second, ended = found["served"]["answers"]
    assert [first, second] == [document(folder / "pack" / f"{seed}.json") for seed in (2, 3)]
    assert "colour" in error
    assert ended == "`serve` has ended: no recipe"


def test_the_server_understands_requests_as_godot_writes_them(found, folder):
    answers = [LevelServer(RECIPE).answer(line) for line in found["served"]["sent"][:-1]]
    assert answers == (folder / "answers.txt").read_bytes().splitlines()


def test_the_manuals_scripts_work(found, folder):
    crypt = latchwork.load("crypt")
    locked = crypt.overridden({"progression.keys": 2})
    seven, chosen = locked.generate(7), locked.generate(found["playing"]["seed"])
    assert found["first"]["mobs"] == sum(entity.kind == "mob" for entity in seven.entities)
    assert found["chase"]["player"] > 0 and found["chase"]["mob"] < 80
    for script, own in ("playing", chosen), ("exported", crypt.generate(7)):
        assert found[script]["player"] == [own.start.x * 16 + 8, own.start.y * 16 + 8]
    assert found["playing"]["label"] == chosen.rooms[chosen.start.room].template
    assert found["playing"]["goes_on"]
    assert found["exported"]["portal"] == [33.5, 2.5]
    assert re.fullmatch("|could not start `latchwork serve crypt`", found["serving"]["label"])
