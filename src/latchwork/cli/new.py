"""`latchwork new`."""

import os
import shlex
from pathlib import Path

import click

from latchwork.errors import BadInput
from latchwork.phrases import listing, suggestion


@click.command()
@click.argument("folder", metavar="DIR", type=Path)
@click.option(
    "--example",
    default="crypt",
    metavar="NAME",
    help="crypt (the default), arena, belfry, caverns, hive, kitchen, manor, quarry or temple.",
)
def new(folder: Path, example: str) -> None:
    """Start a project: a copy of an example, to make your own."""
    from latchwork.formats import examples
    from latchwork.formats.files import write_whole

    bundled = examples()
    recipe = bundled.get(example.lower())
    if recipe is None:
        advice = suggestion(example, bundled) or f"; there are {listing(bundled, 20)}"
        raise BadInput(f"there is no example {example!r}{advice}")
    originals = (path for path in sorted(recipe.parent.rglob("*")) if path.is_file())
    copies = {folder / path.relative_to(recipe.parent): path.read_bytes() for path in originals}
    if taken := [path for path in copies if os.path.lexists(path)]:
        raise BadInput(f"nothing was written, as that would overwrite {listing(taken)}")
    write_whole(copies, never_replace=copies)
    print(f"Copied the {recipe.stem} example. To draw a level:")
    print(f"  latchwork generate {shlex.quote(str(folder / recipe.name))}")
