import json
import shutil
from pathlib import Path

import pytest

import latchwork
from latchwork import BadInput, make_pack
from latchwork.formats import examples
from latchwork.formats.compact_pack import CompactPack, PackBlock, compressed, pack_content
from latchwork.formats.level_json import level_json
from latchwork.survey import compact_progress
from tests import tiled_files
from tests.formats.godot import room_scenes
from tests.formats.ldtk import levels as ldtk
from tests.packed import level_in
from tests.survey.gardens import CLEAN, POCKET, garden

RECIPE, SEEDS = garden(), range(1, 81)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "levels.lwpack"


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    make_pack(RECIPE, SEEDS, path := tmp_path_factory.mktemp("pack") / "a.lwpack", jobs=1)
    return path.read_bytes()


def with_first_level_changed(path, change):
    pack = CompactPack(path)
    change(line := json.loads(pack.lines(0)[0]))
    block = compressed([json.dumps(line).encode(), *pack.lines(0)[1:]])
    pack.head.blocks = [PackBlock(pack.head.blocks[0].seeds, len(block))]
    path.write_bytes(b"".join(pack_content(pack.head, [block])))


@pytest.mark.parametrize("name", examples())
def test_each_example_comes_back_exactly(name, path):
    make_pack(recipe := latchwork.load(name), range(2, 3), path, jobs=1)
    level = recipe.generate(2)
    assert level_in(path.read_bytes(), 2) == json.loads(level_json(level))
    assert latchwork.load_level(path, seed=2) == level


def test_a_crypt_level_takes_at_most_1500_bytes(path):
    make_pack(latchwork.load("crypt"), range(96), path, jobs=1)
    assert path.stat().st_size < 96 * 1500


def test_it_is_the_same_for_any_workers_and_however_it_grew(whole, path):
    assert make_pack(RECIPE, range(1, 33), path, jobs=1).kept == 0
    assert make_pack(RECIPE, range(1, 40), path, jobs=1).kept == 32
    assert make_pack(RECIPE, SEEDS, path, jobs=2).kept == 39
    assert path.read_bytes() == whole
    written = path.stat().st_mtime_ns
    assert make_pack(RECIPE, SEEDS, path, jobs=1).seeds == [*SEEDS]
    assert path.stat().st_mtime_ns == written


def test_an_interrupted_pack_is_usable_and_then_resumes(whole, path):
    def interrupt(done, total):
        if done > 40:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        make_pack(RECIPE, SEEDS, path, jobs=1, progress=interrupt)
    assert not CompactPack(path).head.complete
    assert latchwork.load_level(path, seed=41) == RECIPE.generate(41)
    assert make_pack(RECIPE, SEEDS, path, jobs=1).kept == 64
    assert path.read_bytes() == whole


def test_a_long_run_saves_as_it_goes(path, monkeypatch):
    monkeypatch.setattr(compact_progress, "_SECONDS_BETWEEN_SAVES", -1)
    held = []
    make_pack(RECIPE, SEEDS, path, jobs=1, progress=lambda *_: held.append(CompactPack(path).seeds))
    assert held[0] == [*range(1, 33)]


def test_a_filter_picks_the_same_levels_as_for_a_folder(path, tmp_path):
    recipe, search = garden(CLEAN | {"pocket": POCKET}), {"where": "route > 14", "first": 5}
    packed = make_pack(recipe, SEEDS, path, jobs=1, **search)
    assert packed == make_pack(recipe, SEEDS, tmp_path / "folder", jobs=1, **search)
    listed = json.loads((tmp_path / "folder/index.json").read_text())["levels"]
    assert [CompactPack(path).measures(s) for s in packed.seeds] == [e["measures"] for e in listed]
    assert len(listed) == 5
    with pytest.raises(BadInput, match="more than --first 2"):
        make_pack(recipe, SEEDS, path, jobs=1, **search | {"first": 2})


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda whole: b"my notes", {}, "not a compact pack"),
        (lambda whole: whole.replace(b"LWPACK1", b"LWPACK2"), {}, "a later release"),
        (lambda whole: whole[:50], {}, "damaged in its head"),
        (lambda whole: whole[:-9], {}, "damaged in the block of seeds 65"),
        (lambda whole: whole[:-8] + bytes(8), {}, "damaged in the block of seeds 65"),
        (bytes, {"where": "route > 3"}, "the where changed"),
        (bytes, {"format": "tmx"}, "--format is for a folder"),
    ],
)
def test_a_file_that_cannot_be_resumed_is_left_alone(whole, path, change, options, message):
    path.write_bytes(content := change(whole))
    with pytest.raises(BadInput, match=message):
        make_pack(RECIPE, range(1, 99), path, jobs=1, **options)
    assert path.read_bytes() == content


