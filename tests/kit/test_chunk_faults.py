import pytest

import latchwork
from latchwork import BadInput, Recipe
from latchwork.kit.chunks import MAX_CHUNK_DEPTH

ROOM = "###+###\n#.....#\n+.11..+\n#.11..#\n#.....#\n###+###"
LEGEND = {"1": {"chunk": "a"}, "2": {"chunk": "b"}}
FILE = """[grow]
[legend]
"1" = { chunk = "a" }
"""


def recipe(a=("..\n..",), b=(".",), room=ROOM, legend=None, **keys):
    chunks = {"a": [{"map": text} for text in a], "b": [{"map": text} for text in b]}
    legend = LEGEND | (legend or {})
    return Recipe(room={"hall": {"map": room}}, legend=legend, chunk=chunks, grow={}, **keys)


@pytest.mark.parametrize(
    ("keys", "place", "words"),
    [
        ({"a": ["...\n..."]}, ("room.hall", 3, 3), "is 2×2, but the chunks 'a' are 3×2"),
        ({"room": ROOM.replace("#.11", "#..1")}, ("room.hall", 3, 3), "is no rectangle"),
        ({"a": ["11\n11"]}, ("chunk.a[0]", 1, 1), "holds itself: a → a"),
        ({"a": ["..\n.2"], "b": ["1"]}, ("chunk.b[0]", 1, 1), "holds itself: a → b → a"),
        ({"legend": {"1": {"chunk": "aa"}}}, ("room.hall", 3, 3), "no [[chunk.aa]]"),
        ({"legend": {"3": {"chunk": "c"}}}, ('legend."3"', None, None), "no [[chunk.c]]"),
        ({"a": []}, ("room.hall", 3, 3), "is turned on"),
        ({"a": ["..\n..", "..\n.+"]}, ("chunk.a[1]", 2, 2), "has no doors"),
        ({"a": ["..\n."]}, ("chunk.a[0]", 2, 2), "full rectangle"),
        ({"a": ["..\nq."]}, ("chunk.a[0]", 2, 1), "unknown character"),
        ({"room": ROOM.replace("###+", "#2#+", 1)}, ("room.hall", 1, 2), "lies inside its room"),
        ({"legend": {"2": {"chunk": "b", "solid": True}}}, ('legend."2"', None, None), "alone"),
        ({"legend": {"?": {"choose": {"2": 1}}}}, ('legend."?"', None, None), "cannot pick"),
        (
            {"legend": {"s": {"portal": "stairs"}}, "a": [".s\n.."]},
            ("chunk.a[0]", 1, 2),
            "draw this in the room",
        ),
    ],
)
def test_bad_input_is_refused_with_its_place(keys, place, words):
    with pytest.raises(BadInput) as caught:
        recipe(**keys)
    [fault] = (fault for fault in caught.value.faults if not fault.warning)
    assert (fault.key, fault.row, fault.column) == place
    assert words in fault.message


def test_a_chunk_may_hold_smaller_ones_of_its_name():
    assert len(recipe(a=["1.\n..", "#"]).generate(1).chunks) % 2 == 0


def test_nesting_has_a_limit():
    names = [chr(ord("À") + number) for number in range(MAX_CHUNK_DEPTH + 1)]
    chunks = {name: [{"map": inner}] for name, inner in zip(names, [*names[1:], "."], strict=True)}
    room = {"map": ROOM.replace("11", names[0] + ".", 1).replace("1", ".")}
    with pytest.raises(BadInput, match="nested past the limit"):
        Recipe(room={"hall": room}, legend={c: {"chunk": c} for c in names}, chunk=chunks, grow={})


def test_chunks_that_are_never_used_are_warned_of():
    room = "#######\n#.11..#\n+.11..+\n#######"
    faults = recipe(a=["..\n..", "...", "#.\n#."], room=room).faults
    said = {fault.key: fault.message for fault in faults}
    assert said.keys() == {"chunk.a[1]", "chunk.a[2]", "chunk.b[0]"}
    assert "it is 3×1, but the patches for it are 2×2" in said["chunk.a[1]"]
    assert "blocks" in said["chunk.a[2]"]


def test_included_chunks_join_the_list_and_keep_their_own_places(tmp_path):
    own = f"include = ['more.toml']\n{FILE}[room.hall]\nmap = '''\n{ROOM}'''\n"
    (tmp_path / "game.toml").write_text(own + "[[chunk.a]]\nmap = '''\n..\n..'''")
    more = "\ufeff# Rubble\r\n[[Chunk.a]]\r\nMap = '''\r\n  #.\r\n  .q\r\n'''"
    (tmp_path / "more.toml").write_bytes(more.encode())
    with pytest.raises(BadInput) as caught:
        latchwork.load(tmp_path / "game.toml")
    [fault] = caught.value.faults
    assert (fault.file, fault.line, fault.key) == (str(tmp_path / "more.toml"), 5, "chunk.a[0]")
    (tmp_path / "more.toml").write_bytes(more.replace("q", ".").encode())
    level = latchwork.load(tmp_path / "game.toml").generate(1)
    assert {chunk.number for chunk in level.chunks} == {0, 1}


def test_a_stage_may_have_other_chunks():
    made = recipe(stage=[{}, {"chunk": {"a": [{"map": "m.\n.."}]}}])
    first, second = (made.generate(1, stage=stage) for stage in (1, 2))
    assert [any(e.name == "mob" for e in level.entities) for level in (first, second)] == [0, 1]
    assert first.generator.recipe_hash != second.generator.recipe_hash


def test_a_hand_made_map_has_no_chunks(tmp_path):
    (tmp_path / "rules.toml").write_text(FILE)
    (tmp_path / "map.txt").write_text("#####\n#@1G#\n#####")
    with pytest.raises(BadInput, match="chunks are for rooms"):
        latchwork.check(tmp_path / "map.txt", legend=tmp_path / "rules.toml")
