from io import BytesIO

import pytest
from PIL import Image

from latchwork.formats.file_state import FileState, state_of

SCENE = b"""[gd_scene format=4]

[node name="a]" type="Marker2D" groups=["item"]]
position = Vector2(8, 24)
metadata/name = "say \\"hi\\" :)"
visible = false
metadata/room = 39

[node name="b" type="Marker2D"]
"""


def png(colour="red", **options):
    Image.new("RGB", (40, 40), colour).save(file := BytesIO(), "PNG", **options)
    return file.getvalue()


def scene_up_to(text):
    return SCENE[: SCENE.index(text) + len(text)]


CASES = [
    (".tscn", SCENE, SCENE, FileState.SAME),
    (".tscn", SCENE, SCENE.replace(b"\n", b"\r\n"), FileState.SAME),
    (".png", png(), png(compress_level=0), FileState.SAME),
    (".png", png(), png("blue"), FileState.EDITED),
    (".png", png(), b"mine", FileState.EDITED),
    (".tscn", SCENE, SCENE.replace(b"39", b"40"), FileState.EDITED),
    (".tscn", SCENE, SCENE.replace(b"24", b"25")[:-9], FileState.EDITED),
    (".tscn", SCENE, SCENE.replace(b"24", b"25") + bytes(9), FileState.EDITED),
    (".json", b"{}\n", b"{}", FileState.EDITED),
    (".txt", b"###\n#.#\n", b"###\n#", FileState.EDITED),
    *(
        (".tscn", SCENE, scene_up_to(end), FileState.EDITED)
        for end in (b"39\n\n", b"39\n", b"39", b"= 3", b"false", b':)"', b"24)", b'"item"]]')
    ),
    *(
        (".tscn", SCENE, scene_up_to(end), FileState.DAMAGED)
        for end in (b"[no", b'"a]', b'"item"]', b"(8, 2", b'\\"hi\\"', b":)", b"fal", b"room = ")
    ),
    (".tscn", SCENE, scene_up_to(b"39\n") + bytes(4096), FileState.DAMAGED),
    (".tscn", SCENE, SCENE[:20] + bytes(30) + SCENE[50:], FileState.DAMAGED),
    (".txt", b"###\n", b"", FileState.DAMAGED),
    (".txt", b"###\n", bytes(4), FileState.DAMAGED),
    (".json", b'{"a": {}}\n', b'{"a": {}', FileState.DAMAGED),
    (".tmx", b"<map>\n</map>\n", b"<map>\n", FileState.DAMAGED),
    (".png", png(), png()[:-5], FileState.DAMAGED),
    (".png", png(), bytes(len(png())), FileState.DAMAGED),
]


@pytest.mark.parametrize(("ending", "content", "found", "state"), CASES, ids=range(len(CASES)))
def test_a_file_is_damaged_only_if_it_can_be_nobodys_work(tmp_path, ending, content, found, state):
    path = tmp_path / f"level{ending}"
    assert state_of(path, content) is FileState.MISSING
    path.write_bytes(found)
    assert state_of(path, content) is state
