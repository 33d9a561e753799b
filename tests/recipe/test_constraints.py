"""`require` and `constraints` hold on every level, or the failure names them."""

import pickle

import pytest

import latchwork
from latchwork import BadInput, OutOfBudget, Recipe, measure
from latchwork.errors import Failure, Setback
from latchwork.layouts import Arrangement, Layout, Placed, Thing, link
from latchwork.placement.constraints import Constraint
from tests.kits import box, grown

ROOMS = {"hall": box(middle="m"), "old den": box(middle="$")}
BLOCKS = {name: {"map": "...\n...\n..."} for name in ROOMS}
BLOCKS |= {"spawn": {"map": "...\n.@.\n...", "role": "spawn"}}


class Row(Layout):
    """Four rooms in a row."""

    def __init__(self, kit, demand):
        super().__init__(kit, demand)
        self.unfurnished = []

    def arrange(self, attempt):
        self.unfurnished.append(attempt.unfurnished)
        variants = [attempt.chance.pick(self.kit.templates).drawn for _ in range(4)]
        doors = [{door.side: door for door in variant.doors} for variant in variants]
        placed = [Placed(variant, 6 * n, 0) for n, variant in enumerate(variants)]
        links = [link(n, doors[n]["east"], n + 1, doors[n + 1]["west"]) for n in range(3)]
        ends = Thing("start", "start", 0, 1, 1), Thing("goal", "goal", 3, 5, 5)
        return Arrangement(placed, links, *ends)


LAYOUTS = {
    "grow": {"room": ROOMS, "grow": {"core_rooms": 4}},
    "grid": {"room": ROOMS, "grid": {"rooms": 5}},
    "graph": {"room": ROOMS, "graph": {"rooms": 5}},
    "arena": {"room": BLOCKS, "arena": {"blocks": [3, 2]}},
    "own": {"room": ROOMS, "layout": Row},
}


def start_room(level):
    """An arena starts in a spawn block, so there the first other block stands in."""
    rooms = [level.rooms[level.start.room], *level.rooms]
    return next(room.template for room in rooms if room.template in ROOMS)


def starts_in_the_hall(level):
    return None if start_room(level) == "hall" else "it started in the den"


def never(level):
    return "no level will do"


def dens(level):
    return sum(room.template == "old den" for room in level.rooms)


def failure(recipe, **options):
    recipe.stage(1).layout.budget = 5000
    with pytest.raises(OutOfBudget) as raised:
        recipe.generate(1, **options)
    return raised.value


@pytest.mark.parametrize("keys", LAYOUTS.values(), ids=LAYOUTS)
def test_both_hold_on_every_layout(keys):
    free = [Recipe(**keys).generate(seed) for seed in range(20)]
    assert {start_room(level) for level in free} == {"hall", "old den"}
    most = max(map(dens, free))
    recipe = Recipe(**keys, constraints=[starts_in_the_hall], require=f"uses('old den') < {most}")
    levels = [recipe.generate(seed) for seed in range(20)]
    assert {start_room(level) for level in levels} == {"hall"}
    assert max(map(dens, levels)) < most


def test_they_survive_stages_overrides_and_pickling():
    stages = [{}, {"require": "route <= 24"}, {"require": ""}]
    keys = {"constraints": iter([starts_in_the_hall]), "require": "route > 24", "stage": stages}
    recipe = pickle.loads(pickle.dumps(grown(ROOMS, keys).overridden({"grow.core_rooms": 8})))
    routes = []
    for stage in (1, 2, 3):
        levels = [recipe.generate(seed, stage=stage) for seed in range(30)]
        assert {start_room(level) for level in levels} == {"hall"}
        routes.append({measure(level).route > 24 for level in levels})
    assert routes == [{True}, {False}, {True, False}]


def test_a_survey_and_a_pack_keep_them(tmp_path):
    recipe = grown(ROOMS, {"constraints": [starts_in_the_hall], "require": "route > 30"})
    assert list(latchwork.find_seeds(recipe, range(20), "route > 30", jobs=1)) == [*range(20)]
    latchwork.make_pack(recipe, range(8), tmp_path, jobs=1)
    saved = [latchwork.load_level(tmp_path / f"{seed}.json") for seed in range(8)]
    assert set(map(start_room, saved)) == {"hall"}


