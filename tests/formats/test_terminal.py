from io import BytesIO, TextIOWrapper

import pytest
from msgspec.structs import replace
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from latchwork.formats.terminal import show
from latchwork.formats.text_map import render_text
from latchwork.level.parts import Entity
from tests.formats.drawn_levels import keep

COLOUR = {"force_terminal": True, "color_system": "truecolor"}
NO_COLOUR = {"force_terminal": True, "color_system": None}


def shown(level, width, encoding="utf-8", **options):
    file = TextIOWrapper(BytesIO(), encoding, newline="")
    show(level, Console(file=file, width=width, legacy_windows=False, _environ={}, **options))
    file.seek(0)
    return file.read()


def lines(level, width, **options):
    return Text.from_ansi(shown(level, width, **options)).plain.splitlines()


def test_piped_it_is_the_plain_text_however_wide():
    assert shown(keep(), 10) == render_text(keep()).decode()


@pytest.mark.parametrize("options", [COLOUR, NO_COLOUR])
@pytest.mark.parametrize("width", [8, 20, 25, 49, 50, 120])
def test_it_fits_the_terminal_and_shows_start_and_goal(width, options):
    rows = lines(keep(), width, **options)
    assert max(map(cell_len, rows)) <= width
    assert "".join(rows).count("@") == "".join(rows).count("G") == 2  # map and legend
    assert ("Shrunk" in "".join(rows)) == (width < 25)


def test_a_shrunk_map_loses_no_wall():
    assert lines(keep(), 13, **NO_COLOUR)[0] == "#" * 13
    assert all(row[0] == row[12] == "#" for row in lines(keep(), 13, **NO_COLOUR)[:5])


def test_the_legend_names_paths_and_locks():
    text = shown(keep(), 100, **COLOUR)
    assert "cursed path" in text
    assert "spends key" in text


def test_a_terminal_without_unicode_gets_plain_characters():
    assert "#..@....#" in shown(keep(), 30, encoding="ascii", **COLOUR)


def test_a_designers_names_stay_text():
    level = replace(keep(), entities=(*keep().entities, Entity("item", "[/b]\x1b[2J", 1, 1, 0)))
    level = replace(level, doors=())
    assert "[/b]?[2J" in shown(level, 100, **COLOUR)
