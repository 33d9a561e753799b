"""The sentence for each failure's code. The code `grow.no_goal` is `no_goal` in `grow.toml`.

A sentence names the failure's facts in braces, as `str.format` reads them.
"""

import tomllib
from functools import cache
from pathlib import Path


def sentence(code: str) -> str:
    topic, _, name = code.partition(".")
    return _sentences(topic)[name]


@cache
def _sentences(topic: str) -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name(f"{topic}.toml").read_text("utf-8"))
