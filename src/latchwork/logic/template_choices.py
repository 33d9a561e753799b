"""Ways to make the choices of a template: by its own odds, evenly, or each in its turn."""

from abc import ABC, abstractmethod

from latchwork.chance import Chance


class Choices(ABC):
    """`made` has each choice so far. Equal choices give equal plans."""

    def __init__(self) -> None:
        self.made: list[int] = []

    def below(self, options: int) -> int:
        if options == 1:
            return 0
        self.made.append(self._next(options))
        return self.made[-1]

    def happens(self, probability: float) -> bool:
        if probability in (0, 1):
            return bool(probability)
        self.made.append(self._next_happens(probability))
        return bool(self.made[-1])

    @abstractmethod
    def _next(self, options: int) -> int: ...

    def _next_happens(self, probability: float) -> int:
        return self._next(2)


class EvenChoices(Choices):
    """Every option is as likely as any other, so that rare plans are tried too."""

    def __init__(self, chance: Chance) -> None:
        super().__init__()
        self._chance = chance

    def _next(self, options: int) -> int:
        return self._chance.below(options)


class SeedChoices(EvenChoices):
    """By the template's own odds."""

    def _next_happens(self, probability: float) -> int:
        return int(self._chance.happens(probability))


class ExtremeChoices(EvenChoices):
    """The first option or the last. The last has the chance `toward_last`."""

    def __init__(self, chance: Chance, toward_last: float) -> None:
        super().__init__(chance)
        self._toward_last = toward_last

    def _next(self, options: int) -> int:
        return options - 1 if self._chance.happens(self._toward_last) else 0


class ListedChoices(Choices):
    """The choices that are listed, and then always the first option."""

    def __init__(self, listed: list[int]) -> None:
        super().__init__()
        self._listed, self._options = listed, list[int]()

    def _next(self, options: int) -> int:
        self._options.append(options)
        turn = len(self.made)
        return self._listed[turn] if turn < len(self._listed) else 0

    def following(self) -> "ListedChoices | None":
        """The next choices in a depth-first walk through all of them, once these are made."""
        for turn in reversed(range(len(self.made))):
            if self.made[turn] + 1 < self._options[turn]:
                return ListedChoices([*self.made[:turn], self.made[turn] + 1])
        return None
