"""Small pieces of the sentences that users read."""

from collections.abc import Iterable

NEAR = 0.75
"""A `cutoff` for words that were not asked about, and so must be nearer to be offered."""


def suggestion(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """A sentence's ending that offers the known word nearest to `word`, or else nothing."""
    from difflib import get_close_matches

    spellings = {name.casefold(): name for name in sorted(known)}
    nearest = get_close_matches(word.casefold()[:100], spellings, n=1, cutoff=cutoff)
    return f"; did you mean {spellings[nearest[0]]!r}?" if nearest else ""


def listing(names: Iterable[object], most: int = 6) -> str:
    """Names as a phrase: "a, b and c", or "a, b and 7 more"."""
    words = [str(name) for name in names]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def plural(noun: str, count: float) -> str:
    return noun if count == 1 else f"{noun}s"


def quantity(count: int, noun: str) -> str:
    """A count with its noun: "1 room", or "1,200 rooms"."""
    return f"{count:,} {plural(noun, count)}"


def legible(text: str, stand_in: str = "?") -> str:
    """Text without the characters that no picture or terminal can show."""
    return "".join(char if char.isprintable() else stand_in for char in text)
