import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import latchwork
from tests import tiled_files as tiled

PIT = """
start = "gate"
goal = "throne"
nodes = ["gate", "throne", "pit"]
edges = [{ between = ["gate", "throne"] }, { from = "gate", to = "pit", needs = "NEEDS" }]
"""


@pytest.fixture
def files(command):
    Path("trap.toml").write_text(PIT.replace("NEEDS", "always"))
    Path("safe.toml").write_text("[plan]" + PIT.replace("NEEDS", "never"))
    Path("bad.json").write_text("{")
    Path("map.txt").write_text("@~G")
    Path("legend.toml").write_text('[legend]\n"~" = { terrain = "bridge" }')


def test_json_has_a_line_for_each_file_whatever_becomes_of_it(command, files):
    status, out, err = command("check", "trap.toml", "bad.json", "safe.toml", "none.txt", "--json")
    trap, bad, safe, missing = map(json.loads, out.splitlines())
    assert (trap["softlock_free"], trap["trap"]) == (False, [{"to": "pit"}])
    assert (safe["unreachable"], safe["trap"]) == (["pit"], None)
    assert safe["walkthrough"] == [{"to": "throne"}]
    assert bad["finishable"] is None and bad["error"] in err and "none.txt" in missing["error"]
    assert status == 2


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("safe.toml crypt", 0),
        ("safe.toml trap.toml", 1),
        ("map.txt", 2),
        ("map.txt --legend legend.toml", 0),
        ("trap.toml --budget 1", 3),
    ],
)
def test_the_exit_status_gives_the_outcome(command, files, arguments, status):
    assert command("check", *arguments.split())[0] == status


def test_the_plays_are_output_and_the_cause_is_a_message(command, files):
    _, out, err = command("check", "trap.toml")
    assert "A losing play:\n  1. gate > pit" in out
    assert err.startswith("trap.toml: Going to pit loses the game.")
    brief = command("check", "trap.toml", "--brief")[1]
    assert brief == "trap.toml: can be won, but the player can get stuck\n"


def test_a_saved_level_is_proven_again(command):
    command("generate", "crypt", "--seed", 3, "-o", "level.json")
    assert command("check", "level.json")[0] == 0
    level = json.loads(Path("level.json").read_text())
    level["doors"] = [door | {"forward": "never", "back": "never"} for door in level["doors"]]
    Path("level.json").write_text(json.dumps(level))
    status, out, _ = command("check", "level.json", "--json")
    assert (status, json.loads(out)["finishable"]) == (1, False)


def test_a_level_exported_to_tiled_is_proven_again(command):
    command("generate", "crypt", "--seed", 3, "-o", "level.json", "level.tmx")
    status, out, _ = command("check", "level.json", "level.tmx", "--json")
    saved, exported = map(json.loads, out.splitlines())
    assert (status, exported["walkthrough"]) == (0, saved["walkthrough"])


def test_a_play_is_drawn_on_a_map_and_on_nothing_else(command, files):
    Path("pit.txt").write_text("G@>.")
    assert command("check", "pit.txt", "-o", "pit.png")[0] == 1
    assert Path("pit.png").read_bytes().startswith(b"\x89PNG")
    assert command("check", "trap.toml", "-o", "plan.png")[0] == 2
    assert command("check", "pit.txt", "-o", "pit.txt")[0] == 2
    assert Path("pit.txt").read_text() == "G@>." and not Path("plan.png").exists()


def test_a_name_that_the_outputs_encoding_lacks_is_escaped(tmp_path):
    plan = {"start": "s", "goal": "城", "nodes": ["s", "城"], "edges": [{"from": "s", "to": "城"}]}
    (tmp_path / "p.json").write_text(json.dumps(plan))
    line = [sys.executable, "-m", "latchwork", "check", tmp_path / "p.json"]
    ran = subprocess.run(line, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (ran.returncode, ran.stderr) == (0, b"")
    assert rb"s > \u57ce" in ran.stdout


def test_set_changes_the_recipe_that_is_checked(command):
    status, _, err = command("check", "crypt", "--set", "grow.core_rooms=0")
    assert status == 2 and "grow.core_rooms" in err


@pytest.mark.parametrize("file", ["map.txt", "safe.toml", "bad.json"])
def test_set_is_refused_for_what_is_no_recipe(command, files, file):
    status, _, err = command("check", file, "--set", "has=[]")
    assert status == 2 and "--set is for recipes" in err


@pytest.mark.parametrize("checked", ["level.json", "level.tmx", "map.txt --legend recipe.toml"])
def test_a_picture_never_replaces_the_art_behind_what_is_checked(command, tmp_path, checked):
    tiled.room(tmp_path / "room.tmx")
    level, art = tiled.recipe(tmp_path).generate(1), Path("stone.png").read_bytes()
    for name in "level.json", "level.tmx":
        latchwork.save(level, name)
    Path("map.txt").write_text("@.G")
    status, _, err = command("check", *checked.split(), "-o", "stone.png")
    assert (status, Path("stone.png").read_bytes()) == (2, art) and "not overwritten" in err


def test_nor_does_a_sheet_of_a_recipes_rooms(command, tmp_path):
    tiled.room(tmp_path / "room.tmx", "#####\n.....\n.....\n#####")
    tiled.recipe(tmp_path, top="movement.view = 'side'")
    status, _, err = command("check", "recipe.toml", "-o", "stone.png")
    assert status == 2 and "not overwritten" in err


def test_all_the_json_of_a_pack_can_be_checked(command):
    command("generate", "arena", "--seeds", "1..2", "--pack", "pack")
    status, out, _ = command("check", *sorted(Path("pack").glob("*.json")), "--brief")
    assert status == 0 and len(out.splitlines()) == 3


@pytest.mark.parametrize(
    ("file", "words"),
    [("room.txt", "check the recipe that includes it"), ("stone.tsx", "and no .tsx file")],
)
def test_what_is_no_map_gets_a_list_of_what_can_be_checked(command, tmp_path, file, words):
    Path("room.txt").write_text("#+#\n#.#\n###")
    tiled.tileset(tmp_path)
    status, _, err = command("check", file)
    assert status == 2 and words in err
