"""The bodies that a player can have, and the items that give each one."""

from functools import lru_cache
from typing import NamedTuple

from latchwork.errors import BadInput, Fault
from latchwork.movement.terrain import USUAL_HEIGHT, USUAL_JUMP, USUAL_REACH, Body, Movement

MAX_BODIES = 64
MAX_BODY_ITEMS = 16

ItemSet = tuple[str, ...]
"""Items that are used together."""


class BodySize(NamedTuple):
    """A body with all three of its numbers, in tiles. It is one tile wide."""

    height: int = USUAL_HEIGHT
    jump: int = USUAL_JUMP
    reach: int = USUAL_REACH

    def changed(self, body: Body) -> "BodySize":
        given = zip(self, (body.height, body.jump, body.reach), strict=True)
        return BodySize(*(old if new is None else new for old, new in given))


def base_body(movement: Movement) -> BodySize:
    """The body of a player who holds nothing."""
    return BodySize().changed(movement)


def body_sizes(movement: Movement) -> dict[BodySize, list[ItemSet]]:
    """Every body that the items can make, the base body first, with the item sets that give it.

    The player may use any of their items together. If two set the same number, the player chooses.
    """
    if len(movement.with_items) > MAX_BODY_ITEMS:
        message = f"past the limit of {MAX_BODY_ITEMS} items that change the body"
        raise BadInput(Fault(message, key="movement.with"))
    return _body_sizes(base_body(movement), tuple(sorted(movement.with_items.items())))


@lru_cache(maxsize=64)
def _body_sizes(
    base: BodySize, items: tuple[tuple[str, Body], ...]
) -> dict[BodySize, list[ItemSet]]:
    item_sets: dict[BodySize, list[frozenset[str]]] = {base: [frozenset()]}
    todo: list[tuple[BodySize, frozenset[str]]] = [(base, frozenset())]
    for body, used in todo:
        for name, change in items:
            changed, more = body.changed(change), used | {name}
            if not any(known <= more for known in item_sets.get(changed, ())):
                item_sets.setdefault(changed, []).append(more)
                todo.append((changed, more))
        if len(item_sets) > MAX_BODIES:
            message = f"these items combine into more bodies than the limit of {MAX_BODIES}"
            raise BadInput(Fault(message, key="movement.with"))
    return {body: [tuple(sorted(used)) for used in known] for body, known in item_sets.items()}
