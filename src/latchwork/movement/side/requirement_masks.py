"""What moves need, as masks: each bit stands for one requirement, so `|` means "both"."""

from collections.abc import Callable, Iterable, Iterator

from latchwork.logic.requirements import ALWAYS, NEVER, Requirement, all_of, any_of

RequirementMask = int
MaskChoices = tuple[RequirementMask, ...]
"""Alternative masks, none of which includes another. It is enough to meet one."""
NO_NEEDS: MaskChoices = (0,)


def cheapest(known: MaskChoices, more: Iterable[RequirementMask]) -> MaskChoices:
    """Merge alternatives, and drop each mask that includes another."""
    for mask in more:
        for other in known:
            if not other & ~mask:
                break
        else:
            known = (*[other for other in known if mask & ~other], mask)
    return known


def also_needing(alternatives: MaskChoices, mask: RequirementMask) -> MaskChoices:
    """The choices, with a mask added to each."""
    return cheapest((), [choice | mask for choice in alternatives]) if mask else alternatives


class RequirementBits:
    """Gives each requirement its bit."""

    def __init__(self) -> None:
        self._bits: dict[Requirement, RequirementMask] = {ALWAYS: 0}
        self._needs: dict[MaskChoices, Requirement] = {}

    def mask(self, needs: Requirement) -> RequirementMask:
        return self._bits.setdefault(needs, 1 << len(self._bits))

    def needs(self, choices: MaskChoices) -> Requirement:
        if choices not in self._needs:
            self._needs[choices] = any_of(*(all_of(*self.parts(mask)) for mask in sorted(choices)))
        return self._needs[choices]

    def changed(
        self, choices: MaskChoices, change: Callable[[Requirement], Requirement]
    ) -> Iterator[RequirementMask]:
        """The masks with each requirement changed, except those that can then never be met."""
        for mask in choices:
            parts = [*map(change, self.parts(mask))]
            if NEVER not in parts:
                yield sum({*map(self.mask, parts)})

    def parts(self, mask: RequirementMask) -> tuple[Requirement, ...]:
        return tuple(needs for needs, bit in self._bits.items() if bit & mask)
