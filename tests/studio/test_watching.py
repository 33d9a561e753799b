"""Which saves make the studio draw its level again."""

import pytest
from watchfiles import Change

from latchwork.formats.editors import ENDINGS
from latchwork.studio.watching import Watch


@pytest.mark.parametrize("ending", [*ENDINGS, ".tiled-project", ".xml", ".tsx", ".aseprite"])
def test_each_kind_of_file_that_rooms_are_read_from_is_watched(tmp_path, ending):
    assert Watch(tmp_path / "game.toml")._matters(Change.modified, f"game{ending}")


def test_tileds_note_of_its_open_windows_is_not_watched(tmp_path):
    assert not Watch(tmp_path / "game.toml")._matters(Change.modified, "game.tiled-session")
