"""Level packs: a folder of levels with an index, for engines that run no Python."""

import os
from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import msgspec

from latchwork.errors import BadInput
from latchwork.formats import ENDINGS, writer
from latchwork.formats.art_paths import relative_path
from latchwork.level import Level
from latchwork.phrases import listing
from latchwork.recipe import Recipe
from latchwork.survey.columns import Wanted
from latchwork.survey.job import Job, checked_seeds, seed_batches
from latchwork.survey.pack_files import Packed, PackFiles
from latchwork.survey.pack_index import FailedSeed, PackEntry, digest_of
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


class _Packer:
    """What a worker does: the files of each level that is wanted, and the seeds that failed."""

    def __init__(self, job: Job, folder: Path, ending: str) -> None:
        self.job, self.folder, self.ending = job, folder, ending

    def __call__(
        self, stage: int, seeds: Iterable[int]
    ) -> tuple[int, list[Packed], list[FailedSeed]]:
        levels: dict[object, Level] = {}
        batch = self.job.batch(stage, seeds, lambda level: levels.update({level.seed: level}))
        rows = [row for row in batch.matches if batch.made[row]]
        packed = []
        for row, values in zip(rows, batch.records(rows), strict=True):
            level, path = levels[seed := batch.first + row], self.path(seed)
            files = writer(path)(level, path)
            measures = msgspec.json.encode(dict(zip(batch.names[1:], values[1:], strict=True)))
            needs = tuple(sorted(file.name for file in files.keys() - {path}))
            size, digest = len(files[path]), digest_of(files[path])
            entry = PackEntry(seed, path.name, size, msgspec.Raw(measures), needs, digest)
            packed.append(Packed(entry, files, level.warnings))
        failed = [
            FailedSeed(batch.first + n.row, n.cause) for n in batch.notes if n.kind == "failure"
        ]
        return batch.first + batch.count - 1, packed, failed

    def path(self, seed: int) -> Path:
        return self.folder / f"{seed}{self.ending}"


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
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Pack:
    """Write the levels of some seeds, or the `first` N `where` a filter holds, and an index.

    A pack that was made in the same way is resumed, or grown. Any other is refused with
    `BadInput`. No edit is lost, and no file that the pack did not write is ever replaced.
    """
    job, workers = Job(recipe, measures, where), BatchWorkers(jobs)
    packer = _Packer(job, Path(folder).absolute(), f".{format.strip().lstrip('.').lower()}")
    if packer.ending not in ENDINGS:
        raise BadInput(f"--format takes one of {listing(ENDINGS, 20)}, and not {format!r}")
    checked_seeds(seeds, first)
    # A filter with no `first` may match any number of seeds, so its levels are counted later.
    if (first or not where) and min(len(seeds), first or len(seeds)) > MAX_LEVELS:
        raise BadInput(f"a pack is past the limit of {MAX_LEVELS:,} levels")
    made = recipe.stage(stage)
    made.check_possible()
    made_with = job.identity(stage) | {"format": packer.ending[1:]}
    made_with |= _art(recipe, packer.folder) if made.art else {}
    record = PackProgress(Path(folder), made_with, seeds)
    index, files = record.index, PackFiles(packer.folder, recipe.origin.paths)
    if first is not None and len(index.levels) > first:
        raise record.refusal(f"it has {len(index.levels):,} levels, more than --first {first}")
    kept = len(index.levels) - files.repair(record, lambda seed: packer(stage, [seed])[1])
    warnings = _add_levels(packer, workers, record, files, stage, seeds, first, progress)
    if record.later_release and len(index.levels) > kept:
        began = index.made_with["release"]
        warnings[f"release {began} began this pack; {record.later_release} made the rest"] = 1
    causes = {failure.seed: failure.cause for failure in index.failed}
    warnings = dict.fromkeys(files.notices, 1) | warnings
    return Pack([entry.seed for entry in index.levels], kept, causes, warnings)


def _add_levels(
    packer: _Packer,
    workers: BatchWorkers,
    record: PackProgress,
    files: PackFiles,
    stage: int,
    seeds: range,
    first: int | None,
    progress: Progress | None,
) -> dict[str, int]:
    """Make the levels that the pack still lacks. Returns how many have each warning."""
    index = record.index
    rest = range(0) if len(index.levels) == first else range(index.seeds[1] + 1, seeds.stop)
    tasks = (
        (stage, batch_seeds[start : start + _LEVELS_IN_A_BATCH])
        for batch_seeds in seed_batches(packer.job.recipe.stage(stage), rest)
        for start in range(0, len(batch_seeds), _LEVELS_IN_A_BATCH)
    )
    warnings: Counter[str] = Counter()
    has_begun = is_complete = False
    try:
        with closing(workers.results(packer, tasks)) as results:
            for last, packed, failed in results:
                if first is not None and len(index.levels) + len(packed) >= first:
                    packed = packed[: first - len(index.levels)]
                    last = packed[-1].entry.seed
                if len(index.levels) + len(packed) > MAX_LEVELS:
                    raise BadInput(f"a pack is past the limit of {MAX_LEVELS:,} levels")
                wanted = files.new(packed)
                if not has_begun:
                    record.save(complete=False)
                    has_begun = True
                failed = [failure for failure in failed if failure.seed <= last]
                with record.adding(last, [each.entry for each in packed], failed):
                    files.write(wanted)
                warnings.update(warning for each in packed for warning in each.warnings)
                if progress:
                    progress(last + 1 - seeds.start, len(seeds))
                if first is not None and len(index.levels) >= first:
                    break
        is_complete = True
    finally:
        if has_begun or is_complete:
            record.save(complete=is_complete)
    return dict(warnings)


def _art(recipe: Recipe, folder: Path) -> dict[str, object]:
    """The recipe's hash covers tiles, but neither their looks nor the paths to them."""
    paths = (Path(file) for file in recipe.origin.files())
    contents = (p.read_bytes() for p in paths if p.suffix.lower() != ".toml" and p.is_file())
    digest = sha256(b"".join(sorted(sha256(each).digest() for each in contents))).hexdigest()[:16]
    return {
        "art": digest,
        "path_to_recipe": relative_path(Path(recipe.origin.folder or ""), folder),
    }
