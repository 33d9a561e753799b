"""The `graph` layout: a room for each node of a plan, and a door for each pair that it joins."""

from latchwork.layouts.graph.settings import Graph

__all__ = ["Graph"]
