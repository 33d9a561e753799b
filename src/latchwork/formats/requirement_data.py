"""Requirements as plain data, so that a game needs no parser for their text."""

from functools import lru_cache
from typing import Any

from msgspec import UNSET, Struct, UnsetType

from latchwork.logic.requirements import All, Has, Off, Requirement, parse


class RequirementData(Struct, frozen=True, gc=False):
    """One of four: `has` at least `count`; a switch is `off`; `all` parts are met; `any` is."""

    has: str | UnsetType = UNSET
    count: int | UnsetType = UNSET
    off: str | UnsetType = UNSET
    all: "tuple[RequirementData, ...] | UnsetType" = UNSET
    any: "tuple[RequirementData, ...] | UnsetType" = UNSET


@lru_cache(maxsize=4096)
def requirement_data(text: str) -> RequirementData:
    return _as_data(parse(text))


def _as_data(requirement: Requirement) -> RequirementData:
    if isinstance(requirement, Has):
        return RequirementData(has=requirement.name, count=requirement.count)
    if isinstance(requirement, Off):
        return RequirementData(off=requirement.name)
    parts = tuple(map(_as_data, requirement.parts))
    is_all = isinstance(requirement, All)
    return RequirementData(all=parts) if is_all else RequirementData(any=parts)


def requirement_places(level: Any) -> dict[str, str]:
    """The text of each requirement in a level or its file, and a key that has it."""
    kinds = enumerate(level.terrain)
    places = {kind.needs: f"terrain[{n}].needs" for n, kind in kinds if kind.needs is not None}
    for key in ("doors", "portals"):
        numbers = {text: way.id for way in getattr(level, key) for text in (way.forward, way.back)}
        places |= {text: f"{key}[{number}]" for text, number in numbers.items()}
    return places
