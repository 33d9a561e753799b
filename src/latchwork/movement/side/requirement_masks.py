"""What moves take, as bits: each stands for one requirement, so adding to a price is an `or`."""

from collections.abc import Iterable

from latchwork.logic.requirements import ALWAYS, Requirement, all_of, any_of

RequirementMask = int
MaskChoices = tuple[RequirementMask, ...]
"""A choice of prices, none of which includes another."""
NO_NEEDS: MaskChoices = (0,)


def cheapest(known: MaskChoices, more: Iterable[RequirementMask]) -> MaskChoices:
    for price in more:
        for other in known:
            if not other & ~price:
                break
        else:
            known = (*[other for other in known if price & ~other], price)
    return known


class RequirementBits:
    """Gives each requirement its bit."""

    def __init__(self) -> None:
        self._bits: dict[Requirement, RequirementMask] = {ALWAYS: 0}
        self._needs: dict[MaskChoices, Requirement] = {}

    def price(self, needs: Requirement) -> RequirementMask:
        return self._bits.setdefault(needs, 1 << len(self._bits))

    def needs(self, prices: MaskChoices) -> Requirement:
        if prices not in self._needs:
            bits = self._bits.items()
            choices = (all_of(*(n for n, bit in bits if bit & price)) for price in sorted(prices))
            self._needs[prices] = any_of(*choices)
        return self._needs[prices]
