"""The special paths of a recipe, with their sizes settled."""

from collections.abc import Sequence
from typing import NamedTuple

from latchwork.errors import BadInput, Fault
from latchwork.layouts.grow.settings import Grow
from latchwork.phrases import BACKWARDS


class PathRule(NamedTuple):
    name: str
    role: str
    after: int
    least: int
    most: int


def path_rules(settings: Grow, *, lenient: bool) -> list[PathRule]:
    """A size that the recipe does not give is only a wish: a lenient rule lets one room do."""
    rules = []
    for number, path in enumerate(settings.paths):
        least, most = path.size_within(settings.core_rooms, len(settings.paths))
        if lenient and not path.size:
            least = 1
        if least > most:
            key = f"grow.paths[{number}].size"
            raise BadInput(Fault(BACKWARDS, key=key))
        if path.role in ("start", "goal", "loot"):
            message = f"{path.role!r} has a meaning of its own; give the path another role"
            raise BadInput(Fault(message, key=f"grow.paths[{number}].role"))
        rules.append(PathRule(path.name or path.role, path.role, path.after, least, most))
    return sorted(rules, key=lambda rule: rule.after)


def rooms_for_paths(paths: Sequence[PathRule]) -> int:
    """The fewest core rooms that let each path, in order, begin when it should."""
    standing = 1
    for path in paths:
        standing = max(standing, path.after) + path.least
    return standing
