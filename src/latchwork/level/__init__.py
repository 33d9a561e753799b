"""The finished level, and what can be asked of it."""

from latchwork.level.model import Door, Entity, EntityKind, Generator, Level, PlacedRoom, Proof

__all__ = ["Door", "Entity", "EntityKind", "Generator", "Level", "PlacedRoom", "Proof"]
