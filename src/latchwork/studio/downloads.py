"""What the studio can hand out of a level: the formats, the files of each, and their name."""

import re
from collections.abc import Mapping
from pathlib import Path

from latchwork import formats
from latchwork.errors import LatchworkError, OutOfBudget
from latchwork.formats.file_state import FileState, state_of
from latchwork.formats.files import read_bytes
from latchwork.formats.gif import replay_gif
from latchwork.formats.level_art import source_files
from latchwork.formats.level_sources import sources_of
from latchwork.formats.plan_dot import plan_dot
from latchwork.formats.plan_file import plan_json
from latchwork.formats.plan_svg import plan_svg
from latchwork.studio import workspace
from latchwork.studio.workspace import LevelSpec, OpenedFile

MAX_ROOMS_TRIED = 1000
"""A larger level is offered in every format, since trying each would take too long."""

_PICTURES = ("png", "svg", "txt")
_PLAN_FORMATS = {"plan.json": plan_json, "plan.dot": plan_dot, "plan.svg": plan_svg}


def formats_of(source: OpenedFile) -> list[str]:
    """The formats for this kind of file. One level may still be refused by some."""
    if not source.is_recipe:
        return [*_PICTURES]
    return [*(ending[1:] for ending in formats.ENDINGS), "gif", *_PLAN_FORMATS]


def refusals(spec: LevelSpec) -> dict[str, str]:
    """Why each format that cannot hold this level cannot."""
    known, found = formats_of(spec.source), {}
    try:
        level = workspace.loaded_level(spec).level
    except OutOfBudget:
        is_plan_first = workspace.stage(spec).settings.graph is not None
        kept = ("gif", *_PLAN_FORMATS) if is_plan_first else ("gif",)
        return {format: "this seed gave no level" for format in known if format not in kept}
    # One editor cannot always hold the art of another, and only writing it shows that.
    for format in known if level.art and len(level.rooms) <= MAX_ROOMS_TRIED else ():
        if format not in (*_PICTURES, "gif", *_PLAN_FORMATS):
            try:
                files(spec, format)
            except LatchworkError as error:
                found[format] = str(error)
    return found


def main_path(spec: LevelSpec, format: str) -> Path:
    """Beside the opened file. No file that the level was made from has the same stem."""
    source, stem = spec.source, spec.source.path.stem
    if source.is_recipe:
        recipe = workspace.recipe(source)
        stem += f"-stage{spec.stage}" * (len(recipe.stages) > 1) + f"-{spec.seed}"
        sources = [*recipe.origin.files()]
    else:
        sources = sources_of(workspace.loaded_level(spec).level)
    taken = {path.stem.lower() for path in (source.path, *map(Path, sources))}
    stem = re.sub(r"[^\w-]+", "_", stem, flags=re.A)[:80]
    while stem.lower() in taken:
        stem += "-studio"
    return source.path.resolve().with_name(f"{stem}.{format}")


def files(spec: LevelSpec, format: str) -> Mapping[Path, bytes]:
    """All the files that a download needs to work in any folder, with the designer's art."""
    path = main_path(spec, format)
    if format == "gif":
        return {path: replay_gif(workspace.replay(spec))}
    if format in _PLAN_FORMATS:
        return {path: _PLAN_FORMATS[format](workspace.plan(spec)).encode()}
    level = workspace.loaded_level(spec).level
    found = dict(formats.writer(path)(level, path))
    # The download may be unpacked over the project, so it takes the designer's side files.
    for side in found.keys() - {path}:
        if state_of(side, found[side]) is FileState.EDITED:
            found[side] = read_bytes(side) or found[side]
    if level.art and format not in _PICTURES:
        sources = (source.resolve() for source in source_files(level.art) if source.is_file())
        found |= {source: source.read_bytes() for source in sorted(sources)}
    return found
