import pytest

import latchwork
from tests.formats.ldtk.projects import project, saved
from tests.tiled_files import recipe, room


@pytest.mark.parametrize("ending", ["tmx", "ldtk"])
def test_a_level_saved_among_its_rooms_does_not_become_one(tmp_path, ending):
    room(tmp_path / "room.tmx")
    saved(project(), tmp_path / "rooms.ldtk")
    output, written = tmp_path / f"level.{ending}", []
    for _ in range(2):
        latchwork.save(recipe(tmp_path, include=f"*.{ending}").generate(1), output)
        written.append(output.read_bytes())
    assert written[0] == written[1]


def test_a_room_with_no_name_is_refused(tmp_path):
    saved(project({"": "###\n#.#\n#.#"}), tmp_path / "rooms.ldtk")
    with pytest.raises(latchwork.BadInput, match="room: expected text of length >= 1"):
        recipe(tmp_path, include="*.ldtk")
