"""Lantern: a small game whose every floor is made, and proven, as you reach it.

pip install latchwork pygame-ce
python game.py [SEED]
"""

import sys
from pathlib import Path

import numpy as np
import pygame
from rules import HEARTS, Floor

import latchwork
from latchwork.geometry import Direction

TILE = 28
WINDOW = 25 * TILE, 19 * TILE
LIGHT = 7
KEYS = {
    Direction.NORTH: (pygame.K_UP, pygame.K_w),
    Direction.EAST: (pygame.K_RIGHT, pygame.K_d),
    Direction.SOUTH: (pygame.K_DOWN, pygame.K_s),
    Direction.WEST: (pygame.K_LEFT, pygame.K_a),
}
NIGHT = "#10121c"
GROUND = {"wall": "#4b5375", "floor": "#c9b992", "pool": "#3f78b0"}
TINTS = {"key": "#ffc933", "hammer": "#56d4e9", "red": "#ee4a34"}


class Game:
    def __init__(self, seed=None):
        self.recipe = latchwork.load(Path(__file__).with_name("lantern.toml"))
        self.screen = pygame.display.set_mode(WINDOW)
        self.font = pygame.font.Font(None, 24)
        self.seed, self.depth = seed, 0
        self.descend(HEARTS)

    def descend(self, hearts):
        """Make the next floor. The first seed names the whole run, so it can be played again."""
        self.depth += 1
        seed = self.seed if self.depth == 1 else f"{self.seed}/{self.depth}"
        level = self.recipe.generate(seed, overrides={"grow.core_rooms": 6 + 2 * self.depth})
        if self.depth == 1:
            self.seed = level.seed
        self.floor, self.seen = Floor(level, hearts), np.zeros(level.tiles.shape, bool)
        pygame.display.set_caption(f"Lantern, seed {self.seed}")

    def press(self, key):
        if self.floor.hearts <= 0:
            if key == pygame.K_RETURN:
                self.seed, self.depth = None, 0
                self.descend(HEARTS)
            return
        for direction, keys in KEYS.items():
            if key in keys:
                self.floor.walk(direction)
        if key == pygame.K_SPACE:
            self.floor.pull()
        if self.floor.won:
            self.descend(min(max(self.floor.hearts, 0) + 1, HEARTS))

    def draw(self):
        floor, level = self.floor, self.floor.level
        y, x = np.indices(level.tiles.shape)
        light = 1 - np.hypot(x - floor.player[0], y - floor.player[1]) / LIGHT
        self.seen |= light > 0
        self.screen.fill(NIGHT)
        for row, column in np.argwhere(self.seen & (level.tiles > 0)).tolist():
            self.draw_tile((column, row), max(light[row, column], 0))
        for x, y in floor.bats:
            if light[y, x] > 0:
                box = self.box((x, y)).inflate(-4, -14)
                wings = box.topleft, box.center, box.topright, box.midbottom
                pygame.draw.polygon(self.screen, "#2a1636", wings)
        pygame.draw.circle(self.screen, NIGHT, self.box(floor.player).center, 11)
        pygame.draw.circle(self.screen, "#fff3c4", self.box(floor.player).center, 9)
        self.draw_words()

    def draw_tile(self, tile, light):
        floor, box = self.floor, self.box(tile)
        colour = pygame.Color(GROUND.get(floor.terrain(tile).name, "#7e86a3"))
        self.screen.fill(colour.lerp(NIGHT, 0.7 - 0.7 * light), box.inflate(-1, -1))
        if door := floor.doors.get(tile):
            self.draw_door(door, box)
        if thing := floor.things.get(tile):
            rounding = 8 if thing.kind == "item" else 0
            colour = TINTS.get(thing.name, "white")
            pygame.draw.rect(self.screen, NIGHT, box.inflate(-8, -8), 0, rounding + 2)
            pygame.draw.rect(self.screen, colour, box.inflate(-12, -12), 0, rounding)
        if tile == (floor.level.goal.x, floor.level.goal.y):
            for step in range(3):
                self.screen.fill(
                    NIGHT, (box.x + 3 + 3 * step, box.y + 4 + 7 * step, 22 - 6 * step, 6)
                )

    def draw_door(self, door, box):
        """A door takes the colour of what opens it. One that opens from one side shows an arrow."""
        words = f"{door.forward} {door.back} {door.id in self.floor.paid or door.spends}".split()
        tint = next((TINTS[word] for word in words if word in TINTS), None)
        pygame.draw.rect(self.screen, tint or "#8a5a2b", box.inflate(-4, -4), 0 if tint else 3, 4)
        if "never" in (door.forward, door.back):
            way = door.facing if door.back == "never" else door.facing.opposite
            ahead, middle = pygame.Vector2(way.step) * 8, pygame.Vector2(box.center)
            corners = [middle + ahead.rotate(angle) for angle in (0, 120, 240)]
            pygame.draw.polygon(self.screen, "white", corners)

    def draw_words(self):
        floor = self.floor
        held = ", ".join(f"{name} ×{count}" for name, count in floor.held.items() if count)
        news = floor.news if floor.hearts > 0 else "Your lantern goes out. Enter starts again."
        status = f"Floor {self.depth}    Hearts {max(floor.hearts, 0)}    {held}"
        for words, top in (status, 0), (news, WINDOW[1] - TILE):
            self.screen.fill(NIGHT, (0, top, WINDOW[0], TILE))
            self.screen.blit(self.font.render(words, True, "#e4e2dc"), (10, top + 6))

    def box(self, tile):
        """Where a tile is on the screen, whose middle is the player."""
        x, y = tile[0] - self.floor.player[0] + 12, tile[1] - self.floor.player[1] + 9
        return pygame.Rect(x * TILE, y * TILE, TILE, TILE)


def main(seed=None):
    pygame.init()
    pygame.key.set_repeat(200, 70)
    game = Game(seed)
    while True:
        game.draw()
        pygame.display.flip()
        event = pygame.event.wait()
        if event.type == pygame.QUIT or getattr(event, "key", None) == pygame.K_ESCAPE:
            return game
        if event.type == pygame.KEYDOWN:
            game.press(event.key)


if __name__ == "__main__":
    main(*sys.argv[1:2])
