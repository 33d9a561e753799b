"""The bodies that a player can have, and the items that each takes."""

from functools import lru_cache
from typing import NamedTuple

from latchwork.errors import BadInput, Fault
from latchwork.movement.terrain import USUAL_HEIGHT, USUAL_JUMP, USUAL_REACH, Body, Movement

MAX_SHAPES = 64
MAX_BODY_ITEMS = 16

ItemSet = tuple[str, ...]
"""Items that are put to use together."""


class BodySize(NamedTuple):
    """A body with all its numbers settled, in tiles. It is one tile wide."""

    height: int = USUAL_HEIGHT
    jump: int = USUAL_JUMP
    reach: int = USUAL_REACH

    def changed(self, body: Body) -> "BodySize":
        given = zip(self, (body.height, body.jump, body.reach), strict=True)
        return BodySize(*(old if new is None else new for old, new in given))


def bare_shape(movement: Movement) -> BodySize:
    """The body of a player who holds nothing."""
    return BodySize().changed(movement)


def shapes(movement: Movement) -> dict[BodySize, list[ItemSet]]:
    """Every body that the items can make, the bare one first, with the outfits that make it.

    The player may put any of their items to use together. Where two set the same number, either
    may have its way.
    """
    if len(movement.with_items) > MAX_BODY_ITEMS:
        message = f"past the limit of {MAX_BODY_ITEMS} items that change the body"
        raise BadInput(Fault(message, key="movement.with"))
    return _shapes(bare_shape(movement), tuple(sorted(movement.with_items.items())))


@lru_cache(maxsize=64)
def _shapes(bare: BodySize, items: tuple[tuple[str, Body], ...]) -> dict[BodySize, list[ItemSet]]:
    outfits: dict[BodySize, list[frozenset[str]]] = {bare: [frozenset()]}
    todo: list[tuple[BodySize, frozenset[str]]] = [(bare, frozenset())]
    for shape, used in todo:
        for name, body in items:
            changed, outfit = shape.changed(body), used | {name}
            if not any(other <= outfit for other in outfits.get(changed, ())):
                outfits.setdefault(changed, []).append(outfit)
                todo.append((changed, outfit))
        if len(outfits) > MAX_SHAPES:
            message = f"these items combine into more bodies than the limit of {MAX_SHAPES}"
            raise BadInput(Fault(message, key="movement.with"))
    return {shape: [tuple(sorted(used)) for used in known] for shape, known in outfits.items()}
