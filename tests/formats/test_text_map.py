import textwrap

from latchwork.formats.text_map import render_text
from tests.formats.drawn_levels import cavern, keep


def test_a_level_is_written_in_the_characters_of_rooms():
    expected = """\
        #########################
        #.......#.#...#.####....#
        #..@....#...m...###..$..#
        #.......+.......+.......#
        #.$.....#.#.m.#.#..##...#
        ####v#######+#######++###
        #.......#...v...#.......#
        #.$.##..+.$.>...+.....G.#
        #.......#.......#.......#
        #########################
        """
    assert render_text(keep()).decode() == textwrap.dedent(expected)


def test_side_view_keeps_ladders_platforms_and_deadly_tiles():
    rows = render_text(cavern()).decode().splitlines()
    assert rows[3] == "#.====..H####...######"
    assert rows[7] == "#####xx###############"
