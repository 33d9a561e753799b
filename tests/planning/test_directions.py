"""Locks and items that belong somewhere, and other ways with other items."""

import pytest

from benchmarks.pacing import figures, recipe_of
from latchwork import BadInput, Impossible, Recipe
from tests.mixed.plays import play_all, without
from tests.planning.directed import HALL, LAYOUTS, doors_of, holders, levels, table_of, with_role

every_layout = pytest.mark.parametrize("layout", LAYOUTS)
SPECIAL = {"shop": 1, "lair": {"depth": [3, 99]}}


def directed(layout, special=SPECIAL, rooms=None, legend=None, **progression):
    return levels(layout, special, rooms, legend=legend or {}, progression=progression)


@every_layout
def test_the_boss_key_locks_the_goal_and_nothing_else(layout):
    for level in directed(layout, abilities=["hook", "crown"], locks={"goal": "crown"}):
        locked = [door for door in level.doors if "crown" in door.forward + door.back]
        assert locked == doors_of(level, level.rooms[level.goal.room])


@every_layout
def test_a_paid_room_has_one_door_and_one_key_more(layout):
    for level in directed(layout, keys=2, locks={"shop": {"spends": "key"}}):
        assert [door.spends for door in doors_of(level, *with_role(level, "shop"))] == ["key"]
        assert len(holders(level, "key")) == 3


@every_layout
def test_an_item_that_only_a_lock_names_is_placed(layout):
    for level in directed(layout, locks={"goal": "red_gem and blue_gem"}):
        assert not any(play_all(without(level, gem))[1] for gem in ("red_gem", "blue_gem"))


@every_layout
def test_items_lie_in_the_rooms_of_their_roles(layout):
    found_in = {"hook": "lair", "heart": "goal"}
    for level in directed(layout, abilities=["hook"], rewards={"heart": 1}, found_in=found_in):
        assert [room.role for name in found_in for room in holders(level, name)] == ["lair", "goal"]


@pytest.mark.parametrize("layout", ["grid", "grow", "graph"])
def test_a_copy_that_is_drawn_in_that_room_is_the_only_one(layout):
    drawing = HALL.replace("m", "h")
    lair = {"role": "lair", "map": drawing.replace("+", "#") if layout == "graph" else drawing}
    keys = {"abilities": ["hook"], "found_in": {"hook": "lair"}}
    for level in directed(layout, SPECIAL, {"den": lair}, {"h": {"item": "hook"}}, **keys):
        [hook], [den] = [e for e in level.entities if e.name == "hook"], with_role(level, "lair")
        assert (hook.x - den.x, hook.y - den.y) == (1, 1)


@every_layout
def test_never_in_keeps_needed_items_out(layout):
    special = {"shrine": 8}
    for level in directed(layout, special, abilities=["bow", "hook"], never_in=["start", "shrine"]):
        assert {room.role for room in holders(level, "bow") + holders(level, "hook")} <= {
            "room",
            "loot",
        }


@every_layout
@pytest.mark.parametrize("items", [["hook", "wings"], ["hook", "wings", "spade"]])
def test_any_one_item_of_either_is_enough_and_one_is_needed(layout, items):
    for level in directed(layout, {}, either=[items], keys=1):
        assert not play_all(without(level, *items))[1]
        assert all(play_all(without(level, *({*items} - {kept})))[1] for kept in items)


@every_layout
def test_an_open_order_lets_the_player_choose(layout):
    for level in directed(layout, {}, abilities=["bow", "hook"], order="open", keys=1):
        for wanted, lacked in (("bow", "hook"), ("hook", "bow")):
            [item] = [e for e in level.entities if e.name == wanted]
            assert (item.x, item.y) in play_all(without(level, lacked))[0]


def test_the_letter_case_of_a_role_does_not_count():
    def made(shop, lair):
        keys = {
            "abilities": ["hook"],
            "locks": {shop: {"spends": "key"}},
            "found_in": {"hook": lair},
        }
        return Recipe(**table_of("grid", SPECIAL, progression=keys)).generate(1)

    assert made("SHOP", " Lair") == made("shop", "lair")


@pytest.mark.parametrize("layout", ["grid", "grow", "graph"])
def test_items_lie_deep_and_keys_offer_a_choice(layout):
    found = figures(map(recipe_of(layout, 24, loops=True).generate, range(60)))
    assert min(found.depth.values()) >= 0.5
    assert max(found.shallow.values()) <= 0.15
    assert found.key_choice >= 0.7


@pytest.mark.parametrize(
    ("keys", "error", "message"),
    [
        ({"locks": {"shopp": "hook"}}, BadInput, "locks.shopp: .*did you mean 'shop'"),
        ({"never_in": ["inn"]}, BadInput, "never_in: no room of a level has the role 'inn'"),
        ({"locks": {"start": "hook"}}, BadInput, "locks.start: the player begins"),
        ({"locks": {"goal": "crwn"}}, BadInput, "did you mean 'crown'"),
        ({"locks": {"goal": "hook and"}}, BadInput, "locks.goal: expected a name"),
        ({"locks": {"shop": "never"}}, BadInput, "locks.shop: no player could get in"),
        ({"locks": {"shop": "key"}, "keys": 1}, BadInput, "locks.shop: .*use `spends`"),
        ({"locks": {"shop": {"spends": "hook"}}}, BadInput, "spends: the player keeps 'hook'"),
        ({"found_in": {"ghost": "shop"}}, BadInput, "found_in.ghost: there is no item"),
        ({"locks": {"shop": "hook"}, "by_terrain": ["hook"]}, BadInput, "no door may need 'hook'"),
        ({"either": [["wings"]]}, BadInput, "either: each list has two items"),
        ({"abilities": ["hook"], "order": "open"}, BadInput, "order: 'open' needs two"),
        ({"found_in": {"hook": "lair"}, "locks": {"lair": "hook"}}, Impossible, "needs hook"),
        ({"found_in": {"hook": "lair"}, "locks": {"lair": "crown"}}, Impossible, "needs crown"),
        ({"found_in": {"hook": "shop"}, "never_in": ["shop"]}, Impossible, "`never_in` names"),
        ({"found_in": {"hook": "secret"}}, Impossible, "special.secret has `touches`"),
        ({"found_in": {"hook": "shrine"}}, Impossible, "`chance` of special.shrine"),
        ({"found_in": {"hook": "lair", "crown": "lair"}}, Impossible, "the one 'lair' room"),
        ({"locks": {"goal": "hook"}}, Impossible, "'hook' locks only the goal"),
    ],
)
def test_a_wish_that_cannot_be_met_is_named(keys, error, message):
    special = SPECIAL | {"secret": {"touches": 2}, "shrine": {"chance": 0.5}}
    table = table_of("grid", special, progression={"abilities": ["hook", "crown"]} | keys)
    with pytest.raises(error, match=message):
        Recipe(**table).generate(1)
