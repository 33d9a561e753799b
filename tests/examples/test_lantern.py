from collections import deque
from copy import copy
from importlib import import_module
from pathlib import Path

import pygame
import pytest

from latchwork.geometry import Direction


@pytest.fixture
def lantern(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples" / "lantern")
    pygame.init()
    yield import_module("game")
    pygame.quit()


def winning_moves(floor):
    """The shortest win under the game's own rules: directions, and None for pulling a switch."""
    todo, seen = deque([(floor, ())]), set()
    while todo:
        floor, moves = todo.popleft()
        if floor.won:
            return moves
        for move in (*Direction, None):
            after = copy(floor)
            after.held, after.paid, after.things = map(copy, (floor.held, floor.paid, floor.things))
            after.walk(move) if move else after.pull()
            state = after.player, frozenset((+after.held).items()), frozenset(after.paid)
            if state not in seen:
                seen.add(state)
                todo.append((after, (*moves, move)))
    return None


def test_each_floor_can_be_won_by_the_keys_and_leads_to_a_new_one(lantern):
    game = lantern.Game("7")
    for depth in 1, 2:
        floor = game.floor
        floor.bats = []
        for move in winning_moves(floor):
            game.press(lantern.KEYS[move][0] if move else pygame.K_SPACE)
        assert (game.depth, floor.held["hammer"]) == (depth + 1, 1)
        assert game.floor.level.seed == f"7/{depth + 1}"


def test_the_locks_hold_without_the_hammer(lantern):
    floor = lantern.Game("7").floor
    floor.bats = []
    floor.things = {tile: own for tile, own in floor.things.items() if own.name != "hammer"}
    assert winning_moves(floor) is None


def test_bats_bite_until_they_are_swatted_and_the_game_can_begin_again(lantern):
    game = lantern.Game("7")
    x, y = game.floor.player
    game.floor.bats, game.floor.hearts = [(x + 1, y), (x - 1, y)], 1
    game.press(pygame.K_RIGHT)
    assert (game.floor.player, game.floor.bats, game.floor.hearts) == ((x, y), [(x - 1, y)], 0)
    game.draw()
    game.press(pygame.K_RETURN)
    assert (game.depth, game.floor.hearts) == (1, lantern.HEARTS)


def test_the_main_loop_draws_the_player_takes_keys_and_quits(lantern):
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_d))
    pygame.event.post(pygame.Event(pygame.QUIT))
    game = lantern.main("7")
    start = game.floor.level.start
    assert game.floor.player == (start.x + 1, start.y)
    assert game.screen.get_at(game.screen.get_rect().center) == pygame.Color("#fff3c4")
