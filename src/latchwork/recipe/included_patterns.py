"""The patterns of plans that an `include` brings: a user's own, and those that are bundled."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from latchwork.errors import BadInput, Fault
from latchwork.recipe.origin import Included
from latchwork.tables import Table

BUNDLED = "latchwork:patterns"
"""What an `include` calls the bundled patterns."""


@cache
def bundled_patterns() -> Table:
    text = Path(__file__).with_name("patterns.toml").read_text("utf-8")
    patterns: Table = tomllib.loads(text)["pattern"]
    return patterns


def with_included_patterns(own: Table, includes: Iterable[str], parts: Iterable[Included]) -> Table:
    """Of one name, a file's `own` pattern comes first, then an included one, then a bundled one."""
    included: Table = {}
    for part in parts:
        for name, pattern in part.patterns.items():
            known, bundled = included.get(name), bundled_patterns().get(name)
            if known in (None, bundled):
                included[name] = pattern
            elif pattern not in (known, bundled) and name not in own:
                message = "another included file has another pattern of this name"
                raise BadInput(Fault(message, file=part.file, key=f"pattern.{name}"))
    return (bundled_patterns() if BUNDLED in includes else {}) | included | own
