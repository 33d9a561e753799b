"""Seeds, and the named streams of random numbers that come from them.

A stream is SHAKE-128 of its name, read 32 bits at a time. That is the same on every system and
Python version, and starts five times faster than `random.Random`, which matters when a whole
level takes microseconds.
"""

import re
import struct
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from hashlib import shake_128
from itertools import chain, count, repeat
from operator import index
from typing import TypeVar

from latchwork.errors import BadInput

Seed = int | str
T = TypeVar("T")

MAX_SEED_LENGTH = 1000
MAX_SEEDS = 1_000_000_000
MAX_SEED_DIGITS = 15
"""Longer numbers stay text, since JavaScript and spreadsheets would round them."""
_UNIT = 2.0**-32
_FIRST_BLOCK, _LATER_BLOCK = struct.Struct("<40I"), struct.Struct("<294I")
_NUMBER = re.compile(rf"0|-?[1-9][0-9]{{0,{MAX_SEED_DIGITS - 1}}}")


def as_seed(seed: Seed | None) -> Seed:
    """A seed in its standard form, so that 7 and "7" are the same. `None` draws a fresh one."""
    if seed is None:
        from secrets import randbits

        return randbits(31)
    try:
        text = seed if isinstance(seed, str) else str(index(seed))
        size = len(text.encode())
    except (TypeError, ValueError) as error:
        raise BadInput(f"a seed is an integer or text: {error}") from None
    if size > MAX_SEED_LENGTH:
        raise BadInput(f"the seed is past the limit of {MAX_SEED_LENGTH} bytes")
    return int(text) if _NUMBER.fullmatch(text) else text


class Chance:
    """A stream of random choices that depends on nothing but its name."""

    __slots__ = ("bits", "name")

    def __init__(self, name: str) -> None:
        self.name = name
        self.bits: Callable[[], int] = chain.from_iterable(
            map(_block, repeat(name), count())
        ).__next__
        """The next 32 random bits."""

    def fork(self, name: str) -> "Chance":
        """A separate stream for a part of the work. It does not depend on earlier draws."""
        return Chance(f"{self.name}/{name}")

    def below(self, limit: int) -> int:
        """An integer from 0 to `limit - 1`. `limit` should be far below 2³²."""
        return (self.bits() * limit) >> 32

    def fraction(self) -> float:
        """A number that is at least 0 and less than 1."""
        return self.bits() * _UNIT

    def happens(self, probability: float) -> bool:
        return self.bits() * _UNIT < probability

    def pick(self, options: Sequence[T]) -> T:
        return options[(self.bits() * len(options)) >> 32]

    def weighted(self, running_totals: Sequence[float]) -> int:
        """An index drawn by weight, given the weights as `itertools.accumulate` sums them."""
        return bisect_right(running_totals, self.bits() * _UNIT * running_totals[-1])

    def sample(self, options: Iterable[T], size: int) -> list[T]:
        """`size` different options in random order, or all of them if there are fewer."""
        pool, bits = list(options), self.bits
        total = len(pool)
        for here in range(min(size, total - 1)):
            there = here + ((bits() * (total - here)) >> 32)
            pool[here], pool[there] = pool[there], pool[here]
        return pool[:size]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        return self.sample(options, len(options))


def _block(name: str, number: int) -> tuple[int, ...]:
    text, block = (f"{name}#{number}", _LATER_BLOCK) if number else (name, _FIRST_BLOCK)
    return block.unpack(shake_128(text.encode()).digest(block.size))
