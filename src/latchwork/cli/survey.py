"""`latchwork survey`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from latchwork.cli.many import (
    FirstOption,
    JobsOption,
    MeasureOption,
    WhereOption,
    interruptible,
    progress_bar,
    telling_of_resume,
)
from latchwork.cli.options import RecipeName, SetOption, open_recipe, output_files, seed_range, tell
from latchwork.errors import BadInput, Impossible, OutOfBudget


def survey(
    context: typer.Context,
    name: RecipeName,
    seeds: Annotated[str, typer.Option(metavar="A..B", help="Every seed from A to B.")],
    settings: SetOption = None,
    stage: Annotated[
        str | None,
        typer.Option(metavar="N|all", help="Default: stage 1, and a sample of each later one."),
    ] = None,
    measures: MeasureOption = None,
    low: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Lay blame for a measure's low values, not its high."),
    ] = None,
    where: WhereOption = None,
    first: FirstOption = None,
    jobs: JobsOption = None,
    dask: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Work on the Dask cluster there.")
    ] = None,
    outputs: Annotated[
        list[str] | None,
        typer.Option(
            "-o",
            "--output",
            metavar="FILE...",
            help="Write rows (.csv), figures (.json), a contact sheet (.png) or a report (.html).",
        ),
    ] = None,
) -> None:
    """Measure the levels of many seeds, find seeds, and see which rooms are to blame."""
    from latchwork.formats.files import refuse_to_overwrite
    from latchwork.survey import summary, words
    from latchwork.survey.result import renderer
    from latchwork.survey.run import run_survey

    paths = [Path(output) for output in output_files(context, outputs)]
    for path in paths:
        renderer(path)
    wanted, recipe = seed_range(seeds), open_recipe(name, settings)
    refuse_to_overwrite(recipe.origin.paths, paths)

    with interruptible():
        with progress_bar("Surveying") as progress:
            result = run_survey(
                recipe,
                wanted,
                stage=_stage(stage),
                measures=measures or (),
                low=low or (),
                where=where,
                first=first,
                jobs=jobs,
                dask=dask,
                resume_in=Path(),
                progress=telling_of_resume(progress),
            )
        with result:
            result.save(*paths)
            if result.figures.found:
                for seed in result.seeds():
                    print(seed)
                tell(words.found(result.figures))
            else:
                summary.show(result.figures)
    if any(finding.kind == "impossible" for finding in result.findings):
        raise typer.Exit(Impossible.exit_status)
    if result.figures.rates.failed.rate == 1:
        raise typer.Exit(OutOfBudget.exit_status)


def _stage(text: str | None) -> int | Literal["all"] | None:
    if text is None:
        return None
    if text.strip().lower() == "all":
        return "all"
    try:
        return int(text)
    except ValueError:
        raise BadInput(f"--stage takes a number or 'all', and not {text!r}") from None
