"""Level packs: a folder of levels with an index, for engines that run no Python."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import msgspec

from latchwork.errors import BadInput
from latchwork.formats import ENDINGS, writer
from latchwork.formats.art_files import relative_path
from latchwork.formats.files import refusal, refuse_to_overwrite, write_whole
from latchwork.level import Level
from latchwork.phrases import listing
from latchwork.recipe import Recipe
from latchwork.survey.gauges import Wanted
from latchwork.survey.job import Job, checked, portions
from latchwork.survey.ledger import Entry, Failure, Ledger
from latchwork.survey.run import Progress
from latchwork.survey.workers import Workers

MAX_LEVELS = 1_000_000
_LEVELS_IN_A_BATCH = 32
"""Their files wait in memory until their turn comes."""


class Pack(NamedTuple):
    """The `seeds` of a pack's levels, how many were `kept` from before, and what went amiss.

    `failed` has the cause for each seed that gave no level. `warnings` count the levels of each.
    """

    seeds: list[int]
    kept: int
    failed: dict[int, str]
    warnings: dict[str, int]


class _Packed(NamedTuple):
    entry: Entry
    files: Mapping[Path, bytes]
    warnings: tuple[str, ...]


class _Packer:
    """What a worker does: the files of each level that is wanted, and the seeds that failed."""

    def __init__(self, job: Job, folder: Path, ending: str) -> None:
        self.job, self.folder, self.ending = job, folder, ending

    def __call__(
        self, stage: int, seeds: Iterable[int]
    ) -> tuple[int, list[_Packed], list[Failure]]:
        levels: dict[object, Level] = {}
        batch = self.job.batch(stage, seeds, lambda level: levels.update({level.seed: level}))
        rows = [row for row in batch.matches if batch.made[row]]
        packed = []
        for row, values in zip(rows, batch.records(rows), strict=True):
            level, path = levels[seed := batch.first + row], self.path(seed)
            files = writer(path)(level, path)
            measures = msgspec.json.encode(dict(zip(batch.names[1:], values[1:], strict=True)))
            needs = tuple(sorted(file.name for file in files.keys() - {path}))
            entry = Entry(seed, path.name, len(files[path]), msgspec.Raw(measures), needs)
            packed.append(_Packed(entry, files, level.warnings))
        failed = [Failure(batch.first + n.row, n.cause) for n in batch.notes if n.kind == "failure"]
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
    """Write the levels of some seeds, or the `first` so many `where` a filter holds, and an index.

    A pack that was made in the same way is resumed, or grown. Any other is refused with
    `BadInput`, and no file that the pack did not write is ever replaced.
    """
    job, workers = Job(recipe, measures, where), Workers(jobs)
    packer = _Packer(job, Path(folder).absolute(), f".{format.strip().lstrip('.').lower()}")
    if packer.ending not in ENDINGS:
        raise BadInput(f"--format takes one of {listing(ENDINGS, 20)}, and not {format!r}")
    if min(len(checked(seeds, first)), first or len(seeds)) > MAX_LEVELS and (first or not where):
        raise BadInput(f"a pack is past the limit of {MAX_LEVELS:,} levels")
    made = recipe.stage(stage)
    made.check_possible()
    made_with = job.identity(stage) | {"format": packer.ending[1:]}
    made_with |= _art(recipe, packer.folder) if made.art else {}
    ledger = Ledger(Path(folder), made_with, seeds)
    index = ledger.index
    if first is not None and len(index.levels) > first:
        raise ledger.refusal(f"it has {len(index.levels):,} levels, more than --first {first}")
    warnings: dict[str, int] = {}
    kept = len(index.levels) - _mend(packer, stage, index.levels, warnings)
    rest = range(index.seeds[1] + 1, seeds.stop if len(index.levels) != first else seeds.start)
    tasks = (
        (stage, portion[start : start + _LEVELS_IN_A_BATCH])
        for portion in portions(made, rest)
        for start in range(0, len(portion), _LEVELS_IN_A_BATCH)
    )
    has_begun = is_complete = False
    try:
        with closing(workers.results(packer, tasks)) as results:
            for last, packed, failed in results:
                if is_enough := first is not None and len(index.levels) + len(packed) >= first:
                    packed = packed[: (first or 0) - len(index.levels)]
                    last = packed[-1].entry.seed
                if len(index.levels) + len(packed) > MAX_LEVELS:
                    raise BadInput(f"a pack is past the limit of {MAX_LEVELS:,} levels")
                files = _new_files(recipe, packed)
                if not has_begun:
                    ledger.save(complete=False)
                    has_begun = True
                write_whole(files)
                ledger.add(last, [p.entry for p in packed], [f for f in failed if f.seed <= last])
                for warning in (warning for each in packed for warning in each.warnings):
                    warnings[warning] = warnings.get(warning, 0) + 1
                if progress:
                    progress(last + 1 - seeds.start, len(seeds))
                if is_enough:
                    break
        is_complete = True
    finally:
        if has_begun or is_complete:
            ledger.save(complete=is_complete)
    return Pack(
        [e.seed for e in index.levels], kept, {f.seed: f.cause for f in index.failed}, warnings
    )


def _mend(packer: _Packer, stage: int, entries: list[Entry], warnings: dict[str, int]) -> int:
    """Make again the files that are gone or cut short, and give the number of such levels.

    A file that differs in another way may have been edited on purpose, so it stays as it is.
    """
    mended = 0
    for entry in entries:
        path = packer.path(entry.seed)
        if _size(path) < entry.bytes or not all(_size(packer.folder / n) for n in entry.needs):
            files = _unwritten(packer.job.recipe, packer(stage, [entry.seed])[1])
            write_whole(files)
            mended += path in files
        if _size(path) != entry.bytes:
            warnings[f"{path.name} has changed since it was written; delete it to remake it"] = 1
    return mended


def _new_files(recipe: Recipe, packed: Sequence[_Packed]) -> dict[Path, bytes]:
    """The files to write for new levels, whose names must not be some other files'."""
    files = _unwritten(recipe, packed)
    for entry, parts, _ in packed:
        for path in parts.keys() - files:
            if path.name == entry.file and path.read_bytes() != parts[path]:
                raise refusal(path, "this is not the pack's own file, so it is not overwritten")
    return files


def _unwritten(recipe: Recipe, packed: Iterable[_Packed]) -> dict[Path, bytes]:
    """The files that are not there, or of which there is only a beginning: so nothing is lost."""
    files = {
        path: content
        for each in packed
        for path, content in each.files.items()
        if (size := _size(path)) < len(content)
        and (not size or content.startswith(path.read_bytes()))
    }
    refuse_to_overwrite(recipe.origin.paths, files)
    return files


def _size(path: Path) -> int:
    return path.stat().st_size if os.path.isfile(path) else 0  # noqa: PTH113 (it never raises)


def _art(recipe: Recipe, folder: Path) -> dict[str, object]:
    """The recipe's hash covers tiles, but neither their looks nor the paths to them."""
    paths = (Path(file) for file in recipe.origin.files())
    contents = (p.read_bytes() for p in paths if p.suffix.lower() != ".toml" and p.is_file())
    digest = sha256(b"".join(sorted(sha256(each).digest() for each in contents))).hexdigest()[:16]
    return {
        "art": digest,
        "path_to_recipe": relative_path(Path(recipe.origin.folder or ""), folder),
    }
