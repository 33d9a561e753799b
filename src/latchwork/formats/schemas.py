"""JSON Schemas of recipes and levels, made from the types that read them."""

from typing import Any, Literal

import msgspec

from latchwork.formats.level_json import LevelFile
from latchwork.recipe.settings import Settings

DIALECT = "https://json-schema.org/draft/2020-12/schema"


def schema(kind: Literal["recipe", "level"]) -> dict[str, Any]:
    """A recipe's schema refuses unknown keys; a level's allows them, for later releases to add."""
    generated = msgspec.json.schema(Settings if kind == "recipe" else LevelFile)
    if kind == "recipe":
        for definition in generated["$defs"].values():
            if "properties" in definition:
                definition["additionalProperties"] = False
    return {"$schema": DIALECT, **generated}
