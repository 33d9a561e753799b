from msgspec import structs

from latchwork import Recipe, load
from latchwork.geometry import points
from tests import brute


def test_floor_that_is_cut_off_is_warned_of_and_is_not_reachable(faults):
    recipe = load(faults / "sealed-floor.toml")
    [fault] = recipe.faults
    assert fault.warning and (fault.row, fault.column) == (2, 2)
    assert "no door leads to this floor" in fault.message
    level = recipe.generate(1)
    assert points(level.walkable & ~level.reachable) == sorted(
        ((room.x + 1, room.y + 1) for room in level.rooms), key=lambda tile: tile[::-1]
    )
    assert not level.reachable.flags.writeable


def test_terrain_is_reachable_only_with_what_it_needs():
    room = {"map": "###+###\n#~~...#\n+.....+\n###+###"}
    legend = {"~": {"terrain": "water", "needs": "fins"}}
    dry = Recipe(grow={"core_rooms": 3}, legend=legend, room={"pool": room}).generate(1)
    wet = structs.replace(dry, has=("fins",))
    assert wet.reachable.sum() - dry.reachable.sum() == 2 * len(dry.rooms)
    for level in (dry, wet):
        assert set(points(level.reachable)) == brute.Game(level).play_all()[0]
