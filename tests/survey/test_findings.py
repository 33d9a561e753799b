"""What the survey names, and what it does not."""

from math import comb
from random import Random

import pytest

from latchwork import BadInput, Recipe
from latchwork.survey import wording
from latchwork.survey.run import run_survey
from latchwork.survey.statistics import Rate, p_value, percent
from tests.blocks import HOMES, block, mobs
from tests.kits import box, grown
from tests.survey.gardens import CLEAN, COIL, POCKET, garden

LANE = {"blocks": [3, 1], "second_spawn": 1}


def named(survey):
    return {(finding.kind, finding.room or finding.stage) for finding in survey.findings}


def test_a_long_way_round_a_cause_of_rare_retries_and_a_stage_that_falls_back_are_all_named():
    rooms = CLEAN | {"coil": COIL, "pocket": POCKET}
    recipe = garden(rooms, stages=[3, 2, 8], **LANE)
    survey = run_survey(recipe, range(1500), jobs=1)
    assert named(survey) == {("measure", "coil"), ("retries", "pocket"), ("fallback", 3)}
    fallback = survey.findings[0]
    assert fallback.text.startswith("always falls back")
    assert 0 < survey.figures.stages[0].rates.retried.rate < 0.02
    assert survey.figures.rates.fallback.rate == pytest.approx(1 / 3)
    assert "in cell [1, 0]" in {finding.position for finding in survey.findings}
    for finding in survey.findings:
        for seed in finding.seeds:
            level = recipe.generate(seed, stage=finding.stage)
            used = {room.template for room in level.rooms}
            shows = {"measure": "coil" in used, "fallback": "bare" in used}
            assert shows.get(finding.kind, level.generator.attempts > 1)


@pytest.mark.parametrize("arena", [LANE, {}])
def test_nothing_is_named_in_a_kit_without_them(arena):
    survey = run_survey(garden(stages=[3, 2], **arena), range(2500), jobs=1)
    assert survey.findings == []
    assert not any(share.is_off for stage in survey.figures.stages for share in stage.rooms)


def test_no_room_is_blamed_for_pure_noise_though_thousands_of_comparisons_are_made():
    rooms = {name: room | {"turn": True, "mirror": True} for name, room in CLEAN.items()}
    noises = {f"noise_{n}": lambda level, n=n: hash((level.seed, n)) % 977 for n in range(8)}
    assert run_survey(garden(rooms), range(1200), measures=noises, jobs=1).findings == []


def test_a_block_that_is_bad_only_when_turned_one_way_in_one_cell_is_named_so():
    def corner(level):
        room = level.rooms[3]
        return (room.template, room.turn) == ("lawn_1", 90) or level.seed % 11 == 0

    rooms = {name: room | {"turn": True} for name, room in CLEAN.items()}
    worst = run_survey(garden(rooms), range(2500), measures=[corner], jobs=1).findings[0]
    assert (worst.room, worst.position) == ("lawn_1", "in cell [0, 1], turned 90°")


def test_a_room_that_no_setback_names_is_found_in_the_attempts_that_were_thrown_away():
    moat = block(m=mobs(3), **{">": [(0, 3), (0, 4)], "<": [(7, 3), (7, 4)]}, walls="ew")
    survey = run_survey(garden(CLEAN | {"moat": moat}, **LANE), range(600), jobs=1)
    assert ("retries", "moat") in named(survey)
    assert {finding.room for finding in survey.findings} == {"moat"}


def test_a_room_that_is_bad_in_a_role_that_it_fills_is_named_with_that_role():
    def grim(level):
        return any(r.template == "c" and r.role in ("start", "goal") for r in level.rooms)

    rooms = {name: {"map": "##+##\n#...#\n+...+\n#...#\n##+##"} for name in "abcdefgh"}
    recipe = Recipe(room=rooms, grow={"core_rooms": 2})
    figures = run_survey(recipe, range(300), measures=[grim], jobs=1).figures
    assert {sentence.split(":")[0] for _, sentence in wording.finding_sentences(figures)} == {
        "c in the role start goes with grim >= 1",
        "c in the role goal goes with grim >= 1",
    }


