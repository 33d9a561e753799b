import pytest

from latchwork.checking import check
from latchwork.errors import BadInput

LEGEND = """
[legend]
"~" = { terrain = "water", needs = "flippers" }
"F" = { item = "flippers" }
"s" = { switch = "red" }
"R" = { terrain = "gate", needs = "red" }
"r" = { terrain = "grate", needs = "not red" }
"," = { terrain = "grass" }
"?" = { choose = { "." = 1, "#" = 1 } }
"%" = { choose = { "." = 1, "," = 1 } }
"""
SKIPPED_FLIPPERS = """
    #########
    #@..>.~G#
    #.F.#.~.#
    #########
"""


@pytest.fixture
def legend(tmp_path):
    (tmp_path / "legend.toml").write_text(LEGEND)
    return tmp_path / "legend.toml"


def test_a_trap_is_given_in_tiles_and_drawn_on_the_map(legend):
    report = check(SKIPPED_FLIPPERS, legend=legend)
    assert (report.finishable, report.softlock_free) == (True, False)
    assert report.trap == [{"to": [2, 1]}, {"to": [3, 1]}, {"to": [4, 1]}]
    assert "#@**X.~G#" in str(report)
    assert "Going to (4, 1) without the flippers" in report.cause and "(2, 2)" in report.cause
    assert {"to": [2, 2]} in report.walkthrough and report.walkthrough[-1] == {"to": [7, 1]}


def test_a_cause_gives_where_the_barrier_is(legend):
    assert check("@..~~.G\n", legend=legend).cause.startswith(
        "The way on at (3, 0) needs flippers."
    )


def test_a_pickup_that_cannot_be_walked_round_makes_the_drop_safe(legend):
    assert check("#######\n#@F>~G#\n#######", legend=legend)


def test_what_the_legends_file_says_that_the_player_has_counts(legend):
    legend.write_text('has = ["flippers"]\n' + LEGEND)
    assert check(SKIPPED_FLIPPERS, legend=legend)


def test_switches_are_flipped_in_the_play(legend):
    steps = check("@sRsrG\n", legend=legend).walkthrough
    assert [step.get("toggle") or step["to"][0] for step in steps] == [1, "red", 2, 3, "red", 4, 5]


def test_doors_are_open_and_a_drop_into_a_dead_end_is_found_with_no_legend():
    assert check("@+G\n")
    assert check("G@>.\n").trap == [{"to": [2, 0]}]


def test_diagonal_steps_count_only_where_the_movement_allows(legend):
    assert check("@#\n#G", legend=legend).finishable is False
    legend.write_text("[movement]\ndiagonal = true")
    assert check("@#\n#G", legend=legend)


def test_an_item_out_of_reach_is_listed_and_warned_of(legend):
    report = check("@G#F\n", legend=legend)
    assert report.sound and report.unreachable == [(3, 0)]
    assert "the item 'flippers' at (3, 0)" in report.faults[0].message


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("..G\n", "one start, drawn '@', and this has none"),
        ("@GG\n", "row 1, column 3: a map has one goal"),
        ("@.\nZG", "row 2, column 1: unknown character 'Z'"),
        ("@?G\n", "random tile"),
        ("\n\n", "empty"),
        ("@G" + "." * 5000 + "\n", "limit"),
    ],
    ids=range(6),
)
def test_a_faulty_map_is_refused(legend, text, message):
    with pytest.raises(BadInput, match=message):
        check(text, legend=legend)


def test_a_random_tile_that_varies_in_looks_alone_is_fine(legend):
    assert check("@%G\n", legend=legend)


def test_a_map_saved_any_way_reads_alike(legend, tmp_path):
    saved = "\ufeff" + SKIPPED_FLIPPERS.replace("\n", "  \r\n")
    (tmp_path / "map.txt").write_bytes(saved.encode())
    clean = check(SKIPPED_FLIPPERS, legend=legend)
    assert check(tmp_path / "map.txt", legend=legend).trap == clean.trap


def test_of_a_large_map_only_the_part_near_the_end_is_drawn():
    drawn = str(check("G@" + "." * 1000 + ">.\n")).splitlines()
    assert any(line.endswith("**X.") for line in drawn) and max(map(len, drawn)) < 200


@pytest.mark.parametrize(
    "rules", [f"has = ['red']\n{LEGEND}", f"{LEGEND}\nk = {{ item = 'red' }}"], ids=["has", "drawn"]
)
def test_an_item_cannot_share_a_switchs_name(legend, rules):
    legend.write_text(rules)
    with pytest.raises(BadInput, match="'red' is both a switch and an item"):
        check("@.R\ns#G", legend=legend)
