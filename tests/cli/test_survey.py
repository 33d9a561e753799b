import csv
import json
from html.parser import HTMLParser
from pathlib import Path

import pytest
from PIL import Image

import latchwork
from latchwork.errors import Setback
from latchwork.layouts.arena.layout import ArenaLayout
from latchwork.survey.journal import Journal
from tests.survey.gardens import CLEAN

ODD_NAME = "=1+1, <b>[red]$x"


@pytest.fixture
def garden(command):
    rooms = CLEAN | {ODD_NAME: CLEAN["lawn_1"]}
    tables = (
        f"[room.'{name}']\nrole = '{room['role'] or 'room'}'\nmap = '''\n{room['map']}'''\n"
        for name, room in rooms.items()
    )
    Path("garden.toml").write_text("[arena]\n[populate]\nmobs = { imp = 3 }\n" + "".join(tables))
    return lambda verb, *arguments: command(verb, "garden.toml", "--jobs", 1, *arguments)


def table(name):
    with Path(name).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_every_output_is_written_and_names_stay_text(garden):
    pytest.importorskip("matplotlib")
    outputs = ["a.csv", "a.html", "a.json", "a.png"]
    status, out, _ = garden("survey", "--seeds", "1..20", "--measure", "Clearing", "-o", *outputs)
    assert status == 0
    assert ODD_NAME in out
    assert sorted(path.name for path in Path().iterdir()) == [*outputs, "garden.toml"]

    rows, level = table("a.csv"), latchwork.load("garden.toml").generate(7)
    assert [int(row["seed"]) for row in rows] == list(range(1, 21))
    assert int(rows[6]["clearing"]) == len(latchwork.clearing_route(level)) - 1
    assert any(row["templates"].startswith(f"'{ODD_NAME}") for row in rows)
    assert not any(cell.startswith("=") for row in rows for cell in row.values())
    assert json.loads(Path("a.json").read_text())["stages"][0]["measures"]["rooms"]["median"] == 6
    with Image.open("a.png") as sheet:
        assert sheet.width > 1000

    page, tags, texts = HTMLParser(), [], []
    page.handle_starttag, page.handle_data = lambda *tag: tags.append(tag), texts.append
    page.feed(Path("a.html").read_text(encoding="utf-8"))
    assert ODD_NAME in texts
    links = [value for _, pairs in tags for key, value in pairs if key in ("src", "href")]
    assert {link.split(";")[0] for link in links} == {"data:image/png", "data:image/svg+xml"}


def test_survey_and_generate_find_the_same_seeds_by_a_measure_of_the_users_own(garden):
    Path("mine.py").write_text("def column(level):\n    return level.start.x\n")
    search = ["--seeds", "1..9999", "--measure", "mine.py:column", "--first", 3]
    search += ["--where", "column > 16 and uses(lawn_2)"]
    status, out, err = garden("survey", *search, "-o", "a.csv", "a.json")
    seeds = out.split()
    assert (status, len(seeds)) == (0, 3)
    assert err.startswith(f"3 of {seeds[-1]} seeds match")
    assert [row["seed"] for row in table("a.csv")] == seeds
    assert json.loads(Path("a.json").read_text())["found_seeds"] == list(map(int, seeds))
    assert garden("generate", *search, "-o", "out/{seed}.json")[0] == 0
    assert garden("generate", *search, "--pack", "pack")[0] == 0
    assert {path.stem for path in Path("out").iterdir()} == set(seeds)
    for path in Path("out").iterdir():
        assert latchwork.load_level(path).start.x > 16
        assert path.read_bytes() == Path("pack", path.name).read_bytes()


def test_ctrl_c_keeps_what_is_done_and_the_same_command_resumes(garden, monkeypatch):
    add = Journal.add

    def interrupted(*arguments):
        add(*arguments)
        raise KeyboardInterrupt

    arguments = "survey", "--seeds", "1..300", "-o", "a.csv"
    with monkeypatch.context() as patch:
        patch.setattr(Journal, "add", interrupted)
        assert garden(*arguments)[0] == 130
    assert not Path("a.csv").exists()
    assert garden(*arguments)[2] == "resuming: 250 of 300 seeds were done before\n"
    assert len(table("a.csv")) == 300


def test_a_search_that_finds_nothing_says_so(garden):
    search = "--seeds", "1..5", "--where", "route > 999"
    assert garden("survey", *search, "-o", "a.png", "a.csv")[:2] == (0, "")
    assert garden("generate", *search) == (3, "", "none of 5 seeds matched\n")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("survey -o a.xls", "the ending picks the format"),
        ("survey --measure rout", "did you mean 'route'"),
        ("survey --measure mine.py", "mine.py:FUNCTION"),
        ("survey --measure mine.py:f", "mine.py: cannot be read"),
        ("survey --first 0", "1 or more"),
        ("survey --stage 2", "there is no stage 2"),
        ("survey --stage last", "a number or 'all'"),
        ("survey --dask 127.0.0.1:1", "not both"),
        ("generate --pack p -o {seed}.txt", "not both"),
        ("generate --pack p --format bmp", "--format takes"),
        ("generate --pack garden.toml", "this is a file"),
        ("generate --pack p", "limit"),
    ],
)
def test_bad_input_is_refused_before_any_work(garden, arguments, words):
    seeds = "1..9" if "garden" in arguments else "1..99999999"
    status, _, err = garden(*arguments.split(), "--seeds", seeds)
    assert (status, words in err) == (2, True), err
    assert [path.name for path in Path().iterdir()] == ["garden.toml"]


def test_a_survey_in_which_no_seed_gives_a_level_is_out_of_budget(garden, monkeypatch):
    def never_fits(layout, attempt):
        attempt.budget = 0
        raise Setback("no place was found")

    monkeypatch.setattr(ArenaLayout, "arrange", never_fits)
    status, out, err = garden("survey", "--seeds", "1..3")
    assert status == 3 and "no place was found" in out + err