def test_a_start_from_which_nothing_can_grow_is_named_for_the_retries():
    rooms = {name: {"map": "##+##\n#...#\n+...+\n#...#\n##+##"} for name in "abc"}
    rooms["odd"] = {"map": "#+++#\n#...#\n#####"}
    survey = run_survey(Recipe(room=rooms, grow={"core_rooms": 3}), range(100), jobs=1)
    assert named(survey) == {("retries", "odd"), ("share", "odd")}


def test_a_search_is_of_one_stage_since_it_gives_bare_seeds():
    with pytest.raises(BadInput, match="one stage"):
        run_survey(garden(stages=[3, 2]), range(9), stage="all", where="route > 3", jobs=1)


def test_a_figure_is_never_rounded_into_an_exponent():
    assert [wording.figure(value) for value in (99.96, 999.7, 0.125)] == ["100", "1,000", "0.125"]


def test_low_values_are_the_worst_when_that_is_asked():
    rooms = CLEAN | {
        "thicket": block(m=mobs(3), wall=[(x, y) for x in (5, 6) for y in range(1, 7)])
    }
    survey = run_survey(garden(rooms), range(500), low=["SIZE"], jobs=1)
    assert survey.findings[0].text.startswith("thicket goes with size <= ")


def test_a_room_that_is_hard_to_fit_shows_its_asked_and_actual_share():
    rooms = {"hall": box(), "vast": box("n", 31, 31, max=1), "off": box(weight=0)}
    rooms["stray"] = box("") | {"role": "nobody"}
    figures = run_survey(grown(rooms), range(60), jobs=1).figures
    shares = {share.room: share for share in figures.stages[0].rooms}
    assert (shares["vast"].asked, shares["vast"].is_off) == (0.5, True)
    assert shares["vast"].actual < 0.1
    assert figures.never_used == ["stray"]


def test_failures_have_a_rate_a_cause_and_seeds_that_fail():
    survey = run_survey(
        garden({"home": block("spawn", at=HOMES), "lawn": block(m=mobs(3))}, max_route=1),
        range(5, 7),
        jobs=1,
    )
    [finding] = survey.findings
    assert (finding.kind, finding.seeds) == ("failure", [5, 6])
    assert "arena.max_route" in finding.text
    assert [(row["failed"], row["route"]) for row in survey.rows()] == [(1, None)] * 2


def test_an_impossible_stage_is_named_and_the_others_are_surveyed():
    survey = run_survey(garden(stages=[3, 900]), range(20), jobs=1)
    assert named(survey) == {("impossible", 2)}
    assert len(list(survey.rows())) == 20


def test_intervals_are_wilsons():
    # Newcombe (1998), table II.
    for count, total, low, high in (
        (81, 263, 0.2553, 0.3662),
        (0, 20, 0, 0.1611),
        (1, 29, 0.0061, 0.1718),
    ):
        rate = Rate.of(count, total)
        assert (rate.low, rate.high) == pytest.approx((low, high), abs=5e-5)


def test_a_rare_rate_is_never_shown_as_none_or_all():
    assert [*map(percent, (0, 1e-6, 0.25, 0.9999, 1))] == [
        "0%",
        "0.00010%",
        "25.0%",
        "99.990%",
        "100%",
    ]


def test_the_p_value_is_never_below_fishers_exact_chance_nor_far_above():
    random = Random(1)
    for _ in range(200):
        total = random.randint(20, 300)
        few, many = sorted(random.randint(1, total // 2) for _ in range(2))
        seen = random.randint(0, few)
        ways = (comb(many, k) * comb(total - many, few - k) for k in range(seen, few + 1))
        assert p_value(seen, [few], [many / total]) >= sum(ways) / comb(total, few) * (1 - 1e-9)
    assert p_value(10, [10], [0.3]) == pytest.approx(0.3**10)
