"""The recipe's `[mapping]`."""

from typing import Literal

from msgspec import Struct

from latchwork.kit import Symbol
from latchwork.tables import Name

NameRules = dict[str, str | Symbol]
"""For each name: a legend character or entry, a common name such as "wall", or "ignore"."""


class Mapping(Struct, frozen=True, omit_defaults=True):
    """What the things in rooms from an editor mean, where common names do not say it.

    `tiles` go by class, property, Wang colour or "tileset:id"; IntGrid `values` by name, number or
    "layer:number"; `objects` by name, class or property. `gaps` says what becomes of the openings
    in an outline that nothing marks as doors. `properties` gives the room key, such as "tags",
    for a property of a map or level; or a key such as "spends" for one of an object, as in
    "Door.lockedWith". `names` gives the recipe's name for an item, a switch or a mob.
    """

    layers: NameRules = {}
    tiles: NameRules = {}
    values: NameRules = {}
    objects: NameRules = {}
    gaps: Literal["doors", "walls", "errors"] | None = None
    properties: dict[str, str] = {}
    names: dict[str, Name] = {}
