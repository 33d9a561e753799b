"""`latchwork plan`."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

import click

from latchwork.chance import as_seed
from latchwork.cli import options
from latchwork.cli.options import open_recipe, output_path, recipe_and_outputs, tell
from latchwork.errors import BadInput
from latchwork.phrases import listing

if TYPE_CHECKING:
    from latchwork.logic.plan import Plan

_FORMATS = {
    ".json": "plan_file:plan_json",
    ".dot": "plan_dot:plan_dot",
    ".svg": "plan_svg:plan_svg",
}


@click.command(
    epilog=f"{options.ABOUT_RECIPES} It may also be a plan's own file.",
    context_settings=options.TAKES_MANY_FILES,
)
@options.recipe_argument
@options.seed_option
@options.set_option
@options.stage_option
@options.outputs_option(help="Write the plan as .json, .dot or .svg.")
def plan(
    name: str, seed: str | None, settings: Sequence[str], stage: int, outputs: Sequence[str]
) -> None:
    """Show a seed's keys and locks as a graph; or show a plan's file."""
    from latchwork.formats.files import refuse_to_overwrite, write_whole
    from latchwork.formats.plan_file import is_plan, plan_for_seed, read_template

    chosen = as_seed(seed)
    name, patterns = recipe_and_outputs(name, outputs)
    writers = {path: _writer(path) for path in (output_path(p, chosen, stage) for p in patterns)}
    if is_plan(source := Path(name)):
        template = read_template(source)
        if settings:
            raise BadInput(f"{name}: --set is for recipes, and this is a plan")
        refuse_to_overwrite([name], writers)
        if seed is None and template.varies:
            tell(f"seed {chosen}")
        made = plan_for_seed(template, chosen)
    else:
        recipe = open_recipe(name, settings)
        refuse_to_overwrite(recipe.origin.paths, writers)
        if seed is None and not recipe.stage(stage).demand.plan:
            tell(f"seed {chosen}")
        made = recipe.plan(chosen, stage=stage)
    write_whole({path: write(made).encode() for path, write in writers.items()})
    if not writers:
        print("\n".join(_described(made)))


def _writer(path: Path) -> Callable[["Plan"], str]:
    from latchwork.formats.files import refusal

    if (where := _FORMATS.get(path.suffix.lower())) is None:
        raise refusal(path, f"the ending picks the plan's format, from {listing(_FORMATS)}")
    write: Callable[[Plan], str] = resolve_name(f"latchwork.formats.{where}")
    return write


def _described(plan: "Plan") -> Iterator[str]:
    """Each node with what it holds and where it leads, and then how the plan plays."""
    from latchwork.formats.plan_text import node_lines
    from latchwork.logic.prover import walkthrough
    from latchwork.planning.shape import shape

    yield from node_lines(plan)
    if (play := walkthrough(plan.network)) is not None:
        visited = dict.fromkeys([plan.network.start, *(step.to for step in play)])
        found = [
            name
            for node in map(plan.nodes.__getitem__, visited)
            for name in (*node.gives, *filter(None, [node.toggles]))
        ]
        linearity, backtracking = shape(plan.network, play)
        yield ""
        yield f"A {len(play)}-step win finds: {', '.join(found) or 'nothing'}"
        yield f"linearity {linearity:.2f}, backtracking {backtracking:.2f}"
