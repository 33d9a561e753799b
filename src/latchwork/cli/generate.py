"""`latchwork generate`."""

import re
import sys
from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

import click

from latchwork.chance import as_seed
from latchwork.cli import many, options
from latchwork.cli.options import CAUSES_SHOWN, open_recipe, recipe_and_outputs, seed_range, tell
from latchwork.errors import BadInput, OutOfBudget
from latchwork.phrases import listing, plural

if TYPE_CHECKING:
    from latchwork.recipe import Recipe
    from latchwork.survey.pack import Pack


@click.command(epilog=options.ABOUT_RECIPES, context_settings=options.TAKES_MANY_FILES)
@options.recipe_argument
@options.seed_option
@many.seeds_option()
@options.set_option
@options.stage_option
@options.outputs_option(
    help="Write the level. The ending picks the format; {seed} and {stage} are filled in."
)
@click.option(
    "--pack", metavar="PATH", help="Write a folder with an index.json, or one compact NAME.lwpack."
)
@click.option("--with-art", is_flag=True, help="Copy your own art along with a pack.")
@click.option("--format", "ending", metavar="ENDING", help="Of a pack's levels. Default: json.")
@many.where_option
@many.first_option
@many.measure_option
@many.jobs_option
def generate(
    name: str,
    seed: str | None,
    seeds: str | None,
    settings: Sequence[str],
    outputs: Sequence[str],
    pack: str | None,
    ending: str | None,
    with_art: bool,
    **search: Any,
) -> None:
    """Make proven levels: in the terminal, as files or as a pack."""
    from latchwork.cli.delivery import Delivery, check_patterns

    name, patterns = recipe_and_outputs(name, outputs)
    first = search["first"]
    is_search = search["where"] is not None or first is not None
    if seed is not None and seeds is not None:
        raise BadInput("give --seed or --seeds, not both")
    if seed and re.fullmatch(r"\d+\.\.\d+", seed):
        tell(f"{seed!r} is taken as one seed of text; for a range, write --seeds {seed}")
    if pack is not None and patterns:
        raise BadInput("give -o or --pack, not both")
    if pack is None and ending is not None:
        raise BadInput("--format is for --pack; the ending of -o picks a file's format")
    if pack is None and with_art:
        raise BadInput("--with-art is for --pack")
    if seeds is None and (is_search or pack is not None):
        raise BadInput("--pack, --where and --first need --seeds A..B")
    if search["measures"] and pack is None and search["where"] is None:
        raise BadInput("--measure is for a pack's index, or for --where to use")
    span = range(0) if seeds is None else seed_range(seeds)
    check_patterns(patterns, are_for_many=len(span) > 1 and first != 1)
    recipe = open_recipe(name, settings)

    delivery = Delivery(recipe, patterns)
    if pack is not None:
        packed = _pack(recipe, span, pack, format=ending or "json", with_art=with_art, **search)
        made, failed = len(packed.seeds), 0 if is_search else len(packed.failed)
    elif is_search:
        made, failed = delivery.of_matches(span, **search)
    elif span:
        made, failed = delivery.of_range(span, search["stage"], search["jobs"])
    else:
        chosen = as_seed(seed)
        if seed is None:
            tell(f"seed {chosen}")
        made, failed = delivery.of_each([chosen], search["stage"])
    _finish(made, failed, len(span), first)


def _finish(made: int, failed: int, tried: int, first: int | None) -> None:
    if failed and tried > 1:
        tell(f"{failed} of {tried} seeds gave no level")
    elif not failed and made < (first or 1):
        how_many = f"only {made}" if made else "none"
        tell(f"{how_many} of {tried} seeds matched")
    if failed or not made:
        sys.exit(OutOfBudget.exit_status)


def _pack(recipe: "Recipe", seeds: range, folder: str, **choices: Any) -> "Pack":
    from latchwork.survey.pack import make_pack

    with many.interruptible(), many.progress_bar("Packing") as progress:
        pack = make_pack(recipe, seeds, folder, progress=progress, **choices)
    for warning, levels in islice(pack.warnings.items(), CAUSES_SHOWN):
        count = f" ({levels:,} levels)" if levels > 1 else ""
        tell(f"warning: {warning}{count}")
    seeds_of: dict[str, list[int]] = {}
    for seed, cause in pack.failed.items():
        seeds_of.setdefault(cause, []).append(seed)
    for cause, failed in islice(seeds_of.items(), CAUSES_SHOWN):
        tell(f"{plural('seed', len(failed))} {listing(failed)} gave no level: {cause}")
    resumed = f"; resumed, with {pack.kept:,} kept from before" if pack.kept else ""
    tell(f"{folder}: {len(pack.seeds):,} levels{resumed}")
    return pack
