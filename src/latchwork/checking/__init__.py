"""`check`: one proof, and one kind of report, for plans, levels, hand-made maps and recipes."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from latchwork.checking.levels import level_faults, level_subject
from latchwork.checking.maps import map_subject
from latchwork.checking.report import Report
from latchwork.checking.seeds import failure_of
from latchwork.checking.subject import PlanSubject
from latchwork.checking.templates import template_report, unfilled_plans
from latchwork.errors import BadInput, Fault
from latchwork.formats import find_recipe
from latchwork.formats.compact_pack import CompactPack
from latchwork.formats.editors import is_editor_file
from latchwork.formats.files import COMPACT_ENDING, read_text, refusal, time_and_size
from latchwork.formats.level_json import (
    FORMAT,
    MAX_LEVEL_BYTES,
    PACK_FORMAT,
    format_of,
    parse_level,
)
from latchwork.formats.level_sources import sources_of
from latchwork.formats.plan_file import is_plan, read_template
from latchwork.formats.recipe_file import read_recipe, read_settings
from latchwork.kit import Legend
from latchwork.layouts.arena.count import count_note
from latchwork.layouts.graph.written_demand import awaits_objectives
from latchwork.level import Level
from latchwork.level.hand_made import level_of
from latchwork.logic.plan import Plan
from latchwork.logic.prover import BUDGET
from latchwork.recipe import Recipe
from latchwork.recipe.settings import Settings
from latchwork.recipe.stage import Stage

__all__ = ["Report", "check"]

FileName = str | PathLike[str]
_UNCHECKED = (".png", ".svg", ".gif", ".tres", ".tsx", ".tsj", ".tx", ".tj", ".ldtkl")
"""What lies beside levels and rooms, and would otherwise be read as a text map."""


class _MapRules(NamedTuple):
    """The keys by which hand-made maps are read, and the files behind their recipe."""

    settings: Settings
    sources: Sequence[str] = ()


def check(
    thing: Plan | Level | Recipe | FileName,
    *,
    legend: Recipe | FileName | None = None,
    budget: int = BUDGET,
) -> Report:
    """Prove a plan, a level or a hand-made map, or lint a recipe and try a few of its seeds.

    `thing` is one of those, a file that holds one, or a map's own text of several lines. A map is
    read by the `[legend]`, `[movement]` and `has` of `legend`. An unsound thing gives a report
    that says so; a malformed one raises `BadInput`, and an impossible recipe `Impossible`.
    """
    if isinstance(thing, str) and "\n" in thing:
        return _map(thing, _rules(legend), None, budget)
    if isinstance(thing, Plan | Level | Recipe):
        return _report(thing, None, budget)
    if not isinstance(thing, str | PathLike):
        kind = type(thing).__name__
        raise BadInput(f"check takes a plan, level, recipe, map or file, not {kind}")
    try:
        return _file(thing, legend, budget)
    except BadInput as error:
        raise error.in_file(str(thing)) from None


def _file(name: FileName, legend: Recipe | FileName | None, budget: int) -> Report:
    """A file is known by its ending and then by its keys. Any other ending is a text map's."""
    path, file = Path(name) if Path(name).suffix else find_recipe(name), str(name)
    if (ending := path.suffix.lower()) in _UNCHECKED:
        raise refusal(path, f"check takes a recipe, plan, level or map, and no {ending} file")
    if is_editor_file(path):
        return _editor_file(path, _rules(legend), file, budget)
    if ending == COMPACT_ENDING:
        return _pack(CompactPack(path), file, budget)
    if ending == ".json":
        text = read_text(path, MAX_LEVEL_BYTES)
        if (claimed := format_of(text, path)) == FORMAT:
            return _report(parse_level(text, path), file, budget)
        if claimed == PACK_FORMAT:  # So that `check pack/*.json` passes.
            return Report("index", None, (), file)
    if is_plan(path):
        template = read_template(path)
        if template.fixed:
            return _report(template.fixed, file, budget)
        return template_report("plan", template, None, file, budget)
    if ending == ".toml":
        return _report(read_recipe(path), file, budget)
    return _map(read_text(path), _rules(legend), file, budget)


def _report(thing: Plan | Level | Recipe, file: str | None, budget: int) -> Report:
    if isinstance(thing, Plan):
        return Report("plan", PlanSubject(thing), (), file, budget)
    if isinstance(thing, Level):
        report = Report("level", level_subject(thing), level_faults(thing), file, budget)
        report.sources = lambda: sources_of(thing)
        return report
    return _recipe(thing, file or thing.origin.file, budget)


