"""For each reader: sound input, how to damage it, and all that a user then does with it.

A trial is a function of a `Damager` and an empty folder. It may raise only our own errors.
"""

import json
import shutil
from contextlib import suppress
from pathlib import Path

import numpy as np

import latchwork
from latchwork import LatchworkError, Recipe
from latchwork.filters.language import Filter
from latchwork.formats import ENDINGS, EXAMPLES
from latchwork.formats.compact_pack import CompactPack, PackBlock, compressed, pack_content
from latchwork.logic.requirements import parse
from latchwork.serving import LevelServer
from tests import tiled_files as tiled
from tests.art.aseprite_files import rich_sprite
from tests.formats.godot import room_scenes
from tests.formats.ldtk import projects
from tests.fuzzing import damage
from tests.kits import box

STORED = Path(__file__).parents[1] / "released" / "files" / "large_level.json"
ROOMS = {"hall": box(middle="m", tags=["t"], weight=1, min=0, max=9, depth=[0, 9], turn=False)}
PLAN = {
    "start": "a",
    "goal": "c",
    "consumable": ["key"],
    "switches": ["red"],
    "nodes": ["a", {"id": "b", "gives": ["key", "bow"], "toggles": "red", "tags": ["t"]}, "c"],
    "edges": [
        {"between": ["a", "b"]},
        {"from": "b", "to": "c", "needs": "bow and red", "spends": "key", "door": "d"},
    ],
}
COMMON = {
    "room": ROOMS,
    "room_defaults": {"mirror": True},
    "legend": {"~": {"terrain": "sea", "needs": "boat"}, "?": {"choose": {"#": 1, ".": 1}}},
    "has": ["boat"],
    "include": [],
    "movement": {"view": "top"},
    "populate": {"mobs": {"rat": 1}, "loot": {"weights": {"gem": 1}, "fill": 0.5}, "clearance": 1},
    "stage": [{"walls": "separate"}],
}
LOCKS = {"progression": {"abilities": ["bow"], "keys": 1, "switches": 0, "one_way": 0}}
RECIPES = [
    COMMON | LOCKS | {"grow": {"core_rooms": 4, "paths": [{"role": "w", "size": [1, 2]}]}},
    COMMON | LOCKS | {"grid": {"size": [3, 3], "rooms": 5, "special": {"shop": 1}}},
    COMMON | {"graph": {"corridors": "never", "spacing": 0}, "plan": PLAN},
    {
        "arena": {"blocks": [2, 1], "dead": 0, "second_spawn": 0},
        "room": {
            "a": {"role": "spawn", "map": "......\n" * 2 + "..@@..\n" + "......\n" * 3},
            "b": {"map": "m.....\n" + "......\n" * 5},
        },
    },
]
MAP = "###########\n#@....~.?G#\n#.F..#~H=.#\n#.s.m+..H$#\n###########"
RULES = """
[legend]
"~" = { terrain = "water", needs = "flippers and not red" }
"F" = { item = "flippers" }
"s" = { switch = "red" }
"H" = { terrain = "ladder", ladder = true }
"=" = { terrain = "ledge", platform = true }
"?" = { choose = { "." = 1 } }
"""


def export(random, level, folder):
    latchwork.save(level, folder / "out" / f"level{random.choice(ENDINGS)}")


def make(random, recipe, folder):
    latchwork.check(recipe)
    recipe.stage(1).layout.budget = 2000
    level = recipe.generate(random.randrange(9))
    assert latchwork.check(level)
    export(random, level, folder)


def requirement(random, folder):
    words = ["a", "b", "and", "or", "not", "(", ")", ">=", "2", "never", "always", ">", "NOT"]
    text = "( a or gem >= 3 ) and not red or b and ( c or never )"
    read = parse(random.damaged(text, damage.by_words, words))
    assert parse(str(read)) == read


def where(random, folder):
    words = ["route", "failed", "and", "or", "not", "(", ")", "uses", "'hall'", "<", "-", "/", '"']
    text = "not ( route - 1 ) / 2 >= .5 or 1 < route <= 9 and uses ( 'hall' ) != - 1"
    columns = {"failed": np.array([0.0, 1]), "route": np.array([3, np.nan])}
    read = Filter(random.damaged(text, damage.by_words, words), columns, ["hall"])
    assert read(columns, lambda room: columns["route"]).shape == (2,)


def redrawn(random, text):
    at = random.randrange(len(text))
    marks = random.choice("#.+ \n@G$m^<>\té~Fs=H") * random.choice([1, 1, 1, 1, 3, 600])
    return text[:at] + marks + text[at + random.randrange(2) :]


def room_map(random, folder):
    room = {"map": random.damaged(box()["map"], redrawn)}
    make(random, Recipe(room={"a": room}, grow={"core_rooms": 3}), folder)


def whole_map(random, folder):
    view = random.choice(["top", "side"])
    (folder / "rules.toml").write_text(f"movement.view = '{view}'\n{RULES}")
    (folder / "map.txt").write_text(random.damaged(MAP, redrawn), "utf-8")
    assert str(latchwork.check(folder / "map.txt", legend=folder / "rules.toml"))


