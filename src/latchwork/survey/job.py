"""What a worker does: make the levels of some seeds, and measure them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import chain

import cloudpickle
import msgspec
import numpy as np

from latchwork.chance import MAX_SEED_DIGITS, MAX_SEEDS
from latchwork.errors import BadInput, OutOfBudget
from latchwork.filters.columns import ON_REQUEST, has_fallback
from latchwork.filters.language import Filter
from latchwork.layouts.arrangement import Arrangement
from latchwork.layouts.layout import Watcher
from latchwork.level import Level
from latchwork.level.measures import Measures, measure
from latchwork.recipe import Recipe
from latchwork.recipe.digest import digest_of
from latchwork.recipe.pipeline import make_map_and_level
from latchwork.recipe.retries import Retries
from latchwork.recipe.stage import Stage
from latchwork.release import RELEASE
from latchwork.survey.batch import Batch, Note
from latchwork.survey.columns import USUAL, Wanted, measure_functions, reading, source_of
from latchwork.survey.placements import Placements

_BLOCKS_IN_A_BATCH = 1500, 12_000
_SEEDS_IN_A_BATCH = 2, 200
_GROWTH = 16
_encode = msgspec.msgpack.Encoder().encode


class Job:
    """A recipe, what to measure of its levels, and which of them are wanted. It pickles whole."""

    def __init__(self, recipe: Recipe, measures: Wanted = (), where: str | None = None) -> None:
        if not isinstance(recipe, Recipe):
            raise BadInput(f"expected a recipe, as `latchwork.load` gives, and not {recipe!r:.80}")
        if not isinstance(where, str | None):
            raise BadInput('`where` is text, as in "route > 120"; a function goes in `measures`')
        self.recipe = recipe
        self.functions, self.chosen = measure_functions(measures)
        self.filter = None
        if where is not None:
            rooms = {t.name: None for stage in recipe.stages for t in stage.kit.templates}
            self.filter = Filter(where, [*USUAL, *(ON_REQUEST | self.functions)], rooms)
            self.functions |= {
                name: ON_REQUEST[name] for name in ON_REQUEST if name in self.filter.names
            }
        self.names = (*USUAL, *self.functions)

    def __call__(self, stage: int, seeds: Iterable[int]) -> bytes:
        return self.batch(stage, seeds).packed()

    def batch(
        self, stage: int, seeds: Iterable[int], keep: Callable[[Level], object] | None = None
    ) -> Batch:
        """The rows of seeds that follow each other. `keep` is given each level."""
        builder = _BatchBuilder(self, self.recipe.stage(stage))
        for seed in seeds:
            if (level := builder.add(seed)) and keep:
                keep(level)
        batch, rooms = builder.batch(), builder.placements.names
        if self.filter:
            matched = self.filter(
                batch.columns, lambda room: batch.uses(rooms.index(room) if room in rooms else -1)
            )
        else:
            matched = batch.made
        return msgspec.structs.replace(batch, matches=np.flatnonzero(matched).tolist())

    def identity(self, stage: int) -> dict[str, object]:
        """All that decides a stage's rows, under the names by which a change is reported."""
        made = self.recipe.stage(stage)
        own_layout = [] if made.settings.layout_tables() else [type(made.layout)]
        own_code = map(_digest, [*own_layout, *made.own_constraints])
        return {
            "release": RELEASE,
            "recipe": "-".join([made.recipe_hash, *own_code]),
            "stage": stage,
            "where": self.filter and " ".join(self.filter.text.split()),
            "measures": {
                n: None if n in ON_REQUEST else _digest(f) for n, f in self.functions.items()
            },
        }


def checked_seeds(seeds: range, first: int | None = None) -> range:
    if not isinstance(seeds, range) or seeds.step != 1 or not seeds:
        raise BadInput("the seeds must be a range with some in it and no step, as in range(1, 101)")
    if max(-seeds[0], seeds[-1]) >= 10**MAX_SEED_DIGITS or len(seeds) > MAX_SEEDS:
        limit = f"{MAX_SEEDS:,}, each of up to {MAX_SEED_DIGITS} digits"
        raise BadInput(f"the seeds are past the limit of {limit}")
    if first is not None and first < 1:
        raise BadInput(f"--first takes 1 or more, and not {first}")
    return seeds


