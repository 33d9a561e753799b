"""Designers' names for layers, classes and objects, compared without regard to spelling."""

import re
from functools import lru_cache

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+")
_FILLER = frozenset({"layer", "tile", "object", "map", "point", "is", "data"})


@lru_cache(maxsize=4096)
def key_words(name: str) -> tuple[str, ...]:
    """The meaningful words of a name, singular and in lower case: "WallTiles 2" has just "wall"."""
    singular = (re.sub("(?<![si])s$", "", word.casefold()) for word in _WORD.findall(name))
    return tuple(word for word in singular if word and word not in _FILLER)


def stemmed(name: str) -> str:
    return "".join(key_words(name))


def normalised(name: str) -> str:
    """A name without its case and spacing."""
    return re.sub(r"[\s_-]+", "", name.casefold())
