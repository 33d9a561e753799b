"""The `grid` layout: rooms of one size on the cells of an array."""

from latchwork.layouts.grid.settings import Grid

__all__ = ["Grid"]
