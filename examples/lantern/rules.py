"""The rules of Lantern. They move the player just as Latchwork's proof does, so every floor can
be won and no choice is a trap. Only the bats can end a game."""

from collections import Counter

from latchwork.geometry import Direction
from latchwork.logic.requirements import parse

HEARTS = 5
HEARING_RANGE = 6


class Floor:
    """One level in play. `held` counts the items carried and the switches that are on."""

    def __init__(self, level, hearts=HEARTS):
        self.level, self.hearts = level, hearts
        self.player = level.start.x, level.start.y
        self.held = Counter(level.has)
        self.doors = {tile: door for door in level.doors for tile in door.tiles}
        self.paid = set()
        self.things = {(e.x, e.y): e for e in level.entities if e.kind in ("item", "switch")}
        self.bats = [(e.x, e.y) for e in level.entities if e.kind == "mob"]
        self.news = "Find the way down."

    @property
    def won(self):
        return self.player == (self.level.goal.x, self.level.goal.y)

    def terrain(self, tile):
        return self.level.terrain[self.level.tiles[tile[1], tile[0]]]

    def walk(self, direction):
        """Take a step, or swat the bat that is in the way."""
        tile = self.player[0] + direction.step[0], self.player[1] + direction.step[1]
        if tile in self.bats:
            self.bats.remove(tile)
            self.news = "You swat a bat."
        elif (obstacle := self.obstacle(tile, direction)) is not None:
            self.news = obstacle or self.news
            return
        else:
            self.enter(tile)
        self.fly_bats()

    def pull(self):
        """Flip the switch that the player stands on."""
        thing = self.things.get(self.player)
        if thing and thing.kind == "switch":
            self.held[thing.name] ^= 1
            self.news = f"The {thing.name} switch is {'on' if self.held[thing.name] else 'off'}."

    def obstacle(self, tile, direction):
        """What keeps the player from stepping onto a tile, in words, or None if nothing does."""
        ground = self.terrain(tile)
        if not ground.walkable or {ground.way, self.terrain(self.player).way} - {None, direction}:
            return ""
        needs = [ground.needs or "always"]
        door = self.doors.get(tile)
        if door and door != self.doors.get(self.player):
            needs.append(door.forward if direction == door.facing else door.back)
            if door.spends and door.id not in self.paid:
                needs.append(door.spends)
        for need in needs:
            if not parse(need).met(self.held):
                return "It opens from the other side." if need == "never" else f"Needs: {need}."
        return None

    def enter(self, tile):
        self.player = tile
        door, thing = self.doors.get(tile), self.things.get(tile)
        if door and door.spends and door.id not in self.paid:
            self.paid.add(door.id)
            self.held[door.spends] -= 1
            self.news = f"The door takes your {door.spends}."
        if thing and thing.kind == "item":
            del self.things[tile]
            self.held[thing.name] += 1
            self.news = f"You find: {thing.name}."
        elif thing:
            self.news = f"A {thing.name} switch. Space pulls it."

    def fly_bats(self):
        """A bat that hears the player bites, or comes a step nearer. Bats stay in their rooms."""
        for index, (x, y) in enumerate(self.bats):
            if self.distance((x, y)) == 1:
                self.hearts -= 1
                self.news = "A bat bites you."
            elif self.distance((x, y)) <= HEARING_RANGE:
                around = [(x + way.step[0], y + way.step[1]) for way in Direction]
                free = [tile for tile in around if self.is_free(tile)]
                self.bats[index] = min([*free, (x, y)], key=self.distance)

    def is_free(self, tile):
        return self.terrain(tile).walkable and tile not in self.doors and tile not in self.bats

    def distance(self, tile):
        return abs(tile[0] - self.player[0]) + abs(tile[1] - self.player[1])
