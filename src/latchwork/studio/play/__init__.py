"""Playing a level by hand. `movement` gives the moves, and `PlayerState` the rules for items."""

from latchwork.studio.play.game import Game
from latchwork.studio.play.turns import PlayState

__all__ = ["Game", "PlayState"]
