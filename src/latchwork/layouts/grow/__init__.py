"""The `grow` layout: a tree of rooms grown outward from the start."""

from latchwork.layouts.grow.settings import Grow, SpecialPath

__all__ = ["Grow", "SpecialPath"]
