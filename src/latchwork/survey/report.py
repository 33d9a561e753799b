"""The report: one page that needs no other file, and has no script.

It is built as a tree of elements, so that the user's names can only ever be text.
"""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from latchwork.art.image_files import png_bytes
from latchwork.errors import OutOfBudget
from latchwork.formats.pictures import palette
from latchwork.level.clearing import clearing_route
from latchwork.level.route import winning_route
from latchwork.phrases import listing
from latchwork.survey import charts, wording
from latchwork.survey.contact_sheet import thumbnail
from latchwork.survey.figures import Figures, Finding, RoomShare, StageFigures
from latchwork.survey.result import Survey
from latchwork.survey.statistics import percent

_MOST_PICTURED = 12
_MOST_CAUSES = 30
_SIDE = 470
_COLOURS = {
    "night": palette.NIGHT,
    "card": palette.WALL_FACE,
    "wall": palette.WALL,
    "text": palette.TEXT,
    "quiet": palette.QUIET_TEXT,
    "gold": palette.GOLD,
    "trap": palette.TRAP,
    "blue": palette.KEYS["blue"],
}
HtmlContent = Element | str


def render_report(survey: Survey) -> bytes:
    figures, main = survey.figures, survey.figures.stages[0]
    colours = "".join(f"--{name}: {colour.hex}; " for name, colour in _COLOURS.items())
    style = Path(__file__).with_name("report.css").read_text(encoding="utf-8")
    head = _tag(
        "head",
        _tag("meta", charset="utf-8"),
        _tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        _tag("title", f"Survey of {figures.recipe}"),
        _tag("style", f":root {{ {colours}}}\n{style}"),
    )
    of_stage = f" of stage {main.stage}" if survey.recipe.stages[1:] else ""
    body = _tag(
        "body",
        _tag("h1", figures.recipe),
        _tag("p.quiet", f"{wording.heading(figures)} · Latchwork {figures.release}"),
        _tag("div.grid.top", *_headlines(figures)),
        _tag("h2", "Findings"),
        *_findings(survey),
        *_found(survey),
        _tag("h2", f"Measures{of_stage}"),
        *_measures(main),
        _tag("h2", f"Typical and extreme levels{of_stage}"),
        _tag("div.grid", *_example_levels(survey)),
        _tag("h2", f"Rooms{of_stage}"),
        *_details(main, figures),
        *_stages(figures),
    )
    page = tostring(_tag("html", head, body, lang="en"), "unicode", method="html")
    return f"<!doctype html>\n{page}\n".encode()


def _headlines(figures: Figures) -> Iterator[Element]:
    rates, many = figures.rates, len(figures.stages)
    named = dict(
        zip(wording.RATE_HEADS, (rates.failed, rates.fallback, rates.retried), strict=True)
    )
    if figures.found:
        named["matched"] = figures.found
    else:
        made = f"{sum(stage.seeds for stage in figures.stages):,}"
        across = f"in {many} stages" if many > 1 else f"in stage {figures.stages[0].stage}"
        yield _tag("div.card", "seeds tried", _tag("strong", made), _tag("small", across))
    for name, rate in named.items():
        interval = f"95% interval: {percent(rate.low)} to {percent(rate.high)}"
        yield _tag("div.card", name, _tag("strong", percent(rate.rate)), _tag("small", interval))


def _findings(survey: Survey) -> Iterator[Element]:
    sentences = enumerate(wording.finding_sentences(survey.figures))
    cards = [
        _finding(survey, finding, text, n < _MOST_PICTURED) for n, (finding, text) in sentences
    ]
    yield from cards[:_MOST_PICTURED] or [_tag("p", wording.NOTHING_FOUND)]
    if rest := cards[_MOST_PICTURED:]:
        yield _tag("details", _tag("summary", f"{len(rest)} more"), *rest)
    judged = listing([*survey.blamed, "retries"], 20)
    yield _tag("p.quiet", f"Rooms were compared with their peers for {judged}.")


