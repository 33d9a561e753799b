import json
from pathlib import Path

import numpy as np
import pytest

from latchwork import BadInput, check, load, save
from latchwork.art.rendering import draw
from latchwork.formats import godot
from latchwork.formats.editors import read_drawings
from latchwork.formats.level_art import level_art
from latchwork.movement.terrain import OUTSIDE
from tests.formats.godot.room_scenes import (
    CROSS,
    DOORS,
    at,
    layer,
    node,
    recipe_of,
    rectangle,
    scene,
    write_project,
    write_rooms,
)
from tests.godot.engine import ROOT, run_in_godot

TURNING = "[room_defaults]\nturn = true\nmirror = true\n[grow]\ncore_rooms = 9\n"
MIXED = f'''{TURNING}[legend]
"1" = {{ chunk = "nook" }}
[room.text]
map = """\n##+##\n#...#\n+...+\n#...#\n##+##"""
[room.patched]
min = 2
[[chunk.nook]]
map = "#.\\n.."
'''


def write_chunks(folder):
    patch = node("Nook", "Area2D", position="Vector2(32, 32)")
    patch += node("Shape", "CollisionShape2D", "Nook", shape='SubResource("r")')
    rooms = {
        "patched": scene(layer("Tiles", CROSS), patch, resources=rectangle("r", 32, 32)),
        "rock": scene(layer("T", ".#\n.."), root=node("R", parent="", metadata__chunk='"nook"')),
    }
    write_project(folder, rooms)


PROBE = """extends "res://testing/probe.gd"
func run() -> void:
	for name: String in %s:
		var level: Node2D = load("res://levels/%%s.tscn" %% name).instantiate()
		add_child(level)
		await get_tree().physics_frame
		await get_tree().physics_frame
		var terrain: TileMapLayer = level.get_node("Terrain")
		var found := {"solid": [], "sealed": [], "shut": []}
		var query := PhysicsPointQueryParameters2D.new()
		for cell in terrain.get_used_cells():
			query.position = terrain.map_to_local(cell) + Vector2(1, 2)
			if get_world_2d().direct_space_state.intersect_point(query):
				found.solid.append(cell)
		for group: String in ["own_Start", "own_Goal", "mark"]:
			found[group] = []
			for mark: Node2D in get_tree().get_nodes_in_group(group):
				var cell := terrain.local_to_map(mark.global_position)
				found["sealed" if mark.has_meta("sealed") else group].append(cell)
		report(name, found)
		var size := terrain.get_used_rect().end * 16
		remove_child(level)
		await picture(name, level, size)
"""


def cells(found):
    return {tuple(cell) for cell in found}


def test_in_godot_a_level_has_the_proven_collision_its_nodes_and_its_picture(tmp_path):
    write_rooms(tmp_path)
    levels = {f"own{seed}": recipe_of(tmp_path, TURNING).generate(seed) for seed in range(4)}
    write_chunks(tmp_path)
    levels |= {f"mixed{seed}": recipe_of(tmp_path, MIXED).generate(seed) for seed in range(3)}
    for name, level in levels.items():
        save(level, tmp_path / f"levels/{name}.tscn")
    rooms = [room for level in levels.values() for room in level.rooms]
    assert len({(room.mirror, room.turn) for room in rooms}) == 8
    assert len({room.template for room in rooms}) == 7
    assert {chunk.number for level in levels.values() for chunk in level.chunks} == {0, 1}

    run = run_in_godot(tmp_path, PROBE % json.dumps(list(levels)))

    for name, level in levels.items():
        found = {key: cells(each) for key, each in run.reports[name].items()}
        walls = np.argwhere(~level.walkable & (level.tiles != OUTSIDE))[:, ::-1].tolist()
        assert found["solid"] == cells(walls), name
        assert found["sealed"] <= found["solid"]
        assert found["mark"] <= {tile for door in level.doors for tile in door.tiles}
        for end, group in (level.start, "own_Start"), (level.goal, "own_Goal"):
            is_drawn = level.rooms[end.room].template in ("shut", "heir")
            assert found[group] == ({(end.x, end.y)} if is_drawn else set()), name
    for name, level in levels.items():
        theirs = np.array(run.picture(name).convert("RGB"))
        ours = np.array(draw(level_art(level)).convert("RGBA"))
        # Where two rooms share a wall, either may lie on top.
        shared = np.zeros(level.tiles.shape, int)
        for room in level.rooms:
            shared[room.y : room.y + room.height, room.x : room.x + room.width] += 1
        alone = (shared == 1).repeat(16, 0).repeat(16, 1) & (ours[..., 3] == 255)
        assert (theirs[alone] == ours[alone][:, :3]).all(), name


