"""What a request is about: the designer's file, read again when it changes, and its levels."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache
from hashlib import sha256
from pathlib import Path

from msgspec import Struct, structs

from latchwork.chance import Seed
from latchwork.checking import Report, check
from latchwork.checking.tiles import TileSubject
from latchwork.errors import BadInput, Fault, LatchworkError
from latchwork.formats import find_recipe, load_level
from latchwork.formats.files import parse_toml, read_bytes, read_text, refusal, time_and_size
from latchwork.formats.recipe_file import read_override, read_recipe, read_settings
from latchwork.layouts.arrangement import Arrangement
from latchwork.level import Level
from latchwork.level.hand_made import level_of
from latchwork.logic.plan import Plan
from latchwork.phrases import listing
from latchwork.recipe import Recipe
from latchwork.recipe.pipeline import make_map_and_level
from latchwork.recipe.plans import plan_of
from latchwork.recipe.replay import Replay, record
from latchwork.recipe.stage import Stage
from latchwork.studio.changes import SETTABLE, WrittenRecipe
from latchwork.studio.play import Game

MAX_ROOMS = 20_000
MAX_TILES = 25_000_000

_stamps: dict[str, object] = {}
"""The time and size of each file that has been read, as they were then."""
_revision = 0


class OpenedFile(Struct, frozen=True):
    """The file that the studio was opened on. A hand-made map may have a `legend`."""

    path: Path
    legend: Path | None = None

    @property
    def is_recipe(self) -> bool:
        return self.path.suffix.lower() == ".toml"


class LevelSpec(Struct, frozen=True):
    """Which level is wanted. Each of `settings` reads `KEY=VALUE`."""

    source: OpenedFile
    seed: Seed = 1
    stage: int = 1
    settings: tuple[str, ...] = ()


class RecipeFile:
    """A valid recipe's own file, as it was read."""

    def __init__(self, path: Path) -> None:
        self.path, self.content, self.text = path, read_bytes(path) or b"", read_text(path)
        self.version = version_of(self.content)
        self.written = WrittenRecipe(parse_toml(self.text, path))


def version_of(content: bytes) -> str:
    return sha256(content).hexdigest()


class LoadedLevel:
    """A level or a hand-made map, with its report and its game, made on first use."""

    def __init__(
        self, level: Level, report: Report | None = None, arrangement: Arrangement | None = None
    ) -> None:
        if level.tiles.size > MAX_TILES or len(level.rooms) > MAX_ROOMS:
            raise BadInput(
                f"{len(level.rooms):,} rooms on {level.tiles.size:,} tiles are past the studio's "
                f"limit of {MAX_ROOMS:,} rooms on {MAX_TILES:,} tiles; use `latchwork generate`"
            )
        self.level, self.arrangement, self._report = level, arrangement, report

    @cached_property
    def report(self) -> Report:
        return check(self.level) if self._report is None else self._report

    @cached_property
    def subject(self) -> TileSubject:
        return _tile_subject(self.report)

    @cached_property
    def game(self) -> Game:
        return Game(self.subject.map_input)


def refresh(revision: int) -> None:
    """Forget all that was read, if a file was changed, added or removed."""
    global _revision
    if revision != _revision or any(time_and_size(file) != was for file, was in _stamps.items()):
        _revision = revision
        _stamps.clear()
        for cached in (recipe, recipe_file, _changed_recipe, loaded_level, replay):
            cached.cache_clear()


@lru_cache(maxsize=1)
def recipe(source: OpenedFile) -> Recipe:
    if not source.is_recipe:
        raise refusal(source.path, "this needs a recipe, and the studio was opened on a map")
    _remember(source.path)
    found = read_recipe(source.path)
    for file in found.origin.files():
        _remember(file)
    return found


@lru_cache(maxsize=1)
def recipe_file(source: OpenedFile) -> RecipeFile:
    recipe(source)
    return RecipeFile(source.path)


def overrides(settings: Iterable[str]) -> dict[str, object]:
    """The value of each `KEY=VALUE`. With nothing after the `=` it is `None`: not set."""
    found = dict(map(_override, settings))
    for key in found:
        if key.partition(".")[0].strip().lower() not in SETTABLE:
            tables = listing((f"[{table}]" for table in SETTABLE), 20)
            raise BadInput(Fault(f"the studio sets only the keys of {tables}", key=key))
    return found


