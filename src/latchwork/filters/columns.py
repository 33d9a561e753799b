"""The values that a filter can read from a level alone."""

from collections.abc import Callable, Collection

from latchwork.level import Level
from latchwork.level.measures import Measures, clearing, some_measures

MeasureFunction = Callable[[Level], float | None]
"""`None` means that a level has no such value."""


def has_fallback(level: Level) -> bool:
    """Whether the level is an arena with a block of the role `fallback`."""
    return level.layout == "arena" and "fallback" in [room.role for room in level.rooms]


ON_REQUEST: dict[str, MeasureFunction] = {
    "clearing": clearing,
    "floors": lambda level: len(level.floors) or 1,
    "portals": lambda level: len(level.portals),
}
"""The measures that a survey takes only when they are named."""
_FUNCTIONS: dict[str, MeasureFunction] = {
    "fallback": has_fallback,
    "attempts": lambda level: level.generator.attempts,
    **ON_REQUEST,
}
LEVEL_COLUMNS = (*Measures._fields, *_FUNCTIONS)


def level_values(level: Level, names: Collection[str]) -> dict[str, float | None]:
    """Some of the `LEVEL_COLUMNS`. No search is run for a measure that is not named."""
    values = {name: function(level) for name, function in _FUNCTIONS.items() if name in names}
    if usual := [name for name in Measures._fields if name in names]:
        measures = some_measures(level, usual)
        values |= {name: getattr(measures, name) for name in usual}
    return values
