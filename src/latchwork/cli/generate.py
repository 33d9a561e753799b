"""`latchwork generate`."""

from collections.abc import Sequence
from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

import typer

from latchwork.chance import Seed, as_seed
from latchwork.cli.many import (
    FirstOption,
    JobsOption,
    MeasureOption,
    WhereOption,
    interruptible,
    progress_bar,
)
from latchwork.cli.options import (
    RecipeName,
    SeedOption,
    SetOption,
    StageOption,
    open_recipe,
    output_files,
    seed_range,
    tell,
)
from latchwork.errors import BadInput, OutOfBudget

if TYPE_CHECKING:
    from latchwork.survey.pack import Pack

_MOST_TOLD = 10


def generate(
    context: typer.Context,
    name: RecipeName,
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
    pack: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="Write the levels and an index.json to a folder."),
    ] = None,
    pack_format: Annotated[
        str | None,
        typer.Option("--format", metavar="ENDING", help="Of a pack's levels. Default: json."),
    ] = None,
    where: WhereOption = None,
    first: FirstOption = None,
    measures: MeasureOption = None,
    jobs: JobsOption = None,
) -> None:
    """Make proven levels, and draw them in the terminal or write them to files or a pack."""
    from latchwork.cli.delivery import Delivery, check_patterns

    if seed is not None and seeds is not None:
        raise BadInput("give --seed or --seeds, not both")
    patterns = output_files(context, outputs)
    if pack is not None and patterns:
        raise BadInput("give -o or --pack, not both")
    if pack is None and pack_format is not None:
        raise BadInput("--format is for --pack; the ending of -o picks a file's format")
    is_search = where is not None or first is not None
    if seeds is None and (is_search or pack is not None):
        raise BadInput("--pack, --where and --first need --seeds A..B")
    span = range(0) if seeds is None else seed_range(seeds)
    wanted: Sequence[Seed] = span or [as_seed(seed)]
    check_patterns(patterns, are_for_many=len(wanted) > 1 and first != 1)
    recipe = open_recipe(name, settings)
    if seed is None and seeds is None:
        tell(f"seed {wanted[0]}")

    search: dict[str, Any] = {
        "stage": stage,
        "first": first,
        "measures": measures or (),
        "jobs": jobs,
    }
    if pack is not None:
        from latchwork.survey.pack import make_pack

        with interruptible(), progress_bar("Packing") as progress:
            search |= {"format": pack_format or "json", "where": where, "progress": progress}
            made = make_pack(recipe, span, pack, **search)
        _tell_of_pack(made, pack)
        _finish(len(made.seeds), 0 if is_search else len(made.failed), len(span), first)
        return
    delivery = Delivery(recipe, stage, patterns)
    if is_search:
        from latchwork.survey.run import find_seeds

        with (
            progress_bar("Searching") as progress,
            closing(find_seeds(recipe, span, where, progress=progress, **search)) as found,
        ):
            for match in found:
                delivery.make(match)
    else:
        with progress_bar("Generating", is_wanted=bool(patterns and wanted[1:])) as progress:
            for done, each in enumerate(wanted, 1):
                delivery.make(each)
                progress(done, len(wanted))
    _finish(delivery.made, delivery.failed, len(wanted), first)


def _finish(made: int, failed: int, tried: int, first: int | None) -> None:
    if failed and tried > 1:
        tell(f"{failed} of {tried} seeds gave no level")
    elif not failed and made < (first or 1):
        tell(f"{f'only {made}' if made else 'none'} of {tried} seeds matched")
    if failed or not made:
        raise typer.Exit(OutOfBudget.exit_status)


def _tell_of_pack(pack: "Pack", folder: str) -> None:
    for warning, levels in islice(pack.warnings.items(), _MOST_TOLD):
        tell(f"warning: {warning}{f' ({levels:,} levels)' if levels > 1 else ''}")
    for seed, cause in islice(pack.failed.items(), _MOST_TOLD):
        tell(f"seed {seed} gave no level: {cause}")
    resumed = f"; resumed, with {pack.kept:,} kept from before" if pack.kept else ""
    tell(f"{folder}: {len(pack.seeds):,} levels{resumed}")