def test_a_file_that_appears_during_the_run_is_kept(path):
    with pytest.raises(BadInput, match="changed during the run"):
        make_pack(RECIPE, range(3), path, jobs=1, progress=lambda *_: path.write_text("mine"))
    assert path.read_text() == "mine"


def test_one_level_is_read_without_the_other_blocks(whole, path):
    path.write_bytes(whole[:-9])
    assert latchwork.load_level(path, seed="3") == RECIPE.generate(3)
    with pytest.raises(BadInput, match="no level of seed 99; its seeds are 1, 2"):
        latchwork.load_level(path, seed=99)
    with pytest.raises(BadInput, match="name the seed"):
        latchwork.load(path)


@pytest.mark.parametrize(
    "change",
    [
        lambda line: line.update(changes=[10**9, 1]),
        lambda line: line.update(changes=[1, 999]),
        lambda line: line["level"].update(width=10**9),
        lambda line: line["level"].update(rooms=[7]),
        lambda line: line["level"]["rooms"][0].update(shape=9999),
        lambda line: line["level"]["rooms"][0].update(x="left"),
    ],
)
def test_a_level_whose_parts_do_not_fit_is_refused(whole, path, change):
    path.write_bytes(whole)
    with_first_level_changed(path, change)
    with pytest.raises(BadInput, match="damaged in seed 1"):
        latchwork.load_level(path, seed=1)


def test_check_proves_each_level_and_names_the_worst(path):
    def shut(line):
        for door in line["level"]["doors"]:
            door["forward"] = door["back"] = "never"

    make_pack(latchwork.load("crypt"), range(4, 7), path, jobs=1)
    assert latchwork.check(path)
    with_first_level_changed(path, shut)
    assert "seed 4: cannot be won" in latchwork.check(path).summary


def tiled_recipe(folder):
    tiled_files.rich_room(folder / "rooms", "tmx")
    return tiled_files.recipe(folder, top="room_defaults.mirror = true", include="rooms/*.tmx")


@pytest.mark.parametrize("recipe", [tiled_recipe, ldtk.recipe])
@pytest.mark.parametrize("name", ["levels", "levels.lwpack"])
def test_a_pack_with_its_art_needs_nothing_else(recipe, name, tmp_path):
    (tmp_path / "game" / "rooms").mkdir(parents=True)
    loaded = recipe(tmp_path / "game")
    latchwork.save(loaded.generate(1), tmp_path / "before.png")
    make_pack(loaded, range(2), tmp_path / "out" / name, with_art=True, jobs=1)
    shutil.rmtree(tmp_path / "game")
    moved = (tmp_path / "out").rename(tmp_path / "elsewhere")
    latchwork.save(latchwork.load_level(moved / name, seed=1), tmp_path / "after.png")
    assert (tmp_path / "after.png").read_bytes() == (tmp_path / "before.png").read_bytes()


def test_godot_scenes_are_packed_and_stay_in_their_project(path, tmp_path):
    room_scenes.write_rooms(tmp_path)
    recipe = room_scenes.recipe_of(tmp_path, "room_defaults.turn = true\ngrow.core_rooms = 5")
    with pytest.raises(BadInput, match="--with-art does not copy Godot scenes"):
        make_pack(recipe, range(1), path, with_art=True, jobs=1)
    make_pack(recipe, range(1), path, jobs=1)
    level = recipe.generate(0)
    assert level_in(path.read_bytes(), 0) == json.loads(level_json(level, tmp_path))
    assert latchwork.load_level(path, seed=0) == level


def test_maps_use_the_copied_art_and_an_edited_copy_is_kept(command):
    Path("game/rooms").mkdir(parents=True)
    tiled_recipe(Path("game"))
    make = "generate", "game", "--pack", "out", "--format", "tmx", "--with-art", "--seeds"
    assert command(*make, "1..1")[0] == 0
    assert 'source="art/stone.tsx"' in Path("out/1.tmx").read_text()
    tiled_files.noise(Path("out/art/urn.png"), 8, 16, seed=5)
    repainted = Path("out/art/urn.png").read_bytes()
    status, _, message = command(*make, "1..2")
    assert (status, "urn.png has changed" in message) == (0, True)
    assert Path("out/art/urn.png").read_bytes() == repainted
