import pytest

from latchwork import Recipe, check, load
from latchwork.kit import Routes
from latchwork.kit.room_graph import graph
from latchwork.movement.top import RegionMap
from tests.kits import box

NORTH_DOOR, SOUTH_DOOR = 0, 1


def template(recipe, name):
    return next(t for t in recipe.stage(1).kit.templates if t.name == name)


def test_layouts_planner_and_proof_share_one_labelling_of_a_room(monkeypatch):
    labelled = []

    def counted(self, tiles, *arguments):
        labelled.append(tiles)
        original(self, tiles, *arguments)

    room = template(Recipe(room={"hall": box()}, grow={}), "hall").drawn
    original = RegionMap.__init__
    monkeypatch.setattr(graph.RegionMap, "__init__", counted)
    assert Routes(room, ()).visits[0].safe
    assert room.merged_regions().size == room.region_map.size == 1
    assert len(labelled) == 1


def test_a_room_that_is_a_trap_when_a_hatch_is_shut_is_not_safe(faults):
    room = template(load(faults / "loot-pit.toml"), "r3")
    assert Routes(room.drawn, ()).visits[NORTH_DOOR].safe
    assert not Routes(room.drawn.with_shut(1 << SOUTH_DOOR), ()).visits[NORTH_DOOR].safe
    assert not room.routes().visits[NORTH_DOOR].safe


@pytest.mark.parametrize("seed", range(3))
def test_a_loot_room_that_would_be_a_trap_is_left_out(faults, seed):
    level = load(faults / "loot-pit.toml").generate(seed)
    assert check(level) and "r3" not in {room.template for room in level.rooms}
