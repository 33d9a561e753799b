"""A pack that is resumed keeps every edit, and repairs what a crash has left."""

import json
import shutil
from pathlib import Path

import pytest

import latchwork
from latchwork import BadInput
from latchwork.survey import job, pack_files
from latchwork.survey.pack import make_pack

STORED = Path(__file__).parent / "packs_0_1_0"
RECIPE = latchwork.load(STORED / "tiny.toml")


def pack(folder, last=3, format="tscn", **options):
    return make_pack(RECIPE, range(1, last + 1), folder, format=format, jobs=1, **options)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def index_of(folder):
    return json.loads((folder / "index.json").read_text())


def without_last_node(scene):
    return scene[: scene.rindex(b"\n[node ")]


@pytest.mark.parametrize(
    "edit", [without_last_node, lambda scene: scene.replace(b"Level", b"World")]
)
def test_an_edit_is_kept_and_reported_whatever_its_length(tmp_path, edit):
    pack(tmp_path)
    (tmp_path / "2.tscn").write_bytes(edit((tmp_path / "2.tscn").read_bytes()))
    before, resumed = contents(tmp_path), pack(tmp_path)
    assert (contents(tmp_path), resumed.kept) == (before, 3)
    assert [warning[:18] for warning in resumed.warnings] == ["2.tscn has changed"]


@pytest.mark.parametrize("format", ["json", "png", "svg", "tmx", "tmj", "ldtk", "tscn"])
@pytest.mark.parametrize(
    "tear",
    [
        lambda content: b"",
        lambda content: content[:9],
        lambda content: content[:100].ljust(len(content), b"\0"),
    ],
)
def test_damaged_levels_and_side_files_are_made_again(tmp_path, format, tear):
    pack(tmp_path, 2, format)
    whole = contents(tmp_path)
    for name in whole.keys() - {"index.json", f"1.{format}"}:
        (tmp_path / name).write_bytes(tear(whole[name]))
    resumed = pack(tmp_path, 2, format)
    assert (contents(tmp_path), resumed.kept, resumed.warnings) == (whole, 1, {})


def test_an_edited_side_file_is_kept_as_the_pack_grows(tmp_path):
    pack(tmp_path, 2, "tmx")
    [tileset] = tmp_path.glob("*.tsx")
    tileset.write_bytes(edited := tileset.read_bytes().replace(b"floor", b"grass"))
    (tmp_path / "1.tmx").unlink()
    [warning] = pack(tmp_path, 4, "tmx").warnings
    assert tileset.read_bytes() == edited and f"{tileset.name} has changed" in warning


@pytest.mark.parametrize("is_killed", [False, True])
def test_files_that_were_written_but_not_listed_are_the_packs_own(tmp_path, monkeypatch, is_killed):
    def stop(files, **_):
        for path in files.keys() - {folder / "3.tscn"}:
            path.write_bytes(files[path])
        shutil.copytree(folder, tmp_path / "killed")
        raise KeyboardInterrupt

    pack(tmp_path / "whole")
    whole, folder = contents(tmp_path / "whole"), tmp_path / "stopped"
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(pack_files, "write_whole", stop)
        pack(folder)
    folder = tmp_path / "killed" if is_killed else folder
    assert index_of(folder)["levels"] == []
    (folder / "1.tscn").write_bytes(edited := without_last_node(whole["1.tscn"]))
    (folder / "2.tscn").write_bytes(b"")
    pack(folder)
    assert contents(folder) == whole | {"1.tscn": edited}


@pytest.mark.parametrize("blank", [b"", bytes(500)])
def test_a_blank_index_is_made_again_but_not_over_an_edit(tmp_path, blank):
    pack(tmp_path)
    whole = contents(tmp_path)
    (tmp_path / "index.json").write_bytes(blank)
    (tmp_path / "2.tscn").write_bytes(without_last_node(whole["2.tscn"]))
    before = contents(tmp_path)
    with pytest.raises(BadInput, match=r"2\.tscn: .* move it away"):
        pack(tmp_path)
    assert contents(tmp_path) == before
    (tmp_path / "2.tscn").unlink()
    pack(tmp_path)
    assert contents(tmp_path) == whole


def test_edits_to_the_index_are_kept(tmp_path):
    pack(tmp_path)
    index = {'my "title"': "Caves"} | index_of(tmp_path)
    one, _, three = index["levels"]
    one["stars"], one["measures"]["route"], three["file"] = 0, 999, "boss.tscn"
    index["levels"] = [three, one]
    (tmp_path / "index.json").write_text(json.dumps(index, indent=4), "utf-8-sig")
    (tmp_path / "3.tscn").rename(tmp_path / "boss.tscn")
    (tmp_path / "2.tscn").unlink()
    before = contents(tmp_path)
    (tmp_path / "1.tscn").unlink()
    pack(tmp_path)
    assert contents(tmp_path) == before
    assert pack(tmp_path, 4).seeds == [3, 1, 4]
    grown = index_of(tmp_path)
    assert (grown['my "title"'], grown["levels"][:2]) == ("Caves", [three, one])
    (tmp_path / "boss.tscn").unlink()
    assert list(pack(tmp_path, 4).warnings) == ["boss.tscn is missing, and cannot be made again"]


def test_an_edit_to_the_index_during_a_run_is_kept(tmp_path):
    def edit(done, total):
        (tmp_path / "index.json").write_text(json.dumps(index_of(tmp_path) | {"title": "Caves"}))

    pack(tmp_path, progress=edit)
    index = index_of(tmp_path)
    assert (index["title"], len(index["levels"]), index["complete"]) == ("Caves", 3, True)


@pytest.mark.parametrize("format", ["json", "tscn"])
def test_a_pack_of_the_first_release_opens_and_resumes(tmp_path, monkeypatch, format):
    monkeypatch.setattr(job, "RELEASE", "99")
    folder = Path(shutil.copytree(STORED / format, tmp_path / "pack"))
    stored, entries = contents(folder), index_of(folder)["levels"]
    resumed = pack(folder, 2, format)
    assert (contents(folder), resumed.kept, resumed.warnings) == (stored, 2, {})

    entries[1]["stars"] = 0
    (folder / "index.json").write_text(json.dumps(index_of(folder) | {"levels": entries}))
    (folder / f"2.{format}").unlink()
    [warning] = pack(folder, 3, format).warnings
    assert "release 0.1.0 began this pack" in warning
    one, two, three = index_of(folder)["levels"]
    assert (one, two["stars"], two["release"], three["release"]) == (entries[0], 0, "99", "99")
    assert (folder / f"1.{format}").read_bytes() == stored[f"1.{format}"]
    resumed = pack(folder, 3, format)
    assert (resumed.kept, resumed.warnings) == (3, {})


def test_the_levels_of_the_first_release_are_still_sound():
    files = [STORED / "json" / entry["file"] for entry in index_of(STORED / "json")["levels"]]
    assert [latchwork.check(latchwork.load_level(file)).sound for file in files] == [True, True]
