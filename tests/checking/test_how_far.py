"""When no play wins, the report shows how far the player gets and the nearest miss."""

import json

import pytest
from msgspec import structs
from PIL import Image

import latchwork
from latchwork import Recipe
from tests.kits import box

LEGEND = {
    "~": {"terrain": "water", "needs": "fins"},
    "B": {"terrain": "rock", "needs": "bombs", "firm": True},
    "!": {"terrain": "spikes", "deadly": True},
    "b": {"item": "boots"},
}


def checked(text, tmp_path, movement=""):
    entries = "\n".join(
        f'"{char}" = {{ {", ".join(f"{k} = {json.dumps(v)}" for k, v in keys.items())} }}'
        for char, keys in LEGEND.items()
        if char in text
    )
    (rules := tmp_path / "rules.toml").write_text(f"[legend]\n{entries}\n[movement]\n{movement}")
    return latchwork.check(text, legend=rules)


def side_map(*rows, above=7):
    """Rows under a high ceiling, with walls all round."""
    width = len(rows[0])
    inner = ["." * width] * above + list(rows)
    return "\n".join(["#" * (width + 2), *(f"#{row}#" for row in inner), "#" * (width + 2)])


def test_text_json_and_picture_show_the_wall_that_is_one_tile_too_high(command, faults):
    arguments = "check", faults / "how-far/map.txt", "--legend", faults / "how-far/rules.toml"
    status, out, err = command(*arguments, "-o", "far.png")
    assert status == 1 and "#******************X....." in out
    assert "as far as (18, 7)" in err and "the wall at x = 19 is 1 tile too high" in err
    found = json.loads(command(*arguments, "--json")[1])["how_far"]
    assert (found["furthest"], found["box"]) == ([18, 7], [1, 3, 18, 5])
    assert [found["nearest_miss"][key] for key in ("kind", "at", "by")] == ["jump", [19, 4], 1]
    with Image.open("far.png") as picture:
        reached, beyond = (picture.getpixel((x * 16 + 8, 6 * 16 + 8)) for x in (10, 30))
    assert reached[1] - reached[0] > 40 > beyond[1] - beyond[0]


@pytest.mark.parametrize(
    ("middle", "kind", "at", "words"),
    [
        ("#@.~~.G#", "gate", (3, 2), "the water at (3, 2) needs `fins`"),
        ("#@..<.G#", "arrow", (4, 2), "leads only west"),
        ("#@.##.G#", "wall", (3, 2), "2 tiles across"),
        ("#@.!..G#", "wall", (3, 2), "the spikes at (3, 2)"),
        ("#@#########G#", "wall", (2, 2), "9 tiles across"),
    ],
)
def test_top_view_names_what_is_in_the_way(tmp_path, middle, kind, at, words):
    wall = "#" * len(middle)
    report = checked("\n".join([wall, wall, middle, wall]), tmp_path)
    miss = report.how_far.miss
    assert (miss.kind, miss.at, report.how_far.furthest) == (kind, at, (at[0] - 1, 2))
    assert words in report.cause


def test_a_gate_far_from_the_goal_counts_before_a_thin_wall_beside_it(tmp_path):
    text = "#######\n#..@#G#\n#~###.#\n#.....#\n#######"
    assert checked(text, tmp_path).how_far.miss.at == (1, 2)


def test_a_level_names_its_locked_door():
    level = Recipe(room={"cross": box()}, grow={"core_rooms": 3}).generate(1)
    shut = [structs.replace(door, forward="lamp", back="lamp") for door in level.doors]
    report = latchwork.check(structs.replace(level, doors=tuple(shut)))
    assert report.how_far.miss.kind == "door" and "needs `lamp`" in report.how_far.miss.message


@pytest.mark.parametrize(
    ("rows", "kind", "by"),
    [
        (["....#...."] * 4 + ["@...#...G"], "jump", 2),
        (["@" + "." * 14 + "G", "####" + "!" * 6 + "######"], "reach", 2),
        (["....#...."] * 7 + ["@.......G"], "height", 1),
        (["....B...."] * 7 + ["@...B...G"], "gate", None),
        (["....#...."] * 7 + ["@...#...G"], "wall", None),
    ],
)
def test_side_view_finds_the_least_change(tmp_path, rows, kind, by):
    text = side_map(*rows, above=0 if len(rows) == 8 else 7)
    miss = checked(text, tmp_path, 'view = "side"').how_far.miss
    assert (miss.kind, miss.by) == (kind, by)


def test_the_first_wall_is_named_though_a_higher_one_follows(tmp_path):
    rows = ["........#...."] * 2 + ["....#...#...."] * 3 + ["@...#...#...G"]
    miss = checked(side_map(*rows), tmp_path, 'view = "side"').how_far.miss
    assert (miss.at[0], miss.by) == (5, 1)


def test_the_change_is_to_the_body_that_the_player_can_get(tmp_path):
    rows = ["....#...."] * 5 + ["@b..#...G"]
    report = checked(side_map(*rows), tmp_path, 'view = "side"\nwith.boots.jump = 5')
    assert (report.how_far.miss.kind, report.how_far.miss.by) == ("jump", 1)


def test_a_large_map_is_tried_only_near_the_furthest_tile(tmp_path):
    wall = "." * 2000 + "#" + "." * 1000
    rows = [wall] * 3 + [f"@{wall[1:-1]}G"]
    report = checked(side_map(*rows), tmp_path, 'view = "side"')
    assert (report.how_far.miss.at[0], report.how_far.miss.by) == (2001, 1)
    assert max(map(len, report.story())) < 200


def test_a_map_that_can_be_won_has_no_miss(tmp_path):
    report = checked("####\n#@G#\n####", tmp_path)
    assert report.how_far is None and "how_far" not in report.as_json()
