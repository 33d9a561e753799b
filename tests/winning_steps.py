"""The proof's winning play of a top-view level, as a player would press it."""

import latchwork

DIRECTIONS = {(0, -1): "north", (1, 0): "east", (0, 1): "south", (-1, 0): "west"}


def winning_steps(level):
    """A direction, "switch" or "portal" for each step. A fall into a pit needs no key."""
    pits = {portal.source: portal.target for portal in level.portals if portal.forced}
    here = level.start.x, level.start.y
    for step in latchwork.check(level).walkthrough:
        tile = tuple(step.get("to", here))
        if pits.get(here) != tile:
            move = tile[0] - here[0], tile[1] - here[1]
            yield "switch" if "toggle" in step else DIRECTIONS.get(move, "portal")
        here = tile
