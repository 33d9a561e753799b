"""`latchwork check`."""

from typing import Annotated

import typer

from latchwork.cli.options import open_recipe, tell
from latchwork.errors import LatchworkError


def check(files: Annotated[list[str], typer.Argument(metavar="FILE...")]) -> None:
    """Lint recipes."""
    worst = 0
    for file in files:
        try:
            recipe = open_recipe(file)
            for fault in recipe.faults:
                tell(fault)
            for stage in recipe.stages:
                stage.layout  # noqa: B018
            print(f"{file}: {len(recipe.faults)} warnings")
        except LatchworkError as error:
            tell(error)
            worst = max(worst, error.exit_status)
    raise typer.Exit(worst)
