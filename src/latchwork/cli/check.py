"""`latchwork check`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from latchwork.cli import options
from latchwork.cli.options import tell
from latchwork.errors import BadInput, LatchworkError, summarized

if TYPE_CHECKING:
    from latchwork.checking import Report
    from latchwork.recipe import Recipe


@click.command(epilog="Each FILE is a recipe, plan, level or map, or a bundled example's name.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@options.legend_option
@options.set_option
@click.option("--json", "as_json", is_flag=True, help="One line of JSON for each file.")
@click.option("--brief", is_flag=True, help="Verdicts and causes; no plays.")
@click.option(
    "--budget", type=click.IntRange(1), metavar="STEPS", help="The work that a proof may take."
)
@click.option(
    "-o", "--output", type=Path, metavar="FILE.png", help="Draw the play, or side-view rooms."
)
def check(
    files: Sequence[str],
    legend: str | None,
    settings: Sequence[str],
    as_json: bool,
    brief: bool,
    budget: int | None,
    output: Path | None,
) -> None:
    """Prove plans, levels and maps; lint and try recipes."""
    from latchwork import checking
    from latchwork.checking.report import ANSWERS
    from latchwork.logic.prover import BUDGET

    if output and (len(files) > 1 or output.suffix.lower() != ".png"):
        raise BadInput("-o draws the play of one level or map, in a file that ends in .png")
    statuses = {0}
    for file in files:
        try:
            thing = _overridden(file, settings) if settings else file
            report = checking.check(thing, legend=legend, budget=budget or BUDGET)
        except LatchworkError as error:
            statuses.add(error.exit_status)
            tell(error if isinstance(error, BadInput) else f"{file}: {error}")
            if as_json:
                failure = {"error": str(error), "exit_status": error.exit_status}
                _print_json({"file": file, **dict.fromkeys(ANSWERS), **failure})
        else:
            report.file = file
            statuses.add(report.exit_status)
            _show(report, as_json=as_json, brief=brief)
            if output:
                _draw(report, output)
    # An undecided file must not hide a known fault of another.
    sys.exit(next(status for status in (2, 1, 3, 0) if status in statuses))


def _overridden(file: str, settings: Sequence[str]) -> "Recipe":
    from latchwork.formats import find_recipe
    from latchwork.formats.plan_file import is_plan

    if (path := find_recipe(file)).suffix.lower() != ".toml" or is_plan(path):
        raise BadInput(f"{file}: --set is for recipes, and this is a plan, level or map")
    return options.open_recipe(file, settings)


def _show(report: "Report", *, as_json: bool, brief: bool) -> None:
    if as_json:
        _print_json(report.as_json())
    else:
        print(report.summary, *(() if brief else report.story()), sep="\n", flush=True)
    if report.exit_status == 3 and not report.failure:
        tell(f"{report.file}: the proof is past a limit; a larger --budget may decide it")
    if report.cause:
        tell(f"{report.file}: {report.cause}")
    for fault in summarized(report.faults):
        tell(fault)


def _draw(report: "Report", path: Path) -> None:
    from latchwork.art.image_files import png_bytes
    from latchwork.formats.files import refuse_to_overwrite, write_whole

    refuse_to_overwrite([report.file or "", *report.sources()], [path])
    write_whole({path: png_bytes(report.picture())})


def _print_json(value: object) -> None:
    import json

    import msgspec

    print(json.dumps(msgspec.to_builtins(value)), flush=True)
