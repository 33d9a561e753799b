"""The picture on the pygame page, drawn by that page's program."""

import os
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType

import pygame

from tests.examples.test_engine_pages import program_of, winning_moves

PICTURE = Path(__file__).parents[1] / "pictures" / "pygame.png"
STEPS_SHOWN = 60


def walk_and_quit(names):
    play = names["play"]
    for move in winning_moves(play.level)[:STEPS_SHOWN]:
        play.walk(move) if move else play.use()
    names["draw"](names["screen"], play)
    pygame.image.save(names["screen"], PICTURE)
    return pygame.Event(pygame.QUIT)


if __name__ == "__main__":
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    sys.modules["play"] = ModuleType("play")
    exec(program_of("rules"), vars(sys.modules["play"]))
    names = {}
    pygame.event.wait = lambda: walk_and_quit(names)
    with TemporaryDirectory() as folder, chdir(folder):
        new = "latchwork", "new", "dungeon", "--example", "belfry"
        subprocess.run([sys.executable, "-m", *new], check=True)
        exec(program_of("pygame"), names)
