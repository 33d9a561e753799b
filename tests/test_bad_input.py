"""Whatever is done to a recipe, map, plan or level, users meet only our own errors."""

import copy
import json
from contextlib import suppress
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

import latchwork
from latchwork import LatchworkError, Recipe
from latchwork.logic.requirements import parse
from tests.kits import box

STORED = Path(__file__).parent / "formats" / "stored" / "level_1.json"
ODD = [None, True, -1, 0, 1, 3, 10**30, 0.5, "", "x", "key", "#", [], [1], [2, 1], ["a"], [[]], {}]
ODD += [{"x": 1}, {"x": {}}, [{}], "not a or", float("inf")]
ROOMS = {"hall": box(middle="m", tags=["t"], weight=1, min=0, max=9, depth=[0, 9], turn=False)}
PLAN = {
    "start": "a",
    "goal": "c",
    "consumable": ["key"],
    "nodes": ["a", {"id": "b", "gives": ["key", "bow"], "tags": ["t"]}, "c"],
    "edges": [
        {"between": ["a", "b"]},
        {"from": "b", "to": "c", "needs": "bow", "spends": "key", "door": "d"},
    ],
}
COMMON = {
    "room": ROOMS,
    "room_defaults": {"mirror": True},
    "legend": {"~": {"terrain": "sea", "needs": "boat"}, "?": {"choose": {"#": 1, ".": 1}}},
    "has": ["boat"],
    "include": [],
    "movement": {"view": "top"},
    "populate": {"mobs": {"rat": 1}, "loot": {"weights": {"gem": 1}, "fill": 0.5}, "clearance": 1},
    "stage": [{"walls": "separate"}],
}
LOCKS = {"progression": {"abilities": ["bow"], "keys": 1, "switches": 0, "one_way": 0}}
RECIPES = [
    COMMON | LOCKS | {"grow": {"core_rooms": 4, "paths": [{"role": "w", "size": [1, 2]}]}},
    COMMON | LOCKS | {"grid": {"size": [3, 3], "rooms": 5, "special": {"shop": 1}}},
    COMMON | {"graph": {"corridors": "never", "spacing": 0}, "plan": PLAN},
    {
        "arena": {"blocks": [2, 1], "dead": 0, "second_spawn": 0},
        "room": {
            "a": {"role": "spawn", "map": "......\n" * 2 + "..@@..\n" + "......\n" * 3},
            "b": {"map": "m.....\n" + "......\n" * 5},
        },
    },
]


def slots(value):
    """Every container within a value, with each of its keys."""
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield value, key
        if key != "tiles":
            yield from slots(value[key])


@st.composite
def spoilt(draw, *documents):
    document = copy.deepcopy(draw(st.sampled_from(documents)))
    container, key = draw(st.sampled_from(list(slots(document))))
    if draw(st.integers(0, 9)):
        container[key] = copy.deepcopy(draw(st.sampled_from(ODD)))
    else:
        del container[key]
    return document


def is_proven_or_refused(keys):
    with suppress(LatchworkError):
        recipe = Recipe(keys)
        latchwork.check(recipe)
        recipe.stage(1).layout.budget = 2000
        return bool(latchwork.check(recipe.generate(1)))
    return True


def test_the_unspoilt_recipes_make_levels():
    assert [Recipe(keys).generate(1).layout for keys in RECIPES] == [
        "grow",
        "grid",
        "graph",
        "arena",
    ]


@settings(max_examples=300)
@given(spoilt(*RECIPES))
def test_a_spoilt_recipe_gives_a_proven_level_or_our_own_error(keys):
    assert is_proven_or_refused(keys)


@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(0, 54), st.sampled_from("#.+ \n@G$m^<\té")), max_size=4))
def test_a_spoilt_map_gives_a_proven_level_or_our_own_error(changes):
    chars = list(box()["map"])
    for position, char in changes:
        chars[position] = char
    assert is_proven_or_refused({"room": {"a": {"map": "".join(chars)}}, "grow": {"core_rooms": 3}})


@settings(max_examples=200)
@given(spoilt(json.loads(STORED.read_text("utf-8")), PLAN))
def test_a_spoilt_level_or_plan_gives_a_verdict_or_our_own_error(tmp_path_factory, document):
    path = tmp_path_factory.getbasetemp() / "spoilt.json"
    path.write_text(json.dumps(document))
    with suppress(LatchworkError):
        assert latchwork.check(path).exit_status in (0, 1)
        latchwork.save(latchwork.load_level(path), path.with_suffix(".svg"))


@given(st.lists(st.sampled_from(["a", "b", "and", "or", "not", "(", ")", ">=", "2", "never"])))
def test_a_requirement_that_can_be_read_prints_as_itself(words):
    with suppress(latchwork.BadInput):
        requirement = parse(" ".join(words))
        assert parse(str(requirement)) == requirement
