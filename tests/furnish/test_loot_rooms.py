import pytest

from latchwork import Recipe
from tests import brute
from tests.kits import box


def in_loot_rooms(rooms, **keys):
    level = Recipe(grow={"core_rooms": 6}, room=rooms, **keys).generate(1)
    assert brute.faults(level) == []
    loot = [room.id for room in level.rooms if room.role == "loot"]
    assert loot
    return {tuple(e.name for e in level.entities if e.room == room) for room in loot}


@pytest.mark.parametrize(
    ("rooms", "held"),
    [
        ({"hall": box()}, {("item",)}),
        ({"hall": box(middle="m")}, {("mob", "item")}),
        ({"hall": box(middle="$")}, {("item",)}),
        ({"hall": box(), "nook": box(role="loot")}, {("item",)}),
        ({"hall": box(), "nook": box(middle="c", role="loot")}, {("chest",)}),
    ],
)
def test_a_loot_room_always_has_a_place_for_loot(rooms, held):
    assert in_loot_rooms(rooms, legend={"c": {"marker": "chest"}}) == held


def test_loot_goes_to_that_place():
    populate = {"loot": [{"gold": 2, "role": "loot"}, {"weights": {"gold": 1}}]}
    assert in_loot_rooms({"hall": box()}, populate=populate) == {("gold",)}
