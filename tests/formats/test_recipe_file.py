import os
import subprocess
import sys
from textwrap import indent

import pytest

import latchwork
from latchwork import BadInput, load
from latchwork.formats.level_json import level_json

ELL = "##+##\n#...#\n+.$.###\n#.....+\n###+###"
RECIPE = f"""walls = "separate"

[grow]
core_rooms = 8

[room_defaults]
turn = true

[room.ell]
map = '''
{ELL}
'''

[room.porch]
role = "start"
map = '''
{ELL}
'''
"""


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return write


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + RECIPE,
        RECIPE.replace("\n", "\r\n"),
        RECIPE.replace("\n", "\r"),
        RECIPE.replace("\n", "  \n"),
        RECIPE.replace("\n", "\n\n"),
        indent(RECIPE, "    "),
        indent(RECIPE, "\t"),
        RECIPE.replace("[grow]", "[Grow]")
        .replace("separate", "Separate")
        .replace("start", "START"),
    ],
)
def test_a_recipe_as_people_save_it_gives_the_same_bytes(write, saved):
    clean, other = load(write("clean.toml", RECIPE)), load(write("other.toml", saved))
    assert level_json(other.generate(1)) == level_json(clean.generate(1))


def test_a_fault_gives_its_file_line_room_row_and_column(write):
    write("rooms/a.toml", f"# Rooms\n\n[room.cell]\nmap = '''\n\n{ELL.replace('$', 'x')}\n'''")
    with pytest.raises(BadInput, match=r"a\.toml:8: room\.cell: row 3, column 3: unknown"):
        load(write("main.toml", f'include = ["rooms/*.toml"]\n{RECIPE}'))


def test_included_files_bring_rooms_defaults_and_legend(write):
    write("rooms/BARE.TXT", "\ufeff" + ELL.replace("\n", "\r\n"))
    wet = f"[room.pool]\nmap = '''\n{ELL.replace('$', '~')}'''"
    legend = '[legend]\n"~" = { terrain = "water" }'
    write("rooms/wet.toml", f"include = ['*.toml']\n[room_defaults]\nmin = 2\n{legend}\n{wet}")
    main = f"include = ['rooms/*.txt', 'rooms\\wet.toml']\n{RECIPE}\n[room.BARE]\nrole = 'goal'"
    level = load(write("main.toml", main)).generate(1)
    assert level.rooms[level.goal.room].template == "BARE"
    assert sum(room.template == "pool" for room in level.rooms) >= 2


def test_the_order_of_files_and_the_hash_seed_change_no_byte(write):
    for name in "abc":
        write(f"{name}.txt", ELL.replace("$", "m" if name == "b" else "."))
    outputs = set()
    for order, hash_seed in (("abc", "1"), ("cba", "2")):
        path = write(f"{order}.toml", f"include = {[f'{n}.txt' for n in order]}\n{RECIPE}")
        command = ["-m", "latchwork", "generate", path, "--seed", "x", "-o", f"{path}.json"]
        source = os.path.dirname(latchwork.__path__[0])  # noqa: PTH120
        environment = os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": source}
        subprocess.run([sys.executable, *command], env=environment, check=True)
        outputs.add(path.with_suffix(".toml.json").read_bytes())
    assert len(outputs) == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f'include = ["nothing/*.toml"]\n{RECIPE}', "include: 'nothing/\\*.toml' matches no file"),
        (f'include = ["twin.toml"]\n{RECIPE}', "room.ell: .*twin.toml has a room of this name"),
        (f'include = ["notes.md"]\n{RECIPE}', "notes.md: only .toml"),
        ("[grow\n", "not valid TOML.*line 1"),
        (RECIPE.encode("utf-16"), "not UTF-8"),
        ("a = " + "[" * 50_000, "limit"),
        ("a." * 50_000 + "a = 1", "limit"),
        (" " * (17 << 20), "limit"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_read_says_why(write, text, words):
    write("twin.toml", RECIPE)
    write("notes.md", "")
    with pytest.raises(BadInput, match=words):
        load(write("main.toml", text))


def test_includes_nest_only_so_deep(write):
    for number in range(20):
        write(f"{number}.toml", f'include = ["{number + 1}.toml"]')
    with pytest.raises(BadInput, match="limit"):
        load(write("main.toml", f'include = ["0.toml"]\n{RECIPE}'))


def test_a_misspelled_example_gets_a_suggestion():
    with pytest.raises(BadInput, match="did you mean 'crypt'"):
        load("cript")


def test_saving_a_level_never_overwrites_the_rooms_that_it_was_made_of(tmp_path):
    (tmp_path / "ell.txt").write_text(ELL)
    (tmp_path / "hall.toml").write_text(
        "include = ['ell.txt']\ngrow.core_rooms = 4\nroom_defaults.turn = true"
    )
    level = load(tmp_path / "hall.toml").generate(1)
    with pytest.raises(BadInput, match="not overwritten"):
        latchwork.save(level, tmp_path / "ell.txt")
    assert (tmp_path / "ell.txt").read_text() == ELL
