"""Sets of small numbers held in one integer, with a bit for each."""

from collections.abc import Iterable, Iterator


def each(members: int) -> Iterator[int]:
    """Each bit of a finite set by itself, lowest first."""
    while members:
        yield (lowest := members & -members)
        members ^= lowest


def indexes(members: int) -> Iterator[int]:
    """The number of each bit, lowest first."""
    return (bit.bit_length() - 1 for bit in each(members))


def slid(members: int, by: int) -> int:
    """Each member moved to a higher number, or to a lower one if `by` is negative."""
    return members << by if by >= 0 else members >> -by


def at_least(count: int, sets: Iterable[int]) -> int:
    """The members that are in `count` or more of the sets.

    Every member has a binary counter, with one of its bits in each of the `digits`. It starts at
    `-count`, so it overflows when the member has been seen `count` times.
    """
    start, width = -count, (count - 1).bit_length()
    digits = [-1 if (start >> place) & 1 else 0 for place in range(width)]  # -1 is all members
    enough = 0
    for carry in sets:
        for place, digit in enumerate(digits):
            digits[place], carry = digit ^ carry, digit & carry
        enough |= carry
    return enough