def _override(setting: str) -> tuple[str, object]:
    key, equals, value = setting.partition("=")
    try:
        return (key.strip(), None) if equals and not value.strip() else read_override(setting)
    except BadInput:  # Its advice is for a shell.
        problem = f"{value[:80]!r} is not valid TOML" if equals else "a setting reads KEY=VALUE"
        raise BadInput(Fault(problem, key=key)) from None


def with_settings(spec: LevelSpec) -> Recipe:
    """The recipe as it would be saved: with the spec's settings in the spec's stage."""
    return _changed_recipe(structs.replace(spec, seed=1)) if spec.settings else recipe(spec.source)


@lru_cache(maxsize=8)
def _changed_recipe(spec: LevelSpec) -> Recipe:
    as_written = recipe(spec.source)
    as_written.stage(spec.stage)
    table = recipe_file(spec.source).written.edited(spec.stage, overrides(spec.settings))
    with blaming_settings(spec):
        return as_written.rewritten(table)


@contextmanager
def blaming_settings(spec: LevelSpec) -> Iterator[None]:
    """A fault in a table that the spec changes is not in the file, and must not name the file."""
    try:
        yield
    except BadInput as error:
        changed = tuple(key.partition(".")[0].lower() for key in overrides(spec.settings))
        raise BadInput(*(_unfiled(fault, changed) for fault in error.faults)) from None


def _unfiled(fault: Fault, changed: tuple[str, ...]) -> Fault:
    key = re.sub(r"^stage \d+: ", "", fault.key or "")
    return structs.replace(fault, file=None, key=key) if key.startswith(changed) else fault


def stage(spec: LevelSpec) -> Stage:
    return with_settings(spec).stage(spec.stage)


@lru_cache(maxsize=4)
def loaded_level(spec: LevelSpec) -> LoadedLevel:
    source = spec.source
    if source.is_recipe:
        with blaming_settings(spec):
            tile_map, level = make_map_and_level(stage(spec), spec.seed)
        return LoadedLevel(level, arrangement=tile_map.arrangement)
    for path in filter(None, (source.path, source.legend)):
        _remember(path)
    report = check(source.path, legend=source.legend)
    map_input = _tile_subject(report).map_input
    level = load_level(source.path) if report.kind == "level" else level_of(map_input)
    return LoadedLevel(level, report=report)


def plan(spec: LevelSpec) -> Plan:
    return plan_of(stage(spec), spec.seed)


@lru_cache(maxsize=1)
def replay(spec: LevelSpec) -> Replay:
    return record(stage(spec), spec.seed)


def folders(source: OpenedFile) -> set[Path]:
    """The folders in which a change may matter, as far as the files can be read."""
    files, found = [source.path], set[Path]()
    path = source.path if source.is_recipe else source.legend
    if path:
        files.append(path)
        with suppress(LatchworkError):
            found.update(_included_folders(path))
        try:
            files += map(Path, recipe(OpenedFile(find_recipe(path))).origin.files())
        except BadInput as error:
            # The path of a drawn room is given from the recipe's folder.
            named = [fault.file for fault in error.faults if fault.file]
            files += (folder / file for file in named for folder in (Path(), path.parent))
    found.update(parent for file in files for parent in (file.parent, file.resolve().parent))
    return {folder.resolve() for folder in found if folder.is_dir()}


def _included_folders(path: Path) -> Iterator[Path]:
    """Where a new file could match an `include`."""
    for pattern in read_settings(path).include:
        if folder := os.path.split(pattern.replace("\\", "/").replace("\0", ""))[0]:
            matches = glob.iglob(f"{folder}/", root_dir=path.parent, recursive=True)  # noqa: PTH207
            yield from (path.parent / match for match in matches)


def _remember(file: str | Path) -> None:
    _stamps.setdefault(str(file), time_and_size(file))


def _tile_subject(report: Report) -> TileSubject:
    if isinstance(report.subject, TileSubject):
        return report.subject
    cause = "this has no tiles to show; the studio opens a recipe, a level or a hand-made map"
    raise BadInput(*report.faults or [Fault(cause, file=report.file)])
