import pytest
from msgspec.structs import replace

import latchwork
from latchwork.checking import check
from latchwork.errors import BadInput
from latchwork.geometry import points
from latchwork.level import Entity, Proof
from latchwork.movement.terrain import FLOOR, OUTSIDE, WALL


@pytest.fixture(scope="module")
def level():
    return latchwork.load("crypt").generate(seed=1)


def painted(level, terrain, *spots):
    tiles = level.tiles.copy()
    for x, y in spots:
        tiles[y, x] = terrain
    return replace(level, tiles=tiles)


def with_doors(level, room, **changes):
    doors = (replace(door, **changes) if room in door.rooms else door for door in level.doors)
    return replace(level, doors=tuple(doors))


def test_a_level_is_sound_whatever_its_stored_proof_says(level):
    report = check(replace(level, proof=Proof(False, False)))
    assert report.sound and report.unreachable == []
    assert report.walkthrough[-1] == {"to": [level.goal.x, level.goal.y]}


def test_a_level_locked_since_it_was_proven_cannot_be_won(level):
    report = check(with_doors(level, level.goal.room, forward="crown", back="crown"))
    assert report.finishable is False and "Nothing gives crown" in report.cause
    assert (level.goal.x, level.goal.y) in report.unreachable


def test_a_side_room_sealed_off_makes_a_level_unsound(level):
    ends = (level.start.room, level.goal.room)
    leaves = (r.id for r in level.rooms if sum(r.id in door.rooms for door in level.doors) == 1)
    leaf = next(room for room in leaves if room not in ends)
    report = check(with_doors(level, leaf, forward="never", back="never"))
    assert report.exit_status == 1
    assert any(f"no play reaches room {leaf}" in fault.message for fault in report.faults)


def test_a_hole_to_the_outside_is_found(level):
    x, y = points(level.tiles == WALL)[0]
    report = check(painted(level, FLOOR, (x, y)))
    assert report.exit_status == 1 and f"open to the outside at {x, y}" in str(report)


@pytest.mark.parametrize("terrain", [WALL, OUTSIDE])
def test_a_start_goal_or_door_under_solid_ground_is_found(level, terrain):
    for spots in ([(e.x, e.y)] for e in (level.start, level.goal)):
        report = check(painted(level, terrain, *spots))
        assert report.exit_status == 1 and "not on walkable ground" in str(report)
    assert "door 0 at" in str(check(painted(level, terrain, *level.doors[0].tiles)))


def test_two_entities_on_a_tile_are_found(level):
    twin = Entity("mob", "rat", level.start.x, level.start.y, level.start.room)
    assert "share the tile" in str(check(replace(level, entities=(*level.entities, twin))))


def test_needing_a_consumable_is_refused(level):
    with pytest.raises(BadInput, match="consumable"):
        check(with_doors(level, 0, forward="key", spends="key"))


def test_the_shared_example_is_sound(shared):
    assert check(shared / "referee" / "example.json")


def test_an_item_cannot_share_a_switchs_name(level):
    with pytest.raises(BadInput, match="switches: 'red' is both a switch and an item"):
        check(replace(level, has=("red",), switches=("red",)))
