"""A survey from end to end: make the levels, keep their rows, and read those twice."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from functools import partial
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Literal

import msgspec

from latchwork.errors import BadInput, Impossible
from latchwork.recipe import Recipe
from latchwork.release import RELEASE
from latchwork.survey.batch import Batch
from latchwork.survey.columns import Wanted
from latchwork.survey.figures import Figures, Finding, StageFigures
from latchwork.survey.findings import Case, plain_findings
from latchwork.survey.heatmap import Heat
from latchwork.survey.job import Job, checked, portions
from latchwork.survey.journal import Journal
from latchwork.survey.result import Survey
from latchwork.survey.statistics import Rate
from latchwork.survey.tally import Tally, rates
from latchwork.survey.where import spelt
from latchwork.survey.workers import Workers

Progress = Callable[[int, int], object]
"""Told how many levels are done, and how many there are in all. The first call may be a resume."""

LEAST_SAMPLE = 1000
"""The seeds that each later stage is given, if there are as many. Together they get a 25th."""
_LOW_IS_WORST = ("nearest_mob",)
_KIND_ORDER = ("impossible", "failure", "fallback", "retries", "measure")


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
    """Make and measure the level of every seed, and say what is to blame for the worst.

    Rows are of stage 1, and later stages are judged on a sample; or else they are of the `stage`
    given, or of "all". `measures` are names or functions of a level, to take and to lay blame for;
    of those named in `low`, the low values are the worst. `where` finds seeds, and stops at the
    `first` so many. Work is shared among `jobs` processes, or the cluster at the address `dask`.
    An interrupted survey goes on where it stopped if it is given the same folder to `resume_in`.
    """
    job, workers = Job(recipe, measures, where), Workers(jobs, dask)
    checked(seeds, first)
    low = [spelt(name, job.names, "--low") for name in ([low] if isinstance(low, str) else low)]
    blamed = {name: name in (*low, *_LOW_IS_WORST) for name in ("route", *job.chosen, *low)}
    is_search = where is not None or first is not None
    if is_search and stage == "all" and recipe.stages[1:]:
        raise BadInput("--where and --first search one stage; give --stage a number")
    shares, impossible = _shares(recipe, seeds, 1 if stage is None and is_search else stage)
    journal = Journal(None if resume_in is None else _journal_path(job, shares, first, resume_in))
    try:
        _fill(journal, job, shares, first, workers, progress or (lambda done, total: None))
        figures = _read(journal, job, shares, blamed, impossible, is_search)
    except BaseException:
        journal.close(keep=True)
        raise
    listed = list(shares) if stage == "all" else list(shares)[:1]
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
    """The seeds that match a filter, in order and as they are found, up to the `first` so many."""
    job, workers, left = Job(recipe, measures, where), Workers(jobs), first
    tasks = ((stage, portion) for portion in portions(recipe.stage(stage), checked(seeds, first)))
    with closing(workers.results(job, tasks)) as results:
        for batch in map(Batch.unpacked, results):
            if progress:
                progress(batch.first + batch.count - seeds.start, len(seeds))
            yield from (batch.first + row for row in batch.matches[:left])
            if left and (left := left - len(batch.matches)) <= 0:
                return


def _shares(
    recipe: Recipe, seeds: range, stage: int | str | None
) -> tuple[dict[int, range], list[Finding]]:
    """The seeds of each stage, and the stages that no seed could serve."""
    stages = recipe.stages if stage in (None, "all") else [recipe.stage(stage)]  # type: ignore[arg-type]
    sample = max(LEAST_SAMPLE, len(seeds) // 25 // max(len(stages) - 1, 1))
    shares: dict[int, range] = {}
    refusals: dict[int, Impossible] = {}
    for each in stages:
        try:
            each.check_possible()
        except Impossible as error:
            refusals[each.number] = error
        else:
            shares[each.number] = seeds[:sample] if shares and stage is None else seeds
    if not shares:
        raise refusals[stages[0].number]
    return shares, [Finding("impossible", n, f"is {error}") for n, error in refusals.items()]


def _journal_path(
    job: Job, shares: Mapping[int, range], first: int | None, folder: str | PathLike[str]
) -> Path:
    """Named for all that decides its rows, so that a changed survey never resumes from it."""
    parts = [(job.identity(stage), seeds.start, seeds.stop) for stage, seeds in shares.items()]
    key = sha256(msgspec.json.encode([parts, first, job.names])).hexdigest()[:16]
    return Path(folder).absolute() / f".latchwork-survey-{key}.part"


def _fill(
    journal: Journal,
    job: Job,
    shares: Mapping[int, range],
    first: int | None,
    workers: Workers,
    progress: Progress,
) -> None:
    kept = {stage: journal.done(stage) for stage in shares}
    done, total = sum(kept.values()), sum(map(len, shares.values()))
    progress(done, total)
    left = first and first - sum(len(b.matches) for s in shares for b in journal.batches(s))
    tasks = (
        (stage, portion)
        for stage, seeds in shares.items()
        for portion in portions(job.recipe.stage(stage), seeds)
        if portion.start >= seeds.start + kept[stage] and left != 0
    )
    try:
        with closing(workers.results(job, tasks)) as results:
            for packed in results:
                batch = Batch.unpacked(packed)
                if left and len(batch.matches) >= left:
                    batch = batch.cut(batch.matches[left - 1] + 1)
                    packed = batch.packed()
                journal.add(batch, packed)
                progress(done := done + batch.count, total)
                if left and not (left := left - len(batch.matches)):
                    break
    finally:
        journal.commit()


def _read(
    journal: Journal,
    job: Job,
    shares: Mapping[int, range],
    blamed: Mapping[str, bool],
    findings: list[Finding],
    is_search: bool,
) -> Figures:
    shared = min(map(journal.done, shares))
    stages: list[StageFigures] = []
    cases, commons, comparisons, matches = {}, [], 0, 0
    for number in shares:
        stage = job.recipe.stage(number)
        tally = Tally(stage, job.names, shared)
        for batch in journal.batches(number):
            tally.add(batch)
            matches += len(batch.matches)
        figures = tally.figures()
        commons.append(tally.common)
        findings += plain_findings(figures, tally.fallback_seeds)
        cases[number] = case = Case(stage, figures, blamed)
        heat = Heat(figures.measures, job.chosen if job.chosen[1:] else ["route", *job.chosen])
        for batch in journal.batches(number):
            case.add(batch)
            heat.add(batch)
        comparisons += case.close()
        stages.append(msgspec.structs.replace(figures, heat_map=heat.heat_map()))
    for number, case in cases.items():
        findings += case.findings(comparisons, partial(journal.batches, number))
    start, file = next(iter(shares.values())).start, job.recipe.origin.file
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
