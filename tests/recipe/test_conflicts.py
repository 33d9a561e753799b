"""A key holds or is refused."""

import pytest

from latchwork import BadInput, Impossible, OutOfBudget, Recipe, check, load
from latchwork.layouts import Arrangement, Layout, Placed, Thing
from tests.kits import box

HALL = {"hall": box()}
BLOCKS = {"yard": {"map": "@...\n....\n....\n...@", "role": "spawn"}, "lawn": {"map": "....\n" * 4}}
WRITTEN = {"start": "a", "goal": "b", "nodes": ["a", "b"], "edges": [{"between": ["a", "b"]}]}


def test_a_min_on_a_role_that_the_grid_lacks_is_impossible(faults):
    with pytest.raises(Impossible, match=r"room\.boss has min = 1.*never asks for its role"):
        check(faults / "grid-min.toml")


@pytest.mark.parametrize(
    "keys",
    [{"grow": {}}, {"graph": {}}, {"graph": {}, "plan": WRITTEN}, {"arena": {}, "room": BLOCKS}],
)
def test_the_same_holds_on_every_other_layout(keys):
    rooms = keys.get("room", HALL)
    boss = [*rooms.values()][-1] | {"role": "boss", "min": 1}
    with pytest.raises(Impossible, match="never asks for its role, 'boss'"):
        Recipe(keys | {"room": rooms | {"boss": boss}}).generate(1)


class OneRoom(Layout):
    def arrange(self, attempt):
        rooms = [Placed(self.kit.templates[0].drawn, 0, 0)]
        return Arrangement(rooms, [], Thing("start", "", 0, 1, 1), Thing("goal", "", 0, 2, 2))


@pytest.mark.parametrize(("keys", "cause"), [({"min": 2}, "`min`"), ({"depth": [1, 2]}, "`depth`")])
def test_a_layout_of_your_own_is_held_to_the_rooms_limits(keys, cause):
    assert Recipe(layout=OneRoom, room=HALL).generate(1)
    with pytest.raises(OutOfBudget, match=cause):
        Recipe(layout=OneRoom, room={"hall": box(**keys)}).generate(1)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"room": {"hall": box(door_width=3)}}, r"room\.hall\.door_width: .*anywhere"),
        ({"legend": {"x": {"terrain": "lava", "deadly": True, "needs": "boots"}}}, "no item opens"),
        ({"room_defaults": {"door_width": 3}}, r"room_defaults\.door_width"),
        ({"room": {"hall": box(min=1, weight=0)}}, "`min` is 1, but weight = 0"),
        (
            {"progression": {"keys": 1}, "legend": {"K": {"terrain": "gate", "needs": "key"}}},
            "doors spend 'key', so terrain cannot need it",
        ),
        (
            {"grow": None, "graph": {}, "progression": {"abilities": ["a"], "by_terrain": ["a"]}},
            r"progression\.by_terrain",
        ),
        (
            {"grow": None, "arena": {}, "room": BLOCKS, "room_defaults": {"doors": "anywhere"}},
            r"room_defaults\.doors: blocks have no doors",
        ),
        (
            {
                "grow": None,
                "arena": {},
                "room": {"f": BLOCKS["yard"] | {"role": "fallback", "min": 1}},
            },
            r"room\.f\.min",
        ),
    ],
)
def test_a_key_that_cannot_hold_is_refused(keys, message):
    with pytest.raises(BadInput, match=message):
        Recipe({"grow": {}, "room": HALL} | keys)


def test_a_default_door_width_is_for_the_rooms_whose_doors_are_cut(tmp_path):
    room = f"map = '''\n{box()['map']}'''"
    rooms = (
        f"[room_defaults]\ndoor_width = 2\n[room.a]\n{room}\n[room.b]\ndoors = 'anywhere'\n{room}"
    )
    (tmp_path / "rooms.toml").write_text(rooms)
    (tmp_path / "own.toml").write_text(f"[grow]\n{rooms}")
    (tmp_path / "lent.toml").write_text("include = ['rooms.toml']\n[grow]")
    assert (
        load(tmp_path / "own.toml").generate(1).doors
        == load(tmp_path / "lent.toml").generate(1).doors
    )


def test_included_files_may_not_disagree_about_the_mapping(tmp_path):
    for name, value in (("a", "doors"), ("b", "walls")):
        (tmp_path / f"{name}.toml").write_text(f"[mapping]\ngaps = '{value}'")
    (tmp_path / "game.toml").write_text("include = ['?.toml']\n[grow]")
    with pytest.raises(BadInput, match=r"mapping\.gaps: another included file"):
        load(tmp_path / "game.toml")
