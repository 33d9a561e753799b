"""The `grid` layout: rooms on the cells of an array."""

from latchwork.layouts.grid.settings import Grid

__all__ = ["Grid"]
