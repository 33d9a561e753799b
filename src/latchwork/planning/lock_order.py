"""The order of the locks between the start and the goal."""

from typing import Literal, NamedTuple

from latchwork.chance import Chance
from latchwork.planning.progression import KEY, Progression


class ZoneLock(NamedTuple):
    """What opens one zone: an ability, a small key or a switch."""

    kind: Literal["start", "ability", "key", "switch"]
    name: str


def draw_lock_order(progression: Progression, chance: Chance) -> list[ZoneLock]:
    """The lock of each zone, the start's first. Keys and switches fall anywhere in the order."""
    abilities = list(progression.abilities)
    if progression.order == "shuffled":
        abilities = chance.shuffled(abilities)
    locks = [ZoneLock("ability", name) for name in abilities]
    others = [ZoneLock("switch", name) for name in progression.switch_names]
    for lock in others + [ZoneLock("key", KEY)] * progression.keys:
        locks.insert(chance.below(len(locks) + 1), lock)
    return [ZoneLock("start", ""), *locks]
