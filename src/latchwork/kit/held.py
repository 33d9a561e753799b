"""The items that a player is assumed to have."""

Held = tuple[str, ...]
"""The items that the player has, and the switches that may be on.

A name that ends in "?" is an optional item: the level has it, but the player may skip it.
"""

_OPTIONAL = "?"


def as_optional(name: str) -> str:
    return name + _OPTIONAL


def with_optional(held: Held) -> Held:
    """What a player has who skips no optional item."""
    return tuple(name.removesuffix(_OPTIONAL) for name in held)
