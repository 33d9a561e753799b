"""The finished level, and what can be asked of it."""

from latchwork.level.model import (
    Door,
    Entity,
    EntityKind,
    FloorBox,
    Generator,
    Level,
    PlacedRoom,
    Portal,
    Proof,
)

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
