"""A finished level as the moves see it."""

from latchwork.level.model import map_input_of

__all__ = ["map_input_of"]
