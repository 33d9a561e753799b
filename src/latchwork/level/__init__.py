"""The finished level, and what can be asked of it."""

from latchwork.level.model import Generator, Level, Proof
from latchwork.level.parts import Door, Entity, EntityKind, FloorBox, PlacedRoom, Portal

__all__ = [
    "Door",
    "Entity",
    "EntityKind",
    "FloorBox",
    "Generator",
    "Level",
    "PlacedRoom",
    "Portal",
    "Proof",
]
