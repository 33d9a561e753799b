"""`latchwork schema`."""

import json
from typing import Literal

import click


@click.command()
@click.argument("kind", type=click.Choice(["recipe", "level"], case_sensitive=False))
def schema(kind: Literal["recipe", "level"]) -> None:
    """Print the JSON Schema of recipes or of level files."""
    from latchwork.formats import schemas

    print(json.dumps(schemas.schema(kind), indent=2))
