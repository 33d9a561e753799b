"""The designer's rooms: legend, doors, variants, and what is known of each room's inside."""

from latchwork.kit.chunks import Chunk
from latchwork.kit.doors import Doorway
from latchwork.kit.held import Held
from latchwork.kit.kit import Kit
from latchwork.kit.legend import Legend
from latchwork.kit.room import ORDINARY, Room, Source
from latchwork.kit.room_graph.routes import Routes
from latchwork.kit.rules import Rules
from latchwork.kit.symbol import Symbol
from latchwork.kit.template import Template, Variant

__all__ = [
    "ORDINARY",
    "Chunk",
    "Doorway",
    "Held",
    "Kit",
    "Legend",
    "Room",
    "Routes",
    "Rules",
    "Source",
    "Symbol",
    "Template",
    "Variant",
]
