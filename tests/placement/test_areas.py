import pytest

from latchwork import BadInput, Impossible, Recipe
from tests.mixed.plays import play_all, without
from tests.planning.directed import LAYOUTS, holders, levels, table_of, with_role

every_layout = pytest.mark.parametrize("layout", LAYOUTS)
ROOMS = {"cave": {"tags": ["caves"]}, "shore": {"tags": ["lake"]}}
CAVES, LAKE = {"name": "caves", "rooms": [4, 6]}, {"name": "lake", "rooms": [3, 5]}


@every_layout
def test_tagged_rooms_fill_their_area_and_lie_nowhere_else(layout):
    for level in levels(layout, rooms=ROOMS, area=[CAVES, LAKE]):
        uses = {(room.template, room.area) for room in level.rooms}
        assert uses == {("hall", None), ("cave", "caves"), ("shore", "lake")}
        assert 4 <= sum(room.area == "caves" for room in level.rooms) <= 6


@every_layout
def test_one_area_holds_what_the_next_needs(layout):
    area = [LAKE | {"entry": "fins"}, CAVES | {"entry": "lamp", "holds": ["fins"]}]
    for level in levels(
        layout, rooms=ROOMS, area=area, progression={"abilities": ["lamp", "fins"]}
    ):
        assert [room.area for room in holders(level, "fins")] == ["caves"]
        for door in level.doors:
            if sum(level.rooms[room].area == "lake" for room in door.rooms) == 1:
                into = level.rooms[door.rooms[1]].area == "lake"
                assert not door.passable(["lamp"], forward=into)


@every_layout
def test_an_area_can_lie_on_the_way_to_the_goal(layout):
    made = levels(layout, rooms=ROOMS, area=[CAVES | {"entry": "lamp"}, LAKE])
    assert not all(play_all(without(level, "lamp"))[1] for level in made)


@every_layout
def test_a_special_room_lies_in_the_area_of_its_tag(layout):
    rooms = ROOMS | {"grotto": {"role": "shop", "tags": ["caves"]}}
    for level in levels(layout, {"shop": {"dead_end": True}}, rooms, area=[CAVES, LAKE]):
        assert [(r.template, r.area) for r in with_role(level, "shop")] == [("grotto", "caves")]


@every_layout
def test_areas_can_be_the_whole_level(layout):
    rooms = {"hall": {"tags": ["caves"]}, "shore": {"tags": ["lake"]}}
    area = [CAVES | {"rooms": [5, 40]}, LAKE | {"rooms": [5, 40]}]
    for level in levels(layout, rooms=rooms, area=area):
        assert {room.area for room in level.rooms} == {"caves", "lake"}


def test_an_area_with_no_tags_uses_the_common_rooms():
    for level in levels("grid", area=[CAVES | {"tags": []}]):
        assert {room.template for room in level.rooms if room.area} == {"hall"}


@pytest.mark.parametrize(
    ("area", "error", "message"),
    [
        ([CAVES, CAVES], BadInput, "two areas are named 'caves'"),
        ([CAVES | {"rooms": [6, 4]}], BadInput, r"area\[0\].rooms"),
        ([CAVES | {"entry": "lamp or"}], BadInput, r"area\[0\].entry: expected a name"),
        ([CAVES | {"holds": ["fins"]}], BadInput, r"area\[0\].holds: there is no item 'fins'"),
        ([CAVES | {"entry": "lamp", "holds": ["lamp"]}], Impossible, "'caves': holds"),
        ([CAVES | {"rooms": [30, 40]}], Impossible, "come to at least 30"),
        ([{"name": "sky", "rooms": [2, 3]}], Impossible, "area 'sky' uses only rooms with"),
    ],
)
def test_an_area_that_cannot_be_is_named(area, error, message):
    with pytest.raises(error, match=message):
        Recipe(**table_of("grid", rooms=ROOMS, area=area)).generate(1)
