"""The rules for items, keys and switches, for code that follows one play step by step."""

from collections import Counter
from collections.abc import Hashable, Iterable

from msgspec import Struct

from latchwork.logic.network import KeyCost

ItemCopy = tuple[Hashable, str]
"""Where an item lies, and its name."""


class PlayerState(Struct, frozen=True):
    """What a player started with, and the items `taken`, doors `opened` and switches `on` since.

    It does not say where the player stands. Two plays that did the same things in a different
    order have equal states. The switches that work `once` cannot be turned off.
    """

    has: tuple[str, ...] = ()
    taken: frozenset[ItemCopy] = frozenset()
    opened: frozenset[KeyCost] = frozenset()
    on: frozenset[str] = frozenset()
    once: frozenset[str] = frozenset()

    def held(self) -> Counter[str]:
        """What requirements read: the items that are not spent, and the switches that are on."""
        held = Counter([*self.has, *[name for _, name in self.taken], *self.on])
        for door in self.opened:
            held[door.spends] -= 1
            if held[door.spends] <= 0:
                del held[door.spends]
        return held

    def step(
        self, doors: Iterable[KeyCost] = (), items: Iterable[ItemCopy] = (), flip: str | None = None
    ) -> "PlayerState | None":
        """The state after passing `doors`, then touching `items`, then flipping a switch.

        A door is paid for once, and an item is taken once. `None` means that a key is missing.
        """
        opened = self.opened
        if unpaid := set(doors) - opened:
            keys = self.held()
            for door in unpaid:
                if keys[door.spends] < 1:
                    return None
                keys[door.spends] -= 1
            opened |= unpaid
        on = self.on ^ {flip} if flip and flip not in self.on & self.once else self.on
        return PlayerState(self.has, self.taken.union(items), opened, on, self.once)
