"""Where nothing is known to be wall, one message gives a mapping that works when pasted."""

import json

import pytest

import latchwork
from latchwork.errors import BadInput
from tests.formats.ldtk.projects import project, saved
from tests.tiled_files import CROSS, box, layer, objects, read_as, recipe, room, rows

CROSS_READ = rows("###+###\n#.....#\n+.....+\n#.....#\n###+###")
FRAMED = "abb.bba\nc.....c\n.......\nc.....c\nabb.bba"
SHAPES = [(0, 0, 3, 1), (4, 0, 3, 1), (0, 4, 3, 1), (4, 4, 3, 1), (0, 1), (0, 3), (6, 1), (6, 3)]


def suggested(folder, keys="", **options):
    with pytest.raises(BadInput) as caught:
        recipe(folder, keys, **options)
    [fault] = caught.value.faults
    return fault.message[fault.message.index("\n[") :].strip()


@pytest.mark.parametrize(
    ("layers", "entry"),
    [
        ([layer("Boden", CROSS, "."), layer("Mauern", CROSS, "#")], '"Mauern"'),
        ([layer("Tile Layer 1", CROSS, "#", 'offsetx="-21"')], '"Tile Layer 1"'),
        ([layer("All", FRAMED, gids={"a": 1, "b": 2, "c": 6, ".": 3})], '"stone:0-1,5"'),
        ([layer("Ground", FRAMED, gids={"a": 1, "b": 1, "c": 1, ".": 3})], '"stone:0"'),
        (
            [layer("Art", CROSS), objects(*(box(n, "", *at) for n, at in enumerate(SHAPES, 1)))],
            '"things"',
        ),
    ],
)
def test_one_message_for_all_rooms_has_a_mapping_that_works(tmp_path, layers, entry):
    for name in "room", "b", "c":
        room(tmp_path / f"{name}.tmx", layers=layers)
    mapping = suggested(tmp_path)
    assert mapping.splitlines()[1:] == [f'{entry} = "wall"']
    loaded = recipe(tmp_path, f"[mapping]\ngaps = 'doors'\n{mapping}")
    assert read_as(loaded) == CROSS_READ
    assert not loaded.faults
    assert latchwork.check(loaded.generate(1)).sound


def test_the_guess_covers_every_room_or_leaves_it_out(tmp_path):
    room(tmp_path / "room.tmx", layers=[layer("Mauern", CROSS, "#")])
    room(tmp_path / "other.tmx", layers=[layer("Mu&quot;rs", CROSS, "#")])
    room(tmp_path / "known.tmx")
    room(tmp_path / "empty map.tmx", layers=[])
    loaded = recipe(tmp_path, suggested(tmp_path))
    assert {each.name for each in loaded.stages[0].kit.templates} == {"room", "other", "known"}


def test_an_unnamed_intgrid_value_is_guessed(tmp_path):
    content = json.loads(json.dumps(project({"room": CROSS})).replace('"Walls"', '"Grid"'))
    content["defs"]["layers"][2]["intGridValues"][0]["identifier"] = None
    saved(content, tmp_path / "rooms.ldtk")
    mapping = suggested(tmp_path, include="*.ldtk")
    assert mapping == '[mapping.values]\n"Grid:1" = "wall"'
    assert read_as(recipe(tmp_path, mapping, include="*.ldtk")) == CROSS_READ
