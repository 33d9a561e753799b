"""The built-in layouts, by the name of their table in a recipe."""

from importlib import import_module
from typing import Protocol

from latchwork.kit import Kit
from latchwork.layouts.layout import Demand, Layout

LAYOUTS = {
    "arena": "ArenaLayout",
    "graph": "GraphLayout",
    "grid": "GridLayout",
    "grow": "GrowLayout",
}
"""For each table, the class in the module `layouts.TABLE.layout`."""


class LayoutTable(Protocol):
    """The settings of a built-in layout."""

    def roles(self) -> tuple[str, ...]:
        """The roles that it asks for."""


def built_in_layout(name: str, settings: LayoutTable, kit: Kit, demand: Demand) -> Layout:
    """A layout is imported only when a recipe uses it."""
    module = import_module(f"latchwork.layouts.{name}.layout")
    layout: Layout = getattr(module, LAYOUTS[name])(settings, kit, demand)
    return layout
