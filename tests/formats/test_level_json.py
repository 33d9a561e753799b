import json
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from msgspec import structs

from latchwork import BadInput, check, load, load_level, save
from latchwork.formats import examples
from latchwork.formats.schemas import schema
from latchwork.movement.terrain import Movement, Terrain

STORED = Path(__file__).parents[1] / "released" / "files"


@pytest.fixture(scope="module")
def level():
    return load("crypt").generate("round trip", overrides={"grow.core_rooms": 24})


def test_a_level_reads_back_whole(level, tmp_path):
    save(level, tmp_path / "deep" / "level.JSON")
    assert load(tmp_path / "deep" / "level.JSON") == level


def test_levels_and_recipes_meet_their_schemas(level, tmp_path):
    save(level, tmp_path / "level.json")
    levels, recipes = (Draft202012Validator(schema(kind)) for kind in ("level", "recipe"))
    assert list(levels.iter_errors(json.loads((tmp_path / "level.json").read_text()))) == []
    for path in examples().values():
        assert list(recipes.iter_errors(tomllib.loads(path.read_text("utf-8")))) == []
    assert not recipes.is_valid({"grow": {"rooms": 3}})
    assert not levels.is_valid({"format": "latchwork-level"})


def test_gated_terrain_in_a_side_view_level_of_version_1_is_firm():
    assert "firm" not in (STORED / "side_level.json").read_text()
    level = load_level(STORED / "side_level.json")
    assert [kind.name for kind in level.terrain if kind.firm] == ["cracked rock"]
    assert check(level).softlock_free


def test_gated_terrain_in_version_2_is_firm_only_if_it_says_so(tmp_path):
    document = json.loads((STORED / "side_level.json").read_text())
    (path := tmp_path / "level.json").write_text(json.dumps(document | {"version": 2}))
    assert check(load_level(path)).finishable is False


@pytest.mark.parametrize("view", ["top", "side"])
@pytest.mark.parametrize("firm", [False, True])
def test_a_level_says_version_2_only_if_version_1_would_play_it_wrongly(view, firm, tmp_path):
    old = load_level(STORED / "side_level.json")
    drawn, unused = structs.replace(old.terrain[3], firm=firm), Terrain("water", needs="fins")
    terrain = (*old.terrain[:3], drawn, unused)
    level = structs.replace(old, movement=Movement(view=view), terrain=terrain)
    save(level, path := tmp_path / "level.json")
    document = json.loads(path.read_text())
    assert document["version"] == (2 if view == "side" and not firm else 1)
    assert Draft202012Validator(schema("level")).is_valid(document)
    assert load_level(path) == level


def test_the_shared_example_is_read(shared):
    level = load_level(shared / "referee" / "example.json")
    assert (level.width, level.doors[1].forward, level.goal.x) == (13, "flippers", 11)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda d: d.update(version=3), "version: this release reads versions 1 and 2"),
        (lambda d: d.pop("format"), "not a level"),
        (lambda d: d["tiles"][0].pop(), "tiles: expected"),
        (lambda d: d["tiles"][0].__setitem__(0, 200), "no terrain 200"),
        (lambda d: d["rooms"][1].update(turn=45), r"rooms\[1\].turn"),
        (lambda d: d["doors"][0].update(rooms=[0, 999]), "no such room"),
        (lambda d: d["doors"][0].update(back="a b"), r"doors\[0\]: expected"),
        (lambda d: d["entities"][2].update(x=-1), r"entities\[2\]"),
        (lambda d: d["entities"].pop(0), "one start"),
    ],
)
def test_a_damaged_level_says_where(level, tmp_path, change, words):
    save(level, path := tmp_path / "level.json")
    change(document := json.loads(path.read_text()))
    path.write_text(json.dumps(document))
    with pytest.raises(BadInput, match=words):
        load_level(path)


def test_broken_json_gives_its_line(tmp_path):
    (path := tmp_path / "level.json").write_text('{\n"é": "ééééé",\n,\n\n\n\n}', "utf-8")
    with pytest.raises(BadInput, match=r"level\.json:3: JSON is malformed"):
        load_level(path)


def test_a_full_disk_leaves_the_old_file_and_no_other(level, tmp_path):
    resource = pytest.importorskip("resource")
    (path := tmp_path / "level.json").write_text("old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(BadInput, match="cannot be written"):
            save(level, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("level.json", "old")]
