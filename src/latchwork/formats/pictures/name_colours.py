"""A colour for each role, path and area: the one that its name suggests, or else a spare one."""

import tomllib
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from zlib import crc32

from latchwork.formats.pictures import palette
from latchwork.formats.pictures.emblems import word_in
from latchwork.formats.pictures.marks import Colour

_LEAST_DIFFERENCE = 60


def name_colours(names: Iterable[str], taken: Iterable[Colour] = ()) -> dict[str, Colour]:
    """Colours that differ from one another and from those `taken`, for as long as there are any.

    A name picks its own spare colour, so that it has the same one in most levels.
    """
    used, colours = Counter(taken), {}
    for name in sorted(names, key=lambda name: (_suggested(name) is None, name)):
        first = crc32(name.encode(errors="replace")) % len(palette.SPARE)
        wanted = [*filter(None, [_suggested(name)]), *palette.SPARE[first:], *palette.SPARE[:first]]
        rarest = min(wanted, key=used.__getitem__)
        colours[name] = next((colour for colour in wanted if _differs(colour, used)), rarest)
        used[colours[name]] += 1
    return colours


def _differs(colour: Colour, others: Iterable[Colour]) -> bool:
    return all(
        sum(abs(a - b) for a, b in zip(colour, other, strict=True)) >= _LEAST_DIFFERENCE
        for other in others
    )


def _suggested(name: str) -> Colour | None:
    return _by_word().get(word_in(name, _by_word()) or "")


@cache
def _by_word() -> dict[str, Colour]:
    table = tomllib.loads(Path(__file__).with_name("suggested_colours.toml").read_text("utf-8"))
    words = {word: Colour.of(colour) for colour, text in table.items() for word in text.split()}
    return palette.KEYS | words
