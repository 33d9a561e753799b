"""Old name."""

from latchwork.kit.room_graph.needs import MOST_CHOICES, Needs

__all__ = ["MOST_CHOICES", "Needs"]
