"""The phrases that the terminal, the contact sheet and the report share."""

from collections.abc import Iterable, Iterator

from latchwork.phrases import listing, plural
from latchwork.survey.figures import (
    Cause,
    Distribution,
    Duplicates,
    Figures,
    Finding,
    Rates,
    RoomShare,
    StageFigures,
)

NOTHING_FOUND = "No room or stage stands out by more than chance would explain."
DISTRIBUTION_HEADS = ("least", "5%", "median", "mean", "95%", "most")
CAUSE_HEADS = ("cause", "seeds", "such as")
RATE_HEADS = ("failed", "fell back", "retried")


def figure(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def heading(figures: Figures) -> str:
    first, last = figures.seeds
    where = f" where {figures.where}" if figures.where else ""
    main = figures.stages[0].stage
    stage = f", stage {main}" if main > 1 else ""
    return f"{figures.layout} layout{stage}, seeds {first}..{last}{where}"


def found(figures: Figures) -> str:
    rate = figures.found
    return f"{rate.count:,} of {rate.total:,} seeds match: {rate}" if rate else ""


def finding_sentences(figures: Figures) -> list[tuple[Finding, str]]:
    """Each finding with its sentence. One that several stages share is listed once."""
    alike: dict[object, list[Finding]] = {}
    for f in figures.findings:
        alike.setdefault((f.kind, f.room or f.stage, f.position, f.measure), []).append(f)
    sentences = []
    for first, *others in alike.values():
        if first.room is None:
            text = f"stage {first.stage} {first.text}"
        elif len(figures.stages) == 1 == first.stage:
            text = first.text
        else:
            text = f"stage {first.stage}: {first.text}"
        if others:
            text += (
                f"; likewise in {plural('stage', len(others))} {listing(f.stage for f in others)}"
            )
        sentences.append((first, text))
    return sentences


def share_note(share: RoomShare) -> str:
    if share.reason:
        return f"off: {share.reason}"
    return "off" if share.is_off else ""


def examples(seeds: Iterable[int]) -> str:
    return ", ".join(map(str, seeds))


def cause_cells(cause: Cause, most_seeds: int | None = None) -> list[str]:
    return [f"{cause.kind}: {cause.cause}", f"{cause.count:,}", examples(cause.seeds[:most_seeds])]


def stage_cells(stage: StageFigures) -> list[str]:
    return [str(stage.stage), f"{stage.seeds:,}", *rate_cells(stage.rates)]


def rate_cells(rates: Rates) -> list[str]:
    return [str(rate) for rate in (rates.failed, rates.fallback, rates.retried)]


def distribution_cells(distribution: Distribution) -> list[str]:
    values = (
        distribution.least,
        distribution.p5,
        distribution.median,
        distribution.mean,
        distribution.p95,
        distribution.most,
    )
    return list(map(figure, values))


def remarks(stage: StageFigures, most: int) -> Iterator[str]:
    """Sentences on duplicates, and on rooms that were never used, of which `most` are named."""
    levels, maps = _repeats(stage.duplicate_levels), _repeats(stage.duplicate_maps)
    yield f"Duplicate levels: {levels}. Duplicate maps, whatever stands on them: {maps}."
    if stage.never_used:
        yield f"Never used: {listing(stage.never_used, most)}."


def _repeats(duplicates: Duplicates) -> str:
    about = "" if duplicates.is_exact else "about "
    pair = "".join(f", such as seeds {a} and {b}" for a, b in duplicates.pairs[:1])
    return f"{about}{duplicates.count:,}{pair}" if duplicates.count or about else "none"
