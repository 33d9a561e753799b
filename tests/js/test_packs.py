"""The npm package's reader of packs."""

from pathlib import Path

import pytest

import latchwork
from tests.js.conftest import PACKAGE
from tests.js.test_node import in_python


def job(path, seed):
    return {"path": path, "seed": seed, "isPack": True}


def test_a_compact_pack_gives_whole_levels(in_node):
    recipes = ["crypt", "manor", PACKAGE / "game/tower.toml"]
    for number, recipe in enumerate(recipes):
        latchwork.make_pack(latchwork.load(recipe), range(1, 3), f"{number}.lwpack", jobs=1)
    levels = in_node([job(f"{number}.lwpack", 2) for number in range(len(recipes))])
    assert levels == [in_python(recipe, 2) for recipe in recipes]


@pytest.mark.parametrize(("pack", "file"), [("a.lwpack", "a.lwpack"), ("a", "a/index.json")])
def test_any_seed_of_a_pack_opens_and_no_other(in_node, pack, file):
    latchwork.make_pack(latchwork.load("crypt"), range(1, 301), pack, jobs=1)
    *levels, absent = in_node([job(file, seed) for seed in (1, 150, 300, 301)])
    assert levels == [in_python("crypt", seed) for seed in (1, 150, 300)]
    assert absent == {"error": "BadInput", "message": f"{file} has no level for seed 301"}


def test_a_damaged_pack_is_refused(in_node):
    latchwork.make_pack(latchwork.load("crypt"), range(1, 3), "whole.lwpack", jobs=1)
    whole = Path("whole.lwpack").read_bytes()
    contents = [
        (whole[:-9], "its end is missing"),
        (whole[:9], "damaged"),
        (whole[:-40] + bytes(40), "damaged"),
        (whole.replace(b"LWPACK1", b"LWPACK2"), "a later release"),
        (b"<!doctype html>", "not a pack"),
    ]
    for number, (content, _) in enumerate(contents):
        Path(str(number)).write_bytes(content)
    errors = in_node([job(str(number), 2) for number in range(len(contents))])
    for error, (_, words) in zip(errors, contents, strict=True):
        assert error["error"] == "BadInput" and words in error["message"]
