"""`latchwork survey`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import click

from latchwork.cli import many, options
from latchwork.cli.options import open_recipe, recipe_and_outputs, seed_range, tell
from latchwork.errors import BadInput, Impossible, OutOfBudget


@click.command(epilog=options.ABOUT_RECIPES, context_settings=options.TAKES_MANY_FILES)
@options.recipe_argument
@many.seeds_option(required=True)
@options.set_option
@click.option("--stage", metavar="N|all", help="Default: stage 1, and a sample of each later one.")
@many.measure_option
@click.option(
    "--low", multiple=True, metavar="NAME", help="Blame a measure's low values, not its high."
)
@many.where_option
@many.first_option
@many.jobs_option
@click.option("--dask", metavar="ADDRESS", help="Work on the Dask cluster there.")
@options.outputs_option(
    help="Write rows (.csv), figures (.json), a contact sheet (.png) or a report (.html)."
)
def survey(
    name: str,
    seeds: str,
    settings: Sequence[str],
    stage: str | None,
    outputs: Sequence[str],
    **choices: Any,
) -> None:
    """Measure many seeds, and see which rooms are to blame."""
    from latchwork.formats.files import refuse_to_overwrite
    from latchwork.survey import summary, wording
    from latchwork.survey.result import renderer
    from latchwork.survey.run import run_survey

    name, files = recipe_and_outputs(name, outputs)
    paths = [Path(file) for file in files]
    for path in paths:
        renderer(path)
    wanted, recipe = seed_range(seeds), open_recipe(name, settings)
    refuse_to_overwrite(recipe.origin.paths, paths)

    with many.interruptible():
        with many.progress_bar("Surveying") as progress:
            result = run_survey(
                recipe,
                wanted,
                stage=_stage(stage),
                resume_in=Path(),
                progress=many.reporting_resume(progress),
                **choices,
            )
        with result:
            result.save(*paths)
            if result.figures.found:
                for seed in result.seeds():
                    print(seed)
                tell(wording.found(result.figures))
            else:
                summary.show(result.figures)
    if any(finding.kind == "impossible" for finding in result.findings):
        sys.exit(Impossible.exit_status)
    if result.figures.rates.failed.rate == 1:
        sys.exit(OutOfBudget.exit_status)


def _stage(text: str | None) -> int | Literal["all"] | None:
    if text is None:
        return None
    if text.strip().lower() == "all":
        return "all"
    try:
        return int(text)
    except ValueError:
        raise BadInput(f"--stage takes a number or 'all', and not {text!r}") from None
