"""A failure comes soon, says the same everywhere, and reports each cause once."""

import json
import pickle
from pathlib import Path

import pytest

import latchwork
from latchwork import BadInput, Impossible, OutOfBudget, Recipe
from latchwork.assembly.tile_map import TileMap
from latchwork.errors import Failure, Setback
from latchwork.recipe.pipeline import make_level
from tests.kits import box, grown


def never(level):
    return "no level will do"


def attempts(recipe):
    with pytest.raises(OutOfBudget) as raised:
        recipe.generate(1)
    return sum(times for _, times in raised.value.causes)


def write(name, rooms, top=""):
    tables = (
        f"[room.{room}]\n"
        + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
        for room, keys in rooms.items()
    )
    Path(name).write_text(f"{top}\n[grow]\ncore_rooms = 4\n{''.join(tables)}")
    return name


def test_late_steps_are_charged(faults):
    assert attempts(latchwork.load(faults / "slow-failure.toml")) < 2000


def test_a_side_view_level_is_charged_for_its_tiles_and_bodies():
    assert 8 <= attempts(latchwork.load("caverns", overrides={"require": "rooms < 0"})) <= 30


def test_a_large_level_gets_many_attempts_from_a_budget_that_its_proofs_exceed():
    recipe = grown({"cross": box()}, {"constraints": [never]}, core_rooms=200)
    layout = recipe.stage(1).layout
    arrange = layout.arrange

    def free_of_charge(attempt):
        budget, attempt.budget = attempt.budget, 10**6
        arrangement = arrange(attempt)
        attempt.budget = budget
        return arrangement

    layout.arrange, layout.budget = free_of_charge, 8000
    assert attempts(recipe) >= 30


def test_an_undecided_proof_is_tried_only_a_few_times(monkeypatch):
    def undecided(tile_map):
        raise Setback(Failure("assembly.undecided"))

    monkeypatch.setattr(TileMap, "proven", undecided)
    assert attempts(grown({"cross": box()})) == 8


def test_the_work_is_the_same_with_warm_caches():
    recipe = latchwork.load("crypt", overrides={"require": "rooms < 0"})
    recipe.stage(1).layout.budget = 40_000
    assert attempts(recipe) == attempts(recipe)


def test_an_impossible_recipe_has_one_message_and_keeps_its_code(tmp_path):
    rooms = {"cross": box(), "shop": box(role="shop")}
    recipe = grown(rooms, {"stage": [{}, {"room": {"shop": {"min": 1}}}]})
    uses = [
        lambda: recipe.generate(1, stage=2),
        lambda: recipe.plan(1, stage=2),
        lambda: latchwork.check(recipe),
        lambda: latchwork.make_pack(recipe, range(2), tmp_path, stage=2, jobs=1),
        lambda: latchwork.run_survey(recipe, range(2), stage=2, jobs=1),
        lambda: make_level(recipe.stage(2), 1),  # As the studio does.
    ]
    errors = []
    for use in uses:
        with pytest.raises(Impossible) as raised:
            use()
        errors.append(pickle.loads(pickle.dumps(raised.value)))
    [(code, message)] = {(error.code, str(error)) for error in errors}
    assert code == "room.role_not_asked"
    assert message.startswith("impossible: stage 2: room.shop has min = 1")


def test_check_tries_seeds_and_exits_3_if_none_gives_a_level(command):
    stages = '[[stage]]\n[[stage]]\nrequire = "rooms > 99"'
    name = write("r.toml", {"cross": box()}, stages)
    status, out, err = command("check", name, "--json")
    found = json.loads(out)
    assert (status, found["exit_status"], found["part"]) == (3, 3, "stage 2")
    assert "recipe.require_not_met" in [cause["code"] for cause in found["causes"]]
    assert "did not meet `require`: rooms > 99" in err and "--budget" not in err
    recipe = latchwork.load(name)
    recipe.stage(2).layout.budget = 2000
    report = latchwork.check(recipe)
    assert not report and report.summary == "r.toml: stage 2: seeds 1 to 3 gave no level"


def test_check_stops_at_the_first_seed_that_gives_a_level():
    seeds = set()

    def not_seed_1(level):
        seeds.add(level.seed)
        return "unlucky" if level.seed == 1 else None

    recipe = grown({"cross": box()}, {"constraints": [not_seed_1]})
    recipe.stage(1).layout.budget = 2000
    assert latchwork.check(recipe).sound and seeds == {1, 2}


@pytest.mark.parametrize("verb", ["generate", "check"])
def test_a_forgotten_legend_is_reported_once(command, verb):
    pool = {"map": "##+###\n" + "#~~~~#\n" * 4 + "######"}
    status, _, err = command(verb, write("r.toml", {f"r{n:03}": pool for n in range(300)}))
    assert status == 2 and err.count("unknown character") == 1
    assert "in 300 rooms: r000, r001" in err and len(err.splitlines()) < 15


def test_many_different_faults_make_a_short_message_and_a_full_list():
    rooms = {f"r{n}": box(middle=chr(0x4E00 + n)) for n in range(200)}
    with pytest.raises(BadInput) as raised:
        grown(rooms)
    assert {fault.room for fault in raised.value.faults} == set(rooms)
    assert len(str(raised.value).splitlines()) < 70
    assert "and 180 other faults" in str(raised.value)


def test_one_wrong_key_in_many_rooms_is_one_cause_and_another_key_is_another():
    rooms = {f"r{n}": box(weight="high") for n in range(50)}
    with pytest.raises(BadInput) as raised:
        grown(rooms, loot_share="high")
    weights, share = str(raised.value).splitlines()
    assert "in 50 places: room.r0.weight" in weights and share.startswith("grow.loot_share")


def test_one_warning_about_many_rooms_is_reported_once(command):
    rooms = {"cross": box()} | {f"r{n}": box(role="shop") for n in range(100)}
    status, _, err = command("check", write("r.toml", rooms))
    [line] = err.splitlines()
    assert status == 0 and "in 100 rooms" in line
    assert len(str(latchwork.check("r.toml")).splitlines()) == 2


def test_seeds_that_fail_for_one_cause_are_counted(command, monkeypatch):
    def fail(recipe, seed, stage):
        raise OutOfBudget(f"seed {seed} gave no level", [("too few doors", 9)])

    monkeypatch.setattr(Recipe, "generate", fail)
    status, _, err = command("generate", "crypt", "--seeds", "1..500")
    assert (status, len(err.splitlines())) == (3, 3)
    assert "500 seeds (1, 2, 3, 4, 5 and 495 more): no level: too few doors" in err