def recipe_keys(random, folder):
    make(random, Recipe(random.damaged(random.choice(RECIPES), damage.by_values)), folder)


def recipe_files(random, folder):
    example = random.choice(["crypt", "kitchen", "arena"])
    copied = Path(shutil.copytree(EXAMPLES / example, folder / example))
    random.damage_one(*[copied / f"{example}.toml"] * 6, *sorted(copied.glob("*/*.t*")))
    make(random, latchwork.load(copied), folder)


def plan(random, folder):
    (folder / "plan.json").write_text(json.dumps(PLAN))
    random.damage_one(folder / "plan.json")
    assert str(latchwork.check(folder / "plan.json"))


def use_a_level(random, path):
    with suppress(LatchworkError):
        assert str(latchwork.check(path))
    level = latchwork.load_level(path)
    with suppress(LatchworkError):
        assert latchwork.measure(level)
    export(random, level, path.parent)


def level_json(random, folder):
    path = Path(shutil.copy(STORED, folder))
    random.damage_one(path)
    use_a_level(random, path)


def compact_pack(random, folder):
    """Checksums find damage to the file's bytes, so it is a level's line that is damaged."""
    path, line = folder / "levels.lwpack", folder / "line.json"
    latchwork.make_pack(Recipe(RECIPES[0]), range(1), path, jobs=1)
    pack = CompactPack(path)
    line.write_bytes(pack.lines(0)[0])
    random.damage_one(line)
    block = compressed([line.read_bytes().replace(b"\n", b" ")])
    pack.head.blocks = [PackBlock([0], len(block))]
    path.write_bytes(b"".join(pack_content(pack.head, [block])))
    export(random, latchwork.load_level(path, seed=0), folder)


def request(random, folder):
    path = folder / "request.json"
    path.write_text(json.dumps({"seed": 7, "stage": 1, "id": [1], "set": {"walls": "shared"}}))
    random.damage_one(path)
    (folder / "room.txt").write_text(box()["map"])
    (folder / "game.toml").write_text("include = ['room.txt']\ngrow.core_rooms = 3")
    answer = json.loads(LevelServer(folder / "game.toml").answer(path.read_bytes()))
    assert answer.get("error") != "InternalError"
    if "error" in answer:
        raise LatchworkError(answer["message"])


def editor_recipe(folder, name):
    (folder / "recipe.toml").write_text(
        f"include = ['{name}']\nroom_defaults.mirror = true\ngrow.core_rooms = 4"
    )
    return latchwork.load(folder / "recipe.toml")


def use_rooms(random, path):
    with suppress(LatchworkError):
        assert str(latchwork.check(path))
    make(random, editor_recipe(path.parent, path.name), path.parent)


def tiled_map(random, folder):
    path = tiled.rich_room(folder, random.choice(["tmx", "tmj"]), infinite=random.random() < 0.3)
    random.damage_one(*[path] * 6, *sorted(folder.iterdir()))
    use_rooms(random, path)


def ldtk_project(random, folder):
    path = projects.saved(projects.project(), folder / "rooms.ldtk")
    random.damage_one(*[path] * 19, folder / "art" / "sheet.png")
    use_rooms(random, path)


def aseprite_image(random, folder):
    content = projects.project()
    content["defs"]["tilesets"][0]["relPath"] = "sheet.aseprite"
    (folder / "sheet.aseprite").write_bytes(rich_sprite())
    random.damage_one(folder / "sheet.aseprite")
    level = editor_recipe(folder, projects.saved(content, folder / "rooms.ldtk").name).generate(1)
    latchwork.save(level, folder / "out" / f"level.{random.choice(['png', 'tmx', 'tscn'])}")


def godot_scene(random, folder):
    room_scenes.write_rooms(folder)
    path = folder / "rooms" / f"{random.choice(['hall', 'shut', 'heir', 'bodies'])}.tscn"
    random.damage_one(*[path] * 6, *[folder / "art/tiles.tres"] * 3, folder / "parts/base.tscn")
    use_rooms(random, path)


def saved_level(random, folder):
    """A level with art, as JSON or as a Tiled map, read back."""
    rooms = random.choice(
        [tiled.rich_room(folder, "tmx"), projects.saved(projects.project(), folder / "rooms.ldtk")]
    )
    path = folder / f"level.{random.choice(['json', 'json', 'tmx', 'tmj'])}"
    latchwork.save(editor_recipe(folder, rooms.name).generate(1), path)
    random.damage_one(path)
    if path.suffix == ".json":
        use_a_level(random, path)
    else:
        assert str(latchwork.check(path))


TRIALS = [requirement, where, room_map, whole_map, recipe_keys, recipe_files, plan, level_json]
TRIALS += [tiled_map, ldtk_project, godot_scene, saved_level, compact_pack, request]
TRIALS += [aseprite_image]


def is_taken(trial, seed, folder, damages=True):
    """Whether the input of a seed was taken, and not refused with an error of ours."""
    with suppress(LatchworkError):
        trial(damage.Damager(seed, damages), folder)
        return True
    return False
