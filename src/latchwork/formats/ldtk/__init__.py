"""LDtk projects: each level is read as a room, and each room is written as a level."""

from latchwork.formats.ldtk.reader import read_ldtk

__all__ = ["read_ldtk"]
