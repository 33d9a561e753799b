"""The `arena` layout: blocks of one size that tile a play area, inside a ring of wall."""

from latchwork.layouts.arena.settings import Arena

__all__ = ["Arena"]
