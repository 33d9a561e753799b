import io

import numpy as np
import pytest
from PIL import Image, ImageSequence

import latchwork
from latchwork.errors import BadInput
from latchwork.formats import gif
from latchwork.formats.pictures import palette
from latchwork.formats.replay_frames import Animation
from latchwork.recipe.replay import record
from tests.kits import box, grown


def floor_of_each_frame(content):
    frames = ImageSequence.Iterator(Image.open(io.BytesIO(content)))
    pixels = (np.asarray(frame.convert("RGB"), int) for frame in frames)
    return [int((abs(each - palette.FLOOR[:3]).max(axis=2) < 6).sum()) for each in pixels]


def test_a_gif_has_a_frame_for_each_step_of_the_replay_and_the_level_grows():
    recorded = record(grown({"hall": box()}, core_rooms=5, loot_share=0).stage(1), 1)
    floors = floor_of_each_frame(gif.replay_gif(recorded))
    assert len(floors) == len(Animation(recorded, recorded.attempts[-1]).steps)
    assert floors[1] < floors[2] < floors[3] < floors[4]


def test_a_long_replay_keeps_to_the_limit_of_frames(monkeypatch):
    monkeypatch.setattr(gif, "MAX_FRAMES", 4)
    content = gif.replay_gif(record(grown({"hall": box()}, core_rooms=200).stage(1), 1))
    assert 4 <= Image.open(io.BytesIO(content)).n_frames <= 4 + 3


def test_generate_writes_the_same_replay_beside_the_level(command, tmp_path):
    assert command("generate", "crypt", "--seed", 4, "-o", "x.GIF", "x.json")[0] == 0
    recorded = record(latchwork.load("crypt").stage(1), 4)
    assert (tmp_path / "x.GIF").read_bytes() == gif.replay_gif(recorded)
    assert latchwork.load(tmp_path / "x.json") == recorded.level


def test_a_failed_seed_gets_its_gif_and_nothing_else(command, tmp_path, monkeypatch):
    monkeypatch.setattr(gif, "MAX_FRAMES", 3)
    monkeypatch.setattr(gif, "FAILED_FRAMES", 2)
    tight = ["--set", "grow.bounds=[50,44]", "--set", "grow.core_rooms=40"]
    assert command("generate", "crypt", "--seed", 3, *tight, "-o", "x.gif", "x.json")[0] == 3
    assert [path.name for path in tmp_path.iterdir()] == ["x.gif"]
    assert Image.open(tmp_path / "x.gif").n_frames > 3


def test_a_level_alone_cannot_be_saved_as_a_gif(tmp_path):
    with pytest.raises(BadInput, match="latchwork generate"):
        latchwork.save(latchwork.load("crypt").generate(1), tmp_path / "x.gif")
