"""`latchwork convert`."""

from collections.abc import Sequence
from pathlib import Path

import click

from latchwork.cli import options


@click.command(
    epilog="LEVEL is a level's JSON file, or a pack.", context_settings=options.TAKES_MANY_FILES
)
@click.argument("name", metavar="LEVEL")
@click.option("--seed", metavar="S", help="Which level of a pack.")
@options.outputs_option(required=True, help="The ending picks the format; {seed} is filled in.")
def convert(name: str, seed: str | None, outputs: Sequence[str]) -> None:
    """Write a saved level in other formats."""
    from latchwork.formats import load_level, writer
    from latchwork.formats.level_sources import sources_of
    from latchwork.formats.side_files import write_with_side_files

    name, patterns = options.recipe_and_outputs(name, outputs)
    level = load_level(name, seed=seed)
    sources = [name, *map(str, Path(name).glob("*.json")), *sources_of(level)]
    paths = [options.output_path(each, level.seed, level.generator.stage) for each in patterns]
    files = {file: data for path in paths for file, data in writer(path)(level, path).items()}
    for notice in write_with_side_files(files, paths, sources):
        options.tell(notice)
