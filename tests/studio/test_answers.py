"""The endpoints' answers, called without a server."""

import io
from zipfile import ZipFile

import numpy as np
import pytest
from PIL import Image

import latchwork
from latchwork.errors import BadInput
from latchwork.formats import examples, find_recipe
from latchwork.recipe.retries import Retries
from latchwork.studio import answers, workspace
from latchwork.studio.workspace import LevelSpec, OpenedFile
from tests import tiled_files
from tests.kits import CROSS
from tests.studio.serving import LEGEND, TRAP

CRYPT = LevelSpec(OpenedFile(find_recipe("crypt")), settings=("progression.keys=1",))


@pytest.mark.parametrize("example", examples())
def test_each_view_has_its_answer_for_each_example(example):
    spec = LevelSpec(OpenedFile(find_recipe(example)))
    level, diagram = workspace.loaded_level(spec).level, answers.plan_diagram(spec)
    assert sum(answers.sheet(spec)["owners"][1::2]) == level.tiles.size
    assert {level.start.room, level.goal.room} <= {node["room"] for node in diagram["nodes"]}
    assert answers.plays(spec)["walkthrough"][-1]["state"].won
    assert answers.replay(spec, None)["shots"][-1].action == "prove"
    assert (
        answers.room_picture(spec, answers.kit(spec)["rooms"][0]["name"]).media_type == "image/png"
    )


@pytest.mark.parametrize("example", examples())
def test_each_control_has_a_tooltip_of_its_own(example):
    controls = answers.about(LevelSpec(OpenedFile(find_recipe(example))))["controls"]
    assert len({control["shape"]["help"] for control in controls}) == len(controls)


def test_the_plan_beside_a_level_does_not_cost_the_level_again(monkeypatch):
    level = workspace.loaded_level(CRYPT).level
    monkeypatch.delattr(Retries, "arrangements")
    assert level.goal.room in {node["room"] for node in answers.plan_diagram(CRYPT)["nodes"]}


def test_a_written_plan_has_no_controls_that_it_would_refuse():
    controls = answers.about(LevelSpec(OpenedFile(find_recipe("temple"))))["controls"]
    keys = {control["key"] for control in controls if control["key"].startswith("graph.")}
    offered = "corridors corridor_length corridor_width spacing bounds floors"
    assert keys == {f"graph.{key}" for key in offered.split()}


def test_every_format_downloads():
    formats = answers.formats(CRYPT)["offered"]
    assert {"json", "png", "tmx", "gif", "plan.dot"} <= set(formats)
    for format in formats:
        file = answers.download(CRYPT, format)
        names = [file.name]
        if file.media_type == "application/zip":
            names = ZipFile(io.BytesIO(file.content)).namelist()
        assert f"crypt-1.{format}" in names


def test_a_download_brings_its_art_and_the_art_is_drawn(tmp_path):
    (made := tmp_path / "made").mkdir()
    tiled_files.room(made / "room.tmx")
    (made / "r.toml").write_text('include = ["*.tmx"]\n[grow]\ncore_rooms = 4')
    spec = LevelSpec(OpenedFile(made / "r.toml"))
    level = workspace.loaded_level(spec).level
    assert answers.sheet(spec)["has_art"]
    size = level.width * tiled_files.SIZE, level.height * tiled_files.SIZE
    assert Image.open(io.BytesIO(answers.art(spec).content)).size == size
    ZipFile(io.BytesIO(answers.download(spec, "json").content)).extractall(tmp_path / "away")
    made.rename(tmp_path / "gone")
    latchwork.save(latchwork.load(tmp_path / "away" / "r-1.json"), tmp_path / "level.tmx")
    assert "away/" in (tmp_path / "level.tmx").read_text()


def test_a_download_takes_the_tileset_that_was_edited_beside_the_recipe(tmp_path):
    (tmp_path / "r.toml").write_text(f"grow.core_rooms = 2\nroom.cross.map = '''{CROSS}'''")
    spec = LevelSpec(OpenedFile(tmp_path / "r.toml"))
    latchwork.save(workspace.loaded_level(spec).level, tmp_path / "one.tmx")
    [tileset] = tmp_path.glob("*.tsx")
    tileset.write_bytes(edited := tileset.read_bytes() + b"<!-- mine -->")
    ZipFile(io.BytesIO(answers.download(spec, "tmx").content)).extractall(tmp_path)
    assert tileset.read_bytes() == edited


def test_areas_open_in_the_order_of_their_keys(tmp_path):
    (tmp_path / "map.txt").write_text(TRAP)
    (tmp_path / "legend.toml").write_text(LEGEND)
    runs = answers.opening(LevelSpec(OpenedFile(tmp_path / "map.txt", tmp_path / "legend.toml")))[
        "rounds"
    ]
    rounds = np.repeat(runs[::2], runs[1::2]).reshape(6, 13)
    assert rounds[2, :11].tolist() == [-1, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1]


def test_the_main_path_leads_from_the_start_to_the_goal_by_the_fewest_doors():
    level = workspace.loaded_level(CRYPT).level
    doors = [level.doors[number] for number in answers.sheet(CRYPT)["main_path"]]
    assert len(doors) == level.rooms[level.goal.room].depth
    assert level.start.room in doors[0].rooms and level.goal.room in doors[-1].rooms


def test_a_saved_level_opens_and_a_plan_is_refused(tmp_path):
    latchwork.save(workspace.loaded_level(CRYPT).level, tmp_path / "level.json")
    assert answers.sheet(LevelSpec(OpenedFile(tmp_path / "level.json")))["verdict"]["sound"]
    (tmp_path / "plan.json").write_bytes(answers.plan(CRYPT).content)
    with pytest.raises(BadInput, match="no tiles to show"):
        answers.sheet(LevelSpec(OpenedFile(tmp_path / "plan.json")))


def test_folders_are_watched_even_while_they_hold_no_room(tmp_path):
    (tmp_path / "rooms" / "deep").mkdir(parents=True)
    (tmp_path / "r.toml").write_text('include = ["rooms/**/*.txt"]\n[grow]')
    found = workspace.folders(OpenedFile(tmp_path / "r.toml"))
    assert found == {(tmp_path / name).resolve() for name in ("", "rooms", "rooms/deep")}


def test_a_level_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(workspace, "MAX_ROOMS", 10)
    with pytest.raises(BadInput, match="limit of 10 rooms"):
        answers.sheet(LevelSpec(CRYPT.source, "too many"))


def test_an_aseprite_tileset_is_drawn(faults):
    spec = LevelSpec(OpenedFile(faults / "editors" / "aseprite" / "r.toml"))
    colours = Image.open(io.BytesIO(answers.art(spec).content)).convert("RGB").getcolors()
    assert (128, 128, 128) in [colour for _, colour in colours]