def seed_batches(stage: Stage, seeds: range) -> Iterator[range]:
    """Seeds in batches, which begin small so that short or slow runs use every worker.

    Their sizes depend on neither the clock nor the workers, so sums come out the same to the bit.
    """
    least, most = _SEEDS_IN_A_BATCH
    if stage.kit.rules.blocks:
        least, most = (n // max(stage.layout.most_rooms or 0, 6) or 1 for n in _BLOCKS_IN_A_BATCH)
    done = 0
    while done < len(seeds):
        size = min(max(done // _GROWTH, least), most)
        yield seeds[done : done + size]
        done += size


def _digest(code: object) -> str:
    return digest_of(cloudpickle.dumps(code) + source_of(code).encode())


class _FirstArrangementKeeper(Retries):
    """Keeps a seed's first arrangement. A room that causes retries is not in the final level."""

    first: Arrangement | None = None

    def arrangements(self, watch: Watcher | None) -> Iterator[Arrangement]:
        return map(self._seen, super().arrangements(watch))

    def _seen(self, arrangement: Arrangement) -> Arrangement:
        if self.attempts == 1:
            self.first = arrangement
        return arrangement


class _BatchBuilder:
    """A batch while it is being filled."""

    def __init__(self, job: Job, stage: Stage) -> None:
        self._job, self._stage, self.placements = job, stage, Placements(stage)
        self._seeds: list[int] = []
        self._values: list[tuple[float | None, ...]] = []
        self._digests: list[bytes] = []
        self._placed: list[Sequence[int]] = []
        self._tried: list[Sequence[int]] = []
        self._notes: list[Note] = []

    def add(self, seed: int) -> Level | None:
        stage, level = self._stage, None
        row, retries = len(self._seeds), _FirstArrangementKeeper(seed, stage.number, stage.layout)
        self._seeds.append(seed)
        try:
            tile_map, level = make_map_and_level(stage, seed, None, retries)
        except OutOfBudget as error:
            self._add_failure(row, retries, error)
        else:
            self._add_level(row, retries, level, tile_map.arrangement)
        dropped = retries.first if level is None or retries.attempts > 1 else None
        self._tried.append(self.placements.codes(dropped.rooms) if dropped else ())
        if retries.setbacks:
            causes = dict.fromkeys((setback.cause, setback.room) for setback in retries.setbacks)
            self._notes += [Note(row, "setback", cause, room) for cause, room in causes]
        return level

    def batch(self) -> Batch:
        return Batch(
            self._stage.number,
            self._seeds[0],
            len(self._seeds),
            self._job.names,
            np.array(self._values, "<f8").tobytes(),
            b"".join(self._digests),
            _paired(self._placed),
            _paired(self._tried),
            self._notes,
        )

    def _add_level(self, row: int, retries: Retries, level: Level, arranged: Arrangement) -> None:
        own = [reading(name, function, level) for name, function in self._job.functions.items()]
        outcomes = 0, has_fallback(level), retries.attempts, len(retries.setbacks)
        self._values.append((*outcomes, *measure(level), *own))
        self._placed.append(self.placements.codes(arranged.rooms))
        self._digests.append(_level_digests(level))
        self._notes += [Note(row, "warning", warning) for warning in level.warnings]

    def _add_failure(self, row: int, retries: Retries, error: OutOfBudget) -> None:
        missing = [None] * (len(Measures._fields) + len(self._job.functions))
        self._values.append((1, 0, retries.attempts, len(retries.setbacks), *missing))
        self._placed.append(())
        self._digests.append(bytes(16))
        self._notes.append(Note(row, "failure", error.causes[0][0]))


def _level_digests(level: Level) -> bytes:
    """A digest of the tiles, and one of the tiles with the doors and all that stands on them."""
    digest = blake2b(level.tiles.tobytes(), digest_size=8, salt=b"%d" % level.tiles.shape[1])
    of_map = digest.digest()
    things = [(e.x, e.y, e.kind, e.name) for e in level.entities]
    doors = [(sorted(d.tiles), d.facing, d.forward, d.back, d.spends or "") for d in level.doors]
    digest.update(_encode([sorted(things), sorted(doors)]))
    for portal in level.portals:
        digest.update(_encode([portal.kind, portal.ends, portal.spends]))
    return of_map + digest.digest()


def _paired(rows: list[Sequence[int]]) -> bytes:
    numbers = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    return np.array([numbers, list(chain.from_iterable(rows))], "<i8").tobytes()
