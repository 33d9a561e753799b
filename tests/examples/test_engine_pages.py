"""The Python engines' pages: their rules keep the proof, and their programs win with no display."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import latchwork
from tests import in_arcade
from tests.mixed.plays import without
from tests.winning_steps import DIRECTIONS, winning_steps

ROOT = Path(__file__).parents[2]
HEADLESS = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
VAULT = "##+######\n#....#..#\n+....L.$#\n#....L..#\n##+######"
DRAWN_LOCKS = {
    "legend.L": {"terrain": "gate", "spends": "key"},
    "room.drawn": {"map": VAULT, "min": 1},
}

# For each engine: what presses the keys of MOVES, and what must hold once the program has ended.
PLAYS = {
    "pygame": (
        """
import pygame
def events():
    for move in MOVES:
        assert screen.get_at(screen.get_rect().center) == pygame.Color("white")
        key = {way: key for key, way in KEYS.items()}.get(move, pygame.K_RETURN)
        yield pygame.Event(pygame.KEYDOWN, key=key)
    yield pygame.Event(pygame.QUIT)
pygame.event.wait = events().__next__
""",
        "",
    ),
    "tcod": (
        """
import tcod
def events():
    for move in MOVES:
        assert draw(play).ch[play.player[::-1]] == ord("@")
        key = {way: key for key, way in KEYS.items()}.get(move, Key.RETURN)
        yield tcod.event.KeyDown(scancode=0, sym=key, mod=0)
    yield tcod.event.Quit()
tcod.event.wait = events
""",
        "",
    ),
    "arcade": (
        """
import arcade
arcade.run = lambda: None
""",
        """
window.on_draw()
assert len(arcade.get_image().getcolors(1 << 16)) > 8
for move in MOVES:
    window.on_key_press({way: key for key, way in KEYS.items()}.get(move, Key.ENTER), 0)
    before = window.play.player
    for _ in range(10):
        if window.play.player == before:
            window.on_update(1 / 60)
play = window.play
""",
    ),
}


def program_of(page):
    text = (ROOT / "docs" / "engines" / f"{page}.md").read_text("utf-8")
    (program,) = re.findall(r"```(?:py|python play.py)\n(.*?)```", text, re.DOTALL)
    return program


def winning_moves(level):
    """Directions, and None for a use of a switch or portal."""
    return [step if step in DIRECTIONS.values() else None for step in winning_steps(level)]


def new_play(level):
    names = {}
    exec(program_of("rules"), names)
    return names["Play"](level)


def wins(level, moves):
    play = new_play(level)
    for move in moves:
        play.walk(move) if move else play.use()
        play.move_mobs()
    return play.won


@pytest.mark.parametrize(
    ("example", "needed"), [("belfry", ["rope", "boss_key"]), ("temple", ["flippers", "key"])]
)
def test_the_rules_win_by_the_proof_and_only_with_the_items(example, needed):
    for level in map(latchwork.load(example).generate, range(3)):
        moves = winning_moves(level)
        assert wins(level, moves)
        assert not any(wins(without(level, item), moves) for item in needed)


def test_the_rules_take_one_key_for_a_whole_drawn_lock():
    play = new_play(latchwork.load("crypt").generate(1, overrides=DRAWN_LOCKS))
    room = next(room for room in play.level.rooms if room.template == "drawn")
    box = [(room.x + x, room.y + y) for x in range(room.width) for y in range(room.height)]
    first, second = (tile for tile in box if play.terrain(tile).spends)
    across = (1, 0) if first[0] == second[0] else (0, 1)
    for keys, (x, y), is_open, left in (
        (0, first, False, 0),
        (2, first, True, 1),
        (1, second, True, 1),
    ):
        play.held["key"], play.player = keys, (x - across[0], y - across[1])
        play.walk(DIRECTIONS[across])
        assert (play.player == (x, y), not play.is_locked((x, y))) == (is_open, is_open)
        assert play.held["key"] == left


@pytest.mark.parametrize("engine", PLAYS)
def test_the_pages_program_is_won_by_its_keys_and_makes_a_new_level(engine, command):
    command("new", "dungeon", "--example", "belfry")
    Path("play.py").write_text(program_of("rules"), "utf-8")
    moves = winning_moves(latchwork.load("dungeon").generate(7))
    before, after = PLAYS[engine]
    run = f"try:\n    exec({program_of(engine)!r})\nexcept SystemExit:\n    pass"
    script = f"MOVES = {moves}\n{before}\n{run}\n{after}\nassert play.level.seed != 7"
    if engine == "arcade":
        in_arcade.run("-c", script)
        return
    environment = os.environ | HEADLESS | {"PYTHONPATH": str(ROOT / "src")}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)
