"""Colours as people write them."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from latchwork.errors import BadInput
from latchwork.phrases import suggestion

HexColour = Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}$", max_length=7)]


def hex_colour(written: object) -> str:
    """A name of CSS, "#rgb" or "#rrggbb", as "#rrggbb" in lower case."""
    text = written.strip().lower() if isinstance(written, str) else ""
    if re.fullmatch("#[0-9a-f]{6}", text):
        return text
    if re.fullmatch("#[0-9a-f]{3}", text):
        return "#" + "".join(digit * 2 for digit in text[1:])
    if colour := _css_colours().get(re.sub("[ _-]", "", text)):
        return colour
    advice = suggestion(text[:40], _css_colours())
    advice = advice or '; write a CSS name such as "tomato", or "#rrggbb" or "#rgb"'
    raise BadInput(f"{written!r:.60} is not a colour{advice}")


@cache
def _css_colours() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("css_colours.toml").read_text("utf-8"))
