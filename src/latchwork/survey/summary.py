"""A survey in the terminal: the main stage, the other stages, and last what to look at."""

from collections.abc import Iterable, Iterator, Sequence
from math import log

import numpy as np
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from latchwork.formats.pictures import palette
from latchwork.phrases import listing
from latchwork.survey import wording
from latchwork.survey.figures import Distribution, Figures, RoomShare, StageFigures
from latchwork.survey.heatmap import binned
from latchwork.survey.statistics import percent

_BARS = " ▁▂▃▄▅▆▇█"
_SPARK = 14
_MOST_LINES = 12
_MOST_FINDINGS = 20


def show(figures: Figures, console: Console | None = None) -> None:
    console = console or Console(markup=False, emoji=False, highlight=False)
    main = figures.stages[0]
    console.print(Text.assemble((figures.recipe, "bold"), f": {wording.heading(figures)}"))
    for part in (*_stage(main, console.encoding.startswith("utf")), *_stages(figures)):
        console.line()
        console.print(part)
    console.print(Text("\nFindings", "bold"))
    for line in _findings(figures):
        console.print(line, soft_wrap=True)


def _stage(stage: StageFigures, has_bars: bool) -> Iterator[RenderableType]:
    distributions = (
        [name, *wording.distribution_cells(distribution), _spark(distribution) if has_bars else ""]
        for name, distribution in stage.measures.items()
    )
    yield _table([f"stage {stage.stage}", *wording.DISTRIBUTION_HEADS, ""], distributions)
    shares = sorted((s for s in stage.rooms if s.asked and s.actual is not None), key=_nearness)
    if shares:
        lines = (
            [s.room, s.role, percent(s.asked), percent(s.actual or 0), wording.share_note(s)]
            for s in shares[:_MOST_LINES]
        )
        head = f"rooms (the {_MOST_LINES} furthest out of {len(shares)})"
        yield _table(
            [head if shares[_MOST_LINES:] else "room", "role", "asked", "actual", ""], lines
        )
    yield Text("\n".join(wording.remarks(stage, _MOST_LINES)))
    if stage.causes:
        causes = (wording.cause_cells(cause, 3) for cause in stage.causes[:_MOST_LINES])
        yield _table(wording.CAUSE_HEADS, causes)


def _stages(figures: Figures) -> Iterator[RenderableType]:
    """Of many stages, the first and those that did worst."""
    main, *others = figures.stages
    others.sort(key=lambda s: (-s.rates.failed.rate, -s.rates.fallback.rate, -s.rates.retried.rate))
    shown = sorted([main, *others[: _MOST_LINES - 1]], key=lambda stage: stage.stage)
    lines = list(map(wording.stage_cells, shown))
    if others:
        lines.append(["all", f"{figures.rates.failed.total:,}", *wording.rate_cells(figures.rates)])
    yield _table(["stage", "seeds", *wording.RATE_HEADS], lines)
    notes = ["In brackets are 95% intervals."]
    if hidden := len(figures.stages) - len(shown):
        notes.append(f"{hidden} more stages did no worse.")
    if others and figures.never_used:
        notes.append(f"Never used in any stage: {listing(figures.never_used, _MOST_LINES)}.")
    yield Text(" ".join(notes), "dim")


def _findings(figures: Figures) -> Iterator[Text]:
    sentences = wording.finding_sentences(figures)
    for finding, text in sentences[:_MOST_FINDINGS]:
        seeds = f" (seeds {wording.examples(finding.seeds[:3])})" if finding.seeds else ""
        yield Text.assemble(("* ", palette.GOLD.hex), text, (seeds, "dim"))
    if more := len(sentences[_MOST_FINDINGS:]):
        yield Text(f"{more} more are in the report: -o survey.html or -o survey.json")
    if not figures.findings:
        yield Text(wording.NOTHING_FOUND)


def _table(heads: Sequence[str], lines: Iterable[Sequence[str]]) -> Table:
    table = Table(box=None, pad_edge=False, header_style="bold")
    for number, head in enumerate(heads):
        table.add_column(
            Text(head), justify="right" if number and head else "left", overflow="fold"
        )
    for line in lines:
        table.add_row(*map(Text, line))
    return table


def _nearness(share: RoomShare) -> tuple[bool, float]:
    """Shares that are off come first, and then those with the largest ratio either way."""
    distance = abs(log(share.actual / share.asked)) if share.actual else np.inf
    return not share.is_off, -distance


def _spark(distribution: Distribution) -> str:
    if not distribution.varies:
        return ""
    counts, _ = binned(distribution, _SPARK)
    return "".join(_BARS[height] for height in np.ceil(counts / counts.max() * 8).astype(int))
