"""Where `latchwork generate` puts its levels: in the files of `-o`, or else in the terminal."""

from collections.abc import Iterable, Sequence
from itertools import filterfalse
from pathlib import Path

from latchwork.chance import Seed
from latchwork.cli.options import output_path, tell
from latchwork.errors import BadInput, OutOfBudget
from latchwork.formats import writer
from latchwork.formats.files import refuse_to_overwrite, write_whole
from latchwork.level import Level
from latchwork.recipe import Recipe


def check_patterns(patterns: Sequence[str], *, are_for_many: bool) -> None:
    for pattern in patterns:
        if not _is_replay(pattern):
            writer(Path(pattern))
        if are_for_many and "{seed}" not in pattern:
            raise BadInput(f"{pattern}: put {{seed}} in the name, or each level replaces the last")


class Delivery:
    """Counts the seeds that `made` a level, and those that `failed` to."""

    def __init__(self, recipe: Recipe, stage: int, patterns: Sequence[str]) -> None:
        self._recipe, self._stage, self._patterns = recipe, stage, patterns
        self.made = self.failed = 0

    def make(self, seed: Seed) -> None:
        try:
            level = self._recipe.generate(seed, stage=self._stage)
        except OutOfBudget as error:
            self.failed += 1
            tell(error)
            self._write(self._replays(seed))
        else:
            self._deliver(level)
            self.made += 1

    def _deliver(self, level: Level) -> None:
        for warning in level.warnings:
            tell(f"seed {level.seed!r}: warning: {warning}")
        files = self._replays(level.seed)
        for path in self._paths(filterfalse(_is_replay, self._patterns), level.seed):
            files |= writer(path)(level, path)
        self._write(files)
        if not self._patterns:
            from latchwork.formats.terminal import show

            show(level)

    def _replays(self, seed: Seed) -> dict[Path, bytes]:
        """A GIF shows how the level was built, so there is one even when none was."""
        if not (paths := self._paths(filter(_is_replay, self._patterns), seed)):
            return {}
        from latchwork.formats.gif import replay_gif
        from latchwork.recipe.replay import record

        return dict.fromkeys(paths, replay_gif(record(self._recipe.stage(self._stage), seed)))

    def _paths(self, patterns: Iterable[str], seed: Seed) -> list[Path]:
        return [output_path(pattern, seed, self._stage) for pattern in patterns]

    def _write(self, files: dict[Path, bytes]) -> None:
        refuse_to_overwrite(self._recipe.origin.paths, files)
        write_whole(files)


def _is_replay(pattern: str) -> bool:
    return Path(pattern).suffix.lower() == ".gif"
