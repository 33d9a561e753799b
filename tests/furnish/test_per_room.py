"""`per_room`, in a table of `[populate]`."""

from collections import Counter
from itertools import product

import pytest

from latchwork import BadInput, Impossible, OutOfBudget
from latchwork.chance import Chance
from latchwork.furnish.enough_markers import marker_rules
from latchwork.furnish.quotas import Quotas
from latchwork.furnish.settings import PopulateTable, Where
from tests.blocks import of_kind, steps_from_start
from tests.furnish.test_population import DEN, LAYOUTS, furnished, names

BARE = DEN.replace("m", ".")
RATS = {"weights": {"rat": 1}}


def per_room(level, kind="mob", name=None):
    counts = Counter(e.room for e in of_kind(level, kind) if name in (None, e.name))
    return [counts[room.id] for room in level.rooms]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_room_draws_a_number_between_the_bounds(layout):
    recipe = furnished(layout, mobs=RATS | {"per_room": [1, 2]})
    assert {count for seed in range(5) for count in per_room(recipe.generate(seed))} == {1, 2}


@pytest.mark.parametrize("table", [{"rat": 9, "bat": 4}, RATS | {"count": 13}])
def test_an_exact_count_holds_too(table):
    for seed in range(5):
        counts = per_room(furnished(mobs=table | {"per_room": [1, 2]}).generate(seed))
        assert (sum(counts), set(counts)) == (13, {1, 2})


@pytest.mark.parametrize(("fill", "total"), [(0, 8), (0.5, 12), (1, 16)])
def test_a_share_gives_way_to_the_bounds(fill, total):
    level = furnished(mobs=RATS | {"fill": fill, "per_room": [1, 2]}).generate(1)
    assert sum(per_room(level)) == total


def test_other_tables_leave_each_room_its_least():
    level = furnished(mobs=[{"bat": 16}, RATS | {"per_room": 1}]).generate(1)
    assert (per_room(level, name="rat"), per_room(level, name="bat")) == ([1] * 8, [2] * 8)


def test_it_holds_in_the_rooms_that_the_table_allows_and_with_clearance():
    recipe = furnished(mobs=RATS | {"per_room": [2, 2], "role": "room"}, clearance=9)
    for level in map(recipe.generate, range(5)):
        assert per_room(level) == [2 * (room.role == "room") for room in level.rooms]
        steps = steps_from_start(level)
        assert min(steps[mob.x, mob.y] for mob in of_kind(level, "mob")) >= 9


@pytest.mark.parametrize("layout", LAYOUTS)
def test_rooms_with_too_few_markers_are_avoided(layout):
    rooms = {"den": {"map": DEN}, "bare": {"map": BARE}}
    recipe = furnished(layout, rooms, mobs=RATS | {"per_room": [1, 3]})
    assert all(min(per_room(recipe.generate(seed))) >= 1 for seed in range(5))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_as_a_rule_of_placement_it_wastes_no_attempt(layout):
    rooms = {"den": {"map": DEN}, "bare": {"map": BARE, "weight": 50}}
    table = PopulateTable("mobs", "mob", Where(role="room"), {}, True, None, None, (1, 3))
    keys = {"constraints": marker_rules([table], furnished(layout, rooms).stage(1).kit)}
    level = furnished(layout, rooms, keys, mobs=RATS | {"per_room": 1, "role": "room"}).generate(1)
    assert per_room(level) == [room.role == "room" for room in level.rooms]
    assert level.generator.attempts <= 2


def test_a_room_that_every_level_has_is_refused_by_name():
    rooms = {"den": {"map": DEN}, "porch": {"map": BARE, "role": "start"}}
    with pytest.raises(Impossible, match=r"populate.mobs.per_room needs 1 mob .* porch"):
        furnished(rooms=rooms, mobs=RATS | {"per_room": [1, 3]}).generate(1)


def test_a_count_above_the_most_of_all_rooms_is_impossible():
    with pytest.raises(Impossible, match="`per_room` the rooms can take at most 8"):
        furnished(mobs={"rat": 9, "per_room": [0, 1]}).generate(1)


@pytest.mark.parametrize(
    ("populate", "message"),
    [
        ({"mobs": {"rat": 7, "per_room": [1, 1]}}, "8 in 8 rooms, but the table places 7"),
        ({"mobs": RATS | {"per_room": [1, 1]}, "clearance": 30}, "den.* 30 steps or more"),
    ],
)
def test_a_level_never_has_fewer_than_asked(populate, message):
    with pytest.raises(OutOfBudget, match=message):
        furnished(**populate).generate(1)


def test_an_ability_among_the_loot_still_lies_behind_its_lock():
    loot = {"hook": 1, "coin": 7, "per_room": [1, 1]}
    recipe = furnished(keys={"progression": {"abilities": ["hook"]}}, loot=loot)
    for level in map(recipe.generate, range(5)):
        assert names(level, "item")["hook"] == 2
        assert max(per_room(level, "item", "coin")) == 1


@pytest.mark.parametrize("bounds", [[2, 1], [1], "many", [-1, 2], [1.5, 2], True])
def test_bad_bounds_are_refused_under_their_key(bounds):
    with pytest.raises(BadInput, match=r"populate\.mobs\.per_room"):
        furnished(mobs=RATS | {"per_room": bounds})


def test_a_table_may_be_for_one_area():
    rooms = {"den": {"map": DEN}, "grotto": {"map": DEN, "tags": ["caves"]}}
    keys = {"area": [{"name": "caves", "rooms": [3, 3]}]}
    level = furnished("grid", rooms, keys, mobs=RATS | {"per_room": 2, "area": "Caves"}).generate(1)
    assert per_room(level) == [2 * (room.area == "caves") for room in level.rooms]
    assert names(level, "mob") == {"rat": 6}


def test_a_mob_may_still_be_called_area():
    assert names(furnished(mobs={"area": 2}).generate(1), "mob") == {"area": 2}


@pytest.mark.parametrize("seed", range(150))
def test_markers_are_shared_out_whenever_brute_force_can(seed):
    chance, markers = Chance(str(seed)), range(6)
    tables, rooms = [], []
    for _ in range(3):
        least = chance.below(4) // 3
        bounds = least, least + chance.below(3)
        tables.append(PopulateTable("", "mob", Where(), {}, True, 2, None, bounds))
        pool = [marker for marker in markers if chance.happens(0.7)]
        rooms.append({room: [m for m in pool if m % 2 == room] for room in range(2)})

    def serves(chosen):
        return all(
            len(own) == table.count == sum(counts)
            and table.per_room[0] <= min(counts) <= max(counts) <= table.per_room[1]
            for table, pools, own in zip(tables, rooms, chosen, strict=True)
            if (counts := [len({*own} & {*pool}) for pool in pools.values()])
        )

    is_possible = any(
        serves([[m for m in markers if owners[m] == table] for table in range(3)])
        for owners in product(range(3), repeat=6)
    )
    quotas = Quotas(tables, rooms, chance)
    is_served = not quotas.fill_least() and all(quotas.fill_count(n, 2) == 2 for n in range(3))
    assert is_served == is_possible == serves(quotas.chosen())
