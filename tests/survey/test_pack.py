import json

import pytest

import latchwork
from latchwork import BadInput
from latchwork.survey import job
from latchwork.survey.pack import make_pack
from tests import tiled_files
from tests.formats.ldtk import levels as ldtk
from tests.survey.gardens import garden

RECIPE, SEEDS = garden(), range(1, 101)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def interrupted(folder, **options):
    def interrupt(done, total):
        if done > 40:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        make_pack(RECIPE, SEEDS, folder, progress=interrupt, **options)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    make_pack(RECIPE, SEEDS, folder := tmp_path_factory.mktemp("pack"), jobs=1)
    return contents(folder)


def test_the_index_lists_each_level_in_order_whatever_the_workers(whole, tmp_path):
    make_pack(RECIPE, SEEDS, tmp_path, jobs=2)
    assert contents(tmp_path) == whole
    index = json.loads(whole["index.json"])
    assert (index["complete"], [entry["seed"] for entry in index["levels"]]) == (True, [*SEEDS])
    assert {entry["file"] for entry in index["levels"]} == whole.keys() - {"index.json"}
    assert latchwork.load_level(tmp_path / index["levels"][6]["file"]) == RECIPE.generate(7)


def test_an_interrupted_pack_is_usable_and_then_resumes(whole, tmp_path):
    interrupted(tmp_path, jobs=2)
    index = json.loads((tmp_path / "index.json").read_text())
    assert (index["complete"], len(index["levels"])) == (False, 64)
    assert make_pack(RECIPE, SEEDS, tmp_path, jobs=1).kept == 64
    assert contents(tmp_path) == whole


def test_a_pack_that_was_killed_in_the_middle_of_a_line_resumes(whole, tmp_path):
    moments = []
    make_pack(
        RECIPE,
        SEEDS,
        tmp_path / "a",
        jobs=1,
        progress=lambda *_: moments.append(contents(tmp_path / "a")),
    )
    (folder := tmp_path / "b").mkdir()
    for name, content in moments[1].items():
        (folder / name).write_bytes(content[:-9] if name.endswith(".jsonl") else content)
    assert make_pack(RECIPE, SEEDS, folder, jobs=1).kept == 32
    assert contents(folder) == whole


def test_a_pack_grows_remakes_what_is_gone_and_leaves_what_was_edited(whole, tmp_path):
    make_pack(RECIPE, SEEDS[:10], tmp_path, jobs=1)
    (tmp_path / "3.json").unlink()
    (tmp_path / "4.json").write_text("mine")
    pack = make_pack(RECIPE, SEEDS, tmp_path, jobs=1)
    assert contents(tmp_path) == whole | {"4.json": b"mine"}
    assert pack.kept == 9
    assert "4.json has changed" in next(iter(pack.warnings))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"recipe": RECIPE.overridden({"arena.dead": 0})}, "the recipe changed"),
        ({"release": "99"}, "the release changed from 98 to 99"),
        ({"where": "route > 3"}, "the where changed from none to route > 3"),
        ({"format": "txt"}, "the format changed from json to txt"),
        ({"seeds": range(5, 200)}, r"it has the seeds 1\.\.64"),
        ({"first": 3}, "more than --first 3"),
    ],
)
def test_a_pack_made_otherwise_is_refused_and_loses_nothing(tmp_path, monkeypatch, change, words):
    monkeypatch.setattr(job, "RELEASE", "98")
    interrupted(tmp_path, jobs=1)
    before, arguments = contents(tmp_path), {"recipe": RECIPE, "seeds": SEEDS, **change}
    monkeypatch.setattr(job, "RELEASE", arguments.pop("release", job.RELEASE))
    with pytest.raises(BadInput, match=words):
        make_pack(folder=tmp_path, jobs=1, **arguments)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["index.json", "2.json", ".progress.jsonl"])
def test_somebody_elses_file_is_never_replaced(tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(BadInput, match=name):
        make_pack(RECIPE, SEEDS, tmp_path, jobs=1)
    assert contents(tmp_path) == {name: b"{}"}


def test_a_filter_keeps_the_first_matches_and_a_larger_first_adds_more(whole, tmp_path):
    levels = json.loads(whole["index.json"])["levels"]
    wanted = [entry["seed"] for entry in levels if entry["measures"]["route"] > 9]
    for first in (3, 3, 12):
        pack = make_pack(RECIPE, range(1, 10**8), tmp_path, where="route > 9", first=first, jobs=2)
        assert pack.seeds == wanted[:first]
        assert contents(tmp_path).keys() == {"index.json", *(f"{s}.json" for s in pack.seeds)}


def test_a_tileset_that_is_gone_and_a_file_cut_short_are_made_again(tmp_path):
    make_pack(RECIPE, SEEDS[:3], tmp_path, format="tmx", jobs=1)
    before = contents(tmp_path)
    [tileset] = tmp_path.glob("*.png")
    assert tileset.name in json.loads(before["index.json"])["levels"][0]["needs"]
    tileset.unlink()
    (tmp_path / "1.tmx").write_text("mine")
    (tmp_path / "2.tmx").write_bytes(before["2.tmx"][:500])
    assert make_pack(RECIPE, SEEDS[:3], tmp_path, format="tmx", jobs=1).kept == 2
    assert contents(tmp_path) == before | {"1.tmx": b"mine"}


def test_a_pack_with_no_levels_is_not_in_the_way_of_a_better_try(whole, tmp_path):
    assert make_pack(RECIPE, SEEDS[5:9], tmp_path, where="route > 999", jobs=1).seeds == []
    make_pack(RECIPE, SEEDS, tmp_path, jobs=1)
    assert contents(tmp_path) == whole


def test_a_pack_grows_only_while_its_paths_to_the_art_hold(tmp_path):
    def grow(game, pack, last):
        recipe = latchwork.load(tmp_path / game / "recipe.toml")
        return make_pack(recipe, range(last), tmp_path / pack, format="tmx", jobs=1)

    tiled_files.room(tmp_path / "old" / "art" / "room.tmx")
    (tmp_path / "old" / "recipe.toml").write_text(
        "include = ['art/*.tmx']\ngrow.core_rooms = 2\nroom_defaults.mirror = true"
    )
    grow("old", "old/pack", 1)
    (tmp_path / "old").rename(tmp_path / "new")
    assert grow("new", "new/pack", 2).kept == 1
    (tmp_path / "new" / "pack").rename(tmp_path / "pack")
    with pytest.raises(BadInput, match=r"path_to_recipe changed from \.\. to \.\./new"):
        grow("new", "pack", 3)


def test_rooms_from_ldtk_travel_to_workers(tmp_path):
    recipe = ldtk.recipe(tmp_path)
    for jobs in (1, 2):
        make_pack(recipe, range(4), tmp_path / str(jobs), format="ldtk", jobs=jobs)
    assert contents(tmp_path / "1") == contents(tmp_path / "2")
