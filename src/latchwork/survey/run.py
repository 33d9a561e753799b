"""A survey from end to end: make the levels, keep their rows, and read those twice."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Literal

import msgspec

from latchwork.errors import BadInput, Impossible
from latchwork.filters.language import spelt
from latchwork.recipe import Recipe
from latchwork.recipe.digest import digest_of
from latchwork.release import RELEASE
from latchwork.survey.batch import Batch
from latchwork.survey.columns import Wanted
from latchwork.survey.figures import Figures, Finding, StageFigures
from latchwork.survey.findings import RoomFindings, stage_findings
from latchwork.survey.heatmap import HeatMapCounter
from latchwork.survey.job import Job, checked_seeds, seed_batches
from latchwork.survey.journal import Journal
from latchwork.survey.result import Survey
from latchwork.survey.statistics import Rate
from latchwork.survey.tally import Tally, rates
from latchwork.survey.workers import BatchWorkers

Progress = Callable[[int, int], object]
"""Called with the levels that are done, and the total. After a resume it does not start at 0."""

LEAST_SAMPLE = 1000
"""The seeds that each later stage is given, if there are as many. Together they get a 25th."""
_LOW_IS_WORST = ("nearest_mob",)
_KIND_ORDER = ("impossible", "failure", "fallback", "retries", "measure", "share")


def run_survey(
    recipe: Recipe,
    seeds: range,
    *,
    stage: int | Literal["all"] | None = None,
    measures: Wanted = (),
    low: Sequence[str] = (),
    where: str | None = None,
    first: int | None = None,
    jobs: int | None = None,
    dask: str | None = None,
    resume_in: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Survey:
    """Make and measure the level of every seed, and name the rooms behind the worst.

    Rows are of stage 1, and later stages are judged on a sample; or else they are of the `stage`
    given, or of "all". `measures` are names or functions of a level, to take and to compare rooms
    by; of those named in `low`, the low values are the worst. `where` finds seeds, and stops at the
    `first` N. Work is shared among `jobs` processes, or the cluster at the address `dask`. An
    interrupted survey goes on where it stopped if it is given the same folder to `resume_in`.
    """
    job, workers = Job(recipe, measures, where), BatchWorkers(jobs, dask)
    checked_seeds(seeds, first)
    low = [spelt(name, job.names, "--low") for name in ([low] if isinstance(low, str) else low)]
    blamed = {name: name in (*low, *_LOW_IS_WORST) for name in ("route", *job.chosen, *low)}
    is_search = where is not None or first is not None
    if is_search and stage == "all" and recipe.stages[1:]:
        raise BadInput("--where and --first search one stage; give --stage a number")
    stage_seeds, impossible = _seeds_by_stage(
        recipe, seeds, 1 if stage is None and is_search else stage
    )
    journal = Journal(
        None if resume_in is None else _journal_path(job, stage_seeds, first, resume_in)
    )
    try:
        _fill(journal, job, stage_seeds, first, workers, progress or (lambda done, total: None))
        figures = _read(journal, job, stage_seeds, blamed, impossible, is_search)
    except BaseException:
        journal.close(keep=True)
        raise
    listed = list(stage_seeds) if stage == "all" else list(stage_seeds)[:1]
    return Survey(job, journal, figures, listed, list(blamed))


def find_seeds(
    recipe: Recipe,
    seeds: range,
    where: str | None,
    *,
    first: int | None = None,
    stage: int = 1,
    measures: Wanted = (),
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Generator[int, None, None]:
    """The seeds that match a filter, in order and as they are found, up to the `first` N."""
    job, workers, left = Job(recipe, measures, where), BatchWorkers(jobs), first
    tasks = (
        (stage, batch_seeds)
        for batch_seeds in seed_batches(recipe.stage(stage), checked_seeds(seeds, first))
    )
    with closing(workers.results(job, tasks)) as results:
        for batch in map(Batch.unpacked, results):
            if progress:
                progress(batch.first + batch.count - seeds.start, len(seeds))
            yield from (batch.first + row for row in batch.matches[:left])
            if left:
                left -= len(batch.matches)
                if left <= 0:
                    return


def _seeds_by_stage(
    recipe: Recipe, seeds: range, stage: int | str | None
) -> tuple[dict[int, range], list[Finding]]:
    """The seeds of each stage, and the stages that no seed could serve."""
    stages = recipe.stages if stage in (None, "all") else [recipe.stage(stage)]  # type: ignore[arg-type]
    sample = max(LEAST_SAMPLE, len(seeds) // 25 // max(len(stages) - 1, 1))
    stage_seeds: dict[int, range] = {}
    refusals: dict[int, Impossible] = {}
    for each in stages:
        try:
            each.check_possible()
        except Impossible as error:
            refusals[each.number] = error
        else:
            stage_seeds[each.number] = seeds[:sample] if stage_seeds and stage is None else seeds
    if not stage_seeds:
        raise refusals[stages[0].number]
    return stage_seeds, [Finding("impossible", n, f"is {error}") for n, error in refusals.items()]


def _journal_path(
    job: Job, stage_seeds: Mapping[int, range], first: int | None, folder: str | PathLike[str]
) -> Path:
    """Named for all that decides its rows, so that a changed survey never resumes from it."""
    parts = [(job.identity(stage), seeds.start, seeds.stop) for stage, seeds in stage_seeds.items()]
    key = digest_of(msgspec.json.encode([parts, first, job.names]))
    return Path(folder).absolute() / f".latchwork-survey-{key}.part"


def _fill(
    journal: Journal,
    job: Job,
    stage_seeds: Mapping[int, range],
    first: int | None,
    workers: BatchWorkers,
    progress: Progress,
) -> None:
    kept = {stage: journal.done(stage) for stage in stage_seeds}
    done, total = sum(kept.values()), sum(map(len, stage_seeds.values()))
    progress(done, total)
    left = first and first - sum(len(b.matches) for s in stage_seeds for b in journal.batches(s))
    tasks = (
        (stage, batch_seeds)
        for stage, seeds in stage_seeds.items()
        for batch_seeds in seed_batches(job.recipe.stage(stage), seeds)
        if batch_seeds.start >= seeds.start + kept[stage] and left != 0
    )
    try:
        with closing(workers.results(job, tasks)) as results:
            for packed in results:
                batch = Batch.unpacked(packed)
                if left and len(batch.matches) >= left:
                    batch = batch.cut(batch.matches[left - 1] + 1)
                    packed = batch.packed()
                journal.add(batch, packed)
                done += batch.count
                progress(done, total)
                if left:
                    left -= len(batch.matches)
                    if not left:
                        break
    finally:
        journal.commit()


def _read(
    journal: Journal,
    job: Job,
    stage_seeds: Mapping[int, range],
    blamed: Mapping[str, bool],
    findings: list[Finding],
    is_search: bool,
) -> Figures:
    shared = min(map(journal.done, stage_seeds))
    stages: list[StageFigures] = []
    by_stage, commons, comparisons, matches = {}, [], 0, 0
    for number in stage_seeds:
        stage = job.recipe.stage(number)
        tally = Tally(stage, job.names, shared, len(stage_seeds))
        for batch in journal.batches(number):
            tally.add(batch)
            matches += len(batch.matches)
        figures = tally.figures()
        commons.append(tally.common)
        findings += stage_findings(figures, tally.fallback_seeds)
        by_stage[number] = room_findings = RoomFindings(stage, figures, blamed)
        heat = HeatMapCounter(
            figures.measures, job.chosen if job.chosen[1:] else ["route", *job.chosen]
        )
        for batch in journal.batches(number):
            room_findings.add(batch)
            heat.add(batch)
        comparisons += room_findings.close()
        stages.append(msgspec.structs.replace(figures, heat_map=heat.heat_map()))
    for number, room_findings in by_stage.items():
        findings += room_findings.findings(comparisons, partial(journal.batches, number))
    start, file = next(iter(stage_seeds.values())).start, job.recipe.origin.file
    return Figures(
        release=RELEASE,
        recipe=Path(file).stem if file else "recipe",
        layout=job.recipe.stage(stages[0].stage).layout.name,
        seeds=(start, start + stages[0].seeds - 1),
        where=job.filter.text if job.filter else None,
        found=Rate.of(matches, sum(each.seeds for each in stages)) if is_search else None,
        findings=sorted(findings, key=lambda finding: _KIND_ORDER.index(finding.kind)),
        rates=rates([int(sum(each)) for each in zip(*commons, strict=True)], shared * len(stages)),
        never_used=_never_used(stages),
        stages=stages,
    )


def _never_used(stages: Iterable[StageFigures]) -> list[str]:
    used = {share.room for stage in stages for share in stage.rooms if share.uses}
    return sorted({room for stage in stages for room in stage.never_used} - used)
