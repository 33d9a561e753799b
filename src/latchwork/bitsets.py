"""Sets of small things held in one integer, with a bit for each."""

from collections.abc import Iterator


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
