"""The core as a user's own layout sees it."""

from latchwork import Recipe
from latchwork.chance import Chance
from latchwork.layouts import Attempt
from tests.kits import box
from tests.placement.layouts import Row


def supply_of(**rooms):
    layout = Recipe(room=rooms, layout=Row).stage(1).layout
    return layout.supply(Attempt(0, Chance("supply"), Chance("seed"), 1000))


def offered(supply, **keys):
    return {variant.template.name: variant for variant in supply.variants(**keys)}


def test_undo_gives_a_use_back():
    supply = supply_of(once=box(max=1), hall=box())
    supply.add(offered(supply)["once"])
    assert set(offered(supply, joined_to=[0])) == {"hall"}
    supply.undo()
    assert set(offered(supply)) == {"once", "hall"}


def test_tags_and_depth_narrow_the_offer():
    supply = supply_of(wet=box(tags=["water"]), deep=box(depth=[1, 9]), hall=box())
    assert set(offered(supply, tags=["water"])) == {"wet"}
    assert set(offered(supply)) == {"wet", "hall"}
    supply.add(offered(supply)["hall"])
    assert "deep" in offered(supply, joined_to=[0])


def test_a_twin_is_offered_last_and_never_against_apart():
    supply = supply_of(a=box(), b=box(), c=box(apart=2))
    supply.add(offered(supply)["a"])
    assert list(offered(supply, joined_to=[0]))[-1] == "a"
    supply.add(offered(supply, joined_to=[0])["c"], joined_to=[0])
    assert set(offered(supply, joined_to=[1])) == {"a", "b"}
