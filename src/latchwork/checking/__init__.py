"""`check`: one proof, and one kind of report, for plans, levels, hand-made maps and recipes."""

from os import PathLike
from pathlib import Path

from msgspec import structs

from latchwork.checking.levels import level_subject, shape_faults
from latchwork.checking.maps import map_subject
from latchwork.checking.report import Report
from latchwork.checking.subject import PlanSubject
from latchwork.errors import BadInput
from latchwork.formats import find_recipe
from latchwork.formats.files import parse_toml, read_text
from latchwork.formats.level_json import MAX_LEVEL_BYTES, is_level, parse_level
from latchwork.formats.plan_file import is_plan, parse_json, plan_from
from latchwork.formats.recipe_file import read_recipe, read_settings
from latchwork.kit import Legend
from latchwork.level import Level
from latchwork.logic.plan import Plan
from latchwork.logic.prover import BUDGET
from latchwork.recipe import Recipe
from latchwork.recipe.settings import Settings

__all__ = ["Report", "check"]

File = str | PathLike[str]


def check(
    thing: Plan | Level | Recipe | File,
    *,
    legend: Recipe | File | None = None,
    budget: int = BUDGET,
) -> Report:
    """Prove a plan, a level or a hand-made map, or lint a recipe and prove its written plan.

    `thing` is one of those, a file that holds one, or a map's own text of several lines. A map is
    read by the `[legend]`, `[movement]` and `has` of `legend`. An unsound thing gives a report
    that says so; a malformed one raises `BadInput`, and an impossible recipe `Impossible`.
    """
    if isinstance(thing, str) and "\n" in thing:
        return _map(thing, legend, None, budget)
    if isinstance(thing, Plan | Level | Recipe):
        return _report(thing, None, budget)
    if not isinstance(thing, str | PathLike):
        raise BadInput(
            f"check takes a plan, level, recipe, map or file, not {type(thing).__name__}"
        )
    try:
        held = _read(thing)
        if isinstance(held, str):
            return _map(held, legend, str(thing), budget)
        return _report(held, str(thing), budget)
    except BadInput as error:
        raise _located(error, str(thing)) from None


def _read(name: File) -> Plan | Level | Recipe | str:
    """What a file holds, by its ending and then its keys. Any other ending is a map's."""
    path = Path(name)
    if not path.suffix:
        path = find_recipe(name)
    if path.suffix.lower() == ".json":
        text = read_text(path, MAX_LEVEL_BYTES)
        if is_level(text, path):
            return parse_level(text, path)
        return plan_from(parse_json(text, path), path)
    if path.suffix.lower() == ".toml":
        table = parse_toml(read_text(path), path)
        return plan_from(table, path) if is_plan(table) else read_recipe(path)
    return read_text(path)


def _report(thing: Plan | Level | Recipe, file: str | None, budget: int) -> Report:
    if isinstance(thing, Plan):
        return Report("plan", PlanSubject(thing), (), file, budget)
    if isinstance(thing, Level):
        return Report("level", level_subject(thing), shape_faults(thing), file, budget)
    return _recipe(thing, file or thing.origin.file, budget)


def _recipe(recipe: Recipe, file: str | None, budget: int) -> Report:
    """The report on the first stage whose plan is unsound, or else on the first stage."""
    reports = []
    for stage in recipe.stages:
        written, has = stage.settings.plan, stage.settings.has
        subject = PlanSubject(written.spelled_out(has, under="plan.")) if written else None
        reports.append(report := Report("recipe", subject, recipe.faults, file, budget))
        if not report.sound:
            report.part = f"stage {stage.number}" if len(recipe.stages) > 1 else None
            return report
        stage.layout  # noqa: B018 (it raises Impossible if no seed could succeed)
    return reports[0]


def _map(text: str, recipe: Recipe | File | None, file: str | None, budget: int) -> Report:
    settings, legend = _rules(recipe)
    return Report("map", map_subject(text, settings, legend, file), (), file, budget)


def _rules(recipe: Recipe | File | None) -> tuple[Settings, Legend]:
    if isinstance(recipe, Recipe):
        return recipe.stages[0].settings, recipe.stages[0].kit.legend
    if recipe is None:
        return Settings(), Legend({})
    path = find_recipe(recipe)
    settings = read_settings(path)
    if settings.include and settings.layout_tables():  # Included files add to the legend.
        return _rules(read_recipe(path))
    legend = Legend(settings.legend)
    if legend.faults:
        raise _located(BadInput(*legend.faults), str(path))
    return settings, legend


def _located(error: BadInput, file: str) -> BadInput:
    return BadInput(*(structs.replace(fault, file=fault.file or file) for fault in error.faults))
