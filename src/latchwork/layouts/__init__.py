"""Ways of arranging rooms, and what they share."""

from latchwork.layouts.arrangement import Arrangement, Link, Placed, Thing, link, portal
from latchwork.layouts.layout import Attempt, Demand, Layout
from latchwork.placement.spatial_index import Floor

__all__ = [
    "Arrangement",
    "Attempt",
    "Demand",
    "Floor",
    "Layout",
    "Link",
    "Placed",
    "Thing",
    "link",
    "portal",
]