def _pack(pack: CompactPack, file: str, budget: int) -> Report:
    """Every level is proven, and only the worst report so far is kept."""
    worst = Report("index", None, (), file)
    for number, level in enumerate(pack):
        report = _report(level, file, budget)
        if not number or _worst_first(report) < _worst_first(worst):
            worst = report
            worst.part = f"seed {level.seed}"
    worst.notes = [f"no level is worse, of {len(pack.seeds):,} in the pack"]
    return worst


def _worst_first(report: Report) -> tuple[bool, int]:
    return report.sound, report.exit_status


def _recipe(recipe: Recipe, file: str | None, budget: int) -> Report:
    """Each stage's written plan is proven first, then its counts, and last a few of its seeds."""
    reports = {}
    for stage in recipe.stages:
        reports[f"stage {stage.number}"] = report = _written_plans(stage, file, budget)
        report.kit, report.sources = stage.kit, lambda: recipe.origin.paths
        if not report.sound:
            return _worst(reports, ())
        stage.check_possible()
    missing = map(recipe.origin.with_relative_paths, _missing(recipe.origin.art_files))
    warnings = [*recipe.faults, *missing]
    for stage, report in zip(recipe.stages, reports.values(), strict=True):
        if (template := stage.settings.template) and template.varies:
            warnings += (fault.in_file(file) for fault in unfilled_plans(template, stage.layout))
        report.failure = failure_of(stage)
        if report.failure:
            break
    report = _worst(reports, warnings)
    if note := count_note(recipe.stages[0].layout):
        report.notes, report.figures = [note], {"arrangements": recipe.arrangements()}
    return report


def _written_plans(stage: Stage, file: str | None, budget: int) -> Report:
    template = stage.settings.template
    if template and template.varies:
        return template_report("recipe", template, stage.demand, file, budget)
    plan = template.fixed if template else None
    subject = PlanSubject(plan) if plan and not awaits_objectives(plan, stage.demand) else None
    return Report("recipe", subject, (), file, budget)


def _map(
    text: str, rules: _MapRules, file: str | None, budget: int, has_art: bool = False
) -> Report:
    report = Report("map", map_subject(text, rules.settings, file, has_art), (), file, budget)
    report.sources = lambda: rules.sources
    return report


def _editor_file(path: Path, rules: _MapRules, file: str, budget: int) -> Report:
    from latchwork.formats.editor_checks import read_editor_file

    found = read_editor_file(path, rules.settings)
    if not all(fault.warning for fault in found.faults):
        raise BadInput(*found.faults)
    reports = {
        name: _map(text, _MapRules(settings), file, budget, has_art=True)
        for name, text, settings in found.maps
    }
    for exported in found.exported:
        reports[path.stem] = _report(level_of(exported), file, budget)
    warnings = [*found.faults, *_missing(found.sources)]
    report = _worst(reports or {"": Report("rooms", None, (), file)}, warnings)
    report.sources = lambda: (*found.sources, *rules.sources)
    return report


def _missing(art_files: Iterable[str]) -> list[Fault]:
    """Levels can be made without the images, so nothing else would report these in time."""
    absent = sorted({file for file in art_files if time_and_size(file) is None})
    return [Fault("the art needs this file, and it is missing", True, file) for file in absent]


def _worst(parts: Mapping[str, Report], warnings: Sequence[Fault]) -> Report:
    """The report that speaks for a file of several parts: the first unsound, or else undecided."""
    name = min(parts, key=lambda name: _worst_first(parts[name]))
    report = parts[name]
    report.part = name if len(parts) > 1 and not report.sound else None
    report.faults = (*warnings, *report.faults)
    return report


def _rules(recipe: Recipe | FileName | None) -> _MapRules:
    if isinstance(recipe, Recipe):
        return _MapRules(recipe.stages[0].settings, recipe.origin.paths)
    if recipe is None:
        return _MapRules(Settings())
    path = find_recipe(recipe)
    settings = read_settings(path)
    if settings.include and settings.layout_tables():  # Included files add to the legend.
        return _rules(read_recipe(path))
    if faults := [*Legend(settings.legend).faults, *settings.movement.faults()]:
        raise BadInput(*faults).in_file(str(path))
    return _MapRules(settings)
