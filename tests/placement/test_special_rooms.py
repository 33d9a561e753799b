import pytest

from latchwork import BadInput, Impossible, Recipe
from tests.planning.directed import LAYOUTS, beside, doors_of, levels, table_of, with_role

every_layout = pytest.mark.parametrize("layout", LAYOUTS)


@every_layout
def test_dead_ends_have_one_door_and_rooms_of_their_own(layout):
    special = {"shop": {"dead_end": True, "count": 2}}
    for level in levels(layout, special, {"stall": {"role": "shop"}}):
        shops = with_role(level, "shop")
        assert [len(doors_of(level, shop)) for shop in shops] == [1, 1]
        assert shops == [room for room in level.rooms if room.template == "stall"]


@every_layout
def test_depth_holds_whatever_loops_are_added(layout):
    for level in levels(layout, {"well": {"depth": [1, 2]}, "lair": {"depth": [4, 99]}}):
        [well], [lair] = with_role(level, "well"), with_role(level, "lair")
        assert 1 <= well.depth <= 2
        assert lair.depth >= 4


@every_layout
def test_a_row_of_rooms_is_the_only_way_into_the_goal(layout):
    for level in levels(layout, {"foyer": {"before": "goal"}, "stair": {"before": "foyer"}}):
        [foyer] = beside(level, level.rooms[level.goal.room])
        assert foyer.role == "foyer"
        assert sorted(room.role for room in beside(level, foyer)) == ["goal", "stair"]


@every_layout
def test_a_secret_room_touches_others_by_doors_of_its_kind(layout):
    for level in levels(layout, {"secret": {"touches": 3, "door": "cracked"}}):
        [secret] = with_role(level, "secret")
        assert len(set(beside(level, secret))) >= 3
        assert doors_of(level, secret) == [door for door in level.doors if door.kind == "cracked"]


@every_layout
def test_each_seed_draws_its_counts(layout):
    recipe = Recipe(**table_of(layout, {"hoard": {"count": [1, 3]}, "shrine": {"chance": 0.3}}))
    made = [recipe.generate(seed) for seed in range(60)]
    assert {len(with_role(level, "hoard")) for level in made} == {1, 2, 3}
    assert 8 <= sum(len(with_role(level, "shrine")) for level in made) <= 28


@pytest.mark.parametrize(
    ("special", "message"),
    [
        ({"shop": {"count": [3, 1]}}, r"special.shop.count: it is \[least, most\]"),
        ({"foyer": {"before": "gaol"}}, "special.foyer.before: .*did you mean 'goal'"),
        ({"a": {"before": "b"}, "b": {"before": "a"}}, "in a circle: a, b"),
        ({"a": {"before": "goal"}, "b": {"before": "goal"}}, "only one way in"),
        ({"a": {"dead_end": True, "touches": 2}}, "special.a.dead_end: a dead end has one door"),
        ({"Start": 1}, "has a meaning of its own"),
    ],
)
def test_rules_that_contradict_each_other_are_refused(special, message):
    with pytest.raises(BadInput, match=message):
        Recipe(**table_of("grid", special))


@pytest.mark.parametrize("layout", ["grid", "graph"])
@pytest.mark.parametrize(
    ("special", "message"),
    [
        ({"shop": 30}, "30 special rooms"),
        ({"lair": {"depth": [40, 50]}}, "special.lair.depth"),
        ({"secret": {"touches": 5}}, "special.secret.touches"),
    ],
)
def test_rules_that_no_seed_can_meet_are_impossible(layout, special, message):
    with pytest.raises(Impossible, match=message):
        Recipe(**table_of(layout, special)).generate(1)
