"""`latchwork generate`."""

from collections.abc import Sequence
from itertools import filterfalse
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from latchwork.chance import Seed, as_seed
from latchwork.cli.options import (
    RecipeName,
    SeedOption,
    SetOption,
    StageOption,
    open_recipe,
    output_path,
    refuse_to_overwrite,
    seed_range,
    tell,
    with_progress,
)
from latchwork.errors import BadInput, OutOfBudget

if TYPE_CHECKING:
    from latchwork.level import Level
    from latchwork.recipe import Recipe


def generate(
    name: RecipeName,
    more_outputs: Annotated[list[str] | None, typer.Argument(metavar="", hidden=True)] = None,
    seed: SeedOption = None,
    seeds: Annotated[
        str | None, typer.Option(metavar="A..B", help="Every seed from A to B.")
    ] = None,
    settings: SetOption = None,
    stage: StageOption = 1,
    outputs: Annotated[
        list[str] | None,
        typer.Option(
            "-o",
            "--output",
            metavar="FILE...",
            help="Write the level. The ending picks the format; {seed} and {stage} are filled in.",
        ),
    ] = None,
) -> None:
    """Make proven levels, and draw them in the terminal or write them to files."""
    from latchwork.formats import writer

    if more_outputs and not outputs:
        raise BadInput(f"unexpected {more_outputs[0]!r}; files to write come after -o")
    if seed is not None and seeds is not None:
        raise BadInput("give --seed or --seeds, not both")
    patterns = [*(outputs or ()), *(more_outputs or ())]
    wanted: Sequence[Seed] = [as_seed(seed)] if seeds is None else seed_range(seeds)
    for pattern in patterns:
        if not _is_replay(pattern):
            writer(Path(pattern))
        if len(wanted) > 1 and "{seed}" not in pattern:
            raise BadInput(f"{pattern}: put {{seed}} in the name, or each level replaces the last")
    recipe = open_recipe(name, settings)
    if seed is None and seeds is None:
        tell(f"seed {wanted[0]}")

    failed = 0
    for each in with_progress(wanted, "Generating") if patterns else wanted:
        try:
            level = recipe.generate(each, stage=stage)
        except OutOfBudget as error:
            failed += 1
            tell(error)
            _write(recipe, _replays(recipe, each, stage, patterns))
        else:
            _deliver(level, recipe, patterns)
    if failed:
        if len(wanted) > 1:
            tell(f"{failed} of {len(wanted)} seeds gave no level")
        raise typer.Exit(OutOfBudget.exit_status)


def _deliver(level: "Level", recipe: "Recipe", patterns: Sequence[str]) -> None:
    from latchwork.formats import writer

    for warning in level.warnings:
        tell(f"seed {level.seed!r}: warning: {warning}")
    files = _replays(recipe, level.seed, level.generator.stage, patterns)
    for pattern in filterfalse(_is_replay, patterns):
        path = output_path(pattern, level.seed, level.generator.stage)
        files |= writer(path)(level, path)
    _write(recipe, files)
    if not patterns:
        from latchwork.formats.terminal import show

        show(level)


def _is_replay(pattern: str) -> bool:
    return Path(pattern).suffix.lower() == ".gif"


def _replays(
    recipe: "Recipe", seed: Seed, stage: int, patterns: Sequence[str]
) -> dict[Path, bytes]:
    """A GIF shows how the level was built, so there is one even when none was."""
    if not (paths := [output_path(p, seed, stage) for p in patterns if _is_replay(p)]):
        return {}
    from latchwork.formats.gif import replay_gif
    from latchwork.recipe.replay import record

    return dict.fromkeys(paths, replay_gif(record(recipe.stage(stage), seed)))


def _write(recipe: "Recipe", files: dict[Path, bytes]) -> None:
    from latchwork.formats.files import write_whole

    refuse_to_overwrite(recipe, files)
    write_whole(files)
