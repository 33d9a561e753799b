"""Where `latchwork generate` puts its levels: in the files of `-o`, or else in the terminal."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, filterfalse
from pathlib import Path
from typing import Any, NamedTuple

from latchwork.chance import Seed
from latchwork.cli.many import progress_bar
from latchwork.cli.options import CAUSES_SHOWN, output_path, tell
from latchwork.errors import BadInput, OutOfBudget
from latchwork.formats import writer
from latchwork.formats.side_files import write_with_side_files
from latchwork.phrases import listing, quantity
from latchwork.recipe import Recipe

_SEEDS_IN_A_BATCH = 16


def check_patterns(patterns: Sequence[str], *, are_for_many: bool) -> None:
    for pattern in patterns:
        if not _is_replay(pattern):
            writer(Path(pattern))
        if are_for_many and "{seed}" not in pattern:
            raise BadInput(f"{pattern}: put {{seed}} in the name, or each level replaces the last")


class SeedOutcome(NamedTuple):
    """Whether a seed gave a level, and what there is to report.

    `messages` are listed by their causes. `notices` are about side files, which many seeds share.
    """

    seed: Seed
    is_made: bool
    messages: dict[str, str]
    notices: Sequence[str] = ()


class Delivery:
    """Each `of_` method counts the seeds that made a level, and those that did not."""

    def __init__(self, recipe: Recipe, patterns: Sequence[str]) -> None:
        self._recipe, self._patterns = recipe, patterns

    def __call__(self, stage: int, seeds: Iterable[int]) -> list[SeedOutcome]:
        """What a worker does. It writes the files itself, so that none wait in memory."""
        return [self._make(seed, stage) for seed in seeds]

    def of_each(self, seeds: Iterable[Seed], stage: int) -> tuple[int, int]:
        return _reported(self._make(seed, stage) for seed in seeds)

    def of_matches(self, seeds: range, **search: Any) -> tuple[int, int]:
        from latchwork.survey.run import find_seeds

        with (
            progress_bar("Searching") as progress,
            closing(find_seeds(self._recipe, seeds, progress=progress, **search)) as found,
        ):
            return self.of_each(found, search["stage"])

    def of_range(self, seeds: range, stage: int, jobs: int | None) -> tuple[int, int]:
        if not self._patterns or len(seeds) <= _SEEDS_IN_A_BATCH:
            return self.of_each(seeds, stage)
        from latchwork.survey.workers import BatchWorkers

        def outcomes(batches: Iterable[list[SeedOutcome]]) -> Iterator[SeedOutcome]:
            for done, outcome in enumerate(chain.from_iterable(batches), 1):
                progress(done, len(seeds))
                yield outcome

        starts = range(0, len(seeds), _SEEDS_IN_A_BATCH)
        tasks = ((stage, seeds[start : start + _SEEDS_IN_A_BATCH]) for start in starts)
        with (
            progress_bar("Generating") as progress,
            closing(BatchWorkers(jobs).results(self, tasks)) as batches,
        ):
            return _reported(outcomes(batches))

    def _make(self, seed: Seed, stage: int) -> SeedOutcome:
        sources = self._recipe.origin.paths
        try:
            level = self._recipe.generate(seed, stage=stage)
        except OutOfBudget as error:
            replays = self._replays(seed, stage)
            write_with_side_files(replays, replays, sources)
            cause = error.causes[0][0] if error.causes else error.args[0]
            return SeedOutcome(seed, False, {f"no level: {cause}": str(error)})
        files = self._replays(seed, stage)
        for pattern in filterfalse(_is_replay, self._patterns):
            path = output_path(pattern, seed, stage)
            files |= writer(path)(level, path)
        named = [output_path(pattern, seed, stage) for pattern in self._patterns]
        notices = write_with_side_files(files, named, sources)
        if not self._patterns:
            from latchwork.formats.terminal import show

            show(level)
        warnings = {f"warning: {w}": f"seed {seed!r}: warning: {w}" for w in level.warnings}
        return SeedOutcome(seed, True, warnings, notices)

    def _replays(self, seed: Seed, stage: int) -> dict[Path, bytes]:
        """A GIF shows how the level was built, so there is one even when none was."""
        if not (paths := [output_path(p, seed, stage) for p in self._patterns if _is_replay(p)]):
            return {}
        from latchwork.formats.gif import replay_gif
        from latchwork.recipe.replay import record

        return dict.fromkeys(paths, replay_gif(record(self._recipe.stage(stage), seed)))


def _reported(outcomes: Iterable[SeedOutcome]) -> tuple[int, int]:
    """Each of the first few causes is reported for its first seed, and counted for the others."""
    counts, noticed = Counter[bool](), set[str]()
    seeds_of: dict[str, list[Seed]] = {}
    for seed, is_made, messages, notices in outcomes:
        counts[is_made] += 1
        for cause, message in messages.items():
            if cause not in seeds_of and len(seeds_of) >= CAUSES_SHOWN:
                cause = "other causes"
            elif cause not in seeds_of:
                tell(message)
            seeds_of.setdefault(cause, []).append(seed)
        for notice in filterfalse(noticed.__contains__, notices):
            tell(notice)
        noticed.update(notices)
    for number, (cause, seeds) in enumerate(seeds_of.items()):
        if len(seeds) > 1 or number == CAUSES_SHOWN:
            tell(f"{quantity(len(seeds), 'seed')} ({listing(seeds)}): {cause}")
    return counts[True], counts[False]


def _is_replay(pattern: str) -> bool:
    return Path(pattern).suffix.lower() == ".gif"
