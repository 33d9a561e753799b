"""Runs the program on each Python engine's page, with no display, and presses a key in it."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests import in_arcade

ROOT = Path(__file__).parents[2]
HEADLESS = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}

# For each engine: what stands in for the player, and what must hold once the program has ended.
PLAYS = {
    "pygame": (
        """
import pygame
events = [pygame.Event(pygame.QUIT), pygame.Event(pygame.KEYDOWN, key=pygame.K_RIGHT)]
pygame.event.wait = events.pop
""",
        """
assert (x, y) == (level.start.x + 1, level.start.y)
assert screen.get_at((x * TILE, y * TILE)) == pygame.Color("red")
assert screen.get_at((x * TILE - 1, y * TILE)) == pygame.Color("tan")
""",
    ),
    "tcod": (
        """
import tcod
right = tcod.event.KeyDown(scancode=0, sym=tcod.event.KeySym.RIGHT, mod=0)
tcod.event.wait = [[tcod.event.Quit()], [right]].pop
""",
        """
assert console.ch[level.start.y, level.start.x + 1] == ord("@")
assert tuple(route[-1]) == (level.goal.y, level.goal.x) and ord("#") in console.ch
""",
    ),
    "arcade": (
        """
import arcade
arcade.run = lambda: None
""",
        """
before = window.player.center_x
window.on_key_press(arcade.key.RIGHT, 0)
for _ in range(10):
    window.on_update(1 / 60)
window.on_draw()
assert window.player.center_x == before + 20
assert len(arcade.get_image().getcolors(1 << 16)) > 8
""",
    ),
}


@pytest.mark.parametrize("engine", PLAYS)
def test_the_pages_program_shows_a_level_and_moves_the_player(engine, tmp_path):
    page = (ROOT / "docs" / "engines" / f"{engine}.md").read_text("utf-8")
    (program,) = re.findall(r"```py\n(.*?)```", page, re.DOTALL)
    before, after = PLAYS[engine]
    script = f"{before}\ntry:\n    exec({program!r})\nexcept SystemExit:\n    pass\n{after}"
    if engine == "arcade":
        in_arcade.run("-c", script, cwd=tmp_path)
        return
    environment = os.environ | HEADLESS | {"PYTHONPATH": str(ROOT / "src")}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)
