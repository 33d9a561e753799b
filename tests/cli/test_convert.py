from pathlib import Path

import pytest

from latchwork.formats import ENDINGS

STORED = Path(__file__).parents[1] / "released" / "files" / "large_level.json"
OLD_PACKS = Path(__file__).parents[1] / "survey" / "packs_0_1_0"
SMALL = "crypt", "--set", "grow.core_rooms=25"


def files(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_each_format_is_as_generate_writes_it(command):
    command("generate", *SMALL, "--seed", 2, "-o", *(f"made/2{ending}" for ending in ENDINGS))
    outputs = (f"converted/{{seed}}{ending}" for ending in ENDINGS)
    assert command("convert", "made/2.json", "-o", *outputs)[0] == 0
    assert files("converted") == files("made")


@pytest.mark.parametrize("pack", ["levels", "levels.lwpack"])
def test_it_takes_one_level_of_a_pack(command, pack):
    command("generate", *SMALL, "--seeds", "1..3", "--pack", pack, "--jobs", 1)
    command("generate", *SMALL, "--seed", 2, "-o", "made/2.json")
    assert command("convert", pack, "--seed", 2, "-o", "converted/2.json")[0] == 0
    assert files("converted") == files("made")
    status, _, message = command("convert", pack, "-o", "a.png")
    assert (status, "name the seed of one level; its seeds are 1, 2" in message) == (2, True)


def test_files_of_the_first_release_gain_their_requirements(command):
    assert command("convert", STORED, "-o", "a.json")[0] == 0
    assert command("convert", OLD_PACKS / "json", "--seed", 1, "-o", "b.json")[0] == 0
    assert all('"requirements"' in Path(name).read_text() for name in ("a.json", "b.json"))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["a.json", "-o", "b.png", "a.json"], "not overwritten"),
        (["-o", "b.png", "c.png", "a.json"], "put the file to read before -o"),
        (["a.json", "-o", "b.png", "b.doc"], "the ending picks the format"),
        (["a.json", "--seed", "other", "-o", "b.png"], "not a pack"),
        ([OLD_PACKS / "tscn", "--seed", 1, "-o", "b.png"], "only a level that was saved as JSON"),
    ],
)
def test_a_refusal_writes_nothing(command, arguments, words):
    Path("a.json").write_bytes(STORED.read_bytes())
    status, _, message = command("convert", *arguments)
    assert (status, files(".")) == (2, {"a.json": STORED.read_bytes()})
    assert words in message
