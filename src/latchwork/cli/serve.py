"""`latchwork serve`."""

from collections.abc import Sequence

import click

from latchwork.cli import options


@click.command(epilog=options.ABOUT_RECIPES)
@options.recipe_argument
@options.set_option
def serve(name: str, settings: Sequence[str]) -> None:
    """Answer a game's requests for levels, in lines of JSON.

    Each line of input, such as {"seed": 7, "stage": 1, "set": {"grow.core_rooms": 40}}, gets one
    line of output: the level, or {"error": KIND, "message": TEXT}. It ends when its input closes.
    """
    from latchwork.serving import LevelServer

    LevelServer(options.recipe_path(name), options.overrides_of(settings)).run()
