"""What a survey found, as plain values. Its JSON has the same shape."""

from typing import Literal

from msgspec import Struct

from latchwork.survey.statistics import Rate


class Finding(Struct, frozen=True, omit_defaults=True):
    """Something for the designer to look at. `seeds` show it.

    A "measure" finding is of a `room` that goes with a measure's worst values, and "retries" of
    one that goes with setbacks, `ratio` times as often as its peers. `p` is at most the chance
    of such a finding anywhere in the survey if no room made any difference. A "share" finding is of
    the shares of one role that no key explains, and `room` is the one that misses most.
    """

    kind: Literal["impossible", "failure", "fallback", "retries", "measure", "share"]
    stage: int
    text: str
    seeds: list[int] = []
    room: str | None = None
    position: str | None = None
    measure: str | None = None
    ratio: float | None = None
    p: float | None = None


class Cause(Struct):
    """Why seeds failed, met a setback or carry a warning; how many did, and the first few."""

    kind: str
    cause: str
    count: int
    seeds: list[int]


class Distribution(Struct, frozen=True):
    """One measure, over the `count` levels that have it. Seeds are the first with each value.

    `histogram` pairs values with how often they came. It and the percentiles keep four figures.
    """

    count: int
    mean: float
    least: float
    p5: float
    median: float
    p95: float
    most: float
    least_seed: int
    median_seed: int
    most_seed: int
    histogram: list[tuple[float, int]]

    @property
    def varies(self) -> bool:
        return self.least != self.most


class RoomShare(Struct, frozen=True, omit_defaults=True):
    """A room's part of the rooms of its `role`: `asked` for by weight, and `actual`.

    It `is_off` when they differ by more than 5 points, and chance would not explain that. Then
    `reason` names the keys that do, such as "its max", if there are any.
    """

    room: str
    role: str
    uses: int
    asked: float
    actual: float | None
    is_off: bool
    reason: str | None = None


class Duplicates(Struct, frozen=True):
    """How many levels repeat an earlier one, and a few pairs of seeds that are alike."""

    count: int
    is_exact: bool
    pairs: list[tuple[int, int]]


class Rates(Struct, frozen=True):
    """Of seeds: those that gave no level, used the fallback, and met some setback."""

    failed: Rate
    fallback: Rate
    retried: Rate


class HeatMap(Struct, frozen=True):
    """`counts[row][column]` are the levels between two edges `down` and two edges `across`."""

    x: str
    y: str
    across: list[float]
    down: list[float]
    counts: list[list[int]]


class StageFigures(Struct, frozen=True):
    """`duplicate_maps` have the same tiles, and `duplicate_levels` the same things on them too."""

    stage: int
    seeds: int
    rates: Rates
    causes: list[Cause]
    measures: dict[str, Distribution]
    rooms: list[RoomShare]
    never_used: list[str]
    duplicate_maps: Duplicates
    duplicate_levels: Duplicates
    heat_map: HeatMap | None = None


class Figures(Struct, frozen=True, kw_only=True):
    """`seeds` are the first and last that were tried, and `found` counts those that match `where`.

    `rates` are over the seeds that every stage was given, so that each stage weighs the same.
    `never_used` rooms were in no level of any stage.
    """

    format: str = "latchwork-survey"
    version: int = 1
    release: str
    recipe: str
    layout: str
    seeds: tuple[int, int]
    where: str | None
    found: Rate | None
    findings: list[Finding]
    rates: Rates
    never_used: list[str]
    stages: list[StageFigures]