def _finding(survey: Survey, finding: Finding, sentence: str, is_pictured: bool) -> Element:
    notes = [f"seeds {wording.examples(finding.seeds)}"] if finding.seeds else []
    if finding.ratio:
        notes.append(f"{wording.figure(finding.ratio)} times as often")
    if finding.p is not None:
        notes.append(f"p ≤ {max(finding.p, 1e-9):.0e}".replace("e-0", "e-"))
    text = _tag("div", sentence, _tag("br"), _tag("small", " · ".join(notes)))
    # The level of a seed that was retried does not hold the room that was to blame.
    shown = finding.seeds[:1] if is_pictured and finding.kind in ("measure", "fallback") else []
    pictures = [_picture(survey, seed, finding.stage, _SIDE * 2 // 3) for seed in shown]
    return _tag("div.card.finding" if finding.room else "div.card.finding.grave", text, *pictures)


def _found(survey: Survey) -> Iterator[Element]:
    if survey.figures.found:
        yield _tag("h2", "Seeds found")
        yield _tag("p", wording.found(survey.figures))
        levels = (level for level, _ in survey.levels(_MOST_PICTURED))
        yield _tag("div.grid", *(_card(survey, v.seed, v.generator.stage, "") for v in levels))


def _measures(stage: StageFigures) -> Iterator[Element]:
    varied = {name: s for name, s in stage.measures.items() if s.varies}
    cards = []
    for name, distribution in varied.items():
        least, _, median, _, _, most = wording.distribution_cells(distribution)
        caption = _tag(
            "figcaption", f"{name} ", _tag("small", f"{least} to {most}, median {median}")
        )
        chart = _image(charts.histogram(distribution), "svg+xml", f"histogram of {name}")
        cards.append(_tag("figure.card", caption, chart))
    yield _tag("div.grid", *cards)
    if fixed := [
        f"{n} {wording.figure(s.most)}" for n, s in stage.measures.items() if n not in varied
    ]:
        yield _tag("p.quiet", f"The same in every level: {', '.join(fixed)}.")
    if heat := stage.heat_map:
        title = f"{heat.y} against {heat.x}"
        chart = _image(charts.heat_map(heat), "svg+xml", f"heat map of {title}")
        yield _tag("figure.card.top", _tag("figcaption", title), chart)


def _example_levels(survey: Survey) -> Iterator[Element]:
    stage = survey.figures.stages[0]
    chosen: dict[int, str] = {}
    for name in dict.fromkeys([*survey.blamed, "backtracking", "nearest_mob", "size", "loops"]):
        found = stage.measures.get(name)
        if not found or not (found.varies or name == "route"):
            continue
        examples = {"most": (found.most_seed, found.most), "least": (found.least_seed, found.least)}
        if name in survey.blamed:
            examples = {"typical": (found.median_seed, found.median)} | examples
        for word, (seed, value) in examples.items():
            chosen.setdefault(seed, f"{word} {name}: {wording.figure(value)}")
    for seed, caption in list(chosen.items())[: _MOST_PICTURED if survey.blamed[1:] else 8]:
        yield _card(survey, seed, stage.stage, f"{caption} ")


def _details(stage: StageFigures, figures: Figures) -> Iterator[Element]:
    """A stage's rooms, duplicates and causes."""
    named = {finding.room for finding in figures.findings if finding.stage == stage.stage}
    roles: dict[str, list[RoomShare]] = {}
    for share in stage.rooms:
        roles.setdefault(share.role, []).append(share)
    pools = sorted(roles.values(), key=len, reverse=True)
    tables = [_share_table(shares, named) for shares in pools]
    yield _tag("div.rooms", _tag("div", *tables[:1]), _tag("div", *tables[1:]))
    yield from (_tag("p", remark) for remark in wording.remarks(stage, 100))
    if stage.causes:
        yield _table(wording.CAUSE_HEADS, map(wording.cause_cells, stage.causes[:_MOST_CAUSES]))


def _share_table(shares: Sequence[RoomShare], named: set[str | None]) -> Element:
    """The bar is a room's actual share, and the tick the one asked for."""
    widest = max(max(share.asked, share.actual or 0) for share in shares) or 1

    def line(share: RoomShare) -> list[HtmlContent]:
        name = _tag("mark", share.room) if share.room in named else share.room
        actual = "-" if share.actual is None else percent(share.actual)
        bar = _tag("i", style=f"width: {(share.actual or 0) / widest:.1%}")
        return [
            _tag("div", name, _tag("br"), _tag("small", wording.share_note(share)))
            if share.reason
            else name,
            f"{share.uses:,}",
            percent(share.asked),
            _tag("mark", actual) if share.is_off else actual,
            _tag("span.bar", bar, _tag("b", style=f"left: {share.asked / widest:.1%}")),
        ]

    return _table([f"role: {shares[0].role}", "uses", "asked", "actual", ""], map(line, shares))


def _stages(figures: Figures) -> Iterator[Element]:
    if not figures.stages[1:]:
        return
    yield _tag("h2", "Stages")
    yield _table(["stage", "seeds", *wording.RATE_HEADS], map(wording.stage_cells, figures.stages))
    if figures.never_used:
        yield _tag("p", f"Never used in any stage: {listing(figures.never_used, 100)}.")
    for stage in figures.stages[1:]:
        distributions = (
            [name, *wording.distribution_cells(s)] for name, s in stage.measures.items()
        )
        measures = _table(["measure", *wording.DISTRIBUTION_HEADS], distributions)
        title = _tag("summary", f"Stage {stage.stage}: measures, rooms and causes")
        yield _tag("details", title, measures, *_details(stage, figures))


def _card(survey: Survey, seed: int | str, stage: int, caption: str) -> Element:
    words_below = _tag("figcaption", caption, _tag("small", f"seed {seed}"))
    return _tag("figure.card.level", _picture(survey, seed, stage, _SIDE), words_below)


def _picture(survey: Survey, seed: int | str, stage: int, side: int) -> Element:
    """A level with its route. The seed with the most `attempts` may have given none."""
    route = clearing_route if "clearing" in survey.blamed else winning_route
    try:
        level = survey.recipe.generate(seed, stage=stage)
    except OutOfBudget:
        return _tag("p.quiet", "no level")
    return _image(
        png_bytes(thumbnail(level, side, route(level) or ())), "png", f"the level of seed {seed}"
    )


def _image(content: bytes, kind: str, alt: str) -> Element:
    return _tag("img", src=f"data:image/{kind};base64,{b64encode(content).decode()}", alt=alt)


def _table(heads: Sequence[str], lines: Iterable[Sequence[HtmlContent]]) -> Element:
    rows = (_tag("tr", *(_tag("td", cell) for cell in line)) for line in lines)
    return _tag("div.wide", _tag("table", _tag("tr", *(_tag("th", head) for head in heads)), *rows))


def _tag(selector: str, /, *parts: HtmlContent, **attributes: str) -> Element:
    """An element such as `div.card`, with text and other elements inside."""
    name, *classes = selector.split(".")
    element = Element(name, attributes | ({"class": " ".join(classes)} if classes else {}))
    for part in parts:
        if not isinstance(part, str):
            element.append(part)
        elif len(element):
            element[-1].tail = (element[-1].tail or "") + part
        else:
            element.text = (element.text or "") + part
    return element
