"""Level packs, for engines that run no Python: a folder with an index, or one compact file."""

import os
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Raw

from latchwork.errors import BadInput
from latchwork.formats import ENDINGS, writer
from latchwork.formats.art_paths import real_folder
from latchwork.formats.compact_pack import FailedSeed
from latchwork.formats.files import COMPACT_ENDING
from latchwork.formats.room_shapes import Shortener, shapes_of
from latchwork.level import Level
from latchwork.phrases import listing
from latchwork.recipe import Recipe
from latchwork.recipe.digest import digest_of
from latchwork.survey.columns import Wanted
from latchwork.survey.compact_progress import CompactProgress
from latchwork.survey.job import Job, checked_seeds, seed_batches
from latchwork.survey.pack_art import PackArt
from latchwork.survey.pack_files import Packed, PackFiles
from latchwork.survey.pack_index import PackEntry
from latchwork.survey.pack_progress import PackProgress
from latchwork.survey.run import Progress
from latchwork.survey.workers import BatchWorkers

MAX_LEVELS = 1_000_000
_LEVELS_IN_A_BATCH = 32
"""Their files wait in memory until their turn comes."""


class Pack(NamedTuple):
    """The `seeds` of a pack's levels, how many were `kept` from before, and what went wrong.

    `failed` has the cause for each seed that gave no level. `warnings` count the levels of each.
    """

    seeds: list[int]
    kept: int
    failed: dict[int, str]
    warnings: dict[str, int]


_PackedBatch = tuple[int, list[Packed], list[FailedSeed]]
"""The last seed that was tried, the levels that are wanted, and the seeds that failed."""


class _Packer:
    """What a worker does. For a compact pack, a level's one file is its line in a block."""

    def __init__(self, job: Job, folder: Path, ending: str, art: PackArt) -> None:
        self.job, self.folder, self.ending, self.art = job, folder, ending, art
        self.shortener: Shortener | None = None

    def __call__(self, stage: int, seeds: Iterable[int]) -> _PackedBatch:
        levels: dict[object, Level] = {}
        batch = self.job.batch(stage, seeds, lambda level: levels.update({level.seed: level}))
        rows = [row for row in batch.matches if batch.made[row]]
        packed = []
        for row, values in zip(rows, batch.records(rows), strict=True):
            seed, measures = batch.first + row, dict(zip(batch.names[1:], values[1:], strict=True))
            level = self.art.relinked(levels[seed])
            packed.append(self._packed(seed, level, Raw(msgspec.json.encode(measures))))
        failed = [
            FailedSeed(batch.first + n.row, n.cause) for n in batch.notes if n.kind == "failure"
        ]
        return batch.first + batch.count - 1, packed, failed

    def _packed(self, seed: int, level: Level, measures: Raw) -> Packed:
        path = self.folder / f"{seed}{self.ending}"
        if self.shortener:
            files: Mapping[Path, bytes] = {path: self.shortener.line(level, measures, self.folder)}
        else:
            files = writer(path)(level, path)
        needs = tuple(sorted(file.name for file in files.keys() - {path}))
        size, digest = len(files[path]), digest_of(files[path])
        entry = PackEntry(seed, path.name, size, measures, needs, digest)
        return Packed(entry, files, level.warnings)


@dataclass
class _PackRun:
    """One run's work on either kind of pack. `warnings` count the levels that have each."""

    packer: _Packer
    workers: BatchWorkers
    stage: int
    seeds: range
    first: int | None
    progress: Progress | None
    warnings: Counter[str] = field(default_factory=Counter)

    def begin(self, held: int, refusal: Callable[[str], BadInput]) -> None:
        if self.first is not None and held > self.first:
            raise refusal(f"it has {held:,} levels, more than --first {self.first}")
        self.warnings.update(self.packer.art.copy())

    def batches(self, held: int, tried: int) -> Generator[_PackedBatch, None, None]:
        """What a pack still lacks, if it has `held` levels of the seeds up to `tried`."""
        rest = range(0) if held == self.first else range(tried + 1, self.seeds.stop)
        tasks = (
            (self.stage, batch_seeds[start : start + _LEVELS_IN_A_BATCH])
            for batch_seeds in seed_batches(self.packer.job.recipe.stage(self.stage), rest)
            for start in range(0, len(batch_seeds), _LEVELS_IN_A_BATCH)
        )
        with closing(self.workers.results(self.packer, tasks)) as results:
            for last, packed, failed in results:
                if self.first is not None and held + len(packed) >= self.first:
                    packed = packed[: self.first - held]
                    last = packed[-1].entry.seed
                held += len(packed)
                if held > MAX_LEVELS:
                    raise BadInput(f"a pack is past the limit of {MAX_LEVELS:,} levels")
                yield last, packed, [failure for failure in failed if failure.seed <= last]
                self.warnings.update(warning for each in packed for warning in each.warnings)
                if self.progress:
                    self.progress(last + 1 - self.seeds.start, len(self.seeds))
                if held == self.first:
                    break

    def result(self, seeds: list[int], kept: int, failed: Iterable[FailedSeed]) -> Pack:
        return Pack(seeds, kept, {each.seed: each.cause for each in failed}, dict(self.warnings))