@pytest.mark.parametrize("value", ["route >= 60", '"route >= 60"'])
def test_require_can_be_set_on_the_command_line(command, value):
    arguments = "generate", "crypt", "--seed", 1, "--set", f"require={value}", "-o", "a.json"
    assert command(*arguments)[0] == 0
    assert measure(latchwork.load_level("a.json")).route >= 60


def test_a_constraint_object_reaches_the_layout():
    class NoRooms(Constraint):
        def rejects(self, template, slot):
            return Failure("room.no_tag", tag="cosy")

    rule = NoRooms()
    stage = grown(ROOMS, {"constraints": [rule, never]}).stage(1)
    assert stage.demand.constraints == [rule]
    own = Recipe(room=ROOMS, layout=Row, constraints=[rule]).stage(1)
    assert rule in own.layout.candidates.constraints


def test_out_of_budget_names_require_and_the_nearest_level():
    seen = []

    class Watch(Row):
        def arrange(self, attempt):
            arrangement = super().arrange(attempt)
            seen.append(sum(room.variant.template.name == "hall" for room in arrangement.rooms))
            return arrangement

    error = failure(Recipe(room=ROOMS, layout=Watch, require="rooms > 1 and uses(hall) > 9"))
    assert "did not meet `require`: rooms > 1 and uses(hall) > 9" in str(error)
    assert str(error).endswith(f"The nearest level had rooms = 4 and uses(hall) = {max(seen)}.")
    assert len(set(seen)) > 1
    assert pickle.loads(pickle.dumps(error)).codes == ("recipe.require_not_met",)


def test_out_of_budget_names_a_constraint_and_its_nearest_miss():
    class ManyDens(Constraint):
        def check(self, level):
            return Setback("too few dens", f"The most were {dens(level)}.", dens(level))

    error = failure(Recipe(room=ROOMS, layout=Row, constraints=[starts_in_the_hall, ManyDens()]))
    assert "the constraint starts_in_the_hall rejected the level: it started in" in str(error)
    assert "the constraint ManyDens rejected the level: too few dens" in str(error)
    assert str(error).endswith("The most were 3.")


def test_a_rejected_level_is_followed_by_a_new_arrangement_and_lacked_no_markers():
    attempts = []
    legend = {"?": {"choose": {".": 1, "m": 1}}}
    rules = [lambda level: attempts.append(level.generator.attempts) or "no"]
    recipe = Recipe(room={"hall": box(middle="?")}, legend=legend, layout=Row, constraints=rules)
    failure(recipe)
    assert attempts == [*range(1, len(attempts) + 1)] and len(attempts) >= 8
    assert set(recipe.stage(1).layout.unfurnished) == {0}


def test_a_shortage_of_markers_is_counted_for_the_layout():
    recipe = Recipe(room=ROOMS, layout=Row, populate={"mobs": {"rat": 5}})
    failure(recipe)
    assert recipe.stage(1).layout.unfurnished[:3] == [0, 1, 2]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"require": "rout > 1"}, "require: .*did you mean 'route'"),
        ({"require": "setbacks == 0"}, "require: .*no measure 'setbacks'"),
        ({"require": "uses(hal)"}, "require: .*did you mean 'hall'"),
        ({"require": "__import__('os')"}, "require: .*no measure"),
        ({"require": 3}, "require: expected text"),
        ({"stage": [{}, {"require": "route >"}]}, "stage 2: require: .*found the end"),
        ({"constraints": never}, "constraints: give a list"),
        ({"constraints": [Constraint]}, "constraints: give a list"),
        ({"constraints": ["route > 3"]}, "goes in `require`"),
    ],
)
def test_a_bad_one_is_refused_at_load(keys, words):
    with pytest.raises(BadInput, match=words):
        grown(ROOMS, keys)


@pytest.mark.parametrize("answer", [True, False, "", 3])
def test_an_answer_that_is_no_cause_is_refused(answer):
    with pytest.raises(BadInput, match=f"must return a cause .* returned {answer!r}"):
        grown(ROOMS, {"constraints": [lambda level: answer]}).generate(1)


def test_a_recipes_hash_depends_on_a_newer_key_only_if_it_is_used():
    def hashed(**keys):
        return grown(ROOMS, keys).stage(1).recipe_hash

    assert hashed() == hashed(require=" ") == "771bef53569413a8"
    assert hashed(require="rooms > 2") == hashed(require=" rooms  > 2")
    assert len({hashed(), hashed(require="rooms > 2"), hashed(room_defaults={"apart": 2})}) == 3
