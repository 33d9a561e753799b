import textwrap

import latchwork
from latchwork.formats.text_map import render_text
from latchwork.kit import Legend, Source
from latchwork.kit.drawing import TextMap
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


def test_a_level_reads_back_as_a_map_with_no_legend():
    legend = Legend({})
    for seed in range(5):
        level = latchwork.load("crypt").generate(seed)
        drawing = TextMap(render_text(level).decode(), legend, Source(None, 1), max_side=500)
        assert not list(drawing.unknown_characters())
        assert (~drawing.where("#", " ") == level.walkable).all()
        assert drawing.rows[level.start.y][level.start.x] == "@"
        assert drawing.rows[level.goal.y][level.goal.x] == "G"
