"""A layout of the user's own is trusted in nothing."""

import pytest
from msgspec import structs

from latchwork import BadInput, OutOfBudget, Recipe
from latchwork.layouts import Arrangement, Layout, Placed, Thing, link
from tests import brute
from tests.kits import box

ROOMS = {"hall": box(middle="m")}


def row(change=lambda arrangement: arrangement, rooms=None, **keys):
    """A recipe whose layout puts three rooms in a row, and then changes something."""

    class Row(Layout):
        budget = 200

        def arrange(self, attempt):
            variant = self.kit.templates[0].drawn
            doors = {door.side: door for door in variant.doors}
            placed = [Placed(variant, 6 * n - 40, 9) for n in range(3)]
            links = [link(n, doors["east"], n + 1, doors["west"]) for n in range(2)]
            ends = Thing("start", "start", 0, 1, 1), Thing("goal", "goal", 2, 5, 5)
            return change(Arrangement(placed, links, *ends))

    return Recipe(room=rooms or ROOMS, layout=Row, **keys)


def changed(**parts):
    return lambda old: structs.replace(old, **{key: new(old) for key, new in parts.items()})


def moved(x, y):
    return changed(rooms=lambda a: [*a.rooms[:2], structs.replace(a.rooms[2], x=x, y=y)])


def test_a_sound_one_is_furnished_and_proven_like_any_other():
    recipe = row(populate={"mobs": {"rat": 2, "depth": [1, 2]}})
    level = recipe.generate(1)
    assert brute.faults(level, recipe) == []
    assert [room.depth for room in level.rooms] == [0, 1, 2]
    assert [entity.room for entity in level.entities if entity.kind == "mob"] == [1, 2]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (moved(-29, 9), r"room 2 \(hall\) overlaps room 1 \(hall\)"),
        (moved(-28, 10), r"do not meet, which leaves the level open; move .* by \(0, -1\)"),
        (changed(links=lambda a: [link(0, a.links[0].door_a, 1, a.links[0].door_a)]), "do not fit"),
        (changed(links=lambda a: [*a.links, a.links[0]]), "in more than one link"),
        (changed(goal=lambda a: Thing("goal", "goal", 3, 1, 1)), "there is no room 3"),
        (changed(goal=lambda a: Thing("goal", "goal", 2, 0, 0)), "is not on its floor"),
        (changed(goal=lambda a: Thing("goal", "goal", 2, -2, 3)), "is not on its floor"),
        (changed(goal=lambda a: Thing("goal", "goal", 0, 1, 1)), "shares its tile"),
        (
            changed(start=lambda a: a.goal, goal=lambda a: a.start),
            "of the kinds 'start' and 'goal'",
        ),
        (changed(rooms=lambda a: []), "there is no room 0"),
        (changed(rooms=lambda a: [Placed(r.variant.template, 0, 0) for r in a.rooms]), "variants"),
        (lambda arrangement: None, "must return an Arrangement"),
    ],
)
def test_what_is_wrong_with_it_is_named(change, message):
    with pytest.raises(BadInput, match=f"Row.arrange.*{message}"):
        row(change).generate(1)


def test_required_doors_must_be_used():
    with pytest.raises(BadInput, match=r"north door .* of room 0 \(hall\) is required"):
        row(rooms={"hall": box() | {"doors": "required"}}).generate(1)


def test_one_that_cannot_be_won_never_gives_a_level():
    with pytest.raises(OutOfBudget, match="the goal could not be reached"):
        row(changed(links=lambda arrangement: arrangement.links[:1])).generate(1)
