"""A beginner's mistakes are reported in words that lead to their cause."""

import re

import pytest

import latchwork
from latchwork import BadInput, Impossible
from tests import tiled_files as tiled
from tests.kits import box, grown

MOAT = {"map": "#####\n#.~.#\n+.~.+\n#.~.#\n#####"}
LEGEND = {"~": {"terrain": "moat", "needs": "rafts"}}


def warnings(recipe):
    return "\n".join(map(str, latchwork.check(recipe).faults))


def test_a_need_that_is_nearly_an_ability_is_named():
    keys = {"legend": LEGEND, "progression": {"abilities": ["raft"]}}
    shown = warnings(grown({"cross": box(), "moat": MOAT}, keys))
    assert "needs 'rafts', which is not given; did you mean 'raft'?" in shown
    assert "cut off from the west door (1 wide); its ways need 'rafts'" in shown


@pytest.mark.parametrize("use", [latchwork.check, lambda recipe: recipe.generate(1, stage=2)])
def test_an_impossible_recipe_is_reported_with_its_stage_and_the_warnings(use):
    stages = [{}, {"room": {"cross": {"weight": 0}}}]
    recipe = grown({"cross": box(), "moat": MOAT}, {"legend": LEGEND, "stage": stages})
    with pytest.raises(Impossible, match=r"(?s)^impossible: stage 2: .*its ways need 'rafts'"):
        use(recipe)


def test_a_lock_of_terrain_that_no_room_has_is_impossible():
    progression = {"abilities": ["rafts"], "by_terrain": ["rafts"]}
    recipe = grown({"cross": box()}, {"legend": LEGEND, "progression": progression})
    with pytest.raises(Impossible, match="no room has a way that needs 'rafts'"):
        recipe.generate(1)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"seed": 4}, "a seed is given to `generate`"),
        ({"room_defaults": {"rotate": True}}, "did you mean 'turn'?"),
        ({"movement": {"jump": 2.5}}, "expected a whole number, got 2.5"),
        ({"populate": {"mobs": {"rat": 2, "depht": [1, 3]}}}, "did you mean 'depth'?"),
    ],
)
def test_a_wrong_key_gets_its_remedy(keys, words):
    with pytest.raises(BadInput, match=re.escape(words)):
        grown({"cross": box()}, keys)


def test_names_in_tiled_that_nearly_mean_something_are_reported(tmp_path):
    said = tiled.properties(wieght=3, height=2, music="dirge")
    tiled.room(tmp_path / "room.tmx", tiled.CROSS, said, tiled.objects(tiled.box(1, "Moot", 2, 2)))
    shown = warnings(tiled.recipe(tmp_path, top="legend.w = { terrain = 'moat' }")).splitlines()
    assert len(shown) == 2
    assert "'wieght' is left to the game; did you mean 'weight'?" in shown[0]
    assert "'Moot' in the rooms is only art; did you mean 'moat'?" in shown[1]


def test_a_missing_image_is_reported(tmp_path):
    room = tiled.room(tmp_path / "room.tmx")
    (tmp_path / "stone.png").unlink()
    for checked in room, tiled.recipe(tmp_path):
        assert "stone.png: warning: the art needs this file" in warnings(checked)


@pytest.mark.parametrize(
    "call",
    [
        lambda recipe, folder: latchwork.run_survey("crypt", range(2)),
        lambda recipe, folder: latchwork.make_pack("crypt", range(2), folder),
        lambda recipe, folder: list(latchwork.find_seeds(recipe, range(2), bool)),
    ],
)
def test_what_works_on_many_seeds_refuses_the_wrong_kind_of_argument(call, tmp_path):
    with pytest.raises(BadInput, match=r"expected a recipe|`where` is text"):
        call(grown({"cross": box()}), tmp_path)


def test_a_misspelt_role_is_reported_in_any_stage_that_writes_it():
    typo = {"populate": {"loot": {"weights": {"gem": 1}, "role": "gaol"}}}
    recipe = grown({"cross": box()}, {"stage": [{}, typo, {}]})
    found = [fault for fault in recipe.faults if "'gaol'; did you mean 'goal'?" in fault.message]
    assert [fault.key for fault in found] == ["stage 2: populate.loot.role"]
