"""`latchwork schema`."""

import json
from enum import StrEnum
from typing import Annotated

import typer


class Kind(StrEnum):
    RECIPE = "recipe"
    LEVEL = "level"


def schema(kind: Annotated[Kind, typer.Argument(case_sensitive=False)]) -> None:
    """Print the JSON Schema of recipes or of level files."""
    from latchwork.formats import schemas

    print(json.dumps(schemas.schema(kind.value), indent=2))