def make_pack(
    recipe: Recipe,
    seeds: range,
    folder: str | os.PathLike[str],
    *,
    stage: int = 1,
    format: str = "json",
    where: str | None = None,
    first: int | None = None,
    measures: Wanted = (),
    with_art: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Pack:
    """Write the levels of some seeds, or the `first` N `where` a filter holds, and an index.

    If `folder` ends in `.lwpack`, the pack is that one compact file. `with_art` copies your art.
    A pack that was made in the same way is resumed, or grown. Any other is refused with
    `BadInput`. No edit is lost, and no file that the pack did not write is ever replaced.
    """
    job, path, ending = Job(recipe, measures, where), Path(folder), _ending(format, Path(folder))
    checked_seeds(seeds, first)
    # A filter with no `first` may match any number of seeds, so its levels are counted later.
    if (first or not where) and min(len(seeds), first or len(seeds)) > MAX_LEVELS:
        raise BadInput(f"a pack is past the limit of {MAX_LEVELS:,} levels")
    made = recipe.stage(stage)
    made.check_possible()
    is_compact = path.suffix.lower() == COMPACT_ENDING
    home = real_folder(path) if is_compact else path.absolute()
    copies = home / (f"{path.stem}-art" if is_compact else "art")
    art = PackArt(recipe.origin, home, copies if with_art else None)
    made_with = job.identity(stage) | {"format": ending[1:]} | (art.identity() if made.art else {})
    run = _PackRun(
        _Packer(job, home, ending, art), BatchWorkers(jobs), stage, seeds, first, progress
    )
    if not is_compact:
        return _fill_folder(run, PackProgress(path, made_with, seeds))
    shapes = shapes_of(made.kit)
    run.packer.shortener = Shortener(shapes)
    return _fill_file(run, CompactProgress(path, made_with, seeds, shapes))


def _ending(format: str, pack: Path) -> str:
    ending = f".{format.strip().lstrip('.').lower()}"
    if ending not in ENDINGS:
        hint = f"; a compact pack is --pack NAME{ending}" if ending == COMPACT_ENDING else ""
        raise BadInput(f"--format takes one of {listing(ENDINGS, 20)}, and not {format!r}{hint}")
    if pack.suffix.lower() == COMPACT_ENDING and ending != ".json":
        raise BadInput(
            "--format is for a folder; `latchwork convert` takes a compact pack's levels"
        )
    return ending


def _fill_folder(run: _PackRun, record: PackProgress) -> Pack:
    packer, index = run.packer, record.index
    run.begin(len(index.levels), record.refusal)
    files = PackFiles(packer.folder, packer.job.recipe.origin.paths)
    kept = len(index.levels) - files.repair(record, lambda seed: packer(run.stage, [seed])[1])
    has_begun = is_complete = False
    try:
        with closing(run.batches(len(index.levels), index.seeds[1])) as batches:
            for last, packed, failed in batches:
                wanted = files.new(packed)
                if not has_begun:
                    record.save(complete=False)
                    has_begun = True
                with record.adding(last, [each.entry for each in packed], failed):
                    files.write(wanted)
        is_complete = True
    finally:
        if has_begun or is_complete:
            record.save(complete=is_complete)
    if record.later_release and len(index.levels) > kept:
        began = index.made_with["release"]
        run.warnings[f"release {began} began this pack; {record.later_release} made the rest"] = 1
    run.warnings = Counter(dict.fromkeys(files.notices, 1)) + run.warnings
    return run.result([entry.seed for entry in index.levels], kept, index.failed)


def _fill_file(run: _PackRun, record: CompactProgress) -> Pack:
    run.begin(kept := len(record.seeds), record.refusal)
    try:
        with closing(run.batches(kept, record.head.seeds[1])) as batches:
            for last, packed, failed in batches:
                lines = [(each.entry.seed, line) for each in packed for line in each.files.values()]
                record.add(last, lines, failed)
        record.finish()
    finally:
        record.save()
    return run.result(record.seeds, kept, record.head.failed)
