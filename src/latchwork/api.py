"""The public names that a game needs. `latchwork` itself has these, and the tools too."""

from latchwork.errors import BadInput, Fault, Impossible, LatchworkError, OutOfBudget
from latchwork.formats import load, load_level, save
from latchwork.furnish.settings import Populate
from latchwork.kit import Chunk, Room, Symbol
from latchwork.layouts.arena import Arena
from latchwork.layouts.graph import Graph
from latchwork.layouts.grid import Grid
from latchwork.layouts.grow import Grow, SpecialPath
from latchwork.level import Door, Entity, FloorBox, Level, PlacedRoom, Portal
from latchwork.level.clearing import clearing_route
from latchwork.level.measures import measure
from latchwork.logic.plan import Edge, Node, Plan
from latchwork.movement.terrain import Body, Movement, Terrain
from latchwork.planning.progression import Progression, SpendingLock
from latchwork.planning.structure import Area, Special
from latchwork.recipe import Recipe

__all__ = [
    "Area",
    "Arena",
    "BadInput",
    "Body",
    "Chunk",
    "Door",
    "Edge",
    "Entity",
    "Fault",
    "FloorBox",
    "Graph",
    "Grid",
    "Grow",
    "Impossible",
    "LatchworkError",
    "Level",
    "Movement",
    "Node",
    "OutOfBudget",
    "PlacedRoom",
    "Plan",
    "Populate",
    "Portal",
    "Progression",
    "Recipe",
    "Room",
    "Special",
    "SpecialPath",
    "SpendingLock",
    "Symbol",
    "Terrain",
    "clearing_route",
    "load",
    "load_level",
    "measure",
    "save",
]
