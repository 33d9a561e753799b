import json
from pathlib import Path

import pytest

from latchwork.formats import examples
from tests.kits import CROSS


@pytest.fixture
def recipe(command):
    Path("cross.txt").write_text(CROSS)
    Path("tiny.toml").write_text('include = ["cross.txt"]\n[grow]\ncore_rooms = 5')
    return "tiny.toml"


def test_new_copies_an_example_that_generates_and_overwrites_nothing(command):
    assert command("new", "game")[0] == 0
    status, drawn, _ = command("generate", "game/crypt.toml", "--seed", 1)
    assert (status, drawn.count("@")) == (0, 1)
    Path("game/crypt.toml").write_text("mine")
    status, _, message = command("new", "game")
    assert (status, Path("game/crypt.toml").read_text()) == (2, "mine")
    assert "overwrite" in message


def test_a_drawn_seed_is_shown_and_makes_the_same_level(command, recipe):
    _, drawn, message = command("generate", recipe)
    assert command("generate", recipe, "--seed", message.split()[1])[1] == drawn


def test_seeds_include_both_ends_and_fill_in_each_output(command, recipe):
    assert (
        command("generate", recipe, "--seeds", "3..5", "-o", "o/{seed}.json", "o/{seed}.txt")[0]
        == 0
    )
    names = sorted(path.name for path in Path("o").iterdir())
    assert names == [f"{seed}.{ending}" for seed in (3, 4, 5) for ending in ("json", "txt")]


def test_text_seeds_make_safe_and_distinct_file_names(command, recipe):
    for seed in ("../up", "..?up", "nul"):
        command("generate", recipe, "--seed", seed, "-o", "o/{seed}.json")
    seeds = {json.loads(path.read_text())["seed"] for path in Path("o").iterdir()}
    assert seeds == {"../up", "..?up", "nul"}


def test_set_takes_toml_values_and_bare_words(command, recipe):
    settings = ["grow.core_rooms=2", "walls=separate", "grow.bounds = [99, 7]"]
    command("generate", recipe, *(f"--set={setting}" for setting in settings), "-o", "a.json")
    level = json.loads(Path("a.json").read_text())
    assert (level["height"], level["width"] % 7) == (7, 0)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["--set", "room.cross.max=2"], 1, "impossible"),
        (["--set", "grow.bounds=[15, 15]"], 3, "out of budget"),
        (["--set", "grow.rooms=2"], 2, "tiny.toml: grow.rooms: unknown key"),
        (["--set", "grow"], 2, "KEY=VALUE"),
        (["--seeds", "5..1"], 2, "A..B"),
        (["--seeds", "1..2", "--seed", "1"], 2, "not both"),
        (["--seeds", "1..2", "-o", "a.json"], 2, "{seed}"),
        (["-o", "a.bmp"], 2, ".png"),
        (["-o", "cross.txt"], 2, "not overwritten"),
        (["-o", "cross.txt/a.json"], 2, "cannot be written"),
        (["--stage", "2"], 2, "no stage 2"),
    ],
)
def test_a_failure_has_its_exit_status_and_a_message(command, recipe, arguments, status, words):
    found, drawn, message = command("generate", recipe, *arguments)
    assert (found, drawn) == (status, "")
    assert words in message
    assert Path("cross.txt").read_text() == CROSS


@pytest.mark.parametrize("file", ["level.json", "level.tmx"])
def test_a_level_given_as_the_recipe_gets_advice_on_where_it_opens(command, recipe, file):
    command("generate", recipe, "-o", file)
    status, _, message = command("generate", file)
    assert status == 2 and "`latchwork check`" in message


def test_a_second_setting_is_not_taken_for_a_file(command, recipe):
    settings = "grow.core_rooms=4", "grow.loot_share=0.5"
    status, _, message = command("generate", recipe, "--set", *settings, "-o", "level.png")
    assert status == 2 and "a --set of its own" in message


def test_help_names_every_example_and_cuts_no_summary_short(command):
    assert all(name in command("new", "--help")[1] for name in examples())
    assert "..." not in command("--help")[1].partition("Commands:")[2]


def test_a_missing_argument_is_reported(command):
    status, _, message = command("generate")
    assert status == 2 and "RECIPE" in message


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["tiny"], "did you mean 'tiny.toml'?"),
        (["."], "this folder holds rooms.toml and tiny.toml"),
        (["rooms.toml"], "name the recipe that includes it"),
        (["tiny.toml", "--set", "keys=2"], "did you mean 'progression.keys'?"),
        (["tiny.toml", "--set", "rooms=2"], "did you mean 'room'?"),
        (["tiny.toml", "--set", "has=[lamp]"], "Text goes in quotes"),
        (["tiny.toml", "--set", "grow.core_rooms", "5"], "KEY=VALUE with no space"),
        (["tiny.toml", "--pack", "--seeds", "1..3"], "the option before --seeds needs a value"),
        (["tiny.toml", "--measure", "route"], "--measure is for a pack"),
        (["tiny.toml", "--seeds", f"{10**15}..{10**15}"], "limit of 15 digits"),
        (["tiny.toml", "--set", "include=['.']"], "for a folder's rooms, write ./*.toml"),
    ],
)
def test_a_beginners_mistake_gets_its_remedy(command, recipe, arguments, words):
    Path("rooms.toml").write_text('include = ["cross.txt"]')
    status, _, message = command("generate", *arguments)
    assert status == 2 and words in message


def test_schema_prints_json(command):
    assert "core_rooms" in json.dumps(json.loads(command("schema", "recipe")[1]))


def test_a_range_makes_the_same_files_on_one_core_as_on_two(command, recipe):
    for jobs in 1, 2:
        output = f"{jobs}/{{seed}}.json"
        assert command("generate", recipe, "--seeds", "1..40", "--jobs", jobs, "-o", output)[0] == 0
    one, two = ({file.name: file.read_bytes() for file in Path(n).iterdir()} for n in "12")
    assert len(one) == 40 and one == two


def test_the_recipe_may_follow_several_files(command, recipe):
    assert command("generate", "--seed", 1, "-o", "a.txt", "b.json", recipe)[0] == 0
    assert Path("a.txt").exists() and Path("b.json").exists()


def test_a_range_given_as_one_seed_is_reported(command, recipe):
    assert "write --seeds 1..3" in command("generate", recipe, "--seed", "1..3")[2]
