"""Small pieces of the sentences that users read."""

import re
from collections.abc import Collection, Iterable

NEAR = 0.75
"""A `cutoff` for a word that may well be right, and so must be nearer to get a suggestion."""

BACKWARDS = "it is [least, most], in that order"
_LONGEST_WORD = 100
_LETTERS_FOR_TWO_TYPOS = 7
_LETTERS_IN_A_STEM = 4


def suggestion(word: str, known: Iterable[str], cutoff: float = 0) -> str:
    """The end of a sentence that offers the known word that was likely meant, or else nothing.

    `cutoff` is the least share of their letters that the two words have in common.
    """
    from difflib import get_close_matches

    typed = word.casefold()[:_LONGEST_WORD]
    spellings = {name.casefold()[:_LONGEST_WORD]: name for name in sorted(known)}
    likely = [name for name in spellings if _is_typo(typed, name) or _is_form(typed, name)]
    nearest = get_close_matches(typed, likely, n=1, cutoff=cutoff)
    return f"; did you mean {spellings[nearest[0]]!r}?" if nearest else ""


def as_spelt(name: str, known: Collection[str]) -> str:
    """The known name that differs from this only in letter case and outer spaces, or else this."""
    if name in known:
        return name
    return {each.casefold(): each for each in known}.get(name.strip().casefold(), name)


def _is_typo(a: str, b: str) -> bool:
    """Whether two words differ by one typo, or by two if they are long and begin alike."""
    letters = max(len(a), len(b))
    if letters <= 2:
        return sorted(a) == sorted(b)
    if a[:1] == b[:1]:
        return _within_edits(a, b, 2 if letters >= _LETTERS_FOR_TWO_TYPOS else 1)
    # A short word with another first letter is just another word, as `hall` is beside `wall`.
    is_rhyme = letters <= _LETTERS_IN_A_STEM and a[1:] == b[1:]
    return not is_rhyme and _within_edits(a, b, 1)


def _within_edits(a: str, b: str, edits: int) -> bool:
    """An edit adds, drops or changes a letter, or swaps two neighbours."""
    if a == b or not edits or abs(len(a) - len(b)) > edits:
        return a == b
    while a and a[:1] == b[:1]:
        a, b = a[1:], b[1:]
    rests = [(a[1:], b), (a, b[1:]), (a[1:], b[1:])]
    if a[:2] == b[:2][::-1]:
        rests.append((a[2:], b[2:]))
    return any(_within_edits(*rest, edits - 1) for rest in rests)


def _is_form(a: str, b: str) -> bool:
    """Whether one is the other with an ending, or with more words, as `core_rooms` is `rooms`."""
    short, long = sorted((a, b), key=len)
    has_ending = long.startswith(short.removesuffix("y")) and len(long) - len(short) <= 3
    if has_ending and len(short) >= _LETTERS_IN_A_STEM:
        return True
    return len(short) > 2 and set() < _singular_words(short) <= _singular_words(long)


def _singular_words(name: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"[^\W_]+", name)}


def listing(names: Iterable[object], most: int = 6) -> str:
    """Names as a phrase: "a, b and c", or "a, b and 7 more"."""
    words = [str(name) for name in names]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def plural(noun: str, count: float) -> str:
    return noun if count == 1 else f"{noun}s"


def quantity(count: int, noun: str) -> str:
    """A count with its noun: "1 room", or "1,200 rooms"."""
    return f"{count:,} {plural(noun, count)}"


def legible(text: str, stand_in: str = "?") -> str:
    """Text without the characters that no picture or terminal can show."""
    return "".join(char if char.isprintable() else stand_in for char in text)


def one_line(text: str, most: int) -> str:
    """Legible text of at most `most` characters, which ends in dots if it was cut."""
    line = legible(text[: most + 1])
    return line if len(line) <= most else line[: most - 3] + "..."