def test_a_level_names_the_scenes_and_holds_none_of_their_tiles(tmp_path):
    write_project(tmp_path, {"cross": scene(layer("Tiles", CROSS))})
    level = recipe_of(tmp_path).generate(1)
    save(level, tmp_path / "level.tscn")
    text = (tmp_path / "level.tscn").read_text()
    assert text.count("instance=ExtResource") == len(level.rooms)
    assert '"res://rooms/cross.tscn"' in text
    assert text.count('type="TileMapLayer"') == 1


def test_level_json_says_which_cells_to_seal_and_is_read_back(tmp_path):
    write_project(tmp_path, {"cross": scene(layer("Tiles", CROSS, (10, 20)))})
    level = recipe_of(tmp_path).generate(1)
    save(level, tmp_path / "level.json")
    scenes = json.loads((tmp_path / "level.json").read_text())["scenes"]
    assert scenes["bare"] == scenes["without_collision"] == []
    for room, placed in zip(level.rooms, scenes["placed"], strict=True):
        assert placed["transform"] == [1, 0, 0, 1, (room.x - 10) * 16, (room.y - 20) * 16]
        sealed = [(x, y) for x, y in DOORS.values() if not level.walkable[room.y + y, room.x + x]]
        changed = placed["changes"].get("cells", {"Tiles": []})["Tiles"]
        assert cells(changed) == {(x + 10, y + 20, 3, 1, 0, 0) for x, y in sealed}
    assert load(tmp_path / "level.json") == level


def test_the_other_writers_copy_the_tiles_or_refuse(tmp_path):
    write_rooms(tmp_path)
    level = recipe_of(tmp_path, TURNING).generate(1)
    for ending in "png", "svg", "tmx", "tmj", "txt":
        save(level, tmp_path / f"level.{ending}")
    [written] = read_drawings(tmp_path / "level.tmx")
    assert tmp_path / "art/tiles.png" in written.sources
    assert check(tmp_path / "level.tmx")
    with pytest.raises(BadInput, match=r"\.tscn"):
        save(level, tmp_path / "level.ldtk")


def test_the_add_on_changes_scenes_with_the_same_script():
    theirs = ROOT / "godot/addons/latchwork/placed_scene.gd"
    assert theirs.read_text() == Path(godot.__file__).with_name(theirs.name).read_text()


PLACED_PROBE = """extends "res://testing/probe.gd"
func run() -> void:
	var level: Node = load("res://levels/level.tscn").instantiate()
	add_child(level)
	var found := []
	for own: Node2D in get_tree().get_nodes_in_group("spawned"):
		var cell := (own.global_position / 16).floor()
		found.append([own.get_meta("item", own.get_meta("spends", "rat")), cell.x, cell.y])
	report("found", found)
"""


def test_in_godot_what_a_level_placed_is_an_instance_of_the_designers_scene(tmp_path):
    def part(name, **values):
        return scene(root=node(name, parent="", heading='groups=["spawned"]', **values))

    def instance(name, x, y, **values):
        used = f'instance=ExtResource("{name}")'
        return node(name.title(), None, heading=used, position=at(x, y), **values)

    parts = {
        "item": part("Item"),
        "rat": part("Rat"),
        "door": part("Door", metadata__spends='"key"'),
    }
    things = instance("item", 1, 1, metadata__item='"coin"'), instance("rat", 5, 5)
    rooms = {
        "hall": scene(layer("Tiles", CROSS), *things, uses=parts),
        "vault": scene(layer("Tiles", CROSS), instance("door", 3, 0), uses=parts),
    }
    write_project(tmp_path, rooms, parts)
    keys = "[progression]\nkeys = 2\n[populate]\nmobs.rat = 2\n[mapping.objects]\nrat = 'm'"
    level = recipe_of(tmp_path, f"{TURNING}{keys}\n[room.vault]\nrole = 'unused'").generate(1)
    save(level, tmp_path / "levels/level.tscn")
    wanted = [[own.name, own.x, own.y] for own in level.entities if own.kind in ("item", "mob")]
    wanted += ([door.spends, *door.tiles[0]] for door in level.doors if door.spends)
    assert sorted(run_in_godot(tmp_path, PLACED_PROBE).reports["found"]) == sorted(wanted)
