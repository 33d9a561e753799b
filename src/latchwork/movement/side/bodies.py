"""The bodies that a player can have, and the items that give each one."""

from functools import lru_cache
from typing import NamedTuple

from msgspec import structs

from latchwork.errors import BadInput, Fault
from latchwork.movement.terrain import USUAL_HEIGHT, USUAL_JUMP, USUAL_REACH, Body, Movement

MAX_BODIES = 64
MAX_BODY_ITEMS = 16
EXPERT = "the expert"
"""An item that only the best player has. No item of a game can have this name."""

ItemSet = tuple[str, ...]
"""Items that are used together."""
Shape = tuple[int, int]
"""A body's height and width."""


class BodySize(NamedTuple):
    """A body with all of its numbers, in tiles. A `max_fall` of 0 stands for no limit."""

    height: int = USUAL_HEIGHT
    jump: int = USUAL_JUMP
    reach: int = USUAL_REACH
    width: int = 1
    air_jumps: int = 0
    dash: int = 0
    wall_jump: bool = False
    coyote: bool = False
    max_fall: int = 0

    @property
    def shape(self) -> Shape:
        return self.height, self.width

    @property
    def legs(self) -> int:
        """The number of ways in which its moves can be used up. The work grows with this."""
        return (1 + self.air_jumps) * (1 + bool(self.dash)) * (1 + self.wall_jump)

    def outdoes(self, other: "BodySize") -> bool:
        """Whether this is the other body with more moves."""
        more = self.air_jumps >= other.air_jumps and other.dash in (0, self.dash)
        more = more and self.wall_jump >= other.wall_jump and self.coyote >= other.coyote
        same = self[:4] == other[:4] and self.max_fall == other.max_fall
        return more and same and self != other

    def changed(self, body: Body) -> "BodySize":
        return self._replace(**body.given)


def base_body(movement: Movement) -> BodySize:
    """The body of a player who holds nothing."""
    return BodySize().changed(movement)


def body_sizes(movement: Movement, *, expert: bool = False) -> dict[BodySize, list[ItemSet]]:
    """Every body that the items can make, the base body first, with the item sets that give it.

    The player may use any of their items together. If two set the same number, the player chooses.
    With `expert`, the bodies of the best player follow, and need the item `EXPERT`.
    """
    if len(movement.with_items) > MAX_BODY_ITEMS:
        message = f"past the limit of {MAX_BODY_ITEMS} items that change the body"
        raise BadInput(Fault(message, key="movement.with"))
    base, items = base_body(movement), sorted(movement.with_items.items())
    bodies = _body_sizes(base, tuple(items))
    if not (expert and (best := movement.expert)):
        return bodies
    better = [
        (name, structs.replace(body, **best.with_items.get(name, body).given))
        for name, body in items
    ]
    bodies = dict(bodies)
    for body, item_sets in _body_sizes(
        base.changed(best)._replace(coyote=True), (*better,)
    ).items():
        plain = bodies.get(body, [])
        bodies[body] = [*plain, *((*used, EXPERT) for used in item_sets if used not in plain)]
    return bodies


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
