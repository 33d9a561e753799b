import pytest

import latchwork
from latchwork.errors import OutOfBudget
from latchwork.formats import examples
from latchwork.formats.replay_frames import Animation
from latchwork.recipe import replay
from latchwork.recipe.replay import record
from tests.kits import box, grown

TIGHT = {"grow.bounds": [50, 44], "grow.core_rooms": 40}


def ends_on_the_level(recorded):
    """Whether the rooms and doors that are left at the end are the level's, in their places."""
    animation, level = Animation(recorded, recorded.attempts[-1]), recorded.level
    boxes = sorted(piece.box for piece in animation.rooms if piece.until > animation.built)
    gaps = [gap.box for gap in animation.doors if gap.until > animation.built]
    opened = {(x + a, y + b) for x, y, w, h in gaps for a in range(w) for b in range(h)}
    assert boxes == sorted((room.x, room.y, room.width, room.height) for room in level.rooms)
    return all(not opened.isdisjoint(door.tiles) for door in level.doors)


@pytest.mark.parametrize("example", examples())
def test_recording_changes_no_level_and_ends_on_it(example):
    recipe = latchwork.load(example)
    for seed in range(3):
        recorded = record(recipe.stage(1), seed)
        assert recorded.level == recipe.generate(seed)
        assert recorded.attempts[-1].number == recorded.level.generator.attempts
        assert ends_on_the_level(recorded)


def test_rooms_are_placed_capped_and_replaced_and_then_locked():
    rooms = {doors: box(doors, turn=True) for doors in ("nesw", "nes", "ns", "ne", "n")}
    keys = {"room_defaults": {"doors": "required"}, "progression": {"keys": 1}}
    stage, actions = grown(rooms, keys, loot_share=0.5).stage(1), set()
    for seed in range(8):
        recorded = record(stage, seed)
        assert ends_on_the_level(recorded)
        shown = [shot.action for shot in Animation(recorded, recorded.attempts[-1]).steps]
        assert shown[shown.index("build") :][:3] == ["build", "lock", "hide"]
        actions.update(shown)
    assert {"place", "cap", "replace"} <= actions


def test_doors_that_may_open_anywhere_show_only_where_they_do():
    rooms = {"hall": box("", width=9) | {"doors": "anywhere", "turn": True}}
    recorded = record(latchwork.Recipe(room=rooms, graph={"rooms": 8, "loops": 1}).stage(1), 1)
    animation = Animation(recorded, recorded.attempts[-1])
    shown = [gap.box[:2] for gap in animation.doors if gap.until > animation.built]
    assert sorted(shown) == sorted(door.tiles[0] for door in recorded.level.doors)


def test_a_failed_seed_keeps_its_first_and_last_attempts_with_their_causes(monkeypatch):
    monkeypatch.setattr(replay, "MAX_ATTEMPTS", 3)
    recipe = latchwork.load("crypt", overrides=TIGHT)
    recorded = record(recipe.stage(1), 3)
    with pytest.raises(OutOfBudget) as failure:
        recipe.generate(3)
    assert (recorded.level, str(recorded.failure)) == (None, str(failure.value))
    first, second, last = recorded.attempts
    assert (first.number, second.number) == (1, 2)
    assert f"in {last.number} attempts" in str(failure.value)
    assert last.causes[0] in dict(failure.value.causes)
    assert "undo" in {step.action for attempt in recorded.attempts for step in attempt.steps}


def test_a_record_that_is_cut_short_still_ends_on_the_level(monkeypatch):
    monkeypatch.setattr(replay, "MAX_STEPS", 5)
    assert ends_on_the_level(record(latchwork.load("crypt").stage(1), 1))
